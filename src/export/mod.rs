//! Packages for other judges. A format has two functions. One writes the files of a problem. The
//! other reads those files as the judge would, so that `--check` can test the package.

mod answers;
mod archive;
mod call;
mod check;
mod comparison;
mod content;
mod destination;
mod expected;
mod features;
mod file_list;
mod formats;
mod graders;
mod programs;
mod scoring;
mod upload;
mod yaml;

use std::collections::BTreeMap;

pub(crate) use answers::replace_rejected_answers;
pub(crate) use check::{CheckReport, check};
pub(crate) use destination::Destination;
pub(crate) use expected::{Expectations, expectations};
pub(crate) use formats::{FORMATS, Format, ProblemSet};

use crate::error::{Error, Result};
use crate::files::{Blob, Digest};
use crate::jury::{Jury, Kind, Test};
use crate::problem::Problem;
use crate::run::{Limits, Runner};
use crate::statement::{self, Booklet, FullStatement};

/// Files by their paths, which use `/` as the separator.
pub(crate) type FileMap = BTreeMap<String, Blob>;

pub(crate) struct Options {
    /// The language of the first statement, or of the only one if the judge supports only one.
    pub(crate) language: Option<String>,
    /// Whether to include a checker even if the judge's own comparison could replace it.
    pub(crate) ship_checker: bool,
}

/// One problem in a judge's layout.
#[derive(Default)]
pub(crate) struct Exported {
    files: FileMap,
    /// What is omitted, or works differently on the judge.
    pub(crate) notes: Vec<String>,
    /// What the user still has to do on the site.
    pub(crate) steps: Vec<String>,
    /// The indices of the samples that the judge shows but does not run.
    pub(crate) unjudged: Vec<usize>,
    /// Its first statement, for the booklet of a contest.
    statement: Option<FullStatement>,
    /// Its part of a settings file that all problems of the package share.
    entry: serde_json::Value,
}

pub(crate) fn export(format: &Format, jury: &Jury, tests: &[Test], options: &Options) -> Result<Exported> {
    let (problem, kind, runner) = (&with_test_flags(jury.problem)?, jury.kind, jury.runner);
    let mut export =
        Export { format, problem, kind, runner, jury, tests, options, package: Exported::default() };
    export.check_support()?;
    (format.write)(&mut export)?;
    Ok(export.package)
}

/// An imported problem can have checker arguments for each test, but a package has one list for all.
fn with_test_flags(problem: &Problem) -> Result<Problem> {
    let mut problem = problem.clone();
    let flags = problem.tests.first().map(|test| test.options.checker_flags.clone()).unwrap_or_default();
    if let Some(test) = problem.tests.iter().find(|test| test.options.checker_flags != flags) {
        let reason = format!("the test {} has its own checker arguments", test.name);
        return Err(Error::tool(format!("cannot export {}: {reason}", problem.name)));
    }
    match (&mut problem.interactor, &mut problem.checker) {
        _ if flags.is_empty() => {}
        (Some(program), _) => program.flags.extend(flags),
        (_, Some(checker)) => *checker = checker.with_flags(&flags)?.unwrap_or_else(|| checker.clone()),
        _ => {}
    }
    Ok(problem)
}

/// A package that is being written, and everything that it is made from.
struct Export<'a> {
    format: &'a Format,
    problem: &'a Problem,
    kind: &'a dyn Kind,
    /// It finds a program's language and headers. Only a checker for CMS is compiled.
    runner: &'a Runner,
    /// It writes the answers that stored cases lack.
    jury: &'a Jury<'a>,
    tests: &'a [Test],
    options: &'a Options,
    package: Exported,
}

