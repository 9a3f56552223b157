//! Turns each switch into a binary search that ends in a few tests for equality.
//!
//! A search suits a divergent switch too: it nests no deeper than the logarithm of its cases, and a wave skips the
//! halves that no lane needs.
//!
//! Needs: nothing.  Gives: no terminator but a jump, a return, or a branch with two different targets.  Keeps: nothing,
//! since unreachable blocks go.  Cost: a sort of the cases.

use std::ops::RangeInclusive;

use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use wavekiln_engine::edit::Emitter;
use wavekiln_engine::{Block, Editor, Func, Inst, Ir, Op, Origin, Pass, SideTable, Value, system};

/// Where the target's control flow is always structured it does nothing.
pub const LOWER_SWITCHES: Pass = Pass::new("lower-switches", "turn switches into branches", || system(lower_switches));

/// So many cases are tested one after another.
const LEAF_CASES: usize = 4;

/// A run of values with one target.
#[derive(Clone, Copy)]
struct Case {
    first: Value,
    /// How many values follow the first.
    more: u64,
    target: Block,
}

struct Search<'a, 'w, 's> {
    editor: &'a mut Editor<'w, 's>,
    func: Func,
    origin: Origin,
    selector: Value,
    /// `None` if no lane may go there.
    default: Option<Block>,
    /// For each target, what its phis took from the switch.
    arguments: FxHashMap<Block, Vec<(Value, Value)>>,
}

fn lower_switches(mut editor: Editor, mut reached: Local<SideTable<Block, ()>>) {
    if editor.target().is_structured() {
        return;
    }
    for func in editor.definitions() {
        let revision = editor.revision(func);
        for block in editor.blocks(func).to_vec() {
            match (editor.op(editor.terminator(block)), editor.succs(block)) {
                (Op::Switch, _) => lower(&mut editor, func, block),
                (Op::Branch, &[then, otherwise]) if then == otherwise => {
                    editor.set_terminator(block, Op::Jump, &[], &[then]);
                }
                _ => {}
            }
        }
        if editor.remove_unreachable(func, &mut reached) || editor.revision(func) != revision {
            editor.commit(func);
        }
    }
}

fn lower(editor: &mut Editor, func: Func, block: Block) {
    let (switch, default) = (editor.terminator(block), editor.succs(block)[0]);
    let cases = cases(editor, block);
    if cases.is_empty() {
        return editor.set_terminator(block, Op::Jump, &[], &[default]);
    }
    let taken_by = |target| editor.phis(target).map(|phi| (phi, editor.incoming(phi, block))).collect();
    let arguments = editor.succs(block).iter().map(|&target| (target, taken_by(target))).collect();
    let is_impossible = matches!(*editor.body(default), [only] if editor.op(only) == Op::Unreachable);
    let (origin, selector) = (editor.origin(switch), editor.operand(switch, 0));
    editor.set_succs(block, &[]);
    editor.remove(switch);
    let width = editor.types().int_bits(editor.ty(selector)).filter(|&bits| bits <= 64);
    let mut search = Search { editor, func, origin, selector, default: (!is_impossible).then_some(default), arguments };
    match width {
        Some(bits) => search.halve(block, &cases, 0..=u64::MAX >> (64 - bits)),
        None => search.chain(block, &cases, search.default),
    }
}

/// The cases that do not lead to the default, in unsigned order unless they are wider than 64 bits.
fn cases(ir: &Ir, block: Block) -> Vec<Case> {
    let (values, targets) = (ir.operands(ir.terminator(block)), ir.succs(block));
    let all = values.iter().zip(targets).map(|(&first, &target)| Case { first, more: 0, target });
    let mut cases: Vec<_> = all.filter(|case| case.target != targets[0]).collect();
    cases.sort_by_key(|case| ir.as_bits(case.first));
    cases.dedup_by(|next, run| {
        let bounds = ir.as_bits(run.first).zip(ir.as_bits(next.first));
        let extends = next.target == run.target && bounds.is_some_and(|(first, next)| next - first == run.more + 1);
        run.more += u64::from(extends);
        extends
    });
    cases
}

