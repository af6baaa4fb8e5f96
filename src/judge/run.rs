//! Runs one compiled submission on tests.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::{Depth, GroupScore, TestResult, explain};
use crate::error::Result;
use crate::jury::{Attempt, Jury, Test};
use crate::parallel;
use crate::problem::OwnLimits;
use crate::run::{Program, Source};
use crate::verdict::Verdict;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    /// Continue after a failure that has already decided the verdict and the score.
    pub(crate) all_tests: bool,
    /// After this many time-outs, run only the tests that the verdict and the score need.
    pub(crate) most_time_outs: Option<usize>,
    pub(crate) explained: Explained,
}

/// Which failures get a [`Failure`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Explained {
    #[default]
    None,
    First,
    All,
}

/// One compiled submission being judged.
pub(super) struct Run<'a> {
    pub(super) jury: &'a Jury<'a>,
    pub(super) source: &'a Source,
    pub(super) program: &'a Program,
    options: Options,
    /// How many tests run at once.
    jobs: usize,
    /// It exceeded the time limit even when it ran alone, so its other time-outs are not measured again.
    far_too_slow: AtomicBool,
    time_outs: AtomicUsize,
}

pub(super) struct Ran {
    pub(super) index: usize,
    pub(super) result: TestResult,
    /// Kept, with its output, only while this may be the failure to explain.
    pub(super) attempt: Option<Attempt>,
}

/// A submission's results on the tests, and what they add up to.
pub(super) struct Scored {
    /// Without one, the first failed test gives the verdict.
    pub(super) verdict: Option<Verdict>,
    pub(super) score: f64,
    pub(super) groups: Vec<GroupScore>,
    pub(super) ran: Vec<Ran>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        jury: &'a Jury,
        source: &'a Source,
        program: &'a Program,
        options: Options,
        jobs: usize,
    ) -> Self {
        let (far_too_slow, time_outs) = Default::default();
        Self { jury, source, program, options, jobs, far_too_slow, time_outs }
    }

    pub(super) fn wants_all_tests(&self) -> bool {
        let time_outs = self.time_outs.load(Ordering::Relaxed);
        self.options.all_tests && self.options.most_time_outs.is_none_or(|most| time_outs < most)
    }

    /// Runs the tests up to the first one that `is_last`, unless the user wants all tests.
    pub(super) fn tests(
        &self,
        members: &[(usize, &Test)],
        is_last: &(dyn Fn(&Ran) -> bool + Sync),
    ) -> Result<Vec<Ran>> {
        // Any verdict may become the submission's, so the first test with each one is kept.
        let first_failures = [const { AtomicUsize::new(usize::MAX) }; Verdict::JudgeError as usize + 1];
        let run_one = |&(index, test): &(usize, &Test)| {
            let mut attempt = self.measured(test)?;
            // A test without a stored answer was checked with the reference solution when it was built.
            if attempt.points().is_some() || self.jury.problem.tests[index].answer.is_some() {
                attempt = self.jury.confirmed(test, attempt)?;
            }
            self.time_outs.fetch_add(usize::from(attempt.verdict == Verdict::TimeLimit), Ordering::Relaxed);
            let mut result = TestResult::new(test, &attempt);
            result.limits = OwnLimits::difference(self.jury.limits_of(test), self.jury.problem.limits);
            let failed = attempt.verdict != Verdict::Accepted;
            if failed && self.options.explained == Explained::All {
                result.failure =
                    Some(explain(self.jury, self.source, self.program, test, &attempt, Depth::NoRerun)?);
            }
            let keep = failed
                && self.options.explained != Explained::None
                && first_failures[attempt.verdict as usize].fetch_min(index, Ordering::Relaxed) > index;
            Ok(Ran { index, result, attempt: keep.then_some(attempt) })
        };
        let stops =
            |ran: &Result<Ran>| ran.as_ref().map_or(true, |ran| is_last(ran) && !self.wants_all_tests());
        parallel::map_until(self.jobs, members, run_one, stops).into_iter().collect()
    }

    /// A time near the limit, or above it, is measured again while nothing else runs. Other work
    /// can only add time, so the shorter time counts.
    fn measured(&self, test: &Test) -> Result<Attempt> {
        let first = self.jury.attempt(self.program, test)?;
        let limit = self.program.time_limit(self.jury.limits_of(test).time);
        if !first.is_near(limit)
            || first.is_clearly_too_slow(limit) && self.far_too_slow.load(Ordering::Relaxed)
        {
            return Ok(first);
        }
        let second = self.jury.attempt_alone(self.program, test)?;
        self.far_too_slow.fetch_or(second.is_clearly_too_slow(limit), Ordering::Relaxed);
        Ok(if second.outcome.cpu < first.outcome.cpu { second } else { first })
    }
}
