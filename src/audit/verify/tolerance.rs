//! Checks that the checker's tolerance is small and does not apply to integers, and that the answers have
//! enough decimals.

use std::ops::Range;

use super::damage::{Text, tokens};
use super::{Audit, Finding, Severity};
use crate::check::Status;
use crate::error::Result;
use crate::jury::Test;
use crate::text::{Real, counted, parse_integer};

/// The numbers in all answers.
#[derive(Default)]
struct Numbers<'a> {
    largest_integer: Option<(i64, &'a Test, Range<usize>)>,
    /// The largest number of decimals in a real number; `None` if there are no real numbers.
    decimals: Option<usize>,
    /// Whether some real number may have been rounded. Multiples of 0.5 are usually exact.
    rounded: bool,
}

pub(super) fn findings(audit: &Audit) -> Result<Vec<Finding>> {
    let numbers = numbers(&audit.tests)?;
    let findings = [too_large(audit), inexact_integer(audit, &numbers)?, too_few_decimals(audit, &numbers)];
    Ok(findings.into_iter().flatten().collect())
}

fn too_large(audit: &Audit) -> Option<Finding> {
    let problem = audit.jury.problem;
    let large = problem.large_tolerance()?;
    // What a program does with its flags is not known.
    let is_certain = large.is_relative && problem.checker_program().is_none();
    let severity = if is_certain { Severity::Error } else { Severity::Warning };
    let remedy = format!("use a smaller tolerance; {}", large.suggestion());
    Some(Finding::new(severity, "tolerance-too-large", large.to_string()).remedy(remedy))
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

/// This runs the checker, because a checker program does not declare its tolerance.
fn inexact_integer(audit: &Audit, numbers: &Numbers) -> Result<Option<Finding>> {
    let Some((integer, test, place)) = &numbers.largest_integer else { return Ok(None) };
    let text = Text::new(test.answer.bytes()?);
    let (nearly, next) =
        (text.replaced(place, format!("{integer}.0000000001").as_bytes()), text.changed(place));
    let accepts =
        |output| Ok::<_, crate::Error>(audit.jury.check_test(test, &output)?.status() == Status::Accepted);
    if !accepts(text.damaged(&nearly))? {
        return Ok(None);
    }
    // If other answers are real numbers, this one may be a real number that has no fractional part.
    let (severity, damage) = match (accepts(text.damaged(&next))?, numbers.decimals) {
        (true, None) => (Severity::Error, next),
        (true, Some(_)) => (Severity::Warning, next),
        (false, None) => (Severity::Warning, nearly),
        (false, Some(_)) => return Ok(None),
    };
    let message = format!("the checker accepts an inexact integer in {}: {}", test.name, damage.what);
    let remedy = "compare integers exactly, as the checkers `tokens` and `float` do; if this answer is a real number, print it with decimals";
    Ok(Some(Finding::new(severity, "tolerance-covers-integers", message).remedy(remedy)))
}

fn too_few_decimals(audit: &Audit, numbers: &Numbers) -> Option<Finding> {
    let tolerance = audit.jury.problem.comparison()?.tolerance().filter(|&tolerance| tolerance > 0.0)?;
    let decimals = numbers.decimals.filter(|_| numbers.rounded)?;
    let needed = (-tolerance.log10()).round().max(0.0) as usize;
    let message = format!(
        "the tolerance is {tolerance:e}, but the answers have at most {}, so the checker may reject the exact value",
        counted(decimals, "decimal")
    );
    let remedy = format!("print the answers with {} decimals", needed + 3);
    (decimals < needed).then(|| Finding::warning("answers-too-coarse", message).remedy(remedy))
}
