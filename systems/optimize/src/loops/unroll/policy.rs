//! Which loops are unrolled.

use wavekiln_engine::{Block, Cycles, Dominators, Editor, Func, Ir, Merge, Op, Value, Wish};

use crate::flow::{home, is_reached_from_switch};
use crate::loops::shape::Loop;
use crate::loops::trips::Counter;

/// The most iterations and instructions of a loop that asks to be unrolled.
const WISHED: (usize, usize) = (4096, 200_000);
/// The same for one that frees an array, or that may be left early, so that most copies might never run.
const MODEST: (usize, usize) = (33, 4_000);
/// The most instructions that unrolling adds to a function.
const MAX_GROWTH: usize = 500_000;

/// A loop that will be unrolled.
pub struct Plan<'a> {
    pub of: Loop,
    pub blocks: &'a [Block],
    pub trips: usize,
    /// The continue block, if each copy needs a construct that ends there.
    pub continues_to: Option<Block>,
}

#[derive(Default)]
pub struct Planner {
    room: usize,
    /// Some type of the module cannot pass through a phi.
    has_handles: bool,
    counter: Counter,
}

impl Planner {
    pub fn enter_module(&mut self, ir: &Ir) {
        self.has_handles = ir.types().all().any(|ty| !ir.target().can_merge(ir.types(), ty));
    }

    pub fn enter_function(&mut self) {
        self.room = MAX_GROWTH;
    }

    /// The loops to unroll that are inside no other such.
    pub fn outermost<'a>(
        &mut self,
        editor: &mut Editor,
        dominators: &Dominators,
        cycles: &'a Cycles,
        func: Func,
    ) -> Vec<Plan<'a>> {
        let (mut plans, mut rest) = (Vec::new(), cycles.order(func));
        while let Some(&block) = rest.first() {
            let found = Loop::at(editor, cycles, block).filter(|of| dominators.is_reachable(of.latch));
            let plan = found.and_then(|of| self.plan(editor, dominators, cycles, func, of));
            rest = &rest[plan.as_ref().map_or(1, |plan| plan.blocks.len())..];
            plans.extend(plan);
        }
        if !plans.is_empty() && self.has_handles {
            let pinned = loops_leaking_handles(editor, cycles, func);
            plans.retain(|plan| !pinned.contains(&plan.of.header));
        }
        plans
    }

    fn plan<'a>(
        &mut self,
        editor: &mut Editor,
        dominators: &Dominators,
        cycles: &'a Cycles,
        func: Func,
        of: Loop,
    ) -> Option<Plan<'a>> {
        let wish = editor.loop_wish(of.header, of.latch);
        let (max_trips, max_size) = match wish {
            Wish::Keep => (1, usize::MAX),
            Wish::Expand if exits(editor, cycles, func, of) > 1 => MODEST,
            Wish::Expand => WISHED,
            Wish::None if editor.target().spills_indexed_arrays() => MODEST,
            Wish::None => (2, 0),
        };
        let trips = self.counter.count(editor, dominators, cycles, of, max_trips)?;
        let runs_once = trips.count == 1 || trips.count == 2 && trips.test == of.header && of.latch != of.header;
        let enough = if runs_once { usize::MAX } else { max_size / trips.count + 1 };
        let size = of.insts(editor, cycles, func).take(enough).count() * trips.count;
        let is_worth_it = runs_once
            || size <= max_size
                && (wish != Wish::None || indexes_array(editor, cycles, func, of))
                && !self.waits_for_driver(editor, dominators, cycles, func, of);
        let can_copy = || trips.count == 1 || of.insts(editor, cycles, func).all(|inst| editor.can_duplicate(inst));
        (is_worth_it && can_copy()).then_some(())?;
        let continues_to =
            editor.merge(of.header).map_or(Some(None), |merge| continues(editor, dominators, of, merge))?;
        self.room = self.room.checked_sub(size)?;
        Some(Plan { of, blocks: cycles.blocks(func, of.header), trips: trips.count, continues_to })
    }

    /// A nest whose inner bounds only the driver knows is left to the driver whole, with its requests. Unrolling the
    /// outer loop now would make no straight code, only more loops.
    fn waits_for_driver(&mut self, ir: &Ir, dominators: &Dominators, cycles: &Cycles, func: Func, of: Loop) -> bool {
        let mut inner = cycles.blocks(func, of.header)[1..].iter().filter_map(|&block| Loop::at(ir, cycles, block));
        ir.target().cost_model().has_driver()
            && inner.any(|inner| {
                ir.loop_wish(inner.header, inner.latch) == Wish::Expand
                    && !self.counter.may_count(ir, dominators, cycles, of, inner)
            })
    }
}

