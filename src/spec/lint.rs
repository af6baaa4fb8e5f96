//! Warnings about a spec that is valid, but probably does not do what its author wants.

use super::expr::{Binary, Expr, Fold};
use super::model::Assert;
use super::{SamplerVersion, Spec};
use crate::text::Position;

impl Spec {
    /// Each warning comes with its line.
    pub(crate) fn warnings(&self) -> Vec<(u64, String)> {
        let asserts = self.model.asserts().into_iter();
        let asserts = asserts.filter_map(|assert| Some((assert.source.start, self.weakness(assert)?)));
        let line = |offset: usize| Position::START.after(&self.model.text.as_bytes()[..offset]).line;
        self.model
            .warnings
            .iter()
            .cloned()
            .chain(asserts)
            .map(|(offset, text)| (line(offset), text))
            .collect()
    }

    /// Why the inputs that satisfy an assert will be slow to find, or much alike.
    fn weakness(&self, Assert { condition, .. }: &Assert) -> Option<String> {
        let compares_neighbours = |part: &Expr| match part {
            Expr::Binary(Binary::Less | Binary::AtMost | Binary::Greater | Binary::AtLeast, sides) => {
                sides[0].indexed().is_some() && sides[0].indexed() == sides[1].indexed()
            }
            _ => false,
        };
        let is_order = |part: &Expr| matches!(part, Expr::Over(Fold::All, _, parts) if compares_neighbours(&parts[2]) && is_by_neighbours(&parts[2]));
        let is_filtered = self.sampler == SamplerVersion::One && !self.model.is_extended;
        let advice = if condition.has(&is_order) {
            "the generator reaches the end of the range after a few elements when it follows this assert; write a rule such as `increasing` after the range"
        } else if is_filtered && condition.has(&|part| matches!(part, Expr::Over(..))) {
            "in format 1 the generator only retries until this assert is true, which can be slow and can give tests that are much alike; `format = 2` satisfies it element by element"
        } else if condition.has(&|part| matches!(part, Expr::Over(Fold::Sum | Fold::Count, ..))) {
            "the generator can only retry until this assert is true; it satisfies a statement such as `sum a == n` or `sum count(s, 'x') >= 1` directly"
        } else {
            return None;
        };
        Some(advice.to_owned())
    }
}

/// Whether the indices of two elements differ by 1.
fn is_by_neighbours(comparison: &Expr) -> bool {
    let index = |side: usize| comparison.operands()[side].operands().last().map(Expr::split_offset);
    index(0).zip(index(1)).is_some_and(|(left, right)| left.0 == right.0 && left.1.abs_diff(right.1) == 1)
}
