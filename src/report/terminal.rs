//! Results for a terminal: the details of one submission, or a matrix of many submissions.

use std::collections::{BTreeMap, BTreeSet};

use unicode_width::UnicodeWidthStr;

use super::{failure_facts, failure_place, group_scores, reason, shared_folder, show_milliseconds};
use crate::judge::{Failure, Judged, Report, TestResult};
use crate::text::{Paint, counted, printable, printable_lines, show_size};
use crate::verdict::Verdict;

/// With more tests than this, one cell of the matrix shows several tests.
const MAX_CELLS: usize = 60;

fn plain(text: &str) -> String {
    printable(text.as_bytes())
}

pub(super) fn paint(verdict: Verdict) -> Paint {
    match verdict {
        Verdict::Accepted => Paint::Good,
        Verdict::JudgeError | Verdict::CompileError => Paint::Caution,
        _ => Paint::Bad,
    }
}

fn verdict_column(verdict: Verdict) -> String {
    paint(verdict).on(format!("{verdict:<3}"))
}

pub(crate) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// A table with aligned columns. Each cell is a text, and the colour that it has, if any.
pub(super) fn columns(headings: &[&str], mut rows: Vec<Vec<(Option<Paint>, String)>>) -> String {
    rows.insert(0, headings.iter().map(|&heading| (Some(Paint::Faint), heading.to_owned())).collect());
    rows.iter_mut().flatten().for_each(|cell| cell.1 = plain(&cell.1));
    let width = |column: usize| rows.iter().map(|row| row[column].1.width()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..headings.len() - 1).map(width).chain([0]));
    let cell = |((paint, text), &width): (&(Option<Paint>, String), &usize)| {
        paint.map_or(padded(text, width), |paint| paint.on(padded(text, width)))
    };
    rows.iter().map(|row| Vec::from_iter(row.iter().zip(&widths).map(cell)).join("  ") + "\n").collect()
}

/// The report of one submission. If `each_test` is true, it has a line for every test.
pub(crate) fn single(report: &Report, judged: &Judged, each_test: bool) -> String {
    let mut text = String::new();
    if each_test {
        let width = judged.tests.iter().map(|test| plain(&test.name).width()).max().unwrap_or(0);
        for test in &judged.tests {
            let (verdict, name) = (verdict_column(test.verdict), padded(&plain(&test.name), width));
            let (time, memory) = (show_milliseconds(test.cpu_ms), show_size(test.memory_kib << 10));
            text += &format!("  {verdict} {name} {time:>8} {memory:>10}");
            text.extend(test.points.map(|points| format!("  score {points}")));
            text.extend((test.verdict != Verdict::Accepted).then(|| format!("  {}", plain(&test.message))));
            text.push('\n');
        }
    }
    let verdict = paint(judged.verdict).on(format!("{} {}", judged.verdict, judged.verdict.words()));
    text += &format!("{}: {verdict}", plain(&judged.path));
    match (judged.decisive_test(), &judged.message) {
        (Some(test), _) => text += &format!(" on {}\n{}", plain(&failure_place(test)), failure(test)),
        (_, Some(message)) => text += &format!("\n{}\n", printable_lines(message.as_bytes())),
        _ => {
            text += &format!(" on {}{}\n", counted(judged.tests.len(), "test"), resources(report, judged));
            if let Some(test) = judged.tests.iter().find(|test| test.verdict != Verdict::Accepted) {
                let (name, verdict) = (plain(&test.name), test.verdict);
                text += &fact("note", &format!("{name} got {verdict}, but the package's rules allow that"));
            }
            // A checker's comment on an accepted output follows a semicolon.
            let mut comments =
                judged.tests.iter().filter_map(|it| Some((it, it.message.split_once("; ")?.1)));
            if let Some((test, comment)) = comments.next() {
                text += &fact("note", &plain(&format!("in {}, {comment}", test.name)));
            }
        }
    }
    if judged.verdict == Verdict::JudgeError {
        text += &fact("note", "the error is in the problem or on this machine, not in the submission");
    }
    let score = match report.full_score {
        _ if report.lower_is_better => format!("{} (lower is better)", judged.score),
        Some(full) => format!("{} of {full}", judged.score),
        None => judged.score.to_string(),
    };
    let has_points = judged.score != 0.0 || judged.verdict == Verdict::Accepted;
    if !judged.groups.is_empty() {
        text += &fact("score", &plain(&format!("{score}: {}", group_scores(&judged.groups))));
    } else if has_points && report.full_score != Some(judged.score) {
        text += &fact("score", &score);
    }
    text
}

/// The failure report of one test.
pub(crate) fn failure(test: &TestResult) -> String {
    let mut text = format!("  {}\n\n", plain(&test.message));
    for (label, content) in failure_facts(test) {
        text += &fact(label, &printable_lines(content.as_bytes()));
    }
    // A diff adds nothing if both outputs are short and are shown completely.
    let is_long =
        |text: &Option<String>| text.as_ref().is_none_or(|it| it.contains('…') || it.lines().count() > 3);
    if let Some(Failure { expected, printed, difference: Some(difference), .. }) = &test.failure
        && (is_long(expected) || is_long(printed))
    {
        text += &fact("diff", difference.unified().trim_end());
    }
    text
}

