//! The shapes of a list of intervals `l r`.

use crate::random::Random;
use crate::spec::expr::Expr;

#[derive(Clone, Copy)]
pub(in crate::spec) struct IntervalRequest {
    pub(in crate::spec) count: usize,
    /// The range of `l`, if `r` is as small as possible.
    pub(in crate::spec) starts: (i64, i64),
    /// The least value of `r - l`.
    pub(in crate::spec) gap: i64,
    pub(in crate::spec) different: bool,
}

pub(in crate::spec) struct IntervalShape {
    pub(in crate::spec) name: &'static str,
    pub(in crate::spec) about: &'static str,
    /// How far the first start and the last one must be apart, for this count and this gap.
    pub(in crate::spec) room: fn(Expr, i128) -> Expr,
    pub(in crate::spec) generate: fn(&mut Random, IntervalRequest) -> Option<Vec<[i64; 2]>>,
}

const POINTS: IntervalShape = IntervalShape {
    name: "points",
    about: "assuming that l < r; every interval is as short as possible",
    room: |_, _| Expr::Number(0),
    generate: |random, IntervalRequest { count, starts: (low, high), gap, different }| {
        let starts = if different {
            random.distinct(count, low..=high).ok()?
        } else {
            random.array(count, low..=high)
        };
        Some(starts.into_iter().map(|start| [start, start + gap]).collect())
    },
};

pub(in crate::spec) const INTERVALS: &[IntervalShape] = &[
    POINTS,
    IntervalShape {
        name: "whole",
        about: "visiting each element of each interval; every interval is the whole range",
        generate: |_, request| Some(vec![[request.starts.0, request.starts.1 + request.gap]; request.count]),
        ..POINTS
    },
    IntervalShape {
        name: "nested",
        about: "a deep stack, or taking the last end for the largest; each lies inside the one before",
        generate: |random, IntervalRequest { count, starts, gap, .. }| {
            let ends = ascending(random, 2 * count, starts, 1)
                .or_else(|| ascending(random, 2 * count, starts, 0))?;
            Some((0..count).map(|at| [ends[at], ends[2 * count - 1 - at] + gap]).collect())
        },
        ..POINTS
    },
    IntervalShape {
        name: "disjoint",
        about: "being slow when nothing can be merged; no two intervals share a point",
        room: |count, gap| count.plus(-1).times(Expr::Number(gap + 1)),
        generate: |random, IntervalRequest { count, starts: (low, high), gap, .. }| {
            let step = gap + 1;
            let ends = ascending(
                random,
                2 * count,
                (low, high.checked_sub(step.checked_mul(count as i64 - 1)?)?),
                0,
            )?;
            Some(
                ends.chunks(2)
                    .zip(0..)
                    .map(|(pair, at)| [pair[0] + at * step, pair[1] + at * step + gap])
                    .collect(),
            )
        },
    },
    IntervalShape {
        name: "touching",
        about: "< in place of <=; each interval starts where another one ends",
        room: |count, gap| count.times(Expr::Number(gap.max(1))).plus(-gap),
        generate: |random, IntervalRequest { count, starts: (low, high), gap, .. }| {
            let ends = ascending(random, count + 1, (low, high + gap), gap.max(1))?;
            Some(ends.windows(2).map(|pair| [pair[0], pair[1]]).collect())
        },
    },
];

/// Random numbers of the range, each at least `step` above the one before.
fn ascending(random: &mut Random, count: usize, (low, high): (i64, i64), step: i64) -> Option<Vec<i64>> {
    let high = high.checked_sub(step.checked_mul(count as i64 - 1)?).filter(|&high| high >= low)?;
    let mut numbers = random.array(count, low..=high);
    numbers.sort_unstable();
    Some(numbers.into_iter().zip(0..).map(|(number, at)| number + at * step).collect())
}
