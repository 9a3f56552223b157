//! Selects instructions for the kernels, and for all that they reach.
//!
//! A word stays in an SGPR for as long as its operands are there and the scalar unit can compute it. Phis take their
//! bank from the uniformity of the IR, and what leaves a divergent loop is copied for each lane as it leaves.
//!
//! Needs: structurized control flow in LCSSA, and `Divergence`.  Cost: one walk, with a hash for each instruction.

mod addresses;
mod atomics;
mod buffers;
mod builder;
mod calls;
mod clobbers;
mod composites;
mod conversions;
mod floats;
mod flow;
mod inputs;
mod integers;
mod intrinsics;
mod lanes;
mod launch;
mod memory;
mod needs;
mod refusals;
mod stack;
mod symbols;
mod values;

use std::cell::{Cell, RefCell};

use bevy_ecs::prelude::*;
use smallvec::smallvec;
use wavekiln_analysis::Aliasing;
use wavekiln_engine::target::Rdna3;
use wavekiln_engine::{
    Block, CallGraph, Cycles, Diagnostic, Diagnostics, Divergence, Dominators, Form, Func, Ir, Op, Place, Role,
    SideTable, Value,
};
use wavekiln_llvm::Attributes;

use builder::Builder;
use refusals::place_of;
pub use refusals::refusal;
pub use stack::{MAX_SCRATCH, STACK_ALIGN};
use symbols::Symbols;

use crate::mir::{Function, Inputs, Kernel, Program, Word, Words};

/// What is known of each value of the function at hand.
#[derive(Default)]
pub struct Tables {
    /// Where its words lie in `words`, and how many there are.
    spans: SideTable<Value, (u32, u32)>,
    words: Vec<Word>,
    /// A pointer that is known in parts has no words until they are asked for.
    places: SideTable<Value, addresses::Place>,
    /// When each read of memory happens.
    times: SideTable<Value, u32>,
    /// The last reader of each insert, once that has been asked. Only inserts and extracts count as the last.
    last_readers: SideTable<Value, Option<Value>>,
    has_last_readers: bool,
    aliasing: Aliasing,
}

/// What the functions of a module share.
struct Module {
    facts: Rdna3,
    symbols: RefCell<Symbols>,
    needs: SideTable<Func, Inputs>,
    indirect_inputs: Inputs,
    /// It has formats for `printf`.
    has_formats: bool,
}

struct Selector<'a> {
    ir: &'a Ir<'a, 'a>,
    dominators: &'a Dominators<'a, 'a>,
    cycles: &'a Cycles<'a, 'a>,
    divergence: &'a Divergence<'a, 'a>,
    attributes: &'a Attributes,
    module: &'a Module,
    tables: &'a mut Tables,
    b: &'a Builder<'a>,
    func: Func,
    kernel: Option<&'a Kernel>,
    lds_bytes: Cell<u32>,
    given: inputs::Given,
    return_address: Words,
    writes: clobbers::Writes,
    /// By the positions of the blocks among the cycles.
    sites: Vec<flow::Site>,
    /// The first thing that cannot be compiled.
    refused: RefCell<Option<String>>,
}

pub fn select(
    ir: Ir,
    analyses: (Dominators, Cycles, Divergence),
    graph: CallGraph,
    mut diagnostics: ResMut<Diagnostics>,
    mut commands: Commands,
    mut tables: Local<Tables>,
) {
    match select_module(&ir, &analyses, &graph, &mut tables) {
        Ok(program) => commands.insert_resource(program),
        Err(refusal) => diagnostics.report(refusal),
    }
}

