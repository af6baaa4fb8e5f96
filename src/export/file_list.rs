//! The list of the files that an export wrote into a folder. It lets the next export tell them from the
//! user's own files.
//!
//! It is a hidden file beside the folder, because problemtools and Luogu reject a package with an extra file.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::{Blob, Digest, cache_folder, write_atomically};

const HEADER: &str = "# `cairn export` wrote these files, and may replace them while they are unchanged.";

/// Each line is the digest of a file, a space and its name.
#[derive(Default)]
pub(super) struct FileList(BTreeSet<String>);

fn list_path(folder: &Path) -> PathBuf {
    folder.with_file_name(format!(".{}.cairn-export", folder.file_name().unwrap_or_default().display()))
}

fn line(name: &Path, content: &Blob) -> Result<String> {
    Ok(format!("{} {}", content.digest()?, name.display()).replace('\\', "/"))
}

impl FileList {
    /// `folder` is a real path. The list is empty if no export has written that folder.
    pub(super) fn of(folder: &Path) -> Result<Self> {
        let path = list_path(folder);
        let text = if path.exists() {
            let text = Blob::file(&path)?.load().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())?;
            text.strip_prefix(HEADER).map(str::to_owned).ok_or_else(|| {
                Error::tool(format!("{} is not a list of exported files", path.display()))
                    .help("move it, or choose another --out")
            })?
        } else {
            // The first release kept the list in the cache.
            let name = Digest::of(folder.as_os_str().as_encoded_bytes()).to_string();
            fs::read_to_string(cache_folder().join("exports").join(name)).unwrap_or_default()
        };
        Ok(Self(text.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()))
    }

    pub(super) fn add(&mut self, name: &Path, content: &Blob) -> Result<()> {
        line(name, content).map(|line| _ = self.0.insert(line))
    }

    pub(super) fn contains(&self, name: &Path, content: &Blob) -> Result<bool> {
        Ok(self.0.contains(&line(name, content)?))
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        Self(&self.0 | &other.0)
    }

    pub(super) fn store(&self, folder: &Path) -> Result<()> {
        let text = self.0.iter().fold(format!("{HEADER}\n"), |text, line| text + line + "\n");
        write_atomically(&list_path(folder), text.as_bytes())
    }
}
