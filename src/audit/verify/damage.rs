//! Small, deliberate damage to an input or an answer.

use std::ops::Range;

use crate::files::Blob;
use crate::jury::Test;
use crate::text::{is_blank, parse_integer, quoted};

/// Files larger than this are damaged only if there is no smaller one.
const LARGE: u64 = 256 << 10;

/// Bytes that no text format allows.
pub(super) const BINARY_JUNK: &[u8] = b"\x00\xff\xfe\x01 \x1b\x80%s%n\x00\n";

/// A damaged copy of a text. The copy is built only when it is needed, because the text may be large.
#[derive(Clone)]
pub(super) struct Damage {
    /// What was done, such as `"7" on line 3 removed`.
    pub(super) what: String,
    pub(super) place: Range<usize>,
    pub(super) replacement: Vec<u8>,
}

pub(super) struct Text {
    pub(super) bytes: Vec<u8>,
}

/// The smallest test whose `file` is not empty, the largest one up to [`LARGE`], and one between them.
pub(super) fn tests_to_damage(tests: &[Test], file: impl Fn(&Test) -> &Blob) -> Vec<&Test> {
    let mut tests: Vec<&Test> = tests.iter().filter(|test| file(test).size() > 0).collect();
    tests.sort_by_key(|test| file(test).size());
    let small = tests.iter().filter(|test| test.input.size().max(file(test).size()) <= LARGE);
    let small: Vec<&Test> = small.copied().collect();
    if small.is_empty() { tests.into_iter().take(1).collect() } else { spread(&small, 3) }
}

/// Up to `count` items at equal distances, with the first and the last one among them.
pub(super) fn spread<T: Clone>(items: &[T], count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count).map(|at| items[(at * (items.len() - 1)).div_ceil((count - 1).max(1))].clone()).collect()
}

/// The positions of a text's tokens.
pub(super) fn tokens(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    bytes.split(|&byte| is_blank(byte)).filter(|token| !token.is_empty()).map(move |token| {
        let start = token.as_ptr().addr() - bytes.as_ptr().addr();
        start..start + token.len()
    })
}

