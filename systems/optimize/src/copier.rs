//! Copying blocks, for inlining and unrolling.
//!
//! Where no construct needs all its blocks, a copy leaves out those that its constants rule out, and a block that is
//! the only way on continues in the copy of the one before it.

use smallvec::SmallVec;
use wavekiln_engine::{Block, Detail, Dominators, Editor, Inst, Ir, Merge, Op, SideTable, Value};

use crate::values::constants::taken_successor;

/// Which copy stands for each original. What has none stands for itself.
#[derive(Default)]
pub struct Copier {
    pub values: SideTable<Value, Value>,
    blocks: SideTable<Block, Block>,
    /// The place of each block among those to copy.
    places: SideTable<Block, usize>,
    follows_constants: bool,
    /// The blocks whose terminators were copied, each with its one way on if the others were left out.
    ended: Vec<(Block, Option<Block>)>,
    /// The blocks whose terminators were not, since their copies go on with the next block.
    continued: SideTable<Block, ()>,
    /// The copies that may name a value that had none yet, with their originals.
    unfinished: Vec<(Value, Value)>,
    /// The index of each predecessor of the block whose phis are being completed.
    edges: SideTable<Block, usize>,
}

impl Copier {
    /// Turns to some blocks, which are entered at the first.
    pub fn choose(&mut self, ir: &Ir, dominators: &Dominators, originals: &[Block]) {
        self.places.clear();
        originals.iter().enumerate().for_each(|(place, &block)| _ = self.places.insert(block, place));
        // Only an irreducible cycle can be entered at a block that has been passed over.
        let leads_on = |place, block| {
            let is_passed = |succ| self.places.get(succ).is_some_and(|other| other <= place);
            ir.succs(block).iter().all(|&succ| !is_passed(succ) || dominators.dominates(succ, block))
        };
        self.follows_constants =
            originals.iter().enumerate().all(|(place, &block)| ir.merge(block).is_none() && leads_on(place, block));
    }

    pub fn follows_constants(&self) -> bool {
        self.follows_constants
    }

    pub fn is_chosen(&self, block: Block) -> bool {
        self.places.contains(block)
    }

    /// Forgets all copies.
    pub fn clear(&mut self) {
        self.values.clear();
        self.blocks.clear();
        self.ended.clear();
        self.continued.clear();
    }

    #[inline]
    pub fn value(&self, original: Value) -> Value {
        self.values.get(original).unwrap_or(original)
    }

    #[inline]
    pub fn block(&self, original: Block) -> Block {
        self.blocks.get(original).unwrap_or(original)
    }

    /// Each block whose terminator was copied, with the block that holds that copy.
    pub fn ends(&self) -> impl Iterator<Item = (Block, Block)> {
        self.ended.iter().map(|&(block, _)| (block, self.block(block)))
    }

    /// Copies the chosen blocks, the first to the end of `first`. `copy` is given each instruction that nothing
    /// stands for yet, and the block that it goes to. There may be one edge back to the first block, whose copy leads to
    /// the unfinished block that is returned.
    pub fn copy(
        &mut self,
        editor: &mut Editor,
        originals: &[Block],
        first: Block,
        mut copy: impl FnMut(&mut Self, &mut Editor, Value, Block),
    ) -> Option<Block> {
        self.blocks.insert(originals[0], first);
        if !self.follows_constants {
            originals.iter().for_each(|&block| self.reserve(editor, block, first));
        }
        let mut again = None;
        for &block in originals {
            let Some(into) = self.blocks.get(block) else { continue };
            for position in 0..editor.body(block).len() - 1 {
                let original = editor.body(block)[position];
                if !self.values.contains(original) {
                    copy(self, editor, original, into);
                }
            }
            let is_only_way_in = |next| editor.preds(next) == [block] && editor.phis(next).next().is_none();
            match self.taken(editor, block) {
                Some(next) if next == originals[0] => again = Some(into),
                Some(next) if self.is_chosen(next) && is_only_way_in(next) => _ = self.blocks.insert(next, into),
                taken => {
                    copy(self, editor, editor.terminator(block), into);
                    for nth in 0..if taken.is_some() { 1 } else { editor.succs(block).len() } {
                        self.reserve(editor, taken.unwrap_or(editor.succs(block)[nth]), first);
                    }
                    self.ended.push((block, taken));
                    continue;
                }
            }
            self.continued.mark(block);
        }
        if self.ended.iter().any(|&(block, taken)| taken.is_none() && editor.succs(block).contains(&originals[0])) {
            again = editor.owner(first).map(|func| editor.add_block(func));
        }
        let target = |block| again.filter(|_| block == originals[0]).unwrap_or(self.block(block));
        self.ended.iter().for_each(|&(block, taken)| self.connect(editor, block, taken, target));
        self.finish(editor);
        again
    }

