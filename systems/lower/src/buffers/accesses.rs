//! Loads, stores and atomics through a fat pointer, as calls of the raw buffer intrinsics.

use wavekiln_engine::edit::Emitter;
use wavekiln_engine::op::Descriptor::Pointer;
use wavekiln_engine::{Detail, Flags, Inst, Intrinsic, MemoryAccess, Op, Ordering, Scope, Type, TypeKind, Value};

use super::halves::Halves;
use super::offsets::plus;
use crate::bits::{cast, lanes, piece_type, pieces, unit_of, units};

/// The bit of a cache policy that asks, on every chip, for an access that goes past the caches.
const VOLATILE_POLICY: u32 = 1 << 31;

/// One memory instruction, and where it points.
pub struct Access {
    inst: Inst,
    memory: MemoryAccess,
    at: Halves,
}

impl Access {
    /// Emits what `body` does between the fences that the instruction's ordering calls for.
    pub fn fenced<T>(code: &mut Emitter, inst: Value, at: Halves, body: impl FnOnce(&mut Emitter, &Self) -> T) -> T {
        let access = Self { inst: code.editor.inst(inst), memory: code.memory_access(inst), at };
        access.fence(code, Ordering::Release);
        let result = body(code, &access);
        access.fence(code, Ordering::Acquire);
        result
    }

    fn fence(&self, code: &mut Emitter, side: Ordering) {
        let asks = |ordering| [self.memory.ordering, self.memory.failure].contains(&ordering);
        let ordering = if asks(Ordering::Sequential) { Ordering::Sequential } else { side };
        if asks(ordering) || asks(Ordering::AcquireRelease) {
            let memory = MemoryAccess { ordering, scope: self.memory.scope, ..MemoryAccess::default() };
            let fence = code.inst(Inst::new(Op::Fence, code.types().void, &[]).with_detail(Detail::Memory(memory)));
            code.notes_mut(fence).annotations = code.records_mut().movable(self.inst.notes.annotations);
        }
    }

    /// An atomic load or store that other waves take part in must not stop at a cache of this one.
    fn is_volatile(&self) -> bool {
        let is_shared = !matches!(self.memory.ordering, Ordering::NotAtomic | Ordering::Unordered)
            && !matches!(self.memory.scope, Scope::Lane | Scope::Wave);
        self.inst.flags.contains(Flags::VOLATILE) || is_shared && matches!(self.inst.op, Op::Load | Op::Store)
    }

    fn call(&self, code: &mut Emitter, intrinsic: Intrinsic, result: Type, data: &[Value], start: u32) -> Value {
        let offset = plus(code, self.at.offset, start, Flags::empty());
        let policy = code.index(if self.is_volatile() { VOLATILE_POLICY } else { 0 });
        let arguments = [data, &[self.at.resource, offset, code.index(0), policy]].concat();
        let call = code.intrinsic_call(intrinsic, result, &arguments);
        code.notes_mut(call).annotations = self.inst.notes.annotations;
        *code.flags_mut(call) = if self.is_volatile() { Flags::VOLATILE } else { self.inst.flags & Flags::INVARIANT };
        call
    }

    /// Loads a type that holds no fat pointer, from so many bytes in.
    pub fn load(&self, code: &mut Emitter, ty: Type, start: u32) -> Value {
        let parts: Vec<_> = match Shape::of(code, ty) {
            Shape::Empty => return code.null(ty),
            Shape::Bits(bytes) => return self.load_bits(code, ty, bytes, start),
            Shape::Lanes(vector, count) => {
                let vector = self.load(code, vector, start);
                (0..count).map(|index| code.part(vector, index)).collect()
            }
            Shape::Parts(parts) => parts.into_iter().map(|(part, at)| self.load(code, part, start + at)).collect(),
        };
        code.construct(ty, &parts)
    }

