//! Converts the TeX statement of an ICPC or a Polygon package to Markdown.
//!
//! It knows the commands that statements commonly use. Of any other it keeps the arguments, and reports the name.

use indexmap::IndexSet;

use super::markdown::{escape, fenced};
use super::pictures::Picture;
use crate::files::Folder;

const MAX_DEPTH: usize = 40;
/// Macros may not make a statement longer than this.
const MAX_SIZE: usize = 1 << 20;

/// The Markdown of each command without arguments.
const WORDS: &[(&str, &str)] = &[
    ("InputFile", "\n\n## Input\n\n"),
    ("OutputFile", "\n\n## Output\n\n"),
    ("Interaction", "\n\n## Interaction\n\n"),
    ("Scoring", "\n\n## Scoring\n\n"),
    ("Note Notes Explanation Explanations", "\n\n## Notes\n\n"),
    ("par bigskip medskip smallskip", "\n\n"),
    ("\\ newline linebreak", "  \n"),
    ("ldots dots", "…"),
    (", ; : quad qquad", " "),
    ("textbackslash", "\\\\"),
    ("textasciitilde", "\\~"),
    ("textasciicircum", "^"),
    ("textless", "\\<"),
    ("textgreater", "\\>"),
    ("textbar", "\\|"),
    ("ss", "ß"),
    ("aa", "å"),
    ("o", "ø"),
    (
        "Example Examples - / ! @ noindent indent centering newpage clearpage pagebreak hfill vfill hline toprule midrule \
      bottomrule tiny scriptsize footnotesize small normalsize large Large rm nextsample remainingsamples",
        "",
    ),
];
/// The marks that are put around the argument of a command, or around the rest of its group.
const STYLES: [(&str, &str, &str); 3] = [
    ("textbf", "bf bfseries", "**"),
    ("emph textit underline", "it em itshape", "*"),
    ("texttt t", "tt ttfamily", "`"),
];
const ACCENTS: [(&str, char); 6] = [
    ("'", '\u{301}'),
    ("`", '\u{300}'),
    ("^", '\u{302}'),
    ("\"", '\u{308}'),
    ("~", '\u{303}'),
    ("c", '\u{327}'),
];

/// The Markdown, and the commands and environments that are not known. `file` is where the text comes from.
pub(super) fn convert(tex: &str, folder: &Folder, file: &str) -> (String, Vec<String>) {
    let mut converter = Converter { folder, file, unknown: IndexSet::new(), depth: 0 };
    let markdown = converter.text(&expanded(&without_comments(tex)));
    (markdown.trim().to_owned() + "\n", converter.unknown.into_iter().collect())
}

fn is_one_of(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

fn without_comments(tex: &str) -> String {
    let (mut text, mut is_verbatim) = (String::new(), false);
    for line in tex.lines() {
        is_verbatim =
            (is_verbatim || line.contains("\\begin{verbatim}")) && !line.contains("\\end{verbatim}");
        match line.match_indices('%').find(|&(at, _)| !is_verbatim && !line[..at].ends_with('\\')) {
            Some((at, _)) => text += line[..at].trim_start(),
            None => text += &format!("{}\n", if is_verbatim { line } else { line.trim() }),
        }
    }
    text
}

/// Replaces the macros that the text defines without arguments, which often hold its limits.
fn expanded(tex: &str) -> String {
    let (mut rest, mut text, mut macros) = (tex, String::new(), Vec::<(&str, String)>::new());
    while let Some((before, after)) = rest.split_once('\\').filter(|_| text.len() < MAX_SIZE) {
        (text, rest) = (text + before, after);
        let name = command(&mut rest);
        if is_one_of("newcommand renewcommand providecommand def", name) {
            let own = argument(&mut rest).trim_start_matches('\\');
            let has_arguments = optional(&mut rest).is_some();
            let with_earlier = |body: String, (name, meaning): &(&str, String)| {
                if body.len() * meaning.len() < MAX_SIZE {
                    body.replace(&format!("\\{name}"), meaning)
                } else {
                    body
                }
            };
            let body = macros.iter().fold(argument(&mut rest).to_owned(), with_earlier);
            macros.extend((!has_arguments && macros.len() < 100).then_some((own, body)));
        } else {
            text += &macros.iter().rfind(|it| it.0 == name).map_or(format!("\\{name}"), |it| it.1.clone());
        }
    }
    text + rest
}

/// Takes the name of a command, whose backslash has been taken.
fn command<'a>(rest: &mut &'a str) -> &'a str {
    let letters = rest.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(rest.len());
    let (name, after) = rest.split_at(if letters > 0 { letters } else { rest.ceil_char_boundary(1) });
    *rest = after;
    name
}

