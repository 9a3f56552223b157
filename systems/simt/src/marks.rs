//! Marks the branches that all lanes take together, and the loads that give all lanes one value.
//!
//! A back end may make a marked branch a scalar one, and a marked load too if nothing writes its memory.
//!
//! Needs: `Divergence`.  Keeps: the CFG, the calls and uniformity.  Cost: one walk.

use wavekiln_analysis::UNIFORMITY;
use wavekiln_engine::{Divergence, Editor, Flags, Intrinsic, Keeps, Op, Pass, Value, system};

/// The marks describe the code as it stands, so this comes after all passes that move any.
pub const MARK_UNIFORM: Pass = Pass::new("mark-uniform", "mark uniform branches and loads", || system(mark_uniform))
    .needs(&[UNIFORMITY])
    .keeps(Keeps::CFG.union(Keeps::CALLS).union(Keeps::UNIFORMITY));

fn mark_uniform(mut editor: Editor, divergence: Divergence) {
    for func in editor.definitions() {
        let takes_mark = |&inst: &Value| {
            matches!(editor.op(inst), Op::Branch | Op::Switch | Op::Load)
                || matches!(editor.intrinsic(inst), Some(Intrinsic::BufferLoad(_) | Intrinsic::ScalarBufferLoad))
        };
        for inst in editor.insts(func).filter(takes_mark).collect::<Vec<_>>() {
            editor.flags_mut(inst).set(Flags::UNIFORM, !divergence.divergent_at_def(inst));
        }
    }
}
