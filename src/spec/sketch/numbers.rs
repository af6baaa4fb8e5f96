//! Edits that change numbers: one at a time, or all of them in the same way.

use super::editor::{Editor, Place};
use super::widest;
use crate::spec::expr::{Slot, narrow};
use crate::spec::sampler::log_uniform;

/// Replaces one number with what `new` makes of it.
pub(super) fn change(editor: &mut Editor, new: fn(&mut Editor, Place, i64) -> Option<i64>) -> Option<()> {
    let place = editor.number_place()?;
    let number = new(editor, place, editor.sketch.number_at(place))?;
    editor.set(place, number);
    Some(())
}

pub(super) fn step(editor: &mut Editor, _: Place, old: i64) -> Option<i64> {
    old.checked_add(*editor.random.pick(&[-1, 1]))
}

pub(super) fn nudge(editor: &mut Editor, _: Place, old: i64) -> Option<i64> {
    let most = old.unsigned_abs().max(4).ilog2() + 1;
    let width = 1 << editor.random.index(most.min(62) as usize);
    old.checked_add(editor.random.int(-width..=width))
}

pub(super) fn bound(editor: &mut Editor, place: Place, _: i64) -> Option<i64> {
    let ((low, high), distance) = (editor.range(place.slot), *editor.random.pick(&[0, 0, 0, 1, 1, 2, 3]));
    editor.pick(&[low.checked_add(distance), high.checked_sub(distance), Some(distance), Some(-distance)])?
}

pub(super) fn any(editor: &mut Editor, place: Place, _: i64) -> Option<i64> {
    let (low, high) = editor.range(place.slot);
    let (uniform, scaled) = (editor.random.int(low..=high), log_uniform(editor.random, (low, high)));
    editor.pick(&[uniform, scaled])
}

pub(super) fn special(editor: &mut Editor, place: Place, _: i64) -> Option<i64> {
    let outline = editor.sketch.outline.clone();
    let pools = &outline.special[place.slot];
    let pool = pools.get(editor.random.index(pools.len().max(1)))?;
    editor.pick(pool)
}

/// A power, or a product of small powers.
pub(super) fn power(editor: &mut Editor, place: Place, _: i64) -> Option<i64> {
    let (high, mut product) = (editor.range(place.slot).1.max(2), 1i64);
    for _ in 0..*editor.random.pick(&[1, 1, 2, 3]) {
        let base = log_uniform(editor.random, (2, 30)).max(2);
        let most = (high / product).max(1).ilog(base);
        product *= base.pow(editor.position(most as usize + 1) as u32);
    }
    product.checked_add(editor.off_by_one())
}

pub(super) fn copy(editor: &mut Editor, _: Place, _: i64) -> Option<i64> {
    editor.any_number()?.checked_add(editor.off_by_one())
}

/// A sum, a difference, a product or a quotient of other numbers.
pub(super) fn combine(editor: &mut Editor, _: Place, old: i64) -> Option<i64> {
    let [a, b, c] = [editor.any_number()?, editor.any_number()?, editor.any_number()?].map(i128::from);
    let (old, few) = (i128::from(old), i128::from(editor.random.int(2..=4)));
    let multiple = old.checked_div(a).unwrap_or(0) * a;
    let results = [a + b, a + b, a - b, a * b, a + b + c, a + b - c, a + b * c, a * few, a / few, -a];
    let others = [old + a, old - a, multiple, multiple + a, multiple + b, a.checked_div(b).unwrap_or(0)];
    narrow(editor.pick(&[&results[..], &others].concat())?).checked_add(editor.off_by_one())
}

/// The sum, the largest or the smallest of some elements of a list, or their number.
pub(super) fn total(editor: &mut Editor, _: Place, _: i64) -> Option<i64> {
    let place = editor.list_place()?;
    let mut list = editor.list(place).clone();
    let length = list.len();
    if editor.variable(place.slot).is_text() {
        let count = list.iter().filter(|&&letter| letter == list[place.index]).count();
        return (editor.pick(&[count, length - count, length])? as i64).checked_add(editor.off_by_one());
    }
    match editor.random.index(4) {
        0 => list.sort_unstable(),
        1 => editor.random.shuffle(&mut list),
        _ => {}
    }
    let part = if editor.random.chance(1, 3) { &list[..] } else { &list[editor.span(length)] };
    let sum = narrow(part.iter().copied().map(i128::from).sum());
    let (least, most) = (*part.iter().min()?, *part.iter().max()?);
    editor.pick(&[sum, sum, sum, least, most, most.saturating_sub(least)])?.checked_add(editor.off_by_one())
}

