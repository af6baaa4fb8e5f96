//! Tests of the limits and the relay, with simulated processes.

use std::collections::VecDeque;

use super::*;
use crate::run::job::{Limits, Stall};
use crate::run::launch::Launch;

const LIMITS: Limits = Limits { time: Duration::from_secs(1), memory: 100, output: 10 };
const KILLED: End = End::Signalled(9);

#[derive(Default)]
struct Fake {
    sample: Usage,
    status: Option<End>,
    printed: VecDeque<u8>,
    received: Vec<u8>,
    closed: bool,
    has_closed_stdout: bool,
    cannot_be_measured: bool,
}

impl Process for Fake {
    fn sample(&self) -> Option<Usage> {
        (!self.cannot_be_measured).then_some(self.sample)
    }
    fn kill(&mut self) -> io::Result<()> {
        self.status = Some(KILLED);
        Ok(())
    }
    fn try_wait(&mut self) -> io::Result<Option<ProcessExit>> {
        Ok(self.status.map(|status| ProcessExit {
            status,
            cpu: self.sample.cpu,
            wall: TICK,
            memory: self.sample.memory,
        }))
    }
    fn read(&mut self, stream: Stream, block: &mut [u8]) -> io::Result<usize> {
        if stream == Stream::Stderr || (self.printed.is_empty() && !self.has_closed_stdout) {
            return Err(ErrorKind::WouldBlock.into());
        }
        io::Read::read(&mut self.printed, block)
    }
    /// Takes one byte at a time, like a pipe that is almost full.
    fn write_stdin(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::Write::write(&mut self.received, &bytes[..1])
    }
    fn unread_stdin(&self) -> io::Result<u64> {
        Ok(self.received.len() as u64)
    }
    fn close_stdin(&mut self) {
        self.closed = true;
    }
}

fn start(sides: usize, sample: Usage) -> Watch<Fake> {
    let launch = Launch { limits: LIMITS, ..Launch::default() };
    let monitor = |_| Monitor::new(Fake { sample, ..Fake::default() }, launch.clone(), None);
    Watch::new((0..sides).map(monitor).collect())
}

impl Watch<Fake> {
    fn simulate(&mut self, seconds: u32) {
        for _ in 0..seconds * 100 {
            self.monitors.iter_mut().try_for_each(Monitor::check_exit).unwrap();
            self.check_limits(TICK).unwrap();
        }
    }
}

#[test]
fn memory_overrides_output_which_overrides_time_which_overrides_the_exit_status() {
    for (milliseconds, memory, threads, status, expected) in [
        (1000, 100, 1, Some(End::Exited(3)), Some(End::Exited(3))),
        (1001, 100, 1, Some(End::Exited(0)), Some(End::CpuLimit)),
        (1001, 100, 1, Some(End::OutputLimit), Some(End::OutputLimit)),
        (1001, 101, 1, Some(End::OutputLimit), Some(End::MemoryLimit)),
        (1251, 101, 1, None, Some(End::MemoryLimit)),
        (0, 0, 514, None, Some(End::MemoryLimit)),
        // The main thread does not count.
        (0, 0, 513, None, Some(End::WallLimit)),
        // The machine killed it. That is an error, not a verdict.
        (0, 0, 1, Some(KILLED), None),
    ] {
        let mut watch = start(
            1,
            Usage {
                cpu: Duration::from_millis(milliseconds),
                memory,
                deleted_files: 0,
                threads,
                asleep: true,
            },
        );
        watch.monitors[0].process.status = status;
        watch.simulate(4);
        let response = watch.finish(|status| status == KILLED).ok();
        assert_eq!(
            response.map(|response| response.outcomes[0].end),
            expected,
            "{milliseconds} {memory} {status:?}"
        );
    }
}

#[test]
fn the_interactor_sees_the_end_only_when_it_has_read_everything_and_sleeps() {
    for (has_read, asleep) in [(false, true), (true, false), (true, true)] {
        let mut watch = start(2, Usage { asleep, ..Usage::default() });
        watch.monitors[0].process.printed.extend(b"? 1\n");
        watch.monitors[0].process.status = Some(End::Exited(0));
        watch.simulate(1);
        assert_eq!(watch.monitors[1].process.received, b"? 1\n");
        watch.monitors[1].process.received.retain(|_| !has_read);
        watch.simulate(1);
        assert_eq!(watch.monitors[1].process.closed, has_read && asleep);
        assert_eq!(watch.relay.unwrap().into_log().interactor_ended_first, !(has_read && asleep));
    }
}

#[test]
fn an_interactor_that_is_exiting_is_not_taken_for_one_that_waits_for_input() {
    for (has_closed_stdout, cannot_be_measured) in [(true, false), (false, true)] {
        for exits in [true, false] {
            let mut watch = start(2, Usage::default());
            watch.monitors[0].process.status = Some(End::Exited(9));
            watch.simulate(1);
            let sample = Usage { asleep: true, ..Usage::default() };
            watch.monitors[1].process =
                Fake { sample, has_closed_stdout, cannot_be_measured, ..Fake::default() };
            watch.check_limits(TICK).unwrap();
            watch.monitors[1].process.status = exits.then_some(End::Exited(1));
            watch.simulate(1);
            assert!(watch.monitors[1].process.closed);
            assert_eq!(watch.relay.unwrap().into_log().interactor_ended_first, exits, "{has_closed_stdout}");
        }
    }
}

#[test]
fn a_stall_is_attributed_to_the_side_whose_turn_it_was() {
    for (query, reply, late_reply, end, stall) in [
        ("", "1\n", "", End::WallLimit, Some(Stall::SolutionNotReading)),
        ("? 1", "", "2\n", End::WallLimit, Some(Stall::SolutionSilent)),
        ("? 1\n", "", "-1\n", End::WallLimit, Some(Stall::SolutionSilent)),
        ("? 1\n", "", "2\n", End::WallLimit, Some(Stall::InteractorUnflushed)),
        ("? 12345678\n", "", "", End::OutputLimit, None),
    ] {
        let mut watch = start(2, Usage { asleep: true, ..Usage::default() });
        watch.monitors[0].process.printed.extend(query.bytes());
        watch.monitors[1].process.printed.extend(reply.bytes());
        watch.simulate(4);
        watch.monitors[1].process.printed.extend(late_reply.bytes());
        watch.simulate(4);
        let response = watch.finish(|_| false).unwrap();
        assert_eq!((response.outcomes[0].end, response.log.stall), (end, stall), "{query:?} {late_reply:?}");
        assert_eq!(response.outcomes[1].end, End::WallLimit, "the interactor never exits");
    }
}