fn select_module(
    ir: &Ir,
    analyses: &(Dominators, Cycles, Divergence),
    graph: &CallGraph,
    tables: &mut Tables,
) -> Result<Program, Diagnostic> {
    let chip = ir.target().chip;
    let Some(facts) = chip.rdna3 else { return Err(refusal(Place::File, "to machine code", ir)) };
    let (mut symbols, mut needs, attributes) = (Symbols::default(), SideTable::default(), Attributes::of(ir));
    refusals::check_module(ir, &attributes, graph)?;
    let kernels = ir.definitions().into_iter().filter(|&func| ir.function(func).role == Role::Kernel);
    kernels.for_each(|func| _ = symbols.number(ir.function_address(func)));
    let variables = ir.globals().iter().map(|&global| ir.global_address(global));
    variables.filter(|&address| symbols::is_exported(ir, address)).for_each(|address| _ = symbols.number(address));
    let indirect_inputs = needs::find_needs(ir, graph, &mut needs);
    let printf_formats = attributes.printf_formats(ir);
    let has_formats = !printf_formats.is_empty();
    let module = Module { facts, symbols: RefCell::new(symbols), needs, indirect_inputs, has_formats };

    let mut program = Program { chip, facts, functions: Vec::new(), symbols: Vec::new(), printf_formats };
    while let Some(address) = { module.symbols.borrow().addresses.get(program.symbols.len()).copied() } {
        let (number, refuse) = (program.symbols.len(), |what: String| refusal(place_of(ir, address), &what, ir));
        let symbol = module.symbols.borrow_mut().describe(ir, number).map_err(refuse)?;
        if let Some(func) = ir.as_function(address) {
            if ir.blocks(func).is_empty() {
                return Err(refuse(format!("the undefined function `{}`", symbol.name)));
            }
            let function = select_function(ir, analyses, &attributes, &module, tables, func)?;
            program.functions.push(Function { symbol: number, escapes: graph.of(func).escapes, ..function });
        }
        program.symbols.push(symbol);
    }
    program.set_register_limits();
    Ok(program)
}

fn select_function(
    ir: &Ir,
    (dominators, cycles, divergence): &(Dominators, Cycles, Divergence),
    attributes: &Attributes,
    module: &Module,
    tables: &mut Tables,
    func: Func,
) -> Result<Function, Diagnostic> {
    let (address, inputs) = (ir.function_address(func), module.needs.get(func).unwrap_or_default());
    let described = (ir.function(func).role == Role::Kernel)
        .then(|| launch::describe(ir, attributes, func, inputs, module.has_formats).ok_or(()));
    let mut kernel =
        described.transpose().map_err(|()| refusal(place_of(ir, address), "the arguments of this kernel", ir))?;
    tables.spans.clear();
    tables.places.clear();
    tables.words.clear();
    tables.has_last_readers = false;
    tables.aliasing.enter(ir, func);
    let writes = clobbers::Writes::of(ir, cycles, func, |read, time| _ = tables.times.insert(read, time));
    let reaches =
        |from: Block, to: Block| dominators.dominates(from, to) && !divergence.crosses_divergent_exit(from, to);
    let builder = Builder::new(
        Function { origin: ir.origin(address).offset, func: Some(func), ..Function::default() },
        ir.size(func),
        &reaches,
    );
    let mut selector = Selector {
        ir,
        dominators,
        cycles,
        divergence,
        attributes,
        module,
        tables,
        b: &builder,
        func,
        kernel: kernel.as_ref(),
        lds_bytes: Cell::new(kernel.as_ref().map_or(0, |kernel| kernel.lds_bytes)),
        given: inputs::Given::default(),
        return_address: Words::new(),
        writes,
        sites: Vec::new(),
        refused: RefCell::default(),
    };
    selector.run(inputs)?;
    let lds_bytes = selector.lds_bytes.get();
    drop(selector);
    kernel.iter_mut().for_each(|kernel| kernel.lds_bytes = lds_bytes);
    Ok(Function { kernel, ..builder.finish() })
}

