//! SPIR-V's subgroup operations, from votes and shuffles.

use smallvec::SmallVec;
use wavekiln_engine::interface::{Scan, Subgroup};
use wavekiln_engine::op::LanePattern;
use wavekiln_engine::op::eval::{Scalar, Shape};
use wavekiln_engine::{Flags, Form, Ir, Op, Type, Value};

use super::{Source, Wave};

const BOOL: Shape = Shape { scalar: Scalar::Int(1), rows: 1, columns: 1 };
const BALLOT: Shape = Shape { scalar: Scalar::Int(32), rows: 4, columns: 1 };

/// Whether an operation takes these operands after its scope, and gives this result.
pub fn fits(ir: &Ir, operation: Subgroup, result: Type, operands: &[Value]) -> bool {
    use Subgroup::*;
    let shape = |ty| ir.types().shape(ty).filter(|shape| shape.scalar.bits().is_power_of_two());
    let shapes: Option<SmallVec<[Shape; 3]>> = operands.iter().map(|&operand| shape(ir.ty(operand))).collect();
    let (Some(result), Some(shapes)) = (shape(result), shapes) else { return false };
    let is_int = |shape: Shape| matches!(shape.scalar, Scalar::Int(8..)) && shape.rows == 1;
    let is_cluster = |rest: &[Value]| match *rest {
        [size] => ir.as_bits(size).is_some_and(u64::is_power_of_two),
        _ => rest.is_empty(),
    };
    match (operation, &*shapes) {
        (Elect, []) | (AllEqual, [_]) | (InverseBallot, [BALLOT]) => result == BOOL,
        (Ballot, [BOOL]) => result == BALLOT,
        (BallotBit, &[BALLOT, index]) => result == BOOL && is_int(index),
        (BallotCount(_) | BallotLowest | BallotHighest, [BALLOT]) => is_int(result),
        (BroadcastFirst, &[value]) => result == value,
        (Shuffle(_) | QuadBroadcast | QuadSwap, &[value, index]) => result == value && is_int(index),
        (Rotate, &[value, index, ..]) => result == value && is_int(index) && is_cluster(&operands[2..]),
        (Combine(op, _), &[value, ..]) => {
            let suits = match value.scalar {
                Scalar::Int(1) => matches!(op, Op::And | Op::Or | Op::Xor),
                scalar => matches!(scalar, Scalar::Int(_)) == matches!(op.form(), Form::Int(_)),
            };
            result == value && suits && is_cluster(&operands[1..])
        }
        _ => false,
    }
}

impl Wave<'_, '_, '_, '_> {
    /// An operation that [`fits`].
    pub fn operation(&self, operation: Subgroup, result: Type, operands: &[Value]) -> Value {
        let code = self.code;
        let index = || code.resize(operands[1], 32, false);
        let cluster = |at: usize| {
            let size = operands.get(at).and_then(|&size| code.known(size));
            size.unwrap_or(u64::MAX).min(code.wave_size().into()) as u32
        };
        let count = |op, mask| code.resize(code.unary(op, mask), code.scalar(result).bits(), false);
        let given = || self.mask_of(operands[0]);
        match operation {
            Subgroup::Elect => code.test(Op::Eq, code.lane(), self.first_member()),
            Subgroup::AllEqual => self.all_equal(operands[0]),
            Subgroup::BroadcastFirst => self.read_first(operands[0]),
            Subgroup::Ballot => code.four_words(self.ballot(operands[0])),
            Subgroup::InverseBallot => self.bit(given(), code.lane()),
            Subgroup::BallotBit => self.bit(given(), index()),
            Subgroup::BallotCount(scan) => count(Op::CountOnes, self.scanned(given(), scan, code.wave_size())),
            Subgroup::BallotLowest => count(Op::TrailingZeros, given()),
            Subgroup::BallotHighest => code.resize(code.highest_bit(given()), code.scalar(result).bits(), true),
            Subgroup::Shuffle(pattern) => self.shuffle(operands[0], pattern, index()),
            Subgroup::QuadBroadcast => self.shuffle_within(operands[0], 4, index()),
            Subgroup::QuadSwap => self.shuffle(operands[0], LanePattern::Butterfly, code.add(index(), 1)),
            Subgroup::Rotate => self.shuffle_within(operands[0], cluster(2), code.add(code.lane(), index())),
            Subgroup::Combine(op, scan) if code.width(operands[0]) == 1 => {
                code.each_lane(operands[0], |truth| self.combine_truths(op, scan, cluster(1), truth))
            }
            // Every lane must get the same bits from a reduction, so nothing may be regrouped or fused.
            Subgroup::Combine(op, scan) => {
                code.under(Flags::empty(), || self.combine(op, scan, cluster(1), operands[0]))
            }
        }
    }

