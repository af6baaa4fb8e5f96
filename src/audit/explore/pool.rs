//! The inputs that a search has found, with their features, and the choice of the best of them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::sync::Arc;

use super::feature::{FAMILIES, Family, Feature};
use super::specimen::{RECORDS, Specimen};
use crate::random::Random;

/// After this many inputs, only those with a rare feature are kept.
const MAX_ORDINARY: usize = 30_000;
const MAX_ENTRIES: usize = 60_000;
const MAX_HOLDERS: usize = 6;

#[derive(Default)]
pub(crate) struct Pool {
    pub(crate) specimens: Vec<Arc<Specimen>>,
    /// The numbers of each specimen's features.
    features: Vec<Vec<u32>>,
    numbers: HashMap<Feature, u32>,
    known: Vec<Known>,
    by_family: [Vec<u32>; FAMILIES],
    /// For each family, the specimens that have any of its features, and how many they have in total.
    totals: [(usize, usize); FAMILIES],
    /// For each of the records, the best small specimen and the best large one, with their measures.
    records: [[Option<(usize, f64)>; RECORDS.len()]; 2],
    /// The hashes of all inputs that were tried.
    pub(super) tried: HashSet<u64>,
}

struct Known {
    family: Family,
    count: u32,
    /// A random sample of the small specimens that have it.
    holders: Vec<u32>,
}

impl Pool {
    /// Returns the number of the specimen, unless it adds too little to be kept.
    pub(super) fn add(
        &mut self,
        specimen: Specimen,
        features: &[Feature],
        random: &mut Random,
    ) -> Option<usize> {
        let is_rare = |feature: &Feature| {
            let is_plenty = matches!(feature.0, Family::ExactAnswer | Family::Path);
            !is_plenty
                && self.numbers.get(feature).is_none_or(|&number| self.known[number as usize].count < 3)
        };
        // The time and the memory of a small input are mostly noise.
        let (kinds, mut is_record) = (if specimen.is_large { RECORDS.len() } else { 2 }, false);
        for ((_, measure), best) in
            RECORDS[..kinds].iter().zip(&mut self.records[usize::from(specimen.is_large)])
        {
            let height = specimen.run.as_ref().and_then(measure);
            if let Some(height) = height.filter(|&height| best.is_none_or(|best| height > best.1)) {
                (*best, is_record) = (Some((self.specimens.len(), height)), true);
            }
        }
        let is_kept = match self.specimens.len() {
            _ if specimen.is_large || is_record => true,
            ..MAX_ORDINARY => true,
            MAX_ORDINARY..MAX_ENTRIES => features.iter().any(is_rare),
            _ => false,
        };
        is_kept.then(|| {
            self.specimens.push(Arc::new(specimen));
            self.features.push(Vec::with_capacity(features.len()));
            self.give(self.specimens.len() - 1, features, random);
            self.specimens.len() - 1
        })
    }

    /// Gives a specimen more features.
    pub(super) fn give(&mut self, specimen: usize, features: &[Feature], random: &mut Random) {
        let had = self.features[specimen].len();
        let mut has = [false; FAMILIES];
        self.features[specimen]
            .iter()
            .for_each(|&number| has[self.known[number as usize].family as usize] = true);
        for &feature in features {
            let family = feature.0;
            let number = *self.numbers.entry(feature).or_insert_with(|| {
                self.by_family[family as usize].push(self.known.len() as u32);
                self.known.push(Known { family, count: 0, holders: Vec::new() });
                self.known.len() as u32 - 1
            });
            if self.features[specimen][..had].contains(&number) {
                continue;
            }
            self.features[specimen].push(number);
            let (known, totals) = (&mut self.known[number as usize], &mut self.totals[family as usize]);
            *totals =
                (totals.0 + usize::from(!std::mem::replace(&mut has[family as usize], true)), totals.1 + 1);
            known.count += 1;
            if self.specimens[specimen].is_large {
                continue;
            } else if known.holders.len() < MAX_HOLDERS {
                known.holders.push(specimen as u32);
            } else if known.count < 200 || known.count % 16 == 0 {
                known.holders[random.index(MAX_HOLDERS)] = specimen as u32;
            }
        }
    }

    /// The best large or small specimen for each of the records, with the words for it.
    pub(crate) fn records(&self, is_large: bool) -> impl Iterator<Item = (&'static str, usize)> {
        let records = RECORDS.iter().zip(self.records[usize::from(is_large)]);
        records.filter_map(|((name, _), best)| Some((*name, best?.0)))
    }

