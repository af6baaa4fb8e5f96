//! The ways to make a large input: from a recipe, by growing a small input, and by changing the best large ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::entry::{RECORDS, Run};
use super::small::Candidate;
use super::{Explorer, MAX_SMALL, Origin, PoolEntry, any_seed};
use crate::audit::answer::Answer;
use crate::error::Result;
use crate::problem::{GeneratorKind, Recipe};
use crate::random::Random;
use crate::spec::PresetList;
use crate::spec::sketch::{EDITS, FROM_ANSWER, Growth, Hints, Sketch, TO_THE_LIMITS};

const MAX_BYTES: usize = 128 << 20;
const MAX_GROWN_VALUES: usize = 4_000_000;

/// A valid large input that is new.
pub(super) struct Large {
    pub(super) input: Vec<u8>,
    pub(super) sketch: Sketch,
    pub(super) origin: Origin,
    pub(super) presets: Option<PresetList>,
    pub(super) made_by: String,
    pub(super) rank: Option<usize>,
}

impl Large {
    fn of(Candidate { input, sketch, made_by, .. }: Candidate) -> Self {
        Self {
            origin: Origin::Text(input.clone()),
            input,
            sketch,
            presets: None,
            made_by: made_by.to_owned(),
            rank: None,
        }
    }
}

