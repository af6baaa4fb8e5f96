//! Finds the modules that a Python source may import, and the names that a module defines.

use super::scanner::{CodeToken, Syntax, TokenKind, tokens};

/// The functions that import a module whose name is in a string.
const IMPORTERS: [&str; 4] = ["__import__", "import_module", "run_module", "spec_from_file_location"];

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Import<'a> {
    /// The number of dots that a relative import starts with.
    pub(crate) level: usize,
    /// The parts of the module's dotted name.
    pub(crate) module: Vec<&'a str>,
    /// The names that the source takes from the module. Each may be a module too.
    pub(crate) taken: Vec<&'a str>,
}

#[derive(Default)]
pub(crate) struct Imports<'a> {
    pub(crate) all: Vec<Import<'a>>,
    /// It computes the name of a module, so it may import any module next to it.
    pub(crate) has_computed_name: bool,
    /// The folders that it may add to `sys.path`, relative to its own.
    pub(crate) search_path: Vec<String>,
}

pub(crate) fn imports(source: &str) -> Imports<'_> {
    let (tokens, mut found) = (tokens(source, Syntax::Python), Imports::default());
    let attributes = |name: &str| {
        let uses = tokens.windows(3).filter(|it| (it[0].text, it[1].text) == (name, "."));
        uses.map(|it| it[2].text).collect()
    };
    let mut depth = 0;
    let statements = tokens.chunk_by(|token, next| {
        depth += i32::from(["(", "[", "{"].contains(&token.text));
        depth -= i32::from([")", "]", "}"].contains(&token.text));
        depth > 0 || !(next.starts_line || [";", ":"].contains(&token.text))
    });
    for statement in statements {
        match statement.iter().position(|token| token.text == "import") {
            Some(0) => {
                for name in statement[1..].split(|token| token.text == ",").take(100) {
                    let module: Vec<_> = words(name).take_while(|&word| word != "as").collect();
                    let taken = words(name).last().map(attributes).unwrap_or_default();
                    found.all.push(Import { level: 0, module, taken });
                }
            }
            Some(at) if statement[0].text == "from" => {
                let dots = statement[1..].iter().take_while(|token| token.text.starts_with('.'));
                let names = statement[at + 1..].split(|token| token.text == ",");
                found.all.push(Import {
                    level: dots.map(|token| token.text.len()).sum(),
                    module: words(&statement[1..at]).collect(),
                    taken: names.filter_map(|name| words(name).next()).collect(),
                });
            }
            _ if words(statement).any(|word| word == "__file__") => found.search_path.push(folder(statement)),
            _ if statement.windows(3).any(|it| [it[0].text, it[2].text] == ["sys", "path"]) => {
                found.search_path.push(folder(statement));
            }
            _ => {}
        }
    }
    let named = |name| Import { module: str::split(name, '.').collect(), ..Import::default() };
    for call in tokens.windows(4).filter(|it| IMPORTERS.contains(&it[0].text) && it[1].text == "(") {
        match call[2].content().filter(|name| call[3].text == ")" && !name.starts_with('.')) {
            Some(name) => found.all.push(named(name)),
            None => found.has_computed_name = true,
        }
    }
    if found.has_computed_name {
        found.all.extend(tokens.iter().filter_map(CodeToken::content).map(named));
    }
    // `from package import *` imports the modules that `__all__` lists.
    let listed = tokens.iter().skip_while(|token| token.text != "__all__").take_while(|it| it.text != "]");
    found.all.extend(listed.filter_map(CodeToken::content).map(|name| Import { level: 1, ..named(name) }));
    found
}

fn words<'a>(tokens: &[CodeToken<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text)
}

/// The folder that a statement such as `Path(__file__).parent.parent / "lib"` means.
fn folder(statement: &[CodeToken]) -> String {
    let by_index = statement.windows(3).filter(|it| it[0].text == "parents");
    let steps = words(statement).filter(|word| ["parent", "dirname"].contains(word)).count()
        + by_index
            .filter_map(|it| it[2].text.parse::<u8>().ok())
            .map(|it| usize::from(it) + 1)
            .sum::<usize>();
    let parts = statement.iter().filter_map(CodeToken::content).map(|part| format!("{part}/"));
    "../".repeat(steps.saturating_sub(1)) + &parts.collect::<String>()
}

/// Whether a module defines one of these names, outside its functions and classes.
pub(crate) fn defines_any(source: &str, names: &[String]) -> bool {
    tokens(source, Syntax::Python).windows(2).any(|pair| {
        let is_at_margin = pair[0].start == 0 || source[..pair[0].start].ends_with('\n');
        match (pair[0].text, pair[1].text) {
            ("def" | "class", name) | (name, "=") => is_at_margin && names.iter().any(|it| it == name),
            _ => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_in_every_kind_of_statement_but_not_in_comments_or_strings() {
        for (source, level, module, taken) in [
            ("\"\"\"\nimport a\n\"\"\"\nimport b.c as d # import h\nd.f()", 0, "b.c", "f"),
            ("x = 1; from ...e import (f as i,\n g)", 3, "e", "f g"),
            ("if x[1:]: from . import \\\n f", 1, "", "f"),
            ("try: import a\nexcept: pass", 0, "a", ""),
            ("__import__('a.b').f()", 0, "a.b", ""),
            ("__all__ = ['a']", 1, "a", ""),
        ] {
            let found = imports(source);
            let [import] = &found.all[..] else { panic!("{source}: {:?}", found.all) };
            assert_eq!(
                (import.level, &*import.module.join("."), &*import.taken.join(" ")),
                (level, module, taken)
            );
            assert!(!found.has_computed_name);
        }
    }
}
