//! Statements as LaTeX that both problemtools and BAPCtools compile. Those tools add the samples.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};

use super::typst::as_png;
use super::{Booklet, FullStatement, Picture, Rendered, parser};
use crate::error::Result;
use crate::files::Blob;
use crate::text::is_han;

/// A picture has its own size, unless that is wider than the text.
const PICTURE: &str = "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}";

pub(super) fn render(booklet: Booklet) -> Result<Rendered> {
    let (mut source, mut files, mut notes) = (String::new(), Vec::new(), Vec::new());
    for statement @ FullStatement { language, title, .. } in booklet.statements {
        source.extend((escape(title) != *title).then(|| format!("%% plainproblemname: {title}\n")));
        let pictures = Pictures::of(statement, &mut notes);
        let body = convert(&statement.without_samples(), &pictures, PICTURE);
        let text = format!("\\problemname{{{}}}\n\n{body}", escape(title));
        source += &text;
        files.extend(pictures.files());
        if text.contains(is_han) {
            notes.push(format!("a PDF of the `{language}` statement needs a TeX template with CJK fonts"));
        }
    }
    Ok(Rendered { content: Blob::new(source.into_bytes()), files, notes })
}

/// The pictures of a statement by their names there, as the PNG or JPEG files that TeX can show.
pub(crate) struct Pictures(Vec<(String, (String, Blob))>);

impl Pictures {
    pub(crate) fn of(statement: &FullStatement, notes: &mut Vec<String>) -> Self {
        let file = |Picture { name, content, .. }: &Picture| match name.rsplit_once('.')? {
            (_, "png" | "jpg") => Some((name.clone(), (name.clone(), content.clone()))),
            (stem, extension) => {
                let omit = |error: crate::Error| {
                    notes.push(format!(
                        "TeX cannot show {name}, and it was not converted: {}",
                        error.headline_with_help()
                    ))
                };
                Some((
                    name.clone(),
                    (format!("{stem}-{extension}.png"), as_png(extension, content).map_err(omit).ok()?),
                ))
            }
        };
        Self(statement.prose.pictures.iter().filter_map(file).collect())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (String, Blob)> {
        self.0.iter().map(|(_, file)| file.clone())
    }
}

/// Escapes the characters that have a meaning in TeX.
pub(crate) fn escape(text: &str) -> String {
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

/// `wrapper` is the command that gets each picture as its argument, if it is not empty.
pub(crate) fn convert(markdown: &str, pictures: &Pictures, wrapper: &str) -> String {
    let mut out = String::new();
    // The closing text of each open element.
    let mut closers = Vec::new();
    let (mut in_code, mut first_cell) = (false, true);
    let code = |text: &str| escape(text).replace(' ', "\\ ");
    let mut events = parser(markdown);
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::Image { dest_url, .. })
                if let Some((_, (file, _))) = pictures.0.iter().find(|(name, _)| **name == *dest_url) =>
            {
                let picture = format!("\\includegraphics{{{file}}}");
                let picture = if wrapper.is_empty() { picture } else { format!("{wrapper}{{{picture}}}") };
                // Only a picture that starts a paragraph is centred, and not one in a list or a table.
                let is_alone = closers.len() == 1 && (out.is_empty() || out.ends_with("\n\n"));
                out += &if is_alone {
                    format!("\\begin{{center}}\n{picture}\n\\end{{center}}")
                } else {
                    picture
                };
                events.find(|event| *event == Event::End(TagEnd::Image));
            }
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
