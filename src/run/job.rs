//! What a program is asked to do, and what became of it.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::platform;
use crate::files::Blob;

/// What one run may use. Memory and output are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// CPU time, of all threads together.
    pub(crate) time: Duration,
    pub(crate) memory: u64,
    pub(crate) output: u64,
}

impl Limits {
    /// For generators, validators, checkers and interactors.
    pub(crate) const JURY: Self = Self { time: Duration::from_secs(30), memory: 2 << 30, output: 1 << 30 };

    /// The limit on time spent working or asleep. Waiting for a busy machine does not count.
    #[cfg(unix)]
    pub(crate) fn wall(&self) -> Duration {
        self.time + self.time.min(Duration::from_secs(5)) + Duration::from_secs(1)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) arguments: Vec<String>,
    /// Not used in a conversation.
    pub(crate) stdin: Option<Blob>,
    pub(crate) limits: Limits,
    /// Readable in the working folder under these relative names.
    pub(crate) files: Vec<(String, Blob)>,
    /// Made empty in the working folder.
    pub(crate) folders: Vec<String>,
    /// Relative names that are read back afterwards, if they exist.
    pub(crate) collect: Vec<String>,
}

impl Job {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { arguments: vec![], stdin: None, limits, files: vec![], folders: vec![], collect: vec![] }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub(crate) end: End,
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    /// Peak resident memory, in bytes.
    pub(crate) memory: u64,
    /// Cut at the output limit. Empty in a conversation, which has a transcript instead.
    pub(crate) stdout: Blob,
    /// Its start and its end, if it is long.
    pub(crate) stderr: Vec<u8>,
    pub(crate) collected: BTreeMap<String, Blob>,
}

/// How a run ended. A limit that was passed outranks the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum End {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
}

/// Reads on from the program's name: "gen.py exited with code 1".
impl fmt::Display for End {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(out, "exited with code {code}"),
            Self::Signalled(signal) => match platform::describe_signal(signal) {
                Some((name, cause)) => write!(out, "was killed by {name} ({cause})"),
                None => write!(out, "was killed by signal {signal}"),
            },
            Self::CpuLimit => out.write_str("passed the CPU time limit"),
            Self::WallLimit => out.write_str("passed the wall time limit, asleep or waiting"),
            Self::MemoryLimit => out.write_str("passed the memory limit"),
            Self::OutputLimit => out.write_str("passed the output limit"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Speaker {
    Solution,
    Interactor,
}

/// A solution and an interactor, each reading what the other prints. Neither ever meets a broken
/// pipe: what is said to a side that has ended is dropped.
///
/// An interactor that hangs or floods has a limit as its `end`, whatever became of the solution.
#[derive(Clone, Debug)]
pub(crate) struct Conversation {
    pub(crate) solution: Outcome,
    pub(crate) interactor: Outcome,
    /// The interactor ended without meeting the end of the solution's output, so its verdict rests
    /// on what the solution said and not on how it ended. This does not depend on scheduling.
    pub(crate) interactor_ended_first: bool,
    /// The first and the last turns, with a line that says how much is left out between them.
    pub(crate) transcript: Vec<(Speaker, Vec<u8>)>,
    /// Why nothing moved, when the solution's end is [`End::WallLimit`].
    pub(crate) stall: Option<Stall>,
}

/// What the two sides were doing when the wall limit ended a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stall {
    /// The solution left the interactor's words unread, or lingered after the interactor's end.
    SolutionNotReading,
    /// The solution had read everything and said no more: it may have forgotten to flush.
    SolutionSilent,
    /// The interactor owed a reply, which came out only as it ended: it forgot to flush.
    InteractorUnflushed,
}
