//! Checks, from the graph alone, that a function has the shape which `structurize` promises a back end.
//!
//! Needs: `Cycles` and `Divergence`.  Cost: one visit of each edge, and one more for each loop that it leaves.

use bevy_ecs::prelude::*;
use wavekiln_analysis::UNIFORMITY;
use wavekiln_engine::store::Handle;
use wavekiln_engine::{
    Block, CYCLES, Cycles, Diagnostic, Diagnostics, Divergence, Dominators, Func, Ir, Keeps, Op, Pass, Place,
    SideTable, system,
};

/// Where the target's control flow is always structured, the engine's verifier has checked that.
pub const VERIFY_STRUCTURE: Pass =
    Pass::analysis("verify-structure", "check that divergent control flow is structurized", Keeps::all(), || {
        system(verify_structure)
    })
    .needs(&[UNIFORMITY, CYCLES]);

/// The ways out of all that a block dominates. A return counts as one, to nowhere.
#[derive(Clone, Copy, Default)]
struct WaysOut {
    count: i64,
    /// The sum of their targets' indices, which names the target if there is one way.
    targets: i64,
}

#[derive(Default)]
struct Survey {
    ways_out: SideTable<Block, WaysOut>,
    /// For each loop, its exit block and how many edges lead there from it.
    exits: SideTable<Block, (Block, u32)>,
}

type Verdict = Result<(), (Block, &'static str)>;

fn verify_structure(
    ir: Ir,
    dominators: Dominators,
    cycles: Cycles,
    divergence: Divergence,
    mut diagnostics: ResMut<Diagnostics>,
    mut survey: Local<Survey>,
) {
    for func in ir.definitions().into_iter().filter(|_| !ir.target().is_structured()) {
        let verdict = survey.take(&ir, &dominators, &cycles, func).and_then(|()| {
            let mut divergent =
                ir.blocks(func).iter().filter(|&&block| divergence.divergent_at_def(ir.terminator(block)));
            divergent.try_for_each(|&block| survey.check_branch(&ir, &cycles, block))
        });
        if let Err((block, fault)) = verdict {
            let place = Place::Offset(ir.origin(ir.terminator(block)).offset);
            diagnostics.report(Diagnostic::error(place, format!("the control flow is not structurized: {fault}")));
        }
    }
}

impl Survey {
    fn take(&mut self, ir: &Ir, dominators: &Dominators, cycles: &Cycles, func: Func) -> Verdict {
        self.ways_out.clear();
        self.exits.clear();
        for &block in dominators.tree_order(func).iter().rev() {
            if ir.op(ir.terminator(block)) == Op::Switch {
                return Err((block, "this is a switch"));
            } else if cycles.is_irreducible(block) {
                return Err((block, "this cycle has several entries"));
            } else if ir.succs(block).is_empty() {
                self.count(block, WaysOut { count: 1, targets: 0 });
            }
            for &succ in ir.succs(block) {
                self.note_exit(cycles, block, succ)?;
                // The edge leaves what each block dominates, from here up to the first that dominates its target.
                let top = if cycles.contains(succ, block) { Some(succ) } else { dominators.parent(succ) };
                let targets = succ.index() as i64;
                self.count(block, WaysOut { count: 1, targets });
                top.into_iter().for_each(|top| self.count(top, WaysOut { count: -1, targets: -targets }));
            }
            dominators
                .parent(block)
                .zip(self.ways_out.get(block))
                .into_iter()
                .for_each(|(to, ways)| self.count(to, ways));
        }
        Ok(())
    }

    fn count(&mut self, block: Block, more: WaysOut) {
        let known = self.ways_out.get(block).unwrap_or_default();
        self.ways_out.insert(block, WaysOut { count: known.count + more.count, targets: known.targets + more.targets });
    }

    fn note_exit(&mut self, cycles: &Cycles, from: Block, to: Block) -> Verdict {
        let around = std::iter::successors(cycles.innermost(from), |&header| cycles.outer(header));
        for header in around.take_while(|&header| !cycles.contains(header, to)) {
            match self.exits.get(header).unwrap_or((to, 0)) {
                (exit, edges) if exit == to => _ = self.exits.insert(header, (exit, edges + 1)),
                _ => return Err((from, "this leaves a loop that has another exit block")),
            }
        }
        Ok(())
    }

    fn check_branch(&self, ir: &Ir, cycles: &Cycles, block: Block) -> Verdict {
        let entries = |to| ir.preds(to).iter().filter(|&&pred| !cycles.contains(to, pred)).count();
        let succs = ir.succs(block);
        if let Some(&header) = succs.iter().find(|&&succ| cycles.contains(succ, block)) {
            let is_latch = ir.preds(header).len() == entries(header) + 1
                && self.exits.get(header).is_some_and(|(exit, edges)| edges == 1 && ir.preds(exit) == [block]);
            return if is_latch {
                Ok(())
            } else {
                Err((block, "this divergent branch is not its loop's one latch and exit"))
            };
        }
        let end_of = |side: Block| match self.ways_out.get(side) {
            _ if entries(side) > 1 => Some(side.index() as i64),
            ways => ways.filter(|ways| ways.count == 1 && ways.targets != 0).map(|ways| ways.targets),
        };
        let end = end_of(succs[0]).filter(|&end| Some(end) == end_of(succs[1]));
        let end = end.map(|index| Handle::nth(index as u32 - 1));
        match end.filter(|&end| ir.preds(end).len() == 2 && entries(end) == 2) {
            Some(_) => Ok(()),
            None => Err((block, "the sides of this divergent branch do not meet in a block of their own")),
        }
    }
}
