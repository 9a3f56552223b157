//! The IR as text, for people and for tests. Nothing reads it back.
//!
//! Values and blocks are numbered in the order that they are printed, so the text does not depend on how a pass
//! came to its result. Only where states are to be compared does each keep a number of its own. Constants stand
//! where they are used.

use std::cell::RefCell;
use std::fmt::{self, Display, Formatter, from_fn};

use bevy_ecs::prelude::ResMut;
use rustc_hash::FxHashMap;

use super::*;
use crate::graph::{Kernels, Owners};
use crate::types::Array;
use crate::{
    Block, DOMINATORS, Dominators, Float, Func, Keeps, Length, Op, Output, Pass, Type, TypeKind, Value, system,
};

/// The writer of IR text.
pub const PRINT: Pass =
    Pass::analysis("print", "write the IR as text", Keeps::all(), || system(print)).needs(&[DOMINATORS]);

/// Constants and types are cut short below this depth, since shared parts could make the text exponentially long.
const MAX_DEPTH: u32 = 5;

fn print(ir: Ir, dominators: Dominators, mut output: ResMut<Output>) {
    let printer = Printer::new(&ir);
    output.bytes = Some(from_fn(|f| printer.module(f, &dominators)).to_string().into_bytes());
}

/// What values and blocks are called in printed IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// By their order in the text.
    Order,
    /// By the number that each has through all passes.
    Identity,
    /// As in the input. This is for its author, who gets the source's lines in place of debug instructions.
    Source,
}

/// The IR, and beside each divergent value why it is so, if that is known.
pub(crate) fn print_as(
    ir: &Ir,
    dominators: &Dominators,
    naming: Naming,
    owners: &Owners,
    divergence: Option<&Divergence>,
) -> String {
    let printer = Printer { naming, owners: Some(owners), divergence, ..Printer::new(ir) };
    from_fn(|f| printer.module(f, dominators)).to_string()
}

impl Ir<'_, '_> {
    /// One value with its operands, for a message.
    pub fn display(&self, value: Value) -> impl Display {
        from_fn(move |f| Printer::new(self).definition(f, value))
    }

    /// A type, for a message.
    pub fn display_type(&self, ty: Type) -> impl Display {
        from_fn(move |f| self.write_type(f, ty, 0))
    }

    fn write_type(&self, f: &mut Formatter, ty: Type, depth: u32) -> fmt::Result {
        let part = |ty| from_fn(move |f| self.write_type(f, ty, depth + 1));
        match self.types().kind(ty) {
            _ if depth > MAX_DEPTH => write!(f, ".."),
            TypeKind::Void => write!(f, "void"),
            TypeKind::Int { bits, signed } => write!(f, "{}{bits}", if *signed { 's' } else { 'i' }),
            TypeKind::Float(Float::BFloat) => write!(f, "bf16"),
            TypeKind::Float(float) => write!(f, "f{}", float.bits()),
            TypeKind::Vector { element, count } | TypeKind::Matrix { column: element, count } => {
                write!(f, "<{count} x {}>", part(*element))
            }
            TypeKind::Array(Array { element, length: Length::Fixed(count), .. }) => {
                write!(f, "[{count} x {}]", part(*element))
            }
            TypeKind::Array(array) => write!(f, "[{}]", part(array.element)),
            TypeKind::Struct(definition) => match definition.name {
                Some(name) => write!(f, "struct {}", &self.names()[name]),
                None => write!(f, "{{{}}}", list(|| definition.members.iter().map(|member| part(member.ty)))),
            },
            TypeKind::Pointer(space) | TypeKind::TypedPointer { space, .. } => {
                write!(f, "ptr.{}", lower_case(space))
            }
            TypeKind::Function(signature) => {
                write!(f, "fn({}) -> {}", list(|| signature.params.iter().map(|&ty| part(ty))), part(signature.result))
            }
            TypeKind::Opaque(opaque) => write!(f, "opaque.{}", self.records()[opaque.record].code),
        }
    }
}

