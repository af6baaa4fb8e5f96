//! The tokenizer of the whole crate. It reads a stream through a sliding window, in bounded memory.
//!
//! Lines are counted only when a caller asks for a position or the window moves, so the hot paths look at
//! each byte once. A read error looks like the end of the stream, so the scanner's owner must call
//! [`Scanner::failure`] before it trusts a result.

use std::fmt;
use std::io::{self, Read};

use super::integer::{LOOKAHEAD, leading_integer, parse_integer};
use super::utf16::{BYTE_ORDER_MARK, UTF16_SAMPLE_SIZE, is_utf16};

/// The most bytes of one token that are in memory at once. A longer token is returned in pieces.
pub(crate) const MAX_TOKEN: usize = 4 << 20;

/// Small files are the common case, so the window starts small and doubles up to [`BLOCK`].
const FIRST_BLOCK: usize = 4 << 10;
const BLOCK: usize = 64 << 10;
/// The number of bytes that are kept before the cursor, so that an error can show them.
const HISTORY: usize = 96;

/// Space, tab, CR and LF, as in testlib.
#[inline(always)]
pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// A line and a byte column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) line: u64,
    pub(crate) column: u64,
}

impl Position {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// The position after `bytes` have been read from this position.
    pub(crate) fn after(self, bytes: &[u8]) -> Self {
        match memchr::memrchr(b'\n', bytes) {
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', &bytes[..=last]).count() as u64,
                column: (bytes.len() - last) as u64,
            },
            None => Self { column: self.column + bytes.len() as u64, ..self },
        }
    }

    /// The lines that have any bytes between this position and a later one.
    pub(crate) fn lines_until(self, end: Self) -> std::ops::Range<u64> {
        self.line..end.line + u64::from(end.column > 1)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}, column {}", self.line, self.column)
    }
}

