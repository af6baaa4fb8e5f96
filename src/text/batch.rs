//! A scanner's window taken block by block: its next few hundred tokens, or the part that it
//! shares with another window.

use super::lanes::{self, Lanes, WIDTH};
use super::{is_blank, parse_integer};

/// The bytes that stand between tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separators {
    /// Space, tab, CR and LF.
    Blanks,
    /// Form feed and vertical tab too, as C's `isspace`.
    Spaces,
}

impl Separators {
    #[inline(always)]
    pub(crate) fn hold(self, byte: u8) -> bool {
        is_blank(byte) || (self == Self::Spaces && matches!(byte, 0x0b | 0x0c))
    }

    #[inline(always)]
    fn among(self, bytes: &Lanes) -> u32 {
        match self {
            Self::Blanks => {
                lanes::are(bytes, b' ') | lanes::within(bytes, b'\t', b'\n') | lanes::are(bytes, b'\r')
            }
            Self::Spaces => lanes::are(bytes, b' ') | lanes::within(bytes, b'\t', b'\r'),
        }
    }
}

/// The number of bytes with which both slices start.
#[inline]
pub(crate) fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const STRIDE: usize = 1024;
    let length = left.len().min(right.len());
    let mut at = 0;
    while let (Some(a), Some(b)) = (left[at..].first_chunk(), right[at..].first_chunk()) {
        let same = lanes::equal(a, b).trailing_ones() as usize;
        at += same;
        if same < WIDTH {
            return at;
        }
        // A long run is left to the C library, which has the widest vectors of the machine.
        while at % STRIDE == 64 && at + STRIDE <= length && left[at..][..STRIDE] == right[at..][..STRIDE] {
            at += STRIDE;
        }
    }
    at + left[at..].iter().zip(&right[at..]).take_while(|(a, b)| a == b).count()
}

const BLOCK: usize = 64;
/// Starts and ends of tokens that make a full batch.
const EDGES: usize = 1024;

/// Where the next whole tokens of a window start and end.
pub(crate) struct Batch {
    edges: [u32; EDGES + BLOCK],
    count: usize,
}

impl Batch {
    pub(crate) fn new() -> Self {
        Self { edges: [0; EDGES + BLOCK], count: 0 }
    }

    /// Finds tokens at the start of `window`, which must not begin inside one. Those near its end
    /// are left out, since they may go on beyond it.
    pub(crate) fn find(&mut self, window: &[u8], separators: Separators) {
        let (mut count, mut inside) = (0, 0);
        let (blocks, _) = window[..window.len().saturating_sub(WIDTH)].as_chunks::<BLOCK>();
        for (number, block) in blocks.iter().enumerate() {
            if count >= EDGES {
                break;
            }
            let parts = block.as_chunks().0.iter().rev();
            let solid = !parts.fold(0, |bits, part| bits << WIDTH | u64::from(separators.among(part)));
            let mut changes = solid ^ (solid << 1 | inside);
            inside = solid >> (BLOCK - 1);
            let found = changes.count_ones() as usize;
            // Whole groups are written, past the last change too: that costs less than a branch on each.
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

/// A token of a batch. The bytes after it can be read too, so a short one is looked at in one step.
#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    /// The window from the token's start on.
    onwards: &'a [u8],
    length: usize,
}

impl<'a> Token<'a> {
    #[inline(always)]
    pub(crate) fn at(window: &'a [u8], [start, end]: [u32; 2]) -> Self {
        Self { onwards: &window[start as usize..], length: (end - start) as usize }
    }

    #[inline(always)]
    pub(crate) fn bytes(self) -> &'a [u8] {
        &self.onwards[..self.length]
    }

    #[inline(always)]
    pub(crate) fn equals(self, other: Self) -> bool {
        self.length == other.length
            && match (self.onwards.first_chunk(), other.onwards.first_chunk()) {
                (Some(left), Some(right)) if self.length <= WIDTH => {
                    lanes::equal(left, right).trailing_ones() as usize >= self.length
                }
                _ => self.bytes() == other.bytes(),
            }
    }

    /// Whether it is a canonical 64-bit integer.
    #[inline(always)]
    pub(crate) fn is_integer(self) -> bool {
        match self.onwards.first_chunk() {
            Some(bytes) if self.length <= WIDTH => {
                let sign = usize::from(bytes[0] == b'-');
                let plain = (lanes::within(bytes, b'0', b'9') | sign as u32).trailing_ones() as usize;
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
    fn a_batch_holds_the_first_tokens_of_a_naive_split() {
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
            let mut naive = text.split(|&byte| separators.hold(byte)).filter(|token| !token.is_empty());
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
