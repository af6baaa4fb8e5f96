//! Decides which tokens and lines a diff treats as equal.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use crate::check::{Layout, Standard, Values};
use crate::text::{BYTE_ORDER_MARK, Real, Separators};

/// Which items may be in any order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unordered {
    Nothing,
    TokensOfALine,
    Lines,
    Tokens,
}

#[derive(Clone, Copy)]
pub(super) struct Equality {
    values: Values,
    separators: Separators,
    tolerance: Option<f64>,
    pub(super) layout: Layout,
    pub(super) unordered: Unordered,
    /// Whether the bytes that end a line are part of it.
    pub(super) line_ends_count: bool,
    /// Whether a byte-order mark is skipped in the expected and in the actual output.
    skips_mark: [bool; 2],
}

impl Equality {
    pub(super) fn of(checker: Option<&Standard>) -> Self {
        let standard = checker.unwrap_or(&Standard::Exact);
        let sequence = standard.sequence();
        Self {
            values: sequence.values,
            separators: sequence.separators,
            tolerance: standard.tolerance(),
            layout: sequence.layout,
            unordered: match standard {
                Standard::SetPerLine => Unordered::TokensOfALine,
                Standard::UnorderedLines => Unordered::Lines,
                Standard::Uncmp => Unordered::Tokens,
                _ => Unordered::Nothing,
            },
            line_ends_count: sequence.layout == Layout::Exact
                && matches!(checker, None | Some(Standard::Kattis(_))),
            skips_mark: checker.map_or([false; 2], Standard::skips_byte_order_mark),
        }
    }

    /// The expected and the actual output, without the parts at their start and end that the checker ignores.
    pub(super) fn trim(self, texts: [&[u8]; 2]) -> [&[u8]; 2] {
        [0, 1].map(|side| {
            let text = texts[side];
            let text = text.strip_prefix(BYTE_ORDER_MARK).filter(|_| self.skips_mark[side]).unwrap_or(text);
            if self.line_ends_count {
                return text;
            }
            let Some(last) = text.iter().rposition(|&byte| !self.separates(byte)) else { return &[][..] };
            memchr::memchr(b'\n', &text[last..]).map_or(text, |end| &text[..=last + end])
        })
    }

    pub(super) fn skips_blank_lines(self) -> bool {
        self.layout == Layout::Free || self.unordered != Unordered::Nothing
    }

    pub(super) fn separates(self, byte: u8) -> bool {
        self.separators.contains(byte)
    }

    pub(super) fn tokens(self, text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
        text.split(move |&byte| self.separates(byte)).filter(|token| !token.is_empty())
    }

    /// The parts of a line that are compared: its tokens and, if whitespace must match, each byte between
    /// them.
    pub(super) fn atoms(self, text: &[u8]) -> impl Iterator<Item = Range<usize>> + Clone {
        let mut at = 0;
        std::iter::from_fn(move || {
            if self.layout != Layout::Exact {
                at += text[at..].iter().position(|&byte| !self.separates(byte))?;
            }
            let start = at;
            at += text[at..]
                .iter()
                .position(|&byte| self.separates(byte))
                .map_or(text.len() - at, |end| end.max(1));
            (at > start).then_some(start..at)
        })
    }

    pub(super) fn same_token(self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual || self.values.agree(actual, expected)
    }

    pub(super) fn same_line(self, expected: &[u8], actual: &[u8]) -> bool {
        if expected == actual {
            return true;
        }
        if self.unordered == Unordered::TokensOfALine {
            return self.line_key(expected) == self.line_key(actual);
        }
        let mut atoms = self.atoms(actual);
        let mut matched = |wanted: Range<usize>| {
            atoms.next().is_some_and(|atom| self.same_token(&expected[wanted], &actual[atom]))
        };
        self.atoms(expected).all(&mut matched) && atoms.next().is_none()
    }

    /// A hash for aligning tokens. With a tolerance, matching numbers usually, but not always, get the same
    /// hash.
    pub(super) fn token_key(self, token: &[u8]) -> u64 {
        let number = self.tolerance.and_then(|tolerance| Some((tolerance, Real::parse(token)?.value())));
        match number {
            Some((tolerance, value)) => {
                // Like a tolerance, the step is absolute near zero and relative far from zero.
                let step = (value.asinh() / (tolerance * 100.0).clamp(1e-13, 0.1)).round() as i64;
                hash(&step.to_le_bytes())
            }
            None if self.values.ignore_case() => hash(&token.to_ascii_lowercase()),
            None => hash(token),
        }
    }

    pub(super) fn line_key(self, line: &[u8]) -> u64 {
        let multiplier = if self.unordered == Unordered::TokensOfALine { 1 } else { 0x9e37_79b9_7f4a_7c15 };
        self.tokens(line)
            .fold(0u64, |key, token| key.wrapping_mul(multiplier).wrapping_add(self.token_key(token)))
    }
}

pub(super) fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
