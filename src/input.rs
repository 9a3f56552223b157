//! What goes into the compiler.

use std::path::Path;
use std::{fs, io};

use wavekiln_engine::interface::Interface;
use wavekiln_engine::target::Family;
use wavekiln_engine::{Ir, Pass, Target};

use crate::Diagnostic;

/// Places in a module are 32-bit offsets.
pub(crate) const MAX_BYTES: u64 = u32::MAX as u64;
const SPIRV_MAGIC: u32 = 0x0723_0203;

/// The language of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A binary SPIR-V module for Vulkan.
    Spirv,
    /// LLVM IR text for amdgcn or nvptx64.
    Llvm,
}

impl Format {
    pub(crate) const ALL: [Self; 2] = [Self::Spirv, Self::Llvm];

    /// The format that a module with this target was read from.
    pub(crate) fn of(target: &Target) -> Self {
        if target.chip.family == Family::Spirv { Self::Spirv } else { Self::Llvm }
    }

    /// SPIR-V if the bytes start with its magic number, in either order.
    pub(crate) fn starting(bytes: &[u8]) -> Self {
        let magic = [SPIRV_MAGIC.to_le_bytes(), SPIRV_MAGIC.to_be_bytes()];
        if magic.iter().any(|magic| bytes.starts_with(magic)) { Self::Spirv } else { Self::Llvm }
    }

    pub(crate) fn interface(self, ir: &Ir) -> Interface {
        match self {
            Self::Spirv => wavekiln_spirv::interface(ir),
            Self::Llvm => wavekiln_llvm::interface(ir),
        }
    }

    pub(crate) fn reader(self) -> Pass {
        match self {
            Self::Spirv => wavekiln_spirv::READ_SPIRV,
            Self::Llvm => wavekiln_llvm::READ_LLVM,
        }
    }
}

/// One module to compile.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) format: Format,
    pub(crate) bytes: Vec<u8>,
    pub(crate) name: String,
}

impl Input {
    /// A module with these contents.
    pub fn new(format: Format, bytes: impl Into<Vec<u8>>) -> Self {
        Self { format, bytes: bytes.into(), name: "<input>".to_owned() }
    }

    /// The same with the file name that its diagnostics show.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }
}

/// Refuses a module that is too large, which can be known before it is read.
pub(crate) fn check_size(bytes: u64) -> Result<(), Diagnostic> {
    if bytes > MAX_BYTES {
        return Err(Diagnostic::error(format!("the module has {bytes} bytes, and must be smaller than 4 GiB")));
    }
    Ok(())
}

/// The contents of a file that a user wrote, which has the same limit as a module.
pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.len() > MAX_BYTES {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it must be smaller than 4 GiB"));
    }
    fs::read(path)
}
