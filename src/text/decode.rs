//! Converts a text file in any common encoding to UTF-8 with LF line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::utf16::{ByteOrder, utf16_without_mark};

/// The detector is slow, so it reads at most this many bytes.
const SAMPLE_SIZE: usize = 16 << 10;

/// Decodes a file that a person wrote. A CR without LF ends a line only in a file that has no LF.
pub(crate) fn decode(bytes: &[u8]) -> String {
    decode_as(bytes, encoding_of(bytes))
}

pub(crate) fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> String {
    let text = encoding.decode(bytes).0;
    text.replace(if text.contains('\n') { "\r\n" } else { "\r" }, "\n")
}

/// A byte-order mark decides the encoding. Without one, valid UTF-8 stays UTF-8, and other encodings are
/// detected, with a preference for GBK, the default of Chinese Windows.
pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    // chardetng never reports UTF-16, but problems that were stored so in format 1 must still open.
    match utf16_without_mark(bytes) {
        Some(ByteOrder::LittleEndian) => return UTF_16LE,
        Some(ByteOrder::BigEndian) => return UTF_16BE,
        None => {}
    }
    // The sample starts at the first run of non-ASCII bytes that is not valid UTF-8.
    let start =
        bytes[..Encoding::utf8_valid_up_to(bytes)].iter().rposition(u8::is_ascii).map_or(0, |at| at + 1);
    let end = bytes.len().min(start + SAMPLE_SIZE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(Some(b"cn"), Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let forms: [&[u8]; 4] =
            ["题\n".as_bytes(), "\u{feff}题\r\n".as_bytes(), b"\xff\xfe\x98\x98\r\0\n\0", b"\xcc\xe2\r\n"];
        for form in forms {
            assert_eq!(decode(form), "题\n");
        }
        for form in [&b"1\r2\r"[..], b"1\0\n\x002\0\n\0", b"\x001\0\r\0\n\x002\0\r\0\n"] {
            assert_eq!(decode(form), "1\n2\n");
        }
    }

    #[test]
    fn valid_utf8_is_not_changed() {
        for text in ["1\0", "\n\0", "1\0\n\0\0\0", "12 3\n\0", "1\r2\n", "\x1b$B$\"\x1b(B"] {
            assert_eq!(decode(text.as_bytes()), text);
        }
    }
}
