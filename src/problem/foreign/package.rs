//! Gives a reader the files of a package. It never reads outside the package, and converts line ends to LF.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;

use crate::check::{Protocol, Standard};
use crate::error::{Error, Result};
use crate::files::{Blob, Folder, Keeper, inner_name, is_shared_header};
use crate::problem::{
    Checker, DEFAULT_LIMITS, Defaults, GeneratorKind, Group, JuryProgram, Overrides, Problem, Recipe,
    Registry, Statement, Submission, find_group, program,
};
use crate::run::{Limits, Source};
use crate::text::{natural_order, show_size, show_time};

/// The limits of a package that has none. They are high, so that no correct solution is rejected.
pub(super) const LARGE_TIME: Duration = Duration::from_secs(10);
pub(super) const LARGE_MEMORY: u64 = 2 << 30;

#[derive(Clone)]
pub(crate) struct Package<'a> {
    name: &'a str,
    pub(super) address: &'a str,
    pub(super) folder: Folder,
    /// The problem that is wanted, if the package is a contest.
    pub(super) part: Option<&'a str>,
    pub(super) registry: Registry,
    pub(super) overrides: &'a Overrides,
    /// Those of the contest that lists the package.
    pub(super) defaults: Defaults,
    /// The folder, with all links followed.
    root: PathBuf,
    names: IndexSet<String>,
    /// The files that are not in the folder, such as those of an archive in it.
    added: HashMap<String, Blob>,
    notes: Rc<Notes>,
}

/// What is collected while a package is read.
#[derive(Default)]
struct Notes {
    warnings: RefCell<IndexSet<String>>,
    opened: RefCell<HashSet<String>>,
    converted: Keeper,
}

impl<'a> Package<'a> {
    pub(crate) fn new(
        name: &'a str,
        address: &'a str,
        folder: Folder,
        registry: Registry,
        overrides: &'a Overrides,
    ) -> Result<Self> {
        let path = folder.path().ok_or_else(|| Error::tool("a package must be on disk"))?;
        let root = path.canonicalize().map_err(Error::io("read", path))?;
        let names = folder.list("")?.into_iter().collect();
        let (part, defaults, added, notes) = Default::default();
        Ok(Self { name, address, folder, part, registry, overrides, defaults, root, names, added, notes })
    }

    pub(crate) fn with_part(self, part: Option<&'a str>) -> Self {
        Self { part, ..self }
    }

    pub(crate) fn with_defaults(self, defaults: &Defaults) -> Self {
        Self { defaults: defaults.clone(), ..self }
    }

    /// The package in one of its folders.
    pub(super) fn inner(&self, folder: &str) -> Result<Self> {
        let (name, folder) = (self.part.unwrap_or(self.name), self.folder.inner(folder));
        let inner = Self::new(name, self.address, folder, self.registry, self.overrides)?;
        if !inner.root.starts_with(&self.root) {
            return Err(Error::problem(format!(
                "the link {} points outside {}",
                inner.folder.shown(""),
                self.address
            )));
        }
        Ok(Self { notes: Rc::clone(&self.notes), ..inner.with_defaults(&self.defaults) })
    }

    /// The same package with other files in place of those that are not `kept`.
    pub(super) fn with_files(&self, kept: impl Fn(&str) -> bool, files: Vec<(String, Blob)>) -> Self {
        let mut package = self.clone();
        package.names.retain(|name| kept(name));
        for (name, content) in files {
            if package.names.insert(name.clone()) {
                package.added.insert(name, content);
            }
        }
        package.names.sort_by(|a, b| natural_order(a, b));
        package
    }

    /// Whether a reader has opened this file.
    pub(super) fn was_opened(&self, name: &str) -> bool {
        self.notes.opened.borrow().contains(name)
    }

    /// Makes a file count as unread again, because it turned out to be in another format.
    pub(super) fn forget(&self, name: &str) {
        self.notes.opened.borrow_mut().remove(name);
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        self.notes.warnings.borrow().iter().cloned().collect()
    }

