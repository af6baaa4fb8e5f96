//! Idle workers, and scratch folders for compiled programs.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};

use super::folder::empty;
use super::launch::{Confinement, Launch, Response, WORKING_FOLDERS};
use super::platform::Worker;
use crate::error::{Error, Result};
use crate::files::Blob;

pub(super) struct Pool {
    idle: Mutex<Vec<Worker>>,
    /// This worker runs nothing. It owns the scratch folders, and removes them even if Cairn is killed.
    owner: OnceLock<Result<Arc<Worker>>>,
    scratch_dirs: AtomicUsize,
    require_confinement: bool,
    warn: Option<fn(&str)>,
}

/// A folder that is removed when it is dropped.
#[derive(Debug)]
pub(super) struct ScratchDir {
    pub(super) path: PathBuf,
    _owner: Arc<Worker>,
}

impl Drop for ScratchDir {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

impl Pool {
    pub(super) fn new(require_confinement: bool, warn: Option<fn(&str)>) -> Self {
        let (idle, owner, scratch_dirs) = Default::default();
        Self { idle, owner, scratch_dirs, require_confinement, warn }
    }

    fn owner(&self) -> Result<&Arc<Worker>> {
        self.owner.get_or_init(|| Worker::start().map(Arc::new)).as_ref().map_err(Error::clone)
    }

    pub(super) fn confinement(&self) -> Result<Confinement> {
        Ok(self.owner()?.greeting().confinement)
    }

    pub(super) fn scratch_dir(&self) -> Result<ScratchDir> {
        let owner = self.owner()?;
        self.check_confinement(owner)?;
        let number = self.scratch_dirs.fetch_add(1, Ordering::Relaxed);
        let path = owner.greeting().folder.join(format!("program-{number}"));
        fs::create_dir(&path).map_err(Error::io("create", &path))?;
        Ok(ScratchDir { path, _owner: Arc::clone(owner) })
    }

    /// Runs one program, or a solution and an interactor. `prepare` fills the empty working folders,
    /// and `finish` may read them afterwards. After an error the worker is not used again.
    pub(super) fn run<const N: usize, T>(
        &self,
        stdin: Option<&Blob>,
        prepare: impl FnOnce([PathBuf; N]) -> Result<[Launch; N]>,
        finish: impl FnOnce(&[Launch; N], Response) -> Result<T>,
    ) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().pop();
        let mut worker = waiting.map_or_else(Worker::start, Ok)?;
        if let (Some(warning), Some(warn)) = (self.check_confinement(&worker)?, self.warn) {
            static WARNED: Once = Once::new();
            WARNED.call_once(|| warn(warning));
        }
        let launches =
            prepare(std::array::from_fn(|side| worker.greeting().folder.join(WORKING_FOLDERS[side])))?;
        let response = worker.run(&launches, stdin)?;
        let is_reusable = !response.has_grown;
        let result = finish(&launches, response)?;
        if is_reusable && launches.iter().all(|launch| empty(&launch.folder).is_ok()) {
            idle().push(worker);
        }
        Ok(result)
    }

    /// Returns the warning to show, if there is one.
    fn check_confinement(&self, worker: &Worker) -> Result<Option<&'static str>> {
        match worker.greeting().confinement.warning() {
            Some(warning) if self.require_confinement => {
                Err(Error::tool("full confinement is required, but this system does not support it")
                    .note(warning)
                    .help("use Linux 5.13 or later with Landlock enabled, or omit --require-confinement"))
            }
            warning => Ok(warning),
        }
    }
}
