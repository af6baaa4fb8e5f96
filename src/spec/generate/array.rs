//! Generates arrays, and the columns that are generated like arrays.

use std::ops::Range;

use super::budget::scale_to;
use super::elements::Place;
use super::goals::End;
use super::layouts::MAX_RANDOMLY_SHAPED;
use super::value::pick_special;
use super::{Attempt, Failure, Generator};
use crate::spec::expr::{Expr, Slot, narrow};
use crate::spec::interval::Interval;
use crate::spec::model::rule::{ArrayDraft, Rule};
use crate::spec::sampler::{BLOCK_SIZE, different_numbers, has_repeats};
use crate::spec::shapes::Make;

impl Generator<'_> {
    pub(super) fn array(&mut self, slot: Slot, length: i64) -> Attempt {
        let (variable, goal) = (&self.model.variables[slot], &self.goals.of[slot]);
        self.values.elements[slot].clear();
        self.restart_sampler(slot, true);
        self.renew_salt([slot].into_iter().filter(|_| !variable.keeps_rows));
        let has_pattern = self.styles[slot].pattern.is_some()
            && self.lookahead.is_free[slot]
            && length as usize <= MAX_RANDOMLY_SHAPED;
        let has_pool = goal.has_pool()
            && goal.end.is_none()
            && variable.index.is_none()
            && !self.lookahead.restricts(slot);
        let is_only_stored = !self.presets.is_first_version()
            && variable.is_bare_integer()
            && variable.index.is_none()
            && variable.rules.is_empty()
            && variable.sums.is_empty()
            && self.conditions[slot].is_empty();
        if length == 0 {
            return Ok(());
        } else if !variable.is_text()
            && (variable.has_array_rule() || goal.is_whole() || has_pattern || has_pool)
        {
            let rules =
                variable.rules.iter().map(|rule| &**rule).filter(|rule| !rule.is_per_value()).collect();
            let mut numbers = self
                .whole_array(slot, length as usize, rules, &(slot..slot + 1))
                .ok_or_else(|| self.stuck(slot))?;
            if variable.is_simple_integer() {
                self.write_integers(&numbers)?;
            } else {
                for at in 0..numbers.len() {
                    self.swap_to_satisfy(slot, &mut numbers, at)?;
                    self.flush_if_full().and_then(|()| self.write(slot, numbers[at]))?;
                }
            }
            self.spare_array = numbers;
            return Ok(());
        } else if (variable.is_plain() || is_only_stored) && self.lookahead.is_free[slot] {
            return self.plain_array(slot, length as usize);
        }
        let budgets = self.sum_budgets(&(slot..slot + 1), length, true);
        let mut element = |generator: &mut Self, position: i64, attempt: u32| {
            generator.values.set_index(variable.index, position);
            generator.set_row_budgets(&budgets, position, length, attempt > 0);
            let number = if variable.is_text() {
                generator.choose(slot)
            } else {
                generator.choose_element(slot, position)
            }?;
            generator.flush_if_full()?;
            if variable.is_text() { generator.text(slot, number) } else { generator.write(slot, number) }
        };
        if variable.has_array_rule() {
            return self.keyed(&Vec::from_iter(variable.keys()), None, length, &mut element);
        }
        let has_target = variable.sums.iter().any(|&sum| !self.model.sums[sum].is_budget());
        (1..=length).try_for_each(|position| match has_target {
            true => self.retry(2, |generator, attempt| {
                generator.values.elements[slot].truncate(position as usize - 1);
                element(generator, position, attempt)
            }),
            false => element(self, position, 0),
        })
    }

    fn plain_array(&mut self, slot: Slot, length: usize) -> Attempt {
        let range = self.sized_range(slot, 0)?;
        if self.presets.is_first_version() {
            for _ in 0..length {
                self.flush_if_full()?;
                let number = self.sample(slot, range);
                self.write_integer(number);
            }
            return Ok(());
        }
        let mut block = std::mem::take(&mut self.spare_array);
        for start in (0..length).step_by(BLOCK_SIZE) {
            block.resize(BLOCK_SIZE.min(length - start), 0);
            self.styles[slot].numbers.fill(self.random, range, &mut block);
            self.write_integers(&block)?;
            if self.model.variables[slot].stored {
                self.values.elements[slot].extend(&block);
            }
        }
        self.spare_array = block;
        Ok(())
    }

    /// If an assert forbids the element at `at`, puts another element or a new value there.
    fn swap_to_satisfy(&mut self, slot: Slot, numbers: &mut [i64], at: usize) -> Attempt {
        let (variable, place) = (&self.model.variables[slot], Place { slot, position: at as i64 + 1 });
        let violated = |number: i64| self.violated(place, Interval::point(number));
        let Some(source) = violated(numbers[at]).map(|assert| assert.source.clone()) else { return Ok(()) };
        let other = (at + 1..numbers.len()).find(|&other| violated(numbers[other]).is_none());
        match other
            .filter(|_| variable.keys().all(|key| key.ascending.is_none()) && !self.goals.of[slot].is_whole())
        {
            _ if !variable.has_array_rule() => {
                numbers[at] = self.satisfy(place, numbers[at], self.range(slot)?, &|number| number)?
            }
            Some(other) => numbers.swap(at, other),
            None => return Err(Failure::Stuck(source)),
        }
        Ok(())
    }

    /// Generates all elements together, and then passes them to `rules`. `slots` are those of the array,
    /// or of the loop if it is a column.
    pub(super) fn whole_array(
        &mut self,
        slot: Slot,
        length: usize,
        rules: Vec<&dyn Rule>,
        slots: &Range<Slot>,
    ) -> Option<Vec<i64>> {
        let (variable, goal, is_first) =
            (&self.model.variables[slot], &self.goals.of[slot], self.presets.is_first_version());
        let different = rules.iter().any(|rule| rule.key().is_some_and(|key| key.is_distinct));
        let value_rule = variable.rules.iter().find(|rule| rule.is_per_value());
        let range = self.array_range(slot, length, different, slots)?;
        self.steps.set(self.steps.get() + length as u64 / 2);
        let pool = self.list_pool(slot, range, if different { length } else { length.min(512) });
        let mut numbers = std::mem::take(&mut self.spare_array);
        numbers.clear();
        let (random, style, values) = (&mut *self.random, &mut self.styles[slot], &self.values);
        let mut array = ArrayDraft {
            random,
            sampler: &mut style.numbers,
            values,
            is_text: false,
            length,
            range,
            different,
            numbers,
        };
        let fits =
            |make: Make| !is_first && value_rule.is_none() && (!different || matches!(make, Make::Order(_)));
        let pattern = style.pattern.filter(|shape| goal.pattern.is_some() || fits(shape.make));
        match (value_rule, &goal.relation) {
            (_, Some(related)) => {
                array.numbers =
                    Some(values.elements[related.source].clone()).filter(|source| source.len() >= length)?;
                (related.relation.derive)(array.random, &mut array.numbers, length, range)?;
            }
            _ if goal.has_pool() && different => {
                let places = array.random.distinct(length, 0..=pool.len() as i64 - 1).ok()?;
                array.numbers.extend(places.into_iter().map(|place| pool[place as usize]));
            }
            _ if goal.has_pool() => (!pool.is_empty())
                .then(|| array.numbers.extend((0..length).map(|_| pick_special(array.random, &pool))))?,
            (Some(rule), _) => rule.generate_array(&mut array)?,
            _ if goal.pattern.is_some_and(|shape| matches!(shape.make, Make::Set(_) | Make::Sequence(_))) => {
            }
            _ if different => array.numbers = different_numbers(array.random, length, range)?,
            _ if is_first => {
                array.numbers.extend((0..length).map(|_| array.sampler.sample(array.random, range, 0)))
            }
            _ => {
                array.numbers.resize(length, 0);
                array.sampler.fill(array.random, range, &mut array.numbers);
            }
        }
        let order = array.random.index(16);
        if let Some(pattern) = pattern.and_then(|shape| shape.pattern()) {
            pattern(&mut array).or(goal.pattern.is_none().then_some(()))?;
        } else if order < 2 && goal.is_any() {
            array.sort(order == 0);
        }
        let mut numbers = array.numbers;
        if !is_first && goal.takes_any_values() && value_rule.is_none() {
            self.fit_sums(slot, &mut numbers, different, slots)?;
        }
        let (random, sampler, values) = (&mut *self.random, &mut self.styles[slot].numbers, &self.values);
        let mut array =
            ArrayDraft { random, sampler, values, is_text: false, length, range, different, numbers };
        // Fitting the sums may have destroyed the order.
        if let Some(order) = goal
            .pattern
            .and_then(|shape| shape.pattern())
            .filter(|_| goal.takes_any_values() && !variable.sums.is_empty())
        {
            order(&mut array)?;
        }
        rules.iter().try_for_each(|rule| rule.generate_array(&mut array))?;
        let numbers = array.numbers;
        let is_unchecked = goal.relation.is_some()
            || goal.pattern.is_some_and(|shape| !matches!(shape.make, Make::Order(_)));
        let is_allowed = |&number: &i64| {
            (range.0..=range.1).contains(&number)
                && variable.nearest_allowed(number, (number, number), Some(values)).is_some()
        };
        let needs_check = goal.relation.is_some() || (!is_first && value_rule.is_some());
        let is_valid = numbers.len() == length
            && (!needs_check || numbers.iter().all(is_allowed))
            && !(is_unchecked && different && has_repeats(&numbers));
        is_valid.then_some(numbers)
    }

    fn array_range(
        &mut self,
        slot: Slot,
        length: usize,
        different: bool,
        slots: &Range<Slot>,
    ) -> Option<(i64, i64)> {
        let (variable, goal, is_first) =
            (&self.model.variables[slot], &self.goals.of[slot], self.presets.is_first_version());
        let (has_value_rule, span) = (
            variable.rules.iter().any(|rule| rule.is_per_value()),
            if different { length as u64 - 1 } else { 0 },
        );
        let (mut low, mut high) = self
            .sized_range(slot, if has_value_rule || goal.relation.is_some() { u64::MAX } else { span })
            .ok()?;
        for &number in &variable.sums {
            let sum = &self.model.sums[number];
            // An equal share for each element keeps the total within the limit, if the range allows it.
            let rest = match is_first {
                true => sum
                    .limit
                    .as_ref()
                    .and_then(|limit| self.values.bound(limit))
                    .unwrap_or(0)
                    .saturating_sub(narrow(self.totals[number])),
                false
                    if goal.relation.is_some()
                        || (goal.takes_any_values() && !has_value_rule && sum.term == Expr::Name(slot)) =>
                {
                    continue;
                }
                false => narrow(self.whole_window(number, slots, variable.length.is_some())?.1),
            };
            if rest < i64::MAX || is_first {
                high = high.min((rest / length as i64).max(low.saturating_add_unsigned(span)));
            }
        }
        // Sometimes only the smallest or only the largest possible values are used.
        let may_narrow = !has_value_rule && goal.end.is_none() && !goal.has_shape();
        match (goal.end, may_narrow.then(|| self.random.index(12))) {
            _ if has_value_rule && is_first => {}
            (Some(end), _) if has_value_rule && !different => {
                let number = variable.nearest_allowed(
                    if end == End::Min { low } else { high },
                    (low, high),
                    Some(&self.values),
                )?;
                (low, high) = (number, number);
            }
            _ if has_value_rule || goal.has_pool() => {}
            (Some(End::Min), _) | (_, Some(0)) => high = high.min(low.saturating_add_unsigned(span)),
            (Some(End::Max), _) | (_, Some(1)) => low = low.max(high.saturating_sub_unsigned(span)),
            _ => {}
        }
        Some((low, high))
    }

    /// Scales the numbers to a total that the sums of their values allow.
    fn fit_sums(
        &mut self,
        slot: Slot,
        numbers: &mut [i64],
        different: bool,
        slots: &Range<Slot>,
    ) -> Option<()> {
        let (variable, count) = (&self.model.variables[slot], numbers.len() as i128);
        for &number in variable.sums.iter().filter(|&&sum| self.model.sums[sum].term == Expr::Name(slot)) {
            let ((least, most), (low, high)) =
                (self.whole_window(number, slots, variable.length.is_some())?, self.range(slot).ok()?);
            let steps = if different { count * (count - 1) / 2 } else { 0 };
            let (allowed, possible) = (
                Interval::new(least, most),
                Interval::new(count * i128::from(low) + steps, count * i128::from(high) - steps),
            );
            let total: i128 = numbers.iter().map(|&number| i128::from(number)).sum();
            if !allowed.contains(Interval::point(total)) || self.presets.get("sum").is_some() {
                let target = self
                    .target(&self.model.sums[number], allowed, possible)
                    .unwrap_or(total.max(least).min(most));
                scale_to(numbers, target, (low, high), different)?;
                self.random.shuffle(numbers);
            }
        }
        Some(())
    }
}
