//! An axis is a length that several lists share, such as the `n` of `a[n]` and `repeat n { x y }`. Removing or
//! repeating a position of an axis changes all those lists, and the value that gives their length.

use super::{Sketch, is_single, widest};
use crate::random::Random;
use crate::spec::expr::{Expr, Slot, Values, narrow};
use crate::spec::model::{Level, Model, Statement};

pub(super) struct Axis {
    /// It is not set for a string that has a length of its own.
    length: Option<Expr>,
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

/// A way to make a list longer that often keeps the kind of its answer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Growth {
    /// `abc` becomes `abcabcabc`.
    Tile,
    /// `aaabbbccc`
    Stretch,
    /// `aaaaaaabc`, `abbbbbbbc` or `abccccccc`, by this many 255ths of the way.
    Pad(u8),
    /// `abcbcbcbc` or `ababababc`: two neighbours are repeated.
    PadTwo(u8),
}

impl Growth {
    pub(crate) fn any(random: &mut Random) -> Self {
        let anywhere = random.next_u64() as u8;
        let at = *random.pick(&[0, u8::MAX, anywhere]);
        *random.pick(&[Self::Tile, Self::Tile, Self::Stretch, Self::Stretch, Self::Pad(at), Self::Pad(at), Self::PadTwo(at)])
    }

    /// The old position of each new one.
    pub(super) fn order(self, old: usize, new: usize) -> Vec<usize> {
        let padded = |index: usize, at: u8, period: usize| {
            let start = usize::from(at) * (old - period) / 255;
            match index.checked_sub(start) {
                Some(offset) if offset < new - old + period => start + offset % period,
                Some(_) => index - (new - old),
                None => index,
            }
        };
        let position = |index| match self {
            Self::Pad(at) if new >= old => padded(index, at, 1),
            Self::PadTwo(at) if new >= old => padded(index, at, old.min(2)),
            Self::Stretch => index * old / new,
            _ => index % old,
        };
        (0..new).map(position).collect()
    }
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

    /// The sketch with its axes at `1/divisor` of their largest lengths, but at most `longest`. If it
    /// `keeps_ratios`, all axes grow by the same factor, and so does each single value whose range depends on a length.
    pub(crate) fn grown(&self, growth: Growth, divisor: usize, longest: usize, keeps_ratios: bool) -> Option<Self> {
        /// A shorter axis does not make an input large, and often has a meaning of its own.
        const SHORT: usize = 12;
        const MAX_VALUES: usize = 4_000_000;
        let (outline, mut grown) = (self.outline.clone(), self.clone());
        let can_grow = |axis: &&Axis| {
            let is_repeated = axis.length.is_none() && self.lists[axis.along[0]].len() > 1;
            axis.max_length > SHORT && self.length_of(axis, 0) > 0 && !is_repeated
        };
        let axes = Vec::from_iter(outline.axes.iter().filter(can_grow));
        let target = |axis: &Axis| (axis.max_length / divisor).min(longest);
        let factor = axes.iter().map(|axis| target(axis) / self.length_of(axis, 0)).min()?;
        for axis in axes {
            let old = self.length_of(axis, 0);
            let new = if keeps_ratios { old * factor } else { target(axis) };
            let size = |slot: &Slot| grown.lists[*slot].iter().map(Vec::len).sum::<usize>();
            let size: usize = axis.along.iter().chain(&axis.across).map(size).sum();
            (new >= old && size.div_ceil(old).saturating_mul(new) <= MAX_VALUES).then_some(())?;
            grown.reorder(axis, 0, &growth.order(old, new));
        }
        for (slot, variable) in self.model().values().filter(|_| keeps_ratios) {
            if is_single(variable) && !outline.is_size[slot] && !variable.has_constant_range() {
                let scaled = |number: &mut i64| *number = number.saturating_mul(factor as i64).min(widest(variable).1);
                grown.lists[slot].iter_mut().flatten().for_each(scaled);
            }
        }
        Some(grown)
    }
}
