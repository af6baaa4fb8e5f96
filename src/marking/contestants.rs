//! The contestants in a folder, and their files. Nothing in one contestant's folder can stop the others.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::is_junk;
use crate::text::{decode, natural_order};

/// Only this much of a folder is searched for near misses. The right places are always within it.
const MAX_DEPTH: usize = 6;
const MAX_FILES: usize = 5000;

pub(crate) struct Contestant {
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
}

/// A file or a link, with its name inside the contestant's folder.
pub(super) struct OwnFile {
    pub(super) name: String,
    pub(super) path: PathBuf,
}

/// A zip from another system may have unpacked to names in that system's encoding.
fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_str().map_or_else(|| decode(name.as_encoded_bytes()), str::to_owned)
}

fn entries(folder: &Path) -> std::io::Result<Vec<(String, PathBuf)>> {
    let named = fs::read_dir(folder)?.flatten().map(|entry| (name_of(&entry.path()), entry.path()));
    let mut entries = Vec::from_iter(named.filter(|(name, _)| !is_junk(name)));
    entries.sort_by(|a, b| natural_order(&a.0, &b.0));
    Ok(entries)
}

/// Each folder in one of these folders is a contestant. It also returns the files beside them.
pub(crate) fn find_contestants(folders: &[PathBuf]) -> Result<(Vec<Contestant>, Vec<PathBuf>)> {
    let (mut contestants, mut strays) = (Vec::new(), Vec::new());
    for folder in folders {
        for (name, path) in entries(folder).map_err(Error::io("read", folder))? {
            if path.is_dir() {
                contestants.push(Contestant { name, folder: path })
            } else {
                strays.push(path)
            }
        }
    }
    contestants.sort_by(|a, b| natural_order(&a.name, &b.name));
    // Two rooms may each have a contestant of the same name.
    for same in contestants.chunk_by_mut(|a, b| a.name == b.name).filter(|same| same.len() > 1) {
        same.iter_mut().for_each(|contestant| contestant.name = contestant.folder.display().to_string());
    }
    Ok((contestants, strays))
}

impl Contestant {
    pub(crate) fn of_folder(folder: &Path) -> Self {
        Self { name: name_of(&crate::files::real_path(folder)), folder: folder.to_owned() }
    }

    /// The files, the least deep first. Links to folders are not followed.
    pub(super) fn files(&self) -> Result<Vec<OwnFile>> {
        let top = entries(&self.folder).map_err(Error::io("read", &self.folder))?;
        let (mut files, mut pending) = (Vec::new(), VecDeque::from([(String::new(), top)]));
        while let Some((prefix, list)) = pending.pop_front() {
            for (name, path) in list {
                let (name, depth) = (format!("{prefix}{name}"), prefix.matches('/').count());
                if path.is_symlink() || !path.is_dir() {
                    files.push(OwnFile { name, path });
                } else if depth == 0 || depth < MAX_DEPTH && files.len() + pending.len() < MAX_FILES {
                    pending.extend(entries(&path).ok().map(|list| (format!("{name}/"), list)));
                }
            }
        }
        Ok(files)
    }
}
