//! Reading the IR.

use bevy_ecs::prelude::ResMut;
use bevy_ecs::system::SystemParam;
use smallvec::SmallVec;

use super::*;
use crate::store::Column;
use crate::{AddressSpace, Block, Effects, Form, Func, Global, Intrinsic, Op, Target, Type, Types, Value};

/// The module, as a system that only reads it sees it. [`crate::Editor`] dereferences to this.
#[derive(SystemParam)]
pub struct Ir<'w, 's> {
    pub(crate) ops: Column<'w, 's, Op>,
    pub(crate) details: Column<'w, 's, Detail>,
    pub(crate) value_types: Column<'w, 's, Type>,
    pub(crate) operands: Column<'w, 's, Operands>,
    pub(crate) flags: Column<'w, 's, Flags>,
    pub(crate) parents: Column<'w, 's, Parent>,
    pub(crate) origins: Column<'w, 's, Origin>,
    pub(crate) notes: Column<'w, 's, Notes>,
    pub(crate) bodies: Column<'w, 's, Body>,
    pub(crate) edges: Column<'w, 's, Edges>,
    pub(crate) structures: Column<'w, 's, Structure>,
    pub(crate) labels: Column<'w, 's, Label>,
    pub(crate) functions: Column<'w, 's, Function>,
    pub(crate) layouts: Column<'w, 's, Layout>,
    pub(crate) variables: Column<'w, 's, Variable>,
    pub(crate) module: ResMut<'w, Module>,
    pub(crate) types: ResMut<'w, Types>,
    pub(crate) names: ResMut<'w, Names>,
    pub(crate) records: ResMut<'w, Records>,
    pub(crate) locations: ResMut<'w, Locations>,
    pub(crate) target: ResMut<'w, Target>,
}

/// The module and its tables.
impl Ir<'_, '_> {
    /// Its directives and specialization constants.
    #[inline]
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Its types.
    #[inline]
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// Its strings.
    #[inline]
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Its carried records.
    #[inline]
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// Its source locations.
    pub fn locations(&self) -> &Locations {
        &self.locations
    }

    /// What it is compiled for.
    #[inline]
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Its functions, defined or declared, in order.
    pub fn functions(&self) -> &[Func] {
        &self.module.functions
    }

    /// The functions that have code, as a list of its own so that a pass can edit while it walks.
    pub fn definitions(&self) -> Vec<Func> {
        self.functions().iter().copied().filter(|&func| !self.blocks(func).is_empty()).collect()
    }

    /// Its globals, in order.
    pub fn globals(&self) -> &[Global] {
        &self.module.globals
    }

    /// The values that a record, an initializer or an expression outside all functions uses, some of them twice.
    pub fn held_outside_functions(&self) -> impl Iterator<Item = Value> {
        let is_expression = |&value: &Value| {
            !matches!(self.op(value).form(), Form::Leaf | Form::Constant) && self.block_of(value).is_none()
        };
        let in_expressions = self.all_values().filter(is_expression).flat_map(|value| self.operands(value)).copied();
        let initializers = self.globals().iter().filter_map(|&global| self.variable(global).initializer);
        self.records.held_values().chain(initializers).chain(in_expressions).map(|value| self.resolve(value))
    }

    /// The addresses of the functions and globals that these values outside all functions are made of, each once.
    pub fn symbols_in(&self, values: impl IntoIterator<Item = Value>) -> Vec<Value> {
        let (mut work, mut symbols): (Vec<_>, _) = (values.into_iter().collect(), Vec::new());
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(value) = work.pop().map(|value| self.resolve(value)) {
            match self.op(value) {
                op if op.is_constant() || !seen.insert(value) => {}
                Op::Function | Op::Global => symbols.push(value),
                _ => work.extend(self.operands(value)),
            }
        }
        symbols
    }

    /// Every value that it has had, removed ones too, oldest first.
    pub fn all_values(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        (0..self.module.rows.values).map(Value::nth)
    }
}

