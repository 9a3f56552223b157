//! Value numbering with load forwarding, and the folds that follow from structure alone.
//!
//! Needs: dominators and cycles.  Keeps: the CFG.  Cost: one walk.
//! Algebraic identities are the business of `rewrite`. A convergent operation is merged only within its block.
//! What both arms of a branch compute is lifted above it.

use bevy_ecs::prelude::Local;
use wavekiln_engine::edit::Emitter;
use wavekiln_engine::{
    AddressSpace, Block, CYCLES, Cycles, DOMINATORS, Dominators, Editor, Effects, Flags, Func, Ir, Keeps, Op, Operands,
    Pass, SideTable, Value, system,
};

use super::folds::{fold, only_incoming, read_initializer};
use super::forwarding::Memory;
use super::lifting::Lifter;
use super::numbering::Numbering;
use super::paths::common_flags;

/// The pass.
pub const SIMPLIFY: Pass =
    Pass::new("simplify", "merge equal values, forward loads, fold constants and composites", || system(simplify))
        .needs(&[DOMINATORS, CYCLES])
        .keeps(Keeps::CFG);

fn simplify(mut editor: Editor, dominators: Dominators, cycles: Cycles, mut simplifier: Local<Simplifier>) {
    for func in editor.definitions() {
        simplifier.run(&mut editor, &dominators, &cycles, func);
    }
}

#[derive(Default)]
pub(crate) struct Simplifier {
    numbering: Numbering,
    memory: Memory,
    lifter: Lifter,
    /// For a condition, a block that is reached only when it has this truth.
    truths: SideTable<Value, (Block, bool)>,
    /// The phis whose back edges were not yet simplified when they were met.
    open_phis: Vec<Value>,
    body: Vec<Value>,
}

impl Simplifier {
    pub fn run(&mut self, editor: &mut Editor, dominators: &Dominators, cycles: &Cycles, func: Func) {
        self.numbering.reset(editor.size(func));
        self.memory.enter_function(editor, cycles, func);
        self.truths.clear();
        self.lifter.reset();
        let mut body = std::mem::take(&mut self.body);
        for &block in dominators.tree_order(func) {
            self.memory.enter_block(editor, cycles, func, block);
            self.learn_condition(editor, dominators, block);
            editor.take_body(block, &mut body);
            let is_header = cycles.is_header(block);
            for &inst in &body {
                editor.resolve_operands(inst);
                let mut out = Emitter { origin: editor.origin(inst), editor, block };
                match self.visit(&mut out, dominators, inst) {
                    Some(equal) => replace(editor, inst, equal),
                    None if editor.is_removed(inst) => {}
                    None => editor.attach(block, inst),
                }
                if is_header && editor.op(inst) == Op::Phi {
                    self.open_phis.push(inst);
                }
            }
        }
        self.body = body;
        let mut has_late_news = false;
        while let Some(phi) = self.open_phis.pop() {
            has_late_news |= only_incoming(editor, dominators, phi).inspect(|&it| replace(editor, phi, it)).is_some();
        }
        if has_late_news { editor.commit(func) } else { editor.commit_after_walk(func, dominators) }
    }

    fn learn_condition(&mut self, ir: &Ir, dominators: &Dominators, block: Block) {
        if let [pred] = *ir.preds(block)
            && let (Op::Branch, &[yes, no]) = (ir.op(ir.terminator(pred)), ir.succs(pred))
            && let condition = ir.operand(ir.terminator(pred), 0)
            && yes != no
            && self.truth(dominators, condition, block).is_none()
        {
            self.truths.insert(condition, (block, block == yes));
        }
    }

    fn truth(&self, dominators: &Dominators, condition: Value, block: Block) -> Option<bool> {
        self.truths.get(condition).filter(|known| dominators.dominates(known.0, block)).map(|known| known.1)
    }

    /// Simplifies or removes the instruction where it stands, or gives a value that it equals.
    fn visit(&mut self, out: &mut Emitter, dominators: &Dominators, inst: Value) -> Option<Value> {
        let op = out.op(inst);
        if matches!(op, Op::Branch | Op::Select)
            && let Some(truth) = self.truth(dominators, out.operands(inst)[0], out.block)
        {
            let truth = out.boolean(truth);
            out.set_operand(inst, 0, truth);
        }
        match op {
            Op::Load if out.is_simple_access(inst) => self.load(out, dominators, inst),
            Op::Store if out.is_simple_access(inst) => self.store(out, dominators, inst),
            _ if op == Op::Alloca || op.is_terminator() || op.is_debug() => None,
            _ if !out.effects(inst).is_removable() => {
                self.memory.note_write(out, inst);
                if op == Op::Call {
                    self.lifter.note_call(out.block);
                }
                None
            }
            _ => fold(out, dominators, inst).or_else(|| self.number(out, dominators, inst)),
        }
    }

