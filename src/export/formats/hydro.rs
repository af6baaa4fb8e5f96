//! Hydro: a folder with problem.yaml, the statements and a flat testdata/.

use serde_json::Value;

use super::{Format, Layout};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::programs::{Judging, Rules};
use crate::export::site::{Comparison, Decider, Site, Upload, required};
use crate::export::statement::fenced;
use crate::export::{Export, short_name, whole_limits, yaml_text};
use crate::problem::Scoring;
use crate::text::show_size;

pub(super) const FORMAT: Format = Format {
    name: "hydro",
    judge: "Hydro",
    upload: "in the problem set, choose \"Import From Hydro\" and upload the zip",
    largest_zip: None,
    layout: Layout::Wrapped,
    write,
    read,
};

fn write(export: &mut Export) -> Result<()> {
    export.add_numbered_tests("testdata/");
    let (time, memory) = whole_limits(export.problem);
    let settings =
        format!("time: {time}ms\nmemory: {memory}m\n{}subtasks:\n{}", judging(export)?, subtasks(export)?);
    export.add_text("testdata/config.yaml", settings);
    let (files, cases) = (export.package.files.len() as u64, export.tests.len() as u64);
    let defaults = [
        (cases > 100, format!("{cases} tests (100)")),
        (cases * time > 60_000, format!("{} s over all tests (60 s)", (cases * time).div_ceil(1000))),
        (memory > 512, format!("{memory} MiB of memory (512 MiB)")),
        (files > 100, format!("{files} files (100)")),
        (export.size() > 256 << 20, format!("{} of data (256 MiB)", show_size(export.size()))),
    ];
    let passed: Vec<String> =
        defaults.into_iter().filter_map(|(passed, what)| passed.then_some(what)).collect();
    if !passed.is_empty() {
        export.step(format!(
            "have the site's default limits raised, since the problem needs {}",
            passed.join(", ")
        ));
    }

    let sample = |(number, (input, output)): (usize, &(String, String))| {
        fenced(&format!("input{number}"), input) + &fenced(&format!("output{number}"), output)
    };
    let samples: String = (1..).zip(&export.samples()?).map(sample).collect();
    let texts = export.statements()?;
    for text in &texts {
        export
            .add_text(format!("problem_{}.md", text.language.replace('-', "_")), text.with_samples(&samples));
    }
    export.add_text(
        "problem.yaml",
        format!("title: {}\npid: {}\n", yaml_text(&texts[0].title), yaml_text(&short_name(export.problem))),
    );
    export.leave_out_output_limit();
    export.leave_out_submissions(export.problem.submissions.len());
    Ok(())
}

fn judging(export: &mut Export) -> Result<String> {
    // For a testlib checker Hydro reads the words on stderr, so one that only exits needs another type.
    let protocol = match export.problem.checker_program() {
        Some(checker) if checker.protocol == Protocol::Testlib => {
            let text = checker.source.content.text()?;
            if ["testlib", "\"ok", "'ok"].iter().any(|word| text.contains(word)) {
                Protocol::Testlib
            } else {
                Protocol::Hustoj
            }
        }
        Some(checker)
            if matches!(checker.protocol, Protocol::Kattis | Protocol::Hustoj | Protocol::Qduoj) =>
        {
            checker.protocol
        }
        _ => Protocol::Testlib,
    };
    let rules = Rules {
        interactor: Some(Protocol::Testlib),
        languages: &[],
        partial_scores: protocol == Protocol::Testlib,
        ..Rules::new(Comparison::TrimmedLines, protocol)
    };
    let (settings, role, program) = match export.judging(rules)? {
        Judging::Own => return Ok("type: default\nchecker_type: default\n".to_owned()),
        Judging::Checker(checker) => {
            (format!("type: default\nchecker_type: {protocol}\n"), "checker", checker)
        }
        Judging::Interactor(interactor) => ("type: interactive\n".to_owned(), "interactor", interactor),
    };
    let name = format!("{role}.{}", program.extension);
    export.add_text(format!("testdata/{name}"), program.text);
    Ok(format!("{settings}{role}: {name}\n"))
}

fn subtasks(export: &mut Export) -> Result<String> {
    let mut parts = export.parts()?;
    // A score of 0 counts as missing there, and then gets what is left of 100.
    if parts.iter().map(|part| part.points).sum::<u64>() < 100 {
        let has_secret = |tests: &[(usize, u64)]| tests.iter().any(|&(test, _)| !export.is_sample(test));
        if let Some(part) = parts.iter().find(|part| part.points == 0 && has_secret(&part.tests)) {
            let refused = export
                .refusal(format!("`{}` has no points, and would be given what is left of 100", part.name));
            return Err(refused.help("let the points of the groups add up to 100"));
        }
        if parts.pop_if(|part| part.points == 0).is_some() {
            export.note(
                "the samples are shown but not judged, since they would be given what is left of 100 points",
            );
        }
    }
    let mut text = String::new();
    for (id, part) in (1..).zip(&parts) {
        let summed = part.scoring == Scoring::Sum;
        text += &format!(
            "  - id: {id}\n    score: {}\n    type: {}\n",
            part.points,
            if summed { "sum" } else { "min" }
        );
        let required: Vec<usize> = part.requires.iter().map(|index| index + 1).collect();
        text.extend((!required.is_empty()).then(|| format!("    if: {required:?}\n")));
        text += "    cases:\n";
        for &(test, portion) in &part.tests {
            let score = if summed { format!(", score: {portion}") } else { String::new() };
            text += &format!("      - {{input: {0}.in, output: {0}.out{score}}}\n", export.number(test));
        }
    }
    Ok(text)
}

fn read(upload: &Upload) -> Result<Site> {
    required(&upload.yaml("problem.yaml")?, "title", Value::as_str)?;
    let settings = upload.yaml("testdata/config.yaml")?;
    let named =
        |table: &Value, key| required(table, key, Value::as_str).map(|name| format!("testdata/{name}"));
    let mut tests = Vec::new();
    for subtask in required(&settings, "subtasks", Value::as_array)? {
        for case in required(subtask, "cases", Value::as_array)? {
            tests.push(upload.test(&named(case, "input")?, &named(case, "output")?)?);
        }
    }
    let program = |key, protocol| upload.program(&named(&settings, key)?, protocol, "c++17");
    let decider = match settings["checker_type"].as_str().unwrap_or("default") {
        _ if settings["type"] == "interactive" => {
            Decider::Interactor(program("interactor", Protocol::Testlib)?)
        }
        "default" => Decider::Own(Comparison::TrimmedLines),
        "testlib" => Decider::SpokenChecker(program("checker", Protocol::Testlib)?),
        other => {
            let protocol = other
                .parse()
                .map_err(|_| Error::invalid(format!("the package names the checker type `{other}`")))?;
            Decider::Checker(program("checker", protocol)?)
        }
    };
    let limit =
        |key, unit| required(&settings, key, |limit| limit.as_str()?.strip_suffix(unit)?.parse().ok());
    Ok(Site {
        tests,
        limits: vec![(limit("time", "ms")?, limit("memory", "m")?)],
        decider,
        validators: Vec::new(),
    })
}
