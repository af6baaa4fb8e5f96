//! Runs a submission on new random inputs until it fails, and then shrinks the failing input.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::loose::size_for_brute_force;
use super::probe::Probe;
use super::search::{
    Budget, FULL_SIZE, FailedRun, GuidedSearch, InputSource, Match, ProgramFails, Search, Series, with_input,
};
use crate::build::{IgnoredSeed, ignored_seeds};
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::judge::{Depth, TestResult, explain};
use crate::jury::{Jury, Test};
use crate::parallel::default_jobs;
use crate::problem::Reference;
use crate::run::{Program, Source};
use crate::verdict::Verdict;

const MIN_SHRINKING_TIME: Duration = Duration::from_secs(5);
/// Without a spec, a shorter failing input is looked for among this many more inputs from a generator.
const OTHER_INPUTS: usize = 500;
/// The share of the time before the guided search starts, and that of each of its turns.
const SERIES_SHARE: f32 = 0.25;
const TURN: f32 = 0.06;

pub(crate) struct Options<'a> {
    pub(crate) seed: &'a str,
    /// The time for the search. Shrinking gets half of this in addition.
    pub(crate) time: Duration,
    /// The number of the first input, counted from 1.
    pub(crate) start: usize,
    /// The size of the largest inputs, from 0 to 100. By default it is as large as the reference solution allows.
    pub(crate) size: Option<u8>,
    /// Use only the problem's recipes, as they are written.
    pub(crate) recipes_alone: bool,
    /// The only input to try. It must be valid, and its answer is not used.
    pub(crate) input: Option<Test>,
}

#[derive(Default, Serialize)]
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
    /// The size of the largest inputs, if it was lowered for a brute force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) lowered_size: Option<u8>,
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
    /// The guided search found it, so `number` is not one of the series.
    #[serde(rename = "guided")]
    pub(crate) is_guided: bool,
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

/// The parts of one search, and what they have counted so far.
struct Stress<'a> {
    jury: &'a Jury<'a>,
    source: &'a Source,
    program: &'a Program,
    options: &'a Options<'a>,
    progress: &'a (dyn Fn(Progress) + Sync),
    objective: ProgramFails<'a>,
    stressed: Stressed,
    inputs: HashSet<Digest>,
    /// The start of the search. It moves forward by the time of compiling.
    began: Instant,
}

