//! `wavekiln snapshot`. `docs/snapshots.md` is its manual.

mod arguments;
mod bisect;
mod compare;
mod judge;
mod list;
mod recorded;
mod rehearsal;
mod replay;
mod resume;
mod shell;

use wavekiln_engine::Pass;
use wavekiln_snapshots::{Mapped, Snapshot};

use super::{Status, console};
use crate::observe::Times;
use crate::{Diagnostic, Error};
pub(super) use arguments::Action;
use recorded::{Recorded, select, select_one};
pub use rehearsal::Rehearsal;
use resume::Resumer;

pub(super) fn run(action: &Action, o2: &'static [Pass]) -> Status {
    try_run(action, o2).unwrap_or_else(|error| {
        report(error.diagnostics, action.selection());
        Status::Failed
    })
}

fn try_run(action: &Action, o2: &'static [Pass]) -> Result<Status, Error> {
    let (selection, mut times) = (action.selection(), Times::default());
    let mapped = times.measure("(map)", || Mapped::open(&selection.file));
    let mapped = mapped.map_err(|error| Diagnostic::cannot("read the snapshot", &selection.file, &error))?;
    let snapshot = times.measure("(open)", || Snapshot::new(mapped.bytes()))?;
    let only = || Recorded::open(select_one(&snapshot, selection)?);
    let mut resumer = Resumer::new(o2);
    match action {
        Action::List(_) => list::run(&snapshot, &select(&snapshot, selection)?),
        Action::Show(at) => {
            let module = only()?;
            Ok(console::print(resumer.print_analysed(&module, module.find(&at.after)?)?.as_bytes()))
        }
        Action::Diff(at) => {
            let module = only()?;
            let step = module.find(&at.after)?;
            let diff = compare::between(&mut resumer, &module, module.recorded_before(step), step)?;
            if diff.is_empty() {
                let (run, name) = (module.runs[step], module.module.name());
                console::say(&format!("`{run}` changed no code in {name}; `snapshot list` shows the passes that did"));
            }
            Ok(console::print_coloured(&diff))
        }
        Action::Replay(arguments) => {
            let modules = times.measure("(select)", || select(&snapshot, selection))?;
            resumer.observer.times = times;
            resumer.verify_each = arguments.verify_each;
            Ok(replay::run(arguments, &modules, resumer))
        }
        Action::Bisect(arguments) => bisect::run(arguments, &only()?, resumer),
    }
}

/// Shows diagnostics. Those that name no other file are about the snapshot.
fn report(mut diagnostics: Vec<Diagnostic>, selection: &arguments::Selection) {
    for diagnostic in &mut diagnostics {
        diagnostic.file.get_or_insert_with(|| selection.file.display().to_string());
    }
    console::report(&diagnostics);
}

#[doc(hidden)]
impl From<wavekiln_snapshots::Error> for Error {
    fn from(error: wavekiln_snapshots::Error) -> Self {
        Diagnostic::error(error.to_string()).into()
    }
}
