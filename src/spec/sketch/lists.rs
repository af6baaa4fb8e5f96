//! Edits of arrays, columns and strings, and of the axes that they share.

use super::editor::{Editor, Place};
use super::growth::Growth;
use crate::spec::model::Variable;

/// Lets `change` edit a copy of one list, which is not empty, and gives it a place in that list.
pub(super) fn change(
    editor: &mut Editor,
    change: fn(&mut Editor, Place, &mut [i64]) -> Option<()>,
) -> Option<()> {
    let place = editor.list_place()?;
    let mut list = editor.list(place).clone();
    change(editor, place, &mut list)?;
    editor.set_list(place, list);
    Some(())
}

pub(super) fn replace_one(editor: &mut Editor, place: Place, list: &mut [i64]) -> Option<()> {
    list.get_mut(place.index).map(|value| *value = editor.fresh(place))
}

pub(super) fn swap(editor: &mut Editor, place: Place, list: &mut [i64]) -> Option<()> {
    let any = editor.position(list.len());
    let other = editor.pick(&[any, (place.index + 1) % list.len()])?;
    list.swap(place.index, other);
    Some(())
}

pub(super) fn fill(editor: &mut Editor, place: Place, list: &mut [i64]) -> Option<()> {
    let (span, pair) = (editor.span(list.len()), [editor.fresh(place), editor.fresh(place)]);
    let period = editor.pick(&[1, 1, 2])?;
    span.for_each(|index| list[index] = pair[index % period]);
    Some(())
}

pub(super) fn rearrange(editor: &mut Editor, place: Place, list: &mut [i64]) -> Option<()> {
    let span = if editor.random.chance(2, 3) { 0..list.len() } else { editor.span(list.len()) };
    let part = &mut list[span];
    match editor.random.index(7) {
        0 => part.sort_unstable(),
        1 => part.sort_unstable_by(|a, b| b.cmp(a)),
        2 => part.reverse(),
        3 => part.rotate_left(place.index % part.len()),
        4 => editor.random.shuffle(part),
        5 => (0..part.len() / 2).for_each(|index| part[part.len() - 1 - index] = part[index]),
        _ => (place.index + 1..part.len()).for_each(|index| part[index] = part[index - place.index - 1]),
    }
    Some(())
}

pub(super) fn progression(editor: &mut Editor, place: Place, list: &mut [i64]) -> Option<()> {
    let (other, constant) =
        (editor.any_number().unwrap_or(2), editor.pick(editor.hints.numbers).unwrap_or(1));
    let step = editor.pick(&[1, 1, 1, -1, 2, other, constant])?;
    let span = if editor.random.chance(2, 3) { 0..list.len() } else { place.index..list.len() };
    span.skip(1).for_each(|index| list[index] = list[index - 1].saturating_add(step));
    Some(())
}

/// Writes another list, a part of one, or a string of the source, over this list or into it.
pub(super) fn paste(editor: &mut Editor) -> Option<()> {
    let place = editor.list_place()?;
    let mut list = editor.list(place).clone();
    let is_text = editor.variable(place.slot).is_text();
    let source = editor.place_in(&editor.slots(|_, variable| variable.is_text() == is_text))?;
    let word = editor.pick(editor.hints.words).filter(|_| is_text && editor.random.chance(1, 3));
    let mut pasted =
        word.map_or_else(|| editor.list(source).clone(), |word| word.into_iter().map(i64::from).collect());
    match editor.random.index(8) {
        0 | 1 => pasted = pasted[editor.span(pasted.len())].to_vec(),
        2 => pasted.reverse(),
        _ => {}
    }
    let at = editor.pick(&[place.index, place.index, list.len().saturating_sub(pasted.len())])?;
    match editor.random.index(5) {
        0 | 1 => list = pasted,
        2 => drop(list.splice(at..at, pasted)),
        _ => list[at..].iter_mut().zip(pasted).for_each(|(value, new)| *value = new),
    }
    editor.set_list(place, list);
    Some(())
}

/// The first values of the range, or the first letters, in their order or in any.
pub(super) fn make_different(editor: &mut Editor, place: Place, list: &mut [i64]) -> Option<()> {
    let ((low, high), class) = (editor.range(place.slot), editor.variable(place.slot).class());
    let mut values = match class {
        Some(class) => Vec::from_iter(class.members.iter().map(|&letter| i64::from(letter)).take(list.len())),
        None => Vec::from_iter((low.max(0).min(high)..=high).take(list.len())),
    };
    if editor.random.chance(2, 3) {
        editor.random.shuffle(&mut values);
    }
    (values.len() == list.len()).then(|| list.copy_from_slice(&values))
}

/// Replaces one number or letter with another, wherever it is. Or the two change places.
pub(super) fn rename(editor: &mut Editor) -> Option<()> {
    let place = editor.list_place()?;
    let (old, new, swaps) = (editor.sketch.number_at(place), editor.fresh(place), editor.random.chance(1, 2));
    let is_text = editor.variable(place.slot).is_text();
    for slot in if is_text { editor.slots(|_, variable| variable.is_text()) } else { editor.data_slots() } {
        for value in editor.sketch.lists[slot].iter_mut().flatten() {
            *value = if *value == old {
                new
            } else if *value == new && swaps {
                old
            } else {
                *value
            };
        }
    }
    Some(())
}

