//! Makes sure that the tests of a group reach the bounds of its spec.

use super::choice::{Checked, Choice};
use crate::audit::explore::Origin;
use crate::error::Result;
use crate::jury::Test;
use crate::problem::Recipe;
use crate::spec::Coverage;

const SIZES: [&str; 5] = ["size=20", "size=50", "size=100", "size=100", "size=100"];

/// A test for each bound that the checked tests and the problem's `own` miss, if the generator can reach it.
pub(super) fn for_bounds<'t>(
    checked: &mut Checked,
    own: impl Iterator<Item = &'t Test>,
    seed: &str,
) -> Result<Vec<Choice>> {
    let (explorer, spec) = (checked.explorer, checked.explorer.spec);
    let (mut coverage, mut needed, mut choices) = (Coverage::new(spec), Vec::new(), Vec::new());
    for (place, test) in own.map(|test| (None, test)).chain(checked.lasting().map(|(at, it)| (Some(at), it)))
    {
        let missing = coverage.missing().len();
        if missing > 0 {
            spec.validate(test.input.open()?, Some(&mut coverage)).ok();
            needed.extend(place.filter(|_| coverage.missing().len() < missing));
        }
    }
    checked.needed.extend(needed);
    let is_stuck = explorer.is_stuck();
    for gap in coverage.missing() {
        for (attempt, size) in SIZES.into_iter().enumerate() {
            if !coverage.missing().contains(&gap) || attempt > 0 && is_stuck() {
                break;
            }
            let recipe = Recipe::spec(gap.preset.clone().into_iter().chain([size.to_owned()]));
            let origin = Origin::Recipe(Box::new(recipe.seeded(explorer.fixed_seed((&gap.what, attempt)))));
            let choice = Choice::new(explorer, "bound", format!("it has {}", gap.what), origin);
            let Some(test) = choice.test_with(explorer, seed)? else { continue };
            let mut reached = coverage.clone();
            if spec.validate(test.input.open()?, Some(&mut reached)).is_ok()
                && !reached.missing().contains(&gap)
            {
                coverage = reached;
                choices.push(choice);
            }
        }
    }
    Ok(choices)
}
