//! Finds the values that may differ between the lanes that run together, and the branches that may part them.
//!
//! Everything starts out uniform. Divergence spreads from its sources to users, from a branch to the phis where its
//! lanes meet, from a cycle with a divergent exit to the uses outside it, and from arguments to parameters.
//!
//! Needs: `Cycles` and `CallGraph`.  Cost: one visit of each use, one more for each cycle with a divergent exit
//! that a use leaves, and a walk of dominance frontiers for each divergent branch. Those walks have a budget, past
//! which lanes are taken to meet at every block with two ways in, and to leave every cycle apart.

mod escapes;
mod joins;
mod sources;

use std::cell::Cell;

use bevy_ecs::prelude::*;
use wavekiln_engine::{
    Block, CALL_GRAPH, CYCLES, CallGraph, Cycles, Divergence, Dominators, Flags, Func, Ir, Keeps, Lockstep, Op, Pass,
    SideTable, UNIFORMITY_NAME, Uniformity, UniformityClass, Users, Value, system,
};

use escapes::Escapes;
use joins::{Joins, Meeting};

/// Computes what [`Divergence`] reads.
pub const UNIFORMITY: Pass =
    Pass::analysis(UNIFORMITY_NAME, "find what differs between lanes", Keeps::UNIFORMITY, || system(find_uniformity))
        .needs(&[CYCLES, CALL_GRAPH]);

/// How many steps the search for meetings may take for each block of a function.
const STEPS_PER_BLOCK: usize = 256;

#[derive(Default)]
struct Scratch {
    /// How many steps the search for meetings has left.
    steps: Cell<usize>,
    users: Users,
    joins: Joins,
    escapes: Escapes,
    has_irreducible_cycle: bool,
    /// Divergent values whose consequences are still to be drawn.
    work: Vec<Value>,
    /// The blocks whose phis have been judged as those of a join.
    joined: SideTable<Block, ()>,
    /// The cycles with a divergent exit.
    parting: SideTable<Block, ()>,
    /// The irreducible cycles whose lanes are out of step.
    scrambled: SideTable<Block, ()>,
    /// The module's values that are uniform only because they are undefined in the lanes that would differ.
    partial: SideTable<Value, ()>,
}

fn find_uniformity(
    ir: Ir,
    dominators: Dominators,
    cycles: Cycles,
    calls: CallGraph,
    mut divergence: Divergence,
    mut scratch: Local<Scratch>,
) {
    divergence.values.reset(ir.module().rows().values);
    scratch.partial.clear();
    for &func in calls.bottom_up().iter().rev().filter(|&&func| !ir.blocks(func).is_empty()) {
        let (divergence, scratch) = (&mut divergence, &mut *scratch);
        let mut spread = Spread { ir: &ir, dominators: &dominators, cycles: &cycles, func, divergence, scratch };
        spread.seed(&calls);
        spread.settle();
        spread.record_lockstep();
        spread.pass_arguments();
    }
}

/// The work on one function, whose callers are done.
struct Spread<'a, 'w, 's> {
    ir: &'a Ir<'a, 'a>,
    dominators: &'a Dominators<'a, 'a>,
    cycles: &'a Cycles<'a, 'a>,
    func: Func,
    divergence: &'a mut Divergence<'w, 's>,
    scratch: &'a mut Scratch,
}

