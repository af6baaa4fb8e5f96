//! The mistakes for the shapes of trees and graphs. Every program starts at node 1.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{Data, Family};

const TREE: &str = "n: 2000..2000\ntree n { u v: 1..n }";

pub(super) const FAMILIES: &[Family] = &[
    Family {
        spec: TREE,
        uniform: "tree=uniform",
        traps: &[
            ("tree=path", |data| Graph::of(data).height() > 1000),
            ("tree=star", |data| Graph::of(data).neighbour_pairs() > 1_000_000),
            ("tree=caterpillar", |data| {
                Graph::of(data).degrees().any(|degree| degree > 2) && Graph::of(data).height() > 500
            }),
            ("tree=binary", |data| Graph::of(data).light_edges(0, 0).1 > 8),
            ("tree=broom", |data| {
                let graph = Graph::of(data);
                graph
                    .depths()
                    .into_iter()
                    .zip(graph.degrees())
                    .filter(|node| node.1 == 1)
                    .map(|leaf| leaf.0)
                    .sum::<usize>()
                    > 400_000
            }),
            ("tree=deep", |data| {
                let graph = Graph::of(data);
                graph.light_edges(0, 0).1 > 1 && graph.depths().iter().sum::<usize>() > 400_000
            }),
            ("tree=chains", |data| Graph::of(data).0[0].len() * Graph::of(data).height() > 1500),
        ],
    },
    Family {
        spec: TREE,
        uniform: "labels=shuffled",
        traps: &[("labels=ordered tree=path", |data| unbalanced_sets(data) > 1_000_000)],
    },
    Family {
        spec: TREE,
        uniform: "labels=ordered",
        traps: &[("labels=shuffled tree=path", |data| {
            Graph::of(data)
                .0
                .iter()
                .enumerate()
                .skip(1)
                .any(|(node, edges)| edges.iter().all(|edge| edge.0 > node))
        })],
    },
    Family {
        spec: "n: 60..60, m: 59..1770\ngraph n m simple connected { u v: 1..n }",
        uniform: "tree=uniform m=400",
        traps: &[
            ("graph=sparse", |data| 60 * 60 > 15 * (60 + data.numbers[0][1])),
            ("graph=dense", |data| Graph::of(data).neighbour_pairs() > 30_000),
            ("graph=complete", |data| Graph::of(data).degrees().all(|degree| degree == 59)),
        ],
    },
    Family {
        spec: "n: 1000..1000, m: 999..2000\ngraph n m simple connected { u v: 1..n, w: 1..1e9 }",
        uniform: "tree=uniform w=uniform",
        traps: &[
            ("graph=long-path m=999", |data| {
                Graph::of(data).spfa().0.iter().any(|&distance| distance > 500_000_000_000)
            }),
            ("graph=cycle m=1000", |data| Graph::of(data).degrees().all(|degree| degree == 2)),
            ("graph=unicyclic m=1000", |data| {
                Graph::of(data).blocks().into_iter().max().unwrap() * 1000 > 200_000
            }),
            ("graph=grid m=1800", |data| Graph::of(data).height() > 35),
            ("graph=layers m=1800", |data| Graph::of(data).shortest_paths() > u64::from(u32::MAX)),
            ("graph=lollipop m=1800", |data| {
                Graph::of(data).degrees().max().unwrap() * Graph::of(data).height() > 10_000
            }),
            ("graph=anti-spfa m=1450", |data| Graph::of(data).spfa().1 > 100_000),
            ("graph=cactus m=1450", |data| Graph::of(data).blocks().len() > 350),
            ("graph=anti-dijkstra m=1450", |data| Graph::of(data).dijkstra_with_stale_entries() > 100_000),
        ],
    },
    Family {
        spec: "n: 1000..1000, m: 1500..1500\ngraph n m simple { u v: 1..n }",
        uniform: "graph=sparse",
        traps: &[("graph=components", |data| {
            Graph::of(data).depths().iter().filter(|&&depth| depth == usize::MAX).count() > 900
        })],
    },
];

/// The neighbours of each node, with the weights.
struct Graph(Vec<Vec<(usize, i64)>>);

fn edges(data: &Data) -> impl Iterator<Item = (usize, usize, i64)> {
    data.numbers[1..]
        .iter()
        .map(|row| (row[0] as usize - 1, row[1] as usize - 1, row.get(2).copied().unwrap_or(1)))
}

