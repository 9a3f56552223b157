//! The operation table's evaluation, and around it what the table leaves out: undefined bits, poison and flushing.

use smallvec::SmallVec;
use wavekiln_engine::op::eval::{Argument, Lanes, Scalar, sign_extend};
use wavekiln_engine::{AtomicOp, Flags, Form, Intrinsic, Op, Type};

use super::Computation;
use crate::cell::{Cell, mask};
use crate::{Result, Why};

impl Computation<'_> {
    /// The type of each number of a value, where a pointer counts as an integer.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Result<Scalar> {
        let types = self.layout.types;
        match (types.shape(ty), types.space(ty)) {
            (Some(shape), _) => Ok(shape.scalar),
            (_, Some(_)) if !self.is_wide(ty) => Ok(Scalar::Int(self.layout.scalar_bits(ty))),
            _ => Err(Why::limit(format!("the interpreter cannot compute with {}", self.ir.display_type(ty)))),
        }
    }

    /// What an operation gives for operands outside its domain: some value, or strictly, in a kernel, poison.
    pub fn no_value(&self, ty: Type) -> Cell {
        if self.layout.is_typed || !self.is_strict {
            Cell::undefined(self.layout.scalar_bits(ty))
        } else {
            Cell::POISON
        }
    }

    pub(super) fn lanewise(&self, op: Op, out: &mut Vec<Cell>) -> Result {
        match op {
            Op::FToS if !self.is_strict => return self.intrinsic(Intrinsic::FToSSaturating, out),
            Op::FToU if !self.is_strict => return self.intrinsic(Intrinsic::FToUSaturating, out),
            _ => {}
        }
        let (from, to) = (self.scalar(self.operands[0].ty)?, self.scalar(self.result())?);
        let promises = if self.is_strict { self.ir.flags(self.value) & Flags::POISONING } else { Flags::empty() };
        let flushes = self.flushes && !matches!(op, Op::FNeg | Op::FAbs | Op::CopySign);
        let flush = |cell: Cell, scalar| match scalar {
            Scalar::F32 if flushes => Cell { bits: Scalar::F32.flush(cell.bits), ..cell },
            _ => cell,
        };
        for lane in 0..self.count(self.result()) {
            let cells: SmallVec<[Cell; 4]> =
                self.operands.iter().map(|operand| flush(operand.at(lane), from)).collect();
            out.push(match try_apply(op, &cells, from, to) {
                Some(cell) if cell.is_defined() && breaks(promises, op, &cells, from, to, cell.bits) => Cell::POISON,
                Some(cell) => flush(cell, to),
                None if !op.effects().is_speculatable() && !self.layout.is_typed => {
                    return Err("a division is by zero, or overflows".into());
                }
                None => self.no_value(self.result()),
            });
        }
        Ok(())
    }

    pub(super) fn whole(&self, op: Op, out: &mut Vec<Cell>) -> Result {
        let shape = |ty| self.layout.types.shape(ty).ok_or_else(|| super::cannot_run(op.name()));
        let (result, cells) = (shape(self.result())?, self.operands.iter().flat_map(|operand| operand.cells));
        let lanes: SmallVec<[Lanes; 2]> =
            self.operands.iter().map(|operand| operand.cells.iter().map(|cell| cell.bits).collect()).collect();
        let arguments =
            self.operands.iter().zip(&lanes).map(|(operand, lanes)| Ok(Argument { shape: shape(operand.ty)?, lanes }));
        let numbers = op.evaluate(&arguments.collect::<Result<SmallVec<[_; 2]>>>()?, result);
        match (Cell::spoiled_by(cells, result.scalar.bits()), numbers) {
            (None, Some(numbers)) => out.extend(numbers.into_iter().map(Cell::of)),
            (spoiled, _) => out.resize(out.len() + result.count(), spoiled.unwrap_or(self.no_value(self.result()))),
        }
        Ok(())
    }
}

/// One lane of an operation whose first operand is of type `from`.
#[inline]
pub fn apply(op: Op, cells: &[Cell], from: Scalar, to: Scalar) -> Cell {
    try_apply(op, cells, from, to).unwrap_or(Cell::undefined(to.bits()))
}

