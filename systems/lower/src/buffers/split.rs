//! Rewrites the code of one function. Each old value stays as it is until the end, so its type can be asked.

use wavekiln_engine::edit::Emitter;
use wavekiln_engine::{
    AddressSpace, Block, Detail, Editor, Func, Inst, Intrinsic, Op, Operands, SideTable, Type, Value, lane,
};

use super::accesses::Access;
use super::forms::{Form, Forms, half_types, is_fat, words_type};
use super::halves::{Halves, convert};
use super::{offsets, symbols};
use crate::bits::{broadcast, cast, piece_type, resize};

/// What stands for an old value.
#[derive(Clone, Copy)]
pub enum Lowered {
    /// Its register form.
    Whole(Value),
    Split(Halves),
}

/// What stands for each old value that held a fat pointer.
pub type Table = SideTable<Value, Lowered>;

/// `order` has each block after its dominators, and `params` each old parameter with its successor.
pub fn split(
    editor: &mut Editor,
    forms: &Forms,
    table: &mut Table,
    func: Func,
    order: &[Block],
    params: &[(Value, Value)],
) {
    table.clear();
    let code = Emitter { origin: editor.origin(editor.function_address(func)), block: order[0], editor };
    let mut splitter = Splitter { code, forms, table, func, old: Vec::new() };
    let mut body = Vec::new();
    for &block in order {
        splitter.code.block = block;
        splitter.code.take_body(block, &mut body);
        if block == order[0] {
            params.iter().for_each(|&(old, new)| splitter.define(old, Lowered::Whole(new)));
        }
        body.iter().for_each(|&inst| splitter.visit(inst));
    }
    let old = std::mem::take(&mut splitter.old);
    old.iter().for_each(|&value| splitter.complete_phi(value));
    old.iter().for_each(|&value| editor.remove(value));
    editor.commit(func);
}

struct Splitter<'a, 'w, 's> {
    code: Emitter<'a, 'w, 's>,
    forms: &'a Forms,
    table: &'a mut Table,
    func: Func,
    /// The values that go at the end.
    old: Vec<Value>,
}

