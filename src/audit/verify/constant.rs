//! Checks that a program that always prints the same output cannot pass the tests, or a group of them.

use super::{Audit, Check, Finding, Severity};
use crate::build::BuiltTest;
use crate::check::Status;
use crate::error::Result;
use crate::files::Blob;
use crate::text::quoted;

/// The number of tests whose answers are tried as the constant output.
const MAX_CANDIDATES: usize = 5;

pub(super) fn check(audit: &Audit) -> Result<Check> {
    let problem = audit.jury.problem;
    if !audit.jury.kind.has_output() {
        return Ok(Check::skipped(format!("the problem is {}", audit.jury.kind.name())));
    }
    if audit.tests.iter().all(|test| test.input.size() == 0) {
        return Ok(Check::skipped("the problem has no input"));
    }
    let finding = |severity, tests: &str, output: &str| {
        Finding::new(severity, "constant-output", format!("a program that prints {output} passes {tests}"))
            .remedy(audit.remedy("add tests that have different answers, or make the checker stricter"))
    };
    // A sample is public, so a program can know its answer.
    let secret = problem.tests.iter().zip(&audit.built).filter(|(definition, _)| !definition.sample);
    let secret: Vec<&BuiltTest> = secret.map(|(_, built)| built).collect();
    let mut findings = Vec::new();
    if let Some(output) = passing(audit, &secret)? {
        findings.push(finding(Severity::Error, "every secret test", &output));
    } else {
        for (index, group) in problem.groups.iter().enumerate().filter(|(_, group)| group.points > 0.0) {
            let members: Vec<_> =
                audit.built.iter().filter(|built| built.test.group == Some(index)).collect();
            let tests = format!("every test of the group {}", group.name);
            findings
                .extend(passing(audit, &members)?.map(|output| finding(Severity::Warning, &tests, &output)));
        }
    }
    Ok(match findings.len() {
        _ if secret.is_empty() => Check::skipped("there are no secret tests"),
        0 => Check::new("no constant output passes the tests"),
        _ => Check::new("a constant output passes the tests, or a group of them").with(findings),
    })
}

/// Describes a constant output that passes all of `tests`, if there is one.
fn passing(audit: &Audit, tests: &[&BuiltTest]) -> Result<Option<String>> {
    let mut tests = tests.to_vec();
    tests.sort_by_key(|built| built.test.input.size());
    let Some(smallest) = tests.first() else { return Ok(None) };
    // Each output comes with a flag that is true if it is printed once for each case.
    let mut constants = vec![(Blob::new(&[][..]), false)];
    let spread = tests.iter().step_by(tests.len().div_ceil(MAX_CANDIDATES));
    constants.extend(spread.map(|built| (built.test.answer.clone(), false)));
    if tests.iter().any(|built| built.cases > Some(1)) {
        let answer = smallest.test.answer.bytes()?;
        let line = answer.split(|&byte| byte == b'\n').next().unwrap_or_default();
        constants.extend((line.len() <= 100).then(|| (Blob::new([line, b"\n"].concat()), true)));
    }
    for (output, per_case) in constants {
        if passes_all(audit, &tests, &output, per_case)? {
            let shown =
                if output.size() == 0 { "nothing".into() } else { quoted(output.bytes()?.trim_ascii_end()) };
            return Ok(Some(if per_case { shown + " for each case" } else { shown }));
        }
    }
    Ok(None)
}

fn passes_all(audit: &Audit, tests: &[&BuiltTest], output: &Blob, per_case: bool) -> Result<bool> {
    for BuiltTest { test, cases, .. } in tests {
        let output =
            if per_case { Blob::new(output.bytes()?.repeat(cases.unwrap_or(1))) } else { output.clone() };
        if audit.jury.check_test(test, &output)?.status() != Status::Accepted {
            return Ok(false);
        }
    }
    Ok(true)
}
