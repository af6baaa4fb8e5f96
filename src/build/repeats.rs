//! Finds generators that give the same input again and again, which makes the tests weaker than they look.

use std::collections::{BTreeMap, HashMap};

use super::BuiltTest;
use super::steps::Steps;
use crate::error::Result;
use crate::jury::Jury;
use crate::parallel;
use crate::problem::{Recipe, TestDefinition, TestInput};
use crate::text::counted;

/// A recipe with few possible inputs may give the same one for two seeds.
const SEEDS: u64 = 7;

/// A generator program that receives `{seed}`, but does not use it.
pub(crate) struct IgnoredSeed<'a> {
    pub(crate) generator: &'a str,
}

impl IgnoredSeed<'_> {
    pub(crate) const REMEDY: &'static str =
        "seed its random numbers with that argument, or remove {seed} if the tests are constant";

    pub(crate) fn message(&self) -> String {
        format!("{} receives {{seed}}, but prints the same input for {SEEDS} different seeds", self.generator)
    }

    pub(crate) fn warning(&self) -> String {
        format!("{}; {}", self.message(), Self::REMEDY)
    }
}

/// One recipe may fix every value, so a generator ignores the seed only if all of its recipes do.
pub(crate) fn ignored_seeds<'a>(jury: &Jury<'a>, seed: &str) -> Vec<IgnoredSeed<'a>> {
    let mut by_generator = BTreeMap::<&str, Vec<&Recipe>>::new();
    for test in &jury.problem.tests {
        let TestInput::Generated { recipe, index } = &test.input else { continue };
        match index {
            0 if recipe.gives_seed_to_program() => {
                by_generator.entry(recipe.family()).or_default().push(recipe)
            }
            // A recipe with several tests is tried first, because a build has already cached its inputs.
            1 if recipe.gives_seed_to_program() => {
                by_generator.entry(recipe.family()).or_default().rotate_right(1)
            }
            _ => {}
        }
    }
    let steps = Steps::new(jury);
    // A generator that fails for some seed is not known to ignore it.
    let is_constant = |recipe: &&Recipe| {
        let input = |index| steps.generate(recipe.draw(seed, index, None))?.digest();
        input(0).is_ok_and(|first| (1..SEEDS).all(|index| input(index).is_ok_and(|other| other == first)))
    };
    let examine = |(generator, recipes): &(&'a str, Vec<&Recipe>)| {
        recipes.iter().all(is_constant).then_some(IgnoredSeed { generator })
    };
    let examined =
        parallel::map_until(parallel::default_jobs(), &Vec::from_iter(by_generator), examine, |_| false);
    examined.into_iter().flatten().collect()
}

/// Each test that is the same as an earlier test, with that test. Two groups may contain the same test,
/// because each group is scored separately.
pub(crate) fn duplicate_tests<'a>(
    jury: &Jury<'a>,
    tests: &[BuiltTest],
) -> Result<Vec<(&'a TestDefinition, &'a TestDefinition)>> {
    let (mut seen, mut duplicates) = (HashMap::new(), Vec::new());
    for (definition, BuiltTest { test, .. }) in jury.problem.tests.iter().zip(tests) {
        // An interactor may keep its secret in the answer file.
        let secret = (!jury.kind.has_output()).then(|| test.answer.digest()).transpose()?;
        let earlier = seen.insert((test.group, test.input.digest()?, secret), definition);
        duplicates.extend(earlier.map(|earlier| (definition, earlier)));
    }
    Ok(duplicates)
}

/// Warnings about generators that ignore their seed, and about generated tests that are copies.
pub(crate) fn repeat_warnings(jury: &Jury, seed: &str, tests: &[BuiltTest]) -> Result<Vec<String>> {
    let mut warnings: Vec<_> = ignored_seeds(jury, seed).iter().map(IgnoredSeed::warning).collect();
    let mut copies = BTreeMap::<String, Vec<_>>::new();
    for (copy, earlier) in duplicate_tests(jury, tests)? {
        if let TestInput::Generated { recipe, .. } = &copy.input
            && copy.sample == earlier.sample
        {
            copies.entry(recipe.text()).or_default().push((&copy.name, &earlier.name));
        }
    }
    warnings.extend(copies.iter().map(|(recipe, copies)| {
        let ((copy, earlier), count) = (copies[0], counted(copies.len(), "duplicate test"));
        format!("`{recipe}` gives {count}: {copy} has the same input as {earlier}")
    }));
    Ok(warnings)
}
