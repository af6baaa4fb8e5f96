//! Cairn's connection to a worker process.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};

use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use super::{STREAM_FILES, restore_line_ends};
use crate::error::{Error, Result};
use crate::files::{Blob, when_not_in_use};
use crate::run::launch::{Greeting, Launch, Response};
use crate::run::platform::WORKER_ARGUMENT;

#[derive(Debug)]
pub(crate) struct Worker {
    process: Child,
    replies: BufReader<PipeReader>,
    greeting: Greeting,
}

impl Worker {
    pub(in crate::run) fn start() -> Result<Self> {
        let failed = |cause| Error::tool(format!("cannot start a worker process: {cause}"));
        let (replies, workers_end) = io::pipe().map_err(failed)?;
        let process = Command::new(std::env::current_exe().map_err(failed)?)
            .arg(WORKER_ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(workers_end)
            .stderr(Stdio::null())
            .creation_flags(CREATE_NO_WINDOW)
            .spawn()
            .map_err(failed)?;
        let mut worker = Self { process, replies: BufReader::new(replies), greeting: Greeting::default() };
        worker.greeting = worker.receive()?;
        Ok(worker)
    }

    pub(in crate::run) fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    /// Runs one program on `stdin`, or a solution together with an interactor.
    pub(in crate::run) fn run(&mut self, launches: &[Launch], stdin: Option<&Blob>) -> Result<Response> {
        let [launch] = launches else { return self.request(launches) };
        let failed = |cause| Error::tool(format!("cannot store the program's input or output: {cause}"));
        let [input, output] = STREAM_FILES.map(|name| self.greeting.folder.join(name));
        when_not_in_use(|| File::create(&input))
            .and_then(|mut file| stdin.map_or(Ok(()), |content| content.copy_to(&mut file).map(drop)))
            .map_err(failed)?;
        let (mut response, mut printed) = (self.request(launches)?, Vec::new());
        File::open(output)
            .and_then(|file| file.take(launch.limits.output).read_to_end(&mut printed))
            .map_err(failed)?;
        response.outcomes[0].stdout = Blob::new(restore_line_ends(printed));
        Ok(response)
    }

    fn request(&mut self, launches: &[Launch]) -> Result<Response> {
        let mut send = || {
            let line = serde_json::to_string(launches)? + "\n";
            self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(line.as_bytes())
        };
        send().map_err(connection_lost)?;
        self.receive()
    }

    fn receive<T: serde::de::DeserializeOwned>(&mut self) -> Result<T> {
        let mut line = String::new();
        let reply = self.replies.read_line(&mut line).and_then(|_| Ok(serde_json::from_str(&line)?));
        let reply: Result<T, String> = reply.map_err(connection_lost)?;
        reply.map_err(Error::tool)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes the worker's stdin first.
        let has_cleaned_up = self.process.wait().is_ok_and(|status| status.success());
        if !has_cleaned_up && self.greeting.folder.is_absolute() {
            let _ = fs::remove_dir_all(&self.greeting.folder);
        }
    }
}

fn connection_lost(cause: io::Error) -> Error {
    Error::tool(format!("a worker process ended unexpectedly: {cause}"))
}
