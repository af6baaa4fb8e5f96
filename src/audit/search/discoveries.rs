//! The inputs that an [`Explorer`] has found, as a source for a search.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Candidate, InputSource};
use crate::audit::explore::{Explorer, Origin, PoolEntry, Scope};
use crate::audit::probe::Probe;
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Jury;

/// An explorer, and the entries that it has already handed out.
pub(in crate::audit) struct GuidedSearch<'a, 'p> {
    jury: &'a Jury<'a>,
    pub(in crate::audit) explorer: Explorer<'p>,
    given: HashSet<usize>,
}

/// Entries of the pool, the best first.
pub(in crate::audit) struct Discoveries<'a> {
    jury: &'a Jury<'a>,
    scope: Scope,
    entries: Vec<Arc<PoolEntry>>,
}

impl<'a: 'p, 'p> GuidedSearch<'a, 'p> {
    /// The problem must have a spec.
    pub(in crate::audit) fn new(
        jury: &'a Jury<'a>,
        probe: Option<&'p Probe<'p>>,
        seed: &str,
    ) -> Result<Self> {
        let explorer = Explorer::new(jury, Scope::of_problem(jury.problem), probe, seed)?;
        let samples = jury.problem.tests.iter().filter(|test| test.sample);
        explorer
            .start_from_spec(&Vec::from_iter(samples.filter_map(|test| jury.input_of(test, seed).ok())))?;
        Ok(Self { jury, explorer, given: HashSet::new() })
    }

    /// Up to `most` small or large entries that were not handed out before.
    pub(in crate::audit) fn next(&mut self, is_large: bool, most: usize) -> Discoveries<'a> {
        let pool = self.explorer.pool();
        let given = Vec::from_iter(self.given.iter().copied());
        let numbers = Vec::from_iter(pool.ranked(pool.of_size(is_large), &given).take(most));
        self.given.extend(&numbers);
        let entries = numbers.into_iter().map(|number| Arc::clone(&pool.entries[number])).collect();
        Discoveries { jury: self.jury, scope: self.explorer.scope.clone(), entries }
    }
}

impl Discoveries<'_> {
    /// Puts one of the others after every `period` of its own.
    pub(in crate::audit) fn mixed_with(mut self, others: Self, period: usize) -> Self {
        for (turn, other) in (1..).zip(others.entries) {
            self.entries.insert((turn * (period + 1) - 1).min(self.entries.len()), other);
        }
        self
    }
}

impl InputSource for Discoveries<'_> {
    fn len(&self) -> usize {
        self.entries.len()
    }

    fn candidate(&self, number: usize) -> Candidate {
        let (entry, Scope { group, options }) = (&self.entries[number], self.scope.clone());
        let name = match &entry.origin {
            Origin::Recipe(recipe) => recipe.text(),
            _ => format!("the guided search ({})", entry.made_by),
        };
        let answer =
            entry.run.as_ref().filter(|run| !run.output.is_empty()).map(|run| Blob::new(run.output.clone()));
        let input = entry.origin.input(self.jury, "", group, &options);
        Candidate { name, input, answer, group, options, is_invented: true, command: None }
    }
}
