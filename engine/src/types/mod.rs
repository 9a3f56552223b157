//! Interned types.
//!
//! A value's type is always *plain*: integers have no sign and pointers no pointee. Memory and interfaces keep the
//! *declared* types of the source, which may have both, since a SPIR-V writer must give them back.
//! [`Types::plain`] leads from one to the other. Arrays and structs are their own plain types, and what is taken out
//! of one has the plain type of that part.

mod kind;
mod layout;
mod restore;
mod space;

use bevy_ecs::prelude::*;

pub use kind::{Array, Float, Length, MatrixLayout, Member, Opaque, Signature, Struct, TypeKind};
pub use layout::Extent;
pub use restore::SavedType;
pub use space::AddressSpace;

use crate::op::eval::{Scalar, Shape};
use crate::store::{Interner, keys};
use crate::target::DataLayout;

/// How deeply arrays and structs may nest. Readers refuse more, so code may recurse over a type.
pub const MAX_TYPE_DEPTH: u32 = 255;
/// The greatest [`Types::weight`] that readers take. Each line of a text can double it, and so a type's walk.
pub const MAX_TYPE_WEIGHT: u32 = 1 << 18;
/// The widest integer that readers take.
pub const MAX_INT_BITS: u32 = 1 << 14;
/// The longest vector that readers take.
pub const MAX_LANES: u32 = 1 << 12;

keys! {
    /// An interned type, and the component that gives a value's type.
    #[derive(Component)]
    pub struct Type;
}

struct Entry {
    kind: TypeKind,
    /// `None` when the type is its own plain type.
    plain: Option<Type>,
    depth: u32,
    weight: u32,
    /// Whether it comes from [`Types::declare_struct`].
    is_unique: bool,
    /// Whether a pointer or an opaque type is, or is part of, this one.
    holds_handle: bool,
    extent: Option<Extent>,
    offsets: Box<[u64]>,
    numbers: Numbers,
}

/// What passes ask of a type at nearly every instruction. The methods of the same names say what each is.
#[derive(Clone, Copy, Default)]
struct Numbers {
    /// `None` when the type is its own.
    scalar: Option<Type>,
    lanes: Option<u32>,
    int_bits: Option<u32>,
    float_format: Option<Float>,
    space: Option<AddressSpace>,
    bits: Option<u64>,
    shape: Option<Shape>,
}

/// All types of the module.
#[derive(Resource)]
pub struct Types {
    table: Interner<Type, Entry>,
    data_layout: DataLayout,
    /// The types of [`TypeKind::common`], which are asked for too often to hash.
    common: [Option<Type>; TypeKind::COMMON],
    /// The type of an instruction with no result.
    pub void: Type,
    /// `i1`.
    pub bool: Type,
    /// `i32`, the type of the constant indices of members and lanes.
    pub i32: Type,
}

impl Default for Types {
    fn default() -> Self {
        let (table, data_layout, common, none) = Default::default();
        let mut types = Self { table, data_layout, common, void: none, bool: none, i32: none };
        (types.void, types.bool, types.i32) = (types.intern(TypeKind::Void), types.int(1), types.int(32));
        types
    }
}

