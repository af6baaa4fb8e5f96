//! The shapes of a list of points `x y`. All arithmetic is exact, so they are the same on every machine.

use std::collections::HashSet;

use crate::random::Random;
use crate::spec::expr::{Binary, Expr};

type Point = [i64; 2];
/// The ranges of the two coordinates.
pub(in crate::spec) type Area = [(i64, i64); 2];

/// How often a shape is drawn again to replace repeated points.
const ROUNDS: usize = 20;

pub(in crate::spec) struct PointShape {
    pub(in crate::spec) name: &'static str,
    pub(in crate::spec) about: &'static str,
    /// How many different points it has, if the shorter side of the area has this length.
    pub(in crate::spec) capacity: Option<fn(Expr) -> Expr>,
    /// It gets the number of points, the largest coordinates, and whether the points should differ. The
    /// smallest coordinates are 0.
    draw: fn(&mut Random, usize, Point, bool) -> Vec<Point>,
}

const ALONG_ONE_SIDE: Option<fn(Expr) -> Expr> = Some(|side| side.plus(1));

pub(in crate::spec) const POINTS: &[PointShape] = &[
    PointShape {
        name: "collinear",
        about: "a hull or a triangle without area",
        capacity: ALONG_ONE_SIDE,
        draw: collinear,
    },
    PointShape {
        name: "lattice",
        about: "ties between coordinates, angles and distances",
        capacity: None,
        draw: lattice,
    },
    PointShape {
        name: "circle",
        about: "assuming that the hull is small; the points are rounded to the coordinates' precision",
        capacity: Some(|side| side.join(Binary::Max, Expr::Number(1))),
        draw: circle,
    },
    PointShape {
        name: "parabola",
        about: "too little room for one half of the hull",
        capacity: ALONG_ONE_SIDE,
        draw: parabola,
    },
    PointShape {
        name: "clustered",
        about: "buckets of a fixed size; a few tight groups",
        capacity: None,
        draw: clustered,
    },
    PointShape {
        name: "corners",
        about: "an overflow in a distance or a cross product",
        capacity: None,
        draw: corners,
    },
];

impl PointShape {
    pub(in crate::spec) fn generate(
        &self,
        random: &mut Random,
        count: usize,
        area: Area,
        different: bool,
    ) -> Option<Vec<Point>> {
        let size = area.map(|(low, high)| high.saturating_sub(low).min(i64::MAX / 2));
        let (mut points, mut seen) = (Vec::with_capacity(count), HashSet::new());
        for _ in 0..ROUNDS {
            let drawn = (self.draw)(random, count, size, different).into_iter();
            points.extend(drawn.filter(|&point| !different || seen.insert(point)).take(count - points.len()));
            if points.len() == count {
                random.shuffle(&mut points);
                return Some(
                    points.into_iter().map(|point| [0, 1].map(|axis| area[axis].0 + point[axis])).collect(),
                );
            }
        }
        None
    }
}

pub(in crate::spec) fn uniform_point(random: &mut Random, area: Area) -> Point {
    area.map(|(low, high)| random.int(low..=high))
}

pub(in crate::spec) fn distinct_points(random: &mut Random, count: usize, area: Area) -> Option<Vec<Point>> {
    let [width, height] = area.map(|(low, high)| high.saturating_sub(low).saturating_add(1));
    let Some(cells) = width.checked_mul(height) else {
        let mut seen = HashSet::new();
        return Some(
            std::iter::repeat_with(|| uniform_point(random, area))
                .filter(|&point| seen.insert(point))
                .take(count)
                .collect(),
        );
    };
    let cells = random.distinct(count, 0..=cells - 1).ok()?;
    Some(cells.into_iter().map(|cell| [area[0].0 + cell % width, area[1].0 + cell / width]).collect())
}

/// Numbers from 0 to `last`, which are all different if there are enough.
fn spread(random: &mut Random, count: usize, last: i64) -> Vec<i64> {
    random.distinct(count, 0..=last).unwrap_or_else(|_| random.array(count, 0..=last))
}

