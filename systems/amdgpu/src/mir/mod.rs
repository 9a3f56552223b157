//! Machine code, from selection to encoding. It is in SSA form until registers are allocated.

mod buckets;
mod function;
mod inst;
mod liveness;
mod program;
mod word;

pub use buckets::Buckets;
pub use function::{Block, BlockId, Exit, Function, Insertions, Phi, Test};
pub use inst::{Access, Inst, Modifiers, Policy, bundles};
pub use liveness::Liveness;
pub use program::{Argument, Data, Inputs, Kernel, Pointer, Program, Symbol};
pub use word::{Temp, Word, Words, constant_bits, list_of};
