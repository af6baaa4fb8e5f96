//! The command line: the only place that prints or exits. Each command has a file with its
//! `Arguments` and a `run` that says whether all is well.

mod build;
mod check;
mod checker;
mod completions;
mod diff;
mod doctor;
mod export;
mod generate;
mod generator;
mod harden;
mod import;
mod judge;
mod list;
mod new;
mod problem;
mod reports;
mod run;
mod solve;
mod stress;
mod terminal;
mod validate;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

pub use self::check::builtin_checker_main;
pub use self::checker::{checker_main, standard_checker_main};
pub use self::generator::generator_main;
use crate::error::{Fault, Result};

/// A special judge and test-data generator for programming contests.
#[derive(Parser)]
#[command(
    name = "cairn",
    version,
    after_help = "Examples:
  cairn build                        test packages for the four built-in games
  cairn judge public-sale sol.cpp    a verdict, and why
  cairn new my-problem               a problem of your own

Exit codes: 0 all is well, 1 what was examined is wrong, 2 wrong call or tool failure, 3 broken problem."
)]
struct Call {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    List(list::Arguments),
    New(new::Arguments),
    Import(import::Arguments),
    Build(build::Arguments),
    Gen(generate::Arguments),
    Validate(validate::Arguments),
    Solve(solve::Arguments),
    Check(check::Arguments),
    Diff(diff::Arguments),
    Run(run::Arguments),
    Doctor(doctor::Arguments),
    Completions(completions::Arguments),
    Judge(judge::Arguments),
    Stress(stress::Arguments),
    Harden(harden::Arguments),
    Merge(reports::Arguments),
    Verify(verify::Arguments),
    Export(export::Arguments),
}

/// How a command that ran to its end found what it examined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Well,
    Wrong,
    ToolFailed,
    ProblemBroken,
    /// `check` exits as testlib does.
    Testlib(u8),
}

impl Exit {
    fn well_if(well: bool) -> Self {
        if well { Self::Well } else { Self::Wrong }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Well => 0,
            Exit::Wrong => 1,
            Exit::ToolFailed => 2,
            Exit::ProblemBroken => 3,
            Exit::Testlib(code) => code,
        })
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
    let call = match Call::try_parse() {
        Ok(call) => call,
        Err(refusal)
            if refusal.use_stderr() && std::env::args_os().nth(1).is_some_and(|word| word == "check") =>
        {
            let _ = refusal.print();
            return check::JURY_FAILURE.into();
        }
        Err(refusal) => refusal.exit(),
    };
    let exit = run(call.command).unwrap_or_else(|error| {
        terminal::show_error(&error);
        error.fault().into()
    });
    exit.into()
}

fn run(command: Command) -> Result<Exit> {
    match command {
        Command::List(arguments) => list::run(arguments),
        Command::New(arguments) => new::run(arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Build(arguments) => build::run(arguments),
        Command::Gen(arguments) => generate::run(arguments),
        Command::Validate(arguments) => validate::run(arguments),
        Command::Solve(arguments) => solve::run(arguments),
        Command::Check(arguments) => Ok(check::run(arguments)),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Run(arguments) => run::run(arguments),
        Command::Completions(arguments) => completions::run(arguments, Call::command()),
        Command::Doctor(arguments) => doctor::run(arguments),
        Command::Judge(arguments) => judge::run(arguments),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Stress(arguments) => stress::run(arguments),
        Command::Harden(arguments) => harden::run(arguments),
        Command::Merge(arguments) => reports::merge(arguments),
        Command::Export(arguments) => export::run(arguments),
    }
}
