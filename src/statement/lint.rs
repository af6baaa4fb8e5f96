//! Finds what would look wrong in a printed statement: a missing picture, or a broken formula.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::pictures::{Picture, is_web_address};
use super::{math, parser};
use crate::error::Result;
use crate::files::Folder;
use crate::problem::Statement;
use crate::text::shortened;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flaw {
    MissingPicture,
    /// It is on the web or in raw HTML, so a page or a PDF does not contain it.
    ForeignPicture,
    BrokenFormula,
    /// It may be a price, or a formula that was not closed.
    LoneDollar,
}

#[derive(Default)]
pub(crate) struct Linted {
    pub(crate) formulas: usize,
    pub(crate) pictures: usize,
    /// Each message starts with the file and the line.
    pub(crate) flaws: Vec<(Flaw, String)>,
}

pub(crate) fn lint(folder: &Folder, statements: &[Statement]) -> Result<Linted> {
    let mut linted = Linted::default();
    for statement in statements {
        let (text, mut in_code, mut last_dollar) = (statement.text.text()?, false, None);
        for (event, range) in parser(&text).into_offset_iter() {
            let line = || 1 + text[..range.start].matches('\n').count();
            let flaw = match &event {
                Event::InlineMath(formula) | Event::DisplayMath(formula) => {
                    linted.formulas += 1;
                    math::mathml(formula, matches!(event, Event::DisplayMath(_))).err().map(|reason| {
                        (Flaw::BrokenFormula, format!("in ${}$: {reason}", shortened(formula.as_bytes())))
                    })
                }
                Event::Start(Tag::Image { dest_url: url, .. }) if is_web_address(url) => {
                    Some((Flaw::ForeignPicture, format!("the picture {url} is on the web")))
                }
                Event::Start(Tag::Image { dest_url: url, .. }) => {
                    linted.pictures += 1;
                    let reason = Picture::find(folder, &statement.file, url).err();
                    reason.map(|reason| (Flaw::MissingPicture, format!("the picture {url} {reason}")))
                }
                Event::Html(html) | Event::InlineHtml(html) if html.to_lowercase().contains("<img") => {
                    Some((Flaw::ForeignPicture, "the tag <img> is shown as text".to_owned()))
                }
                Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                    in_code = !in_code;
                    None
                }
                Event::Text(_) if !in_code => {
                    lone_dollar(&text, range.clone()).filter(|_| last_dollar.replace(line()) != Some(line()))
                }
                _ => None,
            };
            // The lines of a statement that was converted from TeX are not those of its file.
            let line =
                || if statement.file.ends_with(".tex") { String::new() } else { format!(":{}", line()) };
            let place = |(flaw, what)| (flaw, format!("{}{}: {what}", folder.shown(&statement.file), line()));
            linted.flaws.extend(flaw.map(place));
        }
    }
    Ok(linted)
}

/// A `$` stays text if it has no partner, has a space on its inner side, or encloses unbalanced braces.
fn lone_dollar(text: &str, range: std::ops::Range<usize>) -> Option<(Flaw, String)> {
    let mut dollars = text[range.clone()].match_indices('$').map(|(at, _)| range.start + at);
    let at = dollars.find(|&at| !text[..at].ends_with('\\'))?;
    let rest = text[at + 1..].lines().next().unwrap_or_default();
    let inside = rest.trim_start_matches('$').split('$').next().unwrap_or_default();
    let has_command = inside.split('\\').skip(1).any(|after| after.starts_with(char::is_alphabetic));
    let flaw = match has_command || inside.contains(['^', '{']) && !inside.contains("{{") {
        true => Flaw::BrokenFormula,
        false if inside.starts_with(|it: char| it.is_ascii_digit()) => return None,
        false => Flaw::LoneDollar,
    };
    let shown = rest.split_inclusive('$').find(|part| *part != "$").unwrap_or_default();
    let advice = "check its braces and its closing $, and put no space just inside either $";
    Some((flaw, format!("${} is not read as a formula; {advice}", shortened(shown.as_bytes()))))
}
