//! Writes the pages of a marked contest. In a folder, it replaces and removes only pages that Cairn wrote.

use std::fs;
use std::io::Read;
use std::path::Path;

use super::problem::is_stdin;
use super::terminal::deliver;
use crate::error::{Error, Result};
use crate::marking::Ranking;
use crate::report::ranking::pages::{self, CONTESTANTS_FOLDER, MARKER};
use crate::text::Wording;

const INDEX: &str = "index.html";
/// The marker is in the head of a page, after the styles that all reports share.
const HEAD: u64 = 32 << 10;

/// A name such as `ranking.html` gets only the coach's page.
pub(super) fn is_one_page(path: &Path) -> bool {
    let is_html =
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
    is_stdin(path) || !path.is_dir() && (is_html || path.starts_with("/dev"))
}

fn is_own_page(file: &Path) -> bool {
    let mut head = Vec::new();
    let read =
        file.is_file() && fs::File::open(file).and_then(|it| it.take(HEAD).read_to_end(&mut head)).is_ok();
    read && memchr::memmem::find(&head, MARKER.as_bytes()).is_some()
}

fn require_replaceable(file: &Path) -> Result<()> {
    if file.symlink_metadata().is_ok() && (file.is_symlink() || !is_own_page(file)) {
        return Err(Error::tool(format!(
            "--html would overwrite {}, which is not a page of results",
            file.display()
        ))
        .help("choose another folder for --html"));
    }
    Ok(())
}

/// Call this before the long work.
pub(super) fn check(path: &Path) -> Result<()> {
    match is_one_page(path) {
        true => Ok(()),
        false if path.exists() && !path.is_dir() => {
            Err(Error::tool(format!("{} is not a folder", path.display())).help(
                "give --html a folder for all pages, or a name that ends in .html for the ranking alone",
            ))
        }
        false => require_replaceable(&path.join(INDEX)),
    }
}

pub(super) fn write(path: &Path, ranking: &Ranking, wording: Wording) -> Result<()> {
    if is_one_page(path) {
        return deliver(path, &pages::coach(ranking, wording, &[])?);
    }
    let (names, folder) = (pages::file_names(ranking), path.join(CONTESTANTS_FOLDER));
    check(path)?;
    names.iter().try_for_each(|name| require_replaceable(&folder.join(name)))?;
    // The page of a contestant who was removed or renamed must not be handed out.
    let known = std::collections::HashSet::<_>::from_iter(names.iter().map(std::ffi::OsStr::new));
    for old in fs::read_dir(&folder).into_iter().flatten().flatten() {
        if !known.contains(&*old.file_name()) && is_own_page(&old.path()) {
            fs::remove_file(old.path()).map_err(Error::io("remove", &old.path()))?;
        }
    }
    for (row, name) in ranking.ranking.iter().zip(&names) {
        deliver(&folder.join(name), &pages::contestant(ranking, wording, row)?)?;
    }
    deliver(&path.join(INDEX), &pages::coach(ranking, wording, &names)?)
}
