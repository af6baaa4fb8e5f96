//! Chooses and writes the values of one variable.

use super::goals::Goal;
use super::{Attempt, Failure, Generator};
use crate::spec::expr::Slot;
use crate::spec::interval::Interval;
use crate::spec::model::rule::ArrayDraft;
use crate::spec::model::{Class, Kind, Level};
use crate::spec::sampler::{Distribution, Sampler, different_numbers, log_uniform, window};
use crate::text::push_integer;

/// The generator is stuck after the lookahead has rejected this many values of one variable.
const VALUE_ATTEMPTS: u32 = 64;

impl Generator<'_> {
    fn stuck(&self, slot: Slot) -> Failure {
        Failure::Stuck(self.model.variables[slot].source.clone())
    }

    /// Gives a variable a new sampler. If no preset chooses its distribution, then `vary` says
    /// whether to use a random one or the default one.
    pub(super) fn restart_sampler(&mut self, slot: Slot, vary: bool) {
        let is_text = self.model.variables[slot].is_text();
        let distribution = match self.lookahead.goals[slot] {
            Goal::Shape(shape) => shape.distribution,
            _ if vary => Distribution::any(self.version, self.random),
            _ if is_text => Distribution::Uniform,
            _ => Distribution::Mixed,
        };
        let samplers = if is_text { &mut self.character_samplers } else { &mut self.samplers };
        samplers[slot] = Sampler::new(distribution, self.random);
    }

    #[inline(always)]
    fn range(&self, slot: Slot) -> Attempt<(i64, i64)> {
        let (low, high) = self.model.variables[slot].range(&self.values).ok_or_else(|| self.stuck(slot))?;
        let allowed = self.lookahead.allowed[slot];
        let (low, high) = (low.max(allowed.low as i64), high.min(allowed.high as i64));
        if low <= high && !allowed.is_empty() { Ok((low, high)) } else { Err(self.stuck(slot)) }
    }

    /// The range after the `size` preset has narrowed it, but not below `min_width`.
    #[inline(always)]
    pub(super) fn sized_range(&self, slot: Slot, min_width: u64) -> Attempt<(i64, i64)> {
        Ok(window(self.range(slot)?, self.widths[slot].max(min_width)))
    }

    #[inline(always)]
    pub(super) fn write_integer(&mut self, number: i64) {
        self.previous = number;
        push_integer(&mut self.buffer, number);
        self.buffer.push(b' ');
    }

    #[inline(always)]
    pub(super) fn sample(&mut self, slot: Slot, range: (i64, i64)) -> i64 {
        self.samplers[slot].sample(self.random, range, self.previous)
    }

    pub(super) fn variable(&mut self, slot: Slot, is_retry: bool) -> Attempt {
        if is_retry {
            self.restart_sampler(slot, false);
        }
        let variable = &self.model.variables[slot];
        let Some(length) = &variable.length else {
            return self.choose(slot).and_then(|number| self.write(slot, number));
        };
        let length = self.count(length, variable.max_length(), &variable.source)?;
        self.values.elements[slot].clear();
        self.restart_sampler(slot, true);
        if length == 0 {
            return Ok(());
        } else if variable.is_plain() && self.lookahead.is_free[slot] {
            let range = self.sized_range(slot, 0)?;
            for _ in 0..length {
                self.flush_if_full()?;
                let number = self.sample(slot, range);
                self.write_integer(number);
            }
            return Ok(());
        } else if variable.has_array_rule()
            || (self.lookahead.goals[slot].generator().is_some() && !variable.is_text())
        {
            let numbers = self.whole_array(slot, length as usize).ok_or_else(|| self.stuck(slot))?;
            if variable.is_simple_integer() {
                for &number in &numbers {
                    self.flush_if_full()?;
                    self.write_integer(number);
                }
            } else {
                numbers.iter().try_for_each(|&number| self.write_element(slot, number))?;
            }
            self.spare_array = numbers;
            return Ok(());
        }
        let budgets = self.sum_budgets(&(slot..slot + 1), length, true);
        for position in 1..=length {
            self.values.set_index(variable.index, position);
            self.set_row_budgets(&budgets, position, length);
            let number = self.choose(slot)?;
            self.write_element(slot, number)?;
        }
        Ok(())
    }

    fn write_element(&mut self, slot: Slot, number: i64) -> Attempt {
        self.values.elements[slot].extend(self.model.variables[slot].stored.then_some(number));
        self.flush_if_full()?;
        self.write(slot, number)
    }

    /// Writes the number, the array or the characters that a rule has generated for a variable.
    #[inline]
    pub(super) fn write_given(&mut self, slot: Slot, numbers: &[i64]) -> Attempt {
        if self.model.variables[slot].stored {
            self.values.elements[slot] = numbers.to_vec();
        }
        if !self.model.variables[slot].is_text() {
            return numbers.iter().try_for_each(|&number| self.write(slot, number));
        }
        self.buffer.extend(numbers.iter().map(|&code| code as u8).chain(numbers.first().map(|_| b' ')));
        self.record(slot, numbers.len() as i64)
    }

    /// Stores the number of a value, and adds it to its sums.
    #[inline(always)]
    fn record(&mut self, slot: Slot, number: i64) -> Attempt {
        self.values.set(slot, number);
        self.previous = number;
        for &index in &self.model.variables[slot].sums {
            let sum = &self.model.sums[index];
            let total = self.values.bound(&sum.term).and_then(|term| self.totals[index].checked_add(term));
            let fits = |&total: &i64| self.values.bound(&sum.limit).is_some_and(|limit| total <= limit);
            self.totals[index] = total.filter(fits).ok_or_else(|| Failure::Stuck(sum.source.clone()))?;
        }
        Ok(())
    }

    /// Writes a value. For a string, `number` is the length, and the characters are chosen here.
    #[inline(always)]
    fn write(&mut self, slot: Slot, number: i64) -> Attempt {
        self.record(slot, number)?;
        let variable = &self.model.variables[slot];
        if let Kind::Text(class) = &variable.kind {
            self.text(slot, class, number as usize);
        } else {
            variable.print(number, &mut self.buffer);
            self.buffer.push(b' ');
        }
        Ok(())
    }

    fn text(&mut self, slot: Slot, class: &Class, length: usize) {
        let variable = &self.model.variables[slot];
        if variable.level != Level::Row && variable.length.is_none() {
            self.restart_sampler(slot, true);
        }
        // If the class has a space, that is its first member. A string cannot start or end with it.
        let (visible, last) = (i64::from(class.has_space()), class.members.len() as i64 - 1);
        if let Some(generate) = self.lookahead.goals[slot].generator() {
            let members = generate(self.random, length, (visible, last));
            self.buffer.extend(members.into_iter().map(|member| class.members[member as usize]));
        } else {
            for at in 0..length {
                let first = if at == 0 || at + 1 == length { visible } else { 0 };
                let member = self.character_samplers[slot].sample(self.random, (first, last), 0);
                self.buffer.push(class.members[member as usize]);
            }
        }
        if variable.stored {
            self.values.store_text(slot, &self.buffer[self.buffer.len() - length..]);
        }
        self.buffer.extend((length > 0).then_some(b' '));
    }

    /// Chooses the number of one value, so that the rest of the input can probably be completed.
    #[inline]
    pub(super) fn choose(&mut self, slot: Slot) -> Attempt<i64> {
        let variable = &self.model.variables[slot];
        if self.lookahead.is_free[slot] && variable.level != Level::File && variable.rules.is_empty() {
            return Ok(self.sample(slot, self.sized_range(slot, 0)?));
        }
        self.choose_with_lookahead(slot)
    }

    fn choose_with_lookahead(&mut self, slot: Slot) -> Attempt<i64> {
        let (lookahead, variable) = (self.lookahead, &self.model.variables[slot]);
        let (goal, is_size) = (lookahead.goals[slot], lookahead.is_size[slot]);
        let fills_sum = self.fills_sums && !variable.sums.is_empty();
        let is_single = variable.level == Level::File && variable.length.is_none();
        let mut range = self.range(slot)?;
        let trim_at = u32::from(!is_size && !fills_sum && goal.is_any());
        for attempt in 0..VALUE_ATTEMPTS {
            if attempt == trim_at && lookahead.restricts(slot) {
                range = lookahead.trim(slot, range, &self.values).ok_or_else(|| self.stuck(slot))?;
            }
            let (low, mut high) =
                if attempt < VALUE_ATTEMPTS / 2 { window(range, self.widths[slot]) } else { range };
            if is_size && matches!(goal, Goal::Any | Goal::Shape(_)) && !(fills_sum && self.presets.max_sums)
            {
                high = lookahead.max_size(slot, (low, high), &self.values);
            }
            let number = match (goal, goal.generator()) {
                (Goal::Min, _) => low,
                (Goal::Max, _) => high,
                (_, Some(generate)) if !variable.is_text() => generate(self.random, 1, (low, high))[0],
                _ if fills_sum && attempt == 0 => high,
                (Goal::Any | Goal::Range(_), _) if is_size => self.choose_size((low, high), is_single),
                (Goal::Any, _) if is_single && self.random.chance(1, 4) => {
                    *self.random.pick(&[low, high, high])
                }
                _ => self.sample(slot, (low, high)),
            };
            let number = variable.nearest_allowed(number, range).ok_or_else(|| self.stuck(slot))?;
            if !lookahead.restricts(slot) || lookahead.allows(slot, Interval::point(number), &self.values) {
                return Ok(number);
            }
        }
        Err(self.stuck(slot))
    }

    /// Chooses a count. It is often the maximum, especially if the file contains only one such count.
    fn choose_size(&mut self, (low, high): (i64, i64), is_single: bool) -> i64 {
        match self.random.index(16) {
            0..4 => high,
            4..7 if is_single => high,
            7 if self.presets.size.is_none() => low,
            8..11 if self.presets.size.is_none() => log_uniform(self.random, (low, high)),
            _ => self.random.int(low..=high),
        }
    }

    /// Generates all elements of an array together, and then passes them to its rules.
    fn whole_array(&mut self, slot: Slot, length: usize) -> Option<Vec<i64>> {
        let (variable, goal) = (&self.model.variables[slot], self.lookahead.goals[slot]);
        let different = variable.forbids_repeats();
        let value_rule = variable.rules.iter().find(|rule| rule.is_per_value());
        let span = if different { length as u64 - 1 } else { 0 };
        let min_width = if value_rule.is_some() { u64::MAX } else { span };
        let (mut low, mut high) = self.sized_range(slot, min_width).ok()?;
        for &sum in &variable.sums {
            // An equal share for each element keeps the total within the limit, if the range allows it.
            let limit = self.values.bound(&self.model.sums[sum].limit).unwrap_or(0);
            let share = limit.saturating_sub(self.totals[sum]) / length as i64;
            high = high.min(share.max(low.saturating_add_unsigned(span)));
        }
        // Sometimes only the smallest or only the largest possible values are used.
        let may_narrow = value_rule.is_none() && matches!(goal, Goal::Any | Goal::Range(_));
        match (goal, may_narrow.then(|| self.random.index(12))) {
            _ if value_rule.is_some() => {}
            (Goal::Min, _) | (_, Some(0)) => high = high.min(low.saturating_add_unsigned(span)),
            (Goal::Max, _) | (_, Some(1)) => low = low.max(high.saturating_sub_unsigned(span)),
            _ => {}
        }
        let (random, sampler, range) = (&mut *self.random, &mut self.samplers[slot], (low, high));
        let numbers = std::mem::take(&mut self.spare_array);
        let mut array = ArrayDraft { random, sampler, length, range, different, numbers };
        array.numbers.clear();
        match (value_rule, goal.generator()) {
            (Some(rule), _) => rule.generate_array(&mut array)?,
            (_, Some(generate)) => array.numbers = generate(array.random, length, range),
            _ if different => array.numbers = different_numbers(array.random, length, range)?,
            _ => array.numbers.extend((0..length).map(|_| array.sampler.sample(array.random, range, 0))),
        }
        let order = array.random.index(16);
        if order < 2 && goal.is_any() {
            array.sort(order == 0);
        }
        let mut array_rules = variable.rules.iter().filter(|rule| !rule.is_per_value());
        array_rules.try_for_each(|rule| rule.generate_array(&mut array))?;
        Some(array.numbers)
    }
}