pub(super) fn change_letter(editor: &mut Editor) -> Option<()> {
    let place = editor.text_place()?;
    let letter = editor.fresh(place);
    editor.set(place, letter);
    Some(())
}

/// Puts a zero before a number in a string. A solution that converts the digits cannot see it.
pub(super) fn add_leading_zero(editor: &mut Editor) -> Option<()> {
    let place = editor.text_place()?;
    let mut text = editor.list(place).clone();
    let is_digit = |at: usize| text.get(at).is_some_and(|&letter| (letter as u8).is_ascii_digit());
    let starts = Vec::from_iter((0..text.len()).filter(|&at| is_digit(at) && !is_digit(at.wrapping_sub(1))));
    text.insert(editor.pick(&starts)?, b'0'.into());
    editor.set_list(place, text);
    Some(())
}

/// Exchanges the values of two variables that have the same kind.
pub(super) fn exchange(editor: &mut Editor) -> Option<()> {
    let a = editor.pick(&editor.slots(|_, _| true))?;
    let kind = |it: &Variable| (it.is_text(), it.length.is_some(), it.level);
    let b = editor.pick(&editor.slots(|slot, other| slot != a && kind(other) == kind(editor.variable(a))))?;
    editor.sketch.lists.swap(a, b);
    Some(())
}

/// Takes all values of one variable from another input.
pub(super) fn splice(editor: &mut Editor) -> Option<()> {
    let slot = editor.pick(&editor.slots(|_, _| true))?;
    editor.sketch.lists[slot].clone_from(&editor.other.lists[slot]);
    Some(())
}

pub(super) fn change_choice(editor: &mut Editor) -> Option<()> {
    let choices = editor.sketch.model().variants.len();
    let list = editor.sketch.lists.last_mut()?.first_mut()?;
    let at = editor.random.index(list.len().max(1));
    list.get_mut(at).map(|choice| *choice = editor.random.index(choices) as i64)
}

/// Lets `change` edit the positions of an axis, which is not empty.
pub(super) fn reorder(editor: &mut Editor, change: fn(&mut Editor, &mut Vec<usize>)) -> Option<()> {
    let outline = editor.sketch.outline.clone();
    let axis = outline.axes.get(editor.random.index(outline.axes.len().max(1)))?;
    let lists = axis.along.first().map_or(1, |&slot| editor.sketch.lists[slot].len().max(1));
    let list = editor.random.index(lists);
    let mut order = Vec::from_iter(0..editor.sketch.length_of(axis, list));
    order.first()?;
    change(editor, &mut order);
    editor.sketch.reorder(axis, list, &order);
    Some(())
}

/// Adds a position to an axis. Its values continue the two before it, or one of them is new.
pub(super) fn extend(editor: &mut Editor) -> Option<()> {
    let outline = editor.sketch.outline.clone();
    let axis = outline.axes.get(editor.random.index(outline.axes.len().max(1)))?;
    let length = Some(editor.sketch.length_of(axis, 0)).filter(|&length| length > 0)?;
    let at = if editor.random.chance(1, 2) { length } else { 1 + editor.random.index(length) };
    editor.sketch.reorder(axis, 0, &Vec::from_iter((0..at).chain(at - 1..length)));
    let (slots, constant) = (editor.data_slots(), editor.pick(editor.hints.numbers).unwrap_or(1));
    let first_step = editor.pick(&[1, constant])?;
    if slots.is_empty() || editor.random.chance(1, 3) {
        let place = Place {
            slot: *axis.along.iter().find(|slot| editor.slots(|_, _| true).contains(slot))?,
            list: 0,
            index: at - editor.random.index(2),
        };
        let value = editor.fresh(place);
        return editor.list(place).get_mut(place.index).map(|old| *old = value);
    }
    let next = |last: i64, before: Option<&i64>| {
        last.saturating_add(before.map_or(first_step, |&it| last.saturating_sub(it)))
    };
    for slot in slots {
        let lists = &mut editor.sketch.lists[slot];
        if axis.across.contains(&slot) && at < lists.len() {
            let before = at.checked_sub(2).map(|row| lists[row].clone()).unwrap_or_default();
            lists[at]
                .iter_mut()
                .enumerate()
                .for_each(|(index, value)| *value = next(*value, before.get(index)));
        }
        for list in lists.iter_mut().filter(|list| axis.along.contains(&slot) && at < list.len()) {
            list[at] = next(list[at], list.get(at.wrapping_sub(2)));
        }
    }
    Some(())
}

pub(super) fn delete_one(editor: &mut Editor, order: &mut Vec<usize>) {
    order.remove(editor.position(order.len()));
}

pub(super) fn repeat_one(editor: &mut Editor, order: &mut Vec<usize>) {
    let (from, to) = (editor.position(order.len()), editor.position(order.len() + 1));
    order.insert(*editor.random.pick(&[from, to]), from);
}

pub(super) fn move_rows(editor: &mut Editor, order: &mut Vec<usize>) {
    let (span, length) = (editor.span(order.len()), order.len());
    match editor.random.index(7) {
        0 => drop(order.drain(span)),
        1 => *order = order[span].to_vec(),
        2 => drop(order.splice(span.start..span.start, span)),
        3 => order[span].reverse(),
        4 => order.swap(span.start, span.end - 1),
        5 => editor.random.shuffle(order),
        _ => *order = Growth::any(editor.random).order(length, length * (2 + editor.random.index(4))),
    }
}
