//! One problem of a Lemon or LemonLime contest, which a `.cdf` file describes. Its paths start at `data/`.

mod binary;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::subtasks::{Subtask, add_subtasks, use_limits_of_tests};
use super::yaml::Yaml;
use super::{Format, Package, plain};
use crate::check::{Dialect, Protocol, Standard};
use crate::error::{Error, Result};
use crate::files::{Blob, Folder};
use crate::problem::named_files::file_name;
use crate::problem::outputs::OUTPUT_ONLY;
use crate::problem::{Checker, DEFAULT_LIMITS, JuryProgram, NamedFiles, OwnLimits, Problem, Scoring};
use crate::run::Graders;
use crate::text::{decode, typed_word};
use crate::units::{parse_memory, parse_time};

pub(super) const FORMAT: Format = Format { is_settings_file: is_lemon_file, matches: None, read };

const DATA: &str = "data";
/// An entry of `inputFiles` with this ending has the number of a required subtask before it.
pub(crate) const LEMON_DEPENDENCY: &str = "_lemon_SUbtaskDEPENDENCE_fLAg";

pub(in crate::problem) fn is_lemon_file(file: &str) -> bool {
    file.to_lowercase().ends_with(".cdf")
}

/// The contest that a path such as `CONTEST/NAME` or `CONTEST/data/NAME` may refer to, with that name.
pub(in crate::problem) fn lemon_contest_of(path: &Path) -> Option<(PathBuf, &str)> {
    let (name, mut contest) = (path.file_name()?.to_str()?, path.parent()?.to_owned());
    if path.exists() {
        let data =
            path.canonicalize().ok()?.parent().filter(|it| it.ends_with(DATA) && path.is_dir())?.to_owned();
        contest = if contest.ends_with(DATA) { contest.parent()? } else { data.parent()? }.to_owned();
    }
    let contest = if contest.as_os_str().is_empty() { ".".into() } else { contest };
    let has_settings = |files: Vec<String>| files.iter().any(|file| is_lemon_file(file));
    (contest.is_file() || Folder::Disk(contest.clone()).top_files().is_ok_and(has_settings))
        .then_some((contest, name))
}

fn read(package: &Package) -> Result<Problem> {
    let files = Vec::from_iter(package.names().filter(|name| !name.contains('/') && is_lemon_file(name)));
    let file = match (&files[..], files.iter().find(|file| package.address.contains(**file))) {
        ([file], _) | (_, Some(file)) => *file,
        _ => {
            return Err(Error::tool(format!(
                "{} has several contests: {}",
                package.address,
                files.join(", ")
            ))
            .help("give one of these files"));
        }
    };
    let shown = package.folder.shown(file);
    let tasks = settings(&shown, &package.file(file)?)?.get("tasks").items();
    let has_name = |task: &Yaml| name_of(task).ok().as_deref() == package.part;
    let is_exact = tasks.iter().any(has_name);
    let is_wanted = |task: &&Yaml| {
        package.part.is_none_or(|part| if is_exact { has_name(task) } else { is_called(task, part) })
    };
    let wanted = Vec::from_iter(tasks.iter().filter(is_wanted));
    let folder = package.part.map_or(DATA.to_owned(), |part| format!("{DATA}/{part}"));
    match wanted[..] {
        [task] => problem(package, task),
        [] if package.under(&folder).next().is_some() => {
            package.warn(format!("{shown} does not list these tests, so they are read without its settings"));
            plain::read(&package.inner(&folder)?)
        }
        _ => {
            let names = tasks.iter().map(name_of).collect::<Result<Vec<_>>>()?;
            let (contest, first) = (package.address, names.first().map_or("NAME", String::as_str));
            Err(match package.part {
                Some(part) if wanted.is_empty() => {
                    Error::tool(format!("{shown} has no problem `{part}`")).suggest(part, &names)
                }
                _ => Error::tool(format!("{shown} has {} problems: {}", names.len(), names.join(", "))).help(
                    format!(
                        "name one of them, as in {}",
                        typed_word(&format!("{}/{first}", contest.trim_end_matches('/')))
                    ),
                ),
            })
        }
    }
}

fn settings(shown: &str, content: &Blob) -> Result<Yaml> {
    let bytes = content.load()?;
    let value = match binary::contest(&bytes) {
        Some(value) => value.ok_or_else(|| "this Lemon contest is damaged".to_owned()),
        None => serde_json::from_str(&decode(&bytes))
            .map_err(|cause| format!("this is not a Lemon contest: {cause}")),
    };
    let damaged = |message| Error::problem(message).in_file(shown).help("save it again in LemonLime");
    Yaml::of(shown.to_owned(), value.map_err(damaged)?)
}

/// The title of a contest, and the names of its problems.
pub(in crate::problem) fn lemon_contest(
    shown: &str,
    content: &Blob,
) -> Result<(Option<String>, Vec<String>)> {
    let settings = settings(shown, content)?;
    let names = settings.get("tasks").items().iter().map(name_of).collect::<Result<_>>()?;
    Ok((settings.get("contestTitle").text()?, names))
}

fn name_of(task: &Yaml) -> Result<String> {
    let source = task.get("sourceFileName").text()?.filter(|name| file_name(name).is_ok());
    source.map_or_else(|| task.get("problemTitle").required_text(), Ok)
}

/// A problem is known by its title, by the name of its sources, and by the folder of its tests.
fn is_called(task: &Yaml, name: &str) -> bool {
    let inputs = task.get("testCases").items().into_iter().flat_map(|case| case.get("inputFiles").items());
    let is_inside =
        |input: Yaml| input.as_str().and_then(|it| it.split_once(['/', '\\'])).is_some_and(|it| it.0 == name);
    ["problemTitle", "sourceFileName"].iter().any(|key| task.get(key).as_str() == Some(name))
        || inputs.take(1).any(is_inside)
}

