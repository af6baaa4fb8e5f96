//! Reads the values of one variable.

use super::{InputReader, Listener};
use crate::error::Result;
use crate::spec::expr::{Slot, Values, real};
use crate::spec::model::rule::{Check, Checked};
use crate::spec::model::{Class, Kind, Level, MAX_COUNT, MAX_STORED, Model, Variable, parse_real};
use crate::text::{MAX_TOKEN, Real, is_blank, parse_integer};

/// Reading several integers before checking them lets the processor overlap more work.
const INTEGERS_AT_ONCE: usize = 64;

impl<'r, L: Listener, const STRICT: bool> InputReader<'r, '_, L, STRICT> {
    #[inline(always)]
    pub(super) fn range(&mut self, slot: Slot) -> Result<(i64, i64)> {
        let variable = &self.model.variables[slot];
        variable
            .range(&self.values)
            .ok_or_else(|| self.cannot_evaluate(&[&variable.low, &variable.high], &variable.source))
    }

    #[inline]
    pub(super) fn variable(&mut self, slot: Slot) -> Result<()> {
        let variable = &self.model.variables[slot];
        if let Some(length) = &variable.length {
            let lengths = self.counts(length, variable.counter, &variable.source)?;
            return self.array(slot, lengths).and_then(|()| self.finish_variable(slot));
        }
        let mut range = self.range(slot)?;
        if !STRICT && variable.level == Level::File && self.model.case_count() == Some(slot) {
            range = (0, MAX_COUNT);
        }
        if !variable.rules.is_empty() || variable.keeps_rows || variable.is_glued {
            return self.elements(slot, (1, 1), range).and_then(|()| self.finish_variable(slot));
        }
        let (number, bytes) = self.token(slot, range, 1)?;
        self.accept(slot, number, range, bytes)
    }

    pub(super) fn finish_variable(&mut self, slot: Slot) -> Result<()> {
        let variable = &self.model.variables[slot];
        if variable.is_glued {
            self.glue();
        }
        if variable.keeps_rows && variable.is_sequence() { self.store_row(slot) } else { Ok(()) }
    }

    /// Adds the current elements of a variable to its rows.
    fn store_row(&mut self, slot: Slot) -> Result<()> {
        self.values.rows[slot].push(self.values.elements[slot].clone());
        if self.is_output() { self.count_stored_row(slot) } else { Ok(()) }
    }

    /// `lengths` are the least and the most elements.
    #[inline(never)]
    fn array(&mut self, slot: Slot, lengths @ (_, length): (i64, i64)) -> Result<()> {
        let variable = &self.model.variables[slot];
        self.values.clear_elements(slot);
        if variable.keeps_items {
            self.values.rows[slot].clear();
        }
        if length <= 0 {
            return Ok(());
        }
        self.values.set_index(variable.index, 1);
        let range = self.range(slot)?;
        if !variable.is_listed_integer() || self.is_output() && length > MAX_STORED {
            self.elements(slot, lengths, range)
        } else if variable.is_plain() {
            self.integers(slot, length, range, |_, _, _, _| Ok(()))
        } else {
            let first = self.start_checks(&variable.rules, length)?;
            self.integers(
                slot,
                length,
                range,
                #[inline(always)]
                |values, checks, number, position| {
                    values.set(slot, number);
                    if variable.stored {
                        values.elements[slot].push(number);
                    }
                    checks[first..].iter_mut().try_for_each(|check| check.next(values, position))
                },
            )?;
            self.finish_checks(first)
        }
    }

    /// The fast loop for an array of integers. `take` gets each one with its position.
    #[inline(always)]
    fn integers(
        &mut self,
        slot: Slot,
        length: i64,
        range: (i64, i64),
        take: impl Fn(&mut Values, &mut [Box<dyn Check + 'r>], i64, i64) -> Checked,
    ) -> Result<()> {
        let (mut read, mut numbers) = (0, [0; INTEGERS_AT_ONCE]);
        while read < length {
            let (first, bytes) = self.integer(slot, range, read + 1)?;
            self.scanner.advance(bytes);
            numbers[0] = first;
            let room = &mut numbers[..(length - read).min(INTEGERS_AT_ONCE as i64) as usize];
            let count = 1 + self.scanner.spaced_integers(range, &mut room[1..]);
            for (at, &number) in numbers[..count].iter().enumerate() {
                read += 1;
                if let Err(message) = take(&mut self.values, &mut self.checks, number, read) {
                    self.scanner.return_before(&numbers[at..count]);
                    return Err(self.invalid(message));
                }
                self.listener.number(slot, number, range, &self.values);
            }
        }
        Ok(())
    }

    /// The general loop. A single value is read like an array of length 1.
    fn elements(&mut self, slot: Slot, (least, most): (i64, i64), mut range: (i64, i64)) -> Result<()> {
        let variable = &self.model.variables[slot];
        let checks = self.start_checks(&variable.rules, least)?;
        for position in 1..=most {
            if self.is_output() && !self.has_element(slot, position, least)? {
                break;
            }
            if let Some(index) = variable.index {
                self.values.set(index, position);
                range = self.range(slot)?;
            }
            let (number, bytes) = self.token(slot, range, position)?;
            self.values.set(slot, number);
            if variable.keeps_items {
                self.store_row(slot)?;
            } else if variable.stored && !variable.is_text() {
                self.values.elements[slot].push(number);
            }
            self.run_checks(checks, position)?;
            if variable.long.is_some() {
                self.listener.long(slot, &self.values);
            }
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

    /// The number and the length of the next token. It is not consumed, so that an error can point at it.
    #[inline(always)]
    fn token(&mut self, slot: Slot, range: (i64, i64), at: i64) -> Result<(i64, usize)> {
        let variable = &self.model.variables[slot];
        match &variable.kind {
            _ if variable.is_bare_integer() => self.integer(slot, range, at),
            Kind::Text(class) => self.text(slot, class, range, at),
            _ => self.other_number(slot, range, at),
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

    fn other_number(&mut self, slot: Slot, range: (i64, i64), at: i64) -> Result<(i64, usize)> {
        let (variable, spaced) = (&self.model.variables[slot], self.separator());
        let token = self.scanner.peek_token();
        let token =
            if variable.is_glued { &token[..glued_length(self.model, variable, token)] } else { token };
        let length = token.len();
        let number = match &variable.kind {
            Kind::Word(words) => {
                words.iter().position(|word| self.model.is_word(word, token)).map(|at| at as i64)
            }
            Kind::Float => {
                Real::parse(token).filter(|_| length < MAX_TOKEN).and_then(|it| real::encode(it.value()))
            }
            &Kind::Real(decimals) => match parse_real(token, decimals.most) {
                Some((number, written)) if written < decimals.least => (!STRICT).then_some(number),
                Some((number, written)) if decimals.least < decimals.most => {
                    self.listener.real(slot, token, written);
                    Some(number)
                }
                real => real.map(|real| real.0),
            },
            _ if variable.width == 0 => parse_integer(token),
            _ if length != variable.width || !token.iter().all(u8::is_ascii_digit) => None,
            _ => Some(token.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0'))),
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
        let (variable, spaced) = (&self.model.variables[slot], absent || self.separator());
        let (sign, mut seen) = (class.sign_length(self.scanner.window(1)), 0);
        let run = match (absent, sign) {
            (true, _) => &[],
            (_, 0) => self.scanner.peek_until(|byte| !class.contains[usize::from(byte)]),
            _ => self.scanner.peek_until(|byte| {
                seen += 1;
                seen > 1 && !class.contains[usize::from(byte)]
            }),
        };
        let (indented, mut length) = (run.starts_with(b" "), run.trim_ascii_end().len());
        let next = self.scanner.window(length + 1).get(length).copied();
        if variable.is_glued {
            length = length.min(sign + range.1.max(0) as usize);
        } else if !absent && next.is_some_and(|next| !is_blank(next)) && length < MAX_TOKEN {
            self.scanner.advance(length);
            return Err(self.unexpected(&format!(
                "a character of {} in {}",
                class.written,
                variable.label(at)
            )));
        }
        let number = (length - sign) as i64;
        let fits = (range.0..=range.1).contains(&number) && length < MAX_TOKEN;
        if !absent && (!spaced || indented || length == 0 || !fits) {
            return Err(self.bad_text(slot, range, at, if indented { 0 } else { length - sign }));
        }
        let text = &self.scanner.window(length)[..length];
        if variable.stored {
            self.values.store_text(slot, text);
        }
        self.listener.text(slot, text);
        Ok((number, length))
    }
}

/// How much of a token belongs to a word or a number that the next part follows with no space.
fn glued_length(model: &Model, variable: &Variable, token: &[u8]) -> usize {
    let sign = usize::from(token.starts_with(b"-"));
    let is_part = |byte: &&u8| byte.is_ascii_digit() || (**byte == b'.' && variable.kind != Kind::Integer);
    match &variable.kind {
        Kind::Word(words) => {
            let starts_token =
                |word: &&String| token.get(..word.len()).is_some_and(|start| model.is_word(word, start));
            words.iter().filter(starts_token).map(String::len).max().unwrap_or(0)
        }
        _ if variable.width > 0 => variable.width.min(token.len()),
        _ => sign + token[sign..].iter().take_while(is_part).count(),
    }
}
