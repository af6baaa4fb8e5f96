//! Measuring a problem's tests with mutants of its accepted solutions.
//!
//! Most mutants that pass every test are right programs. So only one with an input in hand, on
//! which it fails every time and the solution passes, counts as a gap.

mod memory;
mod trial;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use self::memory::Hunt;
use self::trial::{Original, Trials};
use super::mutate::{Change, Language, Mutation, mutations};
use super::witness::Witness;
use crate::error::{Error, Result};
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::problem::Reference;
use crate::run::Source;
use crate::verdict::Verdict;

/// Of one solution. No time budget reaches this many.
const MAX_MUTANTS: usize = 20_000;
/// Most gaps show early, so every survivor meets this many fresh inputs before any meets the rest.
const FIRST_INPUTS: usize = 30;

pub(crate) struct Options<'a> {
    pub(crate) seed: &'a str,
    pub(crate) time: Duration,
    /// How many fresh inputs a survivor is tried on.
    pub(crate) inputs: usize,
}

#[derive(Serialize)]
pub(crate) struct Hardened {
    pub(crate) solutions: Vec<Tally>,
    /// Accepted solutions that cannot be mutated here, each with the reason.
    pub(crate) passed_over: Vec<PassedOver>,
    /// Mutants whose fate was known from an earlier run.
    pub(crate) cached: usize,
    /// Runs on fresh inputs that the pending mutants have before them.
    pub(crate) runs_left: usize,
    pub(crate) gaps: Vec<Gap>,
}

#[derive(Serialize)]
pub(crate) struct PassedOver {
    pub(crate) path: String,
    pub(crate) reason: &'static str,
}

/// What became of one solution's mutants.
#[derive(Default, Serialize)]
pub(crate) struct Tally {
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

/// A missing test, and the mutants that pass without it.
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
    /// On the missing test.
    pub(crate) verdict: Verdict,
    pub(crate) message: String,
}

/// What becomes of a mutant that shows no gap.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Fate {
    Caught,
    /// Stopped on a test after many times the solution's own time.
    TooSlow,
    /// It passed the tests and every fresh input, so it is most likely a right program.
    NotSeparated,
    /// It failed a fresh input, but not on every run, as undefined behaviour may.
    Erratic,
    /// It compiles to the same code as the solution or another mutant.
    SameProgram,
    NotCompiled,
}

enum Finding {
    NoGap(Fate),
    Gap(Box<Witness>),
    /// It passed the tests, and has fresh inputs still to meet.
    Pending(Hunt),
    Untried(Hunt),
}

/// `tell` gets the number of steps each time that one is done.
pub(crate) fn harden(
    jury: &Jury,
    tests: &[Test],
    options: &Options,
    tell: &(dyn Fn(usize) + Sync),
) -> Result<Hardened> {
    let (trials, jobs) = (Trials::new(jury, tests, options)?, parallel::default_jobs());
    let (originals, passed_over) = originals(jury, tests)?;
    let lists: Vec<Vec<Mutation>> =
        originals.iter().map(|original| mutations(&original.text, original.language)).collect();
    // In turns, so that a short budget is shared among the solutions.
    let turns = (0..MAX_MUTANTS).flat_map(|turn| (0..lists.len()).map(move |solution| (solution, turn)));
    let mutants: Vec<_> =
        turns.filter_map(|(solution, turn)| Some((solution, lists[solution].get(turn)?))).collect();
    let expect = |(original, list): &(&Original, &Vec<Mutation>)| trials.expect(original, list);
    parallel::map_until(jobs, &originals.iter().zip(&lists).collect::<Vec<_>>(), expect, |()| false);

    let mut findings = parallel::try_map(jobs, &mutants, |&(solution, mutation)| {
        trials.recall(&originals[solution], mutation)
    })?;
    // What each run must repeat is outside the budget, or it could use all of it.
    trials.start_clock(options.time);
    // First the tests, then the fresh inputs up to each end.
    let rounds = [None, Some(FIRST_INPUTS), Some(options.inputs)];
    for end in rounds {
        let steps: Vec<_> = mutants.iter().zip(&findings).collect();
        let news = parallel::try_map(jobs, &steps, |&(&(solution, mutation), finding)| {
            let original = &originals[solution];
            let new = match (finding, end) {
                (Finding::Untried(hunt), None) => Some(trials.test(original, mutation, hunt.clone())),
                (Finding::Pending(hunt), Some(end)) if hunt.next < end || hunt.gap.is_some() => {
                    Some(trials.hunt(original, mutation, hunt.clone(), end))
                }
                _ => None,
            };
            tell(rounds.len() * mutants.len());
            new.transpose().inspect_err(|_| trials.give_up())
        })?;
        findings = news.into_iter().zip(findings).map(|(new, old)| new.unwrap_or(old)).collect();
    }

    let start = |(original, list): (&Original, &Vec<Mutation>)| Tally {
        path: original.source.name.clone(),
        mutants: list.len(),
        untried: list.len().saturating_sub(MAX_MUTANTS),
        ..Tally::default()
    };
    let (mut solutions, mut gaps): (Vec<Tally>, _) =
        (originals.iter().zip(&lists).map(start).collect(), Vec::new());
    let mut runs_left = 0;
    for (&(solution, mutation), finding) in mutants.iter().zip(findings) {
        *solutions[solution].count_of(&finding) += 1;
        match finding {
            Finding::Gap(witness) => add_gap(&mut gaps, *witness, &originals[solution], mutation)?,
            Finding::Pending(hunt) => runs_left += trials.inputs_left(&hunt),
            _ => {}
        }
    }
    gaps.sort_by_key(|gap| gap.test.input.size());
    Ok(Hardened { solutions, passed_over, cached: trials.cached(), runs_left, gaps })
}