    /// Makes an empty copy of a chosen block that has none, in the function of `beside`.
    fn reserve(&mut self, editor: &mut Editor, original: Block, beside: Block) {
        if let Some(func) = editor.owner(beside).filter(|_| self.is_chosen(original) && !self.blocks.contains(original))
        {
            let copy = editor.add_block(func);
            editor.set_block_name(copy, editor.block_name(original));
            self.blocks.insert(original, copy);
        }
    }

    /// An instruction whose operands are the copies so far. Those of a phi come when all blocks are connected.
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

    /// The one successor of a block that its copy can go to, if the others are to be left out.
    fn taken(&self, ir: &Ir, original: Block) -> Option<Block> {
        let terminator = self.follows_constants.then(|| ir.terminator(original))?;
        match ir.op(terminator) {
            Op::Jump => Some(ir.succs(original)[0]),
            _ => taken_successor(ir, original, self.value(*ir.operands(terminator).first()?)),
        }
    }

    /// Gives the copy of a block the original's construct and edges, or else only the edge `taken`.
    fn connect(&self, editor: &mut Editor, original: Block, taken: Option<Block>, target: impl Fn(Block) -> Block) {
        if let Some(taken) = taken.filter(|_| editor.op(editor.terminator(original)) != Op::Jump) {
            return editor.set_terminator(self.block(original), Op::Jump, &[], &[target(taken)]);
        }
        let mut succs = SmallVec::<[Block; 4]>::new();
        editor.succs(original).iter().for_each(|&succ| succs.push(target(succ)));
        editor.set_succs(self.block(original), &succs);
        if let Some(merge) = editor.merge(original) {
            let continue_block = merge.continue_block.map(|latch| self.block(latch));
            let merge = Merge { block: self.block(merge.block), continue_block, ..merge };
            editor.set_merge(self.block(original), Some(merge));
        }
    }

    /// Completes phis and debug instructions.
    fn finish(&mut self, editor: &mut Editor) {
        let mut numbered = None;
        for &(original, copy) in &self.unfinished {
            if let Detail::Debug { variable, subject } = editor.detail(original) {
                editor.set_detail(copy, Detail::Debug { variable, subject: self.value(editor.resolve(subject)) });
            } else if let Some((old_home, home)) = editor.block_of(original).zip(editor.block_of(copy)) {
                if numbered.replace(home) != Some(home) {
                    self.edges.clear();
                    editor.preds(home).iter().enumerate().for_each(|(edge, &pred)| _ = self.edges.insert(pred, edge));
                }
                let undef = editor.undef(editor.ty(copy));
                *editor.operands_mut(copy) = editor.preds(home).iter().map(|_| undef).collect();
                for edge in 0..editor.preds(old_home).len() {
                    let (pred, value) = (editor.preds(old_home)[edge], self.value(editor.operand(original, edge)));
                    let edge = self.edges.get(self.block(pred)).filter(|_| !self.continued.contains(pred));
                    edge.inspect(|&edge| editor.set_operand(copy, edge, value));
                }
            }
        }
        self.unfinished.clear();
    }
}
