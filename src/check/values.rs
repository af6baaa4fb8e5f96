//! Decides whether a token of the output has the same value as a token of the answer.

use super::Ruling;
use super::Status::{PresentationError, WrongAnswer};
use super::pair::{END_OF_FILE, Pair};
use crate::text::{MAX_TOKEN, NumberParser, Real, common_prefix, parse_integer, quoted};

/// testlib adds this to a tolerance, so that an error of exactly the tolerance is accepted.
pub(super) const SLACK: f64 = 1e-15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Values {
    Text {
        ignore_case: bool,
    },
    /// Canonical 64-bit integers.
    Integers,
    /// Canonical integers of any length.
    HugeIntegers,
    YesOrNo,
    /// Only numbers, compared by testlib's rule with this tolerance.
    Reals(f64),
    /// Numbers where the answer has them, and text elsewhere.
    Mixed {
        absolute: f64,
        relative: f64,
        ignore_case: bool,
        /// Whether two tokens that are both written as integers must be exactly equal.
        exact_integers: bool,
    },
}

impl Values {
    /// Whether `found` matches `expected`. Both must be complete tokens.
    #[inline]
    pub(crate) fn agree(self, found: &[u8], expected: &[u8]) -> bool {
        match self {
            Self::Text { ignore_case } => same_text(found, expected, ignore_case),
            Self::Integers => found == expected && parse_integer(expected).is_some(),
            Self::HugeIntegers => {
                found == expected && split_integer(expected).is_some() && starts_canonically(expected)
            }
            Self::YesOrNo => same_text(found, expected, true) && is_yes_or_no(expected),
            Self::Reals(_) => Real::parse(expected).is_some_and(|wanted| {
                found == expected || Real::parse(found).is_some_and(|real| self.near(real, wanted))
            }),
            Self::Mixed { ignore_case, exact_integers, .. } => {
                if same_text(found, expected, ignore_case) {
                    return true;
                }
                if exact_integers
                    && let Some(wanted) = split_integer(expected)
                    && let Some(value) = split_integer(found)
                {
                    return value == wanted;
                }
                Real::parse(found).zip(Real::parse(expected)).is_some_and(|(a, b)| self.near(a, b))
            }
        }
    }

    /// Whether every token matches itself, whatever it contains.
    pub(super) fn accept_any_token(self) -> bool {
        matches!(self, Self::Text { .. } | Self::Mixed { .. })
    }

    pub(crate) fn ignore_case(self) -> bool {
        matches!(
            self,
            Self::Text { ignore_case: true } | Self::Mixed { ignore_case: true, .. } | Self::YesOrNo
        )
    }

    #[inline]
    fn near(self, found: Real, expected: Real) -> bool {
        match self {
            Self::Reals(tolerance) => near_for_testlib(found.value(), expected.value(), tolerance + SLACK),
            Self::Mixed { absolute, relative, .. } => found.is_near(expected, absolute, relative),
            _ => false,
        }
    }

