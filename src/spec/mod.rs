//! The spec language. One description of an input gives its validator, generator, shrinker and constraints.
//! A description of the output gives its checker.
//!
//! `parse` turns the text into a `model`, and the other modules work on that model. Each rule, such as
//! `distinct`, is one file in `rules`. Each shape, such as `tree=path`, is an entry in `shapes`.

mod case;
mod components;
mod constraints;
mod coverage;
mod cpp;
mod explain;
mod expr;
mod generate;
#[cfg(feature = "cli")]
mod input;
mod interval;
mod lint;
mod model;
mod notation;
mod output;
mod parse;
mod presets;
mod primality;
mod read;
mod recipes;
mod rules;
mod sampler;
mod shapes;
#[cfg(feature = "cli")]
mod shrink;
#[cfg(feature = "cli")]
pub(crate) mod sketch;
#[cfg(test)]
#[cfg(feature = "cli")]
mod tests;
mod token;

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use case::Case;
pub(crate) use coverage::{Coverage, Unreached};
use expr::narrow;
pub(crate) use generate::ShapeNote;
#[cfg(feature = "cli")]
pub(crate) use input::{Input, document::Document};
use model::{Kind, Model};
pub(crate) use output::OutputSpec;
pub(crate) use presets::Presets;
use read::read_input;
pub(crate) use recipes::{PresetList, Vocabulary};
use rules::RULES;
pub(crate) use sampler::SamplerVersion;

use crate::check::Reader;
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::random::Random;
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
    /// Parses the text of a spec. An error gives the line and the column.
    pub fn parse(text: &str) -> Result<Self> {
        let model = parse::parse(text, BTreeMap::new(), RULES)?;
        Ok(Self { model: Arc::new(model), sampler: SamplerVersion::One })
    }

    /// The same spec, which generates its inputs with this version of the sampler.
    pub(crate) fn with_sampler(&self, sampler: SamplerVersion) -> Self {
        Self { model: Arc::clone(&self.model), sampler }
    }

    /// The same spec with other values for some of its constants.
    pub(crate) fn with_constants(&self, constants: &BTreeMap<String, i64>) -> Result<Self> {
        if let Some(name) = constants.keys().find(|name| !self.model.constants.contains_key(*name)) {
            let error = Error::problem(format!("the spec has no constant `{name}`"));
            let help = format!("declare it with `const {name} = …`");
            return Err(error.help(help).suggest(name, self.model.constants.keys()));
        }
        let mut overrides = self.model.overrides.clone();
        overrides.extend(constants.clone());
        Ok(Self { model: Arc::new(parse::parse(&self.model.text, overrides, RULES)?), sampler: self.sampler })
    }

    /// A copy of the model, which the presets of one recipe may change.
    fn parse_again(&self) -> Result<Model> {
        parse::parse(&self.model.text, self.model.overrides.clone(), RULES)
    }

    /// Generates one valid input, as the recipe `spec PRESETS` of a problem in format 2 does. The presets are
    /// separated by spaces, and may name any shape. The same arguments give the same text in every release.
    ///
    /// ```
    /// let spec = cairn::Spec::parse("n: 1..1e5\ns: [a-z]{n}")?;
    /// let input = spec.generate("n=8 s=thue-morse", &mut cairn::Random::new("seed"))?;
    /// assert_eq!(input, "8\nabbabaab\n");
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn generate(&self, presets: &str, random: &mut Random) -> Result<String> {
        let (spec, mut input) = (self.with_sampler(SamplerVersion::Two), Vec::new());
        spec.generate_into(&Presets::parse(presets.split_whitespace())?, random, &mut input)?;
        Ok(String::from_utf8_lossy(&input).into_owned())
    }

    /// Like [`Spec::generate`], but returns the values of the first case by name. With it, a generator can use
    /// a shape for one part of its input.
    ///
    /// ```
    /// let spec = cairn::Spec::parse("tree 100 { u v: 1..100 }")?;
    /// let tree = spec.generate_case("tree=star", &mut cairn::Random::new("seed"))?;
    /// assert!(tree.ints("u")?.iter().zip(tree.ints("v")?).all(|(&u, &v)| u == 1 || v == 1));
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn generate_case(&self, presets: &str, random: &mut Random) -> Result<Case> {
        let input = self.generate(presets, random)?;
        let first = case::visit_cases(self, &mut Scanner::new(input.as_bytes()), |case| Err(case.clone()))?;
        first.ok_or_else(|| Error::tool("the generated input has no case").help("add the preset cases=1"))
    }

    /// A hash of the text, the constants and the sampler version, for cache keys.
    pub(crate) fn digest(&self) -> Digest {
        let constants = self.model.constants.iter().map(|(name, value)| format!("{name}={value}"));
        let parts = [self.model.text.clone(), format!("{:?}", self.sampler)];
        Digest::of_parts(parts.into_iter().chain(constants))
    }

    /// The widest range of an integer, or of an array's elements. It is `None` for any other name.
    pub fn bounds(&self, name: &str) -> Option<RangeInclusive<i64>> {
        let variables = self.model.named(name).map(|slot| &self.model.variables[slot]);
        let integers = variables.filter(|variable| variable.kind == Kind::Integer);
        let ranges = integers.map(|variable| (variable.widest.low, variable.widest.high));
        let (low, high) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(narrow(low)..=narrow(high))
    }

    /// How many cases a file may contain. It is `None` if the spec has no `cases`.
    pub fn case_bounds(&self) -> Option<RangeInclusive<i64>> {
        let range = self.model.variables[self.model.case_count()?].widest;
        Some(narrow(range.low.max(0))..=narrow(range.high))
    }

    /// Reads the rest of `input` and visits its cases one at a time, until the first error.
    ///
    /// It accepts any white space, any number of cases and a missing terminator, and it checks every
    /// value. If the spec has no `cases`, the whole input is one case.
    pub fn each_case<E: From<Error>>(
        &self,
        input: &mut Reader,
        visit: impl FnMut(&Case) -> Result<(), E>,
    ) -> Result<(), E> {
        case::visit_cases(self, input.started(), visit)?.map_or(Ok(()), Err)
    }

    /// Checks an input strictly, in bounded memory, and counts its cases.
    pub(crate) fn validate(&self, input: impl Read, coverage: Option<&mut Coverage>) -> Result<usize> {
        let mut scanner = Scanner::new(input);
        let Some(coverage) = coverage else {
            return read_input::<_, true>(&self.model, &mut scanner, &mut ());
        };
        // An invalid input must not count for the coverage.
        let mut reached = Coverage::new(self);
        let cases = read_input::<_, true>(&self.model, &mut scanner, &mut reached)?;
        coverage.merge(reached);
        Ok(cases)
    }
}
