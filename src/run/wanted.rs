//! The files that a source may need, by the rules of its language. Some of them may not be needed, such
//! as a header inside `#if 0`, and most of them do not exist.

use std::fs;
use std::path::Path;

use crate::syntax::imports::{Directive, directives, possible_headers, rust_files, up_to_last};
use crate::syntax::{Syntax, java, python};

/// A file with one of these names is often the solution of another problem, such as `queue.py`.
const STANDARD_MODULES: &str = "abc array ast atexit binascii bisect builtins calendar cmath code codecs \
    collections contextlib copy csv ctypes dataclasses datetime decimal difflib enum fileinput fractions \
    functools gc graphlib hashlib heapq importlib inspect io itertools json keyword locale logging math mmap \
    numbers numpy operator os pathlib pickle platform pprint queue random re resource select signal statistics \
    string struct sys textwrap threading time timeit token traceback types typing unicodedata warnings";

/// Where the search for a file starts. It continues at the places that follow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Start {
    /// The folder of the file that names it.
    Beside,
    /// The folder of the main source.
    Root,
    IncludePath,
}

pub(super) struct Wanted {
    pub(super) name: String,
    pub(super) start: Start,
    /// It has the name of a standard module, and replaces that only if it defines one of these names.
    pub(super) must_define: Option<Vec<String>>,
}

impl Wanted {
    fn new(name: impl Into<String>, start: Start) -> Self {
        Self { name: name.into(), start, must_define: None }
    }

    pub(super) fn header(directive: &Directive) -> Option<Self> {
        let (name, is_quoted) = directive.header()?;
        Some(Self::new(
            name,
            if is_quoted || name == "testlib.h" { Start::Beside } else { Start::IncludePath },
        ))
    }
}

/// Reads the files of one program, starting with its main source.
pub(super) struct Reader {
    syntax: Syntax,
    /// Where the search for a module starts, relative to the main source.
    roots: Vec<String>,
}

impl Reader {
    /// `depth` is the number of parts in the name of the main source's package.
    pub(super) fn new(syntax: Syntax, depth: usize) -> Self {
        Self { syntax, roots: vec!["../".repeat(depth)] }
    }

    /// `name` is relative to the main source, and `folder` is where the file is on the disk.
    pub(super) fn wanted_by(&mut self, text: &str, name: &str, folder: Option<&Path>) -> Vec<Wanted> {
        let beside = |name| Wanted::new(name, Start::Beside);
        match self.syntax {
            Syntax::C => {
                let start = [up_to_last("include", text), up_to_last("import", text)];
                let directives = directives(start.into_iter().max_by_key(|it| it.len()).unwrap_or(text));
                let uses_macro = directives.iter().any(|it| it.is_include() && it.header().is_none());
                let possible = possible_headers(if uses_macro { text } else { "" }).map(str::to_owned);
                directives.iter().filter_map(Wanted::header).chain(possible.map(beside)).collect()
            }
            Syntax::Python => self.python(text, name, folder),
            Syntax::Rust => {
                // Only a file that `mod NAME;` finds as NAME.rs has its modules in a folder of its own.
                let own = format!("{}/", Path::new(name).file_stem().unwrap_or_default().display());
                [rust_files(text, ""), rust_files(text, &own)].concat().into_iter().map(beside).collect()
            }
            Syntax::Java => {
                let files = java::possible_files(text).into_iter();
                files.map(|file| Wanted::new(format!("{}{file}", self.roots[0]), Start::Root)).collect()
            }
        }
    }

    fn python(&mut self, text: &str, name: &str, folder: Option<&Path>) -> Vec<Wanted> {
        let (imports, mut wanted) = (python::imports(text), Vec::new());
        let is_standard = |name: &str| STANDARD_MODULES.split_whitespace().any(|module| module == name);
        let added = imports.search_path.iter().map(|path| format!("{name}/../{path}"));
        self.roots.extend(added.take(16usize.saturating_sub(self.roots.len())));
        for import in &imports.all {
            let (start, roots) = match import.level {
                0 => (Start::Root, &self.roots),
                level => (Start::Beside, &vec!["../".repeat(level - 1)]),
            };
            let packages = (0..=import.module.len().min(16)).map(|count| import.module[..count].to_vec());
            let inner = import.taken.iter().map(|&taken| [&import.module[..], &[taken]].concat());
            let must_define = (start == Start::Root
                && import.module.first().is_some_and(|it| is_standard(it)))
            .then(|| import.taken.iter().map(|&it| it.to_owned()).collect());
            for parts in packages.chain(inner).filter(|parts| !parts.is_empty() || start == Start::Beside) {
                let path = if parts.is_empty() { ".".to_owned() } else { parts.join("/") };
                let files = roots
                    .iter()
                    .flat_map(|root| [".py", "/__init__.py"].map(|it| format!("{root}{path}{it}")));
                wanted.extend(files.map(|name| Wanted { name, start, must_define: must_define.clone() }));
            }
        }
        let siblings = folder.filter(|_| imports.has_computed_name).and_then(|it| fs::read_dir(it).ok());
        let siblings =
            siblings.into_iter().flatten().filter_map(|it| it.ok()?.file_name().into_string().ok());
        let modules = siblings.filter(|file| file.strip_suffix(".py").is_some_and(|stem| !is_standard(stem)));
        wanted.extend(modules.map(|file| Wanted::new(file, Start::Beside)));
        wanted
    }
}
