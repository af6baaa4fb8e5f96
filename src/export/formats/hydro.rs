//! Hydro: a folder with problem.yaml, the statements and a flat testdata/.

use serde_json::{Value, json};

use super::{Format, Layout};
use crate::check::Protocol;
use crate::error::{Error, Fault, Result};
use crate::export::call::Call;
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{
    Dependencies, Graders, Groups, Limits, NamedFiles, OwnLimits, Statement,
};
use crate::export::graders::CppGraders;
use crate::export::programs::{Conventions, ExportedProgram};
use crate::export::upload::{Decider, Running, Upload, UploadedProblem, UploadedTest, required};
use crate::export::{Export, rounded_limits, short_name};
use crate::files::Blob;
use crate::problem::{self, JuryProgram, Scoring, is_source};
use crate::run::OTHER_LANGUAGES;
use crate::statement::markdown::fenced;
use crate::text::{shell_word, show_size};

pub(super) const FORMAT: Format = Format {
    judge: "Hydro",
    upload: "in the problem set, choose \"Import From Hydro\" and upload the zip",
    kinds: &["batch", "interactive", "multi-pass", "output-only"],
    features: &[Limits, Statement, Groups, Dependencies, NamedFiles, Graders, OwnLimits],
    layout: Layout::AlwaysFolders,
    ..Format::new("hydro", "Hydro", write, read)
};

const MAX_PASSES: u32 = 20;
const SCRIPT: &str = "compile.sh";

fn write(export: &mut Export) -> Result<()> {
    export.add_numbered_tests("testdata/");
    let (time, memory) = rounded_limits(export.problem);
    let mut settings = add_program(export)?;
    settings["time"] = format!("{time}ms").into();
    settings["memory"] = format!("{memory}m").into();
    settings["subtasks"] = subtasks(export)?.into();
    add_kind(export, &mut settings)?;
    add_graders(export, &mut settings)?;
    export.add_yaml("testdata/config.yaml", settings)?;
    let (files, cases) = (export.package.files.len() as u64, export.tests.len() as u64);
    let defaults = [
        (cases > 100, format!("{cases} tests (100)")),
        (cases * time > 60_000, format!("{} s over all tests (60 s)", (cases * time).div_ceil(1000))),
        (memory > 512, format!("{memory} MiB of memory (512 MiB)")),
        (files > 100, format!("{files} files (100)")),
        (export.size() > 256 << 20, format!("{} of data (256 MiB)", show_size(export.size()))),
    ];
    let needs = Vec::from_iter(defaults.into_iter().filter_map(|(exceeded, need)| exceeded.then_some(need)));
    if !needs.is_empty() {
        export.step(format!("raise the site's default limits; the problem needs {}", needs.join(", ")));
    }

    let statements = export.statements()?;
    let sample = |(number, [input, output]): (usize, [String; 2])| {
        fenced(&format!("input{number}"), &input) + &fenced(&format!("output{number}"), &output)
    };
    let samples = Vec::from_iter((1..).zip(statements[0].samples()?).map(sample));
    for statement in &statements {
        let (name, prose) =
            (format!("problem_{}.md", statement.language.replace('-', "_")), &statement.prose);
        let text =
            prose.link_pictures(&statement.with_samples(&samples), |it| Ok(format!("file://{}", it.name)))?;
        export.add_text(name, text);
        prose.pictures.iter().for_each(|it| export.add(format!("additional_file/{}", it.name), &it.content));
    }
    export.add_yaml("problem.yaml", json!({"title": statements[0].title, "pid": short_name(export.problem)}))
}

fn add_kind(export: &mut Export, settings: &mut Value) -> Result<()> {
    let (problem, files) = (export.problem, &export.problem.files);
    if problem.is_output_only() {
        (settings["type"], settings["subType"], settings["filename"]) =
            (json!("submit_answer"), json!("multi"), json!("#.out"));
        export.step("tell contestants to hand in a zip with the files 1.out, 2.out and so on, for the tests in their order");
    } else if !files.is_empty() {
        let stem = files.stem().filter(|_| !files.standard_streams);
        settings["filename"] = json!(stem.ok_or_else(|| export.error(
            "the judge supports only NAME.in together with NAME.out, without the standard streams"
        ))?);
    }
    let Some(passes) = problem.number_of_passes() else { return Ok(()) };
    let decider = problem.interactor.as_ref().or(problem.checker_program());
    if passes > MAX_PASSES {
        return Err(export.error(format!("it has {passes} passes, but the judge allows {MAX_PASSES}")));
    } else if decider.is_some_and(|it| it.protocol != Protocol::Testlib) {
        return Err(export.error("the judge does not keep the feedback folder of its checker between passes"));
    } else if decider.is_some_and(|it| it.mentions(&["state.txt"])) {
        export.note("the judge gives state.txt to the solution too, so that file must not hold secrets");
    }
    settings["multi_pass"] = passes.into();
    Ok(())
}

