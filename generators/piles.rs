//! Families for any game that is played on a row of piles.

use super::{Draw, Family, Position, Range, Source};

pub(super) const TINY: Family = Family {
    name: "tiny",
    about: "every position, in every order, smallest first",
    source: Source::Listed(every),
};
pub(super) const UNIFORM: Family =
    Family { name: "uniform", about: "uniformly random positions", source: Source::Drawn(uniform) };
pub(super) const LIMITS: Family = Family {
    name: "limits",
    about: "the fewest and most piles, the smallest and largest, alone and together",
    source: Source::Drawn(at_limits),
};
pub(super) const LARGEST: Family = Family {
    name: "largest",
    about: "the most piles, at or near the largest size",
    source: Source::Drawn(largest),
};
pub(super) const CARRY_OVER: Family = Family {
    name: "carry-over",
    about: "cases that repeat, shorten or complete earlier ones, for state left between cases",
    source: Source::Drawn(carry_over),
};

impl Draw {
    pub(super) fn sizes(&self) -> Range {
        self.limits[1].clone()
    }

    /// A number of piles, often an extreme one.
    pub(super) fn count(&mut self) -> usize {
        let counts = self.limits[0].clone();
        match self.random.index(4) {
            0 => self.extreme(&counts) as usize,
            1 => self.any_scale(&counts) as usize,
            _ => self.uniform(&counts) as usize,
        }
    }

    /// Piles with one character: spread out, of all scales, at landmarks, close together, or of few sizes.
    pub(super) fn piles(&mut self, count: usize) -> Position {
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

    pub(super) fn few_sizes(&mut self, count: usize) -> Position {
        let sizes = self.sizes();
        let palette: Vec<i64> = (0..=self.random.index(3)).map(|_| self.varied(&sizes)).collect();
        (0..count).map(|_| *self.random.pick(&palette)).collect()
    }

    /// Mostly shuffles; sometimes sorts either way, or leaves the order of construction.
    pub(super) fn laid_out(&mut self, mut piles: Position) -> Position {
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

/// Adds or takes one stone, or else one pile.
pub(super) fn disturb(draw: &mut Draw, piles: &mut Position) {
    let (sizes, place) = (draw.sizes(), draw.place(piles.len()));
    let step = draw.sign();
    match [step, -step].into_iter().find(|step| sizes.contains(&(piles[place] + step))) {
        Some(step) => piles[place] += step,
        None if step > 0 => piles.push(piles[place]),
        None => drop(piles.remove(place)),
    }
}

fn every([counts, sizes]: &[Range; 2], wanted: usize) -> Vec<Position> {
    let room = sizes.end() - sizes.start();
    let mut all = Vec::new();
    // A position weighs one for each pile and one for each stone above the smallest size.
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

/// The first way, in dictionary order, to share `stones` at up to `room` a pile, if there is one.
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

fn uniform(draw: &mut Draw) -> Position {
    let [counts, sizes] = draw.limits.clone();
    let count = draw.uniform(&counts);
    draw.random.array(count as usize, sizes)
}

fn at_limits(draw: &mut Draw) -> Position {
    let [counts, sizes] = draw.limits.clone();
    let count = if draw.random.chance(3, 4) { draw.extreme(&counts) } else { draw.uniform(&counts) } as usize;
    let mut piles = match draw.random.index(3) {
        0 => vec![draw.extreme(&sizes); count],
        1 => (0..count).map(|_| draw.extreme(&sizes)).collect(),
        _ => draw.random.array(count, sizes.clone()),
    };
    for _ in 0..draw.random.index(3) {
        let place = draw.place(count);
        piles[place] = draw.extreme(&sizes);
    }
    piles
}

fn largest(draw: &mut Draw) -> Position {
    let [counts, sizes] = draw.limits.clone();
    let count = (counts.end() - draw.random.int(0..=3) / 3).max(*counts.start());
    let spread = draw.any_scale(&(1..=(sizes.end() - sizes.start()) / 4 + 1)) - 1;
    draw.random.array(count as usize, sizes.end() - spread..=*sizes.end())
}

fn carry_over(draw: &mut Draw) -> Position {
    let count = draw.count();
    let Some(mut piles) = draw.recent() else { return draw.piles(count) };
    let cut = draw.random.index(piles.len()) + 1;
    match draw.random.index(9) {
        0 => {}
        // Shorter than what an array may still hold.
        1 => piles.truncate(cut),
        2 => drop(piles.pop()),
        // The same in what a cache might be keyed by: the length, the start, the end or the sum.
        3 => disturb(draw, &mut piles),
        4 => (piles[0], piles[cut - 1]) = (piles[0] + 1, piles[cut - 1] - 1),
        // What would cancel a tally or an xor that was not cleared.
        5 => {
            let all = piles.clone();
            piles.retain(|pile| all.iter().filter(|&other| other == pile).count() % 2 == 1);
        }
        6 => piles = [&piles[..cut], &piles[..cut]].concat(),
        _ => piles = draw.piles(count),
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
