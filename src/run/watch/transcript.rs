//! Size-limited records of what programs print: the start, the end, and how much was omitted.

use std::collections::VecDeque;

use crate::run::job::Speaker;

/// The number of bytes that are kept at each end of a stream.
const STREAM_BYTES_KEPT: usize = 8 << 10;
/// The number of bytes kept at each end of a turn, and of turns kept at each end of an interaction.
const TURN_BYTES_KEPT: usize = 256;
const TURNS_KEPT: usize = 50;

#[derive(Default)]
pub(super) struct Excerpt<const KEPT: usize = STREAM_BYTES_KEPT> {
    start: Vec<u8>,
    end: VecDeque<u8>,
    omitted: usize,
}

impl<const KEPT: usize> Excerpt<KEPT> {
    pub(super) fn add(&mut self, bytes: &[u8]) {
        let (start, rest) = bytes.split_at(bytes.len().min(KEPT - self.start.len()));
        self.start.extend(start);
        self.omitted += (self.end.len() + rest.len()).saturating_sub(KEPT);
        let rest = &rest[rest.len().saturating_sub(KEPT)..];
        self.end.drain(..(self.end.len() + rest.len()).saturating_sub(KEPT));
        self.end.extend(rest);
    }

    pub(super) fn into_bytes(mut self) -> Vec<u8> {
        if self.omitted > 0 {
            self.start.extend(format!("\n[{} bytes omitted]\n", self.omitted).bytes());
        }
        self.start.extend(self.end);
        self.start
    }
}

#[derive(Default)]
pub(super) struct Transcript {
    turns: VecDeque<(Speaker, Excerpt<TURN_BYTES_KEPT>)>,
    omitted: usize,
}

impl Transcript {
    pub(super) fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        if self.last_speaker() != Some(speaker) {
            if self.turns.len() == 2 * TURNS_KEPT {
                self.turns.remove(TURNS_KEPT);
                self.omitted += 1;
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
        if self.omitted > 0 {
            turns[TURNS_KEPT].1.splice(..0, format!("[{} turns omitted]\n", self.omitted).bytes());
        }
        turns
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_does_not_depend_on_the_size_of_the_chunks() {
        for size in 1..12 {
            for (stream, kept) in [("abcdef", "abcdef"), ("abcdefghijk", "abc\n[5 bytes omitted]\nijk")] {
                let mut excerpt = Excerpt::<3>::default();
                stream.as_bytes().chunks(size).for_each(|chunk| excerpt.add(chunk));
                assert_eq!(excerpt.into_bytes(), kept.as_bytes());
            }
        }
    }
}
