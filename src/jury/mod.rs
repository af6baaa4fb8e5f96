//! A problem's own programs at work: generate, validate, solve, check, and try a solution on a test.
//!
//! Callers need not know whether a step runs in this process or is somebody's program. A fault of
//! such a program is an error of the problem, which names the program and the stage.

mod attempt;
mod interact;
mod stages;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

pub(crate) use attempt::{Attempt, Test, verdict_of};

use crate::error::{Error, Result};
use crate::parallel;
use crate::problem::{Checker, Problem, Reference};
use crate::run::{Compiled, End, Job, Outcome, Program, Runner, Source};
use crate::text::{show_size, show_time};

pub(crate) struct Jury<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) runner: &'a Runner,
    /// By source name. Each is compiled once, when it is first needed.
    programs: Mutex<HashMap<String, Arc<OnceLock<Result<Program>>>>>,
    /// Held for reading by all that keeps a core busy, and for writing by a run that must be alone.
    quiet: RwLock<()>,
    runs: AtomicUsize,
}

impl<'a> Jury<'a> {
    pub(crate) fn new(problem: &'a Problem, runner: &'a Runner) -> Self {
        Self {
            problem,
            runner,
            programs: Mutex::default(),
            quiet: RwLock::default(),
            runs: AtomicUsize::new(0),
        }
    }

    /// How often the problem's own programs have been run.
    pub(crate) fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    pub(crate) fn compile(&self, source: &Source) -> Result<Compiled> {
        let _busy = self.quiet.read();
        self.runner.compile(source)
    }

    /// One of the problem's own programs, which must compile.
    pub(crate) fn program(&self, role: &str, source: &Source) -> Result<Program> {
        let slot = self
            .programs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(source.name.clone())
            .or_default()
            .clone();
        let compile = || match self.compile(source)? {
            Compiled::Ready(program) => Ok(program),
            Compiled::Refused(messages) => {
                let refused = Error::problem(format!("the {role} {} does not compile", source.name));
                Err(
                    if messages.contains("testlib.h: No such file")
                        || messages.contains("'testlib.h' file not found")
                    {
                        refused
                            .note(messages)
                            .help("put testlib.h beside it, or pass its folder with --include")
                    } else {
                        refused.note(messages)
                    },
                )
            }
        };
        slot.get_or_init(compile).clone()
    }

    /// Compiles, on all cores, every program that has a say in a verdict.
    pub(crate) fn prepare(&self) -> Result<Vec<Program>> {
        let problem = self.problem;
        let mut sources: Vec<_> = problem.validators.iter().map(|it| ("validator", &it.source)).collect();
        sources.extend(problem.interactor.iter().map(|it| ("interactor", &it.source)));
        if let Some(Checker::Program(checker)) = &problem.checker {
            sources.push(("checker", &checker.source));
        }
        if let Some(Reference::Program(source)) = &problem.reference {
            sources.push(("reference", source));
        }
        parallel::try_map(parallel::default_jobs(), &sources, |(role, source)| self.program(role, source))
    }

    /// Runs one of the problem's own programs to its exit, whatever the code.
    fn run(&self, role: &str, source: &Source, job: &Job) -> Result<(i32, Outcome)> {
        let program = self.program(role, source)?;
        self.runs.fetch_add(1, Ordering::Relaxed);
        let outcome = {
            let _busy = self.quiet.read();
            self.runner.run(&program, job)?
        };
        match outcome.end {
            End::Exited(code) => Ok((code, outcome)),
            _ => Err(broken(role, source, job, &outcome)),
        }
    }
}

/// The error for one of the problem's programs that ended badly.
fn broken(role: &str, source: &Source, job: &Job, outcome: &Outcome) -> Error {
    let limit = match outcome.end {
        End::CpuLimit => format!(" (it may use {})", show_time(job.limits.time)),
        End::MemoryLimit => format!(" (it may use {})", show_size(job.limits.memory)),
        End::OutputLimit => format!(" (it may print {})", show_size(job.limits.output)),
        _ => String::new(),
    };
    let error = Error::problem(format!("the {role} {} failed: {}{limit}", source.name, outcome.end));
    match last_words(&outcome.stderr) {
        words if words.is_empty() => error,
        words => error.note(format!("its stderr ends:\n{words}")),
    }
}

/// The last few lines of a program's stderr.
fn last_words(stderr: &[u8]) -> String {
    const LINES: usize = 12;
    const BYTES: usize = 1500;
    let stderr = stderr.trim_ascii_end();
    let tail = &stderr[stderr.len().saturating_sub(BYTES)..];
    let start = memchr::memrchr_iter(b'\n', tail).nth(LINES - 1).map_or(0, |at| at + 1);
    crate::text::printable_lines(&tail[start..])
}
