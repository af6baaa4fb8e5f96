//! The report of `verify`, for a terminal and as an HTML page.

use askama::Template;

use super::html::ResultTable;
use super::profile;
use super::terminal::{Matrix, fact};
use crate::audit::verify::{Check, CheckStatus, Finding, Severity, Verification};
use crate::text::{Paint, counted, printable, printable_lines, shell_word};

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

/// `ready`, or `not ready: 2 errors, 1 warning, 1 check skipped (seed winter)`.
fn conclusion(verification: &Verification) -> String {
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
    let text = if counts.is_empty() { state.to_owned() } else { format!("{state}: {}", counts.join(", ")) };
    let seed = printable(shell_word(&verification.seed).as_bytes());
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

#[derive(Template)]
#[template(path = "report/verify.html")]
struct VerificationPage<'a> {
    verifications: &'a [Verification],
}

pub(crate) fn html(verifications: &[Verification]) -> String {
    format!("{}\n", VerificationPage { verifications })
}
