//! Declares types.

use spirv::{Capability, Decoration, FPEncoding};
use wavekiln_engine::target::Family;
use wavekiln_engine::types::{Array, Struct};
use wavekiln_engine::{AddressSpace, Arg, Float, Length, Type, TypeKind};

use super::sections::Section;
use super::{Words, Writer};
use crate::grammar::Code;
use crate::records;

/// Physical pointers can lead back to their own struct, so one whose struct is not yet declared is only announced.
#[derive(Default)]
pub(super) struct ForwardPointers {
    waiting: Vec<(Type, u32)>,
    /// How many declarations are under way.
    nesting: u32,
}

pub(super) fn storage_class(space: AddressSpace) -> u32 {
    Family::Spirv.number(space).unwrap_or(spirv::StorageClass::Generic as u32)
}

impl Writer<'_, '_, '_> {
    /// The id of a declared type.
    #[inline]
    pub(super) fn type_id(&mut self, ty: Type) -> u32 {
        match self.type_ids.get(ty) {
            Some(id) => id,
            None => self.declare_type(ty),
        }
    }

    #[inline(never)]
    fn declare_type(&mut self, ty: Type) -> u32 {
        self.forward_pointers.nesting += 1;
        let id = self.type_definition(ty);
        self.type_ids.insert(ty, id);
        while self.forward_pointers.nesting == 1
            && let Some((pointer, id)) = self.forward_pointers.waiting.pop()
        {
            self.typed_pointer(pointer, id);
        }
        self.forward_pointers.nesting -= 1;
        id
    }

    fn new_type(&mut self, code: Code, operands: &[u32]) -> u32 {
        let id = self.out.new_id();
        self.out.push(Section::Declarations, code, [id], operands);
        id
    }

    fn type_definition(&mut self, ty: Type) -> u32 {
        match self.ir.types().kind(ty).clone() {
            TypeKind::Void => self.new_type(Code::TypeVoid, &[]),
            TypeKind::Int { bits: 1, .. } => self.new_type(Code::TypeBool, &[]),
            TypeKind::Int { bits, signed } => self.new_type(Code::TypeInt, &[bits, signed.into()]),
            TypeKind::Float(Float::BFloat) => self.new_type(Code::TypeFloat, &[16, FPEncoding::BFloat16KHR as u32]),
            TypeKind::Float(Float::Encoded { bits, encoding }) => {
                self.new_type(Code::TypeFloat, &[bits.into(), encoding])
            }
            TypeKind::Float(float) => self.new_type(Code::TypeFloat, &[float.bits()]),
            TypeKind::Vector { element, count } => {
                let element = self.type_id(element);
                self.new_type(Code::TypeVector, &[element, count])
            }
            TypeKind::Matrix { column, count } => {
                let column = self.type_id(column);
                self.new_type(Code::TypeMatrix, &[column, count])
            }
            TypeKind::Array(array) => self.array(array),
            TypeKind::Struct(definition) => self.structure(&definition),
            TypeKind::Pointer(space) => match self.with_pointee(ty) {
                typed if typed != ty => self.type_id(typed),
                _ => self.new_type(Code::TypeUntypedPointerKHR, &[storage_class(space)]),
            },
            TypeKind::TypedPointer { space, pointee, .. } => {
                let id = self.out.new_id();
                let is_struct = matches!(self.ir.types().kind(pointee), TypeKind::Struct(_));
                if space == AddressSpace::Global && is_struct && !self.type_ids.contains(pointee) {
                    self.out.push(Section::Declarations, Code::TypeForwardPointer, [id, storage_class(space)], &[]);
                    self.forward_pointers.waiting.push((ty, id));
                } else {
                    self.typed_pointer(ty, id);
                }
                id
            }
            TypeKind::Function(signature) => {
                let all: Words =
                    [signature.result].into_iter().chain(signature.params).map(|ty| self.type_id(ty)).collect();
                self.new_type(Code::TypeFunction, &all)
            }
            TypeKind::Opaque(opaque) => self.record_id(opaque.record),
        }
    }

    /// The same type, unless it is a pointer that a pass has left without the pointee that the module needs.
    #[inline]
    pub(super) fn with_pointee(&mut self, ty: Type) -> Type {
        match *self.ir.types().kind(ty) {
            TypeKind::Pointer(space) if !self.environment.has(Capability::UntypedPointersKHR) => {
                self.pointer_to(space, self.ir.types().i32)
            }
            _ => ty,
        }
    }

    #[inline]
    pub(super) fn pointer_to(&mut self, space: AddressSpace, pointee: Type) -> Type {
        self.ir.types_mut().intern(TypeKind::TypedPointer { space, pointee, stride: None })
    }

    fn typed_pointer(&mut self, ty: Type, id: u32) {
        let TypeKind::TypedPointer { space, pointee, stride } = *self.ir.types().kind(ty) else { return };
        let pointee = self.type_id(pointee);
        self.out.push(Section::Declarations, Code::TypePointer, [id, storage_class(space), pointee], &[]);
        self.stride(id, stride);
    }

    fn stride(&mut self, id: u32, stride: Option<u32>) {
        if let Some(stride) = stride {
            self.decoration(id, Decoration::ArrayStride, &[stride]);
        }
    }

    fn array(&mut self, Array { element, length, stride, annotations }: Array) -> u32 {
        let element = self.type_id(element);
        let length_type = match self.annotation(annotations, records::LENGTH_TYPE) {
            Some(&[Arg::Type(ty)]) => ty,
            _ => self.ir.types().i32,
        };
        let length = match length {
            Length::Fixed(count) => Some(self.ir.constant(length_type, count)),
            Length::Specialized(value) => Some(self.ir.resolve(value)),
            Length::Runtime | Length::Pointed => None,
        };
        self.prepare_annotations(annotations);
        let id = match length.map(|length| self.id_as(length, length_type)) {
            Some(length) => self.new_type(Code::TypeArray, &[element, length]),
            None => self.new_type(Code::TypeRuntimeArray, &[element]),
        };
        self.stride(id, stride);
        self.annotations(id, None, annotations);
        id
    }

    fn structure(&mut self, definition: &Struct) -> u32 {
        let members: Words = definition.members.iter().map(|member| self.type_id(member.ty)).collect();
        definition.members.iter().for_each(|member| self.prepare_annotations(member.annotations));
        let id = self.new_type(Code::TypeStruct, &members);
        self.name(id, definition.name);
        self.annotations(id, None, definition.annotations);
        for (index, member) in (0..).zip(&definition.members) {
            if let Some(name) = member.name {
                self.out.push_name(Code::MemberName, [id, index], &self.ir.names()[name]);
            }
            let stride = member.matrix.map(|matrix| matrix.stride);
            for (kind, literal) in [(Decoration::Offset, member.offset), (Decoration::MatrixStride, stride)] {
                if let Some(literal) = literal {
                    self.out.push(Section::Decorations, Code::MemberDecorate, [id, index, kind as u32, literal], &[]);
                }
            }
            self.annotations(id, Some(index), member.annotations);
        }
        id
    }
}
