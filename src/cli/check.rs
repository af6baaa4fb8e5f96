//! `cairn check`, and the main of the `cairn-check-<problem>` binaries. They use testlib's exit codes.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde_json::json;

use super::flags::{PackageFlags, RunnerFlags};
use super::{Exit, problem, terminal};
use crate::builtin::REGISTRY;
use crate::check::{Files, Protocol, Ruling};
use crate::entry::checker;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::jury::{Jury, Test};
use crate::problem::checker::Output;
use crate::problem::{Builtin, Problem, TestDefinition, TestInput, builtin_named};

#[derive(Args)]
#[command(
    after_help = "Exit codes: 0 accepted, 1 wrong answer, 2 presentation error, 3 jury failure or wrong usage.

Examples:
  cairn check public-sale 1.in 1.out 1.ans
  ./a.out < 1.in | cairn check public-sale 1.in - --mode ascending"
)]
pub(super) struct Arguments {
    /// The name of a built-in problem, or the path of a problem
    problem: String,
    input: PathBuf,
    /// What the contestant printed; `-` is standard input
    output: PathBuf,
    /// The jury's answer; by default, the reference solution writes it
    answer: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    package: PackageFlags,
    #[command(flatten)]
    runner: RunnerFlags,
}

/// The exit code for wrong usage of `cairn check`, so that it is never taken for a contestant's mistake.
pub(super) const JURY_FAILURE: Exit = Exit::Testlib(3);

pub(super) fn run(arguments: Arguments) -> Exit {
    let ruling = check(&arguments).unwrap_or_else(|error| Ruling::jury_failure(error.headline_with_help()));
    if arguments.json {
        let (verdict, share) = crate::jury::verdict_of(&ruling);
        let mut report =
            json!({ "verdict": verdict, "share": share, "message": ruling.message(), "case": ruling.case });
        if let Some(points) = ruling.points {
            report["points"] = points.into();
        }
        if terminal::show_json(&report).is_err() {
            return JURY_FAILURE;
        }
    } else {
        terminal::remark(&ruling.to_string());
    }
    Exit::Testlib(Protocol::Testlib.reply(&ruling).exit_code)
}

fn check(arguments: &Arguments) -> Result<Ruling> {
    let files = [Some(&arguments.input), Some(&arguments.output), arguments.answer.as_ref()];
    if files.into_iter().flatten().filter(|file| problem::is_stdin(file)).count() > 1 {
        return Err(Error::tool("only one of the files can be standard input"));
    }
    // A judge calls this for every test, and a built-in checker needs nothing but its spec.
    let only_mode = arguments.package == arguments.package.mode.as_package_flags();
    if let Some(builtin) = builtin_named(&arguments.problem, REGISTRY).filter(|_| only_mode) {
        let answer =
            arguments.answer.as_deref().map_or(Ok(Box::new(std::io::empty()) as _), problem::jury_stream)?;
        let files =
            Files::new(problem::jury_stream(&arguments.input)?, problem::stream(&arguments.output)?, answer);
        return check_builtin(
            builtin,
            arguments.package.mode.mode.as_deref(),
            files,
            arguments.answer.is_some(),
        );
    }
    let problem = arguments.package.open(&arguments.problem)?;
    let runner = arguments.runner.runner_for(&problem)?;
    let jury = Jury::new(&problem, &runner)?;
    if problem.number_of_passes().is_some() {
        return Err(Error::tool(format!(
            "{} is multi-pass, so one output cannot be checked alone",
            problem.name
        ))
        .help("use `cairn judge`"));
    }
    let saved = problem::content(&arguments.input)?;
    let input = saved.normalized()?.unwrap_or_else(|| saved.clone());
    let own = match own_test(&problem, &arguments.input, &saved)? {
        None => own_test(&problem, &arguments.input, &input)?,
        own => own,
    };
    let answer = match (&arguments.answer, own.and_then(|test| test.answer.as_ref())) {
        (Some(file), _) => in_plain_encoding(problem::content(file)?)?,
        (None, Some(stored)) if problem.trust_answers => stored.clone(),
        (None, _) => {
            jury.solve_leniently(&input).map_err(|error| error.in_file(problem::shown(&arguments.input)))?
        }
    };
    if own.is_none() && problem.tests.iter().any(|test| !test.options.checker_flags.is_empty()) {
        return Err(Error::tool(
            "each test has its own checker flags, and this input is not one of the tests",
        )
        .help("give the checker and its flags with --checker"));
    }
    let options = own.map(|own| own.options.clone()).unwrap_or_default();
    let name = own.map(|own| own.name.clone()).unwrap_or_default();
    let test = Test { name, input, answer, group: None, options };
    if problem.checker_program().is_none() {
        return jury.check_test(&test, &problem::OutputFile(&arguments.output));
    }
    let output = problem::OutputFile(&arguments.output).content()?;
    jury.confirmed_ruling(&test, &output, jury.check_test(&test, &output)?)
}

/// Otherwise the encoding of the jury's answer would make the checker reject the contestant.
fn in_plain_encoding(answer: Blob) -> Result<Blob> {
    Ok(if answer.has_bom_or_utf16()? { answer.normalized()?.unwrap_or(answer) } else { answer })
}

/// The stored test that is this very file, or else one with the same content.
fn own_test<'a>(problem: &'a Problem, path: &Path, input: &Blob) -> Result<Option<&'a TestDefinition>> {
    let (real, mut same_content) = (path.canonicalize().ok(), None);
    for test in &problem.tests {
        let (TestInput::Stored { content, .. } | TestInput::Inline(content)) = &test.input else { continue };
        if let (TestInput::Stored { file, .. }, Some(_)) = (&test.input, &real)
            && problem.folder.path().and_then(|folder| folder.join(file).canonicalize().ok()) == real
        {
            return Ok(Some(test));
        }
        if same_content.is_none() && content.size() == input.size() && content.digest()? == input.digest()? {
            same_content = Some(test);
        }
    }
    Ok(same_content)
}

fn check_builtin(
    builtin: &dyn Builtin,
    mode: Option<&str>,
    files: Files,
    has_answer: bool,
) -> Result<Ruling> {
    Ok(builtin.check(builtin.mode(mode)?, &builtin.spec()?, files, has_answer))
}

/// The whole `main` of `cairn-check-<name>`.
pub fn builtin_checker_main(name: &str) -> ExitCode {
    let found = REGISTRY.find(name);
    let modes = found.as_ref().map(|builtin| builtin.modes()).unwrap_or_default();
    let modes = match &modes[..] {
        [first, _, ..] => {
            format!("\n\nModes, by --mode M: {} (the default is {first})", modes.join(", "))
        }
        _ => String::new(),
    };
    let usage =
        format!("Checks an output for {name}.\n\nExample: cairn-check-{name} 1.in 1.out 1.ans{modes}");
    checker::serve(&usage, |mode, files, has_answer| {
        found.and_then(|builtin| check_builtin(builtin, mode, files, has_answer)).unwrap_or_else(Ruling::from)
    })
}
