//! One running process: its measurements, and the limit that stops it.

use std::fs::{self, File};
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::child::Plan;
use super::kernel::{self, Sandbox};
use super::serve::{TICK, never_block};
use super::transcript::Excerpt;
use crate::run::End;
use crate::run::platform::{Launch, Measured, Role};
use crate::text::show_time;

const MAX_THREADS: u64 = 512;
const MAX_FILES: u64 = 10_000;

/// What the working folder may hold beyond the given files and twice the output limit.
const SPARE_ROOM: u64 = 16 << 20;

/// What the kernel says of a running process.
#[derive(Default)]
pub(super) struct Sample {
    pub(super) cpu: Duration,
    pub(super) memory: u64,
    pub(super) threads: u64,
    /// No thread runs, or waits for a core or a disk.
    pub(super) asleep: bool,
}

struct Exit {
    status: i32,
    wall: Duration,
}

/// Dropping it kills it.
pub(super) struct Process {
    id: libc::pid_t,
    launch: Launch,
    folder: PathBuf,
    started: Instant,
    stderr: Option<PipeReader>,
    complaints: Excerpt,
    /// Its stdout, unless that is a pipe.
    pub(super) output: Option<File>,
    cpu: Duration,
    memory: u64,
    idle: Duration,
    stopped_for: Option<End>,
    exit: Option<Exit>,
}

impl Process {
    pub(super) fn start(
        sandbox: &mut Sandbox,
        launch: Launch,
        folder: PathBuf,
        [stdin, stdout]: [BorrowedFd; 2],
    ) -> io::Result<Self> {
        let (stderr, theirs) = io::pipe()?;
        never_block(&stderr)?;
        let stdout = if launch.role == Role::Compiler { theirs.as_fd() } else { stdout };
        let plan = Plan::new(&launch, &folder, [stdin, stdout, theirs.as_fd()].map(|it| it.as_raw_fd()))?;
        let mut attempts = 0;
        let (started, id) = loop {
            attempts += 1;
            match (Instant::now(), sandbox.spawn(&plan, &launch, &folder)) {
                (started, Ok(id)) => break (started, id),
                // A process that the judge is starting may hold the new file open for a moment.
                (_, Err(cause)) if cause.raw_os_error() == Some(libc::ETXTBSY) && attempts < 500 => {
                    std::thread::sleep(TICK);
                }
                (_, Err(cause)) => return Err(cannot_start(&launch, &cause)),
            }
        };
        Ok(Self {
            id,
            launch,
            folder,
            started,
            stderr: Some(stderr),
            complaints: Excerpt::default(),
            output: None,
            cpu: Duration::ZERO,
            memory: 0,
            idle: Duration::ZERO,
            stopped_for: None,
            exit: None,
        })
    }

    pub(super) fn is_running(&self) -> bool {
        self.exit.is_none()
    }

    pub(super) fn is_asleep(&self) -> bool {
        kernel::sample(self.id).is_none_or(|sample| sample.asleep)
    }

    pub(super) fn wall_limit(&self) -> Duration {
        self.launch.limits.wall()
    }

    pub(super) fn output_limit(&self) -> u64 {
        self.launch.limits.output
    }

    /// A negative number, which `poll` passes over, once it is closed.
    pub(super) fn stderr_pipe(&self) -> RawFd {
        self.stderr.as_ref().map_or(-1, AsRawFd::as_raw_fd)
    }

    /// Says whether there was anything to read.
    pub(super) fn read_stderr(&mut self) -> bool {
        let mut block = [0; 16 << 10];
        match self.stderr.as_mut().map(|pipe| pipe.read(&mut block)) {
            Some(Ok(0)) => self.stderr = None,
            Some(Ok(count)) => {
                self.complaints.add(&block[..count]);
                return true;
            }
            _ => {}
        }
        false
    }

    pub(super) fn stop(&mut self, reason: End) {
        self.stopped_for.get_or_insert(reason);
        if self.is_running() {
            self.kill_group();
        }
    }

    fn kill_group(&self) {
        // SAFETY: the call takes no pointer. The group is that of our own child.
        unsafe { libc::kill(-self.id, libc::SIGKILL) };
    }

    pub(super) fn reap_if_ended(&mut self) {
        self.reap(libc::WNOHANG);
    }

    fn reap(&mut self, options: i32) {
        // SAFETY: the struct holds only numbers.
        let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
        // SAFETY: both pointers are to live locals.
        if !self.is_running() || unsafe { libc::wait4(self.id, &mut status, options, &mut usage) } != self.id
        {
            return;
        }
        self.exit = Some(Exit { status, wall: self.started.elapsed() });
        self.kill_group();
        let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        self.cpu = self.cpu.max(time(usage.ru_utime) + time(usage.ru_stime));
        self.memory = self.memory.max(usage.ru_maxrss as u64 * kernel::PEAK_MEMORY_UNIT);
    }

