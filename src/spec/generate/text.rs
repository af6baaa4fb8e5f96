//! Chooses and writes the characters of a string.

use super::elements::Place;
use super::{Attempt, Failure, Generator};
use crate::spec::expr::{Slot, narrow};
use crate::spec::model::rule::{ArrayDraft, TextDraft};
use crate::spec::model::{Class, Level};

impl Generator<'_> {
    pub(super) fn text(&mut self, slot: Slot, length: i64) -> Attempt {
        let (variable, goal) = (&self.model.variables[slot], &self.goals.of[slot]);
        let (class, is_first) =
            (variable.class().ok_or_else(|| self.stuck(slot))?, self.presets.is_first_version());
        if is_first {
            self.record(slot, length)?
        } else {
            self.values.set(slot, length)
        }
        if variable.level != Level::Row && variable.length.is_none() {
            self.restart_sampler(slot, true);
        }
        // If the class has a space, that is its first member. A string cannot start or end with it.
        let (visible, last) = (i64::from(class.has_space()), class.members.len() as i64 - 1);
        let range_at = |at: usize| (if at == 0 || at as i64 + 1 == length { visible } else { 0 }, last);
        if is_first {
            let sampler = &mut self.styles[slot].characters;
            let member = |at| class.members[sampler.sample(self.random, range_at(at), 0) as usize];
            let bytes = Vec::from_iter((0..length as usize).map(member));
            self.values.store_text(slot, if variable.stored { &bytes } else { &[] });
            self.out.word(&bytes);
            return Ok(());
        }
        let mut members = self.members(slot, class, length as usize).ok_or_else(|| self.stuck(slot))?;
        for end in [0, members.len().saturating_sub(1)] {
            members.get_mut(end).into_iter().for_each(|member| *member = visible.max(*member));
        }
        self.fit_counts(slot, class, &mut members)?;
        if !self.conditions[slot].is_empty() {
            self.values.elements[slot].clear();
            self.renew_salt([slot].into_iter().filter(|_| !variable.keeps_rows));
            let code = |member: i64| i64::from(class.members[member as usize]);
            for (at, member) in members.iter_mut().enumerate() {
                *member =
                    self.satisfy(Place { slot, position: at as i64 + 1 }, *member, range_at(at), &code)?;
                self.values.elements[slot].push(code(*member));
            }
        }
        let bytes = members.iter().map(|&member| class.members[member as usize]).collect();
        self.spare_array = members;
        let Self { model, ref values, size, .. } = *self;
        let mut text = TextDraft {
            random: self.random,
            model,
            values,
            distribution: goal.distribution(),
            is_shaped: goal.is_whole(),
            size,
            bytes,
        };
        let bytes =
            variable.rules.iter().try_for_each(|rule| rule.generate_text(&mut text)).map(|()| text.bytes);
        self.write_text(slot, &bytes.ok_or_else(|| self.stuck(slot))?)
    }

    pub(super) fn write_text(&mut self, slot: Slot, bytes: &[u8]) -> Attempt {
        let variable = &self.model.variables[slot];
        self.values.store_text(slot, if variable.stored { bytes } else { &[] });
        self.out.word(bytes);
        self.record(slot, (bytes.len() - variable.class().map_or(0, |class| class.sign_length(bytes))) as i64)
    }

    /// The characters, as positions in the class.
    fn members(&mut self, slot: Slot, class: &Class, length: usize) -> Option<Vec<i64>> {
        let (goal, style, mut numbers) =
            (&self.goals.of[slot], &mut self.styles[slot], std::mem::take(&mut self.spare_array));
        let last = class.members.len() as i64 - 1;
        let range = (i64::from(class.has_space() && style.pattern.is_some()), last);
        numbers.clear();
        if let Some(related) = goal.relation.as_ref().filter(|_| length > 0) {
            let source = self.values.elements[related.source]
                .iter()
                .map(|&code| class.members.binary_search(&(code as u8)));
            numbers.extend(source.flatten().map(|member| member as i64));
            (numbers.len() >= length)
                .then(|| (related.relation.derive)(self.random, &mut numbers, length, range))??;
            return (numbers.len() == length).then_some(numbers);
        }
        numbers.resize(length, 0);
        style.characters.fill(self.random, range, &mut numbers);
        let Some(pattern) = style.pattern.and_then(|shape| shape.pattern()).filter(|_| length > 0) else {
            return Some(numbers);
        };
        let (random, sampler, values) = (&mut *self.random, &mut style.characters, &self.values);
        let mut array =
            ArrayDraft { random, sampler, values, is_text: true, length, range, different: false, numbers };
        (pattern(&mut array).is_some() || goal.pattern.is_none()).then_some(array.numbers)
    }

    /// Adds or removes the characters that sums count, until each number is within its bounds.
    fn fit_counts(&mut self, slot: Slot, class: &Class, members: &mut [i64]) -> Attempt {
        let mut counts = Vec::new();
        for &sum in &self.model.variables[slot].sums {
            if let Some(member) = self.model.sums[sum]
                .counted
                .and_then(|character| class.members.binary_search(&character).ok())
            {
                let (least, most) = self.term_window(sum);
                counts.push((
                    member as i64,
                    narrow(least).max(0) as usize,
                    narrow(most).max(0) as usize,
                    sum,
                ));
            }
        }
        let (mut present, mut places) = (vec![0; class.members.len()], Vec::new());
        members.iter().filter(|_| !counts.is_empty()).for_each(|&member| present[member as usize] += 1);
        let bounds = |member: i64| {
            counts.iter().find(|count| count.0 == member).map_or((0, usize::MAX), |count| (count.1, count.2))
        };
        let visible = i64::from(class.has_space())..class.members.len() as i64;
        for &(member, least, most, sum) in &counts {
            places.clear();
            let has_too_many = present[member as usize] > most;
            if has_too_many || present[member as usize] < least {
                places.extend((0..members.len()).filter(|&at| (members[at] == member) == has_too_many));
            }
            while !(least..=most).contains(&present[member as usize]) {
                let stuck = || Failure::Stuck(self.model.sums[sum].least_source.clone());
                let at = (!places.is_empty())
                    .then(|| places.swap_remove(self.random.index(places.len())))
                    .ok_or_else(stuck)?;
                // Another character of the string keeps its shape best.
                let others = [
                    members[self.random.index(members.len())],
                    self.random.int(visible.start..=visible.end - 1),
                ]
                .into_iter()
                .chain(visible.clone());
                let mut others = others
                    .filter(|&other| visible.contains(&other) && present[other as usize] < bounds(other).1);
                let new = if has_too_many { others.next().ok_or_else(stuck)? } else { member };
                if has_too_many || present[members[at] as usize] > bounds(members[at]).0 {
                    present[members[at] as usize] -= 1;
                    present[new as usize] += 1;
                    members[at] = new;
                }
            }
        }
        Ok(())
    }
}
