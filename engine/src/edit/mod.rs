//! Changing the IR. Every edit goes through [`Editor`], which keeps edges, phis and parents in step.
//!
//! There are no use lists. [`Editor::replace`] leaves a forwarding address in the old value and [`Editor::remove`]
//! only marks it, so both take constant time. A pass ends each function with one [`Editor::commit`].

mod atomics;
mod blocks;
mod constants;
mod edges;
mod emitter;
mod expressions;
mod formulas;
mod restore;
mod symbols;
pub mod terms;
mod values;

use std::ops::Deref;

use bevy_ecs::system::SystemParam;

pub use emitter::Emitter;

use crate::store::Column;
use crate::{Block, Detail, Dominators, Func, Ir, Locations, Module, Names, Op, Parent, Records, Target, Types, Value};

/// The module, as a system that changes it sees it.
#[derive(SystemParam)]
pub struct Editor<'w, 's> {
    ir: Ir<'w, 's>,
}

impl<'w, 's> Deref for Editor<'w, 's> {
    type Target = Ir<'w, 's>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.ir
    }
}

impl Editor<'_, '_> {
    /// The module's directives and specialization constants.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.ir.module
    }

    /// The module's types.
    #[inline]
    pub fn types_mut(&mut self) -> &mut Types {
        &mut self.ir.types
    }

    /// The module's strings.
    #[inline]
    pub fn names_mut(&mut self) -> &mut Names {
        &mut self.ir.names
    }

    /// The module's carried records.
    #[inline]
    pub fn records_mut(&mut self) -> &mut Records {
        &mut self.ir.records
    }

    /// The module's source locations.
    pub fn locations_mut(&mut self) -> &mut Locations {
        &mut self.ir.locations
    }

    /// Sets what the module is compiled for.
    pub fn set_target(&mut self, target: Target) {
        *self.ir.target = target;
    }

    /// Ends a pass's work on a function: operands follow their forwarding addresses, and what was removed leaves
    /// the lists of instructions and blocks.
    pub fn commit(&mut self, func: Func) {
        let Ir { layouts, labels, bodies, ops, parents, details, operands, .. } = &mut self.ir;
        layouts[func].blocks.retain(|&block| labels[block].owner == Some(func));
        for &block in &layouts[func].blocks {
            bodies[block].0.retain(|&inst| {
                let stays = is_in(ops, parents, inst, block);
                if stays {
                    forward(ops, details, &mut operands[inst]);
                }
                stays
            });
        }
    }

    /// Half of [`Self::commit`], for a pass that has removed or moved values and replaced none.
    pub fn commit_removals(&mut self, func: Func) {
        let Ir { layouts, labels, bodies, ops, parents, .. } = &mut self.ir;
        layouts[func].blocks.retain(|&block| labels[block].owner == Some(func));
        for &block in &layouts[func].blocks {
            bodies[block].0.retain(|&inst| is_in(ops, parents, inst, block));
        }
    }

    /// [`Self::commit`] for a pass that has resolved each instruction's operands as it came to it, in the dominators'
    /// tree order, and has replaced none that it had passed.
    pub fn commit_after_walk(&mut self, func: Func, dominators: &Dominators) {
        self.commit_removals(func);
        for index in 0..self.blocks(func).len() {
            let block = self.blocks(func)[index];
            let end =
                if dominators.is_reachable(block) { self.first_after_phis(block) } else { self.body(block).len() };
            (0..end).for_each(|position| self.resolve_operands(self.body(block)[position]));
        }
    }

    /// Makes the operands of one value follow their forwarding addresses now.
    #[inline]
    pub fn resolve_operands(&mut self, value: Value) {
        forward(&self.ir.ops, &mut self.ir.details, &mut self.ir.operands[value]);
    }

    /// Empties the world for the next module. The entities stay, to be overwritten.
    pub(crate) fn clear(&mut self) {
        self.ir.module.clear();
        *self.ir.types = Types::default();
        *self.ir.names = Names::default();
        *self.ir.records = Records::default();
        *self.ir.locations = Locations::default();
        *self.ir.target = Target::default();
    }
}

#[inline]
fn is_in(ops: &Column<Op>, parents: &Column<Parent>, inst: Value, block: Block) -> bool {
    !matches!(ops[inst], Op::Vacant | Op::Replaced) && parents[inst].0 == Some(block)
}

#[inline]
fn forward(ops: &Column<Op>, details: &mut Column<Detail>, operands: &mut [Value]) {
    for operand in operands.iter_mut().filter(|operand| ops[**operand] == Op::Replaced) {
        let old = *operand;
        while let Detail::Successor(next) = details[*operand] {
            *operand = next;
        }
        // Shortening the chain keeps long runs of replacements linear.
        details[old] = Detail::Successor(*operand);
    }
}
