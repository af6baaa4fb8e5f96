//! Splits a statement at its `##` headings.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::{FullStatement, parser};

const NOTES: [&str; 3] = ["notes", "note", "说明"];

/// The Markdown of the four fields that some judges store separately.
#[derive(Default)]
pub(crate) struct Sections {
    pub(crate) description: String,
    pub(crate) input: String,
    pub(crate) output: String,
    pub(crate) hint: String,
}

impl FullStatement {
    /// The text of each heading in lower case, and its position in the Markdown.
    fn headings(&self) -> Vec<(String, Range<usize>)> {
        let (mut headings, mut inside) = (Vec::<(String, _)>::new(), false);
        for (event, range) in parser(&self.markdown).into_offset_iter() {
            match (event, headings.last_mut()) {
                (Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }), _) => {
                    headings.push((String::new(), range));
                    inside = true;
                }
                (Event::End(TagEnd::Heading(_)), _) => inside = false,
                (Event::Text(text), Some((heading, _))) if inside => heading.push_str(&text.to_lowercase()),
                _ => {}
            }
        }
        headings
    }

    /// The Markdown with `samples` inserted before the notes, or at the end if there are no notes.
    pub(crate) fn with_samples(&self, samples: &str) -> String {
        let notes = self.headings().into_iter().find(|(heading, _)| NOTES.contains(&heading.as_str()));
        let (before, after) = self.markdown.split_at(notes.map_or(self.markdown.len(), |it| it.1.start));
        format!("{}\n\n{samples}{after}", before.trim_end()).trim_end().to_owned() + "\n"
    }

    pub(crate) fn sections(&self) -> Sections {
        let (headings, mut sections) = (self.headings(), Sections::default());
        let start_of = |index: usize| headings.get(index).map_or(self.markdown.len(), |it| it.1.start);
        sections.description += &self.markdown[..start_of(0)];
        for (index, (heading, range)) in headings.iter().enumerate() {
            let (section, start) = match heading.as_str() {
                "input" | "输入格式" => (&mut sections.input, range.end),
                "output" | "输出格式" => (&mut sections.output, range.end),
                "constraints" | "数据范围" => (&mut sections.hint, range.start),
                other if NOTES.contains(&other) => (&mut sections.hint, range.start),
                _ => (&mut sections.description, range.start),
            };
            section.push_str(&self.markdown[start..start_of(index + 1).max(start)]);
        }
        sections
    }
}
