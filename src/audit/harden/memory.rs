//! The fates of mutants from earlier runs, by the content of all that each rests on.
//! An entry that is missing, damaged or cannot be written costs only time.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Fate, Options};
use crate::cache::Key;
use crate::error::Result;
use crate::files::Digest;
use crate::jury::{Jury, Stage, Test};
use crate::run::{Program, Source};

pub(super) struct Memory {
    /// All that turns a run into a verdict.
    rules: Key,
    /// Each test by its content, in the problem's order.
    tests: Vec<String>,
    all_tests: String,
    /// All that the fresh inputs depend on.
    hunt: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    state: State,
    /// The test that stopped it, or all the tests that it passed.
    tests: String,
    hunt: String,
}

#[derive(Serialize, Deserialize)]
enum State {
    Stopped(Fate),
    Survived(Hunt),
}

/// How far a mutant has come through the fresh inputs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Hunt {
    /// The number of the next one.
    pub(super) next: usize,
    pub(super) erratic: bool,
    /// The number of an input that it fails, and what that was shrunk to, if it is short text.
    pub(super) gap: Option<(usize, Option<String>)>,
}

pub(super) enum Known {
    Fate(Fate),
    /// It passes the tests.
    Survivor(Hunt),
    /// It has not met these tests, though it may have met the fresh inputs.
    Untested(Hunt),
}

impl Memory {
    pub(super) fn new(jury: &Jury, tests: &[Test], options: &Options) -> Result<Self> {
        let key = Key::new("mutants");
        let hunt =
            jury.fingerprint(Stage::Generate, key)?.with(options.seed).with(options.inputs.to_string());
        let tests = tests.iter().map(|test| Ok(test.digest()?.to_string())).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            rules: jury.fingerprint(Stage::Judge, key)?,
            all_tests: Digest::of_parts(BTreeSet::from_iter(&tests)).to_string(),
            tests,
            hunt: hunt.digest().to_string(),
        })
    }

    pub(super) fn place(&self, original: &Program, mutant: &Source) -> Result<Key> {
        Ok(self.rules.with(original.digest()).with(mutant.content.digest()?))
    }

    pub(super) fn recall(&self, place: &Key) -> Known {
        let entry = place.load_value();
        let Some(Entry { state, tests, hunt }) = entry else { return Known::Untested(Hunt::default()) };
        match state {
            State::Stopped(fate @ (Fate::SameProgram | Fate::NotCompiled)) => Known::Fate(fate),
            State::Stopped(fate) if self.tests.contains(&tests) => Known::Fate(fate),
            State::Stopped(_) => Known::Untested(Hunt::default()),
            State::Survived(progress) => {
                let progress = if hunt == self.hunt { progress } else { Hunt::default() };
                if tests == self.all_tests { Known::Survivor(progress) } else { Known::Untested(progress) }
            }
        }
    }

    /// `stopped_by` is the index of the test that it failed, if it failed one.
    pub(super) fn record(&self, place: &Key, fate: Fate, stopped_by: Option<usize>) {
        self.write(place, State::Stopped(fate), stopped_by.map_or(&self.all_tests, |test| &self.tests[test]));
    }

    pub(super) fn record_survivor(&self, place: &Key, hunt: &Hunt) {
        self.write(place, State::Survived(hunt.clone()), &self.all_tests);
    }

    fn write(&self, place: &Key, state: State, tests: &str) {
        let entry = Entry { state, tests: tests.to_owned(), hunt: self.hunt.clone() };
        place.store_value(&entry);
    }
}
