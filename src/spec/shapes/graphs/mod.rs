//! The shapes of a graph. Nodes count from 0. If the graph must be acyclic, each edge leads to a larger node.

mod random;
mod structured;

use super::Choices;
use super::trees::{TREES, TreeShape};
use crate::random::Random;
use crate::spec::expr::{Binary, Expr};
use crate::spec::model::MAX_STORED;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::spec) struct GraphKind {
    pub(in crate::spec) tree: bool,
    pub(in crate::spec) simple: bool,
    /// Directions are ignored for this, for `bipartite` and for `forest`.
    pub(in crate::spec) connected: bool,
    pub(in crate::spec) directed: bool,
    pub(in crate::spec) acyclic: bool,
    pub(in crate::spec) strong: bool,
    pub(in crate::spec) bipartite: bool,
    pub(in crate::spec) forest: bool,
    pub(in crate::spec) has_path: bool,
    pub(in crate::spec) weighted: bool,
    pub(in crate::spec) no_loops: bool,
    /// Whether it is directed, and an assert puts the labels of each edge in order.
    pub(in crate::spec) ordered: bool,
}

const LABELS: [(&str, &str); 2] = [
    ("ordered", "joining sets without balancing them; nodes and edges come in the order of the shape"),
    ("shuffled", "assuming that a parent has a smaller label, or that node 1 is the shape's root"),
];

impl GraphKind {
    pub(in crate::spec) fn has_tree(self) -> bool {
        (self.connected || self.forest) && !self.strong
    }

    fn has_two_directions(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    fn allows_loops(self) -> bool {
        !(self.simple || self.acyclic || self.no_loops || self.bipartite || self.forest)
    }

    pub(in crate::spec) fn shapes(self) -> impl Iterator<Item = &'static GraphShape> {
        DENSITIES.iter().chain(structured::SHAPES).filter(move |shape| !self.tree && (shape.applies)(self))
    }

    /// The shapes that the preset `key` may choose for this kind of graph.
    pub(in crate::spec) fn choices(self, key: &str) -> Choices {
        match key {
            "tree" if self.has_tree() => TREES.iter().map(|shape| (shape.name, shape.about)).collect(),
            "graph" => self.shapes().map(|shape| (shape.name, shape.about)).collect(),
            "labels" if !self.ordered => LABELS.into(),
            _ => Choices::new(),
        }
    }
}

/// The numbers of nodes, of edges, and of edges that a simple graph of its kind can have.
pub(in crate::spec) struct Sizes {
    nodes: Expr,
    edges: Expr,
    pairs: Expr,
}

impl Sizes {
    pub(in crate::spec) fn new(kind: GraphKind, nodes: &Expr, edges: &Expr) -> Self {
        let ordered = match kind.bipartite {
            true => nodes.clone().times(nodes.clone()).divided_by(4).times(Expr::Number(2)),
            false => nodes.clone().times(nodes.clone().plus(-1)),
        };
        let pairs = if kind.has_two_directions() { ordered } else { ordered.divided_by(2) };
        Self { nodes: nodes.clone(), edges: edges.clone(), pairs }
    }

    /// `times / parts` of the number of nodes, plus `more`.
    fn nodes(&self, times: i128, parts: i128, more: i128) -> Expr {
        let scaled = self.nodes.clone().times(Expr::Number(times));
        (if parts == 1 { scaled } else { scaled.divided_by(parts) }).plus(more)
    }

    fn at_least(&self, edges: Expr) -> Expr {
        edges.at_most(self.edges.clone())
    }

    fn at_most(&self, edges: Expr) -> Expr {
        self.edges.clone().at_most(edges)
    }

    fn has_nodes(&self, least: i128) -> Expr {
        Expr::Number(least).at_most(self.nodes.clone())
    }

    fn has_even_nodes(&self) -> Expr {
        self.nodes.clone().join(Binary::Remainder, Expr::Number(2)).equals(Expr::Number(0))
    }

    /// The conditions under which a graph of this kind exists.
    pub(in crate::spec) fn of_kind(&self, kind: GraphKind) -> Vec<Expr> {
        let is_single = || self.nodes.clone().at_most(Expr::Number(1));
        let needs_pair = !kind.allows_loops() && (kind.acyclic || !kind.simple);
        let conditions = [
            (kind.connected, self.at_least(self.nodes(1, 1, -1))),
            (kind.simple, self.at_most(self.pairs.clone())),
            (needs_pair, self.at_most(self.pairs.clone().times(Expr::Number(MAX_STORED.into())))),
            (kind.forest, self.at_most(self.nodes(1, 1, -1).join(Binary::Max, Expr::Number(0)))),
            (kind.strong, is_single().or(self.at_least(self.nodes(1, 1, 0)))),
            (
                kind.strong && kind.bipartite,
                is_single().or(self.has_even_nodes()).or(self.at_least(self.nodes(1, 1, 1))),
            ),
        ];
        conditions.into_iter().filter(|condition| condition.0).map(|condition| condition.1).collect()
    }
}