impl Explorer<'_> {
    fn large(&self, input: Vec<u8>, origin: Origin, made_by: String) -> Result<Option<Large>> {
        let sketch =
            if input.len() > MAX_SMALL && self.is_new(&input) { self.validated(&input)? } else { None };
        Ok(sketch.map(|sketch| Large { input, sketch, origin, presets: None, made_by, rank: None }))
    }

    pub(super) fn generated(
        &self,
        presets: PresetList,
        seed: &str,
        purpose: &str,
        rank: Option<usize>,
    ) -> Result<Option<Large>> {
        let Some((recipe, input)) = self.sample(&presets, seed, MAX_BYTES) else { return Ok(None) };
        let made_by = match self.vocabulary.shapes_in(&presets).filter(|shape| shape.0 != "uniform").last() {
            _ if !purpose.is_empty() => purpose.to_owned(),
            Some((_, mistake)) => format!("a shape against this mistake: {mistake}"),
            None => "sizes and values at their bounds".to_owned(),
        };
        let large = self.large(input, Origin::Recipe(Box::new(recipe)), made_by)?;
        Ok(large.map(|large| Large { presets: Some(presets), rank, ..large }))
    }

    /// A small entry whose kind of answer is rare among the large ones.
    fn promising(
        &self,
        random: &mut Random,
        is_usable: impl Fn(&PoolEntry) -> bool,
    ) -> Option<Arc<PoolEntry>> {
        let pool = self.pool();
        let mut counts = BTreeMap::<_, usize>::new();
        pool.of_size(true).for_each(|large| *counts.entry(pool.entries[large].kind()).or_default() += 1);
        let rounds = *random.pick(&[1, 8, 30]);
        let any = |_| Some(&pool.entries[pool.parent(random)?]).filter(|entry| is_usable(entry));
        (0..100).filter_map(any).take(rounds).min_by_key(|it| counts.get(&it.kind())).cloned()
    }

    pub(super) fn scaled_up(&self, random: &mut Random) -> Result<Option<Large>> {
        let small = self.promising(random, |entry| entry.presets.is_some());
        let Some(presets) = small.as_ref().and_then(|small| small.presets.as_ref()) else { return Ok(None) };
        self.generated(
            self.vocabulary.scaled_up(presets),
            &any_seed(random),
            "a small recipe at full size",
            None,
        )
    }

    /// Grows a small input to full size. Trials at a size that is still cheap find a way that keeps its kind of
    /// answer, and that makes the answer large.
    pub(super) fn grown(&self, random: &mut Random) -> Result<Option<Large>> {
        let is_short = |entry: &PoolEntry| entry.size < 200;
        let (Some(probe), Some(first)) = (self.probe, self.promising(random, is_short)) else {
            return Ok(None);
        };
        let mut trials = Vec::new();
        for _ in 0..6 {
            let small = self
                .promising(random, |it| is_short(it) && it.kind() == first.kind())
                .unwrap_or(first.clone());
            let original = self.outline.read(small.text().unwrap_or_default())?;
            for _ in 0..6 {
                let (mut sketch, growth, keeps_ratios) =
                    (original.clone(), Growth::any(random), random.chance(1, 2));
                for _ in 0..random.index(4) {
                    random.pick(&TO_THE_LIMITS).apply(&mut sketch, &original, Hints::default(), random);
                }
                let medium = sketch.grown(growth, 1, 60, keeps_ratios).and_then(|it| it.write(MAX_SMALL));
                let medium = medium.filter(|input| self.validated(input).is_ok_and(|it| it.is_some()));
                trials.extend(medium.map(|input| (input, sketch, growth, keeps_ratios)));
            }
        }
        let seen = self.observe(probe, &Vec::from_iter(trials.iter().map(|trial| &trial.0[..])))?;
        let answers = seen.iter().map(|observation| Answer::of(&observation.output, probe.text()));
        let size = |answer: &Answer| answer.extremes.map_or(0.0, |(least, most)| most.max(-least));
        let kept = trials.iter().zip(answers).filter(|(_, answer)| Some(&*answer.kind) == first.kind());
        let best = kept
            .take(*random.pick(&[1, usize::MAX, usize::MAX]))
            .max_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        let Some(((_, sketch, growth, keeps_ratios), _)) = best else { return Ok(None) };
        // The spec may limit a product or a sum of the sizes.
        for divisor in [1, 2, 10, 100, 500] {
            let mut grown = sketch.grown(*growth, divisor, usize::MAX, *keeps_ratios);
            if let Some(grown) = grown.as_mut().filter(|_| random.chance(1, 4)) {
                EDITS
                    .iter()
                    .filter(|edit| edit.is_step)
                    .nth(random.index(6))
                    .map(|edit| edit.apply(grown, sketch, Hints::default(), random));
            }
            let input = grown
                .and_then(|it| it.write(MAX_GROWN_VALUES))
                .filter(|input| self.spec.validate(&input[..], None).is_ok());
            let Some(input) = input else { continue };
            let Some(origin) = Origin::of(&input) else { break };
            return self.large(input, origin, "a small input that was grown".to_owned());
        }
        Ok(None)
    }

    pub(super) fn slow(&self, random: &mut Random) -> Option<Large> {
        let slow = &mut self.notes().slow;
        (!slow.is_empty()).then(|| Large::of(slow.swap_remove(random.index(slow.len()))))
    }

    /// Edits an input that is short, but takes long to solve.
    pub(super) fn edited_slow(&self, random: &mut Random) -> Result<Option<Large>> {
        let pool = self.pool();
        let short = Vec::from_iter(
            pool.of_size(true).map(|it| Arc::clone(&pool.entries[it])).filter(|it| it.text().is_some()),
        );
        drop(pool);
        for _ in 0..short.len().min(1) * 30 {
            let parent = random.pick(&short);
            let mut sketch = self.outline.read(parent.text().unwrap_or_default())?;
            let hints = Hints {
                answer: parent.run.as_ref().map_or(&[], |run| &run.answer.numbers),
                ..Hints::default()
            };
            let edit = if random.chance(1, 3) { &FROM_ANSWER } else { random.pick(EDITS) };
            let input = edit
                .apply(&mut sketch, &self.outline.read(parent.text().unwrap_or_default())?, hints, random)
                .then(|| sketch.write(MAX_SMALL));
            if let Some(candidate) =
                input.flatten().map_or(Ok(None), |input| self.candidate(input, edit.name))?
            {
                return Ok(Some(Large::of(candidate)));
            }
        }
        Ok(None)
    }

    /// Recipes that are like this one: with another seed, and with one preset changed.
    pub(crate) fn similar_to(&self, recipe: &Recipe, count: usize) -> Vec<Origin> {
        let (pool, random) = (self.pool(), &mut self.random());
        let has_recipe =
            |it: &&Arc<PoolEntry>| matches!(&it.origin, Origin::Recipe(own) if own.text() == recipe.text());
        let presets = pool.entries.iter().find(has_recipe).and_then(|entry| entry.presets.as_ref());
        let similar = |turn| {
            let varied = presets.filter(|_| turn > 0).map(|it| self.vocabulary.varied(it, random));
            let varied = varied.map(|presets| Recipe::spec(presets.words()));
            Origin::Recipe(Box::new(varied.as_ref().unwrap_or(recipe).seeded(any_seed(random))))
        };
        (0..count).map(similar).collect()
    }

    /// One of the problem's own generators with a new seed.
    pub(super) fn own_recipe(&self, random: &mut Random) -> Result<Option<Large>> {
        let recipes = self.jury.problem.recipes().filter(|(recipe, group)| {
            let is_seeded =
                !matches!(recipe.generator, GeneratorKind::Program(_)) || recipe.gives_seed_to_program();
            is_seeded && *group == self.scope.group
        });
        let recipes = Vec::from_iter(recipes);
        let Some((recipe, _)) = recipes.get(random.index(recipes.len().max(1))) else {
            return self.climbed(random);
        };
        let origin = Origin::Recipe(Box::new(recipe.seeded(any_seed(random))));
        let input = self.input_of(&origin, "")?.bytes()?.into_owned();
        if input.len() <= MAX_SMALL {
            let candidate = self.candidate(input, "one of the problem's own recipes")?;
            self.notes().waiting.extend(candidate);
            return Ok(None);
        }
        self.large(input, origin, "one of the problem's own recipes".to_owned())
    }

    /// Changes one preset of a recipe that holds a record, or whose kind of answer is rare.
    pub(super) fn climbed(&self, random: &mut Random) -> Result<Option<Large>> {
        let pool = self.pool();
        let recipes =
            Vec::from_iter(pool.of_size(true).map(|it| &pool.entries[it]).filter(|it| it.presets.is_some()));
        let rarity = |run: &Run| {
            -(recipes.iter().filter(|other| other.kind() == Some(&run.answer.kind)).count() as f64)
        };
        let record = RECORDS.get(random.index(RECORDS.len() + 3));
        let height = |entry: &PoolEntry| {
            entry.run.as_ref().and_then(|run| record.map_or(Some(rarity(run)), |record| record.1(run)))
        };
        let rounds = if record.is_some() { recipes.len() } else { recipes.len().min(6) };
        let best = (0..rounds)
            .map(|_| *random.pick(&recipes))
            .max_by(|a, b| height(a).partial_cmp(&height(b)).unwrap_or(std::cmp::Ordering::Equal));
        let Some(PoolEntry { origin: Origin::Recipe(recipe), presets: Some(presets), .. }) =
            best.map(|best| &**best)
        else {
            return Ok(None);
        };
        let (presets, seed) =
            (self.vocabulary.varied(presets, random), recipe.seed.clone().unwrap_or_default());
        drop(pool);
        self.generated(presets, &seed, "a large recipe with one preset changed", None)
    }
}
