//! A tolerance suits the answers: it covers no integer, and the jury's own digits are finer than it.

use std::ops::Range;

use super::corrupt::{Text, tokens};
use super::{Audit, Finding, Severity};
use crate::check::Status;
use crate::error::Result;
use crate::jury::Test;
use crate::text::{Real, parse_integer};

/// The numbers in all answers.
#[derive(Default)]
struct Numbers<'a> {
    largest_integer: Option<(i64, &'a Test, Range<usize>)>,
    /// The most decimals of any real; `None` if there are no reals.
    decimals: Option<usize>,
    /// Whether some real may have been rounded: halves and whole numbers seldom are.
    rounded: bool,
}

pub(super) fn findings(audit: &Audit) -> Result<Vec<Finding>> {
    let numbers = numbers(&audit.tests)?;
    Ok(covered_integer(audit, &numbers)?.into_iter().chain(coarse_answers(audit, &numbers)).collect())
}

fn numbers(tests: &[Test]) -> Result<Numbers<'_>> {
    let mut numbers = Numbers::default();
    for test in tests {
        let answer = test.answer.bytes()?;
        for place in tokens(&answer) {
            let token = &answer[place.clone()];
            if let Some(integer) = parse_integer(token) {
                let largest = &mut numbers.largest_integer;
                if largest.as_ref().is_none_or(|(most, ..)| most.unsigned_abs() < integer.unsigned_abs()) {
                    *largest = Some((integer, test, place));
                }
            } else if let (Some(point), Some(real)) = (memchr::memchr(b'.', token), Real::parse(token)) {
                numbers.decimals = numbers.decimals.max(Some(token.len() - point - 1));
                numbers.rounded |= (real.value() * 2.0).fract() != 0.0;
            }
        }
    }
    Ok(numbers)
}

/// The checker is asked, since a program does not declare its tolerance.
fn covered_integer(audit: &Audit, numbers: &Numbers) -> Result<Option<Finding>> {
    let Some((integer, test, place)) = &numbers.largest_integer else { return Ok(None) };
    let text = Text::new(test.answer.bytes()?);
    let (nearly, next) =
        (text.replaced(place, format!("{integer}.0000000001").as_bytes()), text.changed(place));
    let accepts =
        |output| Ok::<_, crate::Error>(audit.jury.check_test(test, &output)?.status() == Status::Accepted);
    if !accepts(text.damaged(&nearly))? {
        return Ok(None);
    }
    // Among reals, an integer may be a real that happens to be whole.
    let (severity, damage) = match (accepts(text.damaged(&next))?, numbers.decimals) {
        (true, None) => (Severity::Error, next),
        (true, Some(_)) => (Severity::Warning, next),
        (false, None) => (Severity::Warning, nearly),
        (false, Some(_)) => return Ok(None),
    };
    Ok(Some(Finding::new(
        severity,
        "tolerance-covers-integers",
        format!("an integer need not be exact: the checker accepts {} with {}", test.name, damage.what),
        "compare integers exactly, as `tokens` and `float` do; print an answer that is a real with decimals",
    )))
}

fn coarse_answers(audit: &Audit, numbers: &Numbers) -> Option<Finding> {
    let tolerance = audit.jury.problem.comparison()?.tolerance().filter(|&tolerance| tolerance > 0.0)?;
    let decimals = numbers.decimals.filter(|_| numbers.rounded)?;
    let needed = (-tolerance.log10()).round().max(0.0) as usize;
    (decimals < needed).then(|| {
        Finding::warning(
            "answers-too-coarse",
            format!("the tolerance is {tolerance:e}, but no answer has more decimals than {decimals}, so the true value may be refused"),
            format!("print the answers with {} decimals", needed + 3),
        )
    })
}
