//! One function's instructions, between selection and text. Each register is written once, or by the copies of one phi.

mod coalesce;
mod liveness;
mod print;

use std::fmt::{self, Write};
use std::ops::Range;

use wavekiln_engine::Value;

pub use print::Printer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Predicate,
    B16,
    B32,
    B64,
}

impl Class {
    pub fn bits(self) -> u32 {
        [1, 16, 32, 64][self as usize]
    }

    /// Its bits, as the end of an opcode spells them.
    pub fn suffix(self) -> &'static str {
        ["1", "16", "32", "64"][self as usize]
    }

    /// Its type in PTX.
    pub fn name(self) -> &'static str {
        ["pred", "b16", "b32", "b64"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(u32),
    Int(i64),
    /// The bits of a float.
    Single(u32),
    Double(u64),
    /// A function or a global.
    Symbol(Value),
    /// A variable of the function's own, such as `%slot3`.
    Numbered(&'static str, u32),
    /// The constant part of an address, which is left out if it is zero.
    Offset(i32),
    Text(&'static str),
}

/// A line of text with a `$` for each operand.
#[derive(Clone)]
struct Line {
    template: Range<u32>,
    /// The registers that it writes come first.
    operands: Range<u32>,
    results: u32,
    /// It is one instruction, and may go if nothing reads its results.
    is_pure: bool,
    spelling: Spelling,
}

/// Which operands the template has a `$` for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    All,
    Sources,
    /// It is only an opcode, and they follow it as a list.
    List,
}

/// What a phi's register is given on an edge.
#[derive(Clone, Copy)]
pub struct Move {
    pub to: u32,
    pub from: Operand,
}

#[derive(Clone)]
pub struct Edge {
    /// The index of a block.
    pub target: usize,
    pub moves: Range<usize>,
}

/// How a block ends.
#[derive(Clone)]
pub enum Exit {
    /// With its last line.
    Leaves,
    Jump(Edge),
    /// A predicate, and where to go if it holds and if not.
    Branch(u32, [Edge; 2]),
}

impl Exit {
    fn edges(&self) -> &[Edge] {
        match self {
            Self::Leaves => &[],
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
        }
    }
}

struct Block {
    lines: Range<usize>,
    exit: Exit,
}

/// Keep it from one function to the next.
#[derive(Default)]
pub struct Code {
    classes: Vec<Class>,
    templates: String,
    operands: Vec<Operand>,
    lines: Vec<Line>,
    /// The lines that go before all others.
    prologue: Vec<Line>,
    blocks: Vec<Block>,
    pub moves: Vec<Move>,
}

impl Code {
    pub fn clear(&mut self) {
        self.classes.clear();
        self.templates.clear();
        self.operands.clear();
        self.lines.clear();
        self.prologue.clear();
        self.blocks.clear();
        self.moves.clear();
    }

    pub fn register(&mut self, class: Class) -> Operand {
        self.classes.push(class);
        Operand::Register(self.classes.len() as u32 - 1)
    }

    /// Appends `opcode result, sources...;`, and gives the new register.
    pub fn compute(&mut self, class: Class, opcode: fmt::Arguments, sources: &[Operand]) -> Operand {
        let result = self.register(class);
        self.push(opcode, &[result], sources, true);
        self.last_line().spelling = Spelling::List;
        result
    }

    /// Appends a line whose operands are these results and then these sources.
    #[inline]
    pub fn push(&mut self, template: fmt::Arguments, results: &[Operand], sources: &[Operand], is_pure: bool) {
        let (text, first) = (self.templates.len() as u32, self.operands.len() as u32);
        self.templates.write_fmt(template).expect("a string takes any text");
        results.iter().for_each(|&result| self.operands.push(result));
        sources.iter().for_each(|&source| self.operands.push(source));
        let (template, operands) = (text..self.templates.len() as u32, first..self.operands.len() as u32);
        self.lines.push(Line { template, operands, results: results.len() as u32, is_pure, spelling: Spelling::All });
    }

    /// Appends any number of instructions that write these results. They name these operands, results or not.
    pub fn push_text(&mut self, template: fmt::Arguments, results: &[Operand], mentions: &[Operand]) {
        self.push(template, results, mentions, false);
        self.last_line().spelling = Spelling::Sources;
    }

    fn last_line(&mut self) -> &mut Line {
        self.lines.last_mut().expect("a line was just added")
    }

    /// A mark for [`Self::move_to_prologue`].
    pub fn position(&self) -> usize {
        self.lines.len()
    }

    /// Moves the lines since a mark to the start of the function.
    pub fn move_to_prologue(&mut self, position: usize) {
        self.prologue.extend(self.lines.drain(position..));
    }

    pub fn end_block(&mut self, exit: Exit) {
        let start = self.blocks.last().map_or(0, |block| block.lines.end);
        self.blocks.push(Block { lines: start..self.lines.len(), exit });
    }

    /// Puts the prologue in the first block, once all have ended.
    pub fn finish(&mut self) {
        let added = self.prologue.len();
        self.lines.splice(..0, self.prologue.drain(..));
        self.blocks.iter_mut().for_each(|block| block.lines = block.lines.start + added..block.lines.end + added);
        self.blocks[0].lines.start = 0;
    }

    /// The results and the sources of a line.
    fn operands_of(&self, line: &Line) -> (&[Operand], &[Operand]) {
        self.operands[line.operands.start as usize..line.operands.end as usize].split_at(line.results as usize)
    }
}

/// The registers among some operands, as indices.
fn registers<'a>(operands: impl IntoIterator<Item = &'a Operand>) -> impl Iterator<Item = usize> {
    operands.into_iter().filter_map(|operand| match *operand {
        Operand::Register(register) => Some(register as usize),
        _ => None,
    })
}
