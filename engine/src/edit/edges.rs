//! Terminators and the edges that they make. A phi gets `undef` for a new edge until it is told otherwise.

use smallvec::SmallVec;

use super::Editor;
use crate::{Block, Flags, Inst, Op, Value};

type Blocks = SmallVec<[Block; 4]>;

fn distinct(blocks: &[Block]) -> Blocks {
    let mut blocks = Blocks::from_slice(blocks);
    blocks.sort_unstable();
    blocks.dedup();
    blocks
}

impl Editor<'_, '_> {
    /// Ends a block that has no terminator yet.
    pub fn terminate(&mut self, block: Block, inst: Inst, succs: &[Block]) -> Value {
        let terminator = self.append(block, inst);
        self.set_succs(block, succs);
        terminator
    }

    /// Ends a block that has no terminator yet with one that has no detail.
    pub fn terminate_with(&mut self, block: Block, op: Op, operands: &[Value], succs: &[Block]) -> Value {
        self.terminate(block, Inst::new(op, self.types().void, operands), succs)
    }

    /// Changes how a block ends. Phis keep their operands for the edges that remain.
    pub fn set_terminator(&mut self, block: Block, op: Op, operands: &[Value], succs: &[Block]) {
        self.rewrite(self.terminator(block), op, operands);
        self.drop_positional_annotations(self.terminator(block));
        self.flags_mut(self.terminator(block)).remove(Flags::UNIFORM);
        self.set_succs(block, succs);
    }

    /// Changes a terminator's targets.
    pub fn set_succs(&mut self, block: Block, succs: &[Block]) {
        if self.succs(block).is_empty() && succs.len() <= 2 {
            succs.iter().for_each(|&succ| self.ir.edges[block].succs.push(succ));
            let (first, last) = (succs.iter().min(), succs.iter().max());
            first.into_iter().chain(last.filter(|_| last != first)).for_each(|&succ| self.link(block, succ));
            return self.touch(block);
        }
        let (old, new) = (distinct(self.succs(block)), distinct(succs));
        self.ir.edges[block].succs = Blocks::from_slice(succs);
        old.iter().filter(|succ| new.binary_search(succ).is_err()).for_each(|&succ| self.unlink(block, succ));
        new.iter().filter(|succ| old.binary_search(succ).is_err()).for_each(|&succ| self.link(block, succ));
        self.touch(block);
    }

    /// Makes the edges from `block` to `old` lead to `new`.
    pub fn redirect(&mut self, block: Block, old: Block, new: Block) {
        let succs: Blocks = self.succs(block).iter().map(|&succ| if succ == old { new } else { succ }).collect();
        self.set_succs(block, &succs);
    }

    /// Sets what a phi takes from one predecessor.
    pub fn set_incoming(&mut self, phi: Value, pred: Block, value: Value) {
        let index = self.block_of(phi).and_then(|block| self.pred_index(block, pred));
        self.set_operand(phi, index.expect("the block is a predecessor of the phi's"), value);
    }

    /// Gives all edges out of `old` to `new`, which has none. Phis keep their operands.
    pub(super) fn move_succs(&mut self, old: Block, new: Block) {
        let succs = std::mem::take(&mut self.ir.edges[old].succs);
        for &succ in &succs {
            if let Some(index) = self.pred_index(succ, old) {
                self.ir.edges[succ].preds[index] = new;
            }
        }
        self.ir.edges[new].succs = succs;
        self.touch(new);
    }

    fn link(&mut self, pred: Block, block: Block) {
        self.ir.edges[block].preds.push(pred);
        for position in 0..self.first_after_phis(block) {
            let phi = self.body(block)[position];
            if self.is_removed(phi) {
                continue;
            }
            let undef = self.undef(self.ty(phi));
            self.operands_mut(phi).push(undef);
        }
    }

    fn unlink(&mut self, pred: Block, block: Block) {
        let Some(index) = self.pred_index(block, pred) else { return };
        self.ir.edges[block].preds.swap_remove(index);
        for phi in self.phi_list(block) {
            self.operands_mut(phi).swap_remove(index);
        }
    }

    /// Notes that the graph around `block` has changed.
    pub(super) fn touch(&mut self, block: Block) {
        if let Some(func) = self.owner(block) {
            self.ir.module.revisions += 1;
            self.ir.layouts[func].revision = self.ir.module.revisions;
        }
    }
}
