//! An input as lists of values, which a search can edit freely.
//!
//! Unlike an [`Input`](super::Input), a sketch need not fit the spec. Writing it walks the spec, takes each
//! value from its list, and repeats or drops values where a count asks for that. So an edit may grow an input.

mod axes;
mod editor;
mod edits;
mod growth;
mod lists;
mod numbers;
mod properties;
mod tables;
mod tiny;
mod write;

use std::sync::Arc;

pub(crate) use editor::{Hints, Place};
pub(crate) use edits::{EDITS, FROM_ANSWER, TO_THE_LIMITS};
pub(crate) use growth::Growth;
pub(crate) use properties::Property;

use super::Spec;
use super::expr::{Slot, Values, narrow};
use super::model::{Model, Variable};
use super::read::{Listener, read_input};
use super::shapes::{self, Make};
use super::token::Token;
use crate::error::Result;
use crate::random::Random;
use crate::text::Scanner;

/// What all sketches of one spec share.
pub(crate) struct Outline {
    spec: Spec,
    /// For each slot, whether it decides how large an input is.
    is_size: Vec<bool>,
    /// For each slot, the special numbers of each shape that applies to it.
    special: Vec<Vec<Vec<i64>>>,
    axes: Vec<axes::Axis>,
}

#[derive(Clone)]
pub(crate) struct Sketch {
    outline: Arc<Outline>,
    /// For each slot, a list for each of its arrays or strings, or one list of all its single values. The
    /// slot after the variables has the choices of every `one of`.
    lists: Vec<Vec<Vec<i64>>>,
    /// For each slot, the range of its last value when it was read, and whether any value was at each end.
    ranges: Vec<(i64, i64)>,
    at_ends: Vec<[bool; 2]>,
}

impl Outline {
    pub(crate) fn of(spec: &Spec) -> Arc<Self> {
        let (model, random) = (&*spec.model, &mut Random::new(""));
        let special = |variable: &Variable| {
            let range = widest(variable);
            let pool = |shape: &shapes::ValueShape| match shape.make {
                Make::Pool(list) if shape.applies_to(variable) && range.0 <= range.1 => {
                    let numbers = list(random, range, 32).into_iter();
                    Some(Vec::from_iter(numbers.filter(|number| (range.0..=range.1).contains(number))))
                }
                _ => None,
            };
            shapes::values().filter_map(pool).filter(|pool| !pool.is_empty()).collect()
        };
        Arc::new(Self {
            spec: spec.clone(),
            is_size: (0..model.variables.len()).map(|slot| spec.is_size(slot)).collect(),
            special: model.variables.iter().map(special).collect(),
            axes: axes::of(model),
        })
    }

    /// Checks an input strictly, and returns its sketch.
    pub(crate) fn read(self: &Arc<Self>, input: &[u8]) -> Result<Sketch> {
        let slots = self.spec.model.variables.len() + 1;
        let (lists, ranges, at_ends) = (vec![vec![]; slots], vec![(0, 0); slots], vec![[false; 2]; slots]);
        let sketch = Sketch { outline: Arc::clone(self), lists, ranges, at_ends };
        let mut reader = SketchReader { model: &self.spec.model, sketch, array: None };
        read_input::<_, true>(&self.spec.model, &mut Scanner::new(input), &mut reader)?;
        Ok(reader.sketch)
    }
}

/// The range of a variable's number in all inputs.
fn widest(variable: &Variable) -> (i64, i64) {
    (narrow(variable.widest.low), narrow(variable.widest.high))
}

impl Sketch {
    fn model(&self) -> &Model {
        &self.outline.spec.model
    }

    /// The input in the standard layout, with at most this many values and characters. It must be validated,
    /// because writing does not consider asserts and some rules.
    pub(crate) fn write(&self, max_values: usize) -> Option<Vec<u8>> {
        write::write(self.model(), &mut write::Lists::of(&self.lists), max_values)
    }

