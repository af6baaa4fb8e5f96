//! One mutant's way: the compiler, the tests, and for a survivor the hunt for an input that it fails.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::memory::{Hunt, Known, Memory};
use super::{Fate, Finding, Options};
use crate::audit::fresh::{FULL_SIZE, Series};
use crate::audit::mutate::{Language, Mutation};
use crate::audit::witness::{Witness, on_input, try_alone, try_on};
use crate::error::{Error, Result};
use crate::files::{Blob, Digest};
use crate::jury::{Attempt, Jury, Test};
use crate::run::{Compiled, Limits, Program, Source};
use crate::text::shell_word;
use crate::verdict::Verdict;

/// A mutant may take this many times as long as its solution, and this much more.
const PATIENCE: (u32, Duration) = (5, Duration::from_millis(50));
const SHRINKING_TIME: Duration = Duration::from_secs(5);
/// Fresh inputs beyond this many bytes are made again for each survivor, not held in memory.
const POOL_BUDGET: u64 = 256 << 20;
/// Enough to show the runner that precompiling their headers pays.
const ANNOUNCED: usize = 20;
/// A missing test of more bytes is not cached, but drawn again.
const MAX_REMEMBERED: u64 = 1 << 20;

/// An accepted solution.
pub(super) struct Original {
    pub(super) source: Source,
    pub(super) text: String,
    pub(super) language: Language,
    program: Program,
    /// On each test.
    times: Vec<Duration>,
}

impl Original {
    pub(super) fn new(jury: &Jury, tests: &[Test], source: &Source, language: Language) -> Result<Self> {
        let program = jury.program("accepted solution", source)?;
        let time = |test| Ok(must_pass(jury, source, &program, test)?.outcome.cpu);
        let times = tests.iter().map(time).collect::<Result<_>>()?;
        Ok(Self { source: source.clone(), text: source.content.text()?, language, program, times })
    }

    fn mutant(&self, mutation: &Mutation) -> Source {
        Source { content: Blob::new(mutation.apply(&self.text).into_bytes()), ..self.source.clone() }
    }
}

fn must_pass(jury: &Jury, source: &Source, program: &Program, test: &Test) -> Result<Attempt> {
    let attempt = match try_on(jury, program, test, jury.problem.limits)? {
        attempt if attempt.verdict == Verdict::TimeLimit => try_alone(jury, program, test)?,
        attempt => attempt,
    };
    if attempt.verdict == Verdict::Accepted {
        return Ok(attempt);
    }
    let (path, verdict) = (&source.name, attempt.verdict.words());
    let failed = Error::problem(format!("the accepted solution {path} fails on {}: {verdict}", test.name));
    Err(on_input(failed.note(attempt.message), &test.input).help(format!(
        "see why with: {} {}",
        jury.problem.command("stress"),
        shell_word(path)
    )))
}

