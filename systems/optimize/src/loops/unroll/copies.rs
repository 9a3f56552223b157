//! Puts a copy of each iteration in the place of a loop.

use wavekiln_engine::{Block, Dominators, Editor, Flags, Func, Merge, Op};

use super::policy::Plan;
use crate::copier::Copier;
use crate::loops::shape::Loop;
use crate::ssa::Repair;
use crate::values::constants::fold;

#[derive(Default)]
pub struct Unroller {
    copier: Copier,
    /// Knows the copies of each value, for its uses after the loop.
    pub repair: Repair,
}

impl Unroller {
    pub fn expand(&mut self, editor: &mut Editor, dominators: &Dominators, func: Func, plan: &Plan) {
        let Loop { header, entry, latch } = plan.of;
        let phis = editor.phi_list(header);
        let mut values: Vec<_> = phis.iter().map(|&phi| editor.incoming(phi, entry)).collect();
        let mut next = editor.add_block(func);
        editor.redirect(entry, header, next);
        rename_in_constructs(editor, dominators, header, next);
        if let Some(merge) = editor.merge(header) {
            next = wrap(editor, func, next, merge);
        }
        self.copier.choose(editor, dominators, plan.blocks);
        for _ in 0..plan.trips {
            self.copier.clear();
            let first = if self.copier.follows_constants() { next } else { editor.add_block(func) };
            for (&phi, &value) in phis.iter().zip(&values) {
                self.copier.values.insert(phi, value);
                self.repair.add_version(first, phi, value);
            }
            let again = self.copier.copy(editor, plan.blocks, first, |copier, editor, original, into| {
                let inst = copier.translate(editor, original);
                let copy = fold(editor, original, &inst.operands).unwrap_or_else(|| editor.append(into, inst));
                copier.note(editor, original, copy);
                self.repair.add_version(into, original, copy);
            });
            if first != next {
                self.open_iteration(editor, next, plan);
            }
            self.close_iteration(editor, latch);
            let Some(again) = again else { return };
            next = again;
            values
                .iter_mut()
                .zip(&phis)
                .for_each(|(value, &phi)| *value = self.copier.value(editor.incoming(phi, latch)));
        }
        editor.terminate_with(next, Op::Unreachable, &[], &[]);
    }

    /// Leads from `opening` to the copy of the header, which no longer heads a loop.
    fn open_iteration(&self, editor: &mut Editor, opening: Block, plan: &Plan) {
        let first = self.copier.block(plan.of.header);
        editor.set_merge(first, None);
        if let Some(latch) = plan.continues_to {
            let zero = editor.index(0);
            editor.terminate_with(opening, Op::Switch, &[zero], &[first]);
            editor.set_merge(opening, Some(Merge::selection(self.copier.block(latch))));
        } else {
            editor.terminate_with(opening, Op::Jump, &[], &[first]);
        }
    }

    /// Takes the loop's requests off the copy of its latch, and gives the phis after the loop their copies.
    fn close_iteration(&self, editor: &mut Editor, latch: Block) {
        for (block, copy) in self.copier.ends() {
            if block == latch {
                let jump = editor.terminator(copy);
                editor.notes_mut(jump).annotations = None;
                *editor.flags_mut(jump) -= Flags::UNROLL | Flags::NO_UNROLL;
            }
            for nth in 0..editor.succs(block).len() {
                let exit = editor.succs(block)[nth];
                if !self.copier.is_chosen(exit) && editor.succs(copy).contains(&exit) {
                    for phi in editor.phi_list(exit) {
                        editor.set_incoming(phi, copy, self.copier.value(editor.incoming(phi, block)));
                    }
                }
            }
        }
    }
}

/// Puts `new` in the place of a loop's header, if that is the merge block or the continue block of a construct.
fn rename_in_constructs(editor: &mut Editor, dominators: &Dominators, header: Block, new: Block) {
    let rename = |block| if block == header { new } else { block };
    let before = std::iter::successors(dominators.parent(header), |&block| dominators.parent(block));
    let names = |merge: &Merge| merge.block == header || merge.continue_block == Some(header);
    let mut candidates =
        before.take_while(|&block| Some(block) != dominators.construct(header)).chain(dominators.construct(header));
    if let Some((owner, merge)) = candidates.find_map(|block| Some((block, editor.merge(block).filter(names)?))) {
        let renamed = Merge { block: rename(merge.block), continue_block: merge.continue_block.map(rename), ..merge };
        editor.set_merge(owner, Some(renamed));
    }
}

/// Makes `block` the header of a loop that runs once. Gives the first block of its body.
fn wrap(editor: &mut Editor, func: Func, block: Block, merge: Merge) -> Block {
    let [body, stub] = [(); 2].map(|()| editor.add_block(func));
    editor.terminate_with(block, Op::Jump, &[], &[body]);
    editor.terminate_with(stub, Op::Jump, &[], &[block]);
    editor.set_merge(block, Some(Merge { continue_block: Some(stub), ..Merge::selection(merge.block) }));
    body
}
