//! The fork servers of a worker.
//!
//! A server is confined like its program, except that it may ask for a copy of itself. That system call
//! waits until the worker has an input, has put the streams in place, and lets it go on. The copy is the
//! worker's own child, so it is measured and limited like any other run, and it cannot have a copy itself.
//!
//! A server is not trusted, because a program can run code before the server's. Between two runs it must be
//! one thread without signal handlers, so it can do nothing until the worker answers.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::super::exec::Exec;
use super::listener::Call;
use super::{Meter, Sandbox, proc};
use crate::run::job::Limits;
use crate::run::launch::{ForkServer, Launch, Role};
use crate::run::watch::TICK;

const MAX_SERVERS: usize = 6;
/// A server costs more than one run, so it is started only for a launch that keeps coming back.
const RUNS_BEFORE_SERVER: u32 = 1;
/// A launch whose server has failed this often is always started in the ordinary way.
const MAX_FAILURES: u32 = 3;
const MAX_REMEMBERED: usize = 10_000;
/// The time that a server may take to start, or to make a copy.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Servers {
    /// Each with the key of its launch and its waiting call. The last one was used most recently.
    waiting: Vec<(u64, Server, Call)>,
    /// For each key, the ordinary runs so far, and the failures since the last copy.
    counts: HashMap<u64, (u32, u32)>,
}

/// Dropping it kills the process.
struct Server(Pid);

impl Drop for Server {
    fn drop(&mut self) {
        if process::kill_process(self.0, Signal::KILL).is_ok() {
            let _ = retry_on_intr(|| process::waitpid(Some(self.0), WaitOptions::empty()));
        }
    }
}

impl Servers {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn stop_all(&mut self) {
        self.waiting.clear();
    }
}

/// A copy inherits only the kernel's safety net from its server, so launches with different times can share one.
fn longest_time(launch: &Launch) -> Duration {
    Duration::from_secs(launch.limits.time.as_secs().saturating_add(1).max(16).next_power_of_two())
}

/// Everything that a copy inherits from its server.
fn key_of(launch: &Launch) -> u64 {
    let (mut hasher, limits) = (DefaultHasher::new(), launch.limits);
    (&launch.command, &launch.environment, &launch.readable, &launch.folder).hash(&mut hasher);
    (longest_time(launch), limits.memory, limits.output).hash(&mut hasher);
    hasher.finish()
}

impl Sandbox {
    /// Starts a launch as a copy of its fork server. Returns nothing if it must be started in the ordinary way.
    pub(in super::super) fn fork(
        &mut self,
        launch: &Launch,
        streams: [BorrowedFd; 3],
    ) -> io::Result<Option<(Pid, Meter)>> {
        let Some(server) = launch.fork_server.as_ref().filter(|_| self.listener().is_some()) else {
            return Ok(None);
        };
        if self.servers.counts.len() > MAX_REMEMBERED {
            self.servers.counts.clear();
        }
        let key = key_of(launch);
        let (runs, failures) = self.servers.counts.get(&key).copied().unwrap_or_default();
        if runs < RUNS_BEFORE_SERVER || failures >= MAX_FAILURES {
            self.servers.counts.insert(key, (runs.saturating_add(1), failures));
            return Ok(None);
        }
        let copy = self.copy(key, launch, server, streams).ok();
        self.servers.counts.insert(key, (runs, if copy.is_some() { 0 } else { failures + 1 }));
        if copy.is_none() {
            // A copy whose id is not known may have used the streams.
            self.servers.stop_all();
            self.kill_leftover_processes()?;
            rustix::fs::ftruncate(streams[1], 0)?;
            for stream in &streams[..2] {
                rustix::fs::seek(stream, rustix::fs::SeekFrom::Start(0))?;
            }
        }
        Ok(copy)
    }

    fn copy(
        &mut self,
        key: u64,
        launch: &Launch,
        server: &ForkServer,
        streams: [BorrowedFd; 3],
    ) -> io::Result<(Pid, Meter)> {
        let known = self.servers.waiting.iter().position(|waiting| waiting.0 == key);
        let (_, server, call) = match known {
            Some(at) => self.servers.waiting.remove(at),
            None => self.start_server(key, launch, server)?,
        };
        let listener = self.listener().ok_or(io::ErrorKind::Unsupported)?;
        for (number, stream) in (0..).zip(streams) {
            retry_on_interrupt(|| call.add_file(listener, stream, Some(number)))?;
        }
        call.allow(listener)?;
        let (call, calls_of_copy) = next_request(listener, &server, launch)?;
        let is_server = |id| server.0 == id || self.servers.waiting.iter().any(|other| other.1.0 == id);
        let copy = Pid::from_raw(call.last_copy().max(0)).filter(|&id| !is_server(id));
        let copy = copy.ok_or(io::ErrorKind::InvalidData)?;
        // This fails unless it is the worker's child, and the worker has no other children.
        has_exited(copy)?;
        let mut meter = Meter::new(copy, launch);
        calls_of_copy.iter().try_for_each(|call| call.answer(listener, [&mut meter].into_iter()))?;
        self.servers.waiting.push((key, server, call));
        Ok((copy, meter))
    }

    fn start_server(
        &mut self,
        key: u64,
        launch: &Launch,
        own: &ForkServer,
    ) -> io::Result<(u64, Server, Call)> {
        if self.servers.waiting.len() >= MAX_SERVERS {
            self.servers.waiting.remove(0);
        }
        let ForkServer { command, environment, readable } = own.clone();
        let limits = Limits { time: longest_time(launch), ..launch.limits };
        let launch =
            Launch { role: Role::ForkServer, command, environment, readable, limits, ..launch.clone() };
        let unused = File::options().read(true).write(true).open("/dev/null")?;
        let server = Server(self.spawn(&Exec::new(&launch, [unused.as_fd(); 3])?, &launch)?);
        let (call, _) = next_request(self.listener().ok_or(io::ErrorKind::Unsupported)?, &server, &launch)?;
        Ok((key, server, call))
    }
}

fn retry_on_interrupt<T>(call: impl Fn() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

fn has_exited(child: Pid) -> io::Result<bool> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(process::waitid(WaitId::Pid(child), options)?.is_some())
}

/// Waits until a server asks for its next copy. Also returns the other calls that arrive before that.
fn next_request(listener: BorrowedFd, server: &Server, launch: &Launch) -> io::Result<(Call, Vec<Call>)> {
    let (began, mut others, tick) = (Instant::now(), Vec::new(), TICK.try_into().map_err(io::Error::other)?);
    let fits = |status: &proc::Status| status.memory <= launch.limits.memory;
    loop {
        let is_ready = retry_on_intr(|| poll(&mut [PollFd::new(&listener, PollFlags::IN)], Some(&tick)))? > 0;
        match is_ready.then(|| Call::receive(listener)).transpose()?.flatten() {
            Some(call) if call.asks_for_copy_of(server.0.as_raw_pid()) => {
                let status = proc::Status::of(server.0).filter(|status| status.is_inert && fits(status));
                return status.map(|_| (call, others)).ok_or(io::ErrorKind::InvalidData.into());
            }
            call => others.extend(call),
        }
        // Nothing else watches the server and its copy during this wait.
        let is_too_large = |child| proc::Status::of(child).is_some_and(|status| !fits(&status));
        if began.elapsed() > PATIENCE
            || has_exited(server.0)?
            || began.elapsed() > TICK && proc::own_children()?.into_iter().any(is_too_large)
        {
            return Err(io::ErrorKind::TimedOut.into());
        }
    }
}
