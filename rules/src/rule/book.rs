//! All rules, indexed so that an instruction meets only those that may fit it.

use std::sync::{LazyLock, OnceLock};

use bevy_ecs::prelude::*;
use wavekiln_engine::Op;

use super::{Instance, Pattern, Rule};
use crate::TOPICS;

/// What the index knows of an operand.
#[derive(Clone, Copy)]
pub enum OperandKind {
    Result(Op),
    /// A constant that is zero, of either sign, in every lane.
    Zero,
    /// A constant that is 1 or -1 in every lane.
    Unit,
    OtherConstant,
}

impl OperandKind {
    const COUNT: usize = Op::ALL.len() + 3;

    pub fn of_number(number: f64) -> Self {
        match number.abs() {
            0.0 => Self::Zero,
            1.0 => Self::Unit,
            _ => Self::OtherConstant,
        }
    }

    #[inline]
    fn index(self) -> usize {
        match self {
            Self::Zero => 0,
            Self::Unit => 1,
            Self::OtherConstant => 2,
            Self::Result(op) => 3 + op as usize,
        }
    }

    /// The indices of the kinds that a pattern may match.
    fn fitting(pattern: &Pattern) -> std::ops::Range<usize> {
        let only = |kind: Self| kind.index()..kind.index() + 1;
        match *pattern {
            Pattern::Any(_) => 0..Self::COUNT,
            Pattern::Constant(_) | Pattern::Width => 0..3,
            Pattern::Number(number) => only(Self::of_number(number)),
            Pattern::Apply { op, .. } => only(Self::Result(op)),
        }
    }
}

/// A set of the instances of one chapter.
type Set = u128;

/// The rules with one operation at their root.
#[derive(Default)]
struct Chapter {
    instances: Vec<Instance>,
    /// For each operand and each kind, the instances that allow it there.
    allowing: Vec<[Set; OperandKind::COUNT]>,
    /// The instances whose first two operands are one variable.
    needing_twins: Set,
}

impl Chapter {
    fn add(&mut self, instance: Instance) {
        let Pattern::Apply { operands, .. } = &instance.from else { unreachable!("its root has been found") };
        let member = Set::checked_shl(1, self.instances.len() as u32).expect("a set has room for a chapter");
        self.allowing.resize(operands.len(), [0; OperandKind::COUNT]);
        for (allowing, operand) in self.allowing.iter_mut().zip(operands) {
            allowing[OperandKind::fitting(operand)].iter_mut().for_each(|set| *set |= member);
        }
        if matches!(operands[..], [Pattern::Any(a), Pattern::Any(b), ..] if a == b) {
            self.needing_twins |= member;
        }
        self.instances.push(instance);
    }
}

/// The rules in force. The pass uses those of [`TOPICS`] unless the world holds this resource.
#[derive(Resource)]
pub struct Rulebook {
    /// For each operation, the variants of the rules with it at their root.
    sources: Vec<Vec<(&'static Rule, &'static str)>>,
    /// Each is compiled when its operation is first met, since a small build meets few.
    chapters: Vec<OnceLock<Chapter>>,
}

impl Rulebook {
    pub(crate) fn standard() -> &'static Self {
        static STANDARD: LazyLock<Rulebook> = LazyLock::new(|| Rulebook::with(&[]));
        &STANDARD
    }

    /// The standard rules and some more, which nothing checks. Tests of bisection plant a faulty rule this way.
    pub fn with(extra: &'static [Rule]) -> Self {
        let mut sources = vec![Vec::new(); Op::ALL.len()];
        for rule in TOPICS.iter().flat_map(|topic| topic.rules).chain(extra) {
            for variant in rule.variants() {
                sources[Pattern::root(rule.from, variant) as usize].push((rule, variant));
            }
        }
        Self { sources, chapters: Op::ALL.iter().map(|_| OnceLock::new()).collect() }
    }

    #[inline]
    fn chapter(&self, op: Op) -> &Chapter {
        self.chapters[op as usize].get_or_init(|| {
            let mut chapter = Chapter::default();
            self.sources[op as usize].iter().for_each(|&(rule, variant)| chapter.add(Instance::new(rule, variant)));
            chapter
        })
    }

    /// The rules with this operation at their root.
    #[inline]
    pub(crate) fn rooted_at(&self, op: Op) -> &[Instance] {
        &self.chapter(op).instances
    }

    /// Those of them that allow operands of these kinds, the first two of which may be one value.
    #[inline]
    pub(crate) fn candidates(&self, op: Op, kinds: &[OperandKind], has_twins: bool) -> impl Iterator<Item = &Instance> {
        let chapter = self.chapter(op);
        let allowed = |swap: usize| {
            let kind = |position: usize| kinds[if position < 2 { position ^ swap } else { position }];
            (0..)
                .zip(&chapter.allowing)
                .fold(Set::MAX, |set, (position, allowing)| set & allowing[kind(position).index()])
        };
        let mut set =
            if chapter.allowing.len() == kinds.len() { allowed(0) | allowed(op.commutes().into()) } else { 0 };
        if !has_twins {
            set &= !chapter.needing_twins;
        }
        std::iter::from_fn(move || {
            let instance = chapter.instances.get(set.trailing_zeros() as usize)?;
            set &= set - 1;
            Some(instance)
        })
    }
}

impl Rule {
    fn variants(&self) -> impl Iterator<Item = &'static str> {
        if self.variants.is_empty() { &[""] } else { self.variants }.iter().copied()
    }

    #[cfg(test)]
    pub(crate) fn instances(&'static self) -> impl Iterator<Item = Instance> {
        self.variants().map(move |variant| Instance::new(self, variant))
    }
}

#[test]
fn every_rule_is_in_a_chapter() {
    let found: usize = Op::ALL.iter().map(|&op| Rulebook::standard().rooted_at(op).len()).sum();
    assert_eq!(found, TOPICS.iter().flat_map(|topic| topic.rules).flat_map(Rule::variants).count());
}
