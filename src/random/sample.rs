//! Generates distinct values, permutations, partitions and strings.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::Random;
use crate::error::{Error, Result};

impl Random {
    /// Returns `count` different integers from the range, in random order, in time linear in `count`. It is
    /// an error if the range contains fewer integers.
    ///
    /// ```
    /// let mut random = cairn::Random::new("seed");
    /// assert_eq!(random.distinct(3, 1..=1_000_000_000)?.len(), 3);
    /// assert!(random.distinct(3, 1..=2).is_err());
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn distinct(&mut self, count: usize, range: RangeInclusive<i64>) -> Result<Vec<i64>> {
        let (low, high) = range.into_inner();
        let size = (i128::from(high) - i128::from(low) + 1).max(0);
        if size < count as i128 {
            return Err(Error::new(format!("{low}..{high} does not contain {count} different values")));
        }
        // Both branches run the first steps of the same shuffle, so they give the same values.
        if size <= 4 * count as i128 {
            let mut values: Vec<i64> = (low..=high).collect();
            for at in 0..count {
                let other = self.int(low + at as i64..=high).abs_diff(low) as usize;
                values.swap(at, other);
            }
            values.truncate(count);
            return Ok(values);
        }
        let mut moved = HashMap::with_capacity(count);
        let step = |place: i64| {
            let (other, here) = (self.int(place..=high), moved.remove(&place).unwrap_or(place));
            if other == place { here } else { moved.insert(other, here).unwrap_or(other) }
        };
        Ok((low..=high).take(count).map(step).collect())
    }

    /// Returns a uniformly random permutation of the numbers from 1 to `length`.
    ///
    /// ```
    /// let order = cairn::Random::new("seed").permutation(4);
    /// assert_eq!(order.iter().sum::<usize>(), 10);
    /// ```
    pub fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut numbers: Vec<usize> = (1..=length).collect();
        self.shuffle(&mut numbers);
        numbers
    }

    /// Returns `parts` integers, each at least `least`, whose sum is `total`. Every such list is equally
    /// likely, and it is an error if there is none. It takes O(`parts` log `parts`) time.
    ///
    /// ```
    /// let sizes = cairn::Random::new("seed").partition(200_000, 10, 2)?;
    /// assert_eq!(sizes.iter().sum::<i64>(), 200_000);
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn partition(&mut self, total: i64, parts: usize, least: i64) -> Result<Vec<i64>> {
        let spare = i128::from(total) - parts as i128 * i128::from(least);
        let fits = spare >= 0 && spare + i128::from(least.max(0)) <= i64::MAX.into();
        let end = match i64::try_from(spare + parts as i128) {
            Ok(0) if parts == 0 => return Ok(Vec::new()),
            Ok(end) if fits && parts > 0 => end,
            _ => {
                return Err(Error::new(format!(
                    "{total} cannot be split into {parts} parts of at least {least}"
                )));
            }
        };
        let mut cuts = self.distinct(parts - 1, 1..=end - 1)?;
        cuts.extend([0, end]);
        cuts.sort_unstable();
        Ok(cuts.windows(2).map(|pair| pair[1] - pair[0] - 1 + least).collect())
    }

    /// Returns `length` independent random characters from the alphabet. A character that is listed twice is
    /// twice as likely.
    ///
    /// ```
    /// let row = cairn::Random::new("seed").string(8, "...#");
    /// assert_eq!(row.len(), 8);
    /// ```
    ///
    /// # Panics
    /// If the alphabet is empty and `length` is not 0.
    pub fn string(&mut self, length: usize, alphabet: &str) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..length).map(|_| *self.pick(&alphabet)).collect()
    }
}
