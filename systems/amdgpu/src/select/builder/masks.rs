//! Booleans. Each is a mask with a bit for every lane, and anything in the bits of the lanes that are off.

use super::{Builder, Facts, Sign, any_vector};
use crate::isa::Opcode::{self, *};
use crate::isa::{Condition, Traits};
use crate::mir::Word::{self, Const};
use crate::mir::{Modifiers, Words, constant_bits};

const UNIFORM: Facts = Facts { is_uniform: true, ..Facts::NONE };

impl Builder<'_> {
    pub fn assume_uniform(&self, mask: Word) -> Word {
        self.assume(mask, UNIFORM)
    }

    /// Whether the scalar unit can do what depends on this mask and these words.
    pub(super) fn can_be_scalar(&self, mask: Word, words: &[Word]) -> bool {
        self.facts(mask).is_uniform && !any_vector(words)
    }

    fn test(&self, op: Opcode, condition: Condition, uses: &[Word]) -> Word {
        let mask = self.results(op, uses, Modifiers { condition, ..Modifiers::default() })[0];
        if any_vector(uses) { mask } else { self.assume_uniform(mask) }
    }

    pub fn compare(&self, sign: Sign, condition: Condition, a: Word, b: Word) -> Word {
        if a > b {
            return self.compare(sign, condition.swapped(), b, a);
        }
        let holds = |a: u32, b: u32| {
            let order = if sign == Sign::Signed { (a as i32).cmp(&(b as i32)) } else { a.cmp(&b) };
            if condition.contains([Condition::LT, Condition::EQ, Condition::GT][(order as i8 + 1) as usize]) {
                Word::ONES
            } else {
                Word::ZERO
            }
        };
        let is_plain = sign == Sign::Unsigned || self.max(a).max(self.max(b)) >> 31 == 0;
        match (a.bits(), b.bits(), self.as_choice(a)) {
            (Some(a), Some(b), _) => holds(a, b),
            (_, Some(b), _) if is_plain && self.max(a) < b.into() => holds(0, b),
            (_, Some(b), Some((mask, x, y))) => self.select_mask(mask, holds(x, b), holds(y, b)),
            _ if any_vector(&[a, b]) => self.test(if is_plain { v_cmp_u32 } else { v_cmp_i32 }, condition, &[a, b]),
            _ => self.test(if is_plain { s_cmp_u32 } else { s_cmp_i32 }, condition, &[a, b]),
        }
    }

    /// Compares integers of the same number of whole words.
    pub fn compare_wide(&self, sign: Sign, condition: Condition, a: &[Word], b: &[Word]) -> Word {
        let (&[ref a_low @ .., a_top], &[ref b_low @ .., b_top]) = (a, b) else { return Word::ZERO };
        let is_equality = condition == Condition::EQ || condition == Condition::NE;
        match (a, b) {
            (&[a], &[b]) => self.compare(sign, condition, a, b),
            _ if a_top == b_top => self.compare_wide(Sign::Unsigned, condition, a_low, b_low),
            _ if let Some((a, b)) = self.as_signed(a).zip(self.as_signed(b)) => self.compare(sign, condition, a, b),
            (&[a0, a1], &[b0, b1]) if constant_bits(a).and(constant_bits(b)).is_none() => {
                let op = match sign {
                    _ if is_equality && !any_vector(&[a0, a1, b0, b1]) => s_cmp_u64,
                    Sign::Signed => v_cmp_i64,
                    Sign::Unsigned => v_cmp_u64,
                };
                self.test(op, condition, &[a0, a1, b0, b1])
            }
            _ => {
                let below = self.compare_wide(Sign::Unsigned, condition, a_low, b_low);
                let is_tied = self.compare(sign, Condition::EQ, a_top, b_top);
                self.select_mask(is_tied, below, self.compare(sign, condition, a_top, b_top))
            }
        }
    }

    /// The mask and the two constants that a word was chosen by and from.
    fn as_choice(&self, word: Word) -> Option<(Word, u32, u32)> {
        let expr = self.definition(word)?;
        match (expr.op, expr.uses) {
            (v_cndmask_b32, [Const(b), Const(a), mask, ..]) | (s_cselect_b32, [Const(a), Const(b), mask, ..]) => {
                Some((mask, a, b))
            }
            _ => None,
        }
    }

    pub fn negate(&self, mask: Word) -> Word {
        let Some(expr) = self.definition(mask).filter(|expr| expr.op.is(Traits::COMPARES)) else {
            return self.not(mask);
        };
        let modifiers = Modifiers { condition: expr.modifiers.condition.negated(expr.op), ..expr.modifiers };
        let uses = &expr.uses[..2 * expr.op.row().uses[0].width()];
        self.assume(
            self.results(expr.op, uses, modifiers)[0],
            Facts { is_uniform: self.facts(mask).is_uniform, ..Facts::NONE },
        )
    }

    /// The mask that this one is the complement of.
    pub fn as_complement(&self, mask: Word) -> Option<Word> {
        self.definition(mask).filter(|expr| expr.op == s_not_b32).map(|expr| expr.uses[0])
    }

    pub fn select(&self, mask: Word, a: Word, b: Word) -> Word {
        let result = match mask.bits() {
            _ if a == b || b == Word::Undefined => return a,
            Some(0) => return b,
            Some(u32::MAX) => return a,
            _ if a == Word::Undefined => return b,
            _ if let Some(inverse) = self.as_complement(mask) => return self.select(inverse, b, a),
            _ if self.can_be_scalar(mask, &[a, b]) => self.op(s_cselect_b32, &[a, b, mask]),
            _ => self.op(v_cndmask_b32, &[b, a, mask]),
        };
        self.assume(result, self.facts(a).either(self.facts(b)))
    }

    pub fn select_mask(&self, mask: Word, a: Word, b: Word) -> Word {
        match (a, b) {
            _ if a == b => a,
            (_, Word::Undefined) => a,
            (Word::Undefined, _) => b,
            (Word::ZERO, Word::ONES) => self.not(mask),
            (Word::ONES, _) => self.or(mask, b),
            (_, Word::ZERO) => self.and(mask, a),
            (Word::ZERO, _) => self.and(b, self.not(mask)),
            (_, Word::ONES) => self.or(a, self.not(mask)),
            _ => self.or(self.and(mask, a), self.and(b, self.not(mask))),
        }
    }

    /// A mask with the lanes that are off cleared.
    pub fn active(&self, mask: Word) -> Word {
        match mask.bits() {
            Some(0) => Word::ZERO,
            _ => self.opaque(s_and_b32, &[mask, Word::EXEC], Modifiers::default()),
        }
    }

    /// A uniform mask with all its bits alike, those of the lanes that are off too.
    pub fn whole(&self, mask: Word) -> Word {
        if mask.bits().is_some() {
            mask
        } else {
            self.opaque(s_cselect_b32, &[Word::ONES, Word::ZERO, mask], Modifiers::default())
        }
    }

    pub fn select_wide(&self, mask: Word, a: &[Word], b: &[Word]) -> Words {
        a.iter().zip(b).map(|(&a, &b)| self.select(mask, a, b)).collect()
    }

    /// The lowest bit of a word, as a boolean.
    pub fn low_bit(&self, word: Word) -> Word {
        self.compare(Sign::Unsigned, Condition::NE, self.and(word, Const(1)), Word::ZERO)
    }
}
