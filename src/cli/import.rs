//! `cairn import`: converts another judge's package to a problem folder.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::flags::{PackageFlags, RunnerFlags};
use super::{Exit, terminal};
use crate::error::{Error, Result};
use crate::import::import;
use crate::jury::Jury;
use crate::problem::SETTINGS_FILE;
use crate::text::{counted, printable, typed_word};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn import 'guess-array-1$linux.zip' --out guess-array
  cairn import saved-tests --time-limit 2s --checker 'float 1e-6' --out circles")]
pub(super) struct Arguments {
    /// A folder or zip with plain tests, or with a package of Cairn, ICPC, Polygon, Hydro, Lemon, CMS, Luogu, DMOJ, UOJ or SYZOJ
    path: String,
    /// The folder to create, which must not exist; by default it has the problem's name
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    package: PackageFlags,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let problem = super::problem::with_plain_groups(arguments.package.open(&arguments.path)?, "import")?;
    if problem.folder.file(SETTINGS_FILE)?.is_some() {
        return Err(Error::tool(format!("{} is already in Cairn's own format", arguments.path))
            .help("use it as it is, or copy it with `cairn new NAME --from PROBLEM`"));
    }
    // Polygon names its zips as in `a-plus-b-7$linux`.
    let name = problem.name.split('$').find(|part| !part.is_empty()).unwrap_or("problem");
    let is_the_package =
        Path::new(name).canonicalize().ok() == Path::new(&arguments.path).canonicalize().ok();
    let folder = arguments
        .out
        .unwrap_or_else(|| if is_the_package { format!("{name}-imported") } else { name.to_owned() }.into());
    let problem = super::problem::with_time_limit(problem, &arguments.runner)?;
    let runner = arguments.runner.runner_for(&problem)?;
    let left_behind = import(&Jury::new(&problem, &runner)?, &folder)?;
    let (shown, tests, submissions) =
        (folder.display().to_string(), problem.tests.len(), problem.submissions.len());
    if arguments.json {
        let warnings = &problem.warnings;
        terminal::show_json(&json!({
            "path": shown, "tests": tests, "submissions": submissions, "left_behind": left_behind, "warnings": warnings,
        }))?;
        return Ok(Exit::Well);
    }
    if !left_behind.is_empty() {
        terminal::warn(&format!(
            "unused programs and statements that are not Markdown were not copied: {}",
            left_behind.join(" ")
        ));
    }
    let (tests, submissions) = (counted(tests, "test"), counted(submissions, "submission"));
    let (path, word) = (printable(shown.as_bytes()), printable(typed_word(&shown).as_bytes()));
    terminal::show(&format!("{path}: {tests}, {submissions}\nnext: cairn judge {word} SOLUTION\n"))?;
    Ok(Exit::Well)
}
