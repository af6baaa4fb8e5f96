//! Families for games whose position is a total and a largest step. The period is the largest step plus 1,
//! and a position is losing when the period divides the total.

use std::collections::BTreeSet;

use super::{Chooser, Family, GamePosition, Method, Range};

pub(super) const TINY: Family =
    Family { name: "tiny", about: "every pair, smallest first", method: Method::Listed(every) };
pub(super) const UNIFORM: Family = Family {
    name: "uniform",
    about: "uniformly random pairs",
    method: Method::Random(|chooser| {
        chooser.limits.clone().iter().map(|limit| chooser.uniform(limit)).collect()
    }),
};
pub(super) const LIMITS: Family = Family {
    name: "limits",
    about: "both numbers at their limits, and losing positions with the largest totals and their neighbours",
    method: Method::Listed(corners),
};
pub(super) const EDGES: Family = Family {
    name: "edges",
    about: "one number is at a limit, and the other is random",
    method: Method::Random(on_edge),
};
pub(super) const PERIOD: Family = Family {
    name: "period",
    about: "multiples of the period (the largest move + 1) and their neighbours, of all magnitudes",
    method: Method::Random(near_multiple),
};
pub(super) const OTHER_PERIOD: Family = Family {
    name: "other-period",
    about: "multiples of numbers near the period, divisors of the period, and swapped losing pairs",
    method: Method::Random(other_period),
};
pub(super) const REMAINDERS: Family = Family {
    name: "remainders",
    about: "remainders and quotients at powers of two and of ten",
    method: Method::Random(chosen_remainder),
};
pub(super) const DIAGONAL: Family =
    Family { name: "diagonal", about: "equal and nearly equal numbers", method: Method::Random(diagonal) };
pub(super) const CARRY_OVER: Family = Family {
    name: "carry-over",
    about: "cases that repeat an earlier one or share a number with it, to catch state that is not reset",
    method: Method::Random(carry_over),
};

pub(super) fn is_lost(position: &[i64]) -> bool {
    position[0] % (position[1] + 1) == 0
}

/// Changes only one of the two numbers, so that a number at its limit can stay there.
pub(super) fn flip(chooser: &mut Chooser, position: &mut GamePosition) {
    let (total, period) = (position[0], position[1] + 1);
    let keep_total = total == *chooser.limits[0].end() || total < period || chooser.random.chance(1, 4);
    if is_lost(position) {
        position[usize::from(keep_total)] += chooser.sign();
    } else if keep_total {
        let nearest = periods_of(total).min_by_key(|other| (other.abs_diff(period), *other));
        position[1] = nearest.unwrap_or(1) - 1;
    } else {
        position[0] = (total / period + chooser.random.int(0..=1)) * period;
    }
}

/// The divisors above 1.
fn periods_of(total: i64) -> impl Iterator<Item = i64> {
    let small = (1..=total.isqrt()).filter(move |divisor| total % divisor == 0);
    small.flat_map(move |divisor| [divisor, total / divisor]).filter(|&divisor| divisor > 1)
}

/// Lists the pairs in growing squares, starting from the smallest pair.
fn every([totals, steps]: &[Range; 2], wanted: usize) -> Vec<GamePosition> {
    let (rows, columns) = (totals.end() - totals.start(), steps.end() - steps.start());
    let border = |side: i64| {
        let row = (0..if side <= rows { side.min(columns + 1) } else { 0 }).map(move |column| (side, column));
        row.chain((0..if side <= columns { side.min(rows) + 1 } else { 0 }).map(move |row| (row, side)))
    };
    let cells = (0..=rows.max(columns)).flat_map(border).take(wanted);
    cells.map(|(row, column)| vec![totals.start() + row, steps.start() + column]).collect()
}

