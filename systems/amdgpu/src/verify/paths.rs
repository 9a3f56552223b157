//! Walks a function from before its branches were cleaned and from after in step, along every path.
//!
//! Both must meet the same instructions and branches under the same EXEC. Where only the first has a branch, both its
//! ways must lead where the second goes, and the second may run a side with no lane on if that changes no more
//! than SGPRs.

use rustc_hash::FxHashSet;

use crate::isa::Opcode::*;
use crate::isa::{Format, Reg, Traits};
use crate::mir::{BlockId, Exit, Function, Inst, Test, Word};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Point {
    block: BlockId,
    place: usize,
    /// What EXEC has been set to since the last instruction.
    exec: Option<Word>,
}

impl Point {
    fn start(block: BlockId) -> Self {
        Self { block, place: 0, exec: None }
    }

    fn rest(self, function: &Function) -> (&[Inst], Exit) {
        (&function.blocks[self.block].insts[self.place..], function.blocks[self.block].exit)
    }

    /// What is the same on both sides for the same point.
    fn name(self, function: &Function) -> (u32, usize) {
        (function.blocks[self.block].original, self.rest(function).0.len())
    }

    /// The next point that does more than jump or set EXEC, unless there is none.
    fn settle(mut self, function: &Function) -> Option<Self> {
        let mut jumps = 0;
        while jumps <= function.blocks.len() {
            match self.rest(function) {
                ([inst, ..], _) if inst.op == s_mov_b32 && inst.defs[0] == Word::EXEC => {
                    (self.place, self.exec) = (self.place + 1, Some(inst.uses[0]))
                }
                ([], Exit::Jump(block)) => (self, jumps) = (Self { block, place: 0, ..self }, jumps + 1),
                _ => return Some(self),
            }
        }
        None
    }
}

fn needs_no_lane(inst: &Inst) -> bool {
    let is_masked = inst.op.is_valu() || matches!(inst.op.format(), Format::Ds | Format::Vmem);
    let is_reserved = |def: &Word| matches!(def.reg(), Some(Reg::EXEC | Reg::STACK | Reg::FRAME));
    let reads_lanes = inst.op.is_valu() && inst.op.is(Traits::CROSSES_LANES);
    (is_masked || inst.op.is_salu())
        && !inst.op.is(Traits::STAYS | Traits::SAVES_EXEC)
        && !reads_lanes
        && !inst.defs.iter().any(is_reserved)
}

pub fn check_paths(before: &Function, after: &Function) -> Result<(), String> {
    let (mut work, mut seen) = (vec![(Point::start(0), Some(Point::start(0)), false)], FxHashSet::default());
    while let Some((from, new, is_idle)) = work.pop() {
        let (old, new) = (from.settle(before), new.and_then(|new| new.settle(after)));
        let fault = |what: &str| Err(format!("from block {} on, {what}", from.block));
        if !seen.insert((old, new, is_idle)) || (old, new) == (None, None) {
            continue;
        }
        let Some(old) = old else { return fault("an endless loop ends") };
        let partner = new.filter(|new| new.name(after) == old.name(before));
        match (old.rest(before), partner.map(|new| (new, new.rest(after)))) {
            (([], Exit::Branch(test, targets)), None) => {
                let skips = [is_idle, is_idle || test == Test::AnyLane];
                work.extend(
                    targets.into_iter().zip(skips).map(|(block, skips)| (Point { block, place: 0, ..old }, new, skips)),
                );
            }
            (_, None) => match new.filter(|new| is_idle && new.rest(after).0.iter().all(needs_no_lane)) {
                Some(new) => work.push((old, Some(Point { place: after.blocks[new.block].insts.len(), ..new }), false)),
                None => return fault("other code runs"),
            },
            (([a, ..], _), Some((new, ([b, ..], _)))) if a == b && (old.exec == new.exec || a.op == s_endpgm) => {
                let [old, new] = [old, new].map(|point| Point { place: point.place + 1, exec: None, ..point });
                work.push((old, Some(new), false));
            }
            (([], Exit::Branch(a, old_targets)), Some((new, ([], Exit::Branch(b, targets)))))
                if a == b && old.exec == new.exec =>
            {
                work.extend(
                    [0, 1].map(|nth| (Point::start(old_targets[nth]), Some(Point::start(targets[nth])), false)),
                );
            }
            (([], Exit::None), Some((_, ([], Exit::None)))) => {}
            _ => return fault("an instruction or its EXEC differs"),
        }
    }
    Ok(())
}
