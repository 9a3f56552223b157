//! Dominators, by Cooper, Harvey and Kennedy's iteration, and the order that passes and writers walk blocks in.
//!
//! The order is a reverse postorder. Where control flow is structured, each construct is contiguous in it, a loop's
//! continue blocks come last in the loop, and the stubs that only a construct names are included.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use smallvec::SmallVec;

use super::DepthFirst;
use crate::store::Column;
use crate::{Block, Func, Ir, Keeps, Op, Pass, system};

/// Computes what [`Dominators`] reads.
pub const DOMINATORS: Pass =
    Pass::analysis("dominators", "order the blocks and find their dominators", Keeps::CFG, || system(find_dominators));

/// A block's place in the dominator tree and among the constructs.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Dominance {
    /// Its immediate dominator.
    pub parent: Option<Block>,
    /// Its descendants are numbered from `number` to `number + size`. An unreachable block has size 0.
    pub number: u32,
    /// How many blocks it dominates.
    pub size: u32,
    /// How many strictly dominate it.
    pub depth: u32,
    /// Its index in [`Order::blocks`].
    pub position: u32,
    /// The header of the innermost construct around it.
    pub construct: Option<Block>,
}

/// A function's blocks, each after its dominators.
#[derive(Component, Debug, Default)]
pub struct Order {
    /// In reverse postorder.
    pub blocks: Vec<Block>,
    /// In a preorder of the dominator tree.
    pub tree: Vec<Block>,
    /// The revision of the graph that this describes.
    pub revision: u64,
}

/// The dominator trees, for a pass that needs [`DOMINATORS`]. They describe the graph as the pass found it.
#[derive(SystemParam)]
pub struct Dominators<'w, 's> {
    nodes: Column<'w, 's, Dominance>,
    orders: Column<'w, 's, Order>,
    search: Local<'s, DepthFirst>,
}

impl Dominators<'_, '_> {
    /// The blocks in reverse postorder.
    #[inline]
    pub fn order(&self, func: Func) -> &[Block] {
        &self.orders[func].blocks
    }

    /// The reachable blocks in a preorder of the dominator tree. In a reducible graph only back edges go against it.
    #[inline]
    pub fn tree_order(&self, func: Func) -> &[Block] {
        &self.orders[func].tree
    }

    /// The block's index in [`Self::order`].
    #[inline]
    pub fn position(&self, block: Block) -> u32 {
        self.nodes[block].position
    }

