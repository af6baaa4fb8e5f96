//! Generates convex polygons and simple polygons with a given number of vertices.

use super::geometry::{Point, turn, why_not_simple};
use crate::random::Random;
use crate::spec::shapes::points::{Area, distinct_points, uniform_point};

/// A polygon with at most this many vertices may come from random points, so that every one is possible.
const FEW_VERTICES: usize = 10;
const ATTEMPTS: usize = 30;

/// One of each two opposite directions, as its shortest integer vector. Short ones come first.
fn directions() -> impl Iterator<Item = Point> {
    let is_coprime = |mut a: i64, mut b: i64| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let of_length = move |length: i64| {
        let sides = (1..=length / 2).rev().filter(move |&short| is_coprime(length, short));
        let four = sides.flat_map(move |short| {
            [
                [length - short, short],
                [short, length - short],
                [length - short, -short],
                [short, short - length],
            ]
        });
        four.skip(usize::from(length == 2)).take(if length == 2 { 2 } else { usize::MAX })
    };
    [[1, 0], [0, 1]].into_iter().chain((2..).flat_map(of_length))
}

/// The first directions, as long as a polygon with an edge along each and against each fits in this size.
fn fitting(mut room: [i64; 2]) -> impl Iterator<Item = Point> {
    directions().take_while(move |[x, y]| {
        room = [room[0] - x, room[1] - y.abs()];
        room[0] >= 0 && room[1] >= 0
    })
}

/// How many vertices [`convex`] can put in a square, up to `wanted`.
pub(super) fn most_convex_vertices(side: i128, wanted: i128) -> i128 {
    if wanted.saturating_pow(3) <= side.saturating_mul(side).saturating_mul(27) {
        return wanted;
    }
    let wanted = wanted.min(crate::spec::model::MAX_STORED.into()) as usize;
    2 * fitting([side as i64; 2]).take(wanted.div_ceil(2)).count() as i128
}

pub(super) fn convex(random: &mut Random, count: usize, area: Area) -> Option<Vec<Point>> {
    let mut hulls = (0..if count <= FEW_VERTICES { ATTEMPTS } else { 0 })
        .map(|extra| hull((0..count + extra * extra / 4).map(|_| uniform_point(random, area)).collect()));
    let vertices = hulls.find(|hull| hull.len() >= count).or_else(|| symmetric(random, count, area))?;
    // Any subset of the vertices is strictly convex too.
    let mut kept = random.distinct(count, 0..=vertices.len() as i64 - 1).ok()?;
    kept.sort_unstable();
    Some(kept.into_iter().map(|at| vertices[at as usize]).collect())
}

/// The convex hull in counter-clockwise order, by Andrew's method.
fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_unstable();
    let mut hull = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if turn(a, b, point) <= 0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// A convex polygon with at least `count` vertices, which is stretched to fill most of the area.
fn symmetric(random: &mut Random, count: usize, area: Area) -> Option<Vec<Point>> {
    let room = area.map(|(low, high)| high - low);
    let wanted = count.div_ceil(2) + random.index(count / 2 + 1);
    let mut edges = Vec::from_iter(fitting(room).take(wanted));
    (2 * edges.len() >= count).then_some(())?;
    let size = |edges: &[Point], axis: usize| edges.iter().map(|edge| edge[axis].abs()).sum::<i64>();
    let spare = [0, 1].map(|axis| room[axis] / size(&edges, axis)).into_iter().min()?.min(1000);
    for edge in &mut edges {
        let factor = random.int(1..=spare);
        *edge = edge.map(|step| step * factor);
    }
    let stretch = [0, 1].map(|axis| room[axis] / size(&edges, axis));
    edges.sort_unstable_by(|&a, &b| 0.cmp(&turn([0, 0], a, b)));
    let mut vertices = vec![[0, 0]];
    for (sign, edge) in [1, -1].into_iter().flat_map(|sign| edges.iter().map(move |edge| (sign, edge))) {
        vertices
            .push([0, 1].map(|axis| vertices[vertices.len() - 1][axis] + sign * stretch[axis] * edge[axis]));
    }
    vertices.pop();
    for (axis, (low, high)) in area.into_iter().enumerate() {
        let (least, last) =
            (vertices.iter().map(|point| point[axis]).min()?, high - stretch[axis] * size(&edges, axis));
        let starts = [low, last, random.int(low..=last)];
        let start = *random.pick(&starts);
        vertices.iter_mut().for_each(|point| point[axis] = point[axis] - least + start);
    }
    Some(vertices)
}

pub(super) fn simple(random: &mut Random, count: usize, area: Area) -> Option<Vec<Point>> {
    (0..ATTEMPTS).find_map(|attempt| {
        let mut points = match random.index(8) {
            0 => convex(random, count, area)?,
            _ => distinct_points(random, count, area)?,
        };
        if count <= FEW_VERTICES && attempt < ATTEMPTS / 2 {
            random.shuffle(&mut points);
        } else {
            [star, monotone][random.index(2)](&mut points);
        }
        if random.chance(1, 2) {
            points.reverse();
        }
        // Both orders fail only if the points are collinear.
        let has_area = points.windows(3).any(|three| turn(three[0], three[1], three[2]) != 0);
        (has_area && (count > FEW_VERTICES || why_not_simple(&points).is_none())).then_some(points)
    })
}

/// Sorts the points by their direction from the smallest one.
fn star(points: &mut [Point]) {
    points.sort_unstable();
    let (centre, around) = (points[0], &mut points[1..]);
    around.sort_by(|&a, &b| 0.cmp(&turn(centre, a, b)));
    let last = around[around.len() - 1];
    let last_ray = around.partition_point(|&point| turn(centre, point, last) != 0);
    around[last_ray..].reverse();
}

/// Goes from left to right below the line between the outermost points, and back above it.
fn monotone(points: &mut [Point]) {
    points.sort_unstable();
    let (first, last) = (points[0], points[points.len() - 1]);
    let has_upper = points.iter().any(|&point| turn(first, last, point) > 0);
    let is_upper = |point: Point| point != first && turn(first, last, point) >= i8::from(has_upper);
    points.sort_by_key(|&point| is_upper(point));
    let upper = points.partition_point(|&point| !is_upper(point));
    points[upper..].reverse();
}
