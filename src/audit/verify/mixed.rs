//! Checks that a submission which should only exceed a limit, or crash, does not also answer wrongly.
//!
//! Its verdict comes from its first failing test, so a later wrong answer is easy to miss. But such a
//! submission is often a brute force, and then its wrong answer is the main sign of a wrong reference solution.

use std::collections::HashSet;
use std::time::Duration;

use super::{Audit, Finding, Severity};
use crate::error::Result;
use crate::judge::{Judged, TestResult};
use crate::jury::Test;
use crate::parallel;
use crate::problem::Submission;
use crate::run::Limits;
use crate::text::{counted, show_time};
use crate::verdict::Verdict;

/// On a test that judging skipped, a submission gets the time limit divided by this, but at least this time.
const SHORT_TIME: (u32, Duration) = (10, Duration::from_millis(200));

/// What is known about the answers of one submission.
#[derive(Default)]
pub(super) struct Answers {
    pub(super) finding: Option<Finding>,
    /// Says on how many tests its answer is not known.
    pub(super) note: Option<String>,
}

pub(super) fn check(audit: &Audit, submission: &Submission, judged: &Judged) -> Result<Answers> {
    let expected = &submission.expected;
    let may_be_wrong = expected.iter().chain(submission.tolerated).copied().any(is_wrong_answer);
    if may_be_wrong || !expected.contains(&judged.verdict) || judged.decisive_test().is_none() {
        return Ok(Answers::default());
    }
    let found =
        |test: &TestResult| Answers { finding: Some(finding(audit, submission, judged, test)), note: None };
    if let Some(test) = judged.tests.iter().find(|test| is_wrong_answer(test.verdict)) {
        return Ok(found(test));
    }

    let (jury, own) = (audit.jury, audit.jury.problem.limits);
    let judged_tests: HashSet<_> = judged.tests.iter().map(|test| &test.name).collect();
    let skipped: Vec<_> = audit.tests.iter().filter(|test| !judged_tests.contains(&test.name)).collect();
    if skipped.is_empty() {
        return Ok(Answers::default());
    }
    let program = jury.solution(&submission.source)?;
    let short = Limits { time: (own.time / SHORT_TIME.0).max(SHORT_TIME.1).min(own.time), ..own };
    let is_reported = |verdict| is_wrong_answer(verdict) || verdict == Verdict::JudgeError;
    let run = |test: &&Test| -> Result<_> {
        let mut attempt = jury.attempt_within(&program, test, short)?;
        // Only a result under the problem's own limits is reported.
        if is_reported(attempt.verdict) {
            attempt = jury.attempt(&program, test)?;
        }
        Ok(TestResult::new(test, &attempt))
    };
    let stops = |result: &Result<TestResult>| result.as_ref().map_or(true, |it| is_reported(it.verdict));
    let results = parallel::map_until(parallel::default_jobs(), &skipped, run, stops);
    let results = results.into_iter().collect::<Result<Vec<_>>>()?;
    if let Some(test) = results.iter().find(|test| is_reported(test.verdict)) {
        return Ok(found(test));
    }
    let stopped = results.iter().filter(|test| test.verdict == Verdict::TimeLimit).count();
    let note = (stopped > 0 && short.time < own.time).then(|| {
        format!(
            "{} was stopped after {} on {}; with --deep, it gets the whole time limit",
            submission.name,
            show_time(program.time_limit(short.time)),
            counted(stopped, "test")
        )
    });
    Ok(Answers { finding: None, note })
}

fn is_wrong_answer(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::WrongAnswer | Verdict::PresentationError)
}

fn finding(audit: &Audit, submission: &Submission, judged: &Judged, test: &TestResult) -> Finding {
    let (name, place) = (&submission.name, format!("{}: {}", test.name, test.message));
    if test.verdict == Verdict::JudgeError {
        return Finding::judge_error(format!("{name} cannot be judged on {place}"));
    }
    // The mistake that makes a program crash on one test often makes it answer wrongly on another.
    let severity = if judged.verdict == Verdict::RuntimeError { Severity::Warning } else { Severity::Error };
    let message =
        format!("{name} gets {} as expected, but it also gets {} on {place}", judged.verdict, test.verdict);
    let remedy = format!(
        "the reference solution or this submission is wrong, so check the answer of that test; `{} --all-tests` \
         shows every test. If the submission is meant to be wrong, move it to submissions/rejected/",
        audit.command("judge", &submission.source)
    );
    Finding::new(severity, "also-answers-wrongly", message).remedy(remedy)
}
