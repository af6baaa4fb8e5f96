//! The files of a new problem: a small working example, or a copy of another problem.

use super::contest::Around;
use super::{OUTPUT_SPEC_FILE, PLAN_FILE, Problem, SETTINGS_FILE, SPEC_FILE};
use crate::error::{Error, Result};
use crate::files::Blob;

/// The extensions of the template's solution, in order of preference.
pub(crate) const LANGUAGES: [&str; 3] = ["cpp", "py", "rs"];

/// The optional parts of a new problem.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    pub(crate) output_spec: bool,
    pub(crate) checker: bool,
    pub(crate) validator: bool,
    pub(crate) interactor: bool,
}

/// The statement of an example, and its solution in each of the first [`LANGUAGES`].
type Example = (&'static str, &'static [&'static str]);

macro_rules! example {
    ($name:literal: $($language:literal),*) => {
        (
            include_str!(concat!("template/", $name, "/statement.en.md")),
            &[$(include_str!(concat!("template/", $name, "/solution.", $language))),*],
        )
    };
}

const SUM: Example = example!("sum": "cpp", "py", "rs");
const PAIR: Example = example!("pair": "cpp", "py", "rs");
const PEAK: Example = example!("peak": "cpp");

/// All examples have the same input, so that the parts can be combined. `language` is an index of [`LANGUAGES`].
pub(crate) fn template(title: &str, parts: Parts, language: usize, contest: &Around) -> Vec<(String, Blob)> {
    let ((statement, solutions), decider) = match parts {
        Parts { interactor: true, .. } => (PEAK, r#"interactor = "interactor.cpp""#),
        Parts { output_spec: true, .. } => (PAIR, r#"checker = "output.spec""#),
        Parts { checker: true, .. } => (PAIR, r#"checker = "checker.cpp""#),
        _ => (
            SUM,
            r#"checker = "tokens"   # or lines, exact, "float 1e-6", "output.spec", or a program such as "checker.cpp""#,
        ),
    };
    let language = if language < solutions.len() { language } else { 0 };
    let solution = format!("solution.{}", LANGUAGES[language]);
    let (validator, rule) = match parts.validator {
        true => (
            "\nvalidator = \"validator.cpp\"",
            "\nThe sum of the integers is not a positive number that ends in 999.\n",
        ),
        false => ("", ""),
    };
    // A key here would override the contest's.
    let (limits, seed) = (contest.defaults.limits, &contest.defaults.seed);
    let shared = [
        ("time_limit", limits.time_limit_ms.is_some()),
        ("memory_limit", limits.memory_limit_bytes.is_some()),
        ("# seed", seed.is_some()),
    ];
    let lines = include_str!("template/problem.toml").split_inclusive('\n');
    let settings =
        String::from_iter(lines.filter(|line| !shared.iter().any(|it| it.1 && line.starts_with(it.0))))
            .replace("{programs}", &[decider, validator].concat())
            .replace("{solution}", &solution)
            .replace("{title}", &toml::Value::from(title).to_string());
    let files = [
        (true, SPEC_FILE, include_str!("template/input.spec")),
        (parts.output_spec, OUTPUT_SPEC_FILE, include_str!("template/pair/output.spec")),
        (parts.checker, "checker.cpp", include_str!("template/pair/checker.cpp")),
        (parts.validator, "validator.cpp", include_str!("template/validator.cpp")),
        (parts.interactor, "interactor.cpp", include_str!("template/peak/interactor.cpp")),
        (true, "statement.en.md", &[statement, rule].concat()),
        (true, PLAN_FILE, include_str!("template/plan.toml")),
        (true, &format!("submissions/accepted/{solution}"), solutions[language]),
        (true, SETTINGS_FILE, &settings),
    ];
    let wanted = files.into_iter().filter(|file| file.0);
    wanted.map(|(_, name, text)| (name.to_owned(), Blob::new(text.as_bytes().to_vec()))).collect()
}

/// Whether the statement is that of an example, although the solution is not.
pub(crate) fn is_left_over(statement: &str, solution: &str) -> bool {
    let is_own = |solutions: &[&str]| !solutions.iter().any(|it| it.trim() == solution.trim());
    [SUM, PAIR, PEAK].into_iter().any(|(text, solutions)| statement.starts_with(text) && is_own(solutions))
}

/// All files in a problem's folder except its built packages. The copy keeps the format and the tests.
pub(crate) fn copy_of(problem: &Problem) -> Result<Vec<(String, Blob)>> {
    if problem.folder.file(SETTINGS_FILE)?.is_none() {
        return Err(Error::tool(format!("{} is in another judge's format", problem.address))
            .help("convert it with `cairn import`"));
    }
    let names = problem.folder.list("")?.into_iter().filter(|name| !name.starts_with("build/"));
    names
        .filter_map(|name| Some(problem.folder.file(&name).transpose()?.map(|content| (name, content))))
        .collect()
}
