//! A Hydro problem, or its `testdata` folder alone.

mod graders;
mod subtasks;

use std::sync::Arc;
use std::time::Duration;

use super::yaml::Yaml;
use super::{Format, Package};
use crate::check::{Dialect, Protocol, Standard};
use crate::error::{Error, Result};
use crate::problem::named_files::file_name;
use crate::problem::outputs::OUTPUT_ONLY;
use crate::problem::{
    Checker, DEFAULT_LIMITS, JuryProgram, NamedFiles, OwnLimits, Problem, Statement, checked_passes,
};
use crate::run::Source;
use crate::units::{parse_memory, parse_time};
use subtasks::{Subtask, add_tests, subtasks};

const CONFIG: &str = "config.yaml";
const SHORT_CONFIG: &str = "config.yml";
const DESCRIPTION: &str = "problem.yaml";

/// A whole problem. An ICPC package also has a problem.yaml, so this format must be tried before that one.
pub(super) const FORMAT: Format = Format {
    is_settings_file: |file| file == DESCRIPTION,
    matches: Some(|package| {
        package.under("testdata").next().is_some()
            && (package.has(DESCRIPTION)
                || [CONFIG, SHORT_CONFIG].iter().any(|it| package.has(&format!("testdata/{it}"))))
    }),
    read: |package| read(package, "testdata/"),
};
pub(super) const DATA_ONLY: Format = Format {
    is_settings_file: |file| file == CONFIG,
    matches: Some(|package| package.has(CONFIG) || has_hydro_yml(package)),
    read: |package| read(package, ""),
};

/// Luogu has a config.yml too, but its keys are the names of tests.
fn has_hydro_yml(package: &Package) -> bool {
    let keys = ["type", "time", "memory", "cases", "subtasks", "checker_type", "filename", "interactor"];
    let matches =
        Yaml::read(package, SHORT_CONFIG).is_ok_and(|it| keys.iter().any(|key| it.get(key).is_present()));
    package.forget(SHORT_CONFIG);
    matches
}

/// `data` is the prefix of the paths of the test data.
fn read(package: &Package, data: &str) -> Result<Problem> {
    let mut files = [CONFIG, SHORT_CONFIG].into_iter().map(|name| format!("{data}{name}"));
    let file = files.find(|file| package.has(file));
    let config = file.map_or(Ok(Yaml::default()), |file| Yaml::read(package, &file))?;
    let kind = config.get("type").text()?.unwrap_or("default".to_owned());
    if !["default", "interactive", "submit_answer"].contains(&&*kind) {
        return Err(package.unsupported(format!("its type is `{kind}`")));
    }
    for key in ["time_limit_rate", "memory_limit_rate", "langs", "timeLimit", "memoryLimit", "fileIo"] {
        if config.get(key).is_present() {
            package.warn(format!("`{key}` in {CONFIG} is not supported, and is ignored"));
        }
    }
    // Hydro has the same default limits as Cairn.
    let mut problem = package.problem(DEFAULT_LIMITS);
    problem.graders = graders::read(package, &config, data)?;
    let stem = config.get("filename").text()?.filter(|name| !name.is_empty());
    if kind == "submit_answer" {
        problem.kind = Some(OUTPUT_ONLY.to_owned());
    } else if let Some(name) = stem.filter(|_| kind == "default") {
        problem.files = NamedFiles::with_stem(&name).map_err(|error| config.get("filename").placed(error))?;
    }
    let passes = config.get("multi_pass");
    if passes.text()?.is_some_and(|passes| !["0", "1", "false"].contains(&passes.as_str())) {
        problem.passes =
            passes.number()?.map(checked_passes).transpose().map_err(|error| passes.placed(error))?;
    }
    problem.title = Yaml::read(package, DESCRIPTION)?.get("title").text()?.unwrap_or(problem.title);
    problem.statements = package.names().filter_map(|name| statement(package, name)).collect();

    let program = |key| program(package, &config, data, key, Protocol::Testlib);
    if kind == "interactive" {
        problem.interactor = Some(program("interactor")?);
    } else {
        problem.checker = Some(package.checker(|| checker(package, &config, data))?);
    }
    if program_name(&config, "validator")?.is_some() {
        problem.validators.extend(package.or_warn("the validator", program("validator")));
    }
    let subtasks = subtasks(package, &config, data)?;
    add_tests(package, &subtasks, data, &mut problem)?;
    set_test_options(package, &config, &subtasks, &mut problem)?;
    Ok(problem)
}

