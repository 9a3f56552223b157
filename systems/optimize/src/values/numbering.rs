//! Finds an earlier instruction that is the same operation on the same operands.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;
use wavekiln_engine::store::Handle;
use wavekiln_engine::{Editor, Flags, Ir, Op, Value};

/// The latest instruction of each form, for a walk in the dominators' tree order.
#[derive(Default)]
pub struct Numbering {
    table: HashTable<(u64, Value)>,
}

impl Numbering {
    /// Starts a function of about so many instructions.
    pub fn reset(&mut self, size: usize) {
        // Emptying costs the capacity, which one large function must not make every later one pay.
        if self.table.capacity() > 8 * size.max(64) {
            self.table = HashTable::new();
        }
        self.table.clear();
        self.table.reserve(size * 2 / 3, |entry| entry.0);
    }

    /// The earlier twin of `inst`, if `serves` accepts it. Otherwise `inst` takes its place from now on.
    #[inline]
    pub fn find(
        &mut self,
        ir: &mut Editor,
        inst: Value,
        serves: impl FnOnce(&mut Editor, Value) -> bool,
    ) -> Option<Value> {
        let hash = hash(ir, inst);
        match self.table.entry(hash, |&(known, twin)| known == hash && are_twins(ir, twin, inst), |entry| entry.0) {
            Entry::Occupied(entry) if serves(ir, entry.get().1) => return Some(entry.get().1),
            Entry::Occupied(mut entry) => entry.get_mut().1 = inst,
            Entry::Vacant(entry) => _ = entry.insert((hash, inst)),
        }
        None
    }
}

/// The first two operands in one order, where they may trade places, and then the rest.
#[inline]
fn operands<'a>(ir: &'a Ir, inst: Value) -> (Option<(Value, Value)>, &'a [Value]) {
    match *ir.operands(inst) {
        [a, b, ref rest @ ..] if ir.op(inst).commutes() => (Some((a.min(b), a.max(b))), rest),
        ref all => (None, all),
    }
}

#[inline]
fn hash(ir: &Ir, inst: Value) -> u64 {
    let mut hasher = FxHasher::default();
    let (pair, rest) = operands(ir, inst);
    hasher.write_u64((ir.op(inst) as u64) << 32 | ir.ty(inst).index() as u64);
    pair.inspect(|(a, b)| hasher.write_u64((a.index() as u64) << 32 | b.index() as u64));
    rest.iter().for_each(|operand| operand.hash(&mut hasher));
    match ir.op(inst) {
        Op::Phi => ir.block_of(inst).hash(&mut hasher),
        Op::Carried => ir.detail(inst).hash(&mut hasher),
        _ => {}
    }
    hasher.finish()
}

fn are_twins(ir: &Ir, a: Value, b: Value) -> bool {
    (ir.op(a), ir.ty(a), ir.detail(a), ir.notes(a).annotations)
        == (ir.op(b), ir.ty(b), ir.detail(b), ir.notes(b).annotations)
        && operands(ir, a) == operands(ir, b)
        && !(ir.flags(a) ^ ir.flags(b)).contains(Flags::STRICT)
        && (ir.op(a) != Op::Phi || ir.block_of(a) == ir.block_of(b))
        && (ir.space(a).is_none() || ir.notes(a).declared == ir.notes(b).declared)
}
