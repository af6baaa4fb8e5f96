//! Finds the files that a source in C, C++ or Rust names.

use std::ops::Range;
use std::path::Path;

use super::scanner::{CodeToken, Syntax, end_of, end_of_line, tokens};

/// A preprocessor directive of C or C++.
pub(crate) struct Directive<'a> {
    /// From the `#` to the start of the next line. It includes the comments at its end.
    pub(crate) line: Range<usize>,
    pub(crate) name: &'a str,
    pub(crate) argument: &'a str,
}

impl<'a> Directive<'a> {
    /// The relative path that an `#include` names, and whether it is in quotes.
    pub(crate) fn header(&self) -> Option<(&'a str, bool)> {
        let (path, _) = self.argument.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
        (self.is_include() && Path::new(path).is_relative()).then(|| (path, self.argument.starts_with('"')))
    }

    pub(crate) fn is_include(&self) -> bool {
        matches!(self.name, "include" | "include_next" | "import")
    }
}

pub(crate) fn directives<'a>(source: &'a str) -> Vec<Directive<'a>> {
    let directive = |line: &[CodeToken<'a>]| {
        let [hash, name, first, ..] = line else { return None };
        let end = line.last()?.end();
        (hash.text == "#").then(|| Directive {
            line: hash.start..end_of_line(source, end),
            name: name.text,
            argument: &source[first.start..end],
        })
    };
    tokens(source, Syntax::C).chunk_by(|_, next| !next.starts_line).filter_map(directive).collect()
}

/// The source up to the last line that contains `keyword`. The rest is often a large table or
/// library, and does not need to be scanned.
pub(crate) fn up_to_last<'a>(keyword: &str, source: &'a str) -> &'a str {
    memchr::memmem::rfind(source.as_bytes(), keyword.as_bytes())
        .map_or("", |at| &source[..end_of("\n", source, at)])
}

/// Every name in quotes or angle brackets in the directives of a source. This is fast and not exact: it
/// also finds the headers that an `#include` names through a macro.
pub(crate) fn possible_headers(source: &str) -> impl Iterator<Item = &str> {
    let lines = source.lines().filter(|line| line.trim_start().starts_with('#'));
    let names = lines.flat_map(|line| {
        let in_brackets = line.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
        in_brackets.chain(line.split('"').skip(1).step_by(2))
    });
    names.filter(|name| !name.is_empty() && !name.contains(' ') && Path::new(name).is_relative())
}

/// The files that a Rust source names, relative to its folder. `below` is the folder of its modules.
pub(crate) fn rust_files(source: &str, below: &str) -> Vec<String> {
    let mut tokens = tokens(source, Syntax::Rust);
    // The file of `mod r#match;` is match.rs.
    tokens.dedup_by(|next, last| last.text == "r" && next.text == "#");
    tokens.retain(|token| !(token.text == "r" && source[token.end()..].starts_with('#')));
    // Each open brace has an entry: the folder of the inline module that it opens, if any.
    let (mut scopes, mut path, mut files) = (Vec::<Option<&str>>::new(), None, Vec::new());
    let mut opened = None;
    for (at, token) in tokens.iter().enumerate() {
        let ahead = |steps: usize| tokens.get(at + steps).map_or("", |token| token.text);
        let text = |steps: usize| tokens.get(at + steps).and_then(CodeToken::content);
        match (token.text, ahead(1), ahead(2)) {
            ("path", "=", _) if ahead(3) != ";" => path = text(2),
            ("include", "!", _) => files.extend(text(3).map(str::to_owned)),
            ("mod", name, "{") => opened = Some(path.take().unwrap_or(name)),
            ("mod", name, ";") if scopes.len() < 16 => {
                let inline: String = scopes.iter().flatten().map(|name| format!("{name}/")).collect();
                match path.take() {
                    Some(path) if inline.is_empty() => files.push(path.to_owned()),
                    Some(path) => files.push(format!("{below}{inline}{path}")),
                    None => files.extend([".rs", "/mod.rs"].map(|end| format!("{below}{inline}{name}{end}"))),
                }
            }
            ("{", ..) => scopes.push(opened.take()),
            ("}", ..) => drop(scopes.pop()),
            _ => {}
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_in_code_but_not_in_comments_or_strings() {
        let c = "#error don't\n#include \"a.h\" /*\n#include <b.h> */\nu8R\"x(\n#include <c>\")x\"\n # include <d/e>";
        assert!(directives(c).iter().filter_map(Directive::header).eq([("a.h", true), ("d/e", false)]));
        let rust = "/* /* */ mod a; */ fn f<'a>() { br#\"\"\\\"#; '\"'; }\npub mod b;";
        assert_eq!(rust_files(rust, "m/"), ["m/b.rs", "m/b/mod.rs"]);
    }

    #[test]
    fn a_rust_module_is_found_where_the_compiler_looks_for_it() {
        for (source, first) in [
            ("mod a { fn f() {} mod r#type; }", "m/a/type.rs"),
            ("#[path = \"../x.rs\"] pub mod a;", "../x.rs"),
            ("#[path = \"d\"] mod a { #[path = r\"x.rs\"] mod b; }", "m/d/x.rs"),
            ("fn f() { let path = \"x\"; } mod a;", "m/a.rs"),
            ("include!(\"x.rs\");", "x.rs"),
        ] {
            assert_eq!(rust_files(source, "m/")[0], first, "{source}");
        }
    }
}
