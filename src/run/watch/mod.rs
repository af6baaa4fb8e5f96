//! Watches running programs, and decides how each run ended. This is the same on every system:
//! a platform implements [`Process`], and calls [`Watch::step`] in a loop.

mod monitor;
mod relay;
#[cfg(test)]
mod tests;
mod transcript;

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

pub(super) use monitor::Monitor;
use relay::Relay;

use super::job::End;
use super::launch::Response;

/// How often a running program is measured. Its exit is noticed immediately.
pub(super) const TICK: Duration = Duration::from_millis(10);

pub(super) const MAX_THREADS: u64 = 512;

/// A running program. No method blocks.
pub(super) trait Process {
    /// Returns nothing if the system cannot measure the process.
    fn sample(&self) -> Option<Usage>;
    /// Kills the process and those that it started.
    fn kill(&mut self) -> io::Result<()>;
    /// If the process has exited, kills those that it started and returns its final measurements.
    fn try_wait(&mut self) -> io::Result<Option<ProcessExit>>;
    fn read(&mut self, stream: Stream, block: &mut [u8]) -> io::Result<usize>;
    /// This must not fail if the process has closed its stdin.
    fn write_stdin(&mut self, bytes: &[u8]) -> io::Result<usize>;
    /// The number of bytes that were written, but that the process has not read yet.
    fn unread_stdin(&self) -> io::Result<u64>;
    fn close_stdin(&mut self);
}

/// Stdout is a pipe only in an interaction, and so is stdin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Stdout,
    Stderr,
}

/// The measurements of a running process.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) cpu: Duration,
    pub(super) memory: u64,
    /// The size of the files that it has deleted but still holds.
    pub(super) deleted_files: u64,
    pub(super) threads: u64,
    /// No thread is running, or waiting for a core or a disk.
    pub(super) asleep: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ProcessExit {
    /// The exit code or the signal, or [`End::OutputLimit`] if the system itself enforced that limit.
    pub(super) status: End,
    pub(super) cpu: Duration,
    pub(super) wall: Duration,
    pub(super) memory: u64,
}

/// One program, or a solution (side 0) and an interactor (side 1) with a relay between them.
pub(super) struct Watch<P> {
    pub(super) monitors: Vec<Monitor<P>>,
    pub(super) relay: Option<Relay>,
    last_check: Instant,
}

impl<P: Process> Watch<P> {
    pub(super) fn new(monitors: Vec<Monitor<P>>) -> Self {
        Self { relay: (monitors.len() == 2).then(Relay::default), monitors, last_check: Instant::now() }
    }

    /// How long the platform may wait for an exit or for a pipe before the next step.
    pub(super) fn timeout(&self) -> Duration {
        if self.relay.as_ref().is_some_and(Relay::waits_for_interactor_to_sleep) {
            return Duration::from_millis(1);
        }
        TICK.saturating_sub(self.last_check.elapsed())
    }

    pub(super) fn step(&mut self) -> io::Result<()> {
        self.forward()?;
        let interval = self.last_check.elapsed();
        if interval >= TICK {
            self.last_check = Instant::now();
            self.check_limits(interval)?;
        }
        Ok(())
    }

    fn forward(&mut self) -> io::Result<bool> {
        self.relay.as_mut().map_or(Ok(false), |relay| relay.forward(&mut self.monitors))
    }

    /// Time is idle only while no program could use a core, so a busy machine costs a program nothing.
    fn check_limits(&mut self, interval: Duration) -> io::Result<()> {
        let mut idle = interval;
        for monitor in self.monitors.iter_mut().filter(|monitor| monitor.is_running()) {
            idle = idle.min(monitor.check_limits(interval)?);
        }
        if let Some(relay) = &mut self.relay {
            relay.add_time_in_doubt(idle);
            if self.monitors[0].was_stopped() {
                relay.add_time_since_stop(interval);
            }
        }
        // A program that was waiting for this worker to read its output was not idle.
        let mut was_waiting = self.forward()?;
        for monitor in &mut self.monitors {
            was_waiting |= monitor.read_stderr()?;
        }
        // While the solution runs, idle time counts against it. An interactor that hangs is detected
        // afterwards, when it does not exit at the end of its input.
        let limit = self.monitors[0].launch.limits.wall();
        match &mut self.monitors[..] {
            _ if was_waiting => {}
            [solution, ..] if solution.is_running() => {
                let stopped = solution.add_idle_time(idle, limit.saturating_sub(solution.cpu))?;
                if stopped && let Some(relay) = &mut self.relay {
                    relay.record_stall(&self.monitors)?;
                }
            }
            [_, interactor] if interactor.is_running() => {
                interactor.add_idle_time(idle, limit.max(Duration::from_secs(3)))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// `machine_killed` says whether an exit status was caused by the machine running out of memory.
    pub(super) fn finish(self, mut machine_killed: impl FnMut(End) -> bool) -> io::Result<Response> {
        let outcomes = self.monitors.into_iter().map(|monitor| monitor.finish(&mut machine_killed));
        Ok(Response {
            outcomes: outcomes.collect::<io::Result<_>>()?,
            has_grown: self.relay.as_ref().is_some_and(Relay::has_grown),
            log: self.relay.map(Relay::into_log).unwrap_or_default(),
        })
    }
}

/// Turns the result of a read or a write into `None` if the call would have had to wait.
fn if_ready(result: io::Result<usize>) -> io::Result<Option<usize>> {
    match result {
        Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(None),
        result => result.map(Some),
    }
}
