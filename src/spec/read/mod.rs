//! The only reader of inputs and outputs. It streams, checks everything, and reports what it reads to a [`Listener`].
//!
//! In strict mode it requires the standard layout. In lenient mode it accepts any white space and
//! any number of cases. The lenient mode also reads outputs, one case at a time.

mod errors;
mod output;
mod rows;
mod sum;
mod value;

use std::ops::Range;

pub(super) use errors::is_layout;
pub(super) use output::{OutputMistake, read_output};

use super::expr::{Expr, Slot, Values};
use super::model::output::Claim;
use super::model::rule::{Check, Checked, Rule};
use super::model::{Assert, Block, Field, Line, Loop, LoopId, MAX_COUNT, MAX_SUMS, Model, Statement};
use super::token::Token;
use crate::error::{Error, Result};
use crate::text::{Scanner, counted, grouped, is_blank};

/// How many bytes of white space are searched for a terminator.
const TERMINATOR_DISTANCE: usize = 256;

/// Receives the parts of an input in order. Each part has already passed its own checks.
pub(super) trait Listener {
    /// Whether the input may end without its terminator.
    const ALLOWS_MISSING_TERMINATOR: bool = false;

    /// The number of any value, including the length of a string, and the range that it had to be in.
    fn number(&mut self, _slot: Slot, _number: i64, _range: (i64, i64), _values: &Values) {}
    fn text(&mut self, _slot: Slot, _text: &[u8]) {}
    /// The text of the next real, if it may have any of several numbers of decimals.
    fn real(&mut self, _slot: Slot, _text: &[u8], _decimals: u32) {}
    /// A long integer, which is in `values`. It has also been passed as a text.
    fn long(&mut self, _slot: Slot, _values: &Values) {}
    /// Any token that is not a value. It is created only if the listener needs it.
    fn structure(&mut self, _token: impl FnOnce() -> Token) {}
    /// An index into [`Model::variants`].
    fn variant(&mut self, _variant: usize) {}
    /// The total of a sum equals its limit, or else its lower bound.
    fn sum_reached(&mut self, _sum: usize, _is_limit: bool) {}
    /// Whether the block of an `if` is present.
    fn branch(&mut self, _id: LoopId, _is_taken: bool) {}
    /// A value of an output that is compared with the jury's. An error says why the output is wrong.
    fn claim(&mut self, _claim: &Claim, _value: i128, _values: &Values) -> Checked {
        Ok(())
    }
    fn begin_case(&mut self) {}
    /// An error stops the reading.
    fn end_case(&mut self, _values: &mut Values) -> Result<()> {
        Ok(())
    }
}

impl Listener for () {}

struct InputReader<'r, 's, L, const STRICT: bool> {
    model: &'r Model,
    scanner: &'r mut Scanner<'s>,
    listener: &'r mut L,
    values: Values,
    totals: [i128; MAX_SUMS],
    /// The checks of the open loops and of the current array, outermost first.
    checks: Vec<Box<dyn Check + 'r>>,
    /// Whether the current line already has a token.
    mid_line: bool,
    /// The number of cases that have begun, and whether the last one is still being read.
    cases: usize,
    in_case: bool,
    /// Whether the last error is about a token of the wrong form.
    is_malformed: bool,
    /// In an output: the number of rows so far, and the size of the stored rows of each variable that has some.
    all_rows: u64,
    stored: Vec<usize>,
}

/// Reads a whole input and counts its cases. If the spec has no `cases`, the whole input is one case.
pub(super) fn read_input<L: Listener, const STRICT: bool>(
    model: &Model,
    scanner: &mut Scanner,
    listener: &mut L,
) -> Result<usize> {
    read_input_into::<L, STRICT>(Values::new(model.variables.len()), model, scanner, listener)
}

/// [`read_input`] with room for more values, which the listener may use after each case.
pub(super) fn read_input_into<L: Listener, const STRICT: bool>(
    values: Values,
    model: &Model,
    scanner: &mut Scanner,
    listener: &mut L,
) -> Result<usize> {
    let mut reader = InputReader::<L, STRICT>::new(values, model, scanner, listener);
    let outcome = reader.file();
    reader.check_io().and(outcome)
}

impl<'r, 's, L: Listener, const STRICT: bool> InputReader<'r, 's, L, STRICT> {
    fn new(values: Values, model: &'r Model, scanner: &'r mut Scanner<'s>, listener: &'r mut L) -> Self {
        let (totals, checks, mid_line, cases, in_case, is_malformed, all_rows, stored) = Default::default();
        Self {
            model,
            scanner,
            listener,
            values,
            totals,
            checks,
            mid_line,
            cases,
            in_case,
            is_malformed,
            all_rows,
            stored,
        }
    }

    #[inline(always)]
    fn is_output(&self) -> bool {
        !STRICT && self.model.output.is_some()
    }

