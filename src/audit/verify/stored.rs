//! Runs the stored inputs through the validator, and the stored outputs through the checker.

use super::{Audit, Check, Finding};
use crate::check::Status;
use crate::error::{Fault, Result};
use crate::parallel;
use crate::problem::{Expectation, ValidationCase};
use crate::text::counted;

/// The most rejections whose reasons are shown.
const MAX_REASONS: usize = 10;

enum Outcome {
    Accepted,
    Rejected(String),
    /// The checker gives no verdict.
    Failed(String),
}

pub(super) fn add_inputs(audit: &Audit, check: &mut Check) -> Result<()> {
    let (jury, options) = (audit.jury, audit.jury.problem.widest_options());
    let run = |case: &ValidationCase| match jury.validate_with(&case.input, None, &options) {
        Ok(_) => Ok(Outcome::Accepted),
        Err(error) if error.fault() == Fault::Invalid => Ok(Outcome::Rejected(error.headline())),
        Err(error) => Err(error.note(format!("while validating {}.in", case.path))),
    };
    let rejected = Finding::error("valid-input-rejected", "the validator rejects these stored inputs")
        .remedy("fix input.spec or the validator, or move the input to invalid_input/");
    let accepted = Finding::error("invalid-input-accepted", "the validator accepts these stored inputs")
        .remedy("add the missing rule to input.spec or the validator, or move the input to valid_input/");
    add(audit, check, [(Expectation::ValidInput, rejected), (Expectation::InvalidInput, accepted)], &run)
}

pub(super) fn add_outputs(audit: &Audit, check: &mut Check) -> Result<()> {
    let run = |case: &ValidationCase| {
        let test = audit.jury.test_of(case)?;
        let ruling = audit.jury.check_test(&test, case.output.as_ref().unwrap_or(&test.answer))?;
        Ok(match ruling.status() {
            Status::Accepted => Outcome::Accepted,
            Status::JuryFailure => Outcome::Failed(ruling.to_string()),
            _ => Outcome::Rejected(ruling.to_string()),
        })
    };
    let rejected = Finding::error("valid-output-rejected", "the checker rejects these stored outputs")
        .remedy("fix the checker, or move the case to invalid_output/");
    let accepted = Finding::error("invalid-output-accepted", "the checker accepts these stored outputs")
        .remedy("add the missing rule to the checker, or move the case to valid_output/");
    add(audit, check, [(Expectation::ValidOutput, rejected), (Expectation::InvalidOutput, accepted)], &run)
}

/// The valid cases come first, and then the invalid ones. Each come with the finding for the other result.
fn add(
    audit: &Audit,
    check: &mut Check,
    sides: [(Expectation, Finding); 2],
    run: &(dyn Fn(&ValidationCase) -> Result<Outcome> + Sync),
) -> Result<()> {
    let (mut count, mut expected_count, mut reasons, mut failures) = (0, 0, Vec::new(), Vec::new());
    for ((expected, finding), is_valid) in sides.into_iter().zip([true, false]) {
        let cases = Vec::from_iter(audit.jury.problem.cases_expecting(expected));
        let mut unexpected = Vec::new();
        for (case, outcome) in
            cases.iter().zip(parallel::try_map(parallel::default_jobs(), &cases, |case| run(case))?)
        {
            match (outcome, is_valid) {
                (Outcome::Accepted, true) => expected_count += 1,
                (Outcome::Accepted, false) => unexpected.push(case.path.clone()),
                (Outcome::Rejected(why), true) => unexpected.push(format!("{}: {why}", case.path)),
                (Outcome::Rejected(why), false) => reasons.push(format!("{}: {why}", case.path)),
                (Outcome::Failed(why), _) => failures.push(format!("{}: {why}", case.path)),
            }
        }
        count += cases.len();
        check.findings.extend(finding.listing(&unexpected));
    }
    check.findings.extend(Finding::checker_crashes(&failures));
    if count > 0 {
        let passed = expected_count + reasons.len();
        check.notes.push(format!("{passed} of {} got the expected result", counted(count, "stored case")));
        // An invalid case proves nothing if it is rejected for another reason than its author meant.
        check.notes.extend(reasons.into_iter().take(MAX_REASONS));
    }
    Ok(())
}
