//! FPS, the XML format of HUSTOJ. A package is one document, with an `<item>` for each problem.

mod xml;

use xml::Item;

use super::{Format, Layout, or_placeholder};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::call::Call;
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{Groups, Limits, Statement, Submissions};
use crate::export::programs::Conventions;
use crate::export::upload::{self, Decider, Upload, UploadedProblem};
use crate::export::{Export, rounded_limits};
use crate::files::Blob;
use crate::problem::Scoring;
use crate::statement::{Picture, html, markdown, one_line};

pub(super) const FORMAT: Format = Format {
    aliases: &["hustoj"],
    judge: "HUSTOJ",
    upload: "in the admin pages, import the file; new problems are disabled, so enable them",
    kinds: &["batch", "interactive"],
    features: &[Limits, Statement, Groups, Submissions],
    layout: Layout::Xml { join: xml::join, extract: xml::extract },
    ..Format::new("fps", "the XML format of HUSTOJ", write, read)
};

fn write(export: &mut Export) -> Result<()> {
    let (time, memory) = rounded_limits(export.problem);
    let statement = export.one_statement()?;
    let (sections, samples) = (statement.sections(), markdown::sample_sections(&statement, "")?);
    let mut item = Item::default();
    item.add("title", None, &statement.title);
    item.add("time_limit", Some(("unit", "ms")), &time.to_string());
    item.add("memory_limit", Some(("unit", "mb")), &memory.to_string());
    // The import stores each picture, and replaces this text with its new address wherever it occurs.
    let source = |picture: &Picture| {
        Ok(format!("pictures/{}/{}", &picture.content.digest()?.to_string()[..8], picture.name))
    };
    let fragment =
        |markdown: &str| statement.prose.link_pictures(markdown, source).map(|it| html::fragment(&it));
    for picture in &statement.prose.pictures {
        item.add_picture(&source(picture)?, &picture.base64()?);
    }
    let texts = [sections.description, sections.input, sections.output];
    for (name, text) in ["description", "input", "output"].into_iter().zip(&texts) {
        item.add(name, None, &fragment(or_placeholder(text))?);
    }
    // The import writes no file for an empty sample, and a test without an answer file gives a runtime error.
    let has_sample =
        !samples.is_empty() && export.tests[0].input.size() > 0 && export.tests[0].answer.size() > 0;
    add_tests(export, &mut item, has_sample)?;
    // The judge stores only one sample, so the others are shown in the hint.
    let hint =
        samples.iter().skip(has_sample.into()).fold(sections.hint, |hint, sample| hint + "\n\n" + sample);
    item.add("hint", None, &fragment(&hint)?);
    item.add("source", None, &one_line(export.problem.source.as_deref().unwrap_or_default()));
    add_solutions(export, &mut item);

    match export.deciding_program(Conventions::new(Comparison::TrimmedLines, Protocol::Hustoj))? {
        Some(program) if program.is_interactor() => {
            item.add("interactor", Some(("language", "C++")), &program.text);
            export.step("make sure that the site runs HUSTOJ of May 2026 or later; older versions ignore the interactor");
            export.step("compile the interactor in the problem's data folder, because the import does not: g++ -O2 -std=gnu++17 -o interactor interactor.cc");
        }
        Some(checker) => {
            item.add("spj", Some(("language", "C++")), &checker.text);
            export.step("compile the checker in the problem's data folder, because the import does not: g++ -O2 -std=gnu++17 -o spj spj.cc");
            export.note("the checker works only on HUSTOJ: Hydro ignores it in an FPS file and QDUOJ calls it wrongly, so use their own formats");
        }
        None => {}
    }
    if export.tests.len() > 1 {
        export.step("put a file judge.conf with the line OJ_TIME_LIMIT_TO_TOTAL=0 in the problem's data folder, or the time limit applies to all tests together");
    }
    if item.has_forbidden_text {
        return Err(export.error("its statement or checker has a control character that XML does not allow"));
    }
    export.package.files = item.elements;
    Ok(())
}

