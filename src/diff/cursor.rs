//! Reads one side of a diff line by line, or a few tokens at a time.

use super::likeness::{Likeness, Unordered};

/// A line; or, where layout is free, the tokens that were printed for one expected line.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) number: u64,
    pub(super) text: &'a [u8],
}

/// The lines that remain of one side.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a [u8],
    number: u64,
    likeness: Likeness,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a [u8], likeness: Likeness) -> Self {
        Self { rest: text, number: 1, likeness }
    }

    pub(super) fn cut(&mut self, length: usize) -> Piece<'a> {
        let piece = Piece { number: self.number, text: &self.rest[..length] };
        self.rest = &self.rest[length..];
        self.number += memchr::memchr_iter(b'\n', piece.text).count() as u64;
        piece
    }

    /// Up to `count` tokens, on however many lines.
    pub(super) fn tokens(&mut self, count: usize) -> Option<Piece<'a>> {
        self.cut(self.likeness.atoms(self.rest).next()?.start);
        Some(self.cut(self.likeness.atoms(self.rest).take(count).last()?.end))
    }
}

impl<'a> Iterator for Cursor<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        if self.likeness.unordered == Unordered::Tokens {
            return self.tokens(1);
        }
        while !self.rest.is_empty() {
            let (mut text, number) = (self.rest, self.number);
            text = memchr::memchr(b'\n', text).map_or(text, |end| &text[..=end]);
            (self.rest, self.number) = (&self.rest[text.len()..], number + 1);
            if !self.likeness.line_ends_count {
                text = text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n")).unwrap_or(text);
            }
            if !self.likeness.skips_blank_lines() || !text.iter().all(|&byte| self.likeness.separates(byte)) {
                return Some(Piece { number, text });
            }
        }
        None
    }
}
