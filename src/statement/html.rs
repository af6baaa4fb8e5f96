//! Statements as one self-contained HTML page, and pieces of Markdown as HTML for a judge's site.

use askama::Template;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::Event;

use super::{FullStatement, Rendered, markdown, parser};
use crate::error::Result;
use crate::files::Blob;

/// The converter is recursive, so a longer formula could overflow the stack.
const MAX_FORMULA: usize = 2000;

/// `htm` selects askama's standard escaper. The one for reports would replace special spaces in a title.
#[derive(Template)]
#[template(path = "statement/page.html", escape = "htm")]
struct StatementPage<'a> {
    statements: &'a [FullStatement],
    articles: Vec<String>,
}

/// The page runs no script, so formulas are converted to MathML.
pub(super) fn render(statements: &[FullStatement]) -> Result<Rendered> {
    let converter = LatexToMathML::new(MathCoreConfig::default()).ok();
    let article = |statement| Ok(convert(&markdown::document(statement)?, converter.as_ref()));
    let page = StatementPage { statements, articles: statements.iter().map(article).collect::<Result<_>>()? };
    Ok(Rendered { content: Blob::new(format!("{page}\n").into_bytes()), notes: Vec::new() })
}

/// HTML for a site that runs KaTeX or MathJax. Formulas stay between dollar signs.
pub(crate) fn fragment(markdown: &str) -> String {
    convert(markdown, None)
}

fn convert(markdown: &str, converter: Option<&LatexToMathML>) -> String {
    let formula = |source: &str, display, fence| {
        let converter =
            converter.filter(|_| source.len() <= MAX_FORMULA && source.matches('{').count() <= 100);
        match converter.and_then(|converter| converter.convert_with_local_state(source, display).ok()) {
            Some(converted) => Event::InlineHtml(converted.mathml.into()),
            None => Event::Text(format!("{fence}{source}{fence}").into()),
        }
    };
    let mut events = Vec::new();
    for event in parser(markdown) {
        match event {
            Event::InlineMath(source) => events.push(formula(&source, MathDisplay::Inline, "$")),
            Event::DisplayMath(source) => events.push(formula(&source, MathDisplay::Block, "$$")),
            // The site pairs dollar signs only within one element, so a plain one gets its own element.
            Event::Text(text) if converter.is_none() => {
                for (index, part) in text.split('$').enumerate() {
                    events.extend((index > 0).then(|| Event::InlineHtml("<span>$</span>".into())));
                    events.push(Event::Text(part.to_owned().into()));
                }
            }
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            other => events.push(other),
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}
