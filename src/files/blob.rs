//! The content of an input, an answer, an output or a source, in memory or on disk.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::keeper::{Keeper, Part};
use super::{Digest, MAX_TEXT_FILE};
use crate::error::{Error, Result};
use crate::text::{BYTE_ORDER_MARK, UTF16_SAMPLE_SIZE, decode, is_utf16, show_size};

/// The largest input, report or manifest that is loaded into memory.
const MAX_IN_MEMORY: u64 = 1 << 30;

/// Bytes in memory or in a file that is not expected to change. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Blob(Arc<Content>);

#[derive(Debug)]
struct Content {
    storage: Storage,
    size: u64,
    digest: OnceLock<Digest>,
}

#[derive(Debug)]
enum Storage {
    Memory(Cow<'static, [u8]>),
    File(PathBuf),
    Kept(Part),
}

impl Blob {
    pub(crate) fn new(bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        let bytes = bytes.into();
        Self::stored(bytes.len() as u64, Storage::Memory(bytes))
    }

    /// A regular file. It is read only when its content is needed.
    pub(crate) fn file(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let metadata = fs::metadata(&path).map_err(Error::io("read", &path))?;
        if !metadata.is_file() {
            return Err(Error::tool(format!("cannot read {}: it is not a file", path.display())));
        }
        Ok(Self::stored(metadata.len(), Storage::File(path)))
    }

    /// A file that could not be opened. Every read of it fails again and reports the cause.
    pub(crate) fn unreadable(path: &Path) -> Self {
        Self::stored(0, Storage::File(path.to_owned()))
    }

    fn stored(size: u64, storage: Storage) -> Self {
        Self(Arc::new(Content { storage, size, digest: OnceLock::new() }))
    }

    /// The same content, moved from memory to the disk if the keeper has too much in memory.
    pub(crate) fn kept_by(self, keeper: &Keeper) -> Self {
        let Storage::Memory(bytes) = &self.0.storage else { return self };
        let Some(part) = keeper.store(bytes) else { return self };
        Self(Arc::new(Content {
            storage: Storage::Kept(part),
            size: self.size(),
            digest: self.0.digest.clone(),
        }))
    }

    pub(crate) fn size(&self) -> u64 {
        self.0.size
    }

    /// The path of the file, if the content is in one that has a name.
    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.0.storage {
            Storage::Memory(_) | Storage::Kept(_) => None,
            Storage::File(path) => Some(path),
        }
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match &self.0.storage {
            Storage::Memory(bytes) => Box::new(&bytes[..]),
            Storage::File(path) => Box::new(File::open(path).map_err(Error::io("read", path))?),
            Storage::Kept(part) => Box::new(part.clone()),
        })
    }

    /// Loads all the content into memory. Prefer [`Blob::open`] for test data, which can be large.
    pub(crate) fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match &self.0.storage {
            Storage::Memory(bytes) => Cow::Borrowed(&bytes[..]),
            Storage::File(path) => Cow::Owned(fs::read(path).map_err(Error::io("read", path))?),
            Storage::Kept(part) => {
                let mut bytes = vec![0; self.size() as usize];
                part.clone().read_exact(&mut bytes)?;
                Cow::Owned(bytes)
            }
        })
    }

    /// Copies the content to a file in the fastest way.
    pub(crate) fn copy_to(&self, file: &mut File) -> io::Result<()> {
        match &self.0.storage {
            Storage::Memory(bytes) => file.write_all(bytes),
            Storage::File(path) => io::copy(&mut File::open(path)?, file).map(drop),
            Storage::Kept(part) => {
                io::copy(&mut BufReader::with_capacity(256 << 10, part.clone()), file).map(drop)
            }
        }
    }

    /// Decodes text that a person wrote, in any common encoding, and converts its line ends to LF.
    pub(crate) fn text(&self) -> Result<String> {
        Ok(decode(&self.text_bytes()?))
    }

    /// The bytes of a file that a person wrote.
    pub(crate) fn text_bytes(&self) -> Result<Cow<'_, [u8]>> {
        self.bytes_within(MAX_TEXT_FILE)
    }

    pub(crate) fn is_ascii(&self) -> Result<bool> {
        let (mut stream, mut block) = (self.open()?, [0; 64 << 10]);
        loop {
            match stream.read(&mut block)? {
                0 => return Ok(true),
                count if !block[..count].is_ascii() => return Ok(false),
                _ => {}
            }
        }
    }

    /// Like [`Blob::bytes`], for a large text file that a program may have written and that cannot be
    /// streamed.
    pub(crate) fn load(&self) -> Result<Cow<'_, [u8]>> {
        self.bytes_within(MAX_IN_MEMORY)
    }

    fn bytes_within(&self, limit: u64) -> Result<Cow<'_, [u8]>> {
        let name = self.path().map_or("the file".into(), Path::to_string_lossy);
        if self.size() > limit {
            return Err(Error::tool(format!(
                "{name} exceeds the limit of {} for this kind of file",
                show_size(limit)
            )));
        }
        self.bytes()
    }

    /// Whether it is in UTF-16 or has a byte-order mark, which few programs can read.
    pub(crate) fn has_bom_or_utf16(&self) -> Result<bool> {
        let mut start = Vec::new();
        self.open()?.take(UTF16_SAMPLE_SIZE as u64).read_to_end(&mut start)?;
        Ok(is_utf16(&start) || start.starts_with(BYTE_ORDER_MARK))
    }

    /// Converts test data from Windows: it decodes UTF-16, removes a byte-order mark and replaces CRLF with
    /// LF. Returns `None` if the data needs no change or is binary.
    pub(crate) fn normalized(&self) -> Result<Option<Self>> {
        if !self.has_bom_or_utf16()? && !first_line_ends_in_crlf(self)? {
            return Ok(None);
        }
        let bytes = self.bytes()?;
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
        let digest = match &self.0.storage {
            Storage::Memory(bytes) => Digest::of(bytes),
            Storage::File(path) => Digest::of_stream(self.open()?).map_err(Error::io("read", path))?,
            Storage::Kept(part) => Digest::of_stream(part.clone())?,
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
