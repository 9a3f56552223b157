//! Gives each access through a flat pointer the one space that the pointer is known to be into.
//!
//! Needs: [`Spaces`], and invariance marked, which a narrower pointer may no longer show.
//! Keeps: the CFG.  Cost: a few walks of each function that has such a pointer.
//! Comparisons are narrowed too, and tests of a pointer's space are folded. Signatures stay as they are: a parameter
//! or a result is cast where it arrives.

mod twins;

use bevy_ecs::prelude::Local;
use wavekiln_analysis::{FIND_ADDRESS_SPACES, Spaces};
use wavekiln_engine::{
    AddressSpace, Editor, Flags, Func, Intrinsic, Ir, Keeps, Op, Ordering, Pass, PointsInto, Value, system,
};

use crate::MARK_INVARIANT;
use twins::{Twins, is_exact};

/// The pass.
pub const INFER_ADDRESS_SPACES: Pass =
    Pass::new("infer-address-spaces", "replace flat pointers with ones into a known space", || system(infer))
        .needs(&[MARK_INVARIANT, FIND_ADDRESS_SPACES])
        .keeps(Keeps::CFG)
        .for_chips();

fn infer(mut editor: Editor, spaces: Spaces, mut twins: Local<Twins>) {
    for func in editor.definitions() {
        Narrowing { editor: &mut editor, spaces: &spaces, twins: &mut twins }.run(func);
    }
}

struct Narrowing<'a, 'w, 's> {
    editor: &'a mut Editor<'w, 's>,
    spaces: &'a Spaces<'a, 'a>,
    twins: &'a mut Twins,
}

impl Narrowing<'_, '_, '_> {
    fn run(&mut self, func: Func) {
        let ir: &Ir = self.editor;
        let mut users = Vec::new();
        for inst in ir.insts(func) {
            let is_user = !ir.accessed_pointers(inst).is_empty()
                || matches!(ir.op(inst), Op::Eq | Op::Ne | Op::ULt | Op::ULe | Op::SpaceCast | Op::Call);
            if is_user && ir.operands(inst).iter().take(2).any(|&operand| ir.is_flat(operand)) {
                users.push(inst);
            }
        }
        self.twins.clear();
        users.into_iter().for_each(|inst| self.visit(inst));
        self.twins.finish(self.editor, self.spaces, func);
    }

    fn visit(&mut self, inst: Value) {
        match self.editor.op(inst) {
            Op::Load if self.editor.memory_access(inst).ordering == Ordering::NotAtomic => self.access(inst, 0, false),
            Op::Load | Op::Store | Op::MemSet | Op::AtomicUpdate | Op::CompareExchange => self.access(inst, 0, true),
            Op::MemCopy | Op::MemMove => {
                [true, false].into_iter().zip(0..).for_each(|(writes, at)| self.access(inst, at, writes))
            }
            Op::Eq | Op::Ne | Op::ULt | Op::ULe => self.comparison(inst),
            Op::SpaceCast => self.cast(inst),
            Op::Call => self.space_test(inst),
            _ => {}
        }
    }

    /// An operand as it was before this pass, and what is known of it, if it is flat.
    fn flat_operand(&self, inst: Value, index: usize) -> Option<(Value, PointsInto)> {
        let pointer = self.editor.operands(inst)[index];
        self.editor.is_flat(pointer).then(|| (pointer, self.spaces.of(pointer)))
    }

    fn narrow_operand(&mut self, inst: Value, index: usize, space: AddressSpace) {
        let twin = self.twins.of(self.editor, self.spaces, self.editor.operands(inst)[index], space);
        self.editor.set_operand(inst, index, twin);
    }

    /// Constant memory has no stores and no atomics.
    fn access(&mut self, inst: Value, index: usize, needs_writable: bool) {
        let ir: &Ir = self.editor;
        let Some(space) = self.flat_operand(inst, index).and_then(|(_, known)| Spaces::common(ir, known)) else {
            return;
        };
        let loses_volatile = ir.flags(inst).contains(Flags::VOLATILE) && !ir.target().narrows_volatile_accesses();
        if !(loses_volatile || needs_writable && space.is_constant()) {
            self.narrow_operand(inst, index, space);
        }
    }

    fn cast(&mut self, cast: Value) {
        let Some((pointer, known)) = self.flat_operand(cast, 0) else { return };
        if let Some(space) = Spaces::common(self.editor, known).filter(|&space| Some(space) == self.editor.space(cast))
        {
            let twin = self.twins.of(self.editor, self.spaces, pointer, space);
            self.editor.replace(cast, twin);
        }
    }

    fn comparison(&mut self, inst: Value) {
        let Some(((_, a), (_, b))) = self.flat_operand(inst, 0).zip(self.flat_operand(inst, 1)) else { return };
        let (op, both) = (self.editor.op(inst), a | b);
        let is_equality = matches!(op, Op::Eq | Op::Ne);
        let is_never_null = |known: PointsInto| !known.is_empty() && known == known.memories();
        if is_equality && (a == PointsInto::NULL && is_never_null(b) || b == PointsInto::NULL && is_never_null(a)) {
            return self.fold(inst, op == Op::Ne);
        }
        let Some(space) = Spaces::common(self.editor, both).filter(|&space| is_exact(self.editor, both, space)) else {
            return;
        };
        // Flat null is the least address, and the null of a narrower space may be the greatest.
        if is_equality || !both.contains(PointsInto::NULL) || self.editor.target().is_flat_identity(space) {
            (0..2).for_each(|index| self.narrow_operand(inst, index, space));
        }
    }

    fn space_test(&mut self, call: Value) {
        let (inside, undecided) = match self.editor.intrinsic(call) {
            Some(Intrinsic::IsWorkgroupPointer) => (PointsInto::WORKGROUP, PointsInto::CLUSTER),
            Some(Intrinsic::IsClusterPointer) => (PointsInto::WORKGROUP | PointsInto::CLUSTER, PointsInto::empty()),
            Some(Intrinsic::IsPrivatePointer) => (PointsInto::PRIVATE, PointsInto::empty()),
            Some(Intrinsic::IsConstantPointer) => (PointsInto::CONSTANT, PointsInto::empty()),
            // All that no other window claims is global, null too.
            Some(Intrinsic::IsGlobalPointer) => (PointsInto::GLOBAL | PointsInto::NULL, PointsInto::empty()),
            _ => return,
        };
        let Some((pointer, known)) = self.flat_operand(call, 1) else { return };
        // An offset from a null is neither null nor in the space that the null stood for.
        if known.contains(PointsInto::NULL | PointsInto::STRAY) {
            return;
        }
        let known = known - PointsInto::STRAY;
        if inside.contains(known) || !known.intersects(inside | undecided) {
            self.fold(call, known.intersects(inside));
        } else if inside.contains(known.memories()) {
            let null = self.editor.null(self.editor.ty(pointer));
            self.editor.rewrite(call, Op::Ne, &[pointer, null]);
            self.editor.notes_mut(call).annotations = None;
            self.twins.note_change(pointer);
        }
    }

    fn fold(&mut self, test: Value, truth: bool) {
        self.editor.operands(test).iter().for_each(|&operand| self.twins.note_change(operand));
        let truth = self.editor.splat(self.editor.ty(test), truth.into());
        self.editor.replace(test, truth);
    }
}
