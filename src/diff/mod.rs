//! How an output differs from what was expected, in a bounded form that a person can take in.
//!
//! A difference explains a verdict and never decides one.

mod align;
mod cursor;
mod diagnose;
mod folders;
mod highlight;
mod likeness;
mod render;
mod walk;

use serde::{Deserialize, Serialize};

pub(crate) use self::folders::pair_files;
use self::likeness::Likeness;
use crate::check::{Files, Standard, Status};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::text::show_size;

/// The largest file that is compared. Both files are held in memory.
const MAX_SIZE: u64 = 1 << 30;

/// Names the case to which a line of the expected output belongs, counted from 1.
pub(crate) type Labeller<'a> = &'a dyn Fn(u64) -> Option<String>;

#[derive(Clone)]
pub(crate) struct Options<'a> {
    /// Whose idea of equal to follow. Without one, every byte counts.
    pub(crate) checker: Option<Standard>,
    pub(crate) labeller: Option<Labeller<'a>>,
    /// Rows that agree, shown on each side of one that does not.
    pub(crate) context: usize,
    /// The most rows that differ to show.
    pub(crate) limit: usize,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { checker: None, labeller: None, context: 2, limit: 20 }
    }
}

/// All text in it is printable, though not escaped for any markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Difference {
    pub(crate) same: bool,
    /// What the differences have in common, on one line.
    pub(crate) diagnosis: Option<String>,
    pub(crate) hunks: Vec<Hunk>,
    /// Whether there are more differences than the hunks hold.
    pub(crate) truncated: bool,
}

/// Rows that follow each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hunk {
    pub(crate) rows: Vec<Row>,
}

/// An expected line beside the one that was printed for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) kind: Kind,
    /// The case, on rows that differ.
    pub(crate) label: Option<String>,
    pub(crate) expected: Option<Line>,
    pub(crate) actual: Option<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Same,
    Changed,
    /// Expected, and not printed.
    Missing,
    /// Printed, and not expected.
    Extra,
}

/// A line, or of a long one the part around its first change, with `…` where it is cut.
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
        let message = format!("{name} holds more than {}, the limit for a diff", show_size(MAX_SIZE));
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
    let likeness = Likeness::of(options.checker.as_ref());
    let texts = likeness.trim([&expected, &actual]);
    let (hunks, truncated) = walk::hunks(texts, likeness, options);
    let diagnosis = match ruling {
        // The checker objects to something that no row can show, such as a malformed answer.
        Some(ruling) if hunks.is_empty() || ruling.status() == Status::JuryFailure => {
            Some(ruling.message().to_owned())
        }
        _ => diagnose::diagnose(texts, likeness),
    };
    Ok(Difference { same: false, diagnosis, hunks, truncated })
}

#[cfg(test)]
mod tests;
