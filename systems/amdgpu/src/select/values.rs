//! Values as words. Each number in a value has words of its own, however narrow it is, and a boolean is a mask.

use smallvec::{SmallVec, smallvec};
use wavekiln_engine::{AddressSpace, Float, Op, Type, TypeKind, Value};

use super::Selector;
use super::builder::{Packer, Real, Reals, Sign, pair_of};
use crate::mir::Word::{self, Const};
use crate::mir::{Words, list_of};

/// The most words that one value may have.
pub const MAX_WORDS: usize = 1 << 14;

/// One number of a value.
#[derive(Clone, Copy)]
pub struct Leaf {
    /// Where it lies in memory, in bits.
    pub offset: u64,
    pub bits: u32,
    pub is_float: bool,
}

impl Leaf {
    pub fn words(self) -> usize {
        self.bits.div_ceil(32) as usize
    }

    pub fn is_mask(self) -> bool {
        self.bits == 1
    }
}

pub type Leaves = SmallVec<[Leaf; 4]>;

/// The null pointer that a flat one is cast to. Address 0 of LDS and of scratch is a real place.
pub fn null_of(space: AddressSpace) -> Word {
    if matches!(space, AddressSpace::Workgroup | AddressSpace::Private) { Word::ONES } else { Word::ZERO }
}

impl<'a> Selector<'a> {
    /// The bits of a number or a pointer, or of each lane of a vector.
    pub fn bits(&self, ty: Type) -> u32 {
        let types = self.ir.types();
        match *types.kind(ty) {
            TypeKind::Int { bits, .. } => bits,
            TypeKind::Float(float) => float.bits(),
            TypeKind::Pointer(space) | TypeKind::TypedPointer { space, .. } => types.data_layout().pointer(space).bits,
            TypeKind::Vector { element, .. } => self.bits(element),
            _ => 0,
        }
    }

    /// How many words a type has, or more than [`MAX_WORDS`].
    pub fn count(&self, ty: Type) -> usize {
        let types = self.ir.types();
        let count = match types.kind(ty) {
            TypeKind::Int { .. } | TypeKind::Float(_) | TypeKind::Pointer(_) => self.bits(ty).div_ceil(32) as usize,
            TypeKind::Struct(_) => types.kind(ty).parts().map(|part| self.count(part)).sum(),
            kind => match kind.parts().next().zip(types.part_count(ty)) {
                Some((part, count)) => self.count(part).saturating_mul(count as usize),
                None => self.bits(ty).div_ceil(32) as usize,
            },
        };
        count.min(MAX_WORDS + 1)
    }

    /// None of a type that is refused for its size.
    pub fn leaves(&self, ty: Type) -> Leaves {
        let mut leaves = Leaves::new();
        if self.ir.types().is_aggregate(ty) && self.count(ty) > MAX_WORDS {
            self.refuse_size();
        } else {
            self.add_leaves(ty, 0, &mut leaves);
        }
        leaves
    }

    fn add_leaves(&self, ty: Type, offset: u64, leaves: &mut Leaves) {
        let types = self.ir.types();
        if types.is_aggregate(ty) || matches!(types.kind(ty), TypeKind::Matrix { .. }) {
            for index in 0..types.part_count(ty).filter(|_| self.count(ty) > 0).unwrap_or(0) {
                let at = offset + 8 * types.offset(ty, index).unwrap_or(0);
                types.part(ty, index).into_iter().for_each(|part| self.add_leaves(part, at, leaves));
            }
        } else if let bits @ 1.. = self.bits(ty) {
            let is_float = types.float_format(ty).is_some();
            let lanes = 0..u64::from(types.lanes(ty).unwrap_or(1));
            leaves.extend(lanes.map(|lane| Leaf { offset: offset + lane * u64::from(bits), bits, is_float }));
        }
    }

    /// For each word of a type, the number that it is a part of.
    pub fn leaves_by_word(&self, ty: Type) -> Leaves {
        self.leaves(ty).into_iter().flat_map(|leaf| std::iter::repeat_n(leaf, leaf.words())).collect()
    }

    pub fn define(&mut self, value: Value, words: &[Word]) {
        let tables = &mut *self.tables;
        tables.spans.insert(value, (tables.words.len() as u32, words.len() as u32));
        words.iter().for_each(|&word| tables.words.push(word));
    }

    pub fn words(&self, value: Value) -> Words {
        if let Some((start, count)) = self.tables.spans.get(value) {
            return list_of(&self.tables.words[start as usize..][..count as usize]);
        }
        match self.tables.places.get(value) {
            Some(place) => self.pointer(place, self.bits(self.ir.ty(value))),
            None => self.constant(value),
        }
    }

    pub fn operand(&self, inst: Value, index: usize) -> Words {
        self.words(self.ir.operands(inst)[index])
    }

    /// An integer of any width, extended or cut to so many words.
    pub fn integer(&self, sign: Sign, value: Value, count: usize) -> Words {
        self.widen(sign, &self.words(value), self.bits(self.ir.ty(value)), count)
    }

