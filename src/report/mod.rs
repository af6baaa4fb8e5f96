//! Results as text, tables and HTML pages. Nothing here reads or writes a file. Every report escapes
//! file names and the output of programs, so that they are shown as plain text.

pub(crate) mod csv;
pub(crate) mod harden;
pub(crate) mod html;
pub(crate) mod junit;
pub(crate) mod plan;
mod profile;
pub(crate) mod ranking;
pub(crate) mod stress;
pub(crate) mod terminal;
pub(crate) mod verify;

use std::time::Duration;

use crate::judge::{Failure, GroupScore, Judged, TestResult};
use crate::text::{grouped, show_time};

/// The labelled parts of a failure, in the order in which the terminal, JUnit and HTML reports show them.
pub(crate) fn failure_facts(test: &TestResult) -> Vec<(&'static str, String)> {
    let Some(failure) = &test.failure else { return Vec::new() };
    let or_nothing = |text: &String| if text.is_empty() { "(nothing)".to_owned() } else { text.clone() };
    let alone = failure.fails_alone.map(|fails| match fails {
        true => "this case also fails when it is the only one",
        false => "this case passes when it is the only one, so an earlier case affects it; reset all variables for each case",
    });
    let facts = [
        ("input", Some(or_nothing(&failure.input))),
        ("expected", failure.expected.as_ref().map(or_nothing)),
        ("printed", failure.printed.as_ref().map(or_nothing)),
        ("why", failure.reason.clone()),
        ("alone", alone.map(str::to_owned)),
        ("overall", failure.difference.as_ref().and_then(|difference| difference.diagnosis.clone())),
        ("dialogue", failure.transcript.as_ref().map(or_nothing)),
        ("stderr", failure.stderr.clone()),
        ("hint", failure.hint.clone()),
    ];
    facts.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

/// Where a failure is, such as `secret/05-tiny, case 12 of 2,000`.
pub(crate) fn failure_place(test: &TestResult) -> String {
    match test.failure {
        Some(Failure { case: Some(case), cases: Some(cases @ 2..), .. }) => {
            format!("{}, case {} of {}", test.name, grouped(case as u64), grouped(cases as u64))
        }
        _ => test.name.clone(),
    }
}

/// The folder that all these paths start with, with its last separator. Tables omit it.
fn shared_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let parent = |path: &'a str| &path[..path.rfind(std::path::is_separator).map_or(0, |at| at + 1)];
    let mut shared = parent(paths.next().unwrap_or_default());
    for path in paths {
        while !path.starts_with(shared) {
            shared = parent(&shared[..shared.len() - 1]);
        }
    }
    shared
}

/// Why a submission got its verdict, on one line.
fn reason(judged: &Judged) -> String {
    match (judged.decisive_test(), &judged.message) {
        (Some(test), _) => format!("{}: {}", test.name, test.message),
        (_, Some(message)) => {
            let first_error = message.lines().find(|line| line.to_lowercase().contains("error"));
            first_error.or(message.lines().next()).unwrap_or_default().trim().to_owned()
        }
        _ => String::new(),
    }
}

/// The score of each group, such as `small 30/30, large 0/70 (WA)`.
fn group_scores(groups: &[GroupScore]) -> String {
    let one = |GroupScore { name, score, points, verdict }: &GroupScore| {
        let score = points.map_or(score.to_string(), |points| format!("{score}/{points}"));
        match verdict {
            Some(crate::verdict::Verdict::Accepted) => format!("{name} {score}"),
            Some(verdict) => format!("{name} {score} ({verdict})"),
            None => format!("{name} {score} (needs an earlier group)"),
        }
    };
    groups.iter().map(one).collect::<Vec<_>>().join(", ")
}

/// A test's verdict, and the checker's own points if it has them, such as `AC 7.5`.
fn verdict_and_points(test: &TestResult) -> String {
    test.points.map_or(test.verdict.to_string(), |points| format!("{} {points}", test.verdict))
}

fn show_milliseconds(milliseconds: u64) -> String {
    show_time(Duration::from_millis(milliseconds))
}
