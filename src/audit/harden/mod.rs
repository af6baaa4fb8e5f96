//! Mutation testing: measures a problem's tests with mutants of its accepted solutions.
//!
//! A mutant that survives the tests may be a correct program. So a survivor shows a gap (a missing
//! test) only if there is an input on which it fails every time and the solution passes. The other
//! survivors are only listed, because it is not known whether they are correct.

mod cache;
mod inputs;
mod mutants;
mod solution;

use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use self::mutants::MutantRunner;
use self::solution::{Solution, solutions};
use super::mutate::Change;
use crate::error::Result;
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::verdict::Verdict;

/// For one solution. No realistic `--time` is enough for this many.
const MAX_MUTANTS: usize = 20_000;
/// Most gaps show early, so every survivor runs on this many random inputs before any runs on the rest.
const FIRST_INPUTS: usize = 30;
/// This many mutants are enough to show the runner that precompiling their headers saves time.
const ANNOUNCED: usize = 20;

pub(crate) struct Options<'a> {
    pub(crate) seed: &'a str,
    pub(crate) time: Duration,
    /// The number of random inputs that each survivor runs on.
    pub(crate) inputs: usize,
}

#[derive(Serialize)]
pub(crate) struct Hardened {
    pub(crate) solutions: Vec<MutantCounts>,
    #[serde(rename = "passed_over")]
    pub(crate) skipped: Vec<SkippedSolution>,
    /// The number of mutants whose result was known from an earlier run.
    pub(crate) cached: usize,
    /// The number of runs on random inputs that the pending mutants still need.
    pub(crate) runs_left: usize,
    pub(crate) gaps: Vec<Gap>,
    /// The mutants that pass the tests, and for which no missing test was found.
    pub(crate) survivors: Vec<Undecided>,
    /// The number of different valid random inputs. It is known once a survivor has passed them all.
    pub(crate) distinct_inputs: Option<usize>,
}

/// A surviving mutant that may be correct or wrong.
#[derive(Serialize)]
pub(crate) struct Undecided {
    pub(crate) path: String,
    #[serde(flatten)]
    pub(crate) change: Change,
    pub(crate) result: Doubt,
}

/// Why a survivor is undecided. The names are those of its count in [`MutantCounts`].
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Doubt {
    NotSeparated,
    Erratic,
    Pending,
}

/// An accepted solution that cannot be mutated on this machine.
#[derive(Serialize)]
pub(crate) struct SkippedSolution {
    pub(crate) path: String,
    pub(crate) reason: &'static str,
}

/// The results of one solution's mutants. The names are keys of the JSON report.
#[derive(Default, Serialize)]
pub(crate) struct MutantCounts {
    pub(crate) path: String,
    pub(crate) mutants: usize,
    pub(crate) caught: usize,
    pub(crate) too_slow: usize,
    pub(crate) gaps: usize,
    pub(crate) not_separated: usize,
    pub(crate) erratic: usize,
    pub(crate) same_program: usize,
    pub(crate) not_compiled: usize,
    pub(crate) pending: usize,
    pub(crate) untried: usize,
}

/// A missing test, and the surviving mutants that it would kill.
#[derive(Serialize)]
pub(crate) struct Gap {
    #[serde(skip)]
    pub(crate) test: Test,
    pub(crate) mutants: Vec<Survivor>,
}

#[derive(Serialize)]
pub(crate) struct Survivor {
    pub(crate) path: String,
    #[serde(flatten)]
    pub(crate) change: Change,
    /// Its verdict on the missing test.
    pub(crate) verdict: Verdict,
    pub(crate) message: String,
}

/// The result of a mutant that shows no gap.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum MutantResult {
    Killed,
    /// It was stopped on a test, after it ran much longer or printed much more than the solution.
    TooSlow,
    /// It passed the tests and every random input. It may still be wrong on another input.
    NoDifference,
    /// It failed on a random input, but not on every run. Undefined behaviour can cause that.
    Flaky,
    /// It compiles to the same code as the solution or another mutant.
    SameProgram,
    NotCompiled,
}

enum MutantState {
    /// It has not run on these tests, but it may have run on the random inputs before the tests changed.
    Untried(SearchProgress),
    /// It survived the tests, and must still run on some of the random inputs.
    Pending(SearchProgress),
    Finished(MutantResult),
    /// It survived the tests, and fails this missing test.
    Gap(Box<(Test, Survivor)>),
}

impl MutantState {
    fn doubt(&self) -> Option<Doubt> {
        match self {
            Self::Finished(MutantResult::NoDifference) => Some(Doubt::NotSeparated),
            Self::Finished(MutantResult::Flaky) => Some(Doubt::Erratic),
            Self::Pending(_) => Some(Doubt::Pending),
            _ => None,
        }
    }
}

/// How far a survivor has got through the random inputs.
#[derive(Clone, Default, Serialize, Deserialize)]
struct SearchProgress {
    /// The number of the next input.
    next: usize,
    flaky: bool,
    /// The number of an input that it fails on, and the shrunk input if that is a short text.
    gap: Option<(usize, Option<String>)>,
}

