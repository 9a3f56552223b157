//! Proves that allocated code reads, in each operand, the word that the SSA form named there.
//!
//! The state says for each register and spill slot which words it is known to hold. An instruction's results hold
//! only themselves, a copy holds all that its source does, and an edge gives a phi's name to whatever holds its input.
//! Where edges meet, only what holds on all of them stays. A word that is undefined is held everywhere. SGPRs flow
//! along the wave's graph and VGPRs along a lane's, until nothing changes; then each instruction is checked.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::{SmallVec, smallvec};

use crate::isa::Opcode::*;
use crate::isa::{Bank, Reg, Slot, Traits};
use crate::mir::{Block, Function, Inst, Phi, Word};

const BANKS: [Bank; 2] = [Bank::Scalar, Bank::Vector];

type Names = SmallVec<[Word; 3]>;

/// What is known of one bank. A place is a register's number, or above those a spill slot's.
#[derive(Clone, Default, PartialEq)]
struct Holdings {
    places: BTreeMap<usize, Names>,
    undefined: BTreeSet<Word>,
}

pub fn check_allocation(before: &Function, after: &Function) -> Result<(), String> {
    let mut entries: Vec<[Option<Holdings>; 2]> = vec![[None, None]; after.blocks.len()];
    entries[0] = BANKS.map(|bank| {
        let given = (0..256).map(|number| (number, smallvec![Reg::new(bank, number).into()]));
        Some(Holdings { places: given.collect(), undefined: BTreeSet::new() })
    });
    let start = |entry: &[Option<Holdings>; 2]| State(entry.clone().map(Option::unwrap_or_default));
    let mut stale = BTreeSet::from([0]);
    while let Some(id) = stale.pop_first() {
        let mut state = start(&entries[id]);
        after.blocks[id].insts.iter().for_each(|inst| state.step(inst, original(&before.blocks[id], inst)));
        for (bank, &succ) in
            BANKS.into_iter().flat_map(|bank| after.blocks[id].succs(bank).iter().map(move |succ| (bank, succ)))
        {
            let phis = before.blocks[succ].phis.iter().filter(|phi| phi.def.bank() == bank);
            let (arriving, known) = (state.across(bank, id, phis), &mut entries[succ][bank as usize]);
            let met = known.as_ref().map(|known| known.meet(&arriving)).unwrap_or(arriving);
            if known.as_ref() != Some(&met) {
                *known = Some(met);
                stale.insert(succ);
            }
        }
    }
    for (id, (old, new)) in before.blocks.iter().zip(&after.blocks).enumerate() {
        if !new.insts.iter().map(|inst| inst.original).filter(|&place| place > 0).eq(1..=old.insts.len() as u32) {
            return Err(format!("block {id} has lost instructions, or their order"));
        }
        let mut state = start(&entries[id]);
        for inst in &new.insts {
            let checked = check_form(inst, after.vgpr_limit).and_then(|()| state.check(inst, original(old, inst)));
            checked.map_err(|fault| {
                format!("`{}` in block {id} {fault}", crate::write::text(std::slice::from_ref(inst)))
            })?;
            state.step(inst, original(old, inst));
        }
    }
    Ok(())
}

/// The place of the spill slot that an instruction names, if it names one.
fn slot_of(inst: &Inst) -> usize {
    256 + inst.modifiers.immediate.unsigned_abs() as usize
}

fn original<'a>(block: &'a Block, inst: &Inst) -> Option<&'a Inst> {
    block.insts.get((inst.original as usize).checked_sub(1)?)
}

