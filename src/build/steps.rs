//! The stages of a build, with a cache for the results of the problem's programs. Only success is
//! cached. A stage that runs inside Cairn is simply run again.

use crate::cache::{Key, Section};
use crate::error::Result;
use crate::files::{Blob, Keeper};
use crate::jury::{Jury, Stage, Test};
use crate::problem::{Draw, GeneratorKind, TestDefinition};
use crate::spec::Spec;

pub(super) struct Steps<'a> {
    pub(super) jury: &'a Jury<'a>,
    key: Key,
    keeper: Keeper,
}

impl<'a> Steps<'a> {
    pub(super) fn new(jury: &'a Jury<'a>) -> Self {
        Self { jury, key: Key::new(Section::Steps), keeper: Keeper::default() }
    }

    pub(super) fn generate(&self, draw: Draw) -> Result<Blob> {
        let Draw { recipe, group, validator_flags: flags, .. } = draw;
        let generate = || {
            self.jury
                .generate_until(draw.of_problem(), |input| self.validate_by_programs(input, group, flags))
        };
        let mut key = match &recipe.generator {
            GeneratorKind::Program(source) => self.key.with(self.jury.program("generator", source)?.digest()),
            _ if recipe.programs().next().is_none() => return generate(),
            _ => self
                .validators_key(group, flags)?
                .with(draw.seed)
                .with_list(self.jury.problem.spec_of(group).map(Spec::digest)),
        };
        key = key.with_list(draw.arguments());
        if self.jury.problem.normalizes {
            key = key.with("normalized").with_list(self.jury.problem.spec_of(group).map(Spec::digest));
        }
        for (source, arguments) in draw.filters() {
            key = key.with(self.jury.program("generator", source)?.digest()).with_list(arguments);
        }
        key.data_or(generate)
    }

    pub(super) fn validate(&self, input: &Blob, test: &TestDefinition) -> Result<Option<usize>> {
        let cases = self.jury.validate_by_spec(input, test.group)?;
        self.validate_by_programs(input, test.group, &test.options.validator_flags).map(|()| cases)
    }

    fn validate_by_programs(&self, input: &Blob, group: Option<usize>, flags: &[String]) -> Result<()> {
        if self.jury.problem.validators.is_empty() {
            return Ok(());
        }
        let key = self.validators_key(group, flags)?.with(input.digest()?);
        unless_passed_before(key, || self.jury.validate_by_programs(input, group, flags))
    }

    fn validators_key(&self, group: Option<usize>, flags: &[String]) -> Result<Key> {
        let key = self.jury.fingerprint(Stage::Validate, self.key)?.with_list(flags);
        Ok(key.with_list(group.map(|group| &self.jury.problem.groups[group].name)))
    }

    pub(super) fn solve(&self, input: &Blob) -> Result<Blob> {
        if self.jury.problem.reference_program().is_none() || !self.jury.kind.has_output() {
            return self.jury.solve(input);
        }
        self.jury
            .fingerprint(Stage::Solve, self.key)?
            .with(input.digest()?)
            .data_or(|| self.jury.solve(input))
    }

    /// Runs `check` on the reference solution's output, unless the same programs accepted the same files before.
    pub(super) fn check(&self, test: &Test, output: &Blob, check: impl FnOnce() -> Result<()>) -> Result<()> {
        let (problem, kind) = (self.jury.problem, self.jury.kind);
        if problem.checker_program().is_none() && kind.programs(problem).is_empty() {
            return check();
        }
        let key = self.jury.fingerprint(Stage::Check, self.key)?;
        unless_passed_before(key.with(test.digest()?).with(output.digest()?), check)
    }

    /// The same content, moved to disk if the tests use too much memory.
    pub(super) fn keep(&self, content: Blob) -> Blob {
        content.kept_by(&self.keeper)
    }
}

fn unless_passed_before(key: Key, check: impl FnOnce() -> Result<()>) -> Result<()> {
    key.load_value().map_or_else(|| check().inspect(|passed| key.store_value(passed)), Ok)
}
