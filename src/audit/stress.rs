//! Running a submission on fresh inputs until it fails, and making that failure small.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::fresh::{Drawn, Series};
use super::witness::{Witness, try_alone, try_on};
use crate::error::{Error, Result};
use crate::judge::{Depth, TestResult, explain};
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::run::{Program, Source};
use crate::verdict::Verdict;

/// Inputs handed to the cores at a time.
const BATCH: usize = 1024;
const LEAST_SHRINKING_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Options<'a> {
    pub(crate) seed: &'a str,
    /// For the search. Shrinking gets half as much again.
    pub(crate) time: Duration,
    /// The number of the first input, from 1.
    pub(crate) start: usize,
    /// The top of the size dial.
    pub(crate) size: u8,
}

#[derive(Default, Serialize)]
pub(crate) struct Stressed {
    pub(crate) runs: usize,
    pub(crate) cases: usize,
    /// Requests of our own making that the generator or the validator refused.
    pub(crate) refused: usize,
    /// Time-outs that did not happen again with nothing else running.
    pub(crate) unconfirmed_timeouts: usize,
    pub(crate) search_ms: u64,
    /// The problem has no way to make more inputs.
    pub(crate) exhausted: bool,
    pub(crate) failure: Option<Counterexample>,
}

#[derive(Serialize)]
pub(crate) struct Counterexample {
    /// Of the input that failed first, from 1.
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
    Erratic,
}

/// What to tell whoever waits.
pub(crate) enum Progress {
    Ran,
    Shrinking,
}

enum Step {
    Late,
    Refused,
    Ran { cases: usize, failure: Option<Box<Witness>> },
}

struct Search<'a> {
    jury: &'a Jury<'a>,
    program: &'a Program,
    series: Series<'a>,
    tell: &'a (dyn Fn(Progress) + Sync),
}

pub(crate) fn stress(
    jury: &Jury,
    source: &Source,
    program: &Program,
    options: &Options,
    tell: &(dyn Fn(Progress) + Sync),
) -> Result<Stressed> {
    let search = Search { jury, program, series: Series::new(jury, options.seed, options.size)?, tell };
    jury.prepare()?;
    let (began, mut stressed) = (Instant::now(), Stressed::default());
    let found = search.first_failure(options.start - 1, began + options.time, &mut stressed)?;
    stressed.search_ms = began.elapsed().as_millis() as u64;
    let Some((number, witness)) = found else {
        if stressed.runs == 0 {
            let none = Error::tool("there was no valid input to run it on");
            return Err(none.help("give it more --time, a larger --size or an earlier --start"));
        }
        return Ok(stressed);
    };
    tell(Progress::Shrinking);
    let deadline = Instant::now() + (options.time / 2).max(LEAST_SHRINKING_TIME);
    let found_bytes = witness.test.input.size();
    let (number, Witness { test, attempt }, state, shrinking_runs) =
        search.reduce(number, witness, deadline)?;
    let mut result = TestResult::new(&test, &attempt);
    let depth = if state == State::Erratic { Depth::Look } else { Depth::Rerun };
    result.failure = Some(explain(jury, source, program, &test, &attempt, depth)?);
    let (number, bytes) = (number + 1, test.input.size());
    stressed.failure =
        Some(Counterexample { number, found_bytes, bytes, state, shrinking_runs, result, test });
    Ok(stressed)
}

impl Search<'_> {
    /// The failure with the lowest number, however many cores there are.
    fn first_failure(
        &self,
        start: usize,
        deadline: Instant,
        tally: &mut Stressed,
    ) -> Result<Option<(usize, Witness)>> {
        let (jobs, mut next) = (parallel::default_jobs(), start);
        while next < self.series.len() {
            let numbers: Vec<usize> = (next..self.series.len()).take(BATCH).collect();
            let step = |&number: &usize| match number > start && Instant::now() >= deadline {
                true => Ok(Step::Late),
                false => self.step(number, u64::MAX),
            };
            let stops =
                |step: &Result<Step>| !matches!(step, Ok(Step::Refused | Step::Ran { failure: None, .. }));
            for (&number, step) in numbers.iter().zip(parallel::map_until(jobs, &numbers, step, stops)) {
                next = number + 1;
                match step? {
                    Step::Late => return Ok(None),
                    Step::Refused => tally.refused += 1,
                    Step::Ran { cases, failure } => {
                        (tally.runs, tally.cases) = (tally.runs + 1, tally.cases + cases);
                        match failure.map(|witness| self.confirmed(*witness)).transpose()? {
                            Some(Some(witness)) => return Ok(Some((number, witness))),
                            Some(None) => tally.unconfirmed_timeouts += 1,
                            None => {}
                        }
                    }
                }
            }
        }
        tally.exhausted = true;
        Ok(None)
    }

    /// Runs the program on one input, if that has fewer bytes than `shorter_than`.
    fn step(&self, number: usize, shorter_than: u64) -> Result<Step> {
        let drawn = self.series.draw(number)?.filter(|drawn| drawn.test.input.size() < shorter_than);
        let Some(Drawn { test, cases }) = drawn else { return Ok(Step::Refused) };
        let attempt = try_on(self.jury, self.program, &test, self.jury.problem.limits)?;
        (self.tell)(Progress::Ran);
        let failure = (attempt.verdict != Verdict::Accepted).then(|| Box::new(Witness { test, attempt }));
        Ok(Step::Ran { cases, failure })
    }

    /// `None` for a time-out that does not come again with nothing else running.
    fn confirmed(&self, mut witness: Witness) -> Result<Option<Witness>> {
        if witness.attempt.verdict == Verdict::TimeLimit {
            witness.attempt = try_alone(self.jury, self.program, &witness.test)?;
        }
        (witness.attempt.verdict != Verdict::Accepted)
            .then(|| witness.vouch(self.jury).map(|()| witness))
            .transpose()
    }

    /// A time-out is too slow to repeat often, and has been seen with nothing else running.
    fn repeats(&self, witness: &Witness) -> Result<bool> {
        Ok(witness.attempt.verdict == Verdict::TimeLimit || witness.repeats(self.jury, self.program)?)
    }

    fn reduce(
        &self,
        number: usize,
        found: Witness,
        deadline: Instant,
    ) -> Result<(usize, Witness, State, usize)> {
        if !self.repeats(&found)? {
            return Ok((number, found, State::Erratic, 0));
        }
        let Some(shrinking) = found.shrink(self.jury, self.program, self.jury.problem.limits, deadline)?
        else {
            let (number, shortest) = self.shortest_failure(number, found, deadline)?;
            return Ok((number, shortest, State::NoSpec, 0));
        };
        let state = if shrinking.finished { State::Minimal } else { State::OutOfTime };
        let Some(smaller) = shrinking.smaller else { return Ok((number, found, state, shrinking.tries)) };
        let state = if self.repeats(&smaller)? { state } else { State::Erratic };
        smaller.vouch(self.jury)?;
        Ok((number, smaller, state, shrinking.tries))
    }

    /// With no spec to shrink by, the other recipes get a turn to fail on something shorter.
    fn shortest_failure(&self, first: usize, found: Witness, deadline: Instant) -> Result<(usize, Witness)> {
        let mut shortest = (first, found);
        let later = (first + 1..self.series.len()).take(self.series.first_round());
        for number in later.take_while(|_| Instant::now() < deadline) {
            if let Step::Ran { failure: Some(witness), .. } =
                self.step(number, shortest.1.test.input.size())?
                && let Some(witness) = self.confirmed(*witness)?
                && self.repeats(&witness)?
            {
                shortest = (number, witness);
            }
        }
        Ok(shortest)
    }
}
