//! QDUOJ: numbered folders, each with problem.json and testcase/.

use serde_json::{Value, json};

use super::{Format, Layout};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{Dependencies, Groups, Limits, Statement};
use crate::export::programs::Conventions;
use crate::export::upload::{self, Decider, Upload, UploadedProblem, required};
use crate::export::{Export, rounded_limits, short_name};
use crate::files::Blob;
use crate::problem::Scoring;
use crate::statement::{html, one_line};

pub(super) const FORMAT: Format = Format {
    judge: "QDUOJ",
    upload: "in the admin pages, upload the zip under \"Import QDUOJ Problems\"; new problems are hidden, so make them visible",
    // `scored_tests` omits the groups, with a note, unless each test can score separately.
    features: &[Limits, Statement, Groups, Dependencies],
    layout: Layout::NumberedFolders,
    ..Format::new("qduoj", "QDUOJ", write, read)
};

fn write(export: &mut Export) -> Result<()> {
    let (time, memory) = rounded_limits(export.problem);
    if time > 60_000 || memory > 10_240 {
        return Err(export.error("the judge allows at most 60 s and 10 GiB"));
    }
    let checker = export.deciding_program(Conventions::new(Comparison::TrimmedFile, Protocol::Qduoj))?;
    if checker.is_some() {
        export.step("open the problem for editing, press \"Compile\" next to its special judge, and save");
    }
    let scored = scored_tests(export)?;
    let rule = if scored.is_some() { "OI" } else { "ACM" };
    let tests = scored.unwrap_or_else(|| (0..export.tests.len()).map(|index| (index, 1)).collect());
    let mut scores = Vec::new();
    // The judge looks for 1.in, 2.in and so on, without leading zeros.
    for (number, (index, score)) in (1..).zip(tests) {
        let (input, output, test) = (format!("{number}.in"), format!("{number}.out"), &export.tests[index]);
        export.add(format!("testcase/{input}"), &test.input);
        export.add(format!("testcase/{output}"), &test.answer);
        scores.push(json!({"score": score, "input_name": input, "output_name": output}));
    }
    let statement = export.one_statement()?;
    let (problem, sections, mut samples) = (export.problem, statement.sections(), Vec::new());
    for [input, output] in statement.samples()? {
        match input.trim().is_empty() || output.trim().is_empty() {
            true => export.note("a sample with an empty input or answer is not shown"),
            false => samples.push(json!({"input": input, "output": output})),
        }
    }
    let field = |markdown: &str| json!({"format": "html", "value": html::fragment(markdown)});
    let mut shorten = |what: &str, text: &str, limit: usize| {
        if text.chars().count() > limit {
            export.note(format!("the {what} is shortened to {limit} characters"));
        }
        one_line(text).chars().take(limit).collect::<String>()
    };
    let settings = json!({
        "display_id": shorten("id", &short_name(problem), 24),
        "title": shorten("title", &statement.title, 128),
        "source": shorten("source", problem.source.as_deref().unwrap_or_default(), 200),
        "description": field(&sections.description),
        "input_description": field(&sections.input),
        "output_description": field(&sections.output),
        "hint": field(&sections.hint),
        "time_limit": time,
        "memory_limit": memory,
        "samples": samples,
        "rule_type": rule,
        "test_case_score": scores,
        "spj": checker.map(|checker| json!({"language": "C++", "code": checker.text})),
        "template": {},
        "answers": [],
        "tags": [],
    });
    export.add_text("problem.json", format!("{settings:#}\n"));
    export.note("the judge treats what a program prints on stderr as part of its output");
    Ok(())
}

/// The secret tests with their points, if each of them can earn at least one point separately.
fn scored_tests(export: &mut Export) -> Result<Option<Vec<(usize, u64)>>> {
    let groups = &export.problem.groups;
    if !groups.is_empty() && groups.iter().all(|it| it.scoring == Scoring::Sum && it.requires.is_empty()) {
        let mut tests: Vec<_> = export.scored_groups()?.into_iter().flat_map(|group| group.tests).collect();
        tests.retain(|&(test, points)| points > 0 || !export.is_sample(test));
        if tests.iter().all(|&(_, points)| points > 0) {
            export.note("the samples are shown but not judged, because every test must have points");
            return Ok(Some(tests));
        }
    }
    export.omit_groups();
    Ok(None)
}

fn read(upload: &Upload) -> Result<UploadedProblem> {
    let settings: Value = serde_json::from_slice(&upload.file("problem.json")?.bytes()?)
        .map_err(|cause| Error::invalid(format!("problem.json is not valid JSON: {cause}")))?;
    // The judge stops at the first missing number.
    let stems = (1..).map(|number| format!("testcase/{number}"));
    let stems = stems.take_while(|stem| upload.file(&format!("{stem}.in")).is_ok());
    let tests = stems.map(|stem| upload.test(&format!("{stem}.in"), &format!("{stem}.out")));
    let tests: Vec<_> = tests.collect::<Result<_>>()?;
    required(&settings, "test_case_score", |scores| (scores.as_array()?.len() == tests.len()).then_some(()))?;
    let decider = match &settings["spj"] {
        Value::Null => Decider::Comparison(Comparison::TrimmedFile),
        checker => {
            let code = Blob::new(required(checker, "code", Value::as_str)?.as_bytes().to_vec());
            Decider::Checker(upload::program("spj.cpp", code, Protocol::Qduoj, "c++20"))
        }
    };
    let limit = |key| required(&settings, key, Value::as_u64);
    Ok(UploadedProblem::new(tests, &[(limit("time_limit")?, limit("memory_limit")?)], decider))
}
