//! Reads one side of a diff line by line, or a few tokens at a time.

use super::equality::{Equality, Unordered};

/// A line. If line breaks are ignored, it can also be the tokens that correspond to one expected line.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) number: u64,
    pub(super) text: &'a [u8],
}

/// The remaining lines of one side.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a [u8],
    number: u64,
    equality: Equality,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a [u8], equality: Equality) -> Self {
        Self { rest: text, number: 1, equality }
    }

    pub(super) fn cut(&mut self, length: usize) -> Piece<'a> {
        let piece = Piece { number: self.number, text: &self.rest[..length] };
        self.rest = &self.rest[length..];
        self.number += memchr::memchr_iter(b'\n', piece.text).count() as u64;
        piece
    }

    /// Takes up to `count` tokens, which may be on several lines.
    pub(super) fn tokens(&mut self, count: usize) -> Option<Piece<'a>> {
        self.cut(self.equality.atoms(self.rest).next()?.start);
        Some(self.cut(self.equality.atoms(self.rest).take(count).last()?.end))
    }
}

impl<'a> Iterator for Cursor<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        if self.equality.unordered == Unordered::Tokens {
            return self.tokens(1);
        }
        while !self.rest.is_empty() {
            let (mut text, number) = (self.rest, self.number);
            text = memchr::memchr(b'\n', text).map_or(text, |end| &text[..=end]);
            (self.rest, self.number) = (&self.rest[text.len()..], number + 1);
            if !self.equality.line_ends_count {
                text = text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n")).unwrap_or(text);
            }
            if !self.equality.skips_blank_lines() || !text.iter().all(|&byte| self.equality.separates(byte)) {
                return Some(Piece { number, text });
            }
        }
        None
    }
}
