//! The worker process: it starts what it is asked to, and watches until all of it has ended.

use std::fs::{self, File};
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, AsRawFd, IntoRawFd, OwnedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::{Duration, Instant};

use super::kernel::Sandbox;
use super::relay::Relay;
use super::watch::Process;
use super::wire::{self, Greeting, Report};
use super::{checked, working_folder};
use crate::run::platform::{Confinement, Launch};

/// How often a running program is measured. Its end is noticed at once.
pub(super) const TICK: Duration = Duration::from_millis(10);

/// A worker must outlive these to clear up. Its programs get them back.
pub(super) const IGNORED_SIGNALS: [i32; 5] =
    [libc::SIGPIPE, libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];

/// The pipe to which a byte is written when a child ends.
static BELL: AtomicI32 = AtomicI32::new(-1);

struct Server {
    socket: UnixStream,
    folder: PathBuf,
    sandbox: Sandbox,
    bell: PipeReader,
}

/// The whole life of a worker, whose stdin is its socket.
pub(crate) fn serve() -> ExitCode {
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from) else {
        return ExitCode::FAILURE;
    };
    for signal in IGNORED_SIGNALS {
        // SAFETY: no handler is involved.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    let private = fs::Permissions::from_mode(0o700);
    let folder =
        tempfile::Builder::new().prefix("cairn-run-").permissions(private).tempdir().map_err(|cause| {
            io::Error::other(format!(
                "cannot make a scratch folder: {cause}; set TMPDIR to a writable folder"
            ))
        });
    let started = folder.and_then(|folder| Ok((Server::new(socket.try_clone()?, folder.path())?, folder)));
    match started {
        Ok((server, folder)) => {
            let _ = server.answer_requests();
            // The judge may be adding a file at this moment.
            let _ = (0..3).any(|_| fs::remove_dir_all(folder.path()).is_ok());
            ExitCode::SUCCESS
        }
        Err(cause) => {
            let _ = wire::send(&socket, &Err::<(), _>(cause.to_string()), &[]);
            ExitCode::FAILURE
        }
    }
}

/// `CAIRN_CONFINEMENT` can lower the level, and never raise it.
fn highest_level_allowed() -> io::Result<Confinement> {
    match &*std::env::var_os("CAIRN_CONFINEMENT").unwrap_or_default().to_string_lossy() {
        "" | "full" => Ok(Confinement::Full),
        "filter" => Ok(Confinement::Filter),
        "limits" => Ok(Confinement::Limits),
        other => {
            Err(io::Error::other(format!("CAIRN_CONFINEMENT is `{other}`; expected full, filter or limits")))
        }
    }
}

extern "C" fn ring(_: i32) {
    // SAFETY: `write` is safe in a handler. The pipe is emptied too often to fill, so `errno` stays.
    unsafe { libc::write(BELL.load(Ordering::Relaxed), c"!".as_ptr().cast(), 1) };
}

pub(super) fn never_block(file: &impl AsRawFd) -> io::Result<()> {
    // SAFETY: the call takes no pointer.
    checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) }).map(drop)
}

