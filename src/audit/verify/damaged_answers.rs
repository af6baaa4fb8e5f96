//! Gives the checker each kind of mistake, and shows those that it accepts on the smallest test.
//!
//! Such an output may be another right answer, which only the author can know. They say so by storing it as a
//! valid output, and then that kind of mistake is no longer shown.

use super::Audit;
use super::damage::{Text, spread, tests_to_damage, tokens};
use super::mistakes::Mistake;
use super::no_solution::Words;
use super::small_tests::{Trial, show};
use crate::check::Status;
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Test;
use crate::parallel;
use crate::problem::Expectation;

/// For each kind of mistake, the most outputs of one test and of all small tests that a program checks.
const PROGRAM_RUNS: [usize; 2] = [4, 24];
/// A checker that compares the output with the answer may allow any order.
const FOR_COMPARISONS: [Mistake; 4] = [Mistake::Copied, Mistake::Changed, Mistake::Removed, Mistake::Added];

/// What the checker did with the damaged answers.
#[derive(Default)]
pub(super) struct Results {
    pub(super) tried: usize,
    pub(super) rejected: usize,
    /// For each kind of damage, the first output that was accepted, and the first one that made it fail.
    pub(super) accepted: Vec<String>,
    pub(super) failed: Vec<String>,
}

impl Results {
    fn add(&mut self, audit: &Audit, kind: &str, trials: &[Trial], may_be_right: bool) -> Result<()> {
        let check = |trial: &Trial| audit.jury.check_test(trial.test, &trial.output);
        let rulings = parallel::try_map(parallel::default_jobs(), trials, check)?;
        let first = |status| trials.iter().zip(&rulings).find(|(_, ruling)| ruling.status() == status);
        let heading = |trial: &Trial| format!("{kind}, in {}: {}", trial.test.name, trial.what);
        if let Some((trial, _)) = first(Status::Accepted).filter(|_| !may_be_right) {
            self.accepted.push(show(&heading(trial), trial.test, &trial.output)?);
        }
        if let Some((trial, ruling)) = first(Status::JuryFailure) {
            self.failed.push(show(&format!("{}: {ruling}", heading(trial)), trial.test, &trial.output)?);
        }
        self.tried += trials.len();
        self.rejected += rulings.iter().filter(|ruling| ruling.status() != Status::Accepted).count();
        Ok(())
    }
}

/// `small` is empty if the checker is one of Cairn's own.
pub(super) fn try_all(audit: &Audit, small: &[Test], words: &Words) -> Result<Results> {
    let (problem, mut results) = (audit.jury.problem, Results::default());
    let [of_test, of_all] = if problem.output_spec().is_some() { [40, usize::MAX] } else { PROGRAM_RUNS };
    let right = problem
        .cases_expecting(Expectation::ValidOutput)
        .filter_map(|case| Some((case, case.output.as_ref()?)));
    let right = right
        .map(|(case, output)| Ok((Text::new(audit.jury.test_of(case)?.answer.bytes()?), output.bytes()?)));
    let right = right.collect::<Result<Vec<_>>>()?;
    let mistakes = if audit.has_own_checker() { &Mistake::ALL[..] } else { &FOR_COMPARISONS };
    for &mistake in mistakes {
        let mut trials = Vec::new();
        for test in small {
            trials.extend(damaged(mistake, test, of_test.min(of_all - trials.len()))?);
        }
        for test in tests_to_damage(&audit.tests, |test| &test.answer) {
            trials.extend(damaged(mistake, test, 3)?);
        }
        let may_be_right = right.iter().any(|(answer, output)| {
            let is_output =
                |damaged: Blob| damaged.bytes().is_ok_and(|bytes| words_of(&bytes).eq(words_of(output)));
            mistake.damages(answer).iter().any(|damage| is_output(answer.damaged(damage)))
        });
        results.add(audit, mistake.name(), &trials, may_be_right)?;
    }
    results.add(audit, "no solution where there is one", &words.instead_of_solutions(small), false)?;
    results.add(audit, "a solution where there is none", &words.solutions_instead(small), false)?;
    Ok(results)
}

fn damaged(mistake: Mistake, test: &Test, count: usize) -> Result<Vec<Trial<'_>>> {
    let text = Text::new(test.answer.bytes()?);
    let damages = spread(&mistake.damages(&text), count).into_iter();
    Ok(damages.map(|damage| Trial { test, output: text.damaged(&damage), what: damage.what }).collect())
}

fn words_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    tokens(text).map(|token| &text[token])
}
