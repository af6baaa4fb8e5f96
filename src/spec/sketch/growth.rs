//! Grows a small input to a large one that often has the same kind of answer.

use super::axes::Axis;
use super::{Sketch, widest};
use crate::random::Random;
use crate::spec::expr::Slot;
use crate::spec::model::{Kind, Variable};

/// A shorter axis does not make an input large, and often has a meaning of its own.
const SHORT: usize = 12;
const MAX_VALUES: usize = 4_000_000;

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
    /// Copies side by side: `2 1` becomes `2 1 4 3 6 5`, if the values are positions, nodes or all different.
    /// The copies may share their last position with the first one of the next copy.
    Copies { overlap: bool },
    /// `1 3 5` becomes `1 3 5 7 9 11`.
    Continue,
}

impl Growth {
    pub(crate) fn any(random: &mut Random) -> Self {
        let anywhere = random.next_u64() as u8;
        let at = *random.pick(&[0, u8::MAX, anywhere]);
        let copies = Self::Copies { overlap: random.chance(1, 3) };
        *random.pick(&[
            Self::Tile,
            Self::Stretch,
            Self::Pad(at),
            Self::Pad(at),
            Self::PadTwo(at),
            copies,
            copies,
            Self::Continue,
        ])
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

impl Sketch {
    /// The sketch with its axes at `1/divisor` of their largest lengths, but at most `longest`. If it
    /// `keeps_ratios`, all axes grow by the same factor, and so does each single value that a length limits.
    pub(crate) fn grown(
        &self,
        growth: Growth,
        divisor: usize,
        longest: usize,
        keeps_ratios: bool,
    ) -> Option<Self> {
        let (outline, mut grown) = (&*self.outline, self.clone());
        let can_grow = |axis: &&Axis| {
            let is_repeated = axis.length.is_none() && self.lists[axis.along[0]].len() > 1;
            axis.max_length > SHORT && self.length_of(axis, 0) > 0 && !is_repeated
        };
        let axes = Vec::from_iter(outline.axes.iter().filter(can_grow));
        let target = |axis: &Axis| (axis.max_length / divisor).min(longest);
        let steps =
            Vec::from_iter((0..self.lists.len()).map(|slot| self.step_of(slot, growth, &axes).unwrap_or(0)));
        let keeps_ratios = keeps_ratios || steps.iter().any(|&step| step != 0);
        let by_length = axes.iter().map(|axis| target(axis) / self.length_of(axis, 0)).min()?;
        let factor = (0..steps.len())
            .filter_map(|slot| self.most_copies(slot, steps[slot]))
            .fold(by_length, usize::min);
        for axis in axes {
            let old = self.length_of(axis, 0);
            let new = if keeps_ratios { old * factor } else { target(axis) };
            let size = |slot: &Slot| grown.lists[*slot].iter().map(Vec::len).sum::<usize>();
            let size: usize = axis.along.iter().chain(&axis.across).map(size).sum();
            (new >= old && size.div_ceil(old).saturating_mul(new) <= MAX_VALUES).then_some(())?;
            grown.reorder(axis, 0, &growth.order(old, new));
            grown.add_steps(axis, old, &steps);
        }
        let is_scaled =
            |slot: Slot, it: &Variable| it.is_single() && !outline.is_size[slot] && !it.has_constant_range();
        for (slot, variable) in
            self.model().values().filter(|&(slot, it)| keeps_ratios && is_scaled(slot, it))
        {
            let scaled =
                |number: &mut i64| *number = number.saturating_mul(factor as i64).min(widest(variable).1);
            grown.lists[slot].iter_mut().flatten().for_each(scaled);
        }
        for (slot, &step) in steps.iter().enumerate().filter(|(_, step)| **step > 0) {
            let Some(limit) = self.limit_of(slot) else { continue };
            let raised = self.lists[limit][0][0].saturating_add(step.saturating_mul(factor as i64 - 1));
            grown.lists[limit][0][0] = grown.lists[limit][0][0].max(raised);
        }
        Some(grown)
    }

    /// The single value that is the upper bound of a list's values.
    fn limit_of(&self, slot: Slot) -> Option<Slot> {
        let variables = &self.model().variables;
        let is_limit = |&limit: &Slot| variables[limit].is_single() && !self.lists[limit].is_empty();
        variables[slot].high.slots().into_iter().find(is_limit)
    }

    /// What each copy of a list adds to the values of the one before.
    fn step_of(&self, slot: Slot, growth: Growth, axes: &[&Axis]) -> Option<i64> {
        let variable =
            self.model().variables.get(slot).filter(|it| it.kind == Kind::Integer && !it.is_single())?;
        let lists = &self.lists[slot];
        let values = match axes.iter().any(|axis| axis.across.contains(&slot)) {
            true => Vec::from_iter(lists.iter().filter_map(|list| list.first().copied())),
            false => lists.first().filter(|_| axes.iter().any(|axis| axis.along.contains(&slot)))?.clone(),
        };
        let (span, count) = (values.last()?.checked_sub(values[0])?, values.len() as i64);
        let column_keys = self.model().loop_of(slot).into_iter().flat_map(|rows| rows.keys());
        let has_key =
            variable.keys().next().is_some() || column_keys.into_iter().any(|key| key.slots.contains(&slot));
        match (growth, self.limit_of(slot)) {
            (Growth::Continue, _) => span.checked_add(span.checked_div(count - 1)?),
            (Growth::Copies { overlap }, Some(limit)) => {
                Some(self.lists[limit][0][0].saturating_sub(overlap.into()))
            }
            (Growth::Copies { .. }, None) if has_key => {
                values.iter().max()?.checked_sub(*values.iter().min()?)?.checked_add(1)
            }
            _ => None,
        }
    }

    /// How many copies fit in the range of a variable that has this step.
    fn most_copies(&self, slot: Slot, step: i64) -> Option<usize> {
        let ((low, high), values) =
            (widest(self.model().variables.get(slot)?), self.lists[slot].iter().flatten());
        let room = if step > 0 { high.abs_diff(*values.max()?) } else { low.abs_diff(*values.min()?) };
        room.checked_div(step.unsigned_abs()).map(|copies| (copies as usize).saturating_add(1))
    }

    fn add_steps(&mut self, axis: &Axis, period: usize, steps: &[i64]) {
        let shift = |value: &mut i64, slot: Slot, position: usize| {
            *value = value.saturating_add(steps[slot].saturating_mul((position / period) as i64));
        };
        for &slot in &axis.across {
            for (position, list) in self.lists[slot].iter_mut().enumerate() {
                list.iter_mut().for_each(|value| shift(value, slot, position));
            }
        }
        for &slot in &axis.along {
            if let [list] = &mut self.lists[slot][..] {
                list.iter_mut().enumerate().for_each(|(position, value)| shift(value, slot, position));
            }
        }
    }
}
