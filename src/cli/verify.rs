//! `cairn verify`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::flags::{PackageFlags, RunnerFlags};
use super::reports::deliver;
use super::{Exit, problem, terminal};
use crate::audit::verify::{Options, Verification, verify};
use crate::builtin::REGISTRY;
use crate::error::{Error, Result};
use crate::judge::Explained;
use crate::jury::Jury;
use crate::report::verify::{html, text};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn verify                              the problem you stand in, else all built-ins
  cairn verify my-problem --html audit.html
  cairn verify stone-game --deep

Exit codes: 0 ready, even with warnings; 1 not ready; 3 one of the problem's own programs fails.")]
pub(super) struct Arguments {
    /// A built-in's name or a problem's path
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Hold a built-in's formula to a search of many more games
    #[arg(long)]
    deep: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a self-contained page, to FILE or else to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,
    #[command(flatten)]
    package: PackageFlags,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub(super) fn run(mut arguments: Arguments) -> Result<Exit> {
    // In `--html my-problem` the problem is no place for a page.
    if let Some(file) = &mut arguments.html
        && (file.is_dir()
            || file.extension().is_some_and(|ending| ending == "zip" || ending == "toml")
            || REGISTRY.find(&file.to_string_lossy()).is_ok())
    {
        arguments.problems.insert(0, std::mem::replace(file, "-".into()).display().to_string());
    }
    let page_on_stdout = arguments.html.as_deref().is_some_and(problem::is_stdin);
    if page_on_stdout && arguments.json {
        return Err(Error::tool("only one report can go to standard output")
            .help("give the page a file, as in --html page.html"));
    }
    let explained = if arguments.html.is_some() { Explained::All } else { Explained::None };
    let mut verifications = Vec::new();
    for problem in &arguments.package.open_all(&arguments.problems)? {
        let runner = arguments.runner.runner_for(problem)?;
        let spinner = terminal::spinner(&problem.name);
        let doing = |what: &str| spinner.set_message(what.to_owned());
        let verification =
            verify(&Jury::new(problem, &runner)?, Options { deep: arguments.deep, explained }, &doing)?;
        drop(spinner);
        if !arguments.json && !page_on_stdout {
            let gap = if verifications.is_empty() { "" } else { "\n" };
            terminal::show(&format!("{gap}{}", text(&verification)))?;
        }
        verifications.push(verification);
    }
    if arguments.json {
        terminal::show_json(&json!({ "problems": verifications }))?;
    }
    if let Some(file) = &arguments.html {
        deliver(file, &html(&verifications))?;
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
