//! The result of an operation on constants.

use smallvec::SmallVec;
use wavekiln_engine::op::eval::{Argument, Lanes, Scalar};
use wavekiln_engine::{Block, Editor, Flags, Form, Ir, Op, TypeKind, Value};

/// What the instruction gives for these operands in place of its own, if that is a constant.
#[inline]
pub fn fold(editor: &mut Editor, inst: Value, operands: &[Value]) -> Option<Value> {
    operands.iter().all(|&operand| editor.op(operand).is_constant()).then(|| fold_constants(editor, inst, operands))?
}

fn fold_constants(editor: &mut Editor, inst: Value, operands: &[Value]) -> Option<Value> {
    let (op, ty) = (editor.op(inst), editor.ty(inst));
    match op {
        Op::Extract => operands[1..].iter().try_fold(operands[0], |whole, &index| {
            let index = editor.as_bits(index)?;
            editor.constant_part(whole, index)
        }),
        Op::Construct if editor.types().part_count(ty) == Some(operands.len() as u64) => {
            Some(editor.composite(ty, operands))
        }
        _ if op.is_lanewise()
            && let Some((bits, from, to)) = integers(editor, inst, operands) =>
        {
            let bits = op.evaluate_lane(bits, from, to)?;
            Some(editor.constant(ty, bits))
        }
        _ if op.is_evaluable() && may_evaluate(editor, inst) => {
            let lanes = evaluate(editor, inst, operands)?;
            Some(editor.constant_from_lanes(ty, &lanes))
        }
        _ => None,
    }
}

/// The operands, their type and the result's, if all are scalar integers: the common case, which needs no lists.
fn integers(ir: &Ir, inst: Value, operands: &[Value]) -> Option<([u64; 4], Scalar, Scalar)> {
    let scalar = |value| match *ir.types().kind(ir.ty(value)) {
        TypeKind::Int { bits: bits @ ..=64, .. } => Some(Scalar::Int(bits)),
        _ => None,
    };
    let mut bits = [0; 4];
    for (bits, &operand) in bits.iter_mut().zip(operands) {
        *bits = scalar(operand).and(ir.as_bits(operand))?;
    }
    Some((bits, scalar(*operands.first()?)?, scalar(inst)?))
}

/// One shader may know an operand that another learns only as it runs, and reproducible bits must not depend on that.
fn may_evaluate(ir: &Ir, inst: Value) -> bool {
    use Op::*;
    let (op, flags) = (ir.op(inst), ir.flags(inst));
    let is_exact_everywhere = || match op.form() {
        Form::Float(_) | Form::Linear => {
            matches!(op, FAdd | FSub | FMul | Scale | Fma | FNeg | FAbs | CopySign | FSign | Step | Transpose)
                || matches!(op, FMin | FMax | MinNum | MaxNum | FClamp | Floor | Ceil | FTrunc | RoundEven)
        }
        _ => true,
    };
    !flags.contains(Flags::STRICT) && (!flags.intersects(Flags::PRECISE | Flags::REPRODUCIBLE) || is_exact_everywhere())
}

fn evaluate(ir: &Ir, inst: Value, operands: &[Value]) -> Option<Lanes> {
    let (op, shape) = (ir.op(inst), ir.types().shape(ir.ty(inst))?);
    let numbers: SmallVec<[Lanes; 4]> = operands.iter().map(|&operand| ir.as_lanes(operand)).collect::<Option<_>>()?;
    let mut arguments: SmallVec<[Argument; 4]> = SmallVec::new();
    for (&operand, lanes) in operands.iter().zip(&numbers) {
        arguments.push(Argument { shape: ir.types().shape(ir.ty(operand))?, lanes });
    }
    let result = op.evaluate(&arguments, shape)?;
    let only_moves_bits = op.form() == Form::Special || matches!(op, Op::FNeg | Op::FAbs | Op::CopySign);
    let is_sure = |argument: &Argument| argument.lanes.iter().all(|&bits| is_portable(argument.shape.scalar, bits));
    (only_moves_bits || arguments.iter().all(is_sure) && is_sure(&Argument { shape, lanes: &result })).then_some(result)
}

/// Whether every device treats the number alike. They differ on denormals and on the bits of a NaN.
fn is_portable(scalar: Scalar, bits: u64) -> bool {
    let fraction_bits = match scalar {
        Scalar::Int(_) => return true,
        Scalar::F16 => 10,
        Scalar::F32 => 23,
        Scalar::F64 => 52,
    };
    let exponent = (bits & !scalar.sign_bit()) >> fraction_bits;
    bits.trailing_zeros() >= fraction_bits || (1..(scalar.sign_bit() >> fraction_bits) - 1).contains(&exponent)
}

/// Where the block's branch or switch goes if its condition has this value.
pub fn taken_successor(ir: &Ir, block: Block, condition: Value) -> Option<Block> {
    let (terminator, bits) = (ir.terminator(block), ir.as_bits(condition)?);
    let index = match ir.op(terminator) {
        Op::Branch => usize::from(bits == 0),
        Op::Switch => ir.operands(terminator)[1..].iter().position(|&case| case == condition).map_or(0, |at| at + 1),
        _ => return None,
    };
    Some(ir.succs(block)[index])
}
