//! A checker's result for one output.

use std::fmt;
use std::ops::Range;

use crate::error::Error;
use crate::text::printable;

/// The kinds of ruling, as in testlib.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// The output is correct.
    Accepted,
    /// The output earns this fraction of the test's points, from 0 to 1.
    Partial(f64),
    /// The output is wrong.
    WrongAnswer,
    /// The output does not have the required format.
    PresentationError,
    /// The input, the jury's answer or the checker has an error. This is never the contestant's fault.
    JuryFailure,
}

/// A checker's decision, with a message of one printable line.
///
/// `Display` writes it as testlib prints it: `wrong answer case 3: …`.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    status: Status,
    message: String,
    /// The failing case, counted from 1, if the checker knows it.
    pub(crate) case: Option<usize>,
    /// The lines of the output and of the answer where they differ, if the checker knows them.
    pub(crate) lines: Option<Lines>,
    /// Where the failing case is in the two files, if the checker knows that.
    pub(crate) case_lines: Option<Box<CaseLines>>,
    /// The checker's points as it gave them, if they do not decide the status.
    pub(crate) points: Option<f64>,
    /// The fraction of the test's points that an accepted output earns, if the checker gave a score.
    pub(crate) share: Option<f64>,
}

/// Line numbers, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lines {
    pub(crate) output: u64,
    pub(crate) answer: u64,
}

/// The numbers of the lines that belong to one case. In the output they may end at the mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CaseLines {
    pub(crate) output: Range<u64>,
    pub(crate) answer: Range<u64>,
}

impl Ruling {
    /// Creates a ruling with any status. A partial score outside 0 to 1 becomes a jury failure.
    pub fn new(status: Status, message: impl AsRef<str>) -> Self {
        let status = match status {
            Status::Partial(1.0) => Status::Accepted,
            Status::Partial(fraction) if !(0.0..1.0).contains(&fraction) => {
                return Self::jury_failure(format!("the score {fraction} is not between 0 and 1"));
            }
            other => other,
        };
        let message = printable(message.as_ref().as_bytes());
        Self { status, message, case: None, lines: None, case_lines: None, points: None, share: None }
    }

    /// The output is correct.
    pub fn accepted(message: impl AsRef<str>) -> Self {
        Self::new(Status::Accepted, message)
    }

    /// The output is wrong.
    pub fn wrong_answer(message: impl AsRef<str>) -> Self {
        Self::new(Status::WrongAnswer, message)
    }

    /// The output does not have the required format.
    pub fn presentation_error(message: impl AsRef<str>) -> Self {
        Self::new(Status::PresentationError, message)
    }

    /// The problem itself has an error.
    pub fn jury_failure(message: impl AsRef<str>) -> Self {
        Self::new(Status::JuryFailure, message)
    }

    /// Adds the number of the failing case, counted from 1, and its input to the message:
    /// `case 3 (M=3 N=5): …`. A failure report then shows only that case.
    pub fn in_case(mut self, number: usize, input: impl fmt::Display) -> Self {
        let input = printable(input.to_string().as_bytes());
        self.message = format!("case {number} ({input}): {}", self.message);
        self.of_case(number)
    }

    pub(crate) fn of_case(self, number: usize) -> Self {
        Self { case: Some(number), ..self }
    }

    pub(crate) fn with_case_lines(self, lines: CaseLines) -> Self {
        Self { case_lines: Some(Box::new(lines)), ..self }
    }

    pub(crate) fn with_score(self, points: Option<f64>, share: Option<f64>) -> Self {
        Self { points, share, ..self }
    }

    pub(crate) fn because(self, cause: &str) -> Self {
        let separator = if self.message.is_empty() { "" } else { "; " };
        Self { message: format!("{}{separator}{}", self.message, printable(cause.as_bytes())), ..self }
    }

    pub(crate) fn at_lines(mut self, lines: Lines) -> Self {
        self.lines = Some(lines);
        self
    }

    /// The kind of ruling.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The message, without a prefix such as `wrong answer`.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Ruling {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Status::Accepted => write!(out, "ok"),
            Status::Partial(fraction) => write!(out, "points {fraction}"),
            Status::WrongAnswer => write!(out, "wrong answer"),
            Status::PresentationError => write!(out, "wrong output format"),
            Status::JuryFailure => write!(out, "FAIL"),
        }?;
        match (self.points, self.share) {
            (Some(points), _) => write!(out, " (score {points})")?,
            (_, Some(share)) => write!(out, " ({share} of the full score)")?,
            _ => {}
        }
        write!(out, " {}", self.message)
    }
}

/// An error is never the contestant's fault, so it becomes a jury failure.
impl From<Error> for Ruling {
    fn from(error: Error) -> Self {
        Self::jury_failure(error.headline())
    }
}
