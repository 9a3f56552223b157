//! The memory that one operation touches.

use wavekiln_engine::address::Address;
use wavekiln_engine::{AddressSpace, Annotations, Flags, Ir, Op, Ordering, Value};

use super::buffers::BufferOperands;
use super::objects::object_of;

/// What an access does with its region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Nothing is known.
    Any,
    /// It says that what it reads does not change during a dispatch.
    InvariantRead,
    /// It writes.
    Write,
}

/// Some bytes, and what their access promises of them.
#[derive(Clone, Debug)]
pub struct Region {
    /// The pointer or the descriptor that it is reached through.
    pub pointer: Value,
    /// Where it starts.
    pub address: Address,
    /// In a buffer of unknown stride, the index of the record from whose start the address counts.
    pub record: Option<Value>,
    /// How many bytes it has. Without a size it may be any part of its object.
    pub size: Option<u64>,
    /// The variable, parameter or other pointer that it is derived from.
    pub root: Value,
    /// The narrowest space that it is known to be in.
    pub space: AddressSpace,
    /// Whether it is reached through a descriptor, which may cut the access off.
    pub is_bounds_checked: bool,
    /// What its access does.
    pub mode: Mode,
    /// The annotations of its access, if they name alias scopes. Those hold only if that very access happens.
    pub scopes: Option<Annotations>,
}

impl Region {
    /// So many bytes at a pointer.
    pub fn at(ir: &Ir, pointer: Value, size: Option<u64>) -> Self {
        let address = ir.address(pointer);
        let root = object_of(ir, address.base);
        let space = narrowest_space(ir, root, pointer);
        let is_bounds_checked = ir.space(pointer).is_none_or(AddressSpace::is_bounds_checked);
        Self { pointer, address, record: None, size, root, space, is_bounds_checked, mode: Mode::Any, scopes: None }
    }

    /// The same with the scopes of an instruction that accesses it.
    #[inline]
    pub fn seen_by(self, ir: &Ir, access: Value) -> Self {
        let annotations = ir.notes(access).annotations;
        Self { scopes: ir.records().memberships(annotations).next().and(annotations), ..self }
    }

    /// What a load, a store or an atomic operation works on.
    pub fn of_access(ir: &Ir, access: Value) -> Self {
        let is_load = ir.op(access) == Op::Load;
        let data = if is_load { access } else { ir.operand(access, 1) };
        let mut region = Self::at(ir, ir.operand(access, 0), None);
        region.size = ir.types().span(ir.ty(data), region.address.matrix);
        region.accessed(ir, access, !is_load)
    }

    /// The one region that the instruction reads, if there is one.
    pub fn read_by(ir: &Ir, inst: Value) -> Option<Self> {
        match ir.op(inst) {
            Op::Load | Op::AtomicUpdate | Op::CompareExchange => Some(Self::of_access(ir, inst)),
            Op::MemCopy | Op::MemMove => Some(Self::counted(ir, inst, 1).accessed(ir, inst, false)),
            _ => Self::of_buffer(ir, inst, |buffer| buffer.reads),
        }
    }

    /// The one region that the instruction writes, if there is one.
    pub fn written_by(ir: &Ir, inst: Value) -> Option<Self> {
        match ir.op(inst) {
            Op::Store | Op::AtomicUpdate | Op::CompareExchange => Some(Self::of_access(ir, inst)),
            Op::MemCopy | Op::MemMove | Op::MemSet => Some(Self::counted(ir, inst, 0).accessed(ir, inst, true)),
            _ => Self::of_buffer(ir, inst, |buffer| buffer.writes),
        }
    }

    /// Whether an answer about it may rest on its access's word, and so holds only where that access happens.
    #[inline]
    pub fn has_promises(&self) -> bool {
        self.mode == Mode::InvariantRead || self.scopes.is_some()
    }

    /// Whether nothing writes it during a dispatch.
    #[inline]
    pub fn is_constant(&self, ir: &Ir) -> bool {
        self.mode == Mode::InvariantRead || is_constant(ir, self.root, self.space)
    }

    fn counted(ir: &Ir, inst: Value, index: usize) -> Self {
        Self::at(ir, ir.operand(inst, index), ir.as_bits(ir.operand(inst, 2)))
    }

    fn of_buffer(ir: &Ir, call: Value, is_wanted: fn(&BufferOperands) -> bool) -> Option<Self> {
        let buffer = BufferOperands::of(ir, call).filter(is_wanted)?;
        Some(buffer.region(ir, call).accessed(ir, call, buffer.writes))
    }

    #[inline]
    fn accessed(self, ir: &Ir, access: Value, writes: bool) -> Self {
        let mode = match writes {
            true => Mode::Write,
            false if ir.flags(access).contains(Flags::INVARIANT) => Mode::InvariantRead,
            false => Mode::Any,
        };
        Self { mode, ..self.seen_by(ir, access) }
    }
}

#[inline]
fn narrowest_space(ir: &Ir, root: Value, pointer: Value) -> AddressSpace {
    let narrow = |pointer| ir.space(pointer).filter(|&space| space != AddressSpace::Generic);
    narrow(root).or_else(|| narrow(pointer)).unwrap_or(AddressSpace::Generic)
}

#[inline]
fn is_constant(ir: &Ir, root: Value, space: AddressSpace) -> bool {
    space.is_constant() || matches!(ir.op(root), Op::Global | Op::Param) && ir.flags(root).contains(Flags::INVARIANT)
}

/// Whether nothing writes what a pointer points at during a dispatch. It spares the cost of a [`Region`].
pub fn points_at_constant(ir: &Ir, pointer: Value) -> bool {
    let root = object_of(ir, pointer);
    is_constant(ir, root, narrowest_space(ir, root, pointer))
}

/// Whether an access may also show or publish other lanes' writes elsewhere.
pub(super) fn synchronises(ir: &Ir, access: Value) -> bool {
    let how = ir.memory_access(access);
    let is_weak = |ordering| matches!(ordering, Ordering::NotAtomic | Ordering::Unordered | Ordering::Relaxed);
    !is_weak(how.ordering)
        || !is_weak(how.failure)
        || ir.op(access) == Op::Call && ir.flags(access).contains(Flags::VOLATILE)
}
