//! Readers for packages: tests that come with their answers, in the layout of some judge.
//!
//! What a reader cannot honour is an error if verdicts could be wrong without it, and else a warning.

mod built;
mod hydro;
mod icpc;
mod package;
mod pairs;
mod plain;
mod polygon;
mod yaml;

use std::collections::HashSet;

use super::manifest::MANIFEST_FILE;
use super::{MAX_TESTS, Overrides, Problem, Registry, SETTINGS_FILE, TestDefinition, TestInput, TestOptions};
use crate::error::{Error, Result};
use crate::files::{Blob, Folder};
use package::Package;

/// The files by which a folder is known to hold one problem.
const MARKS: [&str; 6] = [SETTINGS_FILE, MANIFEST_FILE, polygon::MARK, icpc::YAML, icpc::INI, hydro::CONFIG];

pub(super) fn is_mark(file: &str) -> bool {
    MARKS.contains(&file)
}

pub(super) fn read(
    name: &str,
    address: &str,
    folder: Folder,
    registry: Registry,
    overrides: &Overrides,
) -> Result<Problem> {
    let package = Package::new(name, address, folder, registry, overrides)?;
    let has_folder = |name| package.under(name).next().is_some();
    let mut problem = if package.has(MANIFEST_FILE) {
        built::read(&package)
    } else if package.has(polygon::MARK) {
        polygon::read(&package)
    } else if has_folder("testdata") && (package.has(icpc::YAML) || package.has("testdata/config.yaml")) {
        hydro::read(&package, "testdata/")
    } else if package.has(icpc::YAML) || package.has(icpc::INI) {
        icpc::read(&package)
    } else if package.has(hydro::CONFIG) {
        hydro::read(&package, "")
    } else {
        refuse_several(&package).and_then(|()| plain::read(&package))
    }?;
    if !(1..=MAX_TESTS).contains(&problem.tests.len()) {
        let count = problem.tests.len();
        return Err(Error::problem(format!(
            "{address} has {count} tests; a problem has from 1 to {MAX_TESTS}"
        )));
    }
    problem.tests.sort_by_key(|test| !test.sample);
    problem.warnings = package.into_warnings();
    Ok(problem)
}

/// The tests of several problems must not be taken for one plain folder.
fn refuse_several(package: &Package) -> Result<()> {
    let marked = package.names().filter_map(|name| name.rsplit_once('/')).filter(|(_, file)| is_mark(file));
    let inner: Vec<&str> = marked.map(|(folder, _)| folder).take(8).collect();
    if inner.is_empty() {
        return Ok(());
    }
    Err(Error::tool(format!("{} is not one problem, but holds these: {}", package.address, inner.join(", ")))
        .help("name the folder of one of them, after unpacking if need be"))
}

/// A stored test. Its `name` is the package's own until [`name_tests`] has been over it.
fn stored_test(package: &Package, name: &str, input: &str, answer: Option<Blob>) -> Result<TestDefinition> {
    Ok(TestDefinition {
        name: name.to_owned(),
        sample: false,
        input: TestInput::Stored { file: package.find(input)?, content: package.data(input)? },
        answer,
        group: None,
        weight: 1.0,
        options: TestOptions::default(),
    })
}

/// Keeps the package's names where every judge would sort them in this order, and else numbers them.
fn name_tests(tests: &mut [TestDefinition]) {
    for (folder, sample) in [("sample", true), ("secret", false)] {
        let mut own: Vec<&mut TestDefinition> =
            tests.iter_mut().filter(|test| test.sample == sample).collect();
        let safe = |character: char| {
            if character.is_alphanumeric() || "_.".contains(character) { character } else { '-' }
        };
        let numbers: Option<Vec<u32>> = own.iter().map(|test| test.name.parse().ok()).collect();
        let names: Vec<String> = match numbers {
            Some(numbers) => {
                let width = numbers.iter().max().map_or(0, |most| most.to_string().len()).max(2);
                numbers.iter().map(|number| format!("{number:0width$}")).collect()
            }
            None => own
                .iter()
                .map(|test| test.name.trim_start_matches('.').chars().take(60).map(safe).collect())
                .collect(),
        };
        let distinct =
            names.iter().map(|name| name.to_lowercase()).collect::<HashSet<_>>().len() == names.len();
        let in_order = names.iter().is_sorted_by_key(|name| format!("{name}.in"));
        let as_they_are = distinct && in_order && names.iter().all(|name| !name.is_empty());
        let width = names.len().to_string().len().max(2);
        for ((number, test), name) in (1..).zip(&mut own).zip(names) {
            test.name = if as_they_are {
                format!("{folder}/{name}")
            } else {
                format!("{folder}/{number:0width$}-{name}")
            };
        }
    }
}
