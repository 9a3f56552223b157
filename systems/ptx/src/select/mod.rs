//! Picks the instructions for each operation, in one walk.
//!
//! A pattern looks through the operands of its root, and whatever that leaves unread is dropped when the code is
//! printed. A composite is the registers of its scalars, so building one and taking it apart cost nothing.

/// Appends an instruction with one result of a class, and gives that register.
macro_rules! compute {
    ($selector:expr, $class:expr, $opcode:literal $(, $source:expr)*) => {{
        let (class, sources) = ($class, [$($source),*]);
        $selector.code.compute(class, format_args!($opcode), &sources)
    }};
}

/// Appends a line that has no result and must stay.
macro_rules! perform {
    ($selector:expr, $template:literal $(, $source:expr)*) => {{
        let sources = [$($source),*];
        $selector.code.push(format_args!($template), &[], &sources, false)
    }};
}

mod addresses;
mod assembly;
mod atomics;
mod calls;
mod floats;
mod flow;
mod integers;
mod intrinsics;
mod memory;
mod nvvm;
mod values;

use smallvec::SmallVec;
use wavekiln_engine::{Block, Cycles, Diagnostic, Form, Func, Ir, Op, SideTable, Value};

use crate::code::{Code, Operand};
use crate::passing::Signature;
use crate::refusal::{Refusal, Result};

/// The scalars of one value.
type Parts = SmallVec<[Operand; 4]>;

/// What is reused from one function to the next.
#[derive(Default)]
pub struct Tables {
    code: Code,
    known: values::Known,
}

struct Selector<'a, 'w, 's> {
    ir: &'a Ir<'w, 's>,
    cycles: &'a Cycles<'a, 'a>,
    func: Func,
    signature: &'a Signature,
    code: &'a mut Code,
    known: &'a mut values::Known,
    /// The functions that need a prototype.
    mentioned: &'a mut SideTable<Value, ()>,
}

impl Tables {
    pub fn select<'a>(
        &mut self,
        ir: &Ir,
        cycles: &'a Cycles<'a, 'a>,
        func: Func,
        signature: &Signature,
        mentioned: &mut SideTable<Value, ()>,
    ) -> std::result::Result<&mut Code, Diagnostic> {
        self.code.clear();
        self.known.reset(ir, func);
        let mut selector =
            Selector { ir, cycles, func, signature, code: &mut self.code, known: &mut self.known, mentioned };
        selector.parameters().map_err(|refusal| refusal.at(ir, ir.function_address(func)))?;
        for phi in cycles.order(func).iter().flat_map(|&block| ir.phis(block)) {
            selector.phi(phi).map_err(|refusal| refusal.at(ir, phi))?;
        }
        for &block in cycles.order(func) {
            for &inst in ir.body(block) {
                selector.instruction(block, inst).map_err(|refusal| refusal.at(ir, inst))?;
            }
        }
        Ok(&mut self.code)
    }
}

impl Selector<'_, '_, '_> {
    fn instruction(&mut self, block: Block, inst: Value) -> Result {
        use Op::*;
        let op = self.ir.op(inst);
        match op {
            _ if self.known.has(inst) => Ok(()),
            DebugValue | DebugDeclare | LifetimeStart | LifetimeEnd => Ok(()),
            _ if op.is_terminator() => self.terminator(block, inst),
            Construct | Extract | Insert | Shuffle | Bitcast | Copy | Freeze => self.parts_by(Self::rearrange, inst),
            Select => self.scalar_by(Self::select, inst),
            Alloca => self.alloca(block, inst),
            Access => self.scalar_by(Self::access, inst),
            SpaceCast => self.scalar_by(Self::space_cast, inst),
            Load => self.parts_by(Self::load, inst),
            Store => self.store(inst),
            AtomicUpdate | CompareExchange => self.parts_by(Self::atomic, inst),
            Fence => self.fence(inst),
            Call => self.parts_by(Self::call, inst),
            Carried => self.parts_by(Self::inline_assembly, inst),
            FConvert | FToU | FToS | UToF | SToF => self.scalar_by(Self::conversion, inst),
            _ if matches!(op.form(), Form::Float(_) | Form::FloatCompare(_)) => self.scalar_by(Self::float, inst),
            _ => self.scalar_by(Self::integer, inst),
        }
    }

    fn parts_by(&mut self, select: impl FnOnce(&mut Self, Value) -> Result<Parts>, inst: Value) -> Result {
        select(self, inst).map(|parts| self.known.define(inst, &parts))
    }

    fn scalar_by(&mut self, select: impl FnOnce(&mut Self, Value) -> Result<Operand>, inst: Value) -> Result {
        select(self, inst).map(|scalar| self.known.define(inst, &[scalar]))
    }

    /// The refusal of an operation on these types.
    fn unsupported(&self, inst: Value) -> Refusal {
        let ir = self.ir;
        match (ir.callee(inst), ir.operands(inst).first()) {
            (Some(callee), _) => match ir.name(ir.function_address(callee)) {
                Some(name) => Refusal::of(format_args!("`{name}`")),
                None => Refusal::of(format_args!("the intrinsic {:?}", ir.function(callee).intrinsic)),
            },
            (None, Some(&first)) if ir.op(inst).form() == Form::Convert => {
                let [from, to] = [first, inst].map(|value| ir.display_type(ir.ty(value)));
                Refusal::of(format_args!("a conversion from {from} to {to}"))
            }
            (None, Some(&first)) => {
                let name = if ir.op(inst) == Op::CPow { "pow" } else { ir.op(inst).name() };
                Refusal::of(format_args!("`{name}` of {}", ir.display_type(ir.ty(first))))
            }
            (None, None) => Refusal::of(format_args!("`{}`", ir.op(inst).name())),
        }
    }
}