fn in_data(path: &str) -> String {
    format!("{DATA}/{path}")
}

fn problem(package: &Package, task: &Yaml) -> Result<Problem> {
    let mut problem = package.problem(DEFAULT_LIMITS);
    problem.name = name_of(task)?;
    problem.title = task.get("problemTitle").text()?.unwrap_or(problem.name.clone());
    let named = |is_stream: &str, key: &str| {
        Ok::<_, Error>(task.get(key).text()?.filter(|_| !task.get(is_stream).is_true()))
    };
    match task.get("taskType").number()?.unwrap_or(0.0) as u32 {
        1 => problem.kind = Some(OUTPUT_ONLY.to_owned()),
        kind => {
            let (input, output) = (
                named("standardInputCheck", "inputFileName")?,
                named("standardOutputCheck", "outputFileName")?,
            );
            let files = NamedFiles::new(input.as_deref(), output.as_deref());
            problem.files = files.map_err(|error| task.get("inputFileName").placed(error))?;
            problem.graders = graders(package, task, kind)?;
        }
    }
    problem.checker = Some(package.checker(|| checker(package, task))?);
    let cases = task.get("testCases").items();
    let subtasks = (1..).zip(&cases).map(|(number, case)| subtask(package, &problem, task, number, case));
    let subtasks = subtasks.collect::<Result<Vec<_>>>()?;
    if subtasks.iter().any(|subtask| !subtask.requires.is_empty()) {
        package
            .warn_about_partial_scores(&problem, "a subtask earns the same part as those that it requires");
    }
    add_subtasks(package, &mut problem, subtasks, Vec::new())?;
    use_limits_of_tests(package, &mut problem);
    Ok(problem)
}

fn subtask(package: &Package, problem: &Problem, task: &Yaml, number: usize, case: &Yaml) -> Result<Subtask> {
    let (required, inputs): (Vec<_>, Vec<_>) =
        case.get("inputFiles").words()?.into_iter().partition(|it| it.ends_with(LEMON_DEPENDENCY));
    let (answers, points) =
        (case.get("outputFiles").words()?, case.get("fullScore").number()?.unwrap_or(0.0));
    if inputs.len() != answers.len() {
        return Err(case
            .get("outputFiles")
            .error(format!("of subtask {number} must have one file for each input")));
    }
    let time = case.get("timeLimit").in_unit("ms", parse_time)?;
    let limits = OwnLimits::new(time, case.get("memoryLimit").in_unit("MiB", parse_memory)?);
    let mut tests = Vec::new();
    for (input, answer) in inputs.iter().zip(&answers) {
        let mut test = package.test(Some(&in_data(input)), Some(&in_data(answer)))?;
        test.options.limits = limits;
        test.options.checker_points =
            problem.checker_program().map(|_| points).filter(|&points| points > 0.0);
        if problem.is_output_only() {
            let extension = task.get("answerFileExtension").text()?.unwrap_or("out".to_owned());
            let stem = Path::new(input.rsplit('\\').next().unwrap_or(input)).file_stem().unwrap_or_default();
            test.options.output_name = Some(file_name(&format!("{}.{extension}", stem.display()))?);
        }
        tests.push(test);
    }
    let requires =
        required.iter().map(|entry| Subtask::name_of(entry.trim_end_matches(LEMON_DEPENDENCY))).collect();
    Ok(Subtask { requires, ..Subtask::new(number, points, Scoring::All, tests) })
}

fn checker(package: &Package, task: &Yaml) -> Result<Arc<dyn Checker>> {
    let program =
        |protocol| package.compiled_checker(&in_data(&task.get("specialJudge").required_text()?), protocol);
    Ok(match task.get("comparisonMode").number()?.unwrap_or(1.0) as u32 {
        0 => package.trimmed_lines("Lemon"),
        1 => Arc::new(Standard::Lines),
        2 => {
            package.warn("the checker is `lines`, in place of the `diff` command that Lemon runs".to_owned());
            Arc::new(Standard::Lines)
        }
        3 => {
            let tolerance = format!("1e-{}", task.get("realPrecision").number()?.unwrap_or(3.0));
            Arc::new(
                Standard::parse(&["kattis", "float_tolerance", &tolerance])
                    .map_err(|it| task.get("realPrecision").placed(it))?,
            )
        }
        4 => Arc::new(program(Protocol::Lemon)?),
        // Like Hydro, it reads the verdict of a testlib checker from stderr.
        5 => Arc::new(JuryProgram { dialect: Dialect::Hydro, ..program(Protocol::Testlib)? }),
        mode => return Err(package.unsupported(format!("its comparison mode is {mode}"))),
    })
}

fn graders(package: &Package, task: &Yaml, kind: u32) -> Result<Graders> {
    let text = |key| task.get(key).required_text();
    let (paths, names) = match kind {
        0 => return Ok(Graders::default()),
        2 => (
            vec![text("interactor")?, text("grader")?],
            vec![text("interactorName")?, "grader.cpp".to_owned()],
        ),
        3 if task.get("sourceFilesPath").items().len() == 1 => {
            (task.get("graderFilesPath").words()?, task.get("graderFilesName").words()?)
        }
        _ => {
            return Err(package
                .unsupported("it is a communication problem in which a contestant writes several programs"));
        }
    };
    let mut graders = Graders::default();
    for (path, name) in paths.iter().zip(names) {
        graders.add("cpp", [(file_name(&name)?, package.file(&in_data(path))?)]);
    }
    let solution = task.get("sourceFilesName").words()?.pop();
    graders.solution_name =
        solution.map(|name| file_name(name.split('.').next().unwrap_or(&name))).transpose()?;
    Ok(graders)
}
