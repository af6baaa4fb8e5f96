//! Imports point one way: down the table of modules in docs/architecture.md, and never in a circle.
//!
//! A file may use what its parent module defines, and a parent may use its children. Any other
//! import, also one through a re-export, counts as an import between two siblings: the two modules
//! that contain those files and have the same parent. Unit tests may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The path of a module or an item, without `crate`.
type Name = Vec<String>;

/// For each module, the paths that its code mentions, as they are written.
struct Modules(BTreeMap<Name, Vec<Name>>);

impl Modules {
    fn of_the_library() -> Self {
        let (root, mut modules) = (Path::new(env!("CARGO_MANIFEST_DIR")), Self(BTreeMap::new()));
        modules.read(&root.join("src"), &[]);
        for name in ["checkers", "generators"] {
            modules.read(&root.join(name), &[name.to_owned()]);
        }
        modules
    }

    fn read(&mut self, folder: &Path, module: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let is_parent = ["mod", "lib"].contains(&&*stem);
            let child = [module, std::slice::from_ref(&stem)].concat();
            match path.extension() {
                _ if ["tests", "bin", "main"].contains(&&*stem) => {}
                None if path.is_dir() => self.read(&path, &child),
                Some(extension) if extension == "rs" => {
                    let paths = paths_in(&fs::read_to_string(&path).unwrap());
                    self.0.insert(if is_parent { module.to_vec() } else { child }, paths);
                }
                _ => {}
            }
        }
    }

    /// The module that defines what `path` names inside `from`; `None` if it is outside the library.
    fn resolve(&self, from: &Name, path: &[String]) -> Option<Name> {
        let (first, rest) = path.split_first()?;
        let next = match first.as_str() {
            "crate" => Vec::new(),
            "self" => from.clone(),
            "super" => from[..from.len() - 1].to_vec(),
            _ => Some([from, &path[..1]].concat()).filter(|child| self.0.contains_key(child))?,
        };
        let exported = || {
            let imports =
                self.0[&next].iter().filter(|import| import.last() == rest.first() && *import != path);
            imports.filter_map(|import| self.resolve(&next, import)).next()
        };
        self.resolve(&next, rest).or_else(exported).or_else(|| Some(next.clone()))
    }

    /// Each pair of siblings of which the first imports the second, with an example.
    fn imports(&self) -> BTreeMap<(Name, Name), String> {
        let mut imports = BTreeMap::new();
        for (from, paths) in &self.0 {
            for (path, to) in paths.iter().filter_map(|path| Some((path, self.resolve(from, path)?))) {
                if let Some(depth) = from.iter().zip(&to).position(|(a, b)| a != b) {
                    let example = format!("{} uses {}", from.join("/"), path.join("::"));
                    imports.insert((from[..=depth].to_vec(), to[..=depth].to_vec()), example);
                }
            }
        }
        imports
    }

    /// The imports that are part of a circle.
    fn circles(&self) -> Vec<String> {
        let imports = self.imports();
        let leads_back = |(start, next): &(Name, Name)| {
            let (mut reached, mut open) = (BTreeSet::new(), vec![next]);
            while let Some(module) = open.pop() {
                open.extend(
                    imports.keys().filter(|(from, to)| from == module && reached.insert(to)).map(|it| &it.1),
                );
            }
            reached.contains(start)
        };
        imports.iter().filter(|(pair, _)| leads_back(pair)).map(|(_, example)| example.clone()).collect()
    }
}

/// Every path of two or more parts in a source, with `a::{b, c}` expanded.
fn paths_in(source: &str) -> Vec<Name> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let (mut paths, mut path, mut prefixes) = (Vec::new(), Name::new(), Vec::<Name>::new());
    let mut rest = code.as_str();
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(first.len_utf8()));
        rest = after;
        if word > 0 {
            path.push(token.to_owned());
            if let Some(after) = rest.strip_prefix("::{") {
                prefixes.push(std::mem::take(&mut path));
                rest = after;
            } else if let Some(after) = rest.strip_prefix("::") {
                rest = after;
            }
        } else {
            let whole = [prefixes.concat(), path.clone()].concat();
            paths.extend((!path.is_empty() && whole.len() > 1).then_some(whole));
            path.clear();
            if token == "}" {
                prefixes.pop();
            }
        }
    }
    paths
}

#[test]
fn imports_follow_the_order_in_the_manual() {
    let page = include_str!("../docs/architecture.md");
    let rows =
        page.lines().skip_while(|line| !line.starts_with("| Module |")).take_while(|line| !line.is_empty());
    let names = |row: &'static str| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
    let layers: BTreeMap<&str, usize> =
        rows.enumerate().flat_map(|(layer, row)| names(row).map(move |name| (name, layer))).collect();
    let modules = Modules::of_the_library();
    for module in modules.0.keys().filter(|module| module.len() == 1) {
        assert!(layers.contains_key(&*module[0]), "docs/architecture.md does not list `{}`", module[0]);
    }
    let mut upwards = modules.imports();
    upwards.retain(|(from, to), _| from.len() == 1 && layers[&*to[0]] < layers[&*from[0]]);
    assert!(upwards.is_empty(), "these imports point up: {:#?}", upwards.values());
}

#[test]
fn imports_form_no_circle() {
    let circles = Modules::of_the_library().circles();
    assert!(circles.is_empty(), "these imports form a circle: {circles:#?}");
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let circles = |second: &str| {
        let sources = [
            (vec![], ""),
            (vec!["top"], "pub(crate) use first::{First, inner::Inner};\npub(crate) struct Shared;"),
            (vec!["top", "first"], "fn first() { crate::top::second::call() }"),
            (vec!["top", "second"], second),
        ];
        let module =
            |(name, code): (Vec<&str>, &str)| (name.into_iter().map(String::from).collect(), paths_in(code));
        Modules(sources.into_iter().map(module).collect()).circles().len()
    };
    assert_eq!(circles("use super::Shared;\n// use super::First;\n"), 0);
    assert_eq!(circles("use super::{Shared, First};"), 2);
}
