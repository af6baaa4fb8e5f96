//! The stages that produce a test: generating, validating, solving and checking.

use std::io::{Read, Write};

use super::{Jury, REFERENCE, Test, last_lines, program_failure};
use crate::check::{Protocol, Reader, Role, Ruling, Status};
use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Digest};
use crate::problem::checker::{Host, Output, Task};
use crate::problem::{
    Builtin, GeneratorKind, JuryProgram, Recipe, Reference, TestDefinition, TestInput, TestOptions,
};
use crate::random::Random;
use crate::request::Request;
use crate::run::{Job, Limits, Outcome, Source};
use crate::spec::{Case, Presets, Spec};
use crate::text::show_size;
use crate::verdict::Verdict;

impl Jury<'_> {
    fn spec(&self, group: Option<usize>) -> Result<&Spec> {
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

    /// Streams one input. A generator that knows the spec keeps to the limits of `group`.
    pub(crate) fn generate_into(
        &self,
        recipe: &Recipe,
        seed: Digest,
        group: Option<usize>,
        out: &mut dyn Write,
    ) -> Result<()> {
        if !matches!(recipe.generator, GeneratorKind::Spec) {
            return Ok(std::io::copy(&mut self.generate(recipe, seed, group)?.open()?, out).map(drop)?);
        }
        let pairs = recipe.arguments().iter().filter_map(|word| word.split_once('='));
        let pairs: Vec<_> = pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        self.spec(group)?.generate(&Presets::parse(&pairs)?, &mut Random::from_digest(seed), out)
    }

    pub(crate) fn generate(&self, recipe: &Recipe, seed: Digest, group: Option<usize>) -> Result<Blob> {
        match &recipe.generator {
            GeneratorKind::Spec => {
                let mut input = LimitedBuffer(Vec::new());
                self.generate_into(recipe, seed, group, &mut input)?;
                Ok(Blob::new(input.0))
            }
            GeneratorKind::Builtin(builtin) => {
                let request = Request::new(recipe.arguments(), Random::from_digest(seed));
                Ok(Blob::new(builtin.generate(recipe.family(), self.spec(group)?, request)?.into_bytes()))
            }
            GeneratorKind::Program(source) => {
                let job = Job { arguments: recipe.seeded_arguments(seed), ..Job::new(Limits::JURY) };
                self.output_of("generator", source, &job)
            }
        }
    }

    /// The input of one of the problem's tests.
    pub(crate) fn input_of(&self, test: &TestDefinition, seed: &str) -> Result<Blob> {
        match &test.input {
            TestInput::Stored { content, .. } => Ok(content.clone()),
            TestInput::Generated { recipe, index } => {
                self.generate(recipe, recipe.seed(seed, *index), test.group)
            }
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
                let job = Job { stdin: Some(input.clone()), ..Job::new(self.reference_limits()) };
                self.output_of(REFERENCE, source, &job)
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
        let own = self.problem.limits;
        Limits { time: own.time * 10, memory: own.memory.max(Limits::JURY.memory), ..Limits::JURY }
    }

    /// Why the reference solution is not accepted on a test, if it is not. `output` is what it printed,
    /// where the kind of problem has an output; otherwise it is run on the test.
    pub(crate) fn reference_rejection(&self, test: &Test, output: &Blob) -> Result<Option<String>> {
        if self.kind.has_output() {
            let ruling = self.check_test(test, output)?;
            // If the test is in another encoding than the output, only a new run can decide.
            let may_differ =
                matches!(self.problem.reference, Some(Reference::Program(_))) && !output.is_ascii()?;
            if ruling.status() == Status::Accepted || !may_differ {
                return Ok((ruling.status() != Status::Accepted).then(|| ruling.to_string()));
            }
        }
        let Some(Reference::Program(source)) = &self.problem.reference else { return Ok(None) };
        let attempt =
            self.attempt_within(&self.program(REFERENCE, source)?, test, self.reference_limits())?;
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

/// Collects a generated input, up to the size that a generator program may print.
struct LimitedBuffer(Vec<u8>);

impl Write for LimitedBuffer {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > Limits::JURY.output {
            let limit = show_size(Limits::JURY.output);
            return Err(std::io::Error::other(format!("the input exceeds {limit}, the limit for one test")));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
