//! A plain folder of tests, with no settings at all.

use std::sync::Arc;

use super::pairs::pairs;
use super::{Package, name_tests, several, stored_test};
use crate::check::Standard;
use crate::error::{Error, Result};
use crate::problem::{Problem, SETTINGS_FILE, TestDefinition, program};

const CHECKERS: [&str; 8] =
    ["output_validator", "output_validators", "checker", "check", "chk", "spj", "tpj", "upj"];

/// Every pair of an input and an answer in the package.
pub(super) fn tests(package: &Package) -> Result<Vec<TestDefinition>> {
    let (mut tests, pairs) = (Vec::new(), pairs(package, &package.names().collect::<Vec<_>>())?);
    if !package.overrides.one_problem {
        several::check_names(package, pairs.iter().map(|pair| &*pair.name))?;
    }
    for pair in &pairs {
        let (sample, name) = match pair.name.split_once('/') {
            Some(("sample" | "samples", name)) => (true, name),
            Some(("secret", name)) => (false, name),
            _ => (false, pair.name.as_str()),
        };
        let test = stored_test(package, name, pair.input, Some(package.data(pair.answer)?))?;
        tests.push(TestDefinition { sample, ..test });
    }
    Ok(tests)
}

pub(super) fn read(package: &Package) -> Result<Problem> {
    if package.has("problem.json") && package.has("gen/data") {
        return Err(package
            .unsupported("it is a TPS task")
            .help("run `tps gen`, and export the task for CMS"));
    }
    let mut tests = tests(package)?;
    if tests.is_empty() {
        let address = package.address;
        return Err(Error::tool(format!("{address} contains no {SETTINGS_FILE}, no package and no tests"))
            .note("name tests like 1.in and 1.out (or 1.ans), input1.txt and output1.txt, or 01 and 01.a")
            .help("`cairn new NAME` creates a problem folder; `cairn list` shows the built-in problems"));
    }
    name_tests(&mut tests);

    let program_called = |stems: &[&str]| {
        package.names().find(|name| {
            let file = name.rsplit('/').next().unwrap_or(name).to_lowercase();
            let stem =
                if program::is_source(&file) { file.split('.').next().unwrap_or_default() } else { &file };
            stems.contains(&stem) || name.split('/').rev().skip(1).any(|folder| stems.contains(&folder))
        })
    };
    if let Some(interactor) = program_called(&["interactor"]) {
        return Err(package
            .unsupported(format!("it is unknown how to call {interactor}"))
            .help(format!("set it as `interactor` in a {SETTINGS_FILE}")));
    }
    // Comparing tokens would reject correct outputs, and guessing the checker's arguments would be worse.
    let checker = package.checker(|| match program_called(&CHECKERS) {
        Some(checker) => Err(package.unsupported(format!("it is unknown how to call {checker}")).help(
            "give it with --checker, and add --checker-protocol if it is not a testlib checker; \
             or ignore it with --checker tokens",
        )),
        None => Ok(Arc::new(Standard::Tokens)),
    })?;
    let problem = Problem { tests, checker: Some(checker), ..package.problem(package.limits(None, None)) };
    let (files, scoring) =
        (package.defaults.files_of(&problem)?, package.defaults.scoring.unwrap_or_default());
    Ok(Problem { files, scoring, ..problem })
}
