//! The operations in which a lane sees other lanes' values.

use wavekiln_engine::interface::{Scan, Subgroup};
use wavekiln_engine::op::LanePattern;
use wavekiln_engine::op::eval::Scalar;
use wavekiln_engine::{Intrinsic, Op, Type};

use super::frame::Input;
use super::lanes::Lanes;
use super::step::Step;
use super::{Outcome, Stop};
use crate::cell::{Cell, demand, mask};
use crate::compute::numbers;
use crate::{Result, Why};

impl Step<'_> {
    pub(super) fn scalar(&self, ty: Type) -> Result<Scalar> {
        let cannot = || Why::limit(format!("the interpreter cannot compute with {}", self.program.ir.display_type(ty)));
        self.program.layout.types.shape(ty).map(|shape| shape.scalar).ok_or_else(cannot)
    }

    /// A bit for each active lane whose boolean holds.
    fn ballot(&self, input: &Input) -> Cell {
        let set = |test: fn(Cell) -> bool| self.active.filter(|lane| test(input.of(lane)[0])).0;
        Cell { undefined: set(|cell| !cell.is_defined()), ..Cell::of(set(|cell| cell.bits != 0)) }
    }

    /// Appends another lane's value, which is undefined if that lane is not active.
    pub(super) fn read(&self, input: &Input, source: u64, out: &mut Vec<Cell>) {
        if self.active.contains(source) {
            out.extend(input.of(source as u32));
        } else {
            let undefined = Cell::undefined(self.program.layout.scalar_bits(input.ty));
            out.extend(input.of(0).iter().map(|_| undefined));
        }
    }

    /// The same for LDS hardware, which reads zero from such a lane.
    fn read_or_zero(&self, input: &Input, source: u64) -> Cell {
        if self.active.contains(source) { input.of(source as u32)[0] } else { Cell::default() }
    }

    /// The intrinsics of AMD and NVIDIA.
    pub(super) fn exchange(&self, intrinsic: Intrinsic, out: &mut Vec<Cell>) -> Outcome {
        let (inputs, width) = (&self.inputs, self.program.layout.scalar_bits(self.program.ir.ty(self.inst)));
        let index = |operand, lane| self.number(operand, lane, "the number of a lane");
        let size = u64::from(self.grid.wave_size);
        self.each(|lane| {
            let own = u64::from(lane);
            match intrinsic {
                Intrinsic::Ballot => out.push(self.ballot(&inputs[0]).truncated(width)),
                Intrinsic::InverseBallot => out.push(bit(inputs[0].of(lane)[0], own)),
                Intrinsic::ReadFirstLane => self.read(&inputs[0], self.active.first().into(), out),
                Intrinsic::ReadLane => self.read(&inputs[0], index(1, lane)? % size, out),
                Intrinsic::WriteLane => out.extend(inputs[if index(1, lane)? % size == own { 0 } else { 2 }].of(lane)),
                Intrinsic::PermuteFrom => out.push(self.read_or_zero(&inputs[1], index(0, lane)? / 4 % size)),
                Intrinsic::PermuteTo => {
                    let mut received = Cell::default();
                    for source in self.active.iter() {
                        if index(0, source)? / 4 % size == own {
                            received = inputs[1].of(source)[0];
                        }
                    }
                    out.push(received);
                }
                Intrinsic::Swizzle => out.push(self.read_or_zero(&inputs[0], swizzled(own, index(1, lane)?)?)),
                Intrinsic::Shuffle(pattern) => {
                    self.read(&inputs[1], shuffled(pattern, own, index(2, lane)?, index(3, lane)?), out);
                }
                _ => {
                    // A lane that names other members takes part in another vote.
                    let named = index(0, lane)?;
                    let members = named & self.active.filter(|other| inputs[0].of(other)[0].bits == named).0;
                    let votes = self.ballot(&inputs[1]);
                    let votes = numbers::apply(Op::And, &[votes, Cell::of(members)], Scalar::Int(32), Scalar::Int(32));
                    let test =
                        |op, with: u64| numbers::apply(op, &[votes, Cell::of(with)], Scalar::Int(32), Scalar::Int(1));
                    out.push(match intrinsic {
                        Intrinsic::VoteAll => test(Op::Eq, members),
                        Intrinsic::VoteAny => test(Op::Ne, 0),
                        _ => votes,
                    });
                }
            }
            Ok(())
        })
    }

    /// SPIR-V's operations, whose first operand is the scope.
    pub(super) fn subgroup(&self, operation: Subgroup, out: &mut Vec<Cell>) -> Outcome {
        if operation == Subgroup::Elect {
            out.extend(self.active.iter().map(|lane| Cell::of(lane == self.active.first())));
            return Ok(());
        }
        let input = self.inputs.get(1).filter(|input| !input.of(0).is_empty());
        let input = input.ok_or_else(|| Stop::from("the operation lacks an operand".to_owned()))?;
        let index = |lane| self.number(2, lane, "the number of a lane");
        self.each(|lane| {
            let own = u64::from(lane);
            let ballot = || {
                let word = |index: usize| demand(input.of(lane).get(index).copied().unwrap_or_default(), "a ballot");
                Result::<_>::Ok((word(0)? | word(1)? << 32) & mask(self.grid.wave_size))
            };
            let found = |bit: Option<u32>| bit.map_or(Cell::undefined(32), Cell::of);
            match operation {
                Subgroup::Elect => {}
                Subgroup::AllEqual => out.push(self.all_equal(input)?),
                Subgroup::BroadcastFirst => self.read(input, self.active.first().into(), out),
                Subgroup::Ballot => {
                    let votes = self.ballot(input);
                    let high = Cell { bits: votes.bits >> 32, undefined: votes.undefined >> 32, ..votes };
                    out.extend([votes.truncated(32), high, Cell::default(), Cell::default()]);
                }
                Subgroup::InverseBallot => out.push(bit(Cell::of(ballot()?), own)),
                Subgroup::BallotBit => out.push(bit(Cell::of(ballot()?), index(lane)?)),
                Subgroup::BallotCount(scan) => out.push(Cell::of((ballot()? & scanned(scan, lane).0).count_ones())),
                Subgroup::BallotLowest => out.push(found(Lanes(ballot()?).iter().next())),
                Subgroup::BallotHighest => out.push(found(ballot()?.checked_ilog2())),
                Subgroup::Shuffle(LanePattern::Index) => self.read(input, index(lane)?, out),
                Subgroup::Shuffle(LanePattern::Up) => self.read(input, own.wrapping_sub(index(lane)?), out),
                Subgroup::Shuffle(LanePattern::Down) => self.read(input, own.saturating_add(index(lane)?), out),
                Subgroup::Shuffle(LanePattern::Butterfly) => self.read(input, own ^ index(lane)?, out),
                Subgroup::QuadBroadcast => self.read(input, own & !3 | index(lane)?, out),
                Subgroup::QuadSwap => self.read(input, own ^ index(lane)?.saturating_add(1), out),
                Subgroup::Rotate => {
                    let size = if self.inputs.len() > 3 { self.number(3, lane, "a size")? } else { u64::MAX };
                    let size = size.clamp(1, self.grid.wave_size.into());
                    self.read(input, own / size * size + own.wrapping_add(index(lane)?) % size, out);
                }
                Subgroup::Combine(op, scan) => {
                    let cluster = if self.inputs.len() > 2 { index(lane)?.clamp(1, 64) as u32 } else { 64 };
                    let members =
                        Lanes(self.active.0 & scanned(scan, lane).0 & mask(cluster) << (lane / cluster * cluster));
                    let scalar = self.scalar(input.ty)?;
                    out.extend((0..input.of(lane).len()).map(|part| {
                        let values = members.iter().map(|member| input.of(member)[part]);
                        let combined = values.reduce(|a, b| numbers::apply(op, &[a, b], scalar, scalar));
                        combined.unwrap_or(Cell::of(op.identity(scalar)))
                    }));
                }
            }
            Ok(())
        })
    }

    fn all_equal(&self, input: &Input) -> Result<Cell> {
        let (scalar, first, boolean) = (self.scalar(input.ty)?, input.of(self.active.first()), Scalar::Int(1));
        let op = if matches!(scalar, Scalar::Int(_)) { Op::Eq } else { Op::FOrdEq };
        let pairs = self.active.iter().flat_map(|lane| input.of(lane).iter().zip(first));
        let tests = pairs.map(|(&a, &b)| numbers::apply(op, &[a, b], scalar, boolean));
        Ok(tests.fold(Cell::of(true), |all, test| numbers::apply(Op::And, &[all, test], boolean, boolean)))
    }
}

