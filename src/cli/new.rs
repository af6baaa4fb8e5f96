//! `cairn new`: creates a problem folder from the template, or as a copy of another problem.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::flags::RunnerFlags;
use super::{Exit, problem, terminal};
use crate::builtin::REGISTRY;
use crate::error::{Error, Result};
use crate::files::{Blob, Draft};
use crate::problem::contest::{Around, Contest};
use crate::problem::template::{LANGUAGES, Parts, copy_of, template};
use crate::run::Source;
use crate::text::{printable, typed_word};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn new array-sum
  cairn new any-path --output-spec
  cairn new my-nim --from spring-nim")]
pub(super) struct Arguments {
    /// The folder to create
    name: PathBuf,
    /// Copy this problem instead of using the template
    #[arg(long, value_name = "PROBLEM", conflicts_with_all = ["output_spec", "checker", "validator", "interactor"])]
    from: Option<String>,
    /// Start with an output spec, for a problem with several right answers
    #[arg(long)]
    output_spec: bool,
    /// Start with a testlib checker
    #[arg(long)]
    checker: bool,
    /// Start with a validator program, for rules that the input spec cannot state
    #[arg(long)]
    validator: bool,
    /// Start with an interactor
    #[arg(long, conflicts_with_all = ["output_spec", "checker"])]
    interactor: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { name: folder, from, output_spec, checker, validator, interactor, json } = arguments;
    let contest = Contest::around(&folder, REGISTRY).unwrap_or_else(|error| {
        terminal::warn(&format!(
            "the new problem has its own limits, because the contest cannot be read:\n{error}"
        ));
        None
    });
    let contest = contest.unwrap_or_default();
    let files = match from {
        Some(address) => copy_of(&problem::open(&address)?)?,
        None => template_for(&folder, Parts { output_spec, checker, validator, interactor }, &contest)?,
    };
    let draft = Draft::beside(&folder)?;
    if folder.is_file() || !draft.old_entries()?.is_empty() || crate::files::contains_current_dir(&folder) {
        return Err(Error::tool(format!("{} already exists", folder.display()))
            .help("choose another name; `cairn new` never overwrites files"));
    }
    files.iter().try_for_each(|(name, content)| draft.write(Path::new(name), content))?;
    draft.commit()?;

    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    if json {
        terminal::show_json(&json!({ "path": folder.to_string_lossy(), "files": names }))?;
    } else {
        let address = printable(typed_word(&folder.to_string_lossy()).as_bytes());
        let parts = [
            (output_spec, ", output.spec"),
            (checker, ", checker.cpp"),
            (validator, ", validator.cpp"),
            (interactor, ", interactor.cpp"),
        ];
        let parts = String::from_iter(parts.iter().filter(|part| part.0).map(|part| part.1));
        let testlib = if checker {
            "The checker needs testlib.h, which Cairn does not include. Put it in this folder.\n"
        } else {
            ""
        };
        let to_list = contest.missing_entry.map(|entry| {
            format!(
                "To make it part of the contest, add \"{}\" to `problems` in contest.toml.\n",
                printable(entry.as_bytes())
            )
        });
        terminal::show(&format!(
            "Created {address}. Write input.spec{parts} and the solution in submissions/accepted/, then run:\n  \
             cairn plan {address}\n  cairn build {address}\n  cairn verify {address}\n{testlib}{}",
            to_list.unwrap_or_default()
        ))?;
    }
    Ok(Exit::Well)
}

/// The template, with its solution in the first language that this machine can run.
fn template_for(folder: &Path, parts: Parts, contest: &Around) -> Result<Vec<(String, Blob)>> {
    let runner = RunnerFlags::default().runner(Vec::new())?;
    let empty = |language| Source::in_memory(format!("solution.{language}"), Blob::new(vec![]));
    let language = LANGUAGES.iter().position(|language| runner.has_tools_for(&empty(language)));
    Ok(template(
        &folder.file_name().unwrap_or_default().to_string_lossy(),
        parts,
        language.unwrap_or(0),
        contest,
    ))
}
