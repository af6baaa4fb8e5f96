//! The one fingerprint of a problem, from which every cache key for its results starts.

use super::Jury;
use crate::cache::Key;
use crate::error::Result;
use crate::problem::{Group, JuryProgram, Problem, Reference, TestDefinition, TestInput};

/// A result that is cached. Each depends on a part of the problem, so that, for example, a new
/// checker does not make Cairn solve every test again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// The validator programs accept an input.
    Validate,
    /// The answer to an input.
    Solve,
    /// The reference solution is accepted on a test.
    Check,
    /// The verdict of any solution on any input.
    Judge,
    /// The inputs that the problem's recipes give, and their options.
    Generate,
    /// The verdict and the score of a submission on tests whose answers are known, with its failure reports.
    Score,
}

impl Jury<'_> {
    /// Adds to `key` everything in the problem that `stage` depends on, and compiles the programs
    /// among that. The caller adds the test: its input, answer, group and options.
    pub(crate) fn fingerprint(&self, stage: Stage, key: Key) -> Result<Key> {
        use Stage::*;
        // No `..` here: a new field must not compile until someone has decided which stages it affects.
        let Problem {
            kind: _, // `self.kind` is this, after the default was applied.
            folder,
            passes,
            files,
            graders,
            limits,
            time_limit_rule: _, // It has become `limits` by now.
            scoring,
            spec,
            groups,
            validators,
            reference,
            checker,
            interactor,
            is_brute_force: _, // It decides only whether an input is skipped.
            normalizes,
            grading,
            tests,
            seed: _, // A command may use another seed, so the caller adds it.
            left_out: _,
            validation_cases: _,
            second_checker: _,
            name: _,
            address: _,
            title: _,
            titles: _,
            source: _,
            statements: _,
            tex_statements: _,
            trust_answers,
            submissions,
            warnings: _,
        } = self.problem;
        let with_program =
            |key: Key, role, JuryProgram { source, protocol, dialect, flags }: &JuryProgram| -> Result<Key> {
                // The program may read these files while it runs.
                let files = source.extra.iter().map(|(_, content)| content.digest());
                Ok(key
                    .with_list(files.collect::<Result<Vec<_>>>()?)
                    .with(role)
                    .with(self.program(role, source)?.digest())
                    .with(format!("{protocol} {dialect:?}"))
                    .with_list(flags))
            };
        let mut key = key.with(format!("{stage:?}")).with(self.kind.name());
        if let Solve | Check | Judge | Score = stage {
            // A solution's digest covers its own graders, but a key may stand for any solution.
            key = key.with(format!("{passes:?} {files:?} {:?}", graders.solution_name));
            for (name, content) in graders.files("") {
                key = key.with(name).with(content.digest()?);
            }
        }
        if let Validate | Judge | Generate = stage {
            key = validators
                .iter()
                .try_fold(key, |key, validator| with_program(key, "validator", validator))?;
        }
        if let Check | Judge | Score = stage {
            key = interactor
                .iter()
                .try_fold(key, |key, interactor| with_program(key, "interactor", interactor))?;
            if let Some(checker) = checker {
                key = match checker.program() {
                    Some(program) => with_program(key, "checker", program)?,
                    None => key.with(checker.text(folder)),
                };
                for (name, content) in checker.files(folder)? {
                    key = key.with(name).with(content.digest()?);
                }
            }
        }
        // Where there is an output, checking depends on that output and not on the program that printed it.
        if matches!(stage, Solve | Judge) || stage == Check && !self.kind.has_output() {
            key = match reference {
                Some(Reference::Program(source)) => key.with(self.solution(source)?.digest()),
                Some(Reference::Builtin(builtin)) => key.with(builtin.name()).with(self.mode_of(*builtin)?),
                None => key,
            };
        }
        // Only successful results of the other stages are cached, and other limits would not change them.
        if let Judge | Score = stage {
            key = key.with(format!("{limits:?}"));
        }
        if let Judge | Generate | Score = stage {
            key = key.with_list(spec.iter().map(|spec| spec.digest()));
            for Group { name, spec, limits, points, scoring, requires, constants: _, descriptions: _ } in
                groups
            {
                key = key.with(format!("{name} {limits:?}")).with_list(spec.iter().map(|spec| spec.digest()));
                if stage == Score {
                    key = key.with(format!("{points} {scoring:?} {requires:?}"));
                }
            }
        }
        if stage == Score {
            let rules = grading.as_ref().map(|it| (&it.root, it.objective));
            key = key.with(format!("{scoring:?} {trust_answers} {rules:?}"));
            key = key.with_list(
                tests.iter().map(|it| format!("{} {} {:?} {}", it.name, it.sample, it.group, it.weight)),
            );
            // The jury's solutions decide whether a rejection is the checker's fault. They need not compile here.
            let accepted = submissions.iter().filter(|it| it.is_accepted()).map(|it| &it.source);
            let reference =
                if let Some(Reference::Program(source)) = reference { Some(source) } else { None };
            for source in accepted.chain(reference).chain(self.problem.grader()) {
                key = key.with(source.content.digest()?);
            }
        }
        for (recipe, group) in self.problem.recipes().take_while(|_| stage == Generate) {
            key = key.with(format!("{} {} {group:?} {:?}", recipe.text(), recipe.count, recipe.seed));
            for source in recipe.programs() {
                key = key.with(self.program("generator", source)?.digest());
            }
        }
        if stage == Generate {
            // A new input is judged with the options of its recipe, or else with those of the last test.
            let is_recipe =
                |test: &&TestDefinition| matches!(test.input, TestInput::Generated { index: 0, .. });
            let tests = tests.iter().filter(is_recipe).chain(tests.last());
            key = key
                .with([u8::from(*normalizes)])
                .with_list(tests.map(|test| serde_json::to_vec(&test.options).unwrap_or_default()));
        }
        Ok(key)
    }
}
