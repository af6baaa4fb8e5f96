//! Luogu: a flat zip of tests, config.yml and perhaps checker.cpp. It allows no other file.

use serde_json::Value;

use super::{Format, Layout};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::programs::{Judging, Rules};
use crate::export::site::{Comparison, Decider, Site, Upload, required};
use crate::export::{Export, whole_limits};
use crate::problem::Scoring;
use crate::text::show_size;

pub(super) const FORMAT: Format = Format {
    name: "luogu",
    judge: "Luogu",
    upload: "create a problem, and upload the zip as its test data",
    largest_zip: Some(50_000_000),
    layout: Layout::Alone,
    write,
    read,
};

const MAX_UNPACKED: u64 = 100_000_000;
const CHECKER: &str = "checker.cpp";
/// Its presence marks the checker as an interactor.
const LIBRARY: &str = "interactive_lib.cpp";

fn write(export: &mut Export) -> Result<()> {
    export.add_numbered_tests("");
    let rules = Rules {
        partial_scores: true,
        supplies: &["testlib.h"],
        ..Rules::new(Comparison::TrimmedLines, Protocol::Testlib)
    };
    match export.judging(rules)? {
        Judging::Own => {}
        Judging::Checker(checker) => {
            export.add_text(CHECKER, checker.text);
            export.step("add the tag \"Special Judge\"; without it the checker is ignored");
        }
        Judging::Interactor(interactor) => {
            export.add_text(CHECKER, interactor.text);
            export.add_text(LIBRARY, String::new());
            export.step(
                "add the tags \"Special Judge\" and \"交互题\"; without them the interactor is ignored",
            );
        }
    }
    let (time, memory) = whole_limits(export.problem);
    let (mut settings, mut lowest) = (String::new(), Vec::new());
    for (id, part) in export.parts()?.iter().enumerate() {
        let whole = part.scoring == Scoring::All;
        for &(test, portion) in &part.tests {
            let (name, score, memory) =
                (export.number(test), if whole { part.points } else { portion }, memory << 10);
            settings += &format!(
                "{name}.in:\n  timeLimit: {time}\n  memoryLimit: {memory}\n  score: {score}\n  subtaskId: {id}\n"
            );
        }
        lowest.extend(whole.then(|| id.to_string()));
    }
    export.add_text("config.yml", settings);
    if export.size() > MAX_UNPACKED {
        let (size, limit) = (show_size(export.size()), show_size(MAX_UNPACKED));
        return Err(export
            .refusal(format!("it holds {size}, and the judge takes {limit}"))
            .help("use fewer or smaller tests"));
    }
    if !lowest.is_empty() {
        export.step(format!(
            "set the scoring of subtask {} to the minimum (最小值); each test carries its subtask's points",
            lowest.join(", ")
        ));
    }
    let plain = format!("{} --format plain --out DIR", export.problem.command("export"));
    export.step(format!("type in the statement and samples; `{plain}` writes them as Markdown"));
    export.leave_out_requirements();
    export.leave_out_output_limit();
    export.leave_out_submissions(export.problem.submissions.len());
    Ok(())
}

fn read(upload: &Upload) -> Result<Site> {
    let is_test = |name: &str| {
        let runs = name.split(|character: char| !character.is_ascii_digit()).filter(|run| !run.is_empty());
        runs.count() == 1 && !name.contains('/') && (name.ends_with(".in") || name.ends_with(".out"))
    };
    if let Some(stray) =
        upload.under("").find(|name| !is_test(name) && ![CHECKER, LIBRARY, "config.yml"].contains(name))
    {
        return Err(Error::invalid(format!("the package holds {stray}, which the judge refuses")));
    }
    let (tests, settings) = (upload.paired_tests("", ".out")?, upload.yaml("config.yml")?);
    let limit = |test: &str, key| required(&settings[test], key, Value::as_u64);
    let limits = tests
        .iter()
        .map(|test| Ok((limit(&test.name, "timeLimit")?, limit(&test.name, "memoryLimit")? >> 10)));
    let decider = match upload.program(CHECKER, Protocol::Testlib, "c++14") {
        Ok(program) if upload.file(LIBRARY).is_ok() => Decider::Interactor(program),
        Ok(program) => Decider::Checker(program),
        Err(_) => Decider::Own(Comparison::TrimmedLines),
    };
    Ok(Site { limits: limits.collect::<Result<_>>()?, tests, decider, validators: Vec::new() })
}
