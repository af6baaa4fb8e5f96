//! Gathers the files that a compiler gets to see: the source, and the headers or modules that it
//! names. Nothing else of the user's is readable to it, so these files are all that a build rests on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::java;
use super::language::{EXECUTABLE, Imports, Language};
use super::source::{Source, extension};
use crate::error::{Error, Result};
use crate::files::Blob;

const MAX_FILES: usize = 2000;
const HEADER_EXTENSIONS: [&str; 9] = ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc"];

/// A classmate's file of one of these names must not take the place of Python's own module.
const STANDARD_MODULES: &str = "array bisect cmath collections copy datetime decimal fractions functools heapq \
    io itertools json math numbers operator os queue random re statistics string sys threading time typing";

/// Files by their relative names, as UTF-8 with LF.
pub(super) struct Staged {
    pub(super) files: BTreeMap<String, Blob>,
    pub(super) main: String,
    /// All but `main`, by their names relative to it.
    pub(super) companions: Vec<(String, Blob)>,
    /// The files to name to the compiler, `main` first.
    pub(super) sources: Vec<String>,
    /// The folder of `main`. It lies deep enough for every `../` to stay inside.
    pub(super) root: String,
    pub(super) class: String,
    /// All of the compiler's.
    pub(super) flags: Vec<String>,
}

/// A file that a source names.
pub(super) struct Wanted {
    pub(super) name: String,
    /// Whether to look beside the file that names it, before the include path.
    pub(super) nearby: bool,
}

pub(super) fn stage(source: &Source, language: &Language, include_path: &[PathBuf]) -> Result<Staged> {
    let mut files = BTreeMap::new();
    let mut unread = Vec::new();
    for (name, content) in &source.extra {
        let is_code =
            is_header(Path::new(name)) || extension(name).is_some_and(|it| language.has_extension(it));
        let content = if is_code { as_text(content, language)? } else { content.clone() };
        files.insert(normal(name), content);
        unread.extend(is_code.then(|| (normal(name), None)));
    }

    let is_ready = language.name == EXECUTABLE;
    let content = if is_ready { source.content.clone() } else { as_text(&source.content, language)? };
    let is_java = language.imports == Some(Imports::Java);
    let outline = if is_java { Some(java::outline(&content.text()?)) } else { None };
    // A fixed name is safe on a command line, and lets equal sources share a build.
    let mut stem = outline.as_ref().map_or("main".to_owned(), |outline| outline.file_stem.clone());
    let suffix = match (language.imports, language.extensions.first()) {
        (Some(Imports::Java), _) => ".java".to_owned(),
        (Some(Imports::C), _) if language.has_extension("c") => ".c".to_owned(),
        (Some(Imports::C), _) if !language.precompile.is_empty() => ".cpp".to_owned(),
        (_, Some(own)) => format!(".{}", own.trim_start_matches('.')),
        (_, None) => extension(&source.name).map(|own| format!(".{own}")).unwrap_or_default(),
    };
    while files.contains_key(&format!("{stem}{suffix}")) {
        stem.push('_');
    }
    let main = format!("{stem}{suffix}");
    let is_source = |name: &&String| extension(name).is_some_and(|it| language.has_extension(it));
    let others: Vec<String> = files.keys().filter(is_source).cloned().collect();
    files.insert(main.clone(), content);
    unread.push((main.clone(), source.folder.clone()));

    let users = include_path.iter().filter_map(|folder| folder.canonicalize().ok());
    let allowed: Option<Vec<PathBuf>> =
        source.package.clone().map(|package| users.chain([package]).collect());
    let is_allowed = |path: &PathBuf| {
        allowed.as_ref().is_none_or(|allowed| {
            path.canonicalize().is_ok_and(|real| allowed.iter().any(|folder| real.starts_with(folder)))
        })
    };
    let include_path = [&source.include_path, include_path].concat();
    let mut named = BTreeSet::new();
    while let (Some(imports), Some((name, folder))) = (language.imports, unread.pop()) {
        for wanted in wanted_by(&files[&name].text()?, imports, &name, name == main) {
            let beside = normal(&format!("{name}/../{}", wanted.name));
            let mut places = vec![];
            if wanted.nearby {
                places.push((beside, folder.as_ref(), false));
                places.push((normal(&wanted.name), source.folder.as_ref(), false));
            }
            places.extend(include_path.iter().map(|folder| (normal(&wanted.name), Some(folder), true)));
            for (staged_name, folder, is_library) in places {
                if files.contains_key(&staged_name) {
                    named.insert(staged_name);
                    break;
                }
                let path = folder.map(|folder| folder.join(&wanted.name));
                let is_library = is_library && !wanted.name.contains("..");
                if let Some(path) =
                    path.filter(|path| may_be_seen(path, imports, is_library) && is_allowed(path))
                {
                    files.insert(staged_name.clone(), as_text(&Blob::file(&path)?, language)?);
                    unread.push((staged_name, path.parent().map(Path::to_owned)));
                    break;
                }
            }
            if files.len() > MAX_FILES {
                return Err(
                    Error::tool(format!("it needs more than {MAX_FILES} files")).in_file(&source.name)
                );
            }
        }
    }

    let depth = files.keys().map(|name| name.matches("../").count()).max().unwrap_or(0);
    let root = format!("src{}", "/_".repeat(depth));
    let place = |name: &String| normal(&format!("{root}/{name}"));
    let sources = [&main].into_iter().chain(others.iter().filter(|name| !named.contains(*name)));
    Ok(Staged {
        sources: sources.map(place).collect(),
        main: place(&main),
        companions: files.clone().into_iter().filter(|(name, _)| *name != main).collect(),
        files: files.iter().map(|(name, content)| (place(name), content.clone())).collect(),
        class: outline.map(|outline| outline.main_class).unwrap_or_default(),
        flags: [&language.flags[..], &source.flags].concat(),
        root,
    })
}