    /// Whether some path leads to the block.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].size > 0
    }

    /// The immediate dominator; `None` for the entry and for unreachable blocks.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// How many blocks strictly dominate this one.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block].depth
    }

    /// Whether `block` is reachable, and only by way of `dominator`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let (above, below) = (&self.nodes[dominator], &self.nodes[block]);
        below.number.wrapping_sub(above.number) < above.size
    }

    /// The header of the innermost construct around the block, other than the one that it heads.
    #[inline]
    pub fn construct(&self, block: Block) -> Option<Block> {
        self.nodes[block].construct
    }

    /// The headers of all constructs around the block, the innermost first.
    pub fn constructs(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.construct(block), |&header| self.construct(header))
    }

    /// The construct that the block heads, or else the innermost around it.
    pub fn innermost_construct(&self, ir: &Ir, block: Block) -> Option<Block> {
        if ir.merge(block).is_some() { Some(block) } else { self.construct(block) }
    }

    /// Whether the block is in the continue construct of some loop, which no invocation may end in.
    pub fn is_continuing(&self, ir: &Ir, block: Block) -> bool {
        let latches = std::iter::once(block).chain(self.constructs(block));
        latches
            .filter_map(|header| ir.merge(header)?.continue_block)
            .any(|at| self.position(at) <= self.position(block))
    }

    /// Whether an edge would be one of the structured ways out of `block`'s construct: to its merge block, to that
    /// of the innermost switch, or to the merge block, continue block or header of the innermost loop.
    pub fn is_exit(&self, ir: &Ir, block: Block, target: Block) -> bool {
        let (mut is_innermost, mut in_switch) = (true, false);
        for header in std::iter::once(block).chain(self.constructs(block)) {
            let Some(merge) = ir.merge(header) else { continue };
            if merge.is_loop() {
                return target == merge.block || Some(target) == merge.continue_block || target == header;
            }
            let is_switch = ir.op(ir.terminator(header)) == Op::Switch;
            if target == merge.block {
                return is_innermost || is_switch && !in_switch;
            }
            (is_innermost, in_switch) = (false, in_switch || is_switch);
        }
        false
    }

    /// Catches up with a pass's own edits of the graph, which must be committed.
    pub fn refresh(&mut self, ir: &Ir, func: Func) {
        if self.orders.get(func).is_none_or(|order| order.revision != ir.revision(func)) {
            let mut search = std::mem::take(&mut *self.search);
            self.compute(ir, func, &mut search);
            *self.search = search;
        }
    }

    fn compute(&mut self, ir: &Ir, func: Func, search: &mut DepthFirst) {
        for &block in ir.blocks(func) {
            self.nodes[block] = Dominance { number: u32::MAX, position: u32::MAX, ..Dominance::default() };
        }
        // Successors are searched last to first, so that they come first to last in the order.
        let succ = |block, nth| ir.succs(block).iter().nth_back(nth).copied();
        search.run([ir.entry(func)], succ);
        self.set_order(func, search);
        let order = std::mem::take(&mut self.orders[func].blocks);
        self.find_tree(ir, func, &order);
        self.orders[func].blocks = order;
        if ir.blocks(func).iter().any(|&block| ir.merge(block).is_some()) {
            search.run([ir.entry(func)], |block, nth| match (ir.merge(block), nth) {
                (None, _) => succ(block, nth),
                (Some(merge), 0) => Some(merge.block),
                (Some(merge), 1) => merge.continue_block.or(Some(merge.block)),
                (Some(_), _) => succ(block, nth - 2),
            });
            self.set_order(func, search);
            self.find_constructs(ir, func);
        }
        self.orders[func].revision = ir.revision(func);
    }

    fn set_order(&mut self, func: Func, search: &DepthFirst) {
        let order = &mut self.orders[func].blocks;
        order.clear();
        order.extend(search.postorder().iter().rev());
        for (position, &block) in (0..).zip(order.iter()) {
            self.nodes[block].position = position;
        }
    }

    fn find_tree(&mut self, ir: &Ir, func: Func, order: &[Block]) {
        let mut retreats = Vec::new();
        self.find_parents(ir, order, |pred, block| retreats.push((pred, block)));
        self.number_tree(func, order);
        // An edge back to a dominator changes nothing, so only an irreducible graph needs more rounds.
        if retreats.into_iter().any(|(pred, block)| !self.dominates(block, pred)) {
            while self.find_parents(ir, order, |_, _| {}) {}
            order.iter().for_each(|&block| self.nodes[block].size = 0);
            self.number_tree(func, order);
        }
    }

    /// One round, which says whether it has changed a parent. `retreat` is given each edge that goes against the order.
    fn find_parents(&mut self, ir: &Ir, order: &[Block], mut retreat: impl FnMut(Block, Block)) -> bool {
        let mut changed = false;
        for &block in &order[1..] {
            let parent = match *ir.preds(block) {
                [only] => Some(only),
                ref preds => {
                    let is_later = |&&pred: &&Block| (self.position(block)..u32::MAX).contains(&self.position(pred));
                    preds.iter().filter(is_later).for_each(|&pred| retreat(pred, block));
                    self.common_dominator(order[0], preds)
                }
            };
            changed |= std::mem::replace(&mut self.nodes[block].parent, parent) != parent;
        }
        changed
    }

    /// That of the blocks that have their place in the tree so far.
    fn common_dominator(&self, entry: Block, blocks: &[Block]) -> Option<Block> {
        let placed = blocks.iter().copied().filter(|&block| block == entry || self.parent(block).is_some());
        if blocks.len() <= 2 {
            return placed.reduce(|a, b| self.intersect(a, b));
        }
        // Deepest first, or a chain of exits to one block would cost its length squared.
        let mut placed: SmallVec<[Block; 8]> = placed.collect();
        placed.sort_unstable_by_key(|&block| std::cmp::Reverse(self.position(block)));
        placed.into_iter().reduce(|a, b| self.intersect(a, b))
    }

    fn intersect(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if self.position(a) > self.position(b) { &mut a } else { &mut b };
            *later = self.parent(*later).expect("only the entry has no parent, and it comes first");
        }
        a
    }

    fn number_tree(&mut self, func: Func, order: &[Block]) {
        for &block in order.iter().rev() {
            self.nodes[block].size += 1;
            if let Some(parent) = self.parent(block) {
                self.nodes[parent].size += self.nodes[block].size;
                // For now `number` is the distance from the end of the parent's descendants.
                self.nodes[block].number = self.nodes[parent].size;
            }
        }
        self.nodes[order[0]].number = 0;
        let tree = &mut self.orders[func].tree;
        tree.clear();
        tree.resize(order.len(), order[0]);
        for &block in order {
            if let Some(parent) = self.nodes[block].parent {
                let Dominance { number, size, depth, .. } = self.nodes[parent];
                let node = &mut self.nodes[block];
                (node.number, node.depth) = (number + size - node.number, depth + 1);
                tree[node.number as usize] = block;
            }
        }
    }

    fn find_constructs(&mut self, ir: &Ir, func: Func) {
        let mut open: Option<Block> = None;
        for &block in &self.orders[func].blocks {
            if let Some(header) = open.filter(|&header| ir.merge(header).is_some_and(|merge| merge.block == block)) {
                open = self.nodes[header].construct;
            }
            self.nodes[block].construct = open;
            if ir.merge(block).is_some() {
                open = Some(block);
            }
        }
    }
}

fn find_dominators(ir: Ir, mut dominators: Dominators) {
    ir.definitions().into_iter().for_each(|func| dominators.refresh(&ir, func));
}
