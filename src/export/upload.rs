//! Reads a problem from the files of a finished package alone, by the rules of its judge.

use serde_json::Value;

use super::FileMap;
use super::call::Call;
use super::comparison::Comparison;
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::problem::JuryProgram;
use crate::run::Source;

/// The problem that the judge finds in a package.
pub(super) struct UploadedProblem {
    pub(super) tests: Vec<UploadedTest>,
    /// Each time limit (in milliseconds) and memory limit (in MiB) that the package states.
    pub(super) limits: Vec<(u64, u64)>,
    pub(super) decider: Decider,
    pub(super) call: Call,
    pub(super) validators: Vec<JuryProgram>,
}

impl UploadedProblem {
    pub(super) fn new(tests: Vec<UploadedTest>, limits: &[(u64, u64)], decider: Decider) -> Self {
        Self { tests, limits: limits.to_vec(), decider, call: Call::Usual, validators: Vec::new() }
    }
}

pub(super) struct UploadedTest {
    pub(super) name: String,
    pub(super) input: Blob,
    pub(super) answer: Blob,
}

/// What decides a verdict on the judge.
pub(super) enum Decider {
    Comparison(Comparison),
    Checker(JuryProgram),
    Interactor(JuryProgram),
}

/// The files of one problem. Every error here means that the package is invalid.
pub(super) struct Upload(pub(super) FileMap);

impl Upload {
    pub(super) fn file(&self, name: &str) -> Result<&Blob> {
        self.0.get(name).ok_or_else(|| Error::invalid(format!("the package has no {name}")))
    }

    pub(super) fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.keys().map(String::as_str).filter(move |name| name.starts_with(prefix))
    }

    pub(super) fn yaml(&self, name: &str) -> Result<Value> {
        let text = self.file(name)?.text()?;
        serde_saphyr::from_str(&text)
            .map_err(|cause| Error::invalid(format!("{name} is not valid YAML: {cause}")))
    }

    pub(super) fn test(&self, input: &str, answer: &str) -> Result<UploadedTest> {
        let (name, input, answer) = (input.to_owned(), self.file(input)?.clone(), self.file(answer)?.clone());
        Ok(UploadedTest { name, input, answer })
    }

    /// Every `.in` file under `prefix`, with the answer file of the same name.
    pub(super) fn paired_tests(&self, prefix: &str, extension: &str) -> Result<Vec<UploadedTest>> {
        let stems = self.under(prefix).filter_map(|name| name.strip_suffix(".in"));
        stems.map(|stem| self.test(&format!("{stem}.in"), &format!("{stem}{extension}"))).collect()
    }

    /// `standard` is the C++ standard that the judge compiles with.
    pub(super) fn program(&self, name: &str, protocol: Protocol, standard: &str) -> Result<JuryProgram> {
        Ok(program(name, self.file(name)?.clone(), protocol, standard))
    }
}

pub(super) fn program(name: &str, content: Blob, protocol: Protocol, standard: &str) -> JuryProgram {
    let mut source = Source::in_memory(name, content);
    source.flags.extend(name.ends_with(".cpp").then(|| format!("-std={standard}")));
    JuryProgram::new(source, protocol, Vec::new())
}

/// A setting that the judge requires.
pub(super) fn required<'a, T>(
    table: &'a Value,
    key: &str,
    read: impl FnOnce(&'a Value) -> Option<T>,
) -> Result<T> {
    read(&table[key])
        .ok_or_else(|| Error::invalid(format!("the package's setting `{key}` is missing or invalid")))
}
