//! Converts untrusted bytes to text that is safe on a terminal and has no invisible characters.

use std::fmt::Write;

use super::quantity::counted;

/// The most bytes of a token that a message quotes.
const QUOTED_BYTES: usize = 40;
/// The most lines of an excerpt, and the most bytes of each.
pub(crate) const SHOWN_LINES: usize = 10;
const SHOWN_BYTES: usize = 200;

/// The name of a character that a reader cannot see, or cannot tell from a space.
pub(crate) fn invisible_name(character: char) -> Option<&'static str> {
    Some(match character {
        '\0' => "NUL byte",
        '\t' => "tab",
        '\r' => "carriage return",
        '\x0b' => "vertical tab",
        '\x0c' => "form feed",
        '\x1a' => "Ctrl-Z",
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "no-break space",
        '\u{ad}' => "soft hyphen",
        '\u{2000}'..='\u{200a}' | '\u{205f}' => "typographic space",
        '\u{200b}'..='\u{200d}' | '\u{2060}' => "zero-width character",
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => "direction mark",
        '\u{2028}' | '\u{2029}' => "line separator",
        '\u{3000}' => "full-width space",
        '\u{feff}' => "byte-order mark",
        _ => return None,
    })
}

/// Shows `bytes` on one line. It escapes control bytes and invalid UTF-8, and names invisible characters.
pub(crate) fn printable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            // Writing to a `String` cannot fail.
            let _ = match (character, invisible_name(character)) {
                ('\0' | '\t' | '\n' | '\r', _) => write!(text, "{}", character.escape_debug()),
                _ if character.is_control() => write!(text, "\\x{:02x}", u32::from(character)),
                (_, Some(name)) => write!(text, "<{name}>"),
                ('\u{fffe}' | '\u{ffff}', _) => write!(text, "{}", character.escape_unicode()),
                _ => text.write_char(character),
            };
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// Like [`printable`], for text such as compiler messages: it keeps line breaks and replaces tabs with
/// spaces.
pub(crate) fn printable_lines(bytes: &[u8]) -> String {
    let show = |line: &[u8]| {
        let cells = line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\t');
        cells.map(printable).collect::<Vec<_>>().join("    ")
    };
    bytes.split(|&byte| byte == b'\n').map(show).collect::<Vec<_>>().join("\n")
}

/// The start of `bytes`, printable and in quotes, for a message.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    if bytes.len() <= QUOTED_BYTES {
        return format!("\"{}\"", printable(bytes));
    }
    format!("\"{}…\"", printable(&bytes[..character_start(bytes, QUOTED_BYTES)]))
}

/// The first lines of a file, as printable text.
pub(crate) fn excerpt(text: &[u8]) -> String {
    let mut lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    let mut shown: Vec<_> = lines.by_ref().take(SHOWN_LINES).map(shortened).collect();
    shown.extend(
        Some(lines.count())
            .filter(|&more| more > 0)
            .map(|more| format!("… ({})", counted(more, "more line"))),
    );
    shown.join("\n")
}

/// A long line keeps both ends, because most mistakes in a list are there.
pub(crate) fn shortened(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    if line.len() <= SHOWN_BYTES {
        return printable(line);
    }
    let (start, end) = (&line[..SHOWN_BYTES / 2], &line[line.len() - SHOWN_BYTES / 4..]);
    let start = &start[..memchr::memrchr(b' ', start).unwrap_or(start.len())];
    let end = &end[memchr::memchr(b' ', end).map_or(0, |space| space + 1)..];
    format!("{} … {}", printable(start), printable(end))
}

/// The index at which the UTF-8 character that contains byte `at` starts.
pub(crate) fn character_start(text: &[u8], at: usize) -> usize {
    let starts_one = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts_one).unwrap_or(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_and_control_characters_are_escaped() {
        assert_eq!(printable(b"1\0\x1b[1m\xff\r\n"), "1\\0\\x1b[1m\\xff\\r\\n");
        assert_eq!(printable("1\u{a0}石\u{3000}".as_bytes()), "1<no-break space>石<full-width space>");
    }

    #[test]
    fn a_long_token_is_cut_between_characters() {
        assert_eq!(quoted("石".repeat(99).as_bytes()), format!("\"{}…\"", "石".repeat(13)));
    }
}
