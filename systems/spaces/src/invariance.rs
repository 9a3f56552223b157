//! Marks the reads whose memory does not change during a dispatch, so that the fact stays with the access.
//!
//! Needs: nothing.  Keeps: the CFG and the calls.  Cost: one walk, and one of the uses of each such argument.
//! A `noalias` or `byval` argument that its kernel never writes through is such memory: every lane runs that kernel.

use bevy_ecs::prelude::Local;
use wavekiln_analysis::{Region, Usage, objects_of, points_at_constant};
use wavekiln_engine::{
    AddressSpace, Detail, Editor, Flags, Func, Ir, Keeps, Op, Pass, Role, SideTable, Users, Value, system,
};

/// The pass.
pub const MARK_INVARIANT: Pass =
    Pass::new("mark-invariant", "mark the reads of memory that never changes", || system(mark))
        .keeps(Keeps::CFG.union(Keeps::CALLS))
        .for_chips();

fn mark(mut editor: Editor, mut users: Local<Users>, mut seen: Local<SideTable<Value, ()>>) {
    for func in editor.definitions() {
        let arguments = unshared_arguments(&editor, func);
        if !arguments.is_empty() {
            users.build(&editor, func);
        }
        for param in arguments {
            if editor.flags(param).contains(Flags::READ_ONLY) || is_only_read(&editor, &users, &mut seen, param) {
                *editor.flags_mut(param) |= Flags::INVARIANT;
            }
        }
        let reads: Vec<_> = editor.insts(func).filter(|&inst| needs_mark(&editor, inst)).collect();
        reads.into_iter().for_each(|read| *editor.flags_mut(read) |= Flags::INVARIANT);
    }
}

fn unshared_arguments(ir: &Ir, func: Func) -> Vec<Value> {
    let is_unshared = |&param: &Value| {
        (ir.flags(param).contains(Flags::NO_ALIAS) || matches!(ir.detail(param), Detail::Type(_)))
            && !ir.flags(param).contains(Flags::INVARIANT)
            && ir.space(param).is_some_and(|space| ir.target().spaces_overlap(space, AddressSpace::Global))
    };
    ir.params(func).iter().copied().filter(is_unshared).filter(|_| ir.function(func).role == Role::Kernel).collect()
}

fn is_only_read(ir: &Ir, users: &Users, seen: &mut SideTable<Value, ()>, param: Value) -> bool {
    seen.clear();
    let mut pointers = vec![param];
    while let Some(pointer) = pointers.pop() {
        for user in users.of(pointer) {
            for index in (0..ir.operands(user).len()).filter(|&index| ir.operands(user)[index] == pointer) {
                match Usage::of(ir, user, index) {
                    Usage::Derives | Usage::Merges => pointers.extend(seen.mark(user).then_some(user)),
                    Usage::Reads if ir.is_simple_access(user) => {}
                    _ => return false,
                }
            }
        }
    }
    true
}

/// Whether the instruction is a plain read of invariant memory, and its pointer's type does not say so already.
fn needs_mark(ir: &Ir, inst: Value) -> bool {
    let reads_constant = |pointer| {
        let are_constant = |all: &[Value]| !all.is_empty() && all.iter().all(|&it| points_at_constant(ir, it));
        points_at_constant(ir, pointer) || objects_of(ir, pointer).is_some_and(|all| are_constant(&all))
    };
    let is_news = |pointer| !ir.space(pointer).is_some_and(AddressSpace::is_constant) && reads_constant(pointer);
    let is_plain = || !ir.flags(inst).contains(Flags::INVARIANT) && ir.is_simple_access(inst);
    match ir.op(inst) {
        Op::Load => is_plain() && is_news(ir.operand(inst, 0)),
        Op::MemCopy | Op::MemMove => is_plain() && is_news(ir.operand(inst, 1)),
        Op::Call if is_plain() && ir.effects(inst).is_removable() => {
            Region::read_by(ir, inst).is_some_and(|region| region.is_constant(ir) || reads_constant(region.root))
        }
        _ => false,
    }
}
