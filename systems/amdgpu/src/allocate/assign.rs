//! Places the groups: first those that would like a certain register, then the wide ones, each as low as it fits.

use std::ops::Range;

use super::groups::{Group, Groups};
use super::ranges::Ranges;
use crate::isa::{Bank, Opcode, Reg, RegSet, Slot};
use crate::mir::{Function, Word};

/// So many positions have one summary.
const CHUNK: usize = 32;
/// A mask that lives no longer than this goes to VCC, where the short encodings have it.
const SHORT_LIFE: u32 = 24;

/// The registers of one bank that are taken at each position.
struct Timeline {
    at: Vec<RegSet>,
    /// Those that are taken all through each chunk, and those that are somewhere in it.
    throughout: Vec<RegSet>,
    somewhere: Vec<RegSet>,
}

impl Timeline {
    fn new(positions: usize) -> Self {
        let chunks = vec![RegSet::default(); positions / CHUNK + 1];
        Self { at: vec![RegSet::default(); positions], throughout: chunks.clone(), somewhere: chunks }
    }

    /// The chunks that a range covers whole, and its parts in the chunks before and after those.
    #[inline]
    fn divide(range: Range<u32>) -> (Range<usize>, [Range<usize>; 2]) {
        let (start, end) = (range.start as usize, range.end as usize);
        let head_end = start.next_multiple_of(CHUNK).min(end);
        let tail_start = (end - end % CHUNK).max(head_end);
        (head_end / CHUNK..tail_start / CHUNK, [start..head_end, tail_start..end])
    }

    fn take(&mut self, range: Range<u32>, registers: RegSet) {
        let (whole, parts) = Self::divide(range);
        let add = |sets: &mut [RegSet]| sets.iter_mut().for_each(|taken| *taken |= registers);
        add(&mut self.somewhere[whole.clone()]);
        add(&mut self.throughout[whole]);
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            self.somewhere[part.start / CHUNK] |= registers;
            add(&mut self.at[part]);
        }
    }

    fn taken(&self, range: Range<u32>) -> RegSet {
        let (whole, parts) = Self::divide(range);
        let union = |first, sets: &[RegSet]| sets.iter().fold(first, |taken, &more| taken | more);
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        parts.fold(union(RegSet::default(), &self.somewhere[whole]), |taken, part| {
            union(taken | self.throughout[part.start / CHUNK], &self.at[part])
        })
    }
}

/// A group's place in the order of assignment, as one number, which sorts faster than its parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn(u128);

impl Turn {
    fn new(index: usize, group: &Group, is_content: bool) -> Self {
        let start = group.pieces.iter().map(|piece| piece.span.start + 1).min().unwrap_or(0);
        let parts = [is_content.into(), !(group.high - group.low) as u32, start, index as u32];
        Self(parts.into_iter().fold(0, |all, part| all << 32 | u128::from(part)))
    }

    /// Whether it has no wish for a register, or has given that up.
    fn is_content(self) -> bool {
        self.0 >> 96 != 0
    }

    fn group(self) -> usize {
        self.0 as u32 as usize
    }
}

/// The number of the register of each group's slot 0, or the bank that has run out.
pub fn assign(function: &Function, ranges: &Ranges, groups: &mut Groups, vgprs: usize) -> Result<Vec<i32>, Bank> {
    let mut timelines = [(); 2].map(|()| Timeline::new(ranges.end as usize));
    for (registers, range) in &ranges.fixed {
        let first = registers.start.number();
        let count = registers.end.index() - registers.start.index();
        timelines[registers.start.bank() as usize].take(range.clone(), RegSet::range(first..first + count));
    }
    let wishes = wishes(function, groups);
    let placed = groups.all.iter().enumerate().filter(|(_, group)| group.low <= group.high);
    let mut order: Vec<_> = placed.map(|(index, group)| Turn::new(index, group, wishes[index].is_none())).collect();
    order.sort_unstable();

    let reserved = [
        RegSet::range(Reg::FRAME.number()..Reg::STACK.number() + 1) | RegSet::range(Reg::SPARE.number()..256),
        RegSet::range(vgprs..256),
    ];
    let (mut bases, mut done) = (vec![0; groups.all.len()], 0);
    let wishful = order.partition_point(|turn| !turn.is_content());
    while let Some(&turn) = order.get(done) {
        let index = turn.group();
        let (group, bank) = (&groups.all[index], if groups.all[index].is_vector { Bank::Vector } else { Bank::Scalar });
        let (timeline, width) = (&mut timelines[bank as usize], (group.high - group.low) as usize);
        // The registers that its lowest slot cannot have.
        let busy = group.pieces.iter().fold(RegSet::default(), |busy, piece| {
            busy | timeline.taken(piece.span.start..piece.span.end).lowered((piece.slot - group.low) as usize)
        });
        let barred = (0..width + 1).fold(busy, |barred, slot| barred | reserved[bank as usize].lowered(slot));
        let is_aligned = |&first: &usize| (first as i32 - group.low) & group.mask == group.phase;
        let is_free = |&first: &usize| {
            !if first == Reg::VCC.number() && bank == Bank::Scalar && width == 0 { busy } else { barred }
                .contains(first)
        };
        let wish =
            wishes[index].and_then(|base| usize::try_from(base + group.low).ok()).filter(is_aligned).filter(is_free);
        done += 1;
        // One whose wish is taken waits for its turn among those that have none.
        let must_wait = wish.is_none() && !turn.is_content();
        order.extend(must_wait.then(|| Turn::new(index, group, true)));
        if done == wishful {
            order[done..].sort();
        }
        if must_wait {
            continue;
        }
        bases[index] = wish.or_else(|| barred.gaps().find(is_aligned)).ok_or(bank)? as i32 - group.low;
        for piece in &group.pieces {
            timeline.take(piece.span.start..piece.span.end, RegSet::of((bases[index] + piece.slot) as usize));
        }
    }
    Ok(bases)
}

/// For each group, the register for its slot 0 that would save a copy or allow a short encoding.
fn wishes(function: &Function, groups: &Groups) -> Vec<Option<i32>> {
    let mut wishes = vec![None; groups.all.len()];
    for inst in function.insts() {
        let (temp, reg) = match (inst.op, inst.defs.last(), inst.uses.first()) {
            (Opcode::p_copy, Some(&Word::Temp(temp)), Some(&Word::Reg(reg)))
            | (Opcode::p_copy, Some(&Word::Reg(reg)), Some(&Word::Temp(temp))) => (temp, reg),
            (op, Some(&Word::Temp(temp)), _) if op.row().defs.last() == Some(&Slot::Mask) => {
                let life: u32 =
                    groups.all[groups.home(temp).0].pieces.iter().map(|piece| piece.span.end - piece.span.start).sum();
                (temp, if life <= SHORT_LIFE { Reg::VCC } else { Reg::NULL })
            }
            _ => continue,
        };
        let (group, slot) = groups.home(temp);
        if reg.is_allocatable() && reg.bank() == temp.bank() {
            wishes[group].get_or_insert(reg.number() as i32 - slot);
        }
    }
    wishes
}
