//! The operations that move leaves or their bits about, and the product of matrices.

use wavekiln_engine::edit::Emitter;
use wavekiln_engine::edit::terms::{to_width, width};
use wavekiln_engine::{Flags, Inst, Op, Type, TypeKind, Types, Value, calc};

use super::{Parts, Splitter, leaves};
use crate::bits::cast;

impl Splitter {
    pub(super) fn rearrange(&self, code: &mut Emitter, old: &Inst) -> Option<Parts> {
        use Op::*;
        if !matches!(old.op, Construct | Relayout | Extract | Insert | Shuffle | Bitcast | Transpose | MatrixMul) {
            return None;
        }
        let Some(&first) = old.operands.first() else { return Some(Parts::new()) };
        let (whole, count) = (code.ty(first), leaves::count(code.types(), old.ty));
        if old.op == Extract
            && let Some((all, _)) = self.ranges.get(first)
            && let Some(start) = position(code, whole, &old.operands[1..])
        {
            return Some(self.parts[all as usize + start..][..count].iter().map(|&part| code.resolve(part)).collect());
        }
        let mut parts = self.parts_of(code, first);
        match (old.op, &old.operands[1..]) {
            (Construct, others) => others.iter().for_each(|&other| parts.extend(self.parts_of(code, other))),
            (Extract, path) => match position(code, whole, path) {
                Some(start) => return Some(parts[start..][..count].into()),
                None => {
                    let mut chosen = Parts::from(&parts[..count]);
                    for (lane, candidate) in (0..).zip(parts.chunks(count)).skip(1) {
                        self.replace_if(code, path[0], lane, &mut chosen, candidate);
                    }
                    return Some(chosen);
                }
            },
            (Insert, [new, path @ ..]) => {
                let new = self.parts_of(code, *new);
                match position(code, whole, path) {
                    Some(start) => parts[start..][..new.len()].copy_from_slice(&new),
                    None => (0..)
                        .zip(parts.chunks_mut(new.len()))
                        .for_each(|(lane, old)| self.replace_if(code, path[0], lane, old, &new)),
                }
            }
            (Shuffle, [second, lanes @ ..]) => {
                parts.extend(self.parts_of(code, *second));
                let (types, size) = (leaves::types_of(code.types_mut(), old.ty), count / lanes.len());
                let leaf = |(index, ty): (usize, Type)| match code.as_bits(lanes[index / size]) {
                    Some(lane) => parts[lane as usize * size + index % size],
                    None => code.undef(ty),
                };
                return Some(types.into_iter().enumerate().map(leaf).collect());
            }
            (Bitcast, _) => return Some(repack(code, &parts, old.ty)),
            (Transpose, _) => {
                let rows = rows(code.types(), whole);
                return Some((0..rows).flat_map(|row| parts.iter().copied().skip(row).step_by(rows)).collect());
            }
            (MatrixMul, &[right]) => {
                let (depth, right) = (rows(code.types(), code.ty(right)), self.parts_of(code, right));
                return Some(multiply(code, &parts, &right, depth, old.flags));
            }
            _ => {}
        }
        Some(parts)
    }

    /// Gives `old` the leaves of `new` where an index is this lane.
    fn replace_if(&self, code: &mut Emitter, index: Value, lane: u32, old: &mut [Value], new: &[Value]) {
        let index = self.parts_of(code, index)[0];
        let index = to_width(code, index, width(code, index).max(32), Op::ZExt);
        let is_chosen = calc!(code, Eq(index, lane));
        old.iter_mut().zip(new).for_each(|(old, &new)| *old = calc!(code, Select(is_chosen, new, (*old))));
    }
}

/// The first leaf of the part that a path names, unless it is a lane that is unknown or not there.
fn position(code: &Emitter, mut ty: Type, path: &[Value]) -> Option<usize> {
    let (types, mut start) = (code.types(), 0);
    for &index in path {
        let index = code.as_bits(index).filter(|&index| Some(index) < types.part_count(ty))?;
        let count = |index| leaves::count(types, leaves::part(types, ty, index));
        start += match types.kind(ty) {
            TypeKind::Struct(_) => (0..index).map(count).sum(),
            _ => index as usize * count(0),
        };
        ty = leaves::part(types, ty, index);
    }
    Some(start)
}

fn rows(types: &Types, ty: Type) -> usize {
    types.lanes(ty).or_else(|| types.lanes(types.part(ty, 0)?)).unwrap_or(1) as usize
}

/// A vector on the left is a matrix of one row.
fn multiply(code: &mut Emitter, left: &[Value], right: &[Value], depth: usize, flags: Flags) -> Parts {
    let (rows, ty) = (left.len() / depth, code.ty(left[0]));
    let mut emit = |op, operands: &[Value]| code.inst(Inst::new(op, ty, operands).with_flags(flags));
    let entry = |(column, row): (&[Value], usize)| {
        let first = emit(Op::FMul, &[left[row], column[0]]);
        (1..depth).fold(first, |sum, step| {
            let product = emit(Op::FMul, &[left[step * rows + row], column[step]]);
            emit(Op::FAdd, &[sum, product])
        })
    };
    right.chunks(depth).flat_map(|column| (0..rows).map(move |row| (column, row))).map(entry).collect()
}

/// The leaves of a type from the bits of others, laid end to end.
pub fn repack(code: &mut Emitter, sources: &[Value], ty: Type) -> Parts {
    let types = leaves::types_of(code.types_mut(), ty);
    regroup(code, sources, 0, &types)
}

/// Scalars of these types from the bits of others, starting at a bit. Zeros lie on both sides of the sources.
pub fn regroup(code: &mut Emitter, sources: &[Value], mut from: i64, types: &[Type]) -> Parts {
    let bits_of = |code: &mut Emitter, ty| {
        let number = code.types_mut().without_pointers(ty);
        code.types().bits(number).expect("a leaf is a number or a pointer") as u32
    };
    let (mut skipped, mut skipped_bits, mut results) = (0, 0, Parts::new());
    for &ty in types {
        let bits = bits_of(code, ty);
        let number = code.types_mut().int(bits);
        let (mut gathered, mut start) = (code.null(number), skipped_bits - from);
        for &source in &sources[skipped..] {
            let size = bits_of(code, code.editor.ty(source));
            let (at, end) = (start, start + i64::from(size));
            if at >= bits.into() {
                break;
            }
            if end <= bits.into() {
                (skipped, skipped_bits) = (skipped + 1, skipped_bits + i64::from(size));
            }
            start = end;
            if end > 0 && !code.op(source).is_undefined() {
                let int = code.types_mut().int(size);
                let piece = cast(code, source, int);
                let piece = calc!(code, LShr(piece, (-at.min(0) as u32)));
                let piece = to_width(code, piece, bits, Op::ZExt);
                gathered = calc!(code, Or(gathered, Shl(piece, (at.max(0) as u32))));
            }
        }
        results.push(cast(code, gathered, ty));
        from += i64::from(bits);
    }
    results
}
