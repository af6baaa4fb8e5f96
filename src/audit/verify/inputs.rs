//! The tests as files: they can be made again, no two are the same, and the lock holds.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::findings::listed;
use super::{Audit, Check, Finding};
use crate::build::{LOCK_FILE, lock_differences};
use crate::error::{Fault, Result};
use crate::jury::Test;
use crate::parallel;
use crate::problem::manifest::Manifest;
use crate::problem::{DEFAULT_SEED, GeneratorKind, Recipe, TestInput};
use crate::text::counted;

/// A recipe with few possible inputs may well give the same one for two seeds.
const OTHER_SEEDS: [&str; 6] = ["1", "2", "3", "4", "5", "6"];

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
    let plans = audit.jury.problem.tests.iter().zip(&audit.tests);
    let generated: Vec<_> = plans
        .filter_map(|(plan, test)| match &plan.input {
            TestInput::Generated { recipe, index } => Some(Generated { recipe, index: *index, test }),
            TestInput::Stored { .. } => None,
        })
        .collect();
    if generated.is_empty() {
        return Ok(Check::skipped("every test is a stored file"));
    }
    // A generator that seeds itself from the clock repeats until the next second.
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
        "{} of {} repeat for one seed, and {} differ for another",
        generated.len() - count(Behaviour::Unrepeatable),
        counted(generated.len(), "test"),
        count(Behaviour::FollowsSeed)
    );
    Ok(Check::made(summary).with(by_generator.iter().filter_map(|(name, uses)| fault_of(name, uses))))
}

fn may_read_clock(recipe: &Recipe) -> bool {
    let GeneratorKind::Program(source) = &recipe.generator else { return false };
    source.content.text().is_ok_and(|text| text.to_lowercase().contains("time"))
}

/// Whether it is a program that is told the seed.
fn is_given_seed(recipe: &Recipe) -> bool {
    matches!(recipe.generator, GeneratorKind::Program(_))
        && recipe.arguments().iter().any(|word| word.contains("{seed}"))
}

fn behaviour(audit: &Audit, &Generated { recipe, index, test }: &Generated) -> Result<Behaviour> {
    let built = test.input.digest()?;
    let differs = |seed: &str| -> Result<bool> {
        let again = audit.jury.generate(recipe, recipe.seed(seed, index), test.group).map_err(|error| {
            let fault = if matches!(recipe.generator, GeneratorKind::Program(_)) {
                error.fault()
            } else {
                Fault::Problem
            };
            error.blame(fault).note(format!("while generating {} with --seed {seed}", test.name))
        })?;
        Ok(again.digest()? != built)
    };
    if differs(DEFAULT_SEED)? {
        return Ok(Behaviour::Unrepeatable);
    }
    let seeds = match recipe.generator {
        _ if is_given_seed(recipe) => &OTHER_SEEDS[..],
        GeneratorKind::Program(_) => &[],
        _ => &OTHER_SEEDS[..1],
    };
    for seed in seeds {
        if differs(seed)? {
            return Ok(Behaviour::FollowsSeed);
        }
    }
    Ok(Behaviour::Fixed)
}

/// One recipe may pin every value, so a generator ignores the seed only if all its recipes do.
fn fault_of(generator: &str, uses: &[(&Generated, Behaviour)]) -> Option<Finding> {
    let unrepeatable = uses.iter().filter(|(_, behaviour)| *behaviour == Behaviour::Unrepeatable);
    let unrepeatable: Vec<String> = unrepeatable.map(|(one, _)| one.test.name.clone()).collect();
    if !unrepeatable.is_empty() {
        return Some(Finding::error(
            "generator-unrepeatable",
            listed(&format!("{generator} prints other bytes when it is run again"), &unrepeatable),
            "pass it {seed} and draw from that alone, not from the clock, addresses or the order of a hash table",
        ));
    }
    let ignores_seed = uses.iter().any(|(one, _)| is_given_seed(one.recipe))
        && uses.iter().all(|(_, behaviour)| *behaviour == Behaviour::Fixed);
    ignores_seed.then(|| {
        Finding::warning(
            "generator-ignores-seed",
            format!("{generator} is given {{seed}}, but prints the same for {} others", OTHER_SEEDS.len()),
            "seed its random source with that argument, or drop {seed} if the tests are meant to be fixed",
        )
    })
}

/// Groups may share a test, since each must stand on its own.
pub(super) fn duplicates(audit: &Audit) -> Result<Check> {
    let (mut seen, mut twins, mut samples) = (HashMap::new(), Vec::new(), Vec::new());
    for (plan, test) in audit.jury.problem.tests.iter().zip(&audit.tests) {
        // An interactor may keep its secret in the answer file.
        let secret = (!audit.jury.kind.has_output()).then(|| test.answer.digest()).transpose()?;
        if let Some(earlier) = seen.insert((test.group, test.input.digest()?, secret), plan) {
            let list = if earlier.sample == plan.sample { &mut twins } else { &mut samples };
            list.push(format!("{} is {} again", plan.name, earlier.name));
        }
    }
    let mut check = Check::made(match twins.len() {
        0 => "none".to_owned(),
        twins => counted(twins, "test"),
    });
    check.notes = samples;
    Ok(check.with((!twins.is_empty()).then(|| {
        Finding::error(
            "duplicate-tests",
            listed("some tests have the same input", &twins),
            "remove the copies, lower `count`, or give the generator {seed} and room to vary",
        )
    })))
}

pub(super) fn lock(audit: &Audit) -> Result<Check> {
    let problem = audit.jury.problem;
    let update = format!("`{} --update-lock`", problem.command("build"));
    Ok(match lock_differences(problem, &Manifest::new(problem, DEFAULT_SEED, &audit.built)?)? {
        None if problem.recipes().next().is_none() => Check::skipped(format!("there is no {LOCK_FILE}")),
        None => Check::skipped(format!("there is no {LOCK_FILE}; {update} writes it")),
        Some(differences) if differences.is_empty() => Check::made(format!("the tests match {LOCK_FILE}")),
        Some(differences) => {
            Check::made(format!("differs in {}", counted(differences.len(), "file"))).with([Finding::error(
                "lock-differs",
                listed(&format!("the tests are not those of {LOCK_FILE}"), &differences),
                format!("if that is meant, run {update}"),
            )])
        }
    })
}