/// Changes the decimal digits: one of them, the last few, or their pattern.
pub(super) fn digits(editor: &mut Editor, _: Place, old: i64) -> Option<i64> {
    let mut digits = old.unsigned_abs().to_string().into_bytes();
    let (length, digit) = (digits.len(), b'0' + editor.position(10) as u8);
    let at = editor.position(length);
    match editor.random.index(8) {
        0 | 1 => digits[at] = digit,
        2 => digits[at..].fill(*editor.random.pick(b"09")),
        3 => digits[at..].fill(digit),
        4 => digits.insert(at + editor.random.index(2), digit),
        5 => drop(digits.remove(at)),
        6 => (at + 1..length).for_each(|index| digits[index] = digits[index - at - 1]),
        _ => (0..length / 2).for_each(|index| digits[length - 1 - index] = digits[index]),
    }
    let size: i64 = str::from_utf8(&digits).ok()?.parse().ok()?;
    (if old < 0 { -size } else { size }).checked_add(*editor.random.pick(&[0, 0, 0, 0, -1, 1]))
}

pub(super) fn bits(editor: &mut Editor, _: Place, old: i64) -> Option<i64> {
    let bit = 1 << editor.position((old.unsigned_abs().max(1).ilog2() as usize + 2).min(62));
    editor.pick(&[
        old ^ bit,
        old | (bit - 1),
        old & !(bit - 1),
        old / 2,
        old.saturating_mul(2),
        old.saturating_neg(),
    ])
}

/// A constant of the source, a step by it, or a multiple of it.
pub(super) fn from_source(editor: &mut Editor, _: Place, old: i64) -> Option<i64> {
    let constant = editor.pick(editor.hints.numbers)?;
    let multiple = old.checked_div(constant).map(|times| times.max(1) * constant);
    let number =
        editor.pick(&[Some(constant), old.checked_add(constant), old.checked_sub(constant), multiple])??;
    number.checked_add(editor.off_by_one())
}

pub(super) fn from_answer(editor: &mut Editor, _: Place, _: i64) -> Option<i64> {
    editor.pick(editor.hints.answer)?.checked_add(editor.off_by_one())
}

/// Where the input has one operand of a comparison, writes the other one.
pub(super) fn replace_operand(editor: &mut Editor) -> Option<()> {
    let (a, b) = editor.pick(editor.hints.compared)?;
    let (old, new) = editor.pick(&[(a, b), (b, a)])?;
    let slots = editor.slots(|_, _| true);
    let has_old = |place: &Place| slots.contains(&place.slot) && editor.sketch.number_at(*place) == old;
    let places = Vec::from_iter(editor.sketch.places().filter(has_old));
    let chosen = if editor.random.chance(1, 5) { places } else { vec![editor.pick(&places)?] };
    let new = new.checked_add(*editor.random.pick(&[0, 0, 0, 0, -1, 1]))?;
    chosen.into_iter().for_each(|place| editor.set(place, new));
    Some(())
}

/// Moves a number by the distance between the operands of a comparison, in case one depends on it.
pub(super) fn close_gap(editor: &mut Editor, _: Place, old: i64) -> Option<i64> {
    let (a, b) = editor.pick(editor.hints.compared)?;
    let gap = editor.pick(&[a.checked_sub(b)?, b.checked_sub(a)?])?;
    let factor = if editor.random.chance(1, 4) { editor.any_number()? } else { 2 };
    let gap = editor.pick(&[
        Some(gap),
        Some(gap),
        Some(gap),
        gap.checked_div(factor),
        gap.checked_mul(factor),
    ])??;
    old.checked_add(gap)?.checked_add(editor.off_by_one())
}

