//! Runs a problem's own programs: generates, validates, solves, checks, and tries a solution on a test.
//!
//! Callers do not need to know whether a step runs inside Cairn or is a separate program. When such
//! a program fails, that is an error in the problem, and the message names the program.

mod answers;
mod attempt;
mod encodings;
mod fingerprint;
mod generating;
mod grader;
mod kinds;
mod running;
mod stages;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use answers::AnswerChecks;
use attempt::last_lines;
pub(crate) use attempt::{Attempt, Test, start_of, verdict_of};
pub(crate) use fingerprint::Stage;
use kinds::SolutionRun;
pub(crate) use kinds::{Kind, kind_of};

use crate::error::{Error, Result};
use crate::parallel;
use crate::problem::Problem;
use crate::run::{Compiled, End, Job, Limits, Outcome, Program, Runner, Source, testlib_help};
use crate::text::{show_size, show_time};
use crate::verdict::Verdict;

#[derive(Clone)]
pub(crate) struct Jury<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) kind: &'static dyn Kind,
    pub(crate) runner: &'a Runner,
    /// Whether it runs programs as copies of fork servers.
    forks: bool,
    /// Whether solutions may use the standard streams in place of the problem's named files.
    allows_streams: bool,
    shared: Arc<Shared>,
}

/// What one of the problem's own programs is for.
#[derive(Clone, Copy)]
enum ProgramRole<'a> {
    /// It is compiled together with the problem's graders.
    Solution,
    /// Messages name it with this word, such as "checker".
    Other(&'a str),
}

type ProgramSlot = Arc<OnceLock<Result<Program>>>;

#[derive(Default)]
struct Shared {
    /// By the name of the source, and whether it is a solution. Each is compiled once, when it is first needed.
    programs: Mutex<HashMap<(String, bool), ProgramSlot>>,
    /// Work that keeps a core busy locks this for reading. A run that must be alone locks it for writing.
    cores: RwLock<()>,
    runs: AtomicUsize,
    answer_checks: AnswerChecks,
}

impl<'a> Jury<'a> {
    pub(crate) fn new(problem: &'a Problem, runner: &'a Runner) -> Result<Self> {
        let (forks, allows_streams, shared) = Default::default();
        Ok(Self { problem, kind: kind_of(problem)?, runner, forks, allows_streams, shared })
    }

    /// The same jury for the problem's own solutions, which may be older than its named files.
    pub(crate) fn allowing_streams(&self) -> Self {
        Self { allows_streams: true, ..self.clone() }
    }

    /// The same jury with faster runs, for a search. What it finds must be confirmed by the ordinary jury.
    /// `CAIRN_FORK=0` turns the faster runs off.
    pub(crate) fn forking(&self) -> Self {
        Self { forks: std::env::var_os("CAIRN_FORK").is_none_or(|value| value != "0"), ..self.clone() }
    }

    pub(crate) fn forks(&self) -> bool {
        self.forks
    }

    /// Runs any program, at the same time as other work or `alone`.
    pub(crate) fn execute(&self, program: &Program, job: &Job, alone: bool) -> Result<Outcome> {
        let job = Job { may_fork: self.forks && !alone, ..job.clone() };
        self.on_a_core(alone, || self.runner.run(program, &job))
    }

    /// How many times the problem's own programs have been run.
    pub(crate) fn runs(&self) -> usize {
        self.shared.runs.load(Ordering::Relaxed)
    }

    /// Does work that keeps a core busy: at the same time as other such work, or `alone`.
    fn on_a_core<T>(&self, alone: bool, work: impl FnOnce() -> T) -> T {
        let _locks = (alone.then(|| self.shared.cores.write()), (!alone).then(|| self.shared.cores.read()));
        work()
    }

    /// Compiles a solution, together with the problem's graders.
    pub(crate) fn compile(&self, source: &Source) -> Result<Compiled> {
        self.on_a_core(false, || self.runner.compile_with(source, &self.problem.graders))
    }

    /// Compiles a program that is not a solution.
    pub(crate) fn compile_alone(&self, source: &Source) -> Result<Compiled> {
        self.on_a_core(false, || self.runner.compile(source))
    }

    /// One of the problem's own programs, other than a solution. It must compile.
    pub(crate) fn program(&self, role: &str, source: &Source) -> Result<Program> {
        self.compiled_once(ProgramRole::Other(role), source)
    }

    /// One of the problem's own solutions. It must compile.
    pub(crate) fn solution(&self, source: &Source) -> Result<Program> {
        self.compiled_once(ProgramRole::Solution, source)
    }

