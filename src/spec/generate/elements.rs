//! Satisfies an assert on the elements of an array, a string or a column while they are chosen, one at a time.
//!
//! For `all`, it looks at the indices whose condition uses the current element. For `any`, it picks one
//! index in advance. An element that comes later may still have any value of its range.

use super::{Attempt, Failure, Generator};
use crate::spec::expr::{Binary, Expr, Fold, Slot, Unary, narrow};
use crate::spec::interval::{Interval, Known};
use crate::spec::model::{Assert, Model};

/// A condition on all pairs is checked only in a list of at most this length.
const MAX_PAIRED: i128 = 5000;
const RANDOM_ATTEMPTS: usize = 4;
const SHAPED_ATTEMPTS: usize = 64;

/// The conditions that restrict each slot, with their asserts.
pub(super) fn conditions(model: &Model) -> Vec<Vec<(&Expr, &Assert)>> {
    let mut all = vec![Vec::new(); model.variables.len()];
    for assert in model.asserts() {
        for condition in assert.condition.conjuncts() {
            let slots = condition.slots();
            let uses_rows =
                condition.has(&|part| part.indexed().is_some_and(|slot| model.variables[slot].keeps_rows));
            for &slot in &slots {
                let (variable, last) = (&model.variables[slot], &model.variables[slots[slots.len() - 1]]);
                let is_indexed =
                    condition.has(&|part| part.indexed() == Some(slot)) && variable.level >= last.level;
                if is_indexed || (uses_rows && variable.row_count.is_some() && !variable.is_sequence()) {
                    all[slot].push((condition, assert));
                }
            }
        }
    }
    all
}

/// The element that is being chosen.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) slot: Slot,
    /// Its position in its array or string, or else its row.
    pub(super) position: i64,
}

