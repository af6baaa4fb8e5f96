//! Recognises UTF-16, which checkers and most programs cannot read.

/// The mark of UTF-8.
pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The number of bytes at the start of a file that are examined.
pub(crate) const UTF16_SAMPLE_SIZE: usize = 4096;

pub(super) enum ByteOrder {
    LittleEndian,
    BigEndian,
}

/// Whether a file with this start is in UTF-16, with or without a byte-order mark.
pub(crate) fn is_utf16(start: &[u8]) -> bool {
    match start {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => true,
        _ => !start.starts_with(BYTE_ORDER_MARK) && utf16_without_mark(start).is_some(),
    }
}

/// So that binary data is not mistaken for UTF-16, the text must be mostly ASCII, and contain a line break and
/// no control character other than tab, CR and LF.
pub(super) fn utf16_without_mark(start: &[u8]) -> Option<ByteOrder> {
    let (pairs, []) = start[..start.len().min(UTF16_SAMPLE_SIZE)].as_chunks() else { return None };
    let is_text = |unit: fn([u8; 2]) -> u16| {
        let units = || pairs.iter().map(|&pair| unit(pair));
        units().filter(|&unit| unit < 0x7f).count() > (pairs.len() / 2).max(1)
            && units().any(|unit| unit == 0x0a)
            && units().all(|unit| matches!(unit, 0x09 | 0x0a | 0x0d | 0x20..))
    };
    is_text(u16::from_le_bytes)
        .then_some(ByteOrder::LittleEndian)
        .or_else(|| is_text(u16::from_be_bytes).then_some(ByteOrder::BigEndian))
}
