//! A function's machine code.
//!
//! It has two graphs. The *wave* runs both sides of a divergent branch, one after the other, and SGPRs follow it.
//! A *lane* takes one side, and VGPRs follow that.

use smallvec::{SmallVec, smallvec};

use super::{Inst, Kernel, Temp, Word};
use crate::isa::{Bank, Opcode};

/// A block's place in its function.
pub type BlockId = usize;
pub type BlockList = SmallVec<[BlockId; 2]>;
/// The instructions to put into a block, each with the place that it goes before, in order.
pub type Insertions = Vec<(usize, Inst)>;

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its place among the program's symbols.
    pub symbol: usize,
    /// What it is made from.
    pub func: Option<wavekiln_engine::Func>,
    /// Where it is in the input.
    pub origin: u32,
    /// In the order that they are laid out, each after its dominators.
    pub blocks: Vec<Block>,
    /// How many temporaries it has had.
    pub temps: usize,
    pub kernel: Option<Kernel>,
    pub frame: Frame,
    /// The symbols of the functions that it calls directly.
    pub callees: Vec<usize>,
    pub calls_indirectly: bool,
    /// A call through a pointer may reach it.
    pub escapes: bool,
    /// The most VGPRs that it may have.
    pub vgpr_limit: usize,
    /// How many VGPRs, from 0 on, its callers expect it to change.
    pub free_vgprs: usize,
    /// How many registers of each bank it names, once they are allocated.
    pub registers: [usize; 2],
    /// How many slots it spills the words of each bank to.
    pub spills: [usize; 2],
    /// Once it is laid out: its size, and where each block starts, in words.
    pub words: usize,
    pub starts: Vec<usize>,
}

/// A function's share of each lane's stack.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// The bytes of its fixed allocas, and after allocation of its spill slots too.
    pub bytes: u32,
    /// It has allocas whose room is known only at run time.
    pub is_dynamic: bool,
    /// It reads the stack pointer, or calls what may.
    pub uses_stack: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub phis: Vec<Phi>,
    pub insts: Vec<Inst>,
    /// Where the wave goes.
    pub exit: Exit,
    /// Where a lane may go.
    pub lane_succs: BlockList,
    /// How many loops are around it.
    pub depth: u8,
    /// While a pass is checked: its place, from 1, as it was before.
    pub original: u32,
}

/// It follows the graph of its bank, and is undefined on an edge for which it has no input.
#[derive(Clone, Debug)]
pub struct Phi {
    pub def: Temp,
    pub inputs: SmallVec<[(BlockId, Word); 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    /// The last instruction ends the program, or returns.
    #[default]
    None,
    Jump(BlockId),
    /// To the first block if the test holds, and else to the second.
    Branch(Test, [BlockId; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Scc,
    /// Some lane is on.
    AnyLane,
}

impl Test {
    /// The branch that is taken if the test has this outcome.
    pub fn branch(self, outcome: bool) -> Opcode {
        match (self, outcome) {
            (Self::Scc, true) => Opcode::s_cbranch_scc1,
            (Self::Scc, false) => Opcode::s_cbranch_scc0,
            (Self::AnyLane, true) => Opcode::s_cbranch_execnz,
            (Self::AnyLane, false) => Opcode::s_cbranch_execz,
        }
    }
}

impl Exit {
    pub fn targets(&self) -> &[BlockId] {
        match self {
            Self::None => &[],
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match self {
            Self::None => &mut [],
            Self::Jump(target) => std::slice::from_mut(target),
            Self::Branch(_, targets) => targets,
        }
    }
}

impl Block {
    /// Moves each instruction at most once, and those before the first insertion not at all.
    pub fn insert(&mut self, insertions: Insertions) {
        let mut unmoved = self.insts.len();
        self.insts.resize_with(unmoved + insertions.len(), || Inst::control(Opcode::p_undefined, 0));
        for (earlier, (place, inst)) in insertions.into_iter().enumerate().rev() {
            (place..unmoved).rev().for_each(|old| self.insts.swap(old, old + earlier + 1));
            (self.insts[place + earlier], unmoved) = (inst, place);
        }
    }

    /// Its successors in the graph that a bank follows.
    #[inline]
    pub fn succs(&self, bank: Bank) -> &[BlockId] {
        if bank == Bank::Scalar { self.exit.targets() } else { &self.lane_succs }
    }
}

impl Phi {
    pub fn input(&self, pred: BlockId) -> Word {
        self.inputs.iter().find(|input| input.0 == pred).map_or(Word::Undefined, |input| input.1)
    }
}

impl Function {
    #[inline]
    pub fn temp(&mut self, bank: Bank) -> Temp {
        self.temps += 1;
        Temp::new(self.temps - 1, bank)
    }

    /// Each block's predecessors in the graph that a bank follows.
    pub fn preds(&self, bank: Bank) -> Vec<BlockList> {
        let mut preds = vec![smallvec![]; self.blocks.len()];
        for (id, block) in self.blocks.iter().enumerate() {
            block.succs(bank).iter().for_each(|&succ| BlockList::push(&mut preds[succ], id));
        }
        preds.iter_mut().for_each(BlockList::dedup);
        preds
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// How often each temporary is used.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.temps];
        let inputs = self.blocks.iter().flat_map(|block| &block.phis).flat_map(|phi| &phi.inputs);
        inputs.filter_map(|input| input.1.temp()).for_each(|temp| counts[temp.index()] += 1);
        self.insts().flat_map(Inst::used_temps).for_each(|temp| counts[temp.index()] += 1);
        counts
    }

    /// Lays each block out again: `work` gets its instructions, and an empty list to fill.
    pub fn rewrite(&mut self, mut work: impl FnMut(&mut Self, BlockId, std::vec::Drain<Inst>, &mut Vec<Inst>)) {
        let mut spare = Vec::new();
        for id in 0..self.blocks.len() {
            let mut own = std::mem::take(&mut self.blocks[id].insts);
            spare.append(&mut own);
            work(self, id, spare.drain(..), &mut own);
            self.blocks[id].insts = own;
        }
    }

    /// Lays the blocks out in this order, and drops those that it does not name.
    pub fn reorder(&mut self, order: &[BlockId]) {
        let mut places = vec![0; self.blocks.len()];
        order.iter().enumerate().for_each(|(place, &id)| places[id] = place);
        self.blocks = order.iter().map(|&id| std::mem::take(&mut self.blocks[id])).collect();
        for block in &mut self.blocks {
            let inputs = block.phis.iter_mut().flat_map(|phi| &mut phi.inputs).map(|input| &mut input.0);
            let edges = block.exit.targets_mut().iter_mut().chain(&mut block.lane_succs);
            edges.chain(inputs).for_each(|id| *id = places[*id]);
        }
    }
}
