//! The one search for inputs. An [`InputSource`] offers them, and an [`Objective`] says which are wanted.
//!
//! Inputs are generated, validated, solved and evaluated on all cores, but matches are confirmed in
//! the order of their numbers. So the result does not depend on the number of cores.

mod discoveries;
mod failure;
mod series;
mod shrink;

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

pub(super) use discoveries::{Discoveries, GuidedSearch};
pub(crate) use failure::{FailedRun, ProgramFails, run_alone, run_within};
pub(crate) use series::{FULL_SIZE, Series};

use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Digest};
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::problem::TestOptions;
use crate::text::show_size;

/// The number of inputs that are given to the cores at a time.
const BATCH: usize = 1024;
/// When the kept inputs and answers exceed this many bytes, later ones are generated again each time.
const MAX_KEPT_BYTES: u64 = 256 << 20;

/// Tiny inputs often repeat, so this many answers are remembered, if they and their inputs have at most this many bytes.
const REMEMBERED: (usize, u64) = (20_000, 256);

/// A numbered list of inputs. During a search, the same number must always give the same input.
pub(crate) trait InputSource: Sync {
    /// `usize::MAX` if the list has no end.
    fn len(&self) -> usize;

    fn candidate(&self, number: usize) -> Candidate;
}

/// One input that the user gave.
impl InputSource for Test {
    fn len(&self) -> usize {
        1
    }

    fn candidate(&self, _: usize) -> Candidate {
        let Self { name, input, group, options, .. } = self.clone();
        Candidate { name, input: Ok(input), answer: None, group, options, is_invented: false, command: None }
    }
}

/// An input that has not been validated or solved yet.
pub(crate) struct Candidate {
    /// Where it came from, such as its recipe.
    pub(crate) name: String,
    pub(crate) input: Result<Blob>,
    /// It is set if the input is known to be valid, and has been solved. A match is still solved again.
    pub(crate) answer: Option<Blob>,
    pub(crate) group: Option<usize>,
    pub(crate) options: TestOptions,
    /// Cairn invented it, so it is skipped if it is invalid or cannot be generated. For the problem's
    /// own recipes and tests, that is an error in the problem.
    pub(crate) is_invented: bool,
    /// A command that prints the input, for error messages.
    pub(crate) command: Option<String>,
}

/// What a search is looking for.
pub(crate) trait Objective: Sync {
    /// What was observed on an input that matches.
    type Evidence: Send;

    /// `None` if the input is not wanted. This runs on all cores, in any order.
    fn evaluate(&self, test: &Test) -> Result<Option<Self::Evidence>>;

    /// Checks a match again, and returns `None` to discard it. This runs on one match at a time, in order.
    fn confirm(&mut self, test: &Test, evidence: Self::Evidence) -> Result<Option<Self::Evidence>>;

    /// Whether a smaller input matches for the same reason, so that shrinking may continue from it.
    fn is_same(&self, original: &Self::Evidence, smaller: &Self::Evidence) -> bool;

    /// The case that makes the input match, counted from 1, if that is known.
    fn case_of(&self, evidence: &Self::Evidence) -> Option<usize>;
}

/// A confirmed match. The test's name says where the input came from.
pub(crate) struct Match<E> {
    pub(crate) number: usize,
    pub(crate) test: Test,
    pub(crate) evidence: E,
}

/// Which inputs a search may try.
pub(crate) struct Budget<'a> {
    pub(crate) numbers: Range<usize>,
    pub(crate) jobs: usize,
    /// Called before each input, with its number. An input that has been started is always finished.
    pub(crate) is_late: &'a (dyn Fn(usize) -> bool + Sync),
}

/// The result of [`Search::find`].
pub(crate) struct Searched<E> {
    pub(crate) found: Option<Match<E>>,
    /// The number of the first input that was not tried, or else of the match.
    pub(crate) next: usize,
    /// The valid inputs that were tried, and their cases.
    pub(crate) runs: usize,
    pub(crate) cases: usize,
    /// The digests of those inputs. A generator may give the same input many times.
    pub(crate) inputs: HashSet<Digest>,
    /// The invented inputs that were skipped.
    pub(crate) skipped: usize,
    /// When the search ended, without the time that it took to confirm the match.
    pub(crate) ended: Instant,
}

