//! Checks that a program that always prints the same output cannot pass the tests, or a group of them.

use super::{Audit, Check, Finding, Severity};
use crate::build::BuiltTest;
use crate::check::Status;
use crate::error::Result;
use crate::files::Blob;
use crate::text::quoted;

/// The number of tests whose answers are tried as the constant output.
const MAX_CANDIDATES: usize = 5;

enum Constant {
    File(Blob),
    /// This line is printed for each case.
    EachCase(Vec<u8>),
}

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
            .remedy("add tests that have different answers, or make the checker stricter")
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
    let mut constants = vec![Constant::File(Blob::new(&[][..]))];
    let spread = tests.iter().step_by(tests.len().div_ceil(MAX_CANDIDATES));
    constants.extend(spread.map(|built| Constant::File(built.test.answer.clone())));
    if tests.iter().any(|built| built.cases > Some(1)) {
        let answer = smallest.test.answer.bytes()?;
        let line = answer.split(|&byte| byte == b'\n').next().unwrap_or_default();
        constants.extend((line.len() <= 100).then(|| Constant::EachCase([line, b"\n"].concat())));
    }
    for constant in constants {
        if constant.passes(audit, &tests)? {
            return constant.describe().map(Some);
        }
    }
    Ok(None)
}

impl Constant {
    fn passes(&self, audit: &Audit, tests: &[&BuiltTest]) -> Result<bool> {
        for BuiltTest { test, cases, .. } in tests {
            let output = match self {
                Self::File(output) => output.clone(),
                Self::EachCase(line) => Blob::new(line.repeat(cases.unwrap_or(1))),
            };
            if audit.jury.check_test(test, &output)?.status() != Status::Accepted {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn describe(&self) -> Result<String> {
        Ok(match self {
            Self::File(output) if output.size() == 0 => "nothing".to_owned(),
            Self::File(output) => quoted(output.bytes()?.trim_ascii_end()),
            Self::EachCase(line) => format!("{} for each case", quoted(line.trim_ascii_end())),
        })
    }
}