    /// The expected format, if `token` does not have the format of these values.
    fn format_error(self, token: &TokenSummary) -> Option<&'static str> {
        let (fits, format) = match self {
            Self::Text { .. } | Self::Mixed { .. } => return None,
            Self::Integers => (parse_integer(&token.start).is_some(), PLAIN_INTEGER),
            Self::HugeIntegers => {
                (token.number.is_integer() && starts_canonically(&token.start), "a plain integer")
            }
            Self::YesOrNo => (is_yes_or_no(&token.start), "YES or NO"),
            Self::Reals(_) => (token.number.real().is_some(), "a decimal number"),
        };
        (!fits).then_some(format)
    }

    /// Consumes the next token of each file, of any length, and checks the output's token.
    pub(super) fn compare_next(self, pair: &mut Pair, ends: impl Fn(u8) -> bool) -> Result<(), Ruling> {
        let places = pair.places();
        let (found, expected, differ_at) = self.read(pair, ends);
        if let Some(format) = self.format_error(&expected) {
            return Err(places.bad_answer(format, &expected.shown()));
        }
        if let Some(format) = self.format_error(&found) {
            return Err(places.mismatch(PresentationError, format, &found.shown()));
        }
        let Some(differ_at) = differ_at else { return Ok(()) };
        let integers = found.number.is_integer() && expected.number.is_integer();
        let exact = integers && matches!(self, Self::Mixed { exact_integers: true, .. });
        let detail = match (self, found.number.real().zip(expected.number.real())) {
            (_, Some((a, b))) if exact && !found.number.is_same_integer(&expected.number) => {
                if self.near(a, b) { " (the tolerance does not apply to two integers)" } else { "" }
                    .to_owned()
            }
            (_, Some((a, b))) if self.near(a, b) => return Ok(()),
            (Self::Reals(_) | Self::Mixed { .. }, Some((a, b))) if (a.value() - b.value()).is_normal() => {
                format!(" (off by {:.2e})", (a.value() - b.value()).abs())
            }
            _ if found.shown() == expected.shown() => format!(" (they differ at byte {})", differ_at + 1),
            _ => String::new(),
        };
        Err(places.mismatch(WrongAnswer, &expected.shown(), &(found.shown() + &detail)))
    }

    /// Consumes the next token of the output and of the answer, and finds the first byte at which they differ.
    fn read(self, pair: &mut Pair, ends: impl Fn(u8) -> bool) -> (TokenSummary, TokenSummary, Option<u64>) {
        let numeric = matches!(self, Self::HugeIntegers | Self::Reals(_) | Self::Mixed { .. });
        let (mut output, mut answer) = (TokenSummary::default(), TokenSummary::default());
        let (mut differ_at, mut offset) = (None, 0);
        loop {
            let (found, expected) = (pair.output.peek_until(&ends), pair.answer.peek_until(&ends));
            if differ_at.is_none() && !same_text(found, expected, self.ignore_case()) {
                differ_at = Some(offset + common_prefix(found, expected) as u64);
            }
            output.feed(found, numeric);
            answer.feed(expected, numeric);
            let lengths = (found.len(), expected.len());
            pair.output.advance(lengths.0);
            pair.answer.advance(lengths.1);
            if lengths.0.max(lengths.1) < MAX_TOKEN || (differ_at.is_some() && !numeric) {
                return (output, answer, differ_at);
            }
            offset += MAX_TOKEN as u64;
        }
    }
}

/// The part of a token of any length that is kept in memory.
#[derive(Default)]
struct TokenSummary {
    start: Vec<u8>,
    number: NumberParser,
}

impl TokenSummary {
    fn feed(&mut self, piece: &[u8], numeric: bool) {
        const KEPT: usize = 64;
        self.start.extend(piece.iter().take(KEPT - self.start.len()));
        if numeric {
            self.number.feed(piece);
        }
    }

    fn shown(&self) -> String {
        shown(&self.start)
    }
}

/// Formats a token for a message. An empty token means that the file has ended.
pub(super) fn shown(token: &[u8]) -> String {
    if token.is_empty() { END_OF_FILE.to_owned() } else { quoted(token) }
}

const PLAIN_INTEGER: &str = "a plain 64-bit integer";

/// Reads the rest of the answer and then the rest of the output as integers. For each integer it calls `each`
/// with three arguments: whether it is in the output, its value and its line.
pub(super) fn remaining_integers(
    pair: &mut Pair,
    mut each: impl FnMut(bool, i64, u64),
) -> Result<(), Ruling> {
    for in_output in [false, true] {
        let scanner = if in_output { &mut *pair.output } else { &mut *pair.answer };
        while scanner.skip_blanks().is_some() {
            let Some((value, length)) = scanner.peek_integer() else {
                let found = quoted(scanner.peek_token());
                return Err(match in_output {
                    true => pair.places().mismatch(PresentationError, PLAIN_INTEGER, &found),
                    false => pair.places().bad_answer(PLAIN_INTEGER, &found),
                });
            };
            each(in_output, value, scanner.position().line);
            scanner.advance(length);
        }
    }
    Ok(())
}

#[inline]
fn same_text(left: &[u8], right: &[u8], ignore_case: bool) -> bool {
    if ignore_case { left.eq_ignore_ascii_case(right) } else { left == right }
}

fn is_yes_or_no(token: &[u8]) -> bool {
    token.eq_ignore_ascii_case(b"yes") || token.eq_ignore_ascii_case(b"no")
}

/// If the token is written as an integer, returns whether it is negative, and its significant digits.
fn split_integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let ([b'+' | b'-', digits @ ..] | digits) = token;
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    Some((token[0] == b'-' && !digits.is_empty(), digits))
}

fn starts_canonically(token: &[u8]) -> bool {
    matches!(token, [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..])
}

#[inline]
fn near_for_testlib(found: f64, expected: f64, tolerance: f64) -> bool {
    let infinite = |value: f64| value.abs() > 1e300;
    if infinite(expected) || infinite(found) {
        return infinite(expected) && infinite(found) && (found > 0.0) == (expected > 0.0);
    }
    let ends = (expected * (1.0 - tolerance), expected * (1.0 + tolerance));
    (found - expected).abs() <= tolerance || (ends.0.min(ends.1) <= found && found <= ends.0.max(ends.1))
}
