//! Internal to wavekiln: saves, opens and restores the states of a build.
//!
//! The file format is public, and `docs/snapshots.md` describes it. `state` turns the world into named columns of
//! numbers and back, `check` refuses what no build can have left, and `file` keeps the columns with their checksums in
//! rkyv archives.

mod check;
mod error;
mod file;
mod state;

pub use check::CHECK_STATE;
pub use error::Error;
pub use file::{History, Mapped, Module, Recording, Snapshot, State, Step, VERSION, Writer};
