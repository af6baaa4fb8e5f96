//! Replaces the previous package in one step. The previous manifest says which files Cairn wrote,
//! and every other file is kept.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::BuiltTest;
use crate::error::{Error, Result};
use crate::files::{Blob, Draft, contains_current_dir};
use crate::problem::SETTINGS_FILE;
use crate::problem::manifest::{MANIFEST_FILE, Manifest};

/// Returns the files in the test folders that are not part of the package.
pub(crate) fn write_package(
    folder: &Path,
    manifest: &Manifest,
    tests: &[BuiltTest],
    programs: &[Blob],
) -> Result<Vec<PathBuf>> {
    check_destination(folder)?;
    let draft = Draft::beside(folder)?;
    let existing = |name: &Path| Blob::file(folder.join(name)).ok();
    let previous = existing(Path::new(MANIFEST_FILE))
        .and_then(|file| serde_json::from_str::<Manifest>(&file.text().ok()?).ok());
    let ours: HashMap<&Path, &str> = previous
        .iter()
        .flat_map(Manifest::all_files)
        .map(|file| (Path::new(&file.path), file.sha256.as_str()))
        .collect();

    let listing = Blob::new(
        (serde_json::to_string_pretty(manifest).map_err(std::io::Error::from)? + "\n").into_bytes(),
    );
    let contents = tests.iter().flat_map(|built| [&built.test.input, &built.test.answer]);
    let mut missing: HashMap<&Path, &Blob> =
        manifest.all_files().map(|file| Path::new(&file.path)).zip(contents.chain(programs)).collect();
    missing.insert(Path::new(MANIFEST_FILE), &listing);

    let (mut kept, mut unlisted, mut stale) = (Vec::new(), Vec::new(), false);
    for name in draft.old_entries()? {
        let digest = || existing(&name).and_then(|file| file.digest().ok());
        let is_ours =
            ours.contains_key(name.as_path()) || previous.is_some() && name == Path::new(MANIFEST_FILE);
        match missing.get(name.as_path()) {
            Some(wanted) if digest() == Some(wanted.digest()?) => drop(missing.remove(name.as_path())),
            Some(_) if is_ours => continue,
            Some(_) => {
                return Err(Error::tool(format!(
                    "{} already exists, and the manifest does not list it as a file that Cairn wrote",
                    folder.join(name).display()
                ))
                .help("move it somewhere else, or choose another folder with --out"));
            }
            // An old test is removed, unless somebody has edited it.
            None if is_ours && digest().is_some_and(|digest| ours[name.as_path()] == digest.to_string()) => {
                stale = true;
                continue;
            }
            None if name.extension().is_some_and(|ending| ending == "in")
                && (name.starts_with("secret") || name.starts_with("sample")) =>
            {
                unlisted.push(folder.join(&name));
            }
            None => {}
        }
        kept.push(name);
    }
    if stale || !missing.is_empty() {
        kept.iter().try_for_each(|name| draft.keep(name))?;
        missing.iter().try_for_each(|(name, content)| draft.write(name, content))?;
        draft.commit()?;
    }
    Ok(unlisted)
}

/// The whole folder is replaced, so it must not be a problem folder or contain the current directory.
fn check_destination(folder: &Path) -> Result<()> {
    let Ok(whole) = folder.canonicalize() else { return Ok(()) };
    let reason = if !whole.is_dir() {
        "it is a file"
    } else if whole.join(SETTINGS_FILE).exists() {
        "it is a problem folder"
    } else if contains_current_dir(&whole) {
        "it is the current directory, or contains it"
    } else {
        return Ok(());
    };
    Err(Error::tool(format!("cannot write a package to {}: {reason}", folder.display()))
        .help("choose another folder with --out"))
}
