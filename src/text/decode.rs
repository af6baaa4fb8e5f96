//! Text as editors and shells save it, to plain UTF-8 with LF.

use encoding_rs::{Encoding, GB18030, UTF_8};

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Decodes a file that a person wrote. A byte-order mark decides the encoding; without one it
/// is UTF-8, or else GBK, which Chinese Windows saves by default.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let unmarked: &'static Encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { GB18030 };
    unmarked.decode(bytes).0.replace("\r\n", "\n")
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
    }
}
