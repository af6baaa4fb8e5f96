//! The `key=value` arguments of a recipe such as `spec n=max tree=path`.

use super::sampler::SamplerVersion;
use crate::error::{Error, Result};

/// Requests to the generator. Most keys and values are checked only when they are used with a spec.
#[derive(Clone, Debug, Default)]
pub(crate) struct Presets {
    /// The range from which the `size` of an input is chosen at random.
    pub(super) size: Option<(i64, i64)>,
    /// Whether `sum=max` was given.
    pub(super) max_sums: bool,
    pub(super) pairs: Vec<(String, String)>,
    /// The version of the sampler that reads them.
    pub(super) version: SamplerVersion,
}

impl Presets {
    /// Each word is `key=value`.
    pub(crate) fn parse(words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let pair = |word: &str| match word.split_once('=') {
            Some((key, value)) => Ok((key.to_owned(), value.to_owned())),
            None => Err(Error::tool(format!("expected KEY=VALUE, found `{word}`"))
                .help("write it without spaces, as in n=8")),
        };
        let pairs: Vec<_> = words.into_iter().map(|word| pair(word.as_ref())).collect::<Result<_>>()?;
        let mut size = None;
        for (_, value) in pairs.iter().filter(|(key, _)| key == "size") {
            let (low, high) = value.split_once("..").unwrap_or((value, value));
            size = match (low.parse(), high.parse()) {
                _ if value == "min" => Some((0, 0)),
                _ if value == "max" => Some((100, 100)),
                (Ok(low @ 0..), Ok(high @ ..=100)) if low <= high => Some((low, high)),
                _ => return Err(Error::tool(format!("`size` must be from 0 to 100, not `{value}`"))),
            };
        }
        Ok(Self {
            size,
            max_sums: pairs.iter().any(|(key, value)| key == "sum" && value == "max"),
            pairs,
            version: SamplerVersion::Two,
        })
    }

    pub(super) fn is_first_version(&self) -> bool {
        self.version == SamplerVersion::One
    }

    /// The value of a key. If the key is given twice, the later value is used.
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().rfind(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }

    /// Text for a message, such as ` with n=5 m=7`. It is empty if there are no presets.
    pub(super) fn with_clause(&self) -> String {
        let pairs: String = self.pairs.iter().map(|(key, value)| format!(" {key}={value}")).collect();
        if pairs.is_empty() { pairs } else { format!(" with{pairs}") }
    }
}