enum Step<E> {
    Late,
    Skipped,
    Ran { input: Digest, cases: usize, matched: Option<Box<(Test, E)>> },
}

pub(crate) struct Search<'a, S> {
    jury: &'a Jury<'a>,
    forking: Jury<'a>,
    pub(crate) source: S,
    /// The results of [`Search::test`] for the first inputs.
    kept: Vec<OnceLock<Option<(Test, usize)>>>,
    kept_bytes: AtomicU64,
    /// The answers of tiny inputs. A match is always solved again.
    answers: Mutex<HashMap<Digest, Blob>>,
}

impl<'a, S: InputSource> Search<'a, S> {
    /// The first `kept` inputs stay in memory with their answers, so that many objectives can share them.
    pub(crate) fn new(jury: &'a Jury<'a>, source: S, kept: usize) -> Self {
        let (forking, kept) = (jury.forking(), vec![OnceLock::new(); kept]);
        Self { jury, forking, source, kept, kept_bytes: AtomicU64::new(0), answers: Mutex::default() }
    }

    /// Finds the confirmed match that has the lowest number.
    pub(crate) fn find<O: Objective>(
        &self,
        objective: &mut O,
        budget: Budget,
    ) -> Result<Searched<O::Evidence>> {
        let (next, end) = (budget.numbers.start, budget.numbers.end.min(self.source.len()));
        let mut searched = Searched {
            found: None,
            next,
            runs: 0,
            cases: 0,
            inputs: HashSet::new(),
            skipped: 0,
            ended: Instant::now(),
        };
        while searched.next < end {
            let numbers: Vec<usize> = (searched.next..end).take(BATCH).collect();
            let step = |&number: &usize| -> Result<_> {
                if (budget.is_late)(number) {
                    return Ok(Step::Late);
                }
                let Some((test, cases)) = self.test(number)? else { return Ok(Step::Skipped) };
                let input = test.input.digest()?;
                let matched = objective.evaluate(&test)?.map(|evidence| Box::new((test, evidence)));
                Ok(Step::Ran { input, cases, matched })
            };
            let stops = |step: &_| !matches!(step, Ok(Step::Skipped | Step::Ran { matched: None, .. }));
            let steps = parallel::map_until(budget.jobs, &numbers, step, stops);
            searched.ended = Instant::now();
            for step in steps {
                match step? {
                    Step::Late => return Ok(searched),
                    Step::Skipped => searched.skipped += 1,
                    Step::Ran { input, cases, matched } => {
                        searched.inputs.insert(input);
                        searched.runs += 1;
                        searched.cases += cases;
                        if let Some((test, evidence)) = matched.map(|matched| *matched)
                            && let Some((test, evidence)) = self.confirm(objective, test, evidence)?
                        {
                            searched.found = Some(Match { number: searched.next, test, evidence });
                            return Ok(searched);
                        }
                    }
                }
                searched.next += 1;
            }
        }
        Ok(searched)
    }

    /// Confirms a match by ordinary runs, also of the validators and of the reference solution.
    pub(crate) fn confirm<O: Objective>(
        &self,
        objective: &mut O,
        test: Test,
        evidence: O::Evidence,
    ) -> Result<Option<(Test, O::Evidence)>> {
        match self.jury.validate_by_programs(&test.input, test.group, &test.options.validator_flags) {
            Err(error) if error.fault() == Fault::Invalid => return Ok(None),
            validated => validated?,
        }
        let answer = match self.jury.solve(&test.input) {
            Err(error) if self.is_too_large(&error) => return Ok(None),
            answer => answer.map_err(|error| with_input(error, &test.input))?,
        };
        let test = Test { answer, ..test };
        Ok(objective.confirm(&test, evidence)?.map(|evidence| (test, evidence)))
    }

