//! The objects that a pointer is derived from.

use smallvec::{SmallVec, smallvec};
use wavekiln_engine::{Detail, Flags, Intrinsic, Ir, Op, Role, Value};

/// How many phis, selects and objects [`objects_of`] looks at.
const MAX_SEEN: usize = 16;

/// How many steps [`object_of`] takes back from a pointer.
const MAX_STEPS: usize = 64;

/// The pointer that this one is derived from by an access path, a cast, a mask or the making of a buffer.
#[inline]
fn parent_of(ir: &Ir, pointer: Value) -> Option<Value> {
    match ir.op(pointer) {
        Op::Access | Op::SpaceCast | Op::Copy => Some(ir.operand(pointer, 0)),
        Op::Call if matches!(ir.intrinsic(pointer)?, Intrinsic::MakeBuffer | Intrinsic::MaskPointer) => {
            Some(ir.operand(pointer, 1))
        }
        _ => None,
    }
}

/// What a pointer is derived from, or else the pointer at which the search gave up.
#[inline]
pub(super) fn trace(ir: &Ir, pointer: Value) -> Result<Value, Value> {
    let mut pointer = ir.resolve(pointer);
    for _ in 0..MAX_STEPS {
        let Some(parent) = parent_of(ir, pointer) else { return Ok(pointer) };
        pointer = parent;
    }
    Err(pointer)
}

/// What a pointer is derived from. Past `MAX_STEPS` that is just another pointer, of which nothing is known.
#[inline]
pub fn object_of(ir: &Ir, pointer: Value) -> Value {
    trace(ir, pointer).unwrap_or_else(|last| last)
}

/// The same through phis and selects too; `None` if there are too many.
pub fn objects_of(ir: &Ir, pointer: Value) -> Option<SmallVec<[Value; MAX_SEEN]>> {
    let mut seen: SmallVec<[Value; MAX_SEEN]> = smallvec![object_of(ir, pointer)];
    let choices = |value| match ir.op(value) {
        Op::Phi => ir.operands(value),
        Op::Select => &ir.operands(value)[1..],
        _ => &[],
    };
    let mut next = 0;
    while let Some(&value) = seen.get(next) {
        for &choice in Some(choices(value)).filter(|choices| choices.len() <= MAX_SEEN)? {
            let root = object_of(ir, choice);
            if !seen.contains(&root) {
                (seen.len() < MAX_SEEN).then(|| seen.push(root))?;
            }
        }
        next += 1;
    }
    seen.retain(|&mut value| choices(value).is_empty() && !ir.op(value).is_undefined());
    Some(seen)
}

/// Whether the host made this flat pointer, which is then into global memory. `role` is that of its function.
pub fn is_from_host(ir: &Ir, pointer: Value, role: Role) -> bool {
    let mut source = pointer;
    while matches!(ir.op(source), Op::Extract | Op::IntToPtr) {
        source = ir.operand(source, 0);
    }
    match ir.op(source) {
        _ if !ir.target().has_flat_pointers() => false,
        Op::Param => role == Role::Kernel && !is_local(ir, source),
        Op::Load => {
            let holder = object_of(ir, ir.operand(source, 0));
            let is_argument = role == Role::Kernel && ir.op(holder) == Op::Param && is_local(ir, holder);
            is_argument && ir.flags(holder).contains(Flags::INVARIANT)
                || ir.target().constant_memory_holds_global_pointers()
                    && ir.space(holder).is_some_and(|space| space.is_constant())
        }
        _ => false,
    }
}

/// Whether it is memory that this execution of the function has to itself.
#[inline]
pub(super) fn is_local(ir: &Ir, root: Value) -> bool {
    ir.op(root) == Op::Alloca || ir.op(root) == Op::Param && matches!(ir.detail(root), Detail::Type(_))
}

#[inline]
pub(super) fn is_restrict(ir: &Ir, root: Value) -> bool {
    ir.op(root) == Op::Param && ir.flags(root).contains(Flags::NO_ALIAS)
}
