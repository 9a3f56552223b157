//! Which lines are needed, and where the registers that phis copy between are live.
//!
//! Positions count through the text. A line reads at an even one and writes at the next, and a block has one more at
//! each end: for its phis, and for its branch and the moves on its edges.

use smallvec::SmallVec;

use super::{Code, Exit, registers};

/// A register that is live in more blocks than this is taken to be live everywhere, which keeps the cost linear.
const MAX_BLOCKS: usize = 512;

/// Sorted, disjoint and inclusive.
pub type Spans = SmallVec<[(u32, u32); 2]>;

#[derive(Clone, Copy, Default)]
struct Site {
    block: usize,
    position: u32,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    is_read: bool,
    /// A move reads or writes it.
    is_moved: bool,
    definition: Site,
    /// The last of its uses, if it is moved.
    last_use: Option<u32>,
}

#[derive(Default)]
pub struct Liveness {
    facts: Vec<Facts>,
    /// For each line.
    pub is_needed: Vec<bool>,
    /// For each register; empty unless a move reads or writes it.
    pub spans: Vec<Spans>,
    /// Each with the use of the same register before it.
    uses: Vec<(Site, Option<u32>)>,
    /// Each edge as its target and its source, sorted.
    edges: Vec<(usize, usize)>,
    /// For each block, the last register that was found live at its end.
    live_out: Vec<usize>,
}

impl Code {
    fn start_of(&self, block: usize) -> u32 {
        2 * (self.blocks[block].lines.start + 2 * block) as u32
    }

    pub(super) fn end_of(&self, block: usize) -> u32 {
        2 * (self.blocks[block].lines.end + 2 * block + 1) as u32
    }
}

impl Liveness {
    pub fn find(&mut self, code: &Code) {
        reset(&mut self.facts, code.classes.len(), Facts::default());
        reset(&mut self.is_needed, code.lines.len(), false);
        self.spans.clear();
        self.spans.resize_with(if code.moves.is_empty() { 0 } else { code.classes.len() }, Spans::new);
        reset(&mut self.live_out, code.blocks.len(), usize::MAX);
        self.uses.clear();
        self.edges.clear();
        self.scan_edges(code);
        (0..code.blocks.len()).rev().for_each(|block| self.scan_lines(code, block));

        for register in 0..self.spans.len() {
            if self.facts[register].is_moved {
                self.spans[register] = self.trace(code, register);
            }
        }
    }

    fn scan_edges(&mut self, code: &Code) {
        for (index, block) in code.blocks.iter().enumerate() {
            for edge in block.exit.edges() {
                self.edges.push((edge.target, index));
                let start = Site { block: edge.target, position: code.start_of(edge.target) };
                for copy in &code.moves[edge.moves.clone()] {
                    // A phi that nothing reads is still written, so it is live where its block starts.
                    (self.facts[copy.to as usize].is_moved, self.facts[copy.to as usize].definition) = (true, start);
                    self.read(copy.to as usize, start);
                    for from in registers([&copy.from]) {
                        self.facts[from].is_moved = true;
                        self.read(from, Site { block: index, position: code.end_of(index) });
                    }
                }
            }
        }
        self.edges.sort_unstable();
    }

    /// Apart from moves, every use follows its definition in the text, so one walk backwards finds all dead lines.
    fn scan_lines(&mut self, code: &Code, block: usize) {
        if let Exit::Branch(condition, _) = code.blocks[block].exit {
            self.read(condition as usize, Site { block, position: code.end_of(block) });
        }
        for index in code.blocks[block].lines.clone().rev() {
            let (line, position) = (&code.lines[index], 2 * (index + 2 * block + 1) as u32);
            let (results, sources) = code.operands_of(line);
            if line.is_pure && !registers(results).any(|result| self.facts[result].is_read) {
                continue;
            }
            self.is_needed[index] = true;
            // Several instructions may write a result before they have read all sources.
            let definition = Site { block, position: position + u32::from(line.is_pure) };
            registers(results).for_each(|result| self.facts[result].definition = definition);
            registers(sources).for_each(|source| self.read(source, Site { block, position }));
        }
    }

    fn read(&mut self, register: usize, site: Site) {
        let facts = &mut self.facts[register];
        facts.is_read = true;
        if facts.is_moved {
            self.uses.push((site, facts.last_use.replace(self.uses.len() as u32)));
        }
    }

    /// Walks back from each use to the definition.
    fn trace(&mut self, code: &Code, register: usize) -> Spans {
        let (definition, mut spans) = (self.facts[register].definition, Spans::new());
        let uses = std::iter::successors(self.facts[register].last_use, |&index| self.uses[index as usize].1);
        let (mut work, mut blocks) = (SmallVec::<[Site; 8]>::new(), 0);
        uses.for_each(|index| work.push(self.uses[index as usize].0));
        while let Some(Site { block, position }) = work.pop() {
            if block == definition.block {
                spans.push((definition.position, position));
                continue;
            }
            spans.push((code.start_of(block), position));
            let first = self.edges.partition_point(|edge| edge.0 < block);
            for &(_, pred) in self.edges[first..].iter().take_while(|edge| edge.0 == block) {
                blocks += 1;
                if blocks > MAX_BLOCKS {
                    return Spans::from_elem((0, u32::MAX), 1);
                }
                if std::mem::replace(&mut self.live_out[pred], register) != register {
                    work.push(Site { block: pred, position: code.end_of(pred) });
                }
            }
        }
        spans.sort_unstable();
        // A span that ends a block joins one that starts the next.
        spans.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 2;
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        spans
    }
}

fn reset<T: Clone>(table: &mut Vec<T>, length: usize, value: T) {
    table.clear();
    table.resize(length, value);
}
