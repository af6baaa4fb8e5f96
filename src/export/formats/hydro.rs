//! Hydro: a folder with problem.yaml, the statements and a flat testdata/.

use serde_json::{Value, json};

use super::{Format, Layout};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{Dependencies, Groups, Limits, Statement};
use crate::export::programs::Conventions;
use crate::export::upload::{Decider, Upload, UploadedProblem, required};
use crate::export::{Export, rounded_limits, short_name};
use crate::problem::Scoring;
use crate::statement::markdown::fenced;
use crate::text::show_size;

pub(super) const FORMAT: Format = Format {
    judge: "Hydro",
    upload: "in the problem set, choose \"Import From Hydro\" and upload the zip",
    kinds: &["batch", "interactive"],
    features: &[Limits, Statement, Groups, Dependencies],
    layout: Layout::AlwaysFolders,
    ..Format::new("hydro", "Hydro", write, read)
};

fn write(export: &mut Export) -> Result<()> {
    export.add_numbered_tests("testdata/");
    let (time, memory) = rounded_limits(export.problem);
    let mut settings = add_program(export)?;
    settings["time"] = format!("{time}ms").into();
    settings["memory"] = format!("{memory}m").into();
    settings["subtasks"] = subtasks(export)?.into();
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
    let mut samples = String::new();
    for (number, [input, output]) in (1..).zip(statements[0].samples()?) {
        samples +=
            &(fenced(&format!("input{number}"), &input) + &fenced(&format!("output{number}"), &output));
    }
    for statement in &statements {
        let name = format!("problem_{}.md", statement.language.replace('-', "_"));
        export.add_text(name, statement.with_samples(&samples));
    }
    export.add_yaml("problem.yaml", json!({"title": statements[0].title, "pid": short_name(export.problem)}))
}

/// Adds the checker or the interactor, and returns the settings that select it.
fn add_program(export: &mut Export) -> Result<Value> {
    let protocol = match export.problem.checker_program().map(|checker| (checker.protocol, &checker.source)) {
        // Hydro reads a testlib checker's verdict from stderr. One that only exits needs another type.
        Some((Protocol::Testlib, source)) => {
            let text = source.content.text()?;
            let prints_verdict = ["testlib", "\"ok", "'ok"].iter().any(|word| text.contains(word));
            if prints_verdict { Protocol::Testlib } else { Protocol::Hustoj }
        }
        Some((protocol @ (Protocol::Kattis | Protocol::Hustoj | Protocol::Qduoj), _)) => protocol,
        _ => Protocol::Testlib,
    };
    let conventions = Conventions {
        interactor: Protocol::Testlib,
        languages: &[],
        partial_scores: protocol == Protocol::Testlib,
        ..Conventions::new(Comparison::TrimmedLines, protocol)
    };
    let Some(program) = export.deciding_program(conventions)? else {
        return Ok(json!({"type": "default", "checker_type": "default"}));
    };
    export.add_text(format!("testdata/{}", program.name()), program.text.clone());
    Ok(match program.is_interactor() {
        true => json!({"type": "interactive", "interactor": program.name()}),
        false => json!({"type": "default", "checker_type": protocol.to_string(), "checker": program.name()}),
    })
}

fn subtasks(export: &mut Export) -> Result<Vec<Value>> {
    let mut groups = export.scored_groups()?;
    // Hydro treats a score of 0 as missing, and gives such a subtask the rest of the 100 points.
    if groups.iter().map(|group| group.points).sum::<u64>() < 100 {
        let has_secret = |tests: &[(usize, u64)]| tests.iter().any(|&(test, _)| !export.is_sample(test));
        if let Some(group) = groups.iter().find(|group| group.points == 0 && has_secret(&group.tests)) {
            let reason =
                format!("`{}` has no points, so it would get the rest of the 100 points", group.name);
            return Err(export.error(reason).help("make the points of the groups add up to 100"));
        }
        if groups.pop_if(|group| group.points == 0).is_some() {
            export.note("the samples are shown but not judged, or they would get the rest of the 100 points");
        }
    }
    let subtasks = (1..).zip(&groups).map(|(id, group)| {
        let summed = group.scoring == Scoring::Sum;
        let cases = Value::from_iter(group.tests.iter().map(|&(test, points)| {
            let (number, score) = (export.number(test), summed.then_some(points));
            json!({"input": format!("{number}.in"), "output": format!("{number}.out"), "score": score})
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
    for subtask in required(&settings, "subtasks", Value::as_array)? {
        for case in required(subtask, "cases", Value::as_array)? {
            tests.push(upload.test(&path(case, "input")?, &path(case, "output")?)?);
        }
    }
    let program = |key, protocol| upload.program(&path(&settings, key)?, protocol, "c++17");
    let decider = match settings["checker_type"].as_str().unwrap_or("default") {
        _ if settings["type"] == "interactive" => {
            Decider::Interactor(program("interactor", Protocol::Testlib)?)
        }
        "default" => Decider::Comparison(Comparison::TrimmedLines),
        "testlib" => Decider::StderrChecker(program("checker", Protocol::Testlib)?),
        other => {
            let unknown = |_| Error::invalid(format!("the package has the unknown checker type `{other}`"));
            Decider::Checker(program("checker", other.parse().map_err(unknown)?)?)
        }
    };
    let limit = |key, unit| required(&settings, key, |it| it.as_str()?.strip_suffix(unit)?.parse().ok());
    Ok(UploadedProblem::new(tests, &[(limit("time", "ms")?, limit("memory", "m")?)], decider))
}
