//! The worker process. It starts the programs that Cairn asks for, and waits until they have exited.

use std::fs::{self, File};
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, IntoRawFd, OwnedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::sync::atomic::{AtomicI32, Ordering};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::Mode;
use rustix::io::{ioctl_fionbio, retry_on_intr};

use super::kernel::{self, Sandbox};
use super::process::ProcessGroup;
use super::{IGNORED_SIGNALS, checked, set_signal, wire};
use crate::run::job::End;
use crate::run::launch::{Confinement, Greeting, Launch, Response, WORKING_FOLDERS};
use crate::run::watch::{Monitor, Watch};

/// The handler of `SIGCHLD` writes a byte to this pipe.
static EXIT_PIPE: AtomicI32 = AtomicI32::new(-1);

struct Server<'a> {
    socket: &'a UnixStream,
    sandbox: Sandbox,
    exit_pipe: PipeReader,
}

/// The main function of a worker, whose stdin is its socket.
pub(crate) fn serve() -> ExitCode {
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from) else {
        return ExitCode::FAILURE;
    };
    let Err(cause) = serve_on(&socket) else { return ExitCode::SUCCESS };
    let _ = wire::send(&socket, &Err::<(), _>(cause.to_string()), &[]);
    ExitCode::FAILURE
}

/// Fails only if the worker cannot start.
fn serve_on(socket: &UnixStream) -> io::Result<()> {
    let exit_pipe = set_up_signals()?;
    close_inherited_files_on_exec()?;
    rustix::process::umask(Mode::RWXG | Mode::RWXO);
    let private = fs::Permissions::from_mode(0o700);
    let scratch =
        tempfile::Builder::new().prefix("cairn-run-").permissions(private).tempdir().map_err(|cause| {
            io::Error::other(format!(
                "cannot create a scratch folder: {cause}; set TMPDIR to a writable folder"
            ))
        })?;
    let folder = scratch.path().canonicalize()?;
    WORKING_FOLDERS.iter().try_for_each(|name| fs::create_dir(folder.join(name)))?;
    let sandbox = Sandbox::new(highest_level_allowed()?)?;
    let greeting = Greeting { confinement: sandbox.level(), folder };
    let _ = Server { socket, sandbox, exit_pipe }.answer_requests(greeting);
    // Cairn may be adding a file at this moment, so one attempt may not be enough.
    let _ = (0..3).any(|_| fs::remove_dir_all(scratch.path()).is_ok());
    Ok(())
}

/// `CAIRN_CONFINEMENT` can lower the level, but cannot raise it.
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

/// Returns a pipe that becomes readable when a child process exits.
fn set_up_signals() -> io::Result<PipeReader> {
    extern "C" fn on_child_exit(_: i32) {
        // SAFETY: `write` is async-signal-safe. The pipe is never full, so `errno` does not change.
        unsafe { libc::write(EXIT_PIPE.load(Ordering::Relaxed), c"!".as_ptr().cast(), 1) };
    }
    let (reader, writer) = io::pipe()?;
    ioctl_fionbio(&writer, true)?;
    EXIT_PIPE.store(writer.into_raw_fd(), Ordering::Relaxed);
    // SAFETY: the only handler writes to a pipe, and the set is initialized before it is used.
    unsafe {
        IGNORED_SIGNALS.into_iter().try_for_each(|signal| set_signal(signal, libc::SIG_IGN).map(drop))?;
        set_signal(libc::SIGCHLD, on_child_exit as *const () as libc::sighandler_t)?;
        let mut none = std::mem::zeroed();
        checked(libc::sigemptyset(&mut none))?;
        checked(libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut()))?;
    }
    Ok(reader)
}

/// A program must not inherit the files that Cairn's parent process left open.
fn close_inherited_files_on_exec() -> io::Result<()> {
    for entry in fs::read_dir(kernel::OPEN_FILES)? {
        if let Ok(file @ 3..) = entry?.file_name().to_string_lossy().parse::<RawFd>() {
            // SAFETY: the call takes no pointer, and closes nothing.
            checked(unsafe { libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC) })?;
        }
    }
    Ok(())
}

impl Server<'_> {
    /// Returns an error when Cairn has closed the socket.
    fn answer_requests(mut self, greeting: Greeting) -> io::Result<()> {
        wire::send(self.socket, &Ok::<_, ()>(greeting), &[])?;
        loop {
            let (launches, streams) = wire::receive(self.socket)?;
            let response = self.run(launches, streams);
            let cleanup = self.sandbox.kill_leftover_processes();
            wire::send(self.socket, &cleanup.and(response).map_err(|cause| cause.to_string()), &[])?;
        }
    }

    fn run(&mut self, launches: Vec<Launch>, streams: Vec<OwnedFd>) -> io::Result<Response> {
        let mut files = <[OwnedFd; 2]>::try_from(streams).ok();
        if files.is_none() && launches.len() == 1 {
            return Err(io::Error::other("a worker received no streams: too many files are open"));
        }
        let mut monitors = Vec::new();
        for launch in launches {
            let process = ProcessGroup::start(&mut self.sandbox, &launch, files.as_ref())?;
            monitors.push(Monitor::new(process, launch, files.take().map(|[_, stdout]| File::from(stdout))));
        }
        let mut watch = Watch::new(monitors);
        while watch.monitors.iter().any(Monitor::is_running) {
            self.wait_for_event(&mut watch)?;
            watch.step()?;
        }
        watch.finish(|status| {
            status == End::Signalled(libc::SIGKILL) && self.sandbox.machine_ran_out_of_memory()
        })
    }

    fn wait_for_event(&mut self, watch: &mut Watch<ProcessGroup>) -> io::Result<()> {
        let stderr =
            watch.monitors.iter().filter_map(|monitor| Some(monitor.process.stderr.as_ref()?.as_fd()));
        let files = [self.socket.as_fd(), self.exit_pipe.as_fd()].into_iter().chain(stderr);
        let mut events: Vec<_> = files.map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN)).collect();
        let stderr_events = 2..events.len();
        for (side, channel) in watch.relay.iter().flat_map(|relay| &relay.channels).enumerate() {
            let reader = watch.monitors[side].process.stdout.as_ref().filter(|_| channel.wants_to_read());
            let writer = watch.monitors[1 - side].process.stdin.as_ref().filter(|_| channel.wants_to_write());
            events.extend(reader.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
            events.extend(writer.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        }
        let listener_events = events.len()..;
        events.extend(self.sandbox.listener().map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN)));
        // If `SIGCHLD` interrupts the call, the retry finds a byte in the exit pipe.
        let timeout = watch.timeout().try_into().map_err(io::Error::other)?;
        retry_on_intr(|| poll(&mut events, Some(&timeout)))?;
        let is_ready = |event: &PollFd| !event.revents().is_empty();
        if is_ready(&events[0]) {
            return Err(io::Error::other("Cairn has closed the connection"));
        }
        let (has_exit, has_stderr) = (is_ready(&events[1]), events[stderr_events].iter().any(is_ready));
        if events[listener_events].iter().any(is_ready) {
            self.sandbox.answer_call(watch.monitors.iter_mut().filter_map(|it| it.process.meter.as_mut()))?;
        }
        if has_exit {
            let _count = self.exit_pipe.read(&mut [0; 256])?;
            watch.monitors.iter_mut().try_for_each(Monitor::check_exit)?;
        }
        if has_stderr {
            watch.monitors.iter_mut().try_for_each(|monitor| monitor.read_stderr().map(drop))?;
        }
        Ok(())
    }
}
