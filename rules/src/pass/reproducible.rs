//! Marks the float arithmetic that feeds an `Invariant` output or a `precise` operation.
//!
//! Needs: nothing.  Keeps: the CFG and the calls.
//!
//! Whether a rule is a gain depends on what else uses its operands. Two shaders that share a computation could so end
//! with different operations for it, and so with different bits. No rule touches what is marked here, and it
//! is folded only where every device would give the same.

use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use wavekiln_engine::*;

/// The pass.
pub const MARK_REPRODUCIBLE: Pass =
    Pass::new("mark-reproducible", "mark the arithmetic that must give the same bits in any shader", || {
        system(mark_reproducible)
    })
    .keeps(Keeps::CFG.union(Keeps::CALLS));

fn mark_reproducible(mut editor: Editor, mut reached: Local<SideTable<Value, ()>>) {
    if !editor.demands_same_bits() {
        return;
    }
    reached.clear();
    let mut flow = Flow::of(&editor);
    while let Some(value) = flow.wanted.pop() {
        if reached.mark(value) {
            flow.want_sources(&editor, value);
            if is_float_arithmetic(&editor, value) {
                *editor.flags_mut(value) |= Flags::REPRODUCIBLE;
            }
        }
    }
}

fn is_float_arithmetic(ir: &Ir, value: Value) -> bool {
    let is_float = |&value: &Value| ir.types().float_format(ir.ty(value)).is_some();
    let computes = ir.op(value).is_evaluable() && ir.block_of(value).is_some();
    computes && (is_float(&value) || ir.operands(value).iter().any(is_float))
}

/// Where values come from, other than through operands.
#[derive(Default)]
struct Flow {
    wanted: Vec<Value>,
    /// What writes to each variable or is given its address, and what calls each function.
    writers: FxHashMap<Value, Vec<Value>>,
    /// The function of each parameter, as its address.
    owners: FxHashMap<Value, Value>,
    /// Each function's terminators, which give its results and choose among the operands of its phis.
    terminators: FxHashMap<Func, Vec<Value>>,
}

impl Flow {
    fn of(ir: &Ir) -> Self {
        let mut flow = Self::default();
        let outputs = ir.globals().iter().map(|&global| ir.global_address(global));
        flow.wanted.extend(outputs.filter(|&output| ir.flags(output).contains(Flags::REPRODUCIBLE)));
        for func in ir.definitions() {
            flow.owners.extend(ir.params(func).iter().map(|&param| (param, ir.function_address(func))));
            flow.terminators.insert(func, ir.blocks(func).iter().map(|&block| ir.terminator(block)).collect());
            for inst in ir.insts(func) {
                if ir.flags(inst).demand_same_bits() {
                    flow.wanted.push(inst);
                }
                if ir.op(inst) == Op::Call || ir.effects(inst).contains(Effects::WRITES) {
                    for &pointer in ir.operands(inst).iter().filter(|&&operand| ir.space(operand).is_some()) {
                        flow.writers.entry(ir.address(pointer).base).or_default().push(inst);
                    }
                }
            }
        }
        flow
    }

    fn want_sources(&mut self, ir: &Ir, value: Value) {
        self.wanted.extend(ir.operands(value));
        if ir.space(value).is_some() {
            self.wanted.extend(self.writers.remove(&value).into_iter().flatten());
        }
        self.wanted.extend(self.owners.get(&value));
        if matches!(ir.op(value), Op::Phi | Op::Store | Op::Call) {
            let home = ir.block_of(value).and_then(|block| ir.owner(block));
            for func in home.into_iter().chain(ir.callee(value)) {
                self.wanted.extend(self.terminators.remove(&func).into_iter().flatten());
            }
        }
        if let Some(callee) = ir.callee(value) {
            self.wanted.extend(ir.params(callee));
        }
    }
}