    /// SPIR-V's four words as a mask.
    fn mask_of(&self, words: Value) -> Value {
        let (code, size) = (self.code, self.code.wave_size());
        let placed = |nth: u32| code.binary(Op::Shl, code.resize(code.part(words, nth.into()), size, false), 32 * nth);
        code.fold(Op::Or, (0..size / 32).map(placed))
    }

    /// The mask from one lane on.
    fn from(&self, mask: Value, lane: Value) -> Value {
        let (code, size) = (self.code, self.code.wave_size());
        code.binary(Op::LShr, mask, code.resize(code.and(lane, size - 1), size, false))
    }

    fn bit(&self, mask: Value, lane: Value) -> Value {
        self.code.test(Op::Ne, self.code.and(self.from(mask, lane), 1), 0)
    }

    /// The bits of a mask that count for this lane, perhaps moved down.
    fn scanned(&self, mut mask: Value, scan: Scan, cluster: u32) -> Value {
        let code = self.code;
        if scan != Scan::Reduce {
            mask = code.and(mask, code.lanes_by_rank(true, scan == Scan::Inclusive, false));
        }
        if cluster < code.wave_size() {
            mask = code.and(self.from(mask, code.and(code.lane(), !(cluster - 1))), (1u64 << cluster) - 1);
        }
        mask
    }

    fn shuffle_within(&self, value: Value, cluster: u32, index: Value) -> Value {
        let code = self.code;
        let lane = code.binary(Op::Or, code.and(code.lane(), !(cluster - 1)), code.and(index, cluster - 1));
        self.shuffle(value, LanePattern::Index, lane)
    }

    fn all_equal(&self, value: Value) -> Value {
        let code = self.code;
        let differences =
            code.test(if code.is_float(value) { Op::FUnordNe } else { Op::Ne }, value, self.read_first(value));
        code.test(Op::Eq, self.ballot(code.fold(Op::Or, code.parts(differences))), 0)
    }

    fn combine_truths(&self, op: Op, scan: Scan, cluster: u32, truth: Value) -> Value {
        let code = self.code;
        let votes =
            self.scanned(self.ballot(if op == Op::And { code.unary(Op::Not, truth) } else { truth }), scan, cluster);
        match op {
            Op::And => code.test(Op::Eq, votes, 0),
            Op::Or => code.test(Op::Ne, votes, 0),
            _ => code.test(Op::Ne, code.and(code.unary(Op::CountOnes, votes), 1), 0),
        }
    }

    /// In each round every member holds the total of its block of lanes, and fetches that of the block beside it from
    /// any member there. So it takes one shuffle a round, whichever lanes are missing.
    fn combine(&self, op: Op, scan: Scan, cluster: u32, value: Value) -> Value {
        let (code, ty) = (self.code, self.code.ty(value));
        let mut total = value;
        let mut prefix = if scan == Scan::Exclusive { code.typed(op.identity(code.scalar(ty)), ty) } else { value };
        for block in (0..cluster.ilog2()).map(|round| 1u32 << round) {
            let (beside, exists) = self.total_beside(total, block);
            if scan != Scan::Reduce {
                let is_upper = code.test(Op::Ne, code.and(code.lane(), block), 0);
                let counts = exists.map_or(is_upper, |exists| code.and(exists, is_upper));
                prefix = code.select(counts, code.binary(op, beside, prefix), prefix);
            }
            let both = code.binary(op, total, beside);
            total = exists.map_or(both, |exists| code.select(exists, both, total));
        }
        if scan == Scan::Reduce { total } else { prefix }
    }

    /// With whether that block has a member, unless it always does.
    fn total_beside(&self, total: Value, block: u32) -> (Value, Option<Value>) {
        let code = self.code;
        if self.source == Source::Whole {
            return (self.shuffle(total, LanePattern::Butterfly, code.word(block)), None);
        }
        let first = code.and(code.binary(Op::Xor, code.lane(), block), !(block - 1));
        let members = code.resize(code.and(self.from(self.members, first), (1u64 << block) - 1), 32, false);
        let lane = code.add(first, code.and(code.unary(Op::TrailingZeros, members), block - 1));
        (self.shuffle(total, LanePattern::Index, lane), Some(code.test(Op::Ne, members, 0)))
    }
}
