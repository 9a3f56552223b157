//! Replaces calls with copies of their callees.
//!
//! Needs: merged returns, the call graph and dominators.  Keeps: nothing.  Cost: the size of the result.
//! A callee that would be copied many times is filled in and simplified first. Of the others only those that will
//! remain are filled in, from the top down, so that a chain of calls is copied once. A callee that nothing else needs
//! is not copied: its blocks move to its caller.

use bevy_ecs::prelude::Local;
use rustc_hash::FxHashMap;
use wavekiln_engine::{
    Block, CALL_GRAPH, CallGraph, DOMINATORS, Detail, Dominators, Editor, Flags, Form, Func, Inlining, Inst, Ir, Keeps,
    Location, MemoryAccess, Op, Origin, Pass, Role, SideTable, Type, Value, system,
};

use super::MERGE_RETURNS;
use super::inline_policy::{self, Inlinable, goes_away};
use super::shrink::Shrinker;
use crate::copier::Copier;
use crate::flow::isolate_header;
use crate::values::constants::fold;

/// The pass.
pub const INLINE: Pass = Pass::new("inline", "replace calls with copies of their callees", || system(inline::<false>))
    .needs(&[MERGE_RETURNS, CALL_GRAPH, DOMINATORS]);

/// The same for a shader that will not stay SPIR-V, and so need heed neither `DontInline` nor the rules of continue
/// constructs.
pub const INLINE_ALL: Pass = Pass::new("inline-all", "inline every call of a shader", || system(inline::<true>))
    .needs(&[FORCE_INLINING, MERGE_RETURNS, CALL_GRAPH, DOMINATORS]);

const FORCE_INLINING: Pass = Pass::new("force-inlining", "mark every function to be inlined", || {
    system(|mut editor: Editor| {
        editor.definitions().into_iter().for_each(|func| editor.function_mut(func).inlining = Inlining::Always);
    })
})
.keeps(Keeps::CFG.union(Keeps::CALLS));

fn inline<const ALL: bool>(
    mut editor: Editor,
    graph: CallGraph,
    mut dominators: Dominators,
    mut inliner: Local<Inliner>,
    mut shrinker: Shrinker,
) {
    inline_policy::choose(&editor, &graph, &dominators, &mut inliner.inlinable);
    inliner.room = inline_policy::budget(&editor);
    inliner.ignores_continuing = ALL;
    inliner.stays.clear();
    inliner.emptied.clear();
    // `inline-all` also runs at `-O0`.
    for func in if ALL { Vec::new() } else { inline_policy::much_copied(&editor, &graph, &inliner.inlinable) } {
        inliner.fill(&mut editor, &graph, &dominators, func);
        shrinker.run(&mut editor, &mut dominators, func);
        inline_policy::measure_again(&editor, &dominators, func, &mut inliner.inlinable);
    }
    inliner.called.clear();
    // A function is filled in only after its callers, which copy it as it was.
    for &func in graph.bottom_up().iter().rev() {
        let (function, calls) = (editor.function(func), graph.of(func));
        let is_root = function.role != Role::Callee || !function.linkage.may_drop() || calls.address_taken;
        if (is_root || calls.recursive || inliner.called.contains(func)) && !calls.callees.is_empty() {
            inliner.fill(&mut editor, &graph, &dominators, func);
        }
    }
    editor.retain_symbols(|address| !inliner.emptied.contains(address));
}

/// A call that is still to be looked at.
#[derive(Clone, Copy)]
struct Site {
    call: Value,
    /// It is in the continue construct of a loop.
    is_continuing: bool,
    /// It is a copy, so the call that it was made from may yet be expanded.
    is_copy: bool,
}

#[derive(Default)]
struct Inliner {
    inlinable: SideTable<Func, Inlinable>,
    /// How many more instructions may be copied.
    room: usize,
    ignores_continuing: bool,
    /// The functions that some call remains of.
    called: SideTable<Func, ()>,
    /// The same, with the calls in the callees that were filled in first.
    stays: SideTable<Func, ()>,
    /// The addresses of the functions whose blocks have moved.
    emptied: SideTable<Value, ()>,
    /// The calls of each block are in order and taken last first, so that a split moves few instructions.
    sites: Vec<Site>,
    /// The allocas for the caller's entry block.
    frame: Vec<Value>,
    copier: Copier,
    reached: SideTable<Block, ()>,
    locations: FxHashMap<Location, Location>,
}

