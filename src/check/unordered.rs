//! Comparisons that ignore the order of items but count duplicates.
//!
//! They keep a small key in memory for each item of the answer, and at most one more for the output.

use std::cmp::Ordering;
use std::fmt;

use sha2::{Digest, Sha256};

use super::Status::WrongAnswer;
use super::pair::{END_OF_FILE, Pair};
use super::sequence::expect_end;
use super::values::remaining_integers;
use super::{Lines, Ruling};
use crate::text::{MAX_TOKEN, Scanner, printable, quoted};

/// Compares all integers of the two files.
pub(super) fn integers(pair: &mut Pair) -> Result<(), Ruling> {
    let mut items = Multisets::default();
    remaining_integers(pair, |in_output, value, line| match in_output {
        false => items.expected.push((value, line)),
        true if items.has_room() => items.found.push((value, line)),
        true => {}
    })?;
    items.compare(pair.places().lines())
}

/// Compares the lines that are not blank. Two lines are equal if they have the same tokens.
pub(super) fn lines(pair: &mut Pair) -> Result<(), Ruling> {
    fn line(scanner: &mut Scanner) -> (Key, u64) {
        let (mut text, number) = (KeyBuilder::default(), scanner.position().line);
        text.push_token(scanner);
        while scanner.line_has_token() {
            text.push(b" ");
            text.push_token(scanner);
        }
        (text.key(), number)
    }
    let mut items = Multisets::default();
    // A line that is in both files can be dropped, wherever it is.
    loop {
        while pair.skip_common(|byte| byte == b'\n') > 0 {}
        if pair.answer.skip_blanks().is_none() {
            break;
        }
        let expected = line(pair.answer);
        let found = pair.output.skip_blanks().map(|_| line(pair.output));
        if found.is_none_or(|found| found.0 != expected.0) {
            items.expected.push(expected);
            items.found.extend(found);
        }
    }
    if pair.output.skip_blanks().is_some() {
        items.found.push(line(pair.output));
    }
    items.compare(pair.places().lines())
}

/// Compares the tokens of each line. Blank lines in the output are skipped, but a blank line in the answer is
/// an empty set, which the output must have too.
pub(super) fn sets_per_line(pair: &mut Pair) -> Result<(), Ruling> {
    fn token(scanner: &mut Scanner) -> Key {
        let mut text = KeyBuilder::default();
        text.push_token(scanner);
        text.key()
    }
    let mut items = Multisets::default();
    loop {
        pair.skip_common(|byte| byte == b'\n');
        if pair.answer.line_has_token() {
            if pair.output.skip_blanks().is_none() {
                let expected = quoted(pair.answer.peek_token());
                return Err(pair.places().mismatch(WrongAnswer, &expected, END_OF_FILE));
            }
        } else if pair.answer.peek().is_none() {
            return expect_end(pair, WrongAnswer);
        }
        let lines = pair.places().lines();
        while pair.answer.line_has_token() {
            items.expected.push((token(pair.answer), lines.answer));
        }
        while items.has_room() && pair.output.line_has_token() {
            items.found.push((token(pair.output), lines.output));
        }
        items.compare(lines)?;
        pair.output.eat(b'\n');
        pair.answer.eat(b'\n');
    }
}

/// The items of the answer and of the output, each with its line number.
#[derive(Default)]
struct Multisets<T> {
    expected: Vec<(T, u64)>,
    found: Vec<(T, u64)>,
}

impl<T: Copy + Ord + fmt::Display> Multisets<T> {
    /// One item more than the answer has is enough to show that the output is wrong.
    fn has_room(&self) -> bool {
        self.found.len() <= self.expected.len()
    }

    /// Clears both lists if they match. `here` is used as the line number of an item that is absent.
    fn compare(&mut self, here: Lines) -> Result<(), Ruling> {
        self.expected.sort_unstable();
        self.found.sort_unstable();
        let (mut extra, mut missing) = (None, None);
        let note = |earliest: &mut Option<(T, u64)>, item: (T, u64)| {
            *earliest = earliest.filter(|earliest| earliest.1 <= item.1).or(Some(item));
        };
        let (mut found, mut expected) = (&self.found[..], &self.expected[..]);
        loop {
            let order = match (found.first(), expected.first()) {
                (None, None) => break,
                (Some(left), Some(right)) => left.0.cmp(&right.0),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            match order {
                Ordering::Less => note(&mut extra, found[0]),
                Ordering::Greater => note(&mut missing, expected[0]),
                Ordering::Equal => {}
            }
            found = &found[usize::from(order.is_le())..];
            expected = &expected[usize::from(order.is_ge())..];
        }
        // If the output was not read to its end, we cannot know that an item is missing.
        let missing = missing.filter(|_| self.has_room());
        let lines = Lines {
            output: extra.map_or(here.output, |(_, line)| line),
            answer: missing.map_or(here.answer, |(_, line)| line),
        };
        let message = match (extra, missing) {
            (None, None) => {
                self.expected.clear();
                self.found.clear();
                return Ok(());
            }
            (Some((item, _)), None) => format!("line {}: found an extra {item}", lines.output),
            (Some((item, _)), Some((absent, _))) => {
                format!("line {}: found an extra {item}, and {absent} is missing", lines.output)
            }
            (None, Some((absent, line))) => format!("{absent} from line {line} of the answer is missing"),
        };
        Err(Ruling::wrong_answer(message).at_lines(lines))
    }
}

/// A short text and its length, or the start of a long text and 128 bits of its SHA-256.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Key([u64; 4]);

const SHORT: usize = 31;
const START_OF_LONG: usize = 15;
const LONG: u8 = u8::MAX;

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.0.map(u64::to_be_bytes);
        let bytes = words.as_flattened();
        match bytes[SHORT] {
            LONG => write!(out, "\"{}…\"", printable(&bytes[..START_OF_LONG])),
            length => out.write_str(&quoted(&bytes[..usize::from(length)])),
        }
    }
}

/// Builds a [`Key`] from a text of any length.
#[derive(Default)]
struct KeyBuilder {
    start: [u8; SHORT + 1],
    length: usize,
    /// The hash of the text, once it does not fit in `start`.
    rest: Option<Sha256>,
}

impl KeyBuilder {
    fn push(&mut self, bytes: &[u8]) {
        let (kept, rest) = bytes.split_at(bytes.len().min(SHORT - self.length));
        self.start[self.length..][..kept.len()].copy_from_slice(kept);
        self.length += kept.len();
        if !rest.is_empty() {
            self.rest.get_or_insert_with(|| Sha256::new_with_prefix(self.start)).update(rest);
        }
    }

    fn push_token(&mut self, scanner: &mut Scanner) {
        loop {
            let piece = scanner.token();
            self.push(piece);
            if piece.len() < MAX_TOKEN {
                return;
            }
        }
    }

    fn key(self) -> Key {
        let mut bytes = self.start;
        bytes[SHORT] = self.length as u8;
        if let Some(rest) = self.rest {
            bytes[START_OF_LONG..SHORT].copy_from_slice(&rest.finalize()[..SHORT - START_OF_LONG]);
            bytes[SHORT] = LONG;
        }
        Key(std::array::from_fn(|word| u64::from_be_bytes(bytes.as_chunks().0[word])))
    }
}
