//! The flags that several commands share.
//!
//! These structs have plain comments, because a doc comment would replace the summary in a command's help.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::terminal;
use crate::builtin::REGISTRY;
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::files::cache_folder;
use crate::problem::settings::size_amount;
use crate::problem::{self, Overrides, Problem, Registry, Scoring};
use crate::run::{Options, Runner};
use crate::units::{parse_memory_limit, parse_time_limit};

#[derive(Args)]
pub(super) struct Seed {
    /// A number or any text; the same seed gives the same tests [default: `seed` in problem.toml, or cairn]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    seed: Option<String>,
}

impl Seed {
    /// The seed to use for this problem.
    pub(super) fn of<'a>(&'a self, problem: &'a Problem) -> &'a str {
        self.seed.as_deref().unwrap_or(&problem.seed)
    }

    /// The same flag, for a command that is shown to the user.
    pub(super) fn word(&self, problem: &Problem) -> Option<String> {
        problem.seed_flag(self.of(problem))
    }
}

#[derive(Args, Default, PartialEq)]
pub(super) struct Mode {
    /// The mode of a built-in checker; Public Sale has any-order, ascending and one
    #[arg(long, value_name = "M")]
    pub(super) mode: Option<String>,
}

impl Mode {
    /// Opens a problem with its checker in this mode.
    pub(super) fn open(&self, address: &str) -> Result<Problem> {
        self.as_package_flags().open(address)
    }

    pub(super) fn as_package_flags(&self) -> PackageFlags {
        PackageFlags { mode: Self { mode: self.mode.clone() }, ..PackageFlags::default() }
    }
}

// The flags that supply settings which a package lacks, or override the ones that it has.
#[derive(Args, Default, PartialEq)]
pub(super) struct PackageFlags {
    /// Use this checker: a standard one such as 'float 1e-6', or a program
    #[arg(long, value_name = "C")]
    checker: Option<String>,
    /// How to call the checker program: testlib, kattis, hustoj, qduoj, cms, lemon or syzoj
    #[arg(long, value_name = "P")]
    checker_protocol: Option<Protocol>,
    #[command(flatten)]
    pub(super) mode: Mode,
    /// Use this CPU time limit, such as 2s
    #[arg(long, value_name = "T", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
    /// Use this memory limit, such as 256MiB
    #[arg(long, value_name = "M", value_parser = parse_memory_limit)]
    memory_limit: Option<u64>,
    /// Solutions read NAME.in and write NAME.out
    #[arg(long, value_name = "NAME")]
    pub(super) files: Option<String>,
    /// How the tests earn points, if there are no groups: sum gives each an equal part
    #[arg(long, value_name = "S", value_parser = ["all", "sum"])]
    scoring: Option<String>,
    /// Read plain tests as one problem, even if their names suggest several
    #[arg(long)]
    pub(super) one_problem: bool,
    /// Do not run the problem's validator programs
    #[arg(long)]
    skip_validators: bool,
}

impl PackageFlags {
    /// The same flags, for a command that is shown to the user.
    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        let words = [
            self.checker.as_ref().map(|checker| format!("--checker={checker}")),
            self.checker_protocol.map(|protocol| format!("--checker-protocol={protocol}")),
            self.mode.mode.as_ref().map(|mode| format!("--mode={mode}")),
            self.time_limit.map(|time| format!("--time-limit={}s", time.as_millis() as f64 / 1e3)),
            self.memory_limit.map(|bytes| format!("--memory-limit={}", size_amount(bytes).into_inner().0)),
            self.files.as_ref().map(|name| format!("--files={name}")),
            self.scoring.as_ref().map(|scoring| format!("--scoring={scoring}")),
            self.one_problem.then(|| "--one-problem".to_owned()),
            self.skip_validators.then(|| "--skip-validators".to_owned()),
        ];
        words.into_iter().flatten()
    }

    pub(super) fn overrides(&self) -> Overrides {
        Overrides {
            checker: self.checker.clone(),
            checker_protocol: self.checker_protocol,
            mode: self.mode.mode.clone(),
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            files: self.files.clone(),
            scoring: self
                .scoring
                .as_ref()
                .map(|word| if word == "sum" { Scoring::Sum } else { Scoring::All }),
            one_problem: self.one_problem,
            skip_validators: self.skip_validators,
        }
    }

    /// Opens a problem with these flags, and warns about the settings that Cairn could not apply.
    pub(super) fn open(&self, address: &str) -> Result<Problem> {
        self.open_with(problem::open, address)
    }

    pub(super) fn open_with(
        &self,
        open: fn(&str, Registry, &Overrides) -> Result<Problem>,
        address: &str,
    ) -> Result<Problem> {
        let problem = open(address, REGISTRY, &self.overrides())?;
        problem.warnings.iter().for_each(|warning| terminal::warn(warning));
        Ok(problem)
    }
}

#[derive(Args, Clone, Debug, Default)]
pub(super) struct RunnerFlags {
    /// Do not run programs unless they can be fully confined
    #[arg(long)]
    require_confinement: bool,
    /// Also search this folder for headers such as testlib.h
    #[arg(long, value_name = "DIR")]
    include: Vec<PathBuf>,
}

impl RunnerFlags {
    /// The same flags, for a command that is shown to the user.
    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        let include = self.include.iter().map(|folder| format!("--include={}", folder.display()));
        include.chain(self.require_confinement.then(|| "--require-confinement".to_owned()))
    }

    /// A runner whose programs cannot read this problem's files.
    pub(super) fn runner_for(&self, problem: &Problem) -> Result<Runner> {
        self.runner(problem.folder.path().map(Path::to_owned).into_iter().chain([cache_folder()]).collect())
    }

    /// Programs must not be able to read the `secret` folders. If confinement is weak, the runner
    /// warns once, before the first program runs.
    pub(super) fn runner(&self, secret: Vec<PathBuf>) -> Result<Runner> {
        // The cache itself never reports an error.
        crate::cache::limit()?;
        if let Some(missing) = self.include.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::tool(format!("--include {}: there is no such folder", missing.display())));
        }
        Runner::new(Options {
            require_confinement: self.require_confinement,
            secret,
            include_path: self.include.clone(),
            warn: Some(terminal::warn),
        })
    }
}
