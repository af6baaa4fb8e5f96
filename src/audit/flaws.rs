//! Finds out whether an accepted solution fails on an input: it crashes or is too slow, it disagrees with the
//! reference solution, or its sanitizers report undefined behaviour.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::search::{run_alone, run_within};
use crate::error::{Fault, Result};
use crate::files::Blob;
use crate::jury::{Attempt, Jury, Test};
use crate::parallel;
use crate::run::{Compiled, End, Job, Limits, Program, Source};
use crate::syntax::Syntax;
use crate::text::printable;
use crate::verdict::Verdict;

const SANITIZER_FLAGS: [&str; 7] = [
    "-fsanitize=address,signed-integer-overflow,bounds,shift-exponent,integer-divide-by-zero",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
    "-O1",
    "-g1",
    "-w",
    "-fno-omit-frame-pointer",
];
/// Only these reports count. A sanitizer also fails for reasons of its own, such as a full stack.
const REPORTS: [(&str, &str); 7] = [
    ("runtime error: ", ""),
    ("heap-buffer-overflow", "an index is outside a block of memory"),
    ("global-buffer-overflow", "an index is outside a global array"),
    ("stack-buffer-", "an index is outside a local array"),
    ("heap-use-after-free", "memory is used after it was freed"),
    ("Assertion '__n < this->size()' failed", "an index is outside a container"),
    ("Assertion '!this->empty()' failed", "an empty container is read"),
];

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FlawKind {
    Disagrees,
    UndefinedBehaviour,
    Crashes,
    ExceedsLimit,
}

#[derive(Clone, Serialize)]
pub(crate) struct Flaw {
    pub(crate) solution: String,
    pub(crate) kind: FlawKind,
    pub(crate) message: String,
    /// Its answer is the reference solution's, if that has one.
    #[serde(skip)]
    pub(crate) test: Test,
}

impl Flaw {
    /// Whether the answers of other tests may be wrong too.
    pub(crate) fn casts_doubt(&self) -> bool {
        matches!(self.kind, FlawKind::Disagrees | FlawKind::UndefinedBehaviour)
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (&self.solution, self.kind) == (&other.solution, other.kind)
    }

    /// A sentence without its full stop.
    pub(crate) fn summary(&self) -> String {
        let what = match self.kind {
            FlawKind::Disagrees => "is rejected with the answer of the reference solution",
            FlawKind::UndefinedBehaviour => "has undefined behaviour",
            FlawKind::Crashes => "crashes",
            FlawKind::ExceedsLimit => "exceeds a limit",
        };
        format!("{} {what}: {}", printable(self.solution.as_bytes()), self.message)
    }
}

struct Solution {
    name: String,
    program: Program,
    sanitized: Option<Program>,
    /// It writes the answers.
    is_reference: bool,
}

/// The accepted solutions that this machine can run.
pub(crate) struct Examiner<'a> {
    jury: &'a Jury<'a>,
    solutions: Vec<Solution>,
}

/// A test with its answer, and the time of the reference solution.
pub(crate) type Solved = (Test, Duration);

impl<'a> Examiner<'a> {
    pub(crate) fn new(jury: &'a Jury<'a>) -> Result<Self> {
        let problem = jury.problem;
        let is_usable = |source: &&Source| problem.is_reference(source) || jury.runner.has_tools_for(source);
        let prepare = |source: &&Source| {
            let is_reference = problem.is_reference(source);
            let program = jury.solution(source)?;
            let flags = source.flags.iter().cloned().chain(SANITIZER_FLAGS.map(str::to_owned)).collect();
            let can_sanitize = program.syntax() == Some(Syntax::C) && jury.kind.has_output();
            let sanitized = match can_sanitize
                .then(|| jury.compile(&Source { flags, ..(*source).clone() }))
                .transpose()?
            {
                Some(Compiled::Ready(program)) => {
                    Some(program.with_variable("ASAN_OPTIONS", "detect_leaks=0:symbolize=0"))
                }
                _ => None,
            };
            Ok(Solution { name: source.name.clone(), program, sanitized, is_reference })
        };
        let sources = Vec::from_iter(problem.accepted_solutions().filter(is_usable));
        let solutions: Result<_> = parallel::try_map(parallel::default_jobs(), &sources, prepare);
        Ok(Self { jury, solutions: solutions? })
    }

    /// Whether it runs anything but the reference solution.
    pub(crate) fn has_second_opinion(&self) -> bool {
        self.solutions.iter().any(|solution| !solution.is_reference || solution.sanitized.is_some())
    }

    /// The C and C++ solutions that could not be built with the sanitizers.
    pub(crate) fn unsanitized(&self) -> impl Iterator<Item = &str> {
        let is_c = |it: &&Solution| it.program.syntax() == Some(Syntax::C) && self.jury.kind.has_output();
        self.solutions.iter().filter(is_c).filter(|it| it.sanitized.is_none()).map(|it| &*it.name)
    }

    /// Runs every solution on a valid input. If the time of the reference solution is `known`, so is the test's
    /// answer. A flaw is confirmed by ordinary runs, unless one like it is among `confirmed`.
    pub(crate) fn examine(
        &self,
        test: &Test,
        known: Option<Duration>,
        confirmed: &[Flaw],
    ) -> Result<Result<Solved, Flaw>> {
        match self.run_all(&self.jury.forking(), test, known, None) {
            Ok(Err(flaw)) if confirmed.iter().any(|other| other.is_like(&flaw)) => Ok(Err(flaw)),
            Ok(Err(_)) | Err(_) => self.run_all(self.jury, test, None, None),
            passed => passed,
        }
    }

