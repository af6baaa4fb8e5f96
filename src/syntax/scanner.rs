//! Splits source code into tokens, and skips its comments.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Syntax {
    /// C or C++.
    C,
    Rust,
    Python,
    Java,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    /// A string or a character.
    Text,
    Symbol,
    /// An angle bracket around type arguments. The scanner itself reports it as a symbol.
    Angle,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CodeToken<'a> {
    pub(crate) kind: TokenKind,
    pub(crate) text: &'a str,
    pub(crate) start: usize,
    /// It is the first token of its line. A line break after `\` or in a block comment does not count.
    pub(crate) starts_line: bool,
    /// It is part of a preprocessor directive.
    pub(crate) in_directive: bool,
}

impl<'a> CodeToken<'a> {
    /// The text between the quotes of a string. Escape sequences are not replaced.
    pub(crate) fn content(&self) -> Option<&'a str> {
        let quotes = ['"', '\''];
        let (_, rest) = self.text.split_once(quotes).filter(|_| self.kind == TokenKind::Text)?;
        Some(rest.trim_end_matches('#').trim_matches(quotes))
    }

    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The symbols of more than one character. Longer ones come first.
#[rustfmt::skip]
const SYMBOLS: [&str; 31] = [
    "<<=", ">>=", "<=>", "..=", "//=", "**=", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=",
    "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>", "->", "=>", "::", "..", "//", "**", ":=",
];

/// The index of the bracket that closes the one at `open`.
pub(crate) fn closing(tokens: &[CodeToken], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|&at| {
        match tokens[at].text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

pub(crate) fn tokens(source: &str, syntax: Syntax) -> Vec<CodeToken<'_>> {
    let (mut tokens, mut start, mut starts_line, mut in_directive) = (Vec::new(), 0, true, false);
    while start < source.len() {
        let rest = &source[start..];
        if let Some(length) = blank_length(rest, syntax) {
            starts_line |= rest.starts_with('\n')
                && tokens.last().is_none_or(|last: &CodeToken| (last.text, last.end()) != ("\\", start));
            start += length;
            continue;
        }
        let (kind, length) = next_token(rest, syntax);
        in_directive = (in_directive && !starts_line) || (syntax == Syntax::C && rest.starts_with('#'));
        tokens.push(CodeToken { kind, text: &rest[..length], start, starts_line, in_directive });
        (start, starts_line) = (start + length, false);
    }
    tokens
}

/// The length of the whitespace or comment that `text` starts with.
fn blank_length(text: &str, syntax: Syntax) -> Option<usize> {
    let line = || text.find('\n').unwrap_or(text.len());
    Some(match (text.as_bytes(), syntax) {
        ([blank, ..], _) if blank.is_ascii_whitespace() => 1,
        ([b'#', ..], Syntax::Python) => line(),
        (_, Syntax::Python) => return None,
        ([b'/', b'/', ..], _) => line(),
        ([b'/', b'*', ..], Syntax::Rust) => nested_comment_length(text.as_bytes()),
        ([b'/', b'*', ..], _) => end_of("*/", text, 2),
        _ => return None,
    })
}

/// The offset after the line break that follows the last token of a line of C, which ends at `at`.
pub(super) fn end_of_line(source: &str, mut at: usize) -> usize {
    while !source[at..].starts_with('\n')
        && let Some(length) = blank_length(&source[at..], Syntax::C)
    {
        at += length;
    }
    end_of("\n", source, at)
}

fn nested_comment_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        (at, depth) = match text[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

/// The offset after the first `closing` at or after `from`, or else the end of the text.
pub(super) fn end_of(closing: &str, text: &str, from: usize) -> usize {
    text[from..].find(closing).map_or(text.len(), |at| from + at + closing.len())
}

fn next_token(text: &str, syntax: Syntax) -> (TokenKind, usize) {
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_' || (it == '$' && syntax == Syntax::Java);
    let word = text.find(|character| !is_in_word(character)).unwrap_or(text.len());
    if let Some(length) = raw_string_length(text, word, syntax).or_else(|| string_length(text, syntax)) {
        (TokenKind::Text, length)
    } else if text.starts_with(|first: char| first.is_ascii_digit()) {
        (TokenKind::Number, number_length(text.as_bytes()))
    } else if word > 0 {
        (TokenKind::Word, word)
    } else {
        let symbol = SYMBOLS.iter().find(|&symbol| text.starts_with(symbol));
        (TokenKind::Symbol, symbol.map_or(text.ceil_char_boundary(1), |symbol| symbol.len()))
    }
}

/// `prefix` is the length of the word that `text` starts with.
fn raw_string_length(text: &str, prefix: usize, syntax: Syntax) -> Option<usize> {
    let rest = &text[prefix..];
    let closing = match (&text[..prefix], syntax) {
        ("R" | "LR" | "uR" | "UR" | "u8R", Syntax::C) => {
            // The tag has at most 16 characters.
            let (tag, _) = rest[..rest.floor_char_boundary(18)].strip_prefix('"')?.split_once('(')?;
            format!("){tag}\"")
        }
        ("r" | "br" | "cr", Syntax::Rust) => {
            let hashes = rest.len() - 1 - rest.trim_start_matches('#').strip_prefix('"')?.len();
            format!("\"{}", &rest[..hashes])
        }
        _ => return None,
    };
    // The opening delimiter is as long as the closing one.
    Some(end_of(&closing, text, prefix + closing.len()))
}

/// The length of the string or character that `text` starts with.
fn string_length(text: &str, syntax: Syntax) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = match (bytes, syntax) {
        ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..], Syntax::Python | Syntax::Java) => &bytes[..3],
        // This is a lifetime or a label.
        ([b'\'', next, ..], Syntax::Rust) if *next != b'\\' && text.chars().nth(2) != Some('\'') => {
            return None;
        }
        ([b'"' | b'\'', ..], _) => &bytes[..1],
        _ => return None,
    };
    let mut at = quote.len();
    while at < bytes.len() && !bytes[at..].starts_with(quote) {
        // An unmatched quote, as in `#error don't`, must not hide the following lines.
        if bytes[at] == b'\n' && quote.len() == 1 && syntax != Syntax::Rust {
            return Some(at);
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some((at + quote.len()).min(bytes.len()))
}

fn number_length(bytes: &[u8]) -> usize {
    let continues = |at: usize| match (bytes[at - 1], bytes[at], bytes.get(at + 1)) {
        (_, b'.' | b'\'', Some(b'0'..=b'9')) | (b'e' | b'E', b'+' | b'-', Some(b'0'..=b'9')) => true,
        (_, byte, _) => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}