fn list<I: Iterator<Item: Display>>(items: impl Fn() -> I) -> impl Display {
    from_fn(move |f| {
        items().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", if index > 0 { ", " } else { "" }))
    })
}

fn lower_case(item: impl fmt::Debug) -> String {
    format!("{item:?}").to_lowercase()
}

struct Printer<'a, 'w, 's> {
    ir: &'a Ir<'w, 's>,
    naming: Naming,
    divergence: Option<&'a Divergence<'a, 'a>>,
    owners: Option<&'a Owners<'a, 'a>>,
    values: RefCell<FxHashMap<Value, usize>>,
    blocks: RefCell<FxHashMap<Block, usize>>,
}

fn number<K: std::hash::Hash + Eq>(numbers: &RefCell<FxHashMap<K, usize>>, key: K) -> usize {
    let next = numbers.borrow().len();
    *numbers.borrow_mut().entry(key).or_insert(next)
}

impl<'a, 'w, 's> Printer<'a, 'w, 's> {
    fn new(ir: &'a Ir<'w, 's>) -> Self {
        Self {
            ir,
            naming: Naming::Order,
            owners: None,
            divergence: None,
            values: RefCell::default(),
            blocks: RefCell::default(),
        }
    }

    fn module(&self, f: &mut Formatter, dominators: &Dominators) -> fmt::Result {
        let ir = self.ir;
        for &global in ir.globals() {
            let (address, variable) = (ir.global_address(global), ir.variable(global));
            let (object, ty) = (ir.display_type(variable.object), ir.display_type(ir.ty(address)));
            write!(f, "{}: {ty} = global{} {object}", self.operand(address), flags(ir.flags(address)))?;
            variable.initializer.iter().try_for_each(|&value| write!(f, ", {}", self.operand(value)))?;
            variable.placed_at.iter().try_for_each(|start| write!(f, ", at {start}"))?;
            if ir.space(address) == Some(crate::AddressSpace::Workgroup) {
                self.owners.iter().try_for_each(|owners| self.write_owner(f, owners.of_variable(global)))?;
            }
            writeln!(f)?;
        }
        ir.functions().iter().try_for_each(|&func| self.function(f, func, dominators))
    }

    fn function(&self, f: &mut Formatter, func: Func, dominators: &Dominators) -> fmt::Result {
        let ir = self.ir;
        self.values.borrow_mut().clear();
        self.blocks.borrow_mut().clear();
        let param = |&param: &Value| format!("{}: {}", self.operand(param), ir.display_type(ir.ty(param)));
        let (name, params) = (self.operand(ir.function_address(func)), list(|| ir.params(func).iter().map(param)));
        write!(f, "fn {name}({params}) -> {}", ir.display_type(ir.result_type(func)))?;
        if ir.blocks(func).is_empty() {
            return writeln!(f);
        }
        let LdsFacts { frame_size, has_dynamic, kernel_id, .. } = ir.function(func).lds;
        frame_size
            .iter()
            .try_for_each(|size| write!(f, ", lds {size}{}", if has_dynamic { " + dynamic" } else { "" }))?;
        kernel_id.iter().try_for_each(|id| write!(f, ", kernel id {id}"))?;
        if ir.function(func).role == Role::Callee {
            self.owners.iter().try_for_each(|owners| self.write_owner(f, owners.of_function(func)))?;
        }
        for &block in dominators.order(func) {
            number(&self.blocks, block);
            let results = ir.body(block).iter().filter(|&&inst| ir.ty(inst) != ir.types().void);
            results.for_each(|&inst| _ = number(&self.values, inst));
        }
        writeln!(f, " {{")?;
        for &param in ir.params(func) {
            self.reason(param)
                .iter()
                .try_for_each(|why| writeln!(f, "  ; {} is divergent: {why}", self.operand(param)))?;
        }
        for &block in dominators.order(func) {
            write!(f, "{}:", self.block(block))?;
            match ir.merge(block).map(|merge| (self.block(merge.block), merge.continue_block)) {
                Some((end, Some(latch))) => writeln!(f, " loop, continue {}, merge {end}", self.block(latch))?,
                Some((end, None)) => writeln!(f, " merge {end}")?,
                None => writeln!(f)?,
            }
            let mut last_line = None;
            for &inst in ir.body(block) {
                if self.naming == Naming::Source {
                    if ir.op(inst).is_debug() {
                        continue;
                    }
                    if let Some(line) = ir.source_line(inst)
                        && last_line.replace(line) != Some(line)
                    {
                        writeln!(f, "  ; line {line}")?;
                    }
                }
                write!(f, "  {}", from_fn(|f| self.definition(f, inst)))?;
                self.reason(inst).iter().try_for_each(|why| write!(f, "  ; divergent: {why}"))?;
                writeln!(f)?;
            }
        }
        writeln!(f, "}}")
    }

