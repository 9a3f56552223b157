//! The one evaluation of each operation.
//!
//! A number is its bits, zero-extended to a `u64`. A vector is its lanes, and a matrix its columns end to end.
//! The result is `None` where the operation leaves it undefined. Flags play no part.

pub(super) mod convert;
pub(super) mod float;
pub(super) mod int;
pub(super) mod linear;

use smallvec::SmallVec;

use super::Op;

/// The numbers of one value.
pub type Lanes = SmallVec<[u64; 4]>;

/// The type of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Scalar {
    /// An integer of 1 to 64 bits.
    Int(u32),
    F16,
    F32,
    F64,
}

impl Scalar {
    /// The width.
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::F16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    /// All its bits set.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// Only its top bit set.
    #[inline]
    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }
}

/// The type of a scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    /// The type of each number.
    pub scalar: Scalar,
    /// The lanes of the vector or of each column; 1 for a scalar.
    pub rows: u32,
    /// The columns of a matrix; 1 for anything else.
    pub columns: u32,
}

impl Shape {
    /// A scalar.
    pub fn of(scalar: Scalar) -> Self {
        Self { scalar, rows: 1, columns: 1 }
    }

    /// How many numbers a value has.
    pub fn count(self) -> usize {
        self.rows as usize * self.columns as usize
    }
}

/// An operand to evaluate with.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    /// Its type.
    pub shape: Shape,
    /// Its numbers.
    pub lanes: &'a [u64],
}

/// The types of one lane's first operand and result.
#[derive(Clone, Copy)]
pub(super) struct LaneTypes {
    pub from: Scalar,
    pub to: Scalar,
}

/// How an operation is evaluated. In the lane-by-lane kinds a scalar operand serves every lane.
#[derive(Clone, Copy)]
pub(super) enum Evaluation {
    Never,
    /// Lane by lane on bits. Bits above the result's width are dropped.
    Lanes(fn([u64; 4], LaneTypes) -> Option<u64>),
    /// Lane by lane in double precision, then rounded to the result's format. For the basic operations that is
    /// the correctly rounded result, since a double has more than twice the digits of the narrower formats.
    Floats(fn([f64; 3]) -> Option<f64>),
    /// Lane by lane, from floats to a boolean.
    Test(fn(f64, f64) -> bool),
    Whole(fn(&[Argument], Shape) -> Option<Lanes>),
}

/// The low `width` bits of `bits` as a signed number.
#[inline]
pub fn sign_extend(bits: u64, width: u32) -> i64 {
    let unused = 64u32.saturating_sub(width);
    (bits << unused) as i64 >> unused
}

impl Op {
    /// Whether [`Self::evaluate`] can ever give a result.
    #[inline]
    pub fn is_evaluable(self) -> bool {
        !matches!(self.row().evaluation, Evaluation::Never)
    }

    /// Whether each lane of the result depends only on the same lane of the operands.
    #[inline]
    pub fn is_lanewise(self) -> bool {
        !matches!(self.row().evaluation, Evaluation::Never | Evaluation::Whole(_))
    }

    /// What a reduction by this operation gives for no numbers at all.
    pub fn identity(self, scalar: Scalar) -> u64 {
        match self {
            Self::Mul | Self::FMul => scalar.encode(1.0),
            Self::And | Self::UMin => scalar.mask(),
            Self::SMin => scalar.mask() >> 1,
            Self::SMax => scalar.sign_bit(),
            Self::MinNum => scalar.encode(f64::INFINITY),
            Self::MaxNum => scalar.encode(f64::NEG_INFINITY),
            _ => 0,
        }
    }

    /// The result for operands that fit the operation's form.
    pub fn evaluate(self, arguments: &[Argument], result: Shape) -> Option<Lanes> {
        if let Evaluation::Whole(whole) = self.row().evaluation {
            return whole(arguments, result);
        }
        let from = arguments.first()?.shape.scalar;
        let lane = |index: usize| {
            let mut operands = [0; 4];
            for (operand, argument) in operands.iter_mut().zip(arguments) {
                *operand = argument.lanes[index.min(argument.lanes.len() - 1)];
            }
            self.evaluate_lane(operands, from, result.scalar)
        };
        (0..result.count()).map(lane).collect()
    }

    /// One lane of a lanewise operation whose first operand is of type `from`. Spare operands are ignored.
    #[inline]
    pub fn evaluate_lane(self, operands: [u64; 4], from: Scalar, to: Scalar) -> Option<u64> {
        let float = |index: usize| from.decode(operands[index]);
        match self.row().evaluation {
            Evaluation::Lanes(lane) => Some(lane(operands, LaneTypes { from, to })? & to.mask()),
            Evaluation::Floats(lane) => Some(to.encode(lane([float(0), float(1), float(2)])?)),
            Evaluation::Test(test) => Some(test(float(0), float(1)).into()),
            Evaluation::Never | Evaluation::Whole(_) => None,
        }
    }
}

#[cfg(test)]
mod tests;
