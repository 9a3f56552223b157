//! Restores states, and runs passes on them.

use std::collections::HashMap;

use wavekiln_amdgpu::is_machine_pass;
use wavekiln_analysis::UNIFORMITY;
use wavekiln_engine::verify::{CHECK_INPUT, PRUNE, VERIFY};
use wavekiln_engine::{Pass, Pipeline};
use wavekiln_snapshots::CHECK_STATE;

use super::recorded::Recorded;
use crate::observe::{self, Observer};
use crate::{Diagnostic, Error, Severity, panics, passes, route};

const PANIC_HELP: &str =
    "unless the snapshot is forged, this is a fault in wavekiln; please report it, with the snapshot";

/// What it costs to make a pipeline is saved only for so many lists of passes.
const MAX_PIPELINES: usize = 64;

/// Keeps a pipeline for each list of passes that it has run.
pub(super) struct Resumer {
    o2: &'static [Pass],
    /// By the names of the analyses that hold, and of the passes.
    pipelines: HashMap<[Vec<&'static str>; 2], Pipeline>,
    pub verify_each: bool,
    /// An invalid state is an internal error of the pass that left it, and not damage.
    pub blames_passes: bool,
    pub observer: Observer,
}

impl Resumer {
    pub fn new(o2: &'static [Pass]) -> Self {
        Self { o2, pipelines: HashMap::new(), verify_each: false, blames_passes: false, observer: Observer::default() }
    }

    /// This release's passes for some of a module's steps.
    pub fn passes(&self, module: &Recorded, steps: impl IntoIterator<Item = usize>) -> Result<Vec<Pass>, Diagnostic> {
        let pass = |name| {
            let unknown = || module.error(format!("this release has no pass `{name}`"));
            route::pass_named(name, self.o2).ok_or_else(|| unknown().with_help(format!("try `--skip {name}`")))
        };
        steps.into_iter().map(|step| pass(module.runs[step].pass)).collect()
    }

    /// The passes that write a module as it stands after a step. A shader for a chip must first become a kernel.
    pub fn writer(&self, module: &Recorded, after: usize) -> Result<Vec<Pass>, Diagnostic> {
        let is_ahead = |pass: &Pass| module.runs.iter().skip(after + 1).any(|run| run.pass == pass.name);
        let start = if passes::SHADER_END.iter().all(is_ahead) { passes::SHADER_START } else { &[] };
        let end: Vec<_> = passes::SHADER_END.iter().copied().filter(is_ahead).collect();
        let writer = self.passes(module, module.runs.len().checked_sub(1))?;
        Ok([start, &end, &writer.first().map_or(Vec::new(), route::lowering_for), &[VERIFY], &writer].concat())
    }

    /// The IR after a step, or the machine code, which is made again from the IR.
    pub fn print(&mut self, module: &Recorded, step: usize) -> Result<String, Error> {
        match is_machine_pass(module.runs[step].pass) {
            true => self.print_after(module, step, &[CHECK_STATE, self.passes(module, [step])?[0]]),
            false => self.print_after(module, step, &[]),
        }
    }

    /// The same with the reason for each divergent value, unless the state is not yet checked or fails the verifier.
    pub fn print_analysed(&mut self, module: &Recorded, step: usize) -> Result<String, Error> {
        match step < module.first_writable() || is_machine_pass(module.runs[step].pass) {
            true => self.print(module, step),
            false => self.print_after(module, step, &[CHECK_STATE, UNIFORMITY]),
        }
    }

    /// What is there after some more passes, the first of which must be the check.
    pub fn print_after(&mut self, module: &Recorded, step: usize, passes: &[Pass]) -> Result<String, Error> {
        self.with_unchecked_state(module, step, passes, |pipeline, observer| {
            observer.drive(pipeline, module.module.name());
            observe::print(pipeline)
        })
    }

    /// What `passes` write when they resume after a step, and their warnings. `prepare` may first set resources.
    pub fn run(
        &mut self,
        module: &Recorded,
        step: usize,
        passes: &[Pass],
        prepare: impl FnOnce(&mut Pipeline),
    ) -> Result<(Vec<u8>, Vec<Diagnostic>), Error> {
        let name = module.module.name();
        let outcome = self.with_state(module, step, passes, |pipeline, observer| {
            prepare(pipeline);
            observer.drive(pipeline, name)
        })?;
        let diagnostics = outcome.diagnostics.into_iter().map(|found| Diagnostic::unplaced(found).in_file(name));
        Error::unless_written(outcome.output, diagnostics.collect(), name)
    }

    /// Works with a pipeline of `passes` that holds the state after a step, once that is checked. A state from before
    /// [`Recorded::first_writable`] is first brought that far.
    pub fn with_state<T>(
        &mut self,
        module: &Recorded,
        step: usize,
        passes: &[Pass],
        work: impl FnOnce(&mut Pipeline, &mut Observer) -> T,
    ) -> Result<T, Error> {
        let front: &[Pass] = if step < module.first_writable() { &[CHECK_INPUT, PRUNE] } else { &[] };
        let all = [front, &[CHECK_STATE], passes].concat();
        let checked = self.with_unchecked_state(module, step, &all, |pipeline, observer| {
            while pipeline.upcoming().is_some() && !pipeline.holds(&CHECK_STATE) {
                observer.times.measure("(check)", || pipeline.step());
            }
            if pipeline.has_failed() { Err(pipeline.finish().diagnostics) } else { Ok(work(pipeline, observer)) }
        })?;
        let explain = |fault| match Diagnostic::unplaced(fault).in_file(module.module.name()) {
            fault if fault.severity != Severity::Internal || self.blames_passes => fault,
            Diagnostic { message, .. } => module
                .error(format!("the state after `{}` is damaged, or {message}", module.runs[step]))
                .with_help("if a build wrote this snapshot, `wavekiln snapshot bisect` names the pass"),
        };
        checked.map_err(|faults| Error { diagnostics: faults.into_iter().map(explain).collect() })
    }

    fn with_unchecked_state<T>(
        &mut self,
        module: &Recorded,
        step: usize,
        passes: &[Pass],
        work: impl FnOnce(&mut Pipeline, &mut Observer) -> T,
    ) -> Result<T, Error> {
        let state = module.state(step)?;
        let holding = module.history.analyses(state)?;
        let key = [&holding, passes].map(|list| list.iter().map(|pass| pass.name).collect());
        // The pipeline is put back only after a run without a panic.
        let known = self.pipelines.remove(&key);
        let mut pipeline = known.unwrap_or_else(|| Pipeline::resuming(&holding, passes, self.verify_each));
        let result = panics::catch(|| {
            let restored = self.observer.times.measure("(restore)", || module.history.restore(state, &mut pipeline));
            restored.map(|()| work(&mut pipeline, &mut self.observer))
        });
        let result = result.map_err(|fault| fault.with_help(PANIC_HELP).in_file(module.module.name()))?;
        if self.pipelines.len() == MAX_PIPELINES {
            self.pipelines.clear();
        }
        self.pipelines.insert(key, pipeline);
        Ok(result?)
    }
}
