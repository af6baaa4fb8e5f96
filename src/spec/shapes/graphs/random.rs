//! Generates a random graph of any kind: first the edges that its kind needs, and then random ones.

use std::collections::HashSet;

use super::super::trees::{self, TREES};
use super::{GraphDraft, GraphRequest};
use crate::random::Random;

impl GraphRequest {
    pub(super) fn random(self, random: &mut Random) -> Option<GraphDraft> {
        let mut draft = if self.kind.strong { self.ears(random)? } else { self.spanning(random)? };
        if self.kind.bipartite {
            let sides = self.sides(random, &draft.edges);
            if self.add_edges(random, &mut draft.edges, Some(sides)).is_none() {
                // The two sides of a path are as equal as possible, which leaves room for the most edges.
                let has_shape = self.tree.is_some();
                return (!has_shape).then(|| Self { tree: Some(&TREES[0]), ..self }.random(random))?;
            }
        } else {
            self.add_edges(random, &mut draft.edges, None)?;
        }
        Some(draft)
    }

    /// A spanning tree, a forest or a path, if the graph needs one.
    fn spanning(self, random: &mut Random) -> Option<GraphDraft> {
        let Self { kind, nodes, needs_path, .. } = self;
        let [source, mut sink] =
            self.fixed_path.filter(|_| needs_path).unwrap_or([0, nodes.saturating_sub(1)]);
        if !kind.has_tree() && !needs_path {
            return Some(GraphDraft { edges: Vec::new(), weights: Vec::new(), source, sink });
        }
        // The edge to node `v` is at position `v - 1`.
        let mut edges = self.tree.unwrap_or_else(|| trees::any(random)).edges(random, nodes);
        let mut is_on_path = vec![false; nodes];
        if needs_path {
            if self.fixed_path.is_some() {
                let between = sink.checked_sub(source + 1)?;
                let count = random.index(between.min(self.edges.checked_sub(1)?) + 1);
                let stops = random.distinct(count, source as i64 + 1..=sink as i64 - 1).ok()?;
                let mut stops =
                    Vec::from_iter(stops.into_iter().map(|stop| stop as usize).chain([source, sink]));
                stops.sort_unstable();
                stops.windows(2).for_each(|step| edges[step[1] - 1][0] = step[0]);
            } else if random.chance(1, 2) {
                sink = 1 + random.index(nodes - 1);
            }
            let path = Vec::from_iter(std::iter::successors(Some(sink), |&node| {
                Some(edges[node - 1][0]).filter(|&up| up != source)
            }));
            let path = &path[path.len().saturating_sub(self.edges)..];
            sink = *path.first()?;
            path.iter().for_each(|&node| is_on_path[node] = true);
        }
        let mut spare =
            if kind.has_tree() { self.edges - is_on_path.iter().filter(|&&is| is).count() } else { 0 };
        let mut left = edges.iter().filter(|edge| !is_on_path[edge[1]]).count();
        edges.retain(|edge| {
            let is_spare = !is_on_path[edge[1]] && random.index(left) < spare;
            (left, spare) = (left - usize::from(!is_on_path[edge[1]]), spare - usize::from(is_spare));
            is_spare || is_on_path[edge[1]]
        });
        // If no edge is turned round, the source reaches every node.
        if kind.has_two_directions() && random.chance(1, 2) {
            edges
                .iter_mut()
                .filter(|edge| !is_on_path[edge[1]] && random.chance(1, 2))
                .for_each(|edge| edge.reverse());
        }
        Some(GraphDraft { edges, weights: Vec::new(), source, sink })
    }

