//! The interface of a rule: a condition on a value, on an array, or on the rows of a loop.
//!
//! The implementations are in `spec::rules`. All other code knows a rule only through [`Rule`].

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use super::Model;
use super::class::Class;
use crate::random::Random;
use crate::spec::expr::{Expr, Slot, Values};
use crate::spec::presets::Presets;
use crate::spec::sampler::{Distribution, Sampler};

/// One use of a rule in a spec. It is stored in the `rules` of a variable or of a loop.
pub(crate) trait Rule: Debug + Send + Sync + RefUnwindSafe {
    /// Starts to check `length` elements or rows. A single value has length 1.
    fn check<'a>(&'a self, model: &'a Model, values: &Values, length: i64) -> Checked<Box<dyn Check + 'a>>;

    /// The same check for the exported C++ validator.
    fn cpp(&self, model: &Model) -> CppCheck;

    /// Its items in `{{constraints}}`. The text of a per-value rule is appended to the value's range.
    fn describe(&self, model: &Model) -> Vec<Sentence>;

    /// Makes `array.numbers` satisfy the rule. Returns `None` if that is impossible.
    fn generate_array(&self, _array: &mut ArrayDraft) -> Option<()> {
        Some(())
    }

    /// Generates the columns of a loop that the rule restricts. Returns `None` if that is impossible.
    fn generate_rows(&self, _request: RowsRequest) -> Option<Columns> {
        Some(Columns::default())
    }

    /// Fills `text.bytes` with a string that satisfies the rule. Returns `None` if that is impossible.
    fn generate_text(&self, _text: &mut TextDraft) -> Option<()> {
        Some(())
    }

    /// Changes a string after an edit, so that it satisfies the rule.
    fn repair_text(&self, _text: &mut Vec<u8>) {}

    /// Starts to repair one array or loop after an edit. Without a repair, the validator rejects the
    /// edits that violate the rule.
    fn repair(&self) -> Option<Repair<'_>> {
        None
    }

    /// Whether it restricts each value separately. Such a rule implements [`Rule::nearest_allowed`].
    fn is_per_value(&self) -> bool {
        false
    }

    /// A number of `range`, near `number`, that the rule allows. Without values, it may allow too much.
    fn nearest_allowed(&self, number: i64, _range: (i64, i64), _values: Option<&Values>) -> Option<i64> {
        Some(number)
    }

    /// The parts, if the rule is a union of ranges.
    fn ranges(&self) -> &[[Expr; 2]] {
        &[]
    }

    /// It is set if the rule compares the rows of a loop, or the elements of an array, with each other.
    fn key(&self) -> Option<&Key> {
        None
    }

    /// The characters of a grid whose cells must be connected.
    fn connected_cells(&self) -> Option<&Class> {
        None
    }

    /// The variables that [`Rule::generate_rows`] always chooses.
    fn generated_slots(&self) -> &[Slot] {
        &[]
    }

    /// Whether the elements are labels that are each used once. When the shrinker deletes such an
    /// element, it decreases the larger ones.
    fn uses_labels_once(&self) -> bool {
        false
    }

    /// Conditions that earlier values must satisfy, so that the generator can satisfy the rule.
    fn conditions(&self, _model: &Model, _presets: &Presets) -> Vec<Expr> {
        Vec::new()
    }

    /// The names and descriptions of the shapes that the preset `key` may choose for this rule.
    fn shapes(&self, _key: &str) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    /// It is set if each row joins two nodes. The shrinker can then delete, merge and renumber nodes.
    fn edges(&self) -> Option<&Edges> {
        None
    }
}

/// The error is a message of the form "expected …, found …".
pub(crate) type Checked<T = ()> = Result<T, String>;

/// The state of a rule while one array or loop is read. A closure can be used as a `Check`.
pub(crate) trait Check {
    /// Checks the element or row that was just stored in `values`. Its `position` counts from 1.
    fn next(&mut self, values: &Values, position: i64) -> Checked;

    /// It is called after the last element or row.
    fn finish(&mut self) -> Checked {
        Ok(())
    }
}

impl<F: FnMut(&Values, i64) -> Checked> Check for F {
    fn next(&mut self, values: &Values, position: i64) -> Checked {
        self(values, position)
    }
}

/// C++ code. It may use the functions of validator.hpp, `value[slot]`, `elements[slot]`, the position
/// `i` in an array or `row` in a loop, and `rule`, which is the text of the declaration. It may declare
/// one variable, named `state`.
#[derive(Default)]
pub(crate) struct CppCheck {
    /// Definitions that are written once, however often the rule is used.
    pub(crate) definitions: &'static str,
    /// The statements before the first element or row, after each one, and after the last one.
    pub(crate) before: String,
    pub(crate) each: String,
    pub(crate) after: String,
}

/// Markdown text with `$math$`, in English and in Chinese.
pub(crate) struct Sentence(pub(crate) String, pub(crate) String);

/// An array that is being generated.
pub(crate) struct ArrayDraft<'a> {
    pub(crate) random: &'a mut Random,
    pub(crate) sampler: &'a mut Sampler,
    pub(crate) values: &'a Values,
    /// Whether the numbers are positions in the character class of a string.
    pub(crate) is_text: bool,
    pub(crate) length: usize,
    pub(crate) range: (i64, i64),
    /// Whether any of its rules forbids repeats.
    pub(crate) different: bool,
    /// A per-value rule fills this. Any other rule gets random values, and rearranges or replaces them.
    pub(crate) numbers: Vec<i64>,
}

impl ArrayDraft<'_> {
    pub(crate) fn sort(&mut self, ascending: bool) {
        self.numbers.sort_unstable();
        if !ascending {
            self.numbers.reverse();
        }
    }
}

