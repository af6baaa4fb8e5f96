//! Compares two sequences of tokens.
//!
//! Two fast paths skip what certainly matches: first bytes that are the same in both files, then batches of
//! tokens. Every rejection comes from the slow path, which reads one token of any length.

use super::Status::{PresentationError, WrongAnswer};
use super::pair::{END_OF_FILE, END_OF_LINE, Pair, Places};
use super::values::{Values, remaining_integers, shown};
use super::{Ruling, Status};
use crate::text::{Batch, Separators, Token, common_prefix, quoted};

/// How much of the whitespace between tokens must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Free,
    /// Each token is on the same line as in the answer.
    Lines,
    /// Every byte must match.
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sequence {
    pub(crate) values: Values,
    pub(crate) layout: Layout,
    pub(crate) separators: Separators,
    /// The status of an output that is too short or too long.
    pub(super) wrong_length: Status,
}

impl Sequence {
    pub(super) fn compare(self, pair: &mut Pair) -> Result<(), Ruling> {
        /// A shorter run of equal bytes suggests that the files use different whitespace.
        const LONG_RUN: usize = 256;
        let separates = |byte| self.separators.contains(byte);
        let mut batches = [Batch::new(), Batch::new()];
        loop {
            if self.values.accept_any_token() && pair.skip_common(separates) > LONG_RUN {
                continue;
            }
            if self.skip_batch(pair, &mut batches) {
                continue;
            }
            if !self.reach_next_tokens(pair)? {
                return Ok(());
            }
            self.values.compare_next(pair, separates)?;
        }
    }

    /// Skips tokens that match, and returns whether there were any.
    fn skip_batch(self, pair: &mut Pair, batches: &mut [Batch; 2]) -> bool {
        let windows = [pair.output.window(1), pair.answer.window(1)];
        batches[0].find(windows[0], self.separators);
        batches[1].find(windows[1], self.separators);
        let values = self.values;
        let mut count = match values {
            Values::Integers => count_while(windows, batches, |a, b| a.equals(b) && b.is_integer()),
            _ if values.accept_any_token() => {
                count_while(windows, batches, |a, b| a.equals(b) || values.agree(a.bytes(), b.bytes()))
            }
            _ => count_while(windows, batches, |a, b| values.agree(a.bytes(), b.bytes())),
        };
        let end_of = |side: usize, count: usize| {
            count.checked_sub(1).map_or(0, |last| batches[side].spans()[last][1] as usize)
        };
        let gap =
            |side: usize, at: usize| &windows[side][end_of(side, at)..batches[side].spans()[at][0] as usize];
        let line_ends = |gap: &[u8]| gap.iter().filter(|&&byte| byte == b'\n').count();
        count = match self.layout {
            Layout::Free => count,
            Layout::Lines => {
                (0..count).take_while(|&at| line_ends(gap(0, at)) == line_ends(gap(1, at))).count()
            }
            Layout::Exact => (0..count).take_while(|&at| gap(0, at) == gap(1, at)).count(),
        };
        pair.output.advance(end_of(0, count));
        pair.answer.advance(end_of(1, count));
        count > 0
    }

    /// Moves to the next token of each file. Returns false when both files have ended.
    fn reach_next_tokens(self, pair: &mut Pair) -> Result<bool, Ruling> {
        let separates = |byte| self.separators.contains(byte);
        if self.layout == Layout::Exact {
            same_spacing(pair, separates)?;
        }
        let before = pair.places();
        let answer_has_more = pair.answer.skip_while(separates).is_some();
        if !answer_has_more && self.layout == Layout::Lines {
            return self.after_last_line(pair).map(|()| false);
        }
        let output_has_more = pair.output.skip_while(separates).is_some();
        let places = pair.places();
        let lines_differ = self.layout == Layout::Lines && places.output.line != places.answer.line;
        if answer_has_more == output_has_more && !lines_differ {
            return Ok(answer_has_more);
        }
        let expected = shown(pair.answer.peek_until(separates));
        let found = shown(pair.output.peek_until(separates));
        if self.values == Values::Integers {
            remaining_integers(pair, |_, _, _| {})?;
        } else if !output_has_more && matches!(self.values, Values::Reals(_)) {
            // A missing number counts as malformed. If the answer's number is malformed, that is reported
            // first.
            return self.values.compare_next(pair, separates).map(|()| true);
        }
        Err(match (self.layout, output_has_more) {
            (Layout::Lines, false) => places.mismatch(WrongAnswer, &expected, &found),
            (Layout::Lines, true) if places.output.line < places.answer.line => {
                Places { answer: before.answer, ..places }.mismatch(WrongAnswer, END_OF_LINE, &found)
            }
            (Layout::Lines, true) => {
                Places { output: before.output, ..places }.mismatch(WrongAnswer, &expected, END_OF_LINE)
            }
            _ => places.mismatch(self.wrong_length, &expected, &found),
        })
    }