fn as_text(content: &Blob, language: &Language) -> Result<Blob> {
    let mut text = content.text()?;
    text.truncate(text.trim_end_matches('\x1a').len());
    if language.imports == Some(Imports::Python) {
        // The text is UTF-8 now, whatever its first two lines declare.
        let declares = |line: &str| line.trim_start().starts_with('#') && line.contains("coding");
        let lines = text.split_inclusive('\n').enumerate();
        text = lines.map(|(at, line)| if at < 2 && declares(line) { "#\n" } else { line }).collect();
    }
    Ok(Blob::new(text.into_bytes()))
}

/// A relative name without `.`, and with `..` only at its start.
pub(super) fn normal(name: &str) -> String {
    let mut parts = Vec::new();
    for part in name.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|own| HEADER_EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Judged by where links lead, so that a link named as a header does not open an answer.
fn may_be_seen(path: &Path, imports: Imports, is_library: bool) -> bool {
    path.canonicalize().is_ok_and(|real| {
        real.is_file()
            && match imports {
                Imports::C => is_header(&real) || (is_library && real.extension().is_none()),
                _ => real.extension() == path.extension(),
            }
    })
}

/// Errs on the side of too many: a name in a comment costs only a look.
fn wanted_by(text: &str, imports: Imports, name: &str, is_main: bool) -> Vec<Wanted> {
    let lines = text.lines().map(str::trim_start);
    let nearby = |name| Wanted { name, nearby: true };
    match imports {
        Imports::C => lines.filter_map(included).collect(),
        Imports::Python => lines.flat_map(python_modules).map(nearby).collect(),
        Imports::Rust => {
            let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
            let below = if is_main || stem == "mod" { String::new() } else { format!("{stem}/") };
            let files = |module| [format!("{below}{module}.rs"), format!("{below}{module}/mod.rs")];
            lines.filter_map(rust_module).flat_map(files).map(nearby).collect()
        }
        Imports::Java => vec![],
    }
}

pub(super) fn included(line: &str) -> Option<Wanted> {
    let rest = line.strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let (name, _) = rest.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
    let nearby = rest.starts_with('"') || name == "testlib.h";
    Path::new(name).is_relative().then(|| Wanted { name: name.to_owned(), nearby })
}

fn is_identifier(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|character| character.is_alphanumeric() || character == '_')
}

fn rust_module(line: &str) -> Option<&str> {
    let mut words = line.split_once(';')?.0.split_whitespace().rev();
    words.next().filter(|module| is_identifier(module) && words.next() == Some("mod"))
}

/// The files that the `import` and `from` statements of a line may load.
fn python_modules(line: &str) -> Vec<String> {
    let mut files = Vec::new();
    for statement in line.split(';').map(str::trim) {
        let (package, names) = match statement.split_once(' ') {
            Some(("import", names)) => ("", names),
            Some(("from", rest)) => rest.split_once(" import ").unwrap_or_default(),
            _ => continue,
        };
        for name in names.split(',').filter_map(|name| name.trim_matches(['(', ')', ' ']).split(' ').next()) {
            let mut path = String::new();
            for part in package.trim().split('.').chain(name.split('.')).filter(|part| is_identifier(part)) {
                if path.is_empty() && STANDARD_MODULES.split_whitespace().any(|module| module == part) {
                    break;
                }
                files.extend([format!("{path}{part}.py"), format!("{path}{part}/__init__.py")]);
                path = format!("{path}{part}/");
            }
        }
    }
    files
}
