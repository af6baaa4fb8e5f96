//! The result of one program on one test: the verdict for a ruling, or for a run that failed.

use std::io::Read;
use std::time::Duration;

use crate::check::{Ruling, Status};
use crate::error::Result;
use crate::files::{Blob, Digest};
use crate::problem::TestOptions;
use crate::run::{End, Limits, Outcome, Program, Speaker};
use crate::text::{SHOWN_LINES, excerpt, printable_lines, shortened, show_size, show_time};
use crate::verdict::Verdict;

/// The message of a rejection for which the checker or the interactor printed nothing.
const NO_REASON: &str = "no reason was given";

/// A test that is ready for judging.
#[derive(Clone)]
pub(crate) struct Test {
    pub(crate) name: String,
    pub(crate) input: Blob,
    pub(crate) answer: Blob,
    pub(crate) group: Option<usize>,
    pub(crate) options: TestOptions,
}

impl Test {
    /// Every format names its samples `sample/…`. An input that a search made is never one.
    pub(super) fn is_sample(&self) -> bool {
        self.name.starts_with("sample/")
    }

    /// The digest of everything in the test that can affect a verdict, for cache keys.
    pub(crate) fn digest(&self) -> Result<Digest> {
        let Self { input, answer, options, name: _, group: _ } = self;
        let options = Digest::of(&serde_json::to_vec(options).unwrap_or_default());
        Ok(Digest::of_parts([input.digest()?, answer.digest()?, options]))
    }
}

pub(crate) struct Attempt {
    pub(crate) verdict: Verdict,
    /// The fraction of the test's points that it earned, from 0 to 1.
    pub(crate) share: f64,
    /// One printable line.
    pub(crate) message: String,
    /// The decision of the checker or the interactor, if the run got that far.
    pub(crate) ruling: Option<Ruling>,
    pub(crate) outcome: Outcome,
    /// The end of the interaction, if there was one.
    pub(crate) transcript: Option<Vec<(Speaker, Vec<u8>)>>,
}

/// The verdict for a ruling, and the fraction of the test's points that it earns.
pub(crate) fn verdict_of(ruling: &Ruling) -> (Verdict, f64) {
    match ruling.status() {
        Status::Accepted => (Verdict::Accepted, ruling.share.unwrap_or(1.0)),
        Status::Partial(share) => (Verdict::WrongAnswer, share),
        Status::WrongAnswer => (Verdict::WrongAnswer, 0.0),
        Status::PresentationError => (Verdict::PresentationError, 0.0),
        Status::JuryFailure => (Verdict::JudgeError, 0.0),
    }
}

impl Attempt {
    pub(crate) fn from_ruling(ruling: Ruling, outcome: Outcome) -> Self {
        let (verdict, share) = verdict_of(&ruling);
        let reason = if ruling.message().is_empty() { NO_REASON } else { ruling.message() };
        let message = match ruling.status() {
            Status::Partial(share) => {
                format!("{}% of the points: {reason}", (share * 1e4).round() / 100.0)
            }
            Status::Accepted => ruling.message().to_owned(),
            _ => reason.to_owned(),
        };
        Self { verdict, share, message, ruling: Some(ruling), outcome, transcript: None }
    }

    /// The same run with another ruling.
    pub(super) fn with_ruling(self, ruling: Ruling) -> Self {
        Self { transcript: self.transcript, ..Self::from_ruling(ruling, self.outcome) }
    }

    /// This attempt as a later pass of the solution. Each pass has the full limits, so the largest use counts.
    pub(super) fn after(mut self, earlier: Option<&Outcome>) -> Self {
        if let Some(Outcome { cpu, wall, memory, .. }) = earlier {
            let own = &mut self.outcome;
            (own.cpu, own.wall, own.memory) =
                (own.cpu.max(*cpu), own.wall.max(*wall), own.memory.max(*memory));
        }
        self
    }

