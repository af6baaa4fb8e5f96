//! The shapes that fix the structure of a graph, and with it the number of its edges.

use std::ops::Range;

use super::{GraphDraft, GraphKind, GraphRequest, GraphShape, Sizes};
use crate::random::Random;
use crate::spec::expr::{Binary, Expr, Unary};

fn may_have_any_edges(kind: GraphKind) -> bool {
    !kind.strong && !kind.forest
}

fn may_have_triangles(kind: GraphKind) -> bool {
    may_have_any_edges(kind) && !kind.bipartite
}

fn may_have_a_cycle(kind: GraphKind) -> bool {
    !kind.acyclic && !kind.ordered && !kind.forest
}

/// The graph has at least `nodes` nodes, and a number of edges within these bounds.
fn between(sizes: &Sizes, nodes: i128, least: Expr, most: Expr) -> Vec<Expr> {
    vec![sizes.has_nodes(nodes), sizes.at_least(least), sizes.at_most(most)]
}

fn one_cycle(sizes: &Sizes, kind: GraphKind) -> Vec<Expr> {
    let mut conditions = between(sizes, 3, sizes.nodes(1, 1, 0), sizes.nodes(1, 1, 0));
    conditions.extend(kind.bipartite.then(|| sizes.has_even_nodes()));
    conditions
}

pub(super) const SHAPES: &[GraphShape] = &[
    GraphShape {
        name: "long-path",
        about: "too small an infinity; a path from the first node to the last, with the largest weights",
        applies: |kind| !kind.strong,
        conditions: |sizes, _| between(sizes, 2, sizes.nodes(1, 1, -1), sizes.nodes(1, 1, -1)),
        generate: |graph, _| {
            let weights = if graph.kind.weighted { vec![graph.weights.1; graph.edges] } else { Vec::new() };
            Some(GraphDraft { weights, ..graph.with(path(graph.nodes)) })
        },
    },
    GraphShape {
        name: "cycle",
        about: "assuming that some node has a degree other than 2; one cycle through all nodes",
        applies: may_have_a_cycle,
        conditions: one_cycle,
        generate: |graph, _| Some(graph.with([path(graph.nodes), vec![[graph.nodes - 1, 0]]].concat())),
    },
    GraphShape {
        name: "grid",
        about: "assuming that distances are short; the nodes form a square lattice",
        applies: may_have_any_edges,
        conditions: |sizes, _| {
            let width = sizes.nodes.clone().unary(Unary::Sqrt).join(Binary::Max, Expr::Number(1));
            let all = sizes
                .nodes(2, 1, -1)
                .minus(sizes.nodes(1, 1, -1).join(Binary::Divide, width.clone()))
                .minus(width);
            let most = all.clone().times(Expr::Number(3)).divided_by(4);
            between(sizes, 4, most.join(Binary::Max, sizes.nodes(1, 1, -1)), all)
        },
        generate: |graph, random| {
            let width = graph.nodes.isqrt();
            graph.joined(random, |node| {
                [(node % width > 0).then(|| node - 1), node.checked_sub(width)].into_iter().flatten()
            })
        },
    },
    GraphShape {
        name: "layers",
        about: "following each shortest path, or counting them in a small type",
        applies: may_have_any_edges,
        conditions: |sizes, _| {
            between(
                sizes,
                4,
                sizes.nodes(7, 4, -4),
                sizes.nodes.clone().times(sizes.nodes.clone()).divided_by(4).plus(-1),
            )
        },
        generate: layers,
    },
    GraphShape {
        name: "lollipop",
        about: "taking a graph for either dense or long; a clique with a tail",
        applies: may_have_triangles,
        conditions: |sizes, _| {
            between(
                sizes,
                3,
                sizes.nodes(1, 1, 0),
                sizes.nodes.clone().times(sizes.nodes(1, 1, -1)).divided_by(2),
            )
        },
        generate: |graph, _| {
            let chords = (2..graph.nodes).flat_map(|to| (0..to - 1).map(move |from| [from, to]));
            Some(graph.with(path(graph.nodes).into_iter().chain(chords).take(graph.edges).collect()))
        },
    },
    GraphShape {
        name: "components",
        about: "clearing a table for each component, or searching only from one node",
        applies: |kind| may_have_triangles(kind) && !kind.connected && !kind.has_path,
        conditions: |sizes, _| {
            between(sizes, 2, Expr::Number(0), sizes.nodes(1, 2, 0).times(sizes.nodes(1, 2, -1)))
        },
        generate: |graph, random| {
            let size = (1..).find(|size| graph.nodes / size * size * (size - 1) / 2 >= graph.edges)?;
            let mut edges = Vec::from_iter(
                (0..graph.nodes).flat_map(|to| (to / size * size..to).map(move |from| [from, to])),
            );
            random.shuffle(&mut edges);
            edges.truncate(graph.edges);
            Some(graph.with(edges))
        },
    },
    GraphShape {
        name: "cactus",
        about: "assuming that there are few blocks; many cycles that share no edge",
        applies: may_have_triangles,
        conditions: |sizes, _| {
            let least = sizes.nodes(5, 4, -1).join(Binary::Max, sizes.nodes(1, 1, 0));
            between(sizes, 3, least, sizes.nodes(1, 1, -1).times(Expr::Number(3)).divided_by(2))
        },
        generate: cactus,
    },
    GraphShape {
        name: "unicyclic",
        about: "walking round a long cycle from each node; one cycle with trees that lead to it",
        applies: |kind| may_have_a_cycle(kind) && may_have_triangles(kind),
        conditions: one_cycle,
        generate: |graph, random| {
            let cycle = (graph.nodes / 4 + random.index(graph.nodes / 2 + 1)).max(3);
            let edge =
                |node: usize| [node, if node < cycle { (node + 1) % cycle } else { random.index(node) }];
            Some(GraphDraft {
                source: graph.nodes - 1,
                sink: 0,
                ..graph.with((0..graph.nodes).map(edge).collect())
            })
        },
    },
    GraphShape {
        name: "anti-spfa",
        about: "SPFA or Bellman-Ford from the first node; it improves a node with many edges again and again",
        applies: |kind| may_have_triangles(kind) && kind.weighted,
        conditions: |sizes, _| between(sizes, 4, sizes.nodes(11, 8, -2), sizes.nodes(3, 2, -2)),
        generate: against_spfa,
    },
    GraphShape {
        name: "anti-dijkstra",
        about: "Dijkstra from the first node without skipping stale entries of its queue",
        applies: |kind| may_have_any_edges(kind) && kind.weighted,
        conditions: |sizes, _| between(sizes, 4, sizes.nodes(11, 8, -2), sizes.nodes(3, 2, -2)),
        generate: against_dijkstra,
    },
];