    /// How a message names one of the problem's own solutions.
    fn role_of_solution(&self, source: &Source) -> &'static str {
        if self.problem.is_reference(source) {
            REFERENCE
        } else if self.problem.accepted_solutions().any(|accepted| accepted.name == source.name) {
            "accepted solution"
        } else {
            "submission"
        }
    }

    fn compiled_once(&self, role: ProgramRole, source: &Source) -> Result<Program> {
        let is_solution = matches!(role, ProgramRole::Solution);
        let mut programs = self.shared.programs.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(programs.entry((source.name.clone(), is_solution)).or_default());
        drop(programs);
        let compile = || match if is_solution { self.compile(source)? } else { self.compile_alone(source)? } {
            Compiled::Ready(program) => Ok(program),
            Compiled::Failed(messages) => {
                let role = match role {
                    ProgramRole::Solution => self.role_of_solution(source),
                    ProgramRole::Other(role) => role,
                };
                let error = Error::problem(format!("the {role} {} does not compile", source.name));
                let lacks_testlib = ["testlib.h: No such file", "'testlib.h' file not found"];
                Err(match lacks_testlib.iter().any(|it| messages.contains(it)) {
                    true => error
                        .note("it needs testlib.h, which the package does not contain")
                        .help(testlib_help()),
                    false => error.note(messages),
                })
            }
        };
        slot.get_or_init(compile).clone()
    }

    /// Compiles, on all cores, every program that can affect a verdict.
    pub(crate) fn prepare(&self) -> Result<()> {
        let problem = self.problem;
        let mut sources: Vec<_> = problem.validators.iter().map(|it| ("validator", &it.source)).collect();
        sources.extend(self.kind.programs(problem));
        sources.extend(problem.checker_program().map(|checker| ("checker", &checker.source)));
        sources.extend(problem.grader().map(|grader| ("grader", grader)));
        let mut sources =
            Vec::from_iter(sources.into_iter().map(|(role, source)| (ProgramRole::Other(role), source)));
        sources.extend(problem.reference_program().map(|source| (ProgramRole::Solution, source)));
        let compile = |&(role, source): &(ProgramRole, &Source)| self.compiled_once(role, source);
        parallel::try_map(parallel::default_jobs(), &sources, compile).map(drop)
    }

    /// Runs one of the problem's own programs until it exits, with any exit code.
    fn run(&self, role: &str, source: &Source, job: &Job) -> Result<(i32, Outcome)> {
        let program = self.program(role, source)?;
        self.shared.runs.fetch_add(1, Ordering::Relaxed);
        let outcome = self.execute(&program, job, false)?;
        match outcome.end {
            End::Exited(code) => Ok((code, outcome)),
            _ => Err(program_failure(role, source, job, &outcome)),
        }
    }

    pub(crate) fn limits_of(&self, test: &Test) -> Limits {
        self.problem.limits_of(test.group, &test.options)
    }

    /// Runs a solution under the test's limits, while other programs may be running too.
    pub(crate) fn attempt(&self, program: &Program, test: &Test) -> Result<Attempt> {
        self.attempt_within(program, test, self.limits_of(test))
    }

    pub(crate) fn attempt_within(&self, program: &Program, test: &Test, limits: Limits) -> Result<Attempt> {
        self.run_solution(SolutionRun { program, test, limits, alone: false })
    }

    /// Waits until this jury runs nothing else, so that no other program affects the time.
    pub(crate) fn attempt_alone(&self, program: &Program, test: &Test) -> Result<Attempt> {
        self.run_solution(SolutionRun { program, test, limits: self.limits_of(test), alone: true })
    }

    fn run_solution(&self, mut run: SolutionRun) -> Result<Attempt> {
        // A correct output must fit in the output limit even when the jury's answer is long.
        run.limits.output = run.limits.output.max(2 * run.test.answer.size());
        let attempt = self.kind.attempt(self, &run)?;
        match attempt.outcome.low_limit.as_ref().filter(|_| attempt.verdict != Verdict::Accepted) {
            Some(limit) => Err(Error::tool(format!("the program {}, but {limit}", attempt.outcome.end))),
            None => self.best_in_any_encoding(&run, attempt),
        }
    }
}

/// The role of the reference solution, as messages name it.
const REFERENCE: &str = "reference solution";

/// The error for one of the problem's programs that crashed, exceeded a limit or reported a failure.
fn program_failure(role: &str, source: &Source, job: &Job, outcome: &Outcome) -> Error {
    let limit = match outcome.end {
        End::CpuLimit => format!(" (the limit is {})", show_time(job.limits.time)),
        End::MemoryLimit => format!(" (the limit is {})", show_size(job.limits.memory)),
        End::OutputLimit => format!(" (the limit is {})", show_size(job.limits.output)),
        _ => String::new(),
    };
    let error = Error::problem(format!("the {role} {} failed: {}{limit}", source.name, outcome.end));
    let error = outcome.low_limit.iter().fold(error, Error::help);
    match last_lines(&outcome.stderr) {
        lines if lines.is_empty() => error,
        lines => error.note(format!("the end of its stderr:\n{lines}")),
    }
}
