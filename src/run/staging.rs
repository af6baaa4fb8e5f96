//! Collects the files that a compiler can see: the source, and the headers or modules that it names.
//! The compiler cannot read the user's other files, so a build depends only on these.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::language::{EXECUTABLE, Language};
use super::source::{Source, extension};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::syntax::imports::{Directive, directives, python_modules, rust_modules, up_to_last};
use crate::syntax::{Syntax, java};

const MAX_FILES: usize = 2000;
const HEADER_EXTENSIONS: [&str; 9] = ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc"];

/// Another contestant's file with one of these names must not replace Python's standard module.
const STANDARD_MODULES: &str = "array bisect cmath collections copy datetime decimal fractions functools heapq \
    io itertools json math numbers operator os queue random re statistics string sys threading time typing";

/// The files are in UTF-8 with LF line endings, and their names are relative.
pub(super) struct Staged {
    pub(super) files: BTreeMap<String, Blob>,
    pub(super) main: String,
    /// All files except `main`, with their names relative to it.
    pub(super) companions: Vec<(String, Blob)>,
    /// The files to pass to the compiler. `main` is the first.
    pub(super) sources: Vec<String>,
    /// The folder of `main`. It is deep enough that no `../` leaves the working folder.
    pub(super) root: String,
    pub(super) class: String,
    /// All the compiler flags.
    pub(super) flags: Vec<String>,
}

/// A file that a source names.
pub(super) struct Wanted {
    pub(super) name: String,
    /// Whether to search the folder of the file that names it, before the include path.
    pub(super) nearby: bool,
}

impl Wanted {
    pub(super) fn header(directive: &Directive) -> Option<Self> {
        let (name, is_quoted) = directive.header()?;
        Some(Self { name: name.to_owned(), nearby: is_quoted || name == "testlib.h" })
    }
}

pub(super) fn stage(source: &Source, language: &Language, include_path: &[PathBuf]) -> Result<Staged> {
    let mut files = BTreeMap::new();
    let mut unread = Vec::new();
    for (name, content) in &source.extra {
        let is_code =
            is_header(Path::new(name)) || extension(name).is_some_and(|it| language.has_extension(it));
        let content = if is_code { as_text(content, language)? } else { content.clone() };
        files.insert(normalize(name), content);
        unread.extend(is_code.then(|| (normalize(name), None)));
    }

    let is_executable = language.name == EXECUTABLE;
    let content = if is_executable { source.content.clone() } else { as_text(&source.content, language)? };
    let is_java = language.imports == Some(Syntax::Java);
    let outline = if is_java { Some(java::outline(&content.text()?)) } else { None };
    // A fixed name is safe on a command line, and lets equal sources share a build.
    let mut stem = outline.as_ref().map_or("main".to_owned(), |outline| outline.file_stem.clone());
    let suffix = match (language.imports, language.extensions.first()) {
        (Some(Syntax::Java), _) => ".java".to_owned(),
        (Some(Syntax::C), _) if language.has_extension("c") => ".c".to_owned(),
        (Some(Syntax::C), _) if !language.precompile.is_empty() => ".cpp".to_owned(),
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
            let beside = normalize(&format!("{name}/../{}", wanted.name));
            let mut places = vec![];
            if wanted.nearby {
                places.push((beside, folder.as_ref(), false));
                places.push((normalize(&wanted.name), source.folder.as_ref(), false));
            }
            places.extend(include_path.iter().map(|folder| (normalize(&wanted.name), Some(folder), true)));
            for (staged_name, folder, is_library) in places {
                if files.contains_key(&staged_name) {
                    named.insert(staged_name);
                    break;
                }
                let path = folder.map(|folder| folder.join(&wanted.name));
                let is_library = is_library && !wanted.name.contains("..");
                if let Some(path) =
                    path.filter(|path| may_be_included(path, imports, is_library) && is_allowed(path))
                {
                    files.insert(staged_name.clone(), as_text(&Blob::file(&path)?, language)?);
                    unread.push((staged_name, path.parent().map(Path::to_owned)));
                    break;
                }
            }
            if files.len() > MAX_FILES {
                return Err(Error::tool(format!("the program needs more than {MAX_FILES} files"))
                    .in_file(&source.name));
            }
        }
    }

    let depth = files.keys().map(|name| name.matches("../").count()).max().unwrap_or(0);
    let root = format!("src{}", "/_".repeat(depth));
    let place = |name: &String| normalize(&format!("{root}/{name}"));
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
    if language.imports == Some(Syntax::Python) {
        // The text is UTF-8 now, so an encoding declared in its first two lines is removed.
        let declares = |line: &str| line.trim_start().starts_with('#') && line.contains("coding");
        let lines = text.split_inclusive('\n').enumerate();
        text = lines.map(|(at, line)| if at < 2 && declares(line) { "#\n" } else { line }).collect();
    }
    Ok(Blob::new(text.into_bytes()))
}

/// A relative name without `.`, and with `..` only at its start.
pub(super) fn normalize(name: &str) -> String {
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

/// This checks the target of a link, so that a link with a header's name cannot expose an answer.
fn may_be_included(path: &Path, imports: Syntax, is_library: bool) -> bool {
    path.canonicalize().is_ok_and(|real| {
        real.is_file()
            && match imports {
                Syntax::C => is_header(&real) || (is_library && real.extension().is_none()),
                _ => real.extension() == path.extension(),
            }
    })
}

/// This may return files that are not needed, such as a header inside `#if 0`.
fn wanted_by(text: &str, imports: Syntax, name: &str, is_main: bool) -> Vec<Wanted> {
    let nearby = |name| Wanted { name, nearby: true };
    match imports {
        Syntax::C => directives(up_to_last("include", text)).iter().filter_map(Wanted::header).collect(),
        Syntax::Python => {
            let is_standard = |top: &&str| STANDARD_MODULES.split_whitespace().any(|module| module == *top);
            let modules = python_modules(text);
            let own = modules.iter().filter(|parts| !parts.first().is_some_and(is_standard));
            let paths = own.flat_map(|parts| (1..=parts.len()).map(|count| parts[..count].join("/")));
            paths.flat_map(|path| [format!("{path}.py"), format!("{path}/__init__.py")]).map(nearby).collect()
        }
        Syntax::Rust => {
            let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
            let below = if is_main || stem == "mod" { String::new() } else { format!("{stem}/") };
            let files = |module| [format!("{below}{module}.rs"), format!("{below}{module}/mod.rs")];
            rust_modules(text).into_iter().flat_map(files).map(nearby).collect()
        }
        Syntax::Java => vec![],
    }
}
