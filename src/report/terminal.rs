//! Judging as a terminal shows it: one submission in full, or a class as a matrix.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::{failure_facts, failure_place, group_scores, reason, shared_folder, show_milliseconds};
use crate::judge::{Judged, Report, TestResult};
use crate::text::{Paint, counted, printable, printable_lines, show_size};
use crate::verdict::Verdict;

/// With more tests than this, a cell of the matrix stands for several.
const MOST_CELLS: usize = 60;

fn plain(text: &str) -> String {
    printable(text.as_bytes())
}

fn paint(verdict: Verdict) -> Paint {
    match verdict {
        Verdict::Accepted => Paint::Good,
        Verdict::JudgeError | Verdict::CompileError => Paint::Caution,
        _ => Paint::Bad,
    }
}

pub(crate) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// One submission, with a line for every test if `each_test`.
pub(crate) fn single(report: &Report, judged: &Judged, each_test: bool) -> String {
    let mut text = String::new();
    if each_test {
        let width = judged.tests.iter().map(|test| plain(&test.name).width()).max().unwrap_or(0);
        for test in &judged.tests {
            let (verdict, name) =
                (paint(test.verdict).on(format!("{:<3}", test.verdict)), padded(&plain(&test.name), width));
            let (time, memory) = (show_milliseconds(test.cpu_ms), show_size(test.memory_kib << 10));
            let message = if test.verdict == Verdict::Accepted {
                String::new()
            } else {
                format!("  {}", plain(&test.message))
            };
            text += &format!("  {verdict} {name} {time:>8} {memory:>10}{message}\n");
        }
    }
    let verdict = paint(judged.verdict).on(format!("{} {}", judged.verdict, judged.verdict.words()));
    text += &format!("{}: {verdict}", plain(&judged.path));
    match (judged.decisive_test(), &judged.message) {
        (Some(test), _) => text += &format!(" on {}\n{}", plain(&failure_place(test)), failure(test)),
        (_, Some(message)) => text += &format!("\n{}\n", printable_lines(message.as_bytes())),
        _ => {
            let (time, limit) =
                (judged.most_cpu_ms().unwrap_or(0), judged.time_limit_ms.unwrap_or(report.time_limit_ms));
            text += &format!(
                " on {}, in at most {} of {} and {} of {}\n",
                counted(judged.tests.len(), "test"),
                show_milliseconds(time),
                show_milliseconds(limit),
                show_size(judged.most_memory_kib().unwrap_or(0) << 10),
                show_size(report.memory_limit_bytes),
            );
            // A checker's remark on an accepted output follows a semicolon.
            if let Some((test, remark)) =
                judged.tests.iter().find_map(|test| Some((test, test.message.split_once("; ")?.1)))
            {
                text += &fact("note", &plain(&format!("in {}, {remark}", test.name)));
            }
        }
    }
    if judged.verdict == Verdict::JudgeError {
        text += &fact("note", "this is a fault of the problem or of this machine, not of the submission");
    }
    if !judged.groups.is_empty() {
        text += &fact(
            "score",
            &plain(&format!("{} of {}: {}", judged.score, report.full_score, group_scores(&judged.groups))),
        );
    } else if 0.0 < judged.score && judged.score < report.full_score {
        text += &fact("score", &format!("{} of {}", judged.score, report.full_score));
    }
    text
}

/// The failure report of one test.
pub(crate) fn failure(test: &TestResult) -> String {
    let mut text = format!("  {}\n\n", plain(&test.message));
    text.extend(
        failure_facts(test).iter().map(|(label, content)| fact(label, &printable_lines(content.as_bytes()))),
    );
    // Where the case's own lines are shown whole, they say it all.
    let hidden = |shown: &Option<String>| {
        shown.as_ref().is_none_or(|shown| shown.contains('…') || shown.lines().count() > 3)
    };
    if let Some(failure) =
        test.failure.as_ref().filter(|failure| hidden(&failure.expected) || hidden(&failure.printed))
    {
        text.extend(
            failure.difference.iter().map(|difference| fact("diff", difference.unified().trim_end())),
        );
    }
    text
}

