//! A problem's statement. Each output format is one file here, with a line in [`RENDERERS`].
//! In every format, raw HTML in the author's Markdown is shown as text.

mod cover;
mod facts;
mod from_tex;
pub(crate) mod html;
pub(crate) mod lint;
pub(crate) mod markdown;
mod math;
mod pdf;
mod pictures;
mod prose;
pub(crate) mod sections;
mod subtasks;
pub(crate) mod tex;
mod typst;

use pulldown_cmark::{Options, Parser};

pub(crate) use cover::Cover;
use facts::Facts;
pub(crate) use pictures::{Picture, picture_files};
pub(crate) use prose::Prose;
pub(crate) use typst::require_typst;

use crate::error::{Error, Result};
use crate::files::Blob;
use crate::jury::{Kind, Test};
use crate::problem::{Problem, Statement};
use crate::text::{Wording, is_han};

type Renderer = fn(Booklet) -> Result<Rendered>;

/// Each renderer, with the extension of the files that it writes.
const RENDERERS: &[(&str, Renderer)] =
    &[("html", html::render), ("pdf", pdf::render), ("md", markdown::render), ("tex", tex::render)];

/// What one file shows: the statements of a contest after its cover, or those of one problem.
#[derive(Clone, Copy)]
pub(crate) struct Booklet<'a> {
    pub(crate) cover: Option<&'a Cover>,
    /// There is at least one.
    pub(crate) statements: &'a [FullStatement],
}

/// A statement in one language, with its title, limits, constraints, subtasks and samples.
#[derive(Clone)]
pub(crate) struct FullStatement {
    pub(crate) language: String,
    wording: Wording,
    pub(crate) title: String,
    /// The problem's label in a contest.
    pub(crate) label: Option<String>,
    facts: Facts,
    pub(crate) prose: Prose,
    samples: Vec<Test>,
}

pub(crate) struct Rendered {
    pub(crate) content: Blob,
    /// The pictures that must be in the same folder.
    pub(crate) files: Vec<(String, Blob)>,
    /// What the output format cannot show.
    pub(crate) notes: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Statements {
    /// There is at least one, and the preferred language is first.
    pub(crate) list: Vec<FullStatement>,
    /// What was omitted.
    pub(crate) notes: Vec<String>,
    /// What the author still has to write.
    pub(crate) steps: Vec<String>,
}

/// The tests that a statement shows. Without an output to check, an input is not what a solution reads.
pub(crate) fn samples(problem: &Problem, kind: &dyn Kind, tests: &[Test]) -> Vec<Test> {
    let shown = tests.iter().zip(&problem.tests).filter(|(_, defined)| defined.sample && kind.has_output());
    shown.map(|(test, _)| test.clone()).collect()
}

/// A file without a language in its name counts as English, but many are in Chinese.
fn wording_of(statement: &Statement) -> Wording {
    let is_unmarked =
        statement.language == "en" && !statement.file.contains("en.") && !statement.file.contains("english");
    let is_chinese =
        |text: String| text.matches(is_han).count() * 4 > text.matches(char::is_alphabetic).count();
    match is_unmarked && statement.text.text().is_ok_and(is_chinese) {
        true => Wording::Chinese,
        false => Wording::of(&statement.language).unwrap_or_default(),
    }
}

/// The one of these that is in this language.
pub(crate) fn in_language<'a>(statements: &'a [Statement], language: &str) -> Option<&'a Statement> {
    let is_chinese =
        |it: &&Statement| [Wording::of(language), Some(wording_of(it))] == [Some(Wording::Chinese); 2];
    statements.iter().find(|it| it.language == language).or_else(|| statements.iter().find(is_chinese))
}

/// The problem's statements in Markdown. `notes` gets what is lost if they must be converted from TeX.
pub(crate) fn in_markdown(problem: &Problem, notes: &mut Vec<String>) -> Vec<Statement> {
    let mut convert = |statement: &Statement| {
        let (markdown, unknown) =
            from_tex::convert(&statement.text.text().ok()?, &problem.folder, &statement.file);
        let lost = if unknown.is_empty() {
            String::new()
        } else {
            format!("; Cairn does not know {}", unknown.join(", "))
        };
        notes.push(format!(
            "{} is converted from TeX, so compare the two{lost}",
            problem.folder.shown(&statement.file)
        ));
        Some(Statement { text: Blob::new(markdown.into_bytes()), ..statement.clone() })
    };
    match problem.statements.is_empty() {
        true => problem.tex_statements.iter().filter_map(&mut convert).collect(),
        false => problem.statements.clone(),
    }
}