impl Splitter<'_, '_, '_> {
    fn is_fat(&self, value: Value) -> bool {
        is_fat(self.code.types(), self.code.ty(value))
    }

    fn visit(&mut self, inst: Value) {
        let code = &mut self.code;
        code.resolve_operands(inst);
        // A compare-and-exchange, or a load of a struct, has left its parts at hand.
        if let (Op::Extract, &[whole, index]) = (code.op(inst), code.operands(inst))
            && code.op(whole) == Op::Construct
            && code.types().is_aggregate(code.ty(whole))
            && !self.forms.changes(code.ty(whole))
            && let Some(index) = code.as_bits(index)
        {
            return code.editor.replace(inst, code.operand(whole, index as usize));
        }
        if [inst].iter().chain(code.operands(inst)).all(|&value| !self.forms.changes(code.ty(value))) {
            return code.editor.attach(code.block, inst);
        }
        code.origin = code.origin(inst);
        match self.lower(inst) {
            Some(Lowered::Whole(new)) if !self.forms.changes(self.code.ty(inst)) => {
                self.pass_name(inst, new, "");
                self.code.replace(inst, new);
            }
            Some(lowered) => self.define(inst, lowered),
            None => self.code.remove(inst),
        }
    }

    fn define(&mut self, old: Value, mut lowered: Lowered) {
        if let Lowered::Whole(new) = lowered {
            self.pass_name(old, new, "");
            if self.is_fat(old) {
                lowered = Lowered::Split(Halves::of_pair(&mut self.code, new));
            }
        }
        if let Lowered::Split(halves) = lowered {
            self.pass_name(old, halves.resource, ".rsrc");
            self.pass_name(old, halves.offset, ".off");
        }
        self.table.insert(old, lowered);
        self.old.push(old);
    }

    fn pass_name(&mut self, old: Value, new: Value, suffix: &str) {
        let code = &mut self.code;
        if let (Some(name), None, Some(_)) = (code.name(old), code.name(new), code.block_of(new)) {
            let name = format!("{name}{suffix}");
            code.notes_mut(new).name = Some(code.names_mut().intern(&name));
        }
    }

    fn lowered(&mut self, value: Value) -> Lowered {
        let known = self.table.get(value);
        known.unwrap_or_else(|| Lowered::Whole(self.forms.constant(&mut self.code, value, Form::Register)))
    }

    fn halves(&mut self, pointer: Value) -> Halves {
        match self.lowered(pointer) {
            Lowered::Whole(constant) => Halves::of_pair(&mut self.code, constant),
            Lowered::Split(halves) => halves,
        }
    }

    fn whole(&mut self, value: Value) -> Value {
        let ty = self.forms.of(self.code.ty(value), Form::Register);
        match self.lowered(value) {
            Lowered::Whole(whole) => whole,
            Lowered::Split(halves) => halves.to_pair(&mut self.code, ty),
        }
    }

    fn in_memory(&mut self, value: Value) -> Value {
        if self.code.op(value).is_constant() {
            return self.forms.constant(&mut self.code, value, Form::Memory);
        }
        let (ty, whole) = (self.code.ty(value), self.whole(value));
        convert(&mut self.code, self.forms, whole, ty, Form::Memory)
    }

    fn in_register(&mut self, words: Value, ty: Type) -> Lowered {
        Lowered::Whole(convert(&mut self.code, self.forms, words, ty, Form::Register))
    }

    /// Emits what stands for the instruction. The result is `None` if nothing will ask for one.
    fn lower(&mut self, inst: Value) -> Option<Lowered> {
        let Inst { op, ty, operands, .. } = self.code.editor.inst(inst);
        let is_of_pointers = self.is_fat(inst);
        Some(match (op, &*operands) {
            (Op::Load | Op::Store | Op::AtomicUpdate | Op::CompareExchange, &[pointer, ref data @ ..]) => {
                return self.access(inst, pointer, data);
            }
            (Op::Access, &[base, ..]) => {
                let [resource, start] = self.halves(base).both().map(|half| broadcast(&mut self.code, half, ty));
                Lowered::Split(Halves { resource, offset: offsets::advance(&mut self.code, inst, start) })
            }
            (Op::SpaceCast | Op::PtrToInt | Op::IntToPtr | Op::Bitcast, &[from]) => self.convert(op, from, ty),
            (_, &[a, b]) if op.form() == wavekiln_engine::Form::IntCompare => {
                let offsets = [a, b].map(|pointer| self.halves(pointer).offset);
                Lowered::Whole(self.code.emit(op, ty, &offsets))
            }
            (Op::Call, _) if let Some(intrinsic) = self.code.intrinsic(inst) => return self.intrinsic(inst, intrinsic),
            (Op::Extract, &[whole, ..]) if !self.is_fat(whole) => return self.retyped(inst),
            (Op::Phi, _) if is_of_pointers => {
                Lowered::Split(half_types(self.code.types_mut(), ty).map(|ty| self.code.emit(op, ty, &[])).into())
            }
            (Op::Phi, _) => Lowered::Whole(self.code.emit(op, self.forms.of(ty, Form::Register), &[])),
            _ if is_of_pointers && op != Op::Call => {
                self.on_each_half(ty, &operands, |code, ty, half| code.emit(op, ty, half))
            }
            _ => return self.retyped(inst),
        })
    }

    fn on_each_half(
        &mut self,
        ty: Type,
        operands: &[Value],
        emit: impl Fn(&mut Emitter, Type, &[Value]) -> Value,
    ) -> Lowered {
        let types = half_types(self.code.types_mut(), ty);
        let halves = [0, 1].map(|side| {
            let half =
                |&operand: &Value| if self.is_fat(operand) { self.halves(operand).both()[side] } else { operand };
            let operands: Operands = operands.iter().map(half).collect();
            emit(&mut self.code, types[side], &operands)
        });
        Lowered::Split(halves.into())
    }

    /// The same instruction on register forms.
    fn retyped(&mut self, inst: Value) -> Option<Lowered> {
        let mut new = self.code.editor.inst(inst);
        if matches!(new.op, Op::Extract | Op::Insert) && self.names_a_lane(inst) {
            return Some(self.through_vector(inst));
        }
        new.operands = new.operands.iter().map(|&operand| self.whole(operand)).collect();
        new.ty = self.forms.of(new.ty, Form::Register);
        if let (Op::Call, Detail::Type(signature)) = (new.op, new.detail) {
            new.detail = Detail::Type(self.forms.of(signature, Form::Register));
            new.notes.annotations = self.code.records_mut().movable(new.notes.annotations);
            symbols::widen_effects(&mut self.code, self.func);
        }
        Some(Lowered::Whole(self.code.inst(new)))
    }

    fn names_a_lane(&self, inst: Value) -> bool {
        lane::holder(&self.code, inst).is_some_and(|ty| is_fat(self.code.types(), ty))
    }

    /// A path to a lane of fat pointers becomes two, one through each vector of the pair.
    fn through_vector(&mut self, inst: Value) -> Lowered {
        let Inst { op, ty, mut operands, .. } = self.code.editor.inst(inst);
        let (last, lane) = (operands.len() - 1, operands[operands.len() - 1]);
        operands.push(lane);
        operands[0] = self.whole(operands[0]);
        if op == Op::Extract {
            let types = half_types(self.code.types_mut(), ty);
            let extract = |side: usize| {
                operands[last] = self.code.index(side as u32);
                self.code.emit(op, types[side], &operands)
            };
            return Lowered::Split([0, 1].map(extract).into());
        }
        for (side, half) in (0..).zip(self.halves(operands[1]).both()) {
            (operands[1], operands[last]) = (half, self.code.index(side));
            operands[0] = self.code.emit(op, self.forms.of(ty, Form::Register), &operands);
        }
        Lowered::Whole(operands[0])
    }

    fn complete_phi(&mut self, old: Value) {
        let (Op::Phi, Some(new)) = (self.code.op(old), self.table.get(old)) else { return };
        for incoming in self.code.operands(old).to_vec() {
            let incoming = self.code.resolve(incoming);
            match new {
                Lowered::Whole(phi) => {
                    let whole = self.whole(incoming);
                    self.code.operands_mut(phi).push(whole);
                }
                Lowered::Split(phis) => (phis.both().into_iter().zip(self.halves(incoming).both()))
                    .for_each(|(phi, half)| self.code.operands_mut(phi).push(half)),
            }
        }
    }

    fn convert(&mut self, op: Op, from: Value, to: Type) -> Lowered {
        let source = self.code.ty(from);
        match op {
            Op::SpaceCast if source == to => self.lowered(from),
            Op::SpaceCast => {
                let [resource, offset] = half_types(self.code.types_mut(), to);
                let is_resource = self.code.space(from) == Some(AddressSpace::BufferResource);
                let resource = if is_resource { from } else { self.code.null(resource) };
                Lowered::Split(Halves { resource, offset: self.code.null(offset) })
            }
            Op::PtrToInt => {
                let bits = if self.code.types().int_bits(to) <= Some(32) {
                    self.halves(from).offset
                } else {
                    let (words, wide) = (self.in_memory(from), self.code.types_mut().without_pointers(source));
                    cast(&mut self.code, words, wide)
                };
                Lowered::Whole(resize(&mut self.code, bits, to, Op::ZExt))
            }
            Op::IntToPtr => {
                let (wide, words) = (self.code.types_mut().without_pointers(to), words_type(self.code.types_mut(), to));
                let bits = resize(&mut self.code, from, wide, Op::ZExt);
                let words = cast(&mut self.code, bits, words);
                self.in_register(words, to)
            }
            _ => {
                let bits = self.in_memory(from);
                let bits = cast(&mut self.code, bits, self.forms.of(to, Form::Memory));
                self.in_register(bits, to)
            }
        }
    }

    fn intrinsic(&mut self, call: Value, intrinsic: Intrinsic) -> Option<Lowered> {
        let (ty, arguments) = (self.code.ty(call), self.code.operands(call)[1..].to_vec());
        Some(match intrinsic {
            Intrinsic::Assume | Intrinsic::DoNothing => return None,
            Intrinsic::MakeBuffer => {
                let [resource, offset] = half_types(self.code.types_mut(), ty);
                let resource = self.code.intrinsic_call(intrinsic, resource, &arguments);
                Lowered::Split(Halves { resource, offset: self.code.null(offset) })
            }
            Intrinsic::MaskPointer => {
                let Halves { resource, offset } = self.halves(arguments[0]);
                let ty = self.code.ty(offset);
                let mask = resize(&mut self.code, arguments[1], ty, Op::ZExt);
                Lowered::Split(Halves { resource, offset: self.code.emit(Op::And, ty, &[offset, mask]) })
            }
            _ => self.on_each_half(ty, &arguments, |code, ty, half| across_lanes(code, intrinsic, ty, half)),
        })
    }

    fn access(&mut self, inst: Value, pointer: Value, data: &[Value]) -> Option<Lowered> {
        let (op, ty) = (self.code.op(inst), self.code.ty(inst));
        let (stored, data): (_, Vec<_>) =
            (self.forms.of(ty, Form::Memory), data.iter().map(|&value| self.in_memory(value)).collect());
        let result = if self.is_fat(pointer) {
            let at = self.halves(pointer);
            Access::fenced(&mut self.code, inst, at, |code, access| match (op, &data[..]) {
                (Op::Store, &[value]) => {
                    access.store(code, value, 0);
                    None
                }
                (Op::AtomicUpdate, &[operand]) => Some(access.update(code, operand)),
                (Op::CompareExchange, &[expected, new]) => Some(access.compare_exchange(code, expected, new)),
                _ => Some(access.load(code, stored, 0)),
            })?
        } else {
            let mut new = self.code.editor.inst(inst);
            (new.ty, new.operands, new.notes.name) = (stored, [pointer].into_iter().chain(data).collect(), None);
            self.code.inst(new)
        };
        Some(self.in_register(result, ty))
    }
}

/// An operation between lanes on one half. `llc` has none on a resource, so that goes as words.
fn across_lanes(code: &mut Emitter, intrinsic: Intrinsic, ty: Type, arguments: &[Value]) -> Value {
    let bytes = code.types().extent(ty).map_or(0, |extent| extent.stored as u32);
    let words = piece_type(code.types_mut(), bytes);
    let as_words = |&argument: &Value| if code.ty(argument) == ty { cast(code, argument, words) } else { argument };
    let arguments: Vec<_> = arguments.iter().map(as_words).collect();
    let result = code.intrinsic_call(intrinsic, words, &arguments);
    cast(code, result, ty)
}
