//! Which temporaries outlive each block. Each is traced back from its uses, so the cost is the size of the answer.

use super::{Buckets, Function, Temp};
use crate::isa::Bank;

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

/// For each block, the temporaries that are live at its end. They may have several definitions.
pub fn live_out(function: &Function) -> Buckets<Temp> {
    let (count, mut live) = (function.blocks.len(), Vec::new());
    if count == 1 && function.blocks[0].exit.targets().is_empty() {
        return Buckets::reversed(count, &live);
    }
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
        // These blocks hold it at their end.
        while let Some(block) = work.pop() {
            let marks = &mut marks[block];
            if std::mem::replace(&mut marks.at_end, number) != number {
                live.push((block as u32, temp));
                if marks.defines != number && marks.at_start != number {
                    preds[block].iter().for_each(|&pred| work.push(pred));
                }
            }
        }
    }
    Buckets::reversed(count, &live)
}

/// The temporaries that cross an edge, and the events of each with their blocks.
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
