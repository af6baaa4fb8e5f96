//! The system calls behind [`Process`].

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread, retry_on_intr};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, kill_process_group, waitid, waitpid,
};

use super::checked;
use super::exec::Exec;
use super::kernel::{Meter, Sandbox};
use crate::run::job::End;
use crate::run::launch::{Launch, Role};
use crate::run::watch::{Process, ProcessExit, Stream, TICK, Usage};

/// A program and its process group. Dropping it kills the group.
pub(super) struct ProcessGroup {
    /// This is `None` once the leader is reaped, because another process may then get its id.
    leader: Option<Pid>,
    /// A copy of a fork server shares the group of that server, but it is always a single process.
    is_copy: bool,
    pub(super) meter: Option<Meter>,
    started: Instant,
    pub(super) stdin: Option<PipeWriter>,
    /// A copy of the program's end. It prevents a broken pipe, and shows how much is unread.
    programs_stdin: Option<PipeReader>,
    /// Each of these becomes `None` when its end is read.
    pub(super) stdout: Option<PipeReader>,
    pub(super) stderr: Option<PipeReader>,
}

impl ProcessGroup {
    /// Without `files` for stdin and stdout, the program gets pipes.
    pub(super) fn start(
        sandbox: &mut Sandbox,
        launch: &Launch,
        files: Option<&[OwnedFd; 2]>,
    ) -> io::Result<Self> {
        let (stderr, programs_stderr) = output_pipe()?;
        let (leader, meter, stdin, programs_stdin, stdout) = Default::default();
        let (started, stderr) = (Instant::now(), Some(stderr));
        let mut group =
            Self { leader, is_copy: false, meter, started, stdin, programs_stdin, stdout, stderr };
        let [stdin, stdout] = match files {
            Some(files) => files,
            None => &group.create_pipes()?,
        };
        let stdout = if launch.role == Role::Compiler { &programs_stderr } else { stdout };
        let streams = [stdin, stdout, &programs_stderr].map(AsFd::as_fd);
        if let Some((id, meter)) = sandbox.fork(launch, streams)? {
            (group.leader, group.is_copy, group.meter) = (Some(id), true, Some(meter));
            return Ok(group);
        }
        let exec = Exec::new(launch, streams)?;
        let mut attempts = 0;
        while group.leader.is_none() {
            (attempts, group.started) = (attempts + 1, Instant::now());
            match sandbox.spawn(&exec, launch) {
                Ok(id) => (group.leader, group.meter) = (Some(id), Some(Meter::new(id, launch))),
                // Another process that Cairn is starting may have the new file open for a moment.
                Err(cause) if cause.raw_os_error() == Some(libc::ETXTBSY) && attempts < 500 => {
                    std::thread::sleep(TICK)
                }
                Err(cause) => return Err(cannot_start(launch, &cause)),
            }
        }
        Ok(group)
    }

    /// Returns the program's ends.
    fn create_pipes(&mut self) -> io::Result<[OwnedFd; 2]> {
        let ((programs_stdin, stdin), (stdout, programs_stdout)) = (io::pipe()?, output_pipe()?);
        ioctl_fionbio(&stdin, true)?;
        (self.stdin, self.programs_stdin, self.stdout) =
            (Some(stdin), Some(programs_stdin.try_clone()?), Some(stdout));
        Ok([programs_stdin.into(), programs_stdout])
    }
}

fn output_pipe() -> io::Result<(PipeReader, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    ioctl_fionbio(&reader, true)?;
    Ok((reader, writer.into()))
}

impl Process for ProcessGroup {
    fn sample(&self) -> Option<Usage> {
        self.meter.as_ref()?.sample()
    }

    fn kill(&mut self) -> io::Result<()> {
        let kill = if self.is_copy { kill_process } else { kill_process_group };
        match self.leader.map_or(Ok(()), |leader| kill(leader, Signal::KILL)) {
            // Some systems give these errors for a group that contains only zombies.
            Err(Errno::SRCH | Errno::PERM) if cfg!(not(target_os = "linux")) => Ok(()),
            result => Ok(result?),
        }
    }

    fn try_wait(&mut self) -> io::Result<Option<ProcessExit>> {
        let Some(leader) = self.leader else { return Ok(None) };
        // `NOWAIT` keeps the leader as a zombie, so the group's id is still ours when we kill it.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        // macOS also reports a process that is only stopped.
        let Some(exit) = waitid(WaitId::Pid(leader), options)?.filter(|status| !status.stopped()) else {
            return Ok(None);
        };
        let wall = self.started.elapsed();
        self.kill()?;
        (self.leader, self.meter) = (None, None);
        // SAFETY: the struct contains only numbers.
        let mut usage = unsafe { std::mem::zeroed::<libc::rusage>() };
        // SAFETY: a null status is allowed, and the other pointer is to a live local.
        checked(unsafe { libc::wait4(leader.as_raw_pid(), std::ptr::null_mut(), 0, &mut usage) })?;
        let status = match (exit.terminating_signal(), exit.exit_status()) {
            (Some(libc::SIGXFSZ), _) => End::OutputLimit,
            (Some(signal), _) => End::Signalled(signal),
            // Some systems report more than the usual 8 bits.
            (None, code) => End::Exited(code.ok_or(io::ErrorKind::InvalidData)? & 0xff),
        };
        let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        let memory = usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
        Ok(Some(ProcessExit { status, cpu: time(usage.ru_utime) + time(usage.ru_stime), wall, memory }))
    }

    fn read(&mut self, stream: Stream, block: &mut [u8]) -> io::Result<usize> {
        let pipe = if stream == Stream::Stdout { &mut self.stdout } else { &mut self.stderr };
        let count = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(block))?;
        pipe.take_if(|_| count == 0);
        Ok(count)
    }

    fn write_stdin(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes)
    }

    fn unread_stdin(&self) -> io::Result<u64> {
        self.programs_stdin.as_ref().map_or(Ok(0), |pipe| Ok(ioctl_fionread(pipe)?))
    }

    fn close_stdin(&mut self) {
        self.stdin = None;
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if let (Some(leader), Ok(())) = (self.leader, self.kill()) {
            let _ = retry_on_intr(|| waitpid(Some(leader), WaitOptions::empty()));
        }
    }
}

fn cannot_start(launch: &Launch, cause: &io::Error) -> io::Error {
    let advice = match cause.raw_os_error() {
        Some(libc::EACCES) => "; TMPDIR must allow executables, and an interpreter must be in `readable`",
        Some(libc::ENOEXEC) => "; it is not an executable for this machine",
        Some(libc::ENOENT) => "; the file or its interpreter does not exist",
        _ => "",
    };
    io::Error::other(format!("cannot start {}: {cause}{advice}", launch.command[0]))
}
