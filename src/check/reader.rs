//! Reads values from one file of a check. A bad value counts against the author of that file.

use std::io::Read;
use std::ops::RangeInclusive;

use super::values::shown;
use super::{Ruling, Status};
use crate::text::{MAX_TOKEN, Real, Scanner, quoted, show_size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    Output,
    Answer,
}

/// Reads the tokens of one file, in bounded memory.
///
/// It skips a byte-order mark at the start, CRLF, spaces and tabs around tokens, and blank lines. A failed
/// read returns a ruling. In the input or the answer, that is a jury failure. In the output, it is a wrong
/// answer for a value that is out of range, and a presentation error otherwise.
pub struct Reader<'a> {
    role: Role,
    /// Nothing is skipped before the first read, so a comparison can handle a byte-order mark in its own way.
    pub(crate) scanner: Scanner<'a>,
    started: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(role: Role, source: impl Read + 'a) -> Self {
        Self { role, scanner: Scanner::new(source), started: false }
    }

    /// The scanner, positioned after the byte-order mark if there is one.
    pub(crate) fn started(&mut self) -> &mut Scanner<'a> {
        if !std::mem::replace(&mut self.started, true) {
            self.scanner.skip_byte_order_mark();
        }
        &mut self.scanner
    }

    /// Whether only whitespace remains. It moves to the next token, even if that is on a later line.
    pub fn at_end(&mut self) -> bool {
        self.started().skip_blanks().is_none()
    }

    /// Whether the current line has no more tokens.
    pub fn at_line_end(&mut self) -> bool {
        !self.started().line_has_token()
    }

    /// Returns at most 4 MiB of the next token without consuming it. The result is empty at the end of the
    /// file.
    pub fn peek(&mut self) -> &[u8] {
        self.at_end();
        self.scanner.peek_token()
    }

    /// Reads the next token, which must be shorter than 4 MiB.
    pub fn token(&mut self, name: &str) -> Result<&[u8], Ruling> {
        match self.peek().len() {
            0 => Err(self.unexpected(name)),
            MAX_TOKEN.. => {
                Err(self.unexpected(&format!("{name} shorter than {}", show_size(MAX_TOKEN as u64))))
            }
            _ => Ok(self.scanner.token()),
        }
    }

    /// Reads an integer in `range`. `03`, `+3`, `3.0` and values that do not fit in 64 bits are malformed.
    pub fn int(&mut self, name: &str, range: RangeInclusive<i64>) -> Result<i64, Ruling> {
        self.at_end();
        let Some((value, length)) = self.scanner.peek_integer() else {
            return Err(self.unexpected(&format!("{name} as a plain integer")));
        };
        if !range.contains(&value) {
            let (low, high) = range.into_inner();
            return Err(self.wrong(format!("{name} is {value}, outside {low}..{high}")));
        }
        self.scanner.advance(length);
        Ok(value)
    }

    /// Reads `count` integers in `range`.
    pub fn ints(&mut self, name: &str, count: usize, range: RangeInclusive<i64>) -> Result<Vec<i64>, Ruling> {
        (0..count).map(|_| self.int(name, range.clone())).collect()
    }

    /// Reads a decimal number in `range`. A sign, a point and an exponent are optional. `nan` and `inf` are
    /// malformed.
    ///
    /// ```
    /// use cairn::{Files, Status};
    ///
    /// let mut files = Files::new(&b""[..], &b"2.5e-1 1e999 nan"[..], &b""[..]);
    /// let mut read = || files.output.real("x", -1.0..=1.0).map_err(|ruling| ruling.status());
    /// assert_eq!(read(), Ok(0.25));
    /// assert_eq!(read(), Err(Status::WrongAnswer));
    /// assert_eq!(read(), Err(Status::PresentationError));
    /// ```
    pub fn real(&mut self, name: &str, range: RangeInclusive<f64>) -> Result<f64, Ruling> {
        let Some(value) = Real::parse(self.peek()).map(Real::value) else {
            return Err(self.unexpected(&format!("{name} as a decimal number")));
        };
        let written = self.token(name)?;
        if !range.contains(&value) {
            let message =
                format!("{name} is {}, outside {}..{}", quoted(written), range.start(), range.end());
            return Err(self.wrong(message));
        }
        Ok(value)
    }

    /// Fails unless only whitespace remains.
    pub fn end(&mut self) -> Result<(), Ruling> {
        if self.at_end() { Ok(()) } else { Err(self.unexpected("nothing after the last answer")) }
    }

    /// The ruling for a wrong value in this file: a wrong answer in the output, and a jury failure in the
    /// other files. With it, one function can check both the output and the jury's answer.
    pub fn wrong(&self, message: impl AsRef<str>) -> Ruling {
        self.reject(Status::WrongAnswer, message.as_ref())
    }

    /// The ruling for a next token that is not what `expected` describes.
    pub fn unexpected(&mut self, expected: &str) -> Ruling {
        let found = shown(self.peek());
        self.reject(Status::PresentationError, &format!("expected {expected}, found {found}"))
    }

    fn reject(&self, status_in_output: Status, message: &str) -> Ruling {
        match self.role {
            Role::Output => Ruling::new(status_in_output, message),
            _ => Ruling::jury_failure(format!("in {}, {message}", self.name())),
        }
    }

    fn name(&self) -> &'static str {
        match self.role {
            Role::Input => "the input",
            Role::Output => "the output",
            Role::Answer => "the jury's answer",
        }
    }

    pub(super) fn failure(&mut self) -> Option<Ruling> {
        let cause = self.scanner.failure()?;
        Some(Ruling::jury_failure(format!("cannot read {}: {cause}", self.name())))
    }
}
