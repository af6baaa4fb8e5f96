//! The command line: the only place that prints or exits. Each command has a file with its
//! `Arguments` and a `run` that says whether all is well.

mod checker;
mod diff;
mod doctor;
mod run;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use self::checker::{checker_main, standard_checker_main};
use crate::error::{Fault, Result};

/// A special judge and test-data generator for programming contests.
#[derive(Parser)]
#[command(name = "cairn", version)]
struct Call {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Diff(diff::Arguments),
    Run(run::Arguments),
    Doctor(doctor::Arguments),
}

/// How a command that ran to its end found what it examined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Well = 0,
    Wrong = 1,
    ToolFailed = 2,
    ProblemBroken = 3,
}

impl Exit {
    fn well_if(well: bool) -> Self {
        if well { Self::Well } else { Self::Wrong }
    }
}

impl From<Fault> for Exit {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Invalid => Self::Wrong,
            Fault::Tool => Self::ToolFailed,
            Fault::Problem => Self::ProblemBroken,
        }
    }
}

/// Runs the `cairn` command with the process's arguments.
pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == crate::run::WORKER_ARGUMENT) {
        return crate::run::serve();
    }
    let exit = run(Call::parse().command).unwrap_or_else(|error| {
        terminal::show_error(&error);
        error.fault().into()
    });
    ExitCode::from(exit as u8)
}

fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Diff(arguments) => diff::run(arguments),
        Command::Run(arguments) => run::run(arguments),
        Command::Doctor(arguments) => doctor::run(arguments),
    }
}