impl Tally {
    fn count_of(&mut self, finding: &Finding) -> &mut usize {
        match finding {
            Finding::Gap(_) => &mut self.gaps,
            Finding::NoGap(Fate::Caught) => &mut self.caught,
            Finding::NoGap(Fate::TooSlow) => &mut self.too_slow,
            Finding::NoGap(Fate::NotSeparated) => &mut self.not_separated,
            Finding::NoGap(Fate::Erratic) => &mut self.erratic,
            Finding::NoGap(Fate::SameProgram) => &mut self.same_program,
            Finding::NoGap(Fate::NotCompiled) => &mut self.not_compiled,
            Finding::Pending(_) => &mut self.pending,
            Finding::Untried(_) => &mut self.untried,
        }
    }
}

fn add_gap(gaps: &mut Vec<Gap>, witness: Witness, original: &Original, mutation: &Mutation) -> Result<()> {
    let Witness { test, attempt } = witness;
    let survivor = Survivor {
        path: original.source.name.clone(),
        change: mutation.describe(&original.text),
        verdict: attempt.verdict,
        message: attempt.message,
    };
    let input = test.input.digest()?;
    match gaps.iter_mut().find(|gap| gap.test.input.digest().is_ok_and(|known| known == input)) {
        Some(gap) => gap.mutants.push(survivor),
        None => gaps.push(Gap { test, mutants: vec![survivor] }),
    }
    Ok(())
}

/// The reference and the accepted submissions, each compiled and timed on the tests.
fn originals(jury: &Jury, tests: &[Test]) -> Result<(Vec<Original>, Vec<PassedOver>)> {
    let accepted = jury.problem.submissions.iter().filter(|submission| submission.is_accepted());
    let mut sources: Vec<&Source> = accepted.map(|submission| &submission.source).collect();
    if let Some(Reference::Program(reference)) = &jury.problem.reference
        && sources.iter().all(|source| source.name != reference.name)
    {
        sources.insert(0, reference);
    }
    let (mut usable, mut passed_over) = (Vec::new(), Vec::new());
    for source in sources {
        let mut pass_over = |reason| passed_over.push(PassedOver { path: source.name.clone(), reason });
        match Language::of(&source.name) {
            None => pass_over("only C, C++, Python and Rust are mutated"),
            Some(_) if !jury.runner.has_tools_for(&source.name) => {
                pass_over("this machine lacks its language")
            }
            Some(language) => usable.push((source, language)),
        }
    }
    if usable.is_empty() {
        return Err(Error::tool(format!("{} has no accepted solution that can be mutated", jury.problem.name))
            .help("put one in C, C++, Python or Rust in submissions/accepted/; `cairn doctor` shows what can run here"));
    }
    let measure = |&(source, language): &(&Source, Language)| Original::new(jury, tests, source, language);
    Ok((parallel::try_map(parallel::default_jobs(), &usable, measure)?, passed_over))
}
