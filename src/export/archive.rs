//! Reads the files of a finished package from a zip or a folder.

use std::path::Path;

use super::FileMap;
use crate::error::{Fault, Result};
use crate::files::{Folder, unpack};

/// The files of a finished package.
pub(crate) struct Unpacked {
    pub(super) files: FileMap,
    /// The files stay on disk until this is dropped.
    pub(super) _folder: Option<Folder>,
}

impl Unpacked {
    pub(super) fn zip(path: &Path) -> Result<Self> {
        Self::folder(
            unpack(path, || None).map_err(|error| error.replace_fault(Fault::Problem, Fault::Invalid))?,
        )
    }

    pub(super) fn folder(folder: Folder) -> Result<Self> {
        let mut files = FileMap::new();
        for name in folder.list("")? {
            files.extend(folder.file(&name)?.map(|content| (name, content)));
        }
        Ok(Self { files, _folder: Some(folder) })
    }
}
