//! Building and taking apart vectors and aggregates, and casts.

use wavekiln_engine::edit::Emitter;
use wavekiln_engine::{Float, Ir, Op, Type, Value, lane};

/// The type of the vector inside an aggregate that an extract or an insert names a lane of.
pub fn inner_vector(ir: &Ir, inst: Value) -> Option<Type> {
    let is_in_aggregate = ir.types().lanes(ir.ty(ir.operands(inst)[0])).is_none();
    lane::holder(ir, inst).filter(|&ty| is_in_aggregate && ir.types().lanes(ty).is_some())
}

pub(super) fn expand(code: &mut Emitter, inst: Value, operands: &[Value]) -> Option<Value> {
    let ty = code.editor.ty(inst);
    Some(match (code.editor.op(inst), operands) {
        (Op::Copy | Op::SpaceCast, &[same]) => same,
        (Op::FConvert, &[same]) if code.editor.ty(same) == ty => same,
        (Op::FConvert, &[from]) => {
            let single = code.editor.types_mut().float(Float::Single);
            let wide = code.editor.types_mut().shaped_like(ty, single);
            let wide = code.emit(Op::FConvert, wide, &[from]);
            code.emit(Op::FConvert, ty, &[wide])
        }
        (Op::Bitcast, &[from]) => pointer_bitcast(code, from, ty),
        (Op::Construct, parts) => insert_parts(code, ty, parts),
        (Op::Shuffle, &[a, b, ref lanes @ ..]) => uneven_shuffle(code, ty, [a, b], lanes)?,
        (Op::Extract, &[ref to_vector @ .., lane]) => {
            let vector = code.emit(Op::Extract, inner_vector(code.editor, inst)?, to_vector);
            code.emit(Op::Extract, ty, &[vector, lane])
        }
        (Op::Insert, &[whole, part, ref path @ .., lane]) => {
            let vector_type = inner_vector(code.editor, inst)?;
            let vector = code.emit(Op::Extract, vector_type, &[&[whole], path].concat());
            let vector = code.emit(Op::Insert, vector_type, &[vector, part, lane]);
            code.emit(Op::Insert, ty, &[&[whole, vector], path].concat())
        }
        _ => return None,
    })
}

/// A constant with the parts that are constant, and an insert for each of the others.
fn insert_parts(code: &mut Emitter, ty: Type, given: &[Value]) -> Value {
    let is_vector = code.types().lanes(ty).is_some();
    let parts: Vec<_> =
        if is_vector { given.iter().flat_map(|&part| code.lanes(part).to_vec()).collect() } else { given.to_vec() };
    if is_vector && parts.len() > 2 && parts.iter().all(|&part| part == parts[0]) {
        return code.broadcast(parts[0], ty);
    }
    let known =
        |&part: &Value| if code.op(part).is_constant() { part } else { code.editor.poison(code.editor.ty(part)) };
    let known: Vec<_> = parts.iter().map(known).collect();
    let mut whole = code.composite(ty, &known);
    for (index, &part) in (0..).zip(&parts).filter(|&(index, &part)| known[index as usize] != part) {
        let index = code.index(index);
        whole = code.emit(Op::Insert, ty, &[whole, part, index]);
    }
    whole
}

fn pointer_bitcast(code: &mut Emitter, value: Value, to: Type) -> Value {
    let [source, result] = [code.ty(value), to].map(|ty| code.types_mut().without_pointers(ty));
    let steps = [(Op::PtrToInt, source), (Op::Bitcast, result), (Op::IntToPtr, to)];
    let step = |value, (op, ty)| if code.editor.ty(value) == ty { value } else { code.emit(op, ty, &[value]) };
    steps.into_iter().fold(value, step)
}

/// LLVM's two sources have one type, so the shorter is padded first.
fn uneven_shuffle(code: &mut Emitter, ty: Type, mut sources: [Value; 2], lanes: &[Value]) -> Option<Value> {
    let length = |source| code.editor.types().lanes(code.editor.ty(source));
    let lengths = [length(sources[0])?, length(sources[1])?];
    let short = usize::from(lengths[1] < lengths[0]);
    let (long_type, long) = (code.editor.ty(sources[1 - short]), lengths[1 - short]);
    let padding = code.editor.poison(code.editor.ty(sources[short]));
    let padded = (0..long).map(|lane| (lane < lengths[short]).then_some(lane));
    sources[short] = code.shuffle(long_type, [sources[short], padding], padded);
    let moved = |lane: u64| if (lane as u32) < lengths[0] { lane as u32 } else { lane as u32 - lengths[0] + long };
    let lanes: Vec<_> = lanes.iter().map(|&lane| code.editor.as_bits(lane).map(moved)).collect();
    Some(code.shuffle(ty, sources, lanes.into_iter()))
}
