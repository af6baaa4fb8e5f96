//! The content of `problem.toml`, as one type that is both read and written. Each key is one field.
//!
//! A key that is `None` is not written. A value is `Spanned` if the reader may report an error at it.

mod deserialize;

use std::collections::BTreeMap;
use std::time::Duration;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Spanned;

pub(crate) use deserialize::{Amount, AnyText, Number};

use super::pieces::Piece;
use super::{Scoring, TestOptions};
use crate::check::Dialect;
use crate::error::{Error, Result};
use crate::spec::SamplerVersion;

/// The sampler version of each format, from format 1 on. It is the only difference between them.
const SAMPLERS: [SamplerVersion; 2] = [SamplerVersion::One, SamplerVersion::Two];
pub(crate) const NEWEST_FORMAT: i64 = SAMPLERS.len() as i64;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) format: i64,
    pub(crate) title: Option<String>,
    pub(crate) titles: Option<BTreeMap<String, String>>,
    pub(crate) source: Option<String>,
    pub(crate) kind: Option<Spanned<String>>,
    pub(crate) passes: Option<Spanned<i64>>,
    pub(crate) input_file: Option<Spanned<String>>,
    pub(crate) output_file: Option<Spanned<String>>,
    pub(crate) standard_streams: Option<bool>,
    pub(crate) scoring: Option<Spanned<Scoring>>,
    pub(crate) time_limit: Option<Spanned<Amount>>,
    pub(crate) memory_limit: Option<Spanned<Amount>>,
    pub(crate) output_limit: Option<Spanned<Amount>>,
    pub(crate) seed: Option<Amount>,
    pub(crate) normalize: Option<bool>,
    pub(crate) reference: Option<Spanned<String>>,
    #[serde(rename = "answers_stand")]
    pub(crate) trust_answers: Option<bool>,
    pub(crate) checker: Option<Spanned<String>>,
    pub(crate) checker_protocol: ProtocolKey,
    pub(crate) checker_dialect: Option<Dialect>,
    pub(crate) interactor: Option<Spanned<String>>,
    pub(crate) interactor_protocol: ProtocolKey,
    pub(crate) validator: Option<Vec<Spanned<String>>>,
    pub(crate) validator_protocol: ProtocolKey,
    pub(crate) solution_name: Option<Spanned<String>>,
    /// The files and folders of each language.
    pub(crate) graders: Option<IndexMap<String, Vec<Spanned<String>>>>,
    pub(crate) groups: Option<IndexMap<String, Spanned<GroupTable>>>,
    pub(crate) submissions: Option<IndexMap<String, Spanned<SubmissionTable>>>,
    pub(crate) tests: Option<Vec<Spanned<TestTable>>>,
}

/// A protocol is ignored if there is no such program, and then it may have any value.
pub(crate) type ProtocolKey = Option<Spanned<AnyText>>;

/// A `[groups.NAME]` table.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct GroupTable {
    pub(crate) points: Option<Number>,
    pub(crate) scoring: Option<Scoring>,
    pub(crate) requires: Option<Vec<Spanned<String>>>,
    pub(crate) time_limit: Option<Spanned<Amount>>,
    pub(crate) memory_limit: Option<Spanned<Amount>>,
    pub(crate) constants: Option<Spanned<BTreeMap<String, i64>>>,
    pub(crate) description: Option<String>,
    pub(crate) descriptions: Option<BTreeMap<String, String>>,
}

/// A `[submissions."NAME"]` table.
#[derive(Serialize, Deserialize)]
pub(crate) struct SubmissionTable {
    pub(crate) verdicts: Option<Spanned<Vec<String>>>,
    pub(crate) score: Option<Number>,
}

/// A `[[tests]]` table.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TestTable {
    pub(crate) name: Option<Spanned<String>>,
    pub(crate) generator: Option<Spanned<String>>,
    pub(crate) count: Option<Spanned<i64>>,
    /// The seed of this generator, in place of the problem's.
    pub(crate) seed: Option<Spanned<Amount>>,
    /// A file with more tables, which replace this one.
    pub(crate) plan: Option<Spanned<String>>,
    pub(crate) file: Option<Spanned<String>>,
    pub(crate) answer: Option<Spanned<String>>,
    /// The texts that replace the files `file` and `answer`.
    pub(crate) input: Option<Spanned<String>>,
    pub(crate) output: Option<Spanned<String>>,
    /// A long input as texts that are repeated.
    pub(crate) pieces: Option<Spanned<Vec<Piece>>>,
    pub(crate) sample: Option<bool>,
    pub(crate) group: Option<Spanned<String>>,
    pub(crate) weight: Option<Number>,
    pub(super) time_limit: Option<Spanned<Amount>>,
    pub(super) memory_limit: Option<Spanned<Amount>>,
    pub(super) output_name: Option<Spanned<String>>,
    checker_flags: Option<Vec<Amount>>,
    validator_flags: Option<Vec<Amount>>,
    checker_points: Option<Number>,
}

