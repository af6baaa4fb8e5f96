//! Learns by trying them how to use the generator and the brute force that `stress` was given.

use std::time::Duration;

use super::search::{FULL_SIZE, Series};
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Jury;
use crate::problem::{GeneratorKind, Recipe};
use crate::run::{End, Job, Limits};

/// A generator may print the same small input a few times by chance.
const TRIES: u64 = 8;
/// A search gets through enough inputs if the brute force needs at most this long for each.
const QUICK: Duration = Duration::from_millis(100);
const SIZE_STEP: usize = 4;

/// The recipe with the seed as one more argument, if it gives different inputs only in that form.
pub(crate) fn seeded_recipe(jury: &Jury, recipe: &Recipe, seed: &str) -> Option<Recipe> {
    if recipe.gives_seed_to_program() || !matches!(recipe.generator, GeneratorKind::Program(_)) {
        return None;
    }
    // `None` if the generator fails.
    let varies = |recipe: &Recipe| {
        let input =
            |index| jury.generate_once(recipe.draw(seed, index, None)).and_then(|it| it.digest()).ok();
        let first = input(0)?;
        (1..TRIES)
            .map(|index| Some(input(index)? != first))
            .find(|it| *it != Some(false))
            .unwrap_or(Some(false))
    };
    let (as_written, seeded) = (varies(recipe), recipe.with_seed_argument());
    let is_better = as_written != Some(true) && varies(&seeded) > as_written;
    is_better.then_some(seeded)
}

/// The largest size of inputs from the spec that the brute force solves quickly, and without a crash.
pub(super) fn size_for_brute_force(jury: &Jury, seed: &str) -> Result<u8> {
    let Some(source) = jury.problem.reference_program() else { return Ok(FULL_SIZE) };
    if jury.problem.spec.is_none() || !jury.kind.has_output() {
        return Ok(FULL_SIZE);
    }
    let (program, series) = (jury.solution(source)?, Series::new(jury, seed, FULL_SIZE)?);
    let run = |input: &Blob, time| {
        jury.run_on(&program, input, Job::new(Limits { time, ..jury.reference_limits() }), false)
    };
    // Starting an interpreter takes time, however small the input is.
    let (mut start_up, mut best) = (None, 0);
    for size in (0..=FULL_SIZE).step_by(SIZE_STEP) {
        let inputs = series.of_size(size).filter_map(|candidate| candidate.input.ok());
        for input in inputs.filter(|input| jury.validate(input, None).is_ok()) {
            let outcome =
                run(&input, start_up.map_or(jury.reference_limits().time, |time| 2 * time + QUICK))?;
            if outcome.end != End::Exited(0) {
                return Ok(best);
            }
            start_up.get_or_insert(outcome.cpu);
        }
        best = size;
    }
    Ok(best)
}
