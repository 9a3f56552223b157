//! `wavekiln snapshot replay`.

use std::path::{Component, Path, PathBuf};

use wavekiln_engine::Pass;
use wavekiln_snapshots::Module;

use super::arguments::Replay;
use super::recorded::Recorded;
use super::report;
use super::resume::Resumer;
use crate::command::{Status, console, files, kinds};
use crate::observe::Selector;
use crate::{Diagnostic, Error};

pub(super) fn run(arguments: &Replay, modules: &[Module], mut resumer: Resumer) -> Status {
    let mut failed = 0;
    for &module in modules {
        // A failure removes nothing: the snapshot cannot tell an old output from a source.
        let output = output_of(module, &arguments.output, modules.len() == 1);
        let replayed = output.map_err(Error::from).and_then(|output| {
            let (bytes, warnings) = replay(arguments, module, &mut resumer)?;
            Ok(files::write(&output, &bytes).map(|()| warnings)?)
        });
        failed += usize::from(replayed.is_err());
        report(replayed.unwrap_or_else(|error| error.diagnostics), &arguments.at.selection);
    }
    if arguments.time_passes {
        console::say(&resumer.observer.times.to_string());
    }
    console::say(&format!("replayed {} of {} modules", modules.len() - failed, modules.len()));
    if failed == 0 { Status::Done } else { Status::Failed }
}

/// Where the output of a module goes. A snapshot may come from anyone, so it cannot name a file outside `out`.
fn output_of(module: Module, out: &Path, is_alone: bool) -> Result<PathBuf, Diagnostic> {
    let relative = Path::new(module.output());
    let stays_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
    let Some(emit) = kinds::emit_of(relative).filter(|_| stays_inside) else {
        return Err(Diagnostic::error(format!("`{}` is no name for an output", module.output())));
    };
    match kinds::emit_of(out).filter(|_| is_alone && !out.is_dir()) {
        Some(named) if named == emit => Ok(out.to_owned()),
        Some(_) => {
            Err(Diagnostic::error(format!("the output's name must end in .{}", emit.suffix())).in_file(out.display()))
        }
        None => Ok(out.join(relative)),
    }
}

pub(super) fn replay(
    arguments: &Replay,
    module: Module,
    resumer: &mut Resumer,
) -> Result<(Vec<u8>, Vec<Diagnostic>), Error> {
    let module = resumer.observer.times.measure("(open module)", || Recorded::open(module))?;
    let start = module.find(&arguments.at.after)?;
    if let Some(copy) = module.history.early_output()? {
        return Ok((copy.to_vec(), Vec::new()));
    }
    let passes = remaining(arguments, &module, start, resumer)?;
    let (bytes, mut warnings) = resumer.run(&module, start, &passes, |_| {})?;
    if !arguments.skip.is_empty() {
        let planned: Vec<_> = resumer.with_state(&module, start, &passes, |pipeline, _| pipeline.passes().collect())?;
        warnings.extend(arguments.skip.iter().filter_map(|skipped| still_run(&module, skipped, &passes, &planned)));
    }
    Ok((bytes, warnings))
}

/// A warning if the pipeline has put back a pass that is skipped.
fn still_run(module: &Recorded, skipped: &Selector, asked: &[Pass], planned: &[Pass]) -> Option<Diagnostic> {
    let name = module.runs[module.find(skipped).ok()?].pass;
    let count = |passes: &[Pass]| passes.iter().filter(|pass| pass.name == name).count();
    let mut users = planned.iter().filter(|pass| count(pass.dependencies()) > 0).map(|pass| pass.name);
    let user = users.next().filter(|_| count(planned) > count(asked))?;
    let warning = Diagnostic::warning(format!("`{name}` still ran, since later passes need it, such as `{user}`"));
    Some(warning.with_help("skip those too").in_file(module.module.name()))
}

/// The passes to run after the step `start` and the checks, up to the writer.
fn remaining(arguments: &Replay, module: &Recorded, start: usize, resumer: &Resumer) -> Result<Vec<Pass>, Diagnostic> {
    let (earliest, writer) = (module.first_writable(), module.runs.len() - 1);
    let stop = arguments.stop_after.as_ref().map(|selector| module.find(selector)).transpose()?;
    if let Some(stop) = stop.filter(|&stop| stop < start) {
        return Err(module.error(format!("`{}` ran before `{}`", module.runs[stop], module.runs[start])));
    }
    let end = stop.map_or(writer, |stop| writer.min(stop.max(earliest) + 1));
    let is_optional = |step| (start.max(earliest) + 1..end).contains(&step);
    for selector in &arguments.skip {
        if !(0..end).any(|step| is_optional(step) && selector.matches(module.runs[step])) {
            return Err(module.error(format!("there is no `{selector}` to skip after `{}`", module.runs[start])));
        }
    }
    let steps = (0..end).filter(|&step| is_optional(step) && !module.runs[step].is_among(&arguments.skip));
    let ending =
        if end == writer { resumer.passes(module, [writer])? } else { resumer.writer(module, start.max(end - 1))? };
    Ok([resumer.passes(module, steps)?, ending].concat())
}
