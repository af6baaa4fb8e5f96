//! The shapes that make hash tables slow: `unordered_map` in GCC's library, and `dict` in CPython.
//! Both use a small integer as its own hash.

use std::iter::successors;

use super::{Make, ValueShape, is_integer_list};
use crate::spec::model::rule::ArrayDraft;

const fn shape(name: &'static str, about: &'static str, make: Make) -> ValueShape {
    ValueShape { name, about, applies: is_integer_list, make }
}

pub(super) const SHAPES: &[ValueShape] = &[
    shape("anti-hash", "the values as keys of GCC's `unordered_map`", Make::Set(against_buckets)),
    shape(
        "anti-hash-sums",
        "the prefix sums as keys of GCC's `unordered_map`",
        Make::Set(sums_against_buckets),
    ),
    shape("anti-dict", "the values as keys of Python's `dict` or `Counter`", Make::Sequence(against_probing)),
    shape(
        "anti-dict-sums",
        "the prefix sums as keys of Python's `dict`; the range must contain 0",
        Make::Sequence(sums_against_probing),
    ),
];

/// The numbers of buckets of a table that grows by itself. It grows when it has more keys than buckets.
const BUCKETS: [i64; 21] = [
    1, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172_933, 351_061, 712_697,
    1_447_153, 2_938_679, 5_967_347, 12_117_689,
];

/// The keys of one bucket, after enough other keys to give the table that many buckets.
fn against_buckets(array: &mut ArrayDraft) -> Option<()> {
    let (low, length) = (array.range.0.max(0), array.length as i64);
    let width = Some(array.range.1.saturating_sub(low)).filter(|&width| width >= 0)?;
    let plan = |sizes: &[i64]| {
        let (smaller, buckets) = (sizes[0], sizes[1]);
        let chain = (width / buckets + 1).min(buckets).min(length);
        let padding = (smaller + 1 - chain).max(0);
        let lookups = if array.different { chain } else { length - padding };
        // The first keys of the chain go in while the table is still smaller.
        let wasted = if padding == 0 { smaller * smaller } else { chain * chain };
        let cost = i128::from(chain) * i128::from(2 * lookups - chain) - i128::from(wasted);
        (padding + chain <= length && padding + chain <= width).then_some((cost, buckets, chain, padding))
    };
    let (_, buckets, chain, padding) = BUCKETS.windows(2).filter_map(plan).max()?;
    let mut others = (0..=width).filter(|offset| offset % buckets != 0).map(|offset| low + offset);
    let mut numbers = Vec::from_iter(others.by_ref().take(padding as usize));
    numbers.extend((0..chain).map(|place| low + place * buckets));
    while numbers.len() < array.length {
        numbers.push(if array.different {
            others.next()?
        } else {
            low + array.random.int(0..=chain - 1) * buckets
        });
    }
    array.numbers = numbers;
    Some(())
}

/// All values are multiples of the number of buckets, and so are their sums.
fn sums_against_buckets(array: &mut ArrayDraft) -> Option<()> {
    let ((low, high), length) = (array.range, array.length as i64);
    let factors = |buckets: i64| (low.max(1) - 1) / buckets + 1..=high / buckets;
    let fitting = BUCKETS.windows(2).filter(|sizes| !factors(sizes[1]).is_empty());
    let buckets = fitting.max_by_key(|sizes| sizes[1].min(length).pow(2) - sizes[0].pow(2))?[1];
    let factors = match array.different {
        true => array.random.distinct(array.length, factors(buckets)).ok()?,
        false => array.random.array(array.length, factors(buckets)),
    };
    array.numbers = factors.into_iter().map(|factor| factor * buckets).collect();
    Some(())
}

/// The largest size of a table that at most half of the elements can fill by half.
fn table_size(length: usize, most: i64) -> Option<i64> {
    Some(1 << (length as i64).min(most).checked_ilog2().filter(|&bits| bits >= 3)?)
}

/// The slots that a search for `key` visits, without repeats, until half of the table is full.
fn probes(key: i64, size: i64) -> Vec<i64> {
    let next = |&(slot, perturb): &(i64, i64)| Some(((slot * 5 + 1 + (perturb >> 5)) % size, perturb >> 5));
    let mut seen = vec![false; size as usize];
    let slots = successors(Some((key % size, key)), next).map(|(slot, _)| slot);
    slots.filter(|&slot| !std::mem::replace(&mut seen[slot as usize], true)).take(size as usize / 2).collect()
}

/// Other keys take all the slots that a search for one key visits. That key then comes again and again.
fn against_probing(array: &mut ArrayDraft) -> Option<()> {
    let (low, high) = (array.range.0.max(0), array.range.1.min(1 << 60));
    let size = table_size(array.length, high.saturating_sub(low)).filter(|_| !array.different)?;
    let target = low + size;
    array.numbers =
        probes(target, size).into_iter().map(|slot| low + (slot - low).rem_euclid(size)).collect();
    array.numbers.resize(array.length, target);
    Some(())
}

fn sums_against_probing(array: &mut ArrayDraft) -> Option<()> {
    let (low, high) = array.range;
    // The steps from the last slot up to the target add keys too. They must not make the table grow.
    let size = table_size(array.length, high / 8).filter(|_| low <= 0 && !array.different)?;
    let (target, mut sum) = (size * size / 2, 0);
    let mut numbers = Vec::with_capacity(array.length);
    for slot in probes(target, size) {
        numbers.push((slot - sum).rem_euclid(size));
        sum += numbers[numbers.len() - 1];
    }
    while numbers.len() < array.length {
        numbers.push(high.min(target - sum));
        sum += high.min(target - sum);
    }
    array.numbers = numbers;
    Some(())
}
