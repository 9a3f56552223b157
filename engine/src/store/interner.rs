//! Storage for things that have no identity beyond their contents.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::Handle;

/// Defines keys of interned things. Nothing is ever removed, so a key holds its slot and no version.
macro_rules! keys {
    ($($(#[$attribute:meta])* pub struct $name:ident;)+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::num::NonZeroU32);

        /// The key of nothing.
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self(std::num::NonZeroU32::MAX)
            }
        }

        impl $crate::store::Handle for $name {
            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize
            }

            #[inline]
            fn nth(count: u32) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(count))
            }
        }
    )+};
}
pub(crate) use keys;

#[inline]
fn slot_of(key: impl Handle) -> DefaultKey {
    const FIRST_VERSION: u64 = 1 << 32;
    KeyData::from_ffi(FIRST_VERSION | key.index() as u64).into()
}

fn key_of<K: Handle>(slot: DefaultKey) -> K {
    K::nth(slot.data().as_ffi() as u32 - 1)
}

/// Gives equal items one key. Keys are handed out in order, so they depend only on what was interned.
pub(crate) struct Interner<K, T> {
    items: SlotMap<DefaultKey, T>,
    index: HashTable<(u64, K)>,
}

impl<K, T> Default for Interner<K, T> {
    fn default() -> Self {
        Self { items: SlotMap::with_capacity(64), index: HashTable::with_capacity(64) }
    }
}

impl<K: Handle, T> Interner<K, T> {
    /// The key of the item that `probe` describes; `make` is called only if there is none yet.
    pub fn intern<Q: Hash>(&mut self, probe: Q, is: impl Fn(&T, &Q) -> bool, make: impl FnOnce(Q) -> T) -> K {
        let hash = FxBuildHasher.hash_one(&probe);
        if let Some(key) = self.find_hashed(hash, |item| is(item, &probe)) {
            return key;
        }
        let key = self.unique(make(probe));
        self.index.insert_unique(hash, (hash, key), |entry| entry.0);
        key
    }

    /// The key of the item that `probe` describes, if there is one.
    pub fn find<Q: Hash>(&self, probe: &Q, is: impl Fn(&T, &Q) -> bool) -> Option<K> {
        self.find_hashed(FxBuildHasher.hash_one(probe), |item| is(item, probe))
    }

    #[inline]
    fn find_hashed(&self, hash: u64, is: impl Fn(&T) -> bool) -> Option<K> {
        self.index.find(hash, |&(known, key)| known == hash && is(self.get(key))).map(|entry| entry.1)
    }

    /// Adds an item that is equal to no other.
    pub fn unique(&mut self, item: T) -> K {
        key_of(self.items.insert(item))
    }

    /// All items, oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (K, &T)> {
        self.items.iter().map(|(slot, item)| (key_of(slot), item))
    }

    #[inline]
    pub fn get(&self, key: K) -> &T {
        &self.items[slot_of(key)]
    }

    /// The caller must leave alone whatever the item was interned by.
    pub fn get_mut(&mut self, key: K) -> &mut T {
        &mut self.items[slot_of(key)]
    }
}

impl<K: Handle, T: Hash + Eq> Interner<K, T> {
    pub fn intern_value(&mut self, item: T) -> K {
        self.intern(item, T::eq, |item| item)
    }
}
