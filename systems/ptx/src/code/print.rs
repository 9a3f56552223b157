//! A function's body as text. Registers are numbered as they first appear.

use std::fmt::Write;
use std::ops::Range;

use smallvec::SmallVec;

use super::coalesce::Coalescer;
use super::{Class, Code, Edge, Exit, Move, Operand, Spelling};
use crate::module::Names;

const PREFIXES: [(Class, &str); 4] =
    [(Class::Predicate, "%p"), (Class::B16, "%rs"), (Class::B32, "%r"), (Class::B64, "%rd")];

type Moves = SmallVec<[Move; 8]>;

#[derive(Default)]
pub struct Printer {
    coalescer: Coalescer,
    /// For each register, where the body first names it.
    names_at: Vec<Range<u32>>,
    body: String,
}

impl Printer {
    pub fn print(&mut self, code: &mut Code, names: &Names, out: &mut String) {
        code.finish();
        self.coalescer.run(code);
        self.names_at.clear();
        self.body.clear();
        let mut text = Text { printer: self, code, names, counts: [0; 4] };
        (0..text.code.blocks.len()).for_each(|block| text.block(block));
        let counts = text.counts;
        out.push_str("{\n");
        for ((class, prefix), count) in PREFIXES.into_iter().zip(counts).filter(|&(_, count)| count > 0) {
            _ = writeln!(out, "\t.reg .{} {prefix}<{}>;", class.name(), count + 1);
        }
        out.extend([&self.body, "}\n"]);
    }
}

struct Text<'a> {
    printer: &'a mut Printer,
    code: &'a mut Code,
    names: &'a Names,
    counts: [u32; 4],
}

