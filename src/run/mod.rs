//! External programs: languages, compilation, limits and confinement.
//!
//! Programs are started by workers, and a worker is the `cairn` command itself, started again. So a
//! [`Runner`] works only inside that command, and is tested through it.

mod access;
mod choice;
mod compile;
mod crash;
mod execute;
mod folder;
mod forking;
mod graders;
mod installed;
mod job;
mod language;
mod launch;
mod platform;
mod pool;
mod precompile;
mod program;
mod signals;
mod single_file;
mod source;
mod staging;
mod tool_search;
mod toolchain;
mod wanted;
mod watch;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub(crate) use graders::{Graders, OTHER_LANGUAGES};
pub(crate) use job::{End, Interaction, Job, Limits, Outcome, Speaker, Stall};
pub(crate) use language::{Language, settings_file, testlib_help};
pub(crate) use launch::Confinement;
pub(crate) use platform::{WORKER_ARGUMENT, limit_warnings, serve};
pub(crate) use program::{Compiled, Program};
pub(crate) use source::{Class, Source, source_text};
pub(crate) use toolchain::Toolchain;

use crate::error::{Error, Result};
use crate::files::Blob;
use pool::Pool;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Run nothing unless the system supports full confinement.
    pub(crate) require_confinement: bool,
    /// The problem's data. Nothing is run if it is inside a folder that programs may read.
    pub(crate) secret: Vec<PathBuf>,
    /// Headers are searched for here after a source's own include path, and before that of the settings.
    pub(crate) include_path: Vec<PathBuf>,
    /// This is called once with the confinement warning, if there is one, before the first program runs.
    pub(crate) warn: Option<fn(&str)>,
}

/// Compiles and runs programs, from any number of threads. It starts workers only when needed.
pub(crate) struct Runner {
    languages: Vec<Entry>,
    folders: access::Folders,
    pool: Pool,
    approximate_peaks: bool,
    precompiled: precompile::Headers,
    fork_libraries: forking::Libraries,
}

struct Entry {
    language: Arc<Language>,
    toolchain: OnceLock<Result<Toolchain>>,
    installed: installed::Installed,
    /// What the compiler cached when it compiled the language's `warm_up` source.
    warm_cache: OnceLock<Result<Vec<(String, Blob)>>>,
}

impl Entry {
    fn toolchain(&self) -> Result<&Toolchain> {
        self.toolchain.get_or_init(|| Toolchain::find(&self.language)).as_ref().map_err(Error::clone)
    }
}

impl Runner {
    pub(crate) fn new(options: Options) -> Result<Self> {
        let settings = language::Settings::load()?;
        let entry = |language| {
            let (toolchain, installed, warm_cache) = Default::default();
            Entry { language: Arc::new(language), toolchain, installed, warm_cache }
        };
        Ok(Self {
            languages: settings.languages.into_iter().map(entry).collect(),
            folders: access::Folders {
                include_path: [options.include_path, settings.include_path].concat(),
                secret: options.secret,
            },
            pool: Pool::new(options.require_confinement, options.warn),
            approximate_peaks: false,
            precompiled: precompile::Headers::default(),
            fork_libraries: forking::Libraries::default(),
        })
    }

    /// Allows a faster way to start programs, with which the peak memory of a small program is
    /// reported a few MiB too high. This never changes a verdict.
    pub(crate) fn with_approximate_peaks(self, approximate_peaks: bool) -> Self {
        Self { approximate_peaks, ..self }
    }

    /// The level of confinement, which is found by trying what it should deny.
    pub(crate) fn confinement(&self) -> Result<Confinement> {
        self.pool.confinement()
    }

    /// The warning to show when the system does not support full confinement.
    pub(crate) fn confinement_warning(&self) -> Option<String> {
        self.confinement().ok()?.warning().map(str::to_owned)
    }

    /// Each known language, and the compiler or interpreter that this machine has for it.
    pub(crate) fn installations(&self) -> Vec<(&Language, Result<&Toolchain>)> {
        self.languages.iter().map(|entry| (&*entry.language, entry.toolchain())).collect()
    }

    /// Landlock has no deny rules, so it cannot protect a file inside a readable folder.
    fn check_secrets_are_outside(&self, readable: &[String]) -> Result<()> {
        for secret in self.folders.secret.iter().filter_map(|secret| secret.canonicalize().ok()) {
            if let Some(folder) = readable.iter().find(|folder| secret.starts_with(folder)) {
                let secret = secret.display();
                return Err(Error::tool(format!("{secret} is inside {folder}, which programs may read"))
                    .help(
                        "move the problem out of that folder, so that submissions cannot read its answers",
                    ));
            }
        }
        Ok(())
    }
}
