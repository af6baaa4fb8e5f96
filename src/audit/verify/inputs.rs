//! Checks that the tests can be generated again, that no two are the same, and that they match the lock.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Audit, Check, Finding};
use crate::build::{IgnoredSeed, LOCK_FILE, duplicate_tests, ignored_seeds, lock_differences};
use crate::error::{Error, Result};
use crate::jury::Test;
use crate::parallel;
use crate::problem::manifest::Manifest;
use crate::problem::{DEFAULT_SEED, GeneratorKind, Recipe, TestInput};
use crate::text::counted;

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
            TestInput::Stored { .. } | TestInput::Inline(_) => None,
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
    let ignored = ignored_seeds(audit.jury, audit.seed);
    let findings = by_generator.iter().filter_map(|(name, uses)| generator_finding(name, uses, &ignored));
    Ok(Check::new(summary).with(findings))
}

fn may_read_clock(recipe: &Recipe) -> bool {
    recipe
        .programs()
        .any(|source| source.content.text().is_ok_and(|text| text.to_lowercase().contains("time")))
}

fn behaviour(audit: &Audit, &Generated { recipe, index, test }: &Generated) -> Result<Behaviour> {
    let built = test.input.digest()?;
    let differs = |seed: &str| -> Result<bool> {
        let draw = recipe.draw(seed, index, test.group).with_options(&test.options).of_problem();
        let noted = |error: Error| error.note(format!("while generating {} with --seed {seed}", test.name));
        let again = audit.jury.generate(draw).map_err(noted)?;
        Ok(again.digest()? != built)
    };
    if differs(audit.seed)? {
        return Ok(Behaviour::Unrepeatable);
    }
    let is_seeded = recipe.gives_seed_to_program() || !matches!(recipe.generator, GeneratorKind::Program(_));
    let follows_seed = is_seeded && differs(if audit.seed == "1" { "2" } else { "1" })?;
    Ok(if follows_seed { Behaviour::FollowsSeed } else { Behaviour::Fixed })
}

fn generator_finding(
    generator: &str,
    uses: &[(&Generated, Behaviour)],
    ignored: &[IgnoredSeed],
) -> Option<Finding> {
    let unrepeatable = uses.iter().filter(|(_, behaviour)| *behaviour == Behaviour::Unrepeatable);
    let unrepeatable: Vec<String> = unrepeatable.map(|(one, _)| one.test.name.clone()).collect();
    if !unrepeatable.is_empty() {
        let message = format!("{generator} prints a different input when it is run again for these tests");
        return Finding::error("generator-unrepeatable", message)
            .remedy("pass it {seed} and use only that for randomness, not the clock, memory addresses or the order of a hash table")
            .listing(&unrepeatable);
    }
    let ignored = ignored.iter().find(|ignored| ignored.generator == generator)?;
    Some(Finding::warning("generator-ignores-seed", ignored.message()).remedy(IgnoredSeed::REMEDY))
}

pub(super) fn duplicates(audit: &Audit) -> Result<Check> {
    let (mut copies, mut notes) = (Vec::new(), Vec::new());
    for (copy, earlier) in duplicate_tests(audit.jury, &audit.built)? {
        let list = if earlier.sample == copy.sample { &mut copies } else { &mut notes };
        list.push(format!("{} is the same as {}", copy.name, earlier.name));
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
        Some(_) if problem.folder.path().is_none() && problem.seed != DEFAULT_SEED => Check::skipped(
            format!("the {LOCK_FILE} of a built-in problem does not record the contest's seed"),
        ),
        Some(differences) if differences.is_empty() => Check::new(format!("the tests match {LOCK_FILE}")),
        Some(differences) => {
            let finding = Finding::error("lock-differs", format!("the tests do not match {LOCK_FILE}"))
                .remedy(format!("if you intended this change, run {update}"))
                .listing(&differences);
            Check::new(format!("{LOCK_FILE} differs in {}", counted(differences.len(), "file"))).with(finding)
        }
    })
}
