//! What a module or an instruction may ask for, and a code object of ours cannot give.

use smallvec::smallvec;
use wavekiln_engine::target::DataLayout;
use wavekiln_engine::{
    AddressSpace, CallGraph, Diagnostic, Form, Func, Intrinsic, Ir, Op, Place, Role, Type, TypeKind, Value,
};
use wavekiln_llvm::{Attributes, function_setting, spell_type};

use super::Selector;
use super::values::MAX_WORDS;
use crate::mir::{Word, Words};

/// From this version of the code objects on, the implicit arguments are laid out as we have them.
const FIRST_VERSION: u64 = 500;

pub fn place_of(ir: &Ir, value: Value) -> Place {
    Place::Offset(ir.origin(value).offset)
}

pub fn refusal(place: Place, what: &str, ir: &Ir) -> Diagnostic {
    Diagnostic::error(place, format!("cannot compile {what} for {}", ir.target().chip.name))
        .with_help("pass `--emit llvm` to get optimised LLVM IR, which `llc` compiles")
}

pub fn check_module(ir: &Ir, attributes: &Attributes, graph: &CallGraph) -> Result<(), Diagnostic> {
    let refuse = |address, what: &str| Err(refusal(place_of(ir, address), what, ir));
    if let Some(pointer) = foreign_pointer(ir) {
        let what = format!("a data layout with other widths for `{}` than the chip's", spell_type(ir, pointer));
        return Err(refusal(Place::File, &what, ir));
    }
    for &global in ir.globals() {
        let address = ir.global_address(global);
        if let Some(name @ ("llvm.global_ctors" | "llvm.global_dtors")) = ir.name(address)
            && ir.types().part_count(ir.variable(global).object) != Some(0)
        {
            return refuse(address, &format!("the functions that `{name}` has the loader run"));
        }
    }
    let is_old = attributes.code_object_version(ir).is_some_and(|version| version < FIRST_VERSION);
    for &func in ir.functions() {
        let is_implicit = ir.function(func).intrinsic == Some(Intrinsic::ImplicitArguments) && graph.of(func).sites > 0;
        let what = (is_old && is_implicit).then_some("the implicit arguments of a code object before version 5");
        if let Some(what) = what.or_else(|| unfit(ir, func)) {
            return refuse(ir.function_address(func), what);
        }
    }
    Ok(())
}

/// A type of pointer that the module's data layout sizes in a way of its own.
fn foreign_pointer(ir: &Ir) -> Option<Type> {
    let (types, family) = (ir.types(), ir.target().chip.family);
    let own = DataLayout::parse(family.data_layout(), family).ok()?;
    types.all().find(|&ty| {
        let TypeKind::Pointer(space) = *types.kind(ty) else { return false };
        let (stated, own) = (types.data_layout().pointer(space), own.pointer(space));
        // Releases of LLVM differ on the offsets of a buffer resource, which has none.
        stated.bits != own.bits || stated.index_bits != own.index_bits && space != AddressSpace::BufferResource
    })
}

fn unfit(ir: &Ir, func: Func) -> Option<&'static str> {
    let has = |key| function_setting(ir, func, key).is_some();
    Some(match ir.function(func).role {
        _ if ir.blocks(func).is_empty() => return None,
        Role::Shader => "a stage of a graphics pipeline",
        Role::Kernel if wavekiln_llvm::wave_size(ir, func) == Some(64) => "a kernel for waves of 64 lanes",
        Role::Kernel if has("device-init") || has("device-fini") => "a kernel that the loader is to run",
        _ => return None,
    })
}

impl Selector<'_> {
    /// The error for a value, if there is no code for it or something was refused on the way.
    #[inline]
    pub fn settle(&self, value: Value, outcome: Option<()>) -> Result<(), Diagnostic> {
        let (ir, Some(what)) =
            (self.ir, self.refused.take().or_else(|| outcome.is_none().then(|| self.describe(value))))
        else {
            return Ok(());
        };
        Err(refusal(place_of(ir, value), &what, ir))
    }

    fn describe(&self, value: Value) -> String {
        let ir = self.ir;
        let type_of = |value| wavekiln_llvm::spell_type(ir, ir.ty(value));
        match (ir.op(value), ir.callee(value).and_then(|callee| ir.name(ir.function_address(callee)))) {
            (_, Some(name)) => format!("a call of `{name}`"),
            (Op::Function, _) => "the parameters of this function".into(),
            (Op::Carried, _) => wavekiln_llvm::carried_name(ir, value).into(),
            (op, _) if op.form() == Form::Convert => {
                format!("a conversion from `{}` to `{}`", type_of(ir.operand(value, 0)), type_of(value))
            }
            (Op::Store, _) => format!("`store` of `{}`", type_of(ir.operand(value, 1))),
            (op, _) if matches!(op.form(), Form::FloatCompare(_)) => {
                format!("a comparison of `{}`", type_of(ir.operand(value, 0)))
            }
            (op, _) => format!("`{}` of `{}`", op.name(), type_of(value)),
        }
    }

    pub fn refuse(&self, what: &str) {
        self.refused.borrow_mut().get_or_insert_with(|| what.into());
    }

    /// Refuses a value, and gives words that serve until the refusal is noticed.
    pub fn refuse_as(&self, value: Value, what: &str) -> Words {
        self.refuse(what);
        smallvec![Word::Undefined; self.count(self.ir.ty(value))]
    }

    /// The type of a value, if registers can hold it.
    pub fn checked_type(&self, value: Value) -> Option<Type> {
        let ty = self.ir.ty(value);
        if matches!(self.ir.types().kind(ty), TypeKind::Opaque(_)) {
            self.refuse("a value of an opaque type");
        } else if self.count(ty) > MAX_WORDS {
            self.refuse_size();
        }
        self.refused.borrow().is_none().then_some(ty)
    }
}
