//! Replaces a folder in one step. A reader sees the old folder or the new one, even after a crash.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::{Blob, TEMPORARY_PREFIX, rename};
use crate::error::{Error, Result};

/// The new content of a folder, written next to it. Dropping a draft leaves the folder unchanged.
pub(crate) struct Draft {
    target: PathBuf,
    path: PathBuf,
    /// Makes other Cairn processes wait, if the file system supports locks.
    _lock: Option<File>,
}

/// Whether the current directory is in `folder`. Replacing it would leave the shell in a deleted directory.
pub(crate) fn contains_current_dir(folder: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    real(Path::new(".")).zip(real(folder)).is_some_and(|(here, folder)| here.starts_with(folder))
}

#[cfg(unix)]
fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

/// Windows cannot lock a folder. The lock is a file that only one process can open, and that is deleted with it.
#[cfg(windows)]
fn lock(folder: &Path) -> Option<File> {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    loop {
        match super::when_not_in_use(|| options.open(folder.join(format!("{TEMPORARY_PREFIX}.lock")))) {
            Err(cause) if cause.raw_os_error() == Some(super::in_use::SHARING_VIOLATION) => {}
            result => return result.ok(),
        }
    }
}

impl Draft {
    /// Waits for any other draft in the same parent folder, and removes what a killed process left behind.
    pub(crate) fn beside(target: &Path) -> Result<Self> {
        let failed = |cause| Error::io("write", target)(cause);
        let target = dunce::canonicalize(target).or_else(|_| std::path::absolute(target)).map_err(failed)?;
        let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(failed(io::ErrorKind::InvalidInput.into()));
        };
        fs::create_dir_all(parent).map_err(failed)?;
        let parent = &dunce::canonicalize(parent).map_err(failed)?;
        let lock = lock(parent);
        let path = parent.join(format!("{TEMPORARY_PREFIX}{}", name.display()));
        let draft = Self { target: parent.join(name), path, _lock: lock };
        if !draft.target.exists() && draft.backup().exists() {
            rename(&draft.backup(), &draft.target).map_err(failed)?;
        }
        draft.clear();
        Ok(draft)
    }

    /// The folder of the new content, for callers that write its files themselves.
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The folder's real path, whether or not it exists yet.
    pub(crate) fn target(&self) -> &Path {
        &self.target
    }

    /// The temporary name of the old folder, on systems that cannot exchange two names in one step.
    fn backup(&self) -> PathBuf {
        self.path.with_added_extension("old")
    }

    fn clear(&self) {
        let _ = fs::remove_dir_all(&self.path);
        if self.target.exists() {
            let _ = fs::remove_dir_all(self.backup());
        }
    }

    fn place(&self, name: &Path, put: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = self.path.join(name);
        let created = fs::create_dir_all(path.parent().unwrap_or(&self.path)).and_then(|()| put(&path));
        created.map_err(Error::io("write", &self.target.join(name)))
    }

    pub(crate) fn write(&self, name: &Path, content: &Blob) -> Result<()> {
        let mut content = content.open()?;
        self.place(name, |path| io::copy(&mut content, &mut File::create_new(path)?).map(drop))
    }

    /// Like [`Draft::write`], for streamed content. Returns the file, which exists until the draft ends.
    pub(crate) fn write_with(
        &self,
        name: &Path,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<Blob> {
        self.place(name, |path| write(&mut File::create_new(path)?))?;
        Blob::file(self.path.join(name))
    }

    /// Keeps an entry of the old folder, as a hard link if possible and otherwise as a copy.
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

    /// Every file, link and empty folder in the old folder, including hidden ones.
    pub(crate) fn old_entries(&self) -> Result<Vec<PathBuf>> {
        let (mut entries, mut pending) =
            (Vec::new(), Vec::from_iter(self.target.exists().then(PathBuf::new)));
        while let Some(inner) = pending.pop() {
            let folder = self.target.join(&inner);
            let found = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            let found = found.map_err(Error::io("read", &folder))?;
            if found.is_empty() && !inner.as_os_str().is_empty() {
                entries.push(inner.clone());
            }
            for entry in found {
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                (if is_folder { &mut pending } else { &mut entries }).push(inner.join(entry.file_name()));
            }
        }
        entries.sort();
        Ok(entries)
    }

    /// Replaces the folder with the draft. Every old entry that was not kept is deleted.
    pub(crate) fn commit(self) -> Result<()> {
        let swap = || {
            fs::create_dir_all(&self.path)?;
            if let Ok(old) = fs::metadata(&self.target) {
                fs::set_permissions(&self.path, old.permissions())?;
                #[cfg(target_os = "linux")]
                if renameat_with(CWD, &self.path, CWD, &self.target, RenameFlags::EXCHANGE).is_ok() {
                    return Ok(());
                }
                rename(&self.target, &self.backup())?;
            }
            rename(&self.path, &self.target).inspect_err(|_| drop(rename(&self.backup(), &self.target)))
        };
        swap().map_err(Error::io("write", &self.target))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        self.clear();
    }
}
