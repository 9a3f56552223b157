//! Cycles: loops, and the irreducible regions that have several entries. A cycle is known by its header.
//!
//! A loop with a merge block extends to that block, so its break paths are part of it. Otherwise a cycle is the
//! blocks that reach a back edge of a depth-first search, as in Havlak's algorithm.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::{DOMINATORS, DepthFirst, Dominators};
use crate::store::Column;
use crate::{Block, Func, Ir, Keeps, Pass, SideTable, system};

/// Computes what [`Cycles`] reads.
pub const CYCLES: Pass =
    Pass::analysis("cycles", "find the loops and how they nest", Keeps::CFG, || system(find_cycles))
        .needs(&[DOMINATORS]);

/// A block's place among the cycles.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Nesting {
    /// The innermost cycle around it, other than the one that it heads.
    pub outer: Option<Block>,
    /// Its index in [`CycleForest::blocks`].
    pub position: u32,
    /// How many blocks the cycle that it heads has; 0 if it heads none.
    pub size: u32,
    /// The cycle that it heads has other entries too.
    pub irreducible: bool,
}

/// A function's blocks, in an order that keeps each cycle together.
#[derive(Component, Debug, Default)]
pub struct CycleForest {
    /// The blocks.
    pub blocks: Vec<Block>,
    /// The revision of the graph that this describes.
    pub revision: u64,
}

/// The cycles, for a pass that needs [`CYCLES`]. They describe the graph as the pass found it.
#[derive(SystemParam)]
pub struct Cycles<'w, 's> {
    nodes: Column<'w, 's, Nesting>,
    forests: Column<'w, 's, CycleForest>,
    scratch: Local<'s, Scratch>,
}

/// The tables that finding cycles reuses.
#[derive(Default)]
pub struct Scratch {
    search: DepthFirst,
    tops: SideTable<Block, Block>,
    cursors: SideTable<Block, u32>,
}

impl Cycles<'_, '_> {
    /// The blocks, each after its dominators, and those of a cycle together after its header.
    #[inline]
    pub fn order(&self, func: Func) -> &[Block] {
        &self.forests[func].blocks
    }

    /// The block's index in [`Self::order`].
    #[inline]
    pub fn position(&self, block: Block) -> u32 {
        self.nodes[block].position
    }

    /// Whether the block heads a cycle.
    #[inline]
    pub fn is_header(&self, block: Block) -> bool {
        self.nodes[block].size > 0
    }

    /// Whether the cycle can be entered elsewhere than at its header.
    pub fn is_irreducible(&self, header: Block) -> bool {
        self.nodes[header].irreducible
    }

    /// The innermost cycle that the block is in.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Block> {
        if self.is_header(block) { Some(block) } else { self.nodes[block].outer }
    }

    /// The cycle around a cycle.
    pub fn outer(&self, header: Block) -> Option<Block> {
        self.nodes[header].outer
    }

    /// Whether the block is in the cycle, at any depth.
    #[inline]
    pub fn contains(&self, header: Block, block: Block) -> bool {
        self.position(block).wrapping_sub(self.position(header)) < self.nodes[header].size
    }

    /// The blocks of a cycle, the header first.
    pub fn blocks(&self, func: Func, header: Block) -> &[Block] {
        &self.order(func)[self.position(header) as usize..][..self.nodes[header].size as usize]
    }

    /// Catches up with a pass's own edits of the graph, once the dominators have.
    pub fn refresh(&mut self, ir: &Ir, dominators: &Dominators, func: Func) {
        if self.forests.get(func).is_some_and(|forest| forest.revision == ir.revision(func)) {
            return;
        }
        for &block in ir.blocks(func) {
            self.nodes[block] = Nesting { position: u32::MAX, ..Nesting::default() };
        }
        let mut scratch = std::mem::take(&mut *self.scratch);
        let goes_back =
            |&block| ir.succs(block).iter().any(|&succ| dominators.position(succ) <= dominators.position(block));
        if ir.target().is_structured() {
            self.nest_constructs(ir, dominators, func);
        } else if dominators.order(func).iter().any(goes_back) {
            self.nest_back_edges(ir, func, &mut scratch.search, &mut scratch.tops);
        }
        self.arrange(func, dominators.order(func), &mut scratch.cursors);
        self.forests[func].revision = ir.revision(func);
        *self.scratch = scratch;
    }

    fn nest_constructs(&mut self, ir: &Ir, dominators: &Dominators, func: Func) {
        for &block in dominators.order(func) {
            self.nodes[block].outer = dominators.construct(block).and_then(|header| self.innermost(header));
            self.nodes[block].size = ir.merge(block).is_some_and(|merge| merge.is_loop()).into();
        }
    }

    fn nest_back_edges(&mut self, ir: &Ir, func: Func, search: &mut DepthFirst, tops: &mut SideTable<Block, Block>) {
        search.run([ir.entry(func)], |block, nth| ir.succs(block).iter().rev().nth(nth).copied());
        tops.clear();
        let mut work = Vec::new();
        // The blocks outside each irreducible cycle that enter it at the side. They may be inside an outer one.
        let mut side_entries: Vec<(Block, Block)> = Vec::new();
        for &header in search.preorder().iter().rev() {
            work.extend(ir.preds(header).iter().filter(|&&pred| search.is_descendant(pred, header)));
            self.nodes[header].size = (!work.is_empty()).into();
            while let Some(block) = work.pop() {
                let top = outermost(tops, block);
                if top == header {
                    continue;
                }
                self.nodes[top].outer = Some(header);
                tops.insert(top, header);
                let mut entering = Vec::new();
                if self.nodes[top].irreducible {
                    entering.extend(side_entries.extract_if(.., |entry| entry.0 == top).map(|entry| entry.1));
                }
                for &pred in ir.preds(top).iter().chain(&entering).filter(|&&pred| search.reached(pred)) {
                    if search.is_descendant(pred, header) {
                        work.push(pred);
                    } else {
                        self.nodes[header].irreducible = true;
                        side_entries.push((header, pred));
                    }
                }
            }
        }
    }

    fn arrange(&mut self, func: Func, order: &[Block], cursors: &mut SideTable<Block, u32>) {
        for &block in order.iter().rev() {
            if let Some(outer) = self.nodes[block].outer {
                self.nodes[outer].size += self.nodes[block].size.max(1);
            }
        }
        let arranged = &mut self.forests[func].blocks;
        arranged.clear();
        arranged.extend(order);
        let mut top_cursor = 0;
        for &block in order {
            let Nesting { outer, size, .. } = self.nodes[block];
            let position = outer.and_then(|outer| cursors.get(outer)).unwrap_or(top_cursor);
            match outer {
                Some(outer) => _ = cursors.insert(outer, position + size.max(1)),
                None => top_cursor += size.max(1),
            }
            cursors.insert(block, position + 1);
            self.nodes[block].position = position;
            arranged[position as usize] = block;
        }
    }
}

/// The header of the outermost cycle found so far around the block, or else the block.
fn outermost(tops: &mut SideTable<Block, Block>, mut block: Block) -> Block {
    while let Some(above) = tops.get(block) {
        let higher = tops.get(above).unwrap_or(above);
        tops.insert(block, higher);
        block = higher;
    }
    block
}

fn find_cycles(ir: Ir, dominators: Dominators, mut cycles: Cycles) {
    ir.definitions().into_iter().for_each(|func| cycles.refresh(&ir, &dominators, func));
}
