//! The kind of an answer, such as "Yes", "-1" or "positive". Tests are weak if one kind of answer is missing.

use std::collections::BTreeSet;

use crate::text::printable;

/// The kind is judged by this many tokens.
const MAX_TOKENS: usize = 2000;
const MAX_WORDS: usize = 3;

pub(crate) struct Answer {
    /// The kinds of its tokens, in alphabetical order.
    pub(crate) kind: String,
    pub(crate) tokens: usize,
    /// Its first few integers.
    pub(crate) numbers: Vec<i64>,
    /// Its smallest and its largest number.
    pub(crate) extremes: Option<(f64, f64)>,
}

impl Answer {
    /// A word is a kind of its own if the solution's source has it. Any other word is just text.
    pub(crate) fn of(output: &[u8], source: Option<&str>) -> Self {
        let output = String::from_utf8_lossy(&output[..output.len().min(64 * MAX_TOKENS)]);
        let mut answer = Self { kind: String::new(), tokens: 0, numbers: Vec::new(), extremes: None };
        let (mut kinds, mut words) = (BTreeSet::new(), BTreeSet::new());
        for token in output.split_ascii_whitespace().take(MAX_TOKENS) {
            answer.tokens += 1;
            answer.numbers.extend(token.parse::<i64>().ok().filter(|_| answer.numbers.len() < 4));
            let Some(number) = token.parse::<f64>().ok().filter(|number| number.is_finite()) else {
                words.insert(token);
                continue;
            };
            let (least, most) = answer.extremes.unwrap_or((number, number));
            answer.extremes = Some((least.min(number), most.max(number)));
            kinds.insert(match number {
                -1.0 => "-1",
                0.0 => "0",
                ..0.0 => "negative",
                _ => "positive",
            });
        }
        let is_label = |word: &str| match source {
            Some(source) => has_word(source, word),
            None => word.len() <= 12 && word.starts_with(|first: char| first.is_ascii_alphabetic()),
        };
        let is_text = words.len() > MAX_WORDS;
        kinds.extend(words.into_iter().map(|word| if !is_text && is_label(word) { word } else { "text" }));
        answer.kind = if kinds.is_empty() {
            "empty".to_owned()
        } else {
            printable(Vec::from_iter(kinds).join(", ").as_bytes())
        };
        answer
    }
}

/// Whether the word is at the start or the end of a string in the source.
fn has_word(source: &str, word: &str) -> bool {
    source.match_indices(word).any(|(at, _)| {
        let (before, after) = (&source[..at], &source[at + word.len()..]);
        let (is_first, is_last) = (before.ends_with(['"', '\'']), after.starts_with(['"', '\'', '\\']));
        (is_first && is_last)
            || (word.len() > 1 && (is_first && after.starts_with(' ') || is_last && before.ends_with(' ')))
    })
}