    fn write_owner(&self, f: &mut Formatter, kernels: Kernels) -> fmt::Result {
        match kernels {
            Kernels::None => write!(f, ", owned by no kernel"),
            Kernels::One(kernel) => write!(f, ", owned by {}", self.operand(self.ir.function_address(kernel))),
            Kernels::Several => write!(f, ", owned by several kernels"),
        }
    }

    /// Why a value is divergent.
    fn reason(&self, value: Value) -> Option<String> {
        let ir = self.ir;
        Some(match self.divergence?.values[value] {
            Uniformity::Uniform => return None,
            Uniformity::Source => match ir.op(value) {
                Op::Param => "each lane is passed its own".into(),
                Op::AtomicUpdate | Op::CompareExchange => "lanes take turns".into(),
                Op::Load if ir.memory_access(value).ordering != Ordering::NotAtomic => "lanes take turns".into(),
                Op::Freeze => "only some lanes have defined its operand".into(),
                Op::Load => "each lane may have its own memory there".into(),
                _ => "it may depend on the lane".into(),
            },
            Uniformity::Operand(operand) => format!("uses {}", self.operand(operand)),
            Uniformity::Temporal(operand) => {
                format!("lanes take {} out of its cycle in different iterations", self.operand(operand))
            }
            Uniformity::Join(branch) => format!("joins the lanes that part at {}", self.block(branch)),
            Uniformity::Irreducible(header) => {
                format!("lanes are out of step in the irreducible cycle at {}", self.block(header))
            }
            Uniformity::Argument(call) => {
                let caller = ir.function_address(ir.owner(ir.block_of(call)?)?);
                format!("{} passes a divergent value", self.operand(caller))
            }
        })
    }

    fn block(&self, block: Block) -> String {
        match (self.naming, self.ir.block_name(block)) {
            (Naming::Order, _) => format!("b{}", number(&self.blocks, block)),
            (Naming::Source, Some(name)) => format!("%{}", &self.ir.names()[name]),
            _ => format!("b{}", block.index()),
        }
    }

    fn local(&self, value: Value) -> String {
        match (self.naming, self.ir.name(value)) {
            (Naming::Order, _) => number(&self.values, value).to_string(),
            (Naming::Identity, _) => value.index().to_string(),
            (Naming::Source, name) => name.map_or_else(|| format!("#{}", value.index()), str::to_owned),
        }
    }

    fn definition(&self, f: &mut Formatter, value: Value) -> fmt::Result {
        let (ir, op) = (self.ir, self.ir.op(value));
        if ir.ty(value) != ir.types().void {
            write!(f, "%{}: {} = ", self.local(value), ir.display_type(ir.ty(value)))?;
        }
        let mut items: Vec<String> = self.detail(value).into_iter().collect();
        match ir.block_of(value).filter(|_| op == Op::Phi) {
            Some(block) => {
                let mut pairs: Vec<_> = ir.preds(block).iter().zip(ir.operands(value)).collect();
                pairs.sort_by_key(|&(&pred, _)| number(&self.blocks, pred));
                items
                    .extend(pairs.iter().map(|&(&pred, &from)| format!("{} {}", self.block(pred), self.operand(from))));
            }
            None => items.extend(ir.operands(value).iter().map(|&operand| self.operand(operand).to_string())),
        }
        if let Some(block) = ir.block_of(value).filter(|_| op.is_terminator()) {
            items.extend(ir.succs(block).iter().map(|&succ| self.block(succ)));
        }
        let gap = if items.is_empty() { "" } else { " " };
        write!(f, "{}{}{gap}{}", op.name(), flags(ir.flags(value)), items.join(", "))
    }

