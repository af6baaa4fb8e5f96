//! CMS, in its Italian format: a folder with task.yaml, numbered tests and a compiled checker.

use serde_json::{Value, json};

use super::{Format, Layout, ProblemSet, text_file};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{Dependencies, Graders, Groups, Limits, NamedFiles, Statement};
use crate::export::graders::CppGraders;
use crate::export::programs::{Conventions, ExportedProgram};
use crate::export::scoring::ScoredGroup;
use crate::export::upload::{self, Decider, Running, Upload, UploadedProblem, named_files, required};
use crate::export::yaml::yaml;
use crate::export::{Export, Exported, rounded_limits, short_name};
use crate::files::Blob;
use crate::problem::Scoring;
use crate::run::Compiled;

pub(super) const FORMAT: Format = Format {
    judge: "CMS",
    upload: "unpack it if it is a zip, and run cmsImportTask on the task's folder",
    upload_bundle: &[
        "add the users and the times to contest.yaml, and run cmsImportContest --import-tasks on the folder",
    ],
    kinds: &["batch", "output-only"],
    features: &[Limits, Statement, Groups, Dependencies, NamedFiles, Graders],
    layout: Layout::Folders,
    problem_list: Some(contest),
    ..Format::new("cms", "CMS, in the Italian format", write, read)
};

const CHECKER: &str = "check/checker";
const GRADER: &str = "sol/grader.cpp";
/// CMS names a test by three digits, and sorts the names as text.
const MAX_TESTS: usize = 1000;
/// Without a checker, CMS would compare the outputs itself and give wrong verdicts. This one makes it fail instead.
const NOT_COMPILED: &str = "#!/bin/sh\necho 'Compile checker.cpp to this file.' >&2\nexit 1\n";

fn contest(set: ProblemSet, _: &[Exported]) -> Result<Vec<(String, Blob)>> {
    let name =
        set.contest.map_or("", |contest| &contest.name).replace(|it: char| !it.is_ascii_alphanumeric(), "");
    let (name, tasks) = (
        if name.is_empty() { "contest" } else { &name },
        Value::from_iter(set.problems.iter().map(short_name)),
    );
    let settings =
        json!({"name": name, "description": set.title(), "token_mode": "disabled", "tasks": tasks});
    Ok(vec![text_file("contest.yaml", yaml(settings)?)])
}

fn write(export: &mut Export) -> Result<()> {
    let (problem, mut groups) = (export.problem, export.groups()?);
    if problem.is_output_only() {
        export.omit_samples(&mut groups);
        export.step("tell contestants that the outputs are output_000.txt, output_001.txt and so on");
    }
    // The tests outside the groups, which are mostly samples, come first.
    let outside = groups.len().min(usize::from(groups.len() > problem.groups.len().max(1)));
    let order = Vec::from_iter(groups.iter().cycle().skip(groups.len() - outside).take(groups.len()));
    let tests = Vec::from_iter(order.iter().flat_map(|group| &group.tests).map(|test| test.0));
    if tests.len() > MAX_TESTS {
        return Err(export.error(format!("the judge cannot keep more than {MAX_TESTS} tests in order")));
    }
    for (number, &test) in tests.iter().enumerate() {
        let test = &export.tests[test];
        export.add(format!("input/input{number}.txt"), &test.input);
        export.add(format!("output/output{number}.txt"), &test.answer);
    }
    let subtasks = Value::from_iter(order.iter().flat_map(|group| subtasks(export, group, &groups, &tests)));
    let statement = export.one_statement()?;
    export.add_pdf("statement/statement.pdf", &statement);
    export.add_statements("att/statement.html", std::slice::from_ref(&statement))?;
    for (number, [input, output]) in (1..).zip(statement.samples()?) {
        export.add_text(format!("att/sample{number}.in"), input);
        export.add_text(format!("att/sample{number}.out"), output);
    }
    let ((time, memory), [input, output]) = (rounded_limits(problem), export.file_names()?);
    let settings = json!({
        "name": short_name(problem),
        "title": statement.title,
        "primary_language": statement.language,
        "time_limit": time as f64 / 1e3,
        "memory_limit": memory,
        "infile": input,
        "outfile": output,
        "output_only": problem.is_output_only().then_some(true),
        "n_input": tests.len(),
        "score_type": "GroupMin",
        "score_type_parameters": subtasks,
        "score_mode": "max_subtask",
        "score_precision": 2,
        "public_testcases": "all",
        "token_mode": "disabled",
    });
    export.add_yaml("task.yaml", settings)?;
    let conventions =
        Conventions { partial_scores: true, ..Conventions::new(Comparison::Lines, Protocol::Cms) };
    if let Some(checker) = export.deciding_program(conventions)? {
        add_checker(export, &checker);
    }
    add_grader(export)
}

