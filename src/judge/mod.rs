//! Judges submissions, and gives their verdicts and scores. Tests run in parallel, but the results
//! are the same as if they ran one by one.

mod cases;
mod earlier;
mod failure;
mod graded;
mod hints;
mod results;
mod run;
mod score;
mod time_limit;

pub(crate) use cases::Cases;
pub(crate) use earlier::EarlierResults;
pub(crate) use failure::{Depth, Failure, explain};
pub(crate) use results::{GroupScore, Judged, Report, Shard, TestResult, plain_number, rounded};
pub(crate) use run::{Explained, Options};
use run::{Ran, Run, Scored};
pub(crate) use time_limit::infer_time_limit;

use crate::error::{Fault, Result};
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::run::{Compiled, Source};
use crate::text::printable_lines;
use crate::verdict::Verdict;

/// Judges every source, and calls `done` as each one finishes, in any order. An error with one
/// source becomes its verdict, and the others are still judged.
pub(crate) fn judge_all(
    jury: &Jury,
    tests: &[Test],
    sources: &[Source],
    options: Options,
    done: &(dyn Fn(usize, &Judged) + Sync),
) -> Vec<Judged> {
    judge_each(jury, tests, sources, options, None, &|index, judged| {
        done(index, &judged);
        judged
    })
}

/// Like [`judge_all`], but it keeps only what `take` makes of each result, and may reuse `earlier` results.
pub(crate) fn judge_each<T: Send>(
    jury: &Jury,
    tests: &[Test],
    sources: &[Source],
    options: Options,
    earlier: Option<&EarlierResults>,
    take: &(dyn Fn(usize, Judged) -> T + Sync),
) -> Vec<T> {
    let jobs = parallel::default_jobs();
    jury.runner.precompile_headers_for(&sources.iter().collect::<Vec<_>>());
    let numbered: Vec<_> = sources.iter().enumerate().collect();
    let judge_one = |&(index, source): &(usize, &Source)| {
        let judged = judge(jury, tests, source, options, earlier, (jobs / sources.len()).max(1));
        take(
            index,
            judged.unwrap_or_else(|error| {
                Judged::not_run(source, Verdict::JudgeError, error.to_string(), Some(error.fault()))
            }),
        )
    };
    parallel::map_until(jobs, &numbered, judge_one, |_| false)
}

fn judge(
    jury: &Jury,
    tests: &[Test],
    source: &Source,
    options: Options,
    earlier: Option<&EarlierResults>,
    jobs: usize,
) -> Result<Judged> {
    let program = match jury.compile(source)? {
        Compiled::Ready(program) => program,
        Compiled::Failed(messages) => {
            let messages = jury.confirmed_compile_error(source, messages)?;
            let messages = printable_lines(messages.trim_end().as_bytes());
            return Ok(Judged::not_run(source, Verdict::CompileError, messages, None));
        }
    };
    let run = || run_tests(&Run::new(jury, source, &program, options, jobs), tests);
    earlier.map_or_else(run, |earlier| earlier.result_or(source, &program, run))
}

fn run_tests(run: &Run, tests: &[Test]) -> Result<Judged> {
    let Run { jury, source, program, .. } = *run;
    let Scored { verdict, score, groups, mut ran } = match &jury.problem.grading {
        Some(grading) => graded::judge(run, tests, grading)?,
        None => score::judge(run, tests)?,
    };
    ran.sort_by_key(|ran| ran.index);

    let mut failures = ran.iter().map(|ran| ran.result.verdict).filter(|&it| it != Verdict::Accepted);
    let judge_error = failures.clone().find(|&verdict| verdict == Verdict::JudgeError);
    let verdict = judge_error.or(verdict).or(failures.next()).unwrap_or(Verdict::Accepted);
    let is_rejected = verdict != Verdict::Accepted;
    let decisive = ran.iter_mut().find(|ran| is_rejected && ran.result.verdict == verdict);
    let message = (is_rejected && decisive.is_none())
        .then(|| "the package's grader gave this verdict, although no test has it".to_owned());
    if let Some(Ran { index, result, attempt: Some(attempt) }) = decisive {
        result.failure = Some(explain(jury, source, program, &tests[*index], attempt, Depth::Rerun)?);
    }
    Ok(Judged {
        path: source.name.clone(),
        language: Some(program.language().to_owned()),
        verdict,
        score,
        message,
        time_limit_ms: Some(program.time_limit(jury.problem.limits.time).as_millis() as u64),
        groups,
        tests: ran.into_iter().map(|ran| ran.result).collect(),
        fault: judge_error.map(|_| Fault::Problem),
    })
}
