//! Choosing and writing the values of one variable.

use super::mood::{Mood, Style, scaled, window};
use super::presets::Aim;
use super::{Attempt, Failure, Generator};
use crate::spec::interval::Interval;
use crate::spec::model::{Class, Kind, MAX_COUNT, MAX_HELD, Order, Place, Slot};
use crate::spec::prime::is_prime;
use crate::text::push_integer;

/// How many values are drawn for a variable before the look-ahead's refusals count as being stuck.
const VALUE_TRIES: u32 = 64;
/// No two neighbouring primes of 64 bits are further apart.
const PRIME_GAP: usize = 1600;

/// The first prime from `start` up, or else the first from it down.
fn prime_near(start: i64, (low, high): (i64, i64)) -> Option<i64> {
    let start = start.max(2);
    (start..=high)
        .take(PRIME_GAP)
        .chain((low.max(2)..start.min(high.saturating_add(1))).rev())
        .find(|&number| is_prime(number))
}

impl Generator<'_> {
    fn stuck(&self, slot: Slot) -> Failure {
        Failure::Stuck(self.model.variables[slot].source.clone())
    }

    /// Gives a variable the style that was asked for, or else any style or the mixed one.
    pub(super) fn change_mood(&mut self, slot: Slot, any: bool) {
        let is_text = matches!(self.model.variables[slot].kind, Kind::Text(_));
        let style = match self.plan.aims[slot] {
            Aim::Styled(style) => style,
            _ if any => Style::draw(self.version, self.random),
            _ if is_text => Style::Uniform,
            _ => Style::Mixed,
        };
        let moods = if is_text { &mut self.letter_moods } else { &mut self.moods };
        moods[slot] = Mood::new(style, self.random);
    }

    /// Whether any value of its range will do, in its mood.
    #[inline(always)]
    pub(super) fn is_free(&self, slot: Slot) -> bool {
        !self.plan.looks_ahead(slot)
            && !self.plan.is_size[slot]
            && !matches!(self.plan.aims[slot], Aim::Min | Aim::Max)
    }

    #[inline(always)]
    fn range(&self, slot: Slot) -> Attempt<(i64, i64)> {
        let (low, high) = self.values.range(&self.model.variables[slot]).ok_or_else(|| self.stuck(slot))?;
        let pin = self.plan.pins[slot];
        let (low, high) = (low.max(pin.low as i64), high.min(pin.high as i64));
        if low <= high && !pin.is_empty() { Ok((low, high)) } else { Err(self.stuck(slot)) }
    }

    /// The range under the dial, which leaves it at least `reach` wide.
    #[inline(always)]
    pub(super) fn steady_range(&self, slot: Slot, reach: u64) -> Attempt<(i64, i64)> {
        Ok(window(self.range(slot)?, self.reaches[slot].max(reach)))
    }

    #[inline(always)]
    pub(super) fn plain_integer(&mut self, slot: Slot, range: (i64, i64)) {
        self.neighbour = self.moods[slot].draw(self.random, range, self.neighbour);
        push_integer(&mut self.buffer, self.neighbour);
        self.buffer.push(b' ');
    }

    pub(super) fn variable(&mut self, slot: Slot) -> Attempt {
        let variable = &self.model.variables[slot];
        let Some(length) = &variable.length else {
            let number = self.choose(slot)?;
            return self.put(slot, number);
        };
        let is_compared = variable.distinct || variable.order.is_some();
        let length = self.count(
            length,
            if is_compared || variable.kept { MAX_HELD } else { MAX_COUNT },
            &variable.source,
        )?;
        self.values.elements[slot].clear();
        self.change_mood(slot, true);
        if length == 0 {
            return Ok(());
        } else if is_compared {
            return self
                .compared(slot, length as usize)?
                .into_iter()
                .try_for_each(|number| self.element(slot, number));
        } else if variable.is_plain() && self.is_free(slot) {
            let range = self.steady_range(slot, 0)?;
            for _ in 0..length {
                self.make_room()?;
                self.plain_integer(slot, range);
            }
            return Ok(());
        }
        let purses = self.open_purses(&(slot..slot + 1), length, true);
        for at in 1..=length {
            if let Some(index) = variable.index {
                self.values.set(index, at);
            }
            self.allot(&purses, at, length);
            let number = self.choose(slot)?;
            self.element(slot, number)?;
        }
        Ok(())
    }

    fn element(&mut self, slot: Slot, number: i64) -> Attempt {
        if self.model.variables[slot].kept {
            self.values.elements[slot].push(number);
        }
        self.make_room()?;
        self.put(slot, number)
    }

    /// Writes a value and adds it to its sums.
    #[inline]
    pub(super) fn put(&mut self, slot: Slot, number: i64) -> Attempt {
        let variable = &self.model.variables[slot];
        self.values.set(slot, number);
        self.neighbour = number;
        for &index in &variable.sums {
            let sum = &self.model.sums[index];
            let total = self.values.bound(&sum.term).and_then(|term| self.totals[index].checked_add(term));
            let within =
                total.filter(|&total| self.values.bound(&sum.limit).is_some_and(|limit| total <= limit));
            self.totals[index] = within.ok_or_else(|| Failure::Stuck(sum.source.clone()))?;
        }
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
        if variable.place != Place::Row && variable.length.is_none() {
            self.change_mood(slot, true);
        }
        let (start, last) = (self.buffer.len(), class.members.len() as i64 - 1);
        for at in 0..length {
            // A space is the first member, and may not stand at either end.
            let first = i64::from((at == 0 || at + 1 == length) && class.has_space());
            let member = self.letter_moods[slot].draw(self.random, (first, last), 0);
            self.buffer.push(class.members[member as usize]);
        }
        if variable.kept {
            self.values.elements[slot] = self.buffer[start..].iter().map(|&byte| byte.into()).collect();
        }
        self.buffer.extend((length > 0).then_some(b' '));
    }

    /// The number of one value, from the part of its range that leads somewhere.
    #[inline]
    pub(super) fn choose(&mut self, slot: Slot) -> Attempt<i64> {
        let variable = &self.model.variables[slot];
        if self.is_free(slot) && variable.place != Place::File && !variable.prime {
            let range = self.steady_range(slot, 0)?;
            return Ok(self.moods[slot].draw(self.random, range, self.neighbour));
        }
        self.choose_with_care(slot)
    }

    fn choose_with_care(&mut self, slot: Slot) -> Attempt<i64> {
        let (plan, variable) = (self.plan, &self.model.variables[slot]);
        let (aim, is_size) = (plan.aims[slot], plan.is_size[slot]);
        let fills = self.filling && !variable.sums.is_empty();
        let mut range = self.range(slot)?;
        let trim_at = u32::from(!is_size && !fills && aim == Aim::Free);
        for attempt in 0..VALUE_TRIES {
            if attempt == trim_at && plan.looks_ahead(slot) {
                range = plan.trim(slot, range, &self.values).ok_or_else(|| self.stuck(slot))?;
            }
            let (low, mut high) =
                if attempt < VALUE_TRIES / 2 { window(range, self.reaches[slot]) } else { range };
            if is_size && matches!(aim, Aim::Free | Aim::Styled(_)) && !(fills && self.presets.full_sums) {
                high = plan.sane_high(slot, (low, high), &self.values);
            }
            let is_single = variable.place == Place::File && variable.length.is_none();
            let mut number = match aim {
                Aim::Min => low,
                Aim::Max => high,
                _ if fills && attempt == 0 => high,
                Aim::Free | Aim::Within(_) if is_size => self.size((low, high), is_single),
                Aim::Free if is_single && self.random.chance(1, 4) => *self.random.pick(&[low, high, high]),
                _ => self.moods[slot].draw(self.random, (low, high), self.neighbour),
            };
            if variable.prime {
                number = prime_near(number, range).ok_or_else(|| self.stuck(slot))?;
            }
            if !plan.looks_ahead(slot) || plan.allows(slot, Interval::point(number), &self.values) {
                return Ok(number);
            }
        }
        Err(self.stuck(slot))
    }

    /// A count. It leans to the top, the more so if it is drawn only once.
    fn size(&mut self, (low, high): (i64, i64), is_single: bool) -> i64 {
        let is_dialled = self.presets.size.is_some();
        match self.random.index(16) {
            0..4 => high,
            4..7 if is_single => high,
            7 if !is_dialled => low,
            8..11 if !is_dialled => scaled(self.random, (low, high)),
            _ => self.random.int(low..=high),
        }
    }

    /// The elements of an array that is ordered or distinct.
    fn compared(&mut self, slot: Slot, length: usize) -> Attempt<Vec<i64>> {
        let variable = &self.model.variables[slot];
        let span = if variable.is_unique() { length as u64 - 1 } else { 0 };
        let (mut low, mut high) = self.steady_range(slot, if variable.prime { u64::MAX } else { span })?;
        for &sum in &variable.sums {
            // An even share keeps the whole within the sum, wherever it leaves room enough.
            let left =
                self.values.bound(&self.model.sums[sum].limit).unwrap_or(0).saturating_sub(self.totals[sum]);
            high = high.min((left / length as i64).max(low.saturating_add_unsigned(span)));
        }
        let packed = match self.plan.aims[slot] {
            _ if variable.prime => 2,
            Aim::Min => 0,
            Aim::Max => 1,
            Aim::Styled(_) => 2,
            _ => self.random.index(12),
        };
        match packed {
            0 => high = high.min(low.saturating_add_unsigned(span)),
            1 => low = low.max(high.saturating_sub_unsigned(span)),
            _ => {}
        }
        let mut numbers = match (variable.is_unique(), variable.prime) {
            (true, true) => self.distinct_primes(length, (low, high)),
            (true, false) => self.random.distinct(length, low..=high).ok(),
            (false, prime) => (0..length)
                .map(|_| Some(self.moods[slot].draw(self.random, (low, high), 0)))
                .map(|number| if prime { prime_near(number?, (low, high)) } else { number })
                .collect(),
        }
        .ok_or_else(|| self.stuck(slot))?;
        for bound in [low, high] {
            if !variable.prime
                && variable.is_unique()
                && self.random.chance(1, 2)
                && !numbers.contains(&bound)
            {
                let at = self.random.index(length);
                numbers[at] = bound;
            }
        }
        let shuffled = [Order::Increasing, Order::Decreasing].get(self.random.index(16)).copied();
        if let Some(order) = variable.order.or(shuffled.filter(|_| self.plan.aims[slot] == Aim::Free)) {
            numbers.sort_unstable();
            if matches!(order, Order::Decreasing | Order::Nonincreasing) {
                numbers.reverse();
            }
        }
        Ok(numbers)
    }

    fn distinct_primes(&mut self, length: usize, (low, high): (i64, i64)) -> Option<Vec<i64>> {
        // Candidates this many hold enough primes, unless they are the whole range.
        let low = low.max(2);
        let candidates = (length as i64 * 64 + PRIME_GAP as i64).min(high.saturating_sub(low).max(-1) + 1);
        let candidates = self
            .random
            .distinct(usize::try_from(candidates).ok().filter(|_| candidates <= MAX_HELD)?, low..=high);
        let primes: Vec<i64> =
            candidates.ok()?.into_iter().filter(|&number| is_prime(number)).take(length).collect();
        (primes.len() == length).then_some(primes)
    }
}
