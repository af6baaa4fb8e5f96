//! `cairn export` writes a package for another judge, and can check it.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::json;

use super::flags::{PackageFlags, RunnerFlags, Seed};
use super::targets::Targets;
use super::{Exit, terminal};
use crate::build::tests_of;
use crate::error::Result;
use crate::export::{self, CheckReport, Destination, Expectations, FORMATS, Format, Options, ProblemSet};
use crate::jury::Jury;
use crate::problem::NamedFiles;
use crate::problem::contest::{CONTEST_FILE, Contest};
use crate::text::{Paint, counted, printable, printable_lines};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn export public-sale --format hydro --out sale.zip
  cairn export my-problem --format domjudge --out mine.zip --check
  cairn export round --format polygon --out round.zip --check
  cairn export stone-game brave-game --format fps --out games.xml --language zh --seed final")]
pub(super) struct Arguments {
    /// The name of a built-in problem or the path of a problem or of a contest; several problems go into one package [default: .]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// The format of the package
    #[arg(long, value_name = "F", ignore_case = true)]
    format: &'static Format,
    /// The .zip or .xml file to write; any other name is a folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    seed: Seed,
    /// The language of the first statement, or of the only one if the judge supports only one [default: the contest's, or en]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Include Cairn's checker even if the judge's own comparison could replace it
    #[arg(long)]
    ship_checker: bool,
    /// Do not run the problem's submissions to see whether they get their expected results
    #[arg(long, conflicts_with_all = ["check", "check_only"])]
    skip_submissions: bool,
    /// Also judge the submissions with the package, and fail if a verdict is not Cairn's or is not expected
    #[arg(long)]
    check: bool,
    /// Check the package that is already at PATH, and write nothing
    #[arg(long, conflicts_with_all = ["language", "ship_checker"])]
    check_only: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    package: PackageFlags,
    #[command(flatten)]
    runner: RunnerFlags,
}

impl ValueEnum for &'static Format {
    fn value_variants<'a>() -> &'a [Self] {
        FORMATS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).aliases(self.aliases).help(self.description))
    }
}

#[derive(Default, Serialize)]
struct ExportSummary {
    problem: String,
    tests: usize,
    notes: Vec<String>,
    steps: Vec<String>,
    check: Option<CheckReport>,
    #[serde(flatten)]
    expectations: Expectations,
    #[serde(skip)]
    unjudged: Vec<usize>,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let targets = Targets::named_or_here(&arguments.problems, &arguments.package)?;
    let (format, addresses) = (arguments.format, targets.addresses.iter());
    let destination = Destination::new(&arguments.out, format)?;
    let open =
        |address: &String| super::problem::with_plain_groups(arguments.package.open(address)?, "export");
    let mut problems = addresses
        .map(|address| super::problem::with_time_limit(open(address)?, &arguments.runner))
        .collect::<Result<Vec<_>>>()?;
    // Few judges let a solution choose between files and the standard streams.
    if targets.contest.as_ref().is_some_and(Contest::is_plain) {
        problems.iter_mut().for_each(|problem| problem.files = NamedFiles::default());
        terminal::warn(&format!(
            "the package uses the standard streams; for NAME.in and NAME.out, write a {CONTEST_FILE} with named_files = true"
        ));
    }
    let set = ProblemSet { problems: &problems, contest: targets.contest.as_ref() };
    format.check_bundle(set)?;
    let runners = problems.iter().map(|it| arguments.runner.runner_for(it)).collect::<Result<Vec<_>>>()?;
    if !arguments.check_only {
        let outputs = [("--out", &*arguments.out)];
        targets.check_outputs(&outputs)?;
        problems.iter().zip(&runners).try_for_each(|(it, runner)| it.check_outputs(runner, &outputs))?;
    }
    let (mut built, mut packages, mut summaries) = (Vec::new(), Vec::new(), Vec::new());
    for (problem, runner) in problems.iter().zip(&runners) {
        let jury = Jury::new(problem, runner)?;
        let bar = terminal::progress(&problem.name, problem.tests.len());
        let mut tests = tests_of(&jury, arguments.seed.of(problem), &|| bar.inc(1))?;
        let answers = export::replace_rejected_answers(&jury, &mut tests)?;
        let mut summary =
            ExportSummary { problem: problem.name.clone(), tests: tests.len(), ..Default::default() };
        if !arguments.check_only {
            let language = targets.language_for(problem, arguments.language.as_deref()).map(str::to_owned);
            let options = Options { language, ship_checker: arguments.ship_checker };
            let package = export::export(format, &jury, &tests, &options)?;
            summary.notes = [&answers.notes[..], &package.notes].concat();
            summary.steps = [&answers.steps[..], &package.steps].concat();
            summary.unjudged.clone_from(&package.unjudged);
            packages.push(package);
        }
        summaries.push(summary);
        built.push((jury, tests));
    }
    let mut steps = Vec::new();
    if !arguments.check_only {
        steps.extend(destination.write(format, &format.bundle(set, &packages)?)?);
        steps.extend(format.upload_steps(set));
    }
    let package = (arguments.check || arguments.check_only).then(|| destination.unpack()).transpose()?;
    for (index, ((jury, tests), summary)) in built.iter().zip(&mut summaries).enumerate() {
        if let Some(package) = &package {
            let label = format!("checking {}", summary.problem);
            let bar = terminal::progress(&label, jury.problem.submissions.len());
            summary.check = Some(export::check(format, package, (set, index), jury, tests, &|| bar.inc(1))?);
        }
        if !arguments.skip_submissions {
            let (seed, spinner) = (arguments.seed.of(jury.problem), terminal::spinner(&summary.problem));
            let unjudged = summary.check.as_ref().map_or(&summary.unjudged, |check| &check.unjudged);
            let doing = |what: &str| spinner.set_message(what.to_owned());
            summary.expectations = export::expectations(jury, seed, tests, unjudged, &doing)?;
        }
    }
    report(&arguments, steps, &summaries)
}

