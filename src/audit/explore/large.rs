//! The search among large inputs, on which the reference solution runs as it is.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::enlarge::Large;
use super::entry::Run;
use super::feature::{self, Feature, FeatureFamily};
use super::{Explorer, PoolEntry};
use crate::audit::answer::Answer;
use crate::error::Result;
use crate::files::Blob;
use crate::parallel;
use crate::problem::Reference;
use crate::run::{End, Job};
use crate::spec::PresetList;

/// So many recipes are generated at a time.
const BATCH: usize = 8;
const MAX_KEPT_OUTPUT: usize = 256 << 10;
/// Far more than a plan has room for.
const MAX_LARGE: usize = 400;
/// The search ends early after this many attempts in a row that give nothing new.
const MAX_FAILED_TRIES: usize = 300;

impl Explorer<'_> {
    /// Adds the large recipes that any problem needs, until there are `count` of them. It takes the same steps
    /// for the same seed.
    pub(crate) fn add_large_recipes(&self, count: usize) -> Result<()> {
        let (random, jobs) = (&mut self.random(), parallel::default_jobs());
        let is_stuck = self.is_stuck();
        while !is_stuck() && !self.notes().recipes.is_empty() && self.needed.load(Ordering::Relaxed) < count {
            let missing = self.needed.load(Ordering::Relaxed)..count;
            let next = Vec::from_iter(missing.take(BATCH).filter_map(|_| self.next_recipe()));
            let make = |(presets, seed, rank): &(PresetList, String, usize)| {
                let large = self.generated(presets.clone(), seed, "", Some(*rank))?;
                large.map_or(Ok(None), |large| self.examine(large))
            };
            for (entry, features) in parallel::try_map(jobs, &next, make)?.into_iter().flatten() {
                self.pool().add(entry, &features, random);
            }
        }
        Ok(())
    }

    fn next_recipe(&self) -> Option<(PresetList, String, usize)> {
        let recipes = &mut self.notes().recipes;
        let presets = recipes.pop()?;
        Some((presets, self.fixed_seed(recipes.len()), self.recipe_count - recipes.len()))
    }

    /// Runs the reference solution on new large inputs until `is_late`.
    pub(crate) fn search_large(&self, is_late: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let turns = AtomicUsize::new(0);
        self.on_all_cores(|random| {
            let mut failed_tries = 0;
            while self.probe.is_some()
                && !is_late()
                && failed_tries < MAX_FAILED_TRIES
                && self.pool().of_size(true).count() < MAX_LARGE
            {
                let large = match turns.fetch_add(1, Ordering::Relaxed) % 8 {
                    0 | 2 | 4 | 6 if let Some((presets, seed, rank)) = self.next_recipe() => {
                        self.generated(presets, &seed, "", Some(rank))?
                    }
                    0 | 1 | 5 => self.grown(random)?,
                    2 | 3 => {
                        self.slow(random).map_or_else(|| self.scaled_up(random), |slow| Ok(Some(slow)))?
                    }
                    6 | 7 if let Some(edited) = self.edited_slow(random)? => Some(edited),
                    4 => self.own_recipe(random)?,
                    _ => self.climbed(random)?,
                };
                failed_tries = if large.is_some() { 0 } else { failed_tries + 1 };
                if let Some((entry, features)) = large.map_or(Ok(None), |large| self.examine(large))? {
                    self.pool().add(entry, &features, random);
                }
            }
            Ok(())
        })
    }

    /// Runs the reference solution as it is, and under the problem's own limits.
    fn examine(&self, large: Large) -> Result<Option<(PoolEntry, Vec<Feature>)>> {
        let Large { input, sketch, origin, presets, made_by, rank } = large;
        let (mut features, size) = (feature::of_input(&sketch.properties()), input.len());
        self.needed.fetch_add(usize::from(rank.is_some()), Ordering::Relaxed);
        features.extend(
            presets
                .iter()
                .flat_map(|it| self.vocabulary.shapes_in(it))
                .map(|shape| Feature::new(FeatureFamily::Shape, shape)),
        );
        let mut run = None;
        if let Some(probe) = self.probe {
            self.runs.fetch_add(1, Ordering::Relaxed);
            let (output, time, memory) = match &self.jury.problem.reference {
                Some(Reference::Program(source)) => {
                    let job = Job::new(self.jury.problem.limits_of_group(self.scope.group));
                    let program = self.jury.solution(source)?;
                    let outcome = self.jury.run_on(&program, &Blob::new(input), job, false)?;
                    if outcome.end != End::Exited(0) {
                        self.suspect(origin);
                        return Ok(None);
                    }
                    (outcome.stdout, outcome.cpu, outcome.memory)
                }
                _ => (self.jury.solve(&Blob::new(input))?, Default::default(), 0),
            };
            let (output, compared) = (output.bytes()?, Vec::new());
            let answer = Answer::of(&output, probe.text());
            feature::add_run(&mut features, &sketch, &output, &answer, &[]);
            let output = if output.len() <= MAX_KEPT_OUTPUT { output.into_owned() } else { Vec::new() };
            run = Some(Run { output, answer, time, memory, compared });
        }
        let features = features.into_iter().map(Feature::at_full_size).collect();
        Ok(Some((PoolEntry { origin, presets, rank, made_by, size, is_large: true, run }, features)))
    }
}