/// Takes the text up to `close`, and that too. Only a `close` outside all groups and environments counts.
fn until<'a>(rest: &mut &'a str, close: &str) -> &'a str {
    let (all, mut depth, mut characters) = (*rest, 0, rest.char_indices());
    while let Some((at, character)) = characters.next() {
        if depth <= 0 && all[at..].starts_with(close) {
            *rest = &all[at + close.len()..];
            return &all[..at];
        }
        depth += i32::from(character == '{' || all[at..].starts_with("\\begin{"));
        depth -= i32::from(character == '}' || all[at..].starts_with("\\end{"));
        (character == '\\').then(|| characters.next());
    }
    std::mem::take(rest)
}

/// Takes a group, or else one command or character.
fn argument<'a>(rest: &mut &'a str) -> &'a str {
    let all = rest.trim_start();
    *rest = &all[all.ceil_char_boundary(1)..];
    match all.chars().next() {
        Some('{') => until(rest, "}"),
        Some('\\') => &all[..1 + command(rest).len()],
        _ => &all[..all.len() - rest.len()],
    }
}

fn optional<'a>(rest: &mut &'a str) -> Option<&'a str> {
    *rest = rest.strip_prefix('[')?;
    Some(until(rest, "]"))
}

fn split<'a>(mut rest: &'a str, separator: &str) -> Vec<&'a str> {
    std::iter::from_fn(|| (!rest.is_empty()).then(|| until(&mut rest, separator))).collect()
}

fn formula(source: &str, fence: &str) -> String {
    let source = Vec::from_iter(source.split_whitespace()).join(" ");
    if source.is_empty() {
        source
    } else {
        format!("{fence}{source}{}{fence}", if source.ends_with('\\') { ";" } else { "" })
    }
}

/// Markdown allows no space just inside the marks, and no markup in code.
fn styled(markdown: &str, mark: &str) -> String {
    let inner = markdown.trim();
    let plain = || inner.split("\\\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\");
    let own = match mark {
        _ if inner.is_empty() => return markdown.to_owned(),
        "`" if inner.replace("\\$", "").contains('$') => inner.to_owned(),
        "`" if inner.contains('`') => format!("`` {} ``", plain()),
        "`" => format!("`{}`", plain()),
        _ => format!("{mark}{inner}{mark}"),
    };
    markdown.replacen(inner, &own, 1)
}

struct Converter<'a> {
    folder: &'a Folder,
    file: &'a str,
    unknown: IndexSet<String>,
    depth: usize,
}

