//! Families for the games whose position is a total and a largest step, and which are lost when
//! the period, one more than that step, divides the total.

use std::collections::BTreeSet;

use super::{Draw, Family, Position, Range, Source};

pub(super) const TINY: Family =
    Family { name: "tiny", about: "every pair, smallest first", source: Source::Listed(every) };
pub(super) const UNIFORM: Family = Family {
    name: "uniform",
    about: "uniformly random pairs",
    source: Source::Drawn(|draw| draw.limits.clone().iter().map(|limit| draw.uniform(limit)).collect()),
};
pub(super) const LIMITS: Family = Family {
    name: "limits",
    about: "the corners of the table, and the lost positions along its far edge with their neighbours",
    source: Source::Listed(corners),
};
pub(super) const EDGES: Family = Family {
    name: "edges",
    about: "one number at a limit, the other anywhere",
    source: Source::Drawn(on_edge),
};
pub(super) const PERIOD: Family = Family {
    name: "period",
    about: "multiples of the period and their neighbours, at every scale",
    source: Source::Drawn(near_multiple),
};
pub(super) const OTHER_PERIOD: Family = Family {
    name: "other-period",
    about: "multiples of numbers beside the period, divisors of it, and lost pairs swapped",
    source: Source::Drawn(other_period),
};
pub(super) const REMAINDERS: Family = Family {
    name: "remainders",
    about: "remainders and quotients at powers of two and of ten",
    source: Source::Drawn(chosen_remainder),
};
pub(super) const DIAGONAL: Family =
    Family { name: "diagonal", about: "equal and nearly equal numbers", source: Source::Drawn(diagonal) };
pub(super) const CARRY_OVER: Family = Family {
    name: "carry-over",
    about: "cases that repeat an earlier one or share a number with it, for state left between cases",
    source: Source::Drawn(carry_over),
};

pub(super) fn is_lost(position: &[i64]) -> bool {
    position[0] % (position[1] + 1) == 0
}

/// Keeps one of the two numbers, so that a position on an edge can stay on it.
pub(super) fn flip(draw: &mut Draw, position: &mut Position) {
    let (total, period) = (position[0], position[1] + 1);
    let keep_total = total == *draw.limits[0].end() || total < period || draw.random.chance(1, 4);
    if is_lost(position) {
        position[usize::from(keep_total)] += draw.sign();
    } else if keep_total {
        let nearest = periods_of(total).min_by_key(|other| (other.abs_diff(period), *other));
        position[1] = nearest.unwrap_or(1) - 1;
    } else {
        position[0] = (total / period + draw.random.int(0..=1)) * period;
    }
}

/// The divisors above 1.
fn periods_of(total: i64) -> impl Iterator<Item = i64> {
    let small = (1..=total.isqrt()).filter(move |divisor| total % divisor == 0);
    small.flat_map(move |divisor| [divisor, total / divisor]).filter(|&divisor| divisor > 1)
}

/// Growing squares from the smallest corner.
fn every([totals, steps]: &[Range; 2], wanted: usize) -> Vec<Position> {
    let (rows, columns) = (totals.end() - totals.start(), steps.end() - steps.start());
    let shell = |side: i64| {
        let row = (0..if side <= rows { side.min(columns + 1) } else { 0 }).map(move |column| (side, column));
        row.chain((0..if side <= columns { side.min(rows) + 1 } else { 0 }).map(move |row| (row, side)))
    };
    let cells = (0..=rows.max(columns)).flat_map(shell).take(wanted);
    cells.map(|(row, column)| vec![totals.start() + row, steps.start() + column]).collect()
}

fn corners([totals, steps]: &[Range; 2], _wanted: usize) -> Vec<Position> {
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

fn on_edge(draw: &mut Draw) -> Position {
    let [totals, steps] = draw.limits.clone();
    if draw.random.chance(1, 2) {
        vec![draw.extreme(&totals), draw.varied(&steps)]
    } else {
        vec![draw.varied(&totals), draw.extreme(&steps)]
    }
}

/// A multiple of `period` within the limits if there is one: often the first or the last.
fn multiple(draw: &mut Draw, period: i64) -> i64 {
    let quotients = 1..=(draw.limits[0].end() / period).max(1);
    period * draw.varied(&quotients)
}

fn any_step(draw: &mut Draw) -> i64 {
    let steps = draw.limits[1].clone();
    draw.varied(&steps)
}

fn near_multiple(draw: &mut Draw) -> Position {
    let step = any_step(draw);
    vec![multiple(draw, step + 1) + draw.random.pick(&[0, 0, 0, 0, -1, -1, 1, 1, -2, 2]), step]
}

fn other_period(draw: &mut Draw) -> Position {
    let step = any_step(draw);
    match draw.random.index(6) {
        0 => vec![multiple(draw, step), step],
        1 => vec![multiple(draw, step + 2), step],
        2 => vec![multiple(draw, (step - 1).max(1)), step],
        3 => vec![step, multiple(draw, step + 1)],
        4 => vec![step, multiple(draw, step) - 1],
        _ => vec![multiple(draw, step + 1) - (step + 1) / 2, step],
    }
}

fn chosen_remainder(draw: &mut Draw) -> Position {
    let [totals, steps] = draw.limits.clone();
    let remainder = match draw.random.index(3) {
        0 => draw.landmark(&(1..=*steps.end())),
        1 => 1 << draw.random.int(0..=i64::from(steps.end().ilog2())),
        _ => 0,
    };
    let step = draw.any_scale(&(remainder.max(*steps.start())..=*steps.end()));
    let quotient = draw.landmark(&(1..=((totals.end() - remainder) / (step + 1)).max(1)));
    vec![quotient * (step + 1) + remainder, step]
}

fn diagonal(draw: &mut Draw) -> Position {
    let step = any_step(draw);
    vec![step + draw.random.pick(&[-2, -1, 0, 0, 1, 1, 1, 2]), step]
}

fn carry_over(draw: &mut Draw) -> Position {
    let Some(&[total, step]) = draw.recent().as_deref() else { return near_multiple(draw) };
    let periods: Vec<i64> = periods_of(total).chain([total + 1]).collect();
    let shift = draw.sign() * draw.any_scale(&(1..=total));
    match draw.random.index(10) {
        0 => vec![total, step],
        1 => vec![step, total],
        2 => vec![total, any_step(draw)],
        3 => vec![total, draw.random.pick(&periods) - 1],
        4 => vec![multiple(draw, step + 1), step],
        5 => vec![total + shift, step],
        // The same in what a cache might be keyed by: the sum, or the digits run together.
        6 => vec![total + shift, step - shift],
        7 if step < 1000 => vec![total / 10, total % 10 * 10i64.pow(step.ilog10() + 1) + step],
        _ => near_multiple(draw),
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
