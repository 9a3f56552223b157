//! The operands that stand for values, and the operations that only move those about.

use wavekiln_engine::op::eval::{Scalar, sign_extend};
use wavekiln_engine::{Func, Ir, Op, SideTable, Type, TypeKind, Value};

use super::{Parts, Selector};
use crate::code::{Class, Operand};
use crate::refusal::Result;
use crate::scalars::{class, leaves, register_type, scalar};

#[derive(Default)]
pub struct Known {
    /// Where in `parts` each value's lie.
    ranges: SideTable<Value, (u32, u32)>,
    parts: Vec<Operand>,
    /// The one instruction that uses a value, or `None` if several do.
    users: SideTable<Value, Option<Value>>,
    /// For a register, how many low bits may be set, where that is fewer than it has.
    widths: Vec<u8>,
    /// The variables of allocas and of parameters that are passed by value, and their state spaces.
    pub homes: SideTable<Value, (Operand, &'static str)>,
    /// How many such variables and prototypes have been numbered.
    pub numbered: u32,
}

impl Known {
    pub fn reset(&mut self, ir: &Ir, func: Func) {
        self.ranges.clear();
        self.parts.clear();
        self.users.clear();
        self.widths.clear();
        self.homes.clear();
        self.numbered = 0;
        for inst in ir.insts(func) {
            for &operand in ir.operands(inst) {
                if self.users.insert(operand, Some(inst)).is_some() {
                    self.users.insert(operand, None);
                }
            }
        }
    }

    #[inline]
    pub fn has(&self, value: Value) -> bool {
        self.ranges.contains(value)
    }

    #[inline]
    pub fn define(&mut self, value: Value, parts: &[Operand]) {
        self.ranges.insert(value, (self.parts.len() as u32, parts.len() as u32));
        parts.iter().for_each(|&part| self.parts.push(part));
    }

    #[inline]
    fn parts(&self, value: Value) -> Option<&[Operand]> {
        self.ranges.get(value).map(|(start, count)| &self.parts[start as usize..][..count as usize])
    }

    pub fn sole_user(&self, value: Value) -> Option<Value> {
        self.users.get(value).flatten()
    }

    /// Notes that a register has no bit set above so many.
    pub fn note_width(&mut self, operand: Operand, bits: u32) -> Operand {
        if let Operand::Register(register) = operand {
            self.widths.resize(self.widths.len().max(register as usize + 1), u8::MAX);
            self.widths[register as usize] = bits as u8;
        }
        operand
    }

    pub fn fits(&self, operand: Operand, bits: u32) -> bool {
        matches!(operand, Operand::Register(register) if self.widths.get(register as usize).is_some_and(|&width| u32::from(width) <= bits))
    }
}

/// A constant as it is written. That of a half or a predicate serves only a move.
pub fn immediate(scalar: Scalar, bits: u64) -> Operand {
    match scalar {
        Scalar::F32 => Operand::Single(bits as u32),
        Scalar::F64 => Operand::Double(bits),
        Scalar::F16 | Scalar::Int(1) => Operand::Int(bits as i64),
        Scalar::Int(width) => Operand::Int(sign_extend(bits, width)),
    }
}

impl Selector<'_, '_, '_> {
    #[inline]
    pub(super) fn scalar_of(&self, value: Value) -> Result<Scalar> {
        scalar(self.ir, self.ir.ty(value))
    }

    /// A scalar, as a register or an immediate.
    #[inline]
    pub(super) fn operand(&mut self, value: Value) -> Result<Operand> {
        match self.known.parts(value) {
            Some(&[only]) => Ok(only),
            _ => self.scalar_of(value).and_then(|_| Ok(self.parts(value)?[0])),
        }
    }

    /// One scalar operand of an instruction.
    #[inline]
    pub(super) fn source(&mut self, inst: Value, index: usize) -> Result<Operand> {
        self.operand(self.ir.operand(inst, index))
    }

    /// A scalar, for where no immediate may stand.
    pub(super) fn register(&mut self, value: Value) -> Result<Operand> {
        let operand = self.operand(value)?;
        Ok(self.in_register(operand, self.scalar_of(value)?))
    }

    pub(super) fn in_register(&mut self, operand: Operand, scalar: Scalar) -> Operand {
        let ty = register_type(scalar);
        if matches!(operand, Operand::Register(_)) {
            operand
        } else {
            compute!(self, class(scalar), "mov.{ty}", operand)
        }
    }

    /// Any value. What a constant or a symbol needs computed goes in the prologue, and serves the whole function.
    pub(super) fn parts(&mut self, value: Value) -> Result<Parts> {
        if let Some(parts) = self.known.parts(value) {
            return Ok(parts.into());
        }
        let (ir, start, mut parts) = (self.ir, self.code.position(), Parts::new());
        match ir.op(value) {
            Op::Composite | Op::WideConst => {
                for &part in ir.operands(value) {
                    parts.extend(self.parts(part)?);
                }
            }
            Op::Const | Op::Null | Op::Undef | Op::Poison => {
                let bits = ir.as_bits(value).unwrap_or(0);
                parts.extend(leaves(ir, ir.ty(value))?.iter().map(|leaf| self.constant(leaf.scalar, bits)));
            }
            Op::Global | Op::Function => parts.push(self.address_of_symbol(value)?),
            _ => return Err(self.unsupported(value)),
        }
        self.code.move_to_prologue(start);
        self.known.define(value, &parts);
        Ok(parts)
    }

