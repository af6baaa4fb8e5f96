//! What a checker says about one output.

use std::fmt;

use crate::error::Error;
use crate::text::printable;

/// The kinds of ruling, as in testlib.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// The output is right.
    Accepted,
    /// The output earns this fraction of the test's points, from 0 to 1.
    Partial(f64),
    /// The output is wrong.
    WrongAnswer,
    /// The output does not have the form of an answer.
    PresentationError,
    /// The input, the jury's answer or the checker is at fault, and never the contestant.
    JuryFailure,
}

/// A checker's decision, with a message of one printable line.
///
/// It displays as testlib would print it: `wrong answer case 3: …`.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    status: Status,
    message: String,
    /// The case at fault, counted from 1, where the checker knows it.
    pub(crate) case: Option<usize>,
    /// The lines of the output and of the answer at the fault, where the checker knows them.
    pub(crate) lines: Option<Lines>,
}

/// Line numbers, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lines {
    pub(crate) output: u64,
    pub(crate) answer: u64,
}

impl Ruling {
    /// A ruling of any status. A fraction outside 0 to 1 makes it a jury failure.
    pub fn new(status: Status, message: impl AsRef<str>) -> Self {
        let status = match status {
            Status::Partial(1.0) => Status::Accepted,
            Status::Partial(share) if !(0.0..1.0).contains(&share) => {
                return Self::jury_failure(format!("the score {share} is not between 0 and 1"));
            }
            other => other,
        };
        Self { status, message: printable(message.as_ref().as_bytes()), case: None, lines: None }
    }

    /// The output is right.
    pub fn accepted(message: impl AsRef<str>) -> Self {
        Self::new(Status::Accepted, message)
    }

    /// The output is wrong.
    pub fn wrong_answer(message: impl AsRef<str>) -> Self {
        Self::new(Status::WrongAnswer, message)
    }

    /// The output does not have the form of an answer.
    pub fn presentation_error(message: impl AsRef<str>) -> Self {
        Self::new(Status::PresentationError, message)
    }

    /// The problem is at fault.
    pub fn jury_failure(message: impl AsRef<str>) -> Self {
        Self::new(Status::JuryFailure, message)
    }

    /// Names the case at fault, counted from 1, and its input: `case 3 (M=3 N=5): …`.
    /// A failure report then shows that case alone.
    pub fn in_case(mut self, number: usize, input: impl fmt::Display) -> Self {
        let input = printable(input.to_string().as_bytes());
        self.message = format!("case {number} ({input}): {}", self.message);
        self.case = Some(number);
        self
    }

    pub(super) fn because(self, cause: &str) -> Self {
        Self { message: format!("{}; {cause}", self.message), ..self }
    }

    pub(crate) fn at_lines(mut self, lines: Lines) -> Self {
        self.lines = Some(lines);
        self
    }

    /// The kind of ruling.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The message, without the words for the status.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Ruling {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Status::Accepted => write!(out, "ok"),
            Status::Partial(share) => write!(out, "points {share}"),
            Status::WrongAnswer => write!(out, "wrong answer"),
            Status::PresentationError => write!(out, "wrong output format"),
            Status::JuryFailure => write!(out, "FAIL"),
        }?;
        write!(out, " {}", self.message)
    }
}

/// An error is never the contestant's doing.
impl From<Error> for Ruling {
    fn from(error: Error) -> Self {
        Self::jury_failure(error.headline())
    }
}
