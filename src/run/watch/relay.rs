//! Forwards the output of a solution (side 0) and an interactor (side 1) to each other.
//!
//! This lets the worker keep a transcript, protect both sides from a broken pipe, and know without
//! a race whether the interactor's verdict came from the solution's output or from its exit.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use super::monitor::Monitor;
use super::transcript::Transcript;
use super::{Process, Stream, if_ready};
use crate::run::job::{End, Speaker, Stall};
use crate::run::launch::InteractionLog;

/// A sender must wait when this many of its bytes are buffered.
const MAX_BUFFERED: usize = 64 << 20;
const TIME_FOR_BACKLOG: Duration = Duration::from_secs(3);
const TIME_TO_EXIT: Duration = Duration::from_millis(200);

/// The output of one side, on its way to the other side.
#[derive(Default)]
pub(in crate::run) struct Channel {
    buffer: VecDeque<u8>,
    total_bytes: u64,
    sender_finished: bool,
    closed: bool,
}

impl Channel {
    pub(in crate::run) fn wants_to_read(&self) -> bool {
        !self.sender_finished && self.buffer.len() < MAX_BUFFERED
    }

    pub(in crate::run) fn wants_to_write(&self) -> bool {
        !self.closed && !self.buffer.is_empty()
    }

    fn is_all_read(&self, receiver: &impl Process) -> io::Result<bool> {
        Ok(self.buffer.is_empty() && receiver.unread_stdin()? == 0)
    }

    /// The sender has finished, but the receiver cannot see the end of its input yet.
    fn can_close(&self) -> bool {
        self.sender_finished && self.buffer.is_empty() && !self.closed
    }

    fn close(&mut self, receiver: &mut impl Process) {
        receiver.close_stdin();
        self.buffer.clear();
        self.closed = true;
    }
}

#[derive(Default)]
pub(in crate::run) struct Relay {
    /// The index is the side of the sender.
    pub(in crate::run) channels: [Channel; 2],
    transcript: Transcript,
    line_is_complete: bool,
    interactor_saw_eof: bool,
    stall: Option<Stall>,
    /// It was the interactor's turn to reply when the interaction stalled.
    reply_was_due: bool,
    block: Vec<u8>,
    /// How long ago a limit stopped the solution.
    since_stop: Duration,
    /// For how long it has been unclear whether the interactor is exiting or waits for input.
    in_doubt: Option<Duration>,
}

impl Relay {
    /// A slow interactor could need hours for all that a runaway solution printed. So it gets only some time to
    /// find a wrong move in it.
    pub(super) fn add_time_since_stop(&mut self, time: Duration) {
        self.since_stop += time;
        if self.since_stop > TIME_FOR_BACKLOG {
            self.channels[0].buffer.clear();
        }
    }

    pub(super) fn add_time_in_doubt(&mut self, time: Duration) {
        self.in_doubt = self.in_doubt.map(|so_far| so_far + time);
    }

    /// The system has no event for a process that starts to sleep, so the caller must check often.
    pub(super) fn waits_for_interactor_to_sleep(&self) -> bool {
        self.channels[0].can_close()
    }

    /// Forwards what it can without waiting, and returns whether there was anything to forward.
    pub(super) fn forward(&mut self, monitors: &mut [Monitor<impl Process>]) -> io::Result<bool> {
        let mut moved = false;
        for side in 0..2 {
            // The output of a side that has exited is read completely.
            while self.read_from(side, &mut monitors[side])? {
                moved = true;
                if monitors[side].is_running() {
                    break;
                }
            }
            let (channel, receiver) = (&mut self.channels[side], &mut monitors[1 - side]);
            if !receiver.is_running() {
                channel.close(&mut receiver.process);
            }
            if channel.wants_to_write() {
                let count =
                    if_ready(receiver.process.write_stdin(channel.buffer.as_slices().0))?.unwrap_or(0);
                channel.buffer.drain(..count);
                moved |= count > 0;
            }
            if channel.can_close() && (side == 1 || self.needs_eof(receiver)?) {
                self.channels[side].close(&mut receiver.process);
                self.interactor_saw_eof |= side == 0;
            }
        }
        Ok(moved)
    }

    /// The interactor sees the end of its input only when it cannot continue without it.
    fn needs_eof(&mut self, interactor: &mut Monitor<impl Process>) -> io::Result<bool> {
        let in_doubt = self.in_doubt.take().unwrap_or_default();
        if !self.channels[0].is_all_read(&interactor.process)? {
            return Ok(false);
        }
        // A process that is exiting may seem asleep, or cannot be measured. By then it has closed its stdout,
        // so we look at that after the sample.
        let sample = interactor.process.sample();
        if sample.is_some_and(|sample| !sample.asleep) || self.read_from(1, interactor)? {
            return Ok(false);
        }
        self.in_doubt = (sample.is_none() || self.channels[1].sender_finished).then_some(in_doubt);
        Ok(self.in_doubt.is_none_or(|time| time >= TIME_TO_EXIT))
    }

    fn read_from(&mut self, side: usize, sender: &mut Monitor<impl Process>) -> io::Result<bool> {
        let channel = &mut self.channels[side];
        if !channel.wants_to_read() {
            return Ok(false);
        }
        self.block.resize(64 << 10, 0);
        let bytes = match if_ready(sender.process.read(Stream::Stdout, &mut self.block))? {
            Some(count @ 1..) => &self.block[..count],
            None if sender.is_running() => return Ok(false),
            _ => {
                channel.sender_finished = true;
                return Ok(false);
            }
        };
        channel.total_bytes += bytes.len() as u64;
        if channel.total_bytes > sender.launch.limits.output {
            sender.stop(End::OutputLimit)?;
            channel.sender_finished = true;
        }
        channel.buffer.extend(bytes);
        // Interactors print just "-1" when their input ends too early. That is not a late reply.
        if side == 1 && self.reply_was_due && bytes.trim_ascii() != b"-1" {
            self.stall = Some(Stall::InteractorUnflushed);
        }
        self.line_is_complete = bytes.ends_with(b"\n");
        self.transcript.add([Speaker::Solution, Speaker::Interactor][side], bytes);
        Ok(true)
    }

    /// Call this when the wall time limit stops the solution.
    pub(super) fn record_stall(&mut self, monitors: &[Monitor<impl Process>]) -> io::Result<()> {
        let is_waiting = monitors[1].is_running() && self.channels[1].is_all_read(&monitors[0].process)?;
        self.stall = Some(if is_waiting { Stall::SolutionSilent } else { Stall::SolutionNotReading });
        let sent_a_query = |last| last == Speaker::Solution && self.line_is_complete;
        self.reply_was_due = is_waiting && self.transcript.last_speaker().is_none_or(sent_a_query);
        Ok(())
    }

    pub(super) fn has_grown(&self) -> bool {
        self.channels.iter().any(|channel| channel.buffer.capacity() > 256 << 10)
    }

    pub(super) fn into_log(self) -> InteractionLog {
        let transcript = self.transcript.into_turns();
        InteractionLog { interactor_ended_first: !self.interactor_saw_eof, transcript, stall: self.stall }
    }
}