/// The continue block if some edge to it needs a construct; `None` if the copies could not be structured.
fn continues(ir: &Ir, dominators: &Dominators, of: Loop, merge: Merge) -> Option<Option<Block>> {
    let latch = merge.continue_block?;
    let is_exit = |succ: &Block| *succ == merge.block || *succ == latch;
    if ir.succs(of.header).len() > 1 && !ir.succs(of.header).iter().any(is_exit) {
        return None;
    }
    let is_plain = |&pred: &Block| home(ir, dominators, pred) == Some(of.header) && ir.succs(pred).iter().all(is_exit);
    if latch == of.header || ir.preds(latch).iter().all(is_plain) {
        return Some(None);
    }
    (!is_reached_from_switch(ir, dominators, of.header, latch)).then_some(Some(latch))
}

/// Whether the loop indexes a local array by something that it computes.
fn indexes_array(ir: &Ir, cycles: &Cycles, func: Func, of: Loop) -> bool {
    /// Whether the value is made of constants and the counters of this loop and the loops in it.
    fn counts(ir: &Ir, cycles: &Cycles, header: Block, value: Value, depth: u32) -> Option<bool> {
        let Some(block) = ir.block_of(value) else { return ir.op(value).is_constant().then_some(false) };
        if ir.op(value) == Op::Phi {
            return cycles.is_header(block).then_some(block == header);
        }
        let depth = depth.checked_sub(1).filter(|_| ir.op(value).is_evaluable())?;
        ir.operands(value)
            .iter()
            .try_fold(false, |any, &operand| Some(any | counts(ir, cycles, header, operand, depth)?))
    }
    let is_local = |&inst: &Value| ir.op(inst) == Op::Access && ir.op(ir.root(inst)) == Op::Alloca;
    let mut indices = of.insts(ir, cycles, func).filter(is_local).flat_map(|access| &ir.operands(access)[1..]);
    indices.any(|&index| counts(ir, cycles, of.header, index, 6) == Some(true))
}

/// How many ways out the loop has, returns among them.
fn exits(ir: &Ir, cycles: &Cycles, func: Func, of: Loop) -> usize {
    let of_block = |&block: &Block| match ir.op(ir.terminator(block)) {
        Op::Return | Op::Exit => 1,
        _ => ir.succs(block).iter().filter(|&&succ| !cycles.contains(of.header, succ)).count(),
    };
    cycles.blocks(func, of.header).iter().map(of_block).sum()
}

/// The loops with a value that is used after them and cannot pass through a phi.
fn loops_leaking_handles(ir: &Ir, cycles: &Cycles, func: Func) -> Vec<Block> {
    let mut found = Vec::new();
    for &block in ir.blocks(func) {
        let operands = ir.body(block).iter().flat_map(|&inst| ir.operands(inst));
        for &handle in operands.filter(|&&operand| !ir.target().can_merge(ir.types(), ir.ty(operand))) {
            let around = std::iter::successors(ir.block_of(handle).and_then(|home| cycles.innermost(home)), |&inner| {
                cycles.outer(inner)
            });
            found.extend(around.take_while(|&header| !cycles.contains(header, block)));
        }
    }
    found
}
