//! Generates trees and graphs, with shuffled node labels and edges.

use super::Random;
use crate::error::{Error, Result};

/// The maximum number of nodes, and of edges, in a graph.
const MAX_SIZE: usize = 100_000_000;

/// Tree shapes that often make wrong or slow solutions fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// A single chain. This is the deepest tree.
    Path,
    /// One node is joined to all the others. This is the widest tree.
    Star,
    /// Half of the nodes form a path, and the others are leaves attached to it.
    Caterpillar,
    /// A complete binary tree.
    Binary,
    /// Half of the nodes form a path, and the others are attached to its last node.
    Broom,
    /// Every labelled tree is equally likely.
    #[default]
    Uniform,
}

impl Shape {
    /// Every shape, with its name in lower case.
    pub const NAMED: &[(&str, Self)] = &[
        ("path", Self::Path),
        ("star", Self::Star),
        ("caterpillar", Self::Caterpillar),
        ("binary", Self::Binary),
        ("broom", Self::Broom),
        ("uniform", Self::Uniform),
    ];
}

/// Describes a graph for [`Random::graph`]. By default it is undirected, and may have self-loops and multiple
/// edges.
#[derive(Clone, Copy, Debug, Default)]
pub struct Graph {
    nodes: usize,
    edges: usize,
    simple: bool,
    spanning: Option<Shape>,
    directed: bool,
    acyclic: bool,
}

impl Graph {
    /// Describes any graph with these numbers of nodes and edges.
    pub fn new(nodes: usize, edges: usize) -> Self {
        Self { nodes, edges, ..Self::default() }
    }

    /// Forbids self-loops and multiple edges.
    pub fn simple(self) -> Self {
        Self { simple: true, ..self }
    }

    /// Makes the graph connected, ignoring edge directions. It contains a spanning tree of this shape.
    pub fn connected(self, shape: Shape) -> Self {
        Self { spanning: Some(shape), ..self }
    }

    /// Makes the graph directed, so that `(u, v)` and `(v, u)` are different edges.
    pub fn directed(self) -> Self {
        Self { directed: true, ..self }
    }

    /// Makes the graph directed and acyclic (a DAG).
    pub fn acyclic(self) -> Self {
        Self { directed: true, acyclic: true, ..self }
    }

    fn has_two_directions(self) -> bool {
        self.directed && !self.acyclic
    }

    /// The number of possible edges between different nodes.
    fn pairs(self) -> u64 {
        let ordered = self.nodes as u64 * self.nodes.saturating_sub(1) as u64;
        if self.has_two_directions() { ordered } else { ordered / 2 }
    }

    /// The edge with this index, which must be less than [`Graph::pairs`].
    fn pair(self, number: u64) -> (usize, usize) {
        let (number, flip) =
            if self.has_two_directions() { (number / 2, number % 2 == 1) } else { (number, false) };
        let high = (8 * number + 1).isqrt().div_ceil(2);
        let (low, high) = ((number - high * (high - 1) / 2) as usize, high as usize);
        if flip { (high, low) } else { (low, high) }
    }

    fn check(self) -> Result<()> {
        let Self { nodes, edges, .. } = self;
        let reason = if nodes.max(edges) > MAX_SIZE {
            format!("the limit is {MAX_SIZE} of each")
        } else if self.spanning.is_some() && edges + 1 < nodes {
            format!("a connected graph needs at least {} edges", nodes - 1)
        } else if edges as u64 > self.pairs() && (self.simple || nodes <= usize::from(self.acyclic)) {
            format!("at most {} edges are possible", self.pairs())
        } else {
            return Ok(());
        };
        Err(Error::new(format!("no such graph has {nodes} nodes and {edges} edges: {reason}")))
    }
}

impl Random {
    /// Returns the edges of a tree on the nodes from 1 to `nodes`, in linear time. The labels, the edges and
    /// the two ends of each edge are shuffled.
    ///
    /// ```
    /// let edges = cairn::Random::new("seed").tree(5, cairn::Shape::Path);
    /// assert_eq!(edges.len(), 4);
    /// ```
    pub fn tree(&mut self, nodes: usize, shape: Shape) -> Vec<(usize, usize)> {
        let edges = self.rooted_tree(nodes, shape);
        self.relabel(edges, nodes, true)
    }

    /// Returns the edges of a graph whose nodes are numbered from 1, shuffled as in [`Random::tree`]. It
    /// takes linear time even for a dense graph. It fails if no such graph exists, or above 100 million nodes
    /// or edges.
    ///
    /// ```
    /// use cairn::{Graph, Random, Shape};
    /// let mut random = Random::new("seed");
    /// let edges = random.graph(Graph::new(5, 10).simple().connected(Shape::Uniform))?;
    /// assert_eq!(edges.len(), 10);
    /// assert!(random.graph(Graph::new(5, 11).simple().acyclic()).is_err());
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn graph(&mut self, graph: Graph) -> Result<Vec<(usize, usize)>> {
        graph.check()?;
        let mut edges = graph.spanning.map_or_else(Vec::new, |shape| self.rooted_tree(graph.nodes, shape));
        let extra = graph.edges - edges.len();
        // In the spanning tree, each node except the first is the second end of exactly one edge.
        let mut toward_root = vec![(usize::MAX, false); if edges.is_empty() { 0 } else { graph.nodes }];
        for edge in &mut edges {
            let flip = if graph.has_two_directions() { self.chance(1, 2) } else { edge.0 > edge.1 };
            toward_root[edge.1] = (edge.0, flip);
            *edge = if flip { (edge.1, edge.0) } else { *edge };
        }
        if graph.simple && extra > 0 {
            let is_new = |&(from, to): &(usize, usize)| {
                toward_root.get(to) != Some(&(from, false)) && toward_root.get(from) != Some(&(to, true))
            };
            let numbers = self.distinct(graph.edges, 0..=graph.pairs() as i64 - 1)?;
            edges.extend(
                numbers.into_iter().map(|number| graph.pair(number as u64)).filter(is_new).take(extra),
            );
        } else {
            edges.extend((0..extra).map(|_| match graph.acyclic {
                true => graph.pair(self.below(graph.pairs())),
                false => (self.index(graph.nodes), self.index(graph.nodes)),
            }));
        }
        Ok(self.relabel(edges, graph.nodes, !graph.directed))
    }

    /// The edges of a tree as pairs of parent and child. Nodes are numbered from 0.
    pub(crate) fn rooted_tree(&mut self, nodes: usize, shape: Shape) -> Vec<(usize, usize)> {
        let spine = nodes.div_ceil(2);
        let parent = |random: &mut Self, child: usize| match shape {
            Shape::Star => 0,
            Shape::Binary => (child - 1) / 2,
            Shape::Caterpillar if child >= spine => random.index(spine),
            Shape::Broom if child >= spine => spine - 1,
            // Aldous's construction, which is uniform once the labels are shuffled.
            Shape::Uniform => random.index(nodes).min(child - 1),
            _ => child - 1,
        };
        (1..nodes).map(|child| (parent(self, child), child)).collect()
    }

    fn relabel(&mut self, mut edges: Vec<(usize, usize)>, nodes: usize, flip: bool) -> Vec<(usize, usize)> {
        let labels = self.permutation(nodes);
        for edge in &mut edges {
            let (from, to) = (labels[edge.0], labels[edge.1]);
            *edge = if flip && self.chance(1, 2) { (to, from) } else { (from, to) };
        }
        self.shuffle(&mut edges);
        edges
    }
}
