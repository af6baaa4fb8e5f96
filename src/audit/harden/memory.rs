//! The fates of mutants from earlier runs, by the content of all that each rests on.
//! An entry that is missing, damaged or cannot be written costs only time.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Fate, Options};
use crate::error::Result;
use crate::files::{Digest, cache_folder, write_atomically};
use crate::jury::{Jury, Test};
use crate::problem::Maker;
use crate::run::{Program, Source};

pub(super) struct Memory {
    /// All that turns a run into a verdict.
    rules: Digest,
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
        let problem = jury.problem;
        let mut rules = vec![env!("CARGO_PKG_VERSION").to_owned(), format!("{:?}", problem.limits)];
        rules.extend(problem.checker.iter().map(|checker| problem.checker_text(checker)));
        rules.extend(problem.game().map(|game| game.name().to_owned()));
        let others = problem.validators.iter().chain(&problem.interactor);
        rules.extend(others.map(|program| problem.program_text(program)));
        let specs = problem.groups.iter().map(|group| &group.spec).chain([&problem.spec]).flatten();
        rules.extend(specs.map(|spec| spec.digest().to_string()));
        rules.extend(jury.prepare()?.iter().map(|program| program.digest().to_string()));

        let mut hunt = vec![options.seed.to_owned(), options.inputs.to_string()];
        for (recipe, group) in problem.recipes() {
            hunt.push(format!("{} {group:?}", recipe.text()));
            if let Maker::Program(source) = &recipe.maker {
                hunt.push(jury.program("generator", source)?.digest().to_string());
            }
        }
        let name = |test: &Test| {
            let terms = Digest::of(&serde_json::to_vec(&test.terms).unwrap_or_default());
            Ok(Digest::of_parts([test.input.digest()?, test.answer.digest()?, terms]).to_string())
        };
        let tests = tests.iter().map(name).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            rules: Digest::of_parts(rules),
            all_tests: Digest::of_parts(BTreeSet::from_iter(&tests)).to_string(),
            tests,
            hunt: Digest::of_parts(hunt).to_string(),
        })
    }

    pub(super) fn place(&self, original: &Program, mutant: &Source) -> Result<PathBuf> {
        let key = Digest::of_parts([self.rules, original.digest(), mutant.content.digest()?]);
        Ok(cache_folder().join("mutants").join(key.to_string()))
    }

    pub(super) fn recall(&self, place: &Path) -> Known {
        let entry = fs::read(place).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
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
    pub(super) fn record(&self, place: &Path, fate: Fate, stopped_by: Option<usize>) {
        self.write(place, State::Stopped(fate), stopped_by.map_or(&self.all_tests, |test| &self.tests[test]));
    }

    pub(super) fn record_survivor(&self, place: &Path, hunt: &Hunt) {
        self.write(place, State::Survived(hunt.clone()), &self.all_tests);
    }

    fn write(&self, place: &Path, state: State, tests: &str) {
        let entry = Entry { state, tests: tests.to_owned(), hunt: self.hunt.clone() };
        if let Ok(entry) = serde_json::to_vec(&entry) {
            let _ = write_atomically(place, &entry);
        }
    }
}
