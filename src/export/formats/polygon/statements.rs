//! The statements of a Polygon package. Judges read different forms, so each language has TeX, the same TeX in
//! sections as JSON, an HTML page and a PDF.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Description;
use crate::error::Result;
use crate::export::{Export, rounded_limits};
use crate::problem::POLYGON_LANGUAGES;
use crate::statement::FullStatement;
use crate::statement::markdown::escape;
use crate::statement::sections::Section;
use crate::statement::tex::{self, Pictures};

/// The key of each section in the JSON file, and the command that starts it in TeX. The samples precede the last.
const SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "\\InputFile\n"),
    ("output", "\\OutputFile\n"),
    ("interaction", "\\Interaction\n"),
    ("scoring", "\\Scoring\n"),
    ("notes", "\\Note\n"),
];

pub(super) fn polygon_language(code: &str) -> String {
    POLYGON_LANGUAGES.iter().find(|known| known.1 == code).map_or(code, |known| known.0).to_owned()
}

pub(super) fn add(export: &mut Export, description: &mut Description) -> Result<()> {
    for statement in export.statements()? {
        let language = polygon_language(&statement.language);
        let [source, page, pdf] =
            ["tex", "html", "pdf"].map(|extension| format!("statements/{language}/problem.{extension}"));
        add_tex(export, &statement, &language)?;
        export.add_statements(&page, std::slice::from_ref(&statement))?;
        let pdf = export.add_pdf(&pdf, &statement).then_some((pdf, "application/pdf"));
        let forms = [(source, "application/x-tex"), (page, "text/html")].into_iter().chain(pdf);
        description.statements.extend(forms.map(|(path, media_type)| (language.clone(), path, media_type)));
        description.titles.push((language, statement.title));
    }
    Ok(())
}

fn add_tex(export: &mut Export, statement: &FullStatement, language: &str) -> Result<()> {
    let (folder, mut notes, mut sections) =
        (format!("statements/{language}"), Vec::new(), BTreeMap::<_, String>::new());
    let pictures = Pictures::of(statement, &mut notes);
    notes.into_iter().for_each(|note| export.note(note));
    pictures.files().for_each(|(name, content)| export.add(format!("{folder}/{name}"), &content));
    statement.each_part(|part, _| {
        let (key, keeps_heading) = match part.section {
            Section::Legend => ("legend", !part.heading.is_empty()),
            Section::Input => ("input", false),
            Section::Constraints => ("input", true),
            Section::Output => ("output", false),
            Section::Interaction => ("interaction", false),
            Section::Subtasks => ("scoring", false),
            Section::Notes(sample) => ("notes", sample.is_some()),
        };
        // Codeforces has no headings inside a section.
        let heading =
            if keeps_heading { format!("**{}**\n\n", escape(&part.heading)) } else { String::new() };
        *sections.entry(key).or_default() += &(tex::convert(&(heading + part.body), &pictures, "") + "\n");
    });
    let (mut samples, mut examples) = (Vec::new(), String::new());
    for (number, [input, output]) in (1..).zip(statement.samples()?) {
        let names = [format!("example.{number:02}"), format!("example.{number:02}.a")];
        examples += &format!("\\exmpfile{{{}}}{{{}}}%\n", names[0], names[1]);
        samples
            .push(json!({"input": input, "output": output, "inputFile": names[0], "outputFile": names[1]}));
        names
            .iter()
            .zip([input, output])
            .for_each(|(name, text)| export.add_text(format!("{folder}/{name}"), text));
    }
    let ((time, memory), files) = (rounded_limits(export.problem), export.file_names()?);
    let file = |side: usize, streams: [&'static str; 2]| {
        if files[side].is_empty() { streams[side] } else { files[side] }
    };
    let [input, output] = [0, 1].map(|side| tex::escape(file(side, ["standard input", "standard output"])));
    let (title, seconds) = (tex::escape(&statement.title), time as f64 / 1e3);
    let mut source = format!(
        "\\begin{{problem}}{{{title}}}{{{input}}}{{{output}}}{{{seconds} s}}{{{memory} megabytes}}\n\n"
    );
    let mut properties = json!({
        "name": statement.title,
        "language": language,
        "timeLimit": time,
        "memoryLimit": memory << 20,
        "inputFile": file(0, ["stdin", "stdout"]),
        "outputFile": file(1, ["stdin", "stdout"]),
        "sampleTests": samples,
    });
    for (key, command) in SECTIONS {
        if key == "notes" && !examples.is_empty() {
            source += &format!("\\Examples\n\n\\begin{{example}}\n{examples}\\end{{example}}\n\n");
        }
        properties[key] = sections.get(key).map_or(Value::Null, |text| json!(text.trim()));
        source.extend(sections.get(key).map(|text| format!("{command}{text}")));
    }
    export.add_text(format!("{folder}/problem.tex"), source + "\\end{problem}\n");
    export.add_text(format!("{folder}/problem-properties.json"), format!("{properties:#}\n"));
    Ok(())
}
