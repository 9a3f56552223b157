//! Gives values their declared types back: a sign for each integer, and a pointee for each pointer.
//!
//! Memory, calls and a few operations *fix* the sign of a result or *demand* one of an operand. A phi, a select or
//! a shuffle *ties* its operands' sign to its own. All else takes and gives either sign. Tied values are joined in a
//! union-find forest unless their signs are known to differ, and then each demand settles a set that is still free.
//! So no bitcast is made where none is needed. A value that is wanted as another type gets one *view* for that type:
//! a bitcast right after its definition, which all such uses share.
//!
//! A pointer's type follows from its definition, so one walk in order finds them all.

use wavekiln_engine::types::Array;
use wavekiln_engine::{Arg, Block, Detail, Flags, Func, Length, Op, SideTable, Type, TypeKind, Value};

use super::Writer;

#[derive(Clone, Copy)]
enum Choice {
    Signed(bool),
    /// A link towards the root of its set.
    Like(Value),
    Pointer(Type),
}

/// A value as another type than its own, or a constant as any type.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub ty: Type,
    pub id: u32,
    next: Option<u32>,
}

/// An operand whose type matters, and its index in `wanted`.
#[derive(Clone, Copy)]
struct Use {
    user: Value,
    operand: Value,
    slot: u32,
}

#[derive(Default)]
pub(super) struct Typing {
    choices: SideTable<Value, Choice>,
    /// For each operand of the instructions that care, the declared type that it must have.
    wanted: Vec<Option<Type>>,
    first_slot: SideTable<Value, u32>,
    ties: Vec<Use>,
    demands: Vec<Use>,
    views: Vec<View>,
    first_view: SideTable<Value, u32>,
    signed_types: SideTable<Type, Type>,
}

impl Typing {
    pub fn clear(&mut self) {
        self.choices.clear();
        self.wanted.clear();
        self.first_slot.clear();
        self.views.clear();
        self.first_view.clear();
        self.signed_types.clear();
    }

    /// The declared type that an operand must have, if that matters.
    #[inline]
    pub fn wanted(&self, user: Value, index: usize) -> Option<Type> {
        self.wanted[self.first_slot.get(user)? as usize + index]
    }

    #[inline]
    pub fn views(&self, value: Value) -> impl Iterator<Item = View> {
        let at = |index: Option<u32>| index.map(|index| self.views[index as usize]);
        std::iter::successors(at(self.first_view.get(value)), move |view| at(view.next))
    }

    #[inline]
    pub fn view(&self, value: Value, ty: Type) -> Option<u32> {
        self.views(value).find(|view| view.ty == ty).map(|view| view.id)
    }

    pub fn add_view(&mut self, value: Value, ty: Type, id: u32) {
        let next = self.first_view.insert(value, self.views.len() as u32);
        self.views.push(View { ty, id, next });
    }

    /// The root of a value's set, and its sign if that is settled.
    #[inline]
    fn find(&mut self, mut value: Value) -> (Value, Option<bool>) {
        loop {
            match self.choices.get(value) {
                Some(Choice::Like(parent)) => {
                    if let Some(link @ Choice::Like(_)) = self.choices.get(parent) {
                        self.choices.insert(value, link);
                    }
                    value = parent;
                }
                Some(Choice::Signed(signed)) => return (value, Some(signed)),
                _ => return (value, None),
            }
        }
    }

    fn join(&mut self, a: Value, b: Value) {
        match (self.find(a), self.find(b)) {
            ((free, None), (other, _)) | ((other, _), (free, None)) if free != other => {
                self.choices.insert(free, Choice::Like(other));
            }
            _ => {}
        }
    }

    /// Gives a value's set a sign, unless it has one.
    #[inline]
    fn prefer(&mut self, value: Value, signed: bool) {
        if let (root, None) = self.find(value) {
            self.choices.insert(root, Choice::Signed(signed));
        }
    }
}

/// What there is to choose of a type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Integer { signed: bool },
    Pointer,
    Settled,
}

