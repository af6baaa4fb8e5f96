//! Pairs the files of two folders of outputs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

const MAX_DEPTH: usize = 32;
/// Two files form a pair if their names differ only in these extensions.
const OUTPUT_EXTENSIONS: [&str; 3] = ["ans", "out", "a"];

/// Returns the expected and the actual path of each pair, with `None` for a missing file. Files are paired by
/// their relative paths, and `1.ans` also matches `1.out`. Hidden files are skipped. Inputs (`.in`) are
/// skipped if only one of the folders has any.
pub(crate) fn pair_files(expected: &Path, actual: &Path) -> Result<Vec<[Option<PathBuf>; 2]>> {
    let (mut wanted, mut found) = (BTreeSet::new(), BTreeSet::new());
    list(expected, Path::new(""), &mut wanted)?;
    list(actual, Path::new(""), &mut found)?;
    let is_input = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "in");
    if wanted.iter().any(is_input) != found.iter().any(is_input) {
        wanted.retain(|path| !is_input(path));
        found.retain(|path| !is_input(path));
    }
    let mut entries = Vec::new();
    for path in &wanted {
        let is_output =
            path.extension().is_some_and(|own| OUTPUT_EXTENSIONS.iter().any(|known| own == *known));
        let others = OUTPUT_EXTENSIONS.map(|extension| path.with_extension(extension));
        let others = others.iter().filter(|&other| is_output && !wanted.contains(other));
        let partner = std::iter::once(path).chain(others).find_map(|name| found.take(name));
        entries.push([Some(expected.join(path)), partner.map(|name| actual.join(name))]);
    }
    entries.extend(found.into_iter().map(|name| [None, Some(actual.join(name))]));
    Ok(entries)
}

fn list(root: &Path, within: &Path, files: &mut BTreeSet<PathBuf>) -> Result<()> {
    let folder = root.join(within);
    if within.components().count() > MAX_DEPTH {
        return Err(Error::tool(format!("{} has more than {MAX_DEPTH} levels of folders", root.display()))
            .help("look for a symbolic link that forms a loop"));
    }
    for entry in fs::read_dir(&folder).map_err(Error::io("read", &folder))? {
        let name = entry.map_err(Error::io("read", &folder))?.file_name();
        if name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" {
            continue;
        }
        if folder.join(&name).is_dir() {
            list(root, &within.join(name), files)?;
        } else {
            files.insert(within.join(name));
        }
    }
    Ok(())
}
