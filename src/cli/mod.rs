//! The command line: with `entry`, the only place that prints or exits. Each command has a file with its
//! `Arguments` and a `run` that returns its exit code.

mod build;
mod cache;
mod check;
mod class;
mod completions;
mod diff;
mod doctor;
mod export;
mod flags;
mod generate;
mod harden;
mod help;
mod import;
mod judge;
mod list;
mod marking;
mod new;
mod plan;
mod problem;
mod reports;
mod result_pages;
mod run;
mod solve;
mod standard_checker;
mod statement;
mod stress;
mod targets;
mod terminal;
mod validate;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub use self::check::builtin_checker_main;
pub use self::standard_checker::standard_checker_main;
pub use crate::entry::{checker_main, generator_main};
use crate::error::{Fault, Result};

/// A special judge and test-data generator for programming contests.
#[derive(Parser)]
#[command(
    name = "cairn",
    version,
    after_help = "Examples:
  cairn build                        build test packages for the four built-in games
  cairn judge public-sale sol.cpp    judge a solution, and explain a failure
  cairn new my-problem               create your own problem
  cairn plan my-problem              choose strong tests for it
  cairn judge exam source/           mark an exam, and print the ranking
  cairn help judge                   show the flags and examples of a command

Exit codes: 0 success, 1 the submission or file is wrong, 2 wrong usage or tool failure, 3 error in the problem."
)]
struct Call {
    #[command(subcommand)]
    command: Command,
}

// Only the command that is called builds its flags, because that takes most of the start-up time.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Show the built-in problems
    List(list::Arguments),
    /// Create a problem folder with a small working problem
    New(new::Arguments),
    /// Convert another judge's package, or a folder of tests, into a problem folder
    Import(import::Arguments),
    /// Choose strong tests from the spec and the reference solution
    Plan(plan::Arguments),
    /// Generate, validate and solve the tests, and write them as a package
    Build(build::Arguments),
    /// Generate and print one input
    Gen(generate::Arguments),
    /// Check inputs strictly against the problem's spec and validator
    Validate(validate::Arguments),
    /// Print the reference solution's answer to an input
    Solve(solve::Arguments),
    /// Run the problem's checker on an output
    Check(check::Arguments),
    /// Show how two outputs, or two folders of them, differ
    Diff(diff::Arguments),
    /// Compile submissions, run them on the tests, and say why they fail; or mark a whole contest
    Judge(judge::Arguments),
    /// Join the JSON reports of `judge --shard` into one report
    Merge(reports::Arguments),
    /// Compile and run one program as the judge would
    Run(run::Arguments),
    /// Find an input that a submission fails on, and shrink it
    Stress(stress::Arguments),
    /// Mutate the accepted solutions, and find the tests that are missing
    Harden(harden::Arguments),
    /// Check that a problem is ready: its tests, validator, checker, submissions and time limit
    Verify(verify::Arguments),
    /// Write a statement or a contest's booklet, as HTML or PDF
    Statement(statement::Arguments),
    /// Write a package for another judge
    Export(export::Arguments),
    /// Show the languages that were found, and how programs are confined
    Doctor(doctor::Arguments),
    /// Show the size of the cache, or clear it
    Cache(cache::Arguments),
    /// Print a script that lets a shell complete Cairn's commands and flags
    Completions(completions::Arguments),
}

/// The result of a command that finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Well,
    Wrong,
    ToolFailed,
    ProblemBroken,
    /// `check` uses testlib's exit codes.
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
    // The shells of Windows leave wildcards to the program.
    let matches = help::grouped(Call::command()).try_get_matches_from(wild::args_os());
    let call = match matches.and_then(|mut matches| Call::from_arg_matches_mut(&mut matches)) {
        Ok(call) => call,
        Err(error)
            if error.use_stderr() && std::env::args_os().nth(1).is_some_and(|word| word == "check") =>
        {
            let _ = error.print();
            return check::JURY_FAILURE.into();
        }
        Err(error) => error.exit(),
    };
    let exit = run(call.command).unwrap_or_else(|error| {
        terminal::show_error(&error);
        error.fault().into()
    });
    crate::cache::release();
    exit.into()
}

fn run(command: Command) -> Result<Exit> {
    match command {
        Command::List(arguments) => list::run(arguments),
        Command::New(arguments) => new::run(arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Plan(arguments) => plan::run(arguments),
        Command::Build(arguments) => build::run(arguments),
        Command::Gen(arguments) => generate::run(arguments),
        Command::Validate(arguments) => validate::run(arguments),
        Command::Solve(arguments) => solve::run(arguments),
        Command::Check(arguments) => Ok(check::run(arguments)),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Run(arguments) => run::run(arguments),
        Command::Completions(arguments) => completions::run(arguments, Call::command()),
        Command::Doctor(arguments) => doctor::run(arguments),
        Command::Cache(arguments) => cache::run(arguments),
        Command::Judge(arguments) => judge::run(arguments),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Stress(arguments) => stress::run(arguments),
        Command::Harden(arguments) => harden::run(arguments),
        Command::Merge(arguments) => reports::merge(arguments),
        Command::Statement(arguments) => statement::run(arguments),
        Command::Export(arguments) => export::run(arguments),
    }
}