    /// A strongly connected graph is a cycle, and then paths that start and end at earlier nodes.
    fn ears(self, random: &mut Random) -> Option<GraphDraft> {
        let Self { nodes, kind, .. } = self;
        let mut draft =
            GraphDraft { edges: Vec::new(), weights: Vec::new(), source: 0, sink: nodes.saturating_sub(1) };
        if nodes < 2 {
            return Some(draft);
        }
        let most = (self.edges - nodes).min(nodes - 2);
        let counts = [0, most, random.index(most + 1)];
        let count = if self.tree.is_some() { 0 } else { *random.pick(&counts) };
        let mut lasts = Vec::from_iter(
            random.distinct(count, 1..=nodes as i64 - 2).ok()?.into_iter().map(|last| last as usize),
        );
        lasts.push(nodes - 1);
        lasts.sort_unstable();
        // The first cycle of a bipartite graph has an even length.
        if kind.bipartite && lasts[0] % 2 == 0 {
            if lasts.len() > 1 { lasts[0] -= 1 } else { lasts.insert(0, nodes - 2) }
        }
        let (mut parents, mut sides) = (vec![1], vec![false]);
        for last in lasts {
            let (first, end) = (parents.len(), random.index(parents.len()));
            for node in first..=last {
                parents.push(if node == first { random.index(first) } else { node - 1 });
                sides.push(!sides[parents[node]]);
                draft.edges.push([parents[node], node]);
            }
            draft
                .edges
                .push([last, if kind.bipartite && sides[end] == sides[last] { parents[end] } else { end }]);
        }
        Some(draft)
    }

    /// The nodes on each side of a bipartite graph that contains these edges.
    fn sides(self, random: &mut Random, edges: &[[usize; 2]]) -> [Vec<usize>; 2] {
        let is_balanced = self.tree.is_some() || random.chance(1, 2);
        let (share, mut is_placed) = (1 + random.index(self.nodes.max(1)), vec![false; self.nodes]);
        let side = |node: usize| {
            if is_balanced || node < 2 { node % 2 == 1 } else { random.index(self.nodes) < share }
        };
        let mut sides = Vec::from_iter((0..self.nodes).map(side));
        // The first edge that contains a node leads to a smaller node, whose side is already final.
        for [from, to] in edges.iter().map(|&[a, b]| [a.min(b), a.max(b)]) {
            if !std::mem::replace(&mut is_placed[to], true) {
                sides[to] = !sides[from];
            }
        }
        [false, true].map(|side| (0..self.nodes).filter(|&node| sides[node] == side).collect())
    }

    fn add_edges(
        self,
        random: &mut Random,
        edges: &mut Vec<[usize; 2]>,
        sides: Option<[Vec<usize>; 2]>,
    ) -> Option<()> {
        let (Self { kind, nodes, .. }, missing) = (self, self.edges.checked_sub(edges.len())?);
        let all = || Vec::from_iter(0..nodes);
        let [left, right] =
            if missing == 0 { return Some(()) } else { sides.unwrap_or_else(|| [all(), all()]) };
        let both_ways = kind.has_two_directions();
        let normal = |[a, b]: [usize; 2]| if both_ways { [a, b] } else { [a.min(b), a.max(b)] };
        let mut used: HashSet<[usize; 2]> =
            edges.iter().filter(|_| kind.simple).map(|&edge| normal(edge)).collect();
        let choices = left.len() as u64 * right.len() as u64;
        // If most edges are needed, random tries would rarely find a new one.
        if kind.simple && choices <= 4 * self.edges as u64 {
            let pairs = left.iter().flat_map(|&from| right.iter().map(move |&to| [from, to]));
            let pairs = pairs.filter(|[from, to]| kind.bipartite || from < to).map(normal);
            let edges_of = |[from, to]: [usize; 2]| {
                [[from, to], [to, from]].into_iter().take(1 + usize::from(both_ways))
            };
            let mut candidates = Vec::from_iter(pairs.flat_map(edges_of).filter(|edge| !used.contains(edge)));
            random.shuffle(&mut candidates);
            edges.extend(candidates.get(..missing)?);
        } else if choices > 0 {
            let is_new = |edge: &[usize; 2]| {
                (edge[0] != edge[1] || kind.allows_loops()) && (!kind.simple || used.insert(*edge))
            };
            let pair = || {
                let edge = [*random.pick(&left), *random.pick(&right)];
                normal(if kind.bipartite && random.chance(1, 2) { [edge[1], edge[0]] } else { edge })
            };
            edges.extend(std::iter::repeat_with(pair).filter(is_new).take(missing));
        }
        (edges.len() == self.edges).then_some(())
    }
}
