//! Runs a recipe: its generator, the programs that the input is piped through, and the retries.

use std::io::Write;

use super::Jury;
use crate::error::{Fault, Result};
use crate::files::Blob;
use crate::problem::{Draw, GeneratorKind, TestDefinition, TestInput};
use crate::random::Random;
use crate::request::Request;
use crate::run::{Job, Limits};
use crate::spec::Presets;
use crate::text::{counted, show_size};

/// A `spec` recipe gives up after the validator programs have rejected this many inputs, or this many bytes.
const MAX_ATTEMPTS: u32 = 300;
const MAX_REJECTED: u64 = 128 << 20;

impl Jury<'_> {
    /// Whether a recipe draws again when the validator programs reject its input.
    fn retries(&self, draw: Draw) -> bool {
        matches!(draw.recipe.generator, GeneratorKind::Spec) && !self.problem.validators.is_empty()
    }

    /// [`Jury::generate`] into a stream. If no program has to see the input, it may have any size.
    pub(crate) fn generate_into(&self, draw: Draw, out: &mut dyn Write) -> Result<()> {
        match draw.recipe.generator {
            GeneratorKind::Spec if !self.retries(draw) && draw.filters().next().is_none() => {
                self.sample(draw, out)
            }
            _ => Ok(std::io::copy(&mut self.generate(draw)?.open()?, out).map(drop)?),
        }
    }

    pub(crate) fn generate(&self, draw: Draw) -> Result<Blob> {
        self.generate_until(draw, |input| self.validate_by_programs(input, draw.group, draw.validator_flags))
    }

    /// [`Jury::generate`] with another way to ask the validator programs.
    pub(crate) fn generate_until(&self, draw: Draw, validate: impl Fn(&Blob) -> Result<()>) -> Result<Blob> {
        if !self.retries(draw) {
            return self.generate_once(draw);
        }
        let (mut attempts, mut rejected) = (0, 0);
        loop {
            let input = self.generate_once(draw.attempt(attempts))?;
            (attempts, rejected) = (attempts + 1, rejected + input.size());
            match validate(&input) {
                Err(error)
                    if error.fault() == Fault::Invalid
                        && attempts < MAX_ATTEMPTS
                        && rejected < MAX_REJECTED => {}
                Err(error) if error.fault() == Fault::Invalid => {
                    let tried = counted(attempts as usize, "input");
                    return Err(error
                        .with_fault(Fault::Problem)
                        .note(format!("`spec` made {tried} for this test, and the validators accepted none"))
                        .help("state the rule in input.spec, request smaller sizes, or repair the input with a program: spec | repair.py"));
                }
                verdict => return verdict.map(|()| input),
            }
        }
    }

    /// The first input of a recipe, whether or not the validators accept it.
    pub(crate) fn generate_once(&self, draw: Draw) -> Result<Blob> {
        let run = |source, arguments, stdin| {
            self.output_of("generator", source, &Job { arguments, stdin, ..Job::new(Limits::JURY) })
        };
        let generated = match &draw.recipe.generator {
            GeneratorKind::Spec => {
                let mut input = LimitedBuffer(Vec::new());
                self.sample(draw, &mut input).map_err(|error| draw.blame(error))?;
                Blob::new(input.0)
            }
            GeneratorKind::Builtin(builtin) => {
                let request = Request::new(&draw.arguments(), Random::from_digest(draw.seed));
                let input = self
                    .spec(draw.group)
                    .and_then(|spec| builtin.generate(draw.recipe.family(), spec, request));
                Blob::new(input.map_err(|error| draw.blame(error))?.into_bytes())
            }
            GeneratorKind::Program(source) => run(source, draw.arguments(), None)?,
        };
        let filter = |input, (source, arguments)| run(source, arguments, Some(input));
        let input = draw.filters().try_fold(generated, filter)?;
        let is_from_program = draw.recipe.programs().next().is_some();
        if self.problem.normalizes && is_from_program {
            self.normalized(input, draw.group)
        } else {
            Ok(input)
        }
    }

    /// The same values in the strict layout. Without a spec that can read them, it removes carriage returns,
    /// spaces at the ends of lines and blank lines at the end, and ends the last line.
    pub(crate) fn normalized(&self, input: Blob, group: Option<usize>) -> Result<Blob> {
        if let Some(spec) = self.problem.spec_of(group) {
            if spec.validate(input.open()?, None).is_ok() {
                return Ok(input);
            } else if let Ok(document) = spec.document(&input.load()?) {
                return Ok(Blob::new(document.to_bytes()));
            }
        }
        let input = input.normalized()?.unwrap_or(input);
        let bytes = input.load()?;
        let lines = bytes.trim_ascii_end().split_inclusive(|&byte| byte == b'\n');
        Ok(Blob::new(Vec::from_iter(
            lines.flat_map(|line| line.trim_ascii_end().iter().chain(b"\n")).copied(),
        )))
    }

    fn sample(&self, draw: Draw, out: &mut dyn Write) -> Result<()> {
        let presets = Presets::parse(draw.arguments())?;
        self.spec(draw.group)?.generate_into(&presets, &mut Random::from_digest(draw.seed), out)
    }

    /// The input of one of the problem's tests.
    pub(crate) fn input_of(&self, test: &TestDefinition, seed: &str) -> Result<Blob> {
        match &test.input {
            TestInput::Stored { content, .. } | TestInput::Inline(content) => Ok(content.clone()),
            TestInput::Generated { recipe, index } => {
                self.generate(recipe.draw(seed, *index, test.group).with_options(&test.options))
            }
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
