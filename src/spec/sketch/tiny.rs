//! Lists every tiny input: those in which each value is one of the first few that it may be.

use super::Outline;
use super::write::{Chooser, write};
use crate::spec::expr::Slot;
use crate::spec::model::{Class, Variable};
use crate::spec::sampler::window;

const MAX_VALUES: usize = 200;

/// Goes through all sequences of choices, like an odometer.
struct Odometer<'a> {
    outline: &'a Outline,
    /// How many options a choice may have.
    width: u64,
    /// The elements of lists have only two options, which leaves room for longer lists and larger single values.
    is_binary: bool,
    /// For each choice so far, the option that is taken and the last option.
    digits: Vec<(u64, u64)>,
    next: usize,
    /// Whether `width` has left out any option.
    is_narrowed: bool,
}

/// Whether its values are the elements of a list, and may be any two. A node or a position is not like that.
fn has_free_elements(variable: &Variable) -> bool {
    variable.is_text() || !variable.is_single() && variable.has_constant_range()
}

impl Odometer<'_> {
    fn choose(&mut self, range: (i64, i64), width: u64) -> i64 {
        let (low, high) = window(range, width - 1);
        self.is_narrowed |= (low, high) != range;
        if self.next == self.digits.len() {
            self.digits.push((0, high.abs_diff(low)));
        }
        self.next += 1;
        low.saturating_add_unsigned(self.digits[self.next - 1].0)
    }

    /// Returns false after the last sequence.
    fn advance(&mut self) -> bool {
        self.next = 0;
        while self.digits.pop_if(|(taken, last)| taken == last).is_some() {}
        self.digits.last_mut().map(|(taken, _)| *taken += 1).is_some()
    }

    /// All inputs, unless there are more than `most`, and whether the spec allows no others.
    fn inputs(mut self, most: usize) -> Option<(Vec<Vec<u8>>, bool)> {
        let (model, mut inputs) = (&self.outline.spec.model, Vec::new());
        for tried in 1..=most {
            inputs.extend(write(model, &mut self, MAX_VALUES));
            if !self.advance() {
                let is_all = !self.is_narrowed && inputs.len() == tried;
                return Some((inputs, is_all));
            }
        }
        None
    }
}

impl Chooser for Odometer<'_> {
    fn number(&mut self, slot: Slot, range: (i64, i64)) -> i64 {
        let model = &self.outline.spec.model;
        let width = match model.variables.get(slot).filter(|_| self.is_binary && !self.outline.is_size[slot])
        {
            Some(variable) if has_free_elements(variable) => 2,
            Some(variable) if variable.is_single() => 2 * self.width,
            _ => self.width,
        };
        if model.case_count() == Some(slot) { 1 } else { self.choose(range, width) }
    }

    fn text(&mut self, _: Slot, lengths: (i64, i64), class: &Class) -> Vec<u8> {
        let length = self.choose(lengths, self.width).min(MAX_VALUES as i64 + 1);
        let (letters, width) =
            ((0, class.members.len() as i64 - 1), if self.is_binary { 2 } else { self.width });
        (0..length).map(|_| class.members[self.choose(letters, width) as usize]).collect()
    }
}

impl Outline {
    /// The tiny inputs with one case, for the largest idea of tiny that gives at most `most` of them. They
    /// must be validated. Also returns whether they are all the cases that the spec allows.
    pub(crate) fn tiny_inputs(&self, most: usize) -> (Vec<Vec<u8>>, bool) {
        self.widest_inputs(most, false)
    }

    /// The same for longer inputs, whose lists have only two different values.
    pub(crate) fn binary_inputs(&self, most: usize) -> Vec<Vec<u8>> {
        let has_list = self.spec.model.values().any(|(_, variable)| has_free_elements(variable));
        if has_list { self.widest_inputs(most, true).0 } else { Vec::new() }
    }

    fn widest_inputs(&self, most: usize, is_binary: bool) -> (Vec<Vec<u8>>, bool) {
        let (mut inputs, mut width) = (Vec::new(), 1);
        loop {
            let odometer =
                Odometer { outline: self, width, is_binary, digits: vec![], next: 0, is_narrowed: false };
            let Some((wider, is_all)) = odometer.inputs(most) else { return (inputs, false) };
            inputs = wider;
            if is_all || width as usize > most {
                return (inputs, is_all);
            }
            width += 1 + width / 8;
        }
    }
}
