//! The mistakes for the shapes of grids, intervals, points and queries.

use std::collections::{HashMap, HashSet};

use super::{Data, Family};

const SIDE: usize = 40;
const FAR: usize = usize::MAX / 2;

pub(super) const FAMILIES: &[Family] = &[
    Family {
        spec: "repeat 40 { row: [.#]{40} }",
        uniform: "row=uniform",
        traps: &[
            ("grid=empty", |data| {
                sweep(data, 0, 4).0.iter().filter(|&&distance| distance < FAR).count() > 1200
            }),
            ("grid=full", |data| data.lines.concat().find('.').is_none()),
            ("grid=snake", |data| {
                sweep(data, 0, 4).0.iter().any(|distance| (4 * SIDE..FAR).contains(distance))
            }),
            ("grid=spiral", |data| sweep(data, 0, 4).1 > 150),
            ("grid=maze", |data| sweep(data, 0, 2).0.last() != sweep(data, 0, 4).0.last()),
            ("grid=checkerboard", |data| {
                let cells = data.lines.concat().into_bytes();
                (0..cells.len())
                    .filter(|&cell| cells[cell] == b'.' && neighbours(cell).all(|other| cells[other] == b'#'))
                    .count()
                    > 400
            }),
        ],
    },
    Family {
        spec: "h w: 1..40\nrepeat h { row: [.#]{w} }",
        uniform: "row=uniform h=2..40 w=2..40",
        traps: &[
            ("grid=one-row", |data| data.lines[1..].get(1).is_none()),
            ("grid=one-column", |data| data.lines[1].get(1..2).is_none()),
        ],
    },
    Family {
        spec: "repeat 40 { row: [.#ST]{40} }\nsum count(row, 'S') == 1\nsum count(row, 'T') == 1",
        uniform: "",
        traps: &[
            ("marks=adjacent grid=empty", |data| distance_between_marks(data).checked_sub(2).is_none()),
            ("marks=far grid=empty", |data| distance_between_marks(data) > 70),
        ],
    },
    Family {
        spec: "repeat 300 { l: 1..1e7, r: l..1e7 }",
        uniform: "l=uniform r=uniform",
        traps: &[
            ("intervals=points", |data| {
                data.numbers.iter().any(|ends| 1i64.checked_div(ends[1] - ends[0]).is_none())
            }),
            ("intervals=whole", |data| {
                data.numbers.iter().map(|ends| ends[1] - ends[0]).sum::<i64>() > 2_000_000_000
            }),
            ("intervals=nested", |data| {
                let mut stack = Vec::new();
                let depth = |ends: Vec<i64>| {
                    stack.retain(|&end| end >= ends[1]);
                    stack.push(ends[1]);
                    stack.len()
                };
                sorted(data).into_iter().map(depth).max() > Some(150)
            }),
            ("intervals=disjoint", |data| merged(data, i64::gt).pow(2) > 10_000),
            ("intervals=touching", |data| merged(data, i64::gt) != merged(data, i64::ge)),
        ],
    },
    Family {
        spec: "repeat 300 { x y: -1e9..1e9 }",
        uniform: "x=uniform y=uniform",
        traps: &[
            ("points=collinear", |data| half_hull(data, 1) + half_hull(data, -1) - 2 < 3),
            ("points=lattice", |data| {
                data.numbers.iter().map(|point| point[0]).collect::<HashSet<_>>().len() < 300
            }),
            ("points=circle", |data| half_hull(data, 1) + half_hull(data, -1) > 100),
            ("points=parabola", |data| half_hull(data, 1) > 200),
            ("points=clustered", |data| {
                let mut buckets = HashMap::<_, usize>::new();
                data.numbers
                    .iter()
                    .for_each(|point| *buckets.entry([point[0] >> 26, point[1] >> 26]).or_default() += 1);
                buckets.values().map(|size| size * size).sum::<usize>() > 10_000
            }),
            ("points=corners", |data| {
                let square = |a: &[i64], b: &[i64]| (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2);
                data.numbers
                    .iter()
                    .any(|a| data.numbers.iter().any(|b| square(a, b) > 7_900_000_000_000_000_000))
            }),
        ],
    },
    Family {
        spec: "repeat 1000 one of {\n\"1\", k: 1..9\n\"2\"\n}",
        uniform: "queries=1,2",
        traps: &[
            ("queries=one-type", |data| {
                [1, 2].iter().any(|kind| data.numbers.iter().all(|line| line[0] != *kind))
            }),
            ("queries=in-order", |data| {
                let updates_before =
                    |at: usize| data.numbers[..at].iter().filter(|line| line[0] == 1).count();
                (0..1000).filter(|&at| data.numbers[at][0] == 2).map(updates_before).sum::<usize>() > 200_000
            }),
        ],
    },
];

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / SIDE, cell % SIDE);
    let all =
        [(row.wrapping_sub(1), column), (row, column.wrapping_sub(1)), (row + 1, column), (row, column + 1)];
    all.into_iter()
        .filter(|&(row, column)| row < SIDE && column < SIDE)
        .map(|(row, column)| row * SIDE + column)
}

/// The distances from `start`, and how many sweeps over the grid found them. With two directions it moves
/// only down and right.
fn sweep(data: &Data, start: usize, directions: usize) -> (Vec<usize>, usize) {
    let (cells, mut distances) = (data.lines.concat().into_bytes(), vec![FAR; SIDE * SIDE]);
    distances[start] = 0;
    let changes = |_: &usize| {
        let before = distances.clone();
        for cell in (0..cells.len()).filter(|&cell| cells[cell] != b'#') {
            let sources = neighbours(cell).filter(|&other| directions == 4 || other < cell);
            distances[cell] = sources.map(|other| distances[other] + 1).fold(distances[cell], usize::min);
        }
        distances != before
    };
    let sweeps = (0..).take_while(changes).count();
    (distances, sweeps)
}

fn distance_between_marks(data: &Data) -> usize {
    let [start, target] = ['S', 'T'].map(|mark| data.lines.concat().find(mark).unwrap());
    sweep(data, start, 4).0[target]
}

fn sorted(data: &Data) -> Vec<Vec<i64>> {
    let mut rows = data.numbers.clone();
    rows.sort();
    rows
}

/// The number of intervals after merging, if a start that `is_after` the last end begins a new one.
fn merged(data: &Data, is_after: fn(&i64, &i64) -> bool) -> usize {
    let mut end = 0;
    let is_new = |ends: &Vec<i64>| {
        let before = end;
        end = end.max(ends[1]);
        is_after(&ends[0], &before)
    };
    sorted(data).into_iter().filter(is_new).count()
}

/// The number of vertices of the lower hull, or of the upper one if `side` is -1.
fn half_hull(data: &Data, side: i128) -> usize {
    let (mut hull, wide) = (Vec::<Vec<i64>>::new(), i128::from);
    for c in sorted(data) {
        while matches!(&hull[..], [.., a, b] if side * (wide(b[0] - a[0]) * wide(c[1] - a[1]) - wide(b[1] - a[1]) * wide(c[0] - a[0])) <= 0)
        {
            hull.pop();
        }
        hull.push(c);
    }
    hull.len()
}