pub(crate) struct Scanner<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// `buffer[cursor..filled]` is read but not consumed.
    cursor: usize,
    filled: usize,
    ended: bool,
    failure: Option<io::Error>,
    /// `known` is the position of `buffer[counted]`.
    counted: usize,
    known: Position,
    /// The first bytes of the stream, for [`Scanner::is_utf16`].
    first_bytes: Vec<u8>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(source: impl Read + 'a) -> Self {
        Self {
            source: Box::new(source),
            buffer: Vec::new(),
            cursor: 0,
            filled: 0,
            ended: false,
            failure: None,
            counted: 0,
            known: Position::START,
            first_bytes: Vec::new(),
        }
    }

    /// Whether the stream is in UTF-16. It reads more of the stream only if it has already seen a NUL byte.
    pub(crate) fn is_utf16(&mut self) -> bool {
        self.window(if self.first_bytes.contains(&0) { UTF16_SAMPLE_SIZE } else { 0 });
        is_utf16(&self.first_bytes)
    }

    /// The buffered bytes that are not consumed yet: at least `wanted` of them, unless the stream ends first.
    #[inline(always)]
    pub(crate) fn window(&mut self, wanted: usize) -> &[u8] {
        if self.filled - self.cursor < wanted && !self.ended {
            self.refill(wanted);
        }
        &self.buffer[self.cursor..self.filled]
    }

    /// Consumes `count` bytes of the window.
    #[inline(always)]
    pub(crate) fn advance(&mut self, count: usize) {
        debug_assert!(self.cursor + count <= self.filled);
        self.cursor += count;
    }

    #[inline(always)]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        self.window(1).first().copied()
    }

    /// Consumes `byte` if it comes next.
    #[inline(always)]
    pub(crate) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.advance(usize::from(found));
        found
    }

    pub(crate) fn skip_byte_order_mark(&mut self) {
        if self.window(BYTE_ORDER_MARK.len()).starts_with(BYTE_ORDER_MARK) {
            self.advance(BYTE_ORDER_MARK.len());
        }
    }

    /// Consumes bytes while `skipped` is true, and returns the first byte that it did not consume.
    #[inline(always)]
    pub(crate) fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> Option<u8> {
        loop {
            let byte = self.peek()?;
            if !skipped(byte) {
                return Some(byte);
            }
            self.advance(1);
        }
    }

    /// Skips blanks and line ends. Returns `None` at the end of the stream.
    #[inline(always)]
    pub(crate) fn skip_blanks(&mut self) -> Option<u8> {
        self.skip_while(is_blank)
    }

    /// Skips blanks within the line, and returns whether the line has another token.
    #[inline(always)]
    pub(crate) fn line_has_token(&mut self) -> bool {
        !matches!(self.skip_while(|byte| byte != b'\n' && is_blank(byte)), None | Some(b'\n'))
    }

    /// Returns the bytes from the cursor up to the first byte for which `ends` is true, without consuming
    /// them. A result of [`MAX_TOKEN`] bytes may be the first piece of a longer token.
    #[inline]
    pub(crate) fn peek_until(&mut self, mut ends: impl FnMut(u8) -> bool) -> &[u8] {
        let mut length = 0;
        while length < MAX_TOKEN {
            let window = self.window(length + 1);
            let unseen = &window[length..window.len().min(MAX_TOKEN)];
            let end = unseen.iter().position(|&byte| ends(byte));
            length += end.unwrap_or(unseen.len());
            if end.is_some() || unseen.is_empty() {
                break;
            }
        }
        &self.buffer[self.cursor..self.cursor + length]
    }

    /// Returns the token at the cursor without consuming it. It is empty at a blank or at the end.
    #[inline]
    pub(crate) fn peek_token(&mut self) -> &[u8] {
        self.peek_until(is_blank)
    }

    /// Consumes and returns the token that [`Scanner::peek_token`] returns.
    #[inline]
    pub(crate) fn token(&mut self) -> &[u8] {
        let length = self.peek_token().len();
        self.advance(length);
        &self.buffer[self.cursor - length..self.cursor]
    }

    /// The value and length of the token at the cursor, if it is a canonical 64-bit integer.
    /// It is not consumed, so that an error about it can point at it.
    #[inline(always)]
    pub(crate) fn peek_integer(&mut self) -> Option<(i64, usize)> {
        if let Some(bytes) = self.window(LOOKAHEAD).first_chunk()
            && let Some((value, length)) = leading_integer(bytes, true)
            && is_blank(bytes[length])
        {
            return Some((value, length));
        }
        self.peek_unusual_integer()
    }

    /// Consumes canonical integers of a range, each after one space, into `numbers`, and returns their count.
    /// This is only a fast path for long arrays, so it may stop early at any point.
    #[inline(always)]
    pub(crate) fn spaced_integers(&mut self, (low, high): (i64, i64), numbers: &mut [i64]) -> usize {
        let (mut rest, mut count) = (&self.buffer[self.cursor..self.filled], 0);
        while count < numbers.len()
            && let Some([b' ', bytes @ ..]) = rest.first_chunk::<{ LOOKAHEAD + 1 }>()
            && let Some((value, length)) = leading_integer(bytes, low < 0)
            && is_blank(bytes[length])
            && (low..=high).contains(&value)
        {
            numbers[count] = value;
            (rest, count) = (&rest[1 + length..], count + 1);
        }
        self.cursor = self.filled - rest.len();
        count
    }

    /// Moves back to the first of these integers, which were just consumed with single spaces between them.
    #[cold]
    pub(crate) fn return_before(&mut self, numbers: &[i64]) {
        self.cursor -= numbers.iter().map(|number| number.to_string().len() + 1).sum::<usize>() - 1;
    }

    /// A fast path for up to `most` lines, each with as many integers as `numbers` has room for. It goes on while
    /// `take` returns true, and returns the number of lines. Without `is_signed`, it stops at a negative number.
    #[inline(always)]
    pub(crate) fn integer_lines(
        &mut self,
        most: i64,
        is_signed: bool,
        numbers: &mut [i64],
        mut take: impl FnMut(&[i64]) -> bool,
    ) -> i64 {
        let (mut rest, mut count, width) = (&self.buffer[self.cursor..self.filled], 0, numbers.len());
        while count < most
            && let Some(after) = numbers.iter_mut().enumerate().try_fold(rest, |line, (column, number)| {
                let bytes = line.first_chunk()?;
                let (value, length) = leading_integer(bytes, is_signed)?;
                *number = value;
                (bytes[length] == if column + 1 < width { b' ' } else { b'\n' }).then(|| &line[length + 1..])
            })
            && take(numbers)
        {
            (rest, count) = (after, count + 1);
        }
        self.cursor = self.filled - rest.len();
        count
    }

    #[inline(never)]
    fn peek_unusual_integer(&mut self) -> Option<(i64, usize)> {
        let token = self.peek_token();
        Some((parse_integer(token)?, token.len()))
    }

    /// The position of the cursor.
    pub(crate) fn position(&mut self) -> Position {
        self.known = self.known.after(&self.buffer[self.counted..self.cursor]);
        self.counted = self.cursor;
        self.known
    }

    /// Some bytes before the cursor and some after it, for an error's excerpt.
    pub(crate) fn surroundings(&mut self) -> (&[u8], &[u8]) {
        self.window(HISTORY);
        self.buffer[..self.filled].split_at(self.cursor)
    }

    /// The read error that ended the stream early, if there was one.
    pub(crate) fn failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }

    #[cold]
    fn refill(&mut self, wanted: usize) {
        self.position();
        let dropped = self.cursor.saturating_sub(HISTORY);
        self.buffer.copy_within(dropped..self.filled, 0);
        self.cursor -= dropped;
        self.filled -= dropped;
        self.counted = self.cursor;

        let mut size = (self.buffer.len() * 2).clamp(FIRST_BLOCK, BLOCK).max(self.buffer.len());
        while size < self.cursor + wanted {
            size *= 2;
        }
        self.buffer.resize(size, 0);

        while self.filled - self.cursor < wanted && !self.ended {
            match self.source.read(&mut self.buffer[self.filled..]) {
                Ok(0) => self.ended = true,
                Ok(count) => {
                    let kept = count.min(UTF16_SAMPLE_SIZE - self.first_bytes.len());
                    self.first_bytes.extend_from_slice(&self.buffer[self.filled..][..kept]);
                    self.filled += count;
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => (self.ended, self.failure) = (true, Some(cause)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::text::ShortReads;

    type Found = (Vec<u8>, Option<i64>, Position);

    fn naive_tokens(bytes: &[u8]) -> Vec<Found> {
        let mut found = Vec::new();
        for (line, text) in (1..).zip(bytes.split(|&byte| byte == b'\n')) {
            let mut column = 1;
            for token in text.split(|byte| b" \t\r".contains(byte)) {
                let word = String::from_utf8_lossy(token);
                let value = word.parse().ok().filter(|value: &i64| value.to_string() == word);
                if !token.is_empty() {
                    found.push((token.to_vec(), value, Position { line, column }));
                }
                column += token.len() as u64 + 1;
            }
        }
        found
    }

    #[test]
    fn agrees_with_a_naive_tokenizer_across_buffer_boundaries() {
        let mut random = Random::new("scanner");
        for round in 0..40 {
            let mut bytes = Vec::new();
            for _ in 0..random.int(0..=if round % 8 == 0 { 30_000 } else { 900 }) {
                if random.chance(3, 4) {
                    let value = random.next_u64() as i64 >> random.int(0..=63);
                    bytes.extend(value.to_string().bytes());
                }
                bytes.push(*random.pick(b"    \n\n\t\r0-+./:\0\xff\xb9\x0c"));
            }
            let mut scanner = Scanner::new(ShortReads(&bytes, *random.pick(&[1, 7, 4096, usize::MAX])));
            let mut found = Vec::new();
            while scanner.skip_blanks().is_some() {
                let (at, value) = (scanner.position(), scanner.peek_integer());
                let token = scanner.token().to_vec();
                assert!(value.is_none_or(|(_, length)| length == token.len()));
                found.push((token, value.map(|(value, _)| value), at));
                let mut next = scanner.position();
                let (range, numbers) =
                    ((*random.pick(&[0, i64::MIN]), i64::MAX), &mut [0; 3][random.index(4)..]);
                let count = scanner.spaced_integers(range, numbers);
                for &value in &numbers[..count] {
                    let token = value.to_string().into_bytes();
                    let start = next.after(b" ");
                    next = start.after(&token);
                    found.push((token, Some(value), start));
                }
            }
            assert_eq!(found, naive_tokens(&bytes));
        }
    }

    #[test]
    fn an_endless_token_comes_in_bounded_pieces() {
        let mut scanner = Scanner::new(io::repeat(b'7'));
        assert_eq!(scanner.peek_integer(), None);
        for _ in 0..3 {
            assert_eq!(scanner.token().len(), MAX_TOKEN);
        }
        assert!(scanner.buffer.len() <= 2 * MAX_TOKEN);
    }
}
