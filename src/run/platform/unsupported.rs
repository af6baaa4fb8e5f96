//! Systems on which Cairn runs no outside program.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{Confinement, Launch, Measured, Talk};
use crate::error::{Error, Result};
use crate::files::Blob;

/// There is never one.
#[derive(Debug)]
pub(crate) enum Worker {}

impl Worker {
    pub(in crate::run) fn start() -> Result<Self> {
        Err(Error::tool("Cairn cannot compile or run programs on this system")
            .help("use it under WSL, Linux or macOS; commands that run no outside program work here"))
    }

    pub(in crate::run) fn confinement(&self) -> Confinement {
        match *self {}
    }

    pub(in crate::run) fn folder(&self) -> &Path {
        match *self {}
    }

    pub(in crate::run) fn working_folder(&self, _side: usize) -> PathBuf {
        match *self {}
    }

    pub(in crate::run) fn run(&mut self, _: Launch, _: Option<&Blob>) -> Result<(Measured, Vec<u8>)> {
        match *self {}
    }

    pub(in crate::run) fn converse(&mut self, _: [Launch; 2]) -> Result<([Measured; 2], Talk)> {
        match *self {}
    }

    pub(in crate::run) fn tidy(&mut self) -> bool {
        match *self {}
    }
}

pub(crate) fn serve() -> ExitCode {
    ExitCode::FAILURE
}

pub(crate) fn describe_signal(_: i32) -> Option<(&'static str, &'static str)> {
    None
}

pub(crate) fn mark_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
