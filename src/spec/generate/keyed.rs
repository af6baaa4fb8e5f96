//! Generates rows, or the strings of an array, one at a time so that they are distinct or sorted.
//!
//! A repeated row is generated again. Rows that may come in any order are sorted afterwards, and a sorted
//! column of other rows takes steps that fit its remaining range.

use std::collections::HashSet;

use super::{Attempt, Failure, Generator};
use crate::spec::model::Loop;
use crate::spec::model::rule::Key;
use crate::spec::sampler::{Distribution, Sampler};

const ROW_ATTEMPTS: u32 = 20;

/// The place of the next value of a sorted column.
#[derive(Clone, Copy)]
pub(super) struct Follows {
    last: Option<i64>,
    ascending: bool,
    step: i64,
    /// How many rows come after it.
    later: i64,
}

impl Follows {
    /// The part of the range that keeps the order and leaves room for the later rows. If it `is_short`, the
    /// part is about twice the average step.
    pub(super) fn narrow(self, (low, high): (i64, i64), is_short: bool) -> Option<(i64, i64)> {
        let sign = if self.ascending { 1 } else { -1 };
        let [near, far] =
            (if self.ascending { [low, high] } else { [high, low] }).map(|end| sign * i128::from(end));
        let near = self.last.map_or(near, |last| near.max(sign * i128::from(last) + i128::from(self.step)));
        let far = Some(far - i128::from(self.step * self.later)).filter(|&far| far >= near)?;
        let far =
            if is_short { far.min(near + 2 * (far - near) / i128::from(self.later + 1) + 1) } else { far };
        let [near, far] = [near, far].map(|end| (sign * end) as i64);
        Some((near.min(far), near.max(far)))
    }
}

/// It gets the number of the item, counted from 1, and the number of its failed attempts.
type Item<'a, 'g> = &'a mut dyn FnMut(&mut Generator<'g>, i64, u32) -> Attempt;

impl<'g> Generator<'g> {
    /// `rows` is the loop, unless the items are the strings of an array.
    pub(super) fn keyed(
        &mut self,
        keys: &[&Key],
        rows: Option<&Loop>,
        count: i64,
        item: Item<'_, 'g>,
    ) -> Attempt {
        let are_exchangeable = rows.is_none_or(|rows| {
            rows.index.is_none()
                && rows.keys().filter(|key| key.ascending.is_some()).count() == 1
                && rows.rules.iter().all(|rule| rule.key().is_some() || rule.edges().is_some())
                && rows
                    .slots
                    .clone()
                    .all(|slot| !self.model.variables[slot].keeps_rows && !self.goals.of[slot].is_whole())
        });
        let sorted = keys.iter().position(|key| key.ascending.is_some() && are_exchangeable);
        let attempts = if keys.is_empty() {
            ROW_ATTEMPTS
        } else {
            ROW_ATTEMPTS.saturating_mul(count.clamp(20, 1 << 20) as u32)
        };
        let (mut seen, mut last) = (vec![HashSet::new(); keys.len()], vec![None::<Box<[i64]>>; keys.len()]);
        let (start, mut items) = (self.out.offset(), Vec::new());
        self.holding(sorted.is_some(), |generator| {
            for number in 1..=count {
                generator.flush_if_full()?;
                for (at, key) in keys.iter().enumerate().filter(|&(at, _)| sorted != Some(at)) {
                    if let (Some(slot), Some(ascending)) = (key.number(generator.model), key.ascending) {
                        let (last, step) = (last[at].as_ref().map(|key| key[0]), key.is_distinct.into());
                        generator.styles[slot].follows =
                            Some(Follows { last, ascending, step, later: count - number });
                    }
                }
                let (begin, mut found) = (generator.out.offset(), Vec::new());
                generator.retry(attempts, |generator, attempt| {
                    item(generator, number, attempt)?;
                    found = keys.iter().map(|key| key.of(generator.model, &generator.values)).collect();
                    let fails = |&at: &usize| match (&last[at], keys[at].ascending) {
                        (Some(last), Some(_)) if sorted != Some(at) => !keys[at].may_follow(last, &found[at]),
                        _ => seen[at].contains(&found[at]),
                    };
                    (0..keys.len()).find(fails).map_or(Ok(()), |at| Err(generator.loosen(keys[at], attempt)))
                })?;
                for (at, key) in found.into_iter().enumerate() {
                    items.extend(
                        (sorted == Some(at))
                            .then(|| (key.clone(), begin - start..generator.out.offset() - start)),
                    );
                    if keys[at].ascending.is_some() && sorted != Some(at) {
                        last[at] = Some(key);
                    } else if keys[at].is_distinct {
                        seen[at].insert(key);
                    }
                }
            }
            Ok(())
        })?;
        if let Some(ascending) = sorted.and_then(|at| keys[at].ascending) {
            items.sort_by(|(a, _), (b, _)| if ascending { a.cmp(b) } else { b.cmp(a) });
            let text = self.out.buffer.split_off((start - self.out.written) as usize);
            items
                .into_iter()
                .for_each(|(_, part)| self.out.buffer.extend(&text[part.start as usize..part.end as usize]));
        }
        Ok(())
    }

    /// After a repeat, gives the values of the key more variety, unless a preset has chosen their shape.
    fn loosen(&mut self, key: &Key, attempt: u32) -> Failure {
        for &slot in key.slots.iter().filter(|&&slot| !self.goals.of[slot].has_shape() && attempt >= 2) {
            let (style, uniform) = (&mut self.styles[slot], Sampler::new(Distribution::Uniform, self.random));
            (style.numbers, style.characters, style.pattern) = (uniform.clone(), uniform, None);
            style.width =
                if attempt >= 8 { style.width.saturating_mul(2).saturating_add(1) } else { style.width };
        }
        self.stuck(key.slots[0])
    }
}
