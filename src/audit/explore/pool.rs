//! The inputs that a search has found, with their features, and the choice of the best of them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::sync::Arc;

use super::entry::{PoolEntry, RECORDS};
use super::feature::{FAMILIES, Feature, FeatureFamily};
use crate::random::Random;

/// After this many inputs, only those with a rare feature are kept.
const MAX_ORDINARY: usize = 30_000;
const MAX_ENTRIES: usize = 60_000;
const MAX_HOLDERS: usize = 6;

#[derive(Default)]
pub(crate) struct Pool {
    pub(crate) entries: Vec<Arc<PoolEntry>>,
    /// The numbers of each entry's features.
    features: Vec<Vec<u32>>,
    numbers: HashMap<Feature, u32>,
    known: Vec<KnownFeature>,
    by_family: [Vec<u32>; FAMILIES],
    /// For each family, the entries that have any of its features, and how many they have in total.
    totals: [(usize, usize); FAMILIES],
    /// For each of the records, the best small entry and the best large one, with their measures.
    records: [[Option<(usize, f64)>; RECORDS.len()]; 2],
    /// The hashes of all inputs that were tried.
    pub(super) tried: HashSet<u64>,
}

struct KnownFeature {
    family: FeatureFamily,
    count: u32,
    /// A random sample of the small entries that have it.
    holders: Vec<u32>,
}

impl Pool {
    /// Returns the number of the entry, unless it adds too little to be kept.
    pub(super) fn add(
        &mut self,
        entry: PoolEntry,
        features: &[Feature],
        random: &mut Random,
    ) -> Option<usize> {
        let is_rare = |feature: &Feature| {
            let is_plenty = matches!(feature.0, FeatureFamily::ExactAnswer | FeatureFamily::Path);
            !is_plenty
                && self.numbers.get(feature).is_none_or(|&number| self.known[number as usize].count < 3)
        };
        // The time and the memory of a small input are mostly noise.
        let (kinds, mut is_record) = (if entry.is_large { RECORDS.len() } else { 2 }, false);
        for ((_, measure), best) in
            RECORDS[..kinds].iter().zip(&mut self.records[usize::from(entry.is_large)])
        {
            let height = entry.run.as_ref().and_then(measure);
            if let Some(height) = height.filter(|&height| best.is_none_or(|best| height > best.1)) {
                (*best, is_record) = (Some((self.entries.len(), height)), true);
            }
        }
        let is_kept = match self.entries.len() {
            _ if entry.is_large || is_record => true,
            ..MAX_ORDINARY => true,
            MAX_ORDINARY..MAX_ENTRIES => features.iter().any(is_rare),
            _ => false,
        };
        is_kept.then(|| {
            self.entries.push(Arc::new(entry));
            self.features.push(Vec::with_capacity(features.len()));
            self.give(self.entries.len() - 1, features, random);
            self.entries.len() - 1
        })
    }

    /// Gives an entry more features.
    pub(super) fn give(&mut self, entry: usize, features: &[Feature], random: &mut Random) {
        let had = self.features[entry].len();
        let mut has = [false; FAMILIES];
        self.features[entry]
            .iter()
            .for_each(|&number| has[self.known[number as usize].family as usize] = true);
        for &feature in features {
            let family = feature.0;
            let number = *self.numbers.entry(feature).or_insert_with(|| {
                self.by_family[family as usize].push(self.known.len() as u32);
                self.known.push(KnownFeature { family, count: 0, holders: Vec::new() });
                self.known.len() as u32 - 1
            });
            if self.features[entry][..had].contains(&number) {
                continue;
            }
            self.features[entry].push(number);
            let (known, totals) = (&mut self.known[number as usize], &mut self.totals[family as usize]);
            *totals =
                (totals.0 + usize::from(!std::mem::replace(&mut has[family as usize], true)), totals.1 + 1);
            known.count += 1;
            if self.entries[entry].is_large {
                continue;
            } else if known.holders.len() < MAX_HOLDERS {
                known.holders.push(entry as u32);
            } else if known.count < 200 || known.count % 16 == 0 {
                known.holders[random.index(MAX_HOLDERS)] = entry as u32;
            }
        }
    }

