//! Makes the jury's answer worse, and gives the real answer as the output. A checker program must then report a
//! jury failure. Otherwise a mistake of the reference solution stays hidden, or a contestant is blamed for it.

use super::damage::Text;
use super::no_solution::Words;
use super::small_tests::show;
use super::{Audit, Finding};
use crate::check::{Ruling, Status};
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Test;

pub(super) fn finding(audit: &Audit, small: &[Test], words: &Words) -> Result<Option<Finding>> {
    let solved = || small.iter().filter(|test| !words.is_answer_of(test));
    let without_solution =
        solved().next().zip(words.first()).map(|(test, word)| without_solution(audit, test, word));
    let other_value = solved().find_map(|test| Some(with_other_value(audit, test, other_values(test)?)));
    let found = without_solution.into_iter().chain(other_value).collect::<Result<Vec<_>>>()?;
    let message =
        "the checker reports no jury failure for a valid output that is better than the jury's answer";
    Ok(Finding::warning("checker-hides-jury-mistake", message)
        .remedy("read the answer with the same code as the output, and exit with 3 (`quitf(_fail, …)`) if the output is valid and better")
        .listing(&Vec::from_iter(found.into_iter().flatten())))
}

/// The test with another answer, and the ruling there for its real answer.
fn rule(audit: &Audit, test: &Test, answer: Blob) -> Result<(Test, Ruling)> {
    let worse = Test { answer, ..test.clone() };
    audit.jury.check_test(&worse, &test.answer).map(|ruling| (worse, ruling))
}

fn without_solution(audit: &Audit, test: &Test, word: Blob) -> Result<Option<String>> {
    let (worse, ruling) = rule(audit, test, word)?;
    // A checker that solves the problem itself rejects the word, whatever the jury says.
    let trusts_jury = audit.jury.check_test(&worse, &worse.answer)?.status() == Status::Accepted;
    let heading = format!("the jury has no solution, in {}: {ruling}", test.name);
    (trusts_jury && ruling.status() != Status::JuryFailure)
        .then(|| show(&heading, &worse, &test.answer))
        .transpose()
}

/// A number on the first line, with a solution below it, is usually the objective. Its direction is not known.
fn other_values(test: &Test) -> Option<[Blob; 2]> {
    let text = Text::new(test.answer.bytes().ok()?);
    let [first, _, ..] = &text.lines()[..] else { return None };
    let [number] = &first[..] else { return None };
    Some([text.damaged(&text.stepped(number, -1)?), text.damaged(&text.stepped(number, 1)?)])
}

fn with_other_value(audit: &Audit, test: &Test, [less, more]: [Blob; 2]) -> Result<Option<String>> {
    let rulings = [rule(audit, test, less)?, rule(audit, test, more)?];
    let any = |status| rulings.iter().find(|(_, ruling)| ruling.status() == status);
    // If both are accepted, the number is not compared with the jury's at all.
    if any(Status::JuryFailure).is_some() || any(Status::WrongAnswer).is_none() {
        return Ok(None);
    }
    let (worse, ruling) = any(Status::Accepted).unwrap_or(&rulings[1]);
    show(&format!("the jury has another value, in {}: {ruling}", test.name), worse, &test.answer).map(Some)
}
