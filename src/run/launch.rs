//! What Cairn asks a worker to run, and what the worker answers. It is the same on every system.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::job::{Limits, Outcome, Speaker, Stall};

/// The working folders in a worker's folder: one for a program or a solution, one for an interactor.
pub(super) const WORKING_FOLDERS: [&str; 2] = ["work", "jury"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Confinement {
    /// Only time, memory and output are limited.
    #[default]
    Limits,
    /// System calls are filtered too, but files are not protected.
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

/// A worker's first message.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Greeting {
    pub(super) confinement: Confinement,
    pub(super) folder: PathBuf,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    /// One process, which may have threads.
    #[default]
    Program,
    /// It may start processes and create folders. Its stdout is redirected to its stderr.
    Compiler,
    /// One of the problem's own programs, which may do what a compiler may.
    Script,
    /// A program that may also ask the worker for one copy of itself for each input.
    ForkServer,
}

/// What a launch has in place of its own fields when it is started as a fork server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ForkServer {
    pub(super) command: Vec<String>,
    pub(super) environment: Vec<String>,
    pub(super) readable: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Launch {
    pub(super) role: Role,
    pub(super) command: Vec<String>,
    /// Each entry has the form `NAME=value`.
    pub(super) environment: Vec<String>,
    pub(super) folder: PathBuf,
    /// The files and folders that it may read and execute, besides its working folder.
    pub(super) readable: Vec<String>,
    pub(super) limits: Limits,
    pub(super) limit_address_space: bool,
    /// Its peak memory must be measured exactly, even if it is less than the worker's.
    pub(super) exact_peak: bool,
    /// The size of the files that are already in its working folder.
    pub(super) initial_bytes: u64,
    /// If it is set, the worker may copy a fork server instead of starting the program.
    pub(super) fork_server: Option<ForkServer>,
}

/// The answer to a list of one launch, or of the two launches of an interaction.
#[derive(Serialize, Deserialize)]
pub(super) struct Response {
    pub(super) outcomes: Vec<Outcome>,
    pub(super) log: InteractionLog,
    /// The worker's own peak memory has grown, and would be counted in that of its next program.
    pub(super) has_grown: bool,
}

/// [`super::Interaction`] explains the fields.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct InteractionLog {
    pub(super) interactor_ended_first: bool,
    pub(super) transcript: Vec<(Speaker, Vec<u8>)>,
    pub(super) stall: Option<Stall>,
}
