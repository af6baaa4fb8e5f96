//! `cairn verify`: checks whether a problem is ready.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::flags::{PackageFlags, RunnerFlags, Seed};
use super::targets::Targets;
use super::terminal::deliver;
use super::{Exit, problem, terminal};
use crate::audit::verify::{Options, Verification, verify};
use crate::builtin::REGISTRY;
use crate::error::{Error, Result};
use crate::files::is_zip;
use crate::judge::Explained;
use crate::jury::Jury;
use crate::problem::is_settings_file;
use crate::report::verify::{Round, html, round_row, text};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn verify                              the problem or contest in this folder, or else all built-in problems
  cairn verify my-problem --html audit.html
  cairn verify stone-game --deep

Exit codes: 0 if it is ready (even with warnings), 1 if it is not, 3 if one of its own programs fails.")]
pub(super) struct Arguments {
    /// The name of a built-in problem, or the path of a problem or of a contest
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    seed: Seed,
    /// Give slow submissions the whole time limit on every test, and test a built-in formula on more positions
    #[arg(long)]
    deep: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the report as one HTML page, to FILE or else to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,
    #[command(flatten)]
    package: PackageFlags,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub(super) fn run(mut arguments: Arguments) -> Result<Exit> {
    // In `--html my-problem`, the argument is the problem and not the file for the page.
    if let Some(file) = &mut arguments.html
        && (file.is_dir()
            || is_zip(file)
            || file.extension().is_some_and(|it| it == "toml")
            || file.is_file()
                && file.file_name().is_some_and(|name| is_settings_file(&name.to_string_lossy()))
            || REGISTRY.find(&file.to_string_lossy()).is_ok())
    {
        arguments.problems.insert(0, std::mem::replace(file, "-".into()).display().to_string());
    }
    let page_on_stdout = arguments.html.as_deref().is_some_and(problem::is_stdin);
    if page_on_stdout && arguments.json {
        return Err(Error::tool("only one report can be written to standard output")
            .help("name a file for the page, for example --html page.html"));
    }
    let explained = if arguments.html.is_some() { Explained::All } else { Explained::None };
    let mut verifications = Vec::new();
    let targets = Targets::named_or_builtin(&arguments.problems, &arguments.package)?;
    let problems = match &targets.contest {
        Some(_) => targets.addresses.iter().map(|address| arguments.package.open(address)).collect(),
        None => Vec::from_iter(targets.open(&arguments.package)?.into_iter().map(Ok)),
    };
    let outputs =
        Vec::from_iter(arguments.html.as_deref().filter(|_| !page_on_stdout).map(|it| ("--html", it)));
    targets.check_outputs(&outputs)?;
    let mut prepared = Vec::new();
    for problem in problems {
        prepared.push(match problem {
            Ok(problem) => {
                let problem = problem::with_time_limit(problem, &arguments.runner)?;
                let runner = arguments.runner.runner_for(&problem)?;
                problem.check_outputs(&runner, &outputs).map(|()| Ok((problem, runner)))?
            }
            Err(error) => Err(error),
        });
    }
    let (mut round, entries) = (Vec::new(), targets.contest.as_ref().map_or(&[][..], |it| &it.entries));
    for (index, prepared) in prepared.iter().enumerate() {
        let verification = match prepared {
            Ok((problem, runner)) => {
                let options = Options { seed: arguments.seed.of(problem), deep: arguments.deep, explained };
                let spinner = terminal::spinner(&problem.name);
                verify(&Jury::new(problem, runner)?, options, &|what| spinner.set_message(what.to_owned()))?
            }
            Err(error) => Verification::unreadable(&entries[index].name, error.clone())?,
        };
        let problem = prepared.as_ref().ok().map(|(problem, _)| problem);
        round.extend(entries.get(index).map(|entry| round_row(&entry.label, problem, &verification)));
        if !arguments.json && !page_on_stdout {
            let gap = if verifications.is_empty() { "" } else { "\n" };
            terminal::show(&format!("{gap}{}", text(&verification)))?;
        }
        verifications.push(verification);
    }
    let round = targets.contest.as_ref().map(|contest| Round { title: &contest.title, rows: round });
    if arguments.json {
        let mut json = json!({ "problems": verifications });
        if let Some(contest) = &targets.contest {
            let (labels, ready) =
                (entries.iter().map(|entry| &entry.label), verifications.iter().all(|it| it.ready));
            json["contest"] = json!({"name": contest.name, "title": contest.title, "labels": Vec::from_iter(labels), "ready": ready});
        }
        terminal::show_json(&json)?;
    } else if let Some(round) = round.as_ref().filter(|_| !page_on_stdout) {
        terminal::show(&round.text())?;
    }
    if let Some(file) = &arguments.html {
        deliver(file, &html(round.as_ref(), &verifications))?;
    }
    Ok(verifications.iter().map(exit).max().unwrap_or(Exit::Well))
}

fn exit(verification: &Verification) -> Exit {
    if verification.findings().any(|finding| finding.breaks_problem) {
        Exit::ProblemBroken
    } else {
        Exit::well_if(verification.ready)
    }
}