impl Server {
    fn new(socket: UnixStream, folder: &Path) -> io::Result<Self> {
        let folder = folder.canonicalize()?;
        (0..2).try_for_each(|side| fs::create_dir(working_folder(&folder, side)))?;
        let (bell, rope) = io::pipe()?;
        never_block(&bell)?;
        never_block(&rope)?;
        BELL.store(rope.into_raw_fd(), Ordering::Relaxed);
        // Whatever the judge's own parent left open must not reach a program.
        for entry in fs::read_dir("/dev/fd").into_iter().flatten().flatten() {
            if let Ok(file @ 3..) = entry.file_name().to_string_lossy().parse::<RawFd>() {
                // SAFETY: the call takes no pointer, and closes nothing.
                unsafe { libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC) };
            }
        }
        // SAFETY: the handler only writes to a pipe, and the set is filled before it is used.
        unsafe {
            libc::signal(libc::SIGCHLD, ring as *const () as libc::sighandler_t);
            let mut none = std::mem::zeroed();
            libc::sigemptyset(&mut none);
            libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
            libc::umask(0o077);
        }
        Ok(Self { socket, folder, bell, sandbox: Sandbox::new(highest_level_allowed()?)? })
    }

    /// Ends with an error when the judge has gone.
    fn answer_requests(mut self) -> io::Result<()> {
        let greeting = Greeting { confinement: self.sandbox.level(), folder: self.folder.clone() };
        wire::send(&self.socket, &Ok::<_, ()>(greeting), &[])?;
        loop {
            let (launches, streams) = wire::receive(&self.socket)?;
            let report = self.perform(launches, streams).map_err(|cause| cause.to_string());
            self.sandbox.end_strays();
            wire::send(&self.socket, &report, &[])?;
        }
    }

    fn perform(&mut self, launches: Vec<Launch>, streams: Vec<OwnedFd>) -> io::Result<Report> {
        let (mut relay, streams) = match <[OwnedFd; 2]>::try_from(streams) {
            Ok(streams) => (None, vec![streams]),
            Err(_) if launches.len() == 2 => Relay::new().map(|(relay, ends)| (Some(relay), ends.into()))?,
            Err(_) => return Err(io::Error::other("a worker got no streams: too many files are open")),
        };
        let mut processes = Vec::new();
        for (side, (launch, [stdin, stdout])) in launches.into_iter().zip(streams).enumerate() {
            let folder = working_folder(&self.folder, side);
            let mut process =
                Process::start(&mut self.sandbox, launch, folder, [stdin.as_fd(), stdout.as_fd()])?;
            process.output = relay.is_none().then(|| File::from(stdout));
            processes.push(process);
        }
        self.watch(&mut processes, &mut relay)?;
        let grown = relay.as_ref().is_some_and(Relay::has_grown);
        let measured =
            processes.iter_mut().map(|it| it.measured(&mut self.sandbox)).collect::<io::Result<_>>()?;
        Ok(Report { measured, talk: relay.map(Relay::into_talk), grown })
    }

    fn watch(&mut self, processes: &mut [Process], relay: &mut Option<Relay>) -> io::Result<()> {
        let mut last_look = Instant::now();
        let mut events = Vec::new();
        while processes.iter().any(Process::is_running) {
            let readable = [self.socket.as_raw_fd(), self.bell.as_raw_fd()].into_iter();
            let readable =
                readable.chain(processes.iter().map(Process::stderr_pipe)).map(|fd| (fd, libc::POLLIN));
            let wanted = readable.chain(relay.iter().flat_map(Relay::awaited));
            events.clear();
            events.extend(wanted.map(|(fd, events)| libc::pollfd { fd, events, revents: 0 }));
            let soon = relay.as_ref().is_some_and(Relay::is_holding_back);
            let timeout =
                if soon { 1 } else { TICK.saturating_sub(last_look.elapsed()).as_millis() as i32 + 1 };
            // SAFETY: the pointer and the length are those of `events`.
            let interrupted = unsafe { libc::poll(events.as_mut_ptr(), events.len() as _, timeout) } < 0;
            if events[0].revents != 0 {
                return Err(io::Error::other("the judge has gone"));
            }
            if interrupted || events[1].revents != 0 {
                let _ = self.bell.read(&mut [0; 256]);
                processes.iter_mut().for_each(Process::reap_if_ended);
            }
            for (process, event) in processes.iter_mut().zip(&events[2..]) {
                if event.revents != 0 {
                    process.read_stderr();
                }
            }
            if let Some(relay) = relay {
                relay.pump(processes);
            }
            let interval = last_look.elapsed();
            if interval >= TICK {
                last_look = Instant::now();
                look(processes, relay, interval)?;
            }
        }
        Ok(())
    }
}

/// Time counts as idle only while nobody could use a core, so a busy machine costs a program nothing.
fn look(processes: &mut [Process], relay: &mut Option<Relay>, interval: Duration) -> io::Result<()> {
    let mut idle = interval;
    for process in processes.iter_mut().filter(|process| process.is_running()) {
        idle = idle.min(process.check(interval)?);
    }
    // A program that waited for this worker to take its words was not idle.
    let relayed = relay.as_mut().is_some_and(|relay| relay.pump(processes));
    let complained = processes.iter_mut().any(Process::read_stderr);
    let wall = processes[0].wall_limit();
    // While the solution runs, a standstill is put down to it. An interactor that hangs shows
    // itself afterwards, by not ending when its input does.
    if let Some(side) = processes.iter().position(Process::is_running).filter(|_| !relayed && !complained) {
        let limit = if side == 0 { wall } else { wall.max(Duration::from_secs(3)) };
        if processes[side].idle_for(idle, limit, side == 0)
            && let (0, Some(relay)) = (side, relay)
        {
            relay.note_stall(processes[1].is_running());
        }
    }
    Ok(())
}