impl Converter<'_> {
    fn text(&mut self, mut rest: &str) -> String {
        if self.depth == MAX_DEPTH {
            return escape(rest);
        }
        self.depth += 1;
        let (mut out, rest) = (String::new(), &mut rest);
        while let Some(first) = rest.chars().next() {
            let signs = [("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("`", "‘"), ("~", "\u{a0}")];
            if let Some((after, sign)) = signs.iter().find_map(|it| Some((rest.strip_prefix(it.0)?, it.1))) {
                (out, *rest) = (out + sign, after);
                continue;
            }
            *rest = &rest[first.len_utf8()..];
            out += &match first {
                '\\' => self.command(rest),
                '{' => self.text(until(rest, "}")),
                '$' if let Some(after) = rest.strip_prefix('$') => {
                    *rest = after;
                    formula(until(rest, "$$"), "$$")
                }
                '$' => formula(until(rest, "$"), "$"),
                // These would start a list or a heading.
                '-' | '+' | '=' if out.ends_with('\n') => format!("\\{first}"),
                _ => escape(&first.to_string()),
            };
        }
        self.depth -= 1;
        out
    }

    fn command(&mut self, rest: &mut &str) -> String {
        let name = command(rest);
        if name.starts_with(char::is_alphabetic) {
            *rest = rest.strip_prefix('*').unwrap_or(rest).trim_start_matches(' ');
        }
        if let Some((_, markdown)) = WORDS.iter().find(|(names, _)| is_one_of(names, name)) {
            (name == "\\").then(|| optional(rest));
            *rest = rest
                .strip_prefix('\n')
                .filter(|after| name == "\\" && !after.starts_with('\n'))
                .unwrap_or(rest);
            return (*markdown).to_owned();
        }
        if let Some((commands, _, mark)) =
            STYLES.iter().find(|it| is_one_of(it.0, name) || is_one_of(it.1, name))
        {
            let inner = if is_one_of(commands, name) { argument(rest) } else { std::mem::take(rest) };
            // Code has no dashes and no typographic quotes.
            let inner =
                if *mark == "`" { inner.replace('-', "{-}").replace("''", "'{'}") } else { inner.to_owned() };
            return styled(&self.text(&inner), mark);
        }
        if let Some((_, accent)) = ACCENTS.iter().find(|it| it.0 == name) {
            let letter = self.text(argument(rest));
            return if letter.is_empty() { escape(name) } else { format!("{letter}{accent}") };
        }
        match name {
            "begin" => {
                let environment = argument(rest);
                self.environment(environment, until(rest, &format!("\\end{{{environment}}}")))
            }
            "[" => formula(until(rest, "\\]"), "$$"),
            "(" => formula(until(rest, "\\)"), "$"),
            "section" => format!("\n\n## {}\n\n", self.text(argument(rest))),
            "subsection" | "subsubsection" | "paragraph" => {
                format!("\n\n### {}\n\n", self.text(argument(rest)))
            }
            "verb" => {
                let fence = argument(rest);
                let (code, after) = rest.split_once(fence).unwrap_or((rest, ""));
                *rest = after;
                styled(&escape(code), "`")
            }
            "includegraphics" => {
                optional(rest);
                self.picture(argument(rest))
            }
            "illustration" => {
                let [_width, path, caption] = [(); 3].map(|()| argument(rest));
                format!("\n\n{}\n\n{}\n\n", self.picture(path), styled(&self.text(caption), "*"))
            }
            "caption" => format!("\n\n{}\n\n", styled(&self.text(argument(rest)), "*")),
            "footnote" => format!(" ({})", self.text(argument(rest))),
            "url" => escape(argument(rest)),
            "href" => self.text([(); 2].map(|()| argument(rest))[1]),
            "multicolumn" | "multirow" | "resizebox" => self.text([(); 3].map(|()| argument(rest))[2]),
            "mbox" | "text" | "textrm" | "textsc" | "textsf" | "centerline" => self.text(argument(rest)),
            "problemname" | "label" | "vspace" | "hspace" | "cline" => argument(rest)[..0].to_owned(),
            _ if !name.starts_with(char::is_alphabetic) => escape(name),
            _ => {
                self.unknown.insert(format!("\\{name}"));
                if rest.starts_with('{') { String::new() } else { escape(&format!("\\{name} ")) }
            }
        }
    }

    /// TeX lets a path omit its extension.
    fn picture(&self, path: &str) -> String {
        let mut paths = ["", ".png", ".jpg", ".jpeg", ".svg", ".pdf"]
            .into_iter()
            .map(|extension| format!("{path}{extension}"));
        let found = paths.find(|path| Picture::find(self.folder, self.file, path).is_ok());
        format!("![](<{}>)", found.as_deref().unwrap_or(path).replace(['<', '>', '\n'], ""))
    }

    fn environment(&mut self, name: &str, mut body: &str) -> String {
        let markdown = match name.trim_end_matches('*') {
            "equation" | "displaymath" => formula(body, "$$"),
            "align" | "gather" => formula(&format!("\\begin{{aligned}}{body}\\end{{aligned}}"), "$$"),
            "verbatim" | "lstlisting" => fenced("", body.trim_start_matches('\n')),
            // The samples come from the tests.
            "example" => "{{samples}}".to_owned(),
            "Input" | "Output" | "Interaction" => format!("## {name}\n\n{}", self.text(body)),
            "itemize" | "enumerate" => {
                optional(&mut body);
                let mark = if name == "itemize" { "-  " } else { "1. " };
                let item = |item: &&str| format!("{mark}{}\n", self.text(item).trim().replace('\n', "\n   "));
                split(body, "\\item").iter().skip(1).map(item).collect()
            }
            "tabular" => {
                let _columns = (optional(&mut body), argument(&mut body));
                self.table(body)
            }
            "tikzpicture" => {
                self.unknown.insert(name.to_owned());
                "*(a drawing that cannot be shown here)*".to_owned()
            }
            other => {
                optional(&mut body);
                let arguments = [("problem", 5), ("minipage", 1), ("subfigure", 1), ("wrapfigure", 2)];
                let count = arguments.iter().find(|it| it.0 == other).map(|it| it.1);
                (0..count.unwrap_or(0)).for_each(|_| _ = argument(&mut body));
                if count.is_none() && !is_one_of("center figure table quote flushleft document", other) {
                    self.unknown.insert(name.to_owned());
                }
                self.text(body)
            }
        };
        format!("\n\n{}\n\n", markdown.trim())
    }

    fn table(&mut self, body: &str) -> String {
        let mut cell = |tex: &&str| {
            let markdown = Vec::from_iter(self.text(tex).split_whitespace()).join(" ");
            super::subtasks::in_cell(&markdown.replace("\\|", "|"))
        };
        let rows =
            split(body, "\\\\").into_iter().map(|row| Vec::from_iter(split(row, "&").iter().map(&mut cell)));
        let mut rows = Vec::from_iter(rows.filter(|row| row.iter().any(|cell| !cell.is_empty())));
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        rows.insert(rows.len().min(1), vec!["---".to_owned(); width]);
        rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    fn converted(tex: &str) -> (String, Vec<String>) {
        let (markdown, unknown) = convert(tex, &Folder::Embedded { prefix: String::new(), files: &[] }, "");
        (Vec::from_iter(markdown.lines().filter(|line| !line.trim().is_empty())).join("\n"), unknown)
    }

    #[test]
    fn common_commands_become_markdown_and_others_are_reported() {
        for (tex, markdown) in [
            ("\\newcommand{\\maxn}{10^5}$ n \\le \\maxn $ % a\n5\\% *", "$n \\le 10^5$ 5% \\*"),
            (
                "\\begin{problem}{T}{in}{out}{1 s}{2}\n{\\bf a }b\\InputFile\n\\t{--x\\_y}\\end{problem}",
                "**a** b\n## Input\n`--x_y`",
            ),
            (
                "\\begin{itemize}\\item a\\begin{enumerate}\\item b\\end{enumerate}\\item c\\end{itemize}",
                "-  a\n   1. b\n-  c",
            ),
            (
                "\\begin{tabular}{|c|c|}\\hline a & $|s|$ \\\\ 1 & 2\\&3\\\\\\hline\\end{tabular}",
                "| a | $\\vert{}s\\vert{}$ |\n| --- | --- |\n| 1 | 2\\&3 |",
            ),
            ("``caf\\'e'' \\verb|a_b|", "“cafe\u{301}” `a_b`"),
        ] {
            assert_eq!(converted(tex), (markdown.to_owned(), Vec::new()), "{tex}");
        }
        assert_eq!(
            converted("\\odd{kept} \\end"),
            ("kept \\\\end".to_owned(), vec!["\\odd".to_owned(), "\\end".to_owned()])
        );
    }

    #[test]
    fn broken_tex_is_converted_to_something() {
        let pieces = [
            "{",
            "}",
            "$",
            "\\",
            "[",
            "题",
            "\\verb",
            "\\def\\a",
            "\\a\\a",
            "\\begin{itemize}",
            "\\item",
            "\\begin{tabular}",
            "&",
            "\\'",
            "\\bf",
            "\n",
        ];
        let mut random = Random::new("tex");
        for _ in 0..2000 {
            let tex: String = (0..20).map(|_| *random.pick(&pieces)).collect();
            assert!(converted(&tex).0.len() < MAX_SIZE, "{tex}");
        }
        assert!(converted(&format!("{}deep", "{".repeat(5000))).0.ends_with("deep"));
    }
}
