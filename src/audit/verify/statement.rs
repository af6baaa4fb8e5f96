//! Checks the pictures and the formulas of a problem's statements, and that they were written for it.

use super::{Check, Finding, Severity};
use crate::error::Result;
use crate::problem::Problem;
use crate::problem::template::is_left_over;
use crate::statement::lint::{Flaw, lint};
use crate::text::counted;

pub(super) fn check(problem: &Problem) -> Result<Check> {
    let linted = lint(&problem.folder, &problem.statements)?;
    // The site of another judge may have what its package lacks, and may know more TeX commands.
    let serious = if problem.trust_answers { Severity::Warning } else { Severity::Error };
    let findings = [
        (
            Flaw::MissingPicture,
            Finding::new(serious, "picture-missing", "a picture cannot be shown"),
            "put the picture in the problem's folder, and write its path as in ![A tree](tree.png)",
        ),
        (
            Flaw::ForeignPicture,
            Finding::warning("picture-not-included", "a picture is not part of the problem"),
            "save the picture in the problem's folder, and write its path as in ![A tree](tree.png)",
        ),
        (
            Flaw::BrokenFormula,
            Finding::new(serious, "maths-broken", "a formula cannot be shown"),
            "correct the formula; write a plain dollar sign as \\$",
        ),
        (
            Flaw::LoneDollar,
            Finding::warning("maths-not-closed", "a $ does not start a formula"),
            "close the formula, or write a plain dollar sign as \\$",
        ),
    ];
    let findings = findings.into_iter().filter_map(|(wanted, finding, remedy)| {
        let own = linted.flaws.iter().filter(|(flaw, _)| *flaw == wanted).map(|(_, message)| message.clone());
        finding.remedy(remedy).listing(&Vec::from_iter(own))
    });
    let (formulas, pictures) = (counted(linted.formulas, "formula"), counted(linted.pictures, "picture"));
    let statements = counted(problem.statements.len(), "statement");
    Ok(Check::new(format!("read {statements} with {formulas} and {pictures}"))
        .with(findings.chain(left_over(problem)?)))
}

fn left_over(problem: &Problem) -> Result<Option<Finding>> {
    let Some(solution) = problem.reference_program().and_then(|it| it.content.text().ok()) else {
        return Ok(None);
    };
    let mut files = Vec::new();
    for statement in &problem.statements {
        files.extend(
            is_left_over(&statement.text.text()?, &solution).then(|| problem.folder.shown(&statement.file)),
        );
    }
    let finding = Finding::warning(
        "statement-is-template",
        "the solution is your own, but the statement is still the example of `cairn new`",
    );
    Ok(finding.remedy("write the statement of your problem, or delete the file").listing(&files))
}
