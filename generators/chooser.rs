//! Ways to choose a random number that prefer the values at which programs often fail.

use super::{GamePosition, Range};
use crate::Random;

/// The state of the file that is being generated.
pub(super) struct Chooser {
    pub(super) random: Random,
    pub(super) limits: [Range; 2],
    /// The cases that the file already has.
    pub(super) earlier: Vec<GamePosition>,
}

/// The number of bits of a positive value.
pub(super) fn bits(value: i64) -> i64 {
    i64::from(value.ilog2()) + 1
}

fn clamp(value: i64, range: &Range) -> i64 {
    value.clamp(*range.start(), *range.end())
}

impl Chooser {
    pub(super) fn uniform(&mut self, range: &Range) -> i64 {
        self.random.int(range.clone())
    }

    /// Every order of magnitude is as likely as any other.
    pub(super) fn any_scale(&mut self, range: &Range) -> i64 {
        let length = self.random.int(bits(*range.start())..=bits(*range.end()));
        self.random.int(clamp(1 << (length - 1), range)..=clamp((1 << length) - 1, range))
    }

    /// An end of the range, or sometimes the value next to it.
    pub(super) fn extreme(&mut self, range: &Range) -> i64 {
        let (low, high) = (*range.start(), *range.end());
        clamp(*self.random.pick(&[low, low, low + 1, high - 1, high, high, high]), range)
    }

    /// A power of two or a neighbour of one.
    pub(super) fn near_power(&mut self, range: &Range) -> i64 {
        let power = 1 << self.random.int(bits(*range.start()) - 1..=bits(*range.end()) - 1);
        clamp(power + self.random.int(-1..=1), range)
    }

    /// A value at which an integer type, an array or a number of digits often overflows.
    pub(super) fn landmark(&mut self, range: &Range) -> i64 {
        match self.random.index(5) {
            0 | 1 => self.extreme(range),
            2 | 3 => self.near_power(range),
            _ => {
                let power = 10i64.pow(self.random.int(0..=i64::from(range.end().ilog10())) as u32);
                clamp(power + self.random.int(-1..=1), range)
            }
        }
    }

    /// Uses one of the methods above, chosen at random.
    pub(super) fn varied(&mut self, range: &Range) -> i64 {
        match self.random.index(5) {
            0 | 1 => self.uniform(range),
            2 | 3 => self.any_scale(range),
            _ => self.landmark(range),
        }
    }

    pub(super) fn sign(&mut self) -> i64 {
        *self.random.pick(&[-1, 1])
    }

    /// Usually the previous case, and otherwise any earlier case.
    pub(super) fn recent(&mut self) -> Option<GamePosition> {
        let last = self.earlier.last()?;
        Some(if self.random.chance(3, 4) { last } else { self.random.pick(&self.earlier) }.clone())
    }
}
