//! `manifest.json`: what a package holds, and how each test came about.

use serde::{Deserialize, Serialize};

use super::Built;
use crate::error::Result;
use crate::files::Blob;
use crate::problem::{Input, Problem};

pub(crate) const MANIFEST_FILE: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) format: u32,
    pub(crate) problem: String,
    pub(crate) title: String,
    pub(crate) seed: String,
    pub(crate) time_limit_ms: u64,
    pub(crate) memory_limit_bytes: u64,
    /// As `problem.toml` names them.
    pub(crate) checker: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) interactor: Option<String>,
    pub(crate) tests: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) name: String,
    /// The generator and its arguments, and the test's index among those that they make.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) recipe: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) index: Option<u64>,
    /// The problem's file, for a test that was not generated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) group: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cases: Option<usize>,
    pub(crate) input: Stored,
    pub(crate) answer: Stored,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    pub(crate) path: String,
    pub(crate) bytes: u64,
    pub(crate) sha256: String,
}

impl Manifest {
    pub(crate) fn new(problem: &Problem, seed: &str, tests: &[Built]) -> Result<Self> {
        let mut entries = Vec::new();
        for (plan, Built { test, cases, .. }) in problem.tests.iter().zip(tests) {
            let stored = |ending: &str, content: &Blob| {
                let sha256 = content.digest()?.to_string();
                Ok::<_, crate::Error>(Stored {
                    path: format!("{}.{ending}", test.name),
                    bytes: content.size(),
                    sha256,
                })
            };
            let (recipe, index, file) = match &plan.input {
                Input::Generated { recipe, index } => (Some(recipe.text()), Some(*index), None),
                Input::Stored { file, .. } => (None, None, Some(file.clone())),
            };
            entries.push(Entry {
                name: test.name.clone(),
                recipe,
                index,
                file,
                group: plan.group.map(|group| problem.groups[group].name.clone()),
                cases: *cases,
                input: stored("in", &test.input)?,
                answer: stored("ans", &test.answer)?,
            });
        }
        Ok(Self {
            format: 1,
            problem: problem.name.clone(),
            title: problem.title.clone(),
            seed: seed.to_owned(),
            time_limit_ms: problem.limits.time.as_millis() as u64,
            memory_limit_bytes: problem.limits.memory,
            checker: problem.checker.as_ref().map(|checker| problem.checker_text(checker)),
            interactor: problem.interactor.as_ref().map(|interactor| problem.program_text(interactor)),
            tests: entries,
        })
    }

    /// Each test's input, then its answer.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Stored> {
        self.tests.iter().flat_map(|test| [&test.input, &test.answer])
    }
}
