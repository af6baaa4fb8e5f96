//! FPS, the XML format of HUSTOJ. A package is one document, with an `<item>` for each problem.

use std::collections::HashMap;

use quick_xml::events::{BytesCData, Event};

use super::{Format, Layout};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{Groups, Limits, Statement, Submissions};
use crate::export::programs::Conventions;
use crate::export::upload::{self, Decider, Upload, UploadedProblem};
use crate::export::{Export, Exported, FileMap, rounded_limits};
use crate::files::Blob;
use crate::problem::Scoring;
use crate::statement::{html, markdown, one_line};
use crate::text::show_size;

pub(super) const FORMAT: Format = Format {
    aliases: &["hustoj"],
    judge: "HUSTOJ",
    upload: "in the admin pages, import the file; new problems are disabled, so enable them",
    kinds: &["batch", "interactive"],
    features: &[Limits, Statement, Groups, Submissions],
    layout: Layout::Xml { join, extract },
    ..Format::new("fps", "the XML format of HUSTOJ", write, read)
};

const ITEM: &str = "item";
/// PHP reads the file with libxml2, which by default rejects a longer text.
const MAX_TEXT: u64 = 10_000_000;

/// The elements of one problem.
struct Item(quick_xml::Writer<Vec<u8>>);

impl Item {
    fn add(&mut self, name: &str, attribute: Option<(&str, &str)>, text: &str) -> Result<()> {
        self.0.create_element(name).with_attributes(attribute).write_inner_content(|xml| {
            BytesCData::escaped(text).try_for_each(|part| xml.write_event(Event::CData(part)))
        })?;
        Ok(())
    }
}

fn write(export: &mut Export) -> Result<()> {
    let (time, memory) = rounded_limits(export.problem);
    let statement = export.one_statement()?;
    let (sections, samples) = (statement.sections(), markdown::sample_sections(&statement, "")?);
    let mut item = Item(quick_xml::Writer::new_with_indent(Vec::new(), ' ', 0));
    item.add("title", None, &statement.title)?;
    item.add("time_limit", Some(("unit", "ms")), &time.to_string())?;
    item.add("memory_limit", Some(("unit", "mb")), &memory.to_string())?;
    let texts = [sections.description, sections.input, sections.output];
    for (name, text) in ["description", "input", "output"].into_iter().zip(&texts) {
        // Some importers reject an empty element.
        item.add(name, None, &html::fragment(if text.trim().is_empty() { "—" } else { text }))?;
    }
    add_tests(export, &mut item, !samples.is_empty())?;
    // The judge stores only one sample, so the others are shown in the hint.
    let hint = samples.iter().skip(1).fold(sections.hint, |hint, sample| hint + "\n\n" + sample);
    item.add("hint", None, &html::fragment(&hint))?;
    item.add("source", None, &one_line(export.problem.source.as_deref().unwrap_or_default()))?;
    add_solutions(export, &mut item)?;

    let hustoj = Conventions::new(Comparison::TrimmedLines, Protocol::Hustoj);
    match export.deciding_program(Conventions { interactor: Protocol::Testlib, ..hustoj })? {
        Some(program) if program.is_interactor() => {
            item.add("interactor", Some(("language", "C++")), &program.text)?;
            export.step("make sure that the site runs HUSTOJ of May 2026 or later; older versions ignore the interactor");
        }
        Some(checker) => {
            item.add("spj", Some(("language", "C++")), &checker.text)?;
            export.step("compile the checker in the problem's data folder, because the import does not: g++ -O2 -o spj spj.cc");
            export.note("the checker works only on HUSTOJ: Hydro ignores it in an FPS file and QDUOJ calls it wrongly, so use their own formats");
        }
        None => {}
    }
    let bytes = item.0.into_inner();
    if !str::from_utf8(&bytes).is_ok_and(is_xml_text) {
        return Err(export.error("its statement or checker has a control character that XML does not allow"));
    }
    export.add(ITEM, &Blob::new(bytes));
    Ok(())
}

fn is_xml_text(text: &str) -> bool {
    !text.contains(
        |it| matches!(it, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'),
    )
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
            let bytes = content.bytes()?;
            let is_allowed = |text: &&str| is_xml_text(text) && !text.replace("\r\n", "").contains('\r');
            let Some(text) = str::from_utf8(&bytes).ok().filter(is_allowed) else {
                return Err(export.error(format!("{} contains bytes that XML does not allow", test.name)));
            };
            if text.contains('\r') {
                export.note("CRLF in the tests becomes LF");
            }
            if content.size() > MAX_TEXT {
                let size = show_size(MAX_TEXT);
                export.note(format!("a test of more than {size} may be too long for the site's XML parser"));
            }
            match index {
                0 if has_sample => item.add(&format!("sample_{side}"), None, text)?,
                _ => item.add(&format!("test_{side}"), Some(("name", &names[index])), text)?,
            }
        }
    }
    Ok(())
}

