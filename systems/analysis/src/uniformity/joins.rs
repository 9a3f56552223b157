//! Where the lanes that a branch parts meet again: the ends of two disjoint paths from it.
//!
//! The paths are sought in a graph without cycles. Each back edge leads to a node *again* that follows its cycle and
//! leads on to all the cycle's exits, since a lane that goes round may leave by any. Each exit passes a node *leave*.
//! Paths that meet at *again* meet at the header; those that meet at *leave* have left in different iterations.
//!
//! Each side of the branch has a label, which spreads in topological order; a node that gets two is a join and starts
//! its own. A label skips all that its node dominates, and the search ends when one node is left.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use wavekiln_engine::{Block, Cycles, Dominators, Func, Ir, SideTable};

/// One place where lanes meet.
#[derive(Clone, Copy)]
pub(super) enum Meeting {
    /// They come to the block by different edges.
    At(Block),
    /// They leave the cycle with this header in different iterations.
    After(Block),
}

#[derive(Clone, Copy)]
enum Kind {
    Block(Block),
    Again(Block),
    Leave { cycle: Block, target: Block, edges: u32 },
}

/// A node's index, which is also its place in the topological order.
type Id = usize;

struct Node {
    kind: Kind,
    /// `None` for the entry, and for a node that no path reaches.
    dominator: Option<Id>,
    frontier: SmallVec<[Id; 2]>,
    /// For a block, where its edges lead.
    succs: SmallVec<[Id; 2]>,
}

/// The graph of one function, built when its first divergent branch is found.
#[derive(Default)]
pub(super) struct Joins {
    nodes: Vec<Node>,
    blocks: SideTable<Block, Id>,
    agains: SideTable<Block, Id>,
}

impl Joins {
    /// Forgets the last function.
    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    /// Adds to `meetings` those of the branch that ends `block`, and says how many steps that took.
    pub fn find(
        &mut self,
        ir: &Ir,
        dominators: &Dominators,
        cycles: &Cycles,
        block: Block,
        meetings: &mut Vec<Meeting>,
    ) -> usize {
        if let Some(func) = ir.owner(block).filter(|_| self.nodes.is_empty()) {
            self.build(ir, dominators, cycles, func);
        }
        let Some(start) = self.blocks.get(block) else { return 0 };
        // An edge's label is beyond all nodes, so that it differs from that of a join at its end.
        let edges = self.nodes[start].succs.iter().zip(self.nodes.len()..);
        let mut pending: BTreeMap<Id, usize> = edges.map(|(&succ, label)| (succ, label)).collect();
        let mut steps = 0;
        while pending.len() > 1
            && let Some((node, label)) = pending.pop_first()
        {
            steps += 1 + self.nodes[node].frontier.len();
            for &next in &self.nodes[node].frontier {
                let known = pending.entry(next).or_insert(label);
                if *known != label && std::mem::replace(known, next) != next {
                    self.report(next, meetings);
                }
            }
        }
        steps
    }

    fn report(&self, join: Id, meetings: &mut Vec<Meeting>) {
        match self.nodes[join].kind {
            Kind::Block(block) | Kind::Again(block) => meetings.push(Meeting::At(block)),
            Kind::Leave { cycle, target, edges } => {
                meetings.push(Meeting::After(cycle));
                meetings.extend((edges > 1).then_some(Meeting::At(target)));
            }
        }
    }

    fn build(&mut self, ir: &Ir, dominators: &Dominators, cycles: &Cycles, func: Func) {
        self.blocks.clear();
        self.agains.clear();
        let mut open: Vec<Block> = Vec::new();
        for &block in cycles.order(func).iter().filter(|&&block| dominators.is_reachable(block)) {
            while let Some(header) = open.pop_if(|&mut header| !cycles.contains(header, block)) {
                self.add_again(ir, cycles, header);
            }
            let is_forward = |&pred: &Block| !cycles.contains(block, pred);
            let id =
                self.add_target(cycles, Kind::Block(block), block, ir.preds(block).iter().copied().filter(is_forward));
            self.blocks.insert(block, id);
            open.extend(cycles.is_header(block).then_some(block));
        }
        open.into_iter().rev().for_each(|header| self.add_again(ir, cycles, header));
    }

    fn add_again(&mut self, ir: &Ir, cycles: &Cycles, header: Block) {
        let latches = ir.preds(header).iter().copied().filter(|&pred| cycles.contains(header, pred));
        let id = self.add_target(cycles, Kind::Again(header), header, latches);
        if self.nodes[id].dominator.is_some() {
            self.agains.insert(header, id);
        }
    }

    /// Adds the node that the edges from `sources` to `target` lead to, after a node for each cycle that they leave.
    fn add_target(&mut self, cycles: &Cycles, kind: Kind, target: Block, sources: impl Iterator<Item = Block>) -> Id {
        let left = |source| {
            let around = std::iter::successors(cycles.innermost(source), |&header| cycles.outer(header));
            around.take_while(|&header| !cycles.contains(header, target))
        };
        let mut edges: SmallVec<[_; 4]> =
            sources.filter_map(|source| Some((left(source).last(), self.blocks.get(source)?, source))).collect();
        edges.sort_unstable();
        let (mut preds, mut direct) = (SmallVec::new(), SmallVec::<[Id; 4]>::new());
        for group in edges.chunk_by(|a, b| a.0 == b.0) {
            let sources = group.iter().map(|edge| edge.1);
            let Some(cycle) = group[0].0 else {
                direct.extend(sources);
                continue;
            };
            let agains = group.iter().flat_map(|edge| left(edge.2)).filter_map(|header| self.agains.get(header));
            let kind = Kind::Leave { cycle, target, edges: group.len() as u32 };
            let leave = self.add(kind, sources.clone().chain(agains).collect());
            sources.for_each(|source| self.nodes[source].succs.push(leave));
            preds.push(leave);
        }
        preds.extend(direct.iter().copied());
        let id = self.add(kind, preds);
        direct.into_iter().for_each(|source| self.nodes[source].succs.push(id));
        id
    }

    /// Adds a node after all its predecessors, with its dominator, and enters it in the frontiers that it is part of.
    fn add(&mut self, kind: Kind, mut preds: SmallVec<[Id; 2]>) -> Id {
        let id = self.nodes.len();
        // Deepest first, or a chain of exits to one block would cost its length squared.
        preds.sort_unstable_by(|a, b| b.cmp(a));
        preds.dedup();
        let dominator = preds.iter().copied().reduce(|a, b| self.common_dominator(a, b));
        for &pred in &preds {
            let mut runner = Some(pred);
            while let Some(node) = runner.filter(|_| runner != dominator).map(|runner| &mut self.nodes[runner])
                && node.frontier.last() != Some(&id)
            {
                node.frontier.push(id);
                runner = node.dominator;
            }
        }
        self.nodes.push(Node { kind, dominator, frontier: SmallVec::new(), succs: SmallVec::new() });
        id
    }

    fn common_dominator(&self, mut a: Id, mut b: Id) -> Id {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.nodes[*later].dominator.expect("only the entry has no dominator, and it comes first");
        }
        a
    }
}
