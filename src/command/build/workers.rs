//! Runs the jobs. Each thread keeps its `Compiler`s and takes the largest unit that is left, so that no large module
//! starts last; a thread with none left helps with the jobs of the others. Only the modules at hand are in memory.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use wavekiln_snapshots::Recording;

use super::cache::Cache;
use super::loader::{Dependencies, Loaded, Loader, Shared};
use super::maker::{Made, Maker};
use super::plan::{self, Job, Planned};
use super::recorder::Recorder;
use crate::command::arguments::Build;
use crate::command::{console, files};
use crate::observe::{Times, tracy};
use crate::{Compiler, Diagnostic, Error, Options, interrupt};

/// As much as a main thread has, so that `build` takes whatever `opt` does.
const STACK_BYTES: usize = 8 << 20;

/// What became of one job.
#[derive(Default)]
pub(super) struct Outcome {
    /// Absent if it failed.
    pub made: Option<Made>,
    /// It failed, and the output of an earlier build is gone.
    pub has_removed: bool,
    /// The bytes of the module that the compiler was given.
    pub input_bytes: u64,
    pub diagnostics: Vec<Diagnostic>,
    /// What `--print-after` asks for.
    pub printed: String,
    pub time: Duration,
    pub dependencies: Arc<Dependencies>,
    /// The permutation's constants that the module has.
    pub constants: Vec<String>,
}

/// What one thread keeps.
#[derive(Default)]
struct Worker {
    /// By the index of their options.
    compilers: HashMap<usize, Compiler>,
    times: Times,
    /// Each with the index of its job.
    outcomes: Vec<(usize, Outcome)>,
}

struct Crew<'a, 'j> {
    arguments: &'a Build,
    options: &'a [Options],
    loader: Loader<'a>,
    maker: Maker<'a>,
    recorder: Option<&'a Recorder<'j>>,
    workers: Vec<Mutex<Worker>>,
    bar: ProgressBar,
    job_count: usize,
}

/// Jobs that start from the same module.
struct Unit<'j> {
    jobs: &'j [Planned<'j>],
    /// The index of the first in the plan, and its place in the queue.
    index: usize,
    place: usize,
}

/// An outcome for each job, in the jobs' order, and the times of all threads.
pub(super) fn run<'j>(
    jobs: &'j [Planned<'j>],
    arguments: &Build,
    options: &[Options],
    cache: Option<&Cache>,
    recorder: Option<&Recorder<'j>>,
) -> Result<(Vec<Outcome>, Times), Diagnostic> {
    let pool = thread_pool(arguments, jobs.len())?;
    let crew = Crew {
        arguments,
        options,
        loader: Loader::new(cache),
        maker: Maker::new(cache, options, arguments.looks_at_passes()),
        recorder,
        workers: (0..pool.current_num_threads()).map(|_| Mutex::default()).collect(),
        bar: progress_bar(jobs.len()),
        job_count: jobs.len(),
    };
    let (queue, next) = (queue(jobs), AtomicUsize::new(0));
    pool.broadcast(|_| {
        tracy::name_thread();
        while let Some(unit) = queue.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !interrupt::is_pending()) {
            crew.run_unit(unit);
        }
    });
    crew.bar.finish_and_clear();
    if interrupt::is_pending() {
        return Err(Diagnostic::error("the build was interrupted"));
    }

    let (mut outcomes, mut times) = (Vec::new(), Times::default());
    for worker in crew.workers.into_iter().flat_map(Mutex::into_inner) {
        outcomes.extend(worker.outcomes);
        times.absorb(worker.times);
        for mut compiler in worker.compilers.into_values() {
            times.absorb(std::mem::take(&mut compiler.observer.times));
            if !arguments.integration.watch {
                // The process is about to end, which frees it at no cost.
                std::mem::forget(compiler);
            }
        }
    }
    outcomes.sort_by_key(|&(index, _)| index);
    Ok((outcomes.into_iter().map(|(_, outcome)| outcome).collect(), times))
}

