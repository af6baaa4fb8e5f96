//! Recognises UTF-16, which checkers and most programs cannot read.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The number of bytes at the start of a file that are examined.
pub(crate) const UTF16_SAMPLE_SIZE: usize = 4096;

/// Whether a file with this start is in UTF-16, with or without a byte-order mark.
pub(crate) fn is_utf16(start: &[u8]) -> bool {
    Encoding::for_bom(start)
        .map_or_else(|| utf16_without_mark(start).is_some(), |(marked, _)| marked != UTF_8)
}

/// So that binary data is not mistaken for UTF-16, the text must be mostly ASCII, and contain a line break and
/// no control character other than tab, CR and LF.
pub(super) fn utf16_without_mark(start: &[u8]) -> Option<&'static Encoding> {
    let (pairs, []) = start[..start.len().min(UTF16_SAMPLE_SIZE)].as_chunks() else { return None };
    let is_text = |unit: fn([u8; 2]) -> u16| {
        let units = || pairs.iter().map(|&pair| unit(pair));
        units().filter(|&unit| unit < 0x7f).count() > (pairs.len() / 2).max(1)
            && units().any(|unit| unit == 0x0a)
            && units().all(|unit| matches!(unit, 0x09 | 0x0a | 0x0d | 0x20..))
    };
    is_text(u16::from_le_bytes)
        .then_some(UTF_16LE)
        .or_else(|| is_text(u16::from_be_bytes).then_some(UTF_16BE))
}