    /// The best large or small entry for each of the records, with the words for it.
    pub(crate) fn records(&self, is_large: bool) -> impl Iterator<Item = (&'static str, usize)> {
        let records = RECORDS.iter().zip(self.records[usize::from(is_large)]);
        records.filter_map(|((name, _), best)| Some((*name, best?.0)))
    }

    /// A small entry to edit: one that has a rare feature, a rare kind of answer, or the most extreme one.
    pub(super) fn parent(&self, random: &mut Random) -> Option<usize> {
        use FeatureFamily::*;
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
            two.into_iter().min_by_key(|&holder| self.entries[holder].size / 16)
        })
    }

    /// The candidates from the best on. Each is the one that adds the most to `chosen` and to those before it.
    pub(crate) fn ranked<'a>(
        &'a self,
        candidates: impl IntoIterator<Item = usize>,
        chosen: &[usize],
    ) -> impl Iterator<Item = usize> + 'a {
        // A family must not count for more only because each input has many of its features.
        let first_worth = |known: &KnownFeature| {
            let (entries, features) = self.totals[known.family as usize];
            known.family.worth().0 / (features as f32 / entries as f32).sqrt()
        };
        let mut worths = Vec::from_iter(self.known.iter().map(first_worth));
        let take = move |worths: &mut [f32], entry: usize| {
            for &number in &self.features[entry] {
                worths[number as usize] *= self.known[number as usize].family.worth().1;
            }
        };
        // The bits of positive floats are in the order of their values.
        let gain = move |worths: &[f32], entry: usize| {
            let gain: f32 = self.features[entry].iter().map(|&number| worths[number as usize]).sum();
            (gain.abs().to_bits(), Reverse(entry))
        };
        chosen.iter().for_each(|&entry| take(&mut worths, entry));
        let excluded: HashSet<usize> = chosen.iter().copied().collect();
        let open = candidates.into_iter().filter(|entry| !excluded.contains(entry));
        let mut heap = BinaryHeap::from_iter(open.map(|entry| gain(&worths, entry)));
        // A gain only ever falls, so an old one is a bound. Far down the list, nearly the best is good enough.
        let mut taken = 0;
        std::iter::from_fn(move || {
            loop {
                let current @ (bits, Reverse(entry)) = gain(&worths, heap.pop()?.1.0);
                let slack = if taken < 200 { 1.0 } else { 1.2 };
                if heap.peek().is_none_or(|next| f32::from_bits(bits) * slack >= f32::from_bits(next.0)) {
                    take(&mut worths, entry);
                    taken += 1;
                    return Some(entry);
                }
                heap.push(current);
            }
        })
    }

    /// The numbers of the entries that are large, or of those that are not.
    pub(crate) fn of_size(&self, is_large: bool) -> impl Iterator<Item = usize> + Clone {
        (0..self.entries.len()).filter(move |&number| self.entries[number].is_large == is_large)
    }

    /// What the rarest of an entry's important features says about it.
    pub(crate) fn reason_to_keep(&self, entry: usize) -> Option<&'static str> {
        let words = |known: &KnownFeature| match known.family {
            FeatureFamily::Mutant => Some("a mutant of the solution fails on it"),
            FeatureFamily::Arm => Some("it takes a rare branch, or makes a comparison close"),
            FeatureFamily::Step | FeatureFamily::Boundary => Some("it is at a boundary between answers"),
            FeatureFamily::Kind => Some("that kind of answer is rare, or one step from another kind"),
            _ => None,
        };
        let known = self.features[entry].iter().map(|&number| &self.known[number as usize]);
        let rare = known
            .filter(|known| known.count as usize * 20 < self.entries.len() && !self.entries[entry].is_large);
        rare.filter_map(|known| Some((known.count, words(known)?))).min().map(|(_, words)| words)
    }
}