pub(crate) fn stress(
    jury: &Jury,
    source: &Source,
    program: &Program,
    options: &Options,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Stressed> {
    let is_lowered = jury.problem.is_brute_force && !options.recipes_alone && options.input.is_none();
    let size = match options.size {
        None if is_lowered => size_for_brute_force(jury, options.seed)?,
        size => size.unwrap_or(FULL_SIZE),
    };
    let series = Series::new(jury, options.seed, size)?;
    let series = Search::new(jury, if options.recipes_alone { series.of_recipes_alone() } else { series }, 0);
    jury.prepare()?;
    let control = |test: &Test, verdict| reference_must_pass(jury, test, verdict);
    let (objective, (stressed, inputs)) = (ProgramFails::new(jury, program, &control), Default::default());
    let mut stress = Stress {
        jury,
        source,
        program,
        options,
        progress,
        objective,
        stressed,
        inputs,
        began: Instant::now(),
    };
    match &options.input {
        Some(test) => stress.search(&Search::new(jury, test.clone(), 0), 0, 1.0, 0).map(drop)?,
        None => stress.search_everywhere(&series, size)?,
    }
    let mut stressed = Stressed { distinct_inputs: stress.inputs.len(), ..stress.stressed };
    stressed.lowered_size = (options.size.is_none() && size < FULL_SIZE).then_some(size);
    if stressed.runs == 0 && stressed.skipped > 0 && jury.problem.is_brute_force {
        let none = Error::tool("the reference solution exceeded its limits on every input that was tried");
        return Err(
            none.help("generate smaller inputs, or raise --time-limit; it gets three times that limit")
        );
    } else if stressed.runs == 0 {
        let none = Error::tool("there was no valid input to run the submission on");
        return Err(none.help("use a longer --time, a larger --size or a smaller --start"));
    }
    // Below the full size, no generator program was used.
    if stressed.failure.is_none() && size == FULL_SIZE && options.input.is_none() {
        stressed.warnings = ignored_seeds(jury, options.seed).iter().map(IgnoredSeed::warning).collect();
    }
    Ok(stressed)
}

impl Stress<'_> {
    /// The series comes first, the guided search gets the middle of the time, and the series gets what is left.
    fn search_everywhere(&mut self, series: &Search<Series>, size: u8) -> Result<()> {
        let (problem, alone, mut next) =
            (self.jury.problem, self.options.recipes_alone, self.options.start - 1);
        let others = if alone { OTHER_INPUTS } else { series.source.first_round() };
        if problem.spec.is_some() && size == FULL_SIZE && !alone && !problem.is_brute_force {
            next = self.search(series, next, SERIES_SHARE, others)?;
            self.search_with_guide()?;
        }
        next = self.search(series, next, 1.0, others)?;
        self.stressed.exhausted = self.stressed.failure.is_none() && next >= series.source.len();
        Ok(())
    }

    fn search_with_guide(&mut self) -> Result<()> {
        if self.stressed.failure.is_some() || self.used() >= 1.0 {
            return Ok(());
        }
        let compiling = Instant::now();
        let probe = Probe::new(self.jury)?;
        self.began += compiling.elapsed();
        let mut guided = GuidedSearch::new(self.jury, probe.as_ref(), self.options.seed)?;
        // Without a reference solution to follow, the inputs from the spec are all there is.
        guided.explorer.add_large_recipes(if probe.is_some() { 0 } else { 20 })?;
        for is_large in [false, true, false, true, false] {
            let (progress, end) =
                (self.progress, self.began + self.options.time.mul_f32((self.used() + TURN).min(1.0)));
            let is_late = &|| {
                progress(Progress::Searching);
                Instant::now() >= end
            };
            if self.stressed.failure.is_some() || is_late() {
                break;
            }
            (if is_large {
                guided.explorer.search_large(is_late)
            } else {
                guided.explorer.search_small(is_late)
            })?;
            let found = Search::new(self.jury, guided.next(is_large, 3000), 0);
            self.search(&found, 0, (self.used() + TURN * if is_large { 2.0 } else { 1.2 }).min(1.0), 0)?;
            self.stressed.failure.iter_mut().for_each(|failure| failure.is_guided = true);
        }
        Ok(())
    }

    /// The share of the time that is used up.
    fn used(&self) -> f32 {
        self.began.elapsed().div_duration_f32(self.options.time)
    }

    /// Tries the inputs from `start` on, until one fails or this share of the time is used up. Returns the number of
    /// the next input. Without a spec, it looks for a shorter failing input among the next `others`.
    fn search<S: InputSource>(
        &mut self,
        search: &Search<S>,
        start: usize,
        share: f32,
        others: usize,
    ) -> Result<usize> {
        if self.stressed.failure.is_some() {
            return Ok(start);
        }
        let (progress, deadline, is_first) =
            (self.progress, self.began + self.options.time.mul_f32(share), self.stressed.runs == 0);
        let is_late = &|number| {
            progress(Progress::Searching);
            (number > start || !is_first) && Instant::now() >= deadline
        };
        let searched = search.find(
            &mut self.objective,
            Budget { numbers: start..usize::MAX, jobs: default_jobs(), is_late },
        )?;
        let stressed = &mut self.stressed;
        stressed.runs += searched.runs;
        stressed.cases += searched.cases;
        stressed.skipped += searched.skipped;
        stressed.unconfirmed_timeouts =
            self.objective.discarded.iter().filter(|&&it| it == Verdict::TimeLimit).count();
        stressed.search_ms = (searched.ended - self.began).as_millis() as u64;
        self.inputs.extend(searched.inputs);
        self.stressed.failure =
            searched.found.map(|found| self.counterexample(search, found, others)).transpose()?;
        Ok(searched.next)
    }

    fn counterexample<S: InputSource>(
        &mut self,
        search: &Search<S>,
        mut found: Match<FailedRun>,
        others: usize,
    ) -> Result<Counterexample> {
        (self.progress)(Progress::Shrinking);
        let deadline = Instant::now() + (self.options.time / 2).max(MIN_SHRINKING_TIME);
        let found_bytes = found.test.input.size();
        let (state, shrinking_runs) = reduce(search, &mut self.objective, &mut found, others, deadline)?;
        let Match { number, test, evidence: FailedRun { attempt, .. } } = found;
        let mut result = TestResult::new(&test, &attempt);
        let depth = if state == State::Flaky { Depth::NoRerun } else { Depth::Rerun };
        result.failure = Some(explain(self.jury, self.source, self.program, &test, &attempt, depth)?);
        let (number, bytes) = (number + 1, test.input.size());
        Ok(Counterexample {
            number,
            is_guided: false,
            found_bytes,
            bytes,
            state,
            shrinking_runs,
            result,
            test,
        })
    }
}

/// Makes `found` smaller, and counts the runs that shrinking took.
fn reduce<S: InputSource>(
    search: &Search<S>,
    objective: &mut ProgramFails,
    found: &mut Match<FailedRun>,
    others: usize,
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
    let end = start + others;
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
            let reference = jury.solution(source)?;
            let own = match verdict {
                Verdict::TimeLimit | Verdict::MemoryLimit if !jury.problem.is_brute_force => {
                    jury.allowing_streams().attempt_alone(&reference, test)?
                }
                _ => jury.attempt_of_jury(&reference, test)?,
            };
            (own.verdict != Verdict::Accepted).then(|| format!("{}: {}", own.verdict.words(), own.message))
        }
        _ => jury.reference_rejection(test, &test.answer)?,
    };
    let Some(rejection) = rejection else { return Ok(()) };
    let error = Error::problem(format!("the reference solution also fails on {}: {rejection}", test.name));
    Err(with_input(error, &test.input).help("fix the reference solution, the checker or the limits"))
}
