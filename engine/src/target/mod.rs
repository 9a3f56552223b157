//! What the code is compiled for. A pass asks these questions, and never for the format or the vendor.

mod chips;
mod cost;
mod data_layout;
mod instructions;
mod launches;
mod nvidia;
mod occupancy;
mod rdna3;
mod spaces;

use bevy_ecs::prelude::*;

pub use chips::{CHIPS, Chip, ComputeUnit, Family};
pub use cost::{Cost, CostModel};
pub use data_layout::{DataLayout, PointerLayout};
pub use launches::{LaneModel, Launches};
pub use nvidia::{Sm, SmFeature};
pub use occupancy::Occupancy;
pub use rdna3::Rdna3;

use crate::{AddressSpace, Type, TypeKind, Types};

/// The first SPIR-V version in which `OpSelect` takes matrices, arrays and structs.
const SPIRV_1_4: u32 = 0x1_0400;

/// The target of the module that the world holds. Its reader sets it.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Target {
    /// The chip, or the one that stands for SPIR-V.
    pub chip: &'static Chip,
    /// For SPIR-V, the version word of the module's header.
    pub spirv_version: u32,
}

impl Default for Target {
    fn default() -> Self {
        Self::spirv(0x1_0000)
    }
}

impl Target {
    /// Vulkan's SPIR-V of the version in this header word.
    pub fn spirv(version: u32) -> Self {
        Self { chip: Family::Spirv.default_chip(), spirv_version: version }
    }

    /// A chip's own instructions.
    pub fn native(chip: &'static Chip) -> Self {
        Self { chip, spirv_version: 0 }
    }

    /// Whether the code is for a chip, rather than SPIR-V for a driver. A pass declares that with `for_chips`.
    #[inline]
    pub fn is_chip(&self) -> bool {
        self.chip.family != Family::Spirv
    }

    /// Whether an alloca may stand outside the entry block, where each execution makes a new object.
    pub fn has_dynamic_allocas(&self) -> bool {
        self.chip.family != Family::Spirv
    }

    /// Whether every branch belongs to a construct with a merge block, and must go on doing so.
    #[inline]
    pub fn is_structured(&self) -> bool {
        self.chip.family == Family::Spirv
    }

    /// Whether memory is bytes that any type may read, rather than typed objects reached by access paths.
    #[inline]
    pub fn has_untyped_memory(&self) -> bool {
        self.chip.family != Family::Spirv
    }

    /// Whether the compiler gives workgroup variables their addresses, rather than a driver or an assembler.
    pub fn places_lds(&self) -> bool {
        self.chip.family == Family::Amdgcn
    }

    /// Whether pointers may go through buffer descriptors.
    #[inline]
    pub fn has_buffer_pointers(&self) -> bool {
        self.chip.family == Family::Amdgcn
    }

    /// Whether every call should be inlined, whatever that does to the size of the code.
    pub fn inlines_everything(&self) -> bool {
        self.chip.family == Family::Spirv
    }

    /// Whether a local array that is indexed at run time ends up in slow memory, with no later compiler to free it.
    pub fn spills_indexed_arrays(&self) -> bool {
        self.chip.family != Family::Spirv
    }

    /// Whether a phi may have this type. Logical pointers and handles may not pass through one.
    pub fn can_merge(&self, types: &Types, ty: Type) -> bool {
        if !types.holds_handle(ty) {
            return true;
        }
        match types.kind(ty) {
            TypeKind::Pointer(space) | TypeKind::TypedPointer { space, .. } => {
                self.has_untyped_memory() || *space == AddressSpace::Global
            }
            TypeKind::Opaque(opaque) => opaque.element.is_some(),
            kind => kind.parts().all(|part| self.can_merge(types, part)),
        }
    }

    /// Whether a select may have this type.
    pub fn can_select(&self, types: &Types, ty: Type) -> bool {
        match types.kind(ty) {
            TypeKind::Opaque(_) => false,
            TypeKind::Matrix { .. } | TypeKind::Array(_) | TypeKind::Struct(_) if !self.is_chip() => {
                self.spirv_version >= SPIRV_1_4 && !types.holds_handle(ty)
            }
            _ => self.can_merge(types, ty),
        }
    }

    /// Whether a select of vectors may have a scalar condition.
    pub fn selects_whole_vectors(&self) -> bool {
        self.is_chip() || self.spirv_version >= SPIRV_1_4
    }
}
