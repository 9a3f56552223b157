//! Integer division, which no instruction does: by a multiplication for a constant, and else from a reciprocal.

use super::{Builder, Facts, Real, Reals, Shift, Sign, one, pair_of};
use crate::isa::Condition;
use crate::isa::Opcode::*;
use crate::mir::Word::{self, Const};
use crate::mir::{Words, constant_bits};

/// Just under 2^32, so that the estimate of a reciprocal is never too great.
const RECIPROCAL_SCALE: f32 = 4_294_966_784.0;
/// The bits of a single that is as far under 2^64.
const PAIR_RECIPROCAL_SCALE: u32 = 0x5f7f_fffc;

/// The least `shift`, with its `factor`, for which `x * factor >> shift` is `x / divisor` for every `x` of so many
/// bits. The shift is at least `width`. From Granlund and Montgomery's "Division by invariant integers".
fn magic(divisor: u64, bits: u32, width: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let attempt = |shift: u32| {
        let ones = u128::MAX >> (128 - shift);
        let excess = divisor - 1 - ones % divisor;
        (excess <= 1 << (shift - bits)).then(|| (ones / divisor + 1, shift))
    };
    (width..=128).find_map(attempt).expect("a shift of the bits of both operands serves")
}

impl Builder<'_> {
    /// The quotient and the remainder of two integers of whole words.
    pub fn divide(&self, sign: Sign, a: &[Word], b: &[Word]) -> Option<(Words, Words)> {
        let top = a.len() - 1;
        let is_natural = |words: &[Word]| self.max(words[top]) >> 31 == 0;
        if sign == Sign::Unsigned || is_natural(a) && is_natural(b) {
            return self.divide_unsigned(a, b, 32 * top as u32 + 32 - self.facts(a[top]).max.leading_zeros());
        }
        if let (&[a], &[Const(divisor @ 2..0x8000_0000)]) = (a, b) {
            let quotient = self.divide_signed_by(a, divisor);
            return Some(([quotient][..].into(), [self.sub(a, self.mul(quotient, b[0]))][..].into()));
        }
        let (a_sign, b_sign) = (self.ashr(a[top], 31), self.ashr(b[top], 31));
        let signed = |words: &[Word], fill| self.with_sign(words, fill);
        let magnitude =
            |words: &[Word], sign| if top == 0 { [self.abs(words[0])][..].into() } else { signed(words, sign) };
        let (quotient, remainder) =
            self.divide_unsigned(&magnitude(a, a_sign), &magnitude(b, b_sign), 32 * a.len() as u32)?;
        Some((signed(&quotient, self.xor(a_sign, b_sign)), signed(&remainder, a_sign)))
    }

    fn divide_unsigned(&self, a: &[Word], b: &[Word], bits: u32) -> Option<(Words, Words)> {
        let (quotient, remainder) = match (constant_bits(b), a) {
            (Some(divisor), _) if divisor.is_power_of_two() || divisor == 0 => {
                let quotient = self.shift_wide(Shift::Right(Sign::Unsigned), a, Const(divisor.max(1).ilog2()));
                (
                    quotient,
                    a.iter().zip(pair_of(divisor.max(1) - 1)).map(|(&word, mask)| self.and(word, mask)).collect(),
                )
            }
            (Some(divisor), _) => {
                let quotient = self.divide_by(a, divisor, bits);
                let remainder = self.sub_wide(a, &self.mul_wide(&quotient, b));
                (quotient, remainder)
            }
            (None, &[a]) => {
                let (quotient, remainder) = self.divide_words(a, b[0]);
                ([quotient][..].into(), [remainder][..].into())
            }
            (None, &[a, Word::ZERO]) if b[1] == Word::ZERO => {
                let (quotient, remainder) = self.divide_unsigned(&[a], &b[..1], 32)?;
                ([quotient[0], Word::ZERO][..].into(), [remainder[0], Word::ZERO][..].into())
            }
            (None, [_, _]) => self.divide_pairs(a, b),
            _ => self.divide_bit_by_bit(a, b),
        };
        if let (&[a], &[b]) = (a, b) {
            self.assume(quotient[0], Facts::at_most(self.max(a) / u64::from(b.bits().unwrap_or(1).max(1))));
            self.assume(remainder[0], Facts::at_most(self.max(a).min(self.max(b).wrapping_sub(1))));
        }
        Some((quotient, remainder))
    }

    fn divide_by(&self, a: &[Word], divisor: u64, bits: u32) -> Words {
        let (count, width) = (a.len(), 32 * a.len() as u32);
        let (factor, shift) = magic(divisor, bits, width);
        let right = |words: &[Word], places| self.shift_wide(Shift::Right(Sign::Unsigned), words, Const(places));
        let high: Words = match *a {
            [a] => [self.mul_high(Sign::Unsigned, a, Const(factor as u32))][..].into(),
            _ => self.high_product(a, &pair_of(factor as u64)),
        };
        if factor >> width == 0 {
            return if shift < 2 * width { right(&high, shift - width) } else { Words::from_elem(Word::ZERO, count) };
        }
        // The factor's top bit adds the dividend, in a way that cannot overflow.
        right(&self.add_wide(&right(&self.sub_wide(a, &high), 1), &high), shift - width - 1)
    }

    fn divide_signed_by(&self, a: Word, divisor: u32) -> Word {
        if divisor.is_power_of_two() {
            let bias = self.lshr(self.ashr(a, 31), 32 - divisor.ilog2());
            return self.ashr(self.add(a, bias), divisor.ilog2());
        }
        let (factor, shift) = magic(divisor.into(), 31, 32);
        let high = self.mul_high(Sign::Signed, a, Const(factor as u32));
        let high = if factor >> 31 == 0 { high } else { self.add(high, a) };
        self.add(self.ashr(high, shift - 32), self.lshr(a, 31))
    }

    /// The upper half of a product.
    fn high_product(&self, a: &[Word], b: &[Word]) -> Words {
        let widened = |words: &[Word]| self.extend(Sign::Unsigned, words, 32 * a.len() as u32, 2 * a.len());
        self.mul_wide(&widened(a), &widened(b))[a.len()..].into()
    }

    /// As for words, with two Newton steps.
    fn divide_pairs(&self, a: &[Word], b: &[Word]) -> (Words, Words) {
        let (f, word) = (Reals { b: self, real: Real::Single, flushes: false }, 2f64.powi(32));
        let [low, high] = [b[0], b[1]].map(|part| f.op(v_cvt_f32_u32, &[one(part)]));
        let scaled = f.mul(f.reciprocal(f.fma(high, f.constant(word), low)), one(Const(PAIR_RECIPROCAL_SCALE)));
        let upper = f.trunc(f.mul(scaled, f.constant(1.0 / word)));
        let estimate = [f.fma(upper, f.constant(-word), scaled), upper].map(|part| f.op(v_cvt_u32_f32, &[part])[0]);
        let negated = self.sub_wide(&[Word::ZERO; 2], b);
        let refine =
            |inverse: &[Word]| self.add_wide(inverse, &self.high_product(inverse, &self.mul_wide(&negated, inverse)));
        let quotient = self.high_product(a, &refine(&refine(&estimate)));
        let correct = |(quotient, remainder): (Words, Words)| {
            let is_short = self.compare_wide(Sign::Unsigned, Condition::GE, &remainder, b);
            let quotient = self.add_wide(&quotient, &[self.select(is_short, Const(1), Word::ZERO), Word::ZERO]);
            (quotient, self.select_wide(is_short, &self.sub_wide(&remainder, b), &remainder))
        };
        let remainder = self.sub_wide(a, &self.mul_wide(&quotient, b));
        correct(correct((quotient, remainder)))
    }

    /// Long division: the dividend moves up into the remainder, and the quotient follows it in.
    fn divide_bit_by_bit(&self, a: &[Word], b: &[Word]) -> (Words, Words) {
        let (count, divisor) = (a.len(), self.extend(Sign::Unsigned, b, 32 * b.len() as u32, b.len() + 1));
        let mut first = self.extend(Sign::Unsigned, a, 32 * count as u32, 2 * count + 1);
        first.push(Const(32 * count as u32));
        let last = self.repeat(&first, |state| {
            let (mut next, steps) = (
                self.shift_wide(Shift::Left, &state[..=2 * count], Const(1)),
                self.sub(state[2 * count + 1], Const(1)),
            );
            let fits = self.compare_wide(Sign::Unsigned, Condition::GE, &next[count..], &divisor);
            let remainder = self.select_wide(fits, &self.sub_wide(&next[count..], &divisor), &next[count..]);
            next[count..].copy_from_slice(&remainder);
            next[0] = self.or(next[0], self.select(fits, Const(1), Word::ZERO));
            next.push(steps);
            (next, self.compare(Sign::Unsigned, Condition::NE, steps, Word::ZERO))
        });
        (last[..count].into(), last[count..2 * count].into())
    }

    /// One Newton step on a float reciprocal leaves the quotient at most two short. From Rodeheffer's "Software
    /// integer division".
    fn divide_words(&self, a: Word, b: Word) -> (Word, Word) {
        let reciprocal = self.op(v_rcp_iflag_f32, &[self.op(v_cvt_f32_u32, &[b])]);
        let estimate = self.op(v_cvt_u32_f32, &[self.op(v_mul_f32, &[Const(RECIPROCAL_SCALE.to_bits()), reciprocal])]);
        // All lanes have the same estimate of a scalar, so it does not matter which are on.
        let estimate = if b.is_vector() { estimate } else { self.op(v_readfirstlane_b32, &[estimate]) };
        let error = self.mul(self.sub(Word::ZERO, b), estimate);
        let inverse = self.add(estimate, self.mul_high(Sign::Unsigned, estimate, error));
        let quotient = self.mul_high(Sign::Unsigned, a, inverse);
        let correct = |(quotient, remainder): (Word, Word)| {
            let (is_short, less) = (self.compare(Sign::Unsigned, Condition::GE, remainder, b), self.sub(remainder, b));
            let next = match is_short.temp() {
                Some(_) if self.can_be_scalar(is_short, &[quotient]) => {
                    self.op(s_addc_u32, &[quotient, Word::ZERO, is_short])
                }
                Some(_) => self.op(v_add_co_ci_u32, &[Word::ZERO, quotient, is_short]),
                None => self.select(is_short, self.add(quotient, Const(1)), quotient),
            };
            // If the remainder is less than the divisor, the difference wraps to more than it.
            (next, self.extremum(Sign::Unsigned, false, remainder, less))
        };
        correct(correct((quotient, self.sub(a, self.mul(quotient, b)))))
    }
}

#[cfg(test)]
mod tests {
    use super::magic;

    #[test]
    fn magic_numbers_divide_at_every_edge() {
        for divisor in (3..2000).chain([0x7fff_ffff, 0x8000_0001, 0xffff_fffe]) {
            let (factor, shift) = magic(divisor, 32, 32);
            let last = u64::from(u32::MAX) / divisor * divisor;
            for x in [0, divisor - 1, divisor, last - 1, last, u32::MAX.into()] {
                assert_eq!((u128::from(x) * factor) >> shift, u128::from(x / divisor), "{x} / {divisor}");
            }
        }
    }
}