fn queue<'j>(jobs: &'j [Planned<'j>]) -> Vec<Unit<'j>> {
    let (mut index, mut place) = (0, 0);
    let advance = |count: &mut usize, jobs: &[Planned]| std::mem::replace(count, *count + jobs.len());
    let mut queue: Vec<_> =
        plan::units(jobs).map(|jobs| Unit { jobs, index: advance(&mut index, jobs), place }).collect();
    queue.sort_by_key(|unit| Reverse(unit.jobs[0].as_ref().map_or(0, |job| job.input.size)));
    queue.iter_mut().for_each(|unit| unit.place = advance(&mut place, unit.jobs));
    queue
}

impl<'j> Crew<'_, 'j> {
    /// This thread's own, which it must not hold while it may take on other work.
    fn worker(&self) -> MutexGuard<'_, Worker> {
        let own = &self.workers[rayon::current_thread_index().expect("jobs run in the pool")];
        own.lock().expect("a panic in a pass is caught")
    }

    fn run_unit(&self, unit: &Unit<'j>) {
        let first = match &unit.jobs[0] {
            Ok(first) => first,
            Err(refusal) => {
                self.recorder.iter().for_each(|recorder| recorder.hand_in(unit.place, None));
                let outcome = Outcome { diagnostics: vec![refusal.clone()], ..Outcome::default() };
                self.worker().outcomes.push((unit.index, outcome));
                return self.bar.inc(1);
            }
        };
        let _zone = tracy::module_zone(first.input.path.display(), self.job_count - unit.place - unit.jobs.len());
        let start = Instant::now();
        let shared = self.loader.share(first, &mut self.worker().times);
        let share_of_time = start.elapsed().div_f64(unit.jobs.len() as f64);
        unit.jobs.par_iter().enumerate().filter(|_| !interrupt::is_pending()).for_each(|(offset, job)| {
            let (job, worker) = (job.as_ref().expect("a refusal is a unit of its own"), &mut *self.worker());
            let start = Instant::now();
            let outcome = self.run_job(job, &shared, unit.place + offset, worker);
            worker.outcomes.push((unit.index + offset, Outcome { time: share_of_time + start.elapsed(), ..outcome }));
            self.bar.inc(1);
        });
    }

    fn run_job(&self, job: &'j Job<'j>, shared: &Shared, place: usize, worker: &mut Worker) -> Outcome {
        let options = &self.options[job.aim.options];
        let new = || Compiler::observed(options.clone(), self.arguments.observer());
        let compiler = worker.compilers.entry(job.aim.options).or_insert_with(new);
        let mut outcome = Outcome { dependencies: shared.dependencies.clone(), ..Outcome::default() };
        let made = self.loader.load(job, shared, options, &mut worker.times).and_then(
            |Loaded { bytes, warnings, constants }| {
                (outcome.input_bytes, outcome.diagnostics, outcome.constants) =
                    (bytes.len() as u64, warnings, constants);
                compiler.observer.recording = self.recorder.filter(|it| it.wants(job)).map(|_| Recording::default());
                self.maker.make(job, bytes, compiler)
            },
        );
        match made {
            Ok(made) => {
                outcome.diagnostics.extend(made.warnings(job));
                outcome.made = Some(made);
            }
            // The input is not at fault, so its old output stays.
            Err(_) if interrupt::is_pending() => {}
            Err(Error { diagnostics }) => {
                outcome.diagnostics.extend(diagnostics);
                match files::remove_stale(&job.output, &job.input.path) {
                    Ok(has_removed) => outcome.has_removed = has_removed,
                    Err(failure) => outcome.diagnostics.push(failure),
                }
            }
        }
        if let Some(recorder) = self.recorder {
            let recorded = compiler.observer.recording.take().map(|recording| (job, recording));
            worker.times.measure("(write snapshot)", || recorder.hand_in(place, recorded));
        }
        Outcome { printed: std::mem::take(&mut compiler.observer.printed), ..outcome }
    }
}

fn thread_pool(arguments: &Build, jobs: usize) -> Result<ThreadPool, Diagnostic> {
    let threads = arguments.jobs.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    // A thread joins a pool for good, and a watch makes many. Tracy names the workers. On Windows the stack is too small.
    let has_helping_main = !arguments.integration.watch && !arguments.tracy && cfg!(unix);
    let builder = ThreadPoolBuilder::new();
    if has_helping_main { builder.use_current_thread() } else { builder }
        .num_threads(threads.get().min(jobs).max(1))
        .thread_name(|index| format!("worker {index}"))
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|error| Diagnostic::error(format!("cannot start threads: {error}")))
}

/// indicatif draws it only if standard error is a terminal.
fn progress_bar(jobs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("building [{bar:40}] {pos}/{len}").expect("the template is valid");
    let bar = if console::speaks_json() { ProgressBar::hidden() } else { ProgressBar::new(jobs as u64) };
    bar.with_style(style.progress_chars("=> "))
}
