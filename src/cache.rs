//! The cache: the one store for results that are expensive to compute again.
//!
//! The cache may be missing, read-only or damaged, and that costs only time. Nothing in it is used
//! before its SHA-256 digest has been checked.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::files::{Blob, Digest, cache_folder, write_atomically, write_atomically_with};

/// The name of an entry: a digest of Cairn's version and of everything that the result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    section: &'static str,
    digest: Digest,
}

impl Key {
    /// `section` is the subfolder of the cache, such as `programs`.
    pub(crate) fn new(section: &'static str) -> Self {
        Self { section, digest: Digest::of_parts([section]) }.with(env!("CARGO_PKG_VERSION"))
    }

    /// Adds one more thing that the result depends on.
    pub(crate) fn with(self, part: impl AsRef<[u8]>) -> Self {
        Self { digest: Digest::of_parts([self.digest.as_ref(), part.as_ref()]), ..self }
    }

    /// Adds a list. Its items cannot be confused with the parts before or after it.
    pub(crate) fn with_list<P: AsRef<[u8]>>(self, list: impl IntoIterator<Item = P>) -> Self {
        self.with(Digest::of_parts(list))
    }

    pub(crate) fn digest(self) -> Digest {
        self.digest
    }

    fn path(self) -> PathBuf {
        cache_folder().join(self.section).join(self.digest.to_string())
    }

    /// Whether there is an entry. It may still be damaged.
    pub(crate) fn exists(self) -> bool {
        self.path().is_file()
    }

    /// The parts that [`Key::store`] was given.
    pub(crate) fn load(self) -> Option<Vec<Vec<u8>>> {
        let bytes = self.exists().then(|| fs::read(self.path()))?.ok()?;
        let (checksum, mut rest) = bytes.split_first_chunk::<32>()?;
        if *checksum != self.with(rest).digest.bytes() {
            return None;
        }
        let mut parts = Vec::new();
        while let Some((length, after)) = rest.split_first_chunk() {
            let (part, after) = after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
            parts.push(part.to_vec());
            rest = after;
        }
        Some(parts)
    }

    pub(crate) fn store(self, parts: &[impl AsRef<[u8]>]) {
        let mut bytes = vec![0; 32];
        for part in parts.iter().map(AsRef::as_ref) {
            bytes.extend((part.len() as u64).to_le_bytes());
            bytes.extend(part);
        }
        let checksum = self.with(&bytes[32..]).digest;
        bytes[..32].copy_from_slice(checksum.as_ref());
        let _ = write_atomically(&self.path(), &bytes);
    }

    pub(crate) fn load_value<T: DeserializeOwned>(self) -> Option<T> {
        serde_json::from_slice(self.load()?.first()?).ok()
    }

    pub(crate) fn store_value(self, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            self.store(&[json]);
        }
    }

    /// The cached test data, or else the result of `compute`, which is cached only if it succeeds.
    /// The data can be large, so it stays in a file of its own and the entry only names it.
    pub(crate) fn data_or(self, compute: impl FnOnce() -> Result<Blob>) -> Result<Blob> {
        if let Some(cached) = self.load_value::<String>().and_then(|name| find_data(&name)) {
            return Ok(cached);
        }
        let computed = compute()?;
        let Ok(stored) = store_data(&computed) else { return Ok(computed) };
        self.store_value(&stored.digest()?.to_string());
        Ok(stored)
    }
}

/// Where cached inputs and answers are. Submissions must not be able to read it.
pub(crate) fn data_folder() -> PathBuf {
    cache_folder().join("steps").join("data")
}

/// The same content in a file of the cache, which is named by its digest.
pub(crate) fn store_data(content: &Blob) -> Result<Blob> {
    let name = content.digest()?.to_string();
    if let Some(stored) = find_data(&name) {
        return Ok(stored);
    }
    let path = data_folder().join(name);
    write_atomically_with(&path, |out| {
        std::io::copy(&mut content.open()?, out).map(drop).map_err(Error::io("write", &path))
    })?;
    Blob::file(path)
}

fn find_data(name: &str) -> Option<Blob> {
    let content = Blob::file(data_folder().join(name)).ok()?;
    (content.digest().ok()?.to_string() == name).then_some(content)
}