impl Types {
    /// The one type with this description.
    #[inline]
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        kind.common().and_then(|slot| self.common[slot]).unwrap_or_else(|| self.look_up(kind))
    }

    fn look_up(&mut self, kind: TypeKind) -> Type {
        let (slot, mut is_new) = (kind.common(), false);
        let make = |kind| {
            is_new = true;
            Entry::blank(kind)
        };
        let ty = self.table.intern(kind, |entry, kind| entry.kind == *kind, make);
        if is_new {
            self.derive_facts(ty);
        }
        slot.into_iter().for_each(|slot| self.common[slot] = Some(ty));
        ty
    }

    /// A struct that is equal to no other type. It has no size until [`Self::define_struct`] gives it members,
    /// which must happen before it becomes part of an array or a struct.
    pub fn declare_struct(&mut self) -> Type {
        let kind = TypeKind::Struct(Box::new(Struct { opaque: true, ..Struct::default() }));
        self.table.unique(Entry { is_unique: true, ..Entry::blank(kind) })
    }

    /// Whether the type comes from [`Self::declare_struct`].
    pub fn is_unique(&self, ty: Type) -> bool {
        self.table.get(ty).is_unique
    }

    /// Completes a type from [`Self::declare_struct`].
    pub fn define_struct(&mut self, ty: Type, definition: Struct) {
        self.table.get_mut(ty).kind = TypeKind::Struct(Box::new(definition));
        self.derive_facts(ty);
    }

    /// Sets how types lie in memory. A reader calls this before it makes an array or a struct.
    pub fn set_data_layout(&mut self, data_layout: DataLayout) {
        self.data_layout = data_layout;
        for ty in self.all().collect::<Vec<_>>() {
            self.derive_facts(ty);
        }
    }

    /// How types lie in memory.
    pub fn data_layout(&self) -> &DataLayout {
        &self.data_layout
    }

    fn derive_facts(&mut self, ty: Type) {
        let plain = match *self.kind(ty) {
            TypeKind::Int { bits, signed: true } => Some(self.int(bits)),
            TypeKind::Vector { element, count } if self.plain(element) != element => {
                Some(self.vector(self.plain(element), count))
            }
            TypeKind::TypedPointer { space, .. } => Some(self.pointer(space)),
            _ => None,
        };
        let kind = self.kind(ty);
        let is_handle = matches!(kind, TypeKind::Pointer(_) | TypeKind::TypedPointer { .. } | TypeKind::Opaque(_));
        let parts = || kind.parts().map(|part| self.table.get(part));
        let depth = parts().map(|part| part.depth + 1).max().unwrap_or(0);
        let is_pointer = matches!(kind, TypeKind::TypedPointer { .. });
        let weight = parts().filter(|_| !is_pointer).fold(1, |sum: u32, part| sum.saturating_add(part.weight));
        let holds_handle = is_handle || parts().any(|part| part.holds_handle);
        let (extent, offsets) = layout::lay_out(self, kind);
        let numbers = self.numbers_of(kind);
        let entry = self.table.get_mut(ty);
        (entry.plain, entry.depth, entry.holds_handle) = (plain, depth, holds_handle);
        (entry.weight, entry.extent, entry.offsets, entry.numbers) = (weight, extent, offsets, numbers);
    }

    fn numbers_of(&self, kind: &TypeKind) -> Numbers {
        let none = Numbers::default();
        match *kind {
            TypeKind::Int { bits, .. } => {
                let shape = (bits <= 64).then(|| Shape::of(Scalar::Int(bits)));
                Numbers { int_bits: Some(bits), bits: Some(bits.into()), shape, ..none }
            }
            TypeKind::Float(float) => {
                let evaluated =
                    [(Float::Half, Scalar::F16), (Float::Single, Scalar::F32), (Float::Double, Scalar::F64)];
                let shape = evaluated.into_iter().find(|it| it.0 == float).map(|it| Shape::of(it.1));
                Numbers { float_format: Some(float), bits: Some(float.bits().into()), shape, ..none }
            }
            TypeKind::Pointer(space) | TypeKind::TypedPointer { space, .. } => Numbers { space: Some(space), ..none },
            TypeKind::Vector { element, count } => {
                let lane = *self.numbers(element);
                let shape = lane.shape.map(|shape| Shape { rows: count, ..shape });
                let bits = lane.bits.map(|bits| bits * u64::from(count));
                Numbers { scalar: Some(element), lanes: Some(count), bits, shape, ..lane }
            }
            TypeKind::Matrix { column, count } => {
                let column = *self.numbers(column);
                let shape = column.shape.map(|shape| Shape { columns: count, ..shape });
                Numbers { lanes: None, bits: None, shape, ..column }
            }
            _ => none,
        }
    }

    #[inline]
    fn numbers(&self, ty: Type) -> &Numbers {
        &self.table.get(ty).numbers
    }

    /// A signless integer.
    #[inline]
    pub fn int(&mut self, bits: u32) -> Type {
        self.intern(TypeKind::Int { bits, signed: false })
    }

    /// A float.
    #[inline]
    pub fn float(&mut self, float: Float) -> Type {
        self.intern(TypeKind::Float(float))
    }

    /// A vector of integers, floats or pointers.
    pub fn vector(&mut self, element: Type, count: u32) -> Type {
        self.intern(TypeKind::Vector { element, count })
    }

    /// An opaque pointer.
    #[inline]
    pub fn pointer(&mut self, space: AddressSpace) -> Type {
        self.intern(TypeKind::Pointer(space))
    }

    /// An array with the natural stride.
    pub fn array(&mut self, element: Type, count: u64) -> Type {
        self.intern(TypeKind::Array(Array { element, length: Length::Fixed(count), stride: None, annotations: None }))
    }

    /// `element`, or a vector of it where `like` is a vector.
    pub fn shaped_like(&mut self, like: Type, element: Type) -> Type {
        self.lanes(like).map_or(element, |count| self.vector(element, count))
    }

    /// The integers as wide as the pointers of a type; any other type is its own.
    pub fn without_pointers(&mut self, ty: Type) -> Type {
        let Some(space) = self.space(ty) else { return ty };
        let int = self.int(self.data_layout().pointer(space).bits);
        self.shaped_like(ty, int)
    }

    /// Every type, oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = Type> {
        self.table.iter().map(|(ty, _)| ty)
    }

    /// What the type is.
    #[inline]
    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.table.get(ty).kind
    }

    /// The type that a value declared as `ty` has.
    #[inline]
    pub fn plain(&self, ty: Type) -> Type {
        self.table.get(ty).plain.unwrap_or(ty)
    }

    /// How many levels of parts the type has.
    pub fn depth(&self, ty: Type) -> u32 {
        self.table.get(ty).depth
    }

    /// How many types it names when it is spelled out, itself included.
    pub fn weight(&self, ty: Type) -> u32 {
        self.table.get(ty).weight
    }

    /// Whether the type is or contains a pointer or an opaque type.
    #[inline]
    pub fn holds_handle(&self, ty: Type) -> bool {
        self.table.get(ty).holds_handle
    }

    /// The room that the type takes, if that is known at compile time.
    #[inline]
    pub fn extent(&self, ty: Type) -> Option<Extent> {
        self.table.get(ty).extent
    }

    /// The lanes of a vector; `None` for any other type.
    #[inline]
    pub fn lanes(&self, ty: Type) -> Option<u32> {
        self.numbers(ty).lanes
    }

    /// The element of a vector or a matrix; any other type is its own.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        self.numbers(ty).scalar.unwrap_or(ty)
    }

    /// The width of an integer, or of each lane of a vector of integers.
    #[inline]
    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        self.numbers(ty).int_bits
    }

    /// The format of a float, or of each element of a vector or matrix of floats.
    #[inline]
    pub fn float_format(&self, ty: Type) -> Option<Float> {
        self.numbers(ty).float_format
    }

    /// Where a pointer, or each lane of a vector of pointers, points.
    #[inline]
    pub fn space(&self, ty: Type) -> Option<AddressSpace> {
        self.numbers(ty).space
    }

    /// The bits of a number or of a vector of numbers, without padding.
    #[inline]
    pub fn bits(&self, ty: Type) -> Option<u64> {
        self.numbers(ty).bits
    }

    /// The signature of a function type.
    pub fn signature(&self, ty: Type) -> Option<&Signature> {
        match self.kind(ty) {
            TypeKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// Whether the type is an array or a struct.
    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array(_) | TypeKind::Struct(_))
    }

    /// Whether the type is a struct whose members state their offsets, or an array of such.
    pub fn has_explicit_offsets(&self, ty: Type) -> bool {
        match self.kind(ty) {
            TypeKind::Struct(definition) => definition.members.first().is_some_and(|member| member.offset.is_some()),
            TypeKind::Array(array) => self.has_explicit_offsets(array.element),
            _ => false,
        }
    }

    /// The number of lanes, columns, elements or members, if the type has a fixed number.
    #[inline]
    pub fn part_count(&self, ty: Type) -> Option<u64> {
        match self.kind(ty) {
            TypeKind::Vector { count, .. } | TypeKind::Matrix { count, .. } => Some((*count).into()),
            TypeKind::Array(Array { length: Length::Fixed(count), .. }) => Some(*count),
            TypeKind::Struct(definition) => Some(definition.members.len() as u64),
            _ => None,
        }
    }

    /// The declared type of a part. Only a struct looks at `index`.
    #[inline]
    pub fn part(&self, ty: Type, index: u64) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Vector { element, .. } | TypeKind::Array(Array { element, .. }) => Some(*element),
            TypeKind::Matrix { column, .. } => Some(*column),
            TypeKind::Struct(definition) => Some(definition.members.get(usize::try_from(index).ok()?)?.ty),
            TypeKind::Opaque(opaque) => opaque.element,
            _ => None,
        }
    }

    /// The bytes from one lane, column or element to the next.
    pub fn stride(&self, ty: Type) -> Option<u64> {
        match *self.kind(ty) {
            TypeKind::Array(Array { stride: Some(stride), .. }) => Some(stride.into()),
            TypeKind::Array(Array { element, .. }) | TypeKind::Matrix { column: element, .. } => {
                Some(self.extent(element)?.size)
            }
            TypeKind::Vector { element, .. } => {
                let Extent { stored, size, .. } = self.extent(element)?;
                // Lanes are packed, so one that does not fill its bytes has no address of its own.
                (self.bits(element).unwrap_or(stored * 8) == size * 8).then_some(size)
            }
            _ => None,
        }
    }

    /// The byte offset of a part.
    pub fn offset(&self, ty: Type, index: u64) -> Option<u64> {
        match self.kind(ty) {
            TypeKind::Struct(_) => self.table.get(ty).offsets.get(usize::try_from(index).ok()?).copied(),
            _ => self.stride(ty)?.checked_mul(index),
        }
    }

    /// The type as evaluation sees it, if it is made of numbers that can be evaluated.
    #[inline]
    pub fn shape(&self, ty: Type) -> Option<Shape> {
        self.numbers(ty).shape
    }
}

impl Entry {
    fn blank(kind: TypeKind) -> Self {
        Self {
            kind,
            plain: None,
            depth: 0,
            weight: 0,
            is_unique: false,
            holds_handle: false,
            extent: None,
            offsets: Box::default(),
            numbers: Numbers::default(),
        }
    }
}
