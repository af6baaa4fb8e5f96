//! Reads the output and the answer together.

use super::{Lines, Ruling, Status};
use crate::text::{Position, Scanner, common_prefix};

pub(super) struct Pair<'s, 'a> {
    pub(super) output: &'s mut Scanner<'a>,
    pub(super) answer: &'s mut Scanner<'a>,
}

/// A position in each of the two files.
#[derive(Clone, Copy)]
pub(super) struct Places {
    pub(super) output: Position,
    pub(super) answer: Position,
}

impl Pair<'_, '_> {
    pub(super) fn places(&mut self) -> Places {
        Places { output: self.output.position(), answer: self.answer.position() }
    }

    /// Skips buffered bytes that are the same in both files, up to and including the last `boundary` among
    /// them. Returns the number of bytes that it skipped.
    #[inline]
    pub(super) fn skip_common(&mut self, boundary: impl Fn(u8) -> bool) -> usize {
        let (output, answer) = (self.output.window(1), self.answer.window(1));
        let common = &output[..common_prefix(output, answer)];
        let length = common.iter().rposition(|&byte| boundary(byte)).map_or(0, |last| last + 1);
        self.advance(length);
        length
    }

    #[inline]
    pub(super) fn advance(&mut self, count: usize) {
        self.output.advance(count);
        self.answer.advance(count);
    }
}

impl Places {
    /// Rejects the output at this position.
    pub(super) fn reject(self, status: Status, message: &str) -> Ruling {
        Ruling::new(status, format!("{}: {message}", self.output)).at_lines(self.lines())
    }

    pub(super) fn mismatch(self, status: Status, expected: &str, found: &str) -> Ruling {
        self.reject(status, &format!("expected {expected}, found {found}"))
    }

    pub(super) fn bad_answer(self, expected: &str, found: &str) -> Ruling {
        let place = self.answer;
        Ruling::jury_failure(format!("in the jury's answer, {place}: expected {expected}, found {found}"))
    }

    pub(super) fn lines(self) -> Lines {
        Lines { output: self.output.line, answer: self.answer.line }
    }
}

pub(super) const END_OF_FILE: &str = "the end of the file";
pub(super) const END_OF_LINE: &str = "the end of the line";
