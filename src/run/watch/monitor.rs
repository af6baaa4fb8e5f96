//! The limits of one process: when to stop it, and which limit or exit status decides its [`End`].

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::transcript::Excerpt;
use super::{MAX_THREADS, Process, ProcessExit, Stream, TICK, if_ready};
use crate::run::job::{End, Outcome, no_output};
use crate::run::launch::{Launch, Role};
use crate::text::show_time;

const MAX_FILES: u64 = 10_000;

/// The working folder may contain its initial files, twice the output limit, and this much more.
const EXTRA_DISK_SPACE: u64 = 16 << 20;

pub(in crate::run) struct Monitor<P> {
    pub(in crate::run) process: P,
    pub(super) launch: Launch,
    /// Its stdout, unless that is a pipe.
    output: Option<File>,
    started: Instant,
    stderr: Excerpt,
    pub(super) cpu: Duration,
    memory: u64,
    idle: Duration,
    stopped_for: Option<End>,
    exit: Option<ProcessExit>,
}

impl<P: Process> Monitor<P> {
    pub(in crate::run) fn new(process: P, launch: Launch, output: Option<File>) -> Self {
        let (stderr, cpu, memory, idle, stopped_for, exit) = Default::default();
        Self {
            process,
            launch,
            output,
            started: Instant::now(),
            stderr,
            cpu,
            memory,
            idle,
            stopped_for,
            exit,
        }
    }

    pub(in crate::run) fn is_running(&self) -> bool {
        self.exit.is_none()
    }

    pub(in crate::run) fn check_exit(&mut self) -> io::Result<()> {
        if self.is_running() {
            self.exit = self.process.try_wait()?;
        }
        Ok(())
    }

    /// Returns whether there was anything to read.
    pub(in crate::run) fn read_stderr(&mut self) -> io::Result<bool> {
        let mut block = [0; 16 << 10];
        let count = if_ready(self.process.read(Stream::Stderr, &mut block))?.unwrap_or(0);
        self.stderr.add(&block[..count]);
        Ok(count > 0)
    }

    pub(super) fn stop(&mut self, reason: End) -> io::Result<()> {
        self.stopped_for.get_or_insert(reason);
        if self.is_running() { self.process.kill() } else { Ok(()) }
    }

    /// Stops the process if it has exceeded a limit. Returns how long it slept in the last `interval`.
    pub(super) fn check_limits(&mut self, interval: Duration) -> io::Result<Duration> {
        let limits = self.launch.limits;
        let deadline = limits.wall() * 10 + Duration::from_secs(120);
        if self.started.elapsed() > deadline {
            let (waited, cpu) = (show_time(deadline), show_time(self.cpu));
            return Err(io::Error::other(format!(
                "the machine is too busy: the program got only {cpu} of CPU time in {waited}"
            )));
        }
        let Some(sample) = self.process.sample() else { return Ok(interval.min(2 * TICK)) };
        let has_worked = sample.cpu > self.cpu;
        (self.cpu, self.memory) = (self.cpu.max(sample.cpu), self.memory.max(sample.memory));
        // The program runs a little longer than the limit, so that the user sees whether it was close.
        let extra_time = (limits.time / 4).clamp(Duration::from_millis(100), Duration::from_secs(2));
        if self.cpu > limits.time + extra_time {
            self.stop(End::CpuLimit)?;
        } else if self.memory > limits.memory {
            self.stop(End::MemoryLimit)?;
        } else if sample.threads > MAX_THREADS + 1 && self.stopped_for.is_none() {
            self.stderr
                .add(format!("\n[stopped because it has more than {MAX_THREADS} threads]\n").as_bytes());
            self.stop(End::MemoryLimit)?;
        } else if self.output_is_too_large()? || self.folder_is_too_large(sample.deleted_files) {
            self.stop(End::OutputLimit)?;
        }
        // A compiler is never idle, because it sleeps while its child processes work.
        Ok(match (sample.asleep && matches!(self.launch.role, Role::Program | Role::Script), has_worked) {
            (false, _) => Duration::ZERO,
            (true, true) => interval.min(2 * TICK),
            (true, false) => interval,
        })
    }

    /// Stops the process when its total idle time exceeds `limit`. Returns whether this call did so.
    pub(super) fn add_idle_time(&mut self, time: Duration, limit: Duration) -> io::Result<bool> {
        self.idle += time;
        if self.idle <= limit || self.stopped_for.is_some() {
            return Ok(false);
        }
        self.stop(End::WallLimit).map(|()| true)
    }

    pub(super) fn was_stopped(&self) -> bool {
        self.stopped_for.is_some()
    }

    fn output_is_too_large(&self) -> io::Result<bool> {
        self.output.as_ref().map_or(Ok(false), |file| Ok(file.metadata()?.len() > self.launch.limits.output))
    }

    fn folder_is_too_large(&self, deleted_files: u64) -> bool {
        let (mut files, mut bytes) = (0, deleted_files);
        measure_folder(&self.launch.folder, &mut files, &mut bytes);
        let allowed = self.launch.limits.output.saturating_mul(2);
        files > MAX_FILES || bytes > allowed.saturating_add(self.launch.initial_bytes + EXTRA_DISK_SPACE)
    }

    /// The measurements override the exit status, because exceeding a limit may have caused it.
    pub(super) fn finish(mut self, machine_killed: impl FnOnce(End) -> bool) -> io::Result<Outcome> {
        let exit = self.exit.ok_or(io::ErrorKind::WouldBlock)?;
        // The loop is bounded, because a leftover child process may still be writing.
        for _ in 0..128 {
            if !self.read_stderr()? {
                break;
            }
        }
        let (limits, cpu, memory) =
            (self.launch.limits, self.cpu.max(exit.cpu), self.memory.max(exit.memory));
        let end = match (self.stopped_for, exit.status) {
            _ if memory > limits.memory => End::MemoryLimit,
            _ if self.output_is_too_large()? || self.folder_is_too_large(0) => End::OutputLimit,
            (Some(End::OutputLimit), _) | (_, End::OutputLimit) => End::OutputLimit,
            _ if cpu > limits.time => End::CpuLimit,
            (Some(reason), _) => reason,
            (None, status) if machine_killed(status) => {
                return Err(io::Error::other("the machine ran out of memory and killed the program"));
            }
            (None, status) => status,
        };
        let (wall, stdout, stderr) = (exit.wall, no_output(), self.stderr.into_bytes());
        let (collected, created, thread_crash, low_limit) = Default::default();
        Ok(Outcome { end, cpu, wall, memory, stdout, stderr, collected, created, thread_crash, low_limit })
    }
}

/// Errors are ignored, because the program may be deleting its files at the same time.
fn measure_folder(folder: &Path, files: &mut u64, bytes: &mut u64) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        *files += 1;
        // On Windows, the size in the folder's own list is out of date while the file is open.
        match entry.path().symlink_metadata() {
            _ if *files > MAX_FILES => return,
            Ok(metadata) if metadata.is_dir() => measure_folder(&entry.path(), files, bytes),
            Ok(metadata) => *bytes = bytes.saturating_add(metadata.len()),
            Err(_) => {}
        }
    }
}
