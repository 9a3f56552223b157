//! The command line. `docs/command-line.md` is its manual.

mod analyze;
mod arguments;
mod build;
mod console;
mod files;
mod kinds;
mod list;
mod opt;
mod report;
mod run;
mod running;
mod snapshot;
mod spirv_opt;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use wavekiln_engine::Pass;

use crate::{Diagnostic, Options, interrupt, panics, passes};
use arguments::{Call, Command};
pub use snapshot::Rehearsal;

/// How a command ended, as its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done = 0,
    Failed = 1,
    WrongCall = 2,
}

impl Status {
    /// Ends a command this way, telling the user why.
    fn because(self, reason: &Diagnostic) -> Self {
        console::report([reason]);
        self
    }
}

/// The whole of the `wavekiln` binary. It is no part of the library's interface.
pub fn run_command() -> ExitCode {
    run_command_with(passes::O2)
}

/// The same with other passes for `-O2`, so that tests can hunt for faults of their own.
pub fn run_command_with(o2: &'static [Pass]) -> ExitCode {
    panics::install_hook();
    // Without them a signal still ends the process, and at worst leaves a draft.
    _ = interrupt::install_handlers();
    if let Some(words) = spirv_opt::arguments_of_link() {
        return ExitCode::from(spirv_opt::run(words, o2) as u8);
    }
    let call = Call::parse();
    console::speak(call.message_format);
    let status = match call.command {
        Command::Build(arguments) => build::run(&arguments, &Options { o2, ..arguments.options() }),
        Command::Opt(arguments) => opt::run(&arguments, Options { o2, ..arguments.options() }),
        Command::Analyze(analysis) => analyze::run(&analysis),
        Command::Run(arguments) => run::run(&arguments, &Options { o2, ..arguments.options() }),
        Command::Snapshot(action) => snapshot::run(&action, o2),
        Command::Report(action) => report::run(&action),
        Command::SpirvOpt { words } => spirv_opt::run(words, o2),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Call::command(), "wavekiln", &mut script);
            console::print(&script)
        }
        Command::Passes => list::passes(),
        Command::Rules => list::rules(),
        Command::Targets => list::targets(),
    };
    ExitCode::from(status as u8)
}
