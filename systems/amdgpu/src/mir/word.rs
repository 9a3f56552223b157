//! The words that operands are made of.

use smallvec::SmallVec;

use crate::isa::{Bank, Reg};

/// A word that is yet to get a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Temp(u32);

impl Temp {
    #[inline]
    pub fn new(index: usize, bank: Bank) -> Self {
        Self((index as u32) << 1 | bank as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub fn bank(self) -> Bank {
        if self.0 & 1 == 0 { Bank::Scalar } else { Bank::Vector }
    }
}

/// 32 bits of an operand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Word {
    Temp(Temp),
    Reg(Reg),
    Const(u32),
    #[default]
    Undefined,
}

pub type Words = SmallVec<[Word; 4]>;

impl Word {
    pub const ZERO: Self = Self::Const(0);
    pub const ONES: Self = Self::Const(u32::MAX);
    pub const EXEC: Self = Self::Reg(Reg::EXEC);
    pub const SCC: Self = Self::Reg(Reg::SCC);
    pub const NULL: Self = Self::Reg(Reg::NULL);

    #[inline]
    pub fn temp(self) -> Option<Temp> {
        if let Self::Temp(temp) = self { Some(temp) } else { None }
    }

    #[inline]
    pub fn reg(self) -> Option<Reg> {
        if let Self::Reg(reg) = self { Some(reg) } else { None }
    }

    /// The bits of a constant. What is undefined may as well be zero.
    #[inline]
    pub fn bits(self) -> Option<u32> {
        match self {
            Self::Const(bits) => Some(bits),
            Self::Undefined => Some(0),
            _ => None,
        }
    }

    #[inline]
    pub fn bank(self) -> Option<Bank> {
        match self {
            Self::Temp(temp) => Some(temp.bank()),
            Self::Reg(reg) => Some(reg.bank()),
            _ => None,
        }
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self.bank() == Some(Bank::Vector)
    }

    /// The registers from `first` on.
    pub fn registers(first: Reg, count: usize) -> Words {
        (0..count).map(|index| Self::Reg(first.plus(index))).collect()
    }
}

impl From<u32> for Word {
    fn from(bits: u32) -> Self {
        Self::Const(bits)
    }
}

impl From<Reg> for Word {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

/// The bits of one or two constant words.
#[inline]
pub fn constant_bits(words: &[Word]) -> Option<u64> {
    match *words {
        [word] => word.bits().map(u64::from),
        [low, high] => Some(u64::from(low.bits()?) | u64::from(high.bits()?) << 32),
        _ => None,
    }
}

/// The same as `SmallVec::from_slice`, without a call to copy a few words.
#[inline]
pub fn list_of<const N: usize>(words: &[Word]) -> SmallVec<[Word; N]> {
    if words.len() > N {
        return SmallVec::from_slice(words);
    }
    SmallVec::from_buf_and_len(std::array::from_fn(|nth| words.get(nth).copied().unwrap_or_default()), words.len())
}
