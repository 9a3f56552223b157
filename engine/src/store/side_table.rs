//! A pass's scratch data about entities.

use std::marker::PhantomData;

use super::Handle;

/// A map from handles that is as fast as a vector and empties in constant time. Keep it in a `Local`.
///
/// Entries are numbered as they are made, and the count goes on when the map is emptied. So a handle takes four bytes,
/// and the entries for one function lie together.
pub struct SideTable<K, V> {
    /// For each handle, the number of its latest entry.
    numbers: Vec<u32>,
    entries: Vec<V>,
    /// The number of `entries[0]`.
    first: u32,
    key: PhantomData<fn(K)>,
}

impl<K, V> Default for SideTable<K, V> {
    fn default() -> Self {
        Self { numbers: Vec::new(), entries: Vec::new(), first: 1, key: PhantomData }
    }
}

impl<K: Handle, V: Copy> SideTable<K, V> {
    /// Forgets every entry.
    #[inline]
    pub fn clear(&mut self) {
        self.first += self.entries.len() as u32;
        self.entries.clear();
        if self.first > u32::MAX / 2 {
            *self = Self::default();
        }
    }

    /// The entry for `key`.
    #[inline]
    pub fn get(&self, key: K) -> Option<V> {
        self.entries.get(self.numbers.get(key.index())?.wrapping_sub(self.first) as usize).copied()
    }

    /// Whether `key` has an entry.
    #[inline]
    pub fn contains(&self, key: K) -> bool {
        self.get(key).is_some()
    }

    /// The entry for `key`, to change. If there is none, it is first set to `value`.
    #[inline]
    pub fn entry(&mut self, key: K, value: V) -> &mut V {
        let place = self.place_of(key);
        if place == self.entries.len() {
            self.entries.push(value);
        }
        &mut self.entries[place]
    }

    /// Sets the entry for `key`, and returns the one before.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let place = self.place_of(key);
        if let Some(entry) = self.entries.get_mut(place) {
            return Some(std::mem::replace(entry, value));
        }
        self.entries.push(value);
        None
    }

    /// Forgets the entry for `key`.
    #[inline]
    pub fn remove(&mut self, key: K) {
        if let Some(number) = self.numbers.get_mut(key.index()) {
            *number = 0;
        }
    }

    /// The index of the key's entry. If that is the end of the entries, the caller must add it.
    #[inline]
    fn place_of(&mut self, key: K) -> usize {
        if key.index() >= self.numbers.len() {
            self.grow(key.index());
        }
        let number = &mut self.numbers[key.index()];
        let place = (number.wrapping_sub(self.first) as usize).min(self.entries.len());
        *number = self.first + place as u32;
        place
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        let length = index + index / 8 + 64;
        if length > self.numbers.capacity() {
            // Room that is never written costs no memory, and each move touches new pages.
            self.numbers.reserve_exact(4 * length - self.numbers.len());
        }
        self.numbers.resize(length, 0);
    }
}

impl<K: Handle> SideTable<K, ()> {
    /// Adds `key` to the set, and says whether it is new.
    #[inline]
    pub fn mark(&mut self, key: K) -> bool {
        self.insert(key, ()).is_none()
    }
}
