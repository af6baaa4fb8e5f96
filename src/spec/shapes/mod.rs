//! The named shapes of data that presets can choose, such as `a=few` or `tree=path`. There is one
//! table for each type of value. Parsing, `gen --list`, error messages and the generator all read them.

mod densities;
mod distributions;
pub(super) mod trees;

use super::expr::Expr;
use super::model::Variable;
use super::sampler::Distribution;
use crate::random::{Graph, Random};

/// The shapes of numbers, arrays and strings. The key of the preset is the name of the value.
pub(super) const VALUES: &[ValueShape] =
    &[distributions::UNIFORM, distributions::EQUAL, distributions::FEW, distributions::EXTREMES];

/// The shapes of a tree, or of the spanning tree of a connected graph.
const TREES: &[GraphShape] =
    &[trees::PATH, trees::STAR, trees::CATERPILLAR, trees::BINARY, trees::BROOM, trees::UNIFORM];

const GRAPHS: &[GraphShape] = &[densities::SPARSE, densities::DENSE, densities::COMPLETE];

/// The keys of the presets that choose a shape for the rows of a loop, and their tables.
pub(super) const ROW_KEYS: [(&str, &[GraphShape]); 2] = [("tree", TREES), ("graph", GRAPHS)];

pub(super) struct ValueShape {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) applies: fn(&Variable) -> bool,
    /// It chooses the values one at a time, unless the shape has a `generate` function.
    pub(super) distribution: Distribution,
    pub(super) generate: Option<GenerateValues>,
}

/// Generates a whole array or string of this length, with numbers in this range. A single number has
/// length 1. For a string, the numbers are positions in its character class.
pub(super) type GenerateValues = fn(&mut Random, usize, (i64, i64)) -> Vec<i64>;

pub(super) struct GraphShape {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) applies: fn(GraphKind) -> bool,
    /// The conditions that the shape puts on the numbers of nodes, edges and possible edges.
    pub(super) conditions: fn(Expr, Expr, Expr) -> Vec<Expr>,
    pub(super) generate: GenerateEdges,
}

/// Generates the edges of a graph whose nodes count from 1. Returns `None` if no such graph exists.
pub(super) type GenerateEdges = fn(GraphRequest, &mut Random) -> Option<Vec<(usize, usize)>>;

#[derive(Clone, Copy, Debug)]
pub(super) struct GraphKind {
    pub(super) tree: bool,
    pub(super) simple: bool,
    pub(super) connected: bool,
    pub(super) directed: bool,
    pub(super) acyclic: bool,
}

impl GraphKind {
    /// The shapes that the preset `key` may choose for this kind of graph.
    pub(super) fn shapes(self, key: &str) -> impl Iterator<Item = &'static GraphShape> {
        let table = ROW_KEYS.iter().filter(move |table| table.0 == key).flat_map(|table| table.1);
        table.filter(move |shape| (shape.applies)(self))
    }
}

#[derive(Clone, Copy)]
pub(super) struct GraphRequest {
    pub(super) kind: GraphKind,
    pub(super) nodes: usize,
    pub(super) edges: usize,
    /// The shape of the spanning tree, if the graph is connected.
    pub(super) tree: Option<&'static GraphShape>,
}

impl GraphRequest {
    /// Generates the spanning tree, if there is one, and random edges for the rest.
    pub(super) fn generate(self, random: &mut Random) -> Option<Vec<(usize, usize)>> {
        match self.tree {
            Some(tree) => (tree.generate)(self, random),
            None => random.graph(self.without_tree()).ok(),
        }
    }

    fn without_tree(self) -> Graph {
        let mut graph = Graph::new(self.nodes, self.edges);
        graph = if self.kind.simple { graph.simple() } else { graph };
        graph = if self.kind.directed { graph.directed() } else { graph };
        if self.kind.acyclic { graph.acyclic() } else { graph }
    }
}
