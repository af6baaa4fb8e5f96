//! Splits a statement at its `##` headings, and finds the place of each sample.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::{FullStatement, parser};

const PLACEHOLDER: &str = "{{samples}}";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Section {
    /// The text before the first heading, and any section with an unknown heading.
    Legend,
    Input,
    Output,
    Interaction,
    Constraints,
    Subtasks,
    /// With a number, it explains that sample.
    Notes(Option<usize>),
}

pub(crate) struct Part<'a> {
    pub(crate) section: Section,
    /// The text of its heading, without markup.
    pub(crate) heading: String,
    pub(crate) body: &'a str,
    /// The place of the heading and the body together.
    pub(super) range: Range<usize>,
}

fn section_of(heading: &str) -> Section {
    let heading = heading.to_lowercase();
    let words = heading.replace(|it: char| it.is_ascii_digit() || "#:：【】".contains(it), " ");
    let number = heading.split(|it: char| !it.is_ascii_digit()).find_map(|digits| digits.parse().ok());
    match (words.split_whitespace().collect::<String>().as_str(), number) {
        ("input" | "inputformat" | "输入" | "输入格式", None) => Section::Input,
        ("output" | "outputformat" | "输出" | "输出格式", None) => Section::Output,
        ("interaction" | "交互" | "交互方式", None) => Section::Interaction,
        ("constraints" | "数据范围" | "数据规模与约定", None) => Section::Constraints,
        ("subtasks" | "scoring" | "子任务" | "评分方式", None) => Section::Subtasks,
        ("notes" | "note" | "explanation" | "sampleexplanation" | "explanationofsample", _)
        | ("说明" | "提示" | "样例解释" | "样例说明", _)
        | ("sample" | "样例", Some(_)) => Section::Notes(number),
        _ => Section::Legend,
    }
}

/// The first part has no heading, and may be empty.
pub(super) fn parts(markdown: &str) -> Vec<Part<'_>> {
    let (mut headings, mut depth, mut inside) = (vec![(String::new(), 0..0)], 0, false);
    for (event, range) in parser(markdown).into_offset_iter() {
        match (&event, headings.last_mut()) {
            (Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }), _) if depth == 0 => {
                headings.push((String::new(), range));
                inside = true;
            }
            (Event::End(TagEnd::Heading(_)), _) => inside = false,
            (Event::Text(text), Some((heading, _))) if inside => heading.push_str(text),
            _ => {}
        }
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
    }
    let ends = headings.iter().skip(1).map(|(_, range)| range.start).chain([markdown.len()]);
    let part = |((heading, range), end): (&(String, Range<usize>), usize)| Part {
        section: section_of(heading),
        heading: heading.clone(),
        body: &markdown[range.end.min(end)..end],
        range: range.start..end,
    };
    headings.iter().zip(ends).map(part).collect()
}

/// The Markdown of the four fields that some judges store separately.
#[derive(Default)]
pub(crate) struct Sections {
    pub(crate) description: String,
    pub(crate) input: String,
    pub(crate) output: String,
    pub(crate) hint: String,
}

/// A piece of a statement: some Markdown, or the sample with this index.
pub(super) enum Piece {
    Text(String),
    Sample(usize),
}

impl FullStatement {
    /// The Markdown for a judge that places the samples itself.
    pub(super) fn without_samples(&self) -> String {
        self.prose.markdown.replace(PLACEHOLDER, "")
    }

    /// The samples go at their placeholder, or else before the notes, or else at the end. A note with a
    /// number comes directly after its sample.
    pub(super) fn pieces(&self) -> Vec<Piece> {
        let (markdown, count) = (&self.prose.markdown, self.samples.len());
        let parts = parts(markdown);
        let is_note = |part: &&Part| matches!(part.section, Section::Notes(_));
        let notes = || parts.iter().find(is_note).map_or(markdown.len(), |part| part.range.start);
        let at = markdown.find(PLACEHOLDER).unwrap_or_else(notes);
        let (mut before, mut after, mut own) = (String::new(), String::new(), vec![String::new(); count]);
        for Part { section, range, .. } in &parts {
            match section {
                Section::Notes(Some(number @ 1..)) if *number <= count => {
                    own[number - 1] += &markdown[range.clone()]
                }
                _ => {
                    let middle = at.clamp(range.start, range.end);
                    before += &markdown[range.start..middle];
                    after += &markdown[middle..range.end];
                }
            }
        }
        let text = |text: String| Piece::Text(text.replace(PLACEHOLDER, ""));
        let samples =
            own.into_iter().enumerate().flat_map(|(index, note)| [Piece::Sample(index), text(note)]);
        [text(before)].into_iter().chain(samples).chain([text(after)]).collect()
    }

    /// The Markdown with these texts in the places of the samples.
    pub(crate) fn with_samples(&self, samples: &[String]) -> String {
        let text = |piece| match piece {
            Piece::Text(text) => text.trim_end().to_owned(),
            Piece::Sample(index) => samples[index].trim_end().to_owned(),
        };
        let texts = self.pieces().into_iter().map(text).filter(|text| !text.is_empty());
        Vec::from_iter(texts).join("\n\n") + "\n"
    }

    /// Calls `visit` for each part, with the Markdown of its heading and its body.
    pub(crate) fn each_part(&self, mut visit: impl FnMut(&Part, &str)) {
        let markdown = self.without_samples();
        parts(&markdown).iter().for_each(|part| visit(part, &markdown[part.range.clone()]));
    }

    pub(crate) fn sections(&self) -> Sections {
        let mut sections = Sections::default();
        self.each_part(|part, whole| match part.section {
            Section::Input => sections.input += part.body,
            Section::Output => sections.output += part.body,
            Section::Constraints | Section::Subtasks | Section::Notes(_) => sections.hint += whole,
            Section::Legend | Section::Interaction => sections.description += whole,
        });
        sections
    }
}
