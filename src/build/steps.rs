//! The stages of a build, with a cache for the results of the problem's programs. Only success is
//! cached. A stage that runs inside Cairn is simply run again.

use crate::cache::{Key, Section};
use crate::error::{Fault, Result};
use crate::files::{Blob, Digest, Keeper};
use crate::jury::{Jury, Stage, Test};
use crate::problem::{GeneratorKind, Recipe, Reference, TestDefinition};

pub(super) struct Steps<'a> {
    pub(super) jury: &'a Jury<'a>,
    key: Key,
    keeper: Keeper,
}

impl<'a> Steps<'a> {
    pub(super) fn new(jury: &'a Jury<'a>) -> Self {
        Self { jury, key: Key::new(Section::Steps), keeper: Keeper::default() }
    }

    pub(super) fn generate(&self, recipe: &Recipe, seed: Digest, group: Option<usize>) -> Result<Blob> {
        let generate = || self.jury.generate(recipe, seed, group);
        let GeneratorKind::Program(source) = &recipe.generator else {
            // An impossible request is the user's mistake in `gen`, but here it is an error in the problem.
            return generate().map_err(|error| error.with_fault(Fault::Problem));
        };
        let generator = self.jury.program("generator", source)?.digest();
        self.key.with(generator).with_list(recipe.seeded_arguments(seed)).data_or(generate)
    }

    pub(super) fn validate(&self, input: &Blob, test: &TestDefinition) -> Result<Option<usize>> {
        let (group, flags) = (test.group, &test.options.validator_flags);
        let (problem, cases) = (self.jury.problem, self.jury.validate_by_spec(input, group)?);
        if !problem.validators.is_empty() {
            let key =
                self.jury.fingerprint(Stage::Validate, self.key)?.with(input.digest()?).with_list(flags);
            let key = key.with_list(group.map(|group| &problem.groups[group].name));
            unless_passed_before(key, || self.jury.validate_by_programs(input, group, flags))?;
        }
        Ok(cases)
    }

    pub(super) fn solve(&self, input: &Blob) -> Result<Blob> {
        if !matches!(self.jury.problem.reference, Some(Reference::Program(_))) || !self.jury.kind.has_output()
        {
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
