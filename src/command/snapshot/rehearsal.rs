//! What the subcommands do with a snapshot, with no files and no console, for the tests of damage and the fuzzer.

use std::path::PathBuf;

use wavekiln_snapshots::{Module, Snapshot};

use super::arguments::{Moment, Replay, Selection};
use super::recorded::Recorded;
use super::replay::replay;
use super::resume::Resumer;
use crate::{Diagnostic, Error, passes};

/// Shows and replays snapshots. It is no part of the library's interface.
pub struct Rehearsal(Resumer);

/// What came of one state.
pub struct Rehearsed {
    /// The IR, on which no pass has run.
    pub printed: Result<String, Error>,
    /// The text of `snapshot show`.
    pub shown: Result<String, Error>,
    /// The output of `snapshot replay`.
    pub replayed: Result<Vec<u8>, Error>,
}

impl Default for Rehearsal {
    fn default() -> Self {
        Self(Resumer::new(passes::O2))
    }
}

impl Rehearsal {
    /// Takes each state of each module of a file to the end.
    pub fn run(&mut self, bytes: &[u8]) -> Result<Vec<Rehearsed>, Error> {
        let mut all = Vec::new();
        for module in Snapshot::new(bytes)?.modules() {
            let recorded = Recorded::open(module)?;
            recorded.history.check()?;
            all.extend(recorded.changes().into_iter().map(|(step, _)| Rehearsed {
                printed: self.0.print_after(&recorded, step, &[]),
                shown: self.0.print_analysed(&recorded, step),
                replayed: self.replay(module, &recorded.runs[step].to_string()),
            }));
        }
        Ok(all)
    }

    fn replay(&mut self, module: Module, run: &str) -> Result<Vec<u8>, Error> {
        let after = run.parse().map_err(Diagnostic::error)?;
        let at = Moment { selection: Selection { file: PathBuf::new(), module: None }, after };
        let (output, skip) = (PathBuf::new(), Vec::new());
        let arguments = Replay { at, output, stop_after: None, skip, verify_each: false, time_passes: false };
        Ok(replay(&arguments, module, &mut self.0)?.0)
    }
}
