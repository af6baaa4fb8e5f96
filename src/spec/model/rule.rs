//! The interface of a rule: a condition on a value, on an array, or on the rows of a loop.
//!
//! The implementations are in `spec::rules`. All other code knows a rule only through [`Rule`].

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use super::Model;
use crate::random::Random;
use crate::spec::expr::{Expr, Slot, Values};
use crate::spec::presets::Presets;
use crate::spec::sampler::{Sampler, SamplerVersion};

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
    fn generate_rows(&self, _request: RowsRequest) -> Option<Columns<'_>> {
        Some(Columns::default())
    }

    /// Starts to repair one array or loop after an edit. Without a repair, the validator rejects the
    /// edits that violate the rule.
    fn repair(&self) -> Option<Repair<'_>> {
        None
    }

    /// Whether it restricts each value separately. Such a rule implements [`Rule::nearest_allowed`].
    fn is_per_value(&self) -> bool {
        false
    }

    /// A number of `range`, near `number`, that the rule allows.
    fn nearest_allowed(&self, number: i64, _range: (i64, i64)) -> Option<i64> {
        Some(number)
    }

    /// Whether no two elements may be equal. The generator then starts from different values.
    fn forbids_repeats(&self) -> bool {
        false
    }

    /// Whether the elements are labels that are each used once. When the shrinker deletes such an
    /// element, it decreases the larger ones.
    fn uses_labels_once(&self) -> bool {
        false
    }

    /// Conditions that earlier values must satisfy, so that the generator can satisfy the rule.
    fn conditions(&self, _presets: &Presets) -> Vec<Expr> {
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
/// `i` in an array or `row` in a loop, and `rule`, which is the text of the declaration.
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

/// A loop that is being generated.
pub(crate) struct RowsRequest<'a> {
    pub(crate) random: &'a mut Random,
    pub(crate) version: SamplerVersion,
    pub(crate) presets: &'a Presets,
    pub(crate) values: &'a Values,
    pub(crate) count: usize,
}

/// The values that a rule chose for some variables of a loop. The generator chooses the other values.
#[derive(Default)]
pub(crate) struct Columns<'r> {
    pub(crate) slots: &'r [Slot],
    /// `width` numbers for each row: one for each slot, except that the last slot gets all the rest.
    /// So the last slot may be an array, or a string that is given by its character codes.
    pub(crate) numbers: Vec<i64>,
    pub(crate) width: usize,
    /// Whether the generator may reverse a row to satisfy an `assert`.
    pub(crate) reversible: bool,
}

impl Columns<'_> {
    /// The numbers for one variable in one row, if it is one of these columns.
    #[inline(always)]
    pub(crate) fn get(&self, row: usize, slot: Slot, reverse: bool) -> Option<&[i64]> {
        let (column, last) = (self.slots.iter().position(|&own| own == slot)?, self.slots.len() - 1);
        let column = if reverse && self.reversible { last - column } else { column };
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
    /// The previous element, if the number is in an array.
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
}
