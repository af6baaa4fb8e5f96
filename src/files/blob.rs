//! The content of an input, an answer, an output or a source, wherever it lies.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Digest, MAX_TEXT_FILE};
use crate::error::{Error, Result};
use crate::text::{decode, show_size};

/// Bytes in memory or in a file that is not expected to change. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Blob(Arc<Content>);

#[derive(Debug)]
struct Content {
    home: Home,
    size: u64,
    digest: OnceLock<Digest>,
}

#[derive(Debug)]
enum Home {
    Memory(Cow<'static, [u8]>),
    File(PathBuf),
}

impl Blob {
    pub(crate) fn new(bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        let bytes = bytes.into();
        Self::at(bytes.len() as u64, Home::Memory(bytes))
    }

    /// A regular file, which is read only when its content is wanted.
    pub(crate) fn file(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let about = fs::metadata(&path).map_err(Error::io("read", &path))?;
        if !about.is_file() {
            return Err(Error::tool(format!("cannot read {}: it is not a file", path.display())));
        }
        Ok(Self::at(about.len(), Home::File(path)))
    }

    /// A file that could not be opened. Every read of it fails again, with the cause.
    pub(crate) fn unreadable(path: &Path) -> Self {
        Self::at(0, Home::File(path.to_owned()))
    }

    fn at(size: u64, home: Home) -> Self {
        Self(Arc::new(Content { home, size, digest: OnceLock::new() }))
    }

    pub(crate) fn size(&self) -> u64 {
        self.0.size
    }

    /// The file that holds it, if one does.
    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.0.home {
            Home::Memory(_) => None,
            Home::File(path) => Some(path),
        }
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match &self.0.home {
            Home::Memory(bytes) => Box::new(&bytes[..]),
            Home::File(path) => Box::new(File::open(path).map_err(Error::io("read", path))?),
        })
    }

    /// All of it in memory. Prefer [`Blob::open`] for test data, which can be large.
    pub(crate) fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match &self.0.home {
            Home::Memory(bytes) => Cow::Borrowed(&bytes[..]),
            Home::File(path) => Cow::Owned(fs::read(path).map_err(Error::io("read", path))?),
        })
    }

    /// As text that a person wrote, in any usual encoding, with LF line ends.
    pub(crate) fn text(&self) -> Result<String> {
        if self.size() > MAX_TEXT_FILE {
            let name = self.path().map_or("the file".into(), Path::to_string_lossy);
            let (size, limit) = (show_size(self.size()), show_size(MAX_TEXT_FILE));
            return Err(Error::tool(format!("{name} holds {size}; the limit for such a file is {limit}")));
        }
        Ok(decode(&self.bytes()?))
    }

    pub(crate) fn digest(&self) -> Result<Digest> {
        if let Some(&known) = self.0.digest.get() {
            return Ok(known);
        }
        let digest = match &self.0.home {
            Home::Memory(bytes) => Digest::of(bytes),
            Home::File(path) => Digest::of_stream(self.open()?).map_err(Error::io("read", path))?,
        };
        Ok(*self.0.digest.get_or_init(|| digest))
    }
}
