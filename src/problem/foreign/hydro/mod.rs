//! A Hydro problem, or its `testdata` folder alone.

mod subtasks;

use std::sync::Arc;
use std::time::Duration;

use super::yaml::Yaml;
use super::{Format, Package};
use crate::check::{Dialect, Protocol, Standard};
use crate::error::{Error, Result};
use crate::problem::{Checker, DEFAULT_LIMITS, JuryProgram, Problem, Statement};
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
    Yaml::read(package, SHORT_CONFIG).is_ok_and(|config| keys.iter().any(|key| config.get(key).is_present()))
}

/// `data` is the prefix of the paths of the test data.
fn read(package: &Package, data: &str) -> Result<Problem> {
    let mut files = [CONFIG, SHORT_CONFIG].into_iter().map(|name| format!("{data}{name}"));
    let file = files.find(|file| package.has(file));
    if file.is_none() && package.has(&format!("{data}config.ini")) {
        package.warn(format!("{data}config.ini is not read, so its limits and scores are not used"));
    }
    let config = file.map_or(Ok(Yaml::default()), |file| Yaml::read(package, &file))?;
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
