//! One machine instruction. Its operands are lists of words, so a value of several registers needs no instruction
//! to take it apart or put it together, and each of its words lives and dies alone.

use std::ops::Range;

use smallvec::SmallVec;
use wavekiln_engine::Value;
use wavekiln_engine::store::Handle;

use super::{Temp, Word, Words, constant_bits, list_of};
use crate::isa::{Bank, Condition, Constant, Format, Opcode, Reg, Segment, Slot, Traits, Transfer};

/// The fields of an instruction besides its operands. The sets have a bit for each source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub negate: u8,
    pub absolute: u8,
    /// `op_sel`: the sources whose upper halves are read.
    pub upper: u8,
    /// `op_sel_hi`: the same for the upper lane of a packed operation; in a mixed one, the sources that are halves.
    pub second_upper: u8,
    pub clamp: bool,
    pub condition: Condition,
    /// An offset, or what the opcode says.
    pub immediate: i32,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Policy: u8 {
        const GLC = 1 << 0;
        const SLC = 1 << 1;
        const DLC = 1 << 2;
        /// A buffer's vector address begins with an index.
        const INDEXED = 1 << 3;
        /// It is volatile or atomic, so it is neither dropped, merged nor moved.
        const ORDERED = 1 << 4;
        /// Nothing writes what it reads.
        const INVARIANT = 1 << 5;
        /// It reads the kernel's arguments, whose segment may be read up to a multiple of 16 bytes.
        const PADDED = 1 << 6;
        /// It covers more of its source's object than its source does.
        const MERGED = 1 << 7;
    }
}

/// How an instruction touches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub segment: Segment,
    pub policy: Policy,
    /// The address is a multiple of two to this power.
    pub align: u8,
    /// The row of the one IR instruction that it is a part of, or 0.
    pub source: u32,
}

impl Access {
    /// The instruction that the alias query can be asked about.
    pub fn source(self) -> Option<Value> {
        self.source.checked_sub(1).map(Value::nth)
    }
}

/// The instructions that issue together, each lot with its place.
pub fn bundles(insts: &[Inst]) -> impl Iterator<Item = (usize, &[Inst])> {
    insts
        .chunk_by(|first, _| first.is_dual)
        .scan(0, |place, bundle| Some((std::mem::replace(place, *place + bundle.len()), bundle)))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Opcode,
    pub defs: Words,
    /// The words of all sources, end to end.
    pub uses: SmallVec<[Word; 6]>,
    /// How many of those each source has.
    pub widths: [u8; 4],
    pub modifiers: Modifiers,
    pub access: Access,
    /// It issues together with the next instruction.
    pub is_dual: bool,
    /// While a pass is checked: its place, from 1, in the block as it was before. 0 if the pass made it.
    pub original: u32,
}

impl Inst {
    /// An instruction whose sources are as wide as its row says.
    #[inline]
    pub fn new(op: Opcode, defs: &[Word], uses: &[Word]) -> Self {
        let mut widths = [0; 4];
        widths.iter_mut().zip(op.row().uses).for_each(|(width, slot)| *width = slot.width() as u8);
        let (modifiers, access) = Default::default();
        let (defs, uses) = (list_of(defs), list_of(uses));
        Self { op, defs, uses, widths, modifiers, access, is_dual: false, original: 0 }
    }

    /// A memory instruction, whose sources may have any width or none.
    pub fn memory(op: Opcode, defs: &[Word], sources: &[&[Word]], access: Access, offset: i32) -> Self {
        let mut inst = Self { access, widths: [0; 4], ..Self::new(op, defs, &[]).with_immediate(offset) };
        for (index, source) in sources.iter().enumerate() {
            inst.widths[index] = source.len() as u8;
            inst.uses.extend_from_slice(source);
        }
        inst
    }

    pub fn copy(to: Word, from: Word) -> Self {
        match from {
            Word::Undefined => Self::new(Opcode::p_undefined, &[to], &[]),
            _ => Self::new(Opcode::p_copy, &[to], &[from]),
        }
    }

    /// One that has no operand but its immediate.
    pub fn control(op: Opcode, immediate: i32) -> Self {
        Self::new(op, &[], &[]).with_immediate(immediate)
    }

    pub fn with_immediate(mut self, immediate: i32) -> Self {
        self.modifiers.immediate = immediate;
        self
    }

    pub fn with_modifiers(self, modifiers: Modifiers) -> Self {
        Self { modifiers, ..self }
    }

    /// Where a source lies in `uses`.
    #[inline]
    pub fn span(&self, source: usize) -> Range<usize> {
        let [a, b, c, _] = self.widths.map(usize::from);
        let start = [0, a, a + b, a + b + c][source];
        start..start + usize::from(self.widths[source])
    }

    #[inline]
    pub fn source(&self, source: usize) -> &[Word] {
        &self.uses[self.span(source)]
    }

    /// Each source's slot and words.
    #[inline]
    pub fn sources(&self) -> impl Iterator<Item = (Slot, &[Word])> {
        let mut rest = &*self.uses;
        self.op.row().uses.iter().zip(self.widths).map(move |(&slot, width)| {
            let words;
            (words, rest) = rest.split_at(width.into());
            (slot, words)
        })
    }

