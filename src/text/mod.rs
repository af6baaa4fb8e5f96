//! Splits bytes into lines, tokens and numbers, and turns bytes into text that is safe to display.

mod batch;
mod decode;
mod integer;
mod paint;
mod quantity;
mod real;
mod scanner;
mod show;
mod simd;
mod utf16;
mod words;

pub(crate) use batch::{Batch, Separators, Token, common_prefix};
pub(crate) use decode::{BYTE_ORDER_MARK, decode};
pub(crate) use integer::{parse_integer, push_integer};
pub(crate) use paint::Paint;
pub(crate) use quantity::{counted, grouped, show_size, show_time};
pub(crate) use real::{NumberParser, Real};
#[cfg(test)]
pub(crate) use scanner::tests::ShortReads;
pub(crate) use scanner::{MAX_TOKEN, Position, Scanner, is_blank};
pub(crate) use show::{character_start, invisible_name, printable, printable_lines, quoted};
pub(crate) use utf16::{UTF16_SAMPLE_SIZE, is_utf16, is_utf16_without_mark};
pub(crate) use words::{cpp_string, natural_order, shell_word, split_words};
