//! Packs many small cases into one test, where the spec has `cases`.

use std::collections::HashSet;

use super::choice::{Checked, Choice};
use crate::audit::explore::{Explorer, Origin};
use crate::error::Result;
use crate::spec::Spec;
use crate::spec::sketch::Sketch;

/// The plan stores a pack as its text, so it must stay short.
const MAX_BYTES: usize = 8 << 10;
const MAX_CASES: usize = 30_000;
/// About this many tiny cases fit in one pack.
const MAX_TINY_CASES: usize = 800;
/// One test in this many has a single case, and one in this many is for each of the two lists of tiny inputs.
const SINGLE: usize = 6;
const TINY: usize = 8;

pub(super) fn has_cases(spec: &Spec) -> bool {
    spec.case_bounds().is_some_and(|cases| *cases.end() > 1)
}

/// Up to `count` tests. The best cases are spread over all of them.
pub(super) fn packs(checked: &Checked, count: usize) -> Result<Vec<Choice>> {
    let explorer = checked.explorer;
    let capacity = explorer.spec.case_bounds().map_or(1, |cases| *cases.end() as usize);
    let mut choices = Vec::new();
    if checked.tests.is_empty() {
        let (outline, most) = (&explorer.outline, capacity.min(MAX_TINY_CASES) * (count / TINY));
        let tiny = outline.tiny_inputs(most.min(MAX_CASES)).0;
        let mut binary = outline.binary_inputs(most.min(MAX_CASES));
        let known = HashSet::<&Vec<u8>>::from_iter(&tiny);
        binary.retain(|input| !known.contains(input));
        for (inputs, why) in
            [(&tiny, "every tiny case"), (&binary, "every short case with two different values")]
        {
            let valid =
                inputs.iter().filter_map(|input| Some((None, input.len(), outline.read(input).ok()?)));
            choices.extend(fill(explorer, valid.collect(), capacity, count / TINY, why)?);
        }
    }
    let singles = checked.best_small(count / SINGLE);
    let (files, pool) = (count.saturating_sub(choices.len() + singles.len()), explorer.pool());
    let open = pool.of_size(false).filter(|number| !checked.excluded.contains(number));
    let (mut cases, mut bytes) = (Vec::new(), 0);
    for number in pool.ranked(open, &checked.chosen).take(MAX_CASES.min(capacity.saturating_mul(files))) {
        let text = pool.entries[number].text().unwrap_or_default();
        bytes += text.len();
        if bytes > files * MAX_BYTES {
            break;
        }
        cases.push((Some(number), text.len(), explorer.outline.read(text)?));
    }
    drop(pool);
    choices.extend(fill(explorer, cases, capacity, files, "many of the best small cases")?);
    choices.extend(singles);
    Ok(choices)
}

/// The number of an entry, its size and its sketch.
type Case = (Option<usize>, usize, Sketch);

/// Deals the cases to as few tests as they need, but at most to `files`.
fn fill(
    explorer: &Explorer,
    cases: Vec<Case>,
    capacity: usize,
    files: usize,
    why: &str,
) -> Result<Vec<Choice>> {
    let bytes: usize = cases.iter().map(|case| case.1).sum();
    let (files, mut choices) =
        (files.min(cases.len().div_ceil(capacity).max(bytes.div_ceil(MAX_BYTES))), Vec::new());
    for file in 0..files {
        let mut own = Vec::from_iter(cases.iter().skip(file).step_by(files).take(capacity));
        // A limit on a sum may not allow so many.
        while let [first, rest @ ..] = &own[..] {
            let input = first.2.clone().joined(rest.iter().map(|case| &case.2)).write(2 * MAX_BYTES);
            if let Some(input) =
                input.map(Origin::Text).filter(|it| explorer.valid_input(it, "").is_ok_and(|it| it.is_some()))
            {
                let entries = own.iter().filter_map(|case| case.0).collect();
                choices.push(Choice { entries, ..Choice::new(explorer, "cases", why.to_owned(), input) });
                break;
            }
            own.truncate(own.len() * 2 / 3);
        }
    }
    Ok(choices)
}

/// Many more small tests than a plan has room for, from the best on.
pub(super) fn spare_tests(checked: &Checked) -> Result<Vec<Choice>> {
    if has_cases(checked.explorer.spec) { packs(checked, 150) } else { Ok(checked.best_small(3000)) }
}