/// Whether the registers are such as the instruction can name.
fn check_form(inst: &Inst, vgprs: usize) -> Result<(), String> {
    let require = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_owned()) };
    let sources = inst.sources().map(|source| source.1);
    for words in sources.chain([inst.result()]).filter(|_| inst.op != p_undefined) {
        let Some(first) = words.first().and_then(|word| word.reg()).filter(|reg| reg.is_allocatable()) else {
            continue;
        };
        require(*words == *Word::registers(first, words.len()), "has an operand whose registers are not neighbours")?;
        match first.bank() {
            Bank::Scalar => {
                require(first.number() % words.len().next_power_of_two().min(4) == 0, "has misaligned SGPRs")?
            }
            Bank::Vector => require(first.number() + words.len() <= vgprs, "has a VGPR beyond the limit")?,
        }
    }
    require(inst.used_temps().chain(inst.defined_temps()).next().is_none(), "has no register for a word")?;
    require(
        inst.tied_source().is_none_or(|source| inst.source(source).starts_with(inst.result())),
        "has its result apart from its tied source",
    )
}

struct State([Holdings; 2]);

impl State {
    fn is_undefined(&self, word: Word) -> bool {
        word == Word::Undefined || word.bank().is_some_and(|bank| self.0[bank as usize].undefined.contains(&word))
    }

    fn held(&self, word: Word) -> Names {
        match word {
            Word::Reg(reg) => self.0[reg.bank() as usize].places.get(&reg.number()).cloned().unwrap_or_default(),
            constant => smallvec![constant],
        }
    }

    fn check(&self, inst: &Inst, original: Option<&Inst>) -> Result<(), String> {
        let Some(original) = original else {
            let is_move = matches!(inst.op, p_copy | p_undefined | p_spill | p_reload | p_stay);
            let is_free = inst.defs.iter().all(|def| def.reg().is_some_and(Reg::is_allocatable));
            return if is_move && is_free { Ok(()) } else { Err("is new, and no move to a free register".into()) };
        };
        if inst.op == p_stay {
            let [_, from] = original.copied_temps().ok_or("was no copy")?;
            let held = self.0[from.bank() as usize].places.get(&slot_of(inst));
            let is_right =
                self.is_undefined(Word::Temp(from)) || held.is_some_and(|names| names.contains(&Word::Temp(from)));
            return if is_right { Ok(()) } else { Err(format!("names a slot that does not hold {from:?}")) };
        }
        if (inst.op, inst.modifiers, inst.widths, inst.uses.len())
            != (original.op, original.modifiers, original.widths, original.uses.len())
        {
            return Err("has changed".into());
        }
        let suits = |(&actual, &wanted): (&Word, &Word)| match wanted {
            Word::Temp(temp) => actual.reg().is_some_and(|reg| reg.is_allocatable() && reg.bank() == temp.bank()),
            _ => actual == wanted,
        };
        if inst.defs.len() != original.defs.len() || !inst.defs.iter().zip(&original.defs).all(suits) {
            return Err("writes a register that is not its to have".into());
        }
        for (&actual, &wanted) in inst.uses.iter().zip(&original.uses) {
            let is_right = match wanted {
                Word::Temp(temp) => {
                    actual.bank() == Some(temp.bank())
                        && (self.is_undefined(wanted) || self.held(actual).contains(&wanted))
                }
                Word::Reg(reg) if reg.is_allocatable() => actual == wanted && self.held(actual).contains(&wanted),
                _ => actual == wanted,
            };
            if !is_right {
                return Err(format!("reads {actual:?}, which does not hold {wanted:?}"));
            }
        }
        let is_overlapped = |(slot, words): (Slot, &[Word]), old: &[Word]| {
            slot != Slot::Tied
                && words.iter().zip(old).any(|(word, &old)| !self.is_undefined(old) && inst.result().contains(word))
        };
        let overlaps = inst.op.is(Traits::WRITES_EARLY)
            && inst.sources().zip(original.sources()).any(|(new, old)| is_overlapped(new, old.1));
        if overlaps { Err("writes a register that it is still to read".into()) } else { Ok(()) }
    }

