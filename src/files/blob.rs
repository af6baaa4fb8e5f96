//! The content of an input, an answer, an output or a source, wherever it lies.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Digest, MAX_TEXT_FILE};
use crate::error::{Error, Result};
use crate::text::{BYTE_ORDER_MARK, UTF16_SAMPLE_SIZE, decode, is_utf16, is_utf16_without_mark, show_size};

/// The largest input, report or manifest that is read whole.
const MAX_WHOLE: u64 = 1 << 30;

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
        Ok(decode(&self.text_bytes(MAX_TEXT_FILE)?))
    }

    /// [`Blob::bytes`] for a user's file that a program may have written, and that cannot stream.
    pub(crate) fn whole(&self) -> Result<Cow<'_, [u8]>> {
        self.text_bytes(MAX_WHOLE)
    }

    /// The bytes of a text file, which must not exceed `limit` and must be in an encoding that can be decoded.
    fn text_bytes(&self, limit: u64) -> Result<Cow<'_, [u8]>> {
        let name = self.path().map_or("the file".into(), Path::to_string_lossy);
        if self.size() > limit {
            return Err(Error::tool(format!(
                "{name} exceeds the limit of {} for this kind of file",
                show_size(limit)
            )));
        }
        let bytes = self.bytes()?;
        if is_utf16_without_mark(&bytes) {
            let cause = "contains NUL bytes, so it is probably UTF-16 without a byte-order mark";
            return Err(Error::problem(format!("{name} {cause}; save it as UTF-8")));
        }
        Ok(bytes)
    }

    /// Whether it is in UTF-16 or has a byte-order mark, which few programs can read.
    pub(crate) fn has_odd_encoding(&self) -> Result<bool> {
        let mut start = Vec::new();
        self.open()?.take(UTF16_SAMPLE_SIZE as u64).read_to_end(&mut start)?;
        Ok(is_utf16(&start) || start.starts_with(BYTE_ORDER_MARK))
    }

    /// Test data without the byte-order mark, UTF-16 or CRLF that Windows gave it; `None` if it has
    /// none of them or is binary.
    pub(crate) fn made_plain(&self) -> Result<Option<Self>> {
        if !self.has_odd_encoding()? && !first_line_ends_in_crlf(self)? {
            return Ok(None);
        }
        let bytes = self.text_bytes(u64::MAX)?;
        if is_utf16(&bytes) {
            return Ok(Some(Self::new(decode(&bytes).into_bytes())));
        }
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
        let kept = |&(at, &byte): &(usize, &u8)| byte != b'\r' || text.get(at + 1) != Some(&b'\n');
        let plain = || text.iter().enumerate().filter(kept).map(|(_, &byte)| byte).collect::<Vec<_>>();
        Ok((!text.contains(&0)).then(|| Self::new(plain())))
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

fn first_line_ends_in_crlf(content: &Blob) -> Result<bool> {
    let (mut stream, mut block, mut last) = (content.open()?, [0; 8192], 0);
    loop {
        let count = stream.read(&mut block)?;
        match memchr::memchr(b'\n', &block[..count]) {
            Some(at) => return Ok(at.checked_sub(1).map_or(last, |before| block[before]) == b'\r'),
            None if count == 0 => return Ok(false),
            None => last = block[count - 1],
        }
    }
}