pub(in crate::spec) struct GraphShape {
    pub(in crate::spec) name: &'static str,
    pub(in crate::spec) about: &'static str,
    applies: fn(GraphKind) -> bool,
    pub(in crate::spec) conditions: fn(&Sizes, GraphKind) -> Vec<Expr>,
    /// It gets only sizes that satisfy the conditions.
    generate: fn(GraphRequest, &mut Random) -> Option<GraphDraft>,
}

const SPARSE: GraphShape = GraphShape {
    name: "sparse",
    about: "work for each pair of nodes; at most 2n edges for n nodes",
    applies: |_| true,
    conditions: |sizes, _| vec![sizes.at_most(sizes.nodes(2, 1, 0))],
    generate: GraphRequest::random,
};

/// These shapes only limit the number of edges.
pub(in crate::spec) const DENSITIES: &[GraphShape] = &[
    SPARSE,
    GraphShape {
        name: "dense",
        about: "work for each pair of adjacent edges; at least half of all possible edges",
        conditions: |sizes, _| vec![sizes.pairs.clone().at_most(sizes.edges.clone().times(Expr::Number(2)))],
        ..SPARSE
    },
    GraphShape {
        name: "complete",
        about: "assuming that some edge is missing; every possible edge appears once",
        conditions: |sizes, _| vec![sizes.at_most(sizes.pairs.clone()), sizes.at_least(sizes.pairs.clone())],
        generate: |graph, random| {
            GraphRequest { kind: GraphKind { simple: true, ..graph.kind }, ..graph }.random(random)
        },
        ..SPARSE
    },
];

#[derive(Clone, Copy)]
pub(in crate::spec) struct GraphRequest {
    pub(in crate::spec) kind: GraphKind,
    pub(in crate::spec) nodes: usize,
    pub(in crate::spec) edges: usize,
    /// The shape of the spanning tree.
    pub(in crate::spec) tree: Option<&'static TreeShape>,
    pub(in crate::spec) weights: (i64, i64),
    /// Whether a path must lead from the source to a different sink.
    pub(in crate::spec) needs_path: bool,
    /// The source and the sink, if the labels cannot be changed later.
    pub(in crate::spec) fixed_path: Option<[usize; 2]>,
}

pub(in crate::spec) struct GraphDraft {
    pub(in crate::spec) edges: Vec<[usize; 2]>,
    /// One for each edge, or none if the shape does not depend on them.
    pub(in crate::spec) weights: Vec<i64>,
    pub(in crate::spec) source: usize,
    pub(in crate::spec) sink: usize,
}

impl GraphRequest {
    /// Returns `None` if no graph of this kind, size and shape exists.
    pub(in crate::spec) fn generate(
        self,
        shape: Option<&GraphShape>,
        random: &mut Random,
    ) -> Option<GraphDraft> {
        let sizes =
            Sizes::new(self.kind, &Expr::Number(self.nodes as i128), &Expr::Number(self.edges as i128));
        let own = shape.map_or(Vec::new(), |shape| (shape.conditions)(&sizes, self.kind));
        sizes
            .of_kind(self.kind)
            .iter()
            .chain(&own)
            .all(|condition| condition.constant() == Some(1))
            .then_some(())?;
        let draft =
            shape.map_or(Self::random as fn(_, &mut Random) -> _, |shape| shape.generate)(self, random)?;
        self.fixed_path
            .is_none_or(|ends| !self.needs_path || ends == [draft.source, draft.sink])
            .then_some(draft)
    }

    /// Sometimes generates a graph of a random shape that happens to fit. Its weights are left open.
    pub(in crate::spec) fn sometimes_shaped(self, random: &mut Random) -> Option<GraphDraft> {
        let shape = random.pick(structured::SHAPES);
        let draft = (!self.kind.tree && (shape.applies)(self.kind) && random.chance(1, 2))
            .then(|| self.generate(Some(shape), random))??;
        Some(GraphDraft { weights: Vec::new(), ..draft })
    }
}
