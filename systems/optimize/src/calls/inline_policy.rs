//! Which functions are inlined.

use wavekiln_engine::{CallGraph, Dominators, Func, Inlining, Ir, Linkage, Op, Role, SideTable};

use super::merge_returns::returns_early;

/// With calls inlined, no callee has more instructions than this. Code can double with each level of calls.
const MAX_SIZE: usize = 200_000;
/// The same where calls are an option, for a function that is called from several places.
const MAX_SHARED_SIZE: usize = 4_000;

/// The most instructions that inlining adds to a module, beyond one copy of all that it has.
const MAX_GROWTH: usize = 2_000_000;

/// A callee is simplified first if its copies, beyond the first two, have at least so many instructions.
const MIN_SAVING: usize = 200;

/// How many instructions the inliner may copy.
pub fn budget(ir: &Ir) -> usize {
    let code = ir.functions().iter().flat_map(|&func| ir.insts(func)).filter(|&inst| !ir.op(inst).is_debug());
    MAX_GROWTH + code.count()
}

/// What the inliner needs to know of a function that it inlines.
#[derive(Clone, Copy)]
pub struct Inlinable {
    /// Its instructions, with those of its own inlined calls.
    pub size: usize,
    /// It has a call that may not be copied.
    is_unique: bool,
    /// Some path through it does not return, as no path through a continue construct may.
    pub may_not_return: bool,
}

/// Fills `inlinable` with the functions whose calls should go.
pub fn choose(ir: &Ir, graph: &CallGraph, dominators: &Dominators, inlinable: &mut SideTable<Func, Inlinable>) {
    inlinable.clear();
    for &func in graph.bottom_up() {
        let (function, calls) = (ir.function(func), graph.of(func));
        let is_possible = calls.sites > 0
            && !ir.blocks(func).is_empty()
            && !calls.recursive
            && function.inlining != Inlining::Never
            && function.linkage != Linkage::Replaceable
            && function.role == Role::Callee
            && ir.types().signature(function.signature).is_some_and(|signature| !signature.variadic)
            && !returns_early(ir, dominators, func);
        let Some(measured) = is_possible.then(|| measure(ir, func, inlinable)).flatten() else { continue };
        let is_demanded = ir.target().inlines_everything() || function.inlining == Inlining::Always;
        let limit = if is_demanded { MAX_SIZE } else { MAX_SHARED_SIZE };
        if goes_away(ir, graph, func) || measured.size <= limit && !measured.is_unique {
            inlinable.insert(func, measured);
        }
    }
}

/// Whether nothing needs the function once its one call is inlined.
pub fn goes_away(ir: &Ir, graph: &CallGraph, func: Func) -> bool {
    graph.of(func).sites == 1 && ir.function(func).linkage.may_drop() && !graph.of(func).address_taken
}

/// The inlinable functions that are worth simplifying before they are copied, each after its callees. All have several
/// calls, so that the work on them is at most that on their copies.
pub fn much_copied(ir: &Ir, graph: &CallGraph, inlinable: &SideTable<Func, Inlinable>) -> Vec<Func> {
    let is_shared = |func| graph.of(func).sites > 1 && inlinable.contains(func);
    // What may be folded in arithmetic that must be reproducible is known only once the calls are gone.
    if !graph.bottom_up().iter().any(|&func| is_shared(func)) || ir.demands_same_bits() {
        return Vec::new();
    }
    let (mut copies, mut chosen) = (SideTable::<Func, usize>::default(), Vec::new());
    for &func in graph.bottom_up().iter().rev() {
        let known = inlinable.get(func);
        let own = known.and(copies.get(func)).unwrap_or(1);
        if is_shared(func) && known.is_some_and(|it| it.size.saturating_mul(own.saturating_sub(2)) >= MIN_SAVING) {
            chosen.push(func);
        }
        if !graph.of(func).callees.is_empty() {
            for callee in ir.insts(func).filter_map(|inst| ir.callee(inst)) {
                copies.insert(callee, own.saturating_add(copies.get(callee).unwrap_or(0)));
            }
        }
    }
    chosen.reverse();
    chosen
}

/// Follows a change of an inlinable function.
pub fn measure_again(ir: &Ir, dominators: &Dominators, func: Func, inlinable: &mut SideTable<Func, Inlinable>) {
    match measure(ir, func, inlinable).filter(|_| !returns_early(ir, dominators, func)) {
        Some(measured) => _ = inlinable.insert(func, measured),
        None => inlinable.remove(func),
    }
}

/// `None` if the function makes its frame as it runs, since only its return frees that.
fn measure(ir: &Ir, func: Func, inlinable: &SideTable<Func, Inlinable>) -> Option<Inlinable> {
    let mut measured = Inlinable { size: 0, is_unique: false, may_not_return: false };
    for inst in ir.insts(func) {
        measured.size = measured.size.saturating_add(usize::from(!ir.op(inst).is_debug()));
        match ir.op(inst) {
            Op::Call => {
                let callee = ir.callee(inst).and_then(|callee| inlinable.get(callee));
                measured.size = measured.size.saturating_add(callee.map_or(0, |callee| callee.size));
                measured.is_unique |= !ir.can_duplicate(inst) || callee.is_some_and(|callee| callee.is_unique);
            }
            Op::Exit | Op::Unreachable => measured.may_not_return = true,
            Op::Alloca if !ir.operands(inst).iter().all(|&count| ir.op(count).is_constant()) => return None,
            _ => {}
        }
    }
    Some(measured)
}
