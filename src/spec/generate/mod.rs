//! The default generator. Its bytes are frozen: one spec, presets and seed give one input for good.
//!
//! Values are chosen in the order of reading, each from the part of its range that the [`Plan`]
//! finds completable. What still fails is tried again, first the line, then the row, then the file.

mod draw;
mod mood;
mod needs;
mod plan;
mod presets;

use std::io::Write;
use std::ops::Range;

use mood::Mood;
pub(crate) use mood::SamplerVersion;
use plan::Plan;
pub(crate) use presets::Presets;
use presets::{Aim, Density};

use super::Spec;
use super::expr::{Expr, Values, narrow};
use super::model::{
    self, Block, Ending, Field, Line, Loop, LoopKind, MAX_COUNT, MAX_SUMS, Model, Slot, Statement,
};
use crate::error::{Error, Result};
use crate::random::{Graph, Random, Shape};
use crate::text::show_size;

/// Output is held back up to this size, and only what is held can be taken back.
const BLOCK: usize = 256 << 10;
const MAX_OUTPUT: u64 = 16 << 30;
const LINE_TRIES: u32 = 300;
const ROW_TRIES: u32 = 20;
const FILE_TRIES: u32 = 200;
/// Bytes that may be thrown away, beside a multiple of those kept. A try counts as at least `TRY_COST`.
const MAX_WASTE: u64 = 64 << 20;
const TRY_COST: u64 = 256;

enum Failure {
    /// This rule of the spec cannot be met after the choices so far.
    Stuck(Range<usize>),
    Fatal(Error),
}

type Attempt<T = ()> = Result<T, Failure>;

/// How a sum is divided among rows.
#[derive(Clone, Copy, PartialEq)]
enum Division {
    Even,
    Uneven,
    OneHuge,
}

/// One run through a loop that a sum passes through.
struct Purse {
    share: usize,
    /// The total that the sum may have after the last row.
    ceiling: i128,
    least: i128,
    huge_row: i64,
}

struct Generator<'g> {
    model: &'g Model,
    plan: &'g Plan<'g>,
    presets: &'g Presets,
    version: SamplerVersion,
    random: &'g mut Random,
    out: &'g mut dyn Write,
    /// Each token is followed by a space, which the end of its line replaces.
    buffer: Vec<u8>,
    written: u64,
    wasted: u64,
    /// Whether the line at hand must stay in the buffer.
    holding: bool,
    values: Values,
    totals: [i64; MAX_SUMS],
    moods: Vec<Mood>,
    letter_moods: Vec<Mood>,
    /// How wide the dial leaves each range.
    reaches: Vec<u64>,
    neighbour: i64,
    division: Division,
    /// Whether summed values take all of their budget.
    filling: bool,
}

impl Spec {
    /// Writes one valid input, streaming. Impossible presets are refused before anything is written.
    pub(crate) fn generate(&self, presets: &Presets, random: &mut Random, out: &mut dyn Write) -> Result<()> {
        let model = &*self.model;
        let plan = Plan::new(model, presets)?;
        let slots = model.variables.len();
        let mut generator = Generator {
            model,
            plan: &plan,
            presets,
            version: self.sampler,
            random,
            out,
            buffer: Vec::new(),
            written: 0,
            wasted: 0,
            holding: false,
            values: Values::new(slots + plan.shares.len()),
            totals: [0; MAX_SUMS],
            moods: vec![Mood::default(); slots],
            letter_moods: vec![Mood::default(); slots],
            reaches: Vec::new(),
            neighbour: 0,
            division: Division::Even,
            filling: false,
        };
        match generator
            .retry(FILE_TRIES, |generator, attempt| generator.file(attempt))
            .and_then(|()| generator.flush())
        {
            Ok(()) => Ok(()),
            Err(Failure::Fatal(error)) => Err(error),
            Err(Failure::Stuck(rule)) => {
                let asked = if presets.pairs.is_empty() {
                    String::new()
                } else {
                    format!(" with {}", presets.shown())
                };
                Err(Error::problem(format!("gave up on meeting `{}`{asked}: no try did", model.quote(&rule)))
                    .help("an assert only filters; say it with a range, use other presets, or write a generator"))
            }
        }
    }

    /// Whether the look-ahead finds nothing against this preset.
    pub(super) fn admits(&self, key: &str, value: &str) -> bool {
        let presets = Presets::parse(&[(key.to_owned(), value.to_owned())]);
        presets.is_ok_and(|presets| Plan::new(&self.model, &presets).is_ok())
    }

    /// Whether a variable decides how large an input is.
    pub(super) fn is_size(&self, slot: Slot) -> bool {
        Plan::new(&self.model, &Presets::default()).is_ok_and(|plan| plan.is_size[slot])
    }
}