/// Hydro compiles only the solution, unless a script replaces its command.
fn add_graders(export: &mut Export, settings: &mut Value) -> Result<()> {
    let files = match &export.graders()[..] {
        [] => return Ok(()),
        [(language, files)]
            if language == OTHER_LANGUAGES
                && !files.iter().any(|(name, _)| is_source(name) || name.contains('/')) =>
        {
            files.clone()
        }
        _ => {
            let CppGraders { sources, headers, others } = export.cpp_graders()?;
            let names = Vec::from_iter(sources.iter().map(|(name, _)| shell_word(name))).join(" ");
            let script = format!("g++ -O2 -std=c++17 -I. -o foo foo.cc {names}\n");
            export.step("allow only C++ for this problem");
            [sources, headers, others, vec![(SCRIPT.to_owned(), Blob::new(script.into_bytes()))]].concat()
        }
    };
    if let Some((name, _)) =
        files.iter().find(|(name, _)| export.package.files.contains_key(&format!("testdata/{name}")))
    {
        return Err(export.error(format!("its grader {name} has the name of another file in testdata/")));
    }
    settings["user_extra_files"] = files.iter().map(|(name, _)| name.as_str()).collect();
    export
        .package
        .files
        .extend(files.into_iter().map(|(name, content)| (format!("testdata/{name}"), content)));
    Ok(())
}

/// Adds the checker or the interactor, and returns the settings that select it.
fn add_program(export: &mut Export) -> Result<Value> {
    let protocol = match export.problem.checker_program().map(|checker| checker.protocol) {
        Some(protocol @ (Protocol::Kattis | Protocol::Hustoj | Protocol::Qduoj)) => protocol,
        _ => Protocol::Testlib,
    };
    let conventions = Conventions {
        interactor: Protocol::Testlib,
        call: if protocol == Protocol::Testlib { Call::VerdictOnStderr } else { Call::Usual },
        languages: &[],
        partial_scores: protocol == Protocol::Testlib,
        ..Conventions::new(Comparison::TrimmedLines, protocol)
    };
    let Some(program) = export.deciding_program(conventions)? else {
        return Ok(json!({"type": "default", "checker_type": "default"}));
    };
    let name = name_with_language(export, &program);
    export.add_text(format!("testdata/{name}"), program.text.clone());
    Ok(match program.is_interactor() {
        true => json!({"type": "interactive", "interactor": name}),
        false => json!({"type": "default", "checker_type": protocol.to_string(), "checker": name}),
    })
}

/// The end of a program's name is the id of its language. A plain `.cpp` means C++14 without optimisation,
/// and a plain `.py` means the site's `python`, which may be Python 2.
fn name_with_language(export: &Export, program: &ExportedProgram) -> String {
    let is_own = program.is_interactor() || export.problem.checker_program().is_some();
    let language = match program.extension.as_str() {
        "cpp" if is_own => "cc.cc20o2",
        "cpp" => "cc.cc17o2",
        "py" => "py.py3",
        other => other,
    };
    format!("{}.{language}", program.role)
}

fn subtasks(export: &mut Export) -> Result<Vec<Value>> {
    let mut groups = export.scored_groups()?;
    let (is_output_only, usual) = (export.problem.is_output_only(), rounded_limits(export.problem));
    if is_output_only {
        export.omit_samples(&mut groups);
    }
    // Hydro treats a score of 0 as missing, and gives such a subtask the rest of the 100 points.
    if groups.iter().map(|group| group.points).sum::<u64>() < 100 {
        let only_samples = |tests: &[(usize, u64)]| tests.iter().all(|&(test, _)| export.is_sample(test));
        if let Some(samples) = groups.pop_if(|group| group.points == 0 && only_samples(&group.tests)) {
            export.package.unjudged.extend(samples.tests.iter().map(|&(test, _)| test));
            export.note("the samples are shown but not judged, or they would get the rest of the 100 points");
        }
        if let Some(group) = groups.iter().find(|group| group.points == 0) {
            let reason =
                format!("`{}` has no points, so it would get the rest of the 100 points", group.name);
            return Err(export.error(reason).help("make the points of the groups add up to 100"));
        }
    }
    let subtasks = (1..).zip(&groups).map(|(id, group)| {
        // Hydro stops running a `min` subtask when its score is 0, so it would skip one without points.
        let summed = group.scoring == Scoring::Sum || group.points == 0;
        let cases = Value::from_iter(group.tests.iter().map(|&(test, points)| {
            let (number, score) = (export.number(test), summed.then_some(points));
            let own = Some(export.limits_of(test)).filter(|&own| own != usual);
            let (time, memory) = own.map(|(time, memory)| (format!("{time}ms"), format!("{memory}m"))).unzip();
            let id = is_output_only.then(|| (0..=test).filter(|&it| !export.is_sample(it)).count());
            let (input, output) = (format!("{number}.in"), format!("{number}.out"));
            json!({"input": input, "output": output, "score": score, "time": time, "memory": memory, "id": id})
        }));
        let required = Value::from_iter(group.requires.iter().map(|index| index + 1));
        let scoring = if summed { "sum" } else { "min" };
        json!({"id": id, "score": group.points, "type": scoring, "if": required, "cases": cases})
    });
    Ok(subtasks.collect())
}