impl Spread<'_, '_, '_> {
    fn seed(&mut self, calls: &CallGraph) {
        let (ir, func, scratch) = (self.ir, self.func, &mut *self.scratch);
        scratch.users.build(ir, func);
        scratch.steps.set(STEPS_PER_BLOCK * ir.blocks(func).len());
        scratch.joins.clear();
        scratch.escapes.clear();
        scratch.has_irreducible_cycle = self.cycles.order(func).iter().any(|&block| self.cycles.is_irreducible(block));
        scratch.joined.clear();
        scratch.parting.clear();
        scratch.scrambled.clear();
        for &param in ir.params(func) {
            if sources::is_divergent_param(ir, calls, func, param) {
                self.divergence.values[param] = Uniformity::Source;
            }
            scratch.work.extend(self.divergence.divergent_at_def(param).then_some(param));
        }
        for inst in ir.insts(func).filter(|&inst| ir.uniformity_class(inst) == UniformityClass::Divergent) {
            self.mark(inst, Uniformity::Source);
        }
        let users = std::mem::take(&mut self.scratch.users);
        for &param in ir.params(func) {
            if self.scratch.partial.contains(param) {
                self.spread_partial(&users, param);
            }
        }
        self.scratch.users = users;
        self.scratch.work.reverse();
    }

    /// Follows a value that only some lanes have defined to each `freeze`, where the others may get any bits.
    fn spread_partial(&mut self, users: &Users, source: Value) {
        let (ir, mut work) = (self.ir, vec![source]);
        self.scratch.partial.mark(source);
        while let Some(value) = work.pop() {
            for user in users.of(value) {
                if ir.op(user) == Op::Freeze {
                    self.mark(user, Uniformity::Source);
                } else if ir.uniformity_class(user) != UniformityClass::Uniform && self.scratch.partial.mark(user) {
                    work.push(user);
                }
            }
        }
    }

    #[inline]
    fn mark(&mut self, inst: Value, reason: Uniformity) {
        let ir = self.ir;
        if self.divergence.divergent_at_def(inst) {
            return;
        }
        let can_diverge = match ir.op(inst) {
            Op::Branch | Op::Switch => !ir.flags(inst).contains(Flags::UNIFORM),
            _ => ir.ty(inst) != ir.types().void && ir.uniformity_class(inst) != UniformityClass::Uniform,
        };
        if can_diverge {
            self.divergence.values[inst] = reason;
            self.scratch.work.push(inst);
        }
    }

    fn settle(&mut self) {
        let (ir, users) = (self.ir, std::mem::take(&mut self.scratch.users));
        let mut meetings = Vec::new();
        while let Some(value) = self.scratch.work.pop() {
            for user in users.of(value).filter(|&user| sources::depends_on(ir, user, value)) {
                self.mark(user, Uniformity::Operand(value));
            }
            if ir.op(value).is_terminator()
                && self.scratch.steps.get() > 0
                && let Some(block) = ir.block_of(value)
            {
                let steps = self.scratch.joins.find(ir, self.dominators, self.cycles, block, &mut meetings);
                self.spend(steps);
                meetings.drain(..).for_each(|meeting| self.meet(&users, block, meeting));
                if self.scratch.steps.get() == 0 {
                    self.meet_everywhere(&users, block);
                }
            }
        }
        self.scratch.users = users;
    }

    /// Takes steps off the budget, and says whether any are left.
    fn spend(&self, steps: usize) -> bool {
        self.scratch.steps.update(|left| left.saturating_sub(steps));
        self.scratch.steps.get() > 0
    }

    /// The worst that any branches could do. `branch` is the one to blame.
    fn meet_everywhere(&mut self, users: &Users, branch: Block) {
        let (ir, cycles, mut scrambled_to) = (self.ir, self.cycles, 0);
        for &block in cycles.order(self.func) {
            if ir.preds(block).len() > 1 {
                self.join(users, branch, block);
            }
            if cycles.is_irreducible(block) && cycles.position(block) >= scrambled_to {
                scrambled_to = cycles.position(block) + cycles.blocks(self.func, block).len() as u32;
                self.scramble(users, block);
            }
            if cycles.is_header(block) {
                self.part(users, block);
            }
        }
    }

    fn join(&mut self, users: &Users, branch: Block, join: Block) {
        let ir = self.ir;
        if self.scratch.joined.mark(join) {
            for phi in ir.phis(join) {
                if chooses(ir, phi) {
                    self.mark(phi, Uniformity::Join(branch));
                } else if ir.operands(phi).iter().any(|&input| ir.op(input).is_undefined()) {
                    self.spread_partial(users, phi);
                }
            }
        }
    }

    /// Lanes that parted at the end of `branch` come together again.
    fn meet(&mut self, users: &Users, branch: Block, meeting: Meeting) {
        let cycles = self.cycles;
        let scrambled = match meeting {
            Meeting::At(join) => {
                self.join(users, branch, join);
                self.scrambled_by(branch, join, cycles.innermost(join))
            }
            // Lanes that leave may come back round an outer cycle, and find the others still there.
            Meeting::After(header) if self.part(users, header) && self.scratch.has_irreducible_cycle => {
                let blocks = cycles.blocks(self.func, header).iter();
                let scrambled = blocks.filter_map(|&block| self.scrambled_by(branch, block, cycles.outer(header)));
                scrambled.min_by_key(|&header| cycles.position(header))
            }
            Meeting::After(_) => None,
        };
        scrambled.into_iter().for_each(|header| self.scramble(users, header));
    }

    /// Notes that the lanes in an irreducible cycle are out of step.
    fn scramble(&mut self, users: &Users, header: Block) {
        let (ir, cycles) = (self.ir, self.cycles);
        if self.scratch.scrambled.mark(header) {
            let blocks = cycles.blocks(self.func, header);
            for &inst in blocks.iter().flat_map(|&block| ir.body(block).split_last()).flat_map(|(_, rest)| rest) {
                self.mark(inst, Uniformity::Irreducible(header));
            }
            self.part(users, header);
        }
    }

    /// The outermost irreducible cycle, from `innermost` outwards, whose choice of a header decides whether lanes meet
    /// at `join`.
    fn scrambled_by(&self, branch: Block, join: Block, innermost: Option<Block>) -> Option<Block> {
        let (cycles, is_above) = (self.cycles, |block| block != join && self.dominators.dominates(block, join));
        let decides = |&header: &Block| {
            !cycles.contains(header, branch) || cycles.is_irreducible(header) && !is_above(header) && !is_above(branch)
        };
        let around = std::iter::successors(innermost, |&header| cycles.outer(header));
        around
            .take_while(|header| self.scratch.has_irreducible_cycle && self.spend(1) && decides(header))
            .filter(|&header| cycles.is_irreducible(header))
            .last()
    }

    /// Notes that lanes leave a cycle in different iterations, and says whether that is news.
    fn part(&mut self, users: &Users, header: Block) -> bool {
        let (ir, cycles) = (self.ir, self.cycles);
        if !self.scratch.parting.mark(header) {
            return false;
        }
        let is_outside = |&user: &Value| ir.block_of(user).is_some_and(|block| !cycles.contains(header, block));
        let blocks = self.scratch.escapes.blocks_used_outside(ir, cycles, users, self.func, header);
        for &value in blocks.into_iter().flat_map(|block| ir.body(block)) {
            for user in users.of(value).filter(is_outside).filter(|&user| sources::depends_on(ir, user, value)) {
                let is_divergent = self.divergence.divergent_at_def(value);
                self.mark(user, if is_divergent { Uniformity::Operand(value) } else { Uniformity::Temporal(value) });
            }
        }
        true
    }

    fn record_lockstep(&mut self) {
        for (position, &block) in (0..).zip(self.cycles.order(self.func)) {
            let (start, end) = match self.cycles.outer(block) {
                _ if self.scratch.parting.contains(block) => {
                    (position, position + self.cycles.blocks(self.func, block).len() as u32)
                }
                Some(outer) => (self.divergence.blocks[outer].start, self.divergence.blocks[outer].end),
                None => (0, u32::MAX),
            };
            self.divergence.blocks[block] = Lockstep { position, start, end };
        }
    }

    fn pass_arguments(&mut self) {
        let ir = self.ir;
        for call in ir.insts(self.func) {
            // Where the callee is done already it is recursive, and has assumed nothing of its callers.
            let Some(callee) = ir.callee(call).filter(|&callee| sources::may_follow_callers(ir, callee)) else {
                continue;
            };
            for (index, &param) in ir.params(callee).iter().enumerate() {
                let argument = ir.operands(call).get(index + 1).filter(|&&argument| ir.ty(argument) == ir.ty(param));
                let is_uniform = argument.is_some_and(|&value| !self.divergence.divergent_at_use(ir, value, call));
                if argument.is_some_and(|&value| self.scratch.partial.contains(value)) {
                    self.scratch.partial.mark(param);
                }
                if !is_uniform && !self.divergence.divergent_at_def(param) {
                    self.divergence.values[param] = Uniformity::Argument(call);
                }
            }
        }
    }
}

/// Whether it matters by which edge a lane comes to a phi. An undefined operand is taken to equal the others.
fn chooses(ir: &Ir, phi: Value) -> bool {
    let mut inputs = ir.operands(phi).iter().filter(|&&input| input != phi && !ir.op(input).is_undefined());
    inputs.next().is_some_and(|first| inputs.any(|other| other != first))
}
