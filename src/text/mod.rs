//! Splits bytes into lines, tokens and numbers, and turns bytes into text that is safe to display.

mod batch;
#[cfg(feature = "cli")]
mod decode;
mod integer;
mod paint;
mod quantity;
mod real;
mod scanner;
mod show;
mod simd;
mod utf16;
mod wording;
mod words;

pub(crate) use batch::{Batch, Separators, Token, common_prefix};
#[cfg(feature = "cli")]
pub(crate) use decode::{decode, decode_as, encoding_of};
pub(crate) use integer::{parse_integer, push_integer, push_spaced_integers};
pub(crate) use paint::Paint;
pub(crate) use quantity::{counted, grouped, show_size, show_time};
pub(crate) use real::{NumberParser, Real};
pub(crate) use scanner::{MAX_TOKEN, Position, Scanner, is_blank};
pub(crate) use show::{
    SHOWN_LINES, character_start, excerpt, invisible_name, printable, printable_lines, quoted, shortened,
};
pub(crate) use utf16::{BYTE_ORDER_MARK, UTF16_SAMPLE_SIZE, is_utf16};
pub(crate) use wording::{Wording, is_han};
pub(crate) use words::{cpp_string, natural_order, shell_word, split_words, typed_word};

/// Returns at most this many bytes from each read, so that tokens cross every kind of buffer boundary.
#[cfg(test)]
pub(crate) struct ShortReads<'a>(pub(crate) &'a [u8], pub(crate) usize);

#[cfg(test)]
impl std::io::Read for ShortReads<'_> {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        let count = into.len().min(self.1);
        self.0.read(&mut into[..count])
    }
}