    /// As in testlib, an extra token on a line that the answer has is a wrong answer, and one on a later line
    /// means that the output is too long. An empty last line does not count as a line of the answer.
    fn after_last_line(self, pair: &mut Pair) -> Result<(), Ruling> {
        let mut last_line = pair.answer.position().line;
        let (behind, _) = pair.answer.surroundings();
        let ended = behind.strip_suffix(b"\n").map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        last_line -= match ended {
            Some([] | [.., b'\n']) => 2,
            Some(_) => 1,
            None => u64::from(behind.is_empty()),
        };
        for _ in pair.output.position().line..=last_line {
            match pair.output.skip_while(|byte| byte != b'\n' && self.separators.contains(byte)) {
                None => break,
                Some(b'\n') => pair.output.advance(1),
                Some(_) => {
                    let found = quoted(pair.output.peek_token());
                    let mut places = pair.places();
                    places.answer.line = places.output.line;
                    return Err(places.mismatch(WrongAnswer, END_OF_LINE, &found));
                }
            }
        }
        expect_end(pair, self.wrong_length)
    }
}

#[inline(always)]
fn count_while(windows: [&[u8]; 2], batches: &[Batch; 2], agree: impl Fn(Token, Token) -> bool) -> usize {
    let mut spans = batches[0].spans().iter().zip(batches[1].spans());
    let count = spans.len();
    spans.position(|(&a, &b)| !agree(Token::at(windows[0], a), Token::at(windows[1], b))).unwrap_or(count)
}

fn same_spacing(pair: &mut Pair, separates: impl Fn(u8) -> bool) -> Result<(), Ruling> {
    loop {
        let found = pair.output.peek_until(|byte| !separates(byte));
        let expected = pair.answer.peek_until(|byte| !separates(byte));
        match common_prefix(found, expected) {
            0 if found == expected => return Ok(()),
            0 => break,
            length => pair.advance(length),
        }
    }
    let [expected, found] =
        [&mut pair.answer, &mut pair.output].map(|file| shown(file.window(1).get(..1).unwrap_or_default()));
    Err(pair
        .places()
        .reject(WrongAnswer, &format!("the white space differs: expected {expected}, found {found}")))
}

/// Fails unless only whitespace remains in the output.
pub(super) fn expect_end(pair: &mut Pair, status: Status) -> Result<(), Ruling> {
    if pair.output.skip_blanks().is_none() {
        return Ok(());
    }
    let found = quoted(pair.output.peek_token());
    Err(pair.places().mismatch(status, END_OF_FILE, &found))
}

/// Compares the first token of each file. The output must have no other token.
pub(super) fn compare_one(pair: &mut Pair, values: Values) -> Result<(), Ruling> {
    pair.output.skip_blanks();
    pair.answer.skip_blanks();
    let compared = values.compare_next(pair, |byte| Separators::Blanks.contains(byte));
    let answer_is_valid = !compared.as_ref().is_err_and(|ruling| ruling.status() == Status::JuryFailure);
    if values == Values::HugeIntegers && answer_is_valid && pair.answer.skip_blanks().is_some() {
        let found = quoted(pair.answer.peek_token());
        return Err(pair.places().bad_answer(END_OF_FILE, &found));
    }
    compared?;
    expect_end(pair, PresentationError)
}
