//! What the commands share: opening a PROBLEM, reading a FILE, and the seed.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::run::RunnerFlags;
use super::terminal;
use crate::builtin::REGISTRY;
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::files::{Blob, cache_folder};
use crate::problem::{self, DEFAULT_SEED, Overrides, Problem, SETTINGS_FILE};
use crate::run::Runner;
use crate::units::{parse_memory_limit, parse_time_limit};

#[derive(Args)]
pub(super) struct Seed {
    /// A number or any text; the same seed gives the same tests
    #[arg(long, value_name = "S", default_value = DEFAULT_SEED, allow_hyphen_values = true)]
    pub(super) seed: String,
}

impl Seed {
    /// The same flag, for a command that is shown to the user.
    pub(super) fn word(&self) -> Option<String> {
        (self.seed != DEFAULT_SEED).then(|| format!("--seed={}", self.seed))
    }
}

// The flags that supply what a package lacks, or beat what a problem has. A doc comment here would
// replace the summary in a command's help.
#[derive(Args, Default, PartialEq)]
pub(super) struct PackageFlags {
    /// Use this checker: a standard one such as 'float 1e-6', or a program
    #[arg(long, value_name = "C")]
    checker: Option<String>,
    /// How to call the checker program: testlib, kattis, hustoj, qduoj, cms or lemon
    #[arg(long, value_name = "P")]
    checker_protocol: Option<Protocol>,
    /// Use this limit on CPU time, such as 2s
    #[arg(long, value_name = "T", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
    /// Use this limit on memory, such as 256MiB
    #[arg(long, value_name = "M", value_parser = parse_memory_limit)]
    memory_limit: Option<u64>,
    /// Do without the problem's validator programs
    #[arg(long)]
    skip_validators: bool,
}

impl PackageFlags {
    /// The same flags, for a command that is shown to the user.
    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        let words = [
            self.checker.as_ref().map(|checker| format!("--checker={checker}")),
            self.checker_protocol.map(|protocol| format!("--checker-protocol={protocol}")),
            self.time_limit.map(|time| format!("--time-limit={}ms", time.as_millis())),
            self.memory_limit.map(|bytes| format!("--memory-limit={}KiB", bytes.div_ceil(1024))),
            self.skip_validators.then(|| "--skip-validators".to_owned()),
        ];
        words.into_iter().flatten()
    }

    /// Opens a problem under these flags, and shows what its reader could not honour.
    pub(super) fn open(&self, address: &str) -> Result<Problem> {
        let overrides = Overrides {
            checker: self.checker.clone(),
            checker_protocol: self.checker_protocol,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            skip_validators: self.skip_validators,
        };
        let problem = problem::open(address, REGISTRY, &overrides)?;
        problem.warnings.iter().for_each(|warning| terminal::warn(warning));
        Ok(problem)
    }
}

/// Opens a problem as it is.
pub(super) fn open(address: &str) -> Result<Problem> {
    PackageFlags::default().open(address)
}

/// The problems named; with none, the problem folder that the user stands in, else the built-ins.
pub(super) fn open_all(addresses: &[String], flags: &PackageFlags) -> Result<Vec<Problem>> {
    match addresses {
        [] if Path::new(SETTINGS_FILE).is_file() => Ok(vec![flags.open(".")?]),
        [] if *flags != PackageFlags::default() => {
            Err(Error::tool("name the problem that these flags are for"))
        }
        [] => REGISTRY.0.iter().map(|&game| problem::open_builtin(game, REGISTRY)).collect(),
        _ => addresses.iter().map(|address| flags.open(address)).collect(),
    }
}

/// A runner whose programs cannot read this problem's files.
pub(super) fn runner(flags: &RunnerFlags, problem: &Problem) -> Result<Runner> {
    let secret: Vec<PathBuf> =
        problem.folder.path().map(Path::to_owned).into_iter().chain([cache_folder().join("steps")]).collect();
    flags.runner(secret)
}

pub(super) fn is_stdin(file: &Path) -> bool {
    file == Path::new("-")
}

/// A FILE argument as a message names it.
pub(super) fn shown(file: &Path) -> String {
    if is_stdin(file) { "<stdin>".to_owned() } else { file.display().to_string() }
}

/// A FILE argument, to be read once.
pub(super) fn stream(file: &Path) -> Result<Box<dyn Read>> {
    if is_stdin(file) {
        return Ok(Box::new(io::stdin()));
    }
    let opened =
        if file.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { std::fs::File::open(file) };
    Ok(Box::new(opened.map_err(Error::io("read", file))?))
}

/// A FILE argument, to be read more than once. A pipe is read into memory.
pub(super) fn content(file: &Path) -> Result<Blob> {
    const MAX_PIPED: u64 = 2 << 30;
    if !is_stdin(file) && file.is_file() {
        return Blob::file(file);
    }
    let mut bytes = Vec::new();
    match stream(file)?.take(MAX_PIPED).read_to_end(&mut bytes).map_err(Error::io("read", file))? as u64 {
        MAX_PIPED => {
            Err(Error::tool(format!("{} holds more than 2 GiB", shown(file))).help("save it to a file first"))
        }
        _ => Ok(Blob::new(bytes)),
    }
}

/// The index of the group that `--group` names.
pub(super) fn group(problem: &Problem, name: Option<&str>) -> Result<Option<usize>> {
    name.map(|name| {
        problem::find_group(&problem.groups, name).map_err(|error| error.blame(crate::error::Fault::Tool))
    })
    .transpose()
}
