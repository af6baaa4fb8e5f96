//! Outside programs: languages, the compile cache, limits and confinement.
//!
//! Programs are started by workers, which are the `cairn` command itself run again. So a
//! [`Runner`] works only inside that command, and is tested through it.

mod cache;
mod compile;
mod execute;
mod java;
mod job;
mod language;
mod platform;
mod pool;
mod precompile;
mod program;
mod single_file;
mod source;
mod staging;
mod toolchain;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub(crate) use job::{Conversation, End, Job, Limits, Outcome, Speaker, Stall};
pub(crate) use language::settings_file;
pub(crate) use platform::{Confinement, WORKER_ARGUMENT, serve};
pub(crate) use program::{Compiled, Program};
pub(crate) use source::Source;

use crate::error::{Error, Result};
use language::Language;
use pool::Pool;
use toolchain::Toolchain;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Refuse to run anything where the system offers less than full confinement.
    pub(crate) require_confinement: bool,
    /// Problem data. Nothing is run if it lies under a folder that programs may read.
    pub(crate) secret: Vec<PathBuf>,
    /// Searched for headers after a source's own include path, and before that of the settings.
    pub(crate) include_path: Vec<PathBuf>,
    /// Called once with the confinement warning, if there is one, before the first program runs.
    pub(crate) warn: Option<fn(&str)>,
}

/// Compiles and runs programs, from any number of threads. It starts nothing until it must.
pub(crate) struct Runner {
    languages: Vec<Entry>,
    include_path: Vec<PathBuf>,
    secret: Vec<PathBuf>,
    pool: Pool,
    rough_peaks: bool,
    precompiled: precompile::Headers,
}

struct Entry {
    language: Arc<Language>,
    toolchain: OnceLock<Result<Toolchain>>,
}

impl Entry {
    fn toolchain(&self) -> Result<&Toolchain> {
        self.toolchain.get_or_init(|| Toolchain::find(&self.language)).as_ref().map_err(Error::clone)
    }
}

/// A language of the table, and what this machine has for it.
pub(crate) struct Installation {
    pub(crate) language: String,
    pub(crate) extensions: Vec<String>,
    pub(crate) flags: Vec<String>,
    pub(crate) time_factor: f64,
    /// The compiler or interpreter and its version, both empty for a language that needs none.
    pub(crate) tool: Result<(String, String)>,
}

impl Runner {
    pub(crate) fn new(options: Options) -> Result<Self> {
        let settings = language::Settings::load()?;
        let entry = |language| Entry { language: Arc::new(language), toolchain: OnceLock::new() };
        Ok(Self {
            languages: settings.languages.into_iter().map(entry).collect(),
            include_path: [options.include_path, settings.include_path].concat(),
            secret: options.secret,
            pool: Pool::new(options.require_confinement, options.warn),
            rough_peaks: false,
            precompiled: precompile::Headers::default(),
        })
    }

    /// Allows a quicker start, after which a small program's peak memory reads as a few MiB too
    /// high. It changes no verdict.
    pub(crate) fn with_rough_peaks(self, rough_peaks: bool) -> Self {
        Self { rough_peaks, ..self }
    }

    /// The confinement in force, which is found by attempting what it should deny.
    pub(crate) fn confinement(&self) -> Result<Confinement> {
        self.pool.confinement()
    }

    /// The one line to show when the system offers less than full confinement.
    pub(crate) fn confinement_warning(&self) -> Option<String> {
        self.confinement().ok()?.warning().map(str::to_owned)
    }

    /// Whether a file of this name is a source in some language of the table.
    pub(crate) fn knows(&self, file_name: &str) -> bool {
        self.entry_by_extension(file_name).is_some()
    }

    /// Whether this machine can run a source of this name.
    pub(crate) fn has_tools_for(&self, file_name: &str) -> bool {
        self.entry_by_extension(file_name).is_some_and(|entry| entry.toolchain().is_ok())
    }

    pub(crate) fn installations(&self) -> Vec<Installation> {
        let describe = |entry: &Entry| Installation {
            language: entry.language.name.clone(),
            extensions: entry.language.extensions.clone(),
            flags: entry.language.flags.clone(),
            time_factor: entry.language.time_factor,
            tool: entry.toolchain().map(|found| (found.tool.clone(), found.version.clone())),
        };
        self.languages.iter().map(describe).collect()
    }

    /// Letter case counts first, since `.C` is C++ and `.c` is C.
    fn entry_by_extension(&self, file_name: &str) -> Option<&Entry> {
        let extension = source::extension(file_name)?;
        let find = |wanted: &str| self.languages.iter().find(|entry| entry.language.has_extension(wanted));
        find(extension).or_else(|| find(&extension.to_lowercase()))
    }

    fn entry_for(&self, source: &Source) -> Result<&Entry> {
        let names = || self.languages.iter().map(|entry| &entry.language.name);
        let named = |name: &str| self.languages.iter().find(|entry| entry.language.name == name);
        if let Some(name) = &source.language {
            let unknown = || Error::tool(format!("there is no language `{name}`")).suggest(name, names());
            return named(name).or_else(|| self.entry_by_extension(&format!("_.{name}"))).ok_or_else(unknown);
        }
        let ready = || named(language::EXECUTABLE).filter(|_| source.is_executable());
        self.entry_by_extension(&source.name).or_else(ready).ok_or_else(|| {
            let extensions = self.languages.iter().flat_map(|entry| &entry.language.extensions);
            let extensions: Vec<String> = extensions.map(|extension| format!(".{extension}")).collect();
            Error::tool("this is neither a source in a known language nor an executable")
                .in_file(&source.name)
                .note(format!("known extensions: {}", extensions.join(" ")))
                .help("rename it, or add its language to the settings file that `cairn doctor` names")
        })
    }

    /// Landlock has no rule that denies, so a secret under a granted folder cannot be kept.
    fn keep_secrets_from(&self, granted: &[String]) -> Result<()> {
        for secret in self.secret.iter().filter_map(|secret| secret.canonicalize().ok()) {
            if let Some(folder) = granted.iter().find(|folder| secret.starts_with(folder)) {
                let secret = secret.display();
                return Err(Error::tool(format!("{secret} lies under {folder}, which programs may read"))
                    .help("move the problem out of that folder, so that its answers stay secret"));
            }
        }
        Ok(())
    }
}
