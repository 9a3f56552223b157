//! Integers and predicates. An integer narrower than its register is extended where its upper bits would matter.

use wavekiln_engine::op::eval::{Scalar, sign_extend};
use wavekiln_engine::{Flags, Form, Op, Value};

use super::Selector;
use crate::code::{Class, Operand};
use crate::refusal::Result;
use crate::scalars::class;

/// What fills a register above an integer's own bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fill {
    Any,
    Zeros,
    Sign,
}

impl Fill {
    pub fn of_sign(is_signed: bool) -> Self {
        if is_signed { Self::Sign } else { Self::Zeros }
    }

    /// The letter of the types that read it so.
    pub fn letter(self) -> char {
        if self == Self::Sign { 's' } else { 'u' }
    }
}

/// The class that arithmetic on so many bits is done in.
pub fn working_class(bits: u32) -> Class {
    class(Scalar::Int(bits.max(2)))
}

impl Selector<'_, '_, '_> {
    /// An integer of so many bits in a register of another class, or of its own with the rest filled.
    #[inline]
    pub(super) fn resize(&mut self, operand: Operand, bits: u32, to: Class, fill: Fill) -> Operand {
        if bits == to.bits() { operand } else { self.convert(operand, bits, to, fill) }
    }

    fn convert(&mut self, operand: Operand, bits: u32, to: Class, fill: Fill) -> Operand {
        let (own, width, letter) = (class(Scalar::Int(bits)), to.bits(), fill.letter());
        let own_width = own.bits();
        match operand {
            _ if to == Class::Predicate => {
                let lowest = compute!(self, own, "and.b{own_width}", operand, Operand::Int(1));
                compute!(self, to, "setp.ne.b{own_width}", lowest, Operand::Int(0))
            }
            Operand::Int(number) if fill == Fill::Zeros && bits < width => {
                Operand::Int(number & Scalar::Int(bits).mask() as i64)
            }
            Operand::Int(number) => Operand::Int(sign_extend(number as u64, bits.min(width))),
            _ if bits == 1 => compute!(
                self,
                to,
                "selp.b{width}",
                Operand::Int(if fill == Fill::Sign { -1 } else { 1 }),
                Operand::Int(0),
                operand
            ),
            _ if fill == Fill::Any || bits >= width || fill == Fill::Zeros && self.known.fits(operand, bits) => {
                if to == own { operand } else { compute!(self, to, "cvt.u{width}.u{own_width}", operand) }
            }
            _ => {
                let filled = match bits {
                    8 | 16 | 32 => compute!(self, to, "cvt.{letter}{width}.{letter}{bits}", operand),
                    _ => {
                        let field = compute!(
                            self,
                            own,
                            "bfe.{letter}{own_width}",
                            operand,
                            Operand::Int(0),
                            Operand::Int(bits.into())
                        );
                        self.resize(field, own_width, to, fill)
                    }
                };
                if fill == Fill::Zeros { self.known.note_width(filled, bits) } else { filled }
            }
        }
    }

    /// An integer or a pointer, in a register of this class.
    #[inline]
    pub(super) fn integer_as(&mut self, value: Value, to: Class, fill: Fill) -> Result<Operand> {
        let (operand, bits) = (self.operand(value)?, self.scalar_of(value)?.bits());
        Ok(self.resize(operand, bits, to, fill))
    }

    /// The low bits of a register of this class, as an integer of their own.
    pub(super) fn narrow(&mut self, operand: Operand, from: Class, bits: u32) -> Operand {
        self.resize(operand, from.bits(), class(Scalar::Int(bits)), Fill::Any)
    }

    pub(super) fn integer(&mut self, inst: Value) -> Result<Operand> {
        use Op::*;
        let (ir, op) = (self.ir, self.ir.op(inst));
        let bits_of = |value| self.scalar_of(value).map(Scalar::bits).map_err(|_| self.unsupported(inst));
        let (&first, bits) = (ir.operands(inst).first().ok_or_else(|| self.unsupported(inst))?, bits_of(inst)?);
        let from_bits = bits_of(first)?;
        if let Some(fused) = self.fused(inst, bits)? {
            return Ok(fused);
        }
        let (name, fill) = match op {
            Trunc | ZExt | SExt | PtrToInt | IntToPtr => {
                return self.integer_as(
                    first,
                    class(Scalar::Int(bits)),
                    if bits <= from_bits { Fill::Any } else { Fill::of_sign(op == SExt) },
                );
            }
            And | Or | Xor | Not | Eq | Ne if from_bits == 1 => return self.logic(inst),
            CountOnes | LeadingZeros | TrailingZeros | ReverseBits => return self.count_bits(op, first, bits),
            UExtractBits | SExtractBits | InsertBits if bits == 32 => return self.bit_field(inst),
            Add => ("add.s", Fill::Any),
            Sub => ("sub.s", Fill::Any),
            Mul => ("mul.lo.s", Fill::Any),
            Neg => ("neg.s", Fill::Any),
            And => ("and.b", Fill::Any),
            Or => ("or.b", Fill::Any),
            Xor => ("xor.b", Fill::Any),
            Not => ("not.b", Fill::Any),
            Shl => ("shl.b", Fill::Any),
            LShr => ("shr.u", Fill::Zeros),
            AShr => ("shr.s", Fill::Sign),
            UDiv => ("div.u", Fill::Zeros),
            SDiv => ("div.s", Fill::Sign),
            URem => ("rem.u", Fill::Zeros),
            SRem => ("rem.s", Fill::Sign),
            Abs => ("abs.s", Fill::Sign),
            UMin => ("min.u", Fill::Zeros),
            SMin => ("min.s", Fill::Sign),
            UMax => ("max.u", Fill::Zeros),
            SMax => ("max.s", Fill::Sign),
            Eq => ("setp.eq.b", Fill::Zeros),
            Ne => ("setp.ne.b", Fill::Zeros),
            ULt => ("setp.lt.u", Fill::Zeros),
            SLt => ("setp.lt.s", Fill::Sign),
            ULe => ("setp.le.u", Fill::Zeros),
            SLe => ("setp.le.s", Fill::Sign),
            _ => return Err(self.unsupported(inst)),
        };
        let working = working_class(from_bits);
        let (width, mut sources) = (working.bits(), [self.integer_as(first, working, fill)?; 2]);
        match (op, ir.operands(inst)) {
            (Shl | LShr | AShr, &[_, amount]) => sources[1] = self.integer_as(amount, Class::B32, Fill::Zeros)?,
            (_, &[_, second]) => sources[1] = self.integer_as(second, working, fill)?,
            _ => {}
        }
        let (is_test, sources) = (op.form() == Form::IntCompare, &sources[..ir.operands(inst).len()]);
        let result = self.code.compute(
            if is_test { Class::Predicate } else { working },
            format_args!("{name}{}", working.suffix()),
            sources,
        );
        Ok(match fill {
            _ if is_test => result,
            Fill::Zeros if 1 < bits && bits < width => self.known.note_width(result, bits),
            _ => self.narrow(result, working, bits),
        })
    }

    fn logic(&mut self, inst: Value) -> Result<Operand> {
        let (op, a, pred) = (self.ir.op(inst), self.source(inst, 0)?, Class::Predicate);
        Ok(match op {
            Op::Not => compute!(self, pred, "not.pred", a),
            Op::And => compute!(self, pred, "and.pred", a, self.source(inst, 1)?),
            Op::Or => compute!(self, pred, "or.pred", a, self.source(inst, 1)?),
            Op::Eq => compute!(self, pred, "not.pred", compute!(self, pred, "xor.pred", a, self.source(inst, 1)?)),
            _ => compute!(self, pred, "xor.pred", a, self.source(inst, 1)?),
        })
    }

    /// These instructions take only 32 or 64 bits, and all but `brev` give 32.
    fn count_bits(&mut self, op: Op, value: Value, bits: u32) -> Result<Operand> {
        let working = if bits > 32 { Class::B64 } else { Class::B32 };
        let (width, spare) = (working.bits(), Operand::Int((working.bits() - bits).into()));
        let is_full = bits == width;
        let a = self.integer_as(
            value,
            working,
            if matches!(op, Op::CountOnes | Op::LeadingZeros) { Fill::Zeros } else { Fill::Any },
        )?;
        let count = match op {
            Op::CountOnes => compute!(self, Class::B32, "popc.b{width}", a),
            Op::LeadingZeros if is_full => compute!(self, Class::B32, "clz.b{width}", a),
            Op::LeadingZeros => {
                compute!(self, Class::B32, "sub.s32", compute!(self, Class::B32, "clz.b{width}", a), spare)
            }
            Op::TrailingZeros => {
                let stopped =
                    if is_full { a } else { compute!(self, working, "or.b{width}", a, Operand::Int(1 << bits)) };
                compute!(self, Class::B32, "clz.b{width}", compute!(self, working, "brev.b{width}", stopped))
            }
            _ => {
                let reversed = compute!(self, working, "brev.b{width}", a);
                let lowered = if is_full { reversed } else { compute!(self, working, "shr.u{width}", reversed, spare) };
                return Ok(self.narrow(lowered, working, bits));
            }
        };
        Ok(self.resize(count, 32, class(Scalar::Int(bits)), Fill::Zeros))
    }

    fn bit_field(&mut self, inst: Value) -> Result<Operand> {
        let (op, base) = (self.ir.op(inst), self.source(inst, 0)?);
        let &[.., offset, count] = self.ir.operands(inst) else { return Err(self.unsupported(inst)) };
        let (offset, count) =
            (self.integer_as(offset, Class::B32, Fill::Zeros)?, self.integer_as(count, Class::B32, Fill::Zeros)?);
        let letter = Fill::of_sign(op == Op::SExtractBits).letter();
        Ok(match op {
            Op::InsertBits => compute!(self, Class::B32, "bfi.b32", self.source(inst, 1)?, base, offset, count),
            _ => compute!(self, Class::B32, "bfe.{letter}32", base, offset, count),
        })
    }

    /// The operands of an operation that only `user` needs, and that is in its block.
    fn inner(&self, user: Value, value: Value, op: Op) -> Option<[Value; 2]> {
        let is_own = self.ir.op(value) == op
            && self.known.sole_user(value) == Some(user)
            && self.ir.block_of(value) == self.ir.block_of(user);
        is_own.then(|| self.ir.operands(value).try_into().ok())?
    }

    /// One instruction for several operations.
    fn fused(&mut self, inst: Value, bits: u32) -> Result<Option<Operand>> {
        let (ir, to) = (self.ir, working_class(bits));
        let (a, b) = match *ir.operands(inst) {
            [only] => (only, only),
            [a, b] => (a, b),
            _ => return Ok(None),
        };
        let either_way = [(a, b), (b, a)].into_iter();
        let number = |value| ir.as_bits(value).map(|bits| bits as i64);
        Ok(Some(match ir.op(inst) {
            Op::Mul | Op::Shl if let Some((letter, [x, y])) = self.wide_product(inst)? => {
                compute!(self, to, "mul.wide.{letter}32", x, y)
            }
            Op::Add
                if bits > 1
                    && let Some((product, addend)) =
                        either_way.clone().find(|pair| self.inner(inst, pair.0, Op::Mul).is_some()) =>
            {
                let (addend, width) = (self.operand(addend)?, to.bits());
                match self.wide_product(product)? {
                    Some((letter, [x, y])) => compute!(self, to, "mad.wide.{letter}32", x, y, addend),
                    None => compute!(
                        self,
                        to,
                        "mad.lo.s{width}",
                        self.source(product, 0)?,
                        self.source(product, 1)?,
                        addend
                    ),
                }
            }
            Op::Trunc
                if bits == 32
                    && let Some([product, by]) = self.inner(inst, a, Op::LShr).or(self.inner(inst, a, Op::AShr))
                    && number(by) == Some(32)
                    && self.known.sole_user(product).is_some()
                    && let Some((letter, [x, y])) = self.wide_product(product)? =>
            {
                compute!(self, to, "mul.hi.{letter}32", x, y)
            }
            Op::And
                if matches!(bits, 32 | 64)
                    && let Some([word, by]) = self.inner(inst, a, Op::LShr)
                    && let Some((by, mask)) = ir.as_bits(by).zip(ir.as_bits(b))
                    && by < bits.into()
                    && mask.trailing_ones() == mask.count_ones() =>
            {
                compute!(
                    self,
                    to,
                    "bfe.u{bits}",
                    self.operand(word)?,
                    Operand::Int(by as i64),
                    Operand::Int(mask.count_ones().into())
                )
            }
            Op::Or
                if matches!(bits, 32 | 64)
                    && let Some(halves) =
                        either_way.clone().find_map(|(low, high)| self.halves(inst, low, high, bits / 2)) =>
            {
                let (result, halves) = (self.code.register(to), [self.register(halves[0])?, self.register(halves[1])?]);
                self.code.push(format_args!("mov.b{bits} $, {{$, $}};"), &[result], &halves, true);
                result
            }
            _ => return Ok(None),
        }))
    }

    /// The two integers of so many bits that an `or` lays side by side.
    fn halves(&self, inst: Value, low: Value, high: Value, bits: u32) -> Option<[Value; 2]> {
        let (ir, [high, by]) = (self.ir, self.inner(inst, high, Op::Shl)?);
        let half = |value| {
            (ir.op(value) == Op::ZExt)
                .then(|| ir.operand(value, 0))
                .filter(|&half| ir.types().int_bits(ir.ty(half)) == Some(bits))
        };
        (ir.as_bits(by) == Some(bits.into())).then_some([half(low)?, half(high)?])
    }

    /// The 32 bits that a wider value is an extension of in this way, if that is plain to see.
    pub(super) fn half_of(&self, value: Value, fill: Fill) -> Option<Value> {
        let ir = self.ir;
        let is_extension = match ir.op(value) {
            Op::SExt => fill == Fill::Sign,
            Op::ZExt => fill == Fill::Zeros || ir.flags(value).contains(Flags::NON_NEGATIVE),
            _ => false,
        };
        is_extension
            .then(|| ir.operand(value, 0))
            .filter(|&half| ir.types().int_bits(ir.ty(half)).is_some_and(|bits| (2..=32).contains(&bits)))
    }

    /// The sign and the factors of a product of 64 bits, if both factors have 32.
    fn wide_product(&mut self, product: Value) -> Result<Option<(char, [Operand; 2])>> {
        let ir = self.ir;
        let (Op::Mul | Op::Shl, Some(64), &[a, b]) =
            (ir.op(product), ir.types().int_bits(ir.ty(product)), ir.operands(product))
        else {
            return Ok(None);
        };
        let is_shift = ir.op(product) == Op::Shl;
        let number = if is_shift { ir.as_bits(b).filter(|&by| by < 32).map(|by| 1 << by) } else { ir.as_signed(b) };
        for fill in [Fill::Sign, Fill::Zeros] {
            let Some(x) = self.half_of(a, fill) else { continue };
            let fits = |&number: &i64| {
                if fill == Fill::Sign { i32::try_from(number).is_ok() } else { u32::try_from(number).is_ok() }
            };
            let y = match (number.filter(fits), self.half_of(b, fill)) {
                (Some(number), _) => Operand::Int(number),
                (_, Some(y)) if !is_shift => self.integer_as(y, Class::B32, fill)?,
                _ => continue,
            };
            return Ok(Some((fill.letter(), [self.integer_as(x, Class::B32, fill)?, y])));
        }
        Ok(None)
    }
}