fn corners([totals, steps]: &[Range; 2], _wanted: usize) -> Vec<GamePosition> {
    let ends = |range: &Range| [0, 1, 2].map(|inset| [range.start() + inset, range.end() - inset]).concat();
    let mut all: Vec<_> = ends(totals)
        .into_iter()
        .flat_map(|total| ends(steps).into_iter().map(move |step| vec![total, step]))
        .collect();
    for total in (totals.end() - 2..=*totals.end()).rev().filter(|&total| total > 0) {
        all.extend(periods_of(total).flat_map(|period| [1, 0, 2].map(|less| vec![total, period - less])));
    }
    let mut seen = BTreeSet::new();
    all.retain(|position| seen.insert(position.clone()));
    all
}

fn on_edge(chooser: &mut Chooser) -> GamePosition {
    let [totals, steps] = chooser.limits.clone();
    if chooser.random.chance(1, 2) {
        vec![chooser.extreme(&totals), chooser.varied(&steps)]
    } else {
        vec![chooser.varied(&totals), chooser.extreme(&steps)]
    }
}

/// A multiple of `period`, within the limits if possible. It is often the first or the last one.
fn multiple(chooser: &mut Chooser, period: i64) -> i64 {
    let quotients = 1..=(chooser.limits[0].end() / period).max(1);
    period * chooser.varied(&quotients)
}

fn any_step(chooser: &mut Chooser) -> i64 {
    let steps = chooser.limits[1].clone();
    chooser.varied(&steps)
}

fn near_multiple(chooser: &mut Chooser) -> GamePosition {
    let step = any_step(chooser);
    vec![multiple(chooser, step + 1) + chooser.random.pick(&[0, 0, 0, 0, -1, -1, 1, 1, -2, 2]), step]
}

fn other_period(chooser: &mut Chooser) -> GamePosition {
    let step = any_step(chooser);
    match chooser.random.index(6) {
        0 => vec![multiple(chooser, step), step],
        1 => vec![multiple(chooser, step + 2), step],
        2 => vec![multiple(chooser, (step - 1).max(1)), step],
        3 => vec![step, multiple(chooser, step + 1)],
        4 => vec![step, multiple(chooser, step) - 1],
        _ => vec![multiple(chooser, step + 1) - (step + 1) / 2, step],
    }
}

fn chosen_remainder(chooser: &mut Chooser) -> GamePosition {
    let [totals, steps] = chooser.limits.clone();
    let remainder = match chooser.random.index(3) {
        0 => chooser.landmark(&(1..=*steps.end())),
        1 => 1 << chooser.random.int(0..=i64::from(steps.end().ilog2())),
        _ => 0,
    };
    let step = chooser.any_scale(&(remainder.max(*steps.start())..=*steps.end()));
    let quotient = chooser.landmark(&(1..=((totals.end() - remainder) / (step + 1)).max(1)));
    vec![quotient * (step + 1) + remainder, step]
}

fn diagonal(chooser: &mut Chooser) -> GamePosition {
    let step = any_step(chooser);
    vec![step + chooser.random.pick(&[-2, -1, 0, 0, 1, 1, 1, 2]), step]
}

fn carry_over(chooser: &mut Chooser) -> GamePosition {
    let Some(&[total, step]) = chooser.recent().as_deref() else { return near_multiple(chooser) };
    let periods: Vec<i64> = periods_of(total).chain([total + 1]).collect();
    let shift = chooser.sign() * chooser.any_scale(&(1..=total));
    match chooser.random.index(10) {
        0 => vec![total, step],
        1 => vec![step, total],
        2 => vec![total, any_step(chooser)],
        3 => vec![total, chooser.random.pick(&periods) - 1],
        4 => vec![multiple(chooser, step + 1), step],
        5 => vec![total + shift, step],
        // A case with the same possible cache key: the sum, or the concatenated digits.
        6 => vec![total + shift, step - shift],
        7 if step < 1000 => vec![total / 10, total % 10 * 10i64.pow(step.ilog10() + 1) + step],
        _ => near_multiple(chooser),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiny_lists_each_pair_once() {
        for limits in [[1..=7, 3..=5], [4..=5, 1..=9]] {
            let mut all = every(&limits, usize::MAX);
            all.sort();
            let [totals, steps] = limits;
            let naive: Vec<_> =
                totals.flat_map(|total| steps.clone().map(move |step| vec![total, step])).collect();
            assert_eq!(all, naive);
        }
    }
}