/// A string that is being generated.
pub(crate) struct TextDraft<'a> {
    pub(crate) random: &'a mut Random,
    pub(crate) model: &'a Model,
    pub(crate) values: &'a Values,
    /// The distribution that a preset has chosen.
    pub(crate) distribution: Option<Distribution>,
    /// Whether a preset has arranged the characters.
    pub(crate) is_shaped: bool,
    /// The `size` of the input, from 0 to 100.
    pub(crate) size: i64,
    /// Random characters of its class. A rule may also change their number.
    pub(crate) bytes: Vec<u8>,
}

/// The values by which rows or elements are compared.
#[derive(Debug)]
pub(crate) struct Key {
    pub(crate) slots: Vec<Slot>,
    /// Whether the slots are columns. Otherwise the only slot is an array.
    pub(crate) is_rows: bool,
    pub(crate) is_distinct: bool,
    /// It is set if they are sorted.
    pub(crate) ascending: Option<bool>,
}

impl Key {
    /// The slot, if the key is one number.
    pub(crate) fn number(&self, model: &Model) -> Option<Slot> {
        let [slot] = self.slots[..] else { return None };
        (!self.is_list(model, slot)).then_some(slot)
    }

    /// Whether this part of the key has several numbers.
    pub(crate) fn is_list(&self, model: &Model, slot: Slot) -> bool {
        model.variables[slot].is_text() || (self.is_rows && model.variables[slot].length.is_some())
    }

    /// The key of the current row or element. Keys have the same order as their rows.
    pub(crate) fn of(&self, model: &Model, values: &Values) -> Box<[i64]> {
        let mut key = Vec::with_capacity(self.slots.len());
        for &slot in &self.slots {
            if model.variables[slot].long.is_some() {
                // A longer number is further from 0.
                let sign = if values.long(slot) < 0 { -1 } else { 1 };
                key.extend([values.get(slot)].iter().chain(&values.elements[slot]).map(|part| sign * part));
            } else if self.is_list(model, slot) {
                key.extend(values.elements[slot].iter().chain([&i64::MIN]));
            } else {
                key.push(values.get(slot));
            }
        }
        key.into()
    }

    /// Whether a sorted key may be `next` after it was `previous`.
    pub(crate) fn may_follow<T: Ord + ?Sized>(&self, previous: &T, next: &T) -> bool {
        if previous == next {
            !self.is_distinct
        } else {
            self.ascending.is_none_or(|up| up == (previous < next))
        }
    }
}

/// A loop that is being generated.
pub(crate) struct RowsRequest<'a> {
    pub(crate) random: &'a mut Random,
    pub(crate) presets: &'a Presets,
    pub(crate) values: &'a Values,
    pub(crate) count: usize,
    /// The range of a variable of the loop, if that is the same in all rows.
    pub(crate) range: &'a dyn Fn(Slot) -> Option<(i64, i64)>,
    /// Whether a rule says that the rows differ in some of these columns.
    pub(crate) must_differ: &'a dyn Fn(&[Slot]) -> bool,
    /// Whether an earlier attempt at this input has failed.
    pub(crate) is_retry: bool,
}

/// The values that a rule chose for some variables of a loop. The generator chooses the other values.
#[derive(Default)]
pub(crate) struct Columns {
    pub(crate) slots: Vec<Slot>,
    /// `width` numbers for each row: one for each slot, except that the last slot gets all the rest.
    /// So the last slot may be an array, or a string that is given by its character codes.
    pub(crate) numbers: Vec<i64>,
    pub(crate) width: usize,
    /// Whether the generator may swap the first two columns of a row to satisfy an `assert`.
    pub(crate) reversible: bool,
}

impl Columns {
    pub(crate) fn of_pairs(slots: [Slot; 2], pairs: Vec<[i64; 2]>) -> Self {
        Self { slots: slots.into(), numbers: pairs.into_flattened(), width: 2, reversible: false }
    }

    /// The numbers for one variable in one row, if it is one of these columns.
    #[inline(always)]
    pub(crate) fn get(&self, row: usize, slot: Slot, reverse: bool) -> Option<&[i64]> {
        let (column, last) = (self.slots.iter().position(|&own| own == slot)?, self.slots.len() - 1);
        let column = if reverse && self.reversible && column < 2 { 1 - column } else { column };
        let end = if column == last { self.width } else { column + 1 };
        Some(&self.numbers[row * self.width..][column..end])
    }
}

/// It is called for each number of the array or loop, with its slot and the values before it. It
/// changes the number so that the rule is satisfied, or returns `None` if that is impossible.
pub(crate) type Repair<'a> = Box<dyn FnMut(&mut EditedNumber, Slot, &Values) -> Option<()> + 'a>;

pub(crate) struct EditedNumber {
    pub(crate) number: i64,
    /// It contains the number. A rule may narrow it for the rules that follow.
    pub(crate) range: (i64, i64),
    /// The previous element or row, if the number is in an array or a column.
    pub(crate) previous: Option<i64>,
}

impl EditedNumber {
    /// Narrows the range and moves the number into it. Returns `None` if the range becomes empty.
    pub(crate) fn restrict(&mut self, (low, high): (i64, i64)) -> Option<()> {
        self.range = (low.max(self.range.0), high.min(self.range.1));
        (self.range.0 <= self.range.1).then(|| self.number = self.number.clamp(self.range.0, self.range.1))
    }
}

/// The rows of a loop as edges between numbered nodes.
#[derive(Debug)]
pub(crate) struct Edges {
    /// The number of nodes. The reader checks it like any other count before the rule is used.
    pub(crate) nodes: Expr,
    pub(crate) first_label: i64,
    pub(crate) ends: [Slot; 2],
    pub(crate) is_tree: bool,
    pub(crate) is_directed: bool,
}