/// A group as pairs of points and tests. A summed group has a pair for each test. CMS has no dependencies, so a
/// subtask contains the tests that it depends on, and then all subtasks must name their tests by a pattern.
fn subtasks(export: &Export, group: &ScoredGroup, groups: &[ScoredGroup], order: &[usize]) -> Vec<Value> {
    let (own, weight) = (Vec::from_iter(group.tests.iter().map(|test| test.0)), |test: usize| {
        export.problem.tests[test].weight
    });
    let total: f64 = own.iter().map(|&test| weight(test)).sum();
    let parts = match group.scoring {
        Scoring::Sum if total > 0.0 => {
            own.iter().map(|&test| (group.points as f64 * weight(test) / total, vec![test])).collect()
        }
        _ => vec![(group.points as f64, own)],
    };
    let (mut required, mut pending) = (Vec::new(), group.requires.clone());
    pending.sort();
    while let Some(last) = pending.pop() {
        required.extend(groups[last].tests.iter().map(|test| test.0));
        pending.extend(&groups[last].requires);
        pending.sort();
        pending.dedup();
    }
    let by_pattern = groups.iter().any(|group| !group.requires.is_empty());
    let pair = |(points, tests): (f64, Vec<usize>)| {
        let numbers =
            (0..order.len()).filter(|&at| tests.contains(&order[at]) || required.contains(&order[at]));
        let pattern = Vec::from_iter(numbers.map(|number| format!("{number:03}"))).join("|");
        let points = if points.fract() == 0.0 { json!(points as u64) } else { json!(points) };
        json!([points, if by_pattern { json!(pattern) } else { json!(tests.len()) }])
    };
    parts.into_iter().map(pair).collect()
}

/// CMS runs on Linux, and needs a checker that is linked statically.
fn add_checker(export: &mut Export, checker: &ExportedProgram) {
    let text = Blob::new(checker.text.clone().into_bytes());
    let mut source = upload::program(&checker.name(), text.clone(), Protocol::Cms, "gnu++20").source;
    source.flags.extend(["-static", "-s"].map(String::from));
    let compiled = match cfg!(target_os = "linux").then(|| export.runner.compile(&source)) {
        Some(Ok(Compiled::Ready(program))) => program.compiled_file(),
        _ => None,
    };
    let command = "g++ -O2 -std=gnu++20 -static -o check/checker check/checker.cpp";
    export.step(match compiled {
        Some(_) => format!(
            "if the workers' processor is not {}, compile the checker again: {command}",
            std::env::consts::ARCH
        ),
        None => format!("compile the checker on Linux, because that could not be done here: {command}"),
    });
    export.add(CHECKER, &compiled.unwrap_or(Blob::new(NOT_COMPILED.as_bytes())));
    export.add(format!("{CHECKER}.cpp"), &text);
}

fn add_grader(export: &mut Export) -> Result<()> {
    if export.problem.graders.is_empty() {
        return Ok(());
    }
    let CppGraders { sources, headers, others } = export.cpp_graders()?;
    let ([(_, grader)], [], true) =
        (&sources[..], &others[..], headers.iter().all(|it| it.0.ends_with(".h")))
    else {
        return Err(export.error("the judge takes a grader only as one source, with headers that end in .h"));
    };
    export.add(GRADER, grader);
    headers.iter().for_each(|(name, content)| export.add(format!("sol/{name}"), content));
    export.step("allow only C++ for this problem");
    Ok(())
}

fn read(upload: &Upload) -> Result<UploadedProblem> {
    let settings = upload.yaml("task.yaml")?;
    ["name", "title"].iter().try_for_each(|key| required(&settings, key, Value::as_str).map(drop))?;
    let count = required(&settings, "n_input", Value::as_u64)?;
    let tests =
        (0..count).map(|at| upload.test(&format!("input/input{at}.txt"), &format!("output/output{at}.txt")));
    let tests = tests.collect::<Result<Vec<_>>>()?;
    let subtasks = required(&settings, "score_type_parameters", Value::as_array)?;
    let counts: Option<u64> = subtasks.iter().map(|subtask| subtask[1].as_u64()).sum();
    if counts.is_some_and(|counts| counts != count) {
        return Err(Error::invalid("the subtasks do not have as many tests as `n_input` says"));
    }
    let decider = match upload.file(CHECKER) {
        Ok(file) if *file.bytes()? == *NOT_COMPILED.as_bytes() => {
            Decider::Checker(upload.program(&format!("{CHECKER}.cpp"), Protocol::Cms, "gnu++20")?)
        }
        Ok(_) => Decider::Checker(upload.program(CHECKER, Protocol::Cms, "")?),
        Err(_) => Decider::Comparison(Comparison::Lines),
    };
    let mut running = Running::output_only_if(settings["output_only"] == true);
    let name = |key, default| {
        Some(settings.get(key).map_or(default, |name: &Value| name.as_str().unwrap_or_default()))
    };
    running.files = named_files(name("infile", "input.txt"), name("outfile", "output.txt"))?;
    for name in upload.under("sol/").filter(|_| upload.file(GRADER).is_ok()) {
        running.graders.add("cpp", [upload.named_file("sol/", &name["sol/".len()..])?]);
    }
    let time = (required(&settings, "time_limit", Value::as_f64)? * 1e3).round() as u64;
    let limits = [(time, required(&settings, "memory_limit", Value::as_u64)?)];
    Ok(UploadedProblem { running, ..UploadedProblem::new(tests, &limits, decider) })
}
