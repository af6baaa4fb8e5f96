//! An axis is a length that several lists share, such as the `n` of `a[n]` and `repeat n { x y }`. Removing or
//! repeating a position of an axis changes all those lists, and the value that gives their length.

use super::Sketch;
use crate::spec::expr::{Expr, Slot, Values, narrow};
use crate::spec::model::{Level, Model, Statement};

pub(super) struct Axis {
    /// It is not set for a string that has a length of its own.
    pub(super) length: Option<Expr>,
    pub(super) max_length: usize,
    /// The slots that have this many values in each of their lists, and those that have this many lists.
    pub(super) along: Vec<Slot>,
    pub(super) across: Vec<Slot>,
}

pub(super) fn of(model: &Model) -> Vec<Axis> {
    let mut axes = Vec::<Axis>::new();
    let mut add = |slot: Slot, length: Option<&Expr>, is_along| {
        let known = axes.iter().position(|axis| length.is_some() && axis.length.as_ref() == length);
        let at = known.unwrap_or_else(|| {
            let range = length.map_or_else(|| model.variables[slot].widest, |length| model.widest(length));
            let max_length = narrow(range.high).max(0) as usize;
            axes.push(Axis { length: length.cloned(), max_length, along: vec![], across: vec![] });
            axes.len() - 1
        });
        if is_along { &mut axes[at].along } else { &mut axes[at].across }.push(slot);
    };
    for (slot, variable) in model.values() {
        let rows = variable.row_count.as_ref().filter(|_| variable.level == Level::Row);
        if variable.is_text() {
            add(slot, Some(&variable.low).filter(|_| variable.low == variable.high), true);
        } else if let Some(length) = variable.length.as_ref().or(rows) {
            add(slot, Some(length), true);
        }
        let lists = if variable.is_text() { variable.length.as_ref().or(rows) } else { rows };
        if variable.is_sequence() && lists.is_some() {
            add(slot, lists, false);
        }
    }
    for rows in model.loops.iter().filter(|rows| matches!(rows.body.statements[..], [Statement::OneOf(..)])) {
        add(model.variables.len(), Some(&rows.count), true);
    }
    axes
}

fn reordered<T: Clone>(items: &[T], order: &[usize]) -> Vec<T> {
    order.iter().filter_map(|&old| items.get(old % items.len().max(1)).cloned()).collect()
}

impl Sketch {
    /// The length of an axis. For a string that has a length of its own, `list` chooses one of the strings.
    pub(super) fn length_of(&self, axis: &Axis, list: usize) -> usize {
        match (axis.across.first(), axis.along.first()) {
            (Some(&slot), _) => self.lists[slot].len(),
            (_, slot) => slot.and_then(|&slot| self.lists[slot].get(list)).map_or(0, Vec::len),
        }
    }

    /// Puts the old positions of an axis in this order. They may be repeated or left out.
    pub(super) fn reorder(&mut self, axis: &Axis, list: usize, order: &[usize]) {
        for &slot in &axis.across {
            self.lists[slot] = reordered(&self.lists[slot], order);
        }
        for &slot in &axis.along {
            let lists = self.lists[slot].iter_mut().enumerate();
            for (_, values) in lists.filter(|(own, _)| axis.length.is_some() || *own == list) {
                *values = reordered(values, order);
            }
        }
        self.set_length(axis, order.len());
    }

    /// Changes the one value that the length depends on, if that is possible.
    pub(super) fn set_length(&mut self, axis: &Axis, length: usize) -> Option<()> {
        let (expr, length) = (axis.length.as_ref()?, length as i64);
        let [slot] = expr.slots()[..] else { return None };
        let values = Values::new(self.lists.len());
        let fits = |&count: &i64| {
            values.set(slot, count);
            values.bound(expr) == Some(length)
        };
        let guesses = [length + 1, length - 1, length + 2, length / 2, length / 3, length.isqrt()];
        let count = guesses.into_iter().chain([length.max(1).ilog2().into()]).find(fits).unwrap_or(length);
        let count = if expr.operands().is_empty() || fits(&count) { count } else { length / 2 };
        self.lists[slot].iter_mut().for_each(|list| list.fill(count));
        Some(())
    }
}
