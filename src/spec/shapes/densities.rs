//! The shapes that limit the number of edges of a graph. They do not apply to trees.

use super::{GraphKind, GraphRequest, GraphShape};
use crate::spec::expr::Expr;

pub(super) const SPARSE: GraphShape = GraphShape {
    name: "sparse",
    about: "at most 2n edges for n nodes",
    applies: |kind| !kind.tree,
    conditions: |nodes, edges, _| vec![edges.at_most(nodes.times(Expr::Number(2)))],
    generate: GraphRequest::generate,
};

pub(super) const DENSE: GraphShape = GraphShape {
    name: "dense",
    about: "at least half as many edges as the complete graph",
    conditions: |_, edges, possible| vec![possible.at_most(edges.times(Expr::Number(2)))],
    ..SPARSE
};

pub(super) const COMPLETE: GraphShape = GraphShape {
    name: "complete",
    about: "every possible edge appears once",
    conditions: |_, edges, possible| vec![edges.clone().at_most(possible.clone()), possible.at_most(edges)],
    generate: |graph, random| {
        GraphRequest { kind: GraphKind { simple: true, ..graph.kind }, ..graph }.generate(random)
    },
    ..SPARSE
};
