//! The description of a run, and its result.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::signals;
use crate::files::Blob;

/// The limits of one run. Memory and output are in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// The total CPU time of all threads.
    pub(crate) time: Duration,
    pub(crate) memory: u64,
    pub(crate) output: u64,
}

impl Limits {
    /// The limits of generators, validators, checkers and interactors.
    pub(crate) const JURY: Self = Self { time: Duration::from_secs(30), memory: 2 << 30, output: 1 << 30 };

    /// The limit on the time spent running or sleeping. Waiting for a busy machine does not count.
    pub(crate) fn wall(&self) -> Duration {
        self.time + self.time.min(Duration::from_secs(5)) + Duration::from_secs(1)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) arguments: Vec<String>,
    /// This is not used in an interaction.
    pub(crate) stdin: Option<Blob>,
    pub(crate) limits: Limits,
    /// Files to put in the working folder, with their relative names.
    pub(crate) files: Vec<(String, Blob)>,
    /// Empty folders to create in the working folder.
    pub(crate) folders: Vec<String>,
    /// The relative names of files to read after the run, if they exist. A name that ends with `/` is a
    /// folder, all of whose files are read.
    pub(crate) collect: Vec<String>,
    /// Whether the outcome names the files that the program has created.
    pub(crate) lists_files: bool,
    /// It may run in a copy of a fork server. That is faster, but no verdict may rest on such a run.
    pub(crate) may_fork: bool,
}

impl Job {
    pub(crate) fn new(limits: Limits) -> Self {
        let (arguments, files, folders, collect) = Default::default();
        Self { arguments, stdin: None, limits, files, folders, collect, lists_files: false, may_fork: false }
    }
}

/// A worker does not send the files. Cairn reads them itself, so that the worker stays small.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) end: End,
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    /// Peak resident memory, in bytes.
    pub(crate) memory: u64,
    /// It is truncated at the output limit. It is empty in an interaction, which has a transcript instead.
    #[serde(skip, default = "no_output")]
    pub(crate) stdout: Blob,
    /// If it is long, only its start and its end are kept.
    pub(crate) stderr: Vec<u8>,
    #[serde(skip)]
    pub(crate) collected: BTreeMap<String, Blob>,
    /// The new files in the working folder, if the job asked for their names.
    #[serde(skip)]
    pub(crate) created: Vec<String>,
    /// The uncaught exception that ended a thread other than the main one.
    #[serde(skip)]
    pub(crate) thread_crash: Option<String>,
    /// A limit of the system that may have made the program fail, as a sentence.
    #[serde(skip)]
    pub(crate) low_limit: Option<String>,
}

impl Outcome {
    /// For an output that was submitted as a file, so that nothing ran.
    pub(crate) fn of_output(stdout: Blob) -> Self {
        let (cpu, wall, memory, stderr, collected, created, thread_crash, low_limit) = Default::default();
        Self {
            end: End::Exited(0),
            cpu,
            wall,
            memory,
            stdout,
            stderr,
            collected,
            created,
            thread_crash,
            low_limit,
        }
    }

    pub(super) fn has_crashed(&self) -> bool {
        matches!(self.end, End::Exited(1..) | End::Signalled(_)) || self.thread_crash.is_some()
    }

    pub(super) fn stderr_has(&self, text: &str) -> bool {
        memchr::memmem::find(&self.stderr, text.as_bytes()).is_some()
    }
}

pub(super) fn no_output() -> Blob {
    Blob::new(vec![])
}

/// How a run ended. An exceeded limit overrides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum End {
    Exited(i32),
    /// On Windows, this is the status code of a crash.
    Signalled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
}

/// The text follows the program's name: "gen.py exited with code 1".
impl fmt::Display for End {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(out, "exited with code {code}"),
            Self::Signalled(signal) => match signals::describe(signal) {
                Some((name, cause)) => write!(out, "was killed by {name} ({cause})"),
                None if cfg!(windows) => write!(out, "was killed by status {signal:#X}"),
                None => write!(out, "was killed by signal {signal}"),
            },
            Self::CpuLimit => out.write_str("exceeded the CPU time limit"),
            Self::WallLimit => out.write_str("exceeded the wall time limit while sleeping or waiting"),
            Self::MemoryLimit => out.write_str("exceeded the memory limit"),
            Self::OutputLimit => out.write_str("exceeded the output limit"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Speaker {
    Solution,
    Interactor,
}

/// The result of an interaction, in which each side reads what the other prints. Neither side gets
/// a broken pipe: output for a side that has exited is discarded.
///
/// If the interactor hangs or prints too much, its `end` is a limit, however the solution ended.
#[derive(Clone, Debug)]
pub(crate) struct Interaction {
    pub(crate) solution: Outcome,
    pub(crate) interactor: Outcome,
    /// The interactor exited before it saw the end of the solution's output. So its verdict depends on
    /// what the solution printed, not on how it ended. This does not depend on scheduling.
    pub(crate) interactor_ended_first: bool,
    /// The first and the last turns, with a line that says how many were omitted between them.
    pub(crate) transcript: Vec<(Speaker, Vec<u8>)>,
    /// Why the interaction stalled, when the solution's end is [`End::WallLimit`].
    pub(crate) stall: Option<Stall>,
}

/// What the two sides were doing when the wall time limit ended an interaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stall {
    /// The solution did not read the interactor's output, or did not exit after the interactor did.
    SolutionNotReading,
    /// The solution had read everything and printed nothing more. It may have forgotten to flush.
    SolutionSilent,
    /// The interactor's reply arrived only when it exited, so it forgot to flush.
    InteractorUnflushed,
}
