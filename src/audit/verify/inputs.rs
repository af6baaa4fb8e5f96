//! Checks that the tests can be generated again, that no two are the same, and that they match the lock.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::{Audit, Check, Finding};
use crate::build::{LOCK_FILE, lock_differences};
use crate::error::{Fault, Result};
use crate::jury::Test;
use crate::parallel;
use crate::problem::manifest::Manifest;
use crate::problem::{GeneratorKind, Recipe, TestInput};
use crate::text::counted;

/// A recipe with few possible inputs may give the same one for two seeds.
const OTHER_SEEDS: usize = 6;

struct Generated<'a> {
    recipe: &'a Recipe,
    index: u64,
    test: &'a Test,
}

#[derive(Clone, Copy, PartialEq)]
enum Behaviour {
    Unrepeatable,
    FollowsSeed,
    Fixed,
}

pub(super) fn generators(audit: &Audit) -> Result<Check> {
    let definitions = audit.jury.problem.tests.iter().zip(&audit.tests);
    let generated: Vec<_> = definitions
        .filter_map(|(definition, test)| match &definition.input {
            TestInput::Generated { recipe, index } => Some(Generated { recipe, index: *index, test }),
            TestInput::Stored { .. } => None,
        })
        .collect();
    if generated.is_empty() {
        return Ok(Check::skipped("no test is generated; all are stored files"));
    }
    // A generator that takes its seed from the clock prints the same input until the next second.
    if generated.iter().any(|one| may_read_clock(one.recipe)) {
        std::thread::sleep(Duration::from_secs(1).saturating_sub(audit.built_at.elapsed()));
    }
    let behaviours = parallel::try_map(parallel::default_jobs(), &generated, |one| behaviour(audit, one))?;
    let mut by_generator = BTreeMap::<&str, Vec<_>>::new();
    for (one, &behaviour) in generated.iter().zip(&behaviours) {
        by_generator.entry(one.recipe.family()).or_default().push((one, behaviour));
    }
    let count = |wanted| behaviours.iter().filter(|&&behaviour| behaviour == wanted).count();
    let summary = format!(
        "a second run gives the same input for {} of {}; another seed changes {} of them",
        generated.len() - count(Behaviour::Unrepeatable),
        counted(generated.len(), "generated test"),
        count(Behaviour::FollowsSeed)
    );
    Ok(Check::new(summary).with(by_generator.iter().filter_map(|(name, uses)| generator_finding(name, uses))))
}

fn may_read_clock(recipe: &Recipe) -> bool {
    let GeneratorKind::Program(source) = &recipe.generator else { return false };
    source.content.text().is_ok_and(|text| text.to_lowercase().contains("time"))
}

/// Whether the generator is a program that receives the seed as an argument.
fn is_given_seed(recipe: &Recipe) -> bool {
    matches!(recipe.generator, GeneratorKind::Program(_))
        && recipe.arguments().iter().any(|word| word.contains("{seed}"))
}

fn behaviour(audit: &Audit, &Generated { recipe, index, test }: &Generated) -> Result<Behaviour> {
    let built = test.input.digest()?;
    let differs = |seed: &str| -> Result<bool> {
        let again = audit.jury.generate(recipe, recipe.seed(seed, index), test.group).map_err(|error| {
            let is_program = matches!(recipe.generator, GeneratorKind::Program(_));
            let fault = if is_program { error.fault() } else { Fault::Problem };
            error.with_fault(fault).note(format!("while generating {} with --seed {seed}", test.name))
        })?;
        Ok(again.digest()? != built)
    };
    if differs(audit.seed)? {
        return Ok(Behaviour::Unrepeatable);
    }
    let tries = match recipe.generator {
        _ if is_given_seed(recipe) => OTHER_SEEDS,
        GeneratorKind::Program(_) => 0,
        _ => 1,
    };
    for seed in (1..).map(|number: u32| number.to_string()).filter(|seed| seed != audit.seed).take(tries) {
        if differs(&seed)? {
            return Ok(Behaviour::FollowsSeed);
        }
    }
    Ok(Behaviour::Fixed)
}

/// One recipe may fix every value, so a generator ignores the seed only if all of its recipes do.
fn generator_finding(generator: &str, uses: &[(&Generated, Behaviour)]) -> Option<Finding> {
    let unrepeatable = uses.iter().filter(|(_, behaviour)| *behaviour == Behaviour::Unrepeatable);
    let unrepeatable: Vec<String> = unrepeatable.map(|(one, _)| one.test.name.clone()).collect();
    if !unrepeatable.is_empty() {
        let message = format!("{generator} prints a different input when it is run again for these tests");
        return Finding::error("generator-unrepeatable", message)
            .remedy("pass it {seed} and use only that for randomness, not the clock, memory addresses or the order of a hash table")
            .listing(&unrepeatable);
    }
    let ignores_seed = uses.iter().any(|(one, _)| is_given_seed(one.recipe))
        && uses.iter().all(|(_, behaviour)| *behaviour == Behaviour::Fixed);
    let message = format!("{generator} receives {{seed}}, but prints the same input for six other seeds");
    let remedy = "seed its random numbers with that argument, or remove {seed} if the tests are constant";
    ignores_seed.then(|| Finding::warning("generator-ignores-seed", message).remedy(remedy))
}

/// Two groups may contain the same test, because each group is scored separately.
pub(super) fn duplicates(audit: &Audit) -> Result<Check> {
    let (mut seen, mut copies, mut notes) = (HashMap::new(), Vec::new(), Vec::new());
    for (definition, test) in audit.jury.problem.tests.iter().zip(&audit.tests) {
        // An interactor may keep its secret in the answer file.
        let secret = (!audit.jury.kind.has_output()).then(|| test.answer.digest()).transpose()?;
        if let Some(earlier) = seen.insert((test.group, test.input.digest()?, secret), definition) {
            let list = if earlier.sample == definition.sample { &mut copies } else { &mut notes };
            list.push(format!("{} is the same as {}", definition.name, earlier.name));
        }
    }
    let finding = Finding::error("duplicate-tests", "some tests have the same input")
        .remedy("remove the copies, lower `count`, or give the generator {seed} and wider ranges")
        .listing(&copies);
    let summary = format!("found {}", counted(copies.len(), "duplicate test"));
    Ok(Check { summary, notes, ..Check::default() }.with(finding))
}

pub(super) fn lock(audit: &Audit) -> Result<Check> {
    let problem = audit.jury.problem;
    let update = format!("`{} --update-lock`", problem.command("build"));
    Ok(match lock_differences(problem, &Manifest::new(problem, audit.seed, &audit.built)?)? {
        None if problem.recipes().next().is_none() => Check::skipped(format!("there is no {LOCK_FILE}")),
        None => Check::skipped(format!("there is no {LOCK_FILE}; run {update} to write it")),
        Some(_) if audit.seed != problem.seed && problem.recipes().next().is_some() => {
            Check::skipped(format!("{LOCK_FILE} records only the tests of the problem's own seed"))
        }
        Some(differences) if differences.is_empty() => Check::new(format!("the tests match {LOCK_FILE}")),
        Some(differences) => {
            let finding = Finding::error("lock-differs", format!("the tests do not match {LOCK_FILE}"))
                .remedy(format!("if you intended this change, run {update}"))
                .listing(&differences);
            Check::new(format!("{LOCK_FILE} differs in {}", counted(differences.len(), "file"))).with(finding)
        }
    })
}
