//! `cairn new`: creates a problem folder from the template, or as a copy of another problem.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::flags::RunnerFlags;
use super::{Exit, problem, terminal};
use crate::error::{Error, Result};
use crate::files::{Blob, Draft};
use crate::problem::template::{SOLUTIONS, copy_of, template};
use crate::text::{printable, shell_word};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn new array-sum
  cairn new my-nim --from spring-nim")]
pub(super) struct Arguments {
    /// The folder to create
    name: PathBuf,
    /// Copy this problem instead of using the template
    #[arg(long, value_name = "PROBLEM")]
    from: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Arguments { name: folder, from, json }: Arguments) -> Result<Exit> {
    let files = match from {
        Some(address) => copy_of(&problem::open(&address)?)?,
        None => template_for(&folder)?,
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
        let address = printable(shell_word(&folder.to_string_lossy()).as_bytes());
        terminal::show(&format!(
            "Created {address}. Write input.spec and the solution in submissions/accepted/, then run:\n  \
             cairn plan {address}\n  cairn build {address}\n  cairn verify {address}\n"
        ))?;
    }
    Ok(Exit::Well)
}

/// The template, with its solution in the first language that this machine can run.
fn template_for(folder: &Path) -> Result<Vec<(String, Blob)>> {
    let runner = RunnerFlags::default().runner(Vec::new())?;
    let solution = SOLUTIONS.into_iter().find(|(name, _)| runner.has_tools_for(name)).unwrap_or(SOLUTIONS[0]);
    Ok(template(&folder.file_name().unwrap_or_default().to_string_lossy(), solution))
}
