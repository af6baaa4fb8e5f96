//! Generating, validating, solving and checking.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use super::{Jury, Test, broken, last_words};
use crate::check::{ANSWER, Files, INPUT, OUTPUT, Protocol, Reader, Role, Ruling};
use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Digest};
use crate::problem::{
    Builtin, Checker, DEFAULT_SEED, Input, JuryProgram, Maker, Plan, Recipe, Reference, Terms,
};
use crate::random::Random;
use crate::request::Request;
use crate::run::{Job, Limits, Outcome};
use crate::spec::Presets;
use crate::spec::{Case, Spec};

impl Jury<'_> {
    fn spec(&self, group: Option<usize>) -> Result<&Spec> {
        let missing = || Error::tool(format!("{} has no input.spec", self.problem.name));
        self.problem.spec_of(group).ok_or_else(missing)
    }

    /// Streams one input, within the limits of `group` where the generator knows the spec.
    pub(crate) fn generate_into(
        &self,
        recipe: &Recipe,
        seed: Digest,
        group: Option<usize>,
        out: &mut dyn Write,
    ) -> Result<()> {
        if !matches!(recipe.maker, Maker::Spec) {
            return Ok(std::io::copy(&mut self.generate(recipe, seed, group)?.open()?, out).map(drop)?);
        }
        let pairs = recipe.arguments().iter().filter_map(|word| word.split_once('='));
        let pairs: Vec<_> = pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        self.spec(group)?.generate(&Presets::parse(&pairs)?, &mut Random::from_digest(seed), out)
    }

    pub(crate) fn generate(&self, recipe: &Recipe, seed: Digest, group: Option<usize>) -> Result<Blob> {
        match &recipe.maker {
            Maker::Spec => {
                let mut input = Capped(Vec::new());
                self.generate_into(recipe, seed, group, &mut input)?;
                Ok(Blob::new(input.0))
            }
            Maker::Builtin(game) => {
                let request = Request::new(recipe.arguments(), Random::from_digest(seed));
                Ok(Blob::new(game.generate(recipe.family(), self.spec(group)?, request)?.into_bytes()))
            }
            Maker::Program(source) => {
                let job = Job { arguments: recipe.seeded_arguments(seed), ..Job::new(Limits::JURY) };
                match self.run("generator", source, &job)? {
                    (0, outcome) => Ok(outcome.stdout),
                    (_, outcome) => Err(broken("generator", source, &job, &outcome)),
                }
            }
        }
    }

    /// The input of one of the problem's tests, at the default seed.
    pub(crate) fn input_of(&self, plan: &Plan) -> Result<Blob> {
        match &plan.input {
            Input::Stored { content, .. } => Ok(content.clone()),
            Input::Generated { recipe, index } => {
                self.generate(recipe, recipe.seed(DEFAULT_SEED, *index), plan.group)
            }
        }
    }

    /// Checks an input strictly, and counts its cases if there is a spec. An invalid input is
    /// [`Fault::Invalid`]; a validator that crashed is [`Fault::Problem`].
    pub(crate) fn validate(&self, input: &Blob, group: Option<usize>) -> Result<Option<usize>> {
        self.validate_under(input, group, &Terms::default())
    }

    /// [`Jury::validate`] under a test's own terms.
    pub(crate) fn validate_under(
        &self,
        input: &Blob,
        group: Option<usize>,
        terms: &Terms,
    ) -> Result<Option<usize>> {
        let cases = self.validate_by_spec(input, group)?;
        self.validate_by_programs(input, group, &terms.validator_flags).map(|()| cases)
    }

    pub(crate) fn validate_by_spec(&self, input: &Blob, group: Option<usize>) -> Result<Option<usize>> {
        self.problem.spec_of(group).map(|spec| spec.validate(input.open()?, None)).transpose()
    }

    /// `more` are the test's own flags.
    pub(crate) fn validate_by_programs(
        &self,
        input: &Blob,
        group: Option<usize>,
        more: &[String],
    ) -> Result<()> {
        for JuryProgram { source, protocol, flags } in &self.problem.validators {
            let mut job = Job {
                arguments: [flags, more].concat(),
                stdin: Some(input.clone()),
                ..Job::new(Limits::JURY)
            };
            if let (Protocol::Testlib, Some(group)) = (protocol, group) {
                job.arguments.extend(["--group".to_owned(), self.problem.groups[group].name.clone()]);
            }
            let (code, outcome) = self.run("validator", source, &job)?;
            let said = last_words(&outcome.stderr);
            if code == if *protocol == Protocol::Kattis { 42 } else { 0 } {
                continue;
            }
            // Failing an assertion, or on what it reads, is how a short validator says no.
            let refuses = ["AssertionError", "ValueError", "EOFError"].iter().any(|kind| said.contains(kind));
            if outcome.stderr.starts_with(b"Traceback") && !refuses {
                return Err(broken("validator", source, &job, &outcome));
            }
            let said = if said.is_empty() { last_words(&outcome.stdout.bytes()?) } else { said };
            let refused = Error::invalid(format!("the validator {} refuses it", source.name));
            return Err(refused.note(if said.is_empty() { outcome.end.to_string() } else { said }));
        }
        Ok(())
    }

    /// The reference's answer. An interactive problem has none: its answer files are empty.
    pub(crate) fn solve(&self, input: &Blob) -> Result<Blob> {
        match &self.problem.reference {
            _ if self.problem.interactor.is_some() => Ok(Blob::new(&[][..])),
            Some(Reference::Builtin(game)) => {
                let (mut answer, mode) = (Vec::new(), self.mode_of(*game)?);
                self.each_case(input.open()?, |case| Ok(writeln!(answer, "{}", game.answer(mode, case)?)?))?;
                Ok(Blob::new(answer))
            }
            Some(Reference::Program(source)) => {
                let job = Job { stdin: Some(input.clone()), ..Job::new(self.reference_limits()) };
                match self.run("reference", source, &job)? {
                    (0, outcome) => Ok(outcome.stdout),
                    (_, outcome) => Err(broken("reference", source, &job, &outcome)),
                }
            }
            None => Err(Error::tool(format!("{} has no reference solution", self.problem.name))),
        }
    }

    /// [`Jury::solve`] for an input that a person typed. A program gets it in the strict layout,
    /// and never gets values that it was not written for.
    pub(crate) fn solve_leniently(&self, input: &Blob) -> Result<Blob> {
        match (&self.problem.reference, self.problem.spec_of(None)) {
            (Some(Reference::Program(_)), Some(spec)) if spec.validate(input.open()?, None).is_err() => {
                self.solve(&Blob::new(spec.document(&input.whole()?)?.to_bytes()))
            }
            _ => self.solve(input),
        }
    }

    /// A reference that is too slow still gives the right answers; `verify` is the one to complain.
    pub(crate) fn reference_limits(&self) -> Limits {
        let own = self.problem.limits;
        Limits { time: own.time * 10, memory: own.memory.max(Limits::JURY.memory), ..Limits::JURY }
    }

    /// The mode in which a built-in solver's answers will be checked.
    pub(crate) fn mode_of(&self, game: &dyn Builtin) -> Result<&'static str> {
        match self.problem.checker {
            Some(Checker::Builtin { game: checking, mode }) if checking.name() == game.name() => Ok(mode),
            _ => game.mode(None),
        }
    }

    /// Reads an input leniently, case by case.
    pub(crate) fn each_case(&self, input: impl Read, visit: impl FnMut(&Case) -> Result<()>) -> Result<()> {
        let mut reader = Reader::new(Role::Input, input);
        let read = self.spec(None)?.each_case(&mut reader, visit);
        reader
            .scanner
            .failure()
            .map_or(read, |cause| Err(Error::tool(format!("cannot read the input: {cause}"))))
    }

    /// The checker's ruling. A checker that crashes or hangs gives a jury failure.
    pub(crate) fn check(&self, input: &Blob, output: &Blob, answer: &Blob) -> Result<Ruling> {
        self.check_under([input, output, answer], &Terms::default())
    }

    /// [`Jury::check`] under the test's own terms.
    pub(crate) fn check_test(&self, test: &Test, output: &Blob) -> Result<Ruling> {
        self.check_under([&test.input, output, &test.answer], &test.terms)
    }

    fn check_under(&self, [input, output, answer]: [&Blob; 3], terms: &Terms) -> Result<Ruling> {
        let flags = if self.problem.interactor.is_some() { &[][..] } else { &terms.checker_flags };
        let files = || Ok::<_, Error>(Files::new(input.open()?, output.open()?, answer.open()?));
        let checker = match &self.problem.checker {
            Some(Checker::Program(checker)) => checker,
            Some(Checker::Standard(standard)) if !flags.is_empty() => {
                return Ok(standard.with_flags(flags)?.check(files()?));
            }
            _ => return self.check_in_process(files()?),
        };
        self.program("checker", &checker.source)?;
        match self.run("checker", &checker.source, &checker_job(checker, flags, [input, output, answer])) {
            Ok((code, outcome)) => program_ruling(checker.protocol, code, &outcome, terms),
            Err(error) if error.fault() == Fault::Problem => Ok(error.into()),
            Err(error) => Err(error),
        }
    }

    /// [`Jury::check`] on streams, for a problem whose checker is not a program.
    pub(crate) fn check_in_process(&self, files: Files) -> Result<Ruling> {
        match &self.problem.checker {
            Some(Checker::Standard(standard)) => Ok(standard.check(files)),
            Some(Checker::Builtin { game, mode }) => Ok(game.check(mode, self.spec(None)?, files, true)),
            _ => Err(Error::tool(format!("{} is interactive and has no checker", self.problem.name))
                .help("use `cairn judge`")),
        }
    }
}

