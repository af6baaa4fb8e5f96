//! Statements as a PDF, through Typst.
//!
//! Typst runs only Cairn's own two scripts, which read the statements as data. So no text of an author
//! becomes Typst code.

use super::html::Body;
use super::typst::{compile, has_chinese_font, script};
use super::{Booklet, Picture, Rendered};
use crate::error::Result;
use crate::text::is_han;

const SCRIPTS: [(&str, &str); 2] =
    [("main.typ", include_str!("booklet.typ")), ("mathml.typ", include_str!("mathml.typ"))];
pub(super) fn render(booklet: Booklet) -> Result<Rendered> {
    // Two problems may each have a picture of the same name.
    let name =
        |picture: &Picture| Ok(format!("{}-{}", &picture.content.digest()?.to_string()[..8], picture.name));
    let body = Body::new(booklet, &name)?;
    let (xml, mut notes) = (body.to_string(), body.notes);
    if xml.contains(is_han) && !has_chinese_font() {
        notes.push(
            "Typst finds no Chinese font, so Chinese text is missing from the PDF; install Noto Serif CJK"
                .into(),
        );
    }
    let texts = booklet
        .statements
        .iter()
        .map(|it| &it.prose)
        .chain(booklet.cover.and_then(|it| it.instructions.as_ref()));
    let pictures = texts.flat_map(|prose| &prose.pictures).map(|it| Ok((name(it)?, it.content.clone())));
    let scripts = SCRIPTS.map(|(name, text)| script(name, text.to_owned()));
    let files =
        pictures.collect::<Result<Vec<_>>>()?.into_iter().chain(scripts).chain([script("body.xml", xml)]);
    Ok(Rendered { content: compile(files, "out.pdf")?, files: Vec::new(), notes })
}
