//! `cairn judge`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;

use super::class::{find_outputs, find_sources};
use super::flags::{PackageFlags, RunnerFlags, Seed};
use super::problem::is_program;
use super::reports::Forms;
use super::targets::Targets;
use super::{Exit, marking, terminal};
use crate::build::{input_command, tests_of};
use crate::error::{Error, Result};
use crate::files::{check_outputs, is_zip};
use crate::judge::{Explained, Judged, Options, Report, Shard, judge_all};
use crate::jury::{Jury, Test};
use crate::marking::Marking;
use crate::problem::contest::Contest;
use crate::problem::{Problem, SETTINGS_FILE, source_files};
use crate::report::terminal::{Matrix, fact, single, tally};
use crate::run::Source;
use crate::text::{Wording, printable};
use crate::verdict::Verdict;

#[derive(Args)]
#[command(after_help = "Examples:
  cairn judge public-sale sol.cpp
  cairn judge stone-game class/ --html class.html --csv marks.csv
  cairn judge tests/ class/ --files candy --scoring sum
  cairn judge my-problem class/ --shard 1/4 --json > 1.json
  cairn judge exam source/ --html results/ --csv marks.csv      mark a contest")]
pub(super) struct Arguments {
    /// The name of a built-in problem, or the path of a problem or of a contest [default: the contest in the current directory]
    problem: Option<String>,
    /// Sources or executables; a folder means all the sources in it. For an output-only problem, folders or zips of outputs.
    /// For a contest, the folder that has a folder for each contestant
    #[arg(value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Run every test, even after a failure
    #[arg(long)]
    all_tests: bool,
    /// Use this language, such as pypy; in a class, only for the sources that can be in it. For a contest, zh or en
    /// sets the language of the pages
    #[arg(long = "language", value_name = "NAME")]
    languages: Vec<String>,
    /// For a contest: run every submission again, even if nothing has changed
    #[arg(long)]
    rejudge: bool,
    #[command(flatten)]
    seed: Seed,
    /// Judge only the i-th of n equal parts; `cairn merge` joins their JSON reports
    #[arg(long, value_name = "i/n")]
    shard: Option<Shard>,
    #[command(flatten)]
    forms: Forms,
    #[command(flatten)]
    package: PackageFlags,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub(super) fn run(mut arguments: Arguments) -> Result<Exit> {
    let targets = arguments.targets()?;
    let address = match &targets.contest {
        None => targets.addresses[0].clone(),
        Some(contest) if let Some(address) = arguments.problem_of_sources(contest)? => address,
        Some(contest) => return marking::run(&targets, contest, &arguments.for_marking()),
    };
    if let Some(code) = arguments.page_language() {
        return Err(Error::tool(format!(
            "--language {code} is for the pages of a contest, but {address} is one problem"
        ))
        .help("list the problem in a contest.toml, or remove --language"));
    }
    let problem = super::problem::with_time_limit(arguments.package.open(&address)?, &arguments.runner)?;
    let shows_peaks = arguments.all_tests || arguments.forms.show_peaks();
    let runner = arguments.runner.runner_for(&problem)?.with_approximate_peaks(!shows_peaks);
    let misplaced = arguments.forms.take_operands(|file| is_program(&runner, file))?;
    arguments.submissions.extend(misplaced);
    let (mut sources, is_class) = match problem.is_output_only() {
        true => find_outputs(&arguments.submissions, &problem, &runner)?,
        false => (
            find_sources(&arguments.submissions, &runner)?,
            arguments.submissions.iter().any(|it| it.is_dir()),
        ),
    };
    let outputs = arguments.forms.files();
    check_outputs(&outputs, sources.iter().flat_map(|source| source_files(&runner, source)))?;
    problem.check_outputs(&runner, &outputs)?;
    let is_class = is_class || sources.len() > 1;
    if let Some(name) = arguments.language().filter(|_| !sources[0].is_outputs()) {
        runner.prefer_language(name, &mut sources)?;
        if !is_class {
            sources[0].language = Some(name.to_owned());
        }
    }
    if let Some(shard) = arguments.shard {
        sources = shard.part_of(sources);
    }

    let (jury, seed, forms) = (Jury::new(&problem, &runner)?, arguments.seed.of(&problem), &arguments.forms);
    let bar = terminal::progress("building the tests", problem.tests.len());
    let tests = std::thread::scope(|scope| {
        // Compiling takes the longest, so a single submission starts to compile immediately.
        if let [source] = &sources[..] {
            scope.spawn(|| jury.compile(source));
        }
        tests_of(&jury, seed, &|| bar.inc(1))
    })?;
    drop(bar);
    let mut report = Report::new(&problem, seed, &tests)?;
    let explained = match forms.show_failures() {
        true => Explained::All,
        false if is_class => Explained::None,
        false => Explained::First,
    };
    let options = Options { all_tests: arguments.all_tests, explained, ..Options::default() };
    let live = (is_class && forms.for_people())
        .then(|| Matrix::new(&report, sources.iter().map(|source| source.name.as_str())));
    report.submissions = judge_with_progress(&jury, &tests, &sources, options, live)?;
    (report.shard, report.confinement_warning) = (arguments.shard, runner.confinement_warning());

    match &report.submissions[..] {
        _ if !forms.for_people() => {}
        [judged] if !is_class => terminal::show(
            &(single(&report, judged, arguments.all_tests) + &arguments.next_steps(&problem, judged)),
        )?,
        all => {
            let failed =
                all.iter().find(|judged| !matches!(judged.verdict, Verdict::Accepted | Verdict::JudgeError));
            let advice = failed.map(|judged| {
                format!(
                    "To see why one fails, judge it alone: {}\n",
                    arguments.on_submission(&problem, "judge", judged)
                )
            });
            terminal::show(&(tally(all) + &advice.unwrap_or_default()))?;
        }
    }
    forms.deliver(&report)
}

/// Judges with a progress bar. The matrix grows row by row, in the order of the sources.
fn judge_with_progress(
    jury: &Jury,
    tests: &[Test],
    sources: &[Source],
    options: Options,
    matrix: Option<Matrix>,
) -> Result<Vec<Judged>> {
    matrix.as_ref().map(|matrix| terminal::show(&matrix.heading())).transpose()?;
    let bar = terminal::progress("judging", sources.len());
    let waiting = Mutex::new((0, BTreeMap::new()));
    Ok(judge_all(jury, tests, sources, options, &|index, judged| {
        bar.inc(1);
        let Some(matrix) = &matrix else { return };
        let (next, rows) = &mut *waiting.lock().unwrap_or_else(PoisonError::into_inner);
        rows.insert(index, matrix.row(judged));
        while let Some(row) = rows.remove(next) {
            // If stdout fails, the error is reported when the totals are printed.
            let _ = bar.suspend(|| terminal::show(&row));
            *next += 1;
        }
    }))
}

impl Arguments {
    /// The language of the sources.
    fn language(&self) -> Option<&str> {
        self.languages.iter().map(String::as_str).rfind(|name| Wording::of(name).is_none())
    }