impl Writer<'_, '_, '_> {
    #[inline]
    fn class(&self, ty: Type) -> Class {
        let types = self.ir.types();
        let kind = match types.kind(ty) {
            TypeKind::Vector { element, .. } => types.kind(*element),
            kind => kind,
        };
        match *kind {
            TypeKind::Int { bits: 2.., signed } => Class::Integer { signed },
            TypeKind::Pointer(_) | TypeKind::TypedPointer { .. } => Class::Pointer,
            _ => Class::Settled,
        }
    }

    /// Whether a value belongs to a function, so that another type for it costs an instruction.
    #[inline]
    pub(super) fn is_local(&self, value: Value) -> bool {
        self.ir.block_of(value).is_some() || self.ir.op(value) == Op::Param
    }

    /// The type that a value is written with.
    #[inline]
    pub(super) fn declared_type(&mut self, value: Value) -> Type {
        let ty = self.ir.ty(value);
        match self.typing.choices.get(value) {
            Some(Choice::Pointer(pointer)) => pointer,
            Some(Choice::Signed(false)) => ty,
            Some(_) if self.typing.find(value).1 == Some(true) => self.signed(ty),
            None if self.class(ty) == Class::Pointer => self.own_pointer(value),
            _ => ty,
        }
    }

    fn signed(&mut self, plain: Type) -> Type {
        if let Some(known) = self.typing.signed_types.get(plain) {
            return known;
        }
        let types = self.ir.types_mut();
        let scalar = types.intern(TypeKind::Int { bits: types.int_bits(plain).unwrap_or(32), signed: true });
        let signed = types.shaped_like(plain, scalar);
        self.typing.signed_types.insert(plain, signed);
        signed
    }

    /// The type of a pointer that no other's decides.
    fn own_pointer(&mut self, value: Value) -> Type {
        let (ty, types) = (self.ir.ty(value), self.ir.types());
        let pointee =
            if self.ir.op(value) == Op::Access { self.ir.accessed_type(value) } else { self.ir.object_type(value) };
        let fits = |&noted: &Type| {
            types.plain(noted) == ty
                && pointee.is_none_or(|pointee| self.pointee(noted).is_none_or(|own| own == pointee))
        };
        let pointer = match (self.ir.notes(value).declared.filter(fits), pointee.zip(types.space(ty))) {
            (Some(noted), _) => self.with_pointee(noted),
            (None, Some((pointee, space))) => self.pointer_to(space, pointee),
            (None, None) => self.with_pointee(ty),
        };
        self.typing.choices.insert(value, Choice::Pointer(pointer));
        pointer
    }

    #[inline]
    fn pointee(&self, pointer: Type) -> Option<Type> {
        match *self.ir.types().kind(pointer) {
            TypeKind::TypedPointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    #[inline]
    fn fix(&mut self, value: Value, declared: Type) {
        let choice = match self.class(declared) {
            Class::Integer { signed } => Choice::Signed(signed),
            Class::Pointer => Choice::Pointer(self.with_pointee(declared)),
            Class::Settled => return,
        };
        self.typing.choices.insert(value, choice);
    }

    #[inline]
    fn use_of(&mut self, user: Value, index: usize) -> Use {
        let (typing, operands) = (&mut *self.typing, self.ir.operands(user));
        let first = typing.first_slot.get(user).unwrap_or_else(|| {
            let first = typing.wanted.len();
            typing.wanted.resize(first + operands.len(), None);
            typing.first_slot.insert(user, first as u32);
            first as u32
        });
        Use { user, operand: operands[index], slot: first + index as u32 }
    }

    #[inline]
    fn demand(&mut self, user: Value, index: usize, declared: Type) {
        let fits = |operand| self.ir.types().plain(declared) == self.ir.ty(operand);
        if self.class(declared) != Class::Settled && self.ir.operands(user).get(index).copied().is_some_and(fits) {
            let (demand, declared) = (self.use_of(user, index), self.with_pointee(declared));
            self.typing.wanted[demand.slot as usize] = Some(declared);
            self.typing.demands.push(demand);
        }
    }

    #[inline]
    fn tie(&mut self, user: Value, indices: std::ops::Range<usize>) {
        match self.class(self.ir.ty(user)) {
            Class::Settled => {}
            Class::Integer { .. } => indices.for_each(|index| {
                let tie = self.use_of(user, index);
                self.typing.ties.push(tie);
            }),
            Class::Pointer => {
                let is_known =
                    |&operand: &Value| self.typing.choices.contains(operand) && !self.ir.op(operand).is_constant();
                let model = self.ir.operands(user)[indices.clone()].iter().copied().find(is_known);
                let pointer = self.declared_type(model.unwrap_or(user));
                self.fix(user, pointer);
                indices.for_each(|index| self.demand(user, index, pointer));
            }
        }
    }

    /// The declared type of the part that the operands from `first` on name.
    fn part_type(&self, inst: Value, first: usize) -> Type {
        let operands = self.ir.operands(inst);
        let step = |ty, &index| self.ir.types().part(ty, self.ir.as_bits(index).unwrap_or(0)).unwrap_or(ty);
        operands[first..].iter().fold(self.ir.ty(operands[0]), step)
    }

    /// The declared type of the object, of the plain type `ty`, that a memory operation accesses.
    #[inline]
    pub(super) fn object_type(&mut self, inst: Value, ty: Type) -> Type {
        let pointer = self.declared_type(self.ir.operands(inst)[0]);
        match (self.pointee(pointer), self.ir.types().space(pointer)) {
            (Some(pointee), _) if self.ir.types().plain(pointee) == ty => pointee,
            (pointee, Some(space)) => {
                let noted = self.ir.notes(inst).declared.filter(|&noted| self.ir.types().plain(noted) == ty);
                let object = noted.unwrap_or(ty);
                if pointee.is_some() && self.typing.wanted(inst, 0).is_none() {
                    let pointer = self.pointer_to(space, object);
                    self.demand(inst, 0, pointer);
                }
                object
            }
            _ => ty,
        }
    }

    fn constrain_access(&mut self, access: Value) {
        let (Detail::Type(walked), Some(space)) = (self.ir.detail(access), self.ir.space(access)) else { return };
        let base = self.ir.operands(access)[0];
        let pointer = match *self.ir.types().kind(walked) {
            TypeKind::Array(Array { element, length: Length::Pointed, stride, .. }) => {
                Some(TypeKind::TypedPointer { space, pointee: element, stride })
            }
            _ => {
                let own = self.declared_type(base);
                (self.pointee(own) != Some(walked)).then_some(TypeKind::TypedPointer {
                    space,
                    pointee: walked,
                    stride: None,
                })
            }
        };
        if let Some(pointer) = pointer {
            let pointer = self.ir.types_mut().intern(pointer);
            self.demand(access, 0, pointer);
        }
    }

    fn constrain_carried(&mut self, inst: Value) {
        let Detail::Carried { record, .. } = self.ir.detail(inst) else { return };
        let mut operand = 0;
        for index in 0..self.ir.records()[record].args.len() {
            match self.ir.records()[record].args[index] {
                Arg::Type(result) if index == 0 && self.ir.types().plain(result) == self.ir.ty(inst) => {
                    self.fix(inst, result)
                }
                Arg::Operand(declared) => {
                    self.demand(inst, operand, declared);
                    operand += 1;
                }
                _ => {}
            }
        }
    }

    /// Notes what an instruction fixes, demands and ties.
    #[inline]
    fn constrain(&mut self, inst: Value) {
        let (ty, count) = (self.ir.ty(inst), self.ir.operands(inst).len());
        let operand_type = |writer: &Self, index: usize| writer.ir.ty(writer.ir.operands(inst)[index]);
        let is_vector = |writer: &Self, ty| writer.ir.types().lanes(ty).is_some();
        match self.ir.op(inst) {
            Op::Phi | Op::Copy | Op::Freeze | Op::ReverseBits => self.tie(inst, 0..count),
            Op::Select => self.tie(inst, 1..3),
            Op::UExtractBits | Op::SExtractBits => self.tie(inst, 0..1),
            Op::InsertBits | Op::Shuffle => self.tie(inst, 0..2),
            Op::Construct if is_vector(self, ty) => self.tie(inst, 0..count),
            Op::Construct => (0..count).for_each(|index| {
                self.demand(inst, index, self.ir.types().part(ty, index as u64).unwrap_or(ty));
            }),
            Op::Insert if is_vector(self, ty) => self.tie(inst, 0..2),
            Op::Insert => self.demand(inst, 1, self.part_type(inst, 2)),
            Op::Extract if is_vector(self, operand_type(self, 0)) => self.tie(inst, 0..1),
            Op::Extract => match self.exchanged_by(inst) {
                Some(exchange) => {
                    let old = self.object_type(exchange, ty);
                    self.fix(inst, old);
                }
                None => self.fix(inst, self.part_type(inst, 1)),
            },
            Op::UDiv | Op::URem => {
                self.fix(inst, ty);
                (0..2).for_each(|index| self.demand(inst, index, ty));
            }
            Op::ZExt if self.ir.types().int_bits(operand_type(self, 0)) == Some(1) => {}
            Op::ZExt | Op::FToU | Op::PtrToInt => self.fix(inst, ty),
            Op::Access => self.constrain_access(inst),
            Op::Load | Op::AtomicUpdate => {
                let object = self.object_type(inst, ty);
                self.fix(inst, object);
                if count > 1 {
                    self.demand(inst, 1, object);
                }
            }
            Op::Store | Op::CompareExchange => {
                let object = self.object_type(inst, operand_type(self, 1));
                (1..count).for_each(|index| self.demand(inst, index, object));
            }
            Op::Call => {
                let Detail::Type(signature) = self.ir.detail(inst) else { return };
                let Some(result) = self.ir.types().signature(signature).map(|signature| signature.result) else {
                    return;
                };
                self.fix(inst, result);
                for index in 1..count {
                    let param = self.ir.types().signature(signature).and_then(|known| known.params.get(index - 1));
                    self.demand(inst, index, param.copied().unwrap_or(result));
                }
            }
            Op::Return => {
                if let Some(func) = self.ir.block_of(inst).and_then(|block| self.ir.owner(block)) {
                    self.demand(inst, 0, self.ir.result_type(func));
                }
            }
            Op::Carried | Op::Exit => self.constrain_carried(inst),
            _ => {}
        }
    }

    /// Settles a sign that is still free as the source had it.
    fn keep_sign(&mut self, value: Value) {
        let noted = self.ir.notes(value).declared.filter(|&noted| self.ir.types().plain(noted) == self.ir.ty(value));
        if let Some(Class::Integer { signed }) = noted.map(|noted| self.class(noted)) {
            self.typing.prefer(value, signed);
        }
    }

    /// Turns each tie into a demand for the user's sign.
    fn close_ties(&mut self) {
        while let Some(tie) = self.typing.ties.pop() {
            let ty = self.ir.ty(tie.operand);
            let wanted = if self.typing.find(tie.user).1 == Some(true) { self.signed(ty) } else { ty };
            self.typing.wanted[tie.slot as usize] = Some(wanted);
            self.typing.demands.push(tie);
        }
    }

    /// Types a value outside all functions, whose operands can be had as either sign for nothing.
    pub(super) fn type_expression(&mut self, value: Value) {
        self.constrain(value);
        self.keep_sign(value);
        self.close_ties();
        self.typing.demands.clear();
    }

    /// Types the parameters and instructions of a function.
    pub(super) fn type_function(&mut self, func: Func, order: &[Block]) {
        let signature = self.ir.types().signature(self.ir.function(func).signature);
        let declared = signature.map(|signature| signature.params.clone()).unwrap_or_default();
        declared.into_iter().enumerate().for_each(|(index, ty)| self.fix(self.ir.params(func)[index], ty));
        for &block in order {
            for index in 0..self.ir.body(block).len() {
                let inst = self.ir.body(block)[index];
                self.constrain(inst);
                if self.ir.flags(inst).contains(Flags::RELAXED_PRECISION) {
                    self.keep_sign(inst);
                }
            }
        }
        for index in 0..self.typing.ties.len() {
            let Use { user, operand, .. } = self.typing.ties[index];
            if self.is_local(operand) {
                self.typing.join(user, operand);
            }
        }
        for index in 0..self.typing.demands.len() {
            let Use { operand, slot, .. } = self.typing.demands[index];
            if self.is_local(operand)
                && let Some(Class::Integer { signed }) = self.typing.wanted[slot as usize].map(|ty| self.class(ty))
            {
                self.typing.prefer(operand, signed);
            }
        }
        self.close_ties();
        while let Some(Use { operand, slot, .. }) = self.typing.demands.pop() {
            if let Some(wanted) = self.typing.wanted[slot as usize].filter(|_| self.is_local(operand))
                && self.declared_type(operand) != wanted
                && self.typing.view(operand, wanted).is_none()
            {
                self.typing.add_view(operand, wanted, self.out.new_id());
            }
        }
    }
}
