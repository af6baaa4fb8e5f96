//! Packages for other judges. A format is two small functions: from the model of a problem to files,
//! and from those files to what the judge would make of them, which `--check` tries out.

mod archive;
mod check;
mod formats;
mod parts;
mod programs;
mod site;
mod statement;

use std::collections::BTreeMap;

pub(crate) use archive::{Destination, Unpacked};
pub(crate) use check::{Checked, check};
pub(crate) use formats::Format;

use crate::error::{Error, Result};
use crate::files::Blob;
use crate::jury::{Jury, Test};
use crate::problem::{DEFAULT_LIMITS, Problem};
use crate::run::Runner;
use crate::text::counted;

/// By their paths, which use `/`.
pub(crate) type Files = BTreeMap<String, Blob>;

#[derive(Default)]
pub(crate) struct Options {
    /// The statement's language, for a judge that takes only one.
    pub(crate) language: Option<String>,
    /// Ship a checker even where the judge's own comparison would do.
    pub(crate) ship_checker: bool,
}

/// One problem in a judge's layout.
#[derive(Default)]
pub(crate) struct Package {
    files: Files,
    /// What is left out, or works differently there.
    pub(crate) notes: Vec<String>,
    /// What is left to do by hand on the site.
    pub(crate) steps: Vec<String>,
}

pub(crate) fn export(format: &Format, jury: &Jury, tests: &[Test], options: &Options) -> Result<Package> {
    let (problem, runner) = (&with_tests_flags(jury.problem)?, jury.runner);
    let mut export = Export { format, problem, runner, tests, options, package: Package::default() };
    (format.write)(&mut export)?;
    Ok(export.package)
}

/// An imported problem may give its checker arguments test by test, and packages give them once.
fn with_tests_flags(problem: &Problem) -> Result<Problem> {
    let mut problem = problem.clone();
    let flags = problem.tests.first().map(|plan| plan.options.checker_flags.clone()).unwrap_or_default();
    if let Some(odd) = problem.tests.iter().find(|plan| plan.options.checker_flags != flags) {
        return Err(Error::tool(format!(
            "cannot export {}: {} gives the checker arguments of its own",
            problem.name, odd.name
        )));
    }
    match (&mut problem.interactor, &mut problem.checker) {
        _ if flags.is_empty() => {}
        (Some(program), _) => program.flags.extend(flags),
        (_, Some(checker)) => *checker = checker.with_flags(&flags)?.unwrap_or_else(|| checker.clone()),
        _ => {}
    }
    Ok(problem)
}

/// A package in the making, and all that it is made from.
struct Export<'a> {
    format: &'a Format,
    problem: &'a Problem,
    /// It finds a program's language and headers. Nothing is compiled.
    runner: &'a Runner,
    tests: &'a [Test],
    options: &'a Options,
    package: Package,
}

impl<'a> Export<'a> {
    fn add(&mut self, name: impl Into<String>, content: &Blob) {
        self.package.files.insert(name.into(), content.clone());
    }

    fn add_text(&mut self, name: impl Into<String>, text: String) {
        self.add(name, &Blob::new(text.into_bytes()));
    }

    /// Adds every test as `NN.in` and `NN.out`.
    fn add_numbered_tests(&mut self, folder: &str) {
        for (index, test) in self.tests.iter().enumerate() {
            self.add(format!("{folder}{}.in", self.number(index)), &test.input);
            self.add(format!("{folder}{}.out", self.number(index)), &test.answer);
        }
    }

    /// Padded, so that every judge sorts the tests as we do.
    fn number(&self, index: usize) -> String {
        format!("{:0width$}", index + 1, width = self.tests.len().to_string().len().max(2))
    }

    fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.package.notes.contains(&note) {
            self.package.notes.push(note);
        }
    }

    fn step(&mut self, step: impl Into<String>) {
        self.package.steps.push(step.into());
    }

    fn refusal(&self, reason: impl std::fmt::Display) -> Error {
        Error::tool(format!("cannot export {} as {}: {reason}", self.problem.name, self.format.name))
    }

    fn is_sample(&self, index: usize) -> bool {
        self.problem.tests[index].sample
    }

    /// The samples to show in a statement. An interactor's input is not what a contestant reads.
    fn samples(&self) -> Result<Vec<(String, String)>> {
        let shown =
            (0..self.tests.len()).filter(|&index| self.is_sample(index) && self.problem.interactor.is_none());
        shown.map(|index| Ok((self.tests[index].input.text()?, self.tests[index].answer.text()?))).collect()
    }

    fn size(&self) -> u64 {
        size_of_files(&self.package.files)
    }

    fn leave_out_submissions(&mut self, count: usize) {
        if count > 0 {
            self.note(format!("{} left out: the format has no place for them", counted(count, "submission")));
        }
    }

    fn leave_out_output_limit(&mut self) {
        let largest = self.tests.iter().map(|test| test.answer.size()).max().unwrap_or(0);
        if self.problem.limits.output != DEFAULT_LIMITS.output || largest > 8 << 20 {
            let largest = crate::text::show_size(largest);
            self.note(format!("the site's own output limit applies; the longest answer has {largest}"));
        }
    }
}

fn size_of_files(files: &Files) -> u64 {
    files.values().map(Blob::size).sum()
}

/// The time limit in milliseconds and the memory limit in MiB, rounded up.
fn whole_limits(problem: &Problem) -> (u64, u64) {
    (problem.limits.time.as_micros().div_ceil(1000) as u64, problem.limits.memory.div_ceil(1 << 20))
}

/// A problem's name in the letters that every judge allows in an id.
fn short_name(problem: &Problem) -> String {
    let name: String = problem.name.chars().filter(char::is_ascii_alphanumeric).collect();
    match name.chars().next() {
        Some(first) if first.is_ascii_alphabetic() => name.to_ascii_lowercase(),
        Some(_) => format!("p{}", name.to_ascii_lowercase()),
        None => format!("p{}", &crate::files::Digest::of(problem.name.as_bytes()).to_string()[..8]),
    }
}

/// A title or the like, on one line and without control characters.
fn one_line(text: &str) -> String {
    let breaks =
        |character: char| character.is_control() || "\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(character);
    text.replace(breaks, " ").trim().to_owned()
}

/// A string as YAML reads it, whatever it holds.
fn yaml_text(text: &str) -> String {
    serde_json::Value::from(one_line(text)).to_string()
}
