//! Families for any game that is played on a row of piles.

use super::{Chooser, Family, GamePosition, Method, Range};

pub(super) const TINY: Family = Family {
    name: "tiny",
    about: "every position, in every order, smallest first",
    method: Method::Listed(every),
};
pub(super) const UNIFORM: Family =
    Family { name: "uniform", about: "uniformly random positions", method: Method::Random(uniform) };
pub(super) const LIMITS: Family = Family {
    name: "limits",
    about: "the minimum and maximum number and size of piles, separately and together",
    method: Method::Random(at_limits),
};
pub(super) const LARGEST: Family = Family {
    name: "largest",
    about: "the maximum number of piles, at or near the maximum size",
    method: Method::Random(largest),
};
pub(super) const CARRY_OVER: Family = Family {
    name: "carry-over",
    about: "cases that repeat, shorten or complete earlier ones, to catch state that is not reset",
    method: Method::Random(carry_over),
};

impl Chooser {
    pub(super) fn sizes(&self) -> Range {
        self.limits[1].clone()
    }

    /// Chooses the number of piles, often at a limit.
    pub(super) fn count(&mut self) -> usize {
        let counts = self.limits[0].clone();
        match self.random.index(4) {
            0 => self.extreme(&counts) as usize,
            1 => self.any_scale(&counts) as usize,
            _ => self.uniform(&counts) as usize,
        }
    }

    /// Generates piles in one style: uniform, of all magnitudes, at boundary values, close together, or of
    /// few sizes.
    pub(super) fn piles(&mut self, count: usize) -> GamePosition {
        let sizes = self.sizes();
        match self.random.index(7) {
            0 => (0..count).map(|_| self.any_scale(&sizes)).collect(),
            1 => (0..count).map(|_| self.landmark(&sizes)).collect(),
            2 => {
                let top = self.varied(&sizes);
                self.random.array(count, (top - count as i64).max(*sizes.start())..=top)
            }
            3 => self.few_sizes(count),
            _ => self.random.array(count, sizes),
        }
    }

    pub(super) fn few_sizes(&mut self, count: usize) -> GamePosition {
        let sizes = self.sizes();
        let choices: Vec<i64> = (0..=self.random.index(3)).map(|_| self.varied(&sizes)).collect();
        (0..count).map(|_| *self.random.pick(&choices)).collect()
    }

    /// Usually shuffles the piles. Sometimes it sorts them in either direction, or keeps their order.
    pub(super) fn laid_out(&mut self, mut piles: GamePosition) -> GamePosition {
        match self.random.index(10) {
            0 => {}
            1 => piles.sort_unstable(),
            2 => piles.sort_unstable_by(|a, b| b.cmp(a)),
            _ => self.random.shuffle(&mut piles),
        }
        piles
    }

    /// An index that is often the first or the last.
    pub(super) fn place(&mut self, length: usize) -> usize {
        let anywhere = self.random.index(length);
        *self.random.pick(&[0, length - 1, anywhere, anywhere])
    }
}

/// Adds or removes one stone. If the limits allow neither, it adds or removes one pile.
pub(super) fn disturb(chooser: &mut Chooser, piles: &mut GamePosition) {
    let (sizes, place) = (chooser.sizes(), chooser.place(piles.len()));
    let step = chooser.sign();
    match [step, -step].into_iter().find(|step| sizes.contains(&(piles[place] + step))) {
        Some(step) => piles[place] += step,
        None if step > 0 => piles.push(piles[place]),
        None => drop(piles.remove(place)),
    }
}

fn every([counts, sizes]: &[Range; 2], wanted: usize) -> Vec<GamePosition> {
    let room = sizes.end() - sizes.start();
    let mut all = Vec::new();
    // The weight of a position is its number of piles plus the stones above the minimum size in each pile.
    for weight in *counts.start()..=counts.end() * (room + 1) {
        for count in *counts.start()..=weight.min(*counts.end()) {
            let mut extra = vec![0; count as usize];
            let mut more = fill_from_the_back(&mut extra, weight - count, room);
            while more {
                all.push(extra.iter().map(|extra| extra + sizes.start()).collect());
                if all.len() == wanted {
                    return all;
                }
                more = next_with_the_same_sum(&mut extra, room);
            }
        }
    }
    all
}

/// Distributes `stones`, at most `room` to each pile, in the lexicographically first way. Returns whether
/// they fit.
fn fill_from_the_back(piles: &mut [i64], mut stones: i64, room: i64) -> bool {
    for pile in piles.iter_mut().rev() {
        *pile = stones.min(room);
        stones -= *pile;
    }
    stones == 0
}

fn next_with_the_same_sum(piles: &mut [i64], room: i64) -> bool {
    let mut behind = 0;
    for index in (0..piles.len()).rev() {
        if behind > 0 && piles[index] < room {
            piles[index] += 1;
            return fill_from_the_back(&mut piles[index + 1..], behind - 1, room);
        }
        behind += piles[index];
    }
    false
}

fn uniform(chooser: &mut Chooser) -> GamePosition {
    let [counts, sizes] = chooser.limits.clone();
    let count = chooser.uniform(&counts);
    chooser.random.array(count as usize, sizes)
}

fn at_limits(chooser: &mut Chooser) -> GamePosition {
    let [counts, sizes] = chooser.limits.clone();
    let count = if chooser.random.chance(3, 4) { chooser.extreme(&counts) } else { chooser.uniform(&counts) }
        as usize;
    let mut piles = match chooser.random.index(3) {
        0 => vec![chooser.extreme(&sizes); count],
        1 => (0..count).map(|_| chooser.extreme(&sizes)).collect(),
        _ => chooser.random.array(count, sizes.clone()),
    };
    for _ in 0..chooser.random.index(3) {
        let place = chooser.place(count);
        piles[place] = chooser.extreme(&sizes);
    }
    piles
}

fn largest(chooser: &mut Chooser) -> GamePosition {
    let [counts, sizes] = chooser.limits.clone();
    let count = (counts.end() - chooser.random.int(0..=3) / 3).max(*counts.start());
    let spread = chooser.any_scale(&(1..=(sizes.end() - sizes.start()) / 4 + 1)) - 1;
    chooser.random.array(count as usize, sizes.end() - spread..=*sizes.end())
}

fn carry_over(chooser: &mut Chooser) -> GamePosition {
    let count = chooser.count();
    let Some(mut piles) = chooser.recent() else { return chooser.piles(count) };
    let cut = chooser.random.index(piles.len()) + 1;
    match chooser.random.index(9) {
        0 => {}
        // A shorter case, so that an array may still contain old values.
        1 => piles.truncate(cut),
        2 => drop(piles.pop()),
        // A case with the same possible cache key: the length, the start, the end or the sum.
        3 => disturb(chooser, &mut piles),
        4 => (piles[0], piles[cut - 1]) = (piles[0] + 1, piles[cut - 1] - 1),
        // A case that cancels a count or an xor that was not reset.
        5 => {
            let all = piles.clone();
            piles.retain(|pile| all.iter().filter(|&other| other == pile).count() % 2 == 1);
        }
        6 => piles = [&piles[..cut], &piles[..cut]].concat(),
        _ => piles = chooser.piles(count),
    }
    piles
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn tiny_lists_each_position_once() {
        let all = every(&[2..=5, 7..=9], usize::MAX);
        assert_eq!(all.len(), 9 + 27 + 81 + 243);
        assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), all.len());
        assert!(all.iter().flatten().all(|pile| (7..=9).contains(pile)));
    }
}
