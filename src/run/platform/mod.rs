//! All that depends on the operating system: a [`Worker`] that starts, confines and measures
//! processes, and the words in which it is asked and answers.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod system;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use system::serve;
pub(super) use system::{Worker, describe_signal, mark_executable};

use super::{End, Limits, Speaker, Stall};

/// The first argument that makes the `cairn` command a worker.
pub(crate) const WORKER_ARGUMENT: &str = "--serve-as-worker";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Confinement {
    /// Time, memory and output are limited, and nothing else.
    Limits,
    /// System calls are filtered too, but files are open.
    Filter,
    Full,
}

impl Confinement {
    pub(crate) fn warning(self) -> Option<&'static str> {
        match self {
            Self::Full => None,
            Self::Filter => {
                Some("No Landlock. Submissions can read and change your files, including the answers.")
            }
            Self::Limits => Some(
                "Limits only. Submissions can read the answers, change your files and use the network. \
                 Run only code you trust.",
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    /// One process, which may have threads.
    Program,
    /// May start processes and make folders. Its stdout joins its stderr.
    Compiler,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Launch {
    pub(super) role: Role,
    pub(super) command: Vec<String>,
    /// As `NAME=value`.
    pub(super) environment: Vec<String>,
    /// Files and folders that it may read and execute, besides its working folder.
    pub(super) readable: Vec<String>,
    pub(super) limits: Limits,
    pub(super) limit_address_space: bool,
    /// Its peak memory must be its own, even if that is less than the worker's.
    pub(super) exact_peak: bool,
    /// Bytes already in its working folder.
    pub(super) given: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Measured {
    pub(super) end: End,
    pub(super) cpu: Duration,
    pub(super) wall: Duration,
    pub(super) memory: u64,
    pub(super) stderr: Vec<u8>,
}

/// See [`super::Conversation`].
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Talk {
    pub(super) interactor_ended_first: bool,
    pub(super) transcript: Vec<(Speaker, Vec<u8>)>,
    pub(super) stall: Option<Stall>,
}
