//! Systems on which Cairn cannot run external programs.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::error::{Error, Result};
use crate::files::Blob;
use crate::run::launch::{Greeting, Launch, LowLimit, Response};

/// No value of this type exists.
#[derive(Debug)]
pub(crate) enum Worker {}

impl Worker {
    pub(in crate::run) fn start() -> Result<Self> {
        Err(Error::tool("Cairn cannot compile or run programs on this system")
            .help("use Cairn under WSL, Linux or macOS; commands that run no external program work here"))
    }

    pub(in crate::run) fn greeting(&self) -> &Greeting {
        match *self {}
    }

    pub(in crate::run) fn run(&mut self, _: &[Launch], _: Option<&Blob>) -> Result<Response> {
        match *self {}
    }
}

pub(crate) fn serve() -> ExitCode {
    ExitCode::FAILURE
}

pub(in crate::run) fn low_limits(_: &Launch) -> Vec<LowLimit> {
    Vec::new()
}

pub(crate) fn mark_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
