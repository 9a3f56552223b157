//! Hints that change only the speed: `s_clause` keeps a run of loads together, and `s_delay_alu` lets other waves
//! issue while a result is on its way.

use crate::isa::Opcode::*;
use crate::isa::{Format, Reg, Segment, Traits};
use crate::mir::{Function, Insertions, Inst, bundles};

const MAX_CLAUSE: usize = 32;
/// The numbers of `VALU_DEP_1`, `TRANS32_DEP_1` and `SALU_CYCLE_1`, and how many instructions back each kind reaches.
const DEPENDENCIES: [(u32, u32); 3] = [(1, 4), (5, 3), (9, 1)];
/// A hint's second half can be for an instruction so far after that of its first.
const MAX_SKIP: usize = 5;

pub fn add_hints(function: &mut Function) {
    // For each register, the unit that last wrote it, and that unit's count then.
    let (mut writers, mut counts) = ([(0, 0); Reg::COUNT], [0u32; 3]);
    for block in &mut function.blocks {
        let (mut hints, mut issued, mut open, mut clause_end) = (Insertions::new(), 0, None::<(usize, usize)>, 0);
        counts = counts.map(|count| count + 8);
        for (place, bundle) in bundles(&block.insts) {
            let inst = &bundle[0];
            if place >= clause_end
                && let Some(kind) = clause_kind(inst)
            {
                let length = block.insts[place..]
                    .iter()
                    .take(MAX_CLAUSE)
                    .take_while(|inst| clause_kind(inst) == Some(kind))
                    .count();
                hints.extend((length > 1).then(|| (place, Inst::control(s_clause, length as i32 - 1))));
                clause_end = place + length;
            }
            if !inst.op.is_valu() && !inst.op.is_salu() {
                open = None;
                // These wait for the vector unit by themselves.
                if matches!(inst.op.format(), Format::Vmem | Format::Ds) || inst.op == s_waitcnt_depctr {
                    counts = counts.map(|count| count + 8);
                }
                continue;
            }
            let sources = bundle.iter().flat_map(|inst| &inst.uses).filter_map(|word| word.reg());
            let distances =
                sources.map(|reg| writers[reg.index()]).map(|(unit, count): (usize, u32)| (counts[unit] - count, unit));
            if let Some((distance, unit)) = distances.filter(|&(distance, unit)| distance < DEPENDENCIES[unit].1).min()
            {
                let dependency = (DEPENDENCIES[unit].0 + distance) as i32;
                match open.take().filter(|&(_, first)| issued - first <= MAX_SKIP) {
                    Some((hint, first)) => {
                        hints[hint].1.modifiers.immediate |= ((issued - first) as i32) << 4 | dependency << 7
                    }
                    None => {
                        open = Some((hints.len(), issued));
                        hints.push((place, Inst::control(s_delay_alu, dependency)));
                    }
                }
            }
            let unit = if inst.op.is_salu() { 2 } else { usize::from(inst.op.is(Traits::TRANSCENDENTAL)) };
            counts[unit] += 1;
            counts[2] += u32::from(unit != 2);
            let results = bundle.iter().flat_map(|inst| &inst.defs).filter_map(|word| word.reg());
            results.filter(|reg| reg.is_allocatable()).for_each(|reg| writers[reg.index()] = (unit, counts[unit]));
            issued += 1;
        }
        block.insert(hints);
    }
}

/// Loads of one kind can share a clause.
fn clause_kind(inst: &Inst) -> Option<Segment> {
    let is_load = inst.op.is(Traits::LOADS) && !inst.op.is(Traits::STORES);
    Some(inst.access.segment).filter(|&segment| is_load && segment != Segment::Lds)
}
