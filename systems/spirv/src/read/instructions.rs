//! The instructions that compute values.

use wavekiln_engine::{AddressSpace, Detail, Effects, Flags, Form, Inst, Op, Operands, Type, TypeKind, Value};

use super::ids::{Meaning, Operand};
use super::{Instruction, Reader, Result, ensure};
use crate::grammar::Code;
use crate::grammar::operations::Reading;

/// The lane of a shuffle that takes no value.
const NO_LANE: u32 = u32::MAX;

impl Reader<'_, '_, '_> {
    /// Reads an instruction that is no part of the control flow.
    pub(super) fn instruction(&mut self, inst: Instruction) -> Result {
        use Code::*;
        if let Some(reading) = inst.syntax.reading {
            return self.operation(inst, reading, inst.args);
        }
        match inst.code() {
            Load => self.load(inst),
            Store => self.store(inst),
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => self.access(inst),
            Variable => self.local_variable(inst),
            CopyMemory => self.copy_memory(inst),
            CompositeConstruct => self.data(inst, Op::Construct, inst.args.len()),
            CompositeExtract => self.data(inst, Op::Extract, 1),
            CompositeInsert | VectorInsertDynamic => self.data(inst, Op::Insert, inst.syntax.lengths.0),
            VectorExtractDynamic => self.data(inst, Op::Extract, 2),
            VectorShuffle => self.data(inst, Op::Shuffle, 2),
            Select => self.data(inst, Op::Select, 3),
            CopyLogical if self.operand(inst.args[0])?.declared != self.ty(inst.ty)? => {
                self.data(inst, Op::Relayout, 1)
            }
            CopyObject | CopyLogical => self.copy(inst),
            FunctionCall => self.call(inst),
            ExtInst | ExtInstWithForwardRefsKHR => self.extended(inst),
            SampledImage => self.sampled_image(inst),
            MemoryBarrier | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => self.atomic(inst),
            code if (AtomicLoad..=AtomicXor).contains(&code) => self.atomic(inst),
            Undef => self.declare_value(inst),
            Nop => Ok(()),
            code => {
                let is_declaration = code.is_type() || code.is_constant() || code.is_annotation() || code.is_debug();
                let is_preamble = code <= Capability || code == ExecutionModeId;
                let is_misplaced = matches!(code, Function | FunctionParameter | UntypedVariableKHR);
                let lacks_type = inst.syntax.has_result && !inst.syntax.has_type;
                ensure!(
                    !(is_declaration || is_preamble || is_misplaced || lacks_type),
                    "Op{} cannot stand inside a block",
                    inst.syntax.name
                );
                self.carry(inst, inst.syntax.effects)
            }
        }
    }

    /// Adds a value to the block, or to the expressions outside all functions, and binds `id` to it unless that is 0.
    #[inline]
    pub(super) fn emit(&mut self, id: u32, declared: Type, mut new: Inst, mut qualifiers: Flags) -> Result<Value> {
        new.origin = self.origin();
        qualifiers |= self.decorate(id, &mut new)?;
        // With relaxed precision the sign says how a result is extended.
        if new.flags.contains(Flags::RELAXED_PRECISION) || self.block.is_none() {
            new.notes.declared = Some(declared);
        }
        let value = match self.block {
            Some(block) => self.ir.append(block, new),
            None => self.shared_expression(new, declared),
        };
        if id != 0 {
            self.ids.define(id, Meaning::Value(Operand { value, declared, qualifiers }));
        }
        Ok(value)
    }

    /// The same for a result that may be a pointer or a handle which no access path leads to.
    #[inline]
    pub(super) fn emit_untraced(&mut self, id: u32, declared: Type, mut new: Inst) -> Result<Value> {
        let mut qualifiers = Flags::empty();
        if self.ir.types().holds_handle(declared) {
            new.notes.declared = Some(declared);
            qualifiers = self.untraced_qualifiers(declared);
        }
        self.emit(id, declared, new, qualifiers)
    }

    /// What an access must assume of a pointer or a handle that may come from any variable.
    pub(super) fn untraced_qualifiers(&self, ty: Type) -> Flags {
        match self.ir.types().space(ty) {
            Some(AddressSpace::Private | AddressSpace::PrivateGlobal | AddressSpace::Global) => Flags::empty(),
            _ if self.ir.types().holds_handle(ty) => self.possible_qualifiers,
            _ => Flags::empty(),
        }
    }

    #[inline]
    pub(super) fn values(&self, ids: &[u32]) -> Result<Operands> {
        let mut values = Operands::default();
        for &id in ids {
            values.push(self.value(id)?);
        }
        Ok(values)
    }

    /// Whether the engine's arithmetic applies to a type.
    #[inline]
    fn is_arithmetic(&self, ty: Type) -> bool {
        match *self.ir.types().kind(ty) {
            TypeKind::Opaque(_) => false,
            TypeKind::Pointer(space) => space == AddressSpace::Global,
            _ => true,
        }
    }

    /// Reads an instruction that the tables know. `ids` are its operands.
    #[inline]
    pub(super) fn operation(&mut self, inst: Instruction, reading: Reading, ids: &[u32]) -> Result {
        let (declared, mut operands) = (self.data_type(inst.ty)?, self.values(ids)?);
        ensure!(!operands.is_empty(), "Op{} has no operands", inst.syntax.name);
        let types = self.ir.types();
        let (result, first) = (types.plain(declared), self.ir.ty(operands[0]));
        if !self.is_arithmetic(result) || !self.is_arithmetic(first) || reading.op == Op::CountOnes && result != first {
            return self.carry(inst, Effects::GUARDED);
        }
        let form = reading.op.form();
        let tests = reading.is_logical || matches!(form, Form::IntCompare | Form::FloatCompare(_));
        let is_bool = |ty| types.scalar(ty) == types.bool;
        let compares_pointers = tests && types.holds_handle(first);
        ensure!(
            is_bool(first) == reading.is_logical && is_bool(result) == tests && !compares_pointers,
            "Op{} cannot take {} and give {}",
            inst.syntax.name,
            self.ir.display_type(first),
            self.ir.display_type(result)
        );
        let op = match reading.op {
            Op::ZExt | Op::SExt if types.int_bits(result) < types.int_bits(first) => Op::Trunc,
            Op::Bitcast if result == first && !types.holds_handle(result) => return self.alias(inst, declared),
            op => op,
        };
        if reading.is_swapped {
            operands.swap(0, 1);
        }
        let mut new = Inst { op, ty: result, operands, ..Inst::default() };
        // A test for a NaN or an infinity shows that the source expects one.
        if matches!(form, Form::Float(_) | Form::FloatCompare(2) | Form::Linear | Form::Convert) {
            new.flags = self.environment.float_flags(types, result, first).unwrap_or_default();
        }
        // Folding such a conversion would leave a constant or a sum of a type that the module may only store.
        if form == Form::Convert && [result, first].iter().any(|&ty| self.environment.only_stores(types, ty)) {
            new.flags |= Flags::STRICT;
        }
        self.emit_untraced(inst.id, declared, new).map(drop)
    }

    /// Reads an instruction that moves parts about. The first `ids` of its operands are ids, and the rest indices.
    fn data(&mut self, inst: Instruction, op: Op, ids: usize) -> Result {
        let (declared, mut operands) = (self.data_type(inst.ty)?, self.values(&inst.args[..ids])?);
        if inst.code() == Code::CompositeInsert {
            operands.swap(0, 1);
        }
        let (types, indices) = (self.ir.types(), &inst.args[ids..]);
        let whole = if matches!(op, Op::Extract | Op::Insert) { self.ir.ty(operands[0]) } else { declared };
        if op != Op::Select && self.enters_opaque(whole, if op == Op::Shuffle { &[] } else { indices }) {
            return self.carry(inst, Effects::GUARDED);
        }
        let is_composite = types.is_aggregate(whole) || types.part(whole, 0).is_some();
        ensure!(is_composite || op == Op::Select, "{} has no parts", self.ir.display_type(whole));
        // The verifier takes any index of a lane, as the dynamic instructions do.
        if let (Op::Extract | Op::Insert, Some(lanes), &[lane]) = (op, types.lanes(whole), indices) {
            ensure!(lane < lanes, "{} has no lane {lane}", self.ir.display_type(whole));
        }
        let (ty, i32) = (types.plain(declared), types.i32);
        for &index in indices {
            operands.push(if index == NO_LANE && op == Op::Shuffle {
                self.ir.undef(i32)
            } else {
                self.ir.index(index)
            });
        }
        self.emit_untraced(inst.id, declared, Inst { op, ty, operands, ..Inst::default() }).map(drop)
    }

    /// Whether a type, or one that the indices take a part of, is a cooperative matrix or the like.
    fn enters_opaque(&self, mut ty: Type, indices: &[u32]) -> bool {
        let types = self.ir.types();
        if types.holds_handle(ty) {
            for &index in &indices[..indices.len().saturating_sub(1)] {
                ty = types.part(ty, index.into()).unwrap_or(ty);
            }
        }
        matches!(types.kind(ty), TypeKind::Opaque(_))
    }

    fn copy(&mut self, inst: Instruction) -> Result {
        let declared = self.ty(inst.ty)?;
        self.expect_type("the operand", self.operand(inst.args[0])?.declared, declared)?;
        self.alias(inst, declared)
    }

    /// Reads a copy or a change of sign, which is its operand unless it must hold `NonUniform`.
    fn alias(&mut self, inst: Instruction, declared: Type) -> Result {
        let operand = self.operand(inst.args[0])?;
        if !self.applied(inst.id).iter().any(|applied| applied.kind() == Some(spirv::Decoration::NonUniform)) {
            self.ids.define(inst.id, Meaning::Value(Operand { declared, ..operand }));
            return Ok(());
        }
        let new = if self.ir.effects(operand.value).contains(Effects::BESIDE_USE) {
            self.ir.inst(operand.value)
        } else {
            Inst::new(Op::Copy, self.ir.ty(operand.value), &[operand.value])
        };
        self.emit(inst.id, declared, new, operand.qualifiers).map(drop)
    }

    fn sampled_image(&mut self, inst: Instruction) -> Result {
        let is = |ty, code: Code| match self.ir.types().kind(ty) {
            TypeKind::Opaque(opaque) => self.ir.records()[opaque.record].code == code as u32,
            _ => false,
        };
        let (image, sampler) = (self.operand(inst.args[0])?.declared, self.operand(inst.args[1])?.declared);
        ensure!(
            is(self.ty(inst.ty)?, Code::TypeSampledImage)
                && is(image, Code::TypeImage)
                && is(sampler, Code::TypeSampler),
            "OpSampledImage must take an image and a sampler, and give a sampled image"
        );
        self.carry(inst, inst.syntax.effects)
    }

    fn call(&mut self, inst: Instruction) -> Result {
        let (callee, declared, arguments) = (self.function(inst.args[0])?, self.ty(inst.ty)?, &inst.args[1..]);
        let signature = self.ir.types().signature(callee.declared).expect("a function has a function type");
        let count = signature.params.len();
        ensure!(arguments.len() == count, "the call has {} arguments, not {count}", arguments.len());
        self.expect_type("the result", declared, signature.result)?;
        let mut new = Inst::new(Op::Call, self.ir.types().plain(declared), &[callee.value]);
        for (&id, &param) in arguments.iter().zip(&signature.params) {
            let argument = self.operand(id)?;
            if self.ir.types().space(param).is_some() {
                self.expect_type("an argument", argument.declared, param)?;
            }
            new.operands.push(argument.value);
        }
        self.emit_untraced(inst.id, declared, new.with_detail(Detail::Type(callee.declared))).map(drop)
    }
}
