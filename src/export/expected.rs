//! Checks that each submission gets its expected result on the tests that the judge will run. These can be
//! weaker than the ones that `verify` examined: the seed may differ, and a judge may skip the samples.

use serde::Serialize;

use crate::audit::verify::{Finding, Severity, verify_submissions};
use crate::error::Result;
use crate::jury::{Jury, Test};

#[derive(Default, Serialize)]
pub(crate) struct Expectations {
    /// The submissions that do not get their expected result.
    pub(crate) unexpected: Vec<Finding>,
    /// Why some or all submissions were not run.
    pub(crate) untried: Vec<String>,
}

/// `unjudged` has the indices of the tests that the judge does not run.
pub(crate) fn expectations(
    jury: &Jury,
    seed: &str,
    tests: &[Test],
    unjudged: &[usize],
    doing: &(dyn Fn(&str) + Sync),
) -> Result<Expectations> {
    if jury.problem.submissions.is_empty() && jury.problem.unlisted_reference().is_none() {
        return Ok(Expectations::default());
    }
    let verified = if unjudged.is_empty() {
        verify_submissions(jury, seed, tests.to_vec(), doing)
    } else {
        let mut problem = jury.problem.clone();
        let judged = (0..tests.len()).filter(|index| !unjudged.contains(index));
        let (definitions, tests) = judged.map(|at| (problem.tests[at].clone(), tests[at].clone())).unzip();
        problem.tests = definitions;
        verify_submissions(&Jury::new(&problem, jury.runner)?, seed, tests, doing)
    };
    Ok(match verified {
        Ok(mut check) => {
            check.findings.retain(|finding| finding.severity == Severity::Error);
            Expectations { unexpected: check.findings, untried: check.skipped }
        }
        // A package can be right even if this machine cannot run its programs.
        Err(error) => {
            let reason = format!("the submissions were not run: {}", error.headline_with_help());
            Expectations { unexpected: Vec::new(), untried: vec![reason] }
        }
    })
}
