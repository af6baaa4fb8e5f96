//! Checks the margins of the time limit. Every time is CPU time, divided by its language's time factor.

use std::cmp::Reverse;
use std::time::Duration;

use serde::Serialize;

use super::submissions::Submissions;
use super::{Audit, Check, Finding};
use crate::audit::profile::Slowest;
use crate::error::Result;
use crate::judge::Judged;
use crate::jury::Test;
use crate::parallel;
use crate::problem::Submission;
use crate::run::{End, Limits, Program};
use crate::text::show_time;
use crate::verdict::Verdict;

/// The limit should be at least this many times what an accepted submission needs.
const FAST_MARGIN: f64 = 2.0;
/// A slow submission should need at least this many times the limit.
const SLOW_MARGIN: f64 = 1.5;
/// Noise can only add time, so the shortest of this many runs counts.
const MEASUREMENTS: usize = 3;
/// A slow submission gets a higher limit on this many tests: first where it timed out, then the largest.
const LONG_RUNS: usize = 5;

#[derive(Serialize)]
pub(crate) struct Timing {
    limit_ms: u64,
    slowest_accepted: Run,
    /// Of the submissions that should time out, the one whose longest run is shortest.
    fastest_too_slow: Option<Run>,
    /// `None` if no limit satisfies both margins.
    suggested_ms: Option<u64>,
}

impl Timing {
    pub(crate) fn slowest(&self) -> Slowest {
        Slowest { test: self.slowest_accepted.test.clone(), cpu_ms: self.slowest_accepted.cpu_ms }
    }
}

#[derive(Serialize)]
struct Run {
    submission: String,
    test: String,
    cpu_ms: u64,
    /// It was stopped, so it needs more than `cpu_ms`.
    stopped: bool,
}

/// A submission that can be run again.
struct Timed<'a> {
    audit: &'a Audit<'a>,
    submission: &'a Submission,
    judged: &'a Judged,
    limit: Duration,
}

pub(super) fn check(audit: &Audit, submissions: &Submissions) -> Result<(Check, Option<Timing>)> {
    if audit.jury.problem.is_output_only() {
        return Ok((Check::skipped("the problem is output-only"), None));
    }
    let limit = audit.jury.problem.limits.time;
    let (mut accepted, mut too_slow) = (Vec::new(), Vec::new());
    for (submission, judged) in submissions.each() {
        let timed = Timed { audit, submission, judged, limit };
        match judged.verdict {
            Verdict::Accepted if submission.is_accepted() => accepted.extend(timed.slowest_test()?),
            Verdict::TimeLimit if submission.expected == [Verdict::TimeLimit] => too_slow.push(timed),
            _ => {}
        }
    }
    let Some(slowest) = accepted.into_iter().max_by_key(|run| run.cpu_ms) else {
        return Ok((Check::skipped("no accepted submission was run"), None));
    };
    // High enough to show whether the limit can be raised to what the accepted submissions need.
    let ceiling =
        limit.max(Duration::from_millis(suggestion(slowest.cpu_ms, None).unwrap_or(0))).mul_f64(SLOW_MARGIN);
    let too_slow =
        parallel::try_map(parallel::default_jobs(), &too_slow, |timed| timed.longest_within(ceiling))?;
    let fastest = too_slow.into_iter().flatten().min_by_key(|run| run.cpu_ms);
    let close = fastest.as_ref().filter(|run| Duration::from_millis(run.cpu_ms) < limit.mul_f64(SLOW_MARGIN));
    let limit_ms = limit.as_millis() as u64;
    let suggested_ms = suggestion(slowest.cpu_ms, fastest.as_ref().map(|run| run.cpu_ms));
    let remedy = match suggested_ms {
        Some(suggested) => format!("set time_limit = \"{}\"", shown(suggested).replace(' ', "")),
        None => {
            "no limit suits both the accepted and the slow submissions; add tests that separate them".into()
        }
    };
    let (mut findings, limit) = (Vec::new(), show_time(limit));
    if slowest.cpu_ms as f64 * FAST_MARGIN > limit_ms as f64 {
        let message = format!("{slowest}, which is more than half of the time limit of {limit}");
        findings.push(Finding::warning("time-limit-tight", message).remedy(&remedy));
    }
    if let Some(run) = close {
        let message = format!("{run}, its slowest test, so it may finish within {limit} on a faster machine");
        findings.push(Finding::warning("time-limit-loose", message).remedy(&remedy));
    }
    let advice = match suggested_ms {
        Some(suggested) if suggested == limit_ms => ", which is the suggested value".to_owned(),
        Some(suggested) => format!("; the suggested value is {}", shown(suggested)),
        None => String::new(),
    };
    let mut check = Check::new(format!("the time limit is {limit}{advice}")).with(findings);
    check.notes.push(format!("slowest accepted submission: {slowest}"));
    check.notes.extend(fastest.iter().map(|run| format!("fastest submission that should time out: {run}")));
    if audit.tests.iter().any(|test| audit.jury.limits_of(test).time != audit.jury.problem.limits.time) {
        check.notes.push(format!("the time on a test with its own limit is scaled to a limit of {limit}"));
    }
    Ok((check, Some(Timing { limit_ms, slowest_accepted: slowest, fastest_too_slow: fastest, suggested_ms })))
}

