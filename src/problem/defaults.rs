//! The settings that a contest gives to its problems. Each applies only if the problem does not state its own.

use super::{NamedFiles, OwnLimits, Problem, Scoring};
use crate::error::Result;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Defaults {
    pub(super) seed: Option<String>,
    pub(super) source: Option<String>,
    pub(super) limits: OwnLimits,
    pub(super) output_limit: Option<u64>,
    pub(super) scoring: Option<Scoring>,
    /// A problem called NAME reads `NAME.in` and writes `NAME.out`.
    pub(super) named_files: bool,
    pub(super) standard_streams: bool,
}

impl Defaults {
    /// The files of a problem that names none. Only a solution that runs alone can use files.
    pub(super) fn files_of(&self, problem: &Problem) -> Result<NamedFiles> {
        let runs_alone = problem.interactor.is_none()
            && problem.passes.is_none()
            && problem.kind.as_deref().is_none_or(|kind| kind == "batch");
        if !(self.named_files && runs_alone) {
            return Ok(NamedFiles::default());
        }
        Ok(NamedFiles { standard_streams: self.standard_streams, ..NamedFiles::with_stem(&problem.name)? })
    }
}