    /// Stops it if it has passed a limit. Gives the part of the last `interval` that it slept through.
    pub(super) fn check(&mut self, interval: Duration) -> io::Result<Duration> {
        let limits = self.launch.limits;
        let patience = limits.wall() * 10 + Duration::from_secs(120);
        if self.started.elapsed() > patience {
            let (waited, cpu) = (show_time(patience), show_time(self.cpu));
            return Err(io::Error::other(format!(
                "the machine is too busy: in {waited} the program got {cpu}"
            )));
        }
        let Some(sample) = kernel::sample(self.id) else { return Ok(interval.min(2 * TICK)) };
        let has_worked = sample.cpu > self.cpu;
        (self.cpu, self.memory) = (self.cpu.max(sample.cpu), self.memory.max(sample.memory));
        // It runs on a little past the limit, so that a near miss can be told from a hopeless one.
        if self.cpu
            > limits.time + (limits.time / 4).clamp(Duration::from_millis(100), Duration::from_secs(2))
        {
            self.stop(End::CpuLimit);
        } else if self.memory > limits.memory {
            self.stop(End::MemoryLimit);
        } else if sample.threads > MAX_THREADS && self.stopped_for.is_none() {
            self.complaints
                .add(format!("\n[stopped for having more than {MAX_THREADS} threads]\n").as_bytes());
            self.stop(End::MemoryLimit);
        } else if self.has_flooded() || self.has_filled_its_folder() {
            self.stop(End::OutputLimit);
        }
        // A compiler sleeps while its own children work.
        Ok(match (sample.asleep && self.launch.role == Role::Program, has_worked) {
            (false, _) => Duration::ZERO,
            (true, true) => interval.min(2 * TICK),
            (true, false) => interval,
        })
    }

    /// Adds idle time, and says whether that has just stopped it at `limit`.
    pub(super) fn idle_for(&mut self, time: Duration, limit: Duration, counting_cpu: bool) -> bool {
        self.idle += time;
        let spent = self.idle + if counting_cpu { self.cpu } else { Duration::ZERO };
        let stops = spent > limit && self.stopped_for.is_none();
        if stops {
            self.stop(End::WallLimit);
        }
        stops
    }

    fn has_flooded(&self) -> bool {
        let size = self.output.as_ref().and_then(|file| file.metadata().ok()).map_or(0, |about| about.len());
        size > self.launch.limits.output
    }

    fn has_filled_its_folder(&self) -> bool {
        let (mut files, mut bytes) = (0, 0);
        weigh(&self.folder, &mut files, &mut bytes);
        let room = self.launch.limits.output.saturating_mul(2).saturating_add(self.launch.given + SPARE_ROOM);
        files > MAX_FILES || bytes > room
    }

    /// Measurements decide before the exit status does, which a passed limit may have caused.
    pub(super) fn measured(&mut self, sandbox: &mut Sandbox) -> io::Result<Measured> {
        let Exit { status, wall } = *self.exit.as_ref().ok_or(io::ErrorKind::WouldBlock)?;
        // A stray process that still writes must not hold the worker here.
        let _ = (0..128).all(|_| self.read_stderr());
        let (limits, signal) =
            (self.launch.limits, libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status)));
        let end = match (self.stopped_for, signal) {
            _ if self.memory > limits.memory => End::MemoryLimit,
            _ if self.has_flooded() || signal == Some(libc::SIGXFSZ) => End::OutputLimit,
            (Some(End::OutputLimit), _) => End::OutputLimit,
            _ if self.cpu > limits.time => End::CpuLimit,
            (Some(reason), _) => reason,
            (None, Some(libc::SIGKILL)) if sandbox.machine_ran_out_of_memory() => {
                return Err(io::Error::other("the machine ran out of memory, and killed the program"));
            }
            (None, Some(signal)) => End::Signalled(signal),
            (None, None) => End::Exited(libc::WEXITSTATUS(status)),
        };
        let stderr = std::mem::take(&mut self.complaints).into_bytes();
        Ok(Measured { end, cpu: self.cpu, wall, memory: self.memory, stderr })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.is_running() {
            self.kill_group();
            self.reap(0);
        }
    }
}

fn weigh(folder: &Path, files: &mut u64, bytes: &mut u64) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        *files += 1;
        match entry.metadata() {
            _ if *files > MAX_FILES => return,
            Ok(about) if about.is_dir() => weigh(&entry.path(), files, bytes),
            Ok(about) => *bytes = bytes.saturating_add(about.len()),
            Err(_) => {}
        }
    }
}

fn cannot_start(launch: &Launch, cause: &io::Error) -> io::Error {
    let advice = match cause.raw_os_error() {
        Some(libc::EACCES) => "; TMPDIR must allow executables, and an interpreter must be `readable`",
        Some(libc::ENOEXEC) => "; it is not an executable for this machine",
        Some(libc::ENOENT) => "; it, or the interpreter that it names, is missing",
        _ => "",
    };
    io::Error::other(format!("cannot start {}: {cause}{advice}", launch.command[0]))
}
