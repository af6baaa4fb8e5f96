//! Finds the folder that a path refers to. It may be in a zip, or inside folders that contain nothing else.

use std::path::Path;

use super::{foreign, is_source};
use crate::cache;
use crate::error::{Error, Result};
use crate::files::Folder;

/// The folder that contains `path`. It is `.` for a name alone.
pub(super) fn parent_of(path: &Path) -> Option<&Path> {
    path.parent().map(|parent| if parent.as_os_str().is_empty() { Path::new(".") } else { parent })
}

/// The name and the folder of a problem or of a contest.
pub(super) fn locate(path: &Path) -> Result<(String, Folder)> {
    let is_settings = path.is_file()
        && path.file_name().and_then(|name| name.to_str()).is_some_and(foreign::is_settings_file);
    let path = parent_of(path).filter(|_| is_settings).unwrap_or(path);
    let absolute = path.canonicalize().map_err(Error::io("read", path))?;
    let (name, folder) = if absolute.is_dir() {
        (absolute.file_name(), Folder::Disk(path.to_owned()))
    } else if is_source(&path.to_string_lossy()) {
        return Err(Error::tool(format!("{} is a program, not a problem", path.display()))
            .help("the problem comes first, as in: cairn judge public-sale sol.cpp"));
    } else {
        (path.file_stem(), cache::unpacked(path)?)
    };
    innermost(name.map_or("problem".into(), |name| name.to_string_lossy().into_owned()), folder)
}

/// Skips the folders that contain only one other folder.
pub(super) fn innermost(mut name: String, mut folder: Folder) -> Result<(String, Folder)> {
    let mut inner_name = None;
    while let Some((wrapped, inner)) = folder.only_subfolder()? {
        (inner_name, folder) = (Some(wrapped), inner);
    }
    // Use the inner folder's name only if it has settings. A folder of plain tests has a name such as `data`.
    if folder.top_files()?.iter().any(|file| foreign::is_settings_file(file)) {
        name = inner_name.filter(|inner| inner != "testdata").unwrap_or(name);
    }
    Ok((name, folder))
}
