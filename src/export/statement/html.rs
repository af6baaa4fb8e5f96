//! Markdown to HTML.

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::Event;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::export) enum Maths {
    /// Between dollar signs, for a site that runs KaTeX or MathJax.
    Dollars,
    /// For a page that stands alone.
    MathMl,
}

pub(in crate::export) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(in crate::export) fn html(markdown: &str, maths: Maths) -> String {
    /// The converter recurses, so a formula of any length might overflow the stack.
    const MAX_FORMULA: usize = 2000;
    let converter =
        (maths == Maths::MathMl).then(|| LatexToMathML::new(MathCoreConfig::default()).ok()).flatten();
    let formula = |source: &str, display, fence| {
        let converter =
            converter.as_ref().filter(|_| source.len() <= MAX_FORMULA && source.matches('{').count() <= 100);
        let converted =
            converter.and_then(|converter| converter.convert_with_local_state(source, display).ok());
        Event::InlineHtml(
            converted.map_or_else(|| format!("{fence}{}{fence}", escaped(source)), |done| done.mathml).into(),
        )
    };
    let events = super::parser(markdown).map(|event| match event {
        Event::InlineMath(source) => formula(&source, MathDisplay::Inline, "$"),
        Event::DisplayMath(source) => formula(&source, MathDisplay::Block, "$$"),
        // The site's renderer pairs dollar signs only within one element.
        Event::Text(text) if maths == Maths::Dollars && text.contains('$') => {
            Event::InlineHtml(escaped(&text).replace('$', "<span>$</span>").into())
        }
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        other => other,
    });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events);
    page
}