impl Text<'_> {
    fn block(&mut self, block: usize) {
        if block > 0 {
            self.label(Operand::Numbered("%L", block as u32));
        }
        let templates = std::mem::take(&mut self.code.templates);
        let operands = std::mem::take(&mut self.code.operands);
        for index in self.code.blocks[block].lines.clone() {
            if self.printer.coalescer.liveness.is_needed[index] {
                let line = &self.code.lines[index];
                let [template, own] =
                    [&line.template, &line.operands].map(|range| range.start as usize..range.end as usize);
                let (template, operands) = (&templates[template], &operands[own]);
                match line.spelling {
                    Spelling::All => self.line(template, operands),
                    Spelling::Sources => self.line(template, &operands[line.results as usize..]),
                    Spelling::List => self.instruction(template, operands),
                }
            }
        }
        (self.code.templates, self.code.operands) = (templates, operands);
        match self.code.blocks[block].exit.clone() {
            Exit::Leaves => {}
            Exit::Jump(edge) => self.follow(&edge, Some(block + 1)),
            Exit::Branch(condition, edges) => self.branch(block, condition, edges),
        }
    }

    /// One edge is the branch's own, and the other comes after it. The moves of the first go before the branch if
    /// they overwrite nothing; if neither edge's can, it leads to a label of its own.
    fn branch(&mut self, block: usize, condition: u32, edges: [Edge; 2]) {
        let (end, first_choice) = (self.code.end_of(block), usize::from(edges[0].target == block + 1));
        let is_harmless = |&side: &usize| {
            let moves = self.moves(&edges[side]);
            moves.iter().all(|copy| !self.printer.coalescer.is_live(copy.to as usize, end))
        };
        let direct = [first_choice, 1 - first_choice].into_iter().find(is_harmless);
        let side = direct.unwrap_or(1 - first_choice);
        let (taken, other, aside) = (&edges[side], &edges[1 - side], Operand::Numbered("%E", block as u32));
        let template = ["@$ bra $;", "@!$ bra $;"][side];
        if direct.is_some() {
            self.copy(taken);
            self.line(template, &[Operand::Register(condition), Operand::Numbered("%L", taken.target as u32)]);
            return self.follow(other, Some(block + 1));
        }
        self.line(template, &[Operand::Register(condition), aside]);
        self.follow(other, None);
        self.label(aside);
        self.follow(taken, Some(block + 1));
    }

    fn follow(&mut self, edge: &Edge, next: Option<usize>) {
        self.copy(edge);
        if Some(edge.target) != next {
            self.line("bra $;", &[Operand::Numbered("%L", edge.target as u32)]);
        }
    }

    /// The moves of an edge that coalescing has left, between the registers that remain.
    fn moves(&mut self, edge: &Edge) -> Moves {
        let mut root = |register: u32| self.printer.coalescer.root(register as usize) as u32;
        let renamed = self.code.moves[edge.moves.clone()].iter().map(|copy| match copy.from {
            Operand::Register(from) => Move { to: root(copy.to), from: Operand::Register(root(from)) },
            from => Move { to: root(copy.to), from },
        });
        renamed.filter(|copy| copy.from != Operand::Register(copy.to)).collect()
    }

    /// All moves of an edge happen at once, so a source that an earlier one overwrites is saved first.
    fn copy(&mut self, edge: &Edge) {
        if edge.moves.is_empty() {
            return;
        }
        let mut moves = self.moves(edge);
        let mut written: SmallVec<[(u32, usize); 8]> =
            moves.iter().enumerate().map(|(index, copy)| (copy.to, index)).collect();
        written.sort_unstable();
        for (index, copy) in moves.iter_mut().enumerate() {
            if let Operand::Register(from) = copy.from
                && written.binary_search_by_key(&from, |entry| entry.0).is_ok_and(|found| written[found].1 < index)
            {
                let saved = self.code.register(self.code.classes[from as usize]);
                self.mov(saved, std::mem::replace(&mut copy.from, saved), from);
            }
        }
        moves.iter().for_each(|copy| self.mov(Operand::Register(copy.to), copy.from, copy.to));
    }

    fn mov(&mut self, to: Operand, from: Operand, like: u32) {
        self.line("mov.$ $, $;", &[Operand::Text(self.code.classes[like as usize].name()), to, from]);
    }

    fn label(&mut self, label: Operand) {
        self.operand(label);
        self.printer.body.push_str(":\n");
    }

    fn instruction(&mut self, opcode: &str, operands: &[Operand]) {
        self.printer.body.push('\t');
        self.printer.body.push_str(opcode);
        for &operand in operands {
            self.printer.body.push(' ');
            self.operand(operand);
            self.printer.body.push(',');
        }
        self.printer.body.pop();
        self.printer.body.push_str(";\n");
    }

    fn line(&mut self, template: &str, operands: &[Operand]) {
        self.printer.body.push('\t');
        let (mut start, mut operands) = (0, operands.iter());
        for (at, _) in template.bytes().enumerate().filter(|&(_, byte)| byte == b'$') {
            self.printer.body.push_str(&template[start..at]);
            self.operand(*operands.next().expect("a line has an operand for each `$`"));
            start = at + 1;
        }
        self.printer.body.push_str(&template[start..]);
        self.printer.body.push('\n');
    }

    #[inline]
    fn operand(&mut self, operand: Operand) {
        let (prefix, number) = match operand {
            Operand::Register(register) => return self.register(register as usize),
            Operand::Numbered(prefix, number) => (prefix, number.into()),
            Operand::Int(number) => ("", number),
            Operand::Offset(0) => return,
            Operand::Offset(bytes) => ("+", bytes.into()),
            Operand::Single(bits) => return self.printer.body.push_str(&format!("0f{bits:08X}")),
            Operand::Double(bits) => return self.printer.body.push_str(&format!("0d{bits:016X}")),
            Operand::Symbol(address) => return self.printer.body.push_str(self.names.of(address)),
            Operand::Text(text) => return self.printer.body.push_str(text),
        };
        self.printer.body.extend([prefix, itoa::Buffer::new().format(number)]);
    }

    /// A register's name is spelled when it first appears.
    #[inline]
    fn register(&mut self, register: usize) {
        let (root, class) = (self.printer.coalescer.root(register), self.code.classes[register] as usize);
        let Printer { names_at, body, .. } = &mut *self.printer;
        if root >= names_at.len() {
            names_at.resize(self.code.classes.len(), 0..0);
        }
        let Range { start, end } = names_at[root];
        if start < end {
            return body.extend_from_within(start as usize..end as usize);
        }
        self.counts[class] += 1;
        let start = body.len() as u32;
        body.extend([PREFIXES[class].1, itoa::Buffer::new().format(self.counts[class])]);
        names_at[root] = start..body.len() as u32;
    }
}