    fn page_language(&self) -> Option<&str> {
        self.languages.iter().map(String::as_str).rfind(|name| Wording::of(name).is_some())
    }

    /// In a contest's own folder, the only argument may be the folder of its contestants.
    fn targets(&mut self) -> Result<Targets> {
        let named = Targets::named_or_here(self.problem.as_slice(), &self.package);
        let is_alone = self.submissions.is_empty() && named.as_ref().is_ok_and(|it| it.contest.is_none());
        let may_be_sources = |path: &PathBuf| path.exists() && !path.join(SETTINGS_FILE).exists();
        let Some(path) = self.problem.as_ref().map(PathBuf::from).filter(|it| is_alone && may_be_sources(it))
        else {
            return named;
        };
        let here = Targets::named_or_builtin(&[], &self.package)?;
        if here.contest.is_none() {
            return named;
        }
        self.submissions.push(path);
        Ok(here)
    }

    /// Source files, unlike folders, are judged on one problem: the contest's only one, or the one of their name.
    fn problem_of_sources(&self, contest: &Contest) -> Result<Option<String>> {
        // A zip or a folder without subfolders has no contestants: it has the sources or the outputs of a problem.
        let is_flat = |path: &Path| {
            path.read_dir().is_ok_and(|inner| !inner.flatten().any(|entry| entry.path().is_dir()))
        };
        let is_file = |path: &&PathBuf| match contest.entries.len() {
            1 => path.is_file() || is_flat(path),
            _ => path.is_file() && !is_zip(path),
        };
        let files = Vec::from_iter(self.submissions.iter().filter(is_file));
        let of = |file: &&PathBuf| match &contest.entries[..] {
            [only] => Some(&only.address),
            _ => Some(&contest.entry(&file.file_stem()?.to_string_lossy())?.address),
        };
        match files.first().map(of) {
            None => Ok(None),
            Some(Some(first)) if files.iter().all(|file| of(file) == Some(first)) => Ok(Some(first.clone())),
            _ => Err(contest
                .needs_one_problem()
                .note("to mark the whole contest, give the folder of its contestants")),
        }
    }

    fn for_marking(&self) -> marking::Call<'_> {
        let Self { seed, forms, package, runner, .. } = self;
        let marking = Marking { all_tests: self.all_tests, rejudge: self.rejudge, language: self.language() };
        let (folders, page_language, shard) = (&self.submissions[..], self.page_language(), self.shard);
        marking::Call { folders, marking, page_language, seed, shard, forms, package, runner }
    }

    /// A command that treats the submission as this call did.
    fn on_submission(&self, problem: &Problem, command: &str, judged: &Judged) -> String {
        let is_used = |name: &&str| judged.language.as_deref() == Some(name);
        let words = [judged.path.clone()]
            .into_iter()
            .chain(self.language().filter(is_used).map(|name| format!("--language={name}")))
            .chain(self.seed.word(problem))
            .chain(self.package.words())
            .chain(self.runner.words());
        printable(problem.command_with(command, words).as_bytes())
    }

    fn next_steps(&self, problem: &Problem, judged: &Judged) -> String {
        let Some(test) = judged.decisive_test() else { return String::new() };
        let input = input_command(problem, &test.name, self.seed.of(problem));
        let mut steps = format!("\n{}", fact("full test", &printable(input.as_bytes())));
        if judged.verdict != Verdict::JudgeError
            && self.language().is_none()
            && problem.reference.is_some()
            && !problem.is_output_only()
            && (problem.spec.is_some() || problem.recipes().next().is_some())
        {
            steps += &fact("to shrink", &self.on_submission(problem, "stress", judged));
        }
        steps
    }
}
