//! Exact tests on polygons with integer coordinates.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

pub(super) type Point = [i64; 2];

/// 1 for a turn to the left, -1 for one to the right, and 0 if the points are collinear.
pub(super) fn turn(a: Point, b: Point, c: Point) -> i8 {
    let step = |to: Point, axis: usize| i128::from(to[axis] - a[axis]);
    (step(b, 0) * step(c, 1)).cmp(&(step(b, 1) * step(c, 0))) as i8
}

pub(super) fn why_not_convex(points: &[Point]) -> Option<String> {
    let corners =
        (0..points.len()).map(|at| [points.len() - 1, 0, 1].map(|step| points[(at + step) % points.len()]));
    if let Some((at, side)) =
        corners.clone().map(|[a, b, c]| turn(a, b, c)).enumerate().find(|turn| turn.1 <= 0)
    {
        return Some(format!(
            "it {} at vertex {}",
            if side == 0 { "does not turn" } else { "turns clockwise" },
            at + 1
        ));
    }
    (corners.filter(|[a, b, c]| b < a && b < c).count() != 1)
        .then(|| "it goes round more than once".to_owned())
}

/// An edge, with its lexicographically smaller end first.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Edge {
    start: Point,
    end: Point,
    number: usize,
}

impl Edge {
    fn side(self, point: Point) -> i8 {
        turn(self.start, self.end, point)
    }

    /// Two consecutive edges may share their common vertex.
    fn meets(self, other: Self, vertices: usize) -> bool {
        let (from, to) = (self.start.max(other.start), self.end.min(other.end));
        if [1, vertices - 1].contains(&self.number.abs_diff(other.number)) {
            return self.side(other.start) == 0 && self.side(other.end) == 0 && from < to;
        }
        let reaches = |a: Self, b: Self| a.side(b.start) * a.side(b.end) <= 0;
        from <= to && reaches(self, other) && reaches(other, self)
    }
}

/// The order from bottom to top, at the point where the later edge starts.
impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.start > other.start {
            return other.cmp(self).reverse();
        }
        0.cmp(&self.side(other.start)).then(0.cmp(&self.side(other.end))).then(self.number.cmp(&other.number))
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The sweep of Shamos and Hoey. The first two edges that meet are neighbours on the line before they do.
pub(super) fn why_not_simple(points: &[Point]) -> Option<String> {
    let (count, mut order) = (points.len(), Vec::from_iter(0..points.len()));
    order.sort_by_key(|&vertex| points[vertex]);
    if let Some(pair) = order.windows(2).find(|pair| points[pair[0]] == points[pair[1]]) {
        return Some(format!("the vertices {} and {} are equal", pair[0] + 1, pair[1] + 1));
    }
    let mut line = BTreeSet::<Edge>::new();
    for vertex in order {
        let mut edges = [vertex, (vertex + count - 1) % count].map(|number| {
            let (from, to) = (points[number], points[(number + 1) % count]);
            Edge { start: from.min(to), end: from.max(to), number }
        });
        edges.sort_by_key(|edge| edge.start);
        for edge in edges {
            let is_new = edge.start == points[vertex];
            let _ = if is_new { line.insert(edge) } else { line.remove(&edge) };
            let (below, above) =
                (line.range(..edge).next_back(), line.range((Excluded(edge), Unbounded)).next());
            let pairs = if is_new {
                [below.zip(Some(&edge)), above.zip(Some(&edge))]
            } else {
                [below.zip(above), None]
            };
            if let Some((a, b)) = pairs.into_iter().flatten().find(|(a, b)| a.meets(**b, count)) {
                let (first, second) = (a.number.min(b.number) + 1, a.number.max(b.number) + 1);
                return Some(format!("the edges that start at the vertices {first} and {second} meet"));
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// Two edges meet if they cross, or if one contains an end of the other that is not their common vertex.
    fn is_simple(points: &[Point]) -> bool {
        let edge = |at: usize| (points[at], points[(at + 1) % points.len()]);
        let pairs = (0..points.len()).flat_map(|a| (0..points.len()).map(move |b| (a, b)));
        pairs.filter(|(a, b)| a != b).all(|(first, second)| {
            let ((a, b), (c, d)) = (edge(first), edge(second));
            let touches = turn(a, b, c) == 0 && (a.min(b)..=a.max(b)).contains(&c);
            let crosses = turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
            a != c && !crosses && (!touches || (first + 1) % points.len() == second)
        })
    }

    #[test]
    fn both_tests_agree_with_trying_all_pairs() {
        let (mut random, mut found) = (Random::new("polygons"), [0, 0]);
        for _ in 0..100_000 {
            let (count, side) = (3 + random.index(6), random.int(1..=5));
            let points = Vec::from_iter((0..count).map(|_| [random.int(0..=side), random.int(0..=side)]));
            let is_left = |at: usize| {
                (2..count)
                    .all(|step| turn(points[at], points[(at + 1) % count], points[(at + step) % count]) > 0)
            };
            let expected = [is_simple(&points), (0..count).all(is_left)];
            assert_eq!(
                [why_not_simple(&points).is_none(), why_not_convex(&points).is_none()],
                expected,
                "{points:?}"
            );
            found = [0, 1].map(|test| found[test] + usize::from(expected[test] && count > 4));
        }
        assert!(found.iter().all(|&count| count > 10), "{found:?}");
    }
}
