//! The input of a generator: its `key=value` arguments and a seeded random source.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::random::Random;

/// One call of a generator. Each read has a name and a range, so a mistake in a recipe gets a clear error.
///
/// ```
/// let mut request = cairn::Request::new(&["n=max", "shape=path"], cairn::Random::new("seed"));
/// assert_eq!(request.int("n", 1..=100)?, Some(100));
/// assert_eq!(request.range("weight", 1..=9)?, 1..=9);
/// assert_eq!(request.word("shape", &["star", "path"])?, "path");
/// request.finish()?;
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Request {
    /// The random source, with a seed for this call only.
    pub random: Random,
    pairs: Vec<(String, String)>,
    asked: BTreeSet<String>,
}

impl Request {
    /// Creates a request from a generator's arguments. It skips words without `=`, such as a seed.
    pub fn new(words: &[impl AsRef<str>], random: Random) -> Self {
        let pairs = words.iter().filter_map(|word| word.as_ref().split_once('='));
        let pairs = pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Self { random, pairs, asked: BTreeSet::new() }
    }

    /// The value of `key` as text. If the key is given twice, the later value is used.
    pub fn text(&mut self, key: &str) -> Option<&str> {
        self.asked.insert(key.to_owned());
        self.pairs.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The part of `limits` that `key` selects with a value such as `5`, `2e5`, `min`, `max` or `2..max`. If
    /// the key is not given, it returns `limits`.
    pub fn range(&mut self, key: &str, limits: RangeInclusive<i64>) -> Result<RangeInclusive<i64>> {
        let Some(text) = self.text(key) else { return Ok(limits) };
        let end = |text: &str| {
            let value = match (text, text.split_once('e')) {
                ("min", _) => *limits.start(),
                ("max", _) => *limits.end(),
                (_, None) => text.parse().ok()?,
                (_, Some((digits, zeros))) => {
                    10i64.checked_pow(zeros.parse().ok()?)?.checked_mul(digits.parse().ok()?)?
                }
            };
            limits.contains(&value).then_some(value)
        };
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        match (end(low), end(high)) {
            (Some(low), Some(high)) if low <= high => Ok(low..=high),
            _ => {
                Err(Error::new(format!("`{key}={text}` is not within {}..{}", limits.start(), limits.end()))
                    .help(format!("give a number, a range such as {key}=min..max, `min` or `max`")))
            }
        }
    }

    /// The integer that `key` gives. If it gives a range, the integer is chosen uniformly at random from it.
    pub fn int(&mut self, key: &str, limits: RangeInclusive<i64>) -> Result<Option<i64>> {
        let range = self.range(key, limits)?;
        Ok(self.text(key).is_some().then(|| self.random.int(range)))
    }

    /// The item of `choices` that `key` names, or the first item if the key is not given.
    pub fn word<'a>(&mut self, key: &str, choices: &[&'a str]) -> Result<&'a str> {
        let text = self.text(key);
        let chosen = choices.iter().find(|&&choice| text.is_none_or(|text| text == choice));
        let text = text.unwrap_or_default();
        chosen
            .copied()
            .ok_or_else(|| Error::new(format!("`{key}` cannot be `{text}`")).suggest(text, choices))
    }

    /// Fails if there is a key that was never read, because it is probably mistyped.
    pub fn finish(&self) -> Result<()> {
        match self.pairs.iter().find(|(key, _)| !self.asked.contains(key)) {
            Some((key, _)) => {
                Err(Error::new(format!("this generator has no key `{key}`")).suggest(key, &self.asked))
            }
            None => Ok(()),
        }
    }
}
