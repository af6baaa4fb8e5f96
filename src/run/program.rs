//! A program that is ready to run.

use std::sync::Arc;
use std::time::Duration;

use super::language::Language;
use super::pool::Shelf;
use crate::files::Digest;

#[derive(Clone, Debug)]
pub(crate) enum Compiled {
    Ready(Program),
    /// With the compiler's messages.
    Refused(String),
}

/// Cloning is cheap. Its files are its own, so clearing the cache cannot disturb a run.
#[derive(Clone, Debug)]
pub(crate) struct Program(pub(super) Arc<Built>);

#[derive(Debug)]
pub(super) struct Built {
    pub(super) name: String,
    pub(super) digest: Digest,
    pub(super) code: Digest,
    pub(super) language: Arc<Language>,
    /// Filled in but for `{memory}`.
    pub(super) command: Vec<String>,
    pub(super) environment: Vec<String>,
    pub(super) readable: Vec<String>,
    pub(super) _files: Shelf,
}

impl Program {
    /// Of everything that decides its behaviour: its files, its language's settings and toolchain.
    pub(crate) fn digest(&self) -> Digest {
        self.0.digest
    }

    /// Of the files that run. Two sources that the compiler makes the same of share it.
    pub(crate) fn code(&self) -> Digest {
        self.0.code
    }

    pub(crate) fn language(&self) -> &str {
        &self.0.language.name
    }

    /// `base` with the language's time factor, which a run applies by itself.
    pub(crate) fn time_limit(&self, base: Duration) -> Duration {
        base.mul_f64(self.0.language.time_factor)
    }
}
