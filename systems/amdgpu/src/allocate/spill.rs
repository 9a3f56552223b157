//! Keeps words out of registers between their definitions and their uses.
//!
//! The words that copies and phis link are spilled together, to one slot, so that those copies cost nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::groups::{Group, Groups};
use super::peaks::Peaks;
use super::ranges::{Ranges, Span};
use crate::isa::{Bank, Opcode};
use crate::mir::{Function, Inst, Temp, Word};

/// A word whose uses are closer together than so many positions gains nothing by a spill.
const LEAST_GAP: u32 = 6;

/// How many registers of a bank are taken at each position, by these spans and by what the code names.
fn pressure(ranges: &Ranges, bank: Bank, spans: impl Iterator<Item = Span>) -> Vec<i32> {
    let mut pressure = vec![0; ranges.end as usize + 1];
    let fixed = ranges.fixed.iter().filter(|(registers, _)| registers.start.bank() == bank);
    let fixed =
        fixed.map(|(registers, range)| (range.start, range.end, i32::from(registers.end.0 - registers.start.0)));
    spans.map(|span| (span.start, span.end, 1)).chain(fixed).for_each(|(start, end, count)| {
        pressure[start as usize] += count;
        pressure[end as usize] -= count;
    });
    let mut sum = 0;
    for count in &mut pressure {
        sum += *count;
        *count = sum;
    }
    pressure
}

fn spans(web: &Group) -> impl Iterator<Item = Span> {
    web.pieces.iter().map(|piece| piece.span)
}

/// Spills words of a bank wherever more than `target` are live, and says whether it has spilled any.
pub fn relieve(function: &mut Function, ranges: &Ranges, bank: Bank, target: usize) -> bool {
    let own =
        (0..function.temps).filter(|&index| ranges.banks[index] == Some(bank)).flat_map(|index| &ranges.spans[index]);
    let is_crowded = |count: i32| count > target as i32;
    if !pressure(ranges, bank, own.copied()).into_iter().any(is_crowded) {
        return false;
    }

    let mut is_free: Vec<_> = ranges.banks.iter().map(|&own| own == Some(bank)).collect();
    for inst in function.insts().filter(|inst| matches!(inst.op, Opcode::p_spill | Opcode::p_reload)) {
        inst.defined_temps().chain(inst.used_temps()).for_each(|temp| is_free[temp.index()] = false);
    }
    let webs = Groups::of_copies(function, ranges, |temp| is_free[temp.index()]);
    let own = webs.all.iter().filter(|web| web.is_vector == (bank == Bank::Vector));
    let mut peaks = Peaks::new(&pressure(ranges, bank, own.flat_map(spans)));
    let mut chosen = by_profit(function, &webs, &is_free);
    chosen.retain(|&web| {
        let places = || spans(&webs.all[web]).map(|span| span.start as usize..span.end as usize);
        let helps = places().any(|span| peaks.lower(span, 0).is_some_and(is_crowded));
        places().filter(|_| helps).for_each(|span| _ = peaks.lower(span, 1));
        helps
    });
    let slots = give_slots(&mut function.spills[bank as usize], &webs.all, &mut chosen);
    let is_spilled = |temp: &Temp| is_free.get(temp.index()) == Some(&true);
    rewrite(function, bank, |word| slots[webs.home(word.temp().filter(is_spilled)?).0]);
    !chosen.is_empty()
}

/// The webs that can be spilled, first those that free a register longest for the fewest accesses.
fn by_profit(function: &Function, webs: &Groups, is_free: &[bool]) -> Vec<usize> {
    let mut costs = vec![0u64; webs.all.len()];
    for (depth, inst) in function.blocks.iter().flat_map(|block| block.insts.iter().map(|inst| (block.depth, inst))) {
        let is_inner = inst.copied_temps().is_some_and(|[to, from]| webs.home(to) == webs.home(from));
        for temp in inst.defined_temps().chain(inst.used_temps()).filter(|temp| is_free[temp.index()] && !is_inner) {
            costs[webs.home(temp).0] += 1 << (3 * depth.min(6));
        }
    }
    let length = |web: usize| spans(&webs.all[web]).map(|span| span.end - span.start).sum::<u32>();
    let mut order: Vec<_> = (0..costs.len()).filter(|&web| costs[web] > 0 && length(web) >= LEAST_GAP).collect();
    order.sort_by_cached_key(|&web| Reverse((u64::from(length(web)) << 20) / costs[web]));
    order
}

/// The slot of each web that is spilled, after the `count` that there are. Those whose lives do not meet share one.
fn give_slots(count: &mut usize, webs: &[Group], spilled: &mut [usize]) -> Vec<Option<i32>> {
    let (mut slots, mut in_use) = (vec![None; webs.len()], BinaryHeap::<Reverse<(u32, i32)>>::new());
    spilled.sort_by_key(|&web| webs[web].pieces[0].span.start);
    for &web in &*spilled {
        let pieces = &webs[web].pieces;
        let free = in_use.peek().is_some_and(|first| first.0.0 < pieces[0].span.start).then(|| in_use.pop()).flatten();
        let slot = free.map_or_else(|| std::mem::replace(count, *count + 1) as i32, |free| free.0.1);
        in_use.push(Reverse((pieces[pieces.len() - 1].span.end, slot)));
        slots[web] = Some(slot);
    }
    slots
}

fn rewrite(function: &mut Function, bank: Bank, slot_of: impl Fn(Word) -> Option<i32>) {
    function.rewrite(|function, _, insts, out| {
        for mut inst in insts {
            if let Some([Some(to), Some(from)]) =
                inst.copied_temps().map(|ends| ends.map(|end| slot_of(Word::Temp(end))))
                && to == from
            {
                out.push(Inst { original: inst.original, ..Inst::control(Opcode::p_stay, to) });
                continue;
            }
            for nth in 0..inst.uses.len() {
                let Some((old, slot)) = slot_of(inst.uses[nth]).map(|slot| (inst.uses[nth], slot)) else { continue };
                let new = Word::Temp(function.temp(bank));
                out.push(Inst::new(Opcode::p_reload, &[new], &[]).with_immediate(slot));
                inst.uses.iter_mut().filter(|word| **word == old).for_each(|word| *word = new);
            }
            let (at, is_defined) = (out.len(), inst.op != Opcode::p_undefined);
            for def in &mut inst.defs {
                let Some(slot) = slot_of(*def) else { continue };
                *def = Word::Temp(function.temp(bank));
                out.extend(is_defined.then(|| Inst::new(Opcode::p_spill, &[], &[*def]).with_immediate(slot)));
            }
            out.insert(at, inst);
        }
    });
}
