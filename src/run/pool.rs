//! Workers that wait to be used again, and their folders.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};

use super::platform::{Confinement, Worker};
use crate::error::{Error, Result};
use crate::files::Blob;

pub(super) struct Pool {
    idle: Mutex<Vec<Worker>>,
    /// It runs nothing. Its folder holds the programs, and goes with it however the judge ends.
    keeper: OnceLock<Result<Arc<Worker>>>,
    shelves: AtomicUsize,
    require_confinement: bool,
    warn: Option<fn(&str)>,
}

/// A folder that is removed when it is dropped.
#[derive(Debug)]
pub(super) struct Shelf {
    pub(super) path: PathBuf,
    _keeper: Arc<Worker>,
}

impl Drop for Shelf {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

impl Pool {
    pub(super) fn new(require_confinement: bool, warn: Option<fn(&str)>) -> Self {
        let (idle, keeper, shelves) = Default::default();
        Self { idle, keeper, shelves, require_confinement, warn }
    }

    fn keeper(&self) -> Result<&Arc<Worker>> {
        self.keeper.get_or_init(|| Worker::start().map(Arc::new)).as_ref().map_err(Error::clone)
    }

    pub(super) fn confinement(&self) -> Result<Confinement> {
        Ok(self.keeper()?.confinement())
    }

    pub(super) fn shelf(&self) -> Result<Shelf> {
        let keeper = self.keeper()?;
        self.admit(keeper)?;
        let path = keeper.folder().join(format!("program-{}", self.shelves.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&path).map_err(Error::io("make", &path))?;
        Ok(Shelf { path, _keeper: Arc::clone(keeper) })
    }

    /// Lends a worker with empty working folders. After an error it is not used again.
    pub(super) fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().pop();
        let mut worker = waiting.map_or_else(Worker::start, Ok)?;
        self.admit(&worker)?;
        if let (Some(warn), Some(warning)) = (self.warn, worker.confinement().warning()) {
            static WARNED: Once = Once::new();
            WARNED.call_once(|| warn(warning));
        }
        let result = work(&mut worker)?;
        if worker.tidy() {
            idle().push(worker);
        }
        Ok(result)
    }

    fn admit(&self, worker: &Worker) -> Result<()> {
        match worker.confinement().warning() {
            Some(warning) if self.require_confinement => {
                Err(Error::tool("full confinement is required, and this system does not offer it")
                    .note(warning)
                    .help(
                        "use Linux 5.13 or later with Landlock enabled, or leave out --require-confinement",
                    ))
            }
            _ => Ok(()),
        }
    }
}

/// `name` under `folder`, which it may not leave.
pub(super) fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(Error::tool(format!("the file name `{name}` leads out of the program's folder")));
    }
    Ok(folder.join(name))
}

pub(super) fn put(folder: &Path, name: &str, content: &Blob) -> Result<PathBuf> {
    let path = inside(folder, name)?;
    if let Some(parent) = path.parent().filter(|&parent| parent != folder) {
        fs::create_dir_all(parent).map_err(Error::io("make", parent))?;
    }
    let mut file = fs::File::create(&path).map_err(Error::io("write", &path))?;
    copy(content, &mut file).map_err(Error::io("write", &path))?;
    Ok(path)
}

/// Copies without a buffer in between.
pub(super) fn copy(content: &Blob, to: &mut fs::File) -> io::Result<()> {
    match content.path() {
        Some(path) => io::copy(&mut fs::File::open(path)?, to).map(drop),
        None => io::Write::write_all(to, &content.bytes().map_err(io::Error::other)?),
    }
}
