//! The judge's side of a worker.
//!
//! A worker is a small single-threaded process that holds no test data. When its socket closes,
//! however the judge ended, it kills what it started and removes its folder.

mod child;
mod interrupt;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod kernel;
mod relay;
mod serve;
mod transcript;
mod watch;
mod wire;

use std::fs::{self, File};
use std::io::{self, Seek};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub(crate) use serve::serve;

use super::{Confinement, Launch, Measured, Talk, WORKER_ARGUMENT};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::run::pool::copy;
use wire::{Greeting, Report};

#[derive(Debug)]
pub(crate) struct Worker {
    process: Child,
    socket: UnixStream,
    greeting: Greeting,
    /// How many working folders the last request used.
    sides_used: usize,
    grown: bool,
}

impl Worker {
    pub(in crate::run) fn start() -> Result<Self> {
        let failed = |cause| Error::tool(format!("cannot start a worker process: {cause}"));
        let (socket, theirs) = UnixStream::pair().map_err(failed)?;
        let process = Command::new(kernel::own_executable().map_err(failed)?)
            .arg0("cairn")
            .arg(WORKER_ARGUMENT)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(failed)?;
        interrupt::enrol(&socket);
        let greeting = Greeting { confinement: Confinement::Limits, folder: PathBuf::new() };
        let mut worker = Self { process, socket, greeting, sides_used: 0, grown: false };
        worker.greeting = worker.answer()?;
        Ok(worker)
    }

    pub(in crate::run) fn confinement(&self) -> Confinement {
        self.greeting.confinement
    }

    pub(in crate::run) fn folder(&self) -> &Path {
        &self.greeting.folder
    }

    /// Side 0 is that of a lone program or a solution, side 1 that of an interactor.
    pub(in crate::run) fn working_folder(&self, side: usize) -> PathBuf {
        working_folder(self.folder(), side)
    }

    /// Gives the measurements and stdout.
    pub(in crate::run) fn run(
        &mut self,
        launch: Launch,
        stdin: Option<&Blob>,
    ) -> Result<(Measured, Vec<u8>)> {
        let failed = |cause| Error::tool(format!("cannot hold the program's input or output: {cause}"));
        let (input, output) = (input_stream(stdin).map_err(failed)?, kernel::memory_file().map_err(failed)?);
        let limit = launch.limits.output;
        let [measured] = self.ask([launch], &[input.as_fd(), output.as_fd()])?.0;
        Ok((measured, drain(&output, limit).map_err(failed)?))
    }

    pub(in crate::run) fn converse(&mut self, launches: [Launch; 2]) -> Result<([Measured; 2], Talk)> {
        let (measured, talk) = self.ask(launches, &[])?;
        Ok((measured, talk.ok_or_else(|| Error::tool("a worker lost a conversation"))?))
    }

    /// Empties the working folders, and says whether the worker is fit to be used again.
    pub(in crate::run) fn tidy(&mut self) -> bool {
        let remove = |entry: io::Result<fs::DirEntry>| {
            let path = entry?.path();
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))
        };
        let empty = |side| fs::read_dir(self.working_folder(side))?.try_for_each(remove);
        !self.grown && (0..self.sides_used).try_for_each(empty).is_ok()
    }

    fn ask<const N: usize>(
        &mut self,
        launches: [Launch; N],
        streams: &[BorrowedFd],
    ) -> Result<([Measured; N], Option<Talk>)> {
        self.sides_used = N;
        wire::send(&self.socket, &&launches[..], streams).map_err(lost)?;
        let report: Report = self.answer()?;
        self.grown = report.grown;
        Ok((report.measured.try_into().map_err(|_| Error::tool("a worker lost a run"))?, report.talk))
    }

    fn answer<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        wire::receive::<Result<T, String>>(&self.socket).map_err(lost)?.0.map_err(Error::tool)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        let ended_well = self.process.wait().is_ok_and(|status| status.success());
        if !ended_well && self.folder().is_absolute() {
            let _ = fs::remove_dir_all(self.folder());
        }
        interrupt::withdraw(&self.socket);
    }
}

fn lost(cause: io::Error) -> Error {
    interrupt::give_way();
    Error::tool(format!("a worker process ended unexpectedly: {cause}"))
}

fn working_folder(workers_folder: &Path, side: usize) -> PathBuf {
    workers_folder.join(["work", "jury"][side])
}

fn input_stream(content: Option<&Blob>) -> io::Result<File> {
    let mut file = kernel::memory_file()?;
    if let Some(content) = content {
        copy(content, &mut file)?;
        file.rewind()?;
    }
    kernel::seal(&file)?;
    Ok(file)
}

/// Reads from the end and frees each block as it goes, so that the output is never held twice.
fn drain(file: &File, limit: u64) -> io::Result<Vec<u8>> {
    const BLOCK: usize = 4 << 20;
    let mut bytes = vec![0; file.metadata()?.len().min(limit) as usize];
    for (index, block) in bytes.chunks_mut(BLOCK).enumerate().rev() {
        let offset = (index * BLOCK) as u64;
        file.read_exact_at(block, offset)?;
        if offset > 0 {
            file.set_len(offset)?;
        }
    }
    Ok(bytes)
}

pub(crate) fn mark_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o500))
}

/// A signal's name and its usual cause.
pub(crate) fn describe_signal(signal: i32) -> Option<(&'static str, &'static str)> {
    Some(match signal {
        libc::SIGSEGV => {
            ("SIGSEGV", "a bad memory access, such as an index out of range or endless recursion")
        }
        libc::SIGABRT => ("SIGABRT", "a failed assertion, an uncaught exception or a damaged heap"),
        libc::SIGFPE => ("SIGFPE", "an integer division by zero"),
        libc::SIGILL => ("SIGILL", "an illegal instruction, often from a function that lacks its return"),
        libc::SIGTRAP => ("SIGTRAP", "a trap, often from a function that lacks its return"),
        libc::SIGBUS => ("SIGBUS", "a misaligned or unbacked memory access"),
        libc::SIGPIPE => ("SIGPIPE", "a write to a pipe that nobody reads"),
        libc::SIGKILL => ("SIGKILL", "sent by itself or from outside"),
        libc::SIGTERM => ("SIGTERM", "sent by itself or from outside"),
        libc::SIGALRM => ("SIGALRM", "an alarm that it set"),
        libc::SIGSYS => ("SIGSYS", "a system call of another architecture"),
        _ => return None,
    })
}

/// The result of a C call that reports failure as -1.
fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}
