//! Restores dominance after a pass has added edges or copied blocks.

use wavekiln_engine::{Block, Dominators, Editor, Flags, Func, Ir, Op, SideTable, Value};

use super::{SsaBuilder, Variable};

/// Gives each use that its definition no longer reaches the nearest version of that value, through new phis.
#[derive(Default)]
pub struct Repair {
    builder: SsaBuilder,
    /// The variable of each value that has such a use.
    variables: SideTable<Value, Variable>,
    /// Values that stand for another from the end of a block on.
    versions: Vec<(Block, Value, Value)>,
}

impl Repair {
    /// Notes that `version` stands for `original` from the end of `block` on. The original's own block is about to
    /// become unreachable. The versions of a later loop must come first.
    pub fn add_version(&mut self, block: Block, original: Value, version: Value) {
        self.versions.push((block, original, version));
    }

    /// Mends a function whose dominators are fresh. The types of the values concerned must be fit for phis.
    pub fn run(&mut self, editor: &mut Editor, dominators: &Dominators, func: Func) {
        if self.find_broken(editor, dominators, func) {
            self.versions.retain(|&(_, original, _)| self.variables.contains(original));
            self.versions.sort_by_key(|version| version.0);
            for &(block, original, _) in &self.versions {
                self.variables.get(original).inspect(|&variable| self.builder.will_write(variable, block));
            }
            self.builder.place_joins(editor, dominators, func);
            dominators.tree_order(func).iter().for_each(|&block| self.rename(editor, dominators, block));
            self.builder.finish(editor);
        }
        self.versions.clear();
    }

    fn find_broken(&mut self, ir: &Ir, dominators: &Dominators, func: Func) -> bool {
        self.builder.clear();
        self.variables.clear();
        let mut found = false;
        for &block in dominators.tree_order(func) {
            for &inst in ir.body(block) {
                for (index, &operand) in ir.operands(inst).iter().enumerate() {
                    let user = if ir.op(inst) == Op::Phi { ir.preds(block)[index] } else { block };
                    if ir.block_of(operand).is_some_and(|home| !dominators.dominates(home, user)) {
                        found |= self.note_use(ir, dominators, operand, user);
                    }
                }
            }
        }
        // A version may itself be a value of another copied loop, which nothing else uses.
        for index in 0..self.versions.len() {
            let (block, original, version) = self.versions[index];
            if self.variables.contains(original) {
                self.note_use(ir, dominators, version, block);
            }
        }
        found
    }

    /// Gives a value a variable if it has none and does not reach this use, and says whether it did.
    fn note_use(&mut self, ir: &Ir, dominators: &Dominators, value: Value, user: Block) -> bool {
        let Some(home) = ir.block_of(value).filter(|&home| !dominators.dominates(home, user)) else { return false };
        if !dominators.is_reachable(user) || self.variables.contains(value) {
            return false;
        }
        let kept = ir.flags(value) & (Flags::RELAXED_PRECISION | Flags::NON_UNIFORM);
        let variable = self.builder.declare(ir.ty(value), kept);
        self.variables.insert(value, variable);
        if dominators.is_reachable(home) {
            self.builder.will_write(variable, home);
        }
        true
    }

    fn rename(&mut self, editor: &mut Editor, dominators: &Dominators, block: Block) {
        self.builder.enter(dominators, block);
        for position in 0..editor.body(block).len() {
            let inst = editor.body(block)[position];
            if editor.op(inst) != Op::Phi {
                (0..editor.operands(inst).len()).for_each(|index| self.mend(editor, inst, index));
            }
            self.variables.get(inst).inspect(|&variable| self.builder.write(variable, inst));
        }
        let first = self.versions.partition_point(|version| version.0 < block);
        for &(_, original, version) in self.versions[first..].iter().take_while(|version| version.0 == block) {
            let version = self.variables.get(version).map_or(version, |other| self.builder.read(editor, other));
            self.variables.get(original).inspect(|&variable| self.builder.write(variable, version));
        }
        for nth in 0..editor.succs(block).len() {
            let succ = editor.succs(block)[nth];
            let edge = editor.pred_index(succ, block).expect("a block precedes its successors");
            editor.phi_list(succ).into_iter().for_each(|phi| self.mend(editor, phi, edge));
        }
        self.builder.leave(editor, block);
    }

    fn mend(&mut self, editor: &mut Editor, user: Value, index: usize) {
        if let Some(variable) = self.variables.get(editor.operands(user)[index]) {
            let value = self.builder.read(editor, variable);
            editor.set_operand(user, index, value);
        }
    }
}