    /// Every file, in natural order.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(String::as_str)
    }

    pub(super) fn under<'s>(&'s self, folder: &str) -> impl Iterator<Item = &'s str> + use<'s, 'a> {
        let start = format!("{folder}/");
        self.names().filter(move |name| name.starts_with(&start))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        inner_name(name).is_some_and(|name| self.names.contains(&name))
    }

    /// Normalizes a path from the package's settings. It fails unless the path is a file inside the package.
    pub(super) fn find(&self, path: &str) -> Result<String> {
        let outside = |what: String| Error::problem(format!("{what} points outside {}", self.address));
        let name = inner_name(path).ok_or_else(|| outside(format!("the path `{path}`")))?;
        match self.root.join(&name).canonicalize() {
            _ if self.added.contains_key(&name) => Ok(name),
            Ok(real) if !real.starts_with(&self.root) && !is_shared_header(&self.root.join(&name), &real) => {
                Err(outside(format!("the link `{name}`"))
                    .help("if you trust it, replace it with a copy, as `cp -rL` does"))
            }
            Ok(real) if real.is_file() => Ok(name),
            _ => Err(Error::problem(format!("there is no file {}", self.folder.shown(&name)))),
        }
    }

    pub(super) fn file(&self, path: &str) -> Result<Blob> {
        let name = self.find(path)?;
        self.notes.opened.borrow_mut().insert(name.clone());
        let on_disk = || Blob::file(self.folder.path().unwrap_or(&self.root).join(&name));
        self.added.get(&name).cloned().map_or_else(on_disk, Ok)
    }

    /// A file with its own name, without the folders.
    pub(super) fn named_file(&self, path: &str) -> Result<(String, Blob)> {
        Ok((path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned(), self.file(path)?))
    }

    /// A file that the judge puts beside a solution without compiling it.
    pub(super) fn supplied_file(&self, name: String, path: &str) -> Result<(String, Blob)> {
        if [".c", ".cc", ".cpp"].iter().any(|extension| name.ends_with(extension)) {
            return Err(self
                .unsupported(format!("solutions get the source {name}, which is not compiled with them"))
                .help("give it the extension .h"));
        }
        Ok((name, self.file(path)?))
    }

    /// The files in a folder, with their names within it.
    pub(super) fn files_in(&self, folder: &str) -> Result<Vec<(String, Blob)>> {
        self.under(folder).map(|path| Ok((path[folder.len() + 1..].to_owned(), self.file(path)?))).collect()
    }

    /// The source file that has this path without its extension.
    pub(super) fn source_called(&self, stem: &str) -> Option<&str> {
        let is_called = |name: &&str| name.rsplit_once('.').is_some_and(|(own, _)| own == stem);
        // C++ comes first, because it is the language that is most often installed.
        self.names()
            .filter(is_called)
            .filter(|name| program::is_source(name))
            .min_by_key(|it| !it.ends_with(".cpp"))
    }

    pub(super) fn text(&self, path: &str) -> Result<String> {
        self.file(path)?.text()
    }

    /// An input or an answer. CRLF, a byte-order mark and UTF-16 are converted, because a solution or a
    /// strict validator could fail on them. Any other file is not changed.
    pub(super) fn data(&self, path: &str) -> Result<Blob> {
        let content = self.file(path)?;
        Ok(content.normalized()?.map_or(content, |plain| plain.kept_by(&self.notes.converted)))
    }

    /// A program: a file, or a folder of them.
    pub(super) fn source(&self, path: &str) -> Result<Source> {
        let name = inner_name(path).unwrap_or_else(|| path.to_owned());
        let is_file = self.under(&name).next().is_none();
        for file in self.under(&name).chain(is_file.then_some(name.as_str())) {
            self.find(file)?;
        }
        let shown = self.folder.shown(&name);
        let script = Some(format!("{name}/run")).filter(|script| self.has(script));
        let source = program::read(&self.folder, script.as_ref().unwrap_or(&name))?;
        let source = Source { package: Some(self.root.clone()), ..source };
        if self.has(&format!("{name}/build")) && !source.is_script {
            self.warn(format!("{shown} is compiled in the usual way, and not by its `build` script"));
        }
        Ok(source)
    }

    pub(super) fn jury_program(&self, path: &str, protocol: Protocol) -> Result<JuryProgram> {
        Ok(JuryProgram::new(self.source(path)?, protocol, Vec::new()))
    }

    /// The recipe of one test, whose generator is `source`. `path` is where that program is.
    pub(super) fn recipe<'w>(
        &self,
        path: &str,
        source: Source,
        arguments: impl Iterator<Item = &'w str>,
    ) -> Arc<Recipe> {
        let words = [path.to_owned()].into_iter().chain(arguments.map(str::to_owned));
        Arc::new(Recipe::of(words.collect(), GeneratorKind::Program(source)))
    }

    /// Adds the sources that have one of these paths without their extensions, as accepted solutions.
    pub(super) fn add_solutions(&self, problem: &mut Problem, stems: &[&str]) {
        let is_solution = |name: &&str| name.rsplit_once('.').is_some_and(|(stem, _)| stems.contains(&stem));
        for name in self.names().filter(is_solution).filter(|name| program::is_source(name)) {
            problem.submissions.extend(
                self.or_warn(name, self.source(name)).map(|source| Submission::accepted(name, source)),
            );
        }
        problem.choose_reference();
    }

    /// A checker that a judge keeps compiled. Its source is used if there is one, because that runs anywhere.
    pub(super) fn compiled_checker(&self, path: &str, protocol: Protocol) -> Result<JuryProgram> {
        let path = &inner_name(path).unwrap_or_else(|| path.to_owned());
        let source = self.source_called(path.strip_suffix(".exe").unwrap_or(path));
        let program = self.jury_program(source.unwrap_or(path), protocol)?;
        if program::is_source(&program.source.name) || program.source.is_executable() {
            return Ok(program);
        }
        Err(self
            .unsupported(format!("its checker {path} is not a program for this system"))
            .help("put its source beside it, under the same name"))
    }

    /// The standard checker for a judge that compares lines and ignores only the spaces at their ends.
    pub(super) fn trimmed_lines(&self, judge: &str) -> Arc<dyn Checker> {
        self.warn(format!("the checker is `lines`; unlike {judge}, it ignores spacing within a line"));
        Arc::new(Standard::Lines)
    }

    /// The package's checker, which is not read at all if the user gives another one.
    pub(super) fn checker(
        &self,
        read: impl FnOnce() -> Result<Arc<dyn Checker>>,
    ) -> Result<Arc<dyn Checker>> {
        match self.overrides.checker {
            Some(_) => Ok(Arc::new(Standard::Tokens)),
            None => read().map_err(|error| match error.remedy() {
                Some(_) => error,
                None => error.help("give a checker with --checker"),
            }),
        }
    }

    /// Turns an error into a warning, for a part that judging does not need.
    pub(super) fn or_warn<T>(&self, what: &str, read: Result<T>) -> Option<T> {
        read.inspect_err(|error| self.warn(format!("{what} is skipped: {}", error.headline()))).ok()
    }

    pub(super) fn statement(&self, language: &str, path: &str) -> Option<Statement> {
        let text = self.or_warn("a statement", self.file(path))?;
        Some(Statement { language: language.to_owned(), text, file: path.to_owned() })
    }

    pub(super) fn warn(&self, warning: String) {
        self.notes.warnings.borrow_mut().insert(warning);
    }

    /// The error for a test that lacks its input or its answer.
    pub(super) fn lacks(&self, file: &str, missing: &str) -> Error {
        Error::problem(format!("{} has no {missing}", self.folder.shown(file)))
    }

    /// The indices of the groups that `group` requires. One that is not among the `earlier` gets a warning.
    pub(super) fn required(
        &self,
        group: &str,
        names: impl Iterator<Item = String>,
        earlier: &[Group],
    ) -> Vec<usize> {
        let warn =
            |name| self.warn(format!("`{group}` is scored without `{name}`, which is not an earlier group"));
        names.filter_map(|name| find_group(earlier, &name).inspect_err(|_| warn(name)).ok()).collect()
    }

    /// The error for an unsupported feature that could change a verdict.
    pub(super) fn unsupported(&self, what: impl std::fmt::Display) -> Error {
        Error::problem(format!("Cairn cannot judge {}: {what}", self.address))
    }

    /// The limits from the flags, the package or its contest. A limit that none gives is large, and gets a warning.
    pub(super) fn limits(&self, time: Option<Duration>, memory: Option<u64>) -> Limits {
        let (time, memory) = (self.overrides.time_limit.or(time), self.overrides.memory_limit.or(memory));
        let (time, memory) =
            (time.or(self.defaults.limits.time()), memory.or(self.defaults.limits.memory_limit_bytes));
        let warn = |kind: &str, default: String| {
            let address = self.address;
            self.warn(format!(
                "{address} has no {kind} limit, so {default} is used; set one with --{kind}-limit"
            ));
        };
        if time.is_none() {
            warn("time", show_time(LARGE_TIME));
        }
        if memory.is_none() {
            warn("memory", show_size(LARGE_MEMORY));
        }
        let output = self.defaults.output_limit.unwrap_or(DEFAULT_LIMITS.output);
        Limits { time: time.unwrap_or(LARGE_TIME), memory: memory.unwrap_or(LARGE_MEMORY), output }
    }

    /// A problem that has only its name and these limits.
    pub(super) fn problem(&self, limits: Limits) -> Problem {
        Problem { limits, ..Problem::empty(self.name, self.address, &self.folder) }
    }
}
