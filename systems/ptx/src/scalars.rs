//! How types lie in registers and in memory.

use smallvec::SmallVec;
use wavekiln_engine::op::eval::Scalar;
use wavekiln_engine::target::SmFeature;
use wavekiln_engine::{AddressSpace, Float, Ir, Type, TypeKind};

use crate::code::Class;
use crate::refusal::{Refusal, Result};

/// One scalar of a value, and its offset in memory.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub scalar: Scalar,
    pub offset: u64,
}

pub type Leaves = SmallVec<[Leaf; 4]>;

/// A pointer is an integer here, and so is a `bfloat`, which is only ever moved.
#[inline]
pub fn scalar(ir: &Ir, ty: Type) -> Result<Scalar> {
    Ok(match *ir.types().kind(ty) {
        TypeKind::Int { bits: bits @ ..=64, .. } => Scalar::Int(bits),
        TypeKind::Float(Float::Half) => Scalar::F16,
        TypeKind::Float(Float::Single) => Scalar::F32,
        TypeKind::Float(Float::Double) => Scalar::F64,
        TypeKind::Float(Float::BFloat) => Scalar::Int(16),
        TypeKind::Pointer(space) => match ir.types().data_layout().pointer(space).bits {
            64 => Scalar::Int(64),
            32 if !matches!(space, AddressSpace::Generic | AddressSpace::Global) => Scalar::Int(32),
            _ => return Err(Refusal::of_type(ir, ty)),
        },
        _ => return Err(Refusal::of_type(ir, ty)),
    })
}

/// The scalars of a value that has stayed whole. A boolean takes a byte.
pub fn leaves(ir: &Ir, ty: Type) -> Result<Leaves> {
    let mut leaves = Leaves::new();
    collect(ir, ty, 0, &mut leaves)?;
    Ok(leaves)
}

fn collect(ir: &Ir, ty: Type, offset: u64, leaves: &mut Leaves) -> Result {
    let types = ir.types();
    match (types.part_count(ty), types.int_bits(ty)) {
        (Some(count), _) => {
            for index in 0..count {
                let (part, at) =
                    types.part(ty, index).zip(types.offset(ty, index)).ok_or_else(|| Refusal::of_type(ir, ty))?;
                collect(ir, part, offset + at, leaves)?;
            }
        }
        (None, Some(bits @ 65..)) if bits.is_multiple_of(64) => {
            leaves.extend(
                (0..u64::from(bits / 64)).map(|limb| Leaf { scalar: Scalar::Int(64), offset: offset + 8 * limb }),
            );
        }
        _ if ty == types.void => {}
        _ => leaves.push(Leaf { scalar: scalar(ir, ty)?, offset }),
    }
    Ok(())
}

/// The registers that hold a scalar. The bits of one above an integer's own may be anything.
#[inline]
pub fn class(scalar: Scalar) -> Class {
    match scalar.bits() {
        1 => Class::Predicate,
        16 => Class::B16,
        ..=32 => Class::B32,
        _ => Class::B64,
    }
}

/// The bytes that a load or a store of it moves.
pub fn bytes(scalar: Scalar) -> u64 {
    scalar.bits().div_ceil(8).next_power_of_two().into()
}

/// The type of a move or a select.
pub fn register_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F32 => "f32",
        Scalar::F64 => "f64",
        _ => class(scalar).name(),
    }
}

/// The type of a load or a store.
pub fn memory_type(scalar: Scalar) -> &'static str {
    match (scalar, bytes(scalar)) {
        (Scalar::F16 | Scalar::F32 | Scalar::F64, _) => register_type(scalar),
        (_, 1) => "u8",
        (_, 2) => "u16",
        (_, 4) => "u32",
        _ => "u64",
    }
}

/// A state space, as the suffix of an instruction.
pub fn state_space(ir: &Ir, space: AddressSpace) -> Result<&'static str> {
    Ok(match space {
        AddressSpace::Generic => "",
        AddressSpace::Global => ".global",
        AddressSpace::Workgroup => ".shared",
        AddressSpace::Cluster => {
            Refusal::unless_chip_has(ir, SmFeature::Clusters, "the shared memory of a cluster")?;
            ".shared::cluster"
        }
        AddressSpace::Constant => ".const",
        AddressSpace::Private => ".local",
        AddressSpace::Other(number) => return Err(Refusal::of(format_args!("address space {number}"))),
        other => return Err(Refusal::of(format_args!("the address space {other:?}"))),
    })
}
