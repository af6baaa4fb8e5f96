//! Markdown to the LaTeX that both problemtools and BAPCtools compile.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag};

/// Text in which no character means anything to TeX.
pub(in crate::export) fn tex_text(text: &str) -> String {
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
            // After \item or \\ a bracket would open an argument, and two hyphens make a dash.
            '[' | ']' => out.extend(['{', character, '}']),
            '-' if out.ends_with('-') => out.push_str("{}-"),
            _ => out.push(character),
        }
    }
    out
}

pub(in crate::export) fn tex(markdown: &str) -> String {
    let mut out = String::new();
    // What closes each open element.
    let mut closers = Vec::new();
    let (mut in_code, mut first_cell) = (false, true);
    let code = |text: &str| tex_text(text).replace(' ', "\\ ");
    for event in super::parser(markdown) {
        match event {
            Event::Start(tag) => {
                in_code = matches!(tag, Tag::CodeBlock(_));
                let (opener, closer) = match tag {
                    Tag::Paragraph | Tag::HtmlBlock => ("".into(), "\n\n"),
                    Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => {
                        ("\\section*{".into(), "}\n\n")
                    }
                    Tag::Heading { .. } => ("\\subsection*{".into(), "}\n\n"),
                    // Not verbatim, which a line of the text could end.
                    Tag::BlockQuote(_) | Tag::CodeBlock(_) => ("\\begin{quote}\n".into(), "\\end{quote}\n\n"),
                    Tag::List(None) => ("\\begin{itemize}\n".into(), "\\end{itemize}\n\n"),
                    Tag::List(Some(_)) => ("\\begin{enumerate}\n".into(), "\\end{enumerate}\n\n"),
                    Tag::Item => ("\\item ".into(), "\n"),
                    Tag::Emphasis => ("\\emph{".into(), "}"),
                    Tag::Strong => ("\\textbf{".into(), "}"),
                    Tag::Strikethrough => ("\\sout{".into(), "}"),
                    Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                        closers.push(format!(" (\\texttt{{{}}})", tex_text(&dest_url)));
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
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => out += &tex_text(&text),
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