impl Selector<'_> {
    fn run(&mut self, inputs: Inputs) -> Result<(), Diagnostic> {
        let ir = self.ir;
        self.survey();
        for &block in self.cycles.order(self.func) {
            for phi in ir.phis(block) {
                self.settle(phi, self.checked_type(phi).map(drop))?;
            }
            self.begin(block);
            self.b.reserve(ir.body(block).len() * 3 / 2 + 2);
            if block == ir.entry(self.func) {
                let entered = match self.kernel {
                    Some(kernel) => self.enter_kernel(kernel),
                    None => self.enter_function(inputs),
                };
                self.settle(ir.function_address(self.func), entered)?;
            }
            for &inst in &ir.body(block)[ir.first_after_phis(block)..] {
                let done = if ir.op(inst).is_terminator() { self.end(block, inst) } else { self.instruction(inst) };
                self.settle(inst, done)?;
            }
        }
        Ok(())
    }

    fn define_result(&mut self, value: Value, words: &[Word]) {
        if self.ir.ty(value) == self.ir.types().bool && !self.divergence.divergent_at_def(value) {
            self.b.assume_uniform(words[0]);
        }
        self.define(value, words);
    }

    fn instruction(&mut self, inst: Value) -> Option<()> {
        let (ir, op) = (self.ir, self.ir.op(inst));
        let ty = self.checked_type(inst)?;
        let place = match op {
            Op::Access if ir.types().lanes(ty).is_none() => Some(self.access(inst)?),
            Op::Insert if self.insert_in_place(inst).is_some() => return Some(()),
            Op::Call => ir.intrinsic(inst).and_then(|intrinsic| self.input_place(intrinsic)),
            _ => None,
        };
        if let Some(place) = place {
            self.tables.places.insert(inst, place);
            return Some(());
        }
        let words = match (op, op.form()) {
            (_, Form::Int(_) | Form::Shift | Form::BitField(_) | Form::IntCompare) => self.integer_operation(inst)?,
            (_, Form::Float(_) | Form::FloatCompare(_)) | (Op::Scale, _) => self.float_operation(inst)?,
            (_, Form::Convert) => self.conversion(inst)?,
            (Op::Any, _) => {
                smallvec![self.operand(inst, 0).into_iter().fold(Word::ZERO, |any, lane| self.b.or(any, lane))]
            }
            (Op::All, _) => {
                smallvec![self.operand(inst, 0).into_iter().fold(Word::ONES, |all, lane| self.b.and(all, lane))]
            }
            (Op::Bitcast, _) => self.unpack(ty, &self.pack(ir.operands(inst)[0])),
            (Op::Copy | Op::Relayout, _) => self.operand(inst, 0),
            (Op::Freeze, _) => {
                self.operand(inst, 0).into_iter().map(|word| word.bits().map_or(word, Word::Const)).collect()
            }
            (Op::Access, _) => self.vector_access(inst)?,
            (Op::Alloca, _) => self.alloca(inst)?,
            (Op::Load, _) => self.load(inst)?,
            (Op::Store, _) => self.store(inst)?,
            (Op::AtomicUpdate | Op::CompareExchange, _) => self.atomic(inst)?,
            (Op::Fence, _) => self.explicit_fence(inst),
            (Op::LifetimeStart | Op::LifetimeEnd | Op::DebugValue | Op::DebugDeclare, _) => return Some(()),
            (Op::Call, _) => self.any_call(inst)?,
            (Op::Carried, _) => self.empty_assembly(inst)?,
            _ => self.composite(inst)?,
        };
        self.define_result(inst, &words);
        Some(())
    }

    fn any_call(&self, inst: Value) -> Option<Words> {
        let ir = self.ir;
        let Some(callee) =
            ir.callee(inst).filter(|&callee| ir.function(callee).is_builtin || ir.intrinsic(inst).is_some())
        else {
            return self.call(inst);
        };
        let arguments = ir.operands(inst)[1..].get(..ir.params(callee).len())?;
        match ir.function(callee).intrinsic {
            Some(intrinsic) => self.intrinsic(inst, intrinsic, arguments),
            None => self.named_intrinsic(inst, ir.name(ir.function_address(callee))?, arguments),
        }
    }
}