fn shown(milliseconds: u64) -> String {
    show_time(Duration::from_millis(milliseconds))
}

impl std::fmt::Display for Run {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let over = if self.stopped { "over " } else { "" };
        write!(out, "{} takes {over}{} on {}", self.submission, shown(self.cpu_ms), self.test)
    }
}

/// A round limit that satisfies both margins. If possible, it is at least 1 s and three times `accepted`.
fn suggestion(accepted: u64, too_slow: Option<u64>) -> Option<u64> {
    let round =
        [100, 200, 300, 500, 700, 1000, 1500].into_iter().chain((2..=3600).map(|seconds| seconds * 1000));
    let fitting: Vec<u64> = round
        .filter(|&limit| limit as f64 >= accepted as f64 * FAST_MARGIN)
        .take_while(|&limit| too_slow.is_none_or(|too_slow| limit as f64 * SLOW_MARGIN <= too_slow as f64))
        .collect();
    fitting.iter().find(|&&limit| limit >= (3 * accepted).max(1000)).or(fitting.last()).copied()
}

impl Timed<'_> {
    fn program(&self) -> Result<Program> {
        self.audit.jury.solution(&self.submission.source)
    }

    /// The test's time limit as a multiple of the problem's.
    fn scale(&self, test: &Test) -> f64 {
        self.audit.jury.limits_of(test).time.div_duration_f64(self.limit)
    }

    fn run(&self, test: &Test, cpu_ms: u64) -> Run {
        let limit_ms = self.limit.as_millis() as u64;
        let cpu_ms = cpu_ms * limit_ms / self.judged.time_limit_ms.unwrap_or(limit_ms).max(1);
        let cpu_ms = (cpu_ms as f64 / self.scale(test)).round() as u64;
        Run { submission: self.submission.name.clone(), test: test.name.clone(), cpu_ms, stopped: false }
    }

    /// A time that would cause a finding is measured again, with nothing else running.
    fn slowest_test(&self) -> Result<Option<Run>> {
        let results = self.audit.tests.iter().zip(&self.judged.tests);
        let mut runs: Vec<_> = results.map(|(test, result)| (test, self.run(test, result.cpu_ms))).collect();
        runs.sort_by_key(|(_, run)| Reverse(run.cpu_ms));
        let is_tight = |run: &Run| Duration::from_millis(run.cpu_ms).mul_f64(FAST_MARGIN) > self.limit;
        for (test, run) in runs.iter_mut().take_while(|(_, run)| is_tight(run)) {
            for _ in 1..MEASUREMENTS {
                let again = self.audit.jury.attempt_alone(&self.program()?, test)?;
                run.cpu_ms = run.cpu_ms.min(self.run(test, again.outcome.cpu.as_millis() as u64).cpu_ms);
            }
            if is_tight(run) {
                break;
            }
        }
        // A run that is still close to the limit counts before the runs that were not measured again.
        let tight = runs.iter().position(|(_, run)| is_tight(run));
        let slowest = tight.or((0..runs.len()).max_by_key(|&index| runs[index].1.cpu_ms));
        Ok(slowest.map(|index| runs.swap_remove(index).1))
    }

    /// Its longest run under a higher limit; `None` if it only waits, because then the limit does not matter.
    fn longest_within(&self, ceiling: Duration) -> Result<Option<Run>> {
        let (jury, program) = (self.audit.jury, self.program()?);
        let result = |test: &Test| self.judged.tests.iter().find(|result| result.name == test.name);
        let limit_ms = self.limit.as_millis() as u64;
        if self
            .audit
            .tests
            .iter()
            .all(|test| result(test).is_none_or(|it| self.run(test, it.cpu_ms).cpu_ms < limit_ms))
        {
            return Ok(None);
        }
        let open = |test: &&Test| result(test).is_none_or(|result| result.verdict == Verdict::TimeLimit);
        let mut tests: Vec<&Test> = self.audit.tests.iter().filter(open).collect();
        tests.sort_by_key(|test| Reverse((result(test).is_some(), test.input.size())));
        let mut runs = Vec::new();
        for test in tests.into_iter().take(LONG_RUNS) {
            let wider = Limits { time: ceiling.mul_f64(self.scale(test)), ..jury.limits_of(test) };
            let outcome = jury.attempt_within(&program, test, wider)?.outcome;
            let run = self.run(test, outcome.cpu.as_millis() as u64);
            if matches!(outcome.end, End::CpuLimit | End::WallLimit) {
                let cpu_ms = run.cpu_ms.max(ceiling.as_millis() as u64);
                return Ok(Some(Run { stopped: true, cpu_ms, ..run }));
            }
            runs.push(run);
        }
        Ok(runs.into_iter().max_by_key(|run| run.cpu_ms))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suggested_limit_satisfies_both_margins() {
        assert_eq!(suggestion(3, None), Some(1000));
        assert_eq!(suggestion(900, None), Some(3000));
        assert_eq!(suggestion(900, Some(3100)), Some(2000));
        assert_eq!(suggestion(50, Some(1100)), Some(700));
        assert_eq!(suggestion(900, Some(2000)), None);
    }
}
