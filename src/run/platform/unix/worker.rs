//! Cairn's connection to a worker process.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use super::{interrupt, kernel, wire};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::run::launch::{Greeting, Launch, Response};
use crate::run::platform::WORKER_ARGUMENT;

#[derive(Debug)]
pub(crate) struct Worker {
    process: Child,
    socket: UnixStream,
    greeting: Greeting,
}

impl Worker {
    pub(in crate::run) fn start() -> Result<Self> {
        let failed = |cause| Error::tool(format!("cannot start a worker process: {cause}"));
        let (socket, workers_end) = UnixStream::pair().map_err(failed)?;
        let process = Command::new(kernel::own_executable().map_err(failed)?)
            .arg0("cairn")
            .arg(WORKER_ARGUMENT)
            .stdin(OwnedFd::from(workers_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(failed)?;
        let mut worker = Self { process, socket, greeting: Greeting::default() };
        interrupt::register(&worker.socket).map_err(failed)?;
        worker.greeting = worker.receive()?;
        Ok(worker)
    }

    pub(in crate::run) fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    /// Runs one program on `stdin`, or a solution together with an interactor.
    pub(in crate::run) fn run(&mut self, launches: &[Launch], stdin: Option<&Blob>) -> Result<Response> {
        let [launch] = launches else { return self.request(launches, &[]) };
        let failed = |cause| Error::tool(format!("cannot store the program's input or output: {cause}"));
        let (input, output) = (input_file(stdin).map_err(failed)?, kernel::memory_file().map_err(failed)?);
        let mut response = self.request(launches, &[input.as_fd(), output.as_fd()])?;
        response.outcomes[0].stdout = Blob::new(take_output(&output, launch.limits.output).map_err(failed)?);
        Ok(response)
    }

    fn request(&self, launches: &[Launch], streams: &[BorrowedFd]) -> Result<Response> {
        wire::send(&self.socket, &launches, streams).map_err(connection_lost)?;
        self.receive()
    }

    fn receive<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        wire::receive::<Result<T, String>>(&self.socket).map_err(connection_lost)?.0.map_err(Error::tool)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        let has_cleaned_up = self.process.wait().is_ok_and(|status| status.success());
        if !has_cleaned_up && self.greeting.folder.is_absolute() {
            let _ = fs::remove_dir_all(&self.greeting.folder);
        }
        interrupt::unregister(&self.socket);
    }
}

fn connection_lost(cause: io::Error) -> Error {
    interrupt::block_if_exiting();
    Error::tool(format!("a worker process ended unexpectedly: {cause}"))
}

fn input_file(content: Option<&Blob>) -> io::Result<File> {
    let mut file = kernel::memory_file()?;
    if let Some(content) = content {
        content.copy_to(&mut file)?;
        file.rewind()?;
    }
    kernel::seal(&file)?;
    Ok(file)
}

/// Reads the file backwards and frees each block, so that the output is never in memory twice.
fn take_output(file: &File, limit: u64) -> io::Result<Vec<u8>> {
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
