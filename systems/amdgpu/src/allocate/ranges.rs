//! Where each word is live, along all blocks laid end to end.
//!
//! Instruction `n` reads its sources at position `2n` and writes its results at `2n + 1`.

use std::ops::Range;

use crate::isa::{Bank, Opcode, Reg, Traits};
use crate::mir::{Buckets, Function, Inst, Liveness, Temp, Word};

#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    /// Copies have the value of their source, and may share a register with it.
    pub value: u32,
}

pub struct Ranges {
    /// The spans of each temporary, in order.
    pub spans: Buckets<Span>,
    /// The bank of each temporary that is defined.
    pub banks: Vec<Option<Bank>>,
    /// The registers that the code names before allocation, and those that calls change.
    pub fixed: Vec<(Range<Reg>, Range<u32>)>,
    pub values: Vec<u32>,
    /// The position after the last.
    pub end: u32,
}

impl Ranges {
    /// `joins` are the temporaries of phis, which have several definitions.
    pub fn of(function: &Function, joins: Range<usize>) -> Self {
        let mut values: Vec<u32> = (0..function.temps as u32).collect();
        for [to, from] in function.insts().filter_map(Inst::copied_temps).filter(|[to, _]| !joins.contains(&to.index()))
        {
            values[to.index()] = values[from.index()];
        }
        let end = 2 * function.blocks.iter().map(|block| block.insts.len() as u32).sum::<u32>();
        let mut scan = Scan { found: Vec::with_capacity(2 * function.temps), latest: vec![u32::MAX; function.temps] };
        let (mut ends, mut open) = (vec![0; function.temps], Vec::<Temp>::new());
        let (mut fixed, mut fixed_ends, mut at) = (Vec::new(), [0; Reg::COUNT], end);
        let (Liveness { at_end: live, long_lived }, mut banks) = (Liveness::of(function), vec![None; function.temps]);
        for (id, block) in function.blocks.iter().enumerate().rev() {
            live[id].iter().chain(&long_lived[id]).for_each(|temp| ends[temp.index()] = at);
            for inst in block.insts.iter().rev() {
                at -= 2;
                let start = at + u32::from(!inst.op.is(Traits::WRITES_EARLY));
                for &def in &inst.defs {
                    match def {
                        Word::Temp(temp) => {
                            let end = std::mem::take(&mut ends[temp.index()]).max(at + 2);
                            banks[temp.index()] = Some(temp.bank());
                            let copied = inst.copied_temps().map(|[_, from]| from);
                            // What an edge gives to a phi is not the value that the phi has had so far.
                            let own = if joins.contains(&temp.index()) { u32::MAX - at } else { values[temp.index()] };
                            if inst.op != Opcode::p_undefined {
                                scan.add(
                                    temp,
                                    Span { start, end, value: copied.map_or(own, |from| values[from.index()]) },
                                );
                            }
                        }
                        Word::Reg(reg) if reg.is_allocatable() => {
                            fixed.push((
                                reg..reg.plus(1),
                                start..std::mem::take(&mut fixed_ends[reg.index()]).max(at + 2),
                            ));
                        }
                        _ => {}
                    }
                }
                if inst.op == Opcode::s_swappc_b64 {
                    fixed.extend(inst.clobbers().map(|registers| (registers, at + 1..at + 2)));
                }
                for &word in &inst.uses {
                    match word {
                        Word::Temp(temp) if ends[temp.index()] == 0 => {
                            ends[temp.index()] = at + 1;
                            open.push(temp);
                        }
                        Word::Reg(reg) if reg.is_allocatable() => {
                            fixed_ends[reg.index()] = fixed_ends[reg.index()].max(at + 1)
                        }
                        _ => {}
                    }
                }
            }
            for &temp in live[id].iter().chain(&open) {
                let end = std::mem::take(&mut ends[temp.index()]);
                if end > at {
                    scan.add(temp, Span { start: at, end, value: values[temp.index()] });
                }
            }
            open.clear();
        }
        let given = (0..).map(Reg).zip(fixed_ends).filter(|entry| entry.1 > 0);
        fixed.extend(given.map(|(reg, end)| (reg..reg.plus(1), 0..end)));
        Self { spans: Buckets::reversed(function.temps, &scan.found), banks, fixed, values, end }
    }
}

/// The spans as they are found, from the last to the first.
struct Scan {
    found: Vec<(u32, Span)>,
    latest: Vec<u32>,
}

impl Scan {
    #[inline]
    fn add(&mut self, temp: Temp, span: Span) {
        match self.found.get_mut(self.latest[temp.index()] as usize) {
            Some((_, next)) if (next.start, next.value) == (span.end, span.value) => next.start = span.start,
            _ => {
                self.latest[temp.index()] = self.found.len() as u32;
                self.found.push((temp.index() as u32, span));
            }
        }
    }
}
