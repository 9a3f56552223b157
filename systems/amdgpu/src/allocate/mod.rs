//! Gives each temporary a register.
//!
//! Phis become copies, and the live range of each word is taken from SSA form, with the value that it holds. Words
//! that must be neighbours, or that a copy links, join a group wherever their ranges allow, and each group takes the
//! lowest registers that are free. If a bank runs out, the ranges that are used least are spilled, and it starts over.

mod assign;
mod groups;
mod peaks;
mod ranges;
mod spill;

use std::ops::Range;

use groups::Groups;
use ranges::Ranges;

use crate::isa::{Bank, Reg};
use crate::mir::{Function, Insertions, Inst, Word};

/// The SGPRs that values can have, and how many more of a bank are given up after each failure.
const SGPRS: usize = Reg::SPARE.0 as usize - 2;
const RETREAT: usize = 6;

/// Allocates the registers, or says which bank is too small even for what one instruction needs.
pub fn allocate(function: &mut Function) -> Result<(), Bank> {
    let joins = remove_phis(function);
    let mut retreats = [0; 2];
    loop {
        let ranges = Ranges::of(function, joins.clone());
        // The lanes of some VGPRs hold spilled SGPRs, and those that a callee must keep.
        let lanes = function.spills[0] + if function.kernel.is_some() { 0 } else { SGPRS };
        let limits = [SGPRS, function.vgpr_limit.saturating_sub(lanes.div_ceil(32))];
        let targets = [0, 1].map(|bank| limits[bank].saturating_sub(retreats[bank]));
        if [Bank::Scalar, Bank::Vector]
            .into_iter()
            .any(|bank| spill::relieve(function, &ranges, bank, targets[bank as usize]))
        {
            continue;
        }
        let mut groups = Groups::form(function, &ranges);
        match assign::assign(function, &ranges, &mut groups, limits[1]) {
            Ok(bases) => {
                apply(function, &groups, &bases);
                return Ok(());
            }
            Err(bank) if targets[bank as usize] == 0 => return Err(bank),
            Err(bank) => retreats[bank as usize] += RETREAT + retreats[bank as usize] / 2,
        }
    }
}

/// Gives each phi a temporary that its predecessors set last and its block reads first, and says which those are.
fn remove_phis(function: &mut Function) -> Range<usize> {
    let (first, preds) = (function.temps, [Bank::Scalar, Bank::Vector].map(|bank| function.preds(bank)));
    let (mut heads, mut tails) = (vec![Vec::new(); preds[0].len()], vec![Vec::new(); preds[0].len()]);
    for id in 0..function.blocks.len() {
        for phi in std::mem::take(&mut function.blocks[id].phis) {
            let join = Word::Temp(function.temp(phi.def.bank()));
            heads[id].push(Inst::copy(Word::Temp(phi.def), join));
            preds[phi.def.bank() as usize][id]
                .iter()
                .for_each(|&pred| tails[pred].push(Inst::copy(join, phi.input(pred))));
        }
    }
    for ((block, head), tail) in function.blocks.iter_mut().zip(heads).zip(tails) {
        let start = usize::from(block.insts.first().is_some_and(Inst::restores_exec));
        let end = block.insts.len() - usize::from(block.insts[start..].last().is_some_and(Inst::writes_exec));
        block.insert(
            head.into_iter().map(|copy| (start, copy)).chain(tail.into_iter().map(|copy| (end, copy))).collect(),
        );
    }
    first..function.temps
}

/// Puts registers in the place of temporaries.
fn apply(function: &mut Function, groups: &Groups, bases: &[i32]) {
    let mut registers = [0; 2];
    let mut replace = |word: &mut Word| {
        if let Word::Temp(temp) = *word {
            let (group, slot) = groups.home(temp);
            *word = Reg::new(temp.bank(), (bases[group] + slot) as usize).into();
        }
        if let Some(reg) = word.reg().filter(|&reg| reg.is_allocatable() && reg != Reg::VCC) {
            registers[reg.bank() as usize] = registers[reg.bank() as usize].max(reg.number() + 1);
        }
    };
    let (mut repairs, mut first) = (groups.repairs.iter().peekable(), 0);
    for block in &mut function.blocks {
        let (mut copies, end) = (Insertions::new(), first + block.insts.len());
        while let Some(repair) = repairs.next_if(|repair| repair.inst < end) {
            let (place, copy) = (repair.inst - first, Word::Temp(repair.copy));
            copies.push((place, Inst::copy(copy, std::mem::replace(&mut block.insts[place].uses[repair.word], copy))));
        }
        block.insert(copies);
        for inst in &mut block.insts {
            inst.defs.iter_mut().for_each(&mut replace);
            inst.uses.iter_mut().for_each(&mut replace);
        }
        first = end;
    }
    function.registers = registers;
}