/// A label, and next to it some lines that are already printable.
pub(crate) fn fact(label: &str, content: &str) -> String {
    format!("  {}{}\n", Paint::Faint.on(format!("{label:<10}")), content.replace('\n', "\n            "))
}

/// A table of submissions and tests. Each row can be printed as soon as its submission is judged.
pub(crate) struct Matrix<'a> {
    report: &'a Report,
    /// The length in bytes of the folder that every path starts with.
    folder_length: usize,
    name_width: usize,
    tests_per_cell: usize,
}

impl<'a> Matrix<'a> {
    pub(crate) fn new<'p>(report: &'a Report, paths: impl Iterator<Item = &'p str>) -> Self {
        let paths: Vec<&str> = paths.collect();
        let folder_length = shared_folder(paths.iter().copied()).len();
        let widest = paths.iter().map(|path| plain(&path[folder_length..]).width()).max().unwrap_or(0);
        let tests_per_cell = report.test_names.len().div_ceil(MAX_CELLS).max(1);
        Self { report, folder_length, name_width: widest.min(60), tests_per_cell }
    }

    pub(crate) fn heading(&self) -> String {
        let Report { title, test_names, time_limit_ms, memory_limit_bytes, .. } = self.report;
        let limits = format!("{}, {}", show_milliseconds(*time_limit_ms), show_size(*memory_limit_bytes));
        let mut legend =
            "`.` is a passed test, `-` was not run, a letter is the start of the verdict".to_owned();
        legend.extend(
            (self.tests_per_cell > 1).then(|| format!("; each cell shows {} tests", self.tests_per_cell)),
        );
        let (title, count) = (Paint::Strong.on(plain(title)), counted(test_names.len(), "test"));
        format!("{title}: {count}, {limits}\n{}\n", Paint::Faint.on(legend))
    }

    pub(crate) fn row(&self, judged: &Judged) -> String {
        let verdicts = Vec::from_iter(judged.row(&self.report.test_names).map(|test| Some(test?.verdict)));
        let cell = |tests: &[Option<Verdict>]| match tests.iter().max() {
            Some(Some(Verdict::Accepted)) => ".".to_owned(),
            Some(Some(worst)) => paint(*worst).on(&worst.code()[..1]),
            _ => Paint::Faint.on("-"),
        };
        let cells: String = verdicts.chunks(self.tests_per_cell).map(cell).collect();
        let name = padded(&plain(&judged.path[self.folder_length..]), self.name_width);
        let time = judged.most_cpu_ms().map(show_milliseconds).unwrap_or_default();
        let mut why = plain([group_scores(&judged.groups), reason(judged)].join("  ").trim());
        if let Some((end, _)) = why.char_indices().nth(100) {
            why.replace_range(end.., "…");
        }
        let (verdict, score) = (verdict_column(judged.verdict), judged.score);
        format!("{name}  {verdict} {score:>4} {time:>7}  {cells}  {why}").trim_end().to_owned() + "\n"
    }
}

/// Each different error in the problem or in Cairn, and then a line such as `12 submissions: 5 AC, 7 WA`.
pub(crate) fn tally(submissions: &[Judged]) -> String {
    let (mut counts, mut seen, mut errors) = (BTreeMap::new(), BTreeSet::new(), String::new());
    for Judged { verdict, message, .. } in submissions {
        *counts.entry(verdict).or_insert(0) += 1;
        if let Some(error) = message.as_ref().filter(|&it| *verdict == Verdict::JudgeError && seen.insert(it))
        {
            errors += &format!("{} {}\n", Paint::Caution.on("JE"), printable_lines(error.as_bytes()));
        }
    }
    let counts: Vec<_> = counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
    format!("{errors}{}: {}\n", counted(submissions.len(), "submission"), counts.join(", "))
}

/// The time and the memory of the runs that came closest to their limits.
fn resources(report: &Report, judged: &Judged) -> String {
    let closest = |of: &dyn Fn(&TestResult) -> (u64, u64)| {
        let part = |(used, limit): &(u64, u64)| *used as f64 / *limit as f64;
        judged.tests.iter().map(of).max_by(|a, b| part(a).total_cmp(&part(b))).unwrap_or_default()
    };
    let factor = judged.time_limit_ms.map_or(1.0, |own| own as f64 / report.time_limit_ms as f64);
    let time = closest(&|test| (test.cpu_ms, test.limits.time_limit_ms.unwrap_or(report.time_limit_ms)));
    let memory = closest(&|test| {
        (test.memory_kib << 10, test.limits.memory_limit_bytes.unwrap_or(report.memory_limit_bytes))
    });
    // Nothing ran for a submission of outputs.
    if memory.0 == 0 {
        return String::new();
    }
    let (time, time_limit) =
        (show_milliseconds(time.0), show_milliseconds((time.1 as f64 * factor).round() as u64));
    format!(", in at most {time} of {time_limit} and {} of {}", show_size(memory.0), show_size(memory.1))
}