pub(super) struct Trials<'a> {
    jury: &'a Jury<'a>,
    tests: &'a [Test],
    /// Unset until the new work starts.
    deadline: OnceLock<Instant>,
    /// Some work has been done that the next run need not repeat.
    advanced: AtomicBool,
    /// The whole run is about to end with an error.
    failed: AtomicBool,
    memory: Memory,
    cached: AtomicUsize,
    /// How many mutants each test has stopped.
    kills: Vec<AtomicUsize>,
    compiled: Mutex<HashSet<Digest>>,
    series: Series<'a>,
    /// The first inputs of the series, each made when a survivor first needs it.
    pool: Vec<OnceLock<Option<Test>>>,
    pooled: AtomicU64,
    /// The missing tests found so far, each with its number in the series. One often closes several gaps.
    offered: Mutex<Vec<(usize, Test)>>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(jury: &'a Jury, tests: &'a [Test], options: &Options<'a>) -> Result<Self> {
        let series = Series::new(jury, options.seed, FULL_SIZE)?.only_fresh();
        Ok(Self {
            jury,
            tests,
            deadline: OnceLock::new(),
            advanced: AtomicBool::new(false),
            failed: AtomicBool::new(false),
            memory: Memory::new(jury, tests, options)?,
            cached: AtomicUsize::new(0),
            kills: tests.iter().map(|_| AtomicUsize::new(0)).collect(),
            compiled: Mutex::default(),
            pool: vec![OnceLock::new(); options.inputs.min(series.len())],
            series,
            pooled: AtomicU64::new(0),
            offered: Mutex::default(),
        })
    }

    pub(super) fn cached(&self) -> usize {
        self.cached.load(Ordering::Relaxed)
    }

    /// Tells the runner of the compiling that is to come.
    pub(super) fn expect(&self, original: &Original, mutations: &[Mutation]) {
        let is_new = |mutant: &Source| {
            let place = self.memory.place(&original.program, mutant);
            place.is_ok_and(|place| matches!(self.memory.recall(&place), Known::Untested(_)))
        };
        let mutants = mutations.iter().map(|mutation| original.mutant(mutation));
        let mutants: Vec<_> = mutants.filter(is_new).take(ANNOUNCED).collect();
        self.jury.runner.expect_many(&mutants.iter().collect::<Vec<_>>());
    }

    pub(super) fn start_clock(&self, time: Duration) {
        self.deadline.get_or_init(|| Instant::now() + time);
    }

    pub(super) fn give_up(&self) {
        self.failed.store(true, Ordering::Relaxed);
    }

    /// However short the time, a run takes one step.
    fn is_late(&self) -> bool {
        let is_over = self.deadline.get().is_some_and(|deadline| Instant::now() >= *deadline);
        self.failed.load(Ordering::Relaxed) || (is_over && self.advanced.load(Ordering::Relaxed))
    }

    /// What earlier runs found. A gap is shown to be one again.
    pub(super) fn recall(&self, original: &Original, mutation: &Mutation) -> Result<Finding> {
        let finding =
            match self.memory.recall(&self.memory.place(&original.program, &original.mutant(mutation))?) {
                Known::Fate(fate) => Finding::NoGap(fate),
                Known::Survivor(hunt) if hunt.gap.is_some() => return self.hunt(original, mutation, hunt, 0),
                Known::Survivor(hunt) => self.standing(hunt),
                Known::Untested(hunt) => Finding::Untried(hunt),
            };
        self.cached.fetch_add(usize::from(matches!(finding, Finding::NoGap(_))), Ordering::Relaxed);
        Ok(finding)
    }

    /// Runs a mutant on the tests. Once begun, that is finished, or slow tests would never be.
    pub(super) fn test(&self, original: &Original, mutation: &Mutation, hunt: Hunt) -> Result<Finding> {
        if self.is_late() {
            return Ok(Finding::Untried(hunt));
        }
        self.advanced.store(true, Ordering::Relaxed);
        let mutant = original.mutant(mutation);
        let place = self.memory.place(&original.program, &mutant)?;
        let settled = |fate, stopped_by| {
            self.memory.record(&place, fate, stopped_by);
            Ok(Finding::NoGap(fate))
        };
        let Compiled::Ready(program) = self.jury.compile(&mutant)? else {
            return settled(Fate::NotCompiled, None);
        };
        // Its twin's own entry says what becomes of both.
        if program.code() == original.program.code()
            || !self.compiled.lock().unwrap_or_else(PoisonError::into_inner).insert(program.code())
        {
            return settled(Fate::SameProgram, None);
        }
        for index in self.deadliest_first(original) {
            let test = &self.tests[index];
            let fate =
                match try_on(self.jury, &program, test, self.short_limits(original.times[index]))?.verdict {
                    Verdict::Accepted => continue,
                    Verdict::TimeLimit | Verdict::OutputLimit => Fate::TooSlow,
                    _ => Fate::Caught,
                };
            self.kills[index].fetch_add(1, Ordering::Relaxed);
            return settled(fate, Some(index));
        }
        self.memory.record_survivor(&place, &hunt);
        Ok(self.standing(hunt))
    }

    pub(super) fn inputs_left(&self, hunt: &Hunt) -> usize {
        self.pool.len().saturating_sub(hunt.next)
    }

    fn standing(&self, hunt: Hunt) -> Finding {
        match hunt {
            _ if self.inputs_left(&hunt) > 0 || hunt.gap.is_some() => Finding::Pending(hunt),
            Hunt { erratic: true, .. } => Finding::NoGap(Fate::Erratic),
            _ => Finding::NoGap(Fate::NotSeparated),
        }
    }

    /// By mutants stopped for the time that they cost.
    fn deadliest_first(&self, original: &Original) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.tests.len()).collect();
        order.sort_by_cached_key(|&test| {
            let kills = self.kills[test].load(Ordering::Relaxed) as u128;
            Reverse((kills + 1) * 1_000_000_000 / (original.times[test].as_micros() + 2000))
        });
        order
    }

    /// For an input that the solution itself takes `time` on. The jury widens the output limit to
    /// twice the answer.
    fn short_limits(&self, time: Duration) -> Limits {
        let own = self.jury.problem.limits;
        Limits { time: own.time.min(time * PATIENCE.0 + PATIENCE.1), output: own.output.min(4 << 20), ..own }
    }

    fn fresh(&self, number: usize) -> Result<Option<Test>> {
        if let Some(known) = self.pool[number].get() {
            return Ok(known.clone());
        }
        let test = self.series.draw(number)?.map(|drawn| drawn.test);
        let size = test.as_ref().map_or(0, |test| test.input.size() + test.answer.size());
        if self.pooled.fetch_add(size, Ordering::Relaxed) < POOL_BUDGET {
            let _ = self.pool[number].set(test.clone());
        }
        Ok(test)
    }

    /// Takes a survivor on through the fresh inputs, up to the number `end`.
    pub(super) fn hunt(
        &self,
        original: &Original,
        mutation: &Mutation,
        mut hunt: Hunt,
        end: usize,
    ) -> Result<Finding> {
        if self.is_late() {
            return Ok(Finding::Pending(hunt));
        }
        let mutant = original.mutant(mutation);
        let Compiled::Ready(program) = self.jury.compile(&mutant)? else {
            return Ok(Finding::NoGap(Fate::NotCompiled));
        };
        let found = self.search(original, &program, &mut hunt, end.min(self.pool.len()))?;
        if let Some((number, Witness { test, .. })) = &found {
            let input = (test.input.size() <= MAX_REMEMBERED).then(|| test.input.bytes()).transpose()?;
            hunt.gap = Some((*number, input.and_then(|input| String::from_utf8(input.into_owned()).ok())));
            let (digest, mut offered) =
                (test.input.digest()?, self.offered.lock().unwrap_or_else(PoisonError::into_inner));
            if !offered.iter().any(|(_, known)| known.input.digest().is_ok_and(|known| known == digest)) {
                offered.push((*number, test.clone()));
            }
        }
        self.memory.record_survivor(&self.memory.place(&original.program, &mutant)?, &hunt);
        Ok(found.map_or_else(|| self.standing(hunt), |(_, gap)| Finding::Gap(Box::new(gap))))
    }

    /// The missing test that an earlier run found, if it is still a valid one.
    fn remembered(&self, number: usize, shrunk: Option<String>) -> Result<Option<(usize, Test)>> {
        let drawn = (number < self.pool.len()).then(|| self.fresh(number)).transpose()?;
        let Some(mut test) = drawn.flatten() else { return Ok(None) };
        if let Some(input) = shrunk.map(|text| Blob::new(text.into_bytes()))
            && self.jury.validate_with(&input, test.group, &test.options).is_ok()
        {
            (test.answer, test.input) = (self.jury.solve(&input)?, input);
        }
        Ok(Some((number, test)))
    }

    fn search(
        &self,
        original: &Original,
        mutant: &Program,
        hunt: &mut Hunt,
        end: usize,
    ) -> Result<Option<(usize, Witness)>> {
        let jury = self.jury;
        let limits = self.short_limits(original.times.iter().copied().max().unwrap_or_default());
        // The failure under the short limits, and under the problem's own.
        let mut fails = |test: Test| -> Result<Option<(Witness, Witness)>> {
            let found = Witness { attempt: try_on(jury, mutant, &test, limits)?, test };
            if found.attempt.verdict == Verdict::Accepted {
                return Ok(None);
            }
            must_pass(jury, &original.source, &original.program, &found.test)?;
            let gap = self.confirm(mutant, &found)?;
            // Slower than its solution but within the limit is no failure at all.
            let is_slow = matches!(found.attempt.verdict, Verdict::TimeLimit | Verdict::OutputLimit);
            hunt.erratic |= gap.is_none() && !is_slow;
            Ok(gap.map(|gap| (found, gap)))
        };
        let own = hunt.gap.take().map(|(number, shrunk)| self.remembered(number, shrunk)).transpose()?;
        let offered = self.offered.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for (number, test) in own.flatten().into_iter().chain(offered) {
            if let Some((_, gap)) = fails(test)? {
                return Ok(Some((number, gap)));
            }
        }
        while hunt.next < end && !self.is_late() {
            let failure = self.fresh(hunt.next)?.map(&mut fails).transpose()?.flatten();
            self.advanced.store(true, Ordering::Relaxed);
            let Some((found, gap)) = failure else {
                hunt.next += 1;
                continue;
            };
            let shrinking = found.shrink(jury, mutant, limits, Instant::now() + SHRINKING_TIME)?;
            let smaller = shrinking.and_then(|shrinking| shrinking.smaller);
            let gap =
                smaller.map(|smaller| self.confirm(mutant, &smaller)).transpose()?.flatten().unwrap_or(gap);
            must_pass(jury, &original.source, &original.program, &gap.test)?;
            return Ok(Some((hunt.next, gap)));
        }
        Ok(None)
    }

    /// The same failure under the problem's own limits, if it comes on every run.
    fn confirm(&self, mutant: &Program, found: &Witness) -> Result<Option<Witness>> {
        let timed_out = found.attempt.verdict == Verdict::TimeLimit;
        let attempt = match timed_out {
            true => try_alone(self.jury, mutant, &found.test)?,
            false => try_on(self.jury, mutant, &found.test, self.jury.problem.limits)?,
        };
        let witness = Witness { test: found.test.clone(), attempt };
        let is_sure = match witness.attempt.verdict {
            Verdict::Accepted => false,
            Verdict::TimeLimit if timed_out => {
                found.is_like(&witness.attempt, mutant, self.jury.problem.limits)
            }
            _ => witness.repeats(self.jury, mutant)?,
        };
        Ok(is_sure.then_some(witness))
    }
}