impl Search<'_, '_, '_> {
    /// Ends `block`, where the selector lies within `bounds`.
    fn halve(&mut self, block: Block, cases: &[Case], bounds: RangeInclusive<u64>) {
        if cases.len() <= LEAF_CASES {
            return self.chain(block, cases, self.fallback(cases, &bounds));
        }
        let (low, high) = cases.split_at(cases.len() / 2);
        let (selector, pivot) = (self.selector, high[0].first);
        let is_low = self.emitter(block).compare(Op::ULt, selector, pivot);
        let halves = [(); 2].map(|()| self.editor.add_block(self.func));
        self.branch(block, is_low, halves);
        let pivot = self.editor.as_bits(pivot).expect("only a narrow selector is searched");
        self.halve(halves[0], low, *bounds.start()..=pivot - 1);
        self.halve(halves[1], high, pivot..=*bounds.end());
    }

    /// The default, unless the cases leave no value for it.
    fn fallback(&self, cases: &[Case], bounds: &RangeInclusive<u64>) -> Option<Block> {
        let covered: u64 = cases.iter().map(|case| case.more + 1).sum();
        self.default.filter(|_| covered - 1 != bounds.end() - bounds.start())
    }

    /// Ends `block` with a test for each target in turn.
    fn chain(&mut self, mut block: Block, cases: &[Case], fallback: Option<Block>) {
        let mut cases = cases.to_vec();
        cases.sort_by_key(|case| case.target);
        let mut groups: Vec<_> = cases.chunk_by(|a, b| a.target == b.target).collect();
        let last = fallback.or_else(|| groups.pop().map(|group| group[0].target)).expect("there is a case");
        if groups.is_empty() {
            return self.end(block, Op::Jump, &[], &[last]);
        }
        for (index, group) in groups.iter().enumerate() {
            let selector = self.selector;
            let is_hit = self.emitter(block).test(selector, group);
            let next = if index + 1 == groups.len() { last } else { self.editor.add_block(self.func) };
            self.branch(block, is_hit, [group[0].target, next]);
            block = next;
        }
    }

    fn branch(&mut self, block: Block, condition: Value, targets: [Block; 2]) {
        self.end(block, Op::Branch, &[condition], &targets);
    }

    fn end(&mut self, block: Block, op: Op, operands: &[Value], targets: &[Block]) {
        self.editor.terminate(
            block,
            Inst::new(op, self.editor.types().void, operands).with_origin(self.origin),
            targets,
        );
        for &(phi, value) in targets.iter().filter_map(|target| self.arguments.get(target)).flatten() {
            self.editor.set_incoming(phi, block, value);
        }
    }
}

impl<'w, 's> Search<'_, 'w, 's> {
    fn emitter(&mut self, block: Block) -> Tests<'_, 'w, 's> {
        Tests(Emitter { editor: self.editor, block, origin: self.origin })
    }
}

struct Tests<'a, 'w, 's>(Emitter<'a, 'w, 's>);

impl Tests<'_, '_, '_> {
    fn compare(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.0.emit(op, self.0.types().bool, &[a, b])
    }

    /// Whether the selector is in one of the cases.
    fn test(&mut self, selector: Value, cases: &[Case]) -> Value {
        let (ty, mut any) = (self.0.ty(selector), None);
        for case in cases {
            let is_hit = if case.more == 0 {
                self.compare(Op::Eq, selector, case.first)
            } else {
                let operands = (self.0.emit(Op::Sub, ty, &[selector, case.first]), self.0.constant(ty, case.more));
                self.compare(Op::ULe, operands.0, operands.1)
            };
            any = Some(any.map_or(is_hit, |earlier| self.compare(Op::Or, earlier, is_hit)));
        }
        any.expect("a target has a case")
    }
}
