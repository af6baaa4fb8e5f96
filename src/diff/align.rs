//! Decides which expected item corresponds to which actual item, by their keys.

use std::collections::HashMap;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Pairs the indexes of all items of both sides, in order. An item without a partner is paired with `None`.
///
/// Contest outputs repeat a few values, so the shortest edit script often turns two wrong answers into a
/// deletion and a distant insertion. Items are therefore paired by index, unless the script needs far fewer
/// edits. `same_count` says that the complete sequences have the same length.
pub(super) fn align(expected: &[u64], actual: &[u64], same_count: bool) -> Vec<[Option<usize>; 2]> {
    let script = capture_diff_slices(Algorithm::Myers, expected, actual);
    let edits = || script.iter().filter(|edit| edit.tag() != DiffTag::Equal);
    let mismatches = expected.iter().zip(actual).filter(|(left, right)| left != right).count();
    let by_index = if same_count {
        mismatches
            <= 3 * edits().map(|edit| edit.old_range().len().max(edit.new_range().len())).sum::<usize>()
    } else {
        mismatches < edits().count() && 4 * mismatches <= expected.len().min(actual.len())
    };
    if by_index {
        return zip_longest(0..expected.len(), 0..actual.len()).collect();
    }
    script.iter().flat_map(|edit| zip_longest(edit.old_range(), edit.new_range())).collect()
}

/// Like `zip`, but it continues until both sides have ended.
pub(super) fn zip_longest<I: Iterator>(mut a: I, mut b: I) -> impl Iterator<Item = [Option<I::Item>; 2]> {
    std::iter::from_fn(move || Some([a.next(), b.next()]).filter(|pair| pair.iter().any(Option::is_some)))
}

/// The first `limit` items of each side that have no partner anywhere on the other.
pub(super) fn unmatched<T>(
    sides: [impl Iterator<Item = T> + Clone; 2],
    key: impl Fn(&T) -> u64,
    limit: usize,
) -> [Vec<T>; 2] {
    let mut counts: HashMap<u64, [u32; 2]> = HashMap::new();
    for (side, items) in sides.iter().enumerate() {
        items.clone().for_each(|item| counts.entry(key(&item)).or_default()[side] += 1);
    }
    let mut other = 2;
    sides.map(|items| {
        other -= 1;
        let lacks_partner = |item: &T| {
            let partners = &mut counts.entry(key(item)).or_default()[other];
            std::mem::replace(partners, partners.saturating_sub(1)) == 0
        };
        items.filter(lacks_partner).take(limit).collect()
    })
}
