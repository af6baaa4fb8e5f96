//! An author's Markdown, made safe for any site. Raw HTML, links that could run a script, and pictures that
//! cannot be used become plain text.

use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::pictures::{Picture, is_web_address};
use super::{is_unprintable, markdown, parser};
use crate::error::Result;
use crate::files::Folder;

/// Text inside an HTML block becomes Markdown when the block is escaped, so it must be checked again.
const MAX_ROUNDS: usize = 8;

#[derive(Clone)]
pub(crate) struct Prose {
    /// It refers to each picture by the picture's own name.
    pub(super) markdown: String,
    pub(crate) pictures: Vec<Picture>,
}

impl Prose {
    /// `file` is where the text comes from. `notes` gets the pictures that are omitted.
    pub(super) fn new(source: &str, folder: &Folder, file: &str, notes: &mut Vec<String>) -> Self {
        let mut pictures = Vec::<Picture>::new();
        let text = sanitize(source, &mut |url| {
            let omit =
                |reason| notes.push(format!("the picture {url} {reason}, so its Markdown is shown as text"));
            Picture::find(folder, file, url).map_err(omit).is_ok()
        });
        let markdown = with_urls(&text, |url| {
            let picture = Picture::find(folder, file, url).ok()?;
            pictures.extend(pictures.iter().all(|known| known.name != picture.name).then(|| picture.clone()));
            Some(picture.name)
        });
        Self { markdown, pictures }
    }

    /// A part of this text, in which each picture has the URL that `url` gives.
    pub(crate) fn link_pictures(
        &self,
        part: &str,
        url: impl Fn(&Picture) -> Result<String>,
    ) -> Result<String> {
        let urls = self.pictures.iter().map(url).collect::<Result<Vec<_>>>()?;
        Ok(with_urls(part, |name| Some(urls[self.pictures.iter().position(|it| it.name == name)?].clone())))
    }
}

/// Writes again each picture for whose URL `replace` gives another.
fn with_urls(text: &str, mut replace: impl FnMut(&str) -> Option<String>) -> String {
    // A picture's description may contain pictures, which count only as text.
    let (mut pictures, mut depth) = (Vec::<(Range<usize>, Option<String>, String)>::new(), 0);
    for (event, range) in parser(text).into_offset_iter() {
        match (event, pictures.last_mut()) {
            (Event::Start(Tag::Image { dest_url, .. }), _) => {
                pictures.extend((depth == 0).then(|| (range, replace(&dest_url), String::new())));
                depth += 1;
            }
            (Event::End(TagEnd::Image), _) => depth -= 1,
            (Event::Text(part) | Event::Code(part) | Event::InlineMath(part), Some(last)) if depth > 0 => {
                last.2 += &part
            }
            _ => {}
        }
    }
    let mut text = text.to_owned();
    for (range, url, description) in pictures.into_iter().rev() {
        if let Some(url) = url {
            text.replace_range(range, &format!("![{}]({url})", markdown::escape(&description)));
        }
    }
    text
}

fn sanitize(source: &str, is_picture: &mut dyn FnMut(&str) -> bool) -> String {
    let mut text = source.replace(|it: char| is_unprintable(it) && !"\n\t".contains(it), " ");
    for _ in 0..MAX_ROUNDS {
        let mut offsets = BTreeSet::new();
        for (event, range) in parser(&text).into_offset_iter() {
            match event {
                Event::Html(_) | Event::InlineHtml(_) => {
                    offsets.extend(range.filter(|&offset| text.as_bytes()[offset] == b'<'));
                }
                Event::Start(Tag::Image { dest_url: url, .. })
                    if !is_web_address(&url) && !is_picture(&url) =>
                {
                    offsets.insert(range.start + 1);
                }
                Event::Start(Tag::Link { dest_url: url, .. })
                    if url.contains(':') && !is_web_address(&url) =>
                {
                    offsets.insert(range.start);
                }
                _ => {}
            }
        }
        if offsets.is_empty() {
            return format!("{}\n", text.trim_end());
        }
        let mut escaped = String::new();
        for (offset, character) in text.char_indices() {
            match (offsets.contains(&offset), character) {
                (true, '<') => escaped.push_str("&lt;"),
                (true, _) => escaped.extend(['\\', character]),
                (false, _) => escaped.push(character),
            }
        }
        text = escaped;
    }
    markdown::escape(&text) + "\n"
}
