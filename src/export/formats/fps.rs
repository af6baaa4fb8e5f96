//! FPS, the XML format of HUSTOJ: everything is in one document, an `<item>` for each problem.

use quick_xml::events::Event;

use super::{Format, Layout};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::programs::{Judging, Rules};
use crate::export::site::{self, Comparison, Decider, Site, Upload};
use crate::export::statement::{Maths, fenced, html};
use crate::export::{Export, Files, Package, one_line, whole_limits};
use crate::files::Blob;
use crate::problem::Scoring;
use crate::text::show_size;

pub(super) const FORMAT: Format = Format {
    name: "fps",
    judge: "HUSTOJ",
    upload: "in the admin pages, import the file; problems start disabled, so enable them",
    largest_zip: None,
    layout: Layout::Items,
    write,
    read,
};

const ITEM: &str = "item";
/// libxml2, which PHP reads the file with, refuses a longer text unless it is told otherwise.
const LONGEST_TEXT: u64 = 10_000_000;

fn element(name: &str, attributes: &str, text: &str) -> String {
    format!("<{name}{attributes}><![CDATA[{}]]></{name}>\n", text.replace("]]>", "]]]]><![CDATA[>"))
}

fn write(export: &mut Export) -> Result<()> {
    let (time, memory) = whole_limits(export.problem);
    let text = export.one_statement()?;
    let mut fields = text.fields();
    let samples = export.samples()?;
    // The judge keeps one sample.
    for (number, sample) in (1..).zip(&samples).skip(1) {
        for (heading, content) in text.sample_headings().iter().zip([&sample.0, &sample.1]) {
            fields.hint += &format!("\n\n## {heading} {number}\n\n{}", fenced("", content));
        }
    }
    let mut item = element("title", "", &text.title);
    item += &element("time_limit", " unit=\"ms\"", &time.to_string());
    item += &element("memory_limit", " unit=\"mb\"", &memory.to_string());
    for (name, markdown) in
        [("description", &fields.description), ("input", &fields.input), ("output", &fields.output)]
    {
        // Some readers refuse an empty one.
        item += &element(
            name,
            "",
            &html(if markdown.trim().is_empty() { "—" } else { markdown }, Maths::Dollars),
        );
    }
    item += &tests(export, !samples.is_empty())?;
    item += &element("hint", "", &html(&fields.hint, Maths::Dollars));
    item += &element("source", "", &one_line(export.problem.source.as_deref().unwrap_or_default()));
    item += &solutions(export);

    let rules = Rules {
        interactor: Some(Protocol::Testlib),
        ..Rules::new(Comparison::TrimmedLines, Protocol::Hustoj)
    };
    match export.judging(rules)? {
        Judging::Own => {}
        Judging::Checker(checker) => {
            item += &element("spj", " language=\"C++\"", &checker.text);
            export.step("build the checker in the problem's data folder, which the import does not: g++ -O2 -o spj spj.cc");
            export.note("the checker is for HUSTOJ: Hydro drops it from an FPS file and QDUOJ calls it wrongly, so use their own formats");
        }
        Judging::Interactor(interactor) => {
            item += &element("interactor", " language=\"C++\"", &interactor.text);
            export.step("make sure that the site runs a HUSTOJ of May 2026 or later; older ones ignore the interactor");
        }
    }
    if !fits_xml(&item) {
        return Err(
            export.refusal("its statement or checker holds a control character, which XML cannot carry")
        );
    }
    export.add_text(ITEM, item);
    export.leave_out_output_limit();
    Ok(())
}