/// A label and printable lines beside it.
pub(crate) fn fact(label: &str, content: &str) -> String {
    format!("  {}{}\n", Paint::Faint.on(format!("{label:<10}")), content.replace('\n', "\n            "))
}

/// Submissions against tests. Rows can be printed one by one, as they are judged.
pub(crate) struct Matrix<'a> {
    report: &'a Report,
    /// Bytes that every path starts with.
    folder_length: usize,
    name_width: usize,
    tests_a_cell: usize,
}

impl<'a> Matrix<'a> {
    pub(crate) fn new<'p>(report: &'a Report, paths: impl Iterator<Item = &'p str>) -> Self {
        let paths: Vec<&str> = paths.collect();
        let folder_length = shared_folder(paths.iter().copied()).len();
        let name_width =
            paths.iter().map(|path| plain(&path[folder_length..]).width()).max().unwrap_or(0).min(60);
        Self {
            report,
            folder_length,
            name_width,
            tests_a_cell: report.test_names.len().div_ceil(MOST_CELLS).max(1),
        }
    }

    pub(crate) fn heading(&self) -> String {
        let Report { title, test_names, time_limit_ms, memory_limit_bytes, .. } = self.report;
        let limits = format!("{}, {}", show_milliseconds(*time_limit_ms), show_size(*memory_limit_bytes));
        let cell = if self.tests_a_cell > 1 {
            format!("; a cell stands for {} tests", self.tests_a_cell)
        } else {
            String::new()
        };
        let legend = format!(". passed, - not run, else the verdict's first letter{cell}");
        format!(
            "{}: {}, {limits}\n{}\n",
            Paint::Strong.on(plain(title)),
            counted(test_names.len(), "test"),
            Paint::Faint.on(legend)
        )
    }

    pub(crate) fn row(&self, judged: &Judged) -> String {
        let verdicts: Vec<_> =
            judged.row(&self.report.test_names).map(|result| result.map(|result| result.verdict)).collect();
        let cell = |tests: &[Option<Verdict>]| match tests.iter().max() {
            Some(Some(Verdict::Accepted)) => ".".to_owned(),
            Some(Some(worst)) => paint(*worst).on(&worst.code()[..1]),
            _ => Paint::Faint.on("-"),
        };
        let cells: String = verdicts.chunks(self.tests_a_cell).map(cell).collect();
        let (name, verdict) = (
            padded(&plain(&judged.path[self.folder_length..]), self.name_width),
            paint(judged.verdict).on(format!("{:<3}", judged.verdict)),
        );
        let time = judged.most_cpu_ms().map(show_milliseconds).unwrap_or_default();
        let why = [group_scores(&judged.groups), reason(judged)].join("  ").trim().to_owned();
        let why: String = plain(&why)
            .chars()
            .enumerate()
            .take(101)
            .map(|(at, character)| if at < 100 { character } else { '…' })
            .collect();
        format!("{name}  {verdict} {:>4} {time:>7}  {cells}  {why}", judged.score).trim_end().to_owned()
            + "\n"
    }
}

/// `12 submissions: 5 AC, 6 WA, 1 CE`, after each distinct fault of the problem or the tool in full.
pub(crate) fn tally(submissions: &[Judged]) -> String {
    let (mut counts, mut faults) = (BTreeMap::new(), Vec::new());
    for judged in submissions {
        *counts.entry(judged.verdict).or_insert(0) += 1;
        let fault = judged
            .message
            .as_ref()
            .filter(|message| judged.verdict == Verdict::JudgeError && !faults.contains(message));
        faults.extend(fault);
    }
    let faults: String = faults
        .iter()
        .map(|fault| format!("{} {}\n", Paint::Caution.on("JE"), printable_lines(fault.as_bytes())))
        .collect();
    let counts: Vec<_> = counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
    format!("{faults}{}: {}\n", counted(submissions.len(), "submission"), counts.join(", "))
}