impl Export<'_> {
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

    /// A test's number with leading zeros, so that every judge sorts the tests in Cairn's order.
    fn number(&self, index: usize) -> String {
        format!("{:0width$}", index + 1, width = self.tests.len().to_string().len().max(2))
    }

    /// There is at least one, because most judges require it. The preferred language is first.
    fn statements(&mut self) -> Result<Vec<FullStatement>> {
        let samples = statement::samples(self.problem, self.kind, self.tests);
        let statements = statement::load(self.problem, &samples, self.options.language.as_deref())?;
        statements.notes.into_iter().for_each(|note| self.note(note));
        self.package.steps.extend(statements.steps);
        self.package.statement = statements.list.first().cloned();
        Ok(statements.list)
    }

    /// The statement for a judge that supports only one language.
    fn one_statement(&mut self) -> Result<FullStatement> {
        let mut statements = self.statements()?;
        let first = statements.remove(0);
        for FullStatement { language: other, .. } in statements {
            let used = &first.language;
            self.note(format!(
                "only the `{used}` statement is included; --language {other} selects that one"
            ));
        }
        Ok(first)
    }

    /// Adds a file with these statements. The extension of `name` selects the renderer.
    fn add_statements(&mut self, name: &str, statements: &[FullStatement]) -> Result<()> {
        let rendered = statement::renderer(name)?(Booklet { cover: None, statements })?;
        let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
        rendered.files.iter().for_each(|(picture, content)| self.add(format!("{folder}{picture}"), content));
        rendered.notes.into_iter().for_each(|note| self.note(note));
        self.add(name, &rendered.content);
        Ok(())
    }

    /// Adds a statement as a PDF, and returns whether it could. If not, a step says so.
    fn add_pdf(&mut self, name: &str, statement: &FullStatement) -> bool {
        let added = self.add_statements(name, std::slice::from_ref(statement));
        let advice = |error: Error| {
            format!("add the statement as {name}, which is omitted because {}", error.headline())
        };
        added.map_err(|error| self.step(advice(error))).is_ok()
    }

    /// Adds one file for each language, such as `statement.en.md`.
    fn add_statement_files(&mut self, stem: &str, extension: &str) -> Result<Vec<FullStatement>> {
        let statements = self.statements()?;
        for one in statements.chunks(1) {
            self.add_statements(&format!("{stem}.{}.{extension}", one[0].language), one)?;
        }
        Ok(statements)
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

    fn error(&self, reason: impl std::fmt::Display) -> Error {
        Error::tool(format!("cannot export {} as {}: {reason}", self.problem.name, self.format.name))
    }

    /// A test's own limits, as [`rounded_limits`] gives them.
    fn limits_of(&self, index: usize) -> (u64, u64) {
        in_ms_and_mib(self.jury.limits_of(&self.tests[index]))
    }

    /// The names of the input file and the output file, which are empty for a standard stream.
    fn file_names(&self) -> Result<[&str; 2]> {
        let files = &self.problem.files;
        if files.standard_streams && !files.is_empty() {
            return Err(self
                .error("the judge cannot let a solution choose between the files and the standard streams")
                .help("choose one of them in problem.toml, or with `named_files` in contest.toml"));
        }
        Ok([&files.input_file, &files.output_file].map(|name| name.as_deref().unwrap_or_default()))
    }

    fn is_sample(&self, index: usize) -> bool {
        self.problem.tests[index].sample
    }

    fn size(&self) -> u64 {
        self.package.files.values().map(Blob::size).sum()
    }

    fn longest_answer(&self) -> u64 {
        self.tests.iter().map(|test| test.answer.size()).max().unwrap_or(0)
    }

    /// The output limit in bytes. As in Cairn, it is at least twice the size of the answer.
    fn output_limit(&self) -> u64 {
        self.problem.limits.output.max(2 * self.longest_answer())
    }
}

/// The time limit in milliseconds and the memory limit in MiB, rounded up.
fn rounded_limits(problem: &Problem) -> (u64, u64) {
    in_ms_and_mib(problem.limits)
}

fn in_ms_and_mib(limits: Limits) -> (u64, u64) {
    (limits.time.as_micros().div_ceil(1000) as u64, limits.memory.div_ceil(1 << 20))
}

/// A problem's name, with only the characters that every judge allows in an id.
fn short_name(problem: &Problem) -> String {
    let name: String = problem.name.chars().filter(char::is_ascii_alphanumeric).collect();
    match name.chars().next() {
        Some(first) if first.is_ascii_alphabetic() => name.to_ascii_lowercase(),
        Some(_) => format!("p{}", name.to_ascii_lowercase()),
        None => format!("p{}", &Digest::of(problem.name.as_bytes()).to_string()[..8]),
    }
}
