//! Which temporaries outlive each block. Each is traced back from its uses, so the cost is the size of the answer.
//! Once that passes a budget, one that lives long is taken to live in all blocks up to the last that may need it.

use super::{Buckets, Function, Temp};
use crate::isa::Bank;

/// The budget, in blocks traced for each instruction, and how many blocks each temporary may have beyond it.
const BUDGET: usize = 32;
const SHORT_LIFE: usize = 16;

/// Both lists are by block.
pub struct Liveness {
    /// The temporaries that are live at its end, other than the long-lived.
    pub at_end: Buckets<Temp>,
    /// Those that are live all the way from their one definition to its end.
    pub long_lived: Buckets<Temp>,
}

/// What a block does with a temporary.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    Defines,
    NeedsAtStart,
    NeedsAtEnd,
}

/// For one block, the last temporary that it was found to define, to hold at its start, and to hold at its end.
#[derive(Clone, Copy)]
struct Marks {
    defines: u32,
    at_start: u32,
    at_end: u32,
}

impl Liveness {
    /// Temporaries may have several definitions.
    pub fn of(function: &Function) -> Self {
        let budget = BUDGET * function.blocks.iter().map(|block| block.insts.len() + 1).sum::<usize>();
        let count = function.blocks.len();
        let is_straight = count == 1 && function.blocks[0].exit.targets().is_empty();
        let (at_end, mut lives) = if is_straight { Default::default() } else { trace(function, budget) };
        extend_over_loops(function, &mut lives);
        let long_lived: Vec<_> = lives.iter().map(|life| (life.last, life.temp)).collect();
        Self { at_end: Buckets::reversed(count, &at_end), long_lived: Buckets::reversed(count, &long_lived) }
    }
}

/// A temporary, the block that defines it, and the last that needs it.
struct Life {
    temp: Temp,
    first: u32,
    last: u32,
}

impl Life {
    /// `None` unless the temporary has one definition, which comes before all its uses.
    fn of(temp: Temp, events: &[(Event, u32)]) -> Option<Self> {
        let [(Event::Defines, first), ref needs @ ..] = *events else { return None };
        let follows = |&(event, block): &(Event, u32)| match event {
            Event::Defines => false,
            Event::NeedsAtStart => block > first,
            Event::NeedsAtEnd => block >= first,
        };
        needs.iter().all(follows).then_some(Self { temp, first, last: needs.iter().map(|need| need.1).max()? })
    }
}

/// Makes each life last through the loops that it enters.
fn extend_over_loops(function: &Function, lives: &mut [Life]) {
    let mut loops = Vec::new();
    for (id, block) in (0..).zip(&function.blocks).filter(|_| !lives.is_empty()) {
        let succs = block.exit.targets().iter().chain(&block.lane_succs).map(|&succ| succ as u32);
        loops.extend(succs.filter(|&top| top <= id).map(|top| (top, id)));
    }
    loops.sort_unstable();
    lives.sort_by_key(|life| life.first);
    // The stretches of blocks in the loops that start after the definition at hand, the last first.
    let mut stretches = Vec::<(u32, u32)>::new();
    for life in lives.iter_mut().rev() {
        while let Some((top, mut bottom)) = loops.pop_if(|it| it.0 > life.first) {
            while let Some(inner) = stretches.pop_if(|it| it.0 <= bottom) {
                bottom = bottom.max(inner.1);
            }
            stretches.push((top, bottom));
        }
        let around = stretches.get(stretches.partition_point(|it| it.0 > life.last));
        life.last = life.last.max(around.map_or(0, |it| it.1));
    }
}

/// Each block with each temporary that is live at its end, and the temporaries that were too costly to trace.
fn trace(function: &Function, budget: usize) -> (Vec<(u32, Temp)>, Vec<Life>) {
    let (count, mut live, mut lives) = (function.blocks.len(), Vec::new(), Vec::new());
    let preds = [Bank::Scalar, Bank::Vector].map(|bank| function.preds(bank));
    let mut marks = vec![Marks { defines: u32::MAX, at_start: u32::MAX, at_end: u32::MAX }; count];
    let ((crossing, events), mut work) = (events(function), Vec::new());
    for (number, temp) in (0..).zip(crossing) {
        let preds = &preds[temp.bank() as usize];
        for &(event, block) in &events[number as usize] {
            match event {
                Event::Defines => marks[block as usize].defines = number,
                Event::NeedsAtEnd => work.push(block as usize),
                Event::NeedsAtStart => {
                    marks[block as usize].at_start = number;
                    preds[block as usize].iter().for_each(|&pred| work.push(pred));
                }
            }
        }
        let start = live.len();
        let mut limit = budget.max(start + SHORT_LIFE);
        // These blocks hold it at their end.
        while let Some(block) = work.pop() {
            if live.len() == limit {
                limit = usize::MAX;
                if let Some(life) = Life::of(temp, &events[number as usize]) {
                    lives.push(life);
                    live.truncate(start);
                    work.clear();
                    break;
                }
            }
            let marks = &mut marks[block];
            if std::mem::replace(&mut marks.at_end, number) != number {
                live.push((block as u32, temp));
                if marks.defines != number && marks.at_start != number {
                    preds[block].iter().for_each(|&pred| work.push(pred));
                }
            }
        }
    }
    (live, lives)
}

/// The temporaries that cross an edge, and the events of each with their blocks, definitions first.
fn events(function: &Function) -> (Vec<Temp>, Buckets<(Event, u32)>) {
    let (mut needs, mut definitions) = (Vec::new(), Vec::with_capacity(function.temps));
    let mut seen_in = vec![u32::MAX; function.temps];
    for (id, block) in (0..).zip(&function.blocks) {
        for phi in &block.phis {
            seen_in[phi.def.index()] = id;
            definitions.push((phi.def, id));
            needs.extend(phi.inputs.iter().filter_map(|it| Some((it.1.temp()?, (Event::NeedsAtEnd, it.0 as u32)))));
        }
        for inst in &block.insts {
            for temp in inst.used_temps().filter(|temp| std::mem::replace(&mut seen_in[temp.index()], id) != id) {
                needs.push((temp, (Event::NeedsAtStart, id)));
            }
            for temp in inst.defined_temps() {
                seen_in[temp.index()] = id;
                definitions.push((temp, id));
            }
        }
    }
    let (mut crossing, mut numbers) = (Vec::new(), seen_in);
    numbers.fill(u32::MAX);
    let mut number_of = |temp: Temp| {
        if numbers[temp.index()] == u32::MAX {
            numbers[temp.index()] = crossing.len() as u32;
            crossing.push(temp);
        }
        numbers[temp.index()]
    };
    let mut events: Vec<_> = needs.into_iter().map(|(temp, event)| (number_of(temp), event)).collect();
    let definitions = definitions.into_iter().map(|(temp, id)| (numbers[temp.index()], (Event::Defines, id)));
    events.extend(definitions.filter(|event| event.0 != u32::MAX));
    let events = Buckets::reversed(crossing.len(), &events);
    (crossing, events)
}