    /// Makes the input of a flaw smaller. One that exceeds a limit needs its size, and stays as it is.
    pub(crate) fn shrunk(&self, flaw: Flaw, time: Duration) -> Result<Flaw> {
        let spec = self.jury.problem.spec_of(flaw.test.group);
        let Some(spec) = spec.filter(|_| flaw.kind != FlawKind::ExceedsLimit) else { return Ok(flaw) };
        let (forking, mut smallest) = (self.jury.forking(), None);
        let again = |jury, test: &Test| {
            Ok(self.run_all(jury, test, None, Some(&flaw.solution))?.err().filter(|it| it.is_like(&flaw)))
        };
        spec.shrink(&flaw.test.input.bytes()?, Instant::now() + time, |input| {
            let test = Test { input: Blob::new(input.to_vec()), ..flaw.test.clone() };
            match forking.validate_with(&test.input, test.group, &test.options) {
                Err(error) if error.fault() == Fault::Invalid => Ok(false),
                valid => {
                    Ok(valid.and_then(|_| again(&forking, &test))?.map(|_| smallest = Some(test)).is_some())
                }
            }
        })?;
        let confirmed: Result<_> = smallest.map_or(Ok(None), |test| again(self.jury, &test));
        Ok(confirmed?.unwrap_or(flaw))
    }

    /// With `only`, the other solutions run only if they write the answer.
    fn run_all(
        &self,
        jury: &Jury,
        test: &Test,
        known: Option<Duration>,
        only: Option<&str>,
    ) -> Result<Result<Solved, Flaw>> {
        let (mut test, mut time) = (test.clone(), known.unwrap_or_default());
        let writer = self.solutions.first().filter(|first| first.is_reference && jury.kind.has_output());
        if writer.is_none() {
            test.answer = jury.solve(&test.input)?;
        }
        for solution in &self.solutions {
            let flaw = |(kind, message), test| {
                Ok(Err(Flaw { solution: solution.name.clone(), kind, message, test }))
            };
            let is_wanted = only.is_none_or(|name| name == solution.name);
            if is_wanted && let Some(report) = self.sanitizer_report(solution, &test)? {
                return flaw((FlawKind::UndefinedBehaviour, report), test);
            }
            let attempt = match solution.is_reference && writer.is_some() {
                true if known.is_some() => continue,
                true => write_answer(jury, &solution.program, &mut test)?,
                false if is_wanted => {
                    match run_within(jury, &solution.program, &test, jury.limits_of(&test))? {
                        slow if slow.verdict == Verdict::TimeLimit && !jury.forks() => {
                            run_alone(jury, &solution.program, &test)?
                        }
                        attempt => attempt,
                    }
                }
                false => continue,
            };
            time = if solution.is_reference { attempt.outcome.cpu } else { time };
            let last_words =
                attempt.stderr_tail().lines().last().map(|line| format!(": {line}")).unwrap_or_default();
            return match attempt.verdict {
                Verdict::Accepted => continue,
                Verdict::RuntimeError => {
                    flaw((FlawKind::Crashes, format!("it {}{last_words}", attempt.message)), test)
                }
                Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
                    flaw((FlawKind::ExceedsLimit, format!("it {}", attempt.message)), test)
                }
                _ => flaw((FlawKind::Disagrees, attempt.message), test),
            };
        }
        Ok(Ok((test, time)))
    }

    fn sanitizer_report(&self, solution: &Solution, test: &Test) -> Result<Option<String>> {
        let Some(program) = &solution.sanitized else { return Ok(None) };
        let own = self.jury.limits_of(test);
        // A much larger stack would leave no room for the sanitizer's own memory.
        let limits =
            Limits { time: own.time * 4, memory: (own.memory * 4).clamp(1 << 30, 2 << 30), ..Limits::JURY };
        let outcome = self.jury.run_on(program, &test.input, Job::new(limits), false)?;
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        let report = |line: &str| {
            let (sign, meaning) = REPORTS.into_iter().find(|(sign, _)| line.contains(sign))?;
            let (place, rest) = line.split_once(sign)?;
            let number = place.split(':').nth(1).filter(|_| place.starts_with("src/main."));
            let place = number.map(|number| format!("line {number}: ")).unwrap_or_default();
            Some(if meaning.is_empty() { place + &printable(rest.as_bytes()) } else { meaning.to_owned() })
        };
        Ok(stderr.lines().find_map(report).filter(|_| outcome.end != End::Exited(0)))
    }
}

/// Runs the reference solution under the problem's own limits, and makes its output the test's answer.
fn write_answer(jury: &Jury, program: &Program, test: &mut Test) -> Result<Attempt> {
    let limits = Limits { output: Limits::JURY.output, ..jury.limits_of(test) };
    let mut outcome = jury.run_on(program, &test.input, Job::new(limits), false)?;
    if outcome.end == End::CpuLimit && !jury.forks() {
        outcome = jury.run_on(program, &test.input, Job::new(limits), true)?;
    }
    if outcome.end != End::Exited(0) {
        return Ok(Attempt::failed_run(program, limits, outcome));
    }
    test.answer = outcome.stdout.clone();
    Ok(Attempt::from_ruling(jury.check_test(test, &test.answer)?, outcome))
}
