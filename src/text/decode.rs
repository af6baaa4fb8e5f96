//! Text as editors and shells save it, to plain UTF-8 with LF.

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// How much of a file [`is_utf16`] looks at.
pub(crate) const TELLING_START: usize = 4096;

/// Decodes a file that a person wrote. It is UTF-16 if it looks so; else UTF-8, or failing that
/// GBK, which Chinese Windows saves by default. A lone CR ends a line only in a file without LF.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let narrow = || if str::from_utf8(bytes).is_ok() { UTF_8 } else { GB18030 };
    let text = utf16(bytes).unwrap_or_else(narrow).decode(bytes).0;
    text.replace(if text.contains('\n') { "\r\n" } else { "\r" }, "\n")
}

/// Whether a file that starts so is in UTF-16.
pub(crate) fn is_utf16(start: &[u8]) -> bool {
    utf16(start).is_some()
}

/// Without a byte-order mark it must be plainly text, so that binary data is not taken for it:
/// mostly ASCII, with a line break and no other control character.
fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return Some(marked).filter(|&marked| marked != UTF_8);
    }
    let (pairs, []) = bytes[..bytes.len().min(TELLING_START)].as_chunks() else { return None };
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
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
    fn a_stray_nul_or_cr_stays() {
        for text in ["1\0", "\n\0", "1\0\n\0\0\0", "12 3\n\0", "1\r2\n"] {
            assert_eq!(decode(text.as_bytes()), text);
        }
    }
}
