//! The table of edits.

use super::editor::{Edit, Editor};
use super::{lists, numbers, tables};

const fn edit(name: &'static str, share: u32, change: fn(&mut Editor) -> Option<()>) -> Edit {
    Edit { name, share, is_step: false, change }
}

const fn step(name: &'static str, share: u32, change: fn(&mut Editor) -> Option<()>) -> Edit {
    Edit { name, share, is_step: true, change }
}

/// These make the values as large as they can be, and often keep the kind of the answer.
pub(crate) const TO_THE_LIMITS: [Edit; 3] = [
    edit("scaled values", 4, numbers::scale),
    edit("shifted values", 3, numbers::shift),
    edit("values at a bound", 2, numbers::all_to_bound),
];

pub(crate) const FROM_ANSWER: Edit =
    edit("a number of the answer", 3, |it| numbers::change(it, numbers::from_answer));

pub(crate) const EDITS: &[Edit] = &[
    step("a number one off", 10, |it| numbers::change(it, numbers::step)),
    edit("a nearby number", 4, |it| numbers::change(it, numbers::nudge)),
    edit("a number at a bound", 5, |it| numbers::change(it, numbers::bound)),
    edit("a random number", 4, |it| numbers::change(it, numbers::any)),
    edit("a special number", 3, |it| numbers::change(it, numbers::special)),
    edit("a power", 2, |it| numbers::change(it, numbers::power)),
    edit("a repeated number", 4, |it| numbers::change(it, numbers::copy)),
    edit("a number made of others", 5, |it| numbers::change(it, numbers::combine)),
    edit("the total of a list", 4, |it| numbers::change(it, numbers::total)),
    edit("other digits", 3, |it| numbers::change(it, numbers::digits)),
    edit("other bits", 2, |it| numbers::change(it, numbers::bits)),
    edit("a number of the source", 4, |it| numbers::change(it, numbers::from_source)),
    FROM_ANSWER,
    edit("a comparison made equal", 8, numbers::replace_operand),
    edit("a comparison made close", 8, |it| numbers::change(it, numbers::close_gap)),
    edit("scaled values", 4, numbers::scale),
    edit("shifted values", 4, numbers::shift),
    edit("values at a bound", 2, numbers::all_to_bound),
    edit("negated values", 1, numbers::negate),
    step("another letter", 10, lists::change_letter),
    step("a leading zero", 2, lists::add_leading_zero),
    step("another element", 4, |it| lists::change(it, lists::replace_one)),
    step("two elements swapped", 4, |it| lists::change(it, lists::swap)),
    edit("a run of equal elements", 3, |it| lists::change(it, lists::fill)),
    edit("a rearranged list", 4, |it| lists::change(it, lists::rearrange)),
    edit("a progression", 2, |it| lists::change(it, lists::progression)),
    edit("a pasted list", 8, lists::paste),
    edit("rows that follow each other", 2, tables::follow_rows),
    edit("values that are all different", 2, |it| lists::change(it, lists::make_different)),
    edit("rows that are rotations of the first", 3, tables::rotate_rows),
    edit("a mirrored table", 2, tables::mirror),
    edit("a renamed value", 3, lists::rename),
    edit("two variables exchanged", 2, lists::exchange),
    edit("a variable from another input", 3, lists::splice),
    step("another kind of line", 3, lists::change_choice),
    step("one element fewer", 5, |it| lists::reorder(it, lists::delete_one)),
    step("one element added", 8, lists::extend),
    step("one element repeated", 5, |it| lists::reorder(it, lists::repeat_one)),
    edit("moved elements", 6, |it| lists::reorder(it, lists::move_rows)),
];
