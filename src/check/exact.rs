//! Compares lines byte for byte. LF and CRLF line ends are equal.

use super::pair::{END_OF_FILE, END_OF_LINE, Pair};
use super::sequence::expect_end;
use super::{Ruling, Status};
use crate::text::{Scanner, common_prefix, quoted};

/// `too_long` is the status for extra output after the last line of the answer.
pub(super) fn compare(pair: &mut Pair, too_long: Status) -> Result<(), Ruling> {
    loop {
        pair.skip_common(|byte| byte == b'\n');
        // As in testlib, an empty last line does not count as a line of the answer.
        if matches!(pair.answer.window(3), b"" | b"\n" | b"\r\n") {
            return expect_end(pair, too_long);
        }
        compare_line(pair)?;
    }
}

fn compare_line(pair: &mut Pair) -> Result<(), Ruling> {
    loop {
        let (output, answer) = (pair.output.window(2), pair.answer.window(2));
        let line_length = memchr::memchr2(b'\r', b'\n', answer).unwrap_or(answer.len());
        let length = common_prefix(output, &answer[..line_length]);
        pair.advance(length);
        match (line_end(pair.output), line_end(pair.answer)) {
            (Some(output), Some(answer)) => {
                pair.output.advance(output);
                pair.answer.advance(answer);
                return Ok(());
            }
            (None, None) if pair.output.peek() == pair.answer.peek() => pair.advance(1),
            _ => {
                let (expected, found) = (rest_of_line(pair.answer), rest_of_line(pair.output));
                return Err(pair.places().mismatch(Status::WrongAnswer, &expected, &found));
            }
        }
    }
}

/// The length of the line end at the cursor, if there is one.
fn line_end(scanner: &mut Scanner) -> Option<usize> {
    match scanner.window(2) {
        [] => Some(0),
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    }
}

fn rest_of_line(scanner: &mut Scanner) -> String {
    match line_end(scanner) {
        Some(0) => END_OF_FILE.to_owned(),
        Some(_) => END_OF_LINE.to_owned(),
        None => {
            let (_, ahead) = scanner.surroundings();
            let line = memchr::memchr(b'\n', ahead).map(|end| &ahead[..end]);
            quoted(line.map_or(ahead, |line| line.strip_suffix(b"\r").unwrap_or(line)))
        }
    }
}
