//! Fully unrolls the loops that ask for it, those that run once, and those that index a local array.
//!
//! Needs: dominators and cycles.  Keeps: nothing.  Cost: the size of the result, for each level of nested loops.
//! Outer loops go first, since they often fix the bounds of inner ones. The copies of a structured loop are wrapped
//! in one that runs once, so breaks stay breaks; it is dissolved if there are none.

mod copies;
mod policy;

use bevy_ecs::prelude::Local;
use wavekiln_engine::{Block, CYCLES, Cycles, DOMINATORS, Dominators, Editor, Pass, SideTable, system};

use self::copies::Unroller;
use self::policy::Planner;
use crate::flow::fold_branches;

/// The pass.
pub const UNROLL: Pass = Pass::new("unroll", "unroll loops with a known number of iterations", || system(unroll))
    .needs(&[DOMINATORS, CYCLES]);

/// The levels of nested loops that are unrolled.
const MAX_ROUNDS: usize = 8;

fn unroll(
    mut editor: Editor,
    mut dominators: Dominators,
    mut cycles: Cycles,
    mut planner: Local<Planner>,
    mut unroller: Local<Unroller>,
    mut reached: Local<SideTable<Block, ()>>,
) {
    planner.enter_module(&editor);
    for func in editor.definitions() {
        planner.enter_function();
        for _ in 0..MAX_ROUNDS {
            let plans = planner.outermost(&mut editor, &dominators, &cycles, func);
            if plans.is_empty() {
                break;
            }
            // Last first, so that the block that enters a loop is still the original when that loop is copied.
            plans.iter().rev().for_each(|plan| unroller.expand(&mut editor, &dominators, func, plan));
            dominators.refresh(&editor, func);
            unroller.repair.run(&mut editor, &dominators, func);
            editor.remove_unreachable(func, &mut reached);
            editor.commit(func);
            dominators.refresh(&editor, func);
            fold_branches(&mut editor, &mut dominators, func, &mut reached);
            cycles.refresh(&editor, &dominators, func);
        }
    }
}
