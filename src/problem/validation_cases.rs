//! Stored inputs that test the validator, and stored outputs that test the checker.
//!
//! They are in the folders that the ICPC format has for them. `valid_input` is Cairn's own addition.

use indexmap::IndexSet;

use super::Problem;
use crate::error::{Error, Result};
use crate::files::{Blob, Folder};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expectation {
    ValidInput,
    InvalidInput,
    ValidOutput,
    InvalidOutput,
}

/// The names of each folder. The first is the usual one, and the second is from drafts of the ICPC format.
const FOLDERS: [(Expectation, [&str; 2]); 4] = [
    (Expectation::ValidInput, ["valid_input", "valid_inputs"]),
    (Expectation::InvalidInput, ["invalid_input", "invalid_inputs"]),
    (Expectation::ValidOutput, ["valid_output", "valid_outputs"]),
    (Expectation::InvalidOutput, ["invalid_output", "invalid_outputs"]),
];

impl Expectation {
    pub(crate) fn folder(self) -> &'static str {
        FOLDERS[self as usize].1[0]
    }

    pub(crate) fn has_output(self) -> bool {
        matches!(self, Self::ValidOutput | Self::InvalidOutput)
    }
}

#[derive(Clone)]
pub(crate) struct ValidationCase {
    /// Its path in the problem's folder, without an extension.
    pub(crate) path: String,
    /// The part of the path that follows the folder of its kind.
    pub(crate) name: String,
    pub(crate) expected: Expectation,
    pub(crate) input: Blob,
    /// Without one, the reference solution writes the answer.
    pub(crate) answer: Option<Blob>,
    pub(crate) output: Option<Blob>,
}

impl ValidationCase {
    /// Its files, with this path before their extensions.
    pub(crate) fn files(&self, path: &str) -> Vec<(String, Blob)> {
        let files = [("in", Some(&self.input)), ("ans", self.answer.as_ref()), ("out", self.output.as_ref())];
        files.into_iter().filter_map(|(end, file)| Some((format!("{path}.{end}"), file?.clone()))).collect()
    }
}

impl Problem {
    pub(crate) fn cases_expecting(&self, expected: Expectation) -> impl Iterator<Item = &ValidationCase> {
        self.validation_cases.iter().filter(move |case| case.expected == expected)
    }
}

/// Reads the cases in the folders whose names start with `prefix`. Judging does not need them, so a file that
/// is not part of a complete case gives only a warning.
pub(super) fn read(
    folder: &Folder,
    prefix: &str,
    open: &dyn Fn(&str) -> Result<Blob>,
    warnings: &mut Vec<String>,
) -> Result<Vec<ValidationCase>> {
    let mut cases = Vec::new();
    for (expected, name) in FOLDERS.iter().flat_map(|(expected, names)| names.map(|name| (*expected, name))) {
        let start = format!("{prefix}{name}/");
        let files = folder.list(&start)?;
        let split = files.iter().filter_map(|file| file.rsplit_once('.'));
        let paths = split.filter(|(_, end)| ["in", "ans", "out", "txt"].contains(end)).map(|(path, _)| path);
        for path in paths.collect::<IndexSet<_>>() {
            let file = |end: &str| {
                let name = format!("{path}.{end}");
                folder.file(&name)?.map(|_| open(&name)).transpose()
            };
            match read_case(expected, path, &path[start.len()..], file) {
                Ok(case) => cases.push(case),
                Err(error) => {
                    warnings.push(format!("{} is skipped: {}", folder.shown(path), error.headline()))
                }
            }
        }
    }
    Ok(cases)
}

/// `file` opens the case's file that has an extension. An invalid input and an output keep their bytes,
/// because their line ends may be what they test.
fn read_case(
    expected: Expectation,
    path: &str,
    name: &str,
    file: impl Fn(&str) -> Result<Option<Blob>>,
) -> Result<ValidationCase> {
    let required =
        |end| file(end)?.ok_or_else(|| Error::problem(format!("the file {name}.{end} is missing")));
    let converted = |file: Blob| Ok::<_, Error>(file.normalized()?.unwrap_or(file));
    let (input, has_output) = (required("in")?, expected.has_output());
    Ok(ValidationCase {
        path: path.to_owned(),
        name: name.to_owned(),
        expected,
        input: if expected == Expectation::InvalidInput { input } else { converted(input)? },
        answer: file("ans")?.filter(|_| has_output).map(converted).transpose()?,
        output: has_output.then(|| required("out")).transpose()?,
    })
}
