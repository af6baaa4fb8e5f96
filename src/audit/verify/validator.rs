//! Checks that the validator rejects damaged inputs, and that the stored inputs get their expected results.

use super::damage::{BINARY_JUNK, Damage, Text, tests_to_damage};
use super::{Audit, Check, Finding, stored};
use crate::error::{Fault, Result};
use crate::parallel;

pub(super) fn check(audit: &Audit) -> Result<Check> {
    if audit.jury.problem.spec.is_none() && audit.jury.problem.validators.is_empty() {
        return Ok(Check::skipped("there is neither an input.spec nor a validator"));
    }
    let mut check = damaged_inputs(audit)?;
    stored::add_inputs(audit, &mut check).map(|()| check)
}

fn damaged_inputs(audit: &Audit) -> Result<Check> {
    let (jury, problem) = (audit.jury, audit.jury.problem);
    let (mut tried, mut rejected) = (0, 0);
    let (mut junk, mut doubtful, mut crashes) = (Vec::new(), Vec::new(), Vec::new());
    for test in tests_to_damage(&audit.tests, |test| &test.input) {
        let text = Text::new(test.input.bytes()?);
        let damages = damages(&text);
        let validate = |(damage, _): &(Damage, bool)| {
            jury.validate_with(&text.damaged(damage), test.group, &test.options).map(drop)
        };
        let outcomes = parallel::map_until(parallel::default_jobs(), &damages, validate, |_| false);
        for ((damage, is_junk), outcome) in damages.iter().zip(outcomes) {
            let place = format!("{}: {}", test.name, damage.what);
            tried += 1;
            match outcome {
                // A spec is the definition of a valid input, so a damaged input that it accepts is valid.
                Ok(()) if problem.spec.is_some() => {}
                Ok(()) if *is_junk => junk.push(place),
                Ok(()) => doubtful.push(place),
                Err(error) => match error.fault() {
                    Fault::Invalid => rejected += 1,
                    Fault::Problem => crashes.push(format!("{place}: {}", error.headline())),
                    Fault::Tool => return Err(error),
                },
            }
        }
    }
    if tried == 0 {
        return Ok(Check::skipped("the problem has no input"));
    }
    let mut summary = format!("the validator rejects {rejected} of {tried} damaged inputs");
    if problem.spec.is_some() && crashes.is_empty() && rejected < tried {
        summary += "; the others are valid according to input.spec";
    }
    let strict = "check every byte up to the end of the file, or write an input.spec, which does that";
    let findings = [
        Finding::error("validator-accepts-junk", "the validator accepts these invalid inputs")
            .remedy(strict)
            .listing(&junk),
        Finding::warning("validator-accepts-damage", "the validator accepts inputs that look invalid")
            .remedy(strict)
            .listing(&doubtful),
        Finding::warning("validator-crashes", "the validator crashes on these inputs")
            .remedy("reject a bad input with a message and an exit code, so that a crash always means a bug")
            .listing(&crashes),
    ];
    Ok(Check::new(summary).with(findings.into_iter().flatten()))
}

/// Each damage comes with a flag that is true if the result is invalid for every problem.
fn damages(text: &Text) -> Vec<(Damage, bool)> {
    let junk =
        [text.replaced_all("binary junk", BINARY_JUNK), text.appended("binary junk at the end", BINARY_JUNK)];
    let mut others = vec![
        text.replaced_all("an empty file", b""),
        text.appended("a blank line at the end", b"\n"),
        text.with_line_ends("a space at the end of each line", b" \n"),
    ];
    others.extend(text.without_last_line_end());
    if let Some(last) = text.targets().last() {
        others.extend([text.removed(last), text.doubled(last), text.prefixed(last, b" ")]);
    }
    if let Some(integer) = &text.first_integer() {
        others.extend([text.prefixed(integer, b"0"), text.replaced(integer, b"x")]);
        others.push(text.replaced(integer, b"99999999999999999999"));
    }
    junk.map(|damage| (damage, true))
        .into_iter()
        .chain(others.into_iter().map(|damage| (damage, false)))
        .collect()
}
