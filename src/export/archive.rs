//! Writes files as a zip, and reads them back from a zip or a folder. The same files give the same bytes.

use std::io::{self, Cursor};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::FileMap;
use crate::error::{Fault, Result};
use crate::files::{Blob, Folder, unpack};

/// The files of a finished package.
pub(crate) struct Unpacked {
    pub(super) files: FileMap,
    /// The files stay on disk until this is dropped.
    pub(super) _folder: Option<Folder>,
}

impl Unpacked {
    pub(super) fn zip(path: &Path) -> Result<Self> {
        Self::folder(unpack(path).map_err(|error| error.replace_fault(Fault::Problem, Fault::Invalid))?)
    }

    pub(super) fn folder(folder: Folder) -> Result<Self> {
        let mut files = FileMap::new();
        for name in folder.list("")? {
            files.extend(folder.file(&name)?.map(|content| (name, content)));
        }
        Ok(Self { files, _folder: Some(folder) })
    }
}

/// The zip is built in memory, because a `ZipWriter` prints to stderr when it cannot write its file.
pub(super) fn zipped(files: &FileMap) -> Result<Blob> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, options.large_file(content.size() >= 1 << 31)).map_err(io::Error::from)?;
        io::copy(&mut content.open()?, &mut zip)?;
    }
    Ok(Blob::new(zip.finish().map_err(io::Error::from)?.into_inner()))
}
