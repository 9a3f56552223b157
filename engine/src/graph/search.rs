//! Depth-first search of blocks, without recursion.

use crate::{Block, SideTable};

/// One search and its results. Keep it in a `Local`.
#[derive(Default)]
pub struct DepthFirst {
    /// The numbers in preorder of a block and of the first block after its descendants.
    spans: SideTable<Block, (u32, u32)>,
    stack: Vec<(Block, usize)>,
    preorder: Vec<Block>,
    postorder: Vec<Block>,
}

impl DepthFirst {
    /// Searches from `roots`. `child(block, n)` is the block's `n`th child.
    pub fn run(&mut self, roots: impl IntoIterator<Item = Block>, child: impl Fn(Block, usize) -> Option<Block>) {
        self.spans.clear();
        self.preorder.clear();
        self.postorder.clear();
        for root in roots {
            self.enter(root);
            while let Some((block, next)) = self.stack.last_mut() {
                let block = *block;
                *next += 1;
                match child(block, *next - 1) {
                    Some(child) => self.enter(child),
                    None => self.leave(block),
                }
            }
        }
    }

    #[inline]
    fn enter(&mut self, block: Block) {
        if !self.spans.contains(block) {
            self.spans.insert(block, (self.preorder.len() as u32, u32::MAX));
            self.preorder.push(block);
            self.stack.push((block, 0));
        }
    }

    #[inline]
    fn leave(&mut self, block: Block) {
        self.stack.pop();
        self.postorder.push(block);
        self.spans.entry(block, (0, 0)).1 = self.preorder.len() as u32;
    }

    /// Whether the search came to the block.
    pub fn reached(&self, block: Block) -> bool {
        self.spans.contains(block)
    }

    /// Whether the search came to `block` by way of `ancestor`, or they are one.
    pub fn is_descendant(&self, block: Block, ancestor: Block) -> bool {
        let spans = self.spans.get(block).zip(self.spans.get(ancestor));
        spans.is_some_and(|((number, _), (start, end))| (start..end).contains(&number))
    }

    /// The blocks as they were entered.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// The blocks as they were left.
    pub fn postorder(&self) -> &[Block] {
        &self.postorder
    }
}
