//! What memory is known to hold, during a walk in the dominators' tree order.
//!
//! Every write goes into one log as it is met, and a loop's writes go in at its header as well. So whatever can run
//! between an instruction and one that it dominates stands between them in the log.

use std::cell::OnceCell;

use wavekiln_analysis::{Alias, Aliasing, Region, points_at_constant};
use wavekiln_engine::{AddressSpace, Block, Cycles, Dominators, Effects, Flags, Func, Ir, Op, SideTable, Value};

/// How many writes one question looks at before it gives up.
const MAX_WRITES: usize = 96;

enum Write {
    /// A plain store, whose region is found when a question first needs it.
    Store(Value, OnceCell<Region>),
    Other(Value),
    /// Too many writes to list, or an entry into an irreducible cycle.
    Anything,
}

#[derive(Clone, Copy)]
struct Contents {
    value: Value,
    /// Where it was loaded or stored.
    block: Block,
    /// The writes before this one in the log are known to leave it alone.
    checked: usize,
}

#[derive(Default)]
pub struct Memory {
    aliasing: Aliasing,
    log: Vec<Write>,
    contents: SideTable<Value, Contents>,
    /// The length of the log at each read other than a load.
    times: SideTable<Value, usize>,
    /// The writes in cycles, with the positions of their blocks among the cycles.
    looped: Vec<(u32, Value)>,
    is_irreducible: bool,
}

impl Memory {
    pub fn enter_function(&mut self, ir: &Ir, cycles: &Cycles, func: Func) {
        self.aliasing.enter(ir, func);
        self.log.clear();
        self.contents.clear();
        self.looped.clear();
        self.is_irreducible = false;
        for &block in cycles.order(func).iter().filter(|&&block| cycles.innermost(block).is_some()) {
            self.is_irreducible |= cycles.is_irreducible(block);
            let is_write = |&&inst: &&Value| {
                !ir.op(inst).is_terminator() && !ir.op(inst).is_debug() && !ir.effects(inst).is_removable()
            };
            self.looped.extend(ir.body(block).iter().filter(is_write).map(|&inst| (cycles.position(block), inst)));
        }
    }

    pub fn enter_block(&mut self, ir: &Ir, cycles: &Cycles, func: Func, block: Block) {
        if self.is_irreducible {
            self.log.push(Write::Anything);
        } else if cycles.is_header(block) {
            let (start, size) = (cycles.position(block), cycles.blocks(func, block).len() as u32);
            let [first, end] = [start, start + size].map(|at| self.looped.partition_point(|write| write.0 < at));
            if end - first > MAX_WRITES {
                return self.log.push(Write::Anything);
            }
            for index in first..end {
                self.note_write(ir, self.looped[index].1);
                // The walk may yet remove the store.
                if let Some(Write::Store(store, region)) = self.log.last() {
                    region.get_or_init(|| Region::of_access(ir, *store));
                }
            }
        }
    }

    /// Logs an instruction that writes, or that must stay in order.
    pub fn note_write(&mut self, ir: &Ir, inst: Value) {
        let is_store = ir.op(inst) == Op::Store && ir.is_simple_access(inst);
        self.log.push(if is_store { Write::Store(inst, OnceCell::new()) } else { Write::Other(inst) });
    }

    /// Notes that a plain load or store in `block` has just shown what a pointer points at.
    pub fn note_contents(&mut self, pointer: Value, value: Value, block: Block) {
        self.contents.insert(pointer, Contents { value, block, checked: self.log.len() });
    }

    /// What a plain `access` in `block` finds at a pointer, if that is known. It may have another type.
    pub fn contents(
        &mut self,
        ir: &Ir,
        dominators: &Dominators,
        access: Value,
        pointer: Value,
        block: Block,
    ) -> Option<Value> {
        let known = self.contents.get(pointer).filter(|known| dominators.dominates(known.block, block))?;
        let (writes, value) = (&self.log[known.checked..], ir.resolve(known.value));
        if writes.is_empty() || ir.op(access) == Op::Load && ir.flags(access).contains(Flags::INVARIANT) {
            return Some(value);
        }
        let mut region = Region::at(ir, pointer, None).seen_by(ir, access);
        region.size = ir.types().span(ir.ty(value), region.address.matrix);
        self.all_spare(ir, writes, &region).then_some(())?;
        if !region.has_promises() {
            self.contents.insert(pointer, Contents { checked: self.log.len(), ..known });
        }
        Some(value)
    }

    /// The latest load from a pointer, if it is beside `block` in the dominator tree and reads what nothing writes.
    pub fn constant_load_elsewhere(
        &self,
        ir: &Ir,
        dominators: &Dominators,
        pointer: Value,
        block: Block,
    ) -> Option<Value> {
        let known = self.contents.get(pointer).filter(|known| known.block != block)?;
        let is_load = ir.op(known.value) == Op::Load && ir.operands(known.value) == [pointer];
        let is_beside = dominators.parent(known.block) == dominators.parent(block);
        (is_load && is_beside && points_at_constant(ir, pointer)).then_some(known.value)
    }

    fn all_spare(&self, ir: &Ir, writes: &[Write], region: &Region) -> bool {
        let spares = |write: &Write| match write {
            Write::Store(store, stored) => {
                self.aliasing.alias(ir, stored.get_or_init(|| Region::of_access(ir, *store)), region) == Alias::No
            }
            Write::Other(inst) => !self.aliasing.may_write(ir, *inst, region),
            Write::Anything => false,
        };
        region.is_constant(ir) || writes.len() <= MAX_WRITES && writes.iter().all(spares)
    }

    /// Notes when a call or a carried operation ran.
    pub fn note_read(&mut self, inst: Value) {
        self.times.insert(inst, self.log.len());
    }

    /// Whether a call or a carried operation would still give what it gave.
    pub fn still_holds(&self, ir: &Ir, read: Value) -> bool {
        use AddressSpace::{Output, Private, PrivateGlobal, Workgroup};
        let Some(writes) = self.times.get(read).and_then(|time| self.log.get(time..)) else { return false };
        if let Some(region) = Region::read_by(ir, read) {
            return self.all_spare(ir, writes, &region);
        }
        let reads = ir.effects(read).contains(Effects::READS);
        // Without a pointer, a carried operation reaches only resources.
        let reaches_variables = ir.op(read) == Op::Call || ir.operands(read).iter().any(|&of| ir.space(of).is_some());
        let spares = |write: &Write| match write {
            Write::Store(store, stored) => {
                let stored = stored.get_or_init(|| Region::of_access(ir, *store));
                !reads || !reaches_variables && matches!(stored.space, Private | PrivateGlobal | Output | Workgroup)
            }
            _ => false,
        };
        writes.len() <= MAX_WRITES && writes.iter().all(spares)
    }
}
