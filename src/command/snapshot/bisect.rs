//! `wavekiln snapshot bisect`: the first pass after which a module is wrong.
//!
//! A module has few states, so each is judged in turn, which finds the first bad one even if a later pass hides the
//! fault again. It may have thousands of rewrites, so those are searched by halves.

use wavekiln_engine::Pipeline;
use wavekiln_rules::{Fuel, REWRITE};

use super::arguments::Bisect;
use super::compare;
use super::judge::{Judge, Trial, Verdict};
use super::recorded::Recorded;
use super::resume::Resumer;
use crate::command::{Status, console};
use crate::{Diagnostic, Error, Severity};

const INPUT_IS_WRONG: &str = "no optimisation is at fault, unless the snapshot lacks earlier states: \
                              check the test itself, and try it on the input, as with `wavekiln run`";
const ALL_ARE_RIGHT: &str = "try the data that goes wrong, with the device's `wave`; `--command` judges written files, \
                             and so can find a fault that only a driver or a device shows";

pub(super) fn run(arguments: &Bisect, module: &Recorded, mut resumer: Resumer) -> Result<Status, Error> {
    resumer.blames_passes = true;
    let report = Hunt { module, resumer, judge: Judge::new(arguments)? }.find_pass()?;
    Ok(console::print_coloured(&report))
}

struct Hunt<'a> {
    module: &'a Recorded<'a>,
    resumer: Resumer,
    judge: Judge<'a>,
}

impl Hunt<'_> {
    fn find_pass(&mut self) -> Result<String, Error> {
        let module = self.module;
        let (mut last_good, mut skipped) = (None, None::<Diagnostic>);
        for step in suspects(module) {
            let (trial, run) = (Trial { step, passes: &[], prepare: &|_| {} }, module.runs[step]);
            match (self.judge.judge(&mut self.resumer, module, &trial)?, last_good) {
                (Verdict::Good, _) => (last_good, skipped) = (Some(step), None),
                (Verdict::Unknown(_), _) if skipped.is_some() => {}
                (Verdict::Unknown(why), _) => {
                    let message = format!("the state after `{run}` cannot be judged: {}", why.message);
                    let help = why
                        .help
                        .unwrap_or_else(|| "use a test that can judge it, with `--launch` or `--command`".into());
                    skipped = Some(module.error(message).with_help(help));
                }
                (Verdict::Bad(why), Some(good)) => {
                    skipped.iter_mut().for_each(|skipped| skipped.severity = Severity::Warning);
                    console::report(&skipped);
                    return self.blame(good, step, &why);
                }
                (Verdict::Bad(why), None) => {
                    let error = module.error(format!("no state is right; after `{run}` already, {why}"));
                    return Err(match skipped {
                        Some(skipped) => Error { diagnostics: vec![error, skipped] },
                        None => error.with_help(INPUT_IS_WRONG).into(),
                    });
                }
            }
        }
        Err(nothing_to_blame(module, last_good, skipped))
    }

    /// Names what came between a good state and a bad one, and shows what it did.
    fn blame(&mut self, good: usize, bad: usize, why: &str) -> Result<String, Error> {
        let (steps, runs) = (self.module.history.steps(), &self.module.runs);
        let before = (good..bad).rfind(|&step| steps[step].state == steps[good].state).unwrap_or(good);
        let (culprit, rule) = match bad - before {
            1 if runs[bad].pass == REWRITE.name => (format!("`{}`", runs[bad]), self.find_rule(good, bad)?),
            1 => (format!("`{}`", runs[bad]), None),
            _ => (format!("one of `{}` to `{}`", runs[before + 1], runs[bad]), None),
        };
        let details = match rule {
            Some(details) => details,
            None => compare::between(&mut self.resumer, self.module, Some(before), bad)?,
        };
        Ok(format!("the first bad pass is {culprit}: {why}\n{details}"))
    }

    /// Names the rules of the first bad rewrite, and shows it. There is none if the pass is bad with no rewrite at
    /// all, or if this release does not repeat the fault.
    fn find_rule(&mut self, good: usize, bad: usize) -> Result<Option<String>, Error> {
        let (module, passes) = (self.module, &self.resumer.passes(self.module, good + 1..=bad)?);
        let fill = |limit| move |pipeline: &mut Pipeline| pipeline.insert_resource(Fuel::new(limit));
        let rewrite = |resumer: &mut Resumer, limit| {
            resumer.with_state(module, good, passes, |pipeline, observer| {
                fill(limit)(pipeline);
                observer.drive(pipeline, module.module.name());
                (pipeline.resource::<Fuel>().clone(), pipeline.print())
            })
        };
        let all = rewrite(&mut self.resumer, u64::MAX)?.0.spent;
        let unchanged = Trial { step: good, passes, prepare: &fill(0) };
        if !matches!(self.judge.judge(&mut self.resumer, module, &unchanged)?, Verdict::Good) {
            return Ok(None);
        }
        // So many rewrites are known to be good, and so many to be bad. One more than all stands for none.
        let (mut low, mut high) = (0, all + 1);
        while high - low > 1 {
            let middle = low.midpoint(high);
            let trial = Trial { step: good, passes, prepare: &fill(middle) };
            match self.judge.judge(&mut self.resumer, module, &trial)? {
                Verdict::Good => low = middle,
                Verdict::Bad(_) => high = middle,
                Verdict::Unknown(_) => return Ok(None),
            }
        }
        if high > all {
            return Ok(None);
        }
        let ((_, old), (fuel, new)) = (rewrite(&mut self.resumer, low)?, rewrite(&mut self.resumer, high)?);
        let diff = compare::coloured_diff(("before it", &old), ("after it", &new));
        Ok(Some(format!(
            "the first bad rewrite is {high} of {all}, which tried `{}`\n{diff}",
            fuel.last_rules.join("` and `")
        )))
    }
}

/// The end of a search that found no bad state. `skipped` is the first of the states after `last_good`.
fn nothing_to_blame(module: &Recorded, last_good: Option<usize>, skipped: Option<Diagnostic>) -> Error {
    let error =
        match (module.history.failed_step().map(|step| module.runs[step]), last_good.map(|step| module.runs[step])) {
            (Some(failed), _) => module
                .error(format!("no recorded state is wrong, but the module failed in `{failed}`"))
                .with_help("the build's own error says why"),
            (None, Some(good)) if skipped.is_some() => {
                module.error(format!("the states up to `{good}` are right, and no later one could be judged"))
            }
            (None, Some(_)) => module.error("no recorded state is wrong").with_help(ALL_ARE_RIGHT),
            (None, None) => module.error("no state could be judged"),
        };
    Error { diagnostics: [error].into_iter().chain(skipped).collect() }
}

/// The first step that has a state fit to be judged, and all that changed it after that.
fn suspects(module: &Recorded) -> Vec<usize> {
    let steps = module.history.steps();
    let first = (module.first_writable()..steps.len()).find(|&step| steps[step].state.is_some());
    let changes = module.changes().into_iter().map(|(step, _)| step);
    first.into_iter().chain(changes.filter(|&step| first.is_some_and(|first| step > first))).collect()
}
