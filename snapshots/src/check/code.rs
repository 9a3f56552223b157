//! What passes take for granted beyond the verifier's rules, because no reader makes anything else.
//!
//! Needs: the verifier.  Cost: one walk of the code, and of the constants that it uses.

use bevy_ecs::prelude::*;
use wavekiln_engine::verify::VERIFY;
use wavekiln_engine::{
    CYCLES, Detail, Diagnostic, Diagnostics, Dominators, Effects, Form, Func, Ir, Keeps, Op, Pass, Place, SideTable,
    TypeKind, Value, system,
};

use super::{Checked, ensure};

/// Stands between a restored state and all other passes. The dominators and cycles, which no state holds, come with it.
pub const CHECK_STATE: Pass =
    Pass::analysis("check-state", "check a restored state", Keeps::empty(), || system(run)).needs(&[VERIFY, CYCLES]);

#[derive(Default)]
struct Checker {
    placed: SideTable<Value, ()>,
    /// The values outside all blocks that something uses, and those of them that are still to be checked.
    used: SideTable<Value, ()>,
    waiting: Vec<Value>,
}

fn run(ir: Ir, dominators: Dominators, mut checker: Local<Checker>, mut out: ResMut<Diagnostics>) {
    if let Err(sign) = checker.check(&ir, &dominators) {
        out.report(Diagnostic::internal(Place::File, format!("a pass left invalid IR: {sign}")));
    }
}

impl Checker {
    fn check(&mut self, ir: &Ir, dominators: &Dominators) -> Checked {
        self.placed.clear();
        self.used.clear();
        self.waiting.clear();
        ir.functions().iter().try_for_each(|&func| self.check_function(ir, dominators, func))?;
        let initializers = ir.globals().iter().filter_map(|&global| ir.variable(global).initializer);
        initializers.chain(ir.module().specializations.iter().copied()).for_each(|value| self.note_use(value));
        while let Some(value) = self.waiting.pop().map(|value| ir.resolve(value)) {
            ensure(ir.block_of(value).is_none() && is_constant_expression(ir, value), "a constant is malformed")?;
            ir.operands(value).iter().for_each(|&operand| self.note_use(operand));
        }
        Ok(())
    }

    #[inline]
    fn note_use(&mut self, value: Value) {
        if self.used.mark(value) {
            self.waiting.push(value);
        }
    }

    fn check_function(&mut self, ir: &Ir, dominators: &Dominators, func: Func) -> Checked {
        ensure(ir.params(func).iter().all(|&param| ir.block_of(param).is_none()), "a parameter is in a block")?;
        for &block in ir.blocks(func) {
            ensure(ir.owner(block) == Some(func), "a function holds a block that is not its own")?;
            let is_stub = || matches!(*ir.body(block), [only] if ir.operands(only).is_empty());
            ensure(dominators.is_reachable(block) || is_stub(), "no path reaches some code")?;
            for &inst in ir.body(block) {
                let is_instruction = !matches!(ir.op(inst).form(), Form::Leaf | Form::Constant);
                ensure(is_instruction && self.placed.mark(inst), "a block holds a stray instruction")?;
                ensure(has_sound_detail(ir, inst), "an instruction does not fit its operation")?;
            }
        }
        for inst in ir.insts(func) {
            for &operand in ir.operands(inst) {
                match ir.block_of(operand) {
                    Some(_) => ensure(self.placed.contains(operand), "an operand is not defined")?,
                    None if ir.op(operand) == Op::Param => {}
                    None => self.note_use(operand),
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn has_sound_detail(ir: &Ir, inst: Value) -> bool {
    match (ir.op(inst), ir.detail(inst)) {
        (Op::Alloca, Detail::Object { .. }) | (Op::Carried | Op::Exit, Detail::Carried { .. }) => true,
        (Op::DebugValue | Op::DebugDeclare, Detail::Debug { .. }) => true,
        (Op::Exit, _) | (_, Detail::Object { .. } | Detail::Carried { .. } | Detail::Debug { .. }) => false,
        _ => true,
    }
}

/// The verifier has checked the types of its operands, unless one of those fails this too.
fn is_constant_expression(ir: &Ir, value: Value) -> bool {
    let (types, ty, parts) = (ir.types(), ir.ty(value), ir.operands(value));
    let width = types.bits(ty).filter(|_| types.lanes(ty).is_none());
    match (ir.op(value), ir.detail(value)) {
        (_, Detail::Bits(bits)) => parts.is_empty() && width.is_some_and(|it| it == 64 || it < 64 && bits >> it == 0),
        (Op::WideConst, _) => {
            let is_piece = |&part: &Value| ir.op(part) == Op::Const && types.int_bits(ir.ty(part)) == Some(64);
            width.is_some_and(|it| it > 64 && it.div_ceil(64) == parts.len() as u64) && parts.iter().all(is_piece)
        }
        (Op::Composite, _) => {
            let has_all = types.part_count(ty).is_none_or(|count| count == parts.len() as u64);
            has_all && !parts.is_empty() && parts.iter().all(|&part| ir.op(part).is_constant())
        }
        (Op::Null, _) => {
            parts.is_empty() && types.bits(ty).is_none() && !matches!(types.kind(ty), TypeKind::Matrix { .. })
        }
        (Op::Undef | Op::Poison | Op::Function | Op::Global, _) => parts.is_empty(),
        (Op::Vacant | Op::Param | Op::Phi, _) => false,
        (Op::Carried, _) => true,
        (op, _) => (op.effects() - Effects::GUARDED).is_empty() && op != Op::Alloca,
    }
}
