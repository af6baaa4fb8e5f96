//! Makes sure that the checker accepts the answers of a package. A statement shows the answers of the
//! samples as correct outputs, and the judges' tools submit the answers to test the checker.

use crate::check::{Ruling, Status};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::text::counted;

/// What the user must know about the answers.
#[derive(Default)]
pub(crate) struct AnswerReport {
    pub(crate) notes: Vec<String>,
    pub(crate) steps: Vec<String>,
}

enum AnswerStatus {
    Accepted,
    /// It is not an output, but it may hold only what the checker needs, such as the optimal value.
    ForCheckerOnly,
    Replaced(Blob),
}

/// Replaces each rejected answer with the output of the reference solution, and fails if that does not help.
pub(crate) fn replace_rejected_answers(jury: &Jury, tests: &mut [Test]) -> Result<AnswerReport> {
    let (problem, mut report) = (jury.problem, AnswerReport::default());
    // The other answers were checked when they were built.
    let stored = Vec::from_iter((0..tests.len()).filter(|&index| problem.tests[index].answer.is_some()));
    if !jury.kind.has_output() || stored.is_empty() {
        return Ok(report);
    }
    // A judge may have a compiler or a header that this machine lacks.
    if let Some(Err(error)) = problem.checker_program().map(|it| jury.program("checker", &it.source)) {
        report
            .notes
            .push(format!("the checker was not tried on the answers: {}", error.headline_with_help()));
        return Ok(report);
    }
    let examine = |&index: &usize| examine(jury, &tests[index], problem.tests[index].sample);
    let answers = parallel::try_map(parallel::default_jobs(), &stored, examine)?;
    let (mut kept, mut replaced) = (Vec::new(), Vec::new());
    for (index, answer) in stored.into_iter().zip(answers) {
        match answer {
            AnswerStatus::Accepted => {}
            AnswerStatus::ForCheckerOnly => kept.push(index),
            AnswerStatus::Replaced(output) => {
                tests[index].answer = output;
                replaced.push(index);
            }
        }
    }
    if !replaced.is_empty() {
        report
            .steps
            .push("make sure that the statement describes the output that this checker accepts".into());
    }
    for (indices, result) in [
        (replaced, "so the package has the reference solution's output instead"),
        (kept, "which is fine only if such a file is not meant to be a complete output"),
    ] {
        let Some((&first, others)) = indices.split_first() else { continue };
        let more = (!others.is_empty()).then(|| format!(" and of {}", counted(others.len(), "other test")));
        let (name, more) = (&tests[first].name, more.unwrap_or_default());
        report.notes.push(format!("the checker rejects the stored answer of {name}{more}, {result}"));
    }
    Ok(report)
}

fn examine(jury: &Jury, test: &Test, is_sample: bool) -> Result<AnswerStatus> {
    let (problem, ruling) = (jury.problem, jury.check_test(test, &test.answer)?);
    if passes(&ruling) {
        return Ok(AnswerStatus::Accepted);
    }
    let is_from_package = problem.trust_answers && problem.checker_program().is_some();
    if is_from_package && !is_sample && ruling.status() != Status::JuryFailure {
        return Ok(AnswerStatus::ForCheckerOnly);
    }
    if jury.can_solve() {
        // The output must be right by the old answer too, or it could hide a mistake of the reference solution.
        let output = jury.solve(&test.input)?;
        let with_output = Test { answer: output.clone(), ..test.clone() };
        if passes(&jury.check_test(test, &output)?) && passes(&jury.check_test(&with_output, &output)?) {
            return Ok(AnswerStatus::Replaced(output));
        }
    }
    let name = &problem.name;
    Err(Error::problem(format!("cannot export {name}: its checker rejects the answer of {}", test.name))
        .note(ruling.to_string())
        .help("fix that answer or the checker; an answer must also be a correct output"))
}

/// A partial score is not a rejection, because the jury may not know the best output.
fn passes(ruling: &Ruling) -> bool {
    matches!(ruling.status(), Status::Accepted | Status::Partial(_))
}