/// The problem's statement in each of its languages. The default for `preferred` is English.
pub(crate) fn load(problem: &Problem, samples: &[Test], preferred: Option<&str>) -> Result<Statements> {
    let Statements { mut list, mut notes, mut steps } = Statements::default();
    let full = |language: &str, wording: Wording, prose| {
        let title = problem
            .titles
            .get(language)
            .or(problem.titles.get(wording.code()).filter(|_| wording != Wording::English));
        let (title, facts) = (one_line(title.unwrap_or(&problem.title)), Facts::of(problem));
        FullStatement {
            language: language.into(),
            wording,
            title,
            label: None,
            facts,
            prose,
            samples: samples.into(),
        }
    };
    let written = in_markdown(problem, &mut notes);
    for statement in &written {
        let (language, wording) = (&statement.language, wording_of(statement));
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if language.is_empty() || !language.bytes().all(is_allowed) {
            notes.push(format!(
                "the statement in `{language}` is omitted, because that is not a language code"
            ));
            continue;
        }
        let constraints =
            problem.spec.as_ref().map(|spec| spec.constraints(wording.code())).unwrap_or_default();
        let text =
            ["constraints", "subtasks", "samples"].iter().fold(statement.text.text()?, |text, name| {
                text.replace(&format!("{{{{ {name} }}}}"), &format!("{{{{{name}}}}}"))
            });
        if problem.spec.is_none() && text.contains("{{constraints}}") {
            steps.push("write the constraints: the problem has no input.spec for {{constraints}}".into());
        }
        let text = text.replace("{{constraints}}", constraints.trim_end());
        let text = subtasks::insert(&text, problem, language, wording);
        list.push(full(language, wording, Prose::new(&text, &problem.folder, &statement.file, &mut notes)));
    }
    let wanted = in_language(&written, preferred.unwrap_or("en"));
    match (wanted.and_then(|wanted| list.iter().position(|it| it.language == wanted.language)), preferred) {
        _ if list.is_empty() => {
            steps.push("write the statement: the problem has none, so only its title is shown".into());
            let wording = preferred.and_then(Wording::of).unwrap_or_default();
            let text = subtasks::insert(&markdown::escape(&one_line(&problem.title)), problem, "", wording);
            list.push(full(wording.code(), wording, Prose::new(&text, &problem.folder, "", &mut notes)));
        }
        (Some(index), _) => list[..=index].rotate_right(1),
        (None, Some(preferred)) => {
            let error = Error::tool(format!("{} has no statement in `{preferred}`", problem.name));
            return Err(error.suggest(preferred, list.iter().map(|statement| &statement.language)));
        }
        (None, None) => {}
    }
    Ok(Statements { list, notes, steps })
}

/// The renderer for the format that the extension of `file_name` names.
pub(crate) fn renderer(file_name: &str) -> Result<Renderer> {
    let extension = file_name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let known = RENDERERS.iter().find(|(known, _)| *known == extension);
    known.map(|&(_, render)| render).ok_or_else(|| {
        Error::tool(format!("cannot write a statement as {file_name}"))
            .help("give the file the extension .html, .pdf, .md or .tex")
    })
}

impl FullStatement {
    /// The input and the output of each sample.
    pub(crate) fn samples(&self) -> Result<Vec<[String; 2]>> {
        self.samples.iter().map(|test| Ok([test.input.text()?, test.answer.text()?])).collect()
    }

    /// The headings of the input and of the output of a sample, counted from 1.
    fn sample_headings(&self, number: usize) -> [String; 2] {
        let words = self.wording.either(["Sample input", "Sample output"], ["样例输入", "样例输出"]);
        words.map(|word| format!("{word} {number}"))
    }
}

/// A title or a similar text, on one line and without control characters.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(|it: char| is_unprintable(it) || "\u{2028}\u{2029}".contains(it), " ").trim().to_owned()
}

/// XML does not allow most of these.
fn is_unprintable(character: char) -> bool {
    character.is_control() || "\u{fffe}\u{ffff}".contains(character)
}

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}
