//! Results as text, tables and pages. Nothing here reads or writes a file, and in every form a
//! user's file names and a program's output stay text.

pub(crate) mod csv;
pub(crate) mod harden;
pub(crate) mod html;
pub(crate) mod junit;
pub(crate) mod stress;
pub(crate) mod terminal;
pub(crate) mod verify;

use std::time::Duration;

use crate::judge::{Failure, GroupScore, Judged, TestResult};
use crate::text::{grouped, show_time};

/// A failure's parts in the order of reading, each with its label. The terminal, JUnit and HTML
/// reports all say the same.
pub(crate) fn failure_facts(test: &TestResult) -> Vec<(&'static str, String)> {
    let Some(failure) = &test.failure else { return Vec::new() };
    let or_nothing = |text: &String| if text.is_empty() { "(nothing)".to_owned() } else { text.clone() };
    let alone = failure.fails_alone.map(|fails| match fails {
        true => "this case also fails when it is the only one".to_owned(),
        false => "this case passes when it is the only one, so state leaks between cases: reset everything for each".to_owned(),
    });
    let facts = [
        ("input", Some(or_nothing(&failure.input))),
        ("expected", failure.expected.as_ref().map(or_nothing)),
        ("printed", failure.printed.as_ref().map(or_nothing)),
        ("why", failure.reason.clone()),
        ("alone", alone),
        ("overall", failure.difference.as_ref().and_then(|difference| difference.diagnosis.clone())),
        ("dialogue", failure.transcript.as_ref().map(or_nothing)),
        ("stderr", failure.stderr.clone()),
        ("hint", failure.hint.clone()),
    ];
    facts.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

/// `secret/05-tiny, case 12 of 2,000`.
pub(crate) fn failure_place(test: &TestResult) -> String {
    match test.failure {
        Some(Failure { case: Some(case), cases: Some(cases @ 2..), .. }) => {
            format!("{}, case {} of {}", test.name, grouped(case as u64), grouped(cases as u64))
        }
        _ => test.name.clone(),
    }
}

/// The folder that all these paths start with, with its last separator. Tables leave it out.
fn shared_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let up = |path: &'a str| &path[..path.rfind(std::path::is_separator).map_or(0, |at| at + 1)];
    let mut shared = up(paths.next().unwrap_or_default());
    for path in paths {
        while !path.starts_with(shared) {
            shared = up(&shared[..shared.len() - 1]);
        }
    }
    shared
}

/// Why a submission got its verdict, on one line.
fn reason(judged: &Judged) -> String {
    match (judged.decisive_test(), &judged.message) {
        (Some(test), _) => format!("{}: {}", test.name, test.message),
        (_, Some(message)) => message
            .lines()
            .find(|line| line.to_lowercase().contains("error"))
            .or(message.lines().next())
            .unwrap_or_default()
            .trim()
            .to_owned(),
        _ => String::new(),
    }
}

/// `small 30/30, large 0/70 (WA)`.
fn group_scores(groups: &[GroupScore]) -> String {
    let one = |GroupScore { name, score, points, verdict }: &GroupScore| match verdict {
        Some(crate::verdict::Verdict::Accepted) => format!("{name} {score}/{points}"),
        Some(verdict) => format!("{name} {score}/{points} ({verdict})"),
        None => format!("{name} {score}/{points} (needs an earlier group)"),
    };
    groups.iter().map(one).collect::<Vec<_>>().join(", ")
}

fn show_milliseconds(milliseconds: u64) -> String {
    show_time(Duration::from_millis(milliseconds))
}
