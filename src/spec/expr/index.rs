//! A hash index that finds all rows with a given key in constant time.

use std::hash::{BuildHasher, RandomState};

/// Rows count from 0. A key is `width` numbers.
#[derive(Debug)]
pub(super) struct Index {
    width: usize,
    keys: Vec<i64>,
    /// Open addressing. Each place has the first row of a key plus 1, or else 0.
    places: Vec<u32>,
    /// For each row, the next row with the same key, and how many rows follow. Both are empty if no key repeats.
    next: Vec<u32>,
    following: Vec<u32>,
    hasher: Hasher,
}

/// Its multiplier is random, so that no output can be made to collide.
#[derive(Debug)]
pub(super) struct Hasher(u64);

impl Hasher {
    pub(super) fn new() -> Self {
        Self(RandomState::new().hash_one(0) | 1)
    }

    /// Where the search for a key starts, in a table of this size.
    #[inline(always)]
    pub(super) fn place(&self, key: &[i64], size: usize) -> usize {
        let mix = |hash: u64, &part: &i64| {
            let product = u128::from(hash ^ part as u64) * u128::from(self.0);
            (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        ((u128::from(key.iter().fold(self.0, mix)) * size as u128) >> 64) as usize
    }
}

impl Index {
    pub(super) fn new(width: usize, keys: Vec<i64>) -> Self {
        let rows = keys.len() / width;
        let (places, hasher) = (vec![0; 2 * rows + 1], Hasher::new());
        let mut index = Self { width, keys, places, next: Vec::new(), following: Vec::new(), hasher };
        for row in (0..rows).rev() {
            let place = index.place(index.key(row));
            if let Some(later) = std::mem::replace(&mut index.places[place], row as u32 + 1).checked_sub(1) {
                index.next.resize(rows, 0);
                index.following.resize(rows, 0);
                (index.next[row], index.following[row]) = (later, index.following[later as usize] + 1);
            }
        }
        index
    }

    #[inline(always)]
    fn key(&self, row: usize) -> &[i64] {
        &self.keys[row * self.width..][..self.width]
    }

    /// The place that has this key, or else the free place for it.
    #[inline(always)]
    fn place(&self, key: &[i64]) -> usize {
        let mut place = self.hasher.place(key, self.places.len());
        while let Some(row) = self.places[place].checked_sub(1)
            && !self.key(row as usize).iter().eq(key)
        {
            place = if place + 1 == self.places.len() { 0 } else { place + 1 };
        }
        place
    }

    #[inline(always)]
    pub(super) fn first(&self, key: &[i64]) -> Option<usize> {
        Some(self.places[self.place(key)].checked_sub(1)? as usize)
    }

    /// The next row with the same key.
    pub(super) fn after(&self, row: usize) -> Option<usize> {
        self.next.get(row).filter(|&&next| next > 0).map(|&next| next as usize)
    }

    /// The number of rows from this one on that have its key.
    pub(super) fn count_from(&self, row: usize) -> usize {
        1 + self.following.get(row).map_or(0, |&more| more as usize)
    }
}
