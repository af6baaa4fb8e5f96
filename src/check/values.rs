//! When a token of the output stands for the same value as a token of the answer.

use super::Ruling;
use super::Status::{PresentationError, WrongAnswer};
use super::pair::{END_OF_FILE, Pair};
use crate::text::{MAX_TOKEN, Numeral, Real, common_prefix, parse_integer, quoted};

/// What testlib adds to a tolerance, so that an error of exactly that size passes.
pub(super) const SLACK: f64 = 1e-15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Values {
    Text {
        any_case: bool,
    },
    /// Canonical, of 64 bits.
    Integers,
    /// Canonical, of any length.
    HugeIntegers,
    YesOrNo,
    /// Numbers only, by testlib's rule with this tolerance.
    Reals(f64),
    /// Numbers where the answer has them, and text elsewhere.
    Mixed {
        absolute: f64,
        relative: f64,
        any_case: bool,
        /// Whether two tokens that are both written as integers get no tolerance.
        exact_integers: bool,
    },
}

impl Values {
    /// Whether `found` passes for `expected`, both being at hand in full.
    #[inline]
    pub(crate) fn agree(self, found: &[u8], expected: &[u8]) -> bool {
        match self {
            Self::Text { any_case } => same_text(found, expected, any_case),
            Self::Integers => found == expected && parse_integer(expected).is_some(),
            Self::HugeIntegers => {
                found == expected && whole(expected).is_some() && starts_canonically(expected)
            }
            Self::YesOrNo => same_text(found, expected, true) && is_yes_or_no(expected),
            Self::Reals(_) => Real::parse(expected).is_some_and(|wanted| {
                found == expected || Real::parse(found).is_some_and(|real| self.near(real, wanted))
            }),
            Self::Mixed { any_case, exact_integers, .. } => {
                if same_text(found, expected, any_case) {
                    return true;
                }
                if exact_integers
                    && let Some(wanted) = whole(expected)
                    && let Some(value) = whole(found)
                {
                    return value == wanted;
                }
                Real::parse(found).zip(Real::parse(expected)).is_some_and(|(a, b)| self.near(a, b))
            }
        }
    }

    /// Whether a token passes for itself, whatever it holds.
    pub(super) fn take_any_token(self) -> bool {
        matches!(self, Self::Text { .. } | Self::Mixed { .. })
    }

    pub(crate) fn any_case(self) -> bool {
        matches!(self, Self::Text { any_case: true } | Self::Mixed { any_case: true, .. } | Self::YesOrNo)
    }

    #[inline]
    fn near(self, found: Real, expected: Real) -> bool {
        match self {
            Self::Reals(tolerance) => near_for_testlib(found.value(), expected.value(), tolerance + SLACK),
            Self::Mixed { absolute, relative, .. } => found.is_near(expected, absolute, relative),
            _ => false,
        }
    }

    /// What `token` should have been, if it does not have the form of one of these values.
    fn missed_form(self, token: &Seen) -> Option<&'static str> {
        let (fits, form) = match self {
            Self::Text { .. } | Self::Mixed { .. } => return None,
            Self::Integers => (parse_integer(&token.start).is_some(), PLAIN_INTEGER),
            Self::HugeIntegers => {
                (token.numeral.is_whole() && starts_canonically(&token.start), "a plain integer")
            }
            Self::YesOrNo => (is_yes_or_no(&token.start), "YES or NO"),
            Self::Reals(_) => (token.numeral.real().is_some(), "a decimal number"),
        };
        (!fits).then_some(form)
    }

    /// Consumes the next token of each file, however long, and judges the output's.
    pub(super) fn compare_next(self, pair: &mut Pair, ends: impl Fn(u8) -> bool) -> Result<(), Ruling> {
        let places = pair.places();
        let (found, expected, differ_at) = self.read(pair, ends);
        if let Some(form) = self.missed_form(&expected) {
            return Err(places.bad_answer(form, &expected.shown()));
        }
        if let Some(form) = self.missed_form(&found) {
            return Err(places.mismatch(PresentationError, form, &found.shown()));
        }
        let Some(differ_at) = differ_at else { return Ok(()) };
        let whole = found.numeral.is_whole() && expected.numeral.is_whole();
        let exact = whole && matches!(self, Self::Mixed { exact_integers: true, .. });
        let remark = match (self, found.numeral.real().zip(expected.numeral.real())) {
            (_, Some((a, b))) if exact && !found.numeral.is_same_integer(&expected.numeral) => {
                if self.near(a, b) { " (two integers get no tolerance)" } else { "" }.to_owned()
            }
            (_, Some((a, b))) if self.near(a, b) => return Ok(()),
            (Self::Reals(_) | Self::Mixed { .. }, Some((a, b))) if (a.value() - b.value()).is_normal() => {
                format!(" (off by {:.2e})", (a.value() - b.value()).abs())
            }
            _ if found.shown() == expected.shown() => format!(" (they differ at byte {})", differ_at + 1),
            _ => String::new(),
        };
        Err(places.mismatch(WrongAnswer, &expected.shown(), &(found.shown() + &remark)))
    }

    /// Consumes the next token of the output and of the answer, and finds the first byte at which they differ.
    fn read(self, pair: &mut Pair, ends: impl Fn(u8) -> bool) -> (Seen, Seen, Option<u64>) {
        let numeric = matches!(self, Self::HugeIntegers | Self::Reals(_) | Self::Mixed { .. });
        let (mut output, mut answer) = (Seen::default(), Seen::default());
        let (mut differ_at, mut offset) = (None, 0);
        loop {
            let (found, expected) = (pair.output.peek_until(&ends), pair.answer.peek_until(&ends));
            if differ_at.is_none() && !same_text(found, expected, self.any_case()) {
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

/// What is kept of a token of any length.
#[derive(Default)]
struct Seen {
    start: Vec<u8>,
    numeral: Numeral,
}

impl Seen {
    fn feed(&mut self, piece: &[u8], numeric: bool) {
        const KEPT: usize = 64;
        self.start.extend(piece.iter().take(KEPT - self.start.len()));
        if numeric {
            self.numeral.feed(piece);
        }
    }

    fn shown(&self) -> String {
        shown(&self.start)
    }
}

/// A token for a message; where there is none, the file has ended.
pub(super) fn shown(token: &[u8]) -> String {
    if token.is_empty() { END_OF_FILE.to_owned() } else { quoted(token) }
}

const PLAIN_INTEGER: &str = "a plain 64-bit integer";

/// Reads the rest of the answer and then of the output as integers, and hands over each with
/// whether it is the output's, and its line.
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
fn same_text(left: &[u8], right: &[u8], any_case: bool) -> bool {
    if any_case { left.eq_ignore_ascii_case(right) } else { left == right }
}

fn is_yes_or_no(token: &[u8]) -> bool {
    token.eq_ignore_ascii_case(b"yes") || token.eq_ignore_ascii_case(b"no")
}

/// Whether a token that is written as an integer is below zero, and its significant digits.
fn whole(token: &[u8]) -> Option<(bool, &[u8])> {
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
