//! The tests of a group while they are chosen: those that are proposed, and those that are checked.

use std::collections::HashSet;
use std::time::Duration;

use super::PlannedTest;
use crate::audit::explore::{Explorer, Origin, Pool, Scope};
use crate::audit::flaws::Solved;
use crate::error::Result;
use crate::files::{Blob, Digest};
use crate::jury::Test;

/// A test that is not checked yet.
pub(super) struct Choice {
    pub(super) test: PlannedTest,
    pub(super) entries: Vec<usize>,
    /// The answer and the time of the reference solution, if it has run on this input under the problem's limits.
    pub(super) known: Option<(Blob, Duration)>,
}

impl Choice {
    pub(super) fn new(explorer: &Explorer, name: &'static str, why: String, origin: Origin) -> Self {
        Self {
            test: PlannedTest { name, why, origin, scope: explorer.scope.clone() },
            entries: Vec::new(),
            known: None,
        }
    }

    pub(super) fn of(explorer: &Explorer, pool: &Pool, number: usize) -> Self {
        let entry = &pool.entries[number];
        let mut why = entry.made_by.clone();
        why.extend(entry.kind().map(|kind| format!("; answer: {kind}")));
        why.extend(pool.reason_to_keep(number).map(|reason| format!("; {reason}")));
        let run =
            entry.run.as_ref().filter(|run| entry.is_large && !run.output.is_empty() && !run.time.is_zero());
        Self {
            entries: vec![number],
            known: run.map(|run| (Blob::new(run.output.clone()), run.time)),
            ..Self::new(explorer, if entry.is_large { "large" } else { "small" }, why, entry.origin.clone())
        }
    }

    /// The test, unless the generator cannot make its input or a validator rejects it.
    pub(super) fn test_with(&self, explorer: &Explorer, seed: &str) -> Result<Option<Test>> {
        let Scope { group, options } = self.test.scope.clone();
        let Some(input) = explorer.valid_input(&self.test.origin, seed)? else { return Ok(None) };
        let answer = self.known.as_ref().map_or_else(|| Blob::new(&[][..]), |known| known.0.clone());
        Ok(Some(Test { name: "a planned test".to_owned(), input, answer, group, options }))
    }
}

/// The tests of a group so far.
pub(super) struct Checked<'a> {
    pub(super) explorer: &'a Explorer<'a>,
    pub(super) tests: Vec<(PlannedTest, Solved)>,
    /// The inputs that were checked, and those of the problem's own tests.
    pub(super) seen: HashSet<Digest>,
    /// The entries in the tests that were accepted, and in those that were not.
    pub(super) chosen: Vec<usize>,
    pub(super) excluded: HashSet<usize>,
    /// The places of the tests that reach a bound or catch a wrong submission.
    pub(super) needed: HashSet<usize>,
}

impl Checked<'_> {
    /// The tests that do not change with the seed, with their places.
    pub(super) fn lasting(&self) -> impl Iterator<Item = (usize, &Test)> {
        let tests = self.tests.iter().enumerate().filter(|(_, (planned, _))| planned.name != "random");
        tests.map(|(place, (_, (test, _)))| (place, test))
    }

    /// Whether an entry can still become a test.
    pub(super) fn is_open(&self, number: usize) -> bool {
        !self.excluded.contains(&number) && !self.chosen.contains(&number)
    }

    /// A test for each entry that holds a record and is not used yet, but at most `count` tests.
    pub(super) fn records(&self, pool: &Pool, is_large: bool, count: usize) -> Vec<Choice> {
        let mut choices = Vec::<Choice>::new();
        for (record, number) in pool.records(is_large).filter(|&(_, number)| self.is_open(number)).take(count)
        {
            if choices.iter().all(|choice| choice.entries != [number]) {
                let mut choice = Choice::of(self.explorer, pool, number);
                choice.test.why = format!("{record} among the {} inputs", choice.test.name);
                choices.push(choice);
            }
        }
        choices
    }

    /// The entries of the checked tests and of these choices.
    pub(super) fn chosen_with(&self, choices: &[Choice]) -> Vec<usize> {
        self.chosen.iter().chain(choices.iter().flat_map(|choice| &choice.entries)).copied().collect()
    }

    /// The best small entries that are left, each as a test of its own.
    pub(super) fn best_small(&self, count: usize) -> Vec<Choice> {
        let pool = self.explorer.pool();
        let mut choices = self.records(&pool, false, count / 8);
        let open = pool.of_size(false).filter(|number| !self.excluded.contains(number));
        let best = pool.ranked(open, &self.chosen_with(&choices)).take(count - choices.len());
        choices.extend(best.map(|number| Choice::of(self.explorer, &pool, number)));
        choices
    }

    /// Leaves at most `count` tests. The last ones add the least, unless they are needed.
    pub(super) fn limit_to(&mut self, count: usize) {
        for place in (0..self.tests.len()).rev().filter(|place| !self.needed.contains(place)) {
            if self.tests.len() > count {
                self.tests.remove(place);
            }
        }
        self.tests.truncate(count);
    }
}
