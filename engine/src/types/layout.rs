//! Sizes, alignments and member offsets.

use super::{Array, Length, MatrixLayout, Struct, Type, TypeKind, Types};

/// The room that a type takes in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The bytes that a load or a store touches.
    pub stored: u64,
    /// The bytes from one object to the next, padding included.
    pub size: u64,
    /// The alignment in bytes.
    pub align: u32,
}

/// A handle has no bytes that a program can see, but needs a place of its own inside a variable.
const HANDLE: Extent = Extent { stored: 8, size: 8, align: 8 };

/// Larger types count as having no size, so sums of offsets cannot overflow.
const MAX_SIZE: u64 = 1 << 48;

impl Extent {
    fn new(stored: u64, align: u32) -> Option<Self> {
        let size = stored.checked_next_multiple_of(align.into())?;
        (size <= MAX_SIZE).then_some(Self { stored, size, align })
    }
}

/// The extent of a type whose parts are laid out already, and the offsets of as many members as have known ones.
pub(super) fn lay_out(types: &Types, kind: &TypeKind) -> (Option<Extent>, Box<[u64]>) {
    let mut offsets = Vec::new();
    let extent = match kind {
        TypeKind::Struct(definition) => struct_extent(types, definition, &mut offsets),
        _ => other_extent(types, kind),
    };
    (extent, offsets.into())
}

fn other_extent(types: &Types, kind: &TypeKind) -> Option<Extent> {
    let rules = types.data_layout();
    match *kind {
        TypeKind::Int { bits, .. } => Extent::new(bits.div_ceil(8).into(), rules.int_align(bits)),
        TypeKind::Float(float) => Extent::new(float.bits().div_ceil(8).into(), rules.float_align(float.bits())),
        TypeKind::Pointer(space) | TypeKind::TypedPointer { space, .. } => {
            let pointer = rules.pointer(space);
            Extent::new(pointer.bits.div_ceil(8).into(), pointer.align)
        }
        TypeKind::Vector { element, count } => {
            let lane = types.bits(element).or_else(|| Some(types.extent(element)?.stored * 8))?;
            let bits = lane.checked_mul(count.into())?;
            Extent::new(bits.div_ceil(8), rules.vector_align(bits))
        }
        TypeKind::Matrix { column, count } => {
            let column = types.extent(column)?;
            Extent::new(column.size.checked_mul(count.into())?, column.align)
        }
        TypeKind::Array(Array { element, length: Length::Fixed(count), stride, .. }) => {
            let element = types.extent(element)?;
            match stride {
                Some(stride) => Extent::new(count.checked_mul(stride.into())?, 1),
                None => Extent::new(count.checked_mul(element.size)?, element.align),
            }
        }
        TypeKind::Opaque(opaque) => opaque.element.is_none().then_some(HANDLE),
        _ => None,
    }
}

fn struct_extent(types: &Types, definition: &Struct, offsets: &mut Vec<u64>) -> Option<Extent> {
    if definition.opaque {
        return None;
    }
    if definition.members.first().is_some_and(|member| member.offset.is_some()) {
        offsets.extend(definition.members.iter().map_while(|member| member.offset.map(u64::from)));
        let mut end = 0;
        for member in &definition.members {
            end = end.max(u64::from(member.offset?) + types.span(member.ty, member.matrix)?);
        }
        return Extent::new(end, 1);
    }
    let (mut end, mut align) = (0u64, 1);
    for member in &definition.members {
        let extent = types.extent(member.ty)?;
        let member_align = if definition.packed { 1 } else { extent.align };
        let offset = Extent::new(end, member_align)?.size;
        offsets.push(offset);
        (end, align) = (offset + extent.size, align.max(member_align));
    }
    Extent::new(Extent::new(end, align)?.size, align)
}

impl Types {
    /// The index of the last part of `ty` that starts at or before this offset.
    pub fn part_at(&self, ty: Type, offset: u64) -> Option<u64> {
        let count = self.part_count(ty)?;
        match self.kind(ty) {
            // Stated offsets may come in any order.
            TypeKind::Struct(_) if self.has_explicit_offsets(ty) => {
                (0..count).rfind(|&index| self.offset(ty, index).is_some_and(|at| at <= offset))
            }
            TypeKind::Struct(_) => {
                (self.table.get(ty).offsets.partition_point(|&at| at <= offset) as u64).checked_sub(1)
            }
            _ => offset.checked_div(self.stride(ty)?).filter(|&index| index < count),
        }
    }

    /// The bytes from the first to the last that an access of `ty` touches, given the layout of the matrix that it
    /// is or is a column of.
    pub fn span(&self, ty: Type, matrix: Option<MatrixLayout>) -> Option<u64> {
        let stored = self.extent(ty)?.stored;
        let Some(matrix) = matrix else { return Some(stored) };
        let (rows, columns) = match *self.kind(ty) {
            TypeKind::Matrix { column, count } => (self.lanes(column)?, count),
            TypeKind::Vector { count, .. } => (count, 1),
            _ => return Some(stored),
        };
        let (strided, adjacent) = if matrix.row_major { (rows, columns) } else { (columns, rows) };
        let scalar = self.extent(self.scalar(ty))?.size;
        let span = u64::from(strided.saturating_sub(1)) * u64::from(matrix.stride);
        span.checked_add(u64::from(adjacent) * scalar).filter(|&span| span <= MAX_SIZE)
    }
}
