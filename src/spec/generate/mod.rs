//! The generator `spec`. The same spec, presets, seed and sampler version always give the same bytes.
//!
//! Values are chosen in the order of reading. Each comes from the part of its range where the
//! [`Lookahead`] finds that the input can be completed. After a failure the generator retries the
//! line first, then the row, and then the whole file.

mod budget;
mod goals;
mod lookahead;
mod requirements;
mod value;

use std::io::Write;
use std::ops::Range;

use goals::Goal;
use lookahead::Lookahead;

use super::Spec;
use super::expr::{Expr, Slot, Values};
use super::model::rule::{Columns, RowsRequest};
use super::model::{Assert, Block, Field, Kind, Line, Loop, MAX_COUNT, MAX_SUMS, Model, Statement, Variable};
use super::presets::Presets;
use super::sampler::{Sampler, SamplerVersion, width_for_size};
use crate::error::{Error, Result};
use crate::random::Random;
use crate::text::show_size;

/// Output is buffered up to this size. Only output that is still in the buffer can be generated again.
const BUFFER_SIZE: usize = 256 << 10;
const MAX_OUTPUT: u64 = 16 << 30;
const LINE_ATTEMPTS: u32 = 300;
const ROW_ATTEMPTS: u32 = 20;
const FILE_ATTEMPTS: u32 = 200;
/// How many bytes failed attempts may discard, in addition to a multiple of the bytes that are kept.
const MAX_DISCARDED: u64 = 64 << 20;
/// A failed attempt counts as at least this many bytes.
const ATTEMPT_COST: u64 = 256;

const STUCK_HELP: &str =
    "an assert only filters random values; use a range instead, change the presets, or write a generator";

enum Failure {
    /// This part of the spec's text cannot be satisfied after the choices so far.
    Stuck(Range<usize>),
    Fatal(Error),
}

type Attempt<T = ()> = Result<T, Failure>;

/// How the limit of a sum is divided among the rows.
#[derive(Clone, Copy)]
enum Division {
    Even,
    Uneven,
    OneHuge,
}

/// The columns that the rules of a loop have generated, and the current row, counted from 0.
type GivenRow<'a> = (&'a [Columns<'a>], usize);

struct Generator<'g> {
    model: &'g Model,
    lookahead: &'g Lookahead<'g>,
    presets: &'g Presets,
    version: SamplerVersion,
    random: &'g mut Random,
    out: &'g mut dyn Write,
    /// Each token is followed by a space. At the end of a line, that space becomes a newline.
    buffer: Vec<u8>,
    written: u64,
    discarded: u64,
    /// Whether the current line must stay in the buffer, because an assert may reject it.
    keep_line: bool,
    values: Values,
    totals: [i64; MAX_SUMS],
    samplers: Vec<Sampler>,
    character_samplers: Vec<Sampler>,
    /// The maximum width of each range under the `size` preset.
    widths: Vec<u64>,
    /// The memory of the last array that had a rule. The next such array reuses it.
    spare_array: Vec<i64>,
    /// The last number that was written.
    previous: i64,
    division: Division,
    /// Whether summed values use their whole budget.
    fills_sums: bool,
}

impl Spec {
    /// Streams one valid input. Impossible presets are rejected before anything is written.
    pub(crate) fn generate(&self, presets: &Presets, random: &mut Random, out: &mut dyn Write) -> Result<()> {
        let (model, lookahead) = (&*self.model, &Lookahead::new(&self.model, presets)?);
        let mut generator = Generator {
            model,
            lookahead,
            presets,
            version: self.sampler,
            random,
            out,
            buffer: Vec::new(),
            written: 0,
            discarded: 0,
            keep_line: false,
            values: Values::new(model.variables.len() + lookahead.required.splits.len()),
            totals: [0; MAX_SUMS],
            samplers: vec![Sampler::default(); model.variables.len()],
            character_samplers: vec![Sampler::default(); model.variables.len()],
            widths: Vec::new(),
            spare_array: Vec::new(),
            previous: 0,
            division: Division::Even,
            fills_sums: false,
        };
        let outcome = generator.retry(FILE_ATTEMPTS, Generator::file).and_then(|()| generator.flush());
        outcome.map_err(|failure| match failure {
            Failure::Fatal(error) => error,
            Failure::Stuck(source) => {
                let (quote, with) = (model.quote(&source), presets.with_clause());
                Error::problem(format!("could not generate an input{with} that satisfies `{quote}`"))
                    .help(STUCK_HELP)
            }
        })
    }

    /// Returns false if the lookahead finds that no input satisfies this preset.
    pub(super) fn may_satisfy(&self, key: &str, value: &str) -> bool {
        let presets = Presets::parse(&[(key.to_owned(), value.to_owned())]);
        presets.is_ok_and(|presets| Lookahead::new(&self.model, &presets).is_ok())
    }

    /// Whether a variable decides how large an input is.
    pub(super) fn is_size(&self, slot: Slot) -> bool {
        Lookahead::new(&self.model, &Presets::default()).is_ok_and(|lookahead| lookahead.is_size[slot])
    }
}