    fn step(&mut self, inst: &Inst, original: Option<&Inst>) {
        let slot = slot_of(inst);
        if let Some([to, from]) = original.filter(|_| inst.op == p_stay).and_then(Inst::copied_temps) {
            let (is_undefined, holdings) = (self.is_undefined(Word::Temp(from)), &mut self.0[to.bank() as usize]);
            let names = holdings.places.entry(slot).or_default();
            names.extend(Some(Word::Temp(to)).filter(|name| !names.contains(name)));
            holdings.undefined.remove(&Word::Temp(to));
            return holdings.undefined.extend(is_undefined.then_some(Word::Temp(to)));
        }
        let bank =
            inst.defs.iter().chain(&inst.uses).next().and_then(|word| word.bank()).unwrap_or(Bank::Scalar) as usize;
        let mut copied = match inst.op {
            p_copy | p_spill => self.held(inst.uses[0]),
            p_reload => self.0[bank].places.get(&slot).cloned().unwrap_or_default(),
            _ => Names::new(),
        };
        copied.retain(|name| name.reg().is_none());
        // A place that is given the word that it holds already keeps its other names for it.
        let place =
            if inst.op == p_spill { Some(slot) } else { inst.defs.first().and_then(|it| Some(it.reg()?.number())) };
        if let Some(held) = place.and_then(|place| self.0[bank].places.get(&place))
            && held.iter().any(|name| copied.contains(name))
        {
            let others: Names = held.iter().copied().filter(|it| it.reg().is_none() && !copied.contains(it)).collect();
            copied.extend(others);
        }
        if inst.op == p_spill {
            self.0[bank].places.insert(slot, std::mem::take(&mut copied));
        }
        for reg in inst.clobbers().flat_map(|range| range.start.0..range.end.0).map(Reg) {
            self.0[reg.bank() as usize].places.remove(&reg.number());
        }
        let is_undefined =
            original.is_some_and(|old| old.op == p_undefined || old.op == p_copy && self.is_undefined(old.uses[0]));
        for (nth, reg) in inst.defs.iter().enumerate().filter_map(|(nth, def)| Some((nth, def.reg()?))) {
            let (holdings, name) = (&mut self.0[reg.bank() as usize], original.map(|old| old.defs[nth]));
            match name {
                Some(name) if is_undefined => _ = holdings.undefined.insert(name),
                Some(name) => _ = holdings.undefined.remove(&name),
                None => {}
            }
            if inst.op != p_undefined {
                holdings.places.insert(
                    reg.number(),
                    copied.iter().copied().filter(|&old| Some(old) != name).chain(name).collect(),
                );
            }
        }
    }

    /// What a bank holds after the phis at the end of an edge from `pred`.
    fn across<'a>(&self, bank: Bank, pred: usize, phis: impl Iterator<Item = &'a Phi>) -> Holdings {
        let moves: BTreeSet<(Word, Word)> = phis.map(|phi| (phi.input(pred), Word::Temp(phi.def))).collect();
        let (mut after, defs) = (self.0[bank as usize].clone(), moves.iter().map(|it| it.1).collect::<BTreeSet<_>>());
        for names in after.places.values_mut().filter(|_| !moves.is_empty()) {
            let takers = |&name: &Word| {
                moves
                    .range((name, Word::Temp(crate::mir::Temp::new(0, Bank::Scalar)))..)
                    .take_while(move |it| it.0 == name)
            };
            let gained = names.iter().flat_map(takers).map(|it| it.1);
            *names = names.iter().copied().filter(|name| !defs.contains(name)).chain(gained).collect();
        }
        after.undefined.retain(|name| !defs.contains(name));
        after.undefined.extend(moves.iter().filter(|it| self.is_undefined(it.0)).map(|it| it.1));
        after
    }
}

impl Holdings {
    fn meet(&self, other: &Self) -> Self {
        let (none, places) = (Names::new(), self.places.keys().chain(other.places.keys()));
        let common = |place: &usize| {
            let [ours, theirs] = [self, other].map(|side| side.places.get(place).unwrap_or(&none));
            let holds = |name: &&Word| {
                (ours.contains(name) || self.undefined.contains(name))
                    && (theirs.contains(name) || other.undefined.contains(name))
            };
            let mut names: Names = ours.iter().chain(theirs).filter(holds).copied().collect();
            names.sort_unstable();
            names.dedup();
            (!names.is_empty()).then_some((*place, names))
        };
        Self { places: places.filter_map(common).collect(), undefined: &self.undefined & &other.undefined }
    }
}
