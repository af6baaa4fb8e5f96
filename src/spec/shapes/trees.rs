//! The shapes of tree that [`Random::graph`] generates. They apply to every connected graph.

use super::{GraphRequest, GraphShape};
use crate::random::{Random, Shape};
use crate::spec::sampler::SamplerVersion;

macro_rules! tree {
    ($name:literal, $shape:ident, $about:literal) => {
        GraphShape {
            name: $name,
            about: $about,
            applies: |kind| kind.connected,
            conditions: |_, _, _| Vec::new(),
            generate: |graph: GraphRequest, random| {
                random.graph(graph.without_tree().connected(Shape::$shape)).ok()
            },
        }
    };
}

pub(super) const PATH: GraphShape = tree!("path", Path, "one chain, which is the deepest tree");
pub(super) const STAR: GraphShape = tree!("star", Star, "one node is joined to all the others");
pub(super) const CATERPILLAR: GraphShape = tree!("caterpillar", Caterpillar, "a path with leaves along it");
pub(super) const BINARY: GraphShape = tree!("binary", Binary, "a complete binary tree");
pub(super) const BROOM: GraphShape = tree!("broom", Broom, "a path that ends in a star");
pub(super) const UNIFORM: GraphShape = tree!("uniform", Uniform, "all labelled trees are equally likely");

/// A random shape, for a recipe that does not choose one.
pub(crate) fn any(version: SamplerVersion, random: &mut Random) -> &'static GraphShape {
    random.pick(match version {
        SamplerVersion::One | SamplerVersion::Two => {
            &[PATH, STAR, CATERPILLAR, BINARY, BROOM, UNIFORM, UNIFORM, UNIFORM]
        }
    })
}
