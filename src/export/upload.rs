//! Reads a problem from the files of a finished package alone, by the rules of its judge.

use serde_json::Value;

use super::FileMap;
use super::call::Call;
use super::comparison::Comparison;
use crate::check::Protocol;
use crate::error::{Error, Fault, Result};
use crate::files::Blob;
use crate::problem::outputs::OUTPUT_ONLY;
use crate::problem::{JuryProgram, NamedFiles};
use crate::run::{Graders, Source};

/// The problem that the judge finds in a package.
pub(super) struct UploadedProblem {
    pub(super) tests: Vec<UploadedTest>,
    /// Each time limit (in milliseconds) and memory limit (in MiB) that the package states for all tests.
    pub(super) limits: Vec<(u64, u64)>,
    pub(super) decider: Decider,
    pub(super) call: Call,
    pub(super) validators: Vec<JuryProgram>,
    pub(super) running: Running,
}

/// How the judge builds and runs a solution.
#[derive(Default)]
pub(super) struct Running {
    /// The kind of problem, unless the other settings imply it.
    pub(super) kind: Option<String>,
    /// The checker of what the interactor writes, or of the output of a second run.
    pub(super) last_checker: Option<JuryProgram>,
    pub(super) passes: Option<u32>,
    pub(super) files: NamedFiles,
    pub(super) graders: Graders,
}

impl Running {
    pub(super) fn output_only_if(is_output_only: bool) -> Self {
        Self { kind: is_output_only.then(|| OUTPUT_ONLY.to_owned()), ..Self::default() }
    }

    /// Whether a verdict depends on more than the one output or interaction that Cairn's own run gives.
    pub(super) fn has_several_steps(&self) -> bool {
        self.passes.is_some() || self.last_checker.is_some()
    }
}

/// The files that a judge's settings name. An empty name means a standard stream.
pub(super) fn named_files(input: Option<&str>, output: Option<&str>) -> Result<NamedFiles> {
    NamedFiles::new(input, output).map_err(|error| error.with_fault(Fault::Invalid))
}

impl UploadedProblem {
    pub(super) fn new(tests: Vec<UploadedTest>, limits: &[(u64, u64)], decider: Decider) -> Self {
        let (validators, running) = Default::default();
        Self { tests, limits: limits.to_vec(), decider, call: Call::Usual, validators, running }
    }
}

pub(super) struct UploadedTest {
    pub(super) name: String,
    pub(super) input: Blob,
    pub(super) answer: Blob,
    /// Its own limits, in the same units as those of the problem.
    pub(super) limits: Option<(u64, u64)>,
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

    /// The file at `FOLDER/NAME`, with that name.
    pub(super) fn named_file(&self, folder: &str, name: &str) -> Result<(String, Blob)> {
        Ok((name.to_owned(), self.file(&format!("{folder}{name}"))?.clone()))
    }

    pub(super) fn test(&self, input: &str, answer: &str) -> Result<UploadedTest> {
        let (name, input, answer) = (input.to_owned(), self.file(input)?.clone(), self.file(answer)?.clone());
        Ok(UploadedTest { name, input, answer, limits: None })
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