    fn constant(&mut self, scalar: Scalar, bits: u64) -> Operand {
        let operand = immediate(scalar, bits);
        if matches!(scalar, Scalar::F16 | Scalar::Int(1)) { self.in_register(operand, scalar) } else { operand }
    }

    pub(super) fn rearrange(&mut self, inst: Value) -> Result<Parts> {
        let (ir, ty) = (self.ir, self.ir.ty(inst));
        let Some((&first, rest)) = ir.operands(inst).split_first() else { return Ok(Parts::new()) };
        let mut parts = self.parts(first)?;
        match (ir.op(inst), rest) {
            (Op::Construct, _) => {
                for &part in rest {
                    parts.extend(self.parts(part)?);
                }
            }
            (Op::Extract, path) => return Ok(parts[self.locate(inst, ir.ty(first), path)?].into()),
            (Op::Insert, [new, path @ ..]) => parts[self.locate(inst, ty, path)?].copy_from_slice(&self.parts(*new)?),
            (Op::Shuffle, [second, lanes @ ..]) => {
                parts.extend(self.parts(*second)?);
                let size = leaves(ir, ir.types().scalar(ty))?.len();
                let lane = |&lane: &Value| &parts[ir.as_bits(lane).unwrap_or(0) as usize * size..][..size];
                return Ok(lanes.iter().flat_map(lane).copied().collect());
            }
            (Op::Bitcast, _) => {
                let (from, to) = (leaves(ir, ir.ty(first))?, leaves(ir, ty)?);
                if !from.iter().map(|leaf| leaf.scalar.bits()).eq(to.iter().map(|leaf| leaf.scalar.bits())) {
                    return Err(self.unsupported(inst));
                }
                // An immediate is spelled by its type.
                return Ok(parts
                    .into_iter()
                    .zip(from)
                    .map(|(part, leaf)| self.in_register(part, leaf.scalar))
                    .collect());
            }
            _ => {}
        }
        Ok(parts)
    }

    /// The scalars of a composite that a path of constants names.
    fn locate(&self, inst: Value, mut ty: Type, path: &[Value]) -> Result<std::ops::Range<usize>> {
        let (types, mut start) = (self.ir.types(), 0);
        let count =
            |ty, index| types.part(ty, index).map_or(Ok(0), |part| leaves(self.ir, part).map(|leaves| leaves.len()));
        for &index in path {
            let index = self.ir.as_bits(index).filter(|&index| Some(index) < types.part_count(ty));
            let index = index.ok_or_else(|| self.unsupported(inst))?;
            start += match types.kind(ty) {
                TypeKind::Struct(_) => (0..index).map(|index| count(ty, index)).sum::<Result<usize>>()?,
                _ => index as usize * count(ty, 0)?,
            };
            ty = types.part(ty, index).expect("the index is in range");
        }
        Ok(start..start + leaves(self.ir, ty)?.len())
    }

    /// The predicate that a condition is or denies, and whether it denies it.
    pub(super) fn condition(&mut self, condition: Value) -> Result<(Operand, bool)> {
        let is_denied = self.ir.op(condition) == Op::Not;
        Ok((self.operand(if is_denied { self.ir.operand(condition, 0) } else { condition })?, is_denied))
    }

    pub(super) fn select(&mut self, inst: Value) -> Result<Operand> {
        let (ir, scalar) = (self.ir, self.scalar_of(inst)?);
        let (yes, no, ty) = (self.source(inst, 1)?, self.source(inst, 2)?, register_type(scalar));
        if scalar != Scalar::Int(1) {
            let (condition, is_denied) = self.condition(ir.operand(inst, 0))?;
            let (yes, no) = if is_denied { (no, yes) } else { (yes, no) };
            return Ok(compute!(self, class(scalar), "selp.{ty}", yes, no, condition));
        }
        let (holds, pred) = (self.source(inst, 0)?, Class::Predicate);
        let fails = compute!(self, pred, "not.pred", holds);
        Ok(match [1, 2].map(|index| ir.as_bits(ir.operand(inst, index))) {
            [Some(1), _] => compute!(self, pred, "or.pred", holds, no),
            [Some(_), _] => compute!(self, pred, "and.pred", fails, no),
            [_, Some(1)] => compute!(self, pred, "or.pred", fails, yes),
            [_, Some(_)] => compute!(self, pred, "and.pred", holds, yes),
            _ => compute!(
                self,
                pred,
                "or.pred",
                compute!(self, pred, "and.pred", holds, yes),
                compute!(self, pred, "and.pred", fails, no)
            ),
        })
    }
}
