//! Moves a computation down to its uses, where that puts it behind a branch.
//!
//! It never moves into a loop, and never out of one with a divergent exit: there its uniform operands would hold the
//! values of the last lane's last iteration, and it could no longer be scalar.
//!
//! Needs: `Cycles` and `Divergence`.  Keeps: the CFG, the calls and uniformity.
//! Cost: one visit of each use, and a bounded walk.

use bevy_ecs::prelude::*;
use wavekiln_analysis::UNIFORMITY;
use wavekiln_engine::{
    Block, CYCLES, Cycles, Divergence, Dominators, Editor, Effects, Flags, Func, Ir, Keeps, Op, Pass, SideTable, Value,
    system,
};

/// See the top of this file.
pub const SINK: Pass =
    Pass::new("sink", "move computations behind the branches that lead to their uses", || system(sink))
        .needs(&[UNIFORMITY, CYCLES])
        .keeps(Keeps::CFG.union(Keeps::CALLS).union(Keeps::UNIFORMITY));

/// A value stays if a use of it is deeper than this in the dominator tree below it.
const MAX_DISTANCE: u32 = 64;

struct Sinker<'a> {
    ir: &'a Ir<'a, 'a>,
    dominators: &'a Dominators<'a, 'a>,
    cycles: &'a Cycles<'a, 'a>,
    divergence: &'a Divergence<'a, 'a>,
    /// For each value, the nearest block that dominates the uses seen so far.
    needed_in: &'a mut SideTable<Value, Block>,
}

fn sink(
    mut editor: Editor,
    dominators: Dominators,
    cycles: Cycles,
    divergence: Divergence,
    mut needed_in: Local<SideTable<Value, Block>>,
) {
    for func in editor.definitions() {
        if editor.blocks(func).len() == 1 {
            continue;
        }
        needed_in.clear();
        let (dominators, cycles, divergence) = (&dominators, &cycles, &divergence);
        let moves = Sinker { ir: &editor, dominators, cycles, divergence, needed_in: &mut needed_in }.plan(func);
        for arrivals in moves.chunk_by(|a, b| a.0 == b.0) {
            let (block, values) = (arrivals[0].0, arrivals.iter().rev().map(|arrival| arrival.1).collect::<Vec<_>>());
            editor.splice(block, editor.first_after_phis(block), &values);
        }
        if !moves.is_empty() {
            editor.commit_removals(func);
        }
    }
}

impl Sinker<'_> {
    /// The moves by their destination, with users before their operands.
    fn plan(&mut self, func: Func) -> Vec<(Block, Value)> {
        let (ir, order) = (self.ir, self.dominators.tree_order(func));
        for &block in order {
            for phi in ir.phis(block) {
                ir.operands(phi).iter().zip(ir.preds(block)).for_each(|(&value, &pred)| self.need(value, Some(pred)));
            }
        }
        let mut moves = Vec::new();
        for &home in order.iter().rev() {
            for &inst in ir.body(home).iter().rev().take_while(|&&inst| ir.op(inst) != Op::Phi) {
                let destination = self.destination(inst, home);
                moves.extend(destination.map(|block| (block, inst)));
                // A convergent operation may read its operands in lanes that do not run it.
                let place = (!ir.effects(inst).contains(Effects::CONVERGENT)).then(|| destination.unwrap_or(home));
                ir.operands(inst).iter().for_each(|&operand| self.need(operand, place));
            }
        }
        moves.sort_by_key(|arrival| arrival.0);
        moves
    }

    /// Notes a use in a block, or else one that keeps the value where it is.
    fn need(&mut self, value: Value, block: Option<Block>) {
        let (dominators, Some(home)) = (self.dominators, self.ir.block_of(value)) else { return };
        let is_near = |&block: &Block| {
            dominators.is_reachable(block) && dominators.depth(block) <= dominators.depth(home) + MAX_DISTANCE
        };
        let block = block.filter(is_near).unwrap_or(home);
        let mut above = std::iter::successors(self.needed_in.get(value), |&known| dominators.parent(known));
        self.needed_in.insert(value, above.find(|&known| dominators.dominates(known, block)).unwrap_or(block));
    }

    fn destination(&self, inst: Value, home: Block) -> Option<Block> {
        let (ir, cycles) = (self.ir, self.cycles);
        let lowest = self.needed_in.get(inst).filter(|&block| block != home && may_move(ir, inst))?;
        let path = std::iter::successors(Some(lowest), |&block| self.dominators.parent(block));
        path.take_while(|&block| block != home).find(|&block| {
            matches!(*ir.preds(block), [pred] if ir.succs(pred).len() > 1)
                && cycles.innermost(block).is_none_or(|header| cycles.contains(header, home))
                && !self.divergence.crosses_divergent_exit(home, block)
        })
    }
}

fn may_move(ir: &Ir, inst: Value) -> bool {
    match ir.op(inst) {
        Op::Alloca => false,
        Op::Load => {
            let is_constant = ir.space(ir.operand(inst, 0)).is_some_and(|space| space.is_constant());
            ir.is_simple_access(inst) && (is_constant || ir.flags(inst).contains(Flags::INVARIANT))
        }
        _ => ir.effects(inst).is_repeatable(),
    }
}