    fn detail(&self, value: Value) -> Option<String> {
        let ir = self.ir;
        match ir.detail(value) {
            Detail::Type(ty) | Detail::Object { ty, .. } if ir.op(value) != Op::Call => {
                Some(ir.display_type(ty).to_string())
            }
            Detail::Memory(access) if ir.op(value) == Op::AtomicUpdate => {
                Some(format!("{} {}", lower_case(access.update), lower_case(access.ordering)))
            }
            Detail::Memory(access) if access.ordering != Ordering::NotAtomic => Some(lower_case(access.ordering)),
            Detail::Carried { record, .. } => Some(format!("#{}", ir.records()[record].code)),
            Detail::Debug { .. } => {
                Some(ir.debug_subject(value).map_or("gone".into(), |of| self.operand(of).to_string()))
            }
            _ => None,
        }
    }

    fn operand(&self, value: Value) -> impl Display {
        from_fn(move |f| self.write_operand(f, self.ir.resolve(value), 0))
    }

    fn write_operand(&self, f: &mut Formatter, value: Value, depth: u32) -> fmt::Result {
        let (ir, op) = (self.ir, self.ir.op(value));
        let part = |&part: &Value| from_fn(move |f| self.write_operand(f, part, depth + 1));
        let parts = list(|| ir.operands(value).iter().map(part));
        match (op, ir.detail(value)) {
            _ if depth > MAX_DEPTH => write!(f, ".."),
            (Op::Const, Detail::Bits(bits)) => self.write_number(f, value, bits),
            (Op::Specialization, Detail::Bits(bits)) => {
                write!(f, "specialization({})", from_fn(|f| self.write_number(f, value, bits)))
            }
            (Op::Function | Op::Global, detail) => match (ir.name(value).filter(|name| !name.is_empty()), detail) {
                (Some(name), _) => write!(f, "@{name}"),
                (None, Detail::Function(func)) if let Some(it) = ir.function(func).intrinsic => write!(f, "@{it:?}"),
                (None, Detail::Function(func)) => write!(f, "@{func:?}"),
                (None, _) => ir.as_global(value).map_or(Ok(()), |global| write!(f, "@{global:?}")),
            },
            (Op::Composite, _) => write!(f, "<{parts}>"),
            (Op::Null | Op::Undef | Op::Poison | Op::Vacant, _) => write!(f, "{}", op.name()),
            _ if op != Op::Param && ir.block_of(value).is_none() => write!(f, "{}({parts})", op.name()),
            _ => write!(f, "%{}", self.local(value)),
        }
    }

    fn write_number(&self, f: &mut Formatter, value: Value, bits: u64) -> fmt::Result {
        match *self.ir.types().kind(self.ir.ty(value)) {
            TypeKind::Int { bits: 1, .. } => write!(f, "{}", bits != 0),
            TypeKind::Int { bits: width, .. } => write!(f, "{}", crate::op::eval::sign_extend(bits, width)),
            TypeKind::Float(Float::Half) => write!(f, "{:?}", half::f16::from_bits(bits as u16).to_f32()),
            TypeKind::Float(Float::Single) => write!(f, "{:?}", f32::from_bits(bits as u32)),
            TypeKind::Float(Float::Double) => write!(f, "{:?}", f64::from_bits(bits)),
            _ => write!(f, "{bits:#x}"),
        }
    }
}

/// The flags, each after a space. The freedom that shaders have by default is one word.
fn flags(flags: Flags) -> impl Display {
    from_fn(move |f| {
        let fast = Flags::FAST_MATH - Flags::APPROXIMATE - Flags::RECIPROCAL;
        let rest = if flags.contains(fast) { flags - Flags::FAST_MATH } else { flags };
        if rest != flags {
            write!(f, " fast")?;
        }
        rest.iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_lowercase().replace('_', "-")))
    })
}
