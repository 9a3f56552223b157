//! Groups of words whose registers lie at fixed distances from each other.
//!
//! The words of an operand must be neighbours, and a copy is free if both ends share a register. Both join groups,
//! unless two values would then be live in one register. An operand that cannot be joined gets copies.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::ranges::{Ranges, Span};
use crate::isa::{Bank, Opcode};
use crate::mir::{Function, Inst, Temp, Word};

/// Operands that overlap could chain into a group of any width, which would be hard to place.
const MAX_WIDTH: [i32; 2] = [16, 8];

/// A group grows no further by choice once it has so many pieces, since each new one moves those after it.
const MAX_PIECES: usize = 2048;

/// A span in one of a group's registers.
#[derive(Clone, Copy)]
pub struct Piece {
    pub slot: i32,
    pub span: Span,
}

#[derive(Default)]
pub struct Group {
    /// By slot, and then by position. None overlaps another.
    pub pieces: SmallVec<[Piece; 2]>,
    /// Its first and last slots.
    pub low: i32,
    pub high: i32,
    /// The number of slot 0's register is `phase` under this mask.
    pub mask: i32,
    pub phase: i32,
    pub is_vector: bool,
}

/// A word of an instruction's sources that is to be copied just before it.
pub struct Repair {
    pub inst: usize,
    pub word: usize,
    pub copy: Temp,
}

pub struct Groups<'a> {
    ranges: &'a Ranges,
    /// For each temporary, the one whose group it has joined and its slot there. A group has its root's index.
    links: Vec<(u32, i32)>,
    /// For each root that the code names, its group's place in `all`.
    numbers: Vec<u32>,
    pub all: Vec<Group>,
    pub repairs: Vec<Repair>,
}

impl<'a> Groups<'a> {
    fn new(function: &Function, ranges: &'a Ranges) -> Self {
        let links = (0..function.temps as u32).map(|index| (index, 0)).collect();
        Self {
            ranges,
            links,
            numbers: vec![u32::MAX; function.temps],
            all: Vec::with_capacity(function.temps),
            repairs: Vec::new(),
        }
    }

    /// Groups of one slot each, which only the copies between words that are `free` have joined.
    pub fn of_copies(function: &Function, ranges: &'a Ranges, is_free: impl Fn(Temp) -> bool) -> Self {
        let (mut groups, mut copies) = (Self::new(function, ranges), Vec::new());
        for (depth, inst) in function.blocks.iter().flat_map(|block| block.insts.iter().map(|inst| (block.depth, inst)))
        {
            inst.defined_temps().for_each(|temp| groups.found(temp));
            copies.extend(
                inst.copied_temps()
                    .filter(|ends| ends.iter().all(|&end| is_free(end)))
                    .map(|ends| (Reverse(depth), ends)),
            );
        }
        copies.sort_by_key(|copy| copy.0);
        copies.into_iter().for_each(|(_, [to, from])| _ = groups.join_if_cheap(to, from, 0));
        groups
    }