    fn file(&mut self) -> Result<usize> {
        let is_one_case = self.model.case_count().is_none();
        if is_one_case {
            self.listener.begin_case();
        }
        self.block(&self.model.body)?;
        if if STRICT { self.scanner.peek() } else { self.scanner.skip_blanks() }.is_some() {
            return Err(self.unexpected("the end of the file"));
        }
        if is_one_case {
            self.check_io()?;
            self.listener.end_case(&mut self.values)?;
        }
        Ok(if is_one_case { 1 } else { self.cases })
    }

    fn check_io(&mut self) -> Result<()> {
        let failure = self.scanner.failure();
        failure.map_or(Ok(()), |cause| Err(Error::tool(format!("cannot read the input: {cause}"))))
    }

    fn block(&mut self, block: &Block) -> Result<()> {
        block.sums.iter().for_each(|&sum| self.totals[sum] = 0);
        for statement in &block.statements {
            match statement {
                Statement::Line(line) => self.line(line)?,
                Statement::OneOf(lines, first) => self.one_of(lines, *first)?,
                &Statement::Loop(id) => {
                    let rows = &self.model.loops[id];
                    self.listener.structure(|| Token::BeginLoop(id));
                    (if rows.cases.is_some() { self.cases(rows, id) } else { self.rows(rows, id) })?;
                    self.listener.structure(|| Token::EndLoop(id));
                }
            }
        }
        self.finish_sums(block)
    }

    #[inline]
    fn line(&mut self, line: &Line) -> Result<()> {
        self.fields(line)?;
        if line.is_only_steps() { Ok(()) } else { self.end_line() }
    }

    #[inline]
    fn fields(&mut self, line: &Line) -> Result<()> {
        for field in &line.fields {
            match field {
                Field::Literal(word) => self.literal(word)?,
                Field::Prefix(word) => self.prefix(word)?,
                Field::Value(slot) => self.variable(*slot)?,
            }
        }
        if !STRICT && !line.steps.is_empty() {
            self.steps(&line.steps)?;
        }
        self.asserts(&line.asserts)
    }

    #[inline(always)]
    fn asserts(&mut self, asserts: &[Assert]) -> Result<()> {
        for assert in asserts {
            if self.value(&assert.condition, &assert.source)? == 0 {
                return Err(self.failed_assert(assert));
            }
        }
        Ok(())
    }

    /// The value of an expression in the statement at `source`.
    #[inline(always)]
    fn value(&mut self, expr: &Expr, source: &Range<usize>) -> Result<i128> {
        self.values.value(expr).ok_or_else(|| self.cannot_evaluate(&[expr], source))
    }

    fn literal(&mut self, word: &str) -> Result<()> {
        if !self.separator() || !self.sees(word) {
            return Err(self.unexpected(&format!("\"{word}\"")));
        }
        self.scanner.advance(word.len());
        self.listener.structure(|| Token::Literal(word.into()));
        Ok(())
    }

    fn prefix(&mut self, word: &str) -> Result<()> {
        if !self.separator()
            || !self
                .scanner
                .window(word.len())
                .get(..word.len())
                .is_some_and(|start| self.model.is_word(word, start))
        {
            return Err(self.unexpected(&format!("\"{word}\"")));
        }
        self.scanner.advance(word.len());
        self.listener.structure(|| Token::Literal(word.into()));
        self.glue();
        Ok(())
    }

    /// The next token has no space before it, as at the start of a line.
    fn glue(&mut self) {
        self.mid_line = false;
        self.listener.structure(|| Token::Glue);
    }

    #[inline]
    fn sees(&mut self, word: &str) -> bool {
        let window = self.scanner.window(word.len() + 1);
        window.get(..word.len()).is_some_and(|start| self.model.is_word(word, start))
            && window.get(word.len()).is_none_or(|&next| is_blank(next))
    }

    /// Skips the white space before a token, and returns whether it was correct.
    #[inline(always)]
    fn separator(&mut self) -> bool {
        let mid_line = std::mem::replace(&mut self.mid_line, true);
        self.skip_blanks_if_lenient();
        !STRICT || !mid_line || self.scanner.eat(b' ')
    }

    #[inline(always)]
    fn skip_blanks_if_lenient(&mut self) {
        if !STRICT {
            self.scanner.skip_blanks();
        }
    }

    #[inline(always)]
    fn end_line(&mut self) -> Result<()> {
        if !self.scanner.eat(b'\n') {
            if STRICT {
                return Err(self.missing_line_end());
            }
            self.scanner.line_has_token();
            self.scanner.eat(b'\n');
        }
        self.mid_line = false;
        self.listener.structure(|| Token::EndLine);
        Ok(())
    }

