//! How often each value is used, kept exact while the pass edits, since a gain depends on what dies.

use smallvec::SmallVec;
use wavekiln_engine::{Editor, Flags, Func, Ir, Op, SideTable, Value};

#[derive(Clone, Copy, Default)]
struct Count {
    all: u32,
    /// The uses by sums and differences that may contract.
    fusing: u32,
}

#[derive(Default)]
pub struct Uses {
    counts: SideTable<Value, Count>,
}

impl Uses {
    pub fn count(&mut self, ir: &Ir, func: Func) {
        self.counts.clear();
        ir.insts(func).for_each(|inst| self.retain(ir, inst));
    }

    #[inline]
    fn get(&self, value: Value) -> Count {
        self.counts.get(value).unwrap_or_default()
    }

    #[inline]
    pub fn of(&self, value: Value) -> u32 {
        self.get(value).all
    }

    pub fn can_all_fuse(&self, value: Value) -> bool {
        self.get(value).all == self.get(value).fusing
    }

    /// Counts the uses that an instruction makes.
    #[inline]
    pub fn retain(&mut self, ir: &Ir, user: Value) {
        let fuses = u32::from(may_fuse(ir, user));
        for &operand in ir.operands(user) {
            let count = self.counts.entry(operand, Count::default());
            (count.all, count.fusing) = (count.all + 1, count.fusing + fuses);
        }
    }

    /// Forgets the uses that an instruction makes.
    pub fn release(&mut self, ir: &Ir, user: Value) {
        let fuses = u32::from(may_fuse(ir, user));
        for operand in ir.operands(user).iter().map(|&operand| ir.resolve(operand)) {
            let Count { all, fusing } = self.get(operand);
            self.counts.insert(operand, Count { all: all - 1, fusing: fusing - fuses });
        }
    }

    /// Counts the uses of `old` as uses of `new`.
    pub fn transfer(&mut self, old: Value, new: Value) {
        let (moved, own) = (self.get(old), self.get(new));
        self.counts.insert(new, Count { all: own.all + moved.all, fusing: own.fusing + moved.fusing });
    }

    /// Removes those of `values` that nothing uses, and then whatever only they used.
    pub fn remove_unused(&mut self, editor: &mut Editor, values: &[Value]) {
        let mut suspects = SmallVec::<[Value; 16]>::from_slice(values);
        while let Some(value) = suspects.pop().map(|value| editor.resolve(value)) {
            let is_instruction = editor.block_of(value).is_some() && !editor.is_removed(value);
            let stays = || matches!(editor.op(value), Op::Call | Op::Alloca) || !editor.effects(value).is_removable();
            if self.of(value) == 0 && is_instruction && !stays() {
                self.release(editor, value);
                suspects.extend_from_slice(editor.operands(value));
                editor.remove(value);
            }
        }
    }
}

#[inline]
fn may_fuse(ir: &Ir, user: Value) -> bool {
    matches!(ir.op(user), Op::FAdd | Op::FSub) && ir.flags(user).contains(Flags::CONTRACT)
}
