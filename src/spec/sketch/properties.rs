//! The properties of an input that mistakes often depend on, such as "k equals n" or "a is sorted".

use std::cmp::Ordering;

use super::Sketch;
use crate::spec::expr::{Slot, narrow};

/// Pairs are formed among this many variables.
const MAX_PAIRED: usize = 10;
/// The order of a longer list is judged by its start.
const MAX_SORTED: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Property {
    /// What is measured, about which one or two variables, and the result.
    what: &'static str,
    slots: [Slot; 2],
    level: i64,
    /// Whether mistakes depend on it more often than on the others.
    pub(crate) is_basic: bool,
}

struct Properties(Vec<Property>);

impl Properties {
    fn basic(&mut self, what: &'static str, slots: [Slot; 2], level: impl Into<i64>) {
        self.0.push(Property { what, slots, level: level.into(), is_basic: true });
    }

    fn fine(&mut self, what: &'static str, slots: [Slot; 2], level: impl Into<i64>) {
        self.0.push(Property { what, slots, level: level.into(), is_basic: false });
    }
}

/// Each small number is a level of its own, and the levels of large ones end where the common types do.
fn magnitude(number: i64) -> i64 {
    const STARTS: [u64; 11] = [1, 2, 3, 4, 10, 100, 10_000, 1 << 24, 1 << 31, 1 << 53, 1 << 59];
    STARTS.partition_point(|&start| start <= number.unsigned_abs()) as i64 * number.signum()
}

/// Less, one less, equal, one more, or more.
fn relation(a: i64, b: i64) -> i64 {
    a.saturating_sub(b).clamp(-2, 2)
}

/// Whether a number is at the low end, near it, small, in the middle, large, near the high end or at it.
fn part_of_range(number: i64, (low, high): (i64, i64)) -> i64 {
    match (number.abs_diff(low), high.abs_diff(number), high.abs_diff(low) / 4) {
        (0, ..) => 0,
        (_, 0, _) => 6,
        (1, ..) => 1,
        (_, 1, _) => 5,
        (below, _, quarter) if below < quarter => 2,
        (_, above, quarter) if above < quarter => 4,
        _ => 3,
    }
}

impl Sketch {
    pub(crate) fn properties(&self) -> Vec<Property> {
        let (model, mut found) = (self.model(), Properties(Vec::new()));
        let (mut singles, mut lists) = (Vec::new(), Vec::new());
        for (slot, variable) in model.values() {
            let Some((first, last)) = self.lists[slot].first().zip(self.lists[slot].last()) else { continue };
            let (own, [at_low, at_high]) = ([slot; 2], self.at_ends[slot]);
            found.basic("ends", own, i64::from(at_low) + 2 * i64::from(at_high));
            if let ([number], true) = (&first[..], variable.is_single()) {
                of_number(&mut found, own, *number, self.ranges[slot]);
                singles.extend((model.case_count() != Some(slot)).then_some((slot, *number)));
            } else if self.lists[slot].len() == 1 {
                of_list(&mut found, own, first, variable.is_text());
                lists.push((slot, &first[..]));
            } else {
                let all = &self.lists[slot][..self.lists[slot].len().min(MAX_SORTED)];
                of_list(&mut found, own, &all.concat(), variable.is_text());
                found.fine("first and last list", own, first.cmp(last) as i64);
                found.basic(
                    "equal lists",
                    own,
                    all.iter().collect::<std::collections::HashSet<_>>().len() < all.len(),
                );
            }
        }
        singles.truncate(MAX_PAIRED);
        lists.truncate(MAX_PAIRED);
        for (at, &(a, x)) in singles.iter().enumerate() {
            for &(b, y) in &singles[..at] {
                found.basic("order", [a, b], relation(x, y));
                let part = |number, slot: Slot| {
                    (part_of_range(number, self.ranges[slot]) + 2) / 4 + i64::from(number > 1000) * 3
                };
                found.fine("parts", [a, b], part(x, a) * 6 + part(y, b));
                found.fine("divides", [a, b], x.checked_rem(y) == Some(0) || y.checked_rem(x) == Some(0));
            }
        }
        for (at, &(a, list)) in lists.iter().enumerate() {
            let is_text = model.variables[a].is_text();
            for &(b, number) in singles.iter().filter(|_| !list.is_empty()) {
                found.fine("against length", [a, b], relation(number, list.len() as i64));
                if !is_text && !self.outline.is_size[b] {
                    of_list_and_number(&mut found, [a, b], list, number);
                }
            }
            for &(b, other) in lists[..at].iter().filter(|(b, _)| model.variables[*b].is_text() == is_text) {
                of_two_lists(&mut found, [a, b], list, other);
            }
        }
        found.0
    }