fn report(arguments: &Arguments, steps: Vec<String>, summaries: &[ExportSummary]) -> Result<Exit> {
    let is_same = summaries.iter().flat_map(|it| &it.check).all(|report| report.differences.is_empty());
    let unexpected: usize = summaries.iter().map(|it| it.expectations.unexpected.len()).sum();
    let fails_expectations = unexpected > 0 && (arguments.check || arguments.check_only);
    let (format, path) = (arguments.format.name, arguments.out.display().to_string());
    if arguments.json {
        terminal::show_json(&json!({"format": format, "path": path, "steps": steps, "problems": summaries}))?;
    } else {
        let mut report: String = summaries.iter().map(ExportSummary::lines).collect();
        if !arguments.check_only {
            let advice = if !is_same {
                "Do not upload it, because it does not judge in the same way as Cairn.\n".to_owned()
            } else if fails_expectations {
                "Do not upload it until every submission gets its expected result.\n".to_owned()
            } else {
                remaining_steps(steps, summaries)
            };
            report += &format!("\nWrote {}. {advice}", printable(path.as_bytes()));
        }
        terminal::show(&report)?;
    }
    match unexpected {
        0 => {}
        1 => terminal::warn(&format!("1 submission does not get its expected result on the tests in {path}")),
        _ => terminal::warn(&format!(
            "{unexpected} submissions do not get their expected results on the tests in {path}"
        )),
    }
    Ok(Exit::well_if(is_same && !fails_expectations))
}

/// The steps for the whole package, and then each different step of its problems.
fn remaining_steps(mut steps: Vec<String>, summaries: &[ExportSummary]) -> String {
    let mut seen = HashSet::new();
    for step in summaries.iter().flat_map(|summary| &summary.steps).filter(|&step| seen.insert(step)) {
        let names =
            Vec::from_iter(summaries.iter().filter(|it| it.steps.contains(step)).map(|it| &*it.problem));
        steps.push(match names.len() {
            _ if summaries.len() == 1 => step.clone(),
            count if count == summaries.len() => format!("for each problem: {step}"),
            _ => format!("for {}: {step}", names.join(", ")),
        });
    }
    let line = |(number, step): (usize, String)| format!("  {number}. {}\n", printable(step.as_bytes()));
    format!("Next steps:\n{}", (1..).zip(steps).map(line).collect::<String>())
}

impl ExportSummary {
    fn lines(&self) -> String {
        let name = Paint::Strong.on(printable(self.problem.as_bytes()));
        let mut text = format!("{name}  {}\n", counted(self.tests, "test"));
        let mut line = |paint: Paint, label: &str, message: &str| {
            let message = printable_lines(message.trim_end().as_bytes()).replace('\n', "\n    ");
            text += &format!("  {} {message}\n", paint.on(label));
        };
        self.notes.iter().for_each(|note| line(Paint::Caution, "note:", note));
        let Expectations { unexpected, untried } = &self.expectations;
        untried.iter().for_each(|reason| line(Paint::Caution, "skipped:", reason));
        for finding in unexpected {
            line(Paint::Bad, "unexpected:", &format!("{}\nto fix: {}", finding.message, finding.remedy));
        }
        if let Some(report) = &self.check {
            report.skipped.iter().for_each(|reason| line(Paint::Caution, "skipped:", reason));
            report.differences.iter().for_each(|difference| line(Paint::Bad, "differs:", difference));
            if report.differences.is_empty() && unexpected.is_empty() {
                let count = counted(report.submissions.len(), "submission");
                line(Paint::Good, "checked:", &format!("the same tests, and the same verdicts for {count}"));
            }
        }
        text
    }
}