impl Inliner {
    fn fill(&mut self, editor: &mut Editor, graph: &CallGraph, dominators: &Dominators, func: Func) {
        self.find_sites(editor, dominators, func, false);
        while let Some(site) = self.sites.pop() {
            let Some(callee) = editor.callee(site.call) else { continue };
            if self.may_inline(editor, func, site, callee) && make_room(editor, site.call) {
                let is_last_use = !site.is_copy && !self.stays.contains(callee) && goes_away(editor, graph, callee);
                self.expand(editor, dominators, site, callee, is_last_use);
            } else {
                self.called.mark(callee);
                self.stays.mark(callee);
            }
        }
        editor.splice(editor.entry(func), 0, &self.frame);
        self.frame.clear();
        // What follows a call that never returns is now unreachable.
        editor.remove_unreachable(func, &mut self.reached);
        editor.commit(func);
    }

    fn find_sites(&mut self, ir: &Ir, dominators: &Dominators, func: Func, is_continuing: bool) {
        for &block in dominators.order(func) {
            for &call in ir.body(block).iter().filter(|&&inst| ir.op(inst) == Op::Call) {
                let is_continuing = is_continuing || dominators.is_continuing(ir, block);
                self.sites.push(Site { call, is_continuing, is_copy: false });
            }
        }
    }

    fn may_inline(&self, ir: &Ir, caller: Func, site: Site, callee: Func) -> bool {
        let function = ir.function(callee);
        self.inlinable.get(callee).is_some_and(|known| {
            known.size <= self.room && !(known.may_not_return && site.is_continuing && !self.ignores_continuing)
        }) && !ir.flags(site.call).contains(Flags::NO_INLINE)
            && ir.detail(site.call) == Detail::Type(function.signature)
            && ir.operands(site.call).len() == ir.params(callee).len() + 1
            && (!function.flushes_f32_denormals || ir.function(caller).flushes_f32_denormals)
    }

    fn expand(&mut self, editor: &mut Editor, dominators: &Dominators, site: Site, callee: Func, is_last_use: bool) {
        let (call, origin) = (site.call, editor.origin(site.call));
        let before = editor.block_of(call).expect("a call is in a block");
        let position = editor.body(before).iter().rposition(|&inst| inst == call).expect("a block lists its own");
        let after = editor.split_block(before, position + 1);
        let mut copier = std::mem::take(&mut self.copier);
        copier.clear();
        self.locations.clear();
        for index in 0..editor.params(callee).len() {
            let (param, argument) = (editor.params(callee)[index], editor.operand(call, index + 1));
            let value = self.pass(editor, before, origin, param, argument);
            copier.values.insert(param, value);
        }
        // Constants may spare a copy most of its blocks, and a moved callee none.
        let has_constants = (1..editor.operands(call).len()).any(|at| editor.op(editor.operand(call, at)) == Op::Const);
        let ends: Vec<_> = if is_last_use && !has_constants {
            self.move_body(editor, dominators, &copier, site, callee, before);
            dominators.order(callee).to_vec()
        } else {
            self.copy_body(editor, dominators, &mut copier, site, callee, before);
            copier.ends().map(|(_, copy)| copy).collect()
        };
        self.copier = copier;
        let mut results = Vec::new();
        for end in ends {
            if editor.op(editor.terminator(end)) == Op::Return {
                results.extend(editor.operands(editor.terminator(end)));
                editor.set_terminator(end, Op::Jump, &[], &[after]);
            }
        }
        give_result(editor, call, after, &results);
    }

    fn move_body(
        &mut self,
        editor: &mut Editor,
        dominators: &Dominators,
        copier: &Copier,
        site: Site,
        callee: Func,
        before: Block,
    ) {
        let (order, origin) = (dominators.order(callee), editor.origin(site.call));
        self.find_sites(editor, dominators, callee, site.is_continuing);
        editor.params(callee).to_vec().into_iter().for_each(|param| editor.replace(param, copier.value(param)));
        for &block in order {
            for position in 0..editor.body(block).len() {
                self.settle(editor, editor.body(block)[position], origin, block == order[0]);
            }
        }
        editor.move_blocks(callee, editor.owner(before).expect("a call is in a function"));
        editor.terminate_with(before, Op::Jump, &[], &order[..1]);
        self.emptied.mark(editor.function_address(callee));
    }

    fn copy_body(
        &mut self,
        editor: &mut Editor,
        dominators: &Dominators,
        copier: &mut Copier,
        site: Site,
        callee: Func,
        before: Block,
    ) {
        let (order, origin) = (dominators.order(callee), editor.origin(site.call));
        copier.choose(editor, dominators, order);
        // A block that is left out still costs a visit.
        self.room = self.room.saturating_sub(order.len() / 4);
        let folds = copier.follows_constants() && order.len() > 1;
        copier.copy(editor, order, before, |copier, editor, original, into| {
            if let Some(constant) = folds.then(|| fold_integer(editor, copier, original)).flatten() {
                copier.values.insert(original, constant);
                return;
            }
            let home = editor.block_of(original).expect("an instruction is in a block");
            let copy = editor.create(copier.translate(editor, original));
            if self.settle(editor, copy, origin, home == order[0]) {
                editor.attach(into, copy);
            }
            if !editor.is_removed(copy) {
                copier.note(editor, original, copy);
            }
            if editor.op(copy) == Op::Call {
                let is_continuing = site.is_continuing || dominators.is_continuing(editor, home);
                self.sites.push(Site { call: copy, is_continuing, is_copy: true });
            }
        });
    }

