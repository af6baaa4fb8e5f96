//! Runs a submission on new random inputs until it fails, and then shrinks the failing input.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::search::{
    Budget, FULL_SIZE, FailedRun, InputSource, Match, ProgramFails, Search, Series, with_input,
};
use crate::build::{IgnoredSeed, ignored_seeds};
use crate::error::{Error, Result};
use crate::judge::{Depth, TestResult, explain};
use crate::jury::{Jury, REFERENCE, Test};
use crate::parallel::default_jobs;
use crate::problem::Reference;
use crate::run::{Program, Source};
use crate::verdict::Verdict;

const MIN_SHRINKING_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Options<'a> {
    pub(crate) seed: &'a str,
    /// The time for the search. Shrinking gets half of this in addition.
    pub(crate) time: Duration,
    /// The number of the first input, counted from 1.
    pub(crate) start: usize,
    /// The size of the largest inputs, from 0 to 100.
    pub(crate) size: u8,
}

#[derive(Serialize)]
pub(crate) struct Stressed {
    pub(crate) runs: usize,
    pub(crate) cases: usize,
    /// How many different inputs those runs had.
    pub(crate) distinct_inputs: usize,
    /// Recipes that Cairn invented, and that the generator or the validator rejected.
    #[serde(rename = "refused")]
    pub(crate) skipped: usize,
    /// Time-outs that did not happen again when nothing else was running.
    pub(crate) unconfirmed_timeouts: usize,
    pub(crate) search_ms: u64,
    /// The problem cannot generate more inputs.
    pub(crate) exhausted: bool,
    /// Generators that ignore their seed. They are looked for only if no failure was found.
    pub(crate) warnings: Vec<String>,
    pub(crate) failure: Option<Counterexample>,
}

#[derive(Serialize)]
pub(crate) struct Counterexample {
    /// The number of the failing input before shrinking, counted from 1.
    pub(crate) number: usize,
    pub(crate) found_bytes: u64,
    pub(crate) bytes: u64,
    pub(crate) state: State,
    pub(crate) shrinking_runs: usize,
    /// Its name is the recipe.
    pub(crate) result: TestResult,
    #[serde(skip)]
    pub(crate) test: Test,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    Minimal,
    OutOfTime,
    NoSpec,
    /// The program passed the same input on another run.
    #[serde(rename = "erratic")]
    Flaky,
}

pub(crate) enum Progress {
    Searching,
    Shrinking,
}

pub(crate) fn stress(
    jury: &Jury,
    source: &Source,
    program: &Program,
    options: &Options,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Stressed> {
    let search = Search::new(jury, Series::new(jury, options.seed, options.size)?, 0);
    jury.prepare()?;
    let control = |test: &Test, verdict| reference_must_pass(jury, test, verdict);
    let mut objective = ProgramFails::new(jury, program, &control);
    let (began, start) = (Instant::now(), options.start - 1);
    let is_late = &|number| {
        progress(Progress::Searching);
        number > start && began.elapsed() >= options.time
    };
    let searched =
        search.find(&mut objective, Budget { numbers: start..usize::MAX, jobs: default_jobs(), is_late })?;
    if searched.runs == 0 {
        let none = Error::tool("there was no valid input to run the submission on");
        return Err(none.help("use a longer --time, a larger --size or a smaller --start"));
    }
    let mut stressed = Stressed {
        runs: searched.runs,
        cases: searched.cases,
        distinct_inputs: searched.inputs.len(),
        skipped: searched.skipped,
        unconfirmed_timeouts: objective.discarded.len(),
        search_ms: (searched.ended - began).as_millis() as u64,
        exhausted: searched.next >= search.source.len(),
        warnings: Vec::new(),
        failure: None,
    };
    let Some(mut found) = searched.found else {
        // Below the full size, no generator program was used.
        if options.size == FULL_SIZE {
            stressed.warnings = ignored_seeds(jury, options.seed).iter().map(IgnoredSeed::warning).collect();
        }
        return Ok(stressed);
    };

    progress(Progress::Shrinking);
    let deadline = Instant::now() + (options.time / 2).max(MIN_SHRINKING_TIME);
    let found_bytes = found.test.input.size();
    let (state, shrinking_runs) = reduce(&search, &mut objective, &mut found, deadline)?;
    let Match { number, test, evidence: FailedRun { attempt, .. } } = found;
    let mut result = TestResult::new(&test, &attempt);
    let depth = if state == State::Flaky { Depth::NoRerun } else { Depth::Rerun };
    result.failure = Some(explain(jury, source, program, &test, &attempt, depth)?);
    let (number, bytes) = (number + 1, test.input.size());
    stressed.failure =
        Some(Counterexample { number, found_bytes, bytes, state, shrinking_runs, result, test });
    Ok(stressed)
}

/// Makes `found` smaller, and counts the runs that shrinking took.
fn reduce(
    search: &Search<Series>,
    objective: &mut ProgramFails,
    found: &mut Match<FailedRun>,
    deadline: Instant,
) -> Result<(State, usize)> {
    if !found.evidence.repeats {
        return Ok((State::Flaky, 0));
    }
    if let Some(shrunk) = search.shrink(objective, found, deadline)? {
        let state = if shrunk.is_minimal { State::Minimal } else { State::OutOfTime };
        return Ok((if found.evidence.repeats { state } else { State::Flaky }, shrunk.runs));
    }
    // Shrinking needs a spec. Without one, try each of the other recipes for a shorter failing input.
    let (mut start, is_late) = (found.number + 1, &|_| Instant::now() >= deadline);
    let end = start + search.source.first_round();
    loop {
        objective.shorter_than = found.test.input.size();
        let searched =
            search.find(objective, Budget { numbers: start..end, jobs: default_jobs(), is_late })?;
        let Some(shorter) = searched.found else { return Ok((State::NoSpec, 0)) };
        start = shorter.number + 1;
        if shorter.evidence.repeats {
            *found = shorter;
        }
    }
}

/// `verdict` is what the submission got on this test.
fn reference_must_pass(jury: &Jury, test: &Test, verdict: Verdict) -> Result<()> {
    let rejection = match &jury.problem.reference {
        Some(Reference::Program(source)) => {
            let reference = jury.program(REFERENCE, source)?;
            let own = match verdict {
                Verdict::TimeLimit | Verdict::MemoryLimit => jury.attempt_alone(&reference, test)?,
                _ => jury.attempt_within(&reference, test, jury.reference_limits())?,
            };
            (own.verdict != Verdict::Accepted).then(|| format!("{}: {}", own.verdict.words(), own.message))
        }
        _ => jury.reference_rejection(test, &test.answer)?,
    };
    let Some(rejection) = rejection else { return Ok(()) };
    let error = Error::problem(format!("the reference solution also fails on {}: {rejection}", test.name));
    Err(with_input(error, &test.input).help("fix the reference solution, the checker or the limits"))
}
