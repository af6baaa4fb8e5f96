//! Chooses and writes single values.

use super::elements::Place;
use super::goals::End;
use super::{Attempt, Failure, Generator};
use crate::random::Random;
use crate::spec::expr::{Expr, Slot, narrow};
use crate::spec::interval::Interval;
use crate::spec::model::{Decimals, Kind, Level};
use crate::spec::sampler::{Distribution, Sampler, log_uniform, window};
use crate::spec::shapes::{self, Make};
use crate::text::push_integer;

/// The generator is stuck after the lookahead has rejected this many values of one variable.
const VALUE_ATTEMPTS: u32 = 64;
/// After this many failed attempts at a line, related values come from a search for a solution.
const ATTEMPTS_BEFORE_SOLVING: u32 = 16;
/// How many special numbers a shape lists for a whole range, and for a small part of it.
const POOL_SIZES: [usize; 2] = [512, 8];

impl Generator<'_> {
    pub(super) fn stuck(&self, slot: Slot) -> Failure {
        Failure::Stuck(self.model.variables[slot].source.clone())
    }

    /// Gives a variable a new sampler. If no preset chooses its distribution, then `vary` says
    /// whether to use a random one or the default one.
    pub(super) fn restart_sampler(&mut self, slot: Slot, vary: bool) {
        let (variable, goal) = (&self.model.variables[slot], &self.goals.of[slot]);
        let distribution = match goal.distribution() {
            Some(distribution) => distribution,
            None if goal.is_whole() => Distribution::Uniform,
            None if vary => Distribution::any(self.presets.version, self.random),
            None if variable.is_text() => Distribution::Uniform,
            None => Distribution::Mixed,
        };
        let sampler = Sampler::new(distribution, self.random);
        let is_open = !goal.has_shape()
            && (variable.is_text() || goal.end.is_none())
            && variable.sums.is_empty()
            && !self.has_asserts[slot];
        let pattern = (vary
            && is_open
            && !self.presets.is_first_version()
            && !self.is_retry
            && self.random.chance(1, 4))
        .then(|| {
            let patterns = Vec::from_iter(
                shapes::values().filter(|shape| shape.pattern().is_some() && shape.applies_to(variable)),
            );
            (!patterns.is_empty()).then(|| *self.random.pick(&patterns))
        });
        let style = &mut self.styles[slot];
        *(if variable.is_text() { &mut style.characters } else { &mut style.numbers }) = sampler;
        (style.pattern, style.first_range) = (goal.pattern.or(pattern.flatten()), None);
    }

    /// Chooses new indices for the `any` conditions, if one of these slots has a condition.
    pub(super) fn renew_salt(&mut self, mut slots: impl Iterator<Item = Slot>) {
        if slots.any(|slot| !self.conditions[slot].is_empty()) {
            self.salt = self.random.next_u64();
        }
    }

    #[inline(always)]
    pub(super) fn range(&self, slot: Slot) -> Attempt<(i64, i64)> {
        let (low, high) = self.model.variables[slot].range(&self.values).ok_or_else(|| self.stuck(slot))?;
        let allowed = self.lookahead.allowed[slot];
        let (low, high) = (low.max(allowed.low as i64), high.min(allowed.high as i64));
        if low <= high && !allowed.is_empty() { Ok((low, high)) } else { Err(self.stuck(slot)) }
    }

    /// The range after the `size` preset has narrowed it, but not below `min_width`.
    #[inline(always)]
    pub(super) fn sized_range(&self, slot: Slot, min_width: u64) -> Attempt<(i64, i64)> {
        Ok(window(self.range(slot)?, self.styles[slot].width.max(min_width)))
    }

    /// Whether the rules of a variable, and the rest of the input, allow this number.
    pub(super) fn is_allowed(&self, slot: Slot, number: i64) -> bool {
        self.model.variables[slot].nearest_allowed(number, (number, number), Some(&self.values)).is_some()
            && (!self.lookahead.restricts(slot)
                || self.lookahead.allows(slot, Interval::point(number), &self.values))
    }

    #[inline(always)]
    pub(super) fn write_integer(&mut self, number: i64) {
        self.previous = number;
        push_integer(&mut self.out.buffer, number);
        self.out.buffer.push(b' ');
    }

    #[inline(always)]
    pub(super) fn sample(&mut self, slot: Slot, range: (i64, i64)) -> i64 {
        self.styles[slot].numbers.sample(self.random, range, self.previous)
    }

    /// Writes one variable of a line. A rule or a shape may have `given` its number, elements or characters.
    #[inline]
    pub(super) fn field(&mut self, slot: Slot, given: Option<&[i64]>) -> Attempt {
        let (variable, earlier_rows) = (&self.model.variables[slot], self.row.number as usize - 1);
        if self.line_attempt > 0 && given.is_none() && !self.repeats_values[slot] {
            self.restart_sampler(slot, false);
        }
        if variable.keeps_rows {
            self.values.rows[slot].truncate(earlier_rows);
            self.values.elements[slot].truncate(earlier_rows);
        }
        match (given, &variable.length) {
            (Some(numbers), _) => self.write_given(slot, numbers)?,
            (_, Some(length)) => {
                self.array(slot, self.count(length, variable.max_length(), &variable.source)?)?
            }
            _ if self.goals.of[slot].late.is_some() => {
                self.late.push((self.out.offset(), slot));
                self.out.buffer.push(b' ');
            }
            _ if variable.is_text() => self.choose(slot).and_then(|length| self.text(slot, length))?,
            _ => self.choose_element(slot, self.row.number).and_then(|number| self.write(slot, number))?,
        }
        if variable.keeps_rows && variable.is_sequence() {
            self.values.rows[slot].push(self.values.elements[slot].clone());
        }
        if variable.is_glued {
            self.out.buffer.pop();
        }
        Ok(())
    }

    #[inline]
    fn write_given(&mut self, slot: Slot, numbers: &[i64]) -> Attempt {
        if self.model.variables[slot].is_text() {
            return self.write_text(slot, &Vec::from_iter(numbers.iter().map(|&code| code as u8)));
        } else if self.model.variables[slot].length.is_some() {
            self.values.elements[slot].clear();
        }
        // The presets may have narrowed the range of one value of the row by another one.
        let range = if self.presets.is_first_version() { (i64::MIN, i64::MAX) } else { self.range(slot)? };
        for &number in numbers {
            if number < range.0 || number > range.1 {
                return Err(self.stuck(slot));
            }
            self.write(slot, number)?;
        }
        Ok(())
    }

    /// Writes a value that is not a string, stores it, and adds it to its sums.
    #[inline(always)]
    pub(super) fn write(&mut self, slot: Slot, number: i64) -> Attempt {
        let variable = &self.model.variables[slot];
        self.values.elements[slot].extend(variable.stored.then_some(number));
        self.record(slot, number)?;
        match variable.kind {
            Kind::Real(decimals @ Decimals { least, most }) if least < most => {
                let padded = [least, least, most, self.random.int(least.into()..=most.into()) as u32];
                decimals.print(number, *self.random.pick(&padded), &mut self.out.buffer);
            }
            _ => variable.print(number, &mut self.out.buffer),
        }
        self.out.buffer.push(b' ');
        Ok(())
    }

    #[inline(always)]
    pub(super) fn record(&mut self, slot: Slot, number: i64) -> Attempt {
        self.values.set(slot, number);
        self.previous = number;
        self.add_to_sums(slot)
    }

    /// Writes the last value that had to wait for the values after it.
    pub(super) fn write_late(&mut self) -> Attempt {
        let Some((offset, slot)) = self.late.pop() else { return Ok(()) };
        let (number, (low, high)) =
            (self.goals.of[slot].late.as_ref().and_then(|late| self.values.value(late)), self.range(slot)?);
        let number = number.filter(|&number| {
            (low.into()..=high.into()).contains(&number) && self.is_allowed(slot, narrow(number))
        });
        let (token, at) = (
            self.model.variables[slot].show(narrow(number.ok_or_else(|| self.stuck(slot))?)),
            (offset - self.out.written) as usize,
        );
        self.out.buffer.splice(at..at, token.into_bytes());
        Ok(())
    }

    /// Chooses a single number, an element of an array, or the value of a column in one row.
    #[inline]
    pub(super) fn choose_element(&mut self, slot: Slot, position: i64) -> Attempt<i64> {
        let number = self.choose(slot)?;
        if self.conditions[slot].is_empty() {
            return Ok(number);
        }
        self.satisfy(Place { slot, position }, number, self.range(slot)?, &|number| number)
    }

    /// Chooses the number of one value, so that the rest of the input can probably be completed.
    #[inline]
    pub(super) fn choose(&mut self, slot: Slot) -> Attempt<i64> {
        let variable = &self.model.variables[slot];
        let is_simple = variable.rules.is_empty() && self.styles[slot].follows.is_none();
        if self.lookahead.is_free[slot] && variable.level != Level::File && is_simple {
            let range = self.sized_range(slot, 0)?;
            let number = self.sample(slot, range);
            return Ok(self.rounded(slot, number, range));
        }
        self.choose_with_lookahead(slot)
    }

    /// A real that may have fewer decimals often gets fewer.
    #[inline(always)]
    fn rounded(&mut self, slot: Slot, number: i64, (low, high): (i64, i64)) -> i64 {
        match self.model.variables[slot].kind {
            Kind::Real(Decimals { least, most })
                if least < most && !self.goals.of[slot].has_shape() && self.random.chance(1, 2) =>
            {
                let unit = 10i64.pow(self.random.int(1..=i64::from(most - least)) as u32);
                Some(number / unit * unit).filter(|rounded| (low..=high).contains(rounded)).unwrap_or(number)
            }
            _ => number,
        }
    }

    /// The range, within what the value may add to the sums that it is the whole term of.
    fn range_within_sums(&self, slot: Slot) -> Attempt<(i64, i64)> {
        let (mut low, mut high) = self.range(slot)?;
        for &sum in self.model.variables[slot].sums.iter().filter(|_| !self.presets.is_first_version()) {
            if self.model.sums[sum].term == Expr::Name(slot) {
                let (least, most) = self.term_window(sum);
                (low, high) = (low.max(narrow(least)), high.min(narrow(most)));
            }
        }
        if low <= high { Ok((low, high)) } else { Err(self.stuck(slot)) }
    }

    fn choose_with_lookahead(&mut self, slot: Slot) -> Attempt<i64> {
        let (lookahead, variable, goal) = (self.lookahead, &self.model.variables[slot], &self.goals.of[slot]);
        let (is_size, follows) = (lookahead.is_size[slot], self.styles[slot].follows);
        let has_budget = variable.sums.iter().any(|&sum| self.model.sums[sum].is_budget());
        let fills_sum = self.fills_sums
            && has_budget
            && (self.presets.is_first_version()
                || self.presets.max_sums
                || variable.is_text()
                || !goal.has_shape());
        let is_single = variable.level == Level::File && variable.length.is_none();
        let whole = self.range_within_sums(slot)?;
        let mut range = follows
            .map_or(Some(whole), |follows| follows.narrow(whole, self.line_attempt < 4))
            .ok_or_else(|| self.stuck(slot))?;
        if self.line_attempt >= ATTEMPTS_BEFORE_SOLVING
            && lookahead.is_related(slot)
            && goal.end.is_none()
            && !goal.has_pool()
        {
            self.steps.set(self.steps.get() + (1 << 16));
            let solved = lookahead.solve(slot, range, &self.values, self.random);
            return solved.filter(|&number| self.is_allowed(slot, number)).ok_or_else(|| self.stuck(slot));
        }
        let trim_at = u32::from(!is_size && !fills_sum && goal.is_any());
        for attempt in 0..VALUE_ATTEMPTS {
            if attempt == trim_at && lookahead.restricts(slot) {
                range = lookahead.trim(slot, range, &self.values).ok_or_else(|| self.stuck(slot))?;
            }
            let is_sized = attempt < VALUE_ATTEMPTS / 2 && follows.is_none();
            let (low, mut high) = if is_sized { window(range, self.styles[slot].width) } else { range };
            if is_size && !goal.sets_number() && !(fills_sum && self.presets.max_sums) {
                high = lookahead.max_size(slot, (low, high), &self.values);
            }
            let (low, high) = self.part_of_union(slot, (low, high));
            let number = match goal.end {
                _ if goal.has_pool() => match self.special_number(slot, (low, high), attempt as usize) {
                    Some(number) => number,
                    None => {
                        self.steps.set(self.steps.get() + 64);
                        continue;
                    }
                },
                Some(End::Min) => low,
                Some(End::Max) => high,
                _ if fills_sum && attempt == 0 => high,
                _ if is_size
                    && (goal.source.is_none()
                        || (variable.is_text() && !self.presets.is_first_version())) =>
                {
                    self.choose_size((low, high), is_single)
                }
                _ if goal.is_any() && is_single && self.random.chance(1, 4) => {
                    *self.random.pick(&[low, high, high])
                }
                _ if self.repeats_values[slot] => {
                    let first_range = *self.styles[slot].first_range.get_or_insert((low, high));
                    match self.sample(slot, first_range) {
                        number if (range.0..=range.1).contains(&number) => number,
                        _ => continue,
                    }
                }
                _ => {
                    let number = self.sample(slot, (low, high));
                    self.rounded(slot, number, (low, high))
                }
            };
            let number = variable.nearest_allowed(number, range, Some(&self.values));
            match number {
                Some(number)
                    if !lookahead.restricts(slot)
                        || lookahead.allows(slot, Interval::point(number), &self.values) =>
                {
                    return Ok(number);
                }
                None if self.presets.is_first_version() => break,
                _ => self.steps.set(self.steps.get() + 16),
            }
        }
        Err(self.stuck(slot))
    }

    /// A small part of a union, such as a single -1, would otherwise rarely be chosen.
    fn part_of_union(&mut self, slot: Slot, (low, high): (i64, i64)) -> (i64, i64) {
        let (parts, goal) = (self.model.variables[slot].ranges(), &self.goals.of[slot]);
        if parts.is_empty() || goal.end.is_some() || goal.has_shape() || self.random.chance(1, 2) {
            return (low, high);
        }
        let [first, last] = self.random.pick(parts).each_ref().map(|end| self.values.bound(end));
        first
            .zip(last)
            .map(|(first, last)| (first.max(low), last.min(high)))
            .filter(|(first, last)| first <= last)
            .unwrap_or((low, high))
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

    /// The special numbers of a variable's shape in this range, in ascending order.
    pub(super) fn list_pool(&mut self, slot: Slot, (low, high): (i64, i64), wanted: usize) -> Vec<i64> {
        let Some(Make::Pool(list)) = self.goals.of[slot].source.map(|shape| shape.make) else {
            return Vec::new();
        };
        let mut numbers = list(self.random, (low, high), wanted);
        numbers.retain(|number| (low..=high).contains(number));
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// One of the special numbers of a variable's shape. The largest ones are the most likely.
    fn special_number(&mut self, slot: Slot, (low, high): (i64, i64), attempt: usize) -> Option<i64> {
        let (numbers, listed) = &self.styles[slot].pool;
        let within = |numbers: &[i64]| {
            numbers.partition_point(|&number| number < low)..numbers.partition_point(|&number| number <= high)
        };
        let is_relative =
            self.goals.of[slot].source.is_some_and(|shape| ["near-min", "near-max"].contains(&shape.name));
        let is_covered =
            !is_relative && listed.0 <= low && high <= listed.1 && within(numbers).len() >= POOL_SIZES[1];
        if numbers.is_empty() || (*listed != (low, high) && !is_covered) {
            let wanted = POOL_SIZES[usize::from(*listed != (0, 0))];
            self.styles[slot].pool = (self.list_pool(slot, (low, high), wanted), (low, high));
        }
        let numbers = &self.styles[slot].pool.0;
        let numbers = Some(&numbers[within(numbers)]).filter(|numbers| !numbers.is_empty())?;
        match self.goals.of[slot].end {
            Some(End::Min) => numbers.get(attempt).copied(),
            Some(End::Max) => numbers.iter().rev().nth(attempt).copied(),
            None => Some(pick_special(self.random, numbers)),
        }
    }
}

/// Half of the picks are among the largest few.
pub(super) fn pick_special(random: &mut Random, numbers: &[i64]) -> i64 {
    let choices = if random.chance(1, 2) { numbers.len().min(3) } else { numbers.len() };
    numbers[numbers.len() - 1 - random.index(choices)]
}
