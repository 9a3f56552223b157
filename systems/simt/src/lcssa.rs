//! Loop-closed SSA: a value leaves its cycle only through a phi.
//!
//! On the way down the dominator tree from a cycle to a use outside, the first block outside is the use's *gateway*,
//! and gets the phi. Its operands are uses in their turn, and the phi itself may be in another cycle.
//!
//! Needs: `Cycles`.  Keeps: the CFG and the calls.  Cost: one walk, and a binary search for each use that leaves.

use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use wavekiln_engine::{
    Block, CYCLES, Cycles, Dominators, Editor, Flags, Func, Inst, Ir, Keeps, Op, Pass, SideTable, Value, system,
};

/// Whoever needs this form declares so. A value that no phi may hold, such as a token, is left as it is.
pub const LCSSA: Pass = Pass::new("lcssa", "let values leave their loops only through phis", || system(lcssa))
    .needs(&[CYCLES])
    .keeps(Keeps::CFG.union(Keeps::CALLS));

/// An operand of an instruction, and the block that it is needed in.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub user: Value,
    pub index: usize,
    block: Block,
}

/// The uses in a function that lie outside the cycle of their value.
pub(crate) fn open_uses(ir: &Ir, cycles: &Cycles, func: Func) -> Vec<Use> {
    let mut open = Vec::new();
    if !cycles.order(func).iter().any(|&block| cycles.is_header(block)) {
        return open;
    }
    for &home in cycles.order(func) {
        for &user in ir.body(home) {
            for (index, &value) in ir.operands(user).iter().enumerate() {
                let block = if ir.op(user) == Op::Phi { ir.preds(home)[index] } else { home };
                open.extend(cycle_left(ir, cycles, value, block).map(|_| Use { user, index, block }));
            }
        }
    }
    open
}

/// The innermost cycle of a value, if the block is outside it.
fn cycle_left(ir: &Ir, cycles: &Cycles, value: Value, block: Block) -> Option<Block> {
    cycles.innermost(ir.block_of(value)?).filter(|&header| !cycles.contains(header, block))
}

#[derive(Default)]
struct Gateways {
    /// Each block's place in a preorder of the dominator tree.
    numbers: SideTable<Block, usize>,
    /// Each cycle with the numbers of its gateways, sorted.
    of_cycles: Vec<(Block, usize)>,
}

impl Gateways {
    fn find(&mut self, dominators: &Dominators, cycles: &Cycles, func: Func) {
        self.numbers.clear();
        self.of_cycles.clear();
        for (number, &block) in dominators.tree_order(func).iter().enumerate() {
            self.numbers.insert(block, number);
            let innermost = dominators.parent(block).and_then(|parent| cycles.innermost(parent));
            let around = std::iter::successors(innermost, |&header| cycles.outer(header));
            let left = around.take_while(|&header| !cycles.contains(header, block));
            self.of_cycles.extend(left.map(|header| (header, number)));
        }
        self.of_cycles.sort_unstable();
    }

    /// The number of the cycle's gateway that dominates the block; `None` if no path reaches the block.
    fn above(&self, header: Block, block: Block) -> Option<usize> {
        let key = (header, self.numbers.get(block)?);
        Some(self.of_cycles[self.of_cycles.partition_point(|&entry| entry <= key) - 1].1)
    }
}

fn lcssa(mut editor: Editor, dominators: Dominators, cycles: Cycles, mut gateways: Local<Gateways>) {
    for func in editor.definitions() {
        let mut open = open_uses(&editor, &cycles, func);
        open.retain(|it| editor.target().can_merge(editor.types(), editor.ty(editor.operand(it.user, it.index))));
        if open.is_empty() {
            continue;
        }
        gateways.find(&dominators, &cycles, func);
        let mut phis = FxHashMap::default();
        while let Some(Use { user, index, block }) = open.pop() {
            let mut value = editor.operand(user, index);
            while let Some(header) = cycle_left(&editor, &cycles, value, block) {
                let Some(gateway) = gateways.above(header, block).map(|number| dominators.tree_order(func)[number])
                else {
                    value = editor.undef(editor.ty(value));
                    break;
                };
                value =
                    *phis.entry((value, gateway)).or_insert_with(|| add_phi(&mut editor, value, gateway, &mut open));
            }
            editor.set_operand(user, index, value);
        }
    }
}

fn add_phi(editor: &mut Editor, value: Value, gateway: Block, open: &mut Vec<Use>) -> Value {
    let operands = editor.preds(gateway).iter().map(|_| value).collect();
    let flags = editor.flags(value) & (Flags::RELAXED_PRECISION | Flags::NON_UNIFORM);
    let origin = editor.origin(value);
    let phi = editor.create(Inst { op: Op::Phi, ty: editor.ty(value), operands, flags, origin, ..Inst::default() });
    if let Some(name) = editor.name(value).map(|name| format!("{name}.lcssa")) {
        editor.notes_mut(phi).name = Some(editor.names_mut().intern(&name));
    }
    editor.splice(gateway, 0, &[phi]);
    open.extend(editor.preds(gateway).iter().enumerate().map(|(index, &block)| Use { user: phi, index, block }));
    phi
}
