//! Recognises UTF-16, so that a message can name it as the cause of an error. It decodes nothing.

/// The number of bytes at the start of a file that these functions look at.
pub(crate) const UTF16_SAMPLE_SIZE: usize = 4096;

/// Whether a file with this start is in UTF-16, with or without a byte-order mark.
pub(crate) fn is_utf16(start: &[u8]) -> bool {
    matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) || is_utf16_without_mark(start)
}

/// So that binary data is not mistaken for UTF-16, the text must be mostly ASCII, and contain a line break and
/// no control character other than tab, CR and LF.
pub(crate) fn is_utf16_without_mark(start: &[u8]) -> bool {
    let (pairs, []) = start[..start.len().min(UTF16_SAMPLE_SIZE)].as_chunks() else { return false };
    let is_text = |unit: fn([u8; 2]) -> u16| {
        let units = || pairs.iter().map(|&pair| unit(pair));
        units().filter(|&unit| unit < 0x7f).count() > (pairs.len() / 2).max(1)
            && units().any(|unit| unit == 0x0a)
            && units().all(|unit| matches!(unit, 0x09 | 0x0a | 0x0d | 0x20..))
            && units().next() != Some(0xfeff)
    };
    pairs.as_flattened().contains(&0) && (is_text(u16::from_le_bytes) || is_text(u16::from_be_bytes))
}
