//! The generator `spec`. The same spec, presets, seed and sampler version always give the same bytes.
//!
//! Values are chosen in the order of reading. Each comes from the part of its range where the
//! [`Lookahead`] finds that the input can be completed. After a failure the generator retries the
//! line first, then the row, and then the whole file.

mod array;
mod budget;
mod choices;
mod elements;
mod goals;
mod keyed;
mod layouts;
mod lookahead;
mod output;
mod requirements;
mod rows;
mod text;
mod value;
mod variants;

use std::cell::Cell;
use std::io::Write;
use std::ops::Range;

use budget::Division;
pub(crate) use choices::ShapeNote;
use goals::{Goal, Goals};
use layouts::Layout;
use lookahead::Lookahead;
use output::Output;

use super::Spec;
use super::expr::{Expr, Slot, Values, narrow};
use super::model::rule::Columns;
use super::model::{Assert, Block, Field, Kind, Line, MAX_SUMS, Model, Statement, Variable};
use super::presets::Presets;
use super::sampler::{Distribution, Sampler, SamplerVersion, width_for_size, window};
use super::shapes::ValueShape;
use crate::error::{Error, Result};
use crate::random::Random;

const LINE_ATTEMPTS: u32 = 300;
const FILE_ATTEMPTS: u32 = 200;

const STUCK_HELP: &str = "state it with a range or a rule, change the presets, or pipe the input through a program that repairs it";

enum Failure {
    /// This part of the spec's text cannot be satisfied after the choices so far.
    Stuck(Range<usize>),
    Fatal(Error),
}

type Attempt<T = ()> = Result<T, Failure>;

/// The columns that were generated before the rows of a loop, and the current row, counted from 0.
type GivenRow<'a> = (&'a [Columns], usize);

/// The current row of the innermost loop.
#[derive(Clone, Copy)]
struct Row {
    number: i64,
    count: i64,
    /// The first slot after the loop.
    end_slot: Slot,
}

/// How the values of one variable are being chosen.
#[derive(Clone, Default)]
struct Style {
    numbers: Sampler,
    characters: Sampler,
    /// The shape that arranges them. Without a preset, it is sometimes a random one.
    pattern: Option<&'static ValueShape>,
    /// The special numbers of its shape in ascending order, and the range for which they were listed.
    pool: (Vec<i64>, (i64, i64)),
    /// The maximum width of its range under the `size` preset.
    width: u64,
    /// The range from which a shape such as `equal` took its first value. It takes all others from there too.
    first_range: Option<(i64, i64)>,
    /// It is set for a sorted column whose values are chosen row by row.
    follows: Option<keyed::Follows>,
}

struct Generator<'g> {
    model: &'g Model,
    goals: &'g Goals<'g>,
    lookahead: &'g Lookahead<'g>,
    presets: &'g Presets,
    /// For each slot, the conditions on its elements, and whether any assert uses it.
    conditions: Vec<Vec<(&'g Expr, &'g Assert)>>,
    has_asserts: Vec<bool>,
    /// For each slot, whether a preset limits it to a few values that must stay the same.
    repeats_values: Vec<bool>,
    /// The layouts of each loop.
    layouts: Vec<Vec<Layout>>,
    random: &'g mut Random,
    out: Output<'g>,
    /// The work that leaves no output, such as that on asserts. A failed attempt is charged for its part.
    steps: Cell<u64>,
    values: Values,
    totals: [i128; MAX_SUMS],
    styles: Vec<Style>,
    /// For each `one of`, at the position of its first line.
    mixes: Vec<variants::Mix>,
    /// The offsets in the output where a value that depends on later ones is still missing.
    late: Vec<(u64, Slot)>,
    /// The memory of the last array that was generated as a whole. The next such array reuses it.
    spare_array: Vec<i64>,
    /// The last number that was written.
    previous: i64,
    row: Row,
    size: i64,
    division: Division,
    /// Whether summed values use their whole budget.
    fills_sums: bool,
    /// It selects the indices at which the `any` conditions are made true.
    salt: u64,
    /// Whether an attempt at the whole file has failed, and how many attempts at the current line have.
    is_retry: bool,
    line_attempt: u32,
}

impl Spec {
    /// Streams one valid input. Impossible presets are rejected before anything is written.
    ///
    /// The first sampler is used only where it was released and succeeds, because only those bytes must stay.
    pub(crate) fn generate_into(
        &self,
        presets: &Presets,
        random: &mut Random,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut written = 0;
        if self.sampler == SamplerVersion::One && !self.model.is_extended {
            let outcome = self.run(
                &Presets { version: SamplerVersion::One, ..presets.clone() },
                random,
                out,
                &mut written,
            );
            if outcome.is_ok() || written > 0 {
                return outcome;
            }
        }
        self.run(presets, random, out, &mut written)
    }

