//! Statements as one self-contained HTML page, and pieces of Markdown as HTML for a judge's site.
//!
//! The body of the page is well-formed XML, and the PDF is set from it. So the two show the same.

use askama::Template;
use pulldown_cmark::{Event, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::cover::is_exam;
use super::facts::Fact;
use super::pictures::is_web_address;
use super::sections::Piece;
use super::{
    Booklet, Cover, FullStatement, Picture, Prose, Rendered, is_unprintable, math, one_line, parser,
};
use crate::error::Result;
use crate::files::Blob;

/// An input and its output are side by side if their lines have at most this many columns.
const HALF_WIDTH: usize = 38;
/// A sample is cut after this many lines or bytes.
const MAX_SAMPLE: (usize, usize) = (200, 20_000);

/// `htm` selects askama's standard escaper. The one for reports would replace special spaces in a title.
#[derive(Template)]
#[template(path = "statement/page.html", escape = "htm")]
struct Page<'a> {
    title: &'a str,
    body: Body<'a>,
}

#[derive(Template)]
#[template(path = "statement/body.html", escape = "htm")]
pub(super) struct Body<'a> {
    cover: Option<(&'a Cover, Vec<Vec<Fact>>, String)>,
    articles: Vec<(&'a FullStatement, Vec<Block>)>,
    is_exam: bool,
    pub(super) notes: Vec<String>,
}

enum Block {
    Html(String),
    Sample { headings: [String; 2], texts: [String; 2], is_narrow: bool },
}

/// The page runs no script, so formulas are converted to MathML.
pub(super) fn render(booklet: Booklet) -> Result<Rendered> {
    let title = booklet.cover.map_or(&booklet.statements[0].title, |cover| &cover.title);
    let page = Page { title, body: Body::new(booklet, &Picture::data_url)? };
    Ok(Rendered {
        content: Blob::new(format!("{page}\n").into_bytes()),
        files: Vec::new(),
        notes: page.body.notes,
    })
}

impl<'a> Body<'a> {
    pub(super) fn new(booklet: Booklet<'a>, url: &dyn Fn(&Picture) -> Result<String>) -> Result<Self> {
        let html = |prose: &Prose, part: &str| prose.link_pictures(part, url).map(|it| convert(&it, true));
        let is_exam = is_exam(booklet.statements);
        let mut body = Self { cover: None, articles: Vec::new(), is_exam, notes: Vec::new() };
        if let Some(cover) = booklet.cover {
            let instructions = cover.instructions.as_ref().map(|prose| html(prose, &prose.markdown));
            body.cover =
                Some((cover, cover.table(booklet.statements), instructions.transpose()?.unwrap_or_default()));
        }
        for statement in booklet.statements {
            let block = |piece| match piece {
                Piece::Text(text) => html(&statement.prose, &text).map(Block::Html),
                Piece::Sample(index) => sample(statement, index, &mut body.notes),
            };
            let blocks = statement.pieces().into_iter().map(block).collect::<Result<_>>()?;
            body.articles.push((statement, blocks));
        }
        Ok(body)
    }
}

fn sample(statement: &FullStatement, index: usize, notes: &mut Vec<String>) -> Result<Block> {
    let mut shown = |content: &Blob| {
        let text = crate::text::decode(&content.load()?);
        let text = text.strip_suffix('\n').unwrap_or(&text);
        let last_line = text.match_indices('\n').nth(MAX_SAMPLE.0).map_or(text.len(), |(at, _)| at);
        let end = text.floor_char_boundary(last_line.min(MAX_SAMPLE.1));
        let start = text[..end].replace(|it| is_unprintable(it) && !"\n\t".contains(it), "\u{fffd}");
        if end == text.len() {
            return Ok::<_, crate::Error>(start);
        }
        let (name, number) = (&statement.facts.name, index + 1);
        notes
            .push(format!("only the start of sample {number} of {name} is shown, so hand out its files too"));
        Ok(format!(
            "{start}\n{}",
            statement.wording.either("… (the rest is not shown)", "……（其余内容省略）")
        ))
    };
    let texts = [shown(&statement.samples[index].input)?, shown(&statement.samples[index].answer)?];
    let is_narrow = texts.iter().flat_map(|text| text.lines()).all(|line| line.width() <= HALF_WIDTH);
    Ok(Block::Sample { headings: statement.sample_headings(index + 1), texts, is_narrow })
}

impl FullStatement {
    /// The title with the label, or with the name that an exam's files have.
    fn heading(&self, is_exam: bool) -> String {
        let name = one_line(&self.facts.name);
        match (&self.label, is_exam) {
            (Some(label), true) => self.wording.either(
                format!("{label}. {} ({name})", self.title),
                format!("{label}. {}（{name}）", self.title),
            ),
            (Some(label), false) => {
                format!("{} {label}. {}", self.wording.either("Problem", "题目"), self.title)
            }
            (None, _) => self.title.clone(),
        }
    }

    fn page_language(&self) -> &str {
        if self.language == "en" { self.wording.code() } else { &self.language }
    }
}

/// HTML for a site that runs KaTeX or MathJax. Formulas stay between dollar signs.
pub(crate) fn fragment(markdown: &str) -> String {
    convert(markdown, false)
}

fn convert(markdown: &str, is_self_contained: bool) -> String {
    let formula =
        |source: &str, fence: &str| match is_self_contained.then(|| math::mathml(source, fence.len() == 2)) {
            Some(Ok(mathml)) => Event::InlineHtml(mathml.into()),
            _ => Event::Text(format!("{fence}{source}{fence}").into()),
        };
    let (mut events, mut became_links) = (Vec::new(), Vec::new());
    for event in parser(markdown) {
        match event {
            Event::InlineMath(source) => events.push(formula(&source, "$")),
            Event::DisplayMath(source) => events.push(formula(&source, "$$")),
            // The site pairs dollar signs only within one element, so a plain one gets its own element.
            Event::Text(text) if !is_self_contained => {
                for (index, part) in text.split('$').enumerate() {
                    events.extend((index > 0).then(|| Event::InlineHtml("<span>$</span>".into())));
                    events.push(Event::Text(part.to_owned().into()));
                }
            }
            // An entity such as `&#1;` gives any character.
            Event::Text(text) => events
                .push(Event::Text(text.replace(|it| is_unprintable(it) && !"\n\t".contains(it), " ").into())),
            Event::Start(Tag::Image { link_type, dest_url, id, .. }) if is_self_contained => {
                let (is_link, title) = (is_web_address(&dest_url), "".into());
                became_links.push(is_link.then(|| dest_url.clone()));
                events.push(Event::Start(match is_link {
                    true => Tag::Link { link_type, dest_url, title, id },
                    false => Tag::Image { link_type, dest_url, title, id },
                }));
            }
            Event::End(TagEnd::Image) if let Some(url) = became_links.pop().flatten() => {
                events
                    .extend([Event::Text(format!(" [{}]", one_line(&url)).into()), Event::End(TagEnd::Link)]);
            }
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            other => events.push(other),
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}