fn collinear(random: &mut Random, count: usize, size: Point, _: bool) -> Vec<Point> {
    let mut step = size.map(|side| (side / count as i64).max(1)).map(|most| random.int(-most..=most));
    if step == [0, 0] || random.chance(1, 4) {
        step = *random.pick(&[[1, 0], [0, 1], [1, 1]]);
    }
    let last = [0, 1]
        .map(|axis| size[axis].checked_div(step[axis].abs()).unwrap_or(i64::MAX))
        .into_iter()
        .fold(i64::MAX, i64::min);
    let start =
        [0, 1].map(|axis| random.int(0..=size[axis] - last * step[axis].abs()) - last * step[axis].min(0));
    spread(random, count, last)
        .into_iter()
        .map(|at| [0, 1].map(|axis| start[axis] + at * step[axis]))
        .collect()
}

fn lattice(_: &mut Random, count: usize, size: Point, _: bool) -> Vec<Point> {
    let count = count as i64;
    let columns = ((count - 1).isqrt() + 1).max((count - 1) / (size[1] + 1) + 1).min(size[0] + 1);
    let rows = ((count - 1) / columns + 1).min(size[1] + 1);
    let step = (size[0] / (columns - 1).max(1)).min(size[1] / (rows - 1).max(1)).max(1);
    (0..count).map(|at| [at % columns * step, at / columns % rows * step]).collect()
}

fn circle(random: &mut Random, count: usize, size: Point, _: bool) -> Vec<Point> {
    let radius = size[0].min(size[1]) / 2;
    let point = |_| {
        let across = random.int(-radius..=radius);
        let up =
            (i128::from(radius).pow(2) - i128::from(across).pow(2)).isqrt() as i64 * random.pick(&[-1, 1]);
        random.pick(&[[across, up], [up, across]]).map(|offset| radius + offset)
    };
    (0..count).map(point).collect()
}

/// If the area is too low for exact squares, the heights are rounded.
fn parabola(random: &mut Random, count: usize, size: Point, _: bool) -> Vec<Point> {
    let steps = Some((2 * size[1].isqrt()).min(size[0]))
        .filter(|&steps| steps + 1 >= count as i64)
        .unwrap_or(size[0]);
    let (stretch, top) = (size[0] / steps.max(1), i128::from(steps - steps / 2).pow(2).max(1));
    let height = |square: i128| match i128::from(size[1]) {
        room if room >= top => square * (room / top),
        room => square.checked_mul(room).map_or(square / (top / room.max(1) + 1), |scaled| scaled / top),
    };
    spread(random, count, steps)
        .into_iter()
        .map(|at| [at * stretch, height(i128::from(at - steps / 2).pow(2)) as i64])
        .collect()
}

/// The size of a group that has room for all points.
fn group_size(count: usize, size: Point) -> Point {
    let side = 2 * count.isqrt() as i64;
    [0, 1].map(|axis| side.max(4 * count as i64 / (size[1 - axis] + 1)).min(size[axis]))
}

fn clustered(random: &mut Random, count: usize, size: Point, _: bool) -> Vec<Point> {
    let (group, groups) = (group_size(count, size), 1 + random.index(5));
    let starts = Vec::from_iter(
        (0..groups).map(|_| uniform_point(random, [0, 1].map(|axis| (0, size[axis] - group[axis])))),
    );
    let point = |at: usize| {
        uniform_point(
            random,
            [0, 1].map(|axis| (starts[at % groups][axis], starts[at % groups][axis] + group[axis])),
        )
    };
    (0..count).map(point).collect()
}

/// The first four points are the corners themselves.
fn corners(random: &mut Random, count: usize, size: Point, different: bool) -> Vec<Point> {
    let group = if different { group_size(count, size) } else { size.map(|side| side.min(2)) };
    let point = |at: usize| {
        let offset = if at < 4 { [0, 0] } else { uniform_point(random, group.map(|side| (0, side))) };
        [0, 1].map(|axis| {
            if [0, 3, 1, 2][at % 4] >> axis & 1 == 0 { offset[axis] } else { size[axis] - offset[axis] }
        })
    };
    (0..count).map(point).collect()
}
