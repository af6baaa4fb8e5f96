//! `problem.toml` as tables of values that remember their place, so that every error has a caret.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Fault, Result};

pub(super) const TOP_KEYS: &[&str] = &[
    "format",
    "title",
    "titles",
    "source",
    "kind",
    "time_limit",
    "memory_limit",
    "output_limit",
    "reference",
    "answers_stand",
    "checker",
    "validator",
    "interactor",
    "checker_protocol",
    "validator_protocol",
    "interactor_protocol",
    "tests",
    "groups",
    "submissions",
];

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    text: &'a str,
    offset: usize,
    entries: &'a DeTable<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    text: &'a str,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

pub(super) fn parse(text: &str) -> Result<Spanned<DeTable<'_>>> {
    DeTable::parse(text).map_err(|cause| {
        let Range { start, .. } = cause.span().unwrap_or(0..0);
        let error = Error::problem(cause.message()).at_offset(text, start);
        let line =
            text.lines().nth(error.position().map_or(0, |at| at.line as usize - 1)).unwrap_or_default();
        if line.contains(['“', '”', '＝', '\u{a0}', '\u{3000}']) {
            error.help("this line has typographic quotes, signs or spaces; type plain ones")
        } else if line.contains('\\') {
            error.help("write paths with /")
        } else {
            error.help("each line is `key = value`, with text in double quotes")
        }
    })
}

impl<'a> Table<'a> {
    pub(super) fn root(text: &'a str, entries: &'a Spanned<DeTable<'a>>) -> Self {
        Self { text, offset: 0, entries: entries.get_ref() }
    }

    /// Refuses any key but these.
    pub(super) fn only(self, known: &[&str]) -> Result<Self> {
        let unknown = self.entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        match unknown.min_by_key(|key| key.span().start) {
            Some(key) => {
                let (name, offset) = (key.get_ref().as_ref(), key.span().start);
                let error = Error::problem(format!("unknown key `{name}`")).at_offset(self.text, offset);
                // A line added at the end of the file falls into the last table.
                Err(match TOP_KEYS.contains(&name) {
                    true => error.help("move it above the first [table] or [[tests]] heading"),
                    false => error.suggest(name, known),
                })
            }
            None => Ok(self),
        }
    }

    pub(super) fn get(self, key: &str) -> Option<Value<'a>> {
        self.values().into_iter().find(|value| value.key == key)
    }

    /// The value of `key`, read by `read`, if it is there.
    pub(super) fn optional<T>(
        self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(|value| value.within(|| read(value))).transpose()
    }

    pub(super) fn required(self, key: &str, example: &str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| {
            self.error(format!("`{key}` is missing")).help(format!("add a line such as: {key} = {example}"))
        })
    }

    /// In the order of the file.
    pub(super) fn values(self) -> Vec<Value<'a>> {
        let mut values: Vec<_> = self
            .entries
            .iter()
            .map(|(key, value)| Value { text: self.text, key: key.get_ref(), value })
            .collect();
        values.sort_by_key(|value| value.value.span().start);
        values
    }

    pub(super) fn error(self, message: impl Into<String>) -> Error {
        Error::problem(message).at_offset(self.text, self.offset)
    }
}

impl<'a> Value<'a> {
    pub(super) fn key(self) -> &'a str {
        self.key
    }

    pub(super) fn error(self, message: impl Into<String>) -> Error {
        Error::problem(message).at_offset(self.text, self.value.span().start)
    }

    /// Points an error that has no place of its own at this value.
    pub(super) fn within<T>(self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        read().map_err(|error| match error.position() {
            Some(_) => error,
            None => error.blame(Fault::Problem).at_offset(self.text, self.value.span().start),
        })
    }

    fn expected(self, what: &str) -> Error {
        self.error(format!("`{}` must be {what}", self.key))
    }

    pub(super) fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in double quotes"))
    }

    pub(super) fn boolean(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// Text, or a bare number as it is written.
    pub(super) fn amount(self) -> Result<&'a str> {
        match self.value.get_ref() {
            DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str()),
            DeValue::Float(number) => Ok(number.as_str()),
            _ => self.text(),
        }
    }

    /// A number that is not negative.
    pub(super) fn number(self) -> Result<f64> {
        let number = self.amount().ok().and_then(|text| text.parse().ok());
        number
            .filter(|number| (0.0..=1e9).contains(number))
            .ok_or_else(|| self.expected("a number from 0 to 1e9"))
    }

    /// A whole number, which may be written as `2e5`.
    pub(super) fn integer(self) -> Result<i64> {
        let text = self.amount().unwrap_or_default();
        let exact = |real: f64| (real.fract() == 0.0 && real.abs() <= 1e18).then_some(real as i64);
        text.parse().ok().or_else(|| exact(text.parse().ok()?)).ok_or_else(|| self.expected("a whole number"))
    }

    pub(super) fn table(self) -> Result<Table<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(Table { text: self.text, offset: self.value.span().start, entries })
    }

    /// The items of a list. A single value counts as a list of one.
    pub(super) fn items(self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(items) => items.iter().map(|value| Self { value, ..self }).collect(),
            None => vec![self],
        }
    }
}
