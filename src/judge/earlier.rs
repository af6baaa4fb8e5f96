//! The cached results of whole submissions, so that marking a contest again runs only what has changed.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Judged, Options};
use crate::cache::{Key, Section};
use crate::error::Result;
use crate::jury::{Jury, Stage, Test};
use crate::run::{Program, Source};
use crate::verdict::Verdict;

/// The results on one problem.
pub(crate) struct EarlierResults {
    key: Key,
    is_read: bool,
    runs: AtomicUsize,
}

impl EarlierResults {
    /// Unless `is_read`, results are only stored.
    pub(crate) fn new(jury: &Jury, tests: &[Test], options: Options, is_read: bool) -> Result<Self> {
        let key = jury.fingerprint(Stage::Score, Key::new(Section::Results))?;
        let key = key.with_list(tests.iter().map(Test::digest).collect::<Result<Vec<_>>>()?);
        // A result from a run with weaker confinement may not be one that a strict run would give.
        let key = key.with(format!("{options:?} {:?}", jury.runner.confinement().ok()));
        Ok(Self { key, is_read, runs: AtomicUsize::new(0) })
    }

    /// How many submissions had no earlier result, and were run.
    pub(crate) fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    /// A judge error is never stored, because its cause may be the machine.
    pub(super) fn result_or(
        &self,
        source: &Source,
        program: &Program,
        judge: impl FnOnce() -> Result<Judged>,
    ) -> Result<Judged> {
        // Two contestants never share a result, because a message may name the file.
        let own_name = source.name.rsplit(std::path::is_separator).take(3);
        let key = self.key.with(program.digest()).with_list(own_name);
        if let Some(earlier) = self.is_read.then(|| key.load_value::<Judged>()).flatten() {
            return Ok(Judged { path: source.name.clone(), ..earlier });
        }
        self.runs.fetch_add(1, Ordering::Relaxed);
        let judged = judge()?;
        if judged.verdict != Verdict::JudgeError {
            key.store_value(&judged);
        }
        Ok(judged)
    }
}
