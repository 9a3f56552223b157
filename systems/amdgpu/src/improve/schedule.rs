//! Moves loads up, with the arithmetic of their addresses, so that they go out in groups and ahead of their uses.
//!
//! A load joins the latest group of its kind, or else starts one. It moves only while the registers that are then
//! live stay within a budget, which costs the function no wave of occupancy.

use smallvec::SmallVec;
use wavekiln_engine::Ir;
use wavekiln_engine::target::Rdna3;

use super::Aliases;
use super::aliases::is_barrier;
use crate::isa::{Bank, Format, Traits};
use crate::mir::{Block, Function, Inst, Liveness, Temp};

/// How far a load moves to join a group, and how far ahead of its place it starts one.
const MAX_DISTANCE: usize = 128;
const HEAD_START: usize = 12;
/// How many instructions may move with a load, and how many stores it may cross.
const MAX_SLICE: usize = 12;
const MAX_STORES: usize = 16;
const SCALAR_BUDGET: u32 = 80;

/// How many registers of each bank are live.
type Pressure = [u32; 2];

pub fn schedule(ir: &Ir, facts: Rdna3, aliases: &mut Aliases, function: &mut Function) {
    aliases.enter(function.func);
    if !function.insts().any(|inst| inst.op.is(Traits::LOADS)) {
        return;
    }
    let (mut is_live, uses, live) =
        (vec![u32::MAX; function.temps], function.use_counts(), Liveness::of(function).at_end);
    let blocks = (0..).zip(&function.blocks);
    let pressures: Vec<_> = blocks.map(|(id, block)| pressure(block, id, &live[id as usize], &mut is_live)).collect();
    let peak = pressures.iter().flatten().map(|pressure| pressure[1]).max().unwrap_or(0);
    let waves = facts.waves_with(peak + 2).min(ir.target().chip.unit.map_or(1, |unit| unit.waves_per_simd));
    let ceiling = facts.vgprs_for(waves).min(function.vgpr_limit as u32) - 4;
    let budget = [SCALAR_BUDGET, (peak + peak / 8 + 4).min(ceiling)];
    let mut homes = vec![(usize::MAX, 0); function.temps];
    for (id, (block, pressure)) in function.blocks.iter_mut().zip(pressures).enumerate() {
        if block.insts.iter().any(|inst| inst.op.is(Traits::LOADS)) {
            let places = (0..block.insts.len()).map(|index| (index, UNMOVED)).collect();
            let mut plan = Plan { insts: &block.insts, id, homes: &mut homes, uses: &uses, pressure, budget, places };
            plan.move_loads(ir, aliases);
            let mut places = plan.places.into_iter();
            if !places.as_slice().is_sorted() {
                block
                    .insts
                    .sort_by_cached_key(|_| places.next().map(|(place, rank)| (place as u64) << 8 | u64::from(rank)));
            }
        }
    }
}

/// The pressure at each instruction.
fn pressure(block: &Block, id: u32, live_out: &[Temp], live_in: &mut [u32]) -> Vec<Pressure> {
    let (mut all, mut now) = (vec![[0; 2]; block.insts.len()], [0; 2]);
    let mut set = |temp: Temp, now: &mut Pressure, is_live: bool| {
        let was_live = std::mem::replace(&mut live_in[temp.index()], if is_live { id } else { u32::MAX }) == id;
        now[temp.bank() as usize] = now[temp.bank() as usize] + u32::from(is_live) - u32::from(was_live);
    };
    live_out.iter().for_each(|&temp| set(temp, &mut now, true));
    for (inst, pressure) in block.insts.iter().zip(&mut all).rev() {
        let after = now;
        inst.defined_temps().for_each(|temp| set(temp, &mut now, false));
        inst.used_temps().for_each(|temp| set(temp, &mut now, true));
        *pressure = [0, 1].map(|bank| now[bank].max(after[bank]));
    }
    all
}

