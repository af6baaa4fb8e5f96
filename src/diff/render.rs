//! Formats a difference for a terminal. The caller prints the diagnosis.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Difference, Hunk, Kind, Line, Row, Span};
use crate::text::Paint;

const MORE: &str = "… and more differences, not shown";
/// The minimum number of columns for the text of one side, even in a narrow terminal.
const MIN_COLUMNS: usize = 12;

impl Difference {
    /// Shows expected lines, marked `-`, above actual lines, marked `+`. Each line has its number.
    pub(crate) fn unified(&self) -> String {
        let digits = self.digits();
        let mut lines = Vec::new();
        for hunk in &self.hunks {
            let (from, to) = (hunk.range('-', |row| &row.expected), hunk.range('+', |row| &row.actual));
            lines.push(Paint::Faint.on(format!("@@{from}{to} @@")));
            for row in &hunk.rows {
                lines.extend(row.label.as_ref().map(|label| Paint::Strong.on(label)));
                let (expected, actual) = (row.expected.as_ref(), row.actual.as_ref());
                if row.kind == Kind::Same {
                    lines.extend(unified_line(" ", [expected, actual], digits, Paint::Faint));
                } else {
                    lines.extend(unified_line(&Paint::Good.on('-'), [expected, None], digits, Paint::Good));
                    lines.extend(unified_line(&Paint::Bad.on('+'), [None, actual], digits, Paint::Bad));
                }
            }
        }
        self.finish(lines)
    }

    /// Shows expected lines on the left and actual lines on the right, in at most `width` columns.
    pub(crate) fn side_by_side(&self, width: usize) -> String {
        let digits = self.digits();
        let longest = self.lines().map(|line| columns(&line.spans)).max().unwrap_or(0);
        let room = (width.saturating_sub(2 * digits + 7) / 2).min(longest).max(MIN_COLUMNS);
        let header =
            Paint::Strong.on(format!("{0:digits$}  {1:room$}   {0:digits$}  actual", "", "expected"));
        let gap = Paint::Faint.on(format!("{:>digits$}", "⋮"));
        let mut lines = Vec::new();
        for hunk in &self.hunks {
            lines.push(if lines.is_empty() { &header } else { &gap }.clone());
            for row in &hunk.rows {
                lines.extend(row.label.as_ref().map(|label| Paint::Strong.on(label)));
                let cell = |line: &Option<Line>, paint| {
                    let spans = line.as_ref().map_or(Vec::new(), |line| fit(&line.spans, room));
                    let padding = " ".repeat(room.saturating_sub(columns(&spans)));
                    let number = Paint::Faint.on(number(line.as_ref(), digits));
                    format!("{number}  {}{padding}", painted(&spans, paint))
                };
                let sign = match row.kind {
                    Kind::Same => ' ',
                    Kind::Changed => '|',
                    Kind::Missing => '<',
                    Kind::Extra => '>',
                };
                let right = if row.actual.is_some() { cell(&row.actual, Paint::Bad) } else { String::new() };
                let line =
                    format!("{} {} {right}", cell(&row.expected, Paint::Good), Paint::Caution.on(sign));
                lines.push(line.trim_end().to_owned());
            }
        }
        self.finish(lines)
    }

    fn finish(&self, mut lines: Vec<String>) -> String {
        lines.extend(self.truncated.then(|| Paint::Faint.on(MORE)));
        lines.iter().map(|line| format!("{line}\n")).collect()
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.hunks.iter().flat_map(|hunk| &hunk.rows).flat_map(|row| row.expected.iter().chain(&row.actual))
    }

    fn digits(&self) -> usize {
        self.lines().map(|line| line.number).max().unwrap_or(0).to_string().len()
    }
}

impl Hunk {
    /// ` -first,count` for one side, as in a unified diff. It is empty if that side has no line in this hunk.
    fn range(&self, sign: char, side: fn(&Row) -> &Option<Line>) -> String {
        let mut numbers = self.rows.iter().flat_map(side).map(|line| line.number);
        let Some(first) = numbers.next() else { return String::new() };
        format!(" {sign}{first},{}", numbers.next_back().unwrap_or(first) - first + 1)
    }
}

/// One line of the unified view, with a line of `^` under it where that helps. If both sides are given, it
/// shows both line numbers and the actual text.
fn unified_line(sign: &str, sides: [Option<&Line>; 2], digits: usize, paint: Paint) -> Option<String> {
    let line = sides[1].or(sides[0])?;
    let margin = |[left, right]: [_; 2]| {
        Paint::Faint.on(format!("{} {} |", number(left, digits), number(right, digits)))
    };
    let carets = carets(line).map(|carets| format!("\n  {} {}", margin([None, None]), paint.on(carets)));
    Some(format!("{sign} {} {}{}", margin(sides), painted(&line.spans, paint), carets.unwrap_or_default()))
}

fn number(line: Option<&Line>, digits: usize) -> String {
    format!("{:>digits$}", line.map_or(String::new(), |line| line.number.to_string()))
}

fn painted(spans: &[Span], paint: Paint) -> String {
    spans.iter().map(|span| if span.changed { paint.on(&span.text) } else { span.text.clone() }).collect()
}

fn columns(spans: &[Span]) -> usize {
    spans.iter().map(|span| span.text.width()).sum()
}

/// A line of `^` under the changes, if the line is so long that they are hard to find without colour.
fn carets(line: &Line) -> Option<String> {
    let kept = line.spans.iter().filter(|span| !span.changed).map(|span| span.text.width()).sum::<usize>();
    let marks = line.spans.iter().map(|span| if span.changed { "^" } else { " " }.repeat(span.text.width()));
    Some(marks.collect::<String>().trim_end().to_owned()).filter(|carets| kept >= 8 && !carets.is_empty())
}

/// Cuts a line to `room` columns so that its first change stays visible.
fn fit(spans: &[Span], room: usize) -> Vec<Span> {
    if columns(spans) <= room {
        return spans.to_vec();
    }
    let lead = spans.iter().position(|span| span.changed).map_or(0, |first| columns(&spans[..first]));
    let dropped = if lead > room / 2 { (lead - room / 3).min(columns(spans) + 2 - room) } else { 0 };
    let dots = Span { text: "…".to_owned(), changed: false };
    let mut fitted = Vec::from_iter((dropped > 0).then(|| dots.clone()));
    let (mut column, end) = (0, dropped + room - 1 - fitted.len());
    for span in spans {
        let in_view = |character: &char| {
            let start = column;
            column += character.width().unwrap_or(0);
            start >= dropped && column <= end
        };
        fitted.push(Span { text: span.text.chars().filter(in_view).collect(), changed: span.changed });
    }
    fitted.extend((column > end).then_some(dots));
    fitted
}