    /// The same for the words of an integer of so many bits.
    pub fn widen(&self, sign: Sign, words: &[Word], bits: u32, count: usize) -> Words {
        if bits == 1 {
            let word = self.b.select(words[0], if sign == Sign::Signed { Word::ONES } else { Const(1) }, Word::ZERO);
            return (0..count).map(|nth| if nth == 0 || sign == Sign::Signed { word } else { Word::ZERO }).collect();
        }
        self.b.extend(sign, words, bits, count)
    }

    fn constant(&self, value: Value) -> Words {
        let (ir, count) = (self.ir, self.count(self.ir.ty(value)));
        let parts = || ir.operands(value).iter().flat_map(|&part| self.words(part));
        match (ir.op(value), ir.detail(value)) {
            _ if count > MAX_WORDS => self.refuse_size(),
            (Op::Const, _) if self.bits(ir.ty(value)) == 1 => {
                smallvec![if ir.as_bits(value) == Some(0) { Word::ZERO } else { Word::ONES }]
            }
            (Op::Const, _) => Words::from_slice(&pair_of(ir.as_bits(value).unwrap_or(0))[..count]),
            (Op::WideConst, _) => parts().take(count).collect(),
            (Op::Composite, _) => parts().collect(),
            (Op::Null, _) => smallvec![Word::ZERO; count],
            (Op::Undef | Op::Poison, _) => smallvec![Word::Undefined; count],
            (Op::Function | Op::Global, _) => self.symbol_address(value),
            (op, _) => self.refuse_as(value, &format!("`{}` outside a function", op.name())),
        }
    }

    pub fn refuse_size(&self) -> Words {
        self.refuse(&format!("a value of more than {} bytes", 4 * MAX_WORDS));
        smallvec![Word::Undefined; MAX_WORDS + 1]
    }

    /// The words of a value with its booleans as 0 or 1, as they are passed to other lanes and other functions.
    pub fn numbers(&self, value: Value) -> Words {
        let mut words = self.words(value);
        for (word, _) in words.iter_mut().zip(self.leaves_by_word(self.ir.ty(value))).filter(|it| it.1.is_mask()) {
            *word = self.b.select(*word, Const(1), Word::ZERO);
        }
        words
    }

    /// The reverse of [`Self::numbers`].
    pub fn with_masks(&self, ty: Type, mut words: Words) -> Words {
        for (word, _) in words.iter_mut().zip(self.leaves_by_word(ty)).filter(|it| it.1.is_mask()) {
            *word = self.b.low_bit(*word);
        }
        words
    }

    /// A value as it lies in memory.
    pub fn pack(&self, value: Value) -> Words {
        let (words, leaves) = (self.numbers(value), self.leaves(self.ir.ty(value)));
        let (mut packer, mut rest) = (Packer::default(), &words[..]);
        for (index, leaf) in leaves.iter().enumerate() {
            // The rest of a number's last byte is zero, unless the next lane begins there.
            let room = leaves.get(index + 1).map_or(u64::MAX, |next| next.offset.wrapping_sub(leaf.offset));
            let (own, bits) = (&rest[..leaf.words()], u64::from(leaf.bits.next_multiple_of(8)).min(room));
            packer.skip_to(leaf.offset);
            match bits > leaf.bits.into() {
                true => packer.push(self.b, &self.b.extend(Sign::Unsigned, own, leaf.bits, own.len()), bits),
                false => packer.push(self.b, own, bits),
            }
            rest = &rest[leaf.words()..];
        }
        packer.words
    }

    /// The reverse of [`Self::pack`].
    pub fn unpack(&self, ty: Type, packed: &[Word]) -> Words {
        let mut words = Words::new();
        for leaf in self.leaves(ty) {
            let own = self.b.slice(packed, leaf.offset, leaf.bits.into());
            words.extend(own.into_iter().map(|word| if leaf.is_mask() { self.b.low_bit(word) } else { word }));
        }
        words
    }

    /// Arithmetic in the format of a float type, if the hardware has it.
    pub fn reals(&self, ty: Type) -> Option<Reals<'a>> {
        let real = match self.ir.types().float_format(ty)? {
            Float::Half => Real::Half,
            Float::Single => Real::Single,
            Float::Double => Real::Double,
            _ => return None,
        };
        Some(Reals { b: self.b, real, flushes: self.ir.function(self.func).flushes_f32_denormals })
    }

    /// Works lane by lane on up to four operands. One that is no vector serves every lane.
    pub fn each_lane(&self, operands: &[Value], mut work: impl FnMut([&[Word]; 4]) -> Option<Words>) -> Option<Words> {
        let lanes = |&value: &Value| self.ir.types().lanes(self.ir.ty(value)).unwrap_or(1) as usize;
        if let [a, b] = *operands
            && [a, b].iter().all(|value| lanes(value) == 1)
        {
            return work([&self.words(a), &self.words(b), &[], &[]]);
        }
        let sources: SmallVec<[_; 4]> = operands.iter().map(|value| (self.words(*value), lanes(value))).collect();
        let mut result = Words::new();
        for lane in 0..sources.iter().map(|source| source.1).max().unwrap_or(1) {
            let mut parts = [&[][..]; 4];
            for (part, (words, lanes)) in parts.iter_mut().zip(&sources) {
                let width = words.len() / lanes;
                *part = &words[lane % lanes * width..][..width];
            }
            result.extend_from_slice(&work(parts)?);
        }
        Some(result)
    }
}