impl Generator<'_> {
    /// Keeps `number` if the conditions allow it, and otherwise finds another one. `value` maps a number
    /// to what an expression sees, and keeps the order.
    pub(super) fn satisfy(
        &mut self,
        place: Place,
        number: i64,
        range: (i64, i64),
        value: &dyn Fn(i64) -> i64,
    ) -> Attempt<i64> {
        let Some(assert) = self.violated(place, Interval::point(value(number))) else { return Ok(number) };
        let stuck = Failure::Stuck(assert.source.clone());
        let variable = &self.model.variables[place.slot];
        if self.goals.of[place.slot].is_strict() {
            return self.redraw(place, range, value).ok_or(stuck);
        }
        let mut random = self.random.clone();
        let is_possible = |part: Interval| {
            let is_allowed = || variable.is_text() || self.is_allowed(place.slot, part.low as i64);
            (part.low < part.high || is_allowed())
                && self
                    .violated(place, Interval::new(value(narrow(part.low)), value(narrow(part.high))))
                    .is_none()
        };
        let tried = (0..RANDOM_ATTEMPTS)
            .map(|_| random.int(range.0..=range.1))
            .find(|&other| is_possible(Interval::point(other)));
        let found =
            tried.or_else(|| Interval::new(range.0, range.1).random_possible(&mut random, &is_possible));
        *self.random = random;
        found.ok_or(stuck)
    }

    /// Another number of the requested shape that the conditions allow.
    fn redraw(&mut self, place: Place, range: (i64, i64), value: &dyn Fn(i64) -> i64) -> Option<i64> {
        (0..if self.goals.of[place.slot].is_whole() { 0 } else { SHAPED_ATTEMPTS }).find_map(|_| {
            let number = match self.model.variables[place.slot].is_text() {
                true => self.styles[place.slot].characters.sample(self.random, range, 0),
                false => self.choose(place.slot).ok()?,
            };
            self.violated(place, Interval::point(value(number))).is_none().then_some(number)
        })
    }

    /// An assert that is false if the element is in this range.
    pub(super) fn violated(&self, place: Place, candidate: Interval) -> Option<&Assert> {
        let (variable, values) = (&self.model.variables[place.slot], &self.values);
        let name = |slot: Slot| match slot {
            _ if slot == place.slot && !variable.is_sequence() => candidate,
            _ if slot <= place.slot => Interval::point(values.get(slot)),
            _ => self.lookahead.allowed[slot],
        };
        let stored = |expr: &Expr, known: Known| {
            let positions = expr.operands().iter().map(|index| known.range(index).single());
            let is_current = positions.clone().eq(self.coordinates(place, expr).map(|at| Some(at.into())));
            let is_earlier_row =
                positions.clone().next().flatten().is_some_and(|row| row < self.row.number.into());
            let slot = expr.indexed().unwrap_or(Slot::MAX);
            let exact = match expr {
                _ if slot == place.slot && is_current => Some(candidate),
                Expr::Cell(_, at) if slot == place.slot && !is_earlier_row => {
                    let is_this_row = known.range(&at[0]) == Interval::point(self.row.number);
                    known
                        .element(&Expr::Element(slot, Box::new(at[1].clone())), values)
                        .filter(|_| is_this_row)
                }
                _ if slot <= place.slot || (slot < self.row.end_slot && is_earlier_row) => {
                    known.element(expr, values)
                }
                _ => None,
            };
            exact.unwrap_or_else(|| self.lookahead.stored_range(expr))
        };
        let known = Known { name: &name, stored: &stored, is_exact: true };
        let fails = |(condition, _): &&(&Expr, &Assert)| !self.may_be(true, condition, known, place, false);
        self.conditions[place.slot].iter().find(fails).map(|&(_, assert)| assert)
    }

    /// The indices with which this kind of expression names the element.
    fn coordinates(&self, place: Place, access: &Expr) -> impl Iterator<Item = i64> + use<> {
        matches!(access, Expr::Cell(..)).then_some(self.row.number).into_iter().chain([place.position])
    }

    /// Whether the condition may still turn out as `wanted`. If `is_touched`, an outer index has already
    /// made it use the current element.
    fn may_be(&self, wanted: bool, condition: &Expr, known: Known, place: Place, is_touched: bool) -> bool {
        let may_be = |part| self.may_be(wanted, part, known, place, is_touched);
        self.steps.set(self.steps.get() + 1);
        match condition {
            Expr::Unary(Unary::Not, inner) => self.may_be(!wanted, inner, known, place, is_touched),
            Expr::Binary(operator @ (Binary::And | Binary::Or), both) => {
                if (*operator == Binary::And) == wanted {
                    both.iter().all(may_be)
                } else {
                    both.iter().any(may_be)
                }
            }
            Expr::Over(fold @ (Fold::All | Fold::Any), index, parts) => {
                let (first, last, body) =
                    (known.range(&parts[0]).high, known.range(&parts[1]).low, &parts[2]);
                let at = |value: i128, is_touched| {
                    known.with(*index, Interval::point(value), |known| {
                        self.may_be(wanted, body, known, place, is_touched)
                    })
                };
                let (mut touching, mut is_cell) = (Vec::new(), false);
                self.find_indices(body, *index, place, &mut touching, &mut is_cell);
                touching.retain(|value| (first..=last).contains(value));
                if (*fold == Fold::All) != wanted {
                    let salt = self.salt.wrapping_mul(2 * *index as u64 + 1) >> 16;
                    let witness = first + i128::from(salt) % (last - first + 1).max(1);
                    return !touching.contains(&witness) || at(witness, !is_cell);
                }
                let has_pairs = is_touched || (!is_cell && body.has(&|part| matches!(part, Expr::Over(..))));
                let others = first..=if has_pairs && last - first < MAX_PAIRED {
                    last.min(place.position.into())
                } else {
                    first - 1
                };
                touching.iter().all(|&value| at(value, !is_cell))
                    && others.into_iter().all(|value| touching.contains(&value) || at(value, is_touched))
            }
            _ if wanted => known.range(condition).may_be_true(),
            _ => known.range(condition).may_be_false(),
        }
    }

    /// Collects the values of `index` for which the expression names the current element.
    fn find_indices(
        &self,
        expr: &Expr,
        index: Slot,
        place: Place,
        found: &mut Vec<i128>,
        is_cell: &mut bool,
    ) {
        if expr.indexed() == Some(place.slot) {
            *is_cell |= matches!(expr, Expr::Cell(..));
            for (written, coordinate) in expr.operands().iter().zip(self.coordinates(place, expr)) {
                if let (Some(&Expr::Name(slot)), offset) = written.split_offset()
                    && slot == index
                    && !found.contains(&(i128::from(coordinate) - offset))
                {
                    found.push(i128::from(coordinate) - offset);
                }
            }
        }
        expr.operands().iter().for_each(|operand| self.find_indices(operand, index, place, found, is_cell));
    }
}