fn read(upload: &Upload) -> Result<UploadedProblem> {
    required(&upload.yaml("problem.yaml")?, "title", Value::as_str)?;
    let settings = upload.yaml("testdata/config.yaml")?;
    let path = |table: &Value, key| required(table, key, Value::as_str).map(|it| format!("testdata/{it}"));
    let mut tests = Vec::new();
    let subtasks = required(&settings, "subtasks", Value::as_array)?;
    check_scores(subtasks)?;
    for subtask in subtasks {
        for case in required(subtask, "cases", Value::as_array)? {
            let limits = case.get("time").map(|_| limits(case)).transpose()?;
            tests
                .push(UploadedTest { limits, ..upload.test(&path(case, "input")?, &path(case, "output")?)? });
        }
    }
    let program = |key, protocol| read_program(upload, &path(&settings, key)?, protocol);
    let (kind, is_interactive) =
        (settings["checker_type"].as_str().unwrap_or("default"), settings["type"] == "interactive");
    let decider = match kind {
        _ if is_interactive => Decider::Interactor(program("interactor", Protocol::Testlib)?),
        "default" => Decider::Comparison(Comparison::TrimmedLines),
        other => {
            let unknown = |_| Error::invalid(format!("the package has the unknown checker type `{other}`"));
            Decider::Checker(program("checker", other.parse().map_err(unknown)?)?)
        }
    };
    let call = if is_interactive || kind == "testlib" { Call::VerdictOnStderr } else { Call::Usual };
    let running = read_running(upload, &settings)?;
    Ok(UploadedProblem { call, running, ..UploadedProblem::new(tests, &[limits(&settings)?], decider) })
}

fn limits(table: &Value) -> Result<(u64, u64)> {
    let limit = |key, unit| required(table, key, |it| it.as_str()?.strip_suffix(unit)?.parse().ok());
    Ok((limit("time", "ms")?, limit("memory", "m")?))
}

fn read_running(upload: &Upload, settings: &Value) -> Result<Running> {
    let mut running = Running::output_only_if(settings["type"] == "submit_answer");
    running.passes = settings["multi_pass"].as_u64().map(|passes| passes as u32);
    if let Some(stem) = settings["filename"].as_str().filter(|_| running.kind.is_none()) {
        running.files =
            problem::NamedFiles::with_stem(stem).map_err(|error| error.with_fault(Fault::Invalid))?;
    }
    let names = Vec::from_iter(
        settings["user_extra_files"].as_array().into_iter().flatten().filter_map(Value::as_str),
    );
    let script =
        names.contains(&SCRIPT).then(|| upload.file(&format!("testdata/{SCRIPT}"))?.text()).transpose()?;
    for name in names.into_iter().filter(|&name| name != SCRIPT) {
        if !is_source(name) || script.as_ref().is_some_and(|script| script.contains(name)) {
            running.graders.add(
                if script.is_some() { "cpp" } else { OTHER_LANGUAGES },
                [upload.named_file("testdata/", name)?],
            );
        }
    }
    Ok(running)
}

/// Fails if Hydro would give points to a subtask that has none, or would not run it.
fn check_scores(subtasks: &[Value]) -> Result<()> {
    let score = |subtask: &Value| subtask["score"].as_f64().unwrap_or(0.0);
    let total: f64 = subtasks.iter().map(score).sum();
    for (number, subtask) in (1..).zip(subtasks).filter(|(_, subtask)| score(subtask) == 0.0) {
        let fault = match subtask["type"].as_str() {
            _ if total < 100.0 => "gives it the rest of the 100 points",
            Some("sum") => continue,
            _ => "never runs it unless its type is `sum`",
        };
        return Err(Error::invalid(format!("subtask {number} has no points, so Hydro {fault}")));
    }
    Ok(())
}

/// A program with the compiler flags that Hydro's default settings give to its language.
fn read_program(upload: &Upload, name: &str, protocol: Protocol) -> Result<JuryProgram> {
    let (language, standard, is_optimised) = match name.split_once('.').unwrap_or_default().1 {
        "c" => ("c", "c99".to_owned(), false),
        "cc" | "cpp" => ("cpp", "c++14".to_owned(), false),
        id => match id.strip_prefix("cc.cc") {
            Some(year) => ("cpp", format!("c++{}", year.trim_end_matches("o2")), year.ends_with("o2")),
            None => return upload.program(name, protocol, "c++14"),
        },
    };
    let mut program = upload.program(name, protocol, &standard)?;
    program.source.language = Some(language.to_owned());
    program.source.flags = vec![format!("-std={standard}"), if is_optimised { "-O2" } else { "-O0" }.into()];
    Ok(program)
}