impl Generator<'_> {
    fn file(&mut self, attempt: u32) -> Attempt {
        // The dial only prefers small inputs, so it gives way where none is valid.
        let size = self.presets.size.map_or(100, |(low, high)| self.random.int(low..=high))
            + i64::from(attempt / 2 * 5);
        let reach = |(variable, aim): (&model::Variable, &Aim)| match aim {
            Aim::Free | Aim::Styled(_) if !matches!(variable.kind, model::Kind::Word(_)) => {
                mood::dialled((variable.widest.high - variable.widest.low).max(0) as u64, size)
            }
            _ => u64::MAX,
        };
        self.reaches = self.model.variables.iter().zip(&self.plan.aims).map(reach).collect();
        self.division = *self.random.pick(&[Division::Even, Division::Uneven, Division::OneHuge]);
        self.filling = self.random.chance(1, 2);
        if self.presets.full_sums {
            (self.division, self.filling) = (Division::Even, true);
        }
        for slot in 0..self.moods.len() {
            self.change_mood(slot, false);
        }
        self.block(&self.model.body)
    }

    /// Runs `make` until it is not stuck, taking back what it made each time.
    #[inline]
    fn retry(&mut self, tries: u32, mut make: impl FnMut(&mut Self, u32) -> Attempt) -> Attempt {
        let (mark, totals) = (self.written + self.buffer.len() as u64, self.totals);
        let mut attempt = 0;
        loop {
            let outcome = make(self, attempt);
            attempt += 1;
            let may_go_on = attempt < tries && mark >= self.written && self.wasted <= MAX_WASTE + 1024 * mark;
            if !may_go_on || !matches!(outcome, Err(Failure::Stuck(_))) {
                return outcome;
            }
            let kept = (mark - self.written) as usize;
            self.wasted += TRY_COST.max((self.buffer.len() - kept) as u64);
            self.buffer.truncate(kept);
            self.totals = totals;
        }
    }

    #[inline(always)]
    fn make_room(&mut self) -> Attempt {
        if self.buffer.len() >= BLOCK && !self.holding { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Attempt {
        self.written += self.buffer.len() as u64;
        if self.written > MAX_OUTPUT {
            return Err(Failure::Fatal(Error::tool(format!(
                "the input grew past {}",
                show_size(MAX_OUTPUT)
            ))));
        }
        let failed = |cause| Failure::Fatal(Error::tool(format!("cannot write the input: {cause}")));
        self.out.write_all(&self.buffer).map_err(failed)?;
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
        self.values
            .bound(count)
            .filter(|count| (0..=most).contains(count))
            .ok_or_else(|| Failure::Stuck(source.clone()))
    }

    fn block(&mut self, block: &Block) -> Attempt {
        block.sums.iter().for_each(|&sum| self.totals[sum] = 0);
        for statement in &block.statements {
            match statement {
                Statement::Line(line) => self.line(line, None)?,
                Statement::OneOf(lines, _) => {
                    let first = self.random.index(lines.len());
                    let turn = |attempt: u32| &lines[(first + attempt as usize) % lines.len()];
                    self.make_room()?;
                    self.retry(lines.len() as u32, |generator, attempt| generator.line(turn(attempt), None))?;
                }
                Statement::Loop(rows) => self.rows(rows)?,
            }
        }
        Ok(())
    }

    /// `edge` holds the first two values, and whether they may change places.
    fn line(&mut self, line: &Line, edge: Option<([i64; 2], bool)>) -> Attempt {
        self.holding = !line.asserts.is_empty();
        let outcome = self.retry(if self.holding { LINE_TRIES } else { 1 }, |generator, attempt| {
            for (at, field) in line.fields.iter().enumerate() {
                match (field, edge) {
                    (Field::Literal(word), _) => generator.word(word),
                    (Field::Value(slot), Some((ends, may_turn))) if at < 2 => {
                        generator.put(*slot, ends[at ^ usize::from(may_turn && attempt % 2 == 1)])?;
                    }
                    (Field::Value(slot), _) => {
                        if attempt > 0 {
                            generator.change_mood(*slot, false);
                        }
                        generator.variable(*slot)?;
                    }
                }
            }
            let failed = line
                .asserts
                .iter()
                .find(|assert| generator.values.value(&assert.condition).unwrap_or(0) == 0);
            failed.map_or(Ok(()), |assert| Err(Failure::Stuck(assert.source.clone())))
        });
        self.holding = false;
        outcome.map(|()| self.end_line())
    }

    fn rows(&mut self, rows: &Loop) -> Attempt {
        match &rows.kind {
            LoopKind::Cases(cases) if cases.ending != Ending::Counted => {
                let count = self.choose(cases.count)?;
                self.values.set(cases.count, count);
            }
            LoopKind::Cases(_) => {}
            _ => rows.slots.clone().for_each(|slot| self.change_mood(slot, true)),
        }
        let count = self.count(&rows.count, MAX_COUNT, &rows.source)?;
        let edges = if let LoopKind::Graph(graph) = &rows.kind {
            self.edges(rows, graph, count)?
        } else {
            Vec::new()
        };
        if count >= 32 && matches!(rows.kind, LoopKind::Repeat) && self.plain_rows(rows, count)? {
            return Ok(());
        }
        let purses = self.open_purses(&rows.slots, count, false);
        for row in 1..=count {
            self.make_room()?;
            if let Some(index) = rows.index {
                self.values.set(index, row);
            }
            self.retry(ROW_TRIES, |generator, _| {
                generator.allot(&purses, row, count);
                let (LoopKind::Graph(graph), Statement::Line(line)) = (&rows.kind, &rows.body.statements[0])
                else {
                    return generator.block(&rows.body);
                };
                rows.body.sums.iter().for_each(|&sum| generator.totals[sum] = 0);
                let (from, to) = edges[row as usize - 1];
                generator.line(
                    line,
                    Some(([from, to].map(|node| node as i64 - 1 + graph.first_label), !graph.acyclic)),
                )
            })?;
        }
        if let LoopKind::Cases(model::Cases { ending: Ending::Terminator(words), .. }) = &rows.kind {
            words.iter().for_each(|word| self.word(word));
            self.end_line();
        }
        Ok(())
    }

    /// The tight loop for rows of plain integers. It says whether it could be used.
    fn plain_rows(&mut self, rows: &Loop, count: i64) -> Attempt<bool> {
        let Some(line) = rows.plain_line(self.model) else { return Ok(false) };
        let ranges = line
            .slots()
            .map(|slot| self.is_free(slot).then(|| Some((slot, self.steady_range(slot, 0).ok()?)))?);
        let Some(ranges) = ranges.collect::<Option<Vec<_>>>() else { return Ok(false) };
        for _ in 0..count {
            self.make_room()?;
            ranges.iter().for_each(|&(slot, range)| self.plain_integer(slot, range));
            self.end_line();
        }
        Ok(true)
    }

    fn edges(&mut self, rows: &Loop, graph: &model::Graph, count: i64) -> Attempt<Vec<(usize, usize)>> {
        let nodes = self.count(&graph.nodes, model::MAX_HELD, &rows.source)?;
        let mut wanted = Graph::new(nodes as usize, count as usize);
        if graph.simple || self.presets.density == Some(Density::Complete) {
            wanted = wanted.simple();
        }
        if graph.connected {
            let any = |random: &mut Random| match random.index(8) {
                0 => Shape::Path,
                1 => Shape::Star,
                2 => Shape::Caterpillar,
                3 => Shape::Binary,
                4 => Shape::Broom,
                _ => Shape::Uniform,
            };
            wanted = wanted.connected(self.presets.shape.unwrap_or_else(|| any(self.random)));
        }
        // An assert on the ends mostly forbids loops or orders them, so its edges must be free to turn.
        let is_asserted = matches!(&rows.body.statements[0], Statement::Line(line)
            if line.asserts.iter().any(|assert| assert.condition.slots().iter().any(|slot| graph.ends.contains(slot))));
        if graph.acyclic || is_asserted {
            wanted = wanted.acyclic();
        } else if graph.directed {
            wanted = wanted.directed();
        }
        let mut edges = self.random.graph(wanted).map_err(|_| Failure::Stuck(rows.source.clone()))?;
        if graph.acyclic && is_asserted {
            edges.iter_mut().for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1)));
        }
        Ok(edges)
    }

    /// The sums that a loop, or else an array, must divide among its rows.
    fn open_purses(&mut self, slots: &Range<Slot>, rows: i64, is_array: bool) -> Vec<Purse> {
        let mut purses = Vec::new();
        for (number, share) in self.plan.shares.iter().enumerate() {
            if share.slots == *slots && share.is_array == is_array {
                purses.push(Purse {
                    share: number,
                    ceiling: i128::from(self.totals[share.sum])
                        + self.values.value(&share.whole).unwrap_or(0),
                    least: self.plan.least_cost(share, &self.values),
                    huge_row: self.random.int(1..=rows.max(1)),
                });
            }
        }
        purses
    }

    /// Sets the budgets of a row, and leaves the later rows what they need.
    #[inline]
    fn allot(&mut self, purses: &[Purse], row: i64, rows: i64) {
        for purse in purses {
            let (share, left) = (&self.plan.shares[purse.share], i128::from(rows - row + 1));
            let rest = purse.ceiling - i128::from(self.totals[share.sum]);
            let spare = narrow(rest.saturating_sub(purse.least.saturating_mul(left))).max(0);
            let even = narrow((i128::from(spare) + left - 1) / left);
            let extra = match self.division {
                _ if left == 1 => spare,
                Division::Uneven => self.random.int(0..=even.saturating_mul(2).min(spare)),
                Division::OneHuge if row < purse.huge_row => 0,
                Division::OneHuge if row == purse.huge_row => spare,
                _ => even,
            };
            self.values.set(share.budget, narrow((purse.least + i128::from(extra)).min(rest)));
        }
    }
}
