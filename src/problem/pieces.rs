//! A long input as a few short texts that are repeated. What they stand for must never change.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::text::{parse_integer, push_integer};

/// The most bytes that the texts of an input's pieces may have, and the most pieces, if Cairn writes them.
const MAX_TEXT: usize = 4096;
const MAX_PIECES: usize = 40;
/// The most words in a piece that has steps, if Cairn writes it.
const MAX_WORDS: usize = 48;
/// A repetition must save this many bytes.
const MIN_SAVED: usize = 64;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) times: i64,
    pub(crate) text: String,
    /// For each word of the text, what each repetition adds to it.
    pub(crate) steps: Option<Vec<i64>>,
}

/// The words of a text, each with the white space that follows it.
fn words(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let parts = text.split_inclusive(u8::is_ascii_whitespace);
    parts.map(|part| part.split_at(part.trim_ascii_end().len()))
}

impl Piece {
    /// Appends one repetition, counted from 0. Returns nothing if the steps do not fit the text.
    fn append(&self, round: i64, out: &mut Vec<u8>) -> Option<()> {
        let Some(steps) = &self.steps else {
            out.extend(self.text.bytes());
            return Some(());
        };
        let mut steps = steps.iter();
        for (word, space) in words(self.text.as_bytes()) {
            match if word.is_empty() { 0 } else { *steps.next()? } {
                0 => out.extend(word),
                step => push_integer(out, parse_integer(word)?.checked_add(step.checked_mul(round)?)?),
            }
            out.extend(space);
        }
        steps.next().is_none().then_some(())
    }
}

/// The input that the pieces stand for, if it has at most `max_bytes`.
pub(crate) fn joined(pieces: &[Piece], max_bytes: u64) -> Result<Vec<u8>> {
    let too_large = || {
        Error::problem("`times` cannot be negative, and all `pieces` together may make at most 1 GiB")
            .help("use a `generator` for larger tests")
    };
    let mut bytes = Vec::new();
    for piece in pieces.iter().filter(|piece| !piece.text.is_empty()) {
        let piece = Piece { text: piece.text.replace("\r\n", "\n"), ..piece.clone() };
        let least =
            u64::try_from(piece.times).ok().and_then(|times| times.checked_mul(piece.text.len() as u64));
        least.filter(|&least| least <= max_bytes).ok_or_else(too_large)?;
        for round in 0..piece.times {
            piece.append(round, &mut bytes).ok_or_else(|| {
                Error::problem("`steps` needs one number for each word of `text`")
                    .help("a word whose step is not 0 must be an integer that stays within 64 bits")
            })?;
            (bytes.len() as u64 <= max_bytes).then_some(()).ok_or_else(too_large)?;
        }
    }
    Ok(bytes)
}

/// A few short pieces that stand for this input, if it is so regular. It must be ASCII.
pub(crate) fn split(input: &[u8]) -> Option<Vec<Piece>> {
    let (mut pieces, mut plain_from, mut at, mut stored) = (Vec::new(), 0, 0, 0);
    while at < input.len() {
        (stored + at - plain_from <= MAX_TEXT && pieces.len() < MAX_PIECES).then_some(())?;
        let starts_word = at == 0 || input[at - 1].is_ascii_whitespace();
        let rest = &input[at..];
        let repeated = repetition(rest).filter(|(piece, _)| starts_word || !piece.text.contains([' ', '\n']));
        let Some((piece, length)) = repeated.or_else(|| starts_word.then(|| progression(rest))?) else {
            at += 1;
            continue;
        };
        pieces.extend((plain_from < at).then(|| plain(&input[plain_from..at], 1)));
        stored += at - plain_from + piece.text.len();
        pieces.push(piece);
        at += length;
        plain_from = at;
    }
    pieces.extend((plain_from < at).then(|| plain(&input[plain_from..], 1)));
    Some(pieces)
}

fn plain(text: &[u8], times: usize) -> Piece {
    Piece { times: times as i64, text: String::from_utf8_lossy(text).into_owned(), steps: None }
}

/// The longest repetition at the start of a text, with its length.
fn repetition(text: &[u8]) -> Option<(Piece, usize)> {
    let mut best = (0, 0);
    for period in memchr::memchr_iter(text[0], &text[1..text.len().min(MAX_TEXT)]).map(|at| at + 1) {
        // Inside the best repetition so far, a longer period can only find the same one again.
        if period + best.0 >= best.0 * best.1 {
            let times = 1 + text.iter().zip(&text[period..]).take_while(|(a, b)| a == b).count() / period;
            best = if (times - 1) * period >= MIN_SAVED && period * times > best.0 * best.1 {
                (period, times)
            } else {
                best
            };
        }
    }
    (best.1 > 0).then(|| (plain(&text[..best.0], best.1), best.0 * best.1))
}

/// The same for a repetition in which the numbers change by fixed steps.
fn progression(text: &[u8]) -> Option<(Piece, usize)> {
    let first = Vec::from_iter(words(&text[..text.len().min(2 * MAX_TEXT)]).take(2 * MAX_WORDS));
    let mut best = None::<(Piece, usize)>;
    for period in 1..=first.len() / 2 {
        let step = |(a, b): (&(&[u8], _), &(&[u8], _))| {
            if a.0 == b.0 { Some(0) } else { parse_integer(b.0)?.checked_sub(parse_integer(a.0)?) }
        };
        let Some(steps) = first[..period].iter().zip(&first[period..]).map(step).collect() else { continue };
        let size = first[..period].iter().map(|(word, space)| word.len() + space.len()).sum();
        let (mut piece, mut length) = (Piece { steps: Some(steps), ..plain(&text[..size], 0) }, 0);
        let mut expected = Vec::new();
        while piece.append(piece.times, &mut expected).is_some() && text[length..].starts_with(&expected) {
            (piece.times, length) = (piece.times + 1, length + expected.len());
            expected.clear();
        }
        if piece.times > 3 && length > MIN_SAVED.max(best.as_ref().map_or(0, |best| best.1)) + size {
            best = Some((piece, length));
        }
        // A longer period would cover a long progression again, at the same cost.
        if best.as_ref().is_some_and(|best| best.1 > 4 * MAX_TEXT) {
            break;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn a_regular_input_is_split_into_pieces_that_give_it_back() {
        let random = &mut Random::new("pieces");
        for _ in 0..60 {
            let piece = |random: &mut Random| {
                let count = random.index(4) + 1;
                let text = String::from_iter(
                    (0..count).map(|_| format!("{}{}", random.int(-99..=99), random.pick(&[' ', '\n']))),
                );
                match random.index(3) {
                    0 => Piece {
                        steps: Some(random.array(count, -3..=3)),
                        ..plain(text.as_bytes(), random.index(3000))
                    },
                    1 => plain(text.as_bytes(), random.index(3000)),
                    _ => plain(format!("x{}", random.string(count, "ab")).as_bytes(), random.index(3000)),
                }
            };
            let input = joined(&[(); 3].map(|()| piece(random)), u64::MAX).unwrap();
            let pieces = split(&input).unwrap();
            assert!(pieces.len() < 12 && joined(&pieces, u64::MAX).unwrap() == input);
        }
        assert!(split(random.string(20_000, "abcdefgh ").as_bytes()).is_none());
    }
}
