//! Statements as LaTeX that both problemtools and BAPCtools compile. Those tools add the samples.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag};

use super::{FullStatement, Rendered, parser};
use crate::error::Result;
use crate::files::Blob;

pub(super) fn render(statements: &[FullStatement]) -> Result<Rendered> {
    let (mut source, mut notes) = (String::new(), Vec::new());
    for FullStatement { language, title, markdown, .. } in statements {
        source.extend((escape(title) != *title).then(|| format!("%% plainproblemname: {title}\n")));
        let text = format!("\\problemname{{{}}}\n\n{}", escape(title), convert(markdown));
        source += &text;
        if text.contains(|character| ('\u{2e80}'..='\u{9fff}').contains(&character)) {
            notes.push(format!("a PDF of the `{language}` statement needs a TeX template with CJK fonts"));
        }
    }
    Ok(Rendered { content: Blob::new(source.into_bytes()), notes })
}

/// Escapes the characters that have a meaning in TeX.
fn escape(text: &str) -> String {
    let mut out = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', character]),
            '\\' => out.push_str("\\textbackslash{}"),
            '~' => out.push_str("\\textasciitilde{}"),
            '^' => out.push_str("\\textasciicircum{}"),
            '<' => out.push_str("\\textless{}"),
            '>' => out.push_str("\\textgreater{}"),
            '|' => out.push_str("\\textbar{}"),
            '`' => out.push_str("\\textasciigrave{}"),
            // After \item or \\ a bracket would start an argument. Two hyphens would become a dash.
            '[' | ']' => out.extend(['{', character, '}']),
            '-' if out.ends_with('-') => out.push_str("{}-"),
            _ => out.push(character),
        }
    }
    out
}

fn convert(markdown: &str) -> String {
    let mut out = String::new();
    // The closing text of each open element.
    let mut closers = Vec::new();
    let (mut in_code, mut first_cell) = (false, true);
    let code = |text: &str| escape(text).replace(' ', "\\ ");
    for event in parser(markdown) {
        match event {
            Event::Start(tag) => {
                in_code = matches!(tag, Tag::CodeBlock(_));
                let (opener, closer) = match tag {
                    Tag::Paragraph | Tag::HtmlBlock => ("".into(), "\n\n"),
                    Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => {
                        ("\\section*{".into(), "}\n\n")
                    }
                    Tag::Heading { .. } => ("\\subsection*{".into(), "}\n\n"),
                    // `verbatim` is not used, because a line of the text could end it.
                    Tag::BlockQuote(_) | Tag::CodeBlock(_) => ("\\begin{quote}\n".into(), "\\end{quote}\n\n"),
                    Tag::List(None) => ("\\begin{itemize}\n".into(), "\\end{itemize}\n\n"),
                    Tag::List(Some(_)) => ("\\begin{enumerate}\n".into(), "\\end{enumerate}\n\n"),
                    Tag::Item => ("\\item ".into(), "\n"),
                    Tag::Emphasis => ("\\emph{".into(), "}"),
                    Tag::Strong => ("\\textbf{".into(), "}"),
                    Tag::Strikethrough => ("\\sout{".into(), "}"),
                    Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                        closers.push(format!(" (\\texttt{{{}}})", escape(&dest_url)));
                        continue;
                    }
                    Tag::Table(columns) => {
                        let letter = |column: &Alignment| match column {
                            Alignment::Center => "c|",
                            Alignment::Right => "r|",
                            _ => "l|",
                        };
                        let columns: String = columns.iter().map(letter).collect();
                        (
                            format!("\\begin{{center}}\n\\begin{{tabular}}{{|{columns}}}\n\\hline\n"),
                            "\\end{tabular}\n\\end{center}\n\n",
                        )
                    }
                    Tag::TableHead | Tag::TableRow => {
                        first_cell = true;
                        ("".into(), " \\\\\n\\hline\n")
                    }
                    Tag::TableCell => (if std::mem::take(&mut first_cell) { "" } else { " & " }.into(), ""),
                    _ => (String::new(), ""),
                };
                out += &opener;
                closers.push(closer.to_owned());
            }
            Event::End(_) => {
                in_code = false;
                out.extend(closers.pop());
            }
            Event::Text(text) if in_code => {
                out.extend(text.lines().map(|line| format!("\\mbox{{\\texttt{{{}}}}}\\\\\n", code(line))))
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => out += &escape(&text),
            Event::Code(text) => out += &format!("\\texttt{{{}}}", code(&text)),
            Event::InlineMath(formula) => out += &format!("${formula}$"),
            Event::DisplayMath(formula) => out += &format!("\\[{formula}\\]"),
            Event::SoftBreak => out.push('\n'),
            Event::HardBreak => out += "\\newline\n",
            Event::Rule => out += "\\bigskip\n\n",
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }
    format!("{}\n", out.trim_end())
}
