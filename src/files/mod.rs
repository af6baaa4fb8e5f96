//! Files and their content: digests, data in memory or on disk, atomic writes, the cache folder.

mod archive;
mod blob;
mod digest;
mod draft;
mod folder;

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(crate) use archive::{unpack, unpacked_folder};
pub(crate) use blob::Blob;
pub(crate) use digest::Digest;
pub(crate) use draft::{Draft, is_underfoot};
pub(crate) use folder::{EmbeddedFiles, Folder, inner_name, is_litter};

use crate::error::{Error, Result};

/// Half-written files and folders start with this, so that they are known as ours.
pub(crate) const TEMPORARY_PREFIX: &str = ".cairn-tmp-";

/// The largest settings file, spec, statement or source that is read.
pub(crate) const MAX_TEXT_FILE: u64 = 16 << 20;

/// Where results that are costly to repeat are kept. It may not exist or be writable.
pub(crate) fn cache_folder() -> PathBuf {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let users = || match std::env::consts::OS {
        "windows" => variable("LOCALAPPDATA"),
        "macos" => Some(variable("HOME")?.join("Library/Caches")),
        _ => variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache"))),
    };
    // A shared temporary folder would let other users plant results, so the last resort is local.
    let folder = variable("CAIRN_CACHE").or_else(|| Some(users()?.join("cairn")));
    let folder = folder.unwrap_or_else(|| PathBuf::from(".cairn-cache"));
    std::path::absolute(&folder).unwrap_or(folder)
}

/// Replaces `path` with `bytes`, so that a reader or a crash sees the old file or the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically_with(path, |out| out.write_all(bytes).map_err(Error::io("write", path)))
}

/// [`write_atomically`] for content that is streamed. It makes missing folders, follows a
/// symbolic link, and keeps the permissions of the file that it replaces.
pub(crate) fn write_atomically_with(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&fs::File>) -> Result<()>,
) -> Result<()> {
    let failed = |cause: io::Error| Error::io("write", path)(cause);
    let old = fs::metadata(path).ok();
    let fill = |file: &fs::File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush().map_err(failed)
    };
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Renaming over a device such as /dev/stdout would replace the device.
        return fill(&fs::File::create(path).map_err(failed)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder).map_err(failed)?;
    let draft = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| fs::File::create_new(path))
        .map_err(failed)?;
    fill(draft.as_file())?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions()).map_err(failed)?;
    }
    draft.persist(&target).map(drop).map_err(|refused| failed(refused.error))
}