    fn run(
        &self,
        presets: &Presets,
        random: &mut Random,
        out: &mut dyn Write,
        written: &mut u64,
    ) -> Result<()> {
        let goals = &Goals::resolve(self, presets, random)?;
        let lookahead = &Lookahead::new(goals, presets)?;
        let mut generator = Generator::new(goals, lookahead, presets, random, out);
        let outcome = generator.retry(FILE_ATTEMPTS, Generator::file).and_then(|()| generator.out.flush());
        *written = generator.out.written;
        outcome.map_err(|failure| match failure {
            Failure::Fatal(error) => error,
            Failure::Stuck(source) => {
                let (quote, with) = (self.model.quote(&source), presets.with_clause());
                Error::problem(format!("could not generate an input{with} that satisfies `{quote}`"))
                    .help(STUCK_HELP)
            }
        })
    }

    fn look_ahead<T>(&self, presets: Option<String>, look: impl FnOnce(&Lookahead) -> T) -> Option<T> {
        let presets = Presets::parse(presets).ok()?;
        let goals = Goals::resolve(self, &presets, &mut Random::new("")).ok()?;
        Lookahead::new(&goals, &presets).ok().map(|lookahead| look(&lookahead))
    }

    /// Returns false if the lookahead finds that no input satisfies this preset.
    pub(super) fn may_satisfy(&self, key: &str, value: &str) -> bool {
        self.look_ahead(Some(format!("{key}={value}")), |_| ()).is_some()
    }

    /// Whether a variable decides how large an input is.
    pub(super) fn is_size(&self, slot: Slot) -> bool {
        self.look_ahead(None, |lookahead| lookahead.is_size[slot]) == Some(true)
    }
}

impl<'g> Generator<'g> {
    fn new(
        goals: &'g Goals,
        lookahead: &'g Lookahead,
        presets: &'g Presets,
        random: &'g mut Random,
        out: &'g mut dyn Write,
    ) -> Self {
        let (model, slots, is_first) = (goals.model(), goals.of.len(), presets.is_first_version());
        let asserted =
            Vec::from_iter(model.asserts().into_iter().flat_map(|assert| assert.condition.slots()));
        let may_fail_late = !asserted.is_empty()
            || model.is_extended
            || goals.of.iter().any(|goal| goal.range == Some(super::interval::Interval::ANY));
        let repeats_values = |(slot, variable): (Slot, &Variable)| {
            let own_loop = model.loops.iter().find(|rows| !rows.is_optional && rows.slots.contains(&slot));
            let first_slot = variable.index.unwrap_or(slot);
            let first_slot =
                own_loop.filter(|_| variable.length.is_none()).map_or(first_slot, |rows| rows.slots.start);
            let is_sampled = goals.of[slot].distribution().is_some_and(|it| it != Distribution::Uniform);
            !is_first && is_sampled && !variable.is_text() && variable.has_fixed_range(first_slot)
        };
        Self {
            repeats_values: model.variables.iter().enumerate().map(repeats_values).collect(),
            model,
            goals,
            lookahead,
            presets,
            conditions: if is_first { vec![Vec::new(); slots] } else { elements::conditions(model) },
            has_asserts: (0..slots).map(|slot| asserted.contains(&slot)).collect(),
            layouts: model
                .loops
                .iter()
                .map(|rows| if is_first { Vec::new() } else { Layout::all_of(model, rows) })
                .collect(),
            random,
            out: Output::new(out, is_first, may_fail_late),
            steps: Cell::new(0),
            values: Values::new(slots + 2 * lookahead.required.splits.len()),
            totals: [0; MAX_SUMS],
            styles: vec![Style::default(); slots],
            mixes: vec![Default::default(); model.variants.len()],
            late: Vec::new(),
            spare_array: Vec::new(),
            previous: 0,
            row: Row { number: 1, count: 1, end_slot: 0 },
            size: 100,
            division: Division::Even,
            fills_sums: false,
            salt: 0,
            is_retry: false,
            line_attempt: 0,
        }
    }

