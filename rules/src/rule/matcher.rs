//! Finds a rule's left side, in the IR or in an e-graph.
//!
//! A pattern is compiled to a list of checks on registers, and a match is a backtracking walk down that list. It tries
//! both orders of commuting operands, so no rule for commutativity is needed.

use arrayvec::ArrayVec;
use wavekiln_engine::{Flags, Form, Op};

use super::pattern::{Pattern, Var};
use super::{Bindings, Context, Rule};
use crate::facts::Facts;

/// The most nodes, leaves included, that a left side may have.
const REGISTERS: usize = 12;

pub type Operands<T> = ArrayVec<T, 4>;

/// What the matcher walks.
pub trait Graph {
    /// A set of equal expressions.
    type Class: Copy + Eq;

    /// The flags and operands of the `nth` expression in the class that applies `op`.
    fn node(&self, class: Self::Class, op: Op, nth: usize) -> Option<(Flags, Operands<Self::Class>)>;
    /// `None` if the class is not made of numbers.
    fn facts(&self, class: Self::Class) -> Option<Facts>;
    fn is_constant(&self, class: Self::Class) -> bool;
}

/// The flags that have a bearing on an operation's result. The others neither license a rule nor hinder it.
pub fn bearing_flags(op: Op) -> Flags {
    match (op, op.form()) {
        (Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Neg, _) => Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP,
        (Op::UDiv | Op::SDiv | Op::LShr | Op::AShr, _) => Flags::EXACT,
        (Op::Or, _) => Flags::DISJOINT,
        (Op::ZExt, _) => Flags::NON_NEGATIVE,
        (Op::FNeg | Op::FAbs | Op::Transpose | Op::Any | Op::All, _) => Flags::empty(),
        (Op::FConvert, _) | (_, Form::Float(_) | Form::FloatCompare(_) | Form::Linear) => Flags::FAST_MATH,
        _ => Flags::empty(),
    }
}

/// The flags that a licence may ask of an operation. A select computes nothing, but says what its result may be.
pub fn licensing_flags(op: Op) -> Flags {
    if op == Op::Select { Flags::NO_NANS | Flags::NO_SIGNED_ZEROS } else { bearing_flags(op) }
}

#[derive(Clone, Copy, Debug)]
enum Check {
    /// It applies `op`, and the operands go into the registers from `first` on.
    Applies {
        op: Op,
        first: usize,
        count: usize,
    },
    Equals {
        register: usize,
    },
    IsConstant,
    IsNumber(f64),
}

/// One variant of a rule, ready to match.
#[derive(Debug)]
pub struct Instance {
    pub rule: &'static Rule,
    pub from: Pattern,
    pub to: Pattern,
    checks: Vec<(usize, Check)>,
    variables: Vec<(Var, usize)>,
    registers: usize,
}

/// A match whose licence and guards hold.
#[derive(Clone)]
pub struct Found<'a, Class> {
    pub instance: &'a Instance,
    pub bindings: Bindings,
    /// The flags that all matched operations agree on.
    pub flags: Flags,
    registers: [Class; REGISTERS],
}

impl<Class: Copy> Found<'_, Class> {
    pub fn root(&self) -> Class {
        self.registers[0]
    }

    /// What a variable of the left side stands for.
    pub fn class(&self, var: Var) -> Option<Class> {
        self.instance.register_of(var).map(|register| self.registers[register])
    }

    /// The matched operations.
    pub fn operations(&self) -> impl Iterator<Item = Class> {
        let applications = self.instance.checks.iter().filter(|(_, check)| matches!(check, Check::Applies { .. }));
        applications.map(|&(register, _)| self.registers[register])
    }
}

impl Instance {
    pub fn new(rule: &'static Rule, variant: &str) -> Self {
        let (from, to) = (Pattern::parse(rule.from, variant), Pattern::parse(rule.to, variant));
        let mut instance = Self { rule, from: Pattern::Width, to, checks: vec![], variables: vec![], registers: 1 };
        instance.compile(&from, 0);
        assert!(instance.registers <= REGISTERS, "the left side of `{}` is too large", rule.name);
        Self { from, ..instance }
    }

