//! JUnit XML for CI systems. Each submission is a test suite, and each test is a test case.

use askama::Template;

use super::{failure_facts, reason};
use crate::judge::{Judged, Report};
use crate::verdict::Verdict;

#[derive(Template)]
#[template(path = "report/junit.xml")]
struct JunitDocument<'a> {
    report: &'a Report,
}

pub(crate) fn document(report: &Report) -> String {
    format!("{}\n", JunitDocument { report })
}

/// The XML element that reports a verdict. A passed test has none.
fn element(verdict: Verdict) -> Option<&'static str> {
    (verdict != Verdict::Accepted).then_some(if verdict == Verdict::JudgeError { "error" } else { "failure" })
}

/// How many test cases have this element. A message about the whole submission is a test case too.
fn count(judged: &Judged, names: &[String], wanted: &str) -> usize {
    let tests = judged.row(names).map(|test| test.map_or(Some("skipped"), |test| element(test.verdict)));
    let whole = judged.message.iter().map(|_| element(judged.verdict));
    tests.chain(whole).filter(|&element| element == Some(wanted)).count()
}
