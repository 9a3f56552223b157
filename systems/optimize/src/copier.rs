//! Copying blocks, for inlining and unrolling.

use smallvec::SmallVec;
use wavekiln_engine::{Block, Detail, Editor, Func, Inst, Merge, Op, SideTable, Value};

use crate::values::constants::taken_successor;

/// Which copy stands for each original. What has none stands for itself.
#[derive(Default)]
pub struct Copier {
    pub values: SideTable<Value, Value>,
    pub blocks: SideTable<Block, Block>,
    /// The copies that may name a value that had none yet, with their originals.
    unfinished: Vec<(Value, Value)>,
}

impl Copier {
    /// Forgets all copies.
    pub fn clear(&mut self) {
        self.values.clear();
        self.blocks.clear();
    }

    pub fn value(&self, original: Value) -> Value {
        self.values.get(original).unwrap_or(original)
    }

    pub fn block(&self, original: Block) -> Block {
        self.blocks.get(original).unwrap_or(original)
    }

    /// Makes an empty block in `func` for each of these.
    pub fn reserve_blocks(&mut self, editor: &mut Editor, func: Func, originals: &[Block]) {
        for &original in originals {
            let copy = editor.add_block(func);
            editor.set_block_name(copy, editor.block_name(original));
            self.blocks.insert(original, copy);
        }
    }

    /// An instruction whose operands are the copies so far. Those of a phi wait for [`Self::finish`].
    #[inline]
    pub fn translate(&self, editor: &Editor, original: Value) -> Inst {
        let mut inst = editor.inst(original);
        match inst.op {
            Op::Phi => inst.operands = Default::default(),
            _ => inst.operands.iter_mut().for_each(|operand| *operand = self.value(editor.resolve(*operand))),
        }
        inst
    }

    /// Records the copy of an instruction.
    #[inline]
    pub fn note(&mut self, editor: &Editor, original: Value, copy: Value) {
        self.values.insert(original, copy);
        if editor.op(original) == Op::Phi || editor.op(original).is_debug() {
            self.unfinished.push((original, copy));
        }
    }

    /// The one successor of a block that its copy can go to, if a constant stands for its condition.
    pub fn taken(&self, editor: &Editor, original: Block) -> Option<Block> {
        let &condition = editor.operands(editor.terminator(original)).first()?;
        taken_successor(editor, original, self.value(condition))
    }

    /// Gives the copy of a block the original's construct and edges, among the copies, or else only the edge `taken`.
    pub fn connect(&self, editor: &mut Editor, original: Block, taken: Option<Block>) {
        if let Some(taken) = taken {
            return editor.set_terminator(self.block(original), Op::Jump, &[], &[self.block(taken)]);
        }
        let succs: SmallVec<[Block; 4]> = editor.succs(original).iter().map(|&succ| self.block(succ)).collect();
        editor.set_succs(self.block(original), &succs);
        if let Some(merge) = editor.merge(original) {
            let continue_block = merge.continue_block.map(|latch| self.block(latch));
            editor.set_merge(
                self.block(original),
                Some(Merge { block: self.block(merge.block), continue_block, ..merge }),
            );
        }
    }

    /// Completes phis and debug instructions, once all blocks are connected.
    pub fn finish(&mut self, editor: &mut Editor) {
        for &(original, copy) in &self.unfinished {
            if let Detail::Debug { variable, subject } = editor.detail(original) {
                editor.set_detail(copy, Detail::Debug { variable, subject: self.value(editor.resolve(subject)) });
            } else if let Some((old_home, home)) = editor.block_of(original).zip(editor.block_of(copy)) {
                let undef = editor.undef(editor.ty(copy));
                *editor.operands_mut(copy) = editor.preds(home).iter().map(|_| undef).collect();
                for edge in 0..editor.preds(old_home).len() {
                    let (pred, value) = (self.block(editor.preds(old_home)[edge]), editor.operand(original, edge));
                    editor.pred_index(home, pred).inspect(|&edge| editor.set_operand(copy, edge, self.value(value)));
                }
            }
        }
        self.unfinished.clear();
    }
}
