//! Fast operations on a scanner's window: find many tokens at once, or the prefix that two windows share.

use super::simd::{self, Vector, WIDTH};
use super::{is_blank, parse_integer};

/// The bytes that separate tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separators {
    /// Space, tab, CR and LF.
    Blanks,
    /// Also form feed and vertical tab, like C's `isspace`.
    Spaces,
}

impl Separators {
    #[inline(always)]
    pub(crate) fn contains(self, byte: u8) -> bool {
        is_blank(byte) || (self == Self::Spaces && matches!(byte, 0x0b | 0x0c))
    }

    #[inline(always)]
    fn mask(self, bytes: &Vector) -> u32 {
        match self {
            Self::Blanks => {
                simd::equal_to(bytes, b' ') | simd::within(bytes, b'\t', b'\n') | simd::equal_to(bytes, b'\r')
            }
            Self::Spaces => simd::equal_to(bytes, b' ') | simd::within(bytes, b'\t', b'\r'),
        }
    }
}

/// The length of the longest common prefix of two slices.
#[inline]
pub(crate) fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const STRIDE: usize = 1024;
    let length = left.len().min(right.len());
    let mut at = 0;
    while let (Some(a), Some(b)) = (left[at..].first_chunk(), right[at..].first_chunk()) {
        let same = simd::equal(a, b).trailing_ones() as usize;
        at += same;
        if same < WIDTH {
            return at;
        }
        // The C library compares long runs faster, because it uses the widest vectors of the machine.
        while at % STRIDE == 64 && at + STRIDE <= length && left[at..][..STRIDE] == right[at..][..STRIDE] {
            at += STRIDE;
        }
    }
    at + left[at..].iter().zip(&right[at..]).take_while(|(a, b)| a == b).count()
}

const BLOCK: usize = 64;
/// A batch is full when it has this many token starts and ends.
const MAX_EDGES: usize = 1024;

/// The start and end offsets of the next complete tokens of a window.
pub(crate) struct Batch {
    edges: [u32; MAX_EDGES + BLOCK],
    count: usize,
}

impl Batch {
    pub(crate) fn new() -> Self {
        Self { edges: [0; MAX_EDGES + BLOCK], count: 0 }
    }

    /// Finds tokens at the start of `window`, which must not begin inside a token. It skips tokens near the
    /// end of the window, because they may continue after it.
    pub(crate) fn find(&mut self, window: &[u8], separators: Separators) {
        let (mut count, mut inside) = (0, 0);
        let (blocks, _) = window[..window.len().saturating_sub(WIDTH)].as_chunks::<BLOCK>();
        for (number, block) in blocks.iter().enumerate() {
            if count >= MAX_EDGES {
                break;
            }
            let parts = block.as_chunks().0.iter().rev();
            let token_bytes = !parts.fold(0, |bits, part| bits << WIDTH | u64::from(separators.mask(part)));
            let mut changes = token_bytes ^ (token_bytes << 1 | inside);
            inside = token_bytes >> (BLOCK - 1);
            let found = changes.count_ones() as usize;
            // Writing all 8 entries, even after the last change, costs less than a branch on each entry.
            for group in self.edges[count..count + BLOCK].as_chunks_mut::<8>().0 {
                for edge in group {
                    *edge = (number * BLOCK) as u32 + changes.trailing_zeros();
                    changes &= changes.wrapping_sub(1);
                }
                if changes == 0 {
                    break;
                }
            }
            count += found;
        }
        self.count = count;
    }

    /// The start and the end of each token that was found.
    #[inline(always)]
    pub(crate) fn spans(&self) -> &[[u32; 2]] {
        self.edges[..self.count].as_chunks().0
    }
}

/// A token of a batch. The bytes after it are readable too, so a short token is compared in one step.
#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    /// The rest of the window, from the start of the token.
    rest: &'a [u8],
    length: usize,
}

impl<'a> Token<'a> {
    #[inline(always)]
    pub(crate) fn at(window: &'a [u8], [start, end]: [u32; 2]) -> Self {
        Self { rest: &window[start as usize..], length: (end - start) as usize }
    }

    #[inline(always)]
    pub(crate) fn bytes(self) -> &'a [u8] {
        &self.rest[..self.length]
    }

    #[inline(always)]
    pub(crate) fn equals(self, other: Self) -> bool {
        self.length == other.length
            && match (self.rest.first_chunk(), other.rest.first_chunk()) {
                (Some(left), Some(right)) if self.length <= WIDTH => {
                    simd::equal(left, right).trailing_ones() as usize >= self.length
                }
                _ => self.bytes() == other.bytes(),
            }
    }

    /// Whether the token is a canonical 64-bit integer.
    #[inline(always)]
    pub(crate) fn is_integer(self) -> bool {
        match self.rest.first_chunk() {
            Some(bytes) if self.length <= WIDTH => {
                let sign = usize::from(bytes[0] == b'-');
                let plain = (simd::within(bytes, b'0', b'9') | sign as u32).trailing_ones() as usize;
                (plain >= self.length) & (self.length > sign) & ((bytes[sign] != b'0') | (self.length == 1))
            }
            _ => parse_integer(self.bytes()).is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn a_batch_contains_the_first_tokens_of_a_naive_split() {
        let mut random = Random::new("batch");
        for _ in 0..300 {
            let mut text = Vec::new();
            for _ in 0..random.int(100..=900) {
                if random.chance(1, 2) {
                    text.extend((random.next_u64() as i64 >> random.int(0..=63)).to_string().bytes());
                }
                text.push(*random.pick(b"   \n\n\t\r\x0b\x0c\x08\x0e00--/:\0\xa0"));
            }
            let separators = *random.pick(&[Separators::Blanks, Separators::Spaces]);
            let mut batch = Batch::new();
            batch.find(&text, separators);
            assert!(batch.spans().len() > 10);
            let mut naive = text.split(|&byte| separators.contains(byte)).filter(|token| !token.is_empty());
            let mut previous = Token::at(&text, batch.spans()[0]);
            for token in batch.spans().iter().map(|&span| Token::at(&text, span)) {
                assert_eq!(Some(token.bytes()), naive.next());
                assert_eq!(token.is_integer(), parse_integer(token.bytes()).is_some());
                assert_eq!(token.equals(previous), token.bytes() == previous.bytes());
                previous = token;
            }
        }
    }

    #[test]
    fn the_common_prefix_ends_at_the_first_difference() {
        let left = [b'a'; 2300];
        for at in 0..left.len() {
            let mut right = left;
            right[at] = b'b';
            assert_eq!((common_prefix(&left, &right), common_prefix(&left[..at], &left)), (at, at));
        }
    }
}
