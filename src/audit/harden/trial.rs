//! One mutant's way: the compiler, the tests, and for a survivor the hunt for an input that it fails.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::memory::{Known, Memory};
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
    deadline: Instant,
    memory: Memory,
    cached: AtomicUsize,
    /// How many mutants each test has stopped.
    kills: Vec<AtomicUsize>,
    compiled: Mutex<HashSet<Digest>>,
    series: Series<'a>,
    /// The first inputs of the series, each made when a survivor first needs it.
    pool: Vec<OnceLock<Option<Test>>>,
    pooled: AtomicU64,
    /// The missing tests found so far. One often closes several gaps.
    offered: Mutex<Vec<Test>>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        jury: &'a Jury,
        tests: &'a [Test],
        options: &Options<'a>,
        deadline: Instant,
    ) -> Result<Self> {
        let series = Series::new(jury, options.seed, FULL_SIZE)?.only_fresh();
        Ok(Self {
            jury,
            tests,
            deadline,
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
            place.is_ok_and(|place| matches!(self.memory.recall(&place), Known::Nothing))
        };
        let mutants = mutations.iter().map(|mutation| original.mutant(mutation));
        let mutants: Vec<_> = mutants.filter(is_new).take(ANNOUNCED).collect();
        self.jury.runner.expect_many(&mutants.iter().collect::<Vec<_>>());
    }

    /// `failed` says that the whole run is about to end with an error.
    pub(super) fn run(
        &self,
        original: &Original,
        mutation: &Mutation,
        failed: &AtomicBool,
    ) -> Result<Finding> {
        let is_late = || Instant::now() >= self.deadline || failed.load(Ordering::Relaxed);
        let mutant = original.mutant(mutation);
        let place = self.memory.place(&original.program, &mutant)?;
        let known = self.memory.recall(&place);
        let settled = |fate, stopped_by| {
            self.memory.record(&place, fate, stopped_by);
            Ok(Finding::NoGap(fate))
        };
        match known {
            Known::Fate(fate) => {
                self.cached.fetch_add(1, Ordering::Relaxed);
                return Ok(Finding::NoGap(fate));
            }
            _ if is_late() => return Ok(Finding::NoGap(Fate::Untried)),
            _ => {}
        }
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
            if is_late() {
                return Ok(Finding::NoGap(Fate::Untried));
            }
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
        match known {
            Known::PassesHunt => settled(Fate::NotSeparated, None),
            _ => match self.hunt(original, &program, &is_late)? {
                Finding::NoGap(fate) if fate != Fate::Untried => settled(fate, None),
                finding => Ok(finding),
            },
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

    fn hunt(&self, original: &Original, mutant: &Program, is_late: &dyn Fn() -> bool) -> Result<Finding> {
        let (jury, offered) =
            (self.jury, self.offered.lock().unwrap_or_else(PoisonError::into_inner).clone());
        let limits = self.short_limits(original.times.iter().copied().max().unwrap_or_default());
        let offered = offered.into_iter().map(|test| (true, Ok(Some(test))));
        let mut fate = Fate::NotSeparated;
        for (is_small, test) in offered.chain((0..self.pool.len()).map(|number| (false, self.fresh(number))))
        {
            if is_late() {
                return Ok(Finding::NoGap(Fate::Untried));
            }
            let Some(test) = test? else { continue };
            let found = Witness { attempt: try_on(jury, mutant, &test, limits)?, test };
            if found.attempt.verdict == Verdict::Accepted {
                continue;
            }
            must_pass(jury, &original.source, &original.program, &found.test)?;
            let Some(gap) = self.confirm(mutant, &found)? else {
                // Slower than its solution but within the limit is no failure at all.
                if !matches!(found.attempt.verdict, Verdict::TimeLimit | Verdict::OutputLimit) {
                    fate = Fate::Erratic;
                }
                continue;
            };
            if is_small {
                return Ok(Finding::Gap(Box::new(gap)));
            }
            let shrinking = found.shrink(jury, mutant, limits, Instant::now() + SHRINKING_TIME)?;
            let smaller = shrinking.and_then(|shrinking| shrinking.smaller);
            let gap =
                smaller.map(|smaller| self.confirm(mutant, &smaller)).transpose()?.flatten().unwrap_or(gap);
            must_pass(jury, &original.source, &original.program, &gap.test)?;
            self.offered.lock().unwrap_or_else(PoisonError::into_inner).push(gap.test.clone());
            return Ok(Finding::Gap(Box::new(gap)));
        }
        Ok(Finding::NoGap(fate))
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