/// The content of a file that `plan` names.
#[derive(Deserialize)]
pub(super) struct PlanFile {
    pub(super) tests: Option<Vec<Spanned<TestTable>>>,
    /// The inputs that are not tests, because an accepted solution failed on them.
    pub(super) left_out: Option<Vec<Spanned<TestTable>>>,
}

impl PlanFile {
    pub(super) fn parse(text: &str) -> Result<Self> {
        deserialize::read(text, "", &deserialize::parse(text)?)
    }
}

/// Checks `format` first, because a newer format may have keys and values that are unknown here.
pub(super) fn parse_with_format<T: DeserializeOwned>(text: &str) -> Result<T> {
    let document = deserialize::parse(text)?;
    let format = document.get_ref().get("format");
    let format = format.ok_or_else(|| missing("format", NEWEST_FORMAT).at_offset(text, 0))?;
    let format: Spanned<i64> = deserialize::read(text, "format", format)?;
    if !(1..=NEWEST_FORMAT).contains(format.get_ref()) {
        let message = format!("format {format} is not supported; this Cairn reads 1 to {NEWEST_FORMAT}");
        let error = Error::problem(message).at_offset(text, format.span().start);
        return Err(error.help("install a newer Cairn"));
    }
    deserialize::read(text, "", &document)
}

impl Settings {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        parse_with_format(text)
    }

    pub(super) fn sampler(&self) -> SamplerVersion {
        SAMPLERS[self.format as usize - 1]
    }
}

impl TestTable {
    /// The table of a test whose input is a file.
    pub(crate) fn stored(name: &str, file: &str, group: Option<&str>, options: &TestOptions) -> Self {
        Self { file: Some(spanned(file)), ..Self::without_input(name, group, options) }
    }

    pub(crate) fn of_plan(name: &str, file: &str) -> Self {
        Self { name: Some(spanned(name)), plan: Some(spanned(file)), ..Self::default() }
    }

    pub(crate) fn without_input(name: &str, group: Option<&str>, options: &TestOptions) -> Self {
        let TestOptions { checker_flags, validator_flags, checker_points, limits, output_name } = options;
        let amounts = |flags: &[String]| unless_empty(flags.iter().cloned().map(Amount));
        Self {
            name: Some(spanned(name)),
            group: group.map(spanned),
            time_limit: limits.time().map(time_amount),
            memory_limit: limits.memory_limit_bytes.map(size_amount),
            output_name: output_name.as_ref().map(spanned),
            checker_flags: amounts(checker_flags),
            validator_flags: amounts(validator_flags),
            checker_points: checker_points.map(Number),
            ..Self::default()
        }
    }

    /// The options whose values cannot be wrong.
    pub(super) fn options(&self) -> TestOptions {
        let words = |flags: &Option<Vec<Amount>>| flags.iter().flatten().map(|flag| flag.0.clone()).collect();
        TestOptions {
            checker_flags: words(&self.checker_flags),
            validator_flags: words(&self.validator_flags),
            checker_points: self.checker_points.map(|points| points.0),
            ..TestOptions::default()
        }
    }

    /// The table with its `[[tests]]` heading, to append to a file.
    pub(crate) fn to_toml(&self) -> Result<String> {
        to_toml(&BTreeMap::from([("tests", [self])]))
    }
}

pub(crate) fn to_toml(value: &impl Serialize) -> Result<String> {
    toml::to_string(value).map_err(|cause| Error::tool(format!("cannot write the settings: {cause}")))
}

/// A value that will be written, and so has no position yet.
pub(crate) fn spanned<T>(value: impl Into<T>) -> Spanned<T> {
    Spanned::new(0..0, value.into())
}

pub(crate) fn time_amount(time: Duration) -> Spanned<Amount> {
    spanned(Amount(format!("{}ms", time.as_millis())))
}

pub(crate) fn size_amount(bytes: u64) -> Spanned<Amount> {
    let (count, unit) = if bytes.is_multiple_of(1 << 20) { (bytes >> 20, "MiB") } else { (bytes, "B") };
    spanned(Amount(format!("{count}{unit}")))
}

/// A list or a table that will be written, or `None` if it would be empty.
pub(crate) fn unless_empty<T, C: FromIterator<T>>(items: impl IntoIterator<Item = T>) -> Option<C> {
    let mut items = items.into_iter().peekable();
    items.peek().is_some().then(|| items.collect())
}

pub(super) fn missing(key: &str, example: impl std::fmt::Display) -> Error {
    Error::problem(format!("`{key}` is missing")).help(format!("add a line such as: {key} = {example}"))
}
