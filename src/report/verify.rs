//! The report of `verify`, for a terminal and as an HTML page.

use askama::Template;

use super::html::ResultTable;
use super::terminal::{Matrix, columns, fact};
use super::{profile, show_milliseconds};
use crate::audit::verify::{Check, CheckStatus, Finding, Severity, Verification};
use crate::problem::Problem;
use crate::text::{Paint, counted, printable, printable_lines, show_size, show_time, typed_word};

/// The word for a status, its colour in a terminal, and its CSS class.
fn look(status: CheckStatus) -> (&'static str, Paint, &'static str) {
    match status {
        CheckStatus::Passed => ("passed", Paint::Good, "AC"),
        CheckStatus::Skipped => ("skipped", Paint::Faint, "CE"),
        CheckStatus::Warned => ("warned", Paint::Caution, "TLE"),
        CheckStatus::Failed => ("failed", Paint::Bad, "WA"),
    }
}

fn severity(finding: &Finding) -> (&'static str, Paint) {
    match finding.severity {
        Severity::Warning => ("warning", Paint::Caution),
        Severity::Error => ("error", Paint::Bad),
    }
}

/// The text of a check, without its findings.
fn lines(check: &Check) -> Vec<&str> {
    let all = [&check.summary].into_iter().chain(&check.skipped).chain(&check.notes);
    all.filter(|line| !line.is_empty()).map(String::as_str).collect()
}

/// `ready`, or `not ready: 2 errors, 1 warning, 1 check skipped`.
fn state(verification: &Verification) -> String {
    let count = |wanted| verification.findings().filter(|finding| finding.severity == wanted).count();
    let skipped = verification.checks.iter().filter(|check| !check.skipped.is_empty()).count();
    let counts = [
        (count(Severity::Error), "error", ""),
        (count(Severity::Warning), "warning", ""),
        (skipped, "check", " skipped"),
    ];
    let counts = counts.iter().filter(|(count, ..)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, noun, more)| counted(*count, noun) + more).collect();
    let state = if verification.ready { "ready" } else { "not ready" };
    if counts.is_empty() { state.to_owned() } else { format!("{state}: {}", counts.join(", ")) }
}

/// The state, with the seed if that matters.
fn conclusion(verification: &Verification) -> String {
    let (text, seed) = (state(verification), printable(typed_word(&verification.seed).as_bytes()));
    if verification.has_generated_tests { format!("{text} (seed {seed})") } else { text }
}

pub(crate) fn text(verification: &Verification) -> String {
    let indented =
        |text: &str, by: usize| printable_lines(text.as_bytes()).replace('\n', &format!("\n{:by$}", ""));
    let mut text = match &verification.judging {
        Some(report) => {
            let table = Matrix::new(report, report.submissions.iter().map(|judged| judged.path.as_str()));
            let rows: String = report.submissions.iter().map(|judged| table.row(judged)).collect();
            format!("{}{rows}\n", table.heading())
        }
        None => format!("{}\n", Paint::Strong.on(printable(verification.title.as_bytes()))),
    };
    for check in &verification.checks {
        let (word, paint, _) = look(check.status);
        let details = indented(&lines(check).join("\n"), 23);
        text += &format!("  {} {:<12} {details}\n", paint.on(format!("{word:<7}")), check.name);
    }
    let facts = verification.profile.iter().flat_map(profile::facts);
    text.extend(
        facts.enumerate().map(|(at, (label, content))| {
            if at == 0 { "\n" } else { "" }.to_owned() + &fact(label, &content)
        }),
    );
    for finding in verification.findings() {
        let (word, paint) = severity(finding);
        text += &format!(
            "\n{} {}\n  {} {}\n",
            paint.on(format!("{word}[{}]:", finding.name)),
            indented(&finding.message, 2),
            Paint::Faint.on("to fix:"),
            indented(&finding.remedy, 10)
        );
    }
    let paint = if verification.ready { Paint::Good } else { Paint::Bad };
    text + &format!(
        "\n{} is {}\n",
        printable(verification.problem.as_bytes()),
        paint.on(conclusion(verification))
    )
}

/// The table with which the verification of a contest ends.
pub(crate) struct Round<'a> {
    pub(crate) title: &'a str,
    pub(crate) rows: Vec<RoundRow>,
}

pub(crate) struct RoundRow {
    cells: [String; ROUND_COLUMNS.len()],
    is_ready: bool,
}

const ROUND_COLUMNS: [&str; 8] =
    ["", "problem", "tests", "time limit", "slowest", "memory", "submissions", "result"];

/// `problem` is `None` if it could not be opened.
pub(crate) fn round_row(label: &str, problem: Option<&Problem>, verification: &Verification) -> RoundRow {
    let of = |show: fn(&Problem) -> String| problem.map_or("-".to_owned(), show);
    let slowest = verification.timing.as_ref().map(|timing| show_milliseconds(timing.slowest().cpu_ms));
    let mut names =
        Vec::from_iter(verification.findings().filter(|it| it.severity == Severity::Error).map(|it| it.name));
    names.dedup();
    let names = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
    let cells = [
        label.to_owned(),
        verification.problem.clone(),
        of(|it| it.tests.len().to_string()),
        of(|it| show_time(it.limits.time)),
        slowest.unwrap_or("-".to_owned()),
        of(|it| show_size(it.limits.memory)),
        of(|it| (it.submissions.len() + it.unlisted_reference().iter().count()).to_string()),
        state(verification) + &names,
    ];
    RoundRow { cells, is_ready: verification.ready }
}

impl Round<'_> {
    fn conclusion(&self) -> String {
        let ready = self.rows.iter().filter(|row| row.is_ready).count();
        let state = if ready == self.rows.len() { "ready" } else { "not ready" };
        format!("{} is {state}: {ready} of {} ready", self.title, counted(self.rows.len(), "problem"))
    }

    pub(crate) fn text(&self) -> String {
        let row = |row: &RoundRow| {
            let mut cells = Vec::from_iter(row.cells.iter().map(|text| (None, text.clone())));
            cells[ROUND_COLUMNS.len() - 1].0 = Some(if row.is_ready { Paint::Good } else { Paint::Bad });
            cells
        };
        let table = columns(&ROUND_COLUMNS, self.rows.iter().map(row).collect());
        format!("\n{table}\n{}\n", Paint::Strong.on(printable(self.conclusion().as_bytes())))
    }
}

#[derive(Template)]
#[template(path = "report/verify.html")]
struct VerificationPage<'a> {
    round: Option<&'a Round<'a>>,
    verifications: &'a [Verification],
}

pub(crate) fn html(round: Option<&Round>, verifications: &[Verification]) -> String {
    format!("{}\n", VerificationPage { round, verifications })
}
