//! Polygon's form of a multi-pass problem. The output of the first run, or the log of its interactor, is the
//! input of the second. The checker then gets the test's own input and the last output or log.

use super::interactive::{Interactive, interact, log};
use super::{Kind, SolutionRun};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::jury::{Attempt, Jury, REFERENCE, Test};
use crate::problem::Problem;
use crate::run::Source;
use crate::verdict::Verdict;

pub(super) struct RunTwice {
    /// Otherwise an interactor takes part only in the first run.
    pub(super) interacts_twice: bool,
}

impl Kind for RunTwice {
    fn name(&self) -> &'static str {
        if self.interacts_twice { "run-twice-interactive" } else { "run-twice" }
    }

    fn check_settings(&self, problem: &Problem) -> Result<()> {
        if problem.checker.is_none() {
            return Err(Error::problem("a run-twice problem needs a checker").help("set `checker`"));
        }
        if self.interacts_twice { Interactive.check_settings(problem) } else { Ok(()) }
    }

    fn programs<'a>(&self, problem: &'a Problem) -> Vec<(&'static str, &'a Source)> {
        Interactive.programs(problem)
    }

    fn has_output(&self) -> bool {
        false
    }

    fn answer(&self, jury: &Jury, input: &Blob) -> Result<Blob> {
        let Some(source) = jury.problem.reference_program() else {
            return Err(Error::tool(format!("{} has no reference solution", jury.problem.name)));
        };
        let (program, options) = (&jury.solution(source)?, jury.problem.widest_options());
        let test = &Test {
            name: String::new(),
            input: input.clone(),
            answer: Blob::new(&[][..]),
            group: None,
            options,
        };
        let run = SolutionRun { program, test, limits: jury.reference_limits(), alone: false };
        match self.both_runs(&jury.allowing_streams(), &run)? {
            (_, Some(output)) => Ok(output),
            (failed, None) => {
                Err(Error::problem(format!("the {REFERENCE} {} failed {}", source.name, failed.message)))
            }
        }
    }

    fn attempt(&self, jury: &Jury, run: &SolutionRun) -> Result<Attempt> {
        match self.both_runs(jury, run)? {
            (attempt, Some(output)) => Ok(attempt.with_ruling(jury.check_test(run.test, &output)?)),
            (failed, None) => Ok(failed),
        }
    }
}

impl RunTwice {
    /// The last run, with the output for the checker unless a run failed.
    fn both_runs(&self, jury: &Jury, run: &SolutionRun) -> Result<(Attempt, Option<Blob>)> {
        let (first, input) = one_run(jury, run, jury.problem.interactor.is_some())?;
        let Some(input) = input else { return Ok((first.in_pass(1, &run.test.input)?, None)) };
        let test = &Test { input, ..run.test.clone() };
        let (second, output) = one_run(jury, &SolutionRun { test, ..*run }, self.interacts_twice)?;
        Ok((second.after(Some(&first.outcome)).in_pass(2, &test.input)?, output))
    }
}

fn one_run(jury: &Jury, run: &SolutionRun, interacts: bool) -> Result<(Attempt, Option<Blob>)> {
    if interacts {
        let (attempt, mut written) = interact(jury, run, |_| ())?;
        let output = (attempt.verdict == Verdict::Accepted).then(|| log(&mut written));
        return Ok((attempt, output));
    }
    Ok(match jury.output_of_solution(run, &run.test.input)? {
        Ok(outcome) => {
            let output = outcome.stdout.clone();
            (Attempt::unchecked(Verdict::Accepted, String::new(), outcome), Some(output))
        }
        Err(failed) => (failed, None),
    })
}
