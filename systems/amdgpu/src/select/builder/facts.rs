//! The bounds of a word, by which narrower and cheaper instructions are chosen.

/// What holds of a word in every active lane.
#[derive(Clone, Copy)]
pub struct Facts {
    /// Its greatest value, unsigned.
    pub max: u32,
    /// It fits in so many bits, signed.
    pub signed_bits: u8,
    /// So many of its lowest bits are zero.
    pub zeros: u8,
    /// It is a mask, and the active lanes agree.
    pub is_uniform: bool,
}

impl Facts {
    pub const NONE: Self = Self { max: u32::MAX, signed_bits: 32, zeros: 0, is_uniform: false };

    pub fn at_most(max: u64) -> Self {
        let max = u32::try_from(max).unwrap_or(u32::MAX);
        Self { max, signed_bits: (33 - max.leading_zeros()).min(32) as u8, ..Self::NONE }
    }

    pub fn signed(self, bits: u32) -> Self {
        Self { signed_bits: bits.clamp(1, self.signed_bits.into()) as u8, ..self }
    }

    pub fn with_zeros(self, zeros: u32) -> Self {
        Self { zeros: zeros.min(32) as u8, ..self }
    }

    pub(super) fn of_constant(bits: u32) -> Self {
        let magnitude = if (bits as i32) < 0 { !bits } else { bits };
        let facts = Self::at_most(bits.into()).signed(33 - magnitude.leading_zeros());
        Self { is_uniform: magnitude == 0, ..facts.with_zeros(bits.trailing_zeros()) }
    }

    /// What holds of a word that is one of two.
    pub fn either(self, other: Self) -> Self {
        Self {
            max: self.max.max(other.max),
            signed_bits: self.signed_bits.max(other.signed_bits),
            zeros: self.zeros.min(other.zeros),
            is_uniform: false,
        }
    }
}
