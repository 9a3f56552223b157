//! A fast GPU compiler for large libraries of shaders and kernels: bytes and options in, bytes or diagnostics out.
//!
//! ```
//! use wavekiln::{Compiler, Emit, Format, Input, Options, Position};
//!
//! let mut compiler = Compiler::new(Options::default().with_emit(Emit::Llvm));
//!
//! let kernel = "target triple = \"amdgcn-amd-amdhsa\"
//!               define amdgpu_kernel void @clear(ptr addrspace(1) %out) {
//!                 store i32 0, ptr addrspace(1) %out
//!                 ret void
//!               }";
//! let compiled = compiler.compile(Input::new(Format::Llvm, kernel))?;
//! assert!(String::from_utf8(compiled.bytes)?.contains("@clear"));
//!
//! let error = compiler.compile(Input::new(Format::Llvm, "\nnonsense").named("bad.ll")).unwrap_err();
//! assert!(matches!(error.diagnostics[0].position, Some(Position::Text { line: 2, column: 1, .. })));
//! assert!(error.to_string().contains("bad.ll:2:1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Compiler`] builds its pipeline once, so keep one for each thread; [`compile`] serves a single module. The
//! output depends on the input and the options alone. [`translate`] makes an input of GLSL, HLSL or WGSL.

mod command;
mod compiler;
mod diagnostic;
mod input;
mod interrupt;
mod observe;
mod options;
mod panics;
mod passes;
mod route;
mod source;
mod statistics;
mod text;

#[doc(hidden)]
pub use command::{Rehearsal, run_command, run_command_with};
pub use compiler::{Compiled, Compiler, Error, compile};
pub use diagnostic::{Diagnostic, Position, Severity};
pub use input::{Format, Input};
pub use options::{Emit, OptLevel, Options, Target, UnknownTarget};
pub use source::{SourceOptions, TargetEnv, Translated, translate};
pub use wavekiln_compute::{Argument, ArgumentKind, Binding, Kernel};
