//! A Hydro problem, or its `testdata` folder alone.

use std::sync::Arc;
use std::time::Duration;

use super::pairs::pairs;
use super::yaml::Yaml;
use super::{Format, Package, name_tests, stored_test};
use crate::check::{Protocol, Standard};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::problem::{Checker, DEFAULT_LIMITS, FULL_SCORE, Group, JuryProgram, Problem, Scoring, Statement};
use crate::units::{parse_memory, parse_time};

const CONFIG: &str = "config.yaml";
const DESCRIPTION: &str = "problem.yaml";

/// A whole problem. An ICPC package also has a problem.yaml, so this format must be tried before that one.
pub(super) const FORMAT: Format = Format {
    is_settings_file: |file| file == DESCRIPTION,
    matches: Some(|package| {
        package.under("testdata").next().is_some()
            && (package.has(DESCRIPTION) || package.has("testdata/config.yaml"))
    }),
    read: |package| read(package, "testdata/"),
};
pub(super) const DATA_ONLY: Format =
    Format { is_settings_file: |file| file == CONFIG, matches: None, read: |package| read(package, "") };

struct Subtask {
    id: String,
    settings: Yaml,
    scoring: Scoring,
    cases: Vec<Case>,
}

struct Case {
    input: String,
    answer: Option<String>,
    settings: Yaml,
}

/// `data` is the prefix of the paths of the test data.
fn read(package: &Package, data: &str) -> Result<Problem> {
    let config = Yaml::read(package, &format!("{data}{CONFIG}"))?;
    let is_interactive = match config.get("type").text()?.as_deref() {
        None | Some("default") => false,
        Some("interactive") => true,
        Some(other) => return Err(package.unsupported(format!("its type is `{other}`"))),
    };
    reject_unsupported(package, &config)?;
    let subtasks = subtasks(package, &config, data)?;
    let time = limit(package, &config, &subtasks, "time", package.overrides.time_limit, hydro_time)?;
    let memory = limit(package, &config, &subtasks, "memory", package.overrides.memory_limit, parse_memory)?;
    // Hydro has the same default limits as Cairn.
    let limits = package.limits(time.or(Some(DEFAULT_LIMITS.time)), memory.or(Some(DEFAULT_LIMITS.memory)));
    if time.is_none() {
        package.warn(format!(
            "{} has no time limit, so Hydro's default of 1 s is used; set one with --time-limit",
            package.address
        ));
    }
    let mut problem = package.problem(limits);
    problem.title = Yaml::read(package, DESCRIPTION)?.get("title").text()?.unwrap_or(problem.title);
    problem.statements = package.names().filter_map(|name| statement(package, name)).collect();

    let program = |key| program(package, &config, data, key, Protocol::Testlib);
    if is_interactive {
        problem.interactor = Some(program("interactor")?);
    } else {
        problem.checker = Some(package.checker(|| checker(package, &config, data))?);
    }
    if program_name(&config, "validator")?.is_some() {
        problem.validators.extend(package.or_warn("the validator", program("validator")));
    }
    add_tests(package, &subtasks, data, &mut problem)?;
    Ok(problem)
}

/// `problem_LANGUAGE.md` is a statement. So is `problem.md`, unless its language has a file of its own.
fn statement(package: &Package, file: &str) -> Option<Statement> {
    let suffix = file.strip_prefix("problem")?.strip_suffix(".md")?;
    let is_chinese = || package.text(file).is_ok_and(|text| text.contains(|it| ('一'..='龥').contains(&it)));
    let language = match suffix {
        "" | "_" if is_chinese() => "zh",
        "" | "_" => "en",
        _ => suffix.strip_prefix('_')?,
    };
    let is_duplicate = suffix.is_empty() && package.has(&format!("problem_{language}.md"));
    if is_duplicate { None } else { package.statement(language, file) }
}

fn checker(package: &Package, config: &Yaml, data: &str) -> Result<Arc<dyn Checker>> {
    let bundled = program_name(config, "checker")?.filter(|name| !name.contains('.'));
    Ok(match (config.get("checker_type").text()?.as_deref().unwrap_or("default"), bundled) {
        ("default", _) => {
            package.warn("the checker is `lines`; unlike Hydro, it ignores spacing within a line".to_owned());
            Arc::new(Standard::Lines)
        }
        ("strict", _) => Arc::new(Standard::Exact),
        ("testlib", Some(name)) if !package.has(&format!("{data}{name}")) => {
            let unknown = |_| package.unsupported(format!("it uses Hydro's own checker `{name}`"));
            Arc::new(Standard::parse(&[&name]).map_err(unknown)?)
        }
        (kind @ ("testlib" | "kattis" | "hustoj" | "qduoj" | "lemon"), _) => {
            Arc::new(program(package, config, data, "checker", kind.parse()?)?)
        }
        (kind, _) => return Err(package.unsupported(format!("its checker type is `{kind}`"))),
    })
}

