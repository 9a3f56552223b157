//! Which declarations the pass resolves, by their names and their types.

use wavekiln_engine::{AddressSpace, AtomicOp, Flags, Func, Ir, Op, Scope};

use crate::intrinsics::signature_types;

#[derive(Clone, Copy)]
pub enum Rare {
    /// Combines a vector's lanes in order, after a first value if it is given one.
    Reduce(Op),
    /// -1, 0 or 1, by this test for less.
    Order(Op),
    Log10,
    Exp10,
    FromHalfBits,
    ToHalfBits,
    /// The nearest integer. A tie goes away from zero, or else to the even one.
    Nearest {
        ties_away: bool,
    },
    Update(AtomicOp, Scope),
    CompareExchange(Scope),
    /// A load of global memory, with these flags. Its second operand is its alignment.
    GlobalLoad(Flags),
    Reflect,
}

/// One of NVVM's atomics, by the words after `llvm.nvvm.atomic` and the number of values that it takes.
fn atomic(words: &[&str], values: usize, is_int: bool) -> Option<Rare> {
    let (name, scope) = match *words {
        [name, "gen", _, "cta", ..] => (name, Scope::Workgroup),
        [name, "gen", _, "sys", ..] => (name, Scope::System),
        ["load", name, ..] => (name, Scope::Device),
        _ => return None,
    };
    let update = match (name, values, is_int) {
        ("cas", 2, true) => return Some(Rare::CompareExchange(scope)),
        ("add", 1, false) => AtomicOp::FAdd,
        ("add", 1, true) => AtomicOp::Add,
        ("exch", 1, true) => AtomicOp::Exchange,
        // The names do not tell the sign. These are what LLVM's back end takes them for.
        ("max", 1, true) => AtomicOp::SMax,
        ("min", 1, true) => AtomicOp::SMin,
        ("inc", 1, true) => AtomicOp::IncrementWrap,
        ("dec", 1, true) => AtomicOp::DecrementWrap,
        ("and", 1, true) => AtomicOp::And,
        ("or", 1, true) => AtomicOp::Or,
        ("xor", 1, true) => AtomicOp::Xor,
        _ => return None,
    };
    Some(Rare::Update(update, scope))
}

/// What a declaration is, if it has the types of that. No reader has checked them.
pub fn recognise(ir: &Ir, func: Func) -> Option<Rare> {
    let (types, function) = (ir.types(), ir.function(func));
    let name =
        ir.name(ir.function_address(func)).filter(|_| ir.blocks(func).is_empty() && function.intrinsic.is_none())?;
    let (words, signature): (Vec<_>, _) = (name.split('.').collect(), signature_types(ir, function.signature));
    let is_int = |ty| types.int_bits(ty).is_some();
    let is_real = |ty| types.shape(ty).is_some() && !is_int(ty);
    let is_half_bits = |ty| is_int(ty) && types.bits(ty) == Some(16) && types.lanes(ty).is_none();
    let is_word =
        |ty| types.shape(ty).is_some_and(|shape| shape.count() == 1) && matches!(types.bits(ty), Some(16 | 32 | 64));
    let is_global =
        |ty| types.lanes(ty).is_none() && matches!(types.space(ty), Some(AddressSpace::Generic | AddressSpace::Global));
    let is_reduced = |result, vector| types.lanes(vector).is_some() && types.scalar(vector) == result;
    Some(match (&words[..], &signature[..]) {
        (["llvm", "vector", "reduce", op, ..], &[result, ref first @ .., vector]) if is_reduced(result, vector) => {
            Rare::Reduce(match (*op, first, is_int(result), is_real(result)) {
                ("fadd", &[first], _, true) if first == result => Op::FAdd,
                ("fmul", &[first], _, true) if first == result => Op::FMul,
                ("fmin", [], _, true) => Op::MinNum,
                ("fmax", [], _, true) => Op::MaxNum,
                (name, [], true, _) => {
                    let ops = [Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor, Op::SMin, Op::SMax, Op::UMin, Op::UMax];
                    ops.into_iter().find(|op| op.name() == name)?
                }
                _ => return None,
            })
        }
        (["llvm", order @ ("scmp" | "ucmp"), ..], &[result, a, b])
            if a == b && is_int(a) && types.int_bits(result) > Some(1) && types.lanes(result) == types.lanes(a) =>
        {
            Rare::Order(if *order == "scmp" { Op::SLt } else { Op::ULt })
        }
        (["llvm", "log10", ..], &[result, x]) if result == x && is_real(x) => Rare::Log10,
        (["llvm", "exp10", ..], &[result, x]) if result == x && is_real(x) => Rare::Exp10,
        (["llvm", "convert", "from", "fp16", ..], &[real, bits])
            if is_real(real) && types.lanes(real).is_none() && is_half_bits(bits) =>
        {
            Rare::FromHalfBits
        }
        (["llvm", "convert", "to", "fp16", ..], &[bits, real])
            if is_real(real) && types.lanes(real).is_none() && is_half_bits(bits) =>
        {
            Rare::ToHalfBits
        }
        (["llvm", name @ ("lrint" | "llrint" | "lround" | "llround"), ..], &[result, x])
            if is_int(result) && is_real(x) && types.lanes(result) == types.lanes(x) =>
        {
            Rare::Nearest { ties_away: name.ends_with("round") }
        }
        (["llvm", "nvvm", "atomic", rest @ ..], &[result, pointer, ref values @ ..])
            if is_word(result)
                && types.lanes(pointer).is_none()
                && types.space(pointer).is_some()
                && values.iter().all(|&ty| ty == result) =>
        {
            atomic(rest, values.len(), is_int(result))?
        }
        (["llvm", "nvvm", name @ ("ldg" | "ldu"), "global", ..], &[result, pointer, align])
            if (types.shape(result).is_some() || types.space(result).is_some())
                && is_global(pointer)
                && align == types.i32 =>
        {
            Rare::GlobalLoad(if *name == "ldg" { Flags::INVARIANT } else { Flags::empty() })
        }
        (["__nvvm_reflect" | "__nvvm_reflect_ocl"] | ["llvm", "nvvm", "reflect"], &[result, key])
            if result == types.i32 && types.space(key).is_some() =>
        {
            Rare::Reflect
        }
        _ => return None,
    })
}
