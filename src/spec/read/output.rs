//! Reads the output of one case, and carries out the steps of an output spec.

use std::collections::HashMap;
use std::ops::Range;

use super::{InputReader, Listener};
use crate::error::{Error, Result};
use crate::spec::components::Components;
use crate::spec::explain::{relevant_values, why_undefined};
use crate::spec::expr::{Expr, HUGE, MAX_STEPS, Slot, Values, narrow};
use crate::spec::model::output::{Action, Claim, Either, Rearrangement, Step};
use crate::spec::model::{Line, Loop, MAX_STORED, Model};
use crate::text::{Scanner, grouped, is_blank};

/// The most rows and steps of evaluation in one check. It stands for the time limit of a checker program.
const MAX_WORK: u64 = 1_000_000_000;

/// Why an output was not read to its end. The error's fault says whether the file or the spec is to blame.
pub(in crate::spec) struct OutputMistake {
    pub(in crate::spec) error: Error,
    /// Whether a token has the wrong form.
    pub(in crate::spec) is_malformed: bool,
}

/// Reads the output of one case. `values` has the input of that case.
pub(in crate::spec) fn read_output(
    values: &mut Values,
    model: &Model,
    scanner: &mut Scanner,
    listener: &mut impl Listener,
) -> Result<(), OutputMistake> {
    let mut reader = InputReader::<_, false>::new(std::mem::take(values), model, scanner, listener);
    let outcome =
        reader.block(&model.body).map_err(|error| OutputMistake { error, is_malformed: reader.is_malformed });
    *values = reader.values;
    outcome
}

impl<L: Listener, const STRICT: bool> InputReader<'_, '_, L, STRICT> {
    pub(super) fn steps(&mut self, steps: &[Step]) -> Result<()> {
        for Step { action, source } in steps {
            match action {
                Action::Assert(condition, message) => self.require(condition, message.as_deref(), source)?,
                Action::Let(slot, value) => {
                    self.define(*slot, source, |reader, _| reader.stored_value(value, source))?
                }
                Action::Rearrange(slot, pairs) => self.rearrange(*slot, pairs, source)?,
                Action::Previous(slot, key) => self.previous(*slot, key, source)?,
                Action::Either(either) => self.either(either, source)?,
                Action::Compare(claim) => self.claim(claim, source)?,
            }
        }
        Ok(())
    }

    fn require(&mut self, condition: &Expr, message: Option<&str>, source: &Range<usize>) -> Result<()> {
        if self.value(condition, source)? != 0 {
            return Ok(());
        }
        let rule = message.map_or_else(|| format!("{} is false", self.rule(source)), str::to_owned);
        Err(self.invalid(relevant_values(self.model, &self.values, condition) + &rule))
    }

    /// A statement on one line, in quotes.
    fn rule(&self, source: &Range<usize>) -> String {
        format!("`{}`", Vec::from_iter(self.model.quote(source).lines().map(str::trim)).join(" "))
    }

    fn exceeds_limit(&self, source: &Range<usize>, what: &str) -> Error {
        Error::problem(format!("{} {what}", self.rule(source)))
    }

    fn stored_value(&mut self, value: &Expr, source: &Range<usize>) -> Result<i64> {
        let number = self.value(value, source)?;
        i64::try_from(number)
            .map_err(|_| self.exceeds_limit(source, "gives a value that does not fit in 64 bits"))
    }

    /// Stores the value of a `let`, or each of its elements. `value` gets the position.
    fn define(
        &mut self,
        slot: Slot,
        source: &Range<usize>,
        mut value: impl FnMut(&mut Self, i64) -> Result<i64>,
    ) -> Result<()> {
        let variable = &self.model.variables[slot];
        for position in 1..=self.start_definition(slot, source)? {
            self.values.set_index(variable.index, position);
            let number = value(self, position)?;
            self.values.set(slot, number);
            if variable.stored {
                self.values.elements[slot].push(number);
            }
            variable.sums.iter().try_for_each(|&sum| self.add_to_sum(sum))?;
            self.count_work(source)?;
        }
        self.finish_variable(slot)
    }

    /// Returns the number of values that a `let` defines.
    fn start_definition(&mut self, slot: Slot, source: &Range<usize>) -> Result<i64> {
        let Some(length) = &self.model.variables[slot].length else { return Ok(1) };
        let length = self.count(length, source)?;
        self.values.clear_elements(slot);
        self.check_size(length, source).map(|()| length)
    }

    fn rearrange(&mut self, slot: Slot, pairs: &Rearrangement, source: &Range<usize>) -> Result<()> {
        let length = self.start_definition(slot, source)?;
        self.values.elements[slot].extend(1..=length);
        let mut origins = Vec::from_iter(if pairs.is_swaps { 0..length as usize } else { 0..0 });
        let mut components = Components::new(length as usize - origins.len());
        let [first, last, condition] = &pairs.span;
        for position in narrow(self.value(first, source)?)..=narrow(self.value(last, source)?) {
            self.values.set(pairs.index, position);
            self.count_work(source)?;
            if self.value(condition, source)? != 0 {
                let from = self.value(&pairs.pair[0], source)? as usize - 1;
                let to = self.value(&pairs.pair[1], source)? as usize - 1;
                if pairs.is_swaps { origins.swap(from, to) } else { _ = components.join(from, to) }
            }
        }
        self.define(slot, source, |_, position| {
            let at = position as usize - 1;
            Ok(1 + if pairs.is_swaps { origins[at] } else { components.root(at) } as i64)
        })
    }

