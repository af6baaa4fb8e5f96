//! Reads the values of one variable.

use super::{InputReader, Listener};
use crate::error::Result;
use crate::spec::expr::Slot;
use crate::spec::model::{Class, Kind, Level, MAX_COUNT, parse_real};
use crate::text::{MAX_TOKEN, is_blank};

impl<L: Listener, const STRICT: bool> InputReader<'_, '_, L, STRICT> {
    #[inline(always)]
    pub(super) fn range(&mut self, slot: Slot) -> Result<(i64, i64)> {
        let variable = &self.model.variables[slot];
        variable.range(&self.values).ok_or_else(|| self.cannot_evaluate(&variable.source))
    }

    #[inline]
    pub(super) fn variable(&mut self, slot: Slot) -> Result<()> {
        let variable = &self.model.variables[slot];
        if let Some(length) = &variable.length {
            let length = self.count(length, &variable.source)?;
            return self.array(slot, length);
        }
        let mut range = self.range(slot)?;
        if !STRICT && variable.level == Level::File && self.model.case_count() == Some(slot) {
            range = (0, MAX_COUNT);
        }
        if !variable.rules.is_empty() {
            return self.elements(slot, 1, range);
        }
        let (number, bytes) = self.token(slot, range, 1)?;
        self.accept(slot, number, range, bytes)
    }

    #[inline(never)]
    fn array(&mut self, slot: Slot, length: i64) -> Result<()> {
        let variable = &self.model.variables[slot];
        self.values.elements[slot].clear();
        if length == 0 {
            return Ok(());
        }
        self.values.set_index(variable.index, 1);
        let range = self.range(slot)?;
        if !variable.is_plain() {
            return self.elements(slot, length, range);
        }
        let mut read = 0;
        while read < length {
            let (number, bytes) = self.integer(slot, range, read + 1)?;
            self.scanner.advance(bytes);
            self.listener.number(slot, number, range, &self.values);
            read += 1 + self.scanner.spaced_integers(length - read - 1, |number| {
                let fits = range.0 <= number && number <= range.1;
                if fits {
                    self.listener.number(slot, number, range, &self.values);
                }
                fits
            });
        }
        Ok(())
    }

    /// The general loop, which checks the rules. A single value is read like an array of length 1.
    fn elements(&mut self, slot: Slot, length: i64, mut range: (i64, i64)) -> Result<()> {
        let variable = &self.model.variables[slot];
        let checks = self.start_checks(&variable.rules, length)?;
        for position in 1..=length {
            if let Some(index) = variable.index {
                self.values.set(index, position);
                range = self.range(slot)?;
            }
            let (number, bytes) = self.token(slot, range, position)?;
            self.values.set(slot, number);
            if variable.stored && !variable.is_text() {
                self.values.elements[slot].push(number);
            }
            self.run_checks(checks, position)?;
            self.accept(slot, number, range, bytes)?;
        }
        self.finish_checks(checks)
    }

    /// Adds a valid token to its sums, and consumes it.
    #[inline(always)]
    fn accept(&mut self, slot: Slot, number: i64, range: (i64, i64), bytes: usize) -> Result<()> {
        self.values.set(slot, number);
        self.model.variables[slot].sums.iter().try_for_each(|&sum| self.add_to_sum(sum))?;
        self.scanner.advance(bytes);
        self.listener.number(slot, number, range, &self.values);
        Ok(())
    }

    fn add_to_sum(&mut self, number: usize) -> Result<()> {
        let sum = &self.model.sums[number];
        // A limit on all cases together also limits their number, so a lenient reader ignores it.
        if !STRICT && sum.level == Level::File && self.in_case {
            return Ok(());
        }
        let (Some(term), Some(limit)) = (self.values.value(&sum.term), self.values.value(&sum.limit)) else {
            return Err(self.cannot_evaluate(&sum.source));
        };
        self.totals[number] += term;
        let total = self.totals[number];
        if total > limit {
            let quote = self.model.quote(&sum.source);
            let message =
                format!("expected `{quote}`, found that the sum reaches {total}, which exceeds {limit}");
            return Err(self.invalid(message));
        }
        if total == limit {
            self.listener.sum_reached(number);
        }
        Ok(())
    }

    /// The number and the length of the next token. It is not consumed, so that an error can point at it.
    #[inline(always)]
    fn token(&mut self, slot: Slot, range: (i64, i64), at: i64) -> Result<(i64, usize)> {
        match &self.model.variables[slot].kind {
            Kind::Integer => self.integer(slot, range, at),
            Kind::Text(class) => self.text(slot, class, range, at),
            _ => self.word_or_real(slot, range, at),
        }
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, slot: Slot, range: (i64, i64), at: i64) -> Result<(i64, usize)> {
        let spaced = self.separator();
        match self.scanner.peek_integer() {
            Some(found @ (number, _)) if spaced && range.0 <= number && number <= range.1 => Ok(found),
            _ => Err(self.bad_value(slot, range, at)),
        }
    }

    fn word_or_real(&mut self, slot: Slot, range: (i64, i64), at: i64) -> Result<(i64, usize)> {
        let spaced = self.separator();
        let token = self.scanner.peek_token();
        let length = token.len();
        let number = match &self.model.variables[slot].kind {
            Kind::Word(words) => words.iter().position(|word| word.as_bytes() == token).map(|at| at as i64),
            &Kind::Real(decimals) => {
                parse_real(token, decimals).filter(|real| !STRICT || real.1 == decimals).map(|real| real.0)
            }
            _ => None,
        };
        match number {
            Some(number) if spaced && range.0 <= number && number <= range.1 => Ok((number, length)),
            _ => Err(self.bad_value(slot, range, at)),
        }
    }

    fn text(&mut self, slot: Slot, class: &Class, range: (i64, i64), at: i64) -> Result<(i64, usize)> {
        let line_ends = |reader: &mut Self| match STRICT {
            true => matches!(reader.scanner.peek(), None | Some(b'\n' | b'\r')),
            false => range.1 == 0 || !reader.scanner.line_has_token(),
        };
        let absent = range.0 <= 0 && range.1 >= 0 && line_ends(self);
        let spaced = absent || self.separator();
        let run =
            if absent { &[] } else { self.scanner.peek_until(|byte| !class.contains[usize::from(byte)]) };
        let (indented, length) = (run.starts_with(b" "), run.trim_ascii_end().len());
        let next = self.scanner.window(length + 1).get(length).copied();
        if !absent && next.is_some_and(|next| !is_blank(next)) && length < MAX_TOKEN {
            self.scanner.advance(length);
            let label = self.model.variables[slot].label(at);
            return Err(self.unexpected(&format!("a character of {} in {label}", class.written)));
        }
        let fits = (range.0..=range.1).contains(&(length as i64)) && length < MAX_TOKEN;
        if !absent && (!spaced || indented || length == 0 || !fits) {
            return Err(self.bad_text(slot, range, at, if indented { 0 } else { length }));
        }
        let text = &self.scanner.window(length)[..length];
        if self.model.variables[slot].stored {
            self.values.store_text(slot, text);
        }
        self.listener.text(slot, text);
        Ok((length as i64, length))
    }
}