    pub fn form(function: &Function, ranges: &'a Ranges) -> Self {
        let (mut groups, mut operands, mut copies) = (Self::new(function, ranges), Vec::new(), Vec::new());
        let insts =
            function.blocks.iter().flat_map(|block| block.insts.iter().map(|inst| (Reverse(block.depth), inst)));
        for (number, (depth, inst)) in insts.enumerate() {
            inst.defined_temps().for_each(|temp| groups.found(temp));
            if let [Word::Temp(first), rest @ ..] = inst.result() {
                groups.align(*first, inst.result().len());
                rest.iter()
                    .filter_map(|word| word.temp())
                    .zip(1..)
                    .for_each(|(temp, slot)| _ = groups.join(*first, temp, slot));
            }
            let tied = inst.tied_source();
            if tied.is_some() || inst.widths.iter().any(|&width| width > 1) {
                let wide = (0..inst.op.row().uses.len()).filter(|&it| inst.widths[it] > 1 || tied == Some(it));
                operands.extend(wide.map(|source| (tied != Some(source), depth, number, source, inst)));
            }
            let from = match (inst.op, &*inst.uses) {
                (Opcode::p_copy, &[from]) | (Opcode::v_fma_f32, &[_, _, from]) => from.temp(),
                _ => None,
            };
            let pair =
                inst.defs.first().and_then(|def| def.temp()).zip(from).filter(|(to, from)| to.bank() == from.bank());
            copies.extend(pair.map(|pair| (inst.op != Opcode::p_copy, depth, pair)));
        }
        operands.sort_by_key(|operand| (operand.0, operand.1));
        operands.into_iter().for_each(|(_, _, number, source, inst)| groups.gather(number, inst, source));
        copies.sort_by_key(|copy| (copy.0, copy.1));
        for (is_optional, _, (to, from)) in copies {
            let is_narrow = |temp| matches!(&groups.all[groups.home(temp).0], group if group.low == group.high);
            if !is_optional || is_narrow(to) && is_narrow(from) {
                groups.join_if_cheap(to, from, 0);
            }
        }
        groups.repairs.sort_by_key(|repair| repair.inst);
        groups
    }

    /// The place in `all` of a temporary's group, and its slot there.
    pub fn home(&self, temp: Temp) -> (usize, i32) {
        let (root, slot) = self.root(temp);
        (self.numbers[root] as usize, slot)
    }

    fn root(&self, temp: Temp) -> (usize, i32) {
        let (mut index, mut slot) = (temp.index(), 0);
        while self.links[index].0 as usize != index {
            (index, slot) = (self.links[index].0 as usize, slot + self.links[index].1);
        }
        (index, slot)
    }

    fn found(&mut self, temp: Temp) {
        if self.numbers[temp.index()] == u32::MAX {
            self.numbers[temp.index()] = self.all.len() as u32;
            let mut pieces = SmallVec::new();
            self.ranges.spans[temp.index()].iter().for_each(|&span| pieces.push(Piece { slot: 0, span }));
            self.all.push(Group { pieces, is_vector: temp.bank() == Bank::Vector, ..Group::default() });
        }
    }

    /// Makes a temporary fit to be the first of so many, if its group allows.
    fn align(&mut self, temp: Temp, count: usize) -> bool {
        let (group, slot) = self.home(temp);
        let (group, mask) = (
            &mut self.all[group],
            if temp.bank() == Bank::Scalar { count.next_power_of_two().min(4) as i32 - 1 } else { 0 },
        );
        let fits = (group.phase + slot) & group.mask & mask == 0;
        if fits && mask > group.mask {
            (group.mask, group.phase) = (mask, -slot & mask);
        }
        fits
    }

    fn join_if_cheap(&mut self, first: Temp, other: Temp, distance: i32) -> bool {
        let [a, b] = [first, other].map(|temp| self.home(temp).0);
        (a == b || self.all[a].pieces.len() + self.all[b].pieces.len() <= MAX_PIECES)
            && self.join(first, other, distance)
    }

    /// Puts `other` so many registers after `first`, if that can be.
    fn join(&mut self, first: Temp, other: Temp, distance: i32) -> bool {
        let ((mut into, at), (mut from, slot)) = (self.root(first), self.root(other));
        let mut shift = at + distance - slot;
        if into == from {
            return shift == 0;
        } else if self.all[self.numbers[into] as usize].pieces.len()
            < self.all[self.numbers[from] as usize].pieces.len()
        {
            (into, from, shift) = (from, into, -shift);
        }
        let numbers = [into, from].map(|root| self.numbers[root] as usize);
        let [large, small] = self.all.get_disjoint_mut(numbers).expect("two roots have two groups");
        let (low, high) = (large.low.min(small.low + shift), large.high.max(small.high + shift));
        let is_in_phase = (large.phase + shift - small.phase) & large.mask & small.mask == 0;
        let moved = |piece: &Piece| Piece { slot: piece.slot + shift, ..*piece };
        if high - low >= MAX_WIDTH[first.bank() as usize]
            || !is_in_phase
            || small.pieces.iter().any(|piece| large.clashes(moved(piece)))
        {
            return false;
        }
        std::mem::take(&mut small.pieces).iter().for_each(|piece| large.add(moved(piece)));
        (large.low, large.high) = (low, high);
        if small.mask > large.mask {
            (large.mask, large.phase) = (small.mask, (small.phase - shift) & small.mask);
        }
        (small.low, small.high, self.links[from]) = (0, -1, (into as u32, shift));
        true
    }

