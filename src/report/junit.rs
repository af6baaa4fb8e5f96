//! JUnit XML for CI systems: a suite for each submission, a case for each test.

use super::html::escaped;
use super::{failure_facts, reason};
use crate::judge::{Judged, Report};
use crate::verdict::Verdict;

pub(crate) fn document(report: &Report) -> String {
    let suites: String = report.submissions.iter().map(|judged| suite(report, judged)).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n{suites}</testsuites>\n",
        escaped(&report.problem)
    )
}

fn suite(report: &Report, judged: &Judged) -> String {
    let path = escaped(&judged.path);
    let (mut cases, mut tests, mut failures, mut errors, mut skipped) = (String::new(), 0, 0, 0, 0);
    let mut case = |name: &str, wall_ms: u64, verdict: Option<Verdict>, message: &str, details: &str| {
        let fault = |tag: &str, verdict: Verdict| {
            format!("<{tag} type=\"{verdict}\" message=\"{}\">{}</{tag}>", escaped(message), escaped(details))
        };
        let (inner, counter) = match verdict {
            Some(Verdict::Accepted) => (String::new(), &mut 0),
            Some(verdict @ Verdict::JudgeError) => (fault("error", verdict), &mut errors),
            Some(verdict) => (fault("failure", verdict), &mut failures),
            None => ("<skipped/>".to_owned(), &mut skipped),
        };
        *counter += 1;
        tests += 1;
        let (name, seconds) = (escaped(name), wall_ms as f64 / 1e3);
        cases += &format!(
            "    <testcase classname=\"{path}\" name=\"{name}\" time=\"{seconds}\">{inner}</testcase>\n"
        );
    };
    if let Some(message) = &judged.message {
        case("compile", 0, Some(judged.verdict), &reason(judged), message);
    }
    for (name, result) in report.test_names.iter().zip(judged.row(&report.test_names)) {
        match result {
            Some(test) => {
                let facts: String =
                    failure_facts(test).iter().map(|(label, text)| format!("{label}: {text}\n")).collect();
                case(name, test.wall_ms, Some(test.verdict), &test.message, &facts);
            }
            None => case(name, 0, None, "", ""),
        }
    }
    let property =
        |name: &str, value: f64| format!("<property name=\"{}\" value=\"{value}\"/>", escaped(name));
    let groups: String =
        judged.groups.iter().map(|group| property(&format!("score.{}", group.name), group.score)).collect();
    format!(
        "  <testsuite name=\"{path}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\">\n    \
         <properties>{}{groups}</properties>\n{cases}  </testsuite>\n",
        property("score", judged.score)
    )
}