    /// Says in which pass a solution failed. Unless that was an interaction, the transcript shows its `input`.
    pub(super) fn in_pass(mut self, pass: u32, input: &Blob) -> Result<Self> {
        if self.verdict != Verdict::Accepted {
            self.message = format!("in pass {pass}: {}", self.message);
            if self.transcript.is_none() {
                let (given, printed) = (start_of(input)?, start_of(&self.outcome.stdout)?);
                self.transcript =
                    Some(vec![(Speaker::Interactor, given.into()), (Speaker::Solution, printed.into())]);
            }
        }
        Ok(self)
    }

    /// The checker's points as it gave them, if they do not decide the verdict.
    pub(crate) fn points(&self) -> Option<f64> {
        self.ruling.as_ref()?.points
    }

    /// For a program that did not exit with code 0.
    pub(crate) fn failed_run(program: &Program, limits: Limits, outcome: Outcome) -> Self {
        let (cpu, wall, allowed) =
            (show_time(outcome.cpu), show_time(outcome.wall), show_time(program.time_limit(limits.time)));
        let (verdict, message) = match outcome.end {
            End::CpuLimit => (Verdict::TimeLimit, format!("used {cpu} of CPU time; the limit is {allowed}")),
            End::WallLimit => (
                Verdict::TimeLimit,
                format!(
                    "was still waiting or sleeping after {wall} of wall time, and used {cpu} of CPU time"
                ),
            ),
            End::MemoryLimit => {
                (Verdict::MemoryLimit, format!("needed more than {} of memory", show_size(limits.memory)))
            }
            End::OutputLimit => {
                (Verdict::OutputLimit, format!("printed more than {}", show_size(limits.output)))
            }
            End::Exited(_) | End::Signalled(_) => (Verdict::RuntimeError, outcome.end.to_string()),
        };
        Self::unchecked(verdict, message, outcome)
    }

    /// A verdict that no checker gave.
    pub(super) fn unchecked(verdict: Verdict, message: String, outcome: Outcome) -> Self {
        let share = if verdict == Verdict::Accepted { 1.0 } else { 0.0 };
        Self { verdict, share, message, ruling: None, outcome, transcript: None }
    }

    /// The end of the program's stderr, as printable text.
    pub(crate) fn stderr_tail(&self) -> String {
        last_lines(&self.outcome.stderr)
    }

    /// Whether the time is so close to the limit, or above it, that other work on the machine could
    /// have changed the verdict.
    pub(crate) fn is_near(&self, time_limit: Duration) -> bool {
        self.outcome.cpu * 10 >= time_limit * 9
    }

    /// Whether it exceeded the CPU time limit by so much that another run would exceed it too.
    pub(crate) fn is_clearly_too_slow(&self, time_limit: Duration) -> bool {
        self.outcome.end == End::CpuLimit && self.outcome.cpu >= time_limit.mul_f64(1.1)
    }
}

/// The last few lines that a program printed, as printable text.
pub(super) fn last_lines(printed: &[u8]) -> String {
    const LINES: usize = 12;
    const BYTES: usize = 1500;
    let printed = printed.trim_ascii_end();
    let tail = &printed[printed.len().saturating_sub(BYTES)..];
    let start = memchr::memrchr_iter(b'\n', tail).nth(LINES - 1).map_or(0, |at| at + 1);
    printable_lines(&tail[start..])
}

/// The first lines of a file, as printable text.
pub(crate) fn start_of(file: &Blob) -> Result<String> {
    const READ: u64 = 64 << 10;
    let mut start = Vec::new();
    file.open()?.take(READ).read_to_end(&mut start)?;
    if file.size() <= READ {
        return Ok(excerpt(&start));
    }
    let lines: Vec<_> = start.split(|&byte| byte == b'\n').take(SHOWN_LINES).map(shortened).collect();
    Ok(format!("{}\n… ({} in total)", lines.join("\n"), show_size(file.size())))
}
