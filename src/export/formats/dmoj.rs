//! DMOJ: a problem folder with init.yml. Limits and the statement live on the site.

use serde_json::Value;

use super::{Format, Layout, plain};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::Export;
use crate::export::programs::{Judging, Rules, Shipped};
use crate::export::site::{Comparison, Decider, Site, Upload, required};
use crate::problem::Scoring;

pub(super) const FORMAT: Format = Format {
    name: "dmoj",
    judge: "DMOJ",
    upload: "put each folder with an init.yml among the judge's problems, named by its code, and add the problem on the site",
    largest_zip: None,
    layout: Layout::Folders,
    write,
    read,
};

fn write(export: &mut Export) -> Result<()> {
    export.add_numbered_tests("");
    let longest =
        export.tests.iter().map(|test| 2 * test.answer.size()).fold(export.problem.limits.output, u64::max);
    let mut settings = format!("output_limit_length: {longest}\n");
    let rules =
        Rules { languages: &["cpp", "c", "py"], ..Rules::new(Comparison::TokensByLine, Protocol::Testlib) };
    settings += &match export.judging(rules)? {
        Judging::Own => "checker: standard\n".to_owned(),
        Judging::Checker(checker) => {
            format!("checker:\n  name: bridged\n  args: {}\n", bridged(export, "checker", checker))
        }
        Judging::Interactor(interactor) => {
            format!("interactive: {}\n", bridged(export, "interactor", interactor))
        }
    };
    settings += "test_cases:\n";
    let parts = export.parts()?;
    // A failed case that is worth nothing ends the judging, so the parts that score come first.
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by_key(|&at| parts[at].points == 0 && parts.iter().all(|part| !part.requires.contains(&at)));
    let mut batches = Vec::new();
    for (place, &at) in order.iter().enumerate() {
        let part = &parts[at];
        let files = |test: usize| format!("in: {0}.in, out: {0}.out", export.number(test));
        let is_batch = part.scoring == Scoring::All;
        let required: Option<Vec<_>> = part
            .requires
            .iter()
            .map(|at| batches.iter().position(|batch| batch == at).map(|at| at + 1))
            .collect();
        let Some(required) = required.filter(|required| is_batch || required.is_empty()) else {
            return Err(export.refusal(format!(
                "`{}` requires other groups, which works there only between all-or-nothing ones",
                part.name
            )));
        };
        if is_batch {
            batches.push(at);
            settings += &format!("- points: {}\n", part.points);
            settings.extend((!required.is_empty()).then(|| format!("  dependencies: {required:?}\n")));
            settings += "  batched:\n";
            settings.extend(part.tests.iter().map(|&(test, _)| format!("  - {{{}}}\n", files(test))));
        } else {
            settings.extend(
                part.tests.iter().map(|&(test, points)| format!("- {{{}, points: {points}}}\n", files(test))),
            );
        }
        let has_worthless =
            if is_batch { part.points == 0 } else { part.tests.iter().any(|test| test.1 == 0) };
        if has_worthless && (!is_batch || order[place..].iter().any(|&later| parts[later].points > 0)) {
            export.note(format!(
                "`{}` has tests worth 0 points, and failing one of those ends the judging",
                part.name
            ));
        }
    }
    export.add_text("init.yml", settings);
    plain::set_limits(export);
    plain::add_statements(export)?;
    export.step("paste a statement.*.md into the site, and have its $…$ rendered as maths");
    export.leave_out_submissions(export.problem.submissions.len());
    Ok(())
}

fn bridged(export: &mut Export, role: &str, program: Shipped) -> String {
    let language = match program.extension.as_str() {
        "py" => "PY3",
        "c" => "C",
        _ => "CPP17",
    };
    let name = format!("{role}.{}", program.extension);
    export.add_text(&name, program.text);
    format!("{{files: [{name}], lang: {language}, type: testlib}}")
}

fn read(upload: &Upload) -> Result<Site> {
    let settings = upload.yaml("init.yml")?;
    let mut tests = Vec::new();
    for entry in required(&settings, "test_cases", Value::as_array)? {
        for case in entry["batched"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice) {
            tests.push(
                upload.test(required(case, "in", Value::as_str)?, required(case, "out", Value::as_str)?)?,
            );
        }
    }
    let program = |table: &Value| {
        required(table, "type", |kind| (kind == "testlib").then_some(()))?;
        upload.program(required(table, "files", |files| files[0].as_str())?, Protocol::Testlib, "c++17")
    };
    let decider = match (&settings["interactive"], &settings["checker"]) {
        (Value::Null, checker) if checker.is_null() || checker == "standard" => {
            Decider::Own(Comparison::TokensByLine)
        }
        (Value::Null, checker) if checker["name"] == "bridged" => {
            Decider::Checker(program(&checker["args"])?)
        }
        (Value::Null, checker) => {
            return Err(Error::invalid(format!("the package names the checker {checker}")));
        }
        (interactor, _) => Decider::Interactor(program(interactor)?),
    };
    Ok(Site { tests, limits: Vec::new(), decider, validators: Vec::new() })
}