/// If `has_sample`, the first test is the sample. The judge runs that test too.
fn add_tests(export: &mut Export, item: &mut Item, has_sample: bool) -> Result<()> {
    let mut names: Vec<String> = (0..export.tests.len()).map(|index| export.number(index)).collect();
    if !export.problem.groups.is_empty() {
        // In OI mode, a test's weight is in brackets, and names that are equal up to a dot form a subtask.
        for (number, group) in (1..).zip(export.scored_groups()?) {
            let separator = if group.scoring == Scoring::All { '.' } else { '_' };
            for (test, points) in group.tests {
                names[test] = format!("part{number:02}{separator}{}[{points}]", names[test]);
            }
        }
        export.note("the points count only in the site's OI mode, where a judged sample adds a weight of 10");
    }
    for (index, test) in export.tests.iter().enumerate() {
        for (side, content) in [("input", &test.input), ("output", &test.answer)] {
            let Some(has_crlf) = xml::inspect(content)? else {
                return Err(export.error(format!("{} contains bytes that XML does not allow", test.name)));
            };
            if has_crlf {
                export.note("CRLF in the tests becomes LF");
            }
            match index {
                0 if has_sample => item.add_data(&format!("sample_{side}"), None, content),
                _ => item.add_data(&format!("test_{side}"), Some(("name", &names[index])), content),
            }
        }
    }
    Ok(())
}

/// The import submits these solutions, so only accepted ones that need no change on the judge are added.
fn add_solutions(export: &mut Export, item: &mut Item) {
    let mut omitted = export.problem.submissions.len();
    for submission in export.problem.submissions.iter().filter(|submission| submission.is_accepted()) {
        let Ok((extension, text)) = export.runner.single_file(&submission.source, &[]) else { continue };
        let languages = [("c", "C"), ("cpp", "C++"), ("py", "Python")];
        if let Some((_, language)) = languages.iter().find(|it| it.0 == extension && xml::is_allowed(&text)) {
            item.add("solution", Some(("language", language)), &text);
            omitted -= 1;
        }
    }
    export.omit_submissions(omitted);
}

fn read(upload: &Upload) -> Result<UploadedProblem> {
    let has_content = |name: &&str| upload.file(name).is_ok_and(|file| file.size() > 0);
    if has_content(&"sample_input/0") && !has_content(&"sample_output/0") {
        return Err(Error::invalid("the sample's answer is empty, so HUSTOJ writes no file for it"));
    }
    let inputs = upload.under("sample_input/0").filter(has_content).chain(upload.under("test_input/"));
    let tests = inputs.map(|input| upload.test(input, &input.replace("input", "output")));
    let program = |name, code: &Blob, protocol| upload::program(name, code.clone(), protocol, "gnu++17");
    let decider = match (upload.file("interactor/0"), upload.file("spj/0")) {
        (Ok(code), _) => Decider::Interactor(program("interactor.cpp", code, Protocol::Hustoj)),
        (_, Ok(code)) => Decider::Checker(program("spj.cpp", code, Protocol::Hustoj)),
        _ => Decider::Comparison(Comparison::TrimmedLines),
    };
    let limit = |name: &str, unit| {
        let text = upload.file(&format!("{name}/0"))?.text()?;
        let number = text.strip_suffix(unit).and_then(|number| number.parse().ok());
        number.ok_or_else(|| Error::invalid(format!("the package has the invalid {name} `{text}`")))
    };
    let tests = tests.collect::<Result<_>>()?;
    let call = if matches!(decider, Decider::Interactor(_)) { Call::NoAnswerArgument } else { Call::Usual };
    let limits = [(limit("time_limit", "ms")?, limit("memory_limit", "mb")?)];
    Ok(UploadedProblem { call, ..UploadedProblem::new(tests, &limits, decider) })
}
