//! The shapes of a tree. They also apply to a forest, and to the spanning tree of a connected graph.

use crate::random::{Random, Shape};

pub(in crate::spec) struct TreeShape {
    pub(in crate::spec) name: &'static str,
    pub(in crate::spec) about: &'static str,
    parents: Parents,
}

enum Parents {
    Released(Shape),
    /// It gets a node other than the root, and the number of nodes.
    By(fn(&mut Random, usize, usize) -> usize),
}

const fn released(name: &'static str, shape: Shape, about: &'static str) -> TreeShape {
    TreeShape { name, about, parents: Parents::Released(shape) }
}

pub(in crate::spec) const TREES: &[TreeShape] = &[
    released("path", Shape::Path, "deep recursion, or walking up to the root from each node"),
    released("star", Shape::Star, "visiting all neighbours, or all pairs of them, again and again"),
    released(
        "caterpillar",
        Shape::Caterpillar,
        "a slow method with a special case for paths; a path with leaves along it",
    ),
    released("binary", Shape::Binary, "too little room for light edges or merges; a complete binary tree"),
    released("broom", Shape::Broom, "walking up from each leaf; a path that ends in a star"),
    released("uniform", Shape::Uniform, "an average case; all labelled trees are equally likely"),
    TreeShape {
        name: "deep",
        about: "being slow on trees that are deep and also branch at random",
        parents: Parents::By(|random, child, _| child - 1 - random.index(child.min(5))),
    },
    TreeShape {
        name: "chains",
        about: "taking degree times height for small; √n chains of √n nodes from the root",
        parents: Parents::By(|_, child, nodes| if (child - 1) % nodes.isqrt() == 0 { 0 } else { child - 1 }),
    },
];

impl TreeShape {
    pub(in crate::spec) fn released(&self) -> Option<Shape> {
        if let Parents::Released(shape) = self.parents { Some(shape) } else { None }
    }

    /// The edges from each parent to its child, in the order of the children. A parent is the smaller node.
    pub(super) fn edges(&self, random: &mut Random, nodes: usize) -> Vec<[usize; 2]> {
        match self.parents {
            Parents::Released(shape) => {
                random.rooted_tree(nodes, shape).into_iter().map(Into::into).collect()
            }
            Parents::By(parent) => (1..nodes).map(|child| [parent(random, child, nodes), child]).collect(),
        }
    }
}

/// A random shape, for a recipe that does not choose one.
pub(super) fn any(random: &mut Random) -> &'static TreeShape {
    // Each node joins a random earlier one. Such a tree is shallow.
    const SHALLOW: TreeShape =
        TreeShape { name: "", about: "", parents: Parents::By(|random, child, _| random.index(child)) };
    match random.index(TREES.len() + 3) {
        choice if choice < TREES.len() => &TREES[choice],
        choice if choice == TREES.len() => &SHALLOW,
        _ => &TREES[5],
    }
}

/// The same for the first version of the sampler.
pub(in crate::spec) fn any_released(random: &mut Random) -> Shape {
    use Shape::*;
    *random.pick(&[Path, Star, Caterpillar, Binary, Broom, Uniform, Uniform, Uniform])
}