/// Values.
impl Ir<'_, '_> {
    /// The operation.
    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self.ops[value]
    }

    /// The plain type.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.value_types[value]
    }

    /// The operands. In the middle of a pass some may have been replaced: see [`Self::resolve`].
    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        &self.operands[value]
    }

    /// One operand, or whatever has replaced it.
    #[inline]
    pub fn operand(&self, value: Value, index: usize) -> Value {
        self.resolve(self.operands[value][index])
    }

    /// The part of the operation that is fixed at compile time.
    #[inline]
    pub fn detail(&self, value: Value) -> Detail {
        self.details[value]
    }

    /// The flags.
    #[inline]
    pub fn flags(&self, value: Value) -> Flags {
        self.flags[value]
    }

    /// The block of an instruction; `None` for any other value.
    #[inline]
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.parents[value].0
    }

    /// Where it came from.
    #[inline]
    pub fn origin(&self, value: Value) -> Origin {
        self.origins[value]
    }

    /// Its name, declared type and annotations.
    #[inline]
    pub fn notes(&self, value: Value) -> &Notes {
        &self.notes[value]
    }

    /// Its name in the source.
    pub fn name(&self, value: Value) -> Option<&str> {
        self.notes[value].name.map(|name| &self.names[name])
    }

    /// A copy of all its components.
    #[inline]
    pub fn inst(&self, value: Value) -> Inst {
        Inst {
            op: self.op(value),
            ty: self.ty(value),
            operands: self.operands[value].clone(),
            detail: self.detail(value),
            flags: self.flags(value),
            origin: self.origin(value),
            notes: self.notes[value],
        }
    }

    /// The value that now stands for `value`: itself, unless it has been replaced.
    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        if self.op(value) == Op::Replaced { self.last_successor(value) } else { value }
    }

    #[inline(never)]
    fn last_successor(&self, mut value: Value) -> Value {
        while self.op(value) == Op::Replaced
            && let Detail::Successor(next) = self.detail(value)
        {
            value = next;
        }
        value
    }

    /// Whether it has been removed or replaced.
    #[inline]
    pub fn is_removed(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Vacant | Op::Replaced)
    }

    /// The bits of a constant number of at most 64 bits.
    #[inline]
    pub fn as_bits(&self, value: Value) -> Option<u64> {
        match (self.op(value), self.detail(value)) {
            (Op::Const, Detail::Bits(bits)) => Some(bits),
            _ => None,
        }
    }

    /// A constant integer of at most 64 bits, sign-extended.
    #[inline]
    pub fn as_signed(&self, value: Value) -> Option<i64> {
        let bits = self.as_bits(value)?;
        Some(crate::op::eval::sign_extend(bits, self.types.int_bits(self.ty(value))?))
    }

    /// The function that the value is the address of.
    #[inline]
    pub fn as_function(&self, value: Value) -> Option<Func> {
        match self.detail(value) {
            Detail::Function(func) => Some(func),
            _ => None,
        }
    }

    /// The global that the value is the address of.
    #[inline]
    pub fn as_global(&self, value: Value) -> Option<Global> {
        match self.detail(value) {
            Detail::Global(global) => Some(global),
            _ => None,
        }
    }

    /// The function that a direct call calls; `None` for any other value.
    #[inline]
    pub fn callee(&self, value: Value) -> Option<Func> {
        if self.op(value) == Op::Call { self.target_of(value) } else { None }
    }

    #[inline(never)]
    fn target_of(&self, call: Value) -> Option<Func> {
        self.as_function(self.operand(call, 0))
    }

    /// Whether a pass may make a second copy of the instruction.
    #[inline]
    pub fn can_duplicate(&self, value: Value) -> bool {
        self.op(value) != Op::Call
            || !(self.flags(value) | self.flags(self.operand(value, 0))).contains(Flags::NO_DUPLICATE)
    }

    /// The intrinsic that a call calls; `None` for any other value.
    #[inline]
    pub fn intrinsic(&self, value: Value) -> Option<Intrinsic> {
        self.function(self.callee(value)?).intrinsic
    }

    /// The declared type of the memory of an alloca or a global.
    #[inline]
    pub fn object_type(&self, value: Value) -> Option<Type> {
        match self.detail(value) {
            Detail::Object { ty, .. } => Some(ty),
            Detail::Global(global) => Some(self.variable(global).object),
            _ => None,
        }
    }

    /// The alignment and atomicity of a memory operation.
    #[inline]
    pub fn memory_access(&self, value: Value) -> MemoryAccess {
        match self.detail(value) {
            Detail::Memory(access) => access,
            _ => MemoryAccess::default(),
        }
    }

    /// The operands that a memory operation reads or writes through; none for any other value.
    #[inline]
    pub fn accessed_pointers(&self, value: Value) -> &[Value] {
        let count = match self.op(value) {
            Op::Load | Op::Store | Op::MemSet | Op::AtomicUpdate | Op::CompareExchange => 1,
            Op::MemCopy | Op::MemMove => 2,
            _ => 0,
        };
        &self.operands(value)[..count]
    }

    /// Whether a memory operation is neither volatile, coherent nor atomic.
    #[inline]
    pub fn is_simple_access(&self, value: Value) -> bool {
        !self.flags(value).intersects(Flags::VOLATILE | Flags::COHERENT)
            && self.memory_access(value).ordering == Ordering::NotAtomic
    }

    /// Where a pointer points.
    #[inline]
    pub fn space(&self, pointer: Value) -> Option<AddressSpace> {
        self.types.space(self.ty(pointer))
    }

    /// What a debug instruction describes, unless that is gone. It may have moved to where it no longer dominates.
    pub fn debug_subject(&self, value: Value) -> Option<Value> {
        let Detail::Debug { subject, .. } = self.detail(value) else { return None };
        Some(self.resolve(subject)).filter(|&subject| !self.is_removed(subject))
    }

    /// For a debug value of a part of a variable: the declared type of the whole, and the part's offset in bytes.
    pub fn debug_part(&self, value: Value) -> Option<(Type, u64)> {
        self.notes(value).declared.zip(self.as_bits(*self.operands(value).first()?))
    }

    /// What executing this very instruction may do: its operation's effects, refined by its detail and flags.
    #[inline]
    pub fn effects(&self, value: Value) -> Effects {
        let op = self.op(value);
        if op.effects().is_empty() { Effects::empty() } else { self.refined_effects(op, value) }
    }

    #[inline(never)]
    fn refined_effects(&self, op: Op, value: Value) -> Effects {
        match op {
            Op::Load | Op::Store | Op::MemCopy | Op::MemMove | Op::MemSet => {
                if self.memory_access(value).ordering != Ordering::NotAtomic {
                    Effects::SYNCHRONISES
                } else if self.flags(value).intersects(Flags::VOLATILE | Flags::COHERENT) {
                    op.effects() | Effects::OBSERVABLE
                } else {
                    op.effects()
                }
            }
            Op::Call if self.flags(value).contains(Flags::VOLATILE) => Effects::UNKNOWN,
            Op::Call => match self.callee(value).map_or(Effects::UNKNOWN, |callee| self.function(callee).effects) {
                effects if self.flags(value).contains(Flags::INVARIANT) => effects - Effects::READS,
                effects => effects,
            },
            Op::Carried => match self.detail(value) {
                Detail::Carried { effects, .. } => effects,
                _ => Effects::UNKNOWN,
            },
            _ => op.effects(),
        }
    }
}

