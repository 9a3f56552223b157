//! The registers, and what this back end keeps in some of them.

use std::array;
use std::ops::{BitOr, BitOrAssign, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    /// One word for the wave.
    Scalar,
    /// One word for each lane.
    Vector,
}

/// A register, by its number as a source operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u16);

impl Reg {
    /// A pair that holds where a function returns to.
    pub const RETURN: Self = Self(30);
    /// Where a callee's frame begins.
    pub const FRAME: Self = Self(32);
    /// The first free byte of the stack.
    pub const STACK: Self = Self(33);
    /// A pair that is never allocated, and serves sequences that are made later.
    pub const SPARE: Self = Self(104);
    pub const VCC: Self = Self(106);
    pub const NULL: Self = Self(124);
    pub const M0: Self = Self(125);
    pub const EXEC: Self = Self(126);
    pub const SHARED_BASE: Self = Self(235);
    pub const PRIVATE_BASE: Self = Self(237);
    pub const SCC: Self = Self(253);
    /// How many numbers there are.
    pub const COUNT: usize = 512;
    /// A callee may change this many registers of each bank, from 0 on, and VCC. It keeps the others.
    pub const CALLER_SAVED: usize = 32;

    #[inline]
    pub fn new(bank: Bank, number: usize) -> Self {
        Self(number as u16 + if bank == Bank::Vector { 256 } else { 0 })
    }

    #[inline]
    pub fn bank(self) -> Bank {
        if self.0 < 256 { Bank::Scalar } else { Bank::Vector }
    }

    /// Its number within its bank.
    #[inline]
    pub fn number(self) -> usize {
        usize::from(self.0 & 255)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn plus(self, words: usize) -> Self {
        Self(self.0 + words as u16)
    }

    /// Whether the allocator may put a value here.
    #[inline]
    pub fn is_allocatable(self) -> bool {
        self.bank() == Bank::Vector
            || self == Self::VCC
            || self < Self::SPARE && self != Self::FRAME && self != Self::STACK
    }
}

/// A set of the numbers of one bank's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(16))]
pub struct RegSet([u64; 4]);

impl RegSet {
    #[inline]
    pub fn of(number: usize) -> Self {
        let mut set = Self::default();
        set.0[number / 64] = 1 << (number % 64);
        set
    }

    pub fn range(numbers: Range<usize>) -> Self {
        let from = |first: usize, word: usize| u64::MAX.unbounded_shl(first.saturating_sub(64 * word) as u32);
        Self(array::from_fn(|word| from(numbers.start, word) & !from(numbers.end, word)))
    }

    #[inline]
    pub fn contains(self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    /// The numbers that are `places` below a member, or below the end of the bank. It is less than 64.
    #[inline]
    pub fn lowered(self, places: usize) -> Self {
        if places == 0 {
            return self;
        }
        Self(array::from_fn(|word| self.0[word] >> places | self.0.get(word + 1).unwrap_or(&!0) << (64 - places)))
    }

    /// The numbers that are not members, in order.
    #[inline]
    pub fn gaps(self) -> impl Iterator<Item = usize> {
        let mut free = self.0.map(|word| !word);
        std::iter::from_fn(move || {
            let word = free.iter().position(|&word| word != 0)?;
            let bit = free[word].trailing_zeros() as usize;
            free[word] &= free[word] - 1;
            Some(64 * word + bit)
        })
    }
}

impl BitOr for RegSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }
}
