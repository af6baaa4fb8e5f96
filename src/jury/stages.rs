//! The stages of a test after its input is generated: validating, solving and checking.

use std::io::{Read, Write};
use std::sync::atomic::Ordering;

use super::{Attempt, Jury, REFERENCE, Test, last_lines, program_failure};
use crate::check::{Protocol, Reader, Role, Ruling, Status};
use crate::error::{Error, Fault, Result};
use crate::files::Blob;
use crate::problem::checker::{Host, Output, Task};
use crate::problem::{Builtin, Checker, JuryProgram, Reference, TestOptions, ValidationCase};
use crate::run::{End, Job, Limits, Outcome, Program, Source};
use crate::spec::{Case, Spec};
use crate::verdict::Verdict;

impl Jury<'_> {
    pub(super) fn spec(&self, group: Option<usize>) -> Result<&Spec> {
        let missing = || Error::tool(format!("{} has no input.spec", self.problem.name));
        self.problem.spec_of(group).ok_or_else(missing)
    }

    /// What one of the problem's programs prints. It must exit with code 0.
    pub(super) fn output_of(&self, role: &str, source: &Source, job: &Job) -> Result<Blob> {
        match self.run(role, source, job)? {
            (0, outcome) => Ok(outcome.stdout),
            (_, outcome) => Err(program_failure(role, source, job, &outcome)),
        }
    }

    /// Checks an input strictly, and counts its cases if there is a spec. An invalid input gives
    /// [`Fault::Invalid`], and a validator that crashed gives [`Fault::Problem`].
    pub(crate) fn validate(&self, input: &Blob, group: Option<usize>) -> Result<Option<usize>> {
        self.validate_with(input, group, &TestOptions::default())
    }

    /// [`Jury::validate`] with a test's own options.
    pub(crate) fn validate_with(
        &self,
        input: &Blob,
        group: Option<usize>,
        options: &TestOptions,
    ) -> Result<Option<usize>> {
        let cases = self.validate_by_spec(input, group)?;
        self.validate_by_programs(input, group, &options.validator_flags).map(|()| cases)
    }

    pub(crate) fn validate_by_spec(&self, input: &Blob, group: Option<usize>) -> Result<Option<usize>> {
        self.problem.spec_of(group).map(|spec| spec.validate(input.open()?, None)).transpose()
    }

    pub(crate) fn validate_by_programs(
        &self,
        input: &Blob,
        group: Option<usize>,
        test_flags: &[String],
    ) -> Result<()> {
        for JuryProgram { source, protocol, flags, .. } in &self.problem.validators {
            let arguments = [flags, test_flags].concat();
            let mut job = Job { arguments, stdin: Some(input.clone()), ..Job::new(Limits::JURY) };
            if let (Protocol::Testlib, Some(group)) = (protocol, group) {
                job.arguments.extend(["--group".to_owned(), self.problem.groups[group].name.clone()]);
            }
            let (code, outcome) = self.run("validator", source, &job)?;
            if code == if *protocol == Protocol::Kattis { 42 } else { 0 } {
                continue;
            }
            let stderr = last_lines(&outcome.stderr);
            // A short Python validator rejects an input by failing an assertion, or by failing to read it.
            let rejects =
                ["AssertionError", "ValueError", "EOFError"].iter().any(|kind| stderr.contains(kind));
            if outcome.stderr.starts_with(b"Traceback") && !rejects {
                return Err(program_failure("validator", source, &job, &outcome));
            }
            let reason = if stderr.is_empty() { last_lines(&outcome.stdout.bytes()?) } else { stderr };
            let rejected = Error::invalid(format!("the validator {} rejects this input", source.name));
            return Err(rejected.note(if reason.is_empty() { outcome.end.to_string() } else { reason }));
        }
        Ok(())
    }

    /// The jury's answer for an input.
    pub(crate) fn solve(&self, input: &Blob) -> Result<Blob> {
        self.kind.answer(self, input)
    }

    /// The input of a stored case, which must be valid, with its answer.
    pub(crate) fn test_of(&self, case: &ValidationCase) -> Result<Test> {
        let (input, options) = (case.input.clone(), self.problem.widest_options());
        let in_file = |error: Error| error.in_file(self.problem.folder.shown(&format!("{}.in", case.path)));
        self.validate_with(&input, None, &options).map_err(in_file)?;
        let answer = match &case.answer {
            Some(answer) => answer.clone(),
            None if self.can_solve() => self.solve(&input).map_err(in_file)?,
            None => {
                return Err(in_file(Error::invalid(
                    "it has no .ans file, and there is no reference solution",
                )));
            }
        };
        Ok(Test { name: case.path.clone(), input, answer, group: None, options })
    }

    /// Whether [`Jury::solve`] can answer a new input.
    pub(crate) fn can_solve(&self) -> bool {
        self.problem.reference.is_some() || !self.kind.has_output()
    }

    /// What the reference solution prints for an input.
    pub(super) fn reference_output(&self, input: &Blob) -> Result<Blob> {
        match &self.problem.reference {
            Some(Reference::Builtin(builtin)) => {
                let (mut answer, mode) = (Vec::new(), self.mode_of(*builtin)?);
                self.each_case(input.open()?, |case| {
                    Ok(writeln!(answer, "{}", builtin.answer(mode, case)?)?)
                })?;
                Ok(Blob::new(answer))
            }
            Some(Reference::Program(source)) => {
                let (program, job) = (self.solution(source)?, Job::new(self.reference_limits()));
                self.shared.runs.fetch_add(1, Ordering::Relaxed);
                let outcome = self.run_on(&program, input, job.clone(), false)?;
                match outcome.end {
                    End::Exited(0) => Ok(outcome.stdout),
                    // The input is too large for it, which is not an error in the problem.
                    End::CpuLimit | End::MemoryLimit if self.problem.is_brute_force => {
                        Err(program_failure(REFERENCE, source, &job, &outcome).with_fault(Fault::Invalid))
                    }
                    _ => Err(program_failure(REFERENCE, source, &job, &outcome)),
                }
            }
            None => Err(Error::tool(format!("{} has no reference solution", self.problem.name))),
        }
    }

    /// [`Jury::solve`] for an input that a person typed. A program receives the input in the strict
    /// layout, and never receives values outside the spec's limits.
    pub(crate) fn solve_leniently(&self, input: &Blob) -> Result<Blob> {
        match (&self.problem.reference, self.problem.spec_of(None)) {
            (Some(Reference::Program(_)), Some(spec)) if spec.validate(input.open()?, None).is_err() => {
                self.solve(&Blob::new(spec.document(&input.load()?)?.to_bytes()))
            }
            _ => self.solve(input),
        }
    }

    /// A reference solution that is too slow still gives correct answers. `verify` reports its speed.
    pub(crate) fn reference_limits(&self) -> Limits {
        let own = self.problem.highest_limits();
        let factor = if self.problem.is_brute_force { 3 } else { 10 };
        Limits { time: own.time * factor, memory: own.memory.max(Limits::JURY.memory), ..Limits::JURY }
    }

    /// Tries one of the problem's own solutions, only to see whether its output is right.
    pub(crate) fn attempt_of_jury(&self, program: &Program, test: &Test) -> Result<Attempt> {
        self.allowing_streams().attempt_within(program, test, self.reference_limits())
    }

    /// Why the reference solution is not accepted on a test, if it is not. `output` is what it printed,
    /// where the kind of problem has an output; otherwise it is run on the test.
    pub(crate) fn reference_rejection(&self, test: &Test, output: &Blob) -> Result<Option<String>> {
        if self.kind.has_output() {
            let ruling = self.check_test(test, output)?;
            // If the test is in another encoding than the output, only a new run can decide.
            let may_differ = self.problem.reference_program().is_some() && !output.is_ascii()?;
            if ruling.status() == Status::Accepted || !may_differ {
                return Ok((ruling.status() != Status::Accepted).then(|| ruling.to_string()));
            }
        }
        let Some(source) = self.problem.reference_program() else { return Ok(None) };
        let attempt = self.attempt_of_jury(&self.solution(source)?, test)?;
        Ok((attempt.verdict != Verdict::Accepted)
            .then(|| format!("{} {}", attempt.verdict.words(), attempt.message)))
    }

    /// The mode in which the answers of a built-in solver will be checked.
    pub(crate) fn mode_of(&self, builtin: &dyn Builtin) -> Result<&'static str> {
        let checked = self.problem.checker.as_ref().and_then(|checker| checker.mode());
        builtin.mode(checked.filter(|&(name, _)| name == builtin.name()).map(|(_, mode)| mode))
    }

    /// Reads an input leniently, one case at a time.
    pub(crate) fn each_case(&self, input: impl Read, visit: impl FnMut(&Case) -> Result<()>) -> Result<()> {
        let mut reader = Reader::new(Role::Input, input);
        let read = self.spec(None)?.each_case(&mut reader, visit);
        let failure = reader.scanner.failure();
        failure.map_or(read, |cause| Err(Error::tool(format!("cannot read the input: {cause}"))))
    }

    /// The checker's ruling. A checker that crashes or does not finish gives a jury failure.
    pub(crate) fn check_test(&self, test: &Test, output: &dyn Output) -> Result<Ruling> {
        let Some(checker) = &self.problem.checker else {
            let message = format!("{} is {} and has no checker", self.problem.name, self.kind.name());
            return Err(Error::tool(message).help("use `cairn judge`"));
        };
        self.check_with(&**checker, test, output)
    }

    /// [`Jury::check_test`] with another checker than the problem's.
    pub(crate) fn check_with(
        &self,
        checker: &dyn Checker,
        test: &Test,
        output: &dyn Output,
    ) -> Result<Ruling> {
        let mut options = test.options.clone();
        if !self.problem.checker_takes_test_flags() {
            options.checker_flags.clear();
        }
        checker.check(self, &Task { input: &test.input, output, answer: &test.answer, options: &options })
    }
}

impl Host for Jury<'_> {
    fn input_spec(&self) -> Result<&Spec> {
        self.spec(None)
    }

    fn run_checker(&self, source: &Source, job: &Job) -> Result<Result<(i32, Outcome)>> {
        self.program("checker", source)?;
        match self.run("checker", source, job) {
            Err(error) if error.fault() != Fault::Problem => Err(error),
            ran => Ok(ran),
        }
    }
}