fn program(
    package: &Package,
    config: &Yaml,
    data: &str,
    key: &str,
    protocol: Protocol,
) -> Result<JuryProgram> {
    let name = program_name(config, key)?;
    let name = name.ok_or_else(|| package.unsupported(format!("{CONFIG} has no `{key}`")))?;
    package.jury_program(&format!("{data}{name}"), protocol)
}

fn program_name(config: &Yaml, key: &str) -> Result<Option<String>> {
    let named = config.get(key);
    Ok(if named.is_map() { named.get("file") } else { named }.text()?.filter(|name| !name.is_empty()))
}

fn reject_unsupported(package: &Package, config: &Yaml) -> Result<()> {
    if let Some(name) = config.get("filename").text()?.filter(|name| !name.is_empty()) {
        return Err(package.unsupported(format!("solutions must use the files {name}.in and {name}.out")));
    }
    if config.get("multi_pass").text()?.is_some_and(|passes| !["0", "1", "false"].contains(&passes.as_str()))
    {
        return Err(package.unsupported("it runs a solution more than once on each test"));
    }
    if let Some(file) = config.get("user_extra_files").words()?.first() {
        return Err(package.unsupported(format!("solutions are built together with {file}")));
    }
    for key in ["time_limit_rate", "memory_limit_rate", "langs"]
        .into_iter()
        .filter(|key| config.get(key).is_present())
    {
        package.warn(format!("`{key}` in {CONFIG} is not supported, and is ignored"));
    }
    Ok(())
}

fn hydro_time(text: &str) -> Result<Duration> {
    if text.parse::<f64>().is_ok() { parse_time(&format!("{text}ms")) } else { parse_time(text) }
}

/// The value of a limit, which must be the same on every test.
fn limit<T: Copy + PartialEq>(
    package: &Package,
    config: &Yaml,
    subtasks: &[Subtask],
    key: &str,
    given: Option<T>,
    parse: fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    if given.is_some() {
        return Ok(given);
    }
    let mut found = Vec::new();
    for subtask in subtasks {
        for case in &subtask.cases {
            let nearest = case.settings.get(key).or(|| subtask.settings.get(key)).or(|| config.get(key));
            found.push(nearest.parsed(parse)?);
        }
    }
    found.dedup();
    if found.len() > 1 {
        return Err(package
            .unsupported(format!("its tests have different {key} limits"))
            .help(format!("set one limit for all tests with --{key}-limit")));
    }
    Ok(found.pop().flatten())
}

fn subtasks(package: &Package, config: &Yaml, data: &str) -> Result<Vec<Subtask>> {
    let cases = |list: Yaml| -> Result<Vec<Case>> {
        let case = |settings: Yaml| {
            let file = |key| Ok::<_, Error>(settings.get(key).text()?.map(|name| format!("{data}{name}")));
            let input = file("input")?.ok_or_else(|| list.error("has a test without `input`"))?;
            Ok(Case { input, answer: file("output")?, settings })
        };
        list.items().into_iter().map(case).collect()
    };
    let (id, ungrouped) = ("1".to_owned(), cases(config.get("cases"))?);
    if !ungrouped.is_empty() {
        return Ok(vec![Subtask { id, settings: Yaml::default(), scoring: Scoring::Sum, cases: ungrouped }]);
    }
    let mut subtasks = Vec::new();
    for (number, settings) in (1..).zip(config.get("subtasks").items()) {
        let scoring = match settings.get("type").text()?.as_deref() {
            None | Some("min") => Scoring::All,
            Some("sum") => Scoring::Sum,
            Some(other) => {
                package.warn(format!(
                    "subtask {number} is scored by its worst test; `{other}` is not supported"
                ));
                Scoring::All
            }
        };
        let id = settings.get("id").text()?.unwrap_or(format!("{number}"));
        subtasks.push(Subtask { id, scoring, cases: cases(settings.get("cases"))?, settings });
    }
    if subtasks.iter().all(|subtask| subtask.cases.is_empty()) {
        add_cases_by_name(package, data, &mut subtasks)?;
    }
    subtasks.sort_by_key(|subtask| subtask.id.parse::<u64>().ok());
    match subtasks.iter().find(|subtask| subtask.cases.is_empty()) {
        Some(empty) => Err(config.get("subtasks").error(format!("has no tests in subtask {}", empty.id))),
        None => Ok(subtasks),
    }
}

