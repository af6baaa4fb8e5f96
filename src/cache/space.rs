//! The disk space of the cache: what it contains, its size limit, and the removal of old entries.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use super::Section;
use crate::error::{Error, Result};
use crate::files::{TEMPORARY_PREFIX, cache_folder};
use crate::units::parse_memory;

const DEFAULT_LIMIT: u64 = 512 << 20;
const BLOCK_SIZE: u64 = 4096;

/// This file has the total size of the entries, so that they are counted only when the cache is full.
const TOTAL_FILE: &str = "cairn-size";

/// A command locks this file while it may read an unpacked zip.
const PACKAGES_LOCK: &str = "cairn-packages.lock";
static PACKAGES_IN_USE: Mutex<Option<File>> = Mutex::new(None);

pub(crate) fn limit() -> Result<u64> {
    match std::env::var("CAIRN_CACHE_LIMIT").unwrap_or_default().trim() {
        "" => Ok(DEFAULT_LIMIT),
        "0" => Ok(0),
        text => parse_memory(text).map_err(|_| {
            Error::tool(format!("CAIRN_CACHE_LIMIT is `{text}`, which is not a size"))
                .help("write it as 500MiB or 2GiB")
        }),
    }
}

/// A full cache is reduced to this size, so that it does not have to be reduced again at once.
pub(super) fn size_after_removal() -> u64 {
    limit().unwrap_or(DEFAULT_LIMIT) / 4 * 3
}

pub(crate) struct Entry {
    pub(crate) section: Section,
    pub(crate) size: u64,
    path: PathBuf,
    last_used: SystemTime,
}

/// `CAIRN_CACHE` may name a folder that has other files too, so only Cairn's own names count.
pub(crate) fn entries() -> Vec<Entry> {
    let in_section = |section: Section| {
        let files = fs::read_dir(section.folder()).into_iter().flatten().flatten();
        files.filter(|file| is_own_name(&file.file_name().to_string_lossy())).filter_map(move |file| {
            let metadata = file.metadata().ok()?;
            // Measuring a folder changes its access time.
            let accessed = metadata.accessed().ok().filter(|_| metadata.is_file());
            let last_used = accessed.max(metadata.modified().ok())?;
            Some(Entry { section, size: size_of(&file.path()), path: file.path(), last_used })
        })
    };
    Section::ALL.into_iter().flat_map(in_section).collect()
}

/// The first release also kept files in the folders `data` and `converted`.
fn is_own_name(name: &str) -> bool {
    let is_digest = name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_digest || name.starts_with(TEMPORARY_PREFIX) || matches!(name, "data" | "converted")
}

fn size_of(path: &Path) -> u64 {
    let Ok(metadata) = fs::symlink_metadata(path) else { return 0 };
    let files = metadata.is_dir().then(|| fs::read_dir(path).into_iter().flatten().flatten());
    let inside: u64 = files.into_iter().flatten().map(|file| size_of(&file.path())).sum();
    metadata.len().max(1).next_multiple_of(BLOCK_SIZE) + inside
}

fn open(name: &str) -> Option<File> {
    fs::create_dir_all(cache_folder()).ok()?;
    File::options().read(true).write(true).create(true).truncate(false).open(cache_folder().join(name)).ok()
}

/// The right to change the total, which one thread of one process has at a time.
pub(super) struct Total(File);

impl Total {
    pub(super) fn lock() -> Option<Self> {
        let file = open(TOTAL_FILE)?;
        // Some network file systems have no locks. The total is then less exact.
        let _ = file.lock();
        Some(Self(file))
    }

    fn write(&mut self, total: u64) {
        let _ = self.0.rewind().and_then(|()| self.0.write_all(format!("{total:20}").as_bytes()));
    }

    fn read(&mut self) -> Option<u64> {
        let mut digits = [0; 20];
        self.0.read_exact(&mut digits).ok()?;
        str::from_utf8(&digits).ok()?.trim().parse().ok()
    }

    /// Removes the least recently used entries until the rest fit in `size`. Unpacked zips are neither
    /// removed nor counted while a command is using one.
    pub(super) fn reduce(&mut self, size: u64) {
        let packages = open(PACKAGES_LOCK);
        let is_used = |lock: &File| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        let keeps_packages = packages.as_ref().is_some_and(is_used);
        let mut entries = entries();
        entries.retain(|entry| !(keeps_packages && entry.section == Section::Packages));
        entries.sort_by_key(|entry| entry.last_used);
        // An entry that cannot fit must not push out all the others first.
        let (mut removed, mut kept): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.size > size);
        let mut total: u64 = kept.iter().map(|entry| entry.size).sum();
        kept.reverse();
        while let Some(oldest) = kept.pop_if(|_| total > size) {
            total -= oldest.size;
            removed.push(oldest);
        }
        for entry in removed {
            let _ = fs::remove_file(&entry.path).or_else(|_| fs::remove_dir_all(&entry.path));
        }
        self.write(total);
    }
}

/// Counts a new entry, and removes old ones if the cache is now too large.
pub(super) fn add(path: &Path) {
    let Some(mut total) = Total::lock() else { return };
    let (limit, sum) =
        (limit().unwrap_or(DEFAULT_LIMIT), total.read().map(|old| old.saturating_add(size_of(path))));
    match sum {
        Some(sum) if sum <= limit => total.write(sum),
        Some(_) => total.reduce(size_after_removal()),
        None => total.reduce(limit),
    }
}

/// Removes everything, except the unpacked zips that another command is using.
pub(crate) fn clear() {
    if let Some(mut total) = cache_folder().is_dir().then(Total::lock).flatten() {
        total.reduce(0);
    }
}

/// Keeps the unpacked zips on disk until [`release`] is called or the process ends.
pub(super) fn hold_packages() {
    let mut held = PACKAGES_IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    if held.is_none() {
        *held = open(PACKAGES_LOCK).filter(|lock| lock.lock_shared().is_ok());
    }
}

/// Call this when a command ends. It applies the limit to the zips that the command has unpacked.
pub(crate) fn release() {
    let held = PACKAGES_IN_USE.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some(mut total) = held.map(drop).and_then(|()| Total::lock()) {
        total.reduce(limit().unwrap_or(DEFAULT_LIMIT));
    }
}
