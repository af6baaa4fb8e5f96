//! Statements as Markdown, HTML or TeX. In each, raw HTML in the author's text stays text.

mod html;
mod tex;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub(super) use html::{Maths, escaped, html};
pub(super) use tex::{tex, tex_text};

use super::{Export, one_line};
use crate::error::{Error, Result};

/// A statement that is ready to convert.
pub(super) struct Text {
    pub(super) language: String,
    pub(super) title: String,
    pub(super) markdown: String,
}

/// The four fields of judges that take a statement in pieces, as Markdown.
#[derive(Default)]
pub(super) struct Fields {
    pub(super) description: String,
    pub(super) input: String,
    pub(super) output: String,
    pub(super) hint: String,
}

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

impl Export<'_> {
    /// At least one, since most judges demand it. The preferred language comes first.
    pub(super) fn statements(&mut self) -> Result<Vec<Text>> {
        let problem = self.problem;
        let mut texts = Vec::new();
        for statement in &problem.statements {
            let language = &statement.language;
            if language.is_empty()
                || !language.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            {
                self.note(format!("the statement in `{language}` is left out: that is not a language code"));
                continue;
            }
            let constraints =
                problem.spec.as_ref().map(|spec| spec.constraints(language)).unwrap_or_default();
            let text = statement.text.text()?.replace("{{ constraints }}", "{{constraints}}");
            if problem.spec.is_none() && text.contains("{{constraints}}") {
                self.step("write the constraints: there is no input.spec to fill in {{constraints}} from");
            }
            let markdown = self.made_safe(&text.replace("{{constraints}}", constraints.trim_end()));
            let title = one_line(problem.titles.get(language).unwrap_or(&problem.title));
            texts.push(Text { language: language.clone(), title, markdown });
        }
        if texts.is_empty() {
            self.step("write the statement: the problem has none, so the package holds only its title");
            let title = one_line(&problem.title);
            texts.push(Text {
                language: "en".to_owned(),
                markdown: format!("{}\n", markdown_text(&title)),
                title,
            });
            return Ok(texts);
        }
        let wanted = self.options.language.as_deref();
        match (texts.iter().position(|text| text.language == wanted.unwrap_or("en")), wanted) {
            (Some(at), _) => texts[..=at].rotate_right(1),
            (None, Some(wanted)) => {
                let unknown = Error::tool(format!("{} has no statement in `{wanted}`", problem.name));
                return Err(unknown.suggest(wanted, texts.iter().map(|text| &text.language)));
            }
            (None, None) => {}
        }
        Ok(texts)
    }

    /// For a judge that takes one language.
    pub(super) fn one_statement(&mut self) -> Result<Text> {
        let mut texts = self.statements()?;
        for other in texts.iter().skip(1).map(|text| &text.language) {
            self.note(format!(
                "the statement is in `{}` alone; --language {other} takes that one instead",
                texts[0].language
            ));
        }
        Ok(texts.swap_remove(0))
    }

    /// Escapes raw HTML, and turns into text the links that would run a script and the pictures that
    /// do not travel.
    fn made_safe(&mut self, markdown: &str) -> String {
        let mut text =
            markdown.replace(|character: char| character.is_control() && !"\n\t".contains(character), " ");
        // What was hidden in a block of HTML is Markdown once that is escaped, and needs a look of its own.
        const MAX_ROUNDS: usize = 8;
        for _ in 0..MAX_ROUNDS {
            let mut marks = Vec::new();
            for (event, range) in parser(&text).into_offset_iter() {
                match event {
                    Event::Html(_) | Event::InlineHtml(_) => {
                        marks.extend(text[range.clone()].match_indices('<').map(|(at, _)| range.start + at))
                    }
                    Event::Start(Tag::Image { dest_url, .. }) if !is_web_address(&dest_url) => {
                        self.note(format!("the picture {dest_url} is left out, and its Markdown shows as text until you link it on the site"));
                        marks.push(range.start + 1);
                    }
                    Event::Start(Tag::Link { dest_url, .. })
                        if dest_url.contains(':') && !is_web_address(&dest_url) =>
                    {
                        marks.push(range.start)
                    }
                    _ => {}
                }
            }
            if marks.is_empty() {
                return format!("{}\n", text.trim_end());
            }
            marks.sort_unstable();
            marks.dedup();
            let mut marks = marks.into_iter().peekable();
            let mut escaped = String::new();
            for (at, character) in text.char_indices() {
                match (marks.next_if_eq(&at), character) {
                    (Some(_), '<') => escaped.push_str("&lt;"),
                    (Some(_), _) => escaped.extend(['\\', character]),
                    (None, _) => escaped.push(character),
                }
            }
            text = escaped;
        }
        markdown_text(&text) + "\n"
    }
}