/// The import submits these solutions, so only accepted ones that need no change on the judge are added.
fn add_solutions(export: &mut Export, item: &mut Item) -> Result<()> {
    let mut omitted = export.problem.submissions.len();
    for submission in export.problem.submissions.iter().filter(|submission| submission.is_accepted()) {
        let Ok((extension, text)) = export.runner.single_file(&submission.source, &[]) else { continue };
        let languages = [("c", "C"), ("cpp", "C++"), ("py", "Python")];
        if let Some((_, language)) = languages.iter().find(|it| it.0 == extension && is_xml_text(&text)) {
            item.add("solution", Some(("language", language)), &text)?;
            omitted -= 1;
        }
    }
    export.omit_submissions(omitted);
    Ok(())
}

/// Version 1.2 is the latest that every importer accepts.
fn join(packages: &[Exported]) -> Result<Blob> {
    let mut bytes = b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_vec();
    bytes.extend(b"<fps version=\"1.2\">\n<generator name=\"Cairn\"/>\n");
    for package in packages {
        bytes.extend([b"<item>\n", &*package.files[ITEM].bytes()?, b"\n</item>\n"].concat());
    }
    bytes.extend(b"</fps>\n");
    Ok(Blob::new(bytes))
}

/// The elements of one item, as files such as `test_input/0`. A limit is followed by its unit.
fn extract(document: &Blob, index: usize) -> Result<FileMap> {
    let bytes = document.bytes()?;
    let mut reader = quick_xml::Reader::from_str(str::from_utf8(&bytes).map_err(invalid_xml)?);
    let (mut files, mut counts) = (FileMap::new(), HashMap::<String, usize>::new());
    let (mut items, mut depth, mut text, mut unit) = (0, 0, String::new(), String::new());
    loop {
        match reader.read_event().map_err(invalid_xml)? {
            Event::Start(start) => {
                items += usize::from(start.name().0 == ITEM);
                depth += 1;
                let attribute = start.try_get_attribute("unit").ok().flatten();
                unit = attribute.map(|unit| unit.value.into_owned()).unwrap_or_default();
                text.clear();
            }
            Event::CData(data) => text += &data.xml10_content(),
            Event::Text(data) => text += &data.xml10_content(),
            Event::End(end) => {
                if depth == 3 && items == index + 1 {
                    let count = counts.entry(end.name().0.to_owned()).or_default();
                    let content = Blob::new((std::mem::take(&mut text) + &unit).into_bytes());
                    files.insert(format!("{}/{count}", end.name().0), content);
                    *count += 1;
                }
                depth -= 1;
            }
            Event::Eof if depth == 0 => return Ok(files),
            Event::Eof => return Err(invalid_xml("it ends too early")),
            _ => {}
        }
    }
}

fn invalid_xml(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the package is not valid XML: {cause}"))
}

fn read(upload: &Upload) -> Result<UploadedProblem> {
    let inputs = upload.under("sample_input/0").chain(upload.under("test_input/"));
    let tests = inputs.map(|input| upload.test(input, &input.replace("input", "output")));
    let program = |name, code: &Blob, protocol| upload::program(name, code.clone(), protocol, "gnu++17");
    let decider = match (upload.file("interactor/0"), upload.file("spj/0")) {
        (Ok(code), _) => Decider::Interactor(program("interactor.cpp", code, Protocol::Testlib)),
        (_, Ok(code)) => Decider::Checker(program("spj.cpp", code, Protocol::Hustoj)),
        _ => Decider::Comparison(Comparison::TrimmedLines),
    };
    let limit = |name: &str, unit| {
        let text = upload.file(&format!("{name}/0"))?.text()?;
        let number = text.strip_suffix(unit).and_then(|number| number.parse().ok());
        number.ok_or_else(|| Error::invalid(format!("the package has the invalid {name} `{text}`")))
    };
    let tests = tests.collect::<Result<_>>()?;
    Ok(UploadedProblem::new(tests, &[(limit("time_limit", "ms")?, limit("memory_limit", "mb")?)], decider))
}
