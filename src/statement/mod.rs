//! A problem's statement. Each output format is one file here, with a line in [`RENDERERS`].
//! In every format, raw HTML in the author's Markdown is shown as text.

pub(crate) mod html;
pub(crate) mod markdown;
mod sanitize;
pub(crate) mod sections;
mod tex;

use pulldown_cmark::{Options, Parser};

use crate::error::{Error, Result};
use crate::files::Blob;
use crate::jury::{Kind, Test};
use crate::problem::Problem;

/// Renders one or more statements as one file.
type Renderer = fn(&[FullStatement]) -> Result<Rendered>;

/// Each renderer, with the extension of the files that it writes.
const RENDERERS: &[(&str, Renderer)] =
    &[("md", markdown::render), ("html", html::render), ("tex", tex::render)];

/// A statement in one language, with its title, constraints and samples.
pub(crate) struct FullStatement {
    pub(crate) language: String,
    pub(crate) title: String,
    /// It contains no raw HTML, no link to a script and no local picture.
    markdown: String,
    samples: Vec<Test>,
}

pub(crate) struct Rendered {
    pub(crate) content: Blob,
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

/// The problem's statement in each of its languages. The default for `preferred` is English.
pub(crate) fn load(problem: &Problem, samples: &[Test], preferred: Option<&str>) -> Result<Statements> {
    let Statements { mut list, mut notes, mut steps } = Statements::default();
    for statement in &problem.statements {
        let language = statement.language.clone();
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if language.is_empty() || !language.bytes().all(is_allowed) {
            notes.push(format!(
                "the statement in `{language}` is omitted, because that is not a language code"
            ));
            continue;
        }
        let constraints = problem.spec.as_ref().map(|spec| spec.constraints(&language)).unwrap_or_default();
        let text = statement.text.text()?.replace("{{ constraints }}", "{{constraints}}");
        if problem.spec.is_none() && text.contains("{{constraints}}") {
            steps.push("write the constraints: the problem has no input.spec for {{constraints}}".into());
        }
        let text = text.replace("{{constraints}}", constraints.trim_end());
        let markdown = sanitize::sanitize(&text, &mut notes);
        let title = one_line(problem.titles.get(&language).unwrap_or(&problem.title));
        list.push(FullStatement { language, title, markdown, samples: samples.to_vec() });
    }
    match (list.iter().position(|statement| statement.language == preferred.unwrap_or("en")), preferred) {
        _ if list.is_empty() => {
            steps.push("write the statement: the problem has none, so only its title is shown".into());
            let title = one_line(&problem.title);
            let markdown = markdown::escape(&title) + "\n";
            list.push(FullStatement { language: "en".into(), title, markdown, samples: samples.to_vec() });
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

/// Renders the statements in the format that the extension of `file_name` names.
pub(crate) fn render(file_name: &str, statements: &[FullStatement]) -> Result<Rendered> {
    let extension = file_name.rsplit('.').next().unwrap_or_default();
    let Some((_, render)) = RENDERERS.iter().find(|(known, _)| *known == extension) else {
        let error = Error::tool(format!("cannot write a statement as a .{extension} file"));
        return Err(error.suggest(extension, RENDERERS.iter().map(|(known, _)| known)));
    };
    render(statements)
}

impl FullStatement {
    /// The input and the output of each sample.
    pub(crate) fn samples(&self) -> Result<Vec<[String; 2]>> {
        self.samples.iter().map(|test| Ok([test.input.text()?, test.answer.text()?])).collect()
    }
}

/// A title or a similar text, on one line and without control characters.
pub(crate) fn one_line(text: &str) -> String {
    let is_break = |it: char| it.is_control() || "\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(it);
    text.replace(is_break, " ").trim().to_owned()
}

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}