    /// The words of its first result. A carry, or what a call gives, comes after them.
    #[inline]
    pub fn result(&self) -> &[Word] {
        match self.op.row().defs.first() {
            Some(Slot::Sgprs | Slot::Vgprs) | None => &self.defs,
            Some(slot) => &self.defs[..slot.width()],
        }
    }

    /// The source whose registers the result takes over.
    #[inline]
    pub fn tied_source(&self) -> Option<usize> {
        let is_buffer_atomic = self.access.segment == Segment::Buffer && self.op.is(Traits::STORES);
        let slots = self.op.row().uses;
        (slots.last() == Some(&Slot::Tied) || is_buffer_atomic && !self.defs.is_empty()).then(|| slots.len() - 1)
    }

    /// The literal that follows it, once its operands are legal.
    pub fn literal(&self) -> Option<u32> {
        self.uses.iter().find(|word| word.bits().is_some())?;
        self.sources().find_map(|(slot, words)| Constant::of(constant_bits(words)?, slot)?.literal())
    }

    #[inline]
    pub fn writes_exec(&self) -> bool {
        self.op.is(Traits::SAVES_EXEC) || self.defs.first() == Some(&Word::EXEC)
    }

    /// Whether it switches lanes on. If so it is the first of its block; what switches them off is the last.
    pub fn restores_exec(&self) -> bool {
        self.writes_exec() && matches!(self.op, Opcode::s_mov_b32 | Opcode::s_xor_b32)
    }

    /// The registers that it may change besides its results.
    pub fn clobbers(&self) -> impl Iterator<Item = Range<Reg>> + use<> {
        let (scalars, vectors) = (Reg::new(Bank::Scalar, 0), Reg::new(Bank::Vector, 0));
        let counts = [(scalars, Reg::CALLER_SAVED), (Reg::VCC, 1), (vectors, self.modifiers.immediate as usize)];
        counts
            .into_iter()
            .take(if self.op == Opcode::s_swappc_b64 { 3 } else { 0 })
            .map(|(first, count)| first..first.plus(count))
    }

    /// Its cache policy as it is encoded. For an atomic operation, GLC asks for the old value.
    pub fn policy(&self) -> Policy {
        let gives_old = self.op.format() == Format::Vmem && self.op.is(Traits::STORES) && !self.defs.is_empty();
        self.access.policy | if gives_old { Policy::GLC } else { Policy::empty() }
    }

    /// Whether it is a vector instruction that fits VOP1, VOP2 or VOPC.
    pub fn is_short(&self) -> bool {
        let (row, how) = (self.op.row(), self.modifiers);
        let fits = |slot: Slot, word: &Word| match slot {
            Slot::Mask => *word == Word::Reg(Reg::VCC),
            // The top bit of the number picks the half.
            _ => !slot.is_half() || word.reg().is_none_or(|reg| reg.number() < 128),
        };
        let second = if self.op == Opcode::v_fmamk_f32 { 2 } else { 1 };
        row.format == Format::Valu
            && row.code < 512
            && self.op != Opcode::v_mov_b32_dpp
            && how.negate | how.absolute | how.upper == 0
            && !how.clamp
            && self.source(second).first().is_none_or(|word| word.is_vector())
            && self.sources().all(|(slot, words)| fits(slot, &words[0]))
            && row
                .defs
                .iter()
                .zip([self.defs.first(), self.defs.last()])
                .all(|(&slot, def)| def.is_some_and(|def| fits(slot, def)))
    }

    /// Whether it must run even if nothing uses its results, and in its place among its like.
    #[inline]
    pub fn has_effects(&self) -> bool {
        self.op.is(Traits::STAYS | Traits::STORES | Traits::SAVES_EXEC)
            || self.access.policy.contains(Policy::ORDERED)
            || self.defs.iter().any(|&def| def.reg().is_some() && def != Word::NULL && def != Word::SCC)
    }

    /// What it transfers, if it is a plain load or store that may be changed.
    pub fn transfer(&self) -> Option<Transfer> {
        let is_plain = self.op.is_memory() && !self.access.policy.contains(Policy::ORDERED);
        is_plain.then(|| Transfer::of(self.op, self.access.segment))?
    }

    /// Makes the first two sources trade places. The caller sees to the opcode.
    pub fn swap_sources(&mut self) {
        let (first, end) = (self.span(0).len(), self.span(1).end);
        self.uses[..end].rotate_left(first);
        self.widths.swap(0, 1);
        let Modifiers { negate, absolute, upper, second_upper, condition, .. } = &mut self.modifiers;
        for set in [negate, absolute, upper, second_upper] {
            *set = *set & !3 | (*set & 1) << 1 | *set >> 1 & 1;
        }
        *condition = condition.swapped();
    }

    /// The result and the source, if it copies a temporary to another of its bank.
    #[inline]
    pub fn copied_temps(&self) -> Option<[Temp; 2]> {
        let ends = (self.op == Opcode::p_copy).then(|| Some([self.defs[0].temp()?, self.uses[0].temp()?]))?;
        ends.filter(|[to, from]| to.bank() == from.bank())
    }

    #[inline]
    pub fn used_temps(&self) -> impl Iterator<Item = Temp> {
        self.uses.iter().filter_map(|word| word.temp())
    }

    #[inline]
    pub fn defined_temps(&self) -> impl Iterator<Item = Temp> {
        self.defs.iter().filter_map(|word| word.temp())
    }
}
