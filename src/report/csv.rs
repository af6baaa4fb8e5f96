//! Results as CSV for a spreadsheet, with a row for each submission and a column for each test.

use super::{reason, verdict_and_points};
use crate::judge::Report;
use crate::text::printable;

pub(crate) fn table(report: &Report) -> String {
    let groups = report.submissions.iter().map(|judged| &judged.groups).find(|groups| !groups.is_empty());
    let groups: Vec<String> =
        groups.into_iter().flatten().map(|group| format!("group {}", group.name)).collect();
    let columns = ["submission", "verdict", "score", "cpu_ms", "memory_kib", "message"].map(String::from);
    let mut text = line(columns.iter().chain(&groups).chain(&report.test_names).cloned());
    for judged in &report.submissions {
        let number = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
        let summary = [
            judged.path.clone(),
            judged.verdict.to_string(),
            judged.score.to_string(),
            number(judged.most_cpu_ms()),
            number(judged.most_memory_kib()),
            reason(judged),
        ];
        let scores = (0..groups.len())
            .map(|group| judged.groups.get(group).map_or(0.0, |group| group.score).to_string());
        let verdicts =
            judged.row(&report.test_names).map(|test| test.map(verdict_and_points).unwrap_or_default());
        text += &line(summary.into_iter().chain(scores).chain(verdicts));
    }
    for_excel(text)
}

/// Without a byte-order mark, Excel decodes the file with the system's code page.
pub(super) fn for_excel(text: String) -> String {
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}

pub(super) fn line(cells: impl Iterator<Item = String>) -> String {
    cells.map(|text| cell(&text)).collect::<Vec<_>>().join(",") + "\r\n"
}

fn cell(text: &str) -> String {
    let mut text = printable(text.as_bytes());
    let is_negative_number = text.starts_with('-') && text.parse().is_ok_and(f64::is_finite);
    // A spreadsheet would evaluate this text as a formula, even in quotes.
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number {
        text.insert(0, '\'');
    }
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
