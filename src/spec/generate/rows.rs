//! Generates the rows of a loop. Rules and shapes may choose whole columns first.

use super::layouts::must_differ;
use super::{Attempt, Failure, Generator, Row};
use crate::error::Error;
use crate::spec::expr::Slot;
use crate::spec::model::rule::{Columns, Key, RowsRequest};
use crate::spec::model::{Loop, LoopId, MAX_COUNT, Statement};
use crate::spec::sampler::BLOCK_SIZE;
use crate::text::push_spaced_integers;

const LOOP_ATTEMPTS: u32 = 20;

impl<'g> Generator<'g> {
    pub(super) fn rows(&mut self, id: LoopId) -> Attempt {
        let (rows, outer) = (&self.model.loops[id], self.row);
        let outcome =
            self.retry(if rows.asserts.is_empty() { 1 } else { LOOP_ATTEMPTS }, |generator, attempt| {
                generator.is_retry |= attempt > 0;
                generator.all_rows(rows, id)?;
                generator.asserts(&rows.asserts)
            });
        self.row = outer;
        if rows.cases.is_some() {
            self.out.cases = None;
        }
        outcome
    }

    fn all_rows(&mut self, rows: &'g Loop, id: LoopId) -> Attempt {
        if let Some((counter, _)) = rows.terminator() {
            let count = self.choose(counter)?;
            self.values.set(counter, count);
        } else if rows.cases.is_none() && !rows.is_optional {
            rows.slots.clone().for_each(|slot| self.restart_sampler(slot, true));
        }
        for statement in rows.body.statements.iter().filter(|_| !rows.is_optional) {
            if let Statement::OneOf(_, first) = statement {
                self.mixes[*first] = Default::default();
            }
        }
        let count = self.count(&rows.count, MAX_COUNT, &rows.source)?;
        rows.clear_columns(self.model, &mut self.values);
        self.renew_salt(rows.slots.clone().filter(|&slot| self.model.variables[slot].keeps_rows));
        let (columns, keys) = self.columns(rows, id, count as usize)?;
        if count >= 32
            && rows.cases.is_none()
            && keys.is_empty()
            && self.plain_rows(rows, count as usize, &columns)?
        {
            return Ok(());
        }
        let (budgets, terminator) =
            (self.sum_budgets(&rows.slots, count, false), rows.terminator().map_or(&[][..], |it| it.1));
        self.keyed(&keys, Some(rows), count, &mut |generator, number, attempt| {
            if !rows.is_optional {
                generator.row = Row { number, count, end_slot: rows.slots.end };
            }
            if !terminator.is_empty() {
                generator.out.begin_case(terminator, &rows.source);
            }
            generator.values.set_index(rows.index, number);
            generator.set_row_budgets(&budgets, number, count, attempt > 0);
            generator.block(&rows.body, (&columns, number as usize - 1))?;
            if !terminator.is_empty() {
                generator.out.check_cases()?;
            }
            generator.check_budgets(&budgets, count - number)
        })?;
        if !terminator.is_empty() {
            terminator.iter().for_each(|word| self.out.word(word.as_bytes()));
            self.out.end_line();
            self.out.check_cases()?;
        }
        Ok(())
    }

