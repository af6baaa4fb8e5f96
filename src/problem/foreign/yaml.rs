//! A YAML file of a package. Authors write a number, a word or a list for the same key; all are accepted.

use std::sync::Arc;

use serde_json::Value;

use super::Package;
use crate::error::{Error, Fault, Result};
use crate::files::Blob;
use crate::text::split_words;

#[derive(Clone, Default)]
pub(in crate::problem) struct Yaml {
    file: Arc<str>,
    key: String,
    value: Value,
}

impl Yaml {
    /// A missing file is read as an empty one.
    pub(super) fn read(package: &Package, name: &str) -> Result<Self> {
        if !package.has(name) {
            return Ok(Self::default());
        }
        let Self { file, value, .. } = Self::parse(package.folder.shown(name), &package.text(name)?)?;
        Self::of(file.to_string(), value)
    }

    /// A document with any value, such as a list.
    pub(in crate::problem) fn parse(file: String, text: &str) -> Result<Self> {
        // `NO` may be the text of an answer.
        let options = serde_saphyr::options! { strict_booleans: true };
        let value = serde_saphyr::from_str_with_options::<Option<Value>>(text, options)
            .map_err(|cause| Error::problem(cause.without_snippet().to_string()).in_file(&file))?;
        Ok(Self { file: file.into(), key: String::new(), value: value.unwrap_or_default() })
    }

    /// Settings that were read from another syntax.
    pub(super) fn of(file: String, value: Value) -> Result<Self> {
        match value {
            value @ (Value::Object(_) | Value::Null) => {
                Ok(Self { file: file.into(), key: String::new(), value })
            }
            _ => Err(Error::problem("expected lines of the form `key: value`").in_file(file)),
        }
    }

    fn child(&self, key: &str, value: &Value) -> Self {
        Self { file: self.file.clone(), key: key.to_owned(), value: value.clone() }
    }

    pub(in crate::problem) fn get(&self, key: &str) -> Self {
        self.child(key, &self.value[key])
    }

    pub(in crate::problem) fn is_present(&self) -> bool {
        !self.value.is_null()
    }

    /// Whether the key is there, even without a value.
    pub(super) fn has(&self, key: &str) -> bool {
        self.value.get(key).is_some()
    }

    pub(super) fn has_value_of(&self, other: &Self) -> bool {
        self.value == other.value
    }

    pub(in crate::problem) fn is_map(&self) -> bool {
        self.value.is_object()
    }

    pub(super) fn is_list(&self) -> bool {
        self.value.is_array()
    }

    /// The value, only if it is written as a string.
    pub(super) fn as_str(&self) -> Option<&str> {
        self.value.as_str()
    }

    pub(super) fn is_true(&self) -> bool {
        let text = self.text().ok().flatten().unwrap_or_default().to_lowercase();
        ["true", "yes", "on", "1"].contains(&&*text)
    }

    /// The same value as the text of a file.
    pub(super) fn to_file(&self) -> Blob {
        Blob::new(self.value.to_string().into_bytes())
    }

    pub(in crate::problem) fn required_text(&self) -> Result<String> {
        self.text()?.ok_or_else(|| self.error("is missing"))
    }

    /// A limit that is a number in this unit, such as `ms` or `KiB`.
    pub(super) fn in_unit<T>(&self, unit: &str, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
        self.parsed(|number| parse(&format!("{number}{unit}")))
    }

    pub(in crate::problem) fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_present() { self } else { other() }
    }

    pub(super) fn key(&self) -> &str {
        &self.key
    }

    pub(super) fn entries(&self) -> Vec<Self> {
        self.value.as_object().into_iter().flatten().map(|(key, value)| self.child(key, value)).collect()
    }

    /// The items of a list. A single value counts as a list of one.
    pub(in crate::problem) fn items(&self) -> Vec<Self> {
        match &self.value {
            Value::Null => Vec::new(),
            Value::Array(items) => items.iter().map(|item| self.child(&self.key, item)).collect(),
            _ => vec![self.clone()],
        }
    }

    pub(super) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::problem(format!("`{}` {message}", self.key)).in_file(&self.file)
    }

    /// Says that an error is about this setting.
    pub(super) fn placed(&self, error: Error) -> Error {
        error.with_fault(Fault::Problem).in_file(format!("{}: {}", self.file, self.key))
    }

    pub(in crate::problem) fn text(&self) -> Result<Option<String>> {
        match &self.value {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text.clone())),
            Value::Bool(_) | Value::Number(_) => Ok(Some(self.value.to_string())),
            _ => Err(self.error("must be a single value")),
        }
    }

    pub(in crate::problem) fn parsed<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.text()?.map(|text| parse(&text).map_err(|error| self.placed(error))).transpose()
    }

    /// A number that is not negative.
    pub(super) fn number(&self) -> Result<Option<f64>> {
        let number = |text: String| text.parse().ok().filter(|number| (0.0..=1e9).contains(number));
        self.text()?
            .map(|text| number(text).ok_or_else(|| self.error("must be a number from 0 to 1e9")))
            .transpose()
    }

    /// A list of words, or one string that contains them.
    pub(super) fn words(&self) -> Result<Vec<String>> {
        if self.value.is_array() {
            return self.items().iter().filter_map(|item| item.text().transpose()).collect();
        }
        split_words(&self.text()?.unwrap_or_default())
            .ok_or_else(|| self.error("has a quotation mark that is not closed"))
    }
}
