//! Bounded records of what programs say: the start, the end, and how much lies between.

use std::collections::VecDeque;

use crate::run::Speaker;

/// Bytes kept at each end of a stream.
const STREAM_REACH: usize = 8 << 10;
/// Bytes kept at each end of a turn, and turns kept at each end of a conversation.
const TURN_REACH: usize = 256;
const TURNS_KEPT: usize = 50;

#[derive(Default)]
pub(super) struct Excerpt<const REACH: usize = STREAM_REACH> {
    start: Vec<u8>,
    end: VecDeque<u8>,
    left_out: usize,
}

impl<const REACH: usize> Excerpt<REACH> {
    pub(super) fn add(&mut self, bytes: &[u8]) {
        let (start, rest) = bytes.split_at(bytes.len().min(REACH - self.start.len()));
        self.start.extend(start);
        self.left_out += (self.end.len() + rest.len()).saturating_sub(REACH);
        let rest = &rest[rest.len().saturating_sub(REACH)..];
        self.end.drain(..(self.end.len() + rest.len()).saturating_sub(REACH));
        self.end.extend(rest);
    }

    pub(super) fn into_bytes(mut self) -> Vec<u8> {
        if self.left_out > 0 {
            self.start.extend(format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        self.start.extend(self.end);
        self.start
    }
}

#[derive(Default)]
pub(super) struct Transcript {
    turns: VecDeque<(Speaker, Excerpt<TURN_REACH>)>,
    left_out: usize,
}

impl Transcript {
    pub(super) fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        if self.last_speaker() != Some(speaker) {
            if self.turns.len() == 2 * TURNS_KEPT {
                self.turns.remove(TURNS_KEPT);
                self.left_out += 1;
            }
            self.turns.push_back((speaker, Excerpt::default()));
        }
        if let Some((_, turn)) = self.turns.back_mut() {
            turn.add(bytes);
        }
    }

    pub(super) fn last_speaker(&self) -> Option<Speaker> {
        self.turns.back().map(|&(speaker, _)| speaker)
    }

    pub(super) fn into_turns(self) -> Vec<(Speaker, Vec<u8>)> {
        let mut turns: Vec<_> = self.turns.into_iter().map(|(who, turn)| (who, turn.into_bytes())).collect();
        if self.left_out > 0 {
            turns[TURNS_KEPT].1.splice(..0, format!("[{} turns left out]\n", self.left_out).bytes());
        }
        turns
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_is_the_same_however_the_stream_is_cut() {
        for size in 1..12 {
            for (whole, kept) in [("abcdef", "abcdef"), ("abcdefghijk", "abc\n[5 bytes left out]\nijk")] {
                let mut excerpt = Excerpt::<3>::default();
                whole.as_bytes().chunks(size).for_each(|chunk| excerpt.add(chunk));
                assert_eq!(excerpt.into_bytes(), kept.as_bytes());
            }
        }
    }
}
