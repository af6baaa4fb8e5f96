//! Results as one self-contained HTML page. It has no script, and its security policy forbids scripts.

use std::fmt;

use askama::Template;

use super::{
    failure_facts, failure_place, group_scores, shared_folder, show_milliseconds, verdict_and_points,
};
use crate::judge::{Judged, Report};
use crate::text::{counted, printable_lines, show_size};
use crate::verdict::Verdict;

/// The escaper that askama.toml applies to every value in a template.
#[derive(Clone, Copy)]
pub(crate) struct Printable;

impl askama::filters::Escaper for Printable {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, text: &str) -> fmt::Result {
        out.write_str(&quick_xml::escape::escape(printable_lines(text.as_bytes())))
    }
}

#[derive(Template)]
#[template(path = "report/judging.html")]
struct JudgingPage<'a> {
    report: &'a Report,
    accepted: usize,
    table: ResultTable<'a>,
}

pub(crate) fn judging(report: &Report) -> String {
    let accepted = report.submissions.iter().filter(|judged| judged.verdict == Verdict::Accepted).count();
    format!("{}\n", JudgingPage { report, accepted, table: ResultTable::new(report, "") })
}

/// The table of submissions and tests, and the panels that its links open.
#[derive(Template)]
#[template(path = "report/table.html")]
pub(super) struct ResultTable<'a> {
    report: &'a Report,
    /// The start of each panel's id. It must differ between the tables of one page.
    scope: String,
}

impl<'a> ResultTable<'a> {
    pub(super) fn new(report: &'a Report, scope: impl fmt::Display) -> Self {
        Self { report, scope: scope.to_string() }
    }

    fn folder_length(&self) -> usize {
        shared_folder(self.report.submissions.iter().map(|judged| judged.path.as_str())).len()
    }

    fn percent_of_limit(&self, judged: &Judged, cpu_ms: u64) -> u64 {
        let limit = judged.time_limit_ms.unwrap_or(self.report.time_limit_ms).max(1);
        (cpu_ms.saturating_mul(100) / limit).min(100)
    }

    /// The column, from 1, of the first failed test that has the submission's verdict.
    fn decisive_column(&self, judged: &Judged) -> Option<usize> {
        let mut verdicts = judged.row(&self.report.test_names).map(|test| test.map(|test| test.verdict));
        let index = verdicts.position(|verdict| verdict == Some(judged.verdict))?;
        (judged.verdict != Verdict::Accepted).then_some(index + 1)
    }
}
