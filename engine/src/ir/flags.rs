//! The yes-or-no facts of a value. Readers turn the differences between the formats into these.

use bevy_ecs::prelude::*;

use super::Ir;

/// What an operation may assume, and what it must preserve.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Flags(u64);

bitflags::bitflags! {
    impl Flags: u64 {
        /// Signed overflow gives poison; on an access path, LLVM's `nusw`.
        const NO_SIGNED_WRAP = 1 << 0;
        /// Unsigned overflow gives poison.
        const NO_UNSIGNED_WRAP = 1 << 1;
        /// A division or a right shift that loses bits gives poison.
        const EXACT = 1 << 2;
        /// The operands of an `or` share no bit.
        const DISJOINT = 1 << 3;
        /// The operand of a conversion is not negative.
        const NON_NEGATIVE = 1 << 4;
        /// The operands of a comparison have the same sign.
        const SAME_SIGN = 1 << 5;
        /// An access path stays inside its object.
        const IN_BOUNDS = 1 << 6;
        /// Counting the zeros of 0, or taking the magnitude of the least integer, gives poison.
        const EDGE_IS_POISON = 1 << 7;

        /// May be fused with a neighbour that allows it too.
        const CONTRACT = 1 << 8;
        /// May be regrouped as in real arithmetic.
        const REASSOCIATE = 1 << 9;
        /// The sign of a zero does not matter.
        const NO_SIGNED_ZEROS = 1 << 10;
        /// NaNs need not be handled.
        const NO_NANS = 1 << 11;
        /// Infinities need not be handled.
        const NO_INFINITIES = 1 << 12;
        /// A division may become a multiplication by the reciprocal.
        const RECIPROCAL = 1 << 13;
        /// A function may be approximated.
        const APPROXIMATE = 1 << 14;
        /// May be computed with 16 bits.
        const RELAXED_PRECISION = 1 << 15;

        /// The source demands this very operation: SPIR-V's `NoContraction`.
        const PRECISE = 1 << 16;
        /// Does not round to nearest even, or may not be assumed to, so it is never evaluated or rewritten.
        const STRICT = 1 << 17;
        /// May differ between lanes where the hardware would assume otherwise: SPIR-V's `NonUniform`.
        const NON_UNIFORM = 1 << 18;
        /// On an access or a variable: every access happens, as written.
        const VOLATILE = 1 << 19;
        /// On an access or a variable: other lanes see it without a barrier, so no access is merged or dropped.
        const COHERENT = 1 << 20;
        /// On a load, a copy or a call: what it reads does not change during a dispatch. On a variable or a parameter:
        /// nor does what it points at.
        const INVARIANT = 1 << 21;
        /// On a parameter or a variable: no other pointer reaches its memory.
        const NO_ALIAS = 1 << 22;
        /// On a global: another global may name the same memory, as two buffer bindings can.
        const MAY_ALIAS = 1 << 23;
        /// On a call: it stays a call.
        const NO_INLINE = 1 << 24;
        /// On a compare-and-exchange: it may fail spuriously.
        const WEAK = 1 << 25;
        /// On an output and what feeds it: the same computation gives the same bits in any shader, as SPIR-V's
        /// `Invariant` demands.
        const REPRODUCIBLE = 1 << 26;
        /// On an access: barriers order it with those of other lanes, as SPIR-V's `NonPrivatePointer` asks.
        const NON_PRIVATE = 1 << 27;
        /// On a call, or on a function for all its calls: no copy of the call may be made.
        const NO_DUPLICATE = 1 << 28;
        /// On the terminator that leads back to the header of a loop with no merge block: [`super::Wish::Expand`].
        const UNROLL = 1 << 30;
        /// The same for [`super::Wish::Keep`].
        const NO_UNROLL = 1 << 31;
        /// On a parameter: no trace of the address outlasts the call.
        const NO_CAPTURE = 1 << 32;
        /// On a parameter: the function writes nothing through it.
        const READ_ONLY = 1 << 33;
        /// On an atomic operation: its flat pointer is not into private memory.
        const NOT_PRIVATE = 1 << 34;
        /// On an atomic operation: its memory is the chip's own, or is not shared with another while the kernel runs.
        const NOT_ACROSS_BUS = 1 << 35;

        /// On a parameter or an input variable: all lanes are given the same. On a branch: all lanes go the same way.
        /// On a load: all read the same.
        const UNIFORM = 1 << 40;

        /// The promises whose breach gives poison.
        const POISONING = 0xFF;
        /// All freedom with floats.
        const FAST_MATH = 0x7F00;
        /// The flags that it is always right to drop.
        const PERMISSIONS = 0xFFFF;
    }
}

impl Flags {
    /// Whether they demand the same bits in any shader, of their value and of the arithmetic that feeds it.
    #[inline]
    pub fn demand_same_bits(self) -> bool {
        self.intersects(Self::PRECISE | Self::REPRODUCIBLE)
    }
}

impl Ir<'_, '_> {
    /// Whether the flags of any value [demand the same bits](Flags::demand_same_bits).
    pub fn demands_same_bits(&self) -> bool {
        self.all_values().any(|value| self.flags(value).demand_same_bits())
    }
}
