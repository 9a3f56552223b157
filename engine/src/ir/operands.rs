//! The values that a value uses.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;
use bevy_ecs::prelude::*;

use crate::Value;

const INLINE: usize = 4;

/// A list of operands: inline up to four, and on the heap for wide phis, calls and constructs.
#[derive(Component, Debug)]
pub struct Operands(Storage);

#[derive(Debug)]
enum Storage {
    Inline(ArrayVec<Value, INLINE>),
    Spilled(Vec<Value>),
}

impl Default for Operands {
    #[inline]
    fn default() -> Self {
        Self(Storage::Inline(ArrayVec::new()))
    }
}

impl Clone for Operands {
    #[inline]
    fn clone(&self) -> Self {
        Self::from(&**self)
    }
}

impl Operands {
    /// Adds an operand at the end.
    #[inline]
    pub fn push(&mut self, value: Value) {
        match &mut self.0 {
            Storage::Inline(inline) if inline.is_full() => self.spill(value),
            Storage::Inline(inline) => inline.push(value),
            Storage::Spilled(spilled) => spilled.push(value),
        }
    }

    #[cold]
    fn spill(&mut self, value: Value) {
        let mut spilled = Vec::with_capacity(2 * INLINE);
        spilled.extend_from_slice(self);
        spilled.push(value);
        self.0 = Storage::Spilled(spilled);
    }

    /// Removes an operand by moving the last one into its place.
    pub fn swap_remove(&mut self, index: usize) -> Value {
        match &mut self.0 {
            Storage::Inline(inline) => inline.swap_remove(index),
            Storage::Spilled(spilled) => spilled.swap_remove(index),
        }
    }
}

impl Deref for Operands {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        match &self.0 {
            Storage::Inline(inline) => inline,
            Storage::Spilled(spilled) => spilled,
        }
    }
}

impl DerefMut for Operands {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Value] {
        match &mut self.0 {
            Storage::Inline(inline) => inline,
            Storage::Spilled(spilled) => spilled,
        }
    }
}

impl From<&[Value]> for Operands {
    #[inline]
    fn from(values: &[Value]) -> Self {
        // With a length of its own, each copy is a few moves and no call.
        Self(match *values {
            [] => Storage::Inline(ArrayVec::new()),
            [a] => Storage::Inline([a].into_iter().collect()),
            [a, b] => Storage::Inline([a, b].into_iter().collect()),
            [a, b, c] => Storage::Inline([a, b, c].into_iter().collect()),
            [a, b, c, d] => Storage::Inline([a, b, c, d].into()),
            _ => Storage::Spilled(values.to_vec()),
        })
    }
}

impl Extend<Value> for Operands {
    #[inline]
    fn extend<I: IntoIterator<Item = Value>>(&mut self, values: I) {
        values.into_iter().for_each(|value| self.push(value));
    }
}

impl FromIterator<Value> for Operands {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut operands = Self::default();
        operands.extend(values);
        operands
    }
}