fn fits_xml(text: &str) -> bool {
    !text.contains(|character| matches!(character, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'))
}

/// The first test is the sample if `has_sample`. The judge runs that one too.
fn tests(export: &mut Export, has_sample: bool) -> Result<String> {
    let mut names: Vec<String> = (0..export.tests.len()).map(|index| export.number(index)).collect();
    if !export.problem.groups.is_empty() {
        // In OI mode a test weighs what its brackets say, and names that agree up to a dot form a subtask.
        for (number, part) in (1..).zip(export.parts()?) {
            let joint = if part.scoring == Scoring::All { '.' } else { '_' };
            for (test, portion) in part.tests {
                names[test] = format!("part{number:02}{joint}{}[{portion}]", names[test]);
            }
        }
        export.note("the points count only in the site's OI mode, where a judged sample adds a weight of 10");
        export.leave_out_requirements();
    }
    let mut text = String::new();
    for (index, test) in export.tests.iter().enumerate() {
        for (side, content) in [("input", &test.input), ("output", &test.answer)] {
            let bytes = content.bytes()?;
            let Some(data) = str::from_utf8(&bytes)
                .ok()
                .filter(|data| fits_xml(data) && !data.replace("\r\n", "").contains('\r'))
            else {
                return Err(export.refusal(format!("{} holds bytes that XML cannot carry", test.name)));
            };
            if data.contains('\r') {
                export.note("CRLF in the tests becomes LF");
            }
            if content.size() > LONGEST_TEXT {
                export.note(format!(
                    "a test of more than {} may be too long for the site's XML reader",
                    show_size(LONGEST_TEXT)
                ));
            }
            text += &match index {
                0 if has_sample => element(&format!("sample_{side}"), "", data),
                _ => element(&format!("test_{side}"), &format!(" name=\"{}\"", names[index]), data),
            };
        }
    }
    Ok(text)
}

/// The import submits these, so they are the accepted ones that need no change there.
fn solutions(export: &mut Export) -> String {
    let mut solutions = Vec::new();
    for submission in export.problem.submissions.iter().filter(|submission| submission.is_accepted()) {
        let Ok((extension, text)) = export.runner.single_file(&submission.source, &[]) else { continue };
        let language = [("c", "C"), ("cpp", "C++"), ("py", "Python")]
            .into_iter()
            .find(|known| known.0 == extension && fits_xml(&text));
        solutions.extend(
            language.map(|(_, language)| element("solution", &format!(" language=\"{language}\""), &text)),
        );
    }
    export.leave_out_submissions(export.problem.submissions.len() - solutions.len());
    solutions.concat()
}

/// Version 1.2 is the last that every reader takes.
pub(super) fn document(packages: &[Package]) -> Result<Blob> {
    let mut bytes =
        b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<fps version=\"1.2\">\n<generator name=\"Cairn\"/>\n"
            .to_vec();
    for package in packages {
        bytes.extend([b"<item>\n", &*package.files[ITEM].bytes()?, b"</item>\n"].concat());
    }
    bytes.extend(b"</fps>\n");
    Ok(Blob::new(bytes))
}

/// One item's elements, as files such as `test_input/0`. A limit has its unit after its number.
pub(super) fn item(document: &Blob, index: usize) -> Result<Files> {
    let malformed =
        |cause: &dyn std::fmt::Display| Error::invalid(format!("the package is not valid XML: {cause}"));
    let bytes = document.bytes()?;
    let mut reader = quick_xml::Reader::from_str(str::from_utf8(&bytes).map_err(|cause| malformed(&cause))?);
    let (mut files, mut counts) = (Files::new(), std::collections::HashMap::<String, usize>::new());
    let (mut items, mut depth, mut text, mut unit) = (0, 0, String::new(), String::new());
    loop {
        match reader.read_event().map_err(|cause| malformed(&cause))? {
            Event::Start(start) => {
                items += usize::from(start.name().0 == ITEM);
                depth += 1;
                unit = start
                    .try_get_attribute("unit")
                    .ok()
                    .flatten()
                    .map(|unit| unit.value.into_owned())
                    .unwrap_or_default();
                text.clear();
            }
            Event::CData(data) => text += &data.xml10_content(),
            Event::Text(data) => text += &data.xml10_content(),
            Event::End(end) => {
                if depth == 3 && items == index + 1 {
                    let count = counts.entry(end.name().0.to_owned()).or_default();
                    files.insert(
                        format!("{}/{count}", end.name().0),
                        Blob::new((std::mem::take(&mut text) + &unit).into_bytes()),
                    );
                    *count += 1;
                }
                depth -= 1;
            }
            Event::Eof if depth == 0 => return Ok(files),
            Event::Eof => return Err(malformed(&"it ends too early")),
            _ => {}
        }
    }
}

fn read(upload: &Upload) -> Result<Site> {
    let inputs = upload.under("sample_input/0").chain(upload.under("test_input/"));
    let tests =
        inputs.map(|input| upload.test(input, &input.replace("input", "output"))).collect::<Result<_>>()?;
    let program = |name: &str, protocol| {
        let content = upload.file(&format!("{name}/0")).ok()?.clone();
        Some(site::program(&format!("{name}.cpp"), content, protocol, "gnu++17"))
    };
    let decider = program("interactor", Protocol::Testlib).map(Decider::Interactor).or(program(
        "spj",
        Protocol::Hustoj,
    )
    .map(Decider::Checker));
    let limit = |name: &str, unit| {
        let stated = upload.file(&format!("{name}/0"))?.text()?;
        stated
            .strip_suffix(unit)
            .and_then(|number| number.parse().ok())
            .ok_or_else(|| Error::invalid(format!("the package's {name} is {stated}")))
    };
    Ok(Site {
        tests,
        limits: vec![(limit("time_limit", "ms")?, limit("memory_limit", "mb")?)],
        decider: decider.unwrap_or(Decider::Own(Comparison::TrimmedLines)),
        validators: Vec::new(),
    })
}