/// Blocks.
impl Ir<'_, '_> {
    /// The instructions. In the middle of a pass this includes removed ones, until [`crate::Editor::commit`].
    #[inline]
    pub fn body(&self, block: Block) -> &[Value] {
        &self.bodies[block].0
    }

    /// The phis.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> {
        let head = self.body(block).iter().take_while(|&&inst| self.op(inst) == Op::Phi || self.is_removed(inst));
        head.copied().filter(|&inst| self.op(inst) == Op::Phi)
    }

    /// The phis, as a list of its own so that a pass can edit while it walks.
    #[inline]
    pub fn phi_list(&self, block: Block) -> SmallVec<[Value; 8]> {
        self.phis(block).collect()
    }

    /// The index in the body of the first instruction that is no phi.
    pub fn first_after_phis(&self, block: Block) -> usize {
        self.body(block).iter().take_while(|&&inst| self.op(inst) == Op::Phi || self.is_removed(inst)).count()
    }

    /// What a phi takes from one predecessor of its block.
    pub fn incoming(&self, phi: Value, pred: Block) -> Value {
        let index = self.block_of(phi).and_then(|block| self.pred_index(block, pred));
        self.operand(phi, index.expect("the block is a predecessor of the phi's"))
    }

    /// The last instruction of a finished block.
    #[inline]
    pub fn terminator(&self, block: Block) -> Value {
        *self.body(block).last().expect("a finished block has a terminator")
    }

    /// Each predecessor once, in the order of the phis' operands.
    #[inline]
    pub fn preds(&self, block: Block) -> &[Block] {
        &self.edges[block].preds
    }

    /// The terminator's targets, which may name a block twice.
    #[inline]
    pub fn succs(&self, block: Block) -> &[Block] {
        &self.edges[block].succs
    }

    /// Which operand of the phis of `block` comes from `pred`.
    #[inline]
    pub fn pred_index(&self, block: Block, pred: Block) -> Option<usize> {
        self.preds(block).iter().rposition(|&known| known == pred)
    }

    /// The construct that the block heads.
    #[inline]
    pub fn merge(&self, block: Block) -> Option<Merge> {
        self.structures[block].0
    }

    /// Whether the source wants the loop with this header unrolled. `latch` is a block of the loop that leads back.
    pub fn loop_wish(&self, header: Block, latch: Block) -> Wish {
        let flags = self.flags(self.terminator(latch));
        match self.merge(header) {
            Some(merge) if merge.is_loop() => merge.wish,
            _ if flags.contains(Flags::NO_UNROLL) => Wish::Keep,
            _ if flags.contains(Flags::UNROLL) => Wish::Expand,
            _ => Wish::None,
        }
    }

    /// The function of a block; `None` once the block is removed.
    #[inline]
    pub fn owner(&self, block: Block) -> Option<Func> {
        self.labels[block].owner
    }

    /// The block's name in the source.
    pub fn block_name(&self, block: Block) -> Option<Name> {
        self.labels[block].name
    }
}