    /// Whether the first and the last value of each variable are multiples of a number, or next to one.
    pub(crate) fn remainders(&self, modulus: i64) -> Vec<Property> {
        let mut found = Properties(Vec::new());
        for (slot, _) in self.model().values().filter(|(_, variable)| !variable.is_text()) {
            let mut values = self.lists[slot].iter().flatten();
            let (first, last) = (values.next(), values.next_back());
            for (what, value) in [("first remainder", first), ("last remainder", last)] {
                let Some(value) = value else { continue };
                found.basic(
                    what,
                    [slot; 2],
                    modulus * 4 + ((value.rem_euclid(modulus) + 1) % modulus).min(3),
                );
            }
        }
        found.0
    }
}

fn of_number(found: &mut Properties, own: [Slot; 2], number: i64, range: (i64, i64)) {
    found.basic("part of range", own, part_of_range(number, range));
    found.basic("magnitude", own, magnitude(number));
    found.fine("parity", own, number & 1);
    let size = number.unsigned_abs();
    let is_large = i64::from(size > 1 << 20) + i64::from(size > 1 << 50);
    let powers = [2, 10].map(|base: u64| base.pow((size + 1).ilog(base)));
    for (form, near) in (0..).zip([powers[0], powers[1], (size + 1).isqrt().pow(2), (size + 1) / 10 * 10]) {
        if size > 8 && near.abs_diff(size) <= 1 {
            found.fine("form", own, form * 9 + is_large * 3 + (size + 1 - near) as i64);
        }
    }
}

fn of_list(found: &mut Properties, own: [Slot; 2], list: &[i64], is_text: bool) {
    found.basic("length", own, magnitude(list.len() as i64));
    found.fine("parity of length", own, list.len() % 2 == 1);
    let (Some(&least), Some(&most)) = (list.iter().min(), list.iter().max()) else { return };
    let (first, last) = (list[0], list[list.len() - 1]);
    if !is_text {
        found.basic("signs", own, least.signum() * 3 + most.signum());
        found.basic("largest", own, magnitude(most));
        found.fine("smallest", own, magnitude(least));
        let total = narrow(list.iter().map(|&number| i128::from(number)).sum());
        found.fine("total", own, magnitude(total));
    }
    if list.len() == 1 && !is_text {
        return;
    }
    let mut distinct = list[..list.len().min(MAX_SORTED)].to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let has_repeats = distinct.len() < list.len().min(MAX_SORTED);
    found.basic("different values", own, distinct.len().min(4) as i64 * 2 + i64::from(has_repeats));
    let has = |order| list.windows(2).any(|pair| pair[0].cmp(&pair[1]) == order);
    let steps = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(has);
    found.basic("steps", own, steps.into_iter().fold(0, |bits, has| bits * 2 + i64::from(has)));
    found.fine("palindrome", own, list.iter().eq(list.iter().rev()));
    let rank = |value| i64::from(value == most) * 2 + i64::from(value == least);
    found.fine("rank of first", own, rank(first));
    found.fine("rank of last", own, rank(last));
    found.fine("first and last", own, first.cmp(&last) as i64);
    if let (&[a, b, ..], &[.., y, z]) = (list, list) {
        found.fine("first two", own, a.cmp(&b) as i64);
        found.fine("last two", own, y.cmp(&z) as i64);
    }
    if is_text {
        distinct.iter().for_each(|&letter| found.fine("letter", own, letter));
        let letters = distinct.iter().fold(0i64, |hash, &letter| hash.wrapping_mul(131).wrapping_add(letter));
        // Among letters and digits, only the first and the last of each kind are special.
        let is_special =
            |&letter: &i64| !(letter as u8).is_ascii_alphanumeric() || b"019azABZ".contains(&(letter as u8));
        found.fine(
            "letters",
            own,
            if distinct.len() < 4 && distinct.iter().all(is_special) { letters } else { 0 },
        );
        for (what, letter) in [("first letter", first), ("last letter", last)] {
            found.fine(what, own, if is_special(&letter) { letter } else { 0 });
        }
    }
}

fn of_list_and_number(found: &mut Properties, slots: [Slot; 2], list: &[i64], number: i64) {
    let total = narrow(list.iter().map(|&number| i128::from(number)).sum());
    found.fine("against total", slots, relation(number, total));
    found.fine("against largest", slots, list.iter().max().map_or(0, |&most| relation(number, most)));
    found.fine("against smallest", slots, list.iter().min().map_or(0, |&least| relation(number, least)));
    found.fine("is element", slots, list.contains(&number));
}

fn of_two_lists(found: &mut Properties, slots: [Slot; 2], a: &[i64], b: &[i64]) {
    found.basic("lengths", slots, relation(a.len() as i64, b.len() as i64));
    let has = |order| a.iter().zip(b).any(|(x, y)| x.cmp(y) == order);
    let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(has);
    found.basic("side by side", slots, orders.into_iter().fold(0, |bits, has| bits * 2 + i64::from(has)));
    found.fine("same ends", slots, i64::from(a.first() == b.first()) * 2 + i64::from(a.last() == b.last()));
    found.fine("shared value", slots, a.iter().take(64).any(|value| b.iter().take(64).any(|it| it == value)));
}