fn path(nodes: usize) -> Vec<[usize; 2]> {
    (1..nodes).map(|node| [node - 1, node]).collect()
}

impl GraphRequest {
    fn with(self, edges: Vec<[usize; 2]>) -> GraphDraft {
        GraphDraft { edges, weights: Vec::new(), source: 0, sink: self.nodes - 1 }
    }

    /// Each node gets an edge from one of its `earlier` nodes. The other edges come from such nodes too.
    fn joined<I: Iterator<Item = usize>>(
        self,
        random: &mut Random,
        earlier: impl Fn(usize) -> I,
    ) -> Option<GraphDraft> {
        let (mut edges, mut spare) = (Vec::new(), Vec::new());
        for node in 1..self.nodes {
            let start = spare.len();
            spare.extend(earlier(node).map(|from| [from, node]));
            edges.push(spare.swap_remove(start + random.index(spare.len() - start)));
        }
        random.shuffle(&mut spare);
        edges.extend(spare.get(..self.edges.checked_sub(edges.len())?)?);
        edges.sort_unstable();
        Some(self.with(edges))
    }

    /// The smallest weight that is positive, if the range allows that.
    fn light(self) -> i64 {
        1.clamp(self.weights.0, self.weights.1)
    }
}

fn layers(graph: GraphRequest, random: &mut Random) -> Option<GraphDraft> {
    let sink = graph.nodes - 1;
    let earlier = |node: usize, width: usize| -> Range<usize> {
        let start = (node.min(sink - 1) - 1) / width * width + 1;
        if node == sink { start..sink } else { start.saturating_sub(width)..start }
    };
    let width = (2..=sink)
        .find(|&width| (1..=sink).map(|node| earlier(node, width).len()).sum::<usize>() >= graph.edges)?;
    graph.joined(random, |node| earlier(node, width))
}

fn cactus(graph: GraphRequest, random: &mut Random) -> Option<GraphDraft> {
    let cycles = graph.edges + 1 - graph.nodes;
    // The numbers of new nodes of the blocks. One new node is a bridge.
    let mut blocks = vec![2; cycles];
    for _ in 2 * cycles + 1..graph.nodes {
        if random.chance(1, 2) { blocks[random.index(cycles)] += 1 } else { blocks.push(1) }
    }
    random.shuffle(&mut blocks);
    let (mut edges, mut first) = (Vec::new(), 1);
    for block in blocks {
        let (anchor, last) = (random.index(first), first + block - 1);
        edges.extend((first..=last).map(|node| [if node == first { anchor } else { node - 1 }, node]));
        edges.extend((block > 1).then_some(if graph.kind.has_two_directions() {
            [last, anchor]
        } else {
            [anchor, last]
        }));
        first = last + 1;
    }
    Some(graph.with(edges))
}

/// A path of light edges whose nodes all lead to a hub with many edges. Each second node lowers the hub's distance
/// again, and each of the others raises it. The order of the edges cannot make a queue skip these steps.
fn against_spfa(graph: GraphRequest, _: &mut Random) -> Option<GraphDraft> {
    let (last, light, high) = (graph.edges + 1 - graph.nodes, graph.light(), graph.weights.1);
    let (hub, fall) = (last + 1, light.max(0).saturating_add(1));
    let to_hub = |node: usize| match node % 2 {
        0 => high.saturating_sub(fall.saturating_mul(node as i64)).max(light),
        _ => high,
    };
    let chain = path(hub).into_iter().map(|edge| (edge, light));
    let leaves = (hub + 1..graph.nodes).map(|leaf| ([hub, leaf], light));
    let (edges, weights) =
        chain.chain((0..hub).map(|node| ([node, hub], to_hub(node)))).chain(leaves).unzip();
    Some(GraphDraft { weights, ..graph.with(edges) })
}

/// Each neighbour of the source lowers the distance of a hub again, and the hub has many edges.
fn against_dijkstra(graph: GraphRequest, _: &mut Random) -> Option<GraphDraft> {
    let (middle, light, high) = (graph.edges + 2 - graph.nodes, graph.light(), graph.weights.1);
    let (hub, useful) = (middle + 1, (high.abs_diff(light) / 2).min(middle as u64) as usize);
    let weight = |steps: usize| light.saturating_add(steps as i64).min(high);
    let first = (1..=middle).map(|node| ([0, node], weight(node)));
    let second = (1..=middle).map(|node| ([node, hub], weight(2 * useful.saturating_sub(node))));
    let (edges, weights) =
        first.chain(second).chain((hub + 1..graph.nodes).map(|leaf| ([hub, leaf], high))).unzip();
    Some(GraphDraft { weights, ..graph.with(edges) })
}
