//! QDUOJ: numbered folders, each with problem.json and testcase/.

use serde_json::{Value, json};

use super::{Format, Layout};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::programs::{Judging, Rules};
use crate::export::site::{self, Comparison, Decider, Site, Upload, required};
use crate::export::statement::{Maths, html};
use crate::export::{Export, one_line, short_name, whole_limits};
use crate::files::Blob;
use crate::problem::Scoring;

pub(super) const FORMAT: Format = Format {
    name: "qduoj",
    judge: "QDUOJ",
    upload: "in the admin pages, upload the zip under \"Import QDUOJ Problems\"; problems start hidden, so make them visible",
    largest_zip: None,
    layout: Layout::Numbered,
    write,
    read,
};

fn write(export: &mut Export) -> Result<()> {
    let (time, memory) = whole_limits(export.problem);
    if time > 60_000 || memory > 10_240 {
        return Err(export.refusal("the judge allows at most 60 s and 10 GiB"));
    }
    let checker = match export
        .judging(Rules { interactor: None, ..Rules::new(Comparison::TrimmedFile, Protocol::Qduoj) })?
    {
        Judging::Checker(checker) => {
            export.step("open the problem for editing, press \"Compile\" beside its special judge, and save");
            json!({"language": "C++", "code": checker.text})
        }
        _ => Value::Null,
    };
    let scored = scored_tests(export)?;
    let rule = if scored.is_some() { "OI" } else { "ACM" };
    let mut scores = Vec::new();
    // Unpadded: the judge looks for 1.in, 2.in and so on.
    for (number, (index, score)) in
        (1..).zip(scored.unwrap_or_else(|| (0..export.tests.len()).map(|index| (index, 1)).collect()))
    {
        let (input, output, test) = (format!("{number}.in"), format!("{number}.out"), &export.tests[index]);
        export.add(format!("testcase/{input}"), &test.input);
        export.add(format!("testcase/{output}"), &test.answer);
        scores.push(json!({"score": score, "input_name": input, "output_name": output}));
    }
    let mut samples = export.samples()?;
    if samples.extract_if(.., |(input, output)| input.trim().is_empty() || output.trim().is_empty()).count()
        > 0
    {
        export.note("a sample with an empty input or answer is not shown");
    }
    let text = export.one_statement()?;
    let (problem, fields) = (export.problem, text.fields());
    let field = |markdown: &str| json!({"format": "html", "value": html(markdown, Maths::Dollars)});
    let mut cut = |what: &str, text: &str, most: usize| {
        if text.chars().count() > most {
            export.note(format!("the {what} is cut to {most} characters"));
        }
        one_line(text).chars().take(most).collect::<String>()
    };
    let settings = json!({
        "display_id": cut("id", &short_name(problem), 24),
        "title": cut("title", &text.title, 128),
        "source": cut("source", problem.source.as_deref().unwrap_or_default(), 200),
        "description": field(&fields.description),
        "input_description": field(&fields.input),
        "output_description": field(&fields.output),
        "hint": field(&fields.hint),
        "time_limit": time,
        "memory_limit": memory,
        "samples": samples.iter().map(|(input, output)| json!({"input": input, "output": output})).collect::<Value>(),
        "rule_type": rule,
        "test_case_score": scores,
        "spj": checker,
        "template": {},
        "answers": [],
        "tags": [],
    });
    export.add_text("problem.json", format!("{settings:#}\n"));
    export.note("the judge counts what a program prints on stderr as part of its output");
    export.leave_out_output_limit();
    export.leave_out_submissions(export.problem.submissions.len());
    Ok(())
}

/// The secret tests with their points, if each can earn at least one on its own.
fn scored_tests(export: &mut Export) -> Result<Option<Vec<(usize, u64)>>> {
    let groups = &export.problem.groups;
    if !groups.is_empty()
        && groups.iter().all(|group| group.scoring == Scoring::Sum && group.requires.is_empty())
    {
        let mut tests: Vec<_> = export.parts()?.into_iter().flat_map(|part| part.tests).collect();
        tests.retain(|&(test, points)| points > 0 || !export.is_sample(test));
        if tests.iter().all(|&(_, points)| points > 0) {
            export.note("the samples are shown but not judged, since every test must earn points");
            return Ok(Some(tests));
        }
    }
    export.leave_out_groups("the judge has no subtasks");
    Ok(None)
}

fn read(upload: &Upload) -> Result<Site> {
    let settings: Value = serde_json::from_slice(&upload.file("problem.json")?.bytes()?)
        .map_err(|cause| Error::invalid(format!("problem.json is not valid JSON: {cause}")))?;
    // The judge stops at the first gap.
    let numbers = (1..).take_while(|number| upload.file(&format!("testcase/{number}.in")).is_ok());
    let tests = numbers.map(|number: usize| {
        upload.test(&format!("testcase/{number}.in"), &format!("testcase/{number}.out"))
    });
    let tests: Vec<_> = tests.collect::<Result<_>>()?;
    required(&settings, "test_case_score", |scores| (scores.as_array()?.len() == tests.len()).then_some(()))?;
    let decider = match &settings["spj"] {
        Value::Null => Decider::Own(Comparison::TrimmedFile),
        checker => {
            let code = Blob::new(required(checker, "code", Value::as_str)?.as_bytes().to_vec());
            Decider::Checker(site::program("spj.cpp", code, Protocol::Qduoj, "c++20"))
        }
    };
    let limit = |key| required(&settings, key, Value::as_u64);
    Ok(Site {
        tests,
        limits: vec![(limit("time_limit")?, limit("memory_limit")?)],
        decider,
        validators: Vec::new(),
    })
}
