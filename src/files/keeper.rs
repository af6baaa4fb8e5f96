//! Keeps test data for as long as a command needs it, without keeping all of it in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache_folder;

/// When the data in memory exceeds this size, further data is kept on disk.
const MEMORY_BUDGET: u64 = 128 << 20;

/// All its data on disk is in one file that has no name. So no program can find the file, deleting
/// the cache does not affect it, and the system removes it however Cairn ends.
#[derive(Default)]
pub(crate) struct Keeper {
    size: AtomicU64,
    file: OnceLock<Option<Arc<Mutex<File>>>>,
}

impl Keeper {
    /// A keeper that holds nothing in memory.
    pub(crate) fn on_disk() -> Self {
        Self { size: AtomicU64::new(MEMORY_BUDGET), ..Self::default() }
    }

    /// Writes `bytes` to the disk, unless they still fit in memory or the disk cannot be written.
    pub(super) fn store(&self, bytes: &[u8]) -> Option<Part> {
        let size = bytes.len() as u64;
        if self.size.fetch_add(size, Ordering::Relaxed) + size <= MEMORY_BUDGET {
            return None;
        }
        // The cache is tried first, because the temporary folder is often in memory.
        let create = || {
            let _ = std::fs::create_dir_all(cache_folder());
            tempfile::tempfile_in(cache_folder()).or_else(|_| tempfile::tempfile()).ok()
        };
        let file = self.file.get_or_init(|| create().map(Mutex::new).map(Arc::new)).as_ref()?;
        let mut locked = file.lock().unwrap_or_else(PoisonError::into_inner);
        let start = locked.seek(SeekFrom::End(0)).ok()?;
        io::Write::write_all(&mut *locked, bytes).ok()?;
        Some(Part { file: Arc::clone(file), start, end: start + size })
    }
}

/// A range of a keeper's file. Reading it moves its start.
#[derive(Clone, Debug)]
pub(super) struct Part {
    file: Arc<Mutex<File>>,
    start: u64,
    end: u64,
}

impl Read for Part {
    fn read(&mut self, block: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start))?;
        let count = (&mut *file).take(self.end - self.start).read(block)?;
        self.start += count as u64;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Blob;

    #[test]
    fn data_beyond_the_budget_is_read_back_unchanged() {
        let file = Arc::new(Mutex::new(tempfile::tempfile().unwrap()));
        let keeper = Keeper { size: (MEMORY_BUDGET - 3).into(), file: Some(file.clone()).into() };
        let texts = ["abc", "defg", "", "hi"];
        for (text, kept) in texts.iter().zip(texts.map(|text| Blob::new(text.as_bytes()).kept_by(&keeper))) {
            assert_eq!(kept.bytes().unwrap(), text.as_bytes());
            assert_eq!(io::read_to_string(kept.open().unwrap()).unwrap(), *text);
        }
        assert_eq!(file.lock().unwrap().metadata().unwrap().len(), 6);
    }
}