    fn register_of(&self, var: Var) -> Option<usize> {
        self.variables.iter().find(|(known, _)| *known == var).map(|&(_, register)| register)
    }

    fn compile(&mut self, pattern: &Pattern, register: usize) {
        match *pattern {
            Pattern::Any(var) | Pattern::Constant(var) => {
                match self.register_of(var) {
                    Some(earlier) => self.checks.push((register, Check::Equals { register: earlier })),
                    None => self.variables.push((var, register)),
                }
                if matches!(pattern, Pattern::Constant(_)) {
                    self.checks.push((register, Check::IsConstant));
                }
            }
            Pattern::Number(number) => self.checks.push((register, Check::IsNumber(number))),
            Pattern::Width => panic!("`width` stands on the left of `{}`", self.rule.name),
            Pattern::Apply { op, like, ref operands } => {
                self.variables.extend(like.map(|var| (var, register)));
                let first = self.registers;
                self.registers += operands.len();
                self.checks.push((register, Check::Applies { op, first, count: operands.len() }));
                (first..).zip(operands).for_each(|(register, operand)| self.compile(operand, register));
            }
        }
    }

    /// Reports each way in which the rule applies at `root`.
    pub fn search<'a, G: Graph>(
        &'a self,
        graph: &G,
        root: G::Class,
        context: Context,
        report: &mut impl FnMut(Found<'a, G::Class>),
    ) {
        let agreement = Agreement { present: Flags::empty(), missing: Flags::empty() };
        Search { instance: self, graph, context, registers: [root; REGISTERS], report }.resume(0, agreement);
    }
}

/// The flags that some matched operation has, and those that one could have but lacks.
#[derive(Clone, Copy)]
struct Agreement {
    present: Flags,
    missing: Flags,
}

struct Search<'a, 'g, G: Graph, Report> {
    instance: &'a Instance,
    graph: &'g G,
    context: Context,
    registers: [G::Class; REGISTERS],
    report: &'g mut Report,
}

impl<'a, G: Graph, Report: FnMut(Found<'a, G::Class>)> Search<'a, '_, G, Report> {
    fn resume(&mut self, from: usize, agreement: Agreement) {
        for (step, &(register, check)) in self.instance.checks.iter().enumerate().skip(from) {
            let class = self.registers[register];
            let holds = match check {
                Check::Applies { op, first, count } => {
                    return self.branch(step, class, op, first..first + count, agreement);
                }
                Check::Equals { register } => class == self.registers[register],
                Check::IsConstant => self.graph.is_constant(class),
                Check::IsNumber(number) => {
                    let is_it = |facts: Facts| facts.bits() == Some(facts.shape.scalar.encode(number));
                    self.graph.is_constant(class) && self.graph.facts(class).is_some_and(is_it)
                }
            };
            if !holds {
                return;
            }
        }
        self.finish(agreement.present - agreement.missing);
    }

    fn branch(&mut self, step: usize, class: G::Class, op: Op, out: std::ops::Range<usize>, before: Agreement) {
        let graph = self.graph;
        for (flags, operands) in (0..).map_while(|nth| graph.node(class, op, nth)) {
            let bearing = bearing_flags(op) | licensing_flags(op) & self.instance.rule.licence;
            let agreement =
                Agreement { present: before.present | flags & bearing, missing: before.missing | (bearing - flags) };
            if operands.len() != out.len() || agreement.missing.intersects(self.instance.rule.licence) {
                continue;
            }
            out.clone().zip(&operands).for_each(|(register, &operand)| self.registers[register] = operand);
            self.resume(step + 1, agreement);
            if op.commutes() && operands[0] != operands[1] {
                self.registers.swap(out.start, out.start + 1);
                self.resume(step + 1, agreement);
            }
        }
    }

    fn finish(&mut self, flags: Flags) -> Option<()> {
        let Self { instance, registers, .. } = *self;
        let mut bindings = Bindings::new(self.context, self.graph.facts(registers[0])?.shape);
        for &(var, register) in &instance.variables {
            bindings.bind(var, self.graph.facts(registers[register])?);
        }
        (flags.contains(instance.rule.licence) && (instance.rule.guard)(&mut bindings))
            .then(|| (self.report)(Found { instance, bindings, flags, registers }))
    }
}
