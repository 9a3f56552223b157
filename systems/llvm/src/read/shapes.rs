//! Most statements differ from an earlier one only in the names of their locals. Such a line is not parsed again: its
//! instruction is a copy of the earlier one, with other operands.
//!
//! So whatever parses a statement must call [`Shapes::spoil`] if it reads or changes the state of the function, or asks
//! more of a local than its type.

use memchr::memchr2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavekiln_engine::{Inst, Op, Value};

use super::Reader;
use super::lexer::{self, Kind, Token};

/// A longer line has no shape, so that a text with few line ends is not searched again and again.
const MAX_LINE: usize = 256;
const MAX_SHAPES: usize = 1 << 14;

#[derive(Default)]
pub struct Shapes<'t> {
    known: FxHashMap<Box<[u8]>, Model>,
    /// Whether the line at hand names its result, then the line without that name and those after its `%` signs; and
    /// the tokens that have those names.
    shape: Vec<u8>,
    names: Vec<Token<'t>>,
    /// Where it ends, unless it cannot serve as a model.
    end: Option<u32>,
    /// The locals that the parser has found in it.
    locals: Vec<Value>,
}

/// The instruction of the first line with a shape.
struct Model {
    inst: Inst,
    /// Which operand each name stands for.
    places: SmallVec<[usize; 2]>,
}

impl<'t> Shapes<'t> {
    /// Turns to the line from an offset on.
    fn scan(&mut self, text: &'t str, mut at: usize, has_result: bool) -> Option<()> {
        self.shape.clear();
        self.shape.push(has_result.into());
        self.names.clear();
        self.locals.clear();
        self.end = None;
        let line = &text.as_bytes()[..text.len().min(at + MAX_LINE)];
        loop {
            let mark = at + memchr2(b'%', b'\n', &line[at..])?;
            self.shape.extend_from_slice(&line[at..=mark]);
            if line[mark] == b'\n' {
                self.end = Some(mark as u32);
                return Some(());
            }
            at = Some(lexer::name_end(line, mark + 1)).filter(|&end| end > mark + 1)?;
            self.names.push(Token { kind: Kind::Local, offset: mark as u32, text: &text[mark..at] });
        }
    }

    /// Notes that the parser has taken a name for this value.
    #[inline]
    pub fn note_local(&mut self, value: Value) {
        self.locals.push(value);
    }

    /// Notes that the statement at hand means more than its text says, or does more than make its instruction.
    pub fn spoil(&mut self) {
        self.end = None;
    }
}

/// Whether no statement can go on with this token.
fn starts_statement(token: Token) -> bool {
    matches!(token.kind, Kind::Local | Kind::Label | Kind::DebugRecord)
        || matches!(token.text, "store" | "call" | "br" | "ret" | "tail" | "switch")
}

impl Reader<'_, '_, '_, '_> {
    /// Takes the statement that starts with this name for its result, if it has a known shape, and operands that are
    /// known and have the model's types.
    pub(super) fn known_instruction(&mut self, result: Option<Token>) -> Option<Inst> {
        let start = result.map_or(self.token.offset, |name| name.end()) as usize;
        if self.token.text == "br" {
            self.shapes.spoil();
            return None;
        }
        self.shapes.scan(self.text, start, result.is_some())?;
        let (model, end) = (self.shapes.known.get(&*self.shapes.shape)?, self.shapes.end?);
        let mut inst = model.inst.clone();
        for (&place, name) in model.places.iter().zip(&self.shapes.names) {
            let value = self.known_local(&name.text[1..])?;
            let like = std::mem::replace(&mut inst.operands[place], value);
            (self.editor.ty(value) == self.editor.ty(like)).then_some(())?;
        }
        self.token = Some(lexer::token_at(self.text, end)).filter(|&next| starts_statement(next))?;
        self.taken_to = end;
        Some(inst)
    }

    /// Makes the instruction just parsed the model for its shape, if it is all of its line and each name there is just
    /// one of its operands.
    pub(super) fn learn_shape(&mut self, inst: &Inst) {
        let Shapes { known, shape, names, end, locals } = &mut self.shapes;
        let rest = end.and_then(|end| self.text.get(self.taken_to as usize..end as usize));
        let is_whole_line = rest.is_some_and(|rest| rest.trim_ascii().is_empty());
        let is_plain = !inst.op.is_terminator() && !inst.op.is_debug() && inst.op != Op::Phi;
        if !is_whole_line || !is_plain || !self.expressions.is_empty() || locals.len() != names.len() {
            return;
        }
        let place_of = |&local: &Value| {
            let mut places = (0..inst.operands.len()).filter(|&place| inst.operands[place] == local);
            let is_named_once = locals.iter().filter(|&&other| other == local).count() == 1;
            places.next().filter(|_| places.next().is_none() && is_named_once)
        };
        let Some(places) = locals.iter().map(place_of).collect() else { return };
        if known.len() == MAX_SHAPES {
            known.clear();
        }
        known.insert(shape[..].into(), Model { inst: inst.clone(), places });
    }
}
