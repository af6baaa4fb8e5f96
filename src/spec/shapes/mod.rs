//! The named shapes of data that presets can choose, such as `a=few` or `tree=path`. There is one table
//! for each type of value. Parsing, `gen --list`, error messages and the generator all read them.
//!
//! Each shape names the mistake that it is for, and is built in linear time unless it sorts.

pub(super) mod graphs;
pub(super) mod grids;
mod hashing;
pub(super) mod intervals;
mod numbers;
pub(super) mod pairs;
mod patterns;
pub(super) mod points;
pub(super) mod trees;

use super::expr::Values;
use super::model::rule::ArrayDraft;
use super::model::{Kind, Variable};
use super::sampler::{Distribution, Sampler, has_repeats};
use crate::random::Random;

/// The names that a key accepts, each with the mistake that it is for.
pub(super) type Choices = Vec<(&'static str, &'static str)>;

/// The shapes that the first version of the sampler has.
pub(super) fn is_released(key: &str, name: &str) -> bool {
    let names = match key {
        "tree" => "path star caterpillar binary broom uniform",
        "graph" => "sparse dense complete",
        "sum" => "max",
        _ => "",
    };
    names.split(' ').any(|known| known == name)
}

/// The shapes of numbers, arrays, columns and strings. The key of the preset is the name of the value.
pub(super) fn values() -> impl Iterator<Item = &'static ValueShape> {
    [DISTRIBUTIONS, numbers::SHAPES, patterns::SHAPES, hashing::SHAPES].into_iter().flatten()
}

/// The first version of the sampler has the first four.
pub(super) const DISTRIBUTIONS: &[ValueShape] = &[
    sampled("uniform", "an average case; all values are equally likely", Distribution::Uniform),
    sampled("equal", "mishandling ties, or being slow when all values are equal", Distribution::Equal),
    sampled("few", "mishandling repeats; there are at most six different values", Distribution::Few),
    sampled(
        "extremes",
        "failing at the ends of the range; only the two bounds occur",
        Distribution::Extremes,
    ),
    sampled(
        "two",
        "being slow on long matches; only two different values or letters occur",
        Distribution::Two,
    ),
];

const fn sampled(name: &'static str, about: &'static str, distribution: Distribution) -> ValueShape {
    ValueShape { name, about, applies: |_| true, make: Make::Sampled(distribution) }
}

pub(super) struct ValueShape {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    applies: fn(&Variable) -> bool,
    pub(super) make: Make,
}

/// The first two choose the values, and the others are patterns. One of each kind can be combined.
#[derive(Clone, Copy)]
pub(super) enum Make {
    Sampled(Distribution),
    /// It lists special numbers, among them about as many as are wanted from the range, if it has them.
    Pool(fn(&mut Random, (i64, i64), usize) -> Vec<i64>),
    /// It reorders random values.
    Order(Pattern),
    /// It replaces some of the random values.
    Changed(Pattern),
    /// It replaces all values. They keep their point if a rule sorts them.
    Set(Pattern),
    /// It replaces all values.
    Sequence(Pattern),
}

/// It changes `numbers`. If the range or the length does not allow it, it changes nothing and returns `None`.
type Pattern = fn(&mut ArrayDraft) -> Option<()>;

impl ValueShape {
    pub(super) fn applies_to(&self, variable: &Variable) -> bool {
        // Such a string is not made of independent characters.
        let has_own_sampler = match &variable.long {
            Some(long) => long.bounds.is_some() && self.name != "extremes",
            None => variable.is_text() && variable.rules.iter().any(|rule| rule.is_per_value()),
        };
        (self.applies)(variable) && (!has_own_sampler || ["uniform", "nested", "flat"].contains(&self.name))
    }

    /// Whether a short list of numbers of this range, which must not be empty, can have the shape.
    pub(super) fn fits(&self, range: (i64, i64), is_text: bool, different: bool) -> bool {
        let (random, sampler, values) = (&mut Random::new(""), &mut Sampler::default(), &Values::new(0));
        match (self.make, self.pattern()) {
            (Make::Pool(list), _) => {
                list(random, range, 8).iter().any(|number| (range.0..=range.1).contains(number))
            }
            (_, Some(pattern)) => [2 + usize::from(different), 16].into_iter().any(|length| {
                let numbers = Vec::from_iter((range.0..=range.1).cycle().take(length));
                let mut array =
                    ArrayDraft { random, sampler, values, is_text, length, range, different, numbers };
                pattern(&mut array).is_some() && !(different && has_repeats(&array.numbers))
            }),
            _ => true,
        }
    }

    pub(super) fn pattern(&self) -> Option<Pattern> {
        match self.make {
            Make::Order(pattern) | Make::Changed(pattern) | Make::Set(pattern) | Make::Sequence(pattern) => {
                Some(pattern)
            }
            Make::Sampled(_) | Make::Pool(_) => None,
        }
    }
}

/// Whether it is an array or a column of numbers, whose elements all have the same range.
fn is_list(variable: &Variable) -> bool {
    let has_elements = variable.length.as_ref().or(variable.row_count.as_ref()).is_some();
    has_elements && variable.index.is_none() && matches!(variable.kind, Kind::Integer | Kind::Real(_))
}

fn is_integer_list(variable: &Variable) -> bool {
    is_list(variable) && variable.kind == Kind::Integer
}

fn is_sequence(variable: &Variable) -> bool {
    is_list(variable) || variable.is_text()
}
