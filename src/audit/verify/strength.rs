//! Checks what the tests exercise: the kinds of their answers, and the branches of the reference solution.

use std::time::Duration;

use super::{Audit, Check, Finding};
use crate::audit::flaws::Examiner;
use crate::audit::probe::Probe;
use crate::audit::profile::Profile;
use crate::error::{Fault, Result};
use crate::files::Blob;
use crate::jury::Test;
use crate::text::{counted, quoted};

const TRACING_TIME: Duration = Duration::from_secs(8);
/// Nearly all answers are alike if this share of them is, and there are at least this many tests.
const ALIKE: (f64, usize) = (0.9, 5);

pub(super) fn check(audit: &Audit) -> Result<(Check, Profile)> {
    let jury = audit.jury;
    let can_probe = jury.problem.reference_program().is_none_or(|source| jury.runner.has_tools_for(source));
    let probe = if can_probe { Probe::new(jury)? } else { None };
    let profile = Profile::of(jury, probe.as_ref(), &audit.tests, TRACING_TIME)?;
    let mut findings = left_out(audit)?;
    findings.extend(answer_findings(audit, &profile));
    if let Some(branches) = profile.branches.as_ref().filter(|branches| branches.untraced_tests == 0) {
        let finding =
            Finding::warning("branch-never-taken", "no test takes these branches of the reference solution");
        let remedy = audit.remedy("add a test for each, unless no valid input can take it");
        findings.extend(
            finding
                .remedy(remedy)
                .listing(&Vec::from_iter(branches.never_taken.iter().map(ToString::to_string))),
        );
    }
    let check = match &profile.branches {
        _ if !jury.kind.has_output() => Check::skipped(format!("the problem is {}", jury.kind.name())),
        Some(branches) => {
            let (kinds, taken) =
                (counted(profile.answers.len(), "kind"), branches.total - branches.never_taken.len());
            Check::new(format!(
                "the tests have {kinds} of answer, and take {taken} of {} branches",
                branches.total
            ))
        }
        None => Check::new(format!("the tests have {} of answer", counted(profile.answers.len(), "kind"))),
    };
    Ok((check.with(findings), profile))
}

fn answer_findings(audit: &Audit, profile: &Profile) -> Vec<Finding> {
    let (tests, mut findings) = (audit.tests.len(), Vec::new());
    let most_common = profile.shares.iter().max_by(|a, b| a.1.all.total_cmp(&b.1.all));
    if let Some((text, share)) =
        most_common.filter(|(_, share)| tests >= ALIKE.1 && share.all >= ALIKE.0 * tests as f64)
    {
        let message = format!(
            "{:.0}% of the answers are {}",
            (share.all / tests as f64 * 100.0).floor(),
            quoted(text.as_bytes())
        );
        findings.push(
            Finding::warning("answers-alike", message)
                .remedy(audit.remedy("add tests that have other answers")),
        );
    }
    let large = Vec::from_iter(profile.shares.iter().filter(|(_, share)| share.large > 0.0));
    let is_all = large.iter().map(|(_, share)| share.large).sum::<f64>() > profile.large_tests as f64 - 1e-9;
    let is_trivial = |text: &str| ["-1", "0", "no", "impossible"].contains(&&*text.to_lowercase());
    let is_one_word = matches!(large[..], [(text, _)] if text.chars().all(char::is_alphabetic));
    let has_others = large.iter().map(|(_, share)| share.all).sum::<f64>() < tests as f64 - 1e-9;
    if !large.is_empty()
        && is_all
        && has_others
        && (is_one_word || large.iter().all(|(text, _)| is_trivial(text)))
    {
        let texts = Vec::from_iter(large.iter().map(|(text, _)| quoted(text.as_bytes()))).join(" or ");
        let finding =
            Finding::warning("large-answers-trivial", format!("every answer of every large test is {texts}"));
        findings.push(finding.remedy(audit.remedy(
            "add a large test that has another answer, because overflow and slow code may show only there",
        )));
    }
    findings
}

/// A plan records the inputs on which an accepted solution failed. The problem is not ready while it still does.
fn left_out(audit: &Audit) -> Result<Vec<Finding>> {
    let (jury, mut findings) = (audit.jury, Vec::new());
    let Some(examiner) = (!jury.problem.left_out.is_empty()).then(|| Examiner::new(jury)).transpose()? else {
        return Ok(findings);
    };
    for definition in &jury.problem.left_out {
        // A narrower spec may have made the input impossible.
        let Ok(input) = jury.input_of(definition, audit.seed) else { continue };
        let (group, options) = (definition.group, definition.options.clone());
        match jury.validate_with(&input, group, &options) {
            Err(error) if error.fault() == Fault::Invalid => continue,
            validated => validated?,
        };
        let test =
            Test { name: definition.name.clone(), input, answer: Blob::new(Vec::new()), group, options };
        let plan = format!("`{}`", jury.problem.command("plan"));
        findings.push(match examiner.examine(&test, None, &[])? {
            Err(flaw) => Finding::error(
                "accepted-solution-fails",
                format!("on an input that the plan has left out, {}", flaw.summary()),
            )
            .remedy(format!(
                "fix the solution, or the spec if that input cannot occur; then run {plan} again"
            )),
            Ok(_) => Finding::warning(
                "plan-outdated",
                "the plan has left out inputs on which the solutions no longer fail",
            )
            .remedy(format!("run {plan} again")),
        });
    }
    findings.dedup_by(|a, b| a.message == b.message);
    Ok(findings)
}
