//! One program on one test: the only place where a verdict is decided.

use std::time::Duration;

use super::{Jury, last_words};
use crate::check::{Ruling, Status};
use crate::error::Result;
use crate::files::Blob;
use crate::problem::Terms;
use crate::run::{End, Job, Limits, Outcome, Program, Speaker};
use crate::text::{show_size, show_time};
use crate::verdict::Verdict;

/// A test that is ready to judge with.
#[derive(Clone)]
pub(crate) struct Test {
    pub(crate) name: String,
    pub(crate) input: Blob,
    pub(crate) answer: Blob,
    pub(crate) group: Option<usize>,
    pub(crate) terms: Terms,
}

pub(crate) struct Attempt {
    pub(crate) verdict: Verdict,
    /// The part of the test's points that it earned, from 0 to 1.
    pub(crate) share: f64,
    /// One printable line.
    pub(crate) message: String,
    /// The checker's or interactor's word, if it came to that.
    pub(crate) ruling: Option<Ruling>,
    pub(crate) outcome: Outcome,
    /// The end of the conversation, for an interactive problem.
    pub(crate) transcript: Vec<(Speaker, Vec<u8>)>,
}

/// The verdict for a ruling, and the part of the test's points that it earns.
pub(crate) fn verdict_of(ruling: &Ruling) -> (Verdict, f64) {
    match ruling.status() {
        Status::Accepted => (Verdict::Accepted, 1.0),
        Status::Partial(share) => (Verdict::WrongAnswer, share),
        Status::WrongAnswer => (Verdict::WrongAnswer, 0.0),
        Status::PresentationError => (Verdict::PresentationError, 0.0),
        Status::JuryFailure => (Verdict::JudgeError, 0.0),
    }
}

impl Attempt {
    pub(super) fn ruled(ruling: Ruling, outcome: Outcome) -> Self {
        let (verdict, share) = verdict_of(&ruling);
        let message = match ruling.status() {
            Status::Partial(share) => {
                format!("{}% of the points: {}", (share * 1e4).round() / 100.0, ruling.message())
            }
            _ => ruling.message().to_owned(),
        };
        Self { verdict, share, message, ruling: Some(ruling), outcome, transcript: Vec::new() }
    }

    /// For a program that did not exit with 0.
    pub(super) fn stopped(program: &Program, limits: Limits, outcome: Outcome) -> Self {
        let (cpu, wall, allowed) =
            (show_time(outcome.cpu), show_time(outcome.wall), show_time(program.time_limit(limits.time)));
        let (verdict, message) = match outcome.end {
            End::CpuLimit => (Verdict::TimeLimit, format!("used {cpu} of CPU time; the limit is {allowed}")),
            End::WallLimit => (
                Verdict::TimeLimit,
                format!("still waiting or asleep after {wall} of wall time, with {cpu} of CPU time used"),
            ),
            End::MemoryLimit => {
                (Verdict::MemoryLimit, format!("needed more than {} of memory", show_size(limits.memory)))
            }
            End::OutputLimit => {
                (Verdict::OutputLimit, format!("printed more than {}", show_size(limits.output)))
            }
            End::Exited(_) | End::Signalled(_) => (Verdict::RuntimeError, outcome.end.to_string()),
        };
        Self { verdict, share: 0.0, message, ruling: None, outcome, transcript: Vec::new() }
    }

    /// The end of the program's stderr, printable.
    pub(crate) fn last_words(&self) -> String {
        last_words(&self.outcome.stderr)
    }

    /// Whether other work on the machine could have changed the verdict, or nearly did.
    pub(crate) fn is_near(&self, time_limit: Duration) -> bool {
        self.outcome.cpu * 10 >= time_limit * 9
    }
}

impl Jury<'_> {
    /// Runs a solution under the problem's limits, beside whatever else is running.
    pub(crate) fn attempt(&self, program: &Program, test: &Test) -> Result<Attempt> {
        self.attempt_within(program, test, self.problem.limits)
    }

    pub(crate) fn attempt_within(&self, program: &Program, test: &Test, limits: Limits) -> Result<Attempt> {
        self.attempt_holding(program, test, limits, || self.quiet.read())
    }

    /// Waits until this jury runs nothing else, so that the time is the program's own.
    pub(crate) fn attempt_alone(&self, program: &Program, test: &Test) -> Result<Attempt> {
        self.attempt_holding(program, test, self.problem.limits, || self.quiet.write())
    }

    fn attempt_holding<G>(
        &self,
        program: &Program,
        test: &Test,
        limits: Limits,
        turn: impl FnOnce() -> G,
    ) -> Result<Attempt> {
        // A long jury answer must not make a right output too long.
        let limits = Limits { output: limits.output.max(2 * test.answer.size()), ..limits };
        if let Some(interactor) = &self.problem.interactor {
            return self.interact(program, test, limits, interactor, turn);
        }
        let outcome = {
            let _turn = turn();
            self.runner.run(program, &Job { stdin: Some(test.input.clone()), ..Job::new(limits) })?
        };
        if outcome.end != End::Exited(0) {
            return Ok(Attempt::stopped(program, limits, outcome));
        }
        Ok(Attempt::ruled(self.check_test(test, &outcome.stdout)?, outcome))
    }
}
