//! Where a value came from.

use std::ops::Index;

use bevy_ecs::prelude::*;

use super::Record;
use crate::store::{Interner, keys};
use crate::{Ir, Value};

/// The place of a value in the input file, and in the source that the input was compiled from.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The offset in the input, in bytes.
    pub offset: u32,
    /// What the input's debug information says.
    pub location: Option<Location>,
}

impl Origin {
    /// A place in the input with no debug information.
    #[inline]
    pub fn at(offset: u32) -> Self {
        Self { offset, location: None }
    }
}

keys! {
    /// An interned [`SourceLocation`].
    pub struct Location;
}

/// A place in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceLocation {
    /// The file, or whatever else the format says beside line and column.
    pub file: Option<Record>,
    /// The line, from 1; 0 if unknown.
    pub line: u32,
    /// The column, from 1; 0 if unknown.
    pub column: u32,
    /// The function or lexical block, in the format's terms.
    pub scope: Option<Record>,
    /// The call that this code was inlined at.
    pub inlined_at: Option<Location>,
}

/// All source locations of the module.
#[derive(Resource, Default)]
pub struct Locations(Interner<Location, SourceLocation>);

impl Locations {
    /// The one key for this place.
    pub fn intern(&mut self, location: SourceLocation) -> Location {
        self.0.intern_value(location)
    }

    /// Every place, oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &SourceLocation> {
        self.0.iter().map(|(_, location)| location)
    }

    /// What `location` becomes when its function is inlined at `call`.
    pub fn inlined(&mut self, location: Location, call: Location) -> Location {
        let chain: Vec<_> = std::iter::successors(Some(location), |&link| self[link].inlined_at).collect();
        chain
            .into_iter()
            .rfold(call, |outer, link| self.intern(SourceLocation { inlined_at: Some(outer), ..self[link] }))
    }
}

impl Index<Location> for Locations {
    type Output = SourceLocation;

    fn index(&self, location: Location) -> &SourceLocation {
        self.0.get(location)
    }
}

impl Ir<'_, '_> {
    /// The line of the source that a value comes from, if the debug information says.
    pub fn source_line(&self, value: Value) -> Option<u32> {
        Some(self.locations()[self.origin(value).location?].line).filter(|&line| line != 0)
    }
}
