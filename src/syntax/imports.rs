//! Finds the headers and modules that a source names.

use std::ops::Range;
use std::path::Path;

use super::scanner::{CodeToken, Syntax, TokenKind, end_of, end_of_line, tokens};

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
        (self.name == "include" && Path::new(path).is_relative())
            .then(|| (path, self.argument.starts_with('"')))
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

/// The names in `mod NAME;` items.
pub(crate) fn rust_modules(source: &str) -> Vec<&str> {
    let tokens = tokens(up_to_last("mod", source), Syntax::Rust);
    let items = tokens
        .windows(3)
        .filter(|item| (item[0].text, item[1].kind, item[2].text) == ("mod", TokenKind::Word, ";"));
    items.map(|item| item[1].text).collect()
}

/// The dotted names that `import` and `from` statements may load, each split into its parts.
pub(crate) fn python_modules(source: &str) -> Vec<Vec<&str>> {
    let (tokens, mut modules) = (tokens(up_to_last("import", source), Syntax::Python), Vec::new());
    for statement in tokens.chunk_by(|token, next| token.text != ";" && !next.starts_line) {
        let (package, names) = match statement.iter().position(|token| token.text == "import") {
            Some(0) => (&[][..], &statement[1..]),
            Some(at) if statement[0].text == "from" => (&statement[1..at], &statement[at + 1..]),
            _ => continue,
        };
        for name in names.split(|token| token.text == ",") {
            let parts = package.iter().chain(name.iter().take_while(|token| token.text != "as"));
            modules
                .push(parts.filter(|token| token.kind == TokenKind::Word).map(|token| token.text).collect());
        }
    }
    modules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_in_code_but_not_in_comments_or_strings() {
        let c = "#error don't\n#include \"a.h\" /*\n#include <b.h> */\nu8R\"x(\n#include <c>\")x\"\n # include <d/e>";
        assert!(directives(c).iter().filter_map(Directive::header).eq([("a.h", true), ("d/e", false)]));
        let rust = "/* /* */ mod a; */ fn f<'a>() { br#\"\"\\\"#; '\"'; }\npub mod b;";
        assert_eq!(rust_modules(rust), ["b"]);
        let python = "'''\nimport a\n'''\nimport b.c as d; from .e import (f, g) # import h";
        assert_eq!(python_modules(python), [["b", "c"], ["e", "f"], ["e", "g"]]);
    }
}
