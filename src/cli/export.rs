//! `cairn export`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::flags::{PackageFlags, RunnerFlags, Seed};
use super::{Exit, terminal};
use crate::build::tests_of;
use crate::error::Result;
use crate::export::{self, Checked, Destination, Format, Options};
use crate::jury::Jury;
use crate::text::{Paint, counted, printable, printable_lines};

#[derive(Args)]
#[command(after_help = "Formats:
  icpc      the problem package format 2025-09     qduoj  QDUOJ
  domjudge  DOMjudge and Kattis                    luogu  Luogu
  hydro     Hydro                                  dmoj   DMOJ
  fps       HUSTOJ's XML                           plain  numbered .in and .out files

Examples:
  cairn export public-sale --format hydro --out sale.zip
  cairn export my-problem --format domjudge --out mine.zip --check
  cairn export stone-game brave-game --format fps --out games.xml --language zh --seed final")]
pub(super) struct Arguments {
    /// A built-in's name or a problem's path; several make one bundle
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<String>,
    /// One of the formats below
    #[arg(long, value_name = "F")]
    format: String,
    /// A .zip or .xml file, or else a folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    seed: Seed,
    /// The statement to put first, or alone where the judge takes one [default: en]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Ship Cairn's checker even where the judge's own comparison would do
    #[arg(long)]
    ship_checker: bool,
    /// Then judge the problem's submissions by the package, and compare the verdicts with Cairn's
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

#[derive(Default, Serialize)]
struct Summary {
    problem: String,
    tests: usize,
    notes: Vec<String>,
    steps: Vec<String>,
    check: Option<Checked>,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let format = Format::named(&arguments.format)?;
    let destination = Destination::new(&arguments.out, format)?;
    let problems = arguments
        .problems
        .iter()
        .map(|address| arguments.package.open(address))
        .collect::<Result<Vec<_>>>()?;
    format.admit(&problems)?;
    let runners =
        problems.iter().map(|problem| arguments.runner.runner_for(problem)).collect::<Result<Vec<_>>>()?;
    let options = Options { language: arguments.language.clone(), ship_checker: arguments.ship_checker };
    let (mut built, mut packages, mut summaries) = (Vec::new(), Vec::new(), Vec::new());
    for (problem, runner) in problems.iter().zip(&runners) {
        let jury = Jury::new(problem, runner)?;
        let bar = terminal::progress(&problem.name, problem.tests.len());
        let tests = tests_of(&jury, &arguments.seed.seed, &|| bar.inc(1))?;
        let mut summary = Summary { problem: problem.name.clone(), tests: tests.len(), ..Summary::default() };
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
        steps.push(format.upload.to_owned());
    }
    if arguments.check || arguments.check_only {
        let package = destination.unpack()?;
        for (index, ((jury, tests), summary)) in built.iter().zip(&mut summaries).enumerate() {
            let bar =
                terminal::progress(&format!("checking {}", summary.problem), jury.problem.submissions.len());
            summary.check =
                Some(export::check(format, &package, (&problems, index), jury, tests, &|| bar.inc(1))?);
        }
    }
    let well =
        summaries.iter().flat_map(|summary| &summary.check).all(|checked| checked.differences.is_empty());
    let path = arguments.out.display().to_string();
    if arguments.json {
        terminal::show_json(
            &json!({"format": format.name, "path": path, "steps": steps, "problems": summaries}),
        )?;
    } else {
        let mut report: String = summaries.iter().map(Summary::lines).collect();
        if !arguments.check_only {
            report += &format!("\nWrote {}. ", printable(path.as_bytes()));
            report += &if well {
                left_to_do(steps, &summaries)
            } else {
                "Do not upload it: it judges differently.\n".to_owned()
            };
        }
        terminal::show(&report)?;
    }
    Ok(Exit::well_if(well))
}

fn left_to_do(mut steps: Vec<String>, summaries: &[Summary]) -> String {
    let mut own: Vec<(&String, Vec<&str>)> = Vec::new();
    for summary in summaries {
        for step in &summary.steps {
            match own.iter_mut().find(|(known, _)| *known == step) {
                Some((_, problems)) => problems.push(&summary.problem),
                None => own.push((step, vec![&summary.problem])),
            }
        }
    }
    let for_whom = |problems: &[&str]| match problems.len() {
        _ if summaries.len() == 1 => String::new(),
        count if count == summaries.len() => "for each problem: ".to_owned(),
        _ => format!("for {}: ", problems.join(", ")),
    };
    steps.extend(own.iter().map(|(step, problems)| for_whom(problems) + step));
    let lines =
        (1..).zip(steps).map(|(number, step)| format!("  {number}. {}\n", printable(step.as_bytes())));
    format!("Left to do:\n{}", lines.collect::<String>())
}

impl Summary {
    fn lines(&self) -> String {
        let mut text = format!(
            "{}  {}\n",
            Paint::Strong.on(printable(self.problem.as_bytes())),
            counted(self.tests, "test")
        );
        let mut line = |paint: Paint, label: &str, words: &str| {
            text += &format!(
                "  {} {}\n",
                paint.on(label),
                printable_lines(words.trim_end().as_bytes()).replace('\n', "\n    ")
            );
        };
        self.notes.iter().for_each(|note| line(Paint::Caution, "note:", note));
        if let Some(checked) = &self.check {
            checked.skipped.iter().for_each(|reason| line(Paint::Caution, "not tried:", reason));
            checked.differences.iter().for_each(|difference| line(Paint::Bad, "differs:", difference));
            if checked.differences.is_empty() {
                let submissions = counted(checked.submissions.len(), "submission");
                line(
                    Paint::Good,
                    "checked:",
                    &format!("the same tests, and the same verdicts for {submissions}"),
                );
            }
        }
        text
    }
}