/// What moves to a place goes before what was there: first the arithmetic, and then the loads kind by kind.
const ARITHMETIC: u8 = 0;
const UNMOVED: u8 = 4;

fn kind(load: &Inst) -> u8 {
    match load.op.format() {
        Format::Smem => 1,
        Format::Vmem => 2,
        _ => 3,
    }
}

struct Plan<'a> {
    insts: &'a [Inst],
    id: usize,
    /// For each temporary, its block and its instruction there.
    homes: &'a mut [(usize, usize)],
    uses: &'a [u32],
    pressure: Vec<Pressure>,
    budget: Pressure,
    /// For each instruction, where it goes and its rank there.
    places: Vec<(usize, u8)>,
}

impl Plan<'_> {
    fn move_loads(&mut self, ir: &Ir, aliases: &mut Aliases) {
        let (mut floor, mut stores, mut groups) = (0, Vec::<usize>::new(), [None; UNMOVED as usize]);
        for (index, inst) in self.insts.iter().enumerate() {
            inst.defined_temps().for_each(|temp| self.homes[temp.index()] = (self.id, index));
            if is_barrier(inst) {
                floor = index + 1;
            } else if inst.op.is(Traits::STORES) {
                stores.push(index);
            } else if inst.op.is(Traits::LOADS) {
                let floor = floor.max(index.saturating_sub(MAX_DISTANCE));
                let mut near = stores.iter().rev().take_while(|&&store| store >= floor).enumerate();
                let blocker =
                    near.find(|&(nth, &store)| nth >= MAX_STORES || aliases.conflict(ir, inst, &self.insts[store]));
                let floor = blocker.map_or(floor, |(_, store)| store + 1);
                let group = &mut groups[usize::from(kind(inst))];
                let after_group = group.map_or(0, |group| group + 1);
                let places = group.filter(|&group| group >= floor).into_iter();
                let mut places = places.chain([floor.max(after_group).max(index.saturating_sub(HEAD_START)), index]);
                *group = places.find(|&place| place == index || self.try_move(index, place).is_some());
                self.places[index] = (group.unwrap_or(index), kind(inst));
            }
        }
    }

    fn try_move(&mut self, load: usize, place: usize) -> Option<()> {
        let (mut slice, mut next) = (SmallVec::<[usize; 16]>::from_slice(&[load]), 0);
        while let Some(&index) = slice.get(next) {
            for temp in self.insts[index].used_temps() {
                let (block, home) = self.homes[temp.index()];
                if block == self.id && self.places[home] > (place, ARITHMETIC) && !slice.contains(&home) {
                    slice.push(Some(home).filter(|&home| !self.insts[home].op.is_memory() && slice.len() < MAX_SLICE)?);
                }
            }
            next += 1;
        }
        // What the slice gives to others lives longer too.
        let mut more = [0; 2];
        let shared = slice[1..]
            .iter()
            .flat_map(|&index| self.insts[index].defined_temps())
            .filter(|temp| self.uses[temp.index()] > 1);
        self.insts[load].defined_temps().chain(shared).for_each(|temp| more[temp.bank() as usize] += 1);
        let own =
            self.insts[load].used_temps().filter(|temp| temp.bank() == Bank::Vector && self.uses[temp.index()] == 1);
        let at_group = [more[0], more[1].max(own.count() as u32)];
        let fits = |pressure: &Pressure, more: Pressure| {
            (0..2).all(|bank| more[bank] == 0 || pressure[bank] + more[bank] <= self.budget[bank])
        };
        if !fits(&self.pressure[place], at_group)
            || !self.pressure[place..load].iter().all(|pressure| fits(pressure, more))
        {
            return None;
        }
        for (index, pressure) in self.pressure[place..load].iter_mut().enumerate() {
            *pressure = [0, 1].map(|bank| pressure[bank] + if index == 0 { at_group[bank] } else { more[bank] });
        }
        slice[1..].iter().for_each(|&index| self.places[index] = (place, ARITHMETIC));
        Some(())
    }
}
