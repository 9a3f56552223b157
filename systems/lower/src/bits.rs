//! Casts that keep the bits, and the pieces that the hardware moves at once.

use wavekiln_engine::edit::Emitter;
use wavekiln_engine::{Op, Type, Types, Value};

/// The bytes of the buffer loads and stores, the widest first.
pub const PIECE_SIZES: [u32; 6] = [16, 12, 8, 4, 2, 1];

/// The start and the size of each piece of so many bytes.
pub fn pieces(bytes: u32) -> impl Iterator<Item = (u32, u32)> {
    let from = move |start: u32| Some((start, PIECE_SIZES.into_iter().find(|&size| size <= bytes - start)?));
    std::iter::successors(from(0), move |&(start, size)| from(start + size))
}

/// The widest unit, up to a word, that so many bytes are made of.
pub fn unit_of(bytes: u32) -> u32 {
    1 << (bytes | 4).trailing_zeros()
}

/// So many bytes as one integer of `unit` bytes, or a vector of several.
pub fn units(types: &mut Types, bytes: u32, unit: u32) -> Type {
    let int = types.int(8 * unit);
    if bytes == unit { int } else { types.vector(int, bytes / unit) }
}

/// The type that a piece is moved as.
pub fn piece_type(types: &mut Types, bytes: u32) -> Type {
    units(types, bytes, unit_of(bytes))
}

/// The bits of numbers or pointers as another such type. Zeros fill what is wider, and what is narrower takes the low
/// bits.
pub fn cast(code: &mut Emitter, value: Value, to: Type) -> Value {
    let value = cast_source(code, value, to).unwrap_or(value);
    if code.ty(value) == to {
        return value;
    }
    if code.is_zero(value) {
        return code.null(to);
    }
    let ends = [code.ty(value), to].map(|ty| code.types_mut().without_pointers(ty));
    let [from_bits, to_bits] = ends.map(|ty| code.types().bits(ty).expect("numbers have a width") as u32);
    let mut steps = vec![(Op::PtrToInt, ends[0])];
    if from_bits != to_bits {
        steps.push((Op::Bitcast, code.types_mut().int(from_bits)));
        steps.push((if from_bits < to_bits { Op::ZExt } else { Op::Trunc }, code.types_mut().int(to_bits)));
    }
    steps.extend([(Op::Bitcast, ends[1]), (Op::IntToPtr, to)]);
    steps
        .into_iter()
        .fold(value, |value, (op, ty)| if code.ty(value) == ty { value } else { code.emit(op, ty, &[value]) })
}

/// What a few casts that lose no bit made the value from, if that has this type.
fn cast_source(code: &mut Emitter, mut value: Value, ty: Type) -> Option<Value> {
    const MAX_CASTS: usize = 6;
    for _ in 0..MAX_CASTS {
        let (op, result) = (code.op(value), code.ty(value));
        matches!(op, Op::Bitcast | Op::PtrToInt | Op::IntToPtr).then_some(())?;
        value = code.operand(value, 0);
        let [from, to] = [code.ty(value), result].map(|ty| code.types_mut().without_pointers(ty));
        (op == Op::Bitcast || from == to).then_some(())?;
        if code.ty(value) == ty {
            return Some(value);
        }
    }
    None
}

/// Integers, each extended by `extend` or truncated to the width of `to`.
pub fn resize(code: &mut Emitter, value: Value, to: Type, extend: Op) -> Value {
    match code.types().int_bits(code.ty(value)).cmp(&code.types().int_bits(to)) {
        std::cmp::Ordering::Less => code.emit(extend, to, &[value]),
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Greater => code.emit(Op::Trunc, to, &[value]),
    }
}

/// Some lanes of a vector, as a scalar if there is one. A scalar is its own only lane.
pub fn lanes(code: &mut Emitter, vector: Value, wanted: impl IntoIterator<Item = u32>) -> Value {
    let (ty, wanted) = (code.ty(vector), Vec::from_iter(wanted));
    match (code.types().lanes(ty), &wanted[..]) {
        (None, _) => vector,
        (_, &[only]) => code.part(vector, only.into()),
        (Some(count), _) if wanted.iter().copied().eq(0..count) => vector,
        _ => {
            let (scalar, mut operands) = (code.types().scalar(ty), vec![vector, code.poison(ty)]);
            operands.extend(wanted.iter().map(|&lane| code.index(lane)));
            let ty = code.types_mut().vector(scalar, wanted.len() as u32);
            code.emit(Op::Shuffle, ty, &operands)
        }
    }
}

/// The value in every lane of `like`, unless it is a vector already or that is none.
pub fn broadcast(code: &mut Emitter, value: Value, like: Type) -> Value {
    let scalar = code.ty(value);
    let (None, Some(count)) = (code.types().lanes(scalar), code.types().lanes(like)) else { return value };
    let ty = code.types_mut().vector(scalar, count);
    code.construct(ty, &vec![value; count as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_cover_the_bytes_and_no_more() {
        assert_eq!(pieces(31).collect::<Vec<_>>(), [(0, 16), (16, 12), (28, 2), (30, 1)]);
        for bytes in 0..100 {
            let end = pieces(bytes).try_fold(0, |end, (start, size)| (start == end).then_some(end + size));
            assert_eq!(end, Some(bytes));
            assert!(pieces(bytes).all(|(_, size)| size % unit_of(bytes) == 0));
        }
    }
}