    /// A small specimen to edit: one that has a rare feature, a rare kind of answer, or the most extreme one.
    pub(super) fn parent(&self, random: &mut Random) -> Option<usize> {
        use Family::*;
        if let Some((_, record)) = self.records(false).nth(random.index(16)) {
            return Some(record);
        }
        let families = [
            Kind,
            Kind,
            AnswerSize,
            Basic,
            BasicAndKind,
            BasicAndKind,
            FineAndKind,
            Arm,
            Arm,
            ArmAndKind,
            ArmCount,
            ArmCount,
            Distance,
            Path,
            Step,
            Boundary,
            NearMiss,
        ];
        (0..40).find_map(|_| {
            let family = *random.pick(&families);
            let (features, rounds) = (&self.by_family[family as usize], 1 + random.index(6));
            let mut any = || Some(&self.known[*features.get(random.index(features.len().max(1)))? as usize]);
            let rarest = (0..rounds)
                .filter_map(|_| any())
                .filter(|it| !it.holders.is_empty())
                .min_by_key(|it| it.count)?;
            let two =
                [*random.pick(&rarest.holders), *random.pick(&rarest.holders)].map(|holder| holder as usize);
            two.into_iter().min_by_key(|&holder| self.specimens[holder].size / 16)
        })
    }

    /// The candidates from the best on. Each is the one that adds the most to `chosen` and to those before it.
    pub(crate) fn ranked<'a>(
        &'a self,
        candidates: impl IntoIterator<Item = usize>,
        chosen: &[usize],
    ) -> impl Iterator<Item = usize> + 'a {
        // A family must not count for more only because each input has many of its features.
        let first_worth = |known: &Known| {
            let (specimens, features) = self.totals[known.family as usize];
            known.family.worth().0 / (features as f32 / specimens as f32).sqrt()
        };
        let mut worths = Vec::from_iter(self.known.iter().map(first_worth));
        let take = move |worths: &mut [f32], specimen: usize| {
            for &number in &self.features[specimen] {
                worths[number as usize] *= self.known[number as usize].family.worth().1;
            }
        };
        // The bits of positive floats are in the order of their values.
        let gain = move |worths: &[f32], specimen: usize| {
            let gain: f32 = self.features[specimen].iter().map(|&number| worths[number as usize]).sum();
            (gain.abs().to_bits(), Reverse(specimen))
        };
        chosen.iter().for_each(|&specimen| take(&mut worths, specimen));
        let excluded: HashSet<usize> = chosen.iter().copied().collect();
        let open = candidates.into_iter().filter(|specimen| !excluded.contains(specimen));
        let mut heap = BinaryHeap::from_iter(open.map(|specimen| gain(&worths, specimen)));
        // A gain only ever falls, so an old one is a bound. Far down the list, nearly the best is good enough.
        let mut taken = 0;
        std::iter::from_fn(move || {
            loop {
                let current @ (bits, Reverse(specimen)) = gain(&worths, heap.pop()?.1.0);
                let slack = if taken < 200 { 1.0 } else { 1.2 };
                if heap.peek().is_none_or(|next| f32::from_bits(bits) * slack >= f32::from_bits(next.0)) {
                    take(&mut worths, specimen);
                    taken += 1;
                    return Some(specimen);
                }
                heap.push(current);
            }
        })
    }

    /// The numbers of the specimens that are large, or of those that are not.
    pub(crate) fn of_size(&self, is_large: bool) -> impl Iterator<Item = usize> + Clone {
        (0..self.specimens.len()).filter(move |&number| self.specimens[number].is_large == is_large)
    }

    /// What the rarest of a specimen's important features says about it.
    pub(crate) fn merit(&self, specimen: usize) -> Option<&'static str> {
        let words = |known: &Known| match known.family {
            Family::Mutant => Some("a mutant of the solution fails on it"),
            Family::Arm => Some("it takes a rare branch, or makes a comparison close"),
            Family::Step | Family::Boundary => Some("it is at a boundary between answers"),
            Family::Kind => Some("that kind of answer is rare, or one step from another kind"),
            _ => None,
        };
        let known = self.features[specimen].iter().map(|&number| &self.known[number as usize]);
        let rare = known.filter(|known| {
            known.count as usize * 20 < self.specimens.len() && !self.specimens[specimen].is_large
        });
        rare.filter_map(|known| Some((known.count, words(known)?))).min().map(|(_, words)| words)
    }
}