    /// An input with its answer and its number of cases, or `None` if it is skipped.
    pub(crate) fn test(&self, number: usize) -> Result<Option<(Test, usize)>> {
        let generate = || self.solve(number, self.source.candidate(number));
        let Some(slot) = self.kept.get(number) else { return generate() };
        if let Some(known) = slot.get() {
            return Ok(known.clone());
        }
        let generated = generate()?;
        let size = generated.as_ref().map_or(0, |(test, _)| test.input.size() + test.answer.size());
        if self.kept_bytes.fetch_add(size, Ordering::Relaxed) < MAX_KEPT_BYTES {
            let _ = slot.set(generated.clone());
        }
        Ok(generated)
    }

    /// The test of a match with another input and its answer, or `None` if that input is invalid.
    pub(crate) fn variant(&self, number: usize, test: &Test, input: Vec<u8>) -> Result<Option<Test>> {
        let Test { name, group, options, .. } = test.clone();
        let (input, is_invented) = (Ok(Blob::new(input)), true);
        let candidate = Candidate { name, input, answer: None, group, options, is_invented, command: None };
        Ok(self.solve(number, candidate)?.map(|(test, _)| test))
    }

    fn solve(&self, number: usize, candidate: Candidate) -> Result<Option<(Test, usize)>> {
        let Candidate { name, input, answer, group, options, is_invented, command } = candidate;
        let during = |stage: &str, error: Error| {
            let error = error.replace_fault(Fault::Invalid, Fault::Problem);
            let error = error.note(format!("while {stage} input {} ({name})", number + 1));
            command.iter().fold(error, |error, command| error.note(format!("to see it, run: {command}")))
        };
        let input = match input {
            Err(_) if is_invented => return Ok(None),
            input => input.map_err(|error| during("generating", error))?,
        };
        if let Some(answer) = answer {
            let cases = self.jury.validate_by_spec(&input, group)?.unwrap_or(1);
            return Ok(Some((Test { name, input, answer, group, options }, cases)));
        }
        // An error counts only if an ordinary run gives it too.
        let cases = match self.forking.validate_with(&input, group, &options) {
            Err(error) if is_invented && error.fault() == Fault::Invalid => return Ok(None),
            cases => cases.or_else(|_| self.jury.validate_with(&input, group, &options)),
        };
        let cases = cases.map_err(|error| with_input(during("validating", error), &input))?;
        let answer = match self.answer_of(&input) {
            Err(error) if self.is_too_large(&error) => return Ok(None),
            answer => answer.map_err(|error| with_input(during("solving", error), &input))?,
        };
        Ok(Some((Test { name, input, answer, group, options }, cases.unwrap_or(1))))
    }

    /// Whether this error from solving an input says that the brute force is too slow for it.
    fn is_too_large(&self, error: &Error) -> bool {
        self.jury.problem.is_brute_force && error.fault() == Fault::Invalid
    }

    fn answer_of(&self, input: &Blob) -> Result<Blob> {
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let key =
            (self.forking.forks() && input.size() <= REMEMBERED.1).then(|| input.digest()).transpose()?;
        if let Some(answer) = key.and_then(|key| answers().get(&key).cloned()) {
            return Ok(answer);
        }
        let again = |error| if self.is_too_large(&error) { Err(error) } else { self.jury.solve(input) };
        let answer = self.forking.solve(input).or_else(again)?;
        if let Some(key) = key.filter(|_| answer.size() <= REMEMBERED.1 && answers().len() < REMEMBERED.0) {
            answers().insert(key, Blob::new(answer.bytes()?.into_owned()));
        }
        Ok(answer)
    }
}

/// Adds to an error the start of the input on which one of the problem's programs failed.
pub(crate) fn with_input(error: Error, input: &Blob) -> Error {
    const SHOWN: u64 = 300;
    let mut start = Vec::new();
    let _ = input.open().map(|input| input.take(SHOWN).read_to_end(&mut start));
    let more = (input.size() > SHOWN).then(|| format!("… ({} in total)", show_size(input.size())));
    error.note(format!("the input:\n{}{}", String::from_utf8_lossy(&start), more.unwrap_or_default()))
}