/// `problem_LANGUAGE.md` is a statement. So is `problem.md`, unless its language has a file of its own.
fn statement(package: &Package, file: &str) -> Option<Statement> {
    let suffix = file.strip_prefix("problem")?.strip_suffix(".md")?;
    let is_chinese = || package.text(file).is_ok_and(|text| text.contains(crate::text::is_han));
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
        ("default", _) => package.trimmed_lines("Hydro"),
        ("strict", _) => Arc::new(Standard::Exact),
        ("testlib", Some(name)) if !package.has(&format!("{data}{name}")) => {
            let unknown = |_| package.unsupported(format!("it uses Hydro's own checker `{name}`"));
            Arc::new(Standard::parse(&[&name]).map_err(unknown)?)
        }
        (kind @ ("testlib" | "kattis" | "hustoj" | "qduoj" | "lemon" | "syzoj"), _) => {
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
    let mut program = package.jury_program(&format!("{data}{name}"), protocol)?;
    // Hydro ignores the `lang` of a checker.
    let language = config.get(key).get("lang").text()?.filter(|id| key != "checker" && id != "auto");
    set_language(&mut program.source, &language.unwrap_or(name));
    for file in config.get("judge_extra_files").words()? {
        let (own, content) =
            (file.rsplit('/').next().unwrap_or(&file), package.file(&format!("{data}{file}"))?);
        // Hydro compiles only the program itself. Sources that it includes are found in its folder.
        if !crate::problem::is_source(own) && !program.source.name.ends_with(own) {
            program.source.extra.push((own.to_owned(), content));
        }
    }
    Ok(JuryProgram { dialect: Dialect::Hydro, ..program })
}

/// `name` ends with Hydro's id of a language, which may have a variant, as in `cc.cc17o2` or `py.py3`.
fn set_language(source: &mut Source, name: &str) {
    let mut parts = name.rsplit('.');
    let extension = match (parts.next().unwrap_or_default(), parts.next()) {
        (variant, Some("cc")) if variant.starts_with("cc") && variant != "cc" => {
            source.flags.push(format!("-std=c++{}", variant[2..].trim_end_matches("o2")));
            "cc"
        }
        ("pypy3", Some("py")) => "py",
        (extension, _) => extension,
    };
    if !source.name.ends_with(&format!(".{extension}")) {
        source.language = Some(extension.to_owned());
    }
}

fn program_name(config: &Yaml, key: &str) -> Result<Option<String>> {
    let named = config.get(key);
    Ok(if named.is_map() { named.get("file") } else { named }.text()?.filter(|name| !name.is_empty()))
}

/// An integer is in milliseconds, and any other number is in seconds. The unit `m` also means milliseconds.
fn hydro_time(text: &str) -> Result<Duration> {
    let lower = text.trim().to_lowercase();
    let bare = lower.strip_suffix('s').unwrap_or(&lower);
    match (bare.strip_suffix('m'), bare.strip_suffix('u').and_then(|it| it.parse::<f64>().ok())) {
        _ if lower.parse::<u64>().is_ok() => parse_time(&format!("{lower}ms")),
        (Some(number), _) => parse_time(&format!("{number}ms")),
        (_, Some(microseconds)) => parse_time(&format!("{}ms", microseconds / 1e3)),
        _ if bare.trim_end().parse::<f64>().is_ok() => parse_time(text),
        _ => Err(Error::problem(format!("`{text}` is not a valid time")).help("write it as 1s or 1500ms")),
    }
}

/// Gives each test its limits and, in an output-only problem, the name of its output.
fn set_test_options(
    package: &Package,
    config: &Yaml,
    subtasks: &[Subtask],
    problem: &mut Problem,
) -> Result<()> {
    let cases = subtasks
        .iter()
        .flat_map(|subtask| (1..).zip(&subtask.cases).map(move |(id, case)| (subtask, id, case)));
    let is_output_only = problem.is_output_only();
    for (test, (subtask, id, case)) in problem.tests.iter_mut().zip(cases) {
        let nearest = |key| case.settings.get(key).or(|| subtask.settings.get(key)).or(|| config.get(key));
        let time = package
            .overrides
            .time_limit
            .map_or_else(|| nearest("time").parsed(hydro_time), |it| Ok(Some(it)))?;
        let memory = package
            .overrides
            .memory_limit
            .map_or_else(|| nearest("memory").parsed(parse_memory), |it| Ok(Some(it)))?;
        test.options.limits = OwnLimits::new(time, memory);
        if is_output_only {
            let id = case.settings.get("id").text()?.unwrap_or(format!("{id}"));
            // Without a pattern, the input file holds the name.
            let in_input = || Some(package.text(&case.input).ok()?.trim().to_owned());
            let name =
                config.get("filename").text()?.map(|name| name.replacen('#', &id, 1)).or_else(in_input);
            test.options.output_name = name.and_then(|name| file_name(&name).ok());
        } else if time.is_none() {
            let address = package.address;
            package.warn(format!(
                "{address} has no time limit, so Hydro's default of 1 s is used; set one with --time-limit"
            ));
        }
    }
    problem.share_limits();
    Ok(())
}