    fn number(&mut self, out: &mut Emitter, dominators: &Dominators, inst: Value) -> Option<Value> {
        let (effects, block) = (out.effects(inst), out.block);
        let serves = |editor: &mut Editor, twin| {
            let Some(home) = editor.block_of(twin) else { return false };
            let is_near =
                if effects.contains(Effects::CONVERGENT) { home == block } else { dominators.dominates(home, block) };
            match effects.is_repeatable() {
                true => is_near || self.lifter.lift(editor, dominators, twin, block).is_some(),
                false => is_near && self.memory.still_holds(editor, twin),
            }
        };
        let twin = self.numbering.find(out, inst, serves);
        match twin {
            Some(twin) => *out.flags_mut(twin) = common_flags(out.flags(twin), out.flags(inst)),
            None if !effects.is_repeatable() => self.memory.note_read(inst),
            None => {}
        }
        twin
    }

    fn load(&mut self, out: &mut Emitter, dominators: &Dominators, load: Value) -> Option<Value> {
        let (pointer, ty) = (out.operands(load)[0], out.ty(load));
        let block = out.block;
        if let Some(twin) = self.memory.constant_load_elsewhere(out, dominators, pointer, block)
            && out.ty(twin) == ty
            && let Some(fork) = self.lifter.lift(out, dominators, twin, block)
        {
            self.memory.note_contents(pointer, twin, fork);
        }
        // A private load need not see what other lanes wrote before a barrier.
        let is_shared = out.flags(load).contains(Flags::NON_PRIVATE);
        let sees_less =
            |known| is_shared && out.op(known) == Op::Load && !out.flags(known).contains(Flags::NON_PRIVATE);
        let known = self.memory.contents(out, dominators, load, pointer, block);
        let known = known.filter(|&known| out.ty(known) == ty && !sees_less(known));
        if let Some(earlier) = known.filter(|&known| out.op(known) == Op::Load) {
            if out.notes(earlier).annotations != out.notes(load).annotations {
                out.drop_positional_annotations(earlier);
            }
            if !out.flags(load).contains(Flags::RELAXED_PRECISION) {
                *out.flags_mut(earlier) -= Flags::RELAXED_PRECISION;
            }
        }
        let value = known
            .or_else(|| read_initializer(out, load))
            .or_else(|| (!is_shared).then(|| self.read_from_whole(out, dominators, load))?);
        if known.is_none() {
            self.memory.note_contents(pointer, value.unwrap_or(load), out.block);
        }
        value
    }

    /// Takes a part from a whole value that has been loaded or stored.
    fn read_from_whole(&mut self, out: &mut Emitter, dominators: &Dominators, load: Value) -> Option<Value> {
        let access = out.operands(load)[0];
        let (Op::Access, &[base, first, _, ..]) = (out.op(access), out.operands(access)) else { return None };
        let whole = self.memory.contents(out, dominators, access, base, out.block)?;
        let (types, path) = (out.types(), &out.operands(access)[2..]);
        let wavekiln_engine::Detail::Type(declared) = out.detail(access) else { return None };
        let step = |ty, &index| types.part(ty, out.as_bits(index).filter(|&at| Some(at) < types.part_count(ty))?);
        let fits = out.is_zero(first) && types.plain(declared) == out.ty(whole);
        (fits && types.plain(path.iter().try_fold(declared, step)?) == out.ty(load)).then_some(())?;
        let path = Operands::from(path);
        let indices = path.iter().map(|&index| out.editor.index(out.editor.as_bits(index).unwrap_or(0) as u32));
        let operands: Operands = std::iter::once(whole).chain(indices).collect();
        out.rewrite(load, Op::Extract, &operands);
        *out.flags_mut(load) -= Flags::INVARIANT;
        out.notes_mut(load).annotations = None;
        fold(out, dominators, load).or_else(|| self.number(out, dominators, load))
    }

    fn store(&mut self, out: &mut Emitter, dominators: &Dominators, store: Value) -> Option<Value> {
        let &[pointer, value] = out.operands(store) else { return None };
        if out.op(value).is_undefined()
            || self.memory.contents(out, dominators, store, pointer, out.block) == Some(value)
        {
            out.remove(store);
        } else {
            self.memory.note_write(out, store);
            // A store past the end of a buffer is dropped, and a load there gives zero.
            if !out.space(pointer).is_some_and(AddressSpace::is_bounds_checked) {
                self.memory.note_contents(pointer, value, out.block);
            }
        }
        None
    }
}

/// Replaces a value and keeps its mark as non-uniform, which is harmless on any instruction.
fn replace(editor: &mut Editor, old: Value, new: Value) {
    if editor.flags(old).contains(Flags::NON_UNIFORM) && editor.block_of(new).is_some() && editor.op(new) != Op::Alloca
    {
        *editor.flags_mut(new) |= Flags::NON_UNIFORM;
    }
    editor.replace(old, new);
}