/// The slots of the numbers that are not sizes. Often those that are positions or limits are left out.
fn value_slots(editor: &mut Editor) -> Vec<Slot> {
    let (all, model) = (editor.data_slots(), editor.sketch.model());
    let is_limit = |slot: &Slot| model.values().any(|(_, other)| other.high.slots().contains(slot));
    let free = Vec::from_iter(
        all.iter().copied().filter(|slot| editor.variable(*slot).has_constant_range() && !is_limit(slot)),
    );
    if !free.is_empty() && editor.random.chance(2, 3) { free } else { all }
}

/// Most of the numbers that are not sizes, by their slots.
fn most_slots(editor: &mut Editor) -> Option<Vec<Slot>> {
    let mut slots = value_slots(editor);
    let widest_of = |editor: &Editor, slot| widest(editor.variable(slot)).1;
    let top = slots.iter().map(|&slot| widest_of(editor, slot)).max()?;
    match editor.random.index(4) {
        0 => slots.retain(|_| editor.random.chance(1, 2)),
        1 => {}
        _ => slots.retain(|&slot| widest_of(editor, slot) >= top.max(0).isqrt()),
    }
    Some(slots)
}

/// The smallest of what `room` gives for the numbers of these slots and their widest ranges.
fn least_room(editor: &Editor, slots: &[Slot], room: fn(i128, i128, i128) -> i128) -> Option<i64> {
    let of_slot = |&slot: &Slot| {
        let (low, high) = widest(editor.variable(slot));
        editor.sketch.lists[slot]
            .iter()
            .flatten()
            .map(move |&number| room(number.into(), low.into(), high.into()))
    };
    slots.iter().flat_map(of_slot).min().map(narrow)
}

fn map_slots(editor: &mut Editor, slots: &[Slot], map: impl Fn(i64) -> i64) {
    for &slot in slots {
        editor.sketch.lists[slot].iter_mut().flatten().for_each(|number| *number = map(*number));
    }
}

/// Multiplies most numbers by one factor, often the largest that fits. That keeps most relations between them.
pub(super) fn scale(editor: &mut Editor) -> Option<()> {
    let slots = most_slots(editor)?;
    let room = |number: i128, low: i128, high: i128| {
        (if number < 0 { low } else { high }).checked_div(number).unwrap_or(high)
    };
    let most = least_room(editor, &slots, room).filter(|&most| most > 1)?;
    let (large, any) = (editor.random.int(most / 2 + 1..=most), log_uniform(editor.random, (2, most)));
    let factor = editor.pick(&[most, most, large, any])?;
    map_slots(editor, &slots, |number| number.saturating_mul(factor));
    Some(())
}

/// Adds one amount to most numbers, often the largest or the smallest that fits.
pub(super) fn shift(editor: &mut Editor) -> Option<()> {
    let slots = most_slots(editor)?;
    let up = least_room(editor, &slots, |number, _, high| high - number)?;
    let down = least_room(editor, &slots, |number, low, _| number - low)?.saturating_neg();
    let (any, small) = (editor.random.int(down.min(up)..=up), editor.random.int(-3..=3));
    let amount = editor.pick(&[up, up, down, any, small])?;
    map_slots(editor, &slots, |number| number.saturating_add(amount));
    Some(())
}

/// Sets every value of a variable to one end of its range, or near that end.
pub(super) fn all_to_bound(editor: &mut Editor) -> Option<()> {
    let slots = value_slots(editor);
    let slot = editor.pick(&slots)?;
    let ((low, high), width) = (widest(editor.variable(slot)), editor.pick(&[0, 0, 3, i64::MAX])?);
    let (width, is_high) = (width.min((high.abs_diff(low) / 8) as i64), editor.random.chance(3, 4));
    for number in editor.sketch.lists[slot].iter_mut().flatten() {
        *number =
            if is_high { high - editor.random.int(0..=width) } else { low + editor.random.int(0..=width) };
    }
    Some(())
}

pub(super) fn negate(editor: &mut Editor) -> Option<()> {
    let mut slots = most_slots(editor)?;
    slots.retain(|&slot| widest(editor.variable(slot)).0 < 0);
    map_slots(editor, &slots, i64::saturating_neg);
    slots.first().map(drop)
}
