//! How the IR lies in the ECS.
//!
//! Each kind of entity has one table, and every entity of a kind has all of that kind's components from the start,
//! so none ever moves. A handle such as [`Value`] is therefore just its entity's row, and a system sees each
//! component as a slice, a [`Column`]. Entities outlive a module: the next one overwrites them and spawns nothing.

mod column;
mod interner;
mod side_table;

use std::fmt;
use std::num::NonZeroU32;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

pub use column::Column;
pub(crate) use interner::{Interner, keys};
pub use side_table::SideTable;

use crate::{graph, ir};

/// An entity or an interned thing, as its place among those of its kind. Place 0 is never used.
pub trait Handle: Copy {
    /// The place.
    fn index(self) -> usize;
    /// The handle after `count` earlier ones.
    fn nth(count: u32) -> Self;
}

/// A handle to an entity, whose place is its row in the table of its kind.
pub trait Row: Handle {
    /// Spawns blank entities of this kind.
    fn spawn(world: &mut World, count: usize);
}

/// A component that every entity of one kind has.
pub trait Field: Component<Mutability = Mutable> + Default {
    /// The kind.
    type Row: Row;
}

macro_rules! entity_kinds {
    ($($(#[$doc:meta])* $name:ident $prefix:literal { $($field:ty),+ $(,)? })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl $name {
            /// The handle after `count` earlier ones.
            #[inline]
            pub(crate) fn nth(count: u32) -> Self {
                Self(NonZeroU32::MIN.saturating_add(count))
            }

            /// A small dense number that depends only on the module and the passes that have run.
            #[inline]
            pub fn index(self) -> usize {
                self.0.get() as usize
            }
        }

        impl Handle for $name {
            #[inline]
            fn index(self) -> usize {
                self.index()
            }

            #[inline]
            fn nth(count: u32) -> Self {
                Self::nth(count)
            }
        }

        impl Row for $name {
            fn spawn(world: &mut World, count: usize) {
                world.spawn_batch((0..count).map(|_| ($(<$field>::default(),)+)));
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($prefix, "{}"), self.0)
            }
        }

        $(impl Field for $field {
            type Row = $name;
        })+
    )+};
}

entity_kinds! {
    /// An instruction, a constant, a parameter, or the address of a function or a global.
    Value "v" {
        crate::Op, ir::Detail, crate::Type, ir::Operands, ir::Flags, ir::Parent, ir::Origin, ir::Notes,
        ir::PointsInto, ir::Uniformity,
    }
    /// A basic block.
    Block "b" { ir::Body, ir::Edges, ir::Structure, ir::Label, graph::Dominance, graph::Nesting, ir::Lockstep }
    /// A function, defined or declared.
    Func "f" { ir::Function, ir::Layout, graph::Order, graph::CycleForest, graph::Calls, graph::OwningKernel<Func> }
    /// A variable outside all functions.
    Global "g" { ir::Variable, graph::OwningKernel<Global> }
}
