//! Machine code as a code object, and as text.

mod assembly;
mod descriptor;
mod elf;
mod encode;
mod metadata;
mod print;
mod resources;
mod sections;
#[cfg(test)]
mod tests;

pub use assembly::assembly;
pub use elf::code_object;
pub use encode::size;
pub use print::{listing, text};
pub use resources::{Resources, resources};

/// The version of the code object's format.
const CODE_OBJECT_VERSION: u8 = 5;
/// A kernel's code begins at a multiple of this.
const KERNEL_ALIGN: usize = 256;
