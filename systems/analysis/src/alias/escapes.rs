//! Which objects can be reached by a pointer that is not plainly derived from them.

use wavekiln_engine::{Detail, Flags, Func, Intrinsic, Ir, Op, SideTable, Value};

use super::buffers::BufferOperands;
use super::objects::{is_restrict, object_of, trace};

/// What an instruction does with a pointer among its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Its result points into the same object.
    Derives,
    /// Its result is this pointer or another.
    Merges,
    /// It reads through the pointer or compares it, and no more.
    Reads,
    /// It may also write through it.
    Writes,
    /// The address goes where it cannot be followed.
    Captures,
}

impl Usage {
    /// What `inst` does with its operand at `index`.
    pub fn of(ir: &Ir, inst: Value, index: usize) -> Self {
        match (ir.op(inst), index) {
            (Op::Access | Op::SpaceCast | Op::Copy, 0) => Self::Derives,
            (Op::Phi | Op::Select, _) => Self::Merges,
            (Op::Load, 0) | (Op::MemCopy | Op::MemMove, 1) | (Op::Eq | Op::Ne | Op::ULt | Op::ULe, _) => Self::Reads,
            (Op::Store | Op::MemCopy | Op::MemMove | Op::MemSet | Op::AtomicUpdate | Op::CompareExchange, 0)
            | (Op::LifetimeStart | Op::LifetimeEnd, 0) => Self::Writes,
            (Op::Call, 1..) => Self::of_argument(ir, inst, index).unwrap_or(Self::Captures),
            _ => Self::Captures,
        }
    }

    fn of_argument(ir: &Ir, call: Value, index: usize) -> Option<Self> {
        let callee =
            ir.callee(call).filter(|&callee| ir.detail(call) == Detail::Type(ir.function(callee).signature))?;
        let param = *ir.params(callee).get(index - 1)?;
        if let Some(buffer) = BufferOperands::of(ir, call).filter(|buffer| buffer.descriptor == index) {
            return Some(if buffer.writes { Self::Writes } else { Self::Reads });
        }
        match (ir.function(callee).intrinsic, ir.detail(param)) {
            (Some(Intrinsic::MakeBuffer | Intrinsic::MaskPointer), _) if index == 1 => Some(Self::Derives),
            (_, Detail::Type(_)) => Some(Self::Reads),
            _ if ir.flags(param).contains(Flags::NO_CAPTURE | Flags::READ_ONLY) => Some(Self::Reads),
            _ => ir.flags(param).contains(Flags::NO_CAPTURE).then_some(Self::Writes),
        }
    }
}

/// Whether all pointers into the object start from this value.
#[inline]
pub(super) fn is_tracked(ir: &Ir, root: Value) -> bool {
    ir.op(root) == Op::Alloca || is_restrict(ir, root)
}

/// The allocas and `noalias` parameters of one function whose address is stored, merged, converted or given away.
#[derive(Default)]
pub(super) struct Escapes(SideTable<Value, ()>);

impl Escapes {
    pub fn find(&mut self, ir: &Ir, func: Func) {
        self.0.clear();
        if !ir.params(func).iter().copied().chain(ir.insts(func)).any(|value| is_tracked(ir, value)) {
            return;
        }
        let may_pass_on = |&inst: &Value| ir.op(inst) != Op::Load && !ir.op(inst).form().takes_only_numbers();
        for inst in ir.insts(func).filter(may_pass_on) {
            // A pointer derived from this one would no longer be traced to its object.
            if let Err(last) = trace(ir, inst) {
                self.0.mark(last);
            }
            if ir.op(inst) == Op::Access {
                continue;
            }
            for (index, &operand) in ir.operands(inst).iter().enumerate().skip(usize::from(ir.op(inst) == Op::Store)) {
                if ir.space(operand).is_some()
                    && let root = object_of(ir, operand)
                    && is_tracked(ir, root)
                    && matches!(Usage::of(ir, inst, index), Usage::Merges | Usage::Captures)
                {
                    self.0.mark(root);
                }
            }
        }
    }

    pub fn contains(&self, root: Value) -> bool {
        self.0.contains(root)
    }
}
