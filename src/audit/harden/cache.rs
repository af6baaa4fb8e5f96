//! The results of mutants from earlier runs. Each is cached under a digest of everything it depends on.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{MutantResult, MutantState, Options, SearchProgress};
use crate::cache::{Key, Section};
use crate::error::Result;
use crate::files::Digest;
use crate::jury::{Jury, Stage, Test};
use crate::run::{Program, Source};

pub(super) struct MutantCache {
    /// Everything in the problem that can affect a verdict.
    judging: Key,
    /// The digest of each test, in the problem's order.
    tests: Vec<String>,
    all_tests: String,
    /// The digest of everything that the random inputs depend on.
    inputs: String,
}

#[derive(Serialize, Deserialize)]
enum Entry {
    /// `test` is the digest of the test that killed the mutant, if one did.
    Finished { result: MutantResult, test: Option<String> },
    /// It passed these tests, and `progress` is valid for these random inputs.
    Survived { tests: String, inputs: String, progress: SearchProgress },
}

impl MutantCache {
    pub(super) fn new(jury: &Jury, tests: &[Test], options: &Options) -> Result<Self> {
        let key = Key::new(Section::Mutants);
        let inputs =
            jury.fingerprint(Stage::Generate, key)?.with(options.seed).with(options.inputs.to_string());
        let tests = tests.iter().map(|test| Ok(test.digest()?.to_string())).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            judging: jury.fingerprint(Stage::Judge, key)?,
            all_tests: Digest::of_parts(BTreeSet::from_iter(&tests)).to_string(),
            tests,
            inputs: inputs.digest().to_string(),
        })
    }

    pub(super) fn key(&self, original: &Program, mutant: &Source) -> Result<Key> {
        Ok(self.judging.with(original.digest()).with(mutant.content.digest()?))
    }

    /// The key for a fact about the random inputs.
    pub(super) fn inputs_key(&self) -> Key {
        self.judging.with(&self.inputs)
    }

    pub(super) fn load(&self, key: Key) -> MutantState {
        match key.load_value() {
            Some(Entry::Finished { result, test }) if test.iter().all(|test| self.tests.contains(test)) => {
                MutantState::Finished(result)
            }
            Some(Entry::Survived { tests, inputs, progress }) => {
                let progress = if inputs == self.inputs { progress } else { SearchProgress::default() };
                if tests == self.all_tests {
                    MutantState::Pending(progress)
                } else {
                    MutantState::Untried(progress)
                }
            }
            _ => MutantState::Untried(SearchProgress::default()),
        }
    }

    /// `killed_by` is the index of the test that the mutant failed, if it failed one.
    pub(super) fn store(&self, key: Key, result: MutantResult, killed_by: Option<usize>) {
        key.store_value(&Entry::Finished { result, test: killed_by.map(|test| self.tests[test].clone()) });
    }

    pub(super) fn store_survivor(&self, key: Key, progress: SearchProgress) {
        let (tests, inputs) = (self.all_tests.clone(), self.inputs.clone());
        key.store_value(&Entry::Survived { tests, inputs, progress });
    }
}