    fn load_bits(&self, code: &mut Emitter, ty: Type, bytes: u32, start: u32) -> Value {
        // LLVM merges and drops plain buffer loads whatever their cache policy.
        let is_plain = !self.is_volatile() && self.memory.ordering == Ordering::NotAtomic;
        let intrinsic = if is_plain { Intrinsic::BufferLoad(Pointer) } else { Intrinsic::BufferAtomicLoad(Pointer) };
        let load = |(at, size)| {
            let (moved, wanted) = (piece_type(code.types_mut(), size), units(code.types_mut(), size, unit_of(bytes)));
            let piece = self.call(code, intrinsic, moved, &[], start + at);
            cast(code, piece, wanted)
        };
        let (loaded, whole): (Vec<_>, _) = (pieces(bytes).map(load).collect(), piece_type(code.types_mut(), bytes));
        let whole = if let [only] = *loaded { only } else { code.construct(whole, &loaded) };
        cast(code, whole, ty)
    }

    /// Stores a value that holds no fat pointer, so many bytes in.
    pub fn store(&self, code: &mut Emitter, value: Value, start: u32) {
        match Shape::of(code, code.ty(value)) {
            Shape::Empty => {}
            Shape::Bits(bytes) => self.store_bits(code, value, bytes, start),
            Shape::Lanes(vector, count) => {
                let parts: Vec<_> = (0..count).map(|index| code.part(value, index)).collect();
                let vector = code.construct(vector, &parts);
                self.store(code, vector, start);
            }
            Shape::Parts(parts) => (0..).zip(parts).for_each(|(index, (_, at))| {
                let part = code.part(value, index);
                self.store(code, part, start + at);
            }),
        }
    }

    fn store_bits(&self, code: &mut Emitter, value: Value, bytes: u32, start: u32) {
        let (unit, whole) = (unit_of(bytes), piece_type(code.types_mut(), bytes));
        let whole = cast(code, value, whole);
        for (at, size) in pieces(bytes) {
            let (piece, moved) =
                (lanes(code, whole, at / unit..(at + size) / unit), piece_type(code.types_mut(), size));
            let piece = cast(code, piece, moved);
            self.call(code, Intrinsic::BufferStore(Pointer), code.types().void, &[piece], start + at);
        }
    }

    /// A read-modify-write that the hardware has.
    pub fn update(&self, code: &mut Emitter, operand: Value) -> Value {
        let operand = as_integer(code, operand);
        let old =
            self.call(code, Intrinsic::BufferAtomic(Pointer, self.memory.update), code.ty(operand), &[operand], 0);
        cast(code, old, self.inst.ty)
    }

    pub fn compare_exchange(&self, code: &mut Emitter, expected: Value, new: Value) -> Value {
        let (ty, data) = (code.ty(new), [new, expected].map(|value| as_integer(code, value)));
        let old = self.call(code, Intrinsic::BufferCompareExchange(Pointer), code.ty(data[0]), &data, 0);
        let matched = code.emit(Op::Eq, code.types().bool, &[old, data[1]]);
        let old = cast(code, old, ty);
        code.construct(self.inst.ty, &[old, matched])
    }
}

fn as_integer(code: &mut Emitter, value: Value) -> Value {
    let bytes = code.types().extent(code.ty(value)).map_or(0, |extent| extent.stored as u32);
    let int = code.types_mut().int(8 * bytes);
    cast(code, value, int)
}

/// How a type is moved.
enum Shape {
    Empty,
    /// Numbers or pointers of so many bytes.
    Bits(u32),
    /// An array of whole words, as this vector of so many lanes. The hardware checks bounds word by word.
    Lanes(Type, u64),
    /// Each part with its offset, and no padding.
    Parts(Vec<(Type, u32)>),
}

impl Shape {
    fn of(code: &mut Emitter, ty: Type) -> Self {
        let types = code.types_mut();
        let Some(extent) = types.extent(ty).filter(|extent| extent.stored > 0) else { return Self::Empty };
        let Some(count) = types.part_count(ty).filter(|_| types.is_aggregate(ty)) else {
            return Self::Bits(extent.stored as u32);
        };
        if let &TypeKind::Array(array) = types.kind(ty)
            && count > 1
            && types.part_count(array.element).is_none()
            && let number = types.without_pointers(array.element)
            && matches!(types.bits(number), Some(32 | 64))
        {
            return Self::Lanes(types.vector(array.element, count as u32), count);
        }
        let part = |index| Some((types.part(ty, index)?, types.offset(ty, index)? as u32));
        Self::Parts((0..count).filter_map(part).collect())
    }
}
