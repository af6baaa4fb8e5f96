//! `tests.lock`: the SHA-256 of each input and answer with the problem's own seed, in the format of `sha256sum`.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::problem::manifest::Manifest;

pub(crate) const LOCK_FILE: &str = "tests.lock";

pub(crate) fn lock_text(manifest: &Manifest) -> String {
    let lines = manifest.files().map(|file| format!("{}  {}\n", file.sha256, file.path));
    "# Written by `cairn build --update-lock`.\n".to_owned() + &lines.collect::<String>()
}

/// How the tests differ from the problem's lock, a line for each file; `None` if it has no lock.
pub(crate) fn lock_differences(problem: &Problem, manifest: &Manifest) -> Result<Option<Vec<String>>> {
    let Some(file) = problem.folder.file(LOCK_FILE)? else { return Ok(None) };
    let text = file.text()?;
    let mut locked = BTreeMap::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((digest, path)) = line.split_once([' ', '\t']).filter(|(digest, _)| digest.len() == 64)
        else {
            return Err(Error::problem("expected a SHA-256 digest and a file name")
                .at_offset(&text, line.as_ptr().addr() - text.as_ptr().addr())
                .in_file(problem.folder.shown(LOCK_FILE))
                .help(format!("write a new one with `{} --update-lock`", problem.command("build"))));
        };
        locked.insert(path.trim(), digest);
    }
    let mut differences = Vec::new();
    for file in manifest.files() {
        match locked.remove(file.path.as_str()) {
            Some(digest) if digest.eq_ignore_ascii_case(&file.sha256) => {}
            Some(_) => differences.push(format!("{} has changed", file.path)),
            None => differences.push(format!("{} is new", file.path)),
        }
    }
    differences.extend(locked.keys().map(|path| format!("{path} no longer exists")));
    Ok(Some(differences))
}