    /// A copy of a word that lives only while an instruction reads it.
    fn copy(&mut self, number: usize, of: Temp) -> Temp {
        let (copy, start) = (Temp::new(self.links.len(), of.bank()), 2 * number as u32);
        let span = Span { start, end: start + 1, value: self.ranges.values[of.index()] };
        self.links.push((copy.index() as u32, 0));
        self.numbers.push(self.all.len() as u32);
        self.all.push(Group {
            pieces: [Piece { slot: 0, span }][..].into(),
            is_vector: of.bank() == Bank::Vector,
            ..Group::default()
        });
        copy
    }

    /// Makes the words of a source neighbours. A tied one goes where the result does.
    fn gather(&mut self, number: usize, inst: &Inst, source: usize) {
        let (first_word, earlier) = (inst.span(source).start, self.repairs.len());
        let temps: SmallVec<[Temp; 4]> = inst.source(source).iter().filter_map(|word| word.temp()).collect();
        let width = |temp: Temp| self.all[self.home(temp).0].high - self.all[self.home(temp).0].low;
        let widest = temps.iter().copied().zip(0..).max_by_key(|&(temp, slot)| (width(temp), Reverse(slot)));
        let tied = inst.defined_temps().next().filter(|_| inst.tied_source() == Some(source));
        let Some((anchor, anchor_slot)) = tied.map(|result| (result, 0)).or(widest) else { return };
        let mut first = anchor;
        let is_placed = temps.iter().zip(0..).all(|(&temp, slot)| {
            let mut placed = temp;
            if !self.join_if_cheap(anchor, temp, slot - anchor_slot) {
                placed = self.copy(number, temp);
                self.repairs.push(Repair { inst: number, word: first_word + slot as usize, copy: placed });
            }
            first = if slot == 0 { placed } else { first };
            let join = if tied.is_some() { Self::join } else { Self::join_if_cheap };
            join(self, anchor, placed, slot - anchor_slot)
        });
        if is_placed && self.align(first, temps.len()) {
            return;
        }
        self.repairs.truncate(earlier);
        for (&temp, slot) in temps.iter().zip(0..) {
            let copy = self.copy(number, temp);
            first = if slot == 0 { copy } else { first };
            self.join(first, copy, slot);
            self.repairs.push(Repair { inst: number, word: first_word + slot as usize, copy });
        }
        self.align(first, temps.len());
    }
}

impl Group {
    /// The places of the pieces that overlap this one.
    fn overlaps(&self, piece: Piece) -> std::ops::Range<usize> {
        let first = self.pieces.partition_point(|own| (own.slot, own.span.end) <= (piece.slot, piece.span.start));
        let count = self.pieces[first..]
            .iter()
            .take_while(|own| own.slot == piece.slot && own.span.start < piece.span.end)
            .count();
        first..first + count
    }

    fn clashes(&self, piece: Piece) -> bool {
        self.pieces[self.overlaps(piece)].iter().any(|own| own.span.value != piece.span.value)
    }

    fn add(&mut self, mut piece: Piece) {
        let overlaps = self.overlaps(piece);
        let first = overlaps.start;
        if overlaps.is_empty() {
            return self.pieces.insert(first, piece);
        }
        piece.span.start = piece.span.start.min(self.pieces[first].span.start);
        piece.span.end = piece.span.end.max(self.pieces[overlaps.end - 1].span.end);
        self.pieces[first] = piece;
        if overlaps.len() > 1 {
            self.pieces.drain(first + 1..overlaps.end);
        }
    }
}