    fn previous(&mut self, slot: Slot, key: &[Expr], source: &Range<usize>) -> Result<()> {
        let mut last = HashMap::new();
        self.define(slot, source, |reader, position| {
            let key: Result<Vec<_>> = key.iter().map(|part| reader.stored_value(part, source)).collect();
            Ok(last.insert(key?, position).unwrap_or(0))
        })
    }

    fn either(&mut self, either: &Either, source: &Range<usize>) -> Result<()> {
        let is_empty_solution = either.may_be_empty && !self.scanner.line_has_token();
        let has_words = !is_empty_solution && self.eat_words(&either.words);
        if has_words {
            self.end_line()?;
        }
        self.values.set(either.has_solution, (!has_words).into());
        self.claim(&either.claim, source)
    }

    /// Consumes these words, if all of them come next.
    fn eat_words(&mut self, words: &[String]) -> bool {
        self.scanner.skip_blanks();
        if !self.sees(&words[0]) {
            return false;
        }
        let (mut left, mut was_blank) = (words.len(), false);
        let ahead = self.scanner.peek_until(|byte| {
            left -= usize::from(is_blank(byte) && !std::mem::replace(&mut was_blank, true));
            was_blank = is_blank(byte);
            left == 0
        });
        let mut tokens = ahead.split(|&byte| is_blank(byte)).filter(|token| !token.is_empty());
        let are_next =
            words.iter().all(|word| tokens.next().is_some_and(|token| self.model.is_word(word, token)));
        let length = if are_next { ahead.len() } else { 0 };
        self.scanner.advance(length);
        are_next
    }

    fn claim(&mut self, claim: &Claim, source: &Range<usize>) -> Result<()> {
        let value = self.value(&claim.value, source)?;
        if value.abs() >= HUGE {
            return Err(self.exceeds_limit(source, "gives a value above 1e37"));
        }
        self.listener.claim(claim, value, &self.values).map_err(|message| self.invalid(message))
    }

    /// Whether a loop has this row. Only a loop that goes on until the end of the file may lack it.
    #[inline(always)]
    pub(super) fn has_row(&mut self, rows: &Loop, row: i64, least: i64) -> Result<bool> {
        if row > least && self.scanner.skip_blanks().is_none() {
            return Ok(false);
        }
        self.values.set_index(rows.counter, row);
        self.count_work(&rows.source)?;
        self.check_size(row, &rows.source).map(|()| true)
    }

    /// Whether an array has this element. Only an array that goes on until the end of its line may lack it.
    pub(super) fn has_element(&mut self, slot: Slot, position: i64, least: i64) -> Result<bool> {
        let variable = &self.model.variables[slot];
        if position > least && !self.scanner.line_has_token() {
            return Ok(false);
        }
        self.values.set_index(variable.counter, position);
        self.check_size(position, &variable.source).map(|()| true)
    }

    #[inline(always)]
    fn count_work(&mut self, source: &Range<usize>) -> Result<()> {
        self.all_rows += 1;
        if self.all_rows + self.values.all_steps() <= MAX_WORK {
            return Ok(());
        }
        Err(self
            .exceeds_limit(source, &format!("makes the check take more than {} steps", grouped(MAX_WORK))))
    }

    #[inline(always)]
    fn check_size(&self, size: i64, source: &Range<usize>) -> Result<()> {
        if size <= MAX_STORED {
            return Ok(());
        }
        Err(self.exceeds_limit(source, &format!("has more than {} values", grouped(MAX_STORED as u64))))
    }

    /// Checks the size of all rows of a variable, after one was added.
    pub(super) fn count_stored_row(&mut self, slot: Slot) -> Result<()> {
        self.stored.resize(self.model.variables.len(), 0);
        let earlier = if self.values.rows[slot].len() == 1 { 0 } else { self.stored[slot] };
        self.stored[slot] = earlier + 1 + self.values.elements[slot].len();
        self.check_size(self.stored[slot] as i64, &self.model.variables[slot].source)
    }

    /// Names the row of an output. The message of an input has its line instead.
    #[cold]
    pub(super) fn in_row(&self, error: Error, rows: &Loop, row: i64) -> Error {
        let reads_nothing = rows.only_line().is_some_and(Line::is_only_steps);
        if self.is_output() && !rows.is_optional && !reads_nothing {
            error.prefixed(&format!("row {row}: "))
        } else {
            error
        }
    }

    #[cold]
    pub(super) fn undefined_in_output(&mut self, expressions: &[&Expr], source: &Range<usize>) -> Error {
        if self.values.steps() > MAX_STEPS {
            return self
                .exceeds_limit(source, &format!("takes more than {} steps", grouped(MAX_STEPS.into())));
        }
        let part = expressions.iter().find_map(|expr| self.values.undefined_part(expr));
        let Some((part, reason)) =
            part.and_then(|part| Some((part, why_undefined(self.model, &self.values, part)?)))
        else {
            return self.exceeds_limit(source, "needs a number that is too large");
        };
        let message = format!("{reason}, in {}", self.rule(source));
        if self.model.blames_output(part) { self.invalid(message) } else { Error::problem(message) }
    }
}
