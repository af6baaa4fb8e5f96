//! QDUOJ: numbered folders, each with problem.json and testcase/.

use serde_json::{Value, json};

use super::{Format, Layout, PLACEHOLDER, or_placeholder};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{Dependencies, Groups, Limits, Statement};
use crate::export::programs::Conventions;
use crate::export::upload::{self, Decider, Upload, UploadedProblem, required};
use crate::export::{Export, rounded_limits, short_name};
use crate::files::Blob;
use crate::problem::Scoring;
use crate::statement::{Picture, html, one_line};

pub(super) const FORMAT: Format = Format {
    judge: "QDUOJ",
    upload: "in the admin pages, upload the zip under \"Import QDUOJ Problems\"; new problems are hidden, so make them visible",
    // `scored_tests` omits the groups, with a note, unless each test can score separately.
    features: &[Limits, Statement, Groups, Dependencies],
    layout: Layout::NumberedFolders,
    ..Format::new("qduoj", "QDUOJ", write, read)
};

/// The judge imports a problem that breaks the rules of its editor, but then the problem cannot be saved or
/// made visible. The editor limits the memory, and needs a tag, a sample and a text in these sections.
const REQUIRED_SECTIONS: [&str; 3] = ["description", "input_description", "output_description"];
const MAX_MEMORY: u64 = 1024;
const MAX_TIME: u64 = 60_000;
const TAG: &str = "imported";

fn write(export: &mut Export) -> Result<()> {
    let (time, memory) = rounded_limits(export.problem);
    if time > MAX_TIME || memory > MAX_MEMORY {
        return Err(export
            .error("the judge allows at most 60 s and 1 GiB")
            .help("lower the limits with --time-limit or --memory-limit"));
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
    if samples.is_empty() {
        export.note(format!("the judge requires a sample, so it shows one that is only \"{PLACEHOLDER}\""));
        samples.push(json!({"input": PLACEHOLDER, "output": PLACEHOLDER}));
    }
    let field = |markdown: &str| {
        let markdown = statement.prose.link_pictures(markdown, Picture::data_url);
        markdown.map(|markdown| json!({"format": "html", "value": html::fragment(&markdown)}))
    };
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
        "description": field(or_placeholder(&sections.description))?,
        "input_description": field(or_placeholder(&sections.input))?,
        "output_description": field(or_placeholder(&sections.output))?,
        "hint": field(&sections.hint)?,
        "time_limit": time,
        "memory_limit": memory,
        "samples": samples,
        "rule_type": rule,
        "test_case_score": scores,
        "spj": checker.map(|checker| json!({"language": "C++", "code": checker.text})),
        "template": {},
        "answers": [],
        "tags": [TAG],
    });
    export.add_text("problem.json", format!("{settings:#}\n"));
    export.note("the judge treats what a program prints on stderr as part of its output");
    Ok(())
}

/// The secret tests with their points, if each of them can earn at least one point separately.
fn scored_tests(export: &mut Export) -> Result<Option<Vec<(usize, u64)>>> {
    let groups = &export.problem.groups;
    if !groups.is_empty() && groups.iter().all(|it| it.scoring == Scoring::Sum && it.requires.is_empty()) {
        let all = export.scored_groups()?.into_iter().flat_map(|group| group.tests);
        let (tests, without_points): (Vec<_>, Vec<_>) = all.partition(|&(_, points)| points > 0);
        if without_points.iter().all(|&(test, _)| export.is_sample(test)) {
            export.package.unjudged.extend(without_points.iter().map(|&(test, _)| test));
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
            let mut program = upload::program("spj.cpp", code, Protocol::Qduoj, "c++20");
            let sandbox = Blob::new(&include_bytes!("qduoj_sandbox.cpp")[..]);
            program.source.extra.push(("sandbox.cpp".to_owned(), sandbox));
            Decider::Checker(program)
        }
    };
    let limit = |key| required(&settings, key, Value::as_u64);
    let limits = (limit("time_limit")?, limit("memory_limit")?);
    check_editable(&settings, limits)?;
    Ok(UploadedProblem::new(tests, &[limits], decider))
}

fn check_editable(settings: &Value, (time, memory): (u64, u64)) -> Result<()> {
    let is_blank = |key: &&str| settings[key]["value"].as_str().is_none_or(|text| text.trim().is_empty());
    let is_empty = |key: &&str| settings[key].as_array().is_none_or(Vec::is_empty);
    let empty = REQUIRED_SECTIONS
        .into_iter()
        .filter(is_blank)
        .chain(["samples", "tags"].into_iter().filter(is_empty));
    let mut faults = Vec::from_iter(empty.map(|key| format!("`{key}` is empty")));
    faults.extend((time > MAX_TIME).then(|| format!("`time_limit` exceeds {MAX_TIME}")));
    faults.extend((memory > MAX_MEMORY).then(|| format!("`memory_limit` exceeds {MAX_MEMORY}")));
    if faults.is_empty() {
        return Ok(());
    }
    Err(Error::invalid(format!("QDUOJ cannot edit the problem or make it visible: {}", faults.join(", "))))
}
