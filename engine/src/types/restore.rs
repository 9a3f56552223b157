//! Fills the table from a snapshot, which is trusted no more than a reader trusts its input.

use rustc_hash::FxHashMap;

use super::{Entry, Float, MAX_INT_BITS, MAX_LANES, MAX_TYPE_DEPTH, Type, TypeKind, Types};

/// Passes wrap what readers take in a few more levels.
const MAX_SAVED_DEPTH: u32 = 2 * MAX_TYPE_DEPTH;

/// A type as a snapshot holds it.
pub struct SavedType {
    /// What it is.
    pub kind: TypeKind,
    /// See [`Types::is_unique`].
    pub is_unique: bool,
    /// See [`Types::depth`].
    pub depth: u32,
}

impl Types {
    /// Adds types to a new table, and tells whether all are well formed. If not, the table is of no use.
    #[must_use]
    pub fn restore(&mut self, types: Vec<SavedType>) -> bool {
        let count = types.len();
        let add = |SavedType { kind, is_unique, depth }| match is_unique {
            true => (self.table.unique(Entry { is_unique, ..Entry::blank(kind) }), depth),
            false => (self.table.intern(kind, |entry, kind| entry.kind == *kind, Entry::blank), depth),
        };
        let mut added: Vec<_> = types.into_iter().map(add).collect();
        let depths: FxHashMap<Type, u32> = added.iter().copied().collect();
        let is_deeper_than_parts = |ty, depth| self.kind(ty).parts().all(|part| depths[&part] < depth);
        let is_sound = |&(ty, depth)| depth <= MAX_SAVED_DEPTH && is_deeper_than_parts(ty, depth) && self.is_shaped(ty);
        if depths.len() != count || self.all().len() != count || !added.iter().all(is_sound) {
            return false;
        }
        // A struct's members may come after it, so facts are derived by depth and not by age.
        added.sort_by_key(|&(_, depth)| depth);
        added.into_iter().for_each(|(ty, _)| self.derive_facts(ty));
        true
    }

    fn is_shaped(&self, ty: Type) -> bool {
        use TypeKind::*;
        match *self.kind(ty) {
            Struct(_) => true,
            _ if self.is_unique(ty) => false,
            Int { bits, .. } => (1..=MAX_INT_BITS).contains(&bits),
            Float(self::Float::Encoded { bits, .. }) => bits > 0,
            Vector { element, count } => {
                (1..=MAX_LANES).contains(&count) && matches!(self.kind(element), Int { .. } | Float(_) | Pointer(_))
            }
            Matrix { column, count } => (1..=MAX_LANES).contains(&count) && matches!(self.kind(column), Vector { .. }),
            _ => true,
        }
    }
}
