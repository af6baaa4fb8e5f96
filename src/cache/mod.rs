//! The cache: the one store for results that are expensive to compute again.
//!
//! The cache may be missing, read-only or damaged, and that costs only time. Nothing in it is used
//! before its SHA-256 digest has been checked.

mod space;

use std::fs::{self, File, FileTimes};
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use space::Total;
pub(crate) use space::{Entry, clear, entries, limit, release};

use crate::error::Result;
use crate::files::{Blob, Digest, Folder, cache_folder, unpack, write_atomically, write_atomically_with};

/// A subfolder of the cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Section {
    Programs,
    Steps,
    Mutants,
    Results,
    Packages,
    Toolchains,
}

impl Section {
    const ALL: [Self; 6] =
        [Self::Programs, Self::Steps, Self::Mutants, Self::Results, Self::Packages, Self::Toolchains];

    pub(crate) fn name(self) -> &'static str {
        self.words().0
    }

    pub(crate) fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Programs => ("programs", "compiled programs"),
            Self::Steps => ("steps", "inputs, answers and their checks"),
            Self::Mutants => ("mutants", "results of mutants"),
            Self::Results => ("results", "results of a contest's submissions"),
            Self::Packages => ("packages", "unpacked zips"),
            Self::Toolchains => ("toolchains", "facts about compilers"),
        }
    }

    fn folder(self) -> PathBuf {
        cache_folder().join(self.name())
    }
}

/// The name of an entry: a digest of Cairn's version and of everything that the result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    section: Section,
    digest: Digest,
}

impl Key {
    pub(crate) fn new(section: Section) -> Self {
        Self { section, digest: Digest::of_parts([section.name(), env!("CARGO_PKG_VERSION")]) }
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
        self.section.folder().join(self.with(secret()).digest.to_string())
    }

    /// Whether there is an entry. It may still be damaged.
    pub(crate) fn exists(self) -> bool {
        self.path().is_file()
    }

    /// An entry is its content, followed by a checksum of that content and the key.
    fn read(self) -> Option<Blob> {
        let (mut file, mut bytes) = (self.exists().then(|| File::open(self.path()))?.ok()?, Vec::new());
        file.read_to_end(&mut bytes).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(32)?);
        let content = Blob::new(bytes);
        let _ = file.set_times(FileTimes::new().set_accessed(SystemTime::now()));
        (checksum == self.with(content.digest().ok()?).digest.as_ref()).then_some(content)
    }

    fn write(self, content: &Blob) {
        let path = self.path();
        let written = write_atomically_with(&path, |out| {
            out.write_all(&content.bytes()?)?;
            Ok(out.write_all(self.with(content.digest()?).digest.as_ref())?)
        });
        if written.is_ok() {
            space::add(&path);
        }
    }

    /// The parts that [`Key::store`] was given.
    pub(crate) fn load(self) -> Option<Vec<Vec<u8>>> {
        let content = self.read()?;
        let mut rest = &content.bytes().ok()?[..];
        let mut parts = Vec::new();
        while let Some((length, after)) = rest.split_first_chunk() {
            let (part, after) = after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
            parts.push(part.to_vec());
            rest = after;
        }
        Some(parts)
    }

    pub(crate) fn store(self, parts: &[impl AsRef<[u8]>]) {
        let mut bytes = Vec::new();
        for part in parts.iter().map(AsRef::as_ref) {
            bytes.extend((part.len() as u64).to_le_bytes());
            bytes.extend(part);
        }
        self.write(&Blob::new(bytes));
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
    pub(crate) fn data_or(self, compute: impl FnOnce() -> Result<Blob>) -> Result<Blob> {
        // If the last tests of a large problem pushed out its first ones, none would ever be found.
        static USED: AtomicU64 = AtomicU64::new(0);
        let cached = self.read();
        let content = cached.clone().map_or_else(compute, Ok)?;
        let used = USED.fetch_add(content.size(), Ordering::Relaxed) + content.size();
        if cached.is_none() && used <= space::size_after_removal() {
            self.write(&content);
        }
        Ok(content)
    }
}

/// The content of a zip. It is unpacked into the cache, where it stays at least until [`release`].
pub(crate) fn unpacked(zip: &Path) -> Result<Folder> {
    let folder = unpack(zip, || {
        let path = Key::new(Section::Packages).with(Blob::file(zip).ok()?.digest().ok()?).path();
        space::hold_packages();
        Some(path)
    })?;
    let _ = folder.path().map(|path| File::open(path)?.set_modified(SystemTime::now()));
    Ok(folder)
}

/// The name of every entry depends on this random value. A confined program cannot read it or list
/// the cache, but it can ask whether a file exists, and how large it is. So it must not be able to
/// compute the name of an entry.
fn secret() -> &'static [u8] {
    static SECRET: OnceLock<Vec<u8>> = OnceLock::new();
    SECRET.get_or_init(|| {
        let path = cache_folder().join("cairn-secret");
        let read = || path.is_file().then(|| fs::read(&path))?.ok().filter(|secret| secret.len() == 64);
        read().unwrap_or_else(|| {
            let total = Total::lock();
            read().unwrap_or_else(|| {
                // The standard library gets the keys of this hash function from the system.
                let random = [0, 1].map(|half| RandomState::new().hash_one(half).to_le_bytes());
                let secret = Digest::of_parts(random).to_string().into_bytes();
                // Older entries cannot be used any more, and those of the first release show the answers.
                if let (Some(mut total), Ok(())) = (total, write_atomically(&path, &secret)) {
                    total.reduce(0);
                }
                secret
            })
        })
    })
}