/// The same, or `None` for defined operands outside the operation's domain.
#[inline]
fn try_apply(op: Op, cells: &[Cell], from: Scalar, to: Scalar) -> Option<Cell> {
    let field = |field: fn(&Cell) -> u64| std::array::from_fn(|index| cells.get(index).map_or(0, field));
    let (bits, result) = (field(|cell| cell.bits), op.evaluate_lane(field(|cell| cell.bits), from, to));
    let Some(spoiled) = Cell::spoiled_by(cells, to.bits()) else { return result.map(Cell::of) };
    let Some(result) = result.filter(|_| !spoiled.poison) else { return Some(spoiled) };
    let ([a, b, ..], [in_a, in_b, ..]) = (bits, field(|cell| cell.undefined));
    let either = in_a | in_b;
    let undefined = match op {
        Op::And => either & (a | in_a) & (b | in_b),
        Op::Or => either & (!a | in_a) & (!b | in_b),
        Op::Xor | Op::Not | Op::Trunc | Op::ZExt => either,
        Op::Add | Op::Sub | Op::Mul | Op::Neg => either | either.wrapping_neg(),
        Op::Shl | Op::LShr | Op::AShr | Op::SExt if in_b == 0 => op.evaluate_lane([in_a, b, 0, 0], from, to)?,
        Op::Eq | Op::Ne => ((a ^ b) & !either == 0).into(),
        _ => u64::MAX,
    };
    Some(Cell { undefined: undefined & to.mask(), ..Cell::of(result) })
}

/// Whether the operands break one of the promises that an instruction's flags make.
#[inline]
fn breaks(promises: Flags, op: Op, cells: &[Cell], from: Scalar, to: Scalar, result: u64) -> bool {
    if promises.is_empty() {
        return false;
    }
    let (a, b) = (cells[0].bits, cells.get(1).map_or(0, |cell| cell.bits));
    let signed = |bits, scalar: Scalar| i128::from(sign_extend(bits, scalar.bits()));
    let wraps = |a: i128, other: i128, result: i128| match op {
        Op::Add => a + other != result,
        Op::Sub => a - other != result,
        Op::Neg => -a != result,
        Op::Mul => a.checked_mul(other) != Some(result),
        Op::Shl => a << b != result,
        Op::Trunc => a != result,
        _ => false,
    };
    promises.iter().any(|promise| match promise {
        Flags::NO_SIGNED_WRAP => wraps(signed(a, from), signed(b, from), signed(result, to)),
        Flags::NO_UNSIGNED_WRAP => wraps(a.into(), b.into(), result.into()),
        Flags::EXACT if op.form() == Form::Shift => a & mask(b as u32) != 0,
        Flags::EXACT => matches!(op, Op::UDiv | Op::SDiv) && result.wrapping_mul(b) & to.mask() != a,
        Flags::DISJOINT => a & b != 0,
        Flags::NON_NEGATIVE => a & from.sign_bit() != 0,
        Flags::SAME_SIGN => (a ^ b) & from.sign_bit() != 0,
        Flags::EDGE_IS_POISON => a == if op == Op::Abs { from.sign_bit() } else { 0 },
        _ => false,
    })
}

/// What a read-modify-write leaves in memory.
pub fn update(update: AtomicOp, old: Cell, operand: Cell, scalar: Scalar) -> Cell {
    let by = |op| apply(op, &[old, operand], scalar, scalar);
    let from_bits = |compute: &dyn Fn(u64, u64) -> u64| {
        Cell::spoiled_by([&old, &operand], scalar.bits())
            .unwrap_or(Cell::of(compute(old.bits, operand.bits) & scalar.mask()))
    };
    let has_nan = [old, operand].iter().any(|cell| scalar.decode(cell.bits).is_nan());
    match update {
        AtomicOp::Exchange => operand,
        AtomicOp::Add => by(Op::Add),
        AtomicOp::Sub => by(Op::Sub),
        AtomicOp::And => by(Op::And),
        AtomicOp::Nand => apply(Op::Not, &[by(Op::And)], scalar, scalar),
        AtomicOp::Or => by(Op::Or),
        AtomicOp::Xor => by(Op::Xor),
        AtomicOp::SMax => by(Op::SMax),
        AtomicOp::SMin => by(Op::SMin),
        AtomicOp::UMax => by(Op::UMax),
        AtomicOp::UMin => by(Op::UMin),
        AtomicOp::FAdd => by(Op::FAdd),
        AtomicOp::FSub => by(Op::FSub),
        AtomicOp::FMaximum | AtomicOp::FMinimum if has_nan => by(Op::FAdd),
        AtomicOp::FMax | AtomicOp::FMaximum => by(Op::MaxNum),
        AtomicOp::FMin | AtomicOp::FMinimum => by(Op::MinNum),
        AtomicOp::IncrementWrap => from_bits(&|old, limit| if old >= limit { 0 } else { old + 1 }),
        AtomicOp::DecrementWrap => from_bits(&|old, limit| if old == 0 || old > limit { limit } else { old - 1 }),
        AtomicOp::SubConditional => from_bits(&|old, amount| old.checked_sub(amount).unwrap_or(old)),
        AtomicOp::SubSaturating => from_bits(&u64::saturating_sub),
    }
}
