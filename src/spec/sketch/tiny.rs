//! Lists every tiny input: those in which each value is one of the first few that it may be.

use super::Outline;
use super::write::{Chooser, write};
use crate::spec::expr::Slot;
use crate::spec::model::Class;
use crate::spec::sampler::window;

const MAX_VALUES: usize = 200;

/// Goes through all sequences of choices, like an odometer.
struct Odometer {
    /// How many options a choice may have.
    width: u64,
    case_count: Option<Slot>,
    /// For each choice so far, the option that is taken and the last option.
    digits: Vec<(u64, u64)>,
    next: usize,
    /// Whether `width` has left out any option.
    is_narrowed: bool,
}

impl Odometer {
    fn choose(&mut self, range: (i64, i64)) -> i64 {
        let (low, high) = window(range, self.width - 1);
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
}

impl Chooser for Odometer {
    fn number(&mut self, slot: Slot, range: (i64, i64)) -> i64 {
        if self.case_count == Some(slot) { 1 } else { self.choose(range) }
    }

    fn text(&mut self, _: Slot, lengths: (i64, i64), class: &Class) -> Vec<u8> {
        let length = self.choose(lengths).min(MAX_VALUES as i64 + 1);
        (0..length)
            .map(|_| class.members[self.choose((0, class.members.len() as i64 - 1)) as usize])
            .collect()
    }
}

impl Outline {
    /// The tiny inputs with one case, for the largest idea of tiny that gives at most `most` of them. They
    /// must be validated. Also returns whether they are all the cases that the spec allows.
    pub(crate) fn tiny_inputs(&self, most: usize) -> (Vec<Vec<u8>>, bool) {
        let (mut inputs, mut width) = (Vec::new(), 1);
        loop {
            let Some((wider, is_all)) = self.inputs_of_width(width, most) else { return (inputs, false) };
            inputs = wider;
            if is_all || width as usize > most {
                return (inputs, is_all);
            }
            width += 1 + width / 8;
        }
    }

    fn inputs_of_width(&self, width: u64, most: usize) -> Option<(Vec<Vec<u8>>, bool)> {
        let (model, mut inputs) = (&self.spec.model, Vec::new());
        let case_count = model.case_count();
        let mut odometer = Odometer { width, case_count, digits: Vec::new(), next: 0, is_narrowed: false };
        for tried in 1..=most {
            inputs.extend(write(model, &mut odometer, MAX_VALUES));
            if !odometer.advance() {
                let is_all = !odometer.is_narrowed && inputs.len() == tried;
                return Some((inputs, is_all));
            }
        }
        None
    }
}
