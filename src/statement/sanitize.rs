//! Makes an author's Markdown safe for any site. Raw HTML, links that could run a script, and local
//! pictures become plain text.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Tag};

use super::{markdown, parser};

/// Text inside an HTML block becomes Markdown when the block is escaped, so it must be checked again.
const MAX_ROUNDS: usize = 8;

pub(super) fn sanitize(source: &str, notes: &mut Vec<String>) -> String {
    let mut text = source.replace(|it: char| it.is_control() && !"\n\t".contains(it), " ");
    for _ in 0..MAX_ROUNDS {
        let mut offsets = BTreeSet::new();
        for (event, range) in parser(&text).into_offset_iter() {
            match event {
                Event::Html(_) | Event::InlineHtml(_) => {
                    offsets.extend(range.filter(|&offset| text.as_bytes()[offset] == b'<'));
                }
                Event::Start(Tag::Image { dest_url: url, .. }) if !is_web_address(&url) => {
                    notes.push(format!(
                        "the picture {url} is omitted; its Markdown is shown as text until you link to it on the site"
                    ));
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

fn is_web_address(url: &str) -> bool {
    ["http://", "https://", "mailto:"].iter().any(|scheme| url.starts_with(scheme))
}
