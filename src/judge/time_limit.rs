//! Infers the time limit of a package that states none, from the times of its solutions.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::build::tests_of;
use crate::cache::{Key, Section};
use crate::error::Result;
use crate::jury::{Jury, Stage, Test};
use crate::parallel;
use crate::problem::{Submission, TimeLimitRule};
use crate::run::{Limits, Program};
use crate::verdict::Verdict;

/// A solution that needs longer than this says nothing about the limit.
const MAX_TIME: Duration = Duration::from_secs(20);

/// The slowest run, whose time is divided by the time factor of its language.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Slowest {
    pub(crate) submission: String,
    pub(crate) time: Duration,
}

/// The time limit and the run that gives it, unless no solution can be run on this machine.
pub(crate) fn infer_time_limit(jury: &Jury, rule: &TimeLimitRule) -> Result<Option<(Duration, Slowest)>> {
    let (jobs, tests) = (parallel::default_jobs(), tests_of(jury, &jury.problem.seed, &|| ())?);
    jury.runner.precompile_headers_for(&Vec::from_iter(rule.submissions.iter().map(|it| &it.source)));
    let compile = |submission: &Submission| jury.solution(&submission.source).ok();
    let programs = parallel::map_until(jobs, &rule.submissions, compile, |_| false);
    // Times vary between runs, so each is cached: a second command must use the same limit.
    let key = jury.fingerprint(Stage::Check, Key::new(Section::Steps).with("slowest counted run"))?;
    let key = key.with(format!("{:?}", jury.problem.limits));
    let key = key.with_list(tests.iter().map(Test::digest).collect::<Result<Vec<_>>>()?);
    let mut runs = Vec::new();
    for (submission, program) in rule.submissions.iter().zip(programs) {
        let Some(program) = program else { continue };
        let key = key.with(program.digest()).with(&submission.name);
        let measure = || slowest_run(jury, submission, &program, &tests).inspect(|it| key.store_value(it));
        runs.extend(key.load_value().or_else(|| measure().ok()).flatten());
    }
    Ok(runs.into_iter().max_by_key(|run| run.time).map(|slowest| (rule.limit_for(slowest.time), slowest)))
}

/// It stops at the first failed test, as a judge does.
fn slowest_run(
    jury: &Jury,
    submission: &Submission,
    program: &Program,
    tests: &[Test],
) -> Result<Option<Slowest>> {
    let limits = Limits { time: MAX_TIME, ..jury.problem.limits };
    let run = |test: &Test| jury.attempt_within(program, test, limits).map(|it| (it.verdict, it.outcome.cpu));
    let stops = |result: &Result<(Verdict, _)>| !matches!(result, Ok((Verdict::Accepted, _)));
    let results = parallel::map_until(parallel::default_jobs(), tests, run, stops);
    let results = results.into_iter().collect::<Result<Vec<_>>>()?;
    let is_expected = results.last().is_some_and(|(verdict, _)| submission.expected.contains(verdict));
    // After the interactor has rejected it, a solution may run on until it is stopped.
    let counts = |verdict| is_expected && (verdict == Verdict::Accepted || jury.problem.interactor.is_none());
    let slowest = results.iter().enumerate().filter(|(_, it)| counts(it.0)).max_by_key(|(_, it)| it.1);
    let Some((test, &(_, time))) = slowest else { return Ok(None) };
    // Other work on the machine can only add time.
    let time =
        time.min(run(&tests[test])?.1).mul_f64(MAX_TIME.div_duration_f64(program.time_limit(MAX_TIME)));
    Ok(Some(Slowest { submission: submission.name.clone(), time }))
}