impl Generator<'_> {
    fn file(&mut self, attempt: u32) -> Attempt {
        // `size` is only a preference, so it grows if no small input is valid.
        let size = self.presets.size.map_or(100, |(low, high)| self.random.int(low..=high));
        let size = size + i64::from(attempt / 2 * 5);
        let width = |(variable, goal): (&Variable, &Goal)| match goal {
            Goal::Any | Goal::Shape(_) if !matches!(variable.kind, Kind::Word(_)) => {
                width_for_size((variable.widest.high - variable.widest.low).max(0) as u64, size)
            }
            _ => u64::MAX,
        };
        self.widths = self.model.variables.iter().zip(&self.lookahead.goals).map(width).collect();
        self.division = *self.random.pick(&[Division::Even, Division::Uneven, Division::OneHuge]);
        self.fills_sums = self.random.chance(1, 2);
        if self.presets.max_sums {
            (self.division, self.fills_sums) = (Division::Even, true);
        }
        (0..self.samplers.len()).for_each(|slot| self.restart_sampler(slot, false));
        self.block(&self.model.body, (&[], 0))
    }

    /// Calls `generate` until it is not stuck. The output of each failed attempt is discarded.
    #[inline]
    fn retry(&mut self, attempts: u32, mut generate: impl FnMut(&mut Self, u32) -> Attempt) -> Attempt {
        let (start, totals, mut attempt) = (self.written + self.buffer.len() as u64, self.totals, 0);
        loop {
            let outcome = generate(self, attempt);
            attempt += 1;
            let can_retry = start >= self.written && self.discarded <= MAX_DISCARDED + 1024 * start;
            if attempt >= attempts || !can_retry || !matches!(outcome, Err(Failure::Stuck(_))) {
                return outcome;
            }
            let kept = (start - self.written) as usize;
            self.discarded += ATTEMPT_COST.max((self.buffer.len() - kept) as u64);
            self.buffer.truncate(kept);
            self.totals = totals;
        }
    }

    #[inline(always)]
    fn flush_if_full(&mut self) -> Attempt {
        if self.buffer.len() >= BUFFER_SIZE && !self.keep_line { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Attempt {
        let fatal = |message: String| Failure::Fatal(Error::tool(message));
        self.written += self.buffer.len() as u64;
        if self.written > MAX_OUTPUT {
            return Err(fatal(format!("the input exceeded the limit of {}", show_size(MAX_OUTPUT))));
        }
        let written = self.out.write_all(&self.buffer);
        written.map_err(|cause| fatal(format!("cannot write the input: {cause}")))?;
        self.buffer.clear();
        Ok(())
    }

    fn word(&mut self, word: &str) {
        self.buffer.extend_from_slice(word.as_bytes());
        self.buffer.push(b' ');
    }

    #[inline(always)]
    fn end_line(&mut self) {
        match self.buffer.last_mut() {
            Some(last @ b' ') => *last = b'\n',
            _ => self.buffer.push(b'\n'),
        }
    }

    fn count(&self, count: &Expr, most: i64, source: &Range<usize>) -> Attempt<i64> {
        let count = self.values.bound(count).filter(|count| (0..=most).contains(count));
        count.ok_or_else(|| Failure::Stuck(source.clone()))
    }

    fn block(&mut self, block: &Block, given: GivenRow) -> Attempt {
        block.sums.iter().for_each(|&sum| self.totals[sum] = 0);
        for statement in &block.statements {
            match statement {
                Statement::Line(line) => self.line(line, given)?,
                Statement::OneOf(lines, _) => {
                    let first = self.random.index(lines.len());
                    let choice = |attempt: u32| &lines[(first + attempt as usize) % lines.len()];
                    self.flush_if_full()?;
                    self.retry(lines.len() as u32, |generator, attempt| {
                        generator.line(choice(attempt), given)
                    })?;
                }
                Statement::Loop(id) => self.rows(&self.model.loops[*id])?,
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &Line, (columns, row): GivenRow) -> Attempt {
        self.keep_line = !line.asserts.is_empty();
        let outcome = self.retry(if self.keep_line { LINE_ATTEMPTS } else { 1 }, |generator, attempt| {
            let given = |slot| columns.iter().find_map(|given| given.get(row, slot, attempt % 2 == 1));
            for field in &line.fields {
                match *field {
                    Field::Literal(ref word) => generator.word(word),
                    Field::Value(slot) if let Some(numbers) = given(slot) => {
                        generator.write_given(slot, numbers)?
                    }
                    Field::Value(slot) => generator.variable(slot, attempt > 0)?,
                }
            }
            let fails = |assert: &&Assert| generator.values.value(&assert.condition).unwrap_or(0) == 0;
            let failed = line.asserts.iter().find(fails);
            failed.map_or(Ok(()), |assert| Err(Failure::Stuck(assert.source.clone())))
        });
        self.keep_line = false;
        outcome.map(|()| self.end_line())
    }

    fn rows(&mut self, rows: &Loop) -> Attempt {
        if let Some((counter, _)) = rows.terminator() {
            let count = self.choose(counter)?;
            self.values.set(counter, count);
        } else if rows.cases.is_none() {
            rows.slots.clone().for_each(|slot| self.restart_sampler(slot, true));
        }
        let count = self.count(&rows.count, MAX_COUNT, &rows.source)?;
        let mut columns = Vec::new();
        for rule in &rows.rules {
            let Self { version, presets, ref values, ref mut random, .. } = *self;
            let request = RowsRequest { random, version, presets, values, count: count as usize };
            columns.push(rule.generate_rows(request).ok_or_else(|| Failure::Stuck(rows.source.clone()))?);
        }
        if count >= 32 && rows.cases.is_none() && self.plain_rows(rows, count as usize, &columns)? {
            return Ok(());
        }
        let budgets = self.sum_budgets(&rows.slots, count, false);
        for row in 1..=count {
            self.flush_if_full()?;
            self.values.set_index(rows.index, row);
            self.retry(ROW_ATTEMPTS, |generator, _| {
                generator.set_row_budgets(&budgets, row, count);
                generator.block(&rows.body, (&columns, row as usize - 1))
            })?;
        }
        if let Some((_, words @ [_, ..])) = rows.terminator() {
            words.iter().for_each(|word| self.word(word));
            self.end_line();
        }
        Ok(())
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
            self.end_line();
        }
        Ok(true)
    }
}
