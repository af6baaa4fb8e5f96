//! Statements as Markdown documents, with the title and the samples.

use super::{Booklet, FullStatement, Rendered};
use crate::error::Result;
use crate::files::Blob;

pub(super) fn render(booklet: Booklet) -> Result<Rendered> {
    let documents = booklet.statements.iter().map(document).collect::<Result<Vec<_>>>()?;
    let pictures = booklet.statements.iter().flat_map(|statement| &statement.prose.pictures);
    let files = pictures.map(|picture| (picture.name.clone(), picture.content.clone())).collect();
    Ok(Rendered { content: Blob::new(documents.join("\n").into_bytes()), files, notes: Vec::new() })
}

fn document(statement: &FullStatement) -> Result<String> {
    let samples = sample_sections(statement, "text")?;
    Ok(format!("# {}\n\n{}", escape(&statement.title), statement.with_samples(&samples)))
}

/// For each sample, its input and its output as code blocks under headings.
pub(crate) fn sample_sections(statement: &FullStatement, tag: &str) -> Result<Vec<String>> {
    let section = |(number, sample): (usize, [String; 2])| {
        let headings = statement.sample_headings(number);
        [0, 1].map(|side| format!("## {}\n\n{}", headings[side], fenced(tag, &sample[side]))).concat()
    };
    Ok((1..).zip(statement.samples()?).map(section).collect())
}

/// A code block whose fence is longer than any run of backticks in `text`.
pub(crate) fn fenced(tag: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{tag}\n{}\n{fence}\n\n", text.strip_suffix('\n').unwrap_or(text))
}

/// Escapes the characters that have a meaning in Markdown.
pub(crate) fn escape(text: &str) -> String {
    let backslash = |character| "\\`*_[]<>#$&|~".contains(character).then_some('\\');
    text.chars().flat_map(|character| backslash(character).into_iter().chain([character])).collect()
}