    /// Generates the columns that must be generated as a whole. Also returns the keys that they do not satisfy.
    fn columns(&mut self, rows: &'g Loop, id: LoopId, count: usize) -> Attempt<(Vec<Columns>, Vec<&'g Key>)> {
        let (mut columns, mut keys) = (Vec::<Columns>::new(), Vec::from_iter(rows.keys()));
        for rule in rows.rules.iter().filter(|rule| !rule.generated_slots().is_empty()) {
            let range = |slot: Slot| {
                self.sized_range(slot, 0)
                    .ok()
                    .filter(|_| self.model.variables[slot].has_fixed_range(rows.slots.start))
            };
            let ranges = Vec::from_iter(rows.slots.clone().map(range));
            let request = RowsRequest {
                random: self.random,
                presets: self.presets,
                values: &self.values,
                count,
                range: &|slot| ranges[slot - rows.slots.start],
                must_differ: &|slots| must_differ(rows, slots),
                is_retry: self.is_retry,
            };
            let given = rule.generate_rows(request).ok_or_else(|| Failure::Stuck(rows.source.clone()))?;
            let has_own_shape =
                |slot: &&Slot| self.goals.of[**slot].has_shape() || self.goals.of[**slot].end.is_some();
            if let Some(&slot) = given.slots.iter().skip(2).find(has_own_shape) {
                let message =
                    format!("the shape of the graph already chooses `{}`", self.model.variables[slot].name);
                return Err(Failure::Fatal(Error::tool(message).help("give only a range for it")));
            }
            columns.push(given);
        }
        for at in 0..self.layouts[id].len() {
            let layout = self.layouts[id][at];
            if let Some(given) = self.layout(layout, rows, count)? {
                // A shape keeps pairs distinct by itself.
                keys.retain(|key| {
                    key.slots != layout.slots() || key.slots.len() < 2 || key.ascending.is_some()
                });
                columns.push(given);
            }
        }
        if self.presets.is_first_version() || count == 0 {
            return Ok((columns, keys));
        }
        let own_slots = rows
            .body
            .statements
            .iter()
            .flat_map(|it| if let Statement::Line(line) = it { Some(line.slots()) } else { None });
        for slot in own_slots.flatten() {
            let variable = &self.model.variables[slot];
            let rules = rows.rules.iter().filter(|rule| rule.key().is_some_and(|key| key.slots == [slot]));
            let is_free = !self.lookahead.restricts(slot)
                && !self.lookahead.is_size[slot]
                && self.conditions[slot].is_empty();
            let is_wanted = self.goals.of[slot].is_whole()
                || (is_free && (rules.clone().count() > 0 || self.styles[slot].pattern.is_some()));
            let is_possible = variable.row_count.is_some()
                && !variable.is_sequence()
                && variable.has_fixed_range(rows.slots.start);
            if is_wanted && is_possible && columns.iter().all(|given| !given.slots.contains(&slot)) {
                let numbers = self
                    .whole_array(slot, count, rules.map(|rule| &**rule).collect(), &rows.slots)
                    .ok_or_else(|| self.stuck(slot))?;
                columns.push(Columns { slots: vec![slot], numbers, width: 1, reversible: false });
                keys.retain(|key| key.slots != [slot]);
            }
        }
        Ok((columns, keys))
    }

    /// The fast loop for rows of plain integers. Returns whether it could be used.
    fn plain_rows(&mut self, rows: &Loop, count: usize, columns: &[Columns]) -> Attempt<bool> {
        let Some(line) = rows.plain_line(self.model) else { return Ok(false) };
        let mut fields = Vec::new();
        for slot in line.slots() {
            match (columns.iter().find(|given| given.slots.contains(&slot)), self.sized_range(slot, 0)) {
                (given, Ok(range)) if given.is_some() || self.lookahead.is_free[slot] => {
                    fields.push((slot, given, range))
                }
                _ => return Ok(false),
            }
        }
        for row in 0..count {
            self.flush_if_full()?;
            for &(slot, given, range) in &fields {
                let given = given.and_then(|given| given.get(row, slot, false));
                let number = if let Some(numbers) = given { numbers[0] } else { self.sample(slot, range) };
                self.write_integer(number);
            }
            self.out.end_line();
        }
        Ok(true)
    }

    /// Writes plain integers on the current line.
    pub(super) fn write_integers(&mut self, numbers: &[i64]) -> Attempt {
        if self.presets.is_first_version() {
            return numbers
                .iter()
                .try_for_each(|&number| self.flush_if_full().map(|()| self.write_integer(number)));
        }
        self.previous = numbers.last().copied().unwrap_or(self.previous);
        numbers.chunks(BLOCK_SIZE).try_for_each(|block| {
            self.flush_if_full().map(|()| push_spaced_integers(&mut self.out.buffer, block))
        })
    }
}