/// The steps from each node to its root, after each edge has put one root below the other.
fn unbalanced_sets(data: &Data) -> usize {
    let mut parents = vec![None; data.numbers[0][0] as usize];
    let walk = |parents: &[Option<usize>], node| {
        Vec::from_iter(std::iter::successors(Some(node), |&at| parents[at]))
    };
    for (from, to, _) in edges(data) {
        let [from, to] = [from, to].map(|node| walk(&parents, node).pop().unwrap());
        parents[from] = Some(to);
    }
    (0..parents.len()).map(|node| walk(&parents, node).len()).sum()
}

impl Graph {
    fn of(data: &Data) -> Self {
        let mut lists = vec![Vec::new(); data.numbers[0][0] as usize];
        for (from, to, weight) in edges(data) {
            lists[from].push((to, weight));
            lists[to].push((from, weight));
        }
        Self(lists)
    }

    fn degrees(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(Vec::len)
    }

    fn neighbour_pairs(&self) -> usize {
        self.degrees().map(|degree| degree * degree).sum()
    }

    fn depths(&self) -> Vec<usize> {
        let unweighted =
            Self(self.0.iter().map(|edges| edges.iter().map(|edge| (edge.0, 1)).collect()).collect());
        unweighted
            .spfa()
            .0
            .into_iter()
            .map(|depth| if depth == i64::MAX { usize::MAX } else { depth as usize })
            .collect()
    }

    fn height(&self) -> usize {
        self.depths().into_iter().max().unwrap()
    }

    /// The size of a subtree, and the most light edges on a path down from it.
    fn light_edges(&self, node: usize, parent: usize) -> (usize, usize) {
        let children = self.0[node].iter().filter(|edge| edge.0 != parent);
        let mut children = Vec::from_iter(children.map(|edge| self.light_edges(edge.0, node)));
        children.sort_unstable_by_key(|&child| Reverse(child));
        let light = children.iter().enumerate().map(|(rank, child)| child.1 + rank.min(1)).max();
        (1 + children.iter().map(|child| child.0).sum::<usize>(), light.unwrap_or(0))
    }

    /// The most paths with the fewest edges to any node.
    fn shortest_paths(&self) -> u64 {
        let (depths, mut order) = (self.depths(), Vec::from_iter(0..self.0.len()));
        let mut counts = vec![1u64; order.len()];
        order.sort_by_key(|&node| depths[node]);
        for &node in &order[1..] {
            let earlier = self.0[node].iter().filter(|edge| depths[edge.0] < depths[node]);
            counts[node] = earlier.fold(0, |count: u64, edge| count.saturating_add(counts[edge.0]));
        }
        counts.into_iter().max().unwrap()
    }

    /// The number of nodes of each biconnected block.
    fn blocks(&self) -> Vec<usize> {
        // Returns the lowest depth that the subtree reaches, and its nodes that are in no block yet.
        fn visit(
            graph: &Graph,
            node: usize,
            depths: &mut [usize],
            blocks: &mut Vec<usize>,
        ) -> (usize, usize) {
            let (mut low, mut open) = (depths[node], 1);
            for &(next, _) in &graph.0[node] {
                if depths[next] == 0 {
                    depths[next] = depths[node] + 1;
                    match visit(graph, next, depths, blocks) {
                        (reached, nodes) if reached >= depths[node] => blocks.push(nodes + 1),
                        (reached, nodes) => (low, open) = (low.min(reached), open + nodes),
                    }
                }
                low = low.min(depths[next]);
            }
            (low, open)
        }
        let (mut depths, mut blocks) = (vec![0; self.0.len()], Vec::new());
        depths[0] = 1;
        visit(self, 0, &mut depths, &mut blocks);
        blocks
    }

    /// The distances, and the number of edges that were examined.
    fn spfa(&self) -> (Vec<i64>, usize) {
        let (mut distances, mut queue, mut steps) = (vec![i64::MAX; self.0.len()], VecDeque::from([0]), 0);
        distances[0] = 0;
        while let Some(node) = queue.pop_front() {
            for &(next, weight) in &self.0[node] {
                steps += 1;
                if distances[node] + weight < distances[next] {
                    distances[next] = distances[node] + weight;
                    queue.extend((!queue.contains(&next)).then_some(next));
                }
            }
        }
        (distances, steps)
    }

    /// The number of edges that were examined.
    fn dijkstra_with_stale_entries(&self) -> usize {
        let (mut distances, mut queue, mut steps) =
            (vec![i64::MAX; self.0.len()], BinaryHeap::from([Reverse((0, 0))]), 0);
        distances[0] = 0;
        while let Some(Reverse((_, node))) = queue.pop() {
            for &(next, weight) in &self.0[node] {
                steps += 1;
                if distances[node] + weight < distances[next] {
                    distances[next] = distances[node] + weight;
                    queue.push(Reverse((distances[next], next)));
                }
            }
        }
        steps
    }
}
