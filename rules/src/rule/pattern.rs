//! The s-expressions on the two sides of a rule.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use wavekiln_engine::Op;

static OPERATIONS: LazyLock<FxHashMap<&str, Op>> =
    LazyLock::new(|| Op::ALL.iter().map(|&op| (op.name(), op)).collect());

/// A variable, by its letter. `?a` and `#a` are the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var(u8);

impl Var {
    #[inline]
    pub fn named(name: &str) -> Self {
        Self(name.as_bytes()[1])
    }
}

#[derive(Clone, Debug)]
pub enum Pattern {
    /// `?x`: any value.
    Any(Var),
    /// `#c`: a constant.
    Constant(Var),
    /// `1`, `-0.0`, `true`: that number in every lane, as the type that its place calls for.
    Number(f64),
    /// `width`: the number of bits in a lane of the type that its place calls for.
    Width,
    /// `(op a b)`. `(op:?x a)` names the result on the left, and gives it the type of `?x` on the right.
    /// `(splat a)` is a construct with `a` in every lane, which the rules see as having one operand.
    Apply { op: Op, like: Option<Var>, operands: Vec<Pattern> },
}

impl Pattern {
    /// Reads a pattern, with the words of `variant` for `$f`, `$g` and `$h`. Panics on a mistake in the text, which
    /// is part of the program.
    pub fn parse(text: &str, variant: &str) -> Self {
        let mut parser = Parser { rest: text, variant };
        parser.pattern().filter(|_| parser.rest.is_empty()).unwrap_or_else(|| panic!("`{text}` is not a pattern"))
    }

    /// The operation that a left side starts with, found without reading the rest.
    pub fn root(text: &str, variant: &str) -> Op {
        let op = text.strip_prefix('(').and_then(|rest| Parser { rest, variant }.operation());
        op.unwrap_or_else(|| panic!("`{text}` does not start with an operation"))
    }
}

struct Parser<'a> {
    rest: &'a str,
    variant: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_ascii_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_ascii_start();
        let word;
        (word, self.rest) = text.split_at(text.find([' ', '\n', ')', ':']).unwrap_or(text.len()));
        match ["$f", "$g", "$h"].iter().position(|&slot| slot == word) {
            Some(slot) => self.variant.split(' ').nth(slot),
            None => Some(word),
        }
    }

    fn pattern(&mut self) -> Option<Pattern> {
        if self.eat('(') {
            return self.application();
        }
        let word = self.word()?;
        Some(match word.as_bytes() {
            [b'?', _] => Pattern::Any(Var::named(word)),
            [b'#', _] => Pattern::Constant(Var::named(word)),
            b"width" => Pattern::Width,
            b"false" => Pattern::Number(0.0),
            b"true" => Pattern::Number(1.0),
            _ => Pattern::Number(word.parse().ok()?),
        })
    }

    fn operation(&mut self) -> Option<Op> {
        match self.word()? {
            "splat" => Some(Op::Construct),
            name => OPERATIONS.get(name).copied(),
        }
    }

    fn application(&mut self) -> Option<Pattern> {
        let op = self.operation()?;
        let like = if self.eat(':') { Some(Var::named(self.word()?)) } else { None };
        let mut operands = Vec::new();
        while !self.eat(')') {
            operands.push(self.pattern()?);
        }
        Some(Pattern::Apply { op, like, operands })
    }
}
