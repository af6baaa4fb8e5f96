//! Gives a reader the files of a package. It never reads outside the package, and converts line ends to LF.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;

use crate::check::{Protocol, Standard};
use crate::error::{Error, Result};
use crate::files::{Blob, Folder, Keeper, inner_name};
use crate::problem::{
    Checker, DEFAULT_LIMITS, Group, JuryProgram, Overrides, Problem, Registry, Statement, find_group, program,
};
use crate::run::{Limits, Source};
use crate::text::{show_size, show_time};

/// The limits of a package that has none. They are high, so that no correct solution is rejected.
const LARGE_TIME: Duration = Duration::from_secs(10);
pub(super) const LARGE_MEMORY: u64 = 2 << 30;

pub(crate) struct Package<'a> {
    name: &'a str,
    pub(super) address: &'a str,
    pub(super) folder: Folder,
    pub(super) registry: Registry,
    pub(super) overrides: &'a Overrides,
    /// The folder, with all links followed.
    root: PathBuf,
    names: IndexSet<String>,
    pub(super) warnings: RefCell<IndexSet<String>>,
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
        let (warnings, converted) = Default::default();
        Ok(Self { name, address, folder, registry, overrides, root, names, warnings, converted })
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
            Ok(real) if !real.starts_with(&self.root) => Err(outside(format!("the link `{name}`"))
                .help("if you trust it, replace it with a copy, as `cp -rL` does")),
            Ok(real) if real.is_file() => Ok(name),
            _ => Err(Error::problem(format!("there is no file {}", self.folder.shown(&name)))),
        }
    }

    pub(super) fn file(&self, path: &str) -> Result<Blob> {
        let name = self.find(path)?;
        Blob::file(self.folder.path().unwrap_or(&self.root).join(name))
    }

    pub(super) fn text(&self, path: &str) -> Result<String> {
        self.file(path)?.text()
    }

    /// An input or an answer. CRLF, a byte-order mark and UTF-16 are converted, because a solution or a
    /// strict validator could fail on them. Any other file is not changed.
    pub(super) fn data(&self, path: &str) -> Result<Blob> {
        let content = self.file(path)?;
        Ok(content.normalized()?.map_or(content, |plain| plain.kept_by(&self.converted)))
    }

    /// A program: a file, or a folder of them.
    pub(super) fn source(&self, path: &str) -> Result<Source> {
        let name = inner_name(path).unwrap_or_else(|| path.to_owned());
        let is_file = self.under(&name).next().is_none();
        for file in self.under(&name).chain(is_file.then_some(name.as_str())) {
            self.find(file)?;
        }
        let shown = self.folder.shown(&name);
        if self.has(&format!("{name}/run")) {
            return Err(Error::problem(format!(
                "{shown} is started by its own `run` script, which Cairn does not run"
            )));
        }
        let source = Source { package: Some(self.root.clone()), ..program::read(&self.folder, &name)? };
        if self.has(&format!("{name}/build")) {
            self.warn(format!("{shown} is compiled in the usual way, and not by its `build` script"));
        }
        Ok(source)
    }

    pub(super) fn jury_program(&self, path: &str, protocol: Protocol) -> Result<JuryProgram> {
        Ok(JuryProgram::new(self.source(path)?, protocol, Vec::new()))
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
        Some(Statement { language: language.to_owned(), text })
    }

    pub(super) fn warn(&self, warning: String) {
        self.warnings.borrow_mut().insert(warning);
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

    /// The limits from the flags or the package. A limit that neither gives is large, and gets a warning.
    pub(super) fn limits(&self, time: Option<Duration>, memory: Option<u64>) -> Limits {
        let (time, memory) = (self.overrides.time_limit.or(time), self.overrides.memory_limit.or(memory));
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
        Limits { time: time.unwrap_or(LARGE_TIME), memory: memory.unwrap_or(LARGE_MEMORY), ..DEFAULT_LIMITS }
    }

    /// A problem that has only its name and these limits.
    pub(super) fn problem(&self, limits: Limits) -> Problem {
        Problem { limits, ..Problem::empty(self.name, self.address, &self.folder) }
    }
}
