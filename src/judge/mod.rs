//! Judges submissions, and gives their verdicts and scores. Tests run in parallel, but the results
//! are the same as if they ran one by one.

mod cases;
mod failure;
mod results;
mod score;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

pub(crate) use cases::Cases;
pub(crate) use failure::{Depth, Failure, explain};
pub(crate) use results::{GroupScore, Judged, Report, Shard, TestResult};

use crate::error::{Fault, Result};
use crate::jury::{Attempt, Jury, Test};
use crate::parallel;
use crate::problem::Scoring;
use crate::run::{Compiled, Program, Source};
use crate::text::printable_lines;
use crate::verdict::Verdict;

#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    /// Continue after a failure that has already decided the verdict and the score.
    pub(crate) all_tests: bool,
    /// After this many time-outs, run only the tests that the verdict and the score need.
    pub(crate) most_time_outs: Option<usize>,
    pub(crate) explained: Explained,
}

/// Which failures get a [`Failure`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Explained {
    #[default]
    None,
    First,
    All,
}

/// Judges every source, and calls `done` as each one finishes, in any order. An error with one
/// source becomes its verdict, and the others are still judged.
pub(crate) fn judge_all(
    jury: &Jury,
    tests: &[Test],
    sources: &[Source],
    options: Options,
    done: &(dyn Fn(usize, &Judged) + Sync),
) -> Vec<Judged> {
    let jobs = parallel::default_jobs();
    jury.runner.precompile_headers_for(&sources.iter().collect::<Vec<_>>());
    let numbered: Vec<_> = sources.iter().enumerate().collect();
    let judge_one = |&(index, source): &(usize, &Source)| {
        let judged =
            judge(jury, tests, source, options, (jobs / sources.len()).max(1)).unwrap_or_else(|error| {
                Judged::not_run(source, Verdict::JudgeError, error.to_string(), Some(error.fault()))
            });
        done(index, &judged);
        judged
    };
    parallel::map_until(jobs, &numbered, judge_one, |_| false)
}

fn judge(jury: &Jury, tests: &[Test], source: &Source, options: Options, jobs: usize) -> Result<Judged> {
    let program = match jury.compile(source)? {
        Compiled::Ready(program) => program,
        Compiled::Failed(messages) => {
            let messages = printable_lines(messages.trim_end().as_bytes());
            return Ok(Judged::not_run(source, Verdict::CompileError, messages, None));
        }
    };
    let run = Run {
        jury,
        source,
        program: &program,
        options,
        far_too_slow: AtomicBool::new(false),
        time_outs: AtomicUsize::new(0),
    };
    let (groups, mut results) = (&jury.problem.groups, Vec::new());
    let mut scores: Vec<GroupScore> = Vec::new();
    // Tests outside all groups, such as samples, come first. They count for the verdict only.
    for group in [None].into_iter().chain((0..groups.len()).map(Some)) {
        let members: Vec<_> = tests.iter().enumerate().filter(|(_, test)| test.group == group).collect();
        let rules = group.map(|group| &groups[group]);
        let unlocked = rules.is_none_or(|rules| {
            rules.requires.iter().all(|&required| scores[required].verdict == Some(Verdict::Accepted))
        });
        let may_stop = rules.is_none_or(|rules| rules.scoring == Scoring::All);
        let ran =
            if unlocked || run.wants_all_tests() { run.tests(&members, jobs, may_stop)? } else { Vec::new() };
        scores.extend(rules.map(|rules| {
            score::of_group(jury.problem, rules, unlocked, ran.iter().map(|ran| (ran.index, &ran.result)))
        }));
        results.extend(ran);
    }
    results.sort_by_key(|ran| ran.index);

    let judge_error = results.iter().position(|ran| ran.result.verdict == Verdict::JudgeError);
    let decisive =
        judge_error.or_else(|| results.iter().position(|ran| ran.result.verdict != Verdict::Accepted));
    if let Some(Ran { index, result, attempt: Some(attempt) }) = decisive.map(|at| &mut results[at]) {
        result.failure = Some(explain(jury, source, &program, &tests[*index], attempt, Depth::Rerun)?);
    }
    let results: Vec<TestResult> = results.into_iter().map(|ran| ran.result).collect();
    Ok(Judged {
        path: source.name.clone(),
        language: Some(program.language().to_owned()),
        verdict: decisive.map_or(Verdict::Accepted, |at| results[at].verdict),
        score: score::total(&scores, &results),
        message: None,
        time_limit_ms: Some(program.time_limit(jury.problem.limits.time).as_millis() as u64),
        groups: scores,
        tests: results,
        fault: judge_error.map(|_| Fault::Problem),
    })
}

/// One compiled submission being judged.
struct Run<'a> {
    jury: &'a Jury<'a>,
    source: &'a Source,
    program: &'a Program,
    options: Options,
    /// It exceeded the time limit even when it ran alone, so its other time-outs are not measured again.
    far_too_slow: AtomicBool,
    time_outs: AtomicUsize,
}

struct Ran {
    index: usize,
    result: TestResult,
    /// Kept, with its output, only while this may be the failure to explain.
    attempt: Option<Attempt>,
}

impl Run<'_> {
    fn wants_all_tests(&self) -> bool {
        let time_outs = self.time_outs.load(Ordering::Relaxed);
        self.options.all_tests && self.options.most_time_outs.is_none_or(|most| time_outs < most)
    }

    fn tests(&self, members: &[(usize, &Test)], jobs: usize, may_stop: bool) -> Result<Vec<Ran>> {
        let first_failure = AtomicUsize::new(usize::MAX);
        let run_one = |&(index, test): &(usize, &Test)| {
            let attempt = self.measured(test)?;
            self.time_outs.fetch_add(usize::from(attempt.verdict == Verdict::TimeLimit), Ordering::Relaxed);
            let mut result = TestResult::new(test, &attempt);
            let failed = attempt.verdict != Verdict::Accepted;
            if failed && self.options.explained == Explained::All {
                result.failure =
                    Some(explain(self.jury, self.source, self.program, test, &attempt, Depth::NoRerun)?);
            }
            let keep = failed
                && self.options.explained != Explained::None
                && first_failure.fetch_min(index, Ordering::Relaxed) > index;
            Ok(Ran { index, result, attempt: keep.then_some(attempt) })
        };
        // After a partial score a later test may still lower the group's.
        let stops = |ran: &Result<Ran>| {
            ran.as_ref().map_or(true, |ran| may_stop && ran.result.share == 0.0 && !self.wants_all_tests())
        };
        parallel::map_until(jobs, members, run_one, stops).into_iter().collect()
    }

    /// A time near the limit, or above it, is measured again while nothing else runs. Other work
    /// can only add time, so the shorter time counts.
    fn measured(&self, test: &Test) -> Result<Attempt> {
        let first = self.jury.attempt(self.program, test)?;
        let limit = self.program.time_limit(self.jury.problem.limits.time);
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