impl Text {
    pub(super) fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into() }
    }

    pub(super) fn damaged(&self, damage: &Damage) -> Blob {
        let (before, after) = (&self.bytes[..damage.place.start], &self.bytes[damage.place.end..]);
        Blob::new([before, &damage.replacement, after].concat())
    }

    /// The first, the middle and the last token.
    pub(super) fn targets(&self) -> Vec<Range<usize>> {
        spread(&tokens(&self.bytes).collect::<Vec<_>>(), 3)
    }

    pub(super) fn first_integer(&self) -> Option<Range<usize>> {
        tokens(&self.bytes).find(|token| parse_integer(&self.bytes[token.clone()]).is_some())
    }

    /// Whether the token is this word, or the same number in another form.
    pub(super) fn has_value(&self, token: &Range<usize>, word: &str) -> bool {
        let token = String::from_utf8_lossy(&self.bytes[token.clone()]);
        token.eq_ignore_ascii_case(word) || token.parse::<f64>().is_ok_and(|value| word.parse() == Ok(value))
    }

    pub(super) fn replaced_all(&self, what: &str, replacement: &[u8]) -> Damage {
        Damage { what: what.to_owned(), place: 0..self.bytes.len(), replacement: replacement.to_vec() }
    }

    pub(super) fn appended(&self, what: &str, more: &[u8]) -> Damage {
        let line_end: &[u8] = if self.bytes.ends_with(b"\n") { b"" } else { b"\n" };
        let end = self.bytes.len();
        Damage { what: what.to_owned(), place: end..end, replacement: [line_end, more].concat() }
    }

    pub(super) fn without_last_line_end(&self) -> Option<Damage> {
        let kept = self.bytes.strip_suffix(b"\r\n").or(self.bytes.strip_suffix(b"\n"))?;
        // If the last line is empty, removing its line break would remove the line.
        (!kept.is_empty() && !kept.ends_with(b"\n"))
            .then(|| self.replaced_all("no line break after the last line", kept))
    }

    pub(super) fn with_line_ends(&self, what: &str, end: &[u8]) -> Damage {
        let lines = self.bytes.split(|&byte| byte == b'\n');
        let lines: Vec<&[u8]> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
        self.replaced_all(what, &lines.join(end))
    }

    pub(super) fn on_token(
        &self,
        token: &Range<usize>,
        done: &str,
        place: Range<usize>,
        by: Vec<u8>,
    ) -> Damage {
        let line = memchr::memchr_iter(b'\n', &self.bytes[..token.start]).count() + 1;
        let what = format!("{} on line {line} {done}", quoted(&self.bytes[token.clone()]));
        Damage { what, place, replacement: by }
    }

    pub(super) fn replaced(&self, token: &Range<usize>, by: &[u8]) -> Damage {
        self.on_token(token, &format!("changed to {}", quoted(by)), token.clone(), by.to_vec())
    }

    pub(super) fn prefixed(&self, token: &Range<usize>, prefix: &[u8]) -> Damage {
        self.replaced(token, &[prefix, &self.bytes[token.clone()]].concat())
    }

    /// Also removes the space before the token, or else the space or line break after it.
    pub(super) fn removed(&self, token: &Range<usize>) -> Damage {
        let place = if self.bytes[..token.start].ends_with(b" ") {
            token.start - 1..token.end
        } else {
            token.start..(token.end + 1).min(self.bytes.len())
        };
        self.on_token(token, "removed", place, Vec::new())
    }

    pub(super) fn doubled(&self, token: &Range<usize>) -> Damage {
        let copy = [b" ", &self.bytes[token.clone()]].concat();
        self.on_token(token, "duplicated", token.end..token.end, copy)
    }

    /// Adds 1 to an integer, adds far more than any tolerance to a real number, or changes a letter of a word.
    pub(super) fn changed(&self, token: &Range<usize>) -> Damage {
        let mut word = self.bytes[token.clone()].to_vec();
        let real = str::from_utf8(&word).ok().filter(|text| text.contains('.'));
        match (parse_integer(&word), real.and_then(|text| text.parse::<f64>().ok())) {
            (Some(integer), _) => word = (i128::from(integer) + 1).to_string().into_bytes(),
            (_, Some(real)) => word = format!("{:.6}", real + real.abs() + 1.0).into_bytes(),
            _ if word[0].is_ascii_digit() => word[0] = if word[0] == b'1' { b'2' } else { b'1' },
            _ => word[0] = if word[0].eq_ignore_ascii_case(&b'x') { b'z' } else { b'x' },
        }
        self.replaced(token, &word)
    }

    /// Moves the last token of a line to the start of the next line. The order of the tokens stays the same.
    pub(super) fn moved(&self) -> Vec<Damage> {
        let all: Vec<_> = tokens(&self.bytes).collect();
        let breaks = |pair: &[Range<usize>]| self.bytes[pair[0].end..pair[1].start].contains(&b'\n');
        let line_ends: Vec<usize> = (1..all.len()).filter(|&next| breaks(&all[next - 1..])).collect();
        let move_down = |next: usize| {
            let token = &all[next - 1];
            let shares_line = next > 1 && !breaks(&all[next - 2..]);
            let (start, lead): (_, &[u8]) =
                if shares_line { (all[next - 2].end, b"\n") } else { (token.start, b"") };
            let replacement = [lead, &self.bytes[token.clone()], b" "].concat();
            self.on_token(token, "moved to the next line", start..all[next].start, replacement)
        };
        match &all[..] {
            [.., before, last] if line_ends.is_empty() => {
                vec![self.on_token(last, "moved to the next line", before.end..last.start, b"\n".to_vec())]
            }
            _ => spread(&line_ends, 3).into_iter().map(move_down).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(text: &str, damage: impl Fn(&Text) -> Vec<Damage>) -> Vec<String> {
        let text = Text::new(text);
        damage(&text).iter().map(|damage| text.damaged(damage).text().unwrap()).collect()
    }

    #[test]
    fn each_damage_gives_the_expected_text() {
        let each = |damage: fn(&Text, &Range<usize>) -> Damage| {
            results("9 0.5\nxy\n", |text| text.targets().iter().map(|token| damage(text, token)).collect())
        };
        assert_eq!(each(Text::removed), ["0.5\nxy\n", "9\nxy\n", "9 0.5\n"]);
        assert_eq!(each(Text::doubled), ["9 9 0.5\nxy\n", "9 0.5 0.5\nxy\n", "9 0.5\nxy xy\n"]);
        assert_eq!(each(Text::changed), ["10 0.5\nxy\n", "9 2.000000\nxy\n", "9 0.5\nzy\n"]);
        assert_eq!(results("1 2\n3\n4\n", Text::moved), ["1\n2 3\n4\n", "1 2\n3 4\n"]);
        assert_eq!(results("1 2", Text::moved), ["1\n2"]);
        assert!(results(" \n", Text::moved).is_empty());
    }
}