    /// One input with the cases of this one, and then those of the others.
    pub(crate) fn joined<'a>(mut self, others: impl IntoIterator<Item = &'a Self>) -> Self {
        let outline = Arc::clone(&self.outline);
        let (model, count) = (&outline.spec.model, outline.spec.model.case_count());
        for other in others {
            for (slot, (own, theirs)) in self.lists.iter_mut().zip(&other.lists).enumerate() {
                let has_one_list = model.variables.get(slot).is_none_or(|it| !it.is_sequence());
                match (own.first_mut(), theirs.first()) {
                    (Some(own), Some(theirs)) if count == Some(slot) => own[0] += theirs[0],
                    (Some(own), Some(theirs)) if has_one_list => own.extend(theirs),
                    _ => own.extend(theirs.iter().cloned()),
                }
            }
        }
        self
    }

    pub(crate) fn number_at(&self, place: Place) -> i64 {
        self.lists[place.slot][place.list][place.index]
    }

    pub(crate) fn with_number(&self, place: Place, number: i64) -> Self {
        let mut changed = self.clone();
        changed.lists[place.slot][place.list][place.index] = number;
        changed
    }

    /// The place of the only number in which the two differ, if they differ in nothing else.
    pub(crate) fn only_difference(&self, other: &Self) -> Option<Place> {
        let lengths = |lists: &Vec<Vec<i64>>| Vec::from_iter(lists.iter().map(Vec::len));
        let shape = |sketch: &Self| Vec::from_iter(sketch.lists.iter().map(lengths));
        let differs = |place: &Place| self.number_at(*place) != other.number_at(*place);
        let mut places = (shape(self) == shape(other)).then(|| self.places().filter(differs))?;
        let is_number =
            |place: &Place| self.model().variables.get(place.slot).is_some_and(|it| !it.is_text());
        places.next().filter(|_| places.next().is_none()).filter(is_number)
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        self.lists.iter().enumerate().flat_map(|(slot, lists)| {
            let places = move |(list, values): (_, &Vec<i64>)| {
                (0..values.len()).map(move |index| Place { slot, list, index })
            };
            lists.iter().enumerate().flat_map(places)
        })
    }

    /// The single values that this number is equal to or next to, each with the difference.
    pub(crate) fn singles_near(&self, number: i64) -> impl Iterator<Item = (usize, i64)> {
        let singles = self.model().values().filter(|(_, variable)| variable.is_single());
        let gaps = singles.filter_map(move |(slot, _)| {
            Some((slot, self.lists[slot].first()?.first()?.checked_sub(number)?))
        });
        gaps.filter(|(_, gap)| (-1..=1).contains(gap))
    }

    /// The name of the variable at a place.
    pub(crate) fn name_at(&self, place: Place) -> &str {
        &self.model().variables[place.slot].name
    }
}

struct SketchReader<'m> {
    model: &'m Model,
    sketch: Sketch,
    /// The array whose elements are being read.
    array: Option<Slot>,
}

impl SketchReader<'_> {
    fn push(&mut self, slot: Slot, number: i64, starts_list: bool) {
        match self.sketch.lists[slot].last_mut() {
            Some(list) if !starts_list => list.push(number),
            _ => self.sketch.lists[slot].push(vec![number]),
        }
    }
}

impl Listener for SketchReader<'_> {
    fn number(&mut self, slot: Slot, number: i64, range: (i64, i64), _: &Values) {
        let (variable, ends) = (&self.model.variables[slot], &mut self.sketch.at_ends[slot]);
        *ends = [ends[0] || number == range.0, ends[1] || number == range.1];
        self.sketch.ranges[slot] = range;
        let starts_array = self.array.replace(slot) != Some(slot) && variable.length.is_some();
        if !variable.is_text() {
            self.push(slot, number, starts_array);
        }
    }

    fn text(&mut self, slot: Slot, text: &[u8]) {
        self.sketch.lists[slot].push(text.iter().map(|&byte| byte.into()).collect());
    }

    fn structure(&mut self, _: impl FnOnce() -> Token) {
        self.array = None;
    }

    fn variant(&mut self, variant: usize) {
        self.push(self.model.variables.len(), variant as i64, false);
    }
}
