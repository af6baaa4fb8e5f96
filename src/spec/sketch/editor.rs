//! The state of an edit, and the ways to pick the value or the list that it changes.

use super::{Sketch, widest};
use crate::random::Random;
use crate::spec::expr::Slot;
use crate::spec::model::{Kind, Variable};
use crate::spec::sampler::log_uniform;

/// What a solution has shown about the values that matter to it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints<'a> {
    /// Two different numbers or characters that it compared when it ran on this input.
    pub(crate) compared: &'a [(i64, i64)],
    /// The numbers in its answer to this input.
    pub(crate) answer: &'a [i64],
    /// The numbers and the strings in its source.
    pub(crate) numbers: &'a [i64],
    pub(crate) words: &'a [Vec<u8>],
}

/// One number or character of a sketch.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(super) slot: Slot,
    pub(super) list: usize,
    pub(super) index: usize,
}

pub(crate) struct Edit {
    pub(crate) name: &'static str,
    /// How often it is tried, relative to the others.
    pub(crate) share: u32,
    /// Whether it changes as little as an edit can.
    pub(crate) is_step: bool,
    /// It returns `None` if it does not apply.
    pub(super) change: fn(&mut Editor) -> Option<()>,
}

impl Edit {
    /// Returns false if the edit does not apply. `other` is any other input, from which it may take values.
    pub(crate) fn apply(
        &self,
        sketch: &mut Sketch,
        other: &Sketch,
        hints: Hints,
        random: &mut Random,
    ) -> bool {
        (self.change)(&mut Editor { sketch, other, hints, random }).is_some()
    }
}

pub(super) struct Editor<'a> {
    pub(super) sketch: &'a mut Sketch,
    pub(super) other: &'a Sketch,
    pub(super) hints: Hints<'a>,
    pub(super) random: &'a mut Random,
}

impl Editor<'_> {
    pub(super) fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| self.random.pick(items).clone())
    }

    /// Mostly 0, and sometimes 1 or -1.
    pub(super) fn off_by_one(&mut self) -> i64 {
        *self.random.pick(&[0, 0, -1, 1])
    }

    /// The first and the last position are the most likely. `length` must not be 0.
    pub(super) fn position(&mut self, length: usize) -> usize {
        match self.random.index(6) {
            0 => 0,
            1 => length - 1,
            _ => self.random.index(length),
        }
    }

    /// A range of positions that is not empty, and is often short or touches an end.
    pub(super) fn span(&mut self, length: usize) -> std::ops::Range<usize> {
        let (a, b) = (self.position(length), self.position(length));
        let end = if self.random.chance(1, 3) { a.min(b) + 1 + self.random.index(3) } else { a.max(b) + 1 };
        a.min(b)..end.min(length)
    }

    pub(super) fn variable(&self, slot: Slot) -> &Variable {
        &self.sketch.model().variables[slot]
    }

    /// The slots that have values. The number of cases is never edited.
    pub(super) fn slots(&self, wanted: impl Fn(Slot, &Variable) -> bool) -> Vec<Slot> {
        let (model, lists) = (self.sketch.model(), &self.sketch.lists);
        let has_values = |slot: Slot| lists[slot].iter().any(|list| !list.is_empty());
        let slots = model.values().filter(|&(slot, variable)| has_values(slot) && wanted(slot, variable));
        slots.map(|(slot, _)| slot).filter(|&slot| model.case_count() != Some(slot)).collect()
    }

    /// The slots of the numbers that are not sizes.
    pub(super) fn data_slots(&self) -> Vec<Slot> {
        let is_number = |variable: &Variable| matches!(variable.kind, Kind::Integer | Kind::Real(_));
        self.slots(|slot, variable| is_number(variable) && !self.sketch.outline.is_size[slot])
    }

    pub(super) fn place_in(&mut self, slots: &[Slot]) -> Option<Place> {
        let slot = self.pick(slots)?;
        let list = self.position(self.sketch.lists[slot].len());
        let length = Some(self.sketch.lists[slot][list].len()).filter(|&length| length > 0)?;
        Some(Place { slot, list, index: self.position(length) })
    }

    /// A number, which is only sometimes a size.
    pub(super) fn number_place(&mut self) -> Option<Place> {
        let slots = match self.random.chance(1, 6) {
            true => self.slots(|_, variable| !variable.is_text()),
            false => self.data_slots(),
        };
        self.place_in(&slots)
    }

    /// A place in an array, a column or a string.
    pub(super) fn list_place(&mut self) -> Option<Place> {
        let is_list = |slot: Slot, it: &Variable| it.is_sequence() || self.sketch.lists[slot][0].len() > 1;
        self.place_in(&self.slots(is_list))
    }

    pub(super) fn text_place(&mut self) -> Option<Place> {
        self.place_in(&self.slots(|_, variable| variable.is_text()))
    }

    pub(super) fn any_number(&mut self) -> Option<i64> {
        let place = self.place_in(&self.slots(|_, variable| !variable.is_text()))?;
        Some(self.sketch.number_at(place))
    }

    pub(super) fn list(&mut self, place: Place) -> &mut Vec<i64> {
        &mut self.sketch.lists[place.slot][place.list]
    }

    pub(super) fn set(&mut self, place: Place, number: i64) {
        self.list(place)[place.index] = number;
    }

    /// Replaces a list with one of any length.
    pub(super) fn set_list(&mut self, place: Place, values: Vec<i64>) {
        let (outline, length) = (self.sketch.outline.clone(), values.len());
        if std::mem::replace(self.list(place), values).len() != length {
            let axis = outline.axes.iter().find(|axis| axis.along.contains(&place.slot));
            axis.and_then(|axis| self.sketch.set_length(axis, length));
        }
    }

    /// The range of a number, as it was when the input was read or else as wide as it can be.
    pub(super) fn range(&mut self, slot: Slot) -> (i64, i64) {
        let is_known = self.sketch.ranges[slot] != (0, 0) && self.random.chance(3, 4);
        if is_known { self.sketch.ranges[slot] } else { widest(self.variable(slot)) }
    }

    /// A value for the list at this place: one that is like those around it, or a random one.
    pub(super) fn fresh(&mut self, place: Place) -> i64 {
        let list = self.list(place).clone();
        let (own, range) = (self.pick(&list).unwrap_or(0), self.range(place.slot));
        let members = self.variable(place.slot).class().map(|class| class.members.clone());
        match (self.random.index(4), members) {
            (0, _) => own,
            (1, Some(members)) => members[self.position(members.len())].into(),
            (_, Some(members)) => (*self.random.pick(&members)).into(),
            (1, None) => own.saturating_add(self.random.int(-2..=2)),
            (2, None) => self.random.int(*list.iter().min().unwrap_or(&0)..=*list.iter().max().unwrap_or(&0)),
            _ => log_uniform(self.random, range),
        }
    }
}
