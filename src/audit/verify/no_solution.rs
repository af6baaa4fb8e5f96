//! The answers that say that there is no solution, such as `-1`, and outputs that use them wrongly.

use indexmap::IndexSet;

use super::Audit;
use super::small_tests::Trial;
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Test;
use crate::text::{Real, quoted};

const USUAL_WORDS: [&str; 5] = ["-1", "no", "impossible", "none", "no solution"];
/// The most outputs of each kind, and the most solutions that are printed for one test.
const MAX_TRIALS: usize = 16;
const MAX_SOLUTIONS: usize = 4;

pub(super) struct Words(Vec<Vec<u8>>);

impl Words {
    /// An answer is such a word if that is usual, or if the checker has it in quotes.
    pub(super) fn of(audit: &Audit, small: &[Test]) -> Result<Self> {
        let problem = audit.jury.problem;
        let source = problem.checker_program().map(|program| program.source.content.text()).transpose()?;
        let source = source.as_deref().or(problem.output_spec().map(|spec| spec.text())).unwrap_or_default();
        let is_word = |answer: &String| {
            let is_quoted = ['"', '\''].iter().any(|mark| source.contains(&format!("{mark}{answer}{mark}")));
            let is_text = !answer.is_empty() && Real::parse(answer.as_bytes()).is_none();
            is_text && is_quoted || USUAL_WORDS.contains(&&*answer.to_lowercase())
        };
        let short = small.iter().chain(&audit.tests).filter(|test| test.answer.size() <= 40);
        let answers =
            short.filter_map(|test| Some(test.answer.text().ok()?.trim().to_owned())).filter(is_word);
        let words = problem.output_spec().into_iter().flat_map(|spec| spec.words()).chain(answers);
        Ok(Self(words.map(String::into_bytes).collect::<IndexSet<_>>().into_iter().take(3).collect()))
    }

    pub(super) fn first(&self) -> Option<Blob> {
        self.0.first().map(|word| line(word))
    }

    pub(super) fn is_answer_of(&self, test: &Test) -> bool {
        test.answer.bytes().is_ok_and(|answer| self.0.iter().any(|word| word == answer.trim_ascii()))
    }

    pub(super) fn instead_of_solutions<'a>(&self, tests: &'a [Test]) -> Vec<Trial<'a>> {
        let trials = tests.iter().flat_map(|test| {
            let others =
                self.0.iter().filter(|word| test.answer.bytes().is_ok_and(|it| it.trim_ascii() != *word));
            others.map(move |word| Trial {
                test,
                what: format!("{} is printed", quoted(word)),
                output: line(word),
            })
        });
        trials.take(MAX_TRIALS).collect()
    }

    /// The answer to an input of about the same size is the most likely to have the right form.
    pub(super) fn solutions_instead<'a>(&self, tests: &'a [Test]) -> Vec<Trial<'a>> {
        let (unsolved, solved): (Vec<_>, Vec<_>) = tests.iter().partition(|test| self.is_answer_of(test));
        let trials = unsolved.into_iter().flat_map(|test| {
            let mut others = solved.clone();
            others.sort_by_key(|other| other.input.size().abs_diff(test.input.size()));
            let what = "the answer to another input is printed";
            let trial =
                move |other: &Test| Trial { test, what: what.to_owned(), output: other.answer.clone() };
            others.into_iter().take(MAX_SOLUTIONS).map(trial)
        });
        trials.take(MAX_TRIALS).collect()
    }
}

fn line(word: &[u8]) -> Blob {
    Blob::new([word, b"\n"].concat())
}
