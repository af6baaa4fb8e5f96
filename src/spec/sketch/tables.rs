//! Edits of a table, which is a variable that has an array or a string in each of several rows.

use super::editor::{Editor, Place};
use super::lists::make_different;

fn any_row(editor: &mut Editor) -> Option<Place> {
    editor.place_in(&editor.slots(|slot, _| editor.sketch.lists[slot].len() > 1))
}

/// Makes each of a variable's arrays equal to the one before it, plus the same amount.
pub(super) fn follow_rows(editor: &mut Editor) -> Option<()> {
    let place = any_row(editor)?;
    let rows = &editor.sketch.lists[place.slot];
    let (first, width) = (rows[1].first()?.saturating_sub(*rows[0].first()?), rows[0].len() as i64);
    let constant = editor.pick(editor.hints.numbers).unwrap_or(0);
    let step = editor.pick(&[0, 1, first, width, constant])?;
    let rows = &mut editor.sketch.lists[place.slot];
    for row in place.list.max(1)..rows.len() {
        rows[row] = rows[row - 1].iter().map(|value| value.saturating_add(step)).collect();
    }
    Some(())
}

/// Each row is the one before it, rotated by a fixed step, and by one more where it would repeat an earlier row.
/// If the first row has different values, this gives a Latin square.
pub(super) fn rotate_rows(editor: &mut Editor) -> Option<()> {
    let place = any_row(editor)?;
    let mut row = editor.list(place).clone();
    if editor.random.chance(1, 2) {
        make_different(editor, place, &mut row)?;
    }
    let (step, mut offset) = (1 + editor.position(row.len()), 0);
    for target in &mut editor.sketch.lists[place.slot] {
        target.clone_from(&row);
        offset = (offset + step) % row.len();
        let amount = (step + usize::from(offset == 0)) % row.len();
        row.rotate_left(amount);
    }
    Some(())
}

/// Exchanges the rows and the columns of a square table, or makes it symmetric.
pub(super) fn mirror(editor: &mut Editor) -> Option<()> {
    let (place, is_symmetric) = (any_row(editor)?, editor.random.chance(1, 2));
    let rows = &mut editor.sketch.lists[place.slot];
    let old = Some(rows.clone()).filter(|old| old.iter().all(|row| row.len() == old.len()))?;
    for (y, row) in rows.iter_mut().enumerate() {
        let end = if is_symmetric { y } else { old.len() };
        row[..end].iter_mut().zip(&old).for_each(|(value, other)| *value = other[y]);
    }
    Some(())
}
