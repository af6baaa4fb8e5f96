//! The input language: one description of an input, from which all else is derived.

mod case;
mod constraints;
mod coverage;
mod cpp;
mod document;
mod expr;
mod generate;
mod interval;
mod model;
mod notation;
mod parse;
mod prime;
mod read;
mod shrink;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use case::Case;
pub(crate) use coverage::{Coverage, Gap};
pub(crate) use document::Document;
use expr::narrow;
pub(crate) use generate::{Presets, SamplerVersion};
use model::{Kind, Model};

use crate::check::Reader;
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::text::Scanner;

/// A problem's input format and limits, as written in `input.spec`.
///
/// ```
/// let spec = cairn::Spec::parse("T: 1..10\ncases T { a b: 1..100 }")?;
/// assert_eq!(spec.bounds("a"), Some(1..=100));
///
/// let mut files = cairn::Files::new(&b"2\n1 2\n30 40\n"[..], &b""[..], &b""[..]);
/// let mut sums = Vec::new();
/// spec.each_case(&mut files.input, |case| {
///     sums.push(case.int("a")? + case.int("b")?);
///     Ok::<(), cairn::Error>(())
/// })?;
/// assert_eq!(sums, [3, 70]);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Spec {
    model: Arc<Model>,
    sampler: SamplerVersion,
}

impl Spec {
    /// Parses the text of a spec. An error points at the place.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self { model: Arc::new(parse::parse(text, BTreeMap::new())?), sampler: SamplerVersion::One })
    }

    /// The same spec, which generates its inputs with this version of the sampler.
    pub(crate) fn with_sampler(&self, sampler: SamplerVersion) -> Self {
        Self { model: Arc::clone(&self.model), sampler }
    }

    /// The same spec with other values for some of its constants.
    pub(crate) fn with_constants(&self, constants: &BTreeMap<String, i64>) -> Result<Self> {
        if let Some(name) = constants.keys().find(|name| !self.model.constants.contains_key(*name)) {
            let error = Error::problem(format!("the spec has no constant `{name}`"));
            return Err(error
                .help(format!("declare it with `const {name} = …`"))
                .suggest(name, self.model.constants.keys()));
        }
        let mut overrides = self.model.overrides.clone();
        overrides.extend(constants.clone());
        Ok(Self { model: Arc::new(parse::parse(&self.model.text, overrides)?), sampler: self.sampler })
    }

    /// A hash of the text, the constants and the sampler version, for cache keys.
    pub(crate) fn digest(&self) -> Digest {
        let constants = self.model.constants.iter().map(|(name, value)| format!("{name}={value}"));
        Digest::of_parts(
            [self.model.text.clone(), format!("{:?}", self.sampler)].into_iter().chain(constants),
        )
    }

    /// The widest range of an integer, or of an array's elements; `None` for any other name.
    pub fn bounds(&self, name: &str) -> Option<RangeInclusive<i64>> {
        let variables = self.model.named(name).map(|slot| &self.model.variables[slot]);
        let ranges =
            variables.filter(|variable| variable.kind == Kind::Integer).map(|variable| variable.widest);
        let (low, high) =
            ranges.map(|range| (range.low, range.high)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(narrow(low)..=narrow(high))
    }

    /// How many cases a file may hold; `None` if the spec has no `cases`.
    pub fn case_bounds(&self) -> Option<RangeInclusive<i64>> {
        let range = self.model.variables[self.model.cases()?.count].widest;
        Some(narrow(range.low.max(0))..=narrow(range.high))
    }

    /// Reads the rest of `input` and visits its cases one at a time, until the first error.
    ///
    /// It takes any white space, any number of cases and a missing terminator, and checks every
    /// value. Without `cases` the whole input is one case.
    pub fn each_case<E: From<Error>>(
        &self,
        input: &mut Reader,
        visit: impl FnMut(&Case) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut visitor = case::Visitor::new(self, visit);
        let outcome = read::walk::<_, false>(&self.model, input.started(), &mut visitor);
        visitor.refusal.map_or(outcome.map(drop).map_err(E::from), Err)
    }

    /// Checks an input strictly, in bounded memory, and counts its cases.
    pub(crate) fn validate(&self, input: impl Read, coverage: Option<&mut Coverage>) -> Result<usize> {
        let mut scanner = Scanner::new(input);
        let Some(coverage) = coverage else {
            return read::walk::<_, true>(&self.model, &mut scanner, &mut ());
        };
        // An invalid input reaches nothing.
        let mut reached = Coverage::new(self);
        let cases = read::walk::<_, true>(&self.model, &mut scanner, &mut reached)?;
        coverage.merge(reached);
        Ok(cases)
    }
}