fn checker_job(checker: &JuryProgram, more: &[String], [input, output, answer]: [&Blob; 3]) -> Job {
    let call = checker.protocol.call(&[&checker.flags, more].concat());
    Job {
        arguments: call.arguments,
        stdin: call.output_on_stdin.then(|| output.clone()),
        files: [(INPUT, input), (OUTPUT, output), (ANSWER, answer)]
            .map(|(name, blob)| (name.to_owned(), blob.clone()))
            .into(),
        folders: call.folders,
        collect: call.collect,
        limits: Limits::JURY,
    }
}

/// What a checker or an interactor that exited with `code` has ruled.
pub(super) fn program_ruling(
    protocol: Protocol,
    code: i32,
    outcome: &Outcome,
    terms: &Terms,
) -> Result<Ruling> {
    let collected =
        outcome.collected.iter().map(|(name, content)| Ok((name.clone(), content.bytes()?.into_owned())));
    let collected: BTreeMap<_, _> = collected.collect::<Result<_>>()?;
    Ok(protocol.ruling(code, &outcome.stdout.bytes()?, &outcome.stderr, &collected, terms.checker_points))
}

/// An input in the making, held to the size that a generator program may print.
struct Capped(Vec<u8>);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > Limits::JURY.output {
            let limit = crate::text::show_size(Limits::JURY.output);
            return Err(std::io::Error::other(format!(
                "the input grows past {limit}, the limit for one test"
            )));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
