//! The shapes that choose each value separately from its range. They apply to every type of value.

use super::ValueShape;
use crate::spec::sampler::Distribution;

pub(super) const UNIFORM: ValueShape =
    shape("uniform", "all values are equally likely", Distribution::Uniform);
pub(super) const EQUAL: ValueShape = shape("equal", "all values are equal", Distribution::Equal);
pub(super) const FEW: ValueShape = shape("few", "at most six different values", Distribution::Few);
pub(super) const EXTREMES: ValueShape = shape("extremes", "only the two bounds", Distribution::Extremes);

const fn shape(name: &'static str, about: &'static str, distribution: Distribution) -> ValueShape {
    ValueShape { name, about, applies: |_| true, distribution, generate: None }
}