fn is_web_address(address: &str) -> bool {
    ["http://", "https://", "mailto:"].iter().any(|scheme| address.starts_with(scheme))
}

fn markdown_text(text: &str) -> String {
    text.chars()
        .flat_map(|character| {
            "\\`*_[]<>#$&|~".contains(character).then_some('\\').into_iter().chain([character])
        })
        .collect()
}

/// A fenced block that nothing in `text` can close.
pub(super) fn fenced(tag: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{tag}\n{}\n{fence}\n\n", text.strip_suffix('\n').unwrap_or(text))
}

impl Text {
    /// The words for a sample's input and output.
    pub(super) fn sample_headings(&self) -> [&'static str; 2] {
        if self.language.starts_with("zh") {
            ["样例输入", "样例输出"]
        } else {
            ["Sample input", "Sample output"]
        }
    }

    /// Each `##` heading's words, with where it starts and ends.
    fn headings(&self) -> Vec<(String, usize, usize)> {
        let (mut headings, mut inside) = (Vec::<(String, usize, usize)>::new(), false);
        for (event, range) in parser(&self.markdown).into_offset_iter() {
            match (event, headings.last_mut()) {
                (Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }), _) => {
                    headings.push((String::new(), range.start, range.end));
                    inside = true;
                }
                (Event::End(TagEnd::Heading(_)), _) => inside = false,
                (Event::Text(words), Some((heading, ..))) if inside => {
                    heading.push_str(&words.to_lowercase())
                }
                _ => {}
            }
        }
        headings
    }

    /// The text before the notes, where samples belong, and from them on.
    pub(super) fn around_samples(&self) -> (&str, &str) {
        let notes = self
            .headings()
            .into_iter()
            .find(|(heading, ..)| ["notes", "note", "说明"].contains(&heading.as_str()));
        self.markdown.split_at(notes.map_or(self.markdown.len(), |(_, start, _)| start))
    }

    pub(super) fn with_samples(&self, samples: &str) -> String {
        let (before, after) = self.around_samples();
        format!("{}\n\n{samples}{after}", before.trim_end()).trim_end().to_owned() + "\n"
    }

    /// A whole document, with its title and samples.
    pub(super) fn document(&self, samples: &[(String, String)]) -> String {
        let [input, output] = self.sample_headings();
        let blocks = (1..).zip(samples).map(|(number, sample)| {
            format!(
                "## {input} {number}\n\n{}## {output} {number}\n\n{}",
                fenced("text", &sample.0),
                fenced("text", &sample.1)
            )
        });
        format!("# {}\n\n{}", markdown_text(&self.title), self.with_samples(&blocks.collect::<String>()))
    }

    pub(super) fn fields(&self) -> Fields {
        let headings = self.headings();
        let start_of = |at: usize| headings.get(at).map_or(self.markdown.len(), |(_, start, _)| *start);
        let mut fields = Fields { description: self.markdown[..start_of(0)].to_owned(), ..Fields::default() };
        for (at, (heading, start, end)) in headings.iter().enumerate() {
            let (field, from) = match heading.as_str() {
                "input" | "输入格式" => (&mut fields.input, end),
                "output" | "输出格式" => (&mut fields.output, end),
                "constraints" | "数据范围" | "notes" | "note" | "说明" => (&mut fields.hint, start),
                _ => (&mut fields.description, start),
            };
            field.push_str(&self.markdown[*from..start_of(at + 1).max(*from)]);
        }
        fields
    }
}
