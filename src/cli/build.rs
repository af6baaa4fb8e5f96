//! `cairn build`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::flags::{Mode, RunnerFlags, Seed};
use super::targets::Targets;
use super::{Exit, terminal};
use crate::build::{
    BuiltTest, LOCK_FILE, lock_differences, lock_text, make_tests, repeat_warnings, write_package,
};
use crate::error::{Error, Result};
use crate::files::write_atomically;
use crate::jury::Jury;
use crate::parallel;
use crate::problem::manifest::Manifest;
use crate::problem::{Builtin, Problem};
use crate::run::Runner;
use crate::text::{Paint, counted, grouped, printable, show_size};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn build                               the problem or contest in this folder, or else all built-in problems
  cairn build public-sale --seed final      other tests from the same recipes
  cairn build my-problem --update-lock      record the tests' hashes
  cairn build my-problem --locked           fail if they have changed")]
pub(super) struct Arguments {
    /// The name of a built-in problem, or the path of a problem or of a contest
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    mode: Mode,
    /// Write each package to a subfolder of this folder
    #[arg(long, value_name = "DIR", default_value = "build")]
    out: PathBuf,
    /// Write nothing unless the tests match tests.lock
    #[arg(long, conflicts_with = "update_lock")]
    locked: bool,
    /// Write a new tests.lock
    #[arg(long, conflicts_with = "mode")]
    update_lock: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    runner: RunnerFlags,
}

#[derive(Serialize)]
struct Summary {
    problem: String,
    path: String,
    seed: String,
    tests: usize,
    cases: Option<usize>,
    won: Option<usize>,
    lost: Option<usize>,
    bytes: u64,
    /// How many times the problem's own programs ran; 0 if every result was cached.
    programs_run: usize,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let flags = arguments.mode.as_package_flags();
    let targets = Targets::named_or_builtin(&arguments.problems, &flags)?;
    let problems = targets.open(&flags)?;
    let problems = problems.into_iter().map(|problem| super::problem::with_plain_groups(problem, "build"));
    let problems = problems.map(|problem| super::problem::with_time_limit(problem?, &arguments.runner));
    let problems = problems.collect::<Result<Vec<_>>>()?;
    let runners = problems.iter().map(|it| arguments.runner.runner_for(it)).collect::<Result<Vec<_>>>()?;
    for (index, one) in problems.iter().enumerate() {
        if (arguments.locked || arguments.update_lock) && arguments.seed.of(one) != one.seed {
            return Err(Error::tool(format!("{LOCK_FILE} records only the tests of the problem's own seed"))
                .help("remove --seed; to lock the tests of another seed, set `seed` in problem.toml"));
        }
        for (other, runner) in problems.iter().zip(&runners) {
            other.check_outputs(runner, &[("--out", &arguments.out.join(&one.name))])?;
        }
        if problems[..index].iter().any(|other| other.name == one.name && other.address != one.address) {
            return Err(Error::tool(format!("two problems are called {}", one.name))
                .help("build them with different --out folders"));
        }
    }
    let width = problems.iter().map(|problem| problem.name.chars().count()).max().unwrap_or(0);
    let mut summaries = Vec::new();
    for (problem, runner) in problems.iter().zip(&runners) {
        let summary = build(problem, runner, &arguments)?;
        if !arguments.json {
            terminal::show(&summary.line(width))?;
        }
        summaries.push(summary);
    }
    if arguments.json {
        terminal::show_json(&json!({ "packages": summaries }))?;
    }
    Ok(Exit::Well)
}

fn build(problem: &Problem, runner: &Runner, arguments: &Arguments) -> Result<Summary> {
    let (jury, seed) = (Jury::new(problem, runner)?, arguments.seed.of(problem));
    let bar = terminal::progress(&problem.name, problem.tests.len());
    let tests = make_tests(&jury, seed, &|| bar.inc(1))?;
    drop(bar);
    for warning in repeat_warnings(&jury, seed, &tests)? {
        terminal::warn(&format!("{}: {warning}", problem.name));
    }
    let mut manifest = Manifest::new(problem, seed, &tests)?;
    let programs = manifest.add_programs(&jury)?;
    // A built-in problem cannot record the tests of a contest's seed.
    let has_own_lock = problem.folder.path().is_some() || problem.address == problem.name;
    if arguments.locked && has_own_lock {
        require_lock(problem, &manifest)?;
    }
    if arguments.update_lock && has_own_lock {
        let folder = problem.folder.on_disk().ok_or_else(|| {
            Error::tool(format!(
                "the lock of {} cannot be changed, because it is inside Cairn or inside an archive",
                problem.name
            ))
            .help(format!("`cairn new NAME --from {}` creates a copy that you can change", problem.name))
        })?;
        write_atomically(&folder.join(LOCK_FILE), lock_text(&manifest).as_bytes())?;
    }
    let path = arguments.out.join(&problem.name);
    for unlisted in write_package(&path, &manifest, &tests, &programs)? {
        terminal::warn(&format!("{} is not part of the package, and was not changed", unlisted.display()));
    }
    let cases: Option<usize> = tests.iter().map(|built| built.cases).sum();
    let classes =
        problem.builtin_solver().map(|builtin| classes_of_cases(&jury, builtin, &tests)).transpose()?;
    let count = |class| classes.as_ref().map(|classes| classes.iter().filter(|&&own| own == class).count());
    Ok(Summary {
        problem: problem.name.clone(),
        path: path.display().to_string(),
        seed: seed.to_owned(),
        tests: tests.len(),
        cases,
        won: count("won"),
        lost: count("lost"),
        bytes: manifest.files().map(|file| file.bytes).sum(),
        programs_run: jury.runs(),
    })
}

fn classes_of_cases(jury: &Jury, builtin: &dyn Builtin, tests: &[BuiltTest]) -> Result<Vec<&'static str>> {
    let of_test = |built: &BuiltTest| {
        let mut classes = Vec::new();
        jury.each_case(built.test.input.open()?, |case| {
            builtin.class_of(case).map(|class| classes.push(class))
        })?;
        Ok::<_, Error>(classes)
    };
    Ok(parallel::try_map(parallel::default_jobs(), tests, of_test)?.concat())
}

fn require_lock(problem: &Problem, manifest: &Manifest) -> Result<()> {
    const SHOWN: usize = 8;
    let (lock, update) =
        (problem.folder.shown(LOCK_FILE), format!("`{} --update-lock`", problem.command("build")));
    match lock_differences(problem, manifest)? {
        None => Err(Error::tool(format!("there is no {lock}")).help(format!("{update} writes it"))),
        Some(differences) if differences.is_empty() => Ok(()),
        Some(differences) => Err(Error::invalid(format!(
            "the tests differ from {lock} in {}",
            counted(differences.len(), "file")
        ))
        .note(differences[..differences.len().min(SHOWN)].join("\n"))
        .help(format!("if this change is intended, run {update}"))),
    }
}

impl Summary {
    fn line(&self, width: usize) -> String {
        let mut facts = vec![counted(self.tests, "test")];
        facts.extend(self.cases.filter(|&cases| cases > self.tests).map(|cases| counted(cases, "case")));
        facts.extend(
            self.won
                .zip(self.lost)
                .map(|(won, lost)| format!("{} won, {} lost", grouped(won as u64), grouped(lost as u64))),
        );
        facts.push(show_size(self.bytes));
        let name = Paint::Strong.on(format!("{:width$}", printable(self.problem.as_bytes())));
        format!("{name}  {} in {}\n", facts.join(", "), printable(self.path.as_bytes()))
    }
}
