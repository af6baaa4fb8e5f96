//! Reading the values of one variable.

use super::rules::Seen;
use super::{Listener, Walk};
use crate::error::Result;
use crate::spec::model::{Class, Kind, MAX_COUNT, Place, Slot, parse_real};
use crate::spec::prime::is_prime;
use crate::text::{MAX_TOKEN, is_blank};

impl<L: Listener, const STRICT: bool> Walk<'_, '_, L, STRICT> {
    #[inline(always)]
    pub(super) fn range(&mut self, slot: Slot) -> Result<(i64, i64)> {
        let variable = &self.model.variables[slot];
        self.values.range(variable).ok_or_else(|| self.incomputable(&variable.source))
    }

    #[inline]
    pub(super) fn variable(&mut self, slot: Slot) -> Result<()> {
        let variable = &self.model.variables[slot];
        if let Some(length) = &variable.length {
            let length = self.count(length, &variable.source)?;
            return self.array(slot, length);
        }
        let mut range = self.range(slot)?;
        if !STRICT
            && variable.place == Place::File
            && self.model.cases().is_some_and(|cases| cases.count == slot)
        {
            range = (0, MAX_COUNT);
        }
        let (number, length) = self.token(slot, range, None)?;
        self.accept(slot, number, range, length)
    }

    fn array(&mut self, slot: Slot, length: i64) -> Result<()> {
        let variable = &self.model.variables[slot];
        self.values.elements[slot].clear();
        if length == 0 {
            return Ok(());
        }
        if let Some(index) = variable.index {
            self.values.set(index, 1);
        }
        let mut range = self.range(slot)?;
        if variable.is_plain() {
            let mut read = 0;
            while read < length {
                let (number, bytes) = self.integer(slot, range, Some(read + 1))?;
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
            return Ok(());
        }
        let mut seen = variable.distinct.then(|| Seen::new(range, length));
        for at in 1..=length {
            if let Some(index) = variable.index {
                self.values.set(index, at);
                range = self.range(slot)?;
            }
            let (number, length) = self.token(slot, range, Some(at))?;
            let previous = self.values.get(slot);
            if let Some(order) = variable.order
                && at > 1
                && !order.allows(previous, number)
            {
                let after = format!("after {}", variable.show(previous));
                return Err(self.broken_array(slot, order.name(), at, number, &after));
            }
            if seen.as_mut().is_some_and(|seen| !seen.insert(number)) {
                return Err(self.broken_array(slot, "distinct", at, number, "again"));
            }
            if variable.kept {
                self.values.elements[slot].push(number);
            }
            self.accept(slot, number, range, length)?;
        }
        Ok(())
    }

    /// Consumes a token that is right in itself, and adds it to its sums.
    #[inline(always)]
    fn accept(&mut self, slot: Slot, number: i64, range: (i64, i64), length: usize) -> Result<()> {
        self.values.set(slot, number);
        for &sum in &self.model.variables[slot].sums {
            self.add_to_sum(sum)?;
        }
        self.scanner.advance(length);
        self.listener.number(slot, number, range, &self.values);
        Ok(())
    }

    fn add_to_sum(&mut self, number: usize) -> Result<()> {
        let sum = &self.model.sums[number];
        // A limit on all cases together is a limit on their number.
        if !STRICT && sum.place == Place::File && self.case.is_some() {
            return Ok(());
        }
        let (Some(term), Some(limit)) = (self.values.value(&sum.term), self.values.value(&sum.limit)) else {
            return Err(self.incomputable(&sum.source));
        };
        self.totals[number] += term;
        let total = self.totals[number];
        if total > limit {
            let rule = self.model.quote(&sum.source);
            return Err(
                self.invalid(format!("expected `{rule}`, found that the sum reaches {total}, over {limit}"))
            );
        }
        if total == limit {
            self.listener.sum_reached(number);
        }
        Ok(())
    }

    /// The number and length of the next token, which stays unread so that an error can point at it.
    #[inline(always)]
    fn token(&mut self, slot: Slot, range: (i64, i64), at: Option<i64>) -> Result<(i64, usize)> {
        let variable = &self.model.variables[slot];
        match &variable.kind {
            Kind::Integer if !variable.prime => self.integer(slot, range, at),
            Kind::Text(class) => self.text(slot, class, range, at),
            _ => self.rarer_token(slot, range, at),
        }
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, slot: Slot, range: (i64, i64), at: Option<i64>) -> Result<(i64, usize)> {
        let spaced = self.gap();
        match self.scanner.peek_integer() {
            Some(found @ (number, _)) if spaced && range.0 <= number && number <= range.1 => Ok(found),
            _ => Err(self.bad_value(slot, range, at)),
        }
    }

    fn rarer_token(&mut self, slot: Slot, range: (i64, i64), at: Option<i64>) -> Result<(i64, usize)> {
        let spaced = self.gap();
        let token = self.scanner.peek_token();
        let length = token.len();
        let number = match &self.model.variables[slot].kind {
            Kind::Word(words) => words.iter().position(|word| word.as_bytes() == token).map(|at| at as i64),
            &Kind::Real { decimals } => {
                parse_real(token, decimals).filter(|real| !STRICT || real.1 == decimals).map(|real| real.0)
            }
            _ => self.scanner.peek_integer().map(|found| found.0).filter(|&number| is_prime(number)),
        };
        match number {
            Some(number) if spaced && range.0 <= number && number <= range.1 => Ok((number, length)),
            _ => Err(self.bad_value(slot, range, at)),
        }
    }

    fn text(
        &mut self,
        slot: Slot,
        class: &Class,
        range: (i64, i64),
        at: Option<i64>,
    ) -> Result<(i64, usize)> {
        let line_ends = |walk: &mut Self| match STRICT {
            true => matches!(walk.scanner.peek(), None | Some(b'\n' | b'\r')),
            false => range.1 == 0 || !walk.scanner.line_goes_on(),
        };
        let absent = range.0 <= 0 && range.1 >= 0 && line_ends(self);
        let spaced = absent || self.gap();
        let run = if absent { &[] } else { self.scanner.peek_until(|byte| !class.holds[usize::from(byte)]) };
        let (indented, length) = (run.starts_with(b" "), run.trim_ascii_end().len());
        let next = self.scanner.window(length + 1).get(length).copied();
        if !absent && next.is_some_and(|next| !is_blank(next)) && length < MAX_TOKEN {
            self.scanner.advance(length);
            return Err(self.bad_character(slot, class, at));
        }
        let fits = (range.0..=range.1).contains(&(length as i64)) && length < MAX_TOKEN;
        if !absent && (!spaced || indented || length == 0 || !fits) {
            return Err(self.bad_text(slot, range, at, if indented { 0 } else { length }));
        }
        let text = &self.scanner.window(length)[..length];
        if self.model.variables[slot].kept {
            self.values.elements[slot] = text.iter().map(|&byte| byte.into()).collect();
        }
        self.listener.text(slot, text);
        Ok((length as i64, length))
    }
}
