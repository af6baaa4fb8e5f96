//! The stable random source: a seed gives the same values in every release and on every platform.
//!
//! `rand` may change its ranges and shuffles in any minor release, so this module uses only `next_u64`, and
//! test vectors fix its results. No value depends on floating point, hash order or the width of `usize`.

mod graph;
mod sample;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub use graph::{Graph, Shape};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::files::Digest;

/// A seeded source of random values. Its values never change between releases.
///
/// ```
/// let mut random = cairn::Random::new("any text");
/// let roll = random.int(1..=6);
/// assert_eq!(roll, cairn::Random::new("any text").int(1..=6));
/// ```
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// Creates a source with any text as its seed. Similar texts give unrelated values.
    pub fn new(seed: &str) -> Self {
        Self::from_digest(Digest::of(seed.as_bytes()))
    }

    pub(crate) fn from_digest(seed: Digest) -> Self {
        Self(ChaCha8Rng::from_seed(seed.bytes()))
    }

    /// Returns 64 uniformly random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniformly random value in `0..bound`, by Lemire's method of multiplication with rejection.
    #[inline]
    fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// Returns a uniformly random integer in the range.
    ///
    /// # Panics
    /// If the range is empty.
    #[inline]
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (low, high) = range.into_inner();
        assert!(low <= high, "the range {low}..={high} is empty");
        low.wrapping_add_unsigned(match high.abs_diff(low).checked_add(1) {
            Some(size) => self.below(size),
            None => self.next_u64(),
        })
    }

    /// Returns a uniformly random index from 0 to `length - 1`.
    ///
    /// # Panics
    /// If `length` is 0.
    #[inline]
    pub fn index(&mut self, length: usize) -> usize {
        assert!(length > 0, "there is nothing to choose from");
        self.below(length as u64) as usize
    }

    /// Returns true with probability `times / out_of`.
    ///
    /// # Panics
    /// If `out_of` is 0.
    #[inline]
    pub fn chance(&mut self, times: u32, out_of: u32) -> bool {
        self.int(1..=i64::from(out_of)) <= i64::from(times)
    }

    /// Chooses one of the items uniformly at random.
    ///
    /// # Panics
    /// If there are no items.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index(items.len())]
    }

    /// Shuffles the items in linear time. Every order is equally likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// Returns `length` independent, uniformly random integers in the range.
    ///
    /// # Panics
    /// If the range is empty and `length` is not 0.
    pub fn array(&mut self, length: usize, range: RangeInclusive<i64>) -> Vec<i64> {
        (0..length).map(|_| self.int(range.clone())).collect()
    }
}
