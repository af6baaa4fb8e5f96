//! Finds two accepted solutions whose answers differ, although the checker allows only one answer.

use super::small_tests::{generated, show};
use super::{Audit, Finding};
use crate::error::Result;
use crate::judge::Judged;
use crate::jury::Test;
use crate::parallel;
use crate::problem::Submission;
use crate::verdict::Verdict;

/// The solutions may agree on the tests only by luck, so they also run on this many new inputs.
const NEW_INPUTS: usize = 24;

pub(super) fn finding(audit: &Audit, all: &[(&Submission, &Judged)]) -> Result<Option<Finding>> {
    let (jury, problem) = (audit.jury, audit.jury.problem);
    let is_accepted = |submission: &Submission| submission.is_accepted() && !submission.source.is_outputs();
    let accepted =
        Vec::from_iter(all.iter().filter(|(it, judged)| is_accepted(it) && !judged.tests.is_empty()));
    let standard = problem.checker.as_ref().and_then(|checker| checker.standard());
    let Some(standard) = standard.filter(|_| accepted.len() > 1 && jury.kind.has_output()) else {
        return Ok(None);
    };
    let new = generated(audit, NEW_INPUTS)?;
    let mut found = Vec::new();
    for (submission, judged) in
        accepted.iter().filter(|(submission, _)| !problem.is_reference(&submission.source))
    {
        let is_wrong = |verdict| matches!(verdict, Verdict::WrongAnswer | Verdict::PresentationError);
        let failed = audit
            .tests
            .iter()
            .filter(|test| judged.tests.iter().any(|it| it.name == test.name && is_wrong(it.verdict)));
        let tests = Vec::from_iter(failed.min_by_key(|test| test.input.size()).into_iter().chain(&new));
        let program = jury.solution(&submission.source)?;
        let run = |&test: &&Test| jury.attempt(&program, test);
        let attempts = parallel::map_until(parallel::default_jobs(), &tests, run, |it| {
            it.as_ref().map_or(true, |it| it.verdict != Verdict::Accepted)
        });
        if let Some((test, attempt)) = tests.iter().zip(attempts).next_back()
            && let attempt = attempt?
            && is_wrong(attempt.verdict)
        {
            found.push(show(
                &format!("{}, in {}:", submission.name, test.name),
                test,
                &attempt.outcome.stdout,
            )?);
        }
    }
    let message =
        format!("accepted solutions print different answers, but the checker `{standard}` allows only one");
    Ok(Finding::warning("accepted-answers-differ", message)
        .remedy("if both answers are right, describe the right outputs in output.spec and set checker = \"output.spec\"; otherwise fix the solution that is wrong")
        .listing(&found))
}
