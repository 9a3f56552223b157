//! Interned constants. Each has one spelling, so equal constants are one value.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Editor;
use crate::op::eval::Lanes;
use crate::{Detail, Inst, Ir, Op, Operands, Type, TypeKind, Value};

#[inline]
pub(super) fn hash_constant(op: Op, ty: Type, detail: Detail, parts: &[Value]) -> u64 {
    FxBuildHasher.hash_one((op, ty, detail, parts))
}

impl Editor<'_, '_> {
    #[inline(always)]
    fn intern_constant(&mut self, op: Op, ty: Type, detail: Detail, parts: &[Value]) -> Value {
        let ty = self.types().plain(ty);
        let hash = hash_constant(op, ty, detail, parts);
        let is_same = |&(known, value): &(u64, Value)| {
            known == hash
                && (self.op(value), self.ty(value), self.detail(value), self.operands(value)) == (op, ty, detail, parts)
        };
        if let Some(&(_, value)) = self.module().constants.find(hash, is_same) {
            return value;
        }
        self.add_constant(hash, Inst::new(op, ty, parts).with_detail(detail))
    }

    #[inline(never)]
    fn add_constant(&mut self, hash: u64, constant: Inst) -> Value {
        let value = self.create(constant);
        self.ir.module.constants.insert_unique(hash, (hash, value), |entry| entry.0);
        value
    }

    /// A scalar of at most 64 bits. Bits above its width are dropped.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let width = self.types().bits(ty).map_or(64, |width| width.clamp(1, 64));
        self.intern_constant(Op::Const, ty, Detail::Bits(bits & (u64::MAX >> (64 - width))), &[])
    }

    /// A scalar of any width from its 64-bit pieces, the least first. Missing pieces are zero.
    pub fn wide_constant(&mut self, ty: Type, pieces: &[u64]) -> Value {
        let piece = |index: u64| pieces.get(index as usize).copied().unwrap_or(0);
        let Some(width @ 65..) = self.types().bits(ty) else { return self.constant(ty, piece(0)) };
        let i64 = self.types_mut().int(64);
        let masked = |index: u64| piece(index) & (u64::MAX >> (64 * (index + 1)).saturating_sub(width));
        let parts: Operands = (0..width.div_ceil(64)).map(|index| self.constant(i64, masked(index))).collect();
        self.intern_constant(Op::WideConst, ty, Detail::None, &parts)
    }

    /// The `i32` that names a member or a lane.
    #[inline]
    pub fn index(&mut self, index: u32) -> Value {
        if let Some(&Some(known)) = self.module().indices.get(index as usize) {
            return known;
        }
        let value = self.constant(self.types().i32, index.into());
        if let Some(slot) = self.ir.module.indices.get_mut(index as usize) {
            *slot = Some(value);
        }
        value
    }

    /// True or false.
    pub fn boolean(&mut self, truth: bool) -> Value {
        self.constant(self.types().bool, truth.into())
    }

    /// Any value of the type.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern_constant(Op::Undef, ty, Detail::None, &[])
    }

    /// The poison of the type.
    pub fn poison(&mut self, ty: Type) -> Value {
        self.intern_constant(Op::Poison, ty, Detail::None, &[])
    }

    /// The zero of any type.
    pub fn null(&mut self, ty: Type) -> Value {
        match *self.types().kind(ty) {
            TypeKind::Int { .. } | TypeKind::Float(_) => self.wide_constant(ty, &[]),
            TypeKind::Vector { element: part, count } | TypeKind::Matrix { column: part, count } => {
                let zero = self.null(part);
                self.composite(ty, &vec![zero; count as usize])
            }
            _ => self.intern_constant(Op::Null, ty, Detail::None, &[]),
        }
    }

    /// A vector, matrix, array or struct of one constant for each part.
    pub fn composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        debug_assert!(parts.iter().all(|&part| self.op(part).is_constant()));
        let all = |op: Op| parts.iter().all(|&part| self.op(part) == op);
        if self.types().is_aggregate(ty) && parts.iter().all(|&part| self.is_zero(part)) {
            self.null(ty)
        } else if all(Op::Undef) {
            self.undef(ty)
        } else if all(Op::Poison) {
            self.poison(ty)
        } else {
            self.intern_constant(Op::Composite, ty, Detail::None, parts)
        }
    }

    /// A scalar, vector or matrix with the same bits in every lane.
    pub fn splat(&mut self, ty: Type, bits: u64) -> Value {
        match *self.types().kind(ty) {
            TypeKind::Vector { element: part, count } | TypeKind::Matrix { column: part, count } => {
                let lane = self.splat(part, bits);
                self.composite(ty, &vec![lane; count as usize])
            }
            _ => self.constant(ty, bits),
        }
    }

    /// A scalar, vector or matrix from its numbers, as evaluation gives them.
    pub fn constant_from_lanes(&mut self, ty: Type, lanes: &[u64]) -> Value {
        match *self.types().kind(ty) {
            TypeKind::Vector { element: part, count } | TypeKind::Matrix { column: part, count } => {
                let chunks = lanes.chunks(lanes.len() / count as usize);
                let parts: Operands = chunks.map(|chunk| self.constant_from_lanes(part, chunk)).collect();
                self.composite(ty, &parts)
            }
            _ => self.constant(ty, lanes[0]),
        }
    }

    /// One part of a constant; `None` if it is no constant or has no such part.
    pub fn constant_part(&mut self, value: Value, index: u64) -> Option<Value> {
        let ty = self.ty(value);
        self.types().part_count(ty).filter(|&count| index < count)?;
        let part = self.types().part(ty, index)?;
        match self.op(value) {
            Op::Composite => Some(self.operands(value)[index as usize]),
            Op::Null => Some(self.null(part)),
            Op::Undef => Some(self.undef(part)),
            Op::Poison => Some(self.poison(part)),
            _ => None,
        }
    }
}

impl Ir<'_, '_> {
    /// Whether the value is a constant with no bit set.
    pub fn is_zero(&self, value: Value) -> bool {
        match self.op(value) {
            Op::Null => true,
            Op::Const => self.as_bits(value) == Some(0),
            Op::WideConst | Op::Composite => self.operands(value).iter().all(|&part| self.is_zero(part)),
            _ => false,
        }
    }

    /// The numbers of a constant scalar, vector or matrix, if all are defined.
    pub fn as_lanes(&self, value: Value) -> Option<Lanes> {
        let mut lanes = Lanes::new();
        self.collect_lanes(value, &mut lanes).then_some(lanes)
    }

    fn collect_lanes(&self, value: Value, lanes: &mut Lanes) -> bool {
        if let Some(bits) = self.as_bits(value) {
            lanes.push(bits);
            return true;
        }
        self.op(value) == Op::Composite
            && !self.types().is_aggregate(self.ty(value))
            && self.operands(value).iter().all(|&part| self.collect_lanes(part, lanes))
    }

    /// The bits of a constant scalar, or of every lane of a constant vector whose lanes are equal.
    #[inline]
    pub fn as_splat(&self, value: Value) -> Option<u64> {
        if self.op(value) != Op::Composite {
            return self.as_bits(value);
        }
        let (&first, rest) = self.operands(value).split_first()?;
        self.types().lanes(self.ty(value))?;
        self.as_bits(first).filter(|_| rest.iter().all(|&lane| lane == first))
    }
}