    fn file(&mut self, attempt: u32) -> Attempt {
        // `size` is only a preference, so it grows if no small input is valid.
        let size = self.presets.size.map_or(100, |(low, high)| self.random.int(low..=high));
        (self.size, self.is_retry) = (size + i64::from(attempt / 2 * 5), attempt > 0);
        let width = |variable: &Variable, goal: &Goal| match goal.sets_number()
            || matches!(variable.kind, Kind::Word(_))
        {
            true => u64::MAX,
            false => width_for_size((variable.widest.high - variable.widest.low).max(0) as u64, self.size),
        };
        for ((style, variable), goal) in self.styles.iter_mut().zip(&self.model.variables).zip(&self.goals.of)
        {
            style.width = width(variable, goal);
            let sized = window((narrow(variable.widest.low), narrow(variable.widest.high)), style.width);
            if goal.source.is_some_and(|shape| !shape.fits(sized, variable.is_text(), false)) {
                style.width = u64::MAX;
            }
        }
        let divisions = [Division::Even, Division::Uneven, Division::OneHuge, Division::SomeHuge];
        self.division = *self.random.pick(&divisions[..if self.presets.is_first_version() { 3 } else { 4 }]);
        self.fills_sums = self.random.chance(1, 2);
        // A shape of the summed values decides how their total is divided.
        let mut summed = self.model.sums.iter().filter(|_| !self.presets.is_first_version());
        if let Some(shape) = summed.find_map(|sum| self.goals.of[sum.trigger].distribution()) {
            self.division = if shape == Distribution::Uniform { Division::Uneven } else { Division::Even };
        }
        if self.presets.max_sums {
            (self.division, self.fills_sums) = (Division::Even, true);
        }
        (0..self.styles.len()).for_each(|slot| self.restart_sampler(slot, false));
        self.mixes.fill(Default::default());
        self.block(&self.model.body, (&[], 0))
    }

    /// Calls `generate` until it is not stuck. The output of each failed attempt is discarded.
    #[inline]
    fn retry(&mut self, attempts: u32, mut generate: impl FnMut(&mut Self, u32) -> Attempt) -> Attempt {
        let (start, totals, late, mut attempt) = (self.out.offset(), self.totals, self.late.len(), 0);
        let earlier_steps = self.steps.get();
        loop {
            let outcome = generate(self, attempt);
            attempt += 1;
            if attempt >= attempts
                || !matches!(outcome, Err(Failure::Stuck(_)))
                || !self.out.discard_from(start, self.steps.replace(earlier_steps) - earlier_steps)
            {
                return outcome;
            }
            self.totals = totals;
            self.late.truncate(late);
        }
    }

    /// Keeps all that `generate` writes in the buffer.
    #[inline(always)]
    fn holding<T>(&mut self, holds: bool, generate: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        self.out.holds += u32::from(holds);
        let outcome = generate(self);
        self.out.holds -= u32::from(holds);
        outcome
    }

    #[inline(always)]
    fn flush_if_full(&mut self) -> Attempt {
        if self.out.is_full() && self.late.is_empty() { self.out.flush() } else { Ok(()) }
    }

    fn count(&self, count: &Expr, most: i64, source: &Range<usize>) -> Attempt<i64> {
        let count = self.values.bound(count).filter(|count| (0..=most).contains(count));
        count.ok_or_else(|| Failure::Stuck(source.clone()))
    }

    fn block(&mut self, block: &Block, given: GivenRow) -> Attempt {
        block.sums.iter().for_each(|&sum| self.totals[sum] = 0);
        let late = self.late.len();
        for statement in &block.statements {
            match statement {
                Statement::Line(line) => self.line(line, given)?,
                Statement::OneOf(lines, first) => self.one_of(lines, *first, given)?,
                Statement::Loop(id) => self.rows(*id)?,
            }
        }
        while self.late.len() > late {
            self.write_late()?;
        }
        self.finish_sums(block)
    }

    fn line(&mut self, line: &Line, (columns, row): GivenRow) -> Attempt {
        let fields = |generator: &mut Self, attempt: u32| {
            generator.line_attempt = attempt;
            let given = |slot| columns.iter().find_map(|given| given.get(row, slot, attempt % 2 == 1));
            for field in &line.fields {
                match *field {
                    Field::Literal(ref word) => generator.out.word(word.as_bytes()),
                    Field::Prefix(ref word) => generator.out.buffer.extend(word.bytes()),
                    Field::Value(slot) => generator.field(slot, given(slot))?,
                }
            }
            generator.asserts(&line.asserts)
        };
        let has_asserts = !line.asserts.is_empty();
        self.holding(has_asserts, |generator| {
            generator.retry(if has_asserts { LINE_ATTEMPTS } else { 1 }, fields)
        })?;
        self.out.end_line();
        Ok(())
    }

    #[inline(always)]
    fn asserts(&self, asserts: &[Assert]) -> Attempt {
        let fails = |assert: &&Assert| self.values.value(&assert.condition).unwrap_or(0) == 0;
        asserts.iter().find(fails).map_or(Ok(()), |assert| {
            self.steps.set(self.steps.get() + u64::from(self.values.steps()));
            Err(Failure::Stuck(assert.source.clone()))
        })
    }
}
