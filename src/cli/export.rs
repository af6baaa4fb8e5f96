//! `cairn export` writes a package for another judge, and can check it.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::json;

use super::flags::{PackageFlags, RunnerFlags, Seed};
use super::{Exit, terminal};
use crate::build::tests_of;
use crate::error::Result;
use crate::export::{self, CheckReport, Destination, FORMATS, Format, Options};
use crate::jury::Jury;
use crate::text::{Paint, counted, printable, printable_lines};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn export public-sale --format hydro --out sale.zip
  cairn export my-problem --format domjudge --out mine.zip --check
  cairn export stone-game brave-game --format fps --out games.xml --language zh --seed final")]
pub(super) struct Arguments {
    /// The name of a built-in problem or the path of a problem; several problems go into one package
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<String>,
    /// The format of the package
    #[arg(long, value_name = "F", ignore_case = true)]
    format: &'static Format,
    /// The .zip or .xml file to write; any other name is a folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    seed: Seed,
    /// The language of the first statement, or of the only one if the judge supports only one [default: en]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Include Cairn's checker even if the judge's own comparison could replace it
    #[arg(long)]
    ship_checker: bool,
    /// Also judge the problem's submissions with the package, and compare the verdicts with Cairn's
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
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let (format, addresses) = (arguments.format, arguments.problems.iter());
    let destination = Destination::new(&arguments.out, format)?;
    let problems = addresses.map(|address| arguments.package.open(address)).collect::<Result<Vec<_>>>()?;
    format.check_bundle(&problems)?;
    let runners = problems.iter().map(|it| arguments.runner.runner_for(it)).collect::<Result<Vec<_>>>()?;
    let options = Options { language: arguments.language.clone(), ship_checker: arguments.ship_checker };
    let (mut built, mut packages, mut summaries) = (Vec::new(), Vec::new(), Vec::new());
    for (problem, runner) in problems.iter().zip(&runners) {
        let jury = Jury::new(problem, runner)?;
        let bar = terminal::progress(&problem.name, problem.tests.len());
        let tests = tests_of(&jury, arguments.seed.of(problem), &|| bar.inc(1))?;
        let mut summary =
            ExportSummary { problem: problem.name.clone(), tests: tests.len(), ..Default::default() };
        if !arguments.check_only {
            let package = export::export(format, &jury, &tests, &options)?;
            (summary.notes, summary.steps) = (package.notes.clone(), package.steps.clone());
            packages.push(package);
        }
        summaries.push(summary);
        built.push((jury, tests));
    }
    let mut steps = Vec::new();
    if !arguments.check_only {
        steps = destination.write(format, &format.bundle(&problems, &packages)?)?;
    }
    if arguments.check || arguments.check_only {
        let package = destination.unpack()?;
        for (index, ((jury, tests), summary)) in built.iter().zip(&mut summaries).enumerate() {
            let label = format!("checking {}", summary.problem);
            let (bar, position) =
                (terminal::progress(&label, jury.problem.submissions.len()), (&*problems, index));
            summary.check = Some(export::check(format, &package, position, jury, tests, &|| bar.inc(1))?);
        }
    }
    let is_same = summaries.iter().flat_map(|it| &it.check).all(|report| report.differences.is_empty());
    let path = arguments.out.display().to_string();
    if arguments.json {
        let report = json!({"format": format.name, "path": path, "steps": steps, "problems": summaries});
        terminal::show_json(&report)?;
    } else {
        let mut report: String = summaries.iter().map(ExportSummary::lines).collect();
        if !arguments.check_only {
            let warning = "Do not upload it, because it does not judge in the same way as Cairn.\n";
            let advice = if is_same { remaining_steps(steps, &summaries) } else { warning.to_owned() };
            report += &format!("\nWrote {}. {advice}", printable(path.as_bytes()));
        }
        terminal::show(&report)?;
    }
    Ok(Exit::well_if(is_same))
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
        if let Some(report) = &self.check {
            report.skipped.iter().for_each(|reason| line(Paint::Caution, "skipped:", reason));
            report.differences.iter().for_each(|difference| line(Paint::Bad, "differs:", difference));
            if report.differences.is_empty() {
                let count = counted(report.submissions.len(), "submission");
                line(Paint::Good, "checked:", &format!("the same tests, and the same verdicts for {count}"));
            }
        }
        text
    }
}