/// `step_done` is called after each step, with the total number of steps.
pub(crate) fn harden(
    jury: &Jury,
    tests: &[Test],
    options: &Options,
    step_done: &(dyn Fn(usize) + Sync),
) -> Result<Hardened> {
    let (runner, jobs) = (MutantRunner::new(jury, tests, options)?, parallel::default_jobs());
    let (solutions, skipped) = solutions(jury, tests, options.seed)?;
    // The solutions take turns, so that they share a short time limit.
    let turns = (0..MAX_MUTANTS).flat_map(|turn| (0..solutions.len()).map(move |index| (index, turn)));
    let mutants: Vec<_> = turns.filter(|&(index, turn)| turn < solutions[index].mutations.len()).collect();
    let known = parallel::try_map(jobs, &mutants, |&(index, mutation)| {
        runner.cached_state(&solutions[index], mutation)
    })?;
    let cached = known.iter().filter(|(_, state)| matches!(state, MutantState::Finished(_))).count();
    // Identical mutants share one entry of the cache, so only the first of them may run and write it.
    let mut keys = HashSet::new();
    let same = || MutantState::Finished(MutantResult::SameProgram);
    let mut states: Vec<_> =
        known.into_iter().map(|(key, state)| if keys.insert(key) { state } else { same() }).collect();
    let announce = |&solution: &usize| {
        let own = mutants.iter().zip(&states).filter(|((index, _), _)| *index == solution);
        let untried =
            own.filter(|(_, state)| matches!(state, MutantState::Untried(_))).map(|((_, it), _)| *it);
        let apart = untried.filter(|&mutation| !solutions[solution].may_combine(mutation)).take(ANNOUNCED);
        let sources: Vec<_> = apart.map(|mutation| solutions[solution].mutated(mutation)).collect();
        jury.runner.precompile_headers_for(&sources.iter().collect::<Vec<_>>());
    };
    parallel::map_until(jobs, &Vec::from_iter(0..solutions.len()), announce, |()| false);

    // Confirm the cached gaps, run the tests (`None`), and then run the random inputs up to each end.
    let rounds = [Some(0), None, Some(FIRST_INPUTS), Some(options.inputs)];
    for end in rounds {
        let steps: Vec<_> = mutants.iter().zip(&states).collect();
        let changes = parallel::try_map(jobs, &steps, |&(&(index, mutation), state)| {
            let new = match (state, end) {
                (MutantState::Untried(progress), None) => {
                    Some(runner.run_tests(&solutions[index], mutation, progress.clone()))
                }
                (MutantState::Pending(progress), Some(end))
                    if progress.next < end || progress.gap.is_some() =>
                {
                    Some(runner.search(&solutions[index], mutation, progress.clone(), end))
                }
                _ => None,
            };
            step_done(rounds.len() * mutants.len());
            new.transpose().inspect_err(|_| runner.cancelled.store(true, Ordering::Relaxed))
        })?;
        states = changes.into_iter().zip(states).map(|(new, old)| new.unwrap_or(old)).collect();
        // Every run repeats the first round, so its time is not counted. It could use all of `--time`.
        runner.deadline.get_or_init(|| Instant::now() + options.time);
    }

    let mut counts: Vec<_> = solutions.iter().map(MutantCounts::new).collect();
    let (mut gaps, mut survivors, mut runs_left) = (Vec::new(), Vec::new(), 0);
    for (&(index, mutation), state) in mutants.iter().zip(states) {
        *counts[index].count_of(&state) += 1;
        let Solution { source, text, mutations, .. } = &solutions[index];
        let undecided = |result| Undecided {
            path: source.name.clone(),
            change: mutations[mutation].describe(text),
            result,
        };
        survivors.extend(state.doubt().map(undecided));
        match state {
            MutantState::Gap(gap) => add_gap(&mut gaps, *gap)?,
            MutantState::Pending(progress) => runs_left += runner.inputs.saturating_sub(progress.next),
            _ => {}
        }
    }
    gaps.sort_by_key(|gap| gap.test.input.size());
    survivors.sort_by(|a, b| (&a.path, a.change.line).cmp(&(&b.path, b.change.line)));
    let has_passed_all = survivors.iter().any(|survivor| survivor.result == Doubt::NotSeparated);
    let distinct_inputs = has_passed_all.then(|| runner.distinct_inputs()).transpose()?;
    Ok(Hardened { solutions: counts, skipped, cached, runs_left, gaps, survivors, distinct_inputs })
}

impl MutantCounts {
    fn new(solution: &Solution) -> Self {
        let (path, mutants) = (solution.source.name.clone(), solution.mutations.len());
        Self { path, mutants, untried: mutants.saturating_sub(MAX_MUTANTS), ..Self::default() }
    }

    fn count_of(&mut self, state: &MutantState) -> &mut usize {
        match state {
            MutantState::Untried(_) => &mut self.untried,
            MutantState::Pending(_) => &mut self.pending,
            MutantState::Finished(MutantResult::Killed) => &mut self.caught,
            MutantState::Finished(MutantResult::TooSlow) => &mut self.too_slow,
            MutantState::Finished(MutantResult::NoDifference) => &mut self.not_separated,
            MutantState::Finished(MutantResult::Flaky) => &mut self.erratic,
            MutantState::Finished(MutantResult::SameProgram) => &mut self.same_program,
            MutantState::Finished(MutantResult::NotCompiled) => &mut self.not_compiled,
            MutantState::Gap(_) => &mut self.gaps,
        }
    }
}

fn add_gap(gaps: &mut Vec<Gap>, (test, survivor): (Test, Survivor)) -> Result<()> {
    let input = test.input.digest()?;
    match gaps.iter_mut().find(|gap| gap.test.input.digest().is_ok_and(|known| known == input)) {
        Some(gap) => gap.mutants.push(survivor),
        None => gaps.push(Gap { test, mutants: vec![survivor] }),
    }
    Ok(())
}
