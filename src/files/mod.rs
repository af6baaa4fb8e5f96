//! Files and their content: digests, data in memory or on disk, atomic writes and the cache folder.

#[cfg(feature = "cli")]
mod archive;
#[cfg(feature = "cli")]
mod blob;
mod digest;
#[cfg(feature = "cli")]
mod draft;
#[cfg(feature = "cli")]
mod folder;
mod in_use;
#[cfg(feature = "cli")]
mod keeper;
mod overwrite;

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
pub(crate) use archive::unpack;
#[cfg(feature = "cli")]
pub(crate) use blob::Blob;
pub(crate) use digest::Digest;
#[cfg(feature = "cli")]
pub(crate) use draft::{Draft, contains_current_dir};
#[cfg(feature = "cli")]
pub(crate) use folder::{EmbeddedFiles, Folder, inner_name, is_junk, is_shared_header};
pub(crate) use in_use::rename;
#[cfg(windows)]
pub(crate) use in_use::when_not_in_use;
#[cfg(feature = "cli")]
pub(crate) use keeper::Keeper;
pub(crate) use overwrite::{OutputPath, check_outputs, real_path};

use crate::error::{Error, Result};

/// The names of unfinished files and folders start with this, so that Cairn can recognise them.
pub(crate) const TEMPORARY_PREFIX: &str = ".cairn-tmp-";

/// The largest settings file, spec, statement or source that is read.
pub(crate) const MAX_TEXT_FILE: u64 = 16 << 20;

pub(crate) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// The folder for cached results. It may not exist, and it may not be writable.
pub(crate) fn cache_folder() -> PathBuf {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user_cache = || match std::env::consts::OS {
        "windows" => variable("LOCALAPPDATA"),
        "macos" => Some(variable("HOME")?.join("Library/Caches")),
        _ => variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache"))),
    };
    // Other users could put false results in a shared temporary folder, so the last choice is local.
    let folder = variable("CAIRN_CACHE").or_else(|| Some(user_cache()?.join("cairn")));
    let folder = folder.unwrap_or_else(|| PathBuf::from(".cairn-cache"));
    std::path::absolute(&folder).unwrap_or(folder)
}

/// A folder that other users cannot read, and that is deleted when the result is dropped.
#[cfg(feature = "cli")]
pub(crate) fn private_temporary_folder() -> Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("cairn-").tempdir().map_err(Error::io("write", &std::env::temp_dir()))
}

/// Replaces `path` with `bytes`. A reader sees the old file or the new one, even after a crash.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically_with(path, |out| out.write_all(bytes).map_err(Error::io("write", path)))
}

/// Like [`write_atomically`], for streamed content. It creates missing folders, follows a symbolic link, and
/// keeps the permissions of the file that it replaces.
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
    // Not `tempfile`, which would add up to seven crates to every checker that uses the library.
    let draft = folder.join(format!("{TEMPORARY_PREFIX}{:x}", RandomState::new().hash_one(())));
    let file = fs::File::create_new(&draft).map_err(failed)?;
    let filled = fill(&file)
        .and_then(|()| old.map_or(Ok(()), |old| file.set_permissions(old.permissions()).map_err(failed)));
    drop(file);
    filled.and_then(|()| rename(&draft, &target).map_err(failed)).inspect_err(|_| _ = fs::remove_file(&draft))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(feature = "cli")]
    fn a_failed_write_leaves_only_the_old_file() {
        let folder = private_temporary_folder().unwrap();
        let path = folder.path().join("report");
        write_atomically(&path, b"old").unwrap();
        let failure = write_atomically_with(&path, |out| {
            out.write_all(b"new")?;
            Err(Error::tool("stopped"))
        });
        assert_eq!(failure.unwrap_err().message(), "stopped");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
