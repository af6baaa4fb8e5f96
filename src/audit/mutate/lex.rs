//! Enough of four languages' tokens to keep mutations out of comments, strings and type arguments.

use super::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    Text,
    Symbol,
    /// An angle bracket around type arguments.
    Angle,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) class: Class,
    pub(super) text: &'a str,
    pub(super) start: usize,
    /// Part of a `#define`, and so of no statement.
    pub(super) in_macro: bool,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// Longer ones first.
const SYMBOLS: &str =
    "<<= >>= <=> ..= //= **= <= >= == != && || ++ -- += -= *= /= %= ^= &= |= << >> -> => :: .. // ** :=";
/// No list of type arguments is longer.
const LONGEST_ARGUMENTS: usize = 100;

pub(super) fn tokens(source: &str, language: Language) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut macro_end) = (Vec::new(), 0, 0);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        if let Some(length) = ignored(rest, language) {
            start += length;
            continue;
        }
        if first == '#' && language == Language::C && start >= macro_end {
            macro_end = start + directive_length(rest);
        }
        let (class, length) = if let Some(length) = text_length(rest, language) {
            (Class::Text, length)
        } else if first.is_ascii_digit() {
            (Class::Number, number_length(rest))
        } else if is_in_word(first) {
            (Class::Word, rest.find(|character| !is_in_word(character)).unwrap_or(rest.len()))
        } else {
            let long = SYMBOLS.split(' ').find(|&symbol| rest.starts_with(symbol));
            (Class::Symbol, long.map_or(first.len_utf8(), str::len))
        };
        tokens.push(Token { class, text: &rest[..length], start, in_macro: start < macro_end });
        start += length;
    }
    if language != Language::Python {
        mark_angles(&mut tokens);
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn through(text: &str, from: usize, closing: &str) -> usize {
    text[from..].find(closing).map_or(text.len(), |at| from + at + closing.len())
}

fn directive_length(text: &str) -> usize {
    text.match_indices('\n').find(|&(at, _)| !text[..at].ends_with('\\')).map_or(text.len(), |(at, _)| at)
}

/// The length of the blank, comment or directive that `text` starts with.
fn ignored(text: &str, language: Language) -> Option<usize> {
    match (text.as_bytes(), language) {
        ([blank, ..], _) if blank.is_ascii_whitespace() => Some(1),
        ([b'#', ..], Language::Python) => Some(through(text, 1, "\n")),
        (_, Language::Python) => None,
        ([b'/', b'/', ..], _) => Some(through(text, 2, "\n")),
        ([b'/', b'*', ..], _) => Some(through(text, 2, "*/")),
        ([b'#', ..], Language::Rust) => Some(through(text, 1, "]")),
        ([b'#', ..], _) if !text[1..].trim_start().starts_with("define") => Some(directive_length(text)),
        _ => None,
    }
}

/// The length of the string or character that `text` starts with.
fn text_length(text: &str, language: Language) -> Option<usize> {
    let quote = match (text.as_bytes(), language) {
        ([b'R', b'"', ..], Language::C) => {
            let tag = &text[2..text.find('(')?];
            return Some(through(text, 2, &format!("){tag}\"")));
        }
        ([b'r', b'"' | b'#', ..], Language::Rust) => {
            let hashes =
                text[1..].split_once('"').filter(|(hashes, _)| hashes.bytes().all(|it| it == b'#'))?.0;
            return Some(through(text, 2 + hashes.len(), &format!("\"{hashes}")));
        }
        ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..], Language::Python) => &text[..3],
        // A lifetime or a label.
        ([b'\'', next, ..], Language::Rust) if *next != b'\\' && text.chars().nth(2) != Some('\'') => {
            return None;
        }
        ([b'"' | b'\'', ..], _) => &text[..1],
        _ => return None,
    };
    let mut at = quote.len();
    while at < text.len() && !text.as_bytes()[at..].starts_with(quote.as_bytes()) {
        at += if text.as_bytes()[at] == b'\\' { 2 } else { 1 };
    }
    Some((at + quote.len()).min(text.len()))
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let goes_on = |at: usize| match (bytes[at - 1], bytes[at], bytes.get(at + 1)) {
        (_, b'.' | b'\'', Some(b'0'..=b'9')) | (b'e' | b'E', b'+' | b'-', Some(b'0'..=b'9')) => true,
        (_, byte, _) => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}

fn mark_angles(tokens: &mut [Token]) {
    for open in 1..tokens.len() {
        let after_name = tokens[open - 1].class == Class::Word || tokens[open - 1].text == "::";
        if tokens[open].text == "<"
            && after_name
            && let Some(length) = arguments_length(&tokens[open..])
        {
            let angles =
                tokens[open..open + length].iter_mut().filter(|it| matches!(it.text, "<" | ">" | ">>"));
            angles.for_each(|angle| angle.class = Class::Angle);
        }
    }
}

/// How many tokens there are up to the `>` that closes the first, if all could be part of a type.
fn arguments_length(tokens: &[Token]) -> Option<usize> {
    let (mut angles, mut brackets) = (0, 0u32);
    for (at, token) in tokens.iter().enumerate().take(LONGEST_ARGUMENTS) {
        match token.text {
            "<" => angles += 1,
            ">" | ">>" => angles -= token.text.len() as i32,
            "(" | "[" => brackets += 1,
            ")" | "]" => brackets = brackets.checked_sub(1)?,
            "and" | "or" => return None,
            "," | "::" | "*" | "&" | "'" => {}
            ";" if brackets > 0 => {}
            _ if matches!(token.class, Class::Word | Class::Number) => {}
            _ => return None,
        }
        if angles <= 0 {
            return (angles == 0 && brackets == 0).then_some(at + 1);
        }
    }
    None
}
