//! Carries a conversation between a solution (side 0) and an interactor (side 1).
//!
//! Standing between them lets the worker keep a transcript, spare both a broken pipe, and tell
//! without a race whether the interactor's verdict came from the solution's words or from its end.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use super::serve::never_block;
use super::transcript::Transcript;
use super::watch::Process;
use crate::run::platform::Talk;
use crate::run::{End, Speaker, Stall};

/// Unread bytes at which a speaker is made to wait.
const MAX_BACKLOG: usize = 64 << 20;

/// One side's words on their way to the other.
struct Channel {
    from: Option<PipeReader>,
    to: Option<PipeWriter>,
    /// A copy of the listener's end, which shows how much it has left unread.
    listeners_end: PipeReader,
    backlog: VecDeque<u8>,
    total: u64,
}

pub(super) struct Relay {
    channels: [Channel; 2],
    transcript: Transcript,
    ends_line: bool,
    interactor_met_the_end: bool,
    stall: Option<Stall>,
    /// The interactor owed a reply when the conversation stalled.
    reply_owed: bool,
    block: Vec<u8>,
}

impl Channel {
    /// With the speaker's stdout and the listener's stdin.
    fn new() -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        never_block(&from)?;
        never_block(&to)?;
        let (listeners_end, backlog) = (stdin.try_clone()?, VecDeque::new());
        Ok((
            Self { from: Some(from), to: Some(to), listeners_end, backlog, total: 0 },
            stdout.into(),
            stdin.into(),
        ))
    }

    fn is_all_read(&self) -> bool {
        let mut unread: libc::c_int = 0;
        // SAFETY: this request writes one `int`.
        unsafe { libc::ioctl(self.listeners_end.as_raw_fd(), libc::FIONREAD, &mut unread) };
        unread == 0 && self.backlog.is_empty()
    }

    /// The speaker has finished, and the listener has not been shown that yet.
    fn has_end_to_pass_on(&self) -> bool {
        self.from.is_none() && self.backlog.is_empty() && self.to.is_some()
    }
}

impl Relay {
    /// With each side's stdin and stdout.
    pub(super) fn new() -> io::Result<(Self, [[OwnedFd; 2]; 2])> {
        let (queries, solution_out, interactor_in) = Channel::new()?;
        let (replies, interactor_out, solution_in) = Channel::new()?;
        let relay = Self {
            channels: [queries, replies],
            transcript: Transcript::default(),
            ends_line: false,
            interactor_met_the_end: false,
            stall: None,
            reply_owed: false,
            block: vec![0; 64 << 10],
        };
        Ok((relay, [[solution_in, solution_out], [interactor_in, interactor_out]]))
    }

    /// Descriptors, and the events on them that call for a [`Relay::pump`].
    pub(super) fn awaited(&self) -> impl Iterator<Item = (RawFd, i16)> {
        self.channels.iter().flat_map(|channel| {
            let from = channel.from.as_ref().filter(|_| channel.backlog.len() < MAX_BACKLOG);
            let to = channel.to.as_ref().filter(|_| !channel.backlog.is_empty());
            let from = from.map(|pipe| (pipe.as_raw_fd(), libc::POLLIN));
            from.into_iter().chain(to.map(|pipe| (pipe.as_raw_fd(), libc::POLLOUT)))
        })
    }

    /// Whether it waits for the interactor to fall asleep, of which no event tells.
    pub(super) fn is_holding_back(&self) -> bool {
        self.channels[0].has_end_to_pass_on()
    }

    /// Moves what can be moved without waiting, and says whether that was anything.
    pub(super) fn pump(&mut self, processes: &mut [Process]) -> bool {
        let mut moved = false;
        for side in 0..2 {
            // What a side left in its pipe as it ended is taken at once.
            while self.listen(side, &mut processes[side]) {
                moved = true;
                if processes[side].is_running() {
                    break;
                }
            }
            let (channel, listener) = (&mut self.channels[side], &processes[1 - side]);
            if !listener.is_running() {
                channel.to = None;
            }
            match &mut channel.to {
                None => channel.backlog.clear(),
                Some(_) if channel.backlog.is_empty() => {}
                Some(pipe) => {
                    let count = pipe.write(channel.backlog.as_slices().0).unwrap_or(0);
                    channel.backlog.drain(..count);
                    moved |= count > 0;
                }
            }
            // The interactor is shown the end only when it can get no further without it.
            if channel.has_end_to_pass_on() && (side == 1 || (channel.is_all_read() && listener.is_asleep()))
            {
                channel.to = None;
                self.interactor_met_the_end |= side == 0;
            }
        }
        moved
    }

    fn listen(&mut self, side: usize, speaker: &mut Process) -> bool {
        let channel = &mut self.channels[side];
        let Some(pipe) = channel.from.as_mut().filter(|_| channel.backlog.len() < MAX_BACKLOG) else {
            return false;
        };
        let count = match pipe.read(&mut self.block) {
            Ok(count @ 1..) => count,
            Err(_) if speaker.is_running() => return false,
            _ => {
                channel.from = None;
                return false;
            }
        };
        let words = &self.block[..count];
        channel.total += count as u64;
        if channel.total > speaker.output_limit() {
            speaker.stop(End::OutputLimit);
            channel.from = None;
        }
        channel.backlog.extend(words);
        // A lone "-1" is how interactors answer an input that ends too soon.
        if side == 1 && self.reply_owed && words.trim_ascii() != b"-1" {
            self.stall = Some(Stall::InteractorUnflushed);
        }
        self.ends_line = words.ends_with(b"\n");
        self.transcript.add([Speaker::Solution, Speaker::Interactor][side], words);
        true
    }

    /// To be called as the wall limit stops the solution.
    pub(super) fn note_stall(&mut self, interactor_is_running: bool) {
        let is_waiting = interactor_is_running && self.channels[1].is_all_read();
        self.stall = Some(if is_waiting { Stall::SolutionSilent } else { Stall::SolutionNotReading });
        self.reply_owed = is_waiting
            && match self.transcript.last_speaker() {
                Some(speaker) => speaker == Speaker::Solution && self.ends_line,
                None => true,
            };
    }

    pub(super) fn has_grown(&self) -> bool {
        self.channels.iter().any(|channel| channel.backlog.capacity() > 256 << 10)
    }

    pub(super) fn into_talk(self) -> Talk {
        let transcript = self.transcript.into_turns();
        Talk { interactor_ended_first: !self.interactor_met_the_end, transcript, stall: self.stall }
    }
}
