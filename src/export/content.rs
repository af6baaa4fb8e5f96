//! The files of a whole package. Their bytes are produced only while they are written, so the memory does
//! not grow with the tests. The same files always give the same bytes.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::sync::OnceLock;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::FileMap;
use crate::files::Blob;

/// Files by their paths, which use `/` as the separator.
pub(crate) type Bundle = BTreeMap<String, Content>;

/// Writes one XML document from the elements of each problem.
pub(super) type Join = fn(&[FileMap], &mut dyn Write) -> io::Result<()>;

pub(crate) enum Content {
    Stored(Blob),
    Zip(Bundle),
    Xml(Join, Vec<FileMap>),
}

impl Content {
    pub(super) fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Stored(content) => io::copy(&mut content.open().map_err(io::Error::other)?, out).map(drop),
            Self::Xml(join, items) => join(items, out),
            Self::Zip(files) => {
                // Writing a zip needs to seek, and `out` may be an entry of another zip.
                let mut file = tempfile::tempfile()?;
                write_zip(files, &mut BufWriter::new(&file))?;
                file.rewind()?;
                io::copy(&mut file, out).map(drop)
            }
        }
    }

    /// The size without markup and compression.
    fn plain_size(&self) -> u64 {
        match self {
            Self::Stored(content) => content.size(),
            Self::Zip(files) => files.values().map(Self::plain_size).sum(),
            Self::Xml(_, items) => items.iter().flat_map(FileMap::values).map(Blob::size).sum(),
        }
    }
}

/// Returns the size of the zip.
pub(super) fn write_zip(files: &Bundle, out: &mut (impl Write + Seek)) -> io::Result<u64> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);
    let failure = OnceLock::new();
    let mut zip = ZipWriter::new(KeepsFirstError { out, failure: &failure, position: 0, size: 0 });
    for (name, content) in files.iter().take_while(|_| failure.get().is_none()) {
        zip.start_file(name, options.large_file(content.plain_size() >= 1 << 31))?;
        content.write_to(&mut zip)?;
    }
    let mut finished = zip.finish()?;
    finished.flush()?;
    let size = finished.size;
    failure.into_inner().map_or(Ok(size), Err)
}

/// A `ZipWriter` prints to stderr when it cannot write its file. This keeps the first error from it.
struct KeepsFirstError<'a, W> {
    out: &'a mut W,
    failure: &'a OnceLock<io::Error>,
    position: u64,
    size: u64,
}

impl<W> KeepsFirstError<'_, W> {
    fn attempt(&mut self, action: impl FnOnce(&mut W) -> io::Result<()>) {
        if self.failure.get().is_none()
            && let Err(cause) = action(self.out)
        {
            self.failure.get_or_init(|| cause);
        }
    }
}

impl<W: Write> Write for KeepsFirstError<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|out| out.write_all(bytes));
        self.position += bytes.len() as u64;
        self.size = self.size.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush);
        Ok(())
    }
}

impl<W: Seek> Seek for KeepsFirstError<'_, W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.size.saturating_add_signed(offset),
        };
        if position != self.position {
            self.attempt(|out| out.seek(SeekFrom::Start(position)).map(drop));
            self.position = position;
        }
        Ok(position)
    }
}
