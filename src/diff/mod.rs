//! Describes how an output differs from the expected one, briefly enough for a person to read.
//!
//! A difference explains a verdict and never decides one.

mod align;
mod cursor;
mod diagnose;
mod equality;
mod folders;
mod highlight;
mod render;
mod walk;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::equality::Equality;
pub(crate) use self::folders::pair_files;
use crate::check::{Files, Ruling, Standard, Status};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::text::show_size;

/// The largest file that is compared. Both files are loaded into memory.
const MAX_SIZE: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) struct Options<'a> {
    /// The checker that decides what is equal. Without one, every byte must match.
    pub(crate) checker: Option<Standard>,
    /// Names the case to which a line of the expected output belongs, counted from 1.
    pub(crate) labeller: Option<&'a dyn Fn(u64) -> Option<String>>,
    /// The number of equal rows to show before and after a row that differs.
    pub(crate) context: usize,
    /// The maximum number of differing rows to show.
    pub(crate) limit: usize,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { checker: None, labeller: None, context: 2, limit: 20 }
    }
}

/// The result of a comparison. All its text is printable, but it is not escaped for HTML or other markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Difference {
    pub(crate) same: bool,
    /// What the differences have in common, on one line.
    pub(crate) diagnosis: Option<String>,
    pub(crate) hunks: Vec<Hunk>,
    /// Whether there are more differences than the hunks contain.
    pub(crate) truncated: bool,
}

/// Consecutive rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hunk {
    pub(crate) rows: Vec<Row>,
}

/// An expected line and the actual line that corresponds to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) kind: Kind,
    /// The case to which the row belongs. Only rows that differ have it.
    pub(crate) label: Option<String>,
    pub(crate) expected: Option<Line>,
    pub(crate) actual: Option<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Same,
    Changed,
    /// The line was expected, but is not in the output.
    Missing,
    /// The line is in the output, but was not expected.
    Extra,
}

/// A line. A long line is cut to the part around its first change, with `…` at each cut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    /// Counted from 1.
    pub(crate) number: u64,
    pub(crate) spans: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Span {
    pub(crate) text: String,
    pub(crate) changed: bool,
}

pub(crate) fn compare(expected: &Blob, actual: &Blob, options: &Options) -> Result<Difference> {
    if let Some(large) = [expected, actual].into_iter().find(|blob| blob.size() > MAX_SIZE) {
        let name = large.path().map_or("an output".into(), |path| path.to_string_lossy());
        let message = format!("{name} exceeds the limit of {} for a diff", show_size(MAX_SIZE));
        return Err(
            Error::tool(message).help("`cairn-check-std` finds the first difference in files of any size")
        );
    }
    let (expected, actual) = (expected.bytes()?, actual.bytes()?);
    let check = |checker: &Standard| checker.check(Files::new(std::io::empty(), &actual[..], &expected[..]));
    let ruling = options.checker.as_ref().filter(|_| expected != actual).map(check);
    if expected == actual || ruling.as_ref().is_some_and(|ruling| ruling.status() == Status::Accepted) {
        return Ok(Difference { same: true, ..Difference::default() });
    }
    let equality = Equality::of(options.checker.as_ref());
    let texts = equality.trim([&expected, &actual]);
    let (hunks, truncated) = walk::hunks(texts, equality, options);
    let diagnosis = match ruling {
        // The checker rejects something that no row can show, such as a malformed answer.
        Some(ruling) if hunks.is_empty() || ruling.status() == Status::JuryFailure => {
            Some(ruling.message().to_owned())
        }
        _ => diagnose::diagnose(texts, equality),
    };
    Ok(Difference { same: false, diagnosis, hunks, truncated })
}

/// The difference for a checker that allows several outputs. It shows only the case that the checker rejects,
/// because the other cases may differ and still be right.
pub(crate) fn explain_ruling(
    expected: &Blob,
    actual: &Blob,
    ruling: &Ruling,
    options: &Options,
) -> Result<Difference> {
    let hunks = match (ruling.status(), &ruling.case_lines) {
        (Status::Accepted, _) => return Ok(Difference { same: true, ..Difference::default() }),
        (Status::JuryFailure, _) => return Err(Error::problem(ruling.message())),
        (_, None) => Difference::default(),
        (_, Some(lines)) => {
            // The checker stops at the mistake, but the rest of the case is worth showing.
            let length = lines.answer.end - lines.answer.start;
            let printed = lines.output.start..lines.output.end.max(lines.output.start + length);
            compare(&only_lines(expected, &lines.answer)?, &only_lines(actual, &printed)?, options)?
        }
    };
    Ok(Difference { same: false, diagnosis: Some(ruling.message().to_owned()), ..hunks })
}

/// The other lines become blank, so that these keep their numbers.
fn only_lines(file: &Blob, numbers: &Range<u64>) -> Result<Blob> {
    let text = file.load()?;
    let lines = (1..numbers.end).zip(text.split_inclusive(|&byte| byte == b'\n'));
    let kept = lines.flat_map(|(number, line)| if number < numbers.start { b"\n" } else { line });
    Ok(Blob::new(Vec::from_iter(kept.copied())))
}

#[cfg(test)]
mod tests;
