//! The folds that follow from an instruction's operands alone.

use wavekiln_analysis::object_of;
use wavekiln_engine::edit::Emitter;
use wavekiln_engine::{Dominators, Editor, Flags, Form, Ir, Linkage, Op, Operands, Value};

use super::{aggregates, constants, paths, vectors};
use crate::memory::pieces;

/// Simplifies an instruction that has no effect where it stands, or gives a value that it equals.
#[inline]
pub fn fold(editor: &mut Editor, dominators: &Dominators, inst: Value) -> Option<Value> {
    if editor.op(inst).form() == Form::Special {
        fold_structure(editor, dominators, inst)
    } else {
        evaluate(editor, inst)
    }
}

#[inline]
fn evaluate(editor: &mut Editor, inst: Value) -> Option<Value> {
    editor.operands(inst).first().filter(|&&first| editor.op(first).is_constant())?;
    constants::fold(editor, inst, &Operands::from(editor.operands(inst)))
}

fn fold_structure(editor: &mut Editor, dominators: &Dominators, inst: Value) -> Option<Value> {
    let is_vector = || editor.types().lanes(editor.ty(inst)).is_some();
    let structural = match (editor.op(inst), editor.operands(inst)) {
        (Op::Phi, _) => return only_incoming(editor, dominators, inst),
        (Op::Access, _) => return paths::fold_access(editor, inst),
        (Op::Extract, _) => return aggregates::fold_extract(editor, inst),
        (Op::Construct, _) if is_vector() => {
            let whole = aggregates::fold_construct(editor, inst);
            return whole.or_else(|| (editor.op(inst) == Op::Construct).then(|| vectors::fold_gather(editor, inst))?);
        }
        (Op::Insert | Op::Shuffle, _) if is_vector() => return vectors::fold_gather(editor, inst),
        (Op::Construct, _) => aggregates::fold_construct(editor, inst),
        (Op::Insert, _) => aggregates::fold_insert(editor, inst),
        (Op::Copy, &[from]) => Some(from).filter(|&from| editor.op(from) != Op::Param || editor.flags(inst).is_empty()),
        (Op::Relayout, &[from]) if editor.op(from) == Op::Relayout => {
            Some(editor.operand(from, 0)).filter(|&first| editor.ty(first) == editor.ty(inst))
        }
        (Op::Select, &[condition, yes, no]) => match editor.as_splat(condition) {
            Some(truth) => Some(if truth != 0 { yes } else { no }),
            None if yes == no || may_become(editor, no, yes) => Some(yes),
            None => Some(no).filter(|_| may_become(editor, yes, no)),
        },
        _ => None,
    };
    structural.or_else(|| evaluate(editor, inst))
}

/// Whether `value` is so undefined that `other` may stand for it. Poison is worse than `undef`.
fn may_become(ir: &Ir, value: Value, other: Value) -> bool {
    match ir.op(value) {
        Op::Undef => !ir.target().spreads_poison() || matches!(ir.op(other), Op::Const | Op::Freeze),
        op => op == Op::Poison,
    }
}

/// The one value that a phi takes, other than itself and undefined ones.
pub fn only_incoming(editor: &mut Editor, dominators: &Dominators, phi: Value) -> Option<Value> {
    let incoming = editor.operands(phi).iter().map(|&operand| editor.resolve(operand));
    let mut defined = incoming.filter(|&value| value != phi && !editor.op(value).is_undefined());
    let Some(only) = defined.next() else { return Some(editor.undef(editor.ty(phi))) };
    let block = editor.block_of(phi)?;
    let is_available = editor.block_of(only).is_none_or(|home| home != block && dominators.dominates(home, block));
    (is_available && defined.all(|value| value == only)).then_some(only)
}

/// What a load finds in a global that nothing writes.
pub fn read_initializer(out: &mut Emitter, load: Value) -> Option<Value> {
    let root = object_of(out, out.operands(load)[0]);
    let variable = out.variable(out.as_global(root)?);
    let initializer = variable.initializer.filter(|&value| out.op(value).is_constant())?;
    let is_fixed =
        out.flags(root).contains(Flags::INVARIANT) && !variable.is_alias && variable.linkage != Linkage::Replaceable;
    let address = is_fixed.then(|| out.address(out.operands(load)[0])).filter(|address| address.base == root)?;
    let (offset, ty) = (u64::try_from(address.constant_offset()?).ok()?, out.ty(load));
    let is_inside = offset + pieces::bytes(out, ty) <= pieces::bytes(out, out.ty(initializer));
    (is_inside && address.matrix.is_none() && pieces::can_reach(out, out.ty(initializer), offset, ty))
        .then(|| pieces::extract(out, initializer, offset, ty))
}