    fn one_of(&mut self, lines: &[Line], first: usize) -> Result<()> {
        self.skip_blanks_if_lenient();
        let words = &self.model.variants[first..first + lines.len()];
        let Some(choice) = words.iter().position(|word| self.sees(word)) else {
            return Err(self.unexpected(&errors::choices(words)));
        };
        self.listener.variant(first + choice);
        self.line(&lines[choice])
    }

    fn count(&mut self, count: &Expr, source: &Range<usize>) -> Result<i64> {
        let count = self.values.bound(count).ok_or_else(|| self.cannot_evaluate(&[count], source))?;
        if !(0..=MAX_COUNT).contains(&count) {
            let (quote, most) = (self.model.quote(source), grouped(MAX_COUNT as u64));
            let message = format!("expected a count from 0 to {most} for `{quote}`, found {count}");
            return Err(self.invalid(message));
        }
        Ok(count)
    }

    /// The least and the most rows or elements. They differ only if there is a `counter`, which then starts at 0.
    #[inline(always)]
    fn counts(&mut self, count: &Expr, counter: Option<Slot>, source: &Range<usize>) -> Result<(i64, i64)> {
        let Some(counter) = counter else { return self.count(count, source).map(|count| (count, count)) };
        self.values.set(counter, 0);
        let variable = &self.model.variables[counter];
        Ok((self.count(&variable.low, source)?, self.range(counter)?.1))
    }

    /// Starts the checks of these rules, and returns the position of the first one in `self.checks`.
    #[inline]
    fn start_checks(&mut self, rules: &'r [Box<dyn Rule>], length: i64) -> Result<usize> {
        for rule in rules {
            let check = rule.check(self.model, &self.values, length).map_err(|text| self.invalid(text))?;
            self.checks.push(check);
        }
        Ok(self.checks.len() - rules.len())
    }

    #[inline(always)]
    fn run_checks(&mut self, first: usize, position: i64) -> Result<()> {
        for at in first..self.checks.len() {
            self.checks[at].next(&self.values, position).map_err(|message| self.invalid(message))?;
        }
        Ok(())
    }

    #[inline]
    fn finish_checks(&mut self, first: usize) -> Result<()> {
        let checked = self.checks[first..].iter_mut().try_for_each(|check| check.finish());
        self.checks.truncate(first);
        checked.map_err(|message| self.invalid(message))
    }

    fn cases(&mut self, rows: &Loop, id: LoopId) -> Result<()> {
        let terminator = rows.terminator();
        let (least, most) = match terminator {
            None => (0, self.count(&rows.count, &rows.source)?),
            Some((counter, _)) => self.range(counter)?,
        };
        while match terminator {
            None => (self.cases as i64) < most,
            Some((_, words)) => (words.is_empty() || !self.sees_line(words)) && !self.sees_line(&[]),
        } {
            if STRICT && self.cases as i64 >= most {
                return Err(self.invalid(format!("expected at most {most} cases, found more")));
            }
            (self.cases, self.in_case) = (self.cases + 1, true);
            self.values.set_index(rows.index, self.cases as i64);
            self.listener.begin_case();
            self.block(&rows.body)?;
            self.listener.structure(|| Token::EndRow(id));
            self.check_io()?;
            self.listener.end_case(&mut self.values)?;
        }
        self.in_case = false;
        let Some((counter, words)) = terminator else { return Ok(()) };
        if STRICT && (self.cases as i64) < least {
            let least = counted(least as usize, "case");
            return Err(self.invalid(format!("expected at least {least}, found {}", self.cases)));
        }
        self.listener.number(counter, self.cases as i64, (least, most), &self.values);
        if words.is_empty() || (L::ALLOWS_MISSING_TERMINATOR && self.sees_line(&[])) {
            return Ok(());
        } else if self.sees_line(&[]) {
            return Err(self.unexpected(&format!("another case or the last line \"{}\"", words.join(" "))));
        }
        words.iter().try_for_each(|word| self.literal(word))?;
        self.end_line()
    }

    /// Whether the next line contains exactly these words. For no words, whether the input ends.
    /// It accepts any white space, so that a strict reader then reports only the wrong white space.
    fn sees_line(&mut self, words: &[String]) -> bool {
        self.skip_blanks_if_lenient();
        let distance = TERMINATOR_DISTANCE + words.iter().map(String::len).sum::<usize>();
        let window = self.scanner.window(distance);
        starts_with_line(&window[..window.len().min(distance)], words)
    }
}

/// Whether the text starts with exactly these words on a line. For no words, whether it is blank.
pub(super) fn starts_with_line(mut rest: &[u8], words: &[String]) -> bool {
    for word in words {
        match rest.trim_ascii_start().strip_prefix(word.as_bytes()) {
            Some(after) if after.first().is_none_or(|&next| is_blank(next)) => rest = after,
            _ => return false,
        }
    }
    rest.iter().take_while(|&&byte| byte != b'\n' || words.is_empty()).all(|&byte| is_blank(byte))
}
