//! Readers for packages: tests with their answers, in some judge's layout. Each has a line in [`FORMATS`].
//!
//! An unsupported feature is an error if verdicts could be wrong without it, and otherwise a warning.

mod built;
mod cms;
mod dmoj;
mod hydro;
mod icpc;
mod lemon;
mod luogu;
mod package;
mod pairs;
mod plain;
mod polygon;
mod several;
mod subtasks;
mod syzoj;
mod uoj;
mod yaml;

use std::collections::HashSet;

use super::{MAX_TESTS, Problem, SETTINGS_FILE, TestDefinition, TestInput};
use crate::error::{Error, Result};
use crate::files::Blob;
pub(crate) use lemon::LEMON_DEPENDENCY;
pub(super) use lemon::{is_lemon_file, lemon_contest, lemon_contest_of};
pub(crate) use luogu::LUOGU_MINIMUM;
pub(super) use package::Package;
pub(crate) use polygon::{POLYGON_LANGUAGES, xml as polygon_xml};
pub(super) use several::names_a_part;
pub(super) use yaml::Yaml;

/// The first format that matches a package reads it. If none does, it is read as a plain folder of tests.
const FORMATS: &[Format] = &[
    built::FORMAT,
    polygon::FORMAT,
    hydro::FORMAT,
    icpc::FORMAT,
    hydro::DATA_ONLY,
    lemon::FORMAT,
    cms::FORMAT,
    dmoj::FORMAT,
    uoj::FORMAT,
    syzoj::TOOLS,
    syzoj::FORMAT,
    luogu::FORMAT,
];
/// The settings files of judges whose formats Cairn does not read.
const OTHER_SETTINGS: [&str; 8] = [
    "config.ini",
    "config.json",
    "config.yml",
    "dataconf.xml",
    "info",
    "judge.conf",
    "problem.json",
    "problem.yml",
];
/// In a folder of plain tests, any file with such an extension may have settings.
const SETTINGS_EXTENSIONS: [&str; 8] = [".cfg", ".conf", ".ini", ".json", ".toml", ".xml", ".yaml", ".yml"];

/// The package format of one judge.
struct Format {
    /// Whether a file of this name, without its folder, has the settings of one problem.
    is_settings_file: fn(&str) -> bool,
    /// Whether a package is in this format. By default, it is if it has a settings file at its top.
    matches: Option<fn(&Package) -> bool>,
    read: fn(&Package) -> Result<Problem>,
}

impl Format {
    fn matches(&self, package: &Package) -> bool {
        let has_settings =
            || package.names().any(|name| !name.contains('/') && (self.is_settings_file)(name));
        self.matches.map_or_else(has_settings, |matches| matches(package))
    }
}

/// Whether a file of this name shows that its folder is one problem, in any format.
pub(crate) fn is_settings_file(file: &str) -> bool {
    file == SETTINGS_FILE || FORMATS.iter().any(|format| (format.is_settings_file)(file))
}

pub(super) fn read(package: Package) -> Result<Problem> {
    let format = FORMATS.iter().find(|format| format.matches(&package));
    let mut problem = match format {
        Some(format) => (format.read)(&package)?,
        None => match several::only_problem(&package, is_settings_file)? {
            Some(folder) => return read(package.inner(folder)?),
            None => plain::read(&package)
                .map_err(|error| unread_settings(&package, true).fold(error, Error::note))?,
        },
    };
    (package.registry.check_kind)(&problem).map_err(|error| package.unsupported(error.message()))?;
    unread_settings(&package, format.is_none()).for_each(|warning| package.warn(warning));
    let (address, count) = (package.address, problem.tests.len());
    if !(1..=MAX_TESTS).contains(&count) {
        return Err(Error::problem(format!("{address} has {count} tests; expected from 1 to {MAX_TESTS}")));
    }
    problem.tests.sort_by_key(|test| !test.sample);
    problem.warnings = package.warnings();
    Ok(problem)
}

/// A sentence for each settings file that no reader has opened.
fn unread_settings(package: &Package, is_plain: bool) -> impl Iterator<Item = String> {
    let has_settings = move |name: &&str| match name.rsplit_once('/') {
        _ if is_plain && SETTINGS_EXTENSIONS.iter().any(|extension| name.ends_with(extension)) => true,
        None => is_settings_file(name) || OTHER_SETTINGS.contains(name),
        Some((folder, file)) => {
            folder == "testdata" && (is_settings_file(file) || OTHER_SETTINGS.contains(&file))
        }
    };
    let unread = package.names().filter(has_settings).filter(|name| !package.was_opened(name));
    let files = unread.map(|name| package.folder.shown(name));
    files.map(|file| format!("{file} is not read, so any limits, scores and checker in it are not used"))
}

/// A stored test. It has the package's own `name` until [`name_tests`] changes it.
fn stored_test(package: &Package, name: &str, input: &str, answer: Option<Blob>) -> Result<TestDefinition> {
    let input = TestInput::Stored { file: package.find(input)?, content: package.data(input)? };
    Ok(TestDefinition::new(name, input, answer))
}

/// Keeps the package's names if every judge would sort them in this order, and otherwise adds numbers.
fn name_tests(tests: &mut [TestDefinition]) {
    let safe = |it: char| if it.is_alphanumeric() || "_.".contains(it) { it } else { '-' };
    let safe_name = |name: &str| name.trim_start_matches('.').chars().take(60).map(safe).collect();
    for (folder, sample) in [("sample", true), ("secret", false)] {
        let mut own: Vec<&mut TestDefinition> =
            tests.iter_mut().filter(|test| test.sample == sample).collect();
        let numbers: Option<Vec<u32>> = own.iter().map(|test| test.name.parse().ok()).collect();
        let names: Vec<String> = match numbers {
            Some(numbers) => {
                let width = numbers.iter().max().map_or(0, |most| most.to_string().len()).max(2);
                numbers.iter().map(|number| format!("{number:0width$}")).collect()
            }
            None => own.iter().map(|test| safe_name(&test.name)).collect(),
        };
        let distinct =
            names.iter().map(|name| name.to_lowercase()).collect::<HashSet<_>>().len() == names.len();
        let in_order = names.iter().is_sorted_by_key(|name| format!("{name}.in"));
        let keep_names = distinct && in_order && names.iter().all(|name| !name.is_empty());
        let width = names.len().to_string().len().max(2);
        for ((number, test), name) in (1..).zip(&mut own).zip(names) {
            let name = if keep_names { name } else { format!("{number:0width$}-{name}") };
            test.name = format!("{folder}/{name}");
        }
    }
}