fn bit(cell: Cell, index: u64) -> Cell {
    let shifted = |bits: u64| bits.unbounded_shr(index.min(64) as u32);
    Cell { bits: shifted(cell.bits), undefined: shifted(cell.undefined), ..cell }.truncated(1)
}

fn scanned(scan: Scan, lane: u32) -> Lanes {
    Lanes::all(match scan {
        Scan::Reduce => 64,
        Scan::Inclusive => lane + 1,
        Scan::Exclusive => lane,
    })
}

/// The lane that `ds_swizzle` reads: by a permutation of each four, or by three masks within each 32.
fn swizzled(lane: u64, pattern: u64) -> Result<u64> {
    match pattern >> 14 & 3 {
        0 | 1 => Ok(lane & 32 | (lane & pattern | pattern >> 5) & 31 ^ pattern >> 10 & 31),
        2 => Ok(lane & !3 | pattern >> (2 * (lane & 3)) & 3),
        _ => Err(Why::limit("the interpreter cannot run a swizzle that rotates or reverses")),
    }
}

/// The lane that `shfl.sync` reads. One outside its segment reads itself.
fn shuffled(pattern: LanePattern, lane: u64, argument: u64, clamp: u64) -> u64 {
    let (argument, segment) = (argument & 31, clamp >> 8 & 31);
    let bound = lane & segment | clamp & 31 & !segment;
    let source = match pattern {
        LanePattern::Up => return lane.checked_sub(argument).filter(|&source| source >= bound).unwrap_or(lane),
        LanePattern::Down => lane + argument,
        LanePattern::Butterfly => lane ^ argument,
        LanePattern::Index => lane & segment | argument & !segment,
    };
    if source <= bound { source } else { lane }
}
