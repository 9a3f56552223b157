//! Where a flat pointer may point.

use std::fmt;

use bevy_ecs::prelude::*;

use crate::{AddressSpace, Ir, Value};

/// The memories that a flat pointer may point into, as the analysis `find-address-spaces` leaves them.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PointsInto(u8);

bitflags::bitflags! {
    impl PointsInto: u8 {
        /// [`AddressSpace::Global`].
        const GLOBAL = 1 << 0;
        /// [`AddressSpace::Constant`].
        const CONSTANT = 1 << 1;
        /// [`AddressSpace::Workgroup`].
        const WORKGROUP = 1 << 2;
        /// [`AddressSpace::Cluster`].
        const CLUSTER = 1 << 3;
        /// [`AddressSpace::Private`].
        const PRIVATE = 1 << 4;
        /// It may be null.
        const NULL = 1 << 5;
        /// It may have left its object, to an address that its own space cannot spell.
        const STRAY = 1 << 6;
    }
}

impl PointsInto {
    /// What is known of a flat pointer that was cast from this space.
    pub fn of_space(space: AddressSpace) -> Self {
        match space {
            AddressSpace::Global => Self::GLOBAL,
            AddressSpace::Constant | AddressSpace::Constant32 => Self::CONSTANT,
            AddressSpace::Workgroup => Self::WORKGROUP,
            AddressSpace::Cluster => Self::CLUSTER,
            AddressSpace::Private => Self::PRIVATE,
            _ => Self::all(),
        }
    }

    /// The memories alone.
    pub fn memories(self) -> Self {
        self - Self::NULL - Self::STRAY
    }
}

impl fmt::Display for PointsInto {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.iter_names().map(|(name, _)| name.to_lowercase()).collect();
        match *self {
            known if known == Self::all() => f.write_str("anywhere"),
            known if known.is_empty() => f.write_str("nowhere"),
            _ => f.write_str(&names.join(" | ")),
        }
    }
}

impl Ir<'_, '_> {
    /// Whether the value is a flat pointer or a vector of them, and so has a [`PointsInto`].
    #[inline]
    pub fn is_flat(&self, value: Value) -> bool {
        matches!(self.space(value), Some(AddressSpace::Generic))
            && !self.is_removed(value)
            && self.target().has_flat_pointers()
    }
}
