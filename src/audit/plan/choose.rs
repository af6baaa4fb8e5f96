//! Chooses the tests of a group from the pool: plain random ones, large ones, and small ones.

use super::choice::{Checked, Choice};
use super::{MAX_TOTAL_BYTES, pack};
use crate::audit::explore::{Explorer, Origin};
use crate::error::Result;
use crate::problem::Recipe;
use crate::spec::Spec;

/// The sizes of the plain random tests.
const PLAIN_SIZES: [u8; 10] = [30, 100, 15, 60, 45, 20, 80, 35, 25, 100];
/// With fewer possible inputs than this, random tests would often be equal to others.
const MIN_INPUTS_FOR_PLAIN: usize = 20_000;

/// The most tests in all, and of two kinds.
pub(super) struct Quotas {
    total: usize,
    plain: usize,
    pub(super) large: usize,
}

impl Quotas {
    /// Where small cases share their tests, there is more room for large ones.
    pub(super) fn of(total: usize, spec: &Spec) -> Self {
        Self {
            total,
            plain: total / 12,
            large: (total * if pack::has_cases(spec) { 40 } else { 28 }).div_ceil(100),
        }
    }

    /// How many of the large tests come from the recipes that any problem needs.
    pub(super) fn needed(large: usize) -> usize {
        (large * 3).div_ceil(5)
    }
}

/// The tests that fill the quotas, beside those that are checked already. The ones that add the least come last.
pub(super) fn choose(checked: &Checked, quotas: &Quotas, seed: &str) -> Result<Vec<Choice>> {
    let explorer = checked.explorer;
    let count = |name| checked.tests.iter().filter(|(test, _)| test.name == name).count();
    let mut choices = large(checked, quotas.large.saturating_sub(count("large")));
    if checked.tests.is_empty() && checked.excluded.len() < quotas.total {
        choices.extend(plain(explorer, quotas.plain, seed)?);
    }
    let room = quotas.total.saturating_sub(checked.tests.len() + choices.len());
    choices.extend(if pack::has_cases(explorer.spec) {
        pack::packs(checked, room)?
    } else {
        checked.best_small(room)
    });
    Ok(choices)
}

fn large(checked: &Checked, count: usize) -> Vec<Choice> {
    let (explorer, pool) = (checked.explorer, checked.explorer.pool());
    let is_open = |number: &usize| checked.is_open(*number);
    let mut choices = checked.records(&pool, true, count / 3);
    let mut taken = checked.chosen_with(&choices);
    // A correct solution cannot show which slow solutions a shape stops, so the first shapes are always taken.
    let mut needed = Vec::from_iter(
        pool.of_size(true)
            .filter(|it| is_open(it) && !taken.contains(it) && pool.entries[*it].rank.is_some()),
    );
    needed.sort_by_key(|&number| pool.entries[number].rank);
    needed.truncate(Quotas::needed(count));
    let mut bytes: usize = taken.iter().map(|&number| pool.entries[number].size).sum();
    let limit = MAX_TOTAL_BYTES / explorer.groups();
    taken.extend(&needed);
    for number in needed.into_iter().chain(pool.ranked(pool.of_size(true).filter(is_open), &taken)) {
        let size = pool.entries[number].size;
        if choices.len() < count && (choices.len() < 2 || bytes + size <= limit) {
            bytes += size;
            choices.push(Choice::of(explorer, &pool, number));
        }
    }
    choices
}

/// A search favours unusual inputs, and ordinary ones catch other mistakes. These follow the seed of the build.
fn plain(explorer: &Explorer, count: usize, seed: &str) -> Result<Vec<Choice>> {
    let (mut choices, is_stuck) = (Vec::new(), explorer.is_stuck());
    let has_few_inputs =
        explorer.outline.tiny_inputs(MIN_INPUTS_FOR_PLAIN).1 && explorer.spec.case_bounds().is_none();
    for (round, size) in (0..)
        .flat_map(|round| PLAIN_SIZES.map(|size| (round, size)))
        .take(if has_few_inputs { 0 } else { count })
        .take_while(|_| !is_stuck())
    {
        // Two equal recipes would give the same input.
        let size = (size - round % 5 - u8::from(choices.len() % PLAIN_SIZES.len() == 9)).max(1);
        let origin = Origin::Recipe(Box::new(Recipe::spec([format!("size={size}")])));
        let is_varied = |origin: &Origin| -> Result<bool> {
            let digest =
                |seed: &str| explorer.valid_input(origin, seed)?.map(|input| input.digest()).transpose();
            let digests =
                [seed, "1", "2", "3"].map(digest).into_iter().collect::<Result<Option<Vec<_>>>>()?;
            Ok(digests.is_some_and(|digests| !digests[1..].contains(&digests[0])))
        };
        if size > 60 || is_varied(&origin)? {
            choices.push(Choice::new(
                explorer,
                "random",
                "a plain random test, which follows the seed".to_owned(),
                origin,
            ));
        }
    }
    Ok(choices)
}
