//! Replacing a whole folder in one step, so that a reader or a crash sees the old one or the new.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{Blob, TEMPORARY_PREFIX};
use crate::error::{Error, Result};

/// The next state of a folder, made beside it. Dropping it leaves the folder as it was.
pub(crate) struct Draft {
    target: PathBuf,
    path: PathBuf,
    /// Holds other Cairn processes back, where the file system has locks.
    _turn: Option<File>,
}

/// Whether the working folder lies in `folder`. Replacing it would pull a shell's floor away.
pub(crate) fn is_underfoot(folder: &Path) -> bool {
    matches!((Path::new(".").canonicalize(), folder.canonicalize()), (Ok(here), Ok(whole)) if here.starts_with(&whole))
}

impl Draft {
    /// Waits for any other draft in the same parent folder, and clears what a killed one left.
    pub(crate) fn beside(target: &Path) -> Result<Self> {
        let failed = |cause| Error::io("write", target)(cause);
        let target = fs::canonicalize(target).or_else(|_| std::path::absolute(target)).map_err(failed)?;
        let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(failed(io::ErrorKind::InvalidInput.into()));
        };
        fs::create_dir_all(parent).map_err(failed)?;
        let parent = &fs::canonicalize(parent).map_err(failed)?;
        let turn = File::open(parent).ok().filter(|folder| folder.lock().is_ok());
        let path = parent.join(format!("{TEMPORARY_PREFIX}{}", name.display()));
        let draft = Self { target: parent.join(name), path, _turn: turn };
        if !draft.target.exists() && draft.aside().exists() {
            fs::rename(draft.aside(), &draft.target).map_err(failed)?;
        }
        draft.clear();
        Ok(draft)
    }

    /// Where the next state is made, for those who write its files themselves.
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The folder's real path, whether or not it exists yet.
    pub(crate) fn target(&self) -> &Path {
        &self.target
    }

    /// Where the old folder waits, on systems that cannot exchange two names at once.
    fn aside(&self) -> PathBuf {
        self.path.with_added_extension("old")
    }

    fn clear(&self) {
        let _ = fs::remove_dir_all(&self.path);
        if self.target.exists() {
            let _ = fs::remove_dir_all(self.aside());
        }
    }

    fn place(&self, name: &Path, put: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = self.path.join(name);
        let made = fs::create_dir_all(path.parent().unwrap_or(&self.path)).and_then(|()| put(&path));
        made.map_err(Error::io("write", &self.target.join(name)))
    }

    pub(crate) fn write(&self, name: &Path, content: &Blob) -> Result<()> {
        let mut content = content.open()?;
        self.place(name, |path| io::copy(&mut content, &mut File::create_new(path)?).map(drop))
    }

    /// Keeps an entry of the old folder: the very same file where links are possible, else a copy.
    pub(crate) fn keep(&self, name: &Path) -> Result<()> {
        let old = self.target.join(name);
        self.place(name, |path| {
            if fs::symlink_metadata(&old)?.is_dir() {
                return fs::create_dir_all(path);
            }
            fs::hard_link(&old, path).or_else(|cause| match cause.kind() {
                // Something is mounted here, and clearing the old folder would empty it.
                io::ErrorKind::CrossesDevices | io::ErrorKind::AlreadyExists => Err(cause),
                _ => fs::copy(&old, path).map(drop),
            })
        })
    }

    /// Every file, link and empty folder that the old folder holds, hidden ones included.
    pub(crate) fn old_entries(&self) -> Result<Vec<PathBuf>> {
        let (mut entries, mut open) = (Vec::new(), Vec::from_iter(self.target.exists().then(PathBuf::new)));
        while let Some(inner) = open.pop() {
            let folder = self.target.join(&inner);
            let found = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            let found = found.map_err(Error::io("read", &folder))?;
            if found.is_empty() && !inner.as_os_str().is_empty() {
                entries.push(inner.clone());
            }
            for entry in found {
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                (if is_folder { &mut open } else { &mut entries }).push(inner.join(entry.file_name()));
            }
        }
        entries.sort();
        Ok(entries)
    }

    /// Puts the draft in the folder's place. Whatever was not kept is gone.
    pub(crate) fn commit(self) -> Result<()> {
        let swap = || {
            fs::create_dir_all(&self.path)?;
            if let Ok(old) = fs::metadata(&self.target) {
                fs::set_permissions(&self.path, old.permissions())?;
                if exchange(&self.path, &self.target) {
                    return Ok(());
                }
                fs::rename(&self.target, self.aside())?;
            }
            fs::rename(&self.path, &self.target)
        };
        swap().map_err(Error::io("write", &self.target))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        self.clear();
    }
}

#[cfg(target_os = "linux")]
fn exchange(a: &Path, b: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
}