/// `x2-3.in` is the third test of subtask 2. Any other name belongs to subtask 1, with `sum` scoring.
fn add_cases_by_name(package: &Package, data: &str, subtasks: &mut Vec<Subtask>) -> Result<()> {
    let files: Vec<&str> = package.names().filter(|name| name.starts_with(data)).collect();
    for pair in pairs(package, &files)? {
        let numbers = pair.name.trim_start_matches(|it: char| !it.is_ascii_digit()).split_once(['-', '_']);
        let number = numbers.and_then(|(subtask, case)| case.parse::<u64>().and(subtask.parse::<u64>()).ok());
        let id = number.unwrap_or(1).to_string();
        let index = subtasks.iter().position(|subtask| subtask.id == id).unwrap_or_else(|| {
            let scoring = if number.is_some() { Scoring::All } else { Scoring::Sum };
            subtasks.push(Subtask { id, settings: Yaml::default(), scoring, cases: Vec::new() });
            subtasks.len() - 1
        });
        let (input, answer) = (pair.input.to_owned(), Some(pair.answer.to_owned()));
        subtasks[index].cases.push(Case { input, answer, settings: Yaml::default() });
    }
    Ok(())
}

/// Parts with no score or 0 share the remaining points equally, as integers. The last ones get the remainder.
fn shares<'a>(total: f64, parts: impl Iterator<Item = &'a Yaml>) -> Result<Vec<f64>> {
    let stated = parts.map(|part| Ok(part.get("score").number()?.unwrap_or(0.0)));
    let mut scores = stated.collect::<Result<Vec<f64>>>()?;
    let left = (total - scores.iter().sum::<f64>()).max(0.0);
    let count = scores.iter().filter(|&&score| score == 0.0).count() as f64;
    for (from_end, score) in (0..).zip(scores.iter_mut().rev().filter(|score| **score == 0.0)) {
        *score = (left / count).floor() + if f64::from(from_end + 1) <= left % count { 1.0 } else { 0.0 };
    }
    Ok(scores)
}

fn add_tests(package: &Package, subtasks: &[Subtask], data: &str, problem: &mut Problem) -> Result<()> {
    let scores = shares(FULL_SCORE, subtasks.iter().map(|subtask| &subtask.settings))?;
    for (index, (subtask, score)) in subtasks.iter().zip(scores).enumerate() {
        let name = format!("subtask{}", subtask.id);
        let needed = subtask.settings.get("if").words()?.into_iter().map(|id| format!("subtask{id}"));
        let requires = package.required(&name, needed, &problem.groups);
        if problem.groups.iter().any(|earlier| earlier.name == name) {
            return Err(subtask.settings.get("id").error(format!("is {} for two subtasks", subtask.id)));
        }
        let weights = shares(score, subtask.cases.iter().map(|case| &case.settings))?;
        let sum: f64 = weights.iter().sum();
        let is_summed = subtask.scoring == Scoring::Sum && sum > 0.0;
        for (case, weight) in subtask.cases.iter().zip(weights) {
            let answer = match case.answer.as_deref() {
                Some(name) if !name.ends_with("/dev/null") => package.data(name)?,
                None if problem.checker.as_ref().is_some_and(|checker| checker.standard().is_some()) => {
                    let error = package.lacks(&case.input, "answer");
                    return Err(error.help(format!("give it an `output` in {CONFIG}")));
                }
                _ => Blob::new(&[][..]),
            };
            let name = &case.input[data.len()..];
            let mut test =
                stored_test(package, name.strip_suffix(".in").unwrap_or(name), &case.input, Some(answer))?;
            (test.group, test.weight) = (Some(index), if is_summed { weight } else { 1.0 });
            problem.tests.push(test);
        }
        let points = if is_summed { sum } else { score };
        problem.groups.push(Group::new(&name, points, subtask.scoring, requires));
    }
    name_tests(&mut problem.tests);
    Ok(())
}