    /// What stands for a parameter: its argument, unless it is a copy of an object or has a flag to keep.
    fn pass(&mut self, editor: &mut Editor, block: Block, origin: Origin, param: Value, argument: Value) -> Value {
        if let Detail::Type(ty) = editor.detail(param) {
            return self.copy_object(editor, block, origin, ty, argument);
        }
        if editor.flags(param).contains(Flags::NON_UNIFORM) {
            let marked = Inst::new(Op::Copy, editor.ty(param), &[argument]).with_flags(Flags::NON_UNIFORM);
            return editor.append(block, marked.with_origin(origin));
        }
        argument
    }

    fn copy_object(&mut self, editor: &mut Editor, block: Block, origin: Origin, ty: Type, source: Value) -> Value {
        /// No parameter is declared with a greater alignment than the largest vector's.
        const ALIGN: u32 = 128;
        let size = editor.types().extent(ty).map_or(0, |extent| extent.size);
        let align = size.next_power_of_two().min(ALIGN.into()) as u32;
        let object = Inst::new(Op::Alloca, editor.ty(source), &[]).with_detail(Detail::Object { ty, align });
        let (object, i64) = (editor.create(object), editor.types_mut().int(64));
        self.frame.push(object);
        let copy = Inst::new(Op::MemCopy, editor.types().void, &[object, source, editor.constant(i64, size)]);
        let detail = Detail::Memory(MemoryAccess { align, source_align: 1, ..MemoryAccess::default() });
        editor.append(block, copy.with_detail(detail).with_origin(origin));
        object
    }

    /// Makes an instruction of the callee one of the caller, and says whether it stays in its block.
    #[inline]
    fn settle(&mut self, editor: &mut Editor, inst: Value, call: Origin, is_in_entry: bool) -> bool {
        let (op, origin) = (editor.op(inst), editor.origin(inst));
        let location = match (origin.location, call.location) {
            (Some(own), Some(at)) => {
                Some(*self.locations.entry(own).or_insert_with(|| editor.locations_mut().inlined(own, at)))
            }
            // Without a place for the call, the callee's scopes would claim to be the caller's.
            (Some(own), None) => Some(own).filter(|&own| editor.locations()[own].scope.is_none()),
            (None, at) => at.filter(|_| op != Op::Alloca),
        };
        editor.set_origin(inst, Origin { location, ..origin });
        editor.drop_positional_annotations(inst);
        self.room = self.room.saturating_sub(usize::from(!op.is_debug()));
        if op.is_debug() && location.is_none() && origin.location.is_some() {
            editor.remove(inst);
        } else if op == Op::Alloca && (is_in_entry || !editor.target().has_dynamic_allocas()) {
            self.frame.push(inst);
        } else {
            return true;
        }
        false
    }
}

/// The constant that the copy of an instruction would give. Floats wait until it is known which must be reproducible.
#[inline]
fn fold_integer(editor: &mut Editor, copier: &Copier, inst: Value) -> Option<Value> {
    let op = editor.op(inst);
    let is_integer = matches!(op.form(), Form::Int(_) | Form::Shift | Form::IntCompare)
        || matches!(op, Op::ZExt | Op::SExt | Op::Trunc);
    let is_known = is_integer && editor.operands(inst).iter().all(|&it| editor.op(copier.value(it)).is_constant());
    is_known.then(|| fold(editor, inst, &copier.translate(editor, inst).operands))?
}

/// Moves the call out of a loop's header, which cannot be split, and says whether that was possible.
fn make_room(editor: &mut Editor, call: Value) -> bool {
    let header = editor.block_of(call).filter(|&block| editor.merge(block).is_some_and(|merge| merge.is_loop()));
    header.is_none_or(|header| isolate_header(editor, header))
}

fn give_result(editor: &mut Editor, call: Value, after: Block, results: &[Value]) {
    let (ty, origin) = (editor.ty(call), editor.origin(call));
    if ty == editor.types().void {
        return editor.remove(call);
    }
    let mut result = match *results {
        [] => editor.undef(ty),
        [only] => only,
        _ => editor.insert_at_start(after, Inst::new(Op::Phi, ty, results)),
    };
    if editor.flags(call).contains(Flags::NON_UNIFORM) {
        let marked = Inst::new(Op::Copy, ty, &[result]).with_flags(Flags::NON_UNIFORM);
        result = editor.insert_at_start(after, marked.with_origin(origin));
    }
    editor.replace(call, result);
}
