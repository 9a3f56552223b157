//! Where a lane of a vector comes from, through inserts, extracts, shuffles and constructs.

use crate::{Ir, Op, Type, Value};

/// How many instructions a lane is traced through.
const MAX_STEPS: usize = 32;

/// The ways that one lane's number is already at hand. With neither, it is undefined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lane {
    /// A scalar that equals it.
    pub scalar: Option<Value>,
    /// The vector that first holds it, and where.
    pub source: Option<(Value, u32)>,
}

impl Lane {
    /// The lane that a scalar is.
    pub fn of_scalar(ir: &Ir, scalar: Value) -> Self {
        let source = match (ir.op(scalar), ir.operands(scalar)) {
            (Op::Undef | Op::Poison, _) => return Self::default(),
            (Op::Extract, &[vector, index]) => {
                constant_lane(ir, vector, index).map(|index| (ir.resolve(vector), index))
            }
            _ => None,
        };
        Self { scalar: Some(scalar), source }
    }

    /// One lane of a vector.
    pub fn of_vector(ir: &Ir, mut vector: Value, mut index: u32) -> Self {
        for _ in 0..MAX_STEPS {
            (vector, index) = match ir.op(vector) {
                Op::Undef | Op::Poison => return Self::default(),
                Op::Composite | Op::Construct => match locate(ir, ir.operands(vector), index) {
                    (part, _) if ir.types().lanes(ir.ty(part)).is_none() => return Self::of_scalar(ir, part),
                    found => found,
                },
                Op::Insert => match constant_lane(ir, vector, ir.operand(vector, 2)) {
                    Some(at) if at == index => return Self::of_scalar(ir, ir.operand(vector, 1)),
                    Some(_) => (ir.operand(vector, 0), index),
                    None => break,
                },
                Op::Shuffle => match ir.as_bits(ir.operand(vector, 2 + index as usize)) {
                    Some(choice) => locate(ir, &ir.operands(vector)[..2], choice as u32),
                    None => return Self::default(),
                },
                _ => break,
            };
        }
        Self { scalar: None, source: Some((vector, index)) }
    }

    /// The constant that it is.
    pub fn constant(self, ir: &Ir) -> Option<Value> {
        self.scalar.filter(|&scalar| ir.op(scalar).is_constant())
    }

    /// Whether it may be any number.
    pub fn is_undefined(self) -> bool {
        self.scalar.is_none() && self.source.is_none()
    }
}

/// The lanes of a vector; 1 for anything else.
pub fn width(ir: &Ir, value: Value) -> u32 {
    ir.types().lanes(ir.ty(value)).unwrap_or(1)
}

/// The lane that an index names, if it is a constant within the vector.
pub fn constant_lane(ir: &Ir, vector: Value, index: Value) -> Option<u32> {
    let lanes = ir.types().lanes(ir.ty(vector))?;
    ir.as_bits(index).filter(|&index| index < lanes.into()).map(|index| index as u32)
}

/// The type of what directly holds the part that an extract or an insert names: the whole, or something within it.
pub fn holder(ir: &Ir, inst: Value) -> Option<Type> {
    let operands = ir.operands(inst);
    let (_, path) = operands[if ir.op(inst) == Op::Insert { 2 } else { 1 }..].split_last()?;
    path.iter().try_fold(ir.ty(operands[0]), |ty, &index| ir.types().part(ty, ir.as_bits(index)?))
}

/// The part, and the lane of it, that is at `index` when the parts are laid end to end.
fn locate(ir: &Ir, parts: &[Value], mut index: u32) -> (Value, u32) {
    for part in parts.iter().map(|&part| ir.resolve(part)) {
        match index.checked_sub(width(ir, part)) {
            Some(rest) => index = rest,
            None => return (part, index),
        }
    }
    unreachable!("the verifier has checked the number of lanes")
}