/// Functions and globals.
impl Ir<'_, '_> {
    /// What the function is.
    #[inline]
    pub fn function(&self, func: Func) -> &Function {
        &self.functions[func]
    }

    /// The value that is its address, and has its name and annotations.
    pub fn function_address(&self, func: Func) -> Value {
        self.functions[func].address.expect("a function is made with its address")
    }

    /// Its parameters.
    #[inline]
    pub fn params(&self, func: Func) -> &[Value] {
        &self.functions[func].params
    }

    /// The declared type of its result.
    pub fn result_type(&self, func: Func) -> Type {
        self.types.signature(self.function(func).signature).expect("a function has a function type").result
    }

    /// Its blocks, the entry first. In the middle of a pass this includes removed ones, which are empty.
    #[inline]
    pub fn blocks(&self, func: Func) -> &[Block] {
        &self.layouts[func].blocks
    }

    /// The first block of a function that has code.
    #[inline]
    pub fn entry(&self, func: Func) -> Block {
        self.blocks(func)[0]
    }

    /// All its instructions, block by block.
    #[inline]
    pub fn insts(&self, func: Func) -> impl Iterator<Item = Value> {
        // Unlike `flat_map`, this has no second end to check at each step.
        let (mut blocks, mut body) = (self.blocks(func).iter(), [].iter());
        std::iter::from_fn(move || {
            loop {
                match body.next() {
                    None => body = self.body(*blocks.next()?).iter(),
                    inst => return inst.copied(),
                }
            }
        })
    }

    /// How many instructions it has.
    pub fn size(&self, func: Func) -> usize {
        self.blocks(func).iter().map(|&block| self.body(block).len()).sum()
    }

    /// A number that changes whenever its control-flow graph does.
    #[inline]
    pub fn revision(&self, func: Func) -> u64 {
        self.layouts[func].revision
    }

    /// What the global is.
    #[inline]
    pub fn variable(&self, global: Global) -> &Variable {
        &self.variables[global]
    }

    /// The value that is its address, and has its name, flags and annotations.
    pub fn global_address(&self, global: Global) -> Value {
        self.variables[global].address.expect("a global is made with its address")
    }
}
