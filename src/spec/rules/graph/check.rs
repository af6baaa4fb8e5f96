//! Checks the properties of a graph while its edges are read.

use super::super::distinct::NumberSet;
use super::Graph;
use crate::spec::components::Components;
use crate::spec::expr::Values;
use crate::spec::model::MAX_STORED;
use crate::spec::model::rule::{Check, Checked};
use crate::text::grouped;

/// The edges that were read so far. Only what the graph's properties need is stored.
pub(super) struct GraphCheck<'g> {
    graph: &'g Graph,
    nodes: i64,
    path: Option<[usize; 2]>,
    components: Option<Components>,
    /// Each node has two copies here, one for each side of a bipartite graph.
    sides: Option<Components>,
    pairs: Option<NumberSet>,
    arcs: Option<Vec<(u32, u32)>>,
}

impl<'g> GraphCheck<'g> {
    pub(super) fn new(graph: &'g Graph, values: &Values, length: i64) -> Checked<Self> {
        let (kind, nodes) = (graph.kind, values.bound(&graph.edges.nodes).unwrap_or(0));
        let needs_components = kind.connected || kind.forest || (graph.path.is_some() && !kind.directed);
        let needs_arcs = kind.acyclic || kind.strong || (graph.path.is_some() && kind.directed);
        if (needs_components || needs_arcs || kind.bipartite) && nodes > MAX_STORED {
            return Err(format!("expected at most {} nodes, found {nodes}", grouped(MAX_STORED as u64)));
        }
        let path = graph.path_ends(values, nodes);
        if graph.path.is_some() && path.is_none() {
            return Err(
                "expected a path between two nodes, found that the graph lacks one of them".to_owned()
            );
        }
        Ok(Self {
            graph,
            nodes,
            path,
            components: needs_components.then(|| Components::new(nodes as usize)),
            sides: kind.bipartite.then(|| Components::new(2 * nodes as usize)),
            pairs: (kind.simple && !kind.tree).then(|| NumberSet::new((0, nodes * nodes), length)),
            arcs: needs_arcs.then(Vec::new),
        })
    }

    fn label(&self, node: usize) -> i64 {
        self.graph.edges.first_label + node as i64
    }

    /// Puts the nodes on different sides. Returns false if they already are on the same side.
    fn separate(&mut self, from: usize, to: usize) -> bool {
        let Some(sides) = &mut self.sides else { return true };
        sides.join(2 * from, 2 * to + 1);
        sides.join(2 * from + 1, 2 * to);
        sides.root(2 * from) != sides.root(2 * from + 1)
    }

    fn finish_directed(&self, arcs: &Arcs, stored: &[(u32, u32)]) -> Checked {
        let no_path = |expected: &str, from, to| {
            Err(format!("expected {expected}, found no path from {} to {}", self.label(from), self.label(to)))
        };
        if let Some(node) = self.graph.kind.acyclic.then(|| arcs.after_cycle()).flatten() {
            return Err(format!(
                "expected an acyclic graph, found a cycle that leads to {}",
                self.label(node)
            ));
        }
        if let Some([from, to]) = self.path.filter(|&[from, to]| !arcs.reached(from)[to]) {
            return no_path("a path", from, to);
        }
        if self.graph.kind.strong && self.nodes > 0 {
            let reversed = Arcs::new(self.nodes as usize, stored.iter().map(|&(from, to)| (to, from)));
            match [arcs, &reversed].map(|arcs| arcs.reached(0).iter().position(|reached| !reached)) {
                [Some(node), _] => return no_path("a strongly connected graph", 0, node),
                [_, Some(node)] => return no_path("a strongly connected graph", node, 0),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Check for GraphCheck<'_> {
    fn next(&mut self, values: &Values, _: i64) -> Checked {
        let Graph { kind, edges, .. } = self.graph;
        let labels = edges.ends.map(|slot| values.get(slot));
        let [from, to] = labels.map(|label| label - edges.first_label);
        let pair = if kind.directed || from < to { from * self.nodes + to } else { to * self.nodes + from };
        let (from, to, simple) =
            (from as usize, to as usize, if kind.tree { "a tree" } else { "a simple graph" });
        let (expected, found) = if from == to && (kind.simple || kind.acyclic) {
            (if kind.simple { simple } else { "an acyclic graph" }, "is a loop")
        } else if self.pairs.as_mut().is_some_and(|pairs| !pairs.insert(pair)) {
            (simple, "appears twice")
        } else if self.components.as_mut().is_some_and(|all| !all.join(from, to))
            && (kind.tree || kind.forest)
        {
            (if kind.tree { "a tree" } else { "a forest" }, "closes a cycle")
        } else if !self.separate(from, to) {
            ("a bipartite graph", "closes a cycle of odd length")
        } else {
            self.arcs.iter_mut().for_each(|arcs| arcs.push((from as u32, to as u32)));
            return Ok(());
        };
        Err(format!("expected {expected}, found that the edge {} {} {found}", labels[0], labels[1]))
    }

    fn finish(&mut self) -> Checked {
        let kind = self.graph.kind;
        let apart = match (&mut self.components, self.path) {
            (Some(all), _) if kind.connected => all.second_root().map(|node| ("a connected graph", 0, node)),
            (Some(all), Some([from, to])) => (all.root(from) != all.root(to)).then_some(("a path", from, to)),
            _ => None,
        };
        if let Some((expected, from, to)) = apart {
            return Err(format!(
                "expected {expected}, found no path between {} and {}",
                self.label(from),
                self.label(to)
            ));
        }
        let Some(stored) = &self.arcs else { return Ok(()) };
        self.finish_directed(&Arcs::new(self.nodes as usize, stored.iter().copied()), stored)
    }
}

/// The arcs of a directed graph, grouped by the node that they leave.
struct Arcs {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Arcs {
    fn new(nodes: usize, arcs: impl ExactSizeIterator<Item = (u32, u32)> + Clone) -> Self {
        let (mut starts, mut targets) = (vec![0; nodes + 1], vec![0; arcs.len()]);
        arcs.clone().for_each(|(from, _)| starts[from as usize] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        for (from, to) in arcs {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        Self { starts, targets }
    }

    /// Visits `ready`, and every target of a visited node for which `enters` returns true.
    fn walk(&self, mut ready: Vec<usize>, mut enters: impl FnMut(usize) -> bool) {
        while let Some(node) = ready.pop() {
            let targets = &self.targets[self.starts[node] as usize..self.starts[node + 1] as usize];
            ready.extend(targets.iter().map(|&target| target as usize).filter(|&target| enters(target)));
        }
    }

    fn reached(&self, start: usize) -> Vec<bool> {
        let mut reached = Vec::from_iter((0..self.starts.len() - 1).map(|node| node == start));
        self.walk(vec![start], |node| !std::mem::replace(&mut reached[node], true));
        reached
    }

    /// A topological sort removes every node, unless a cycle leads to it.
    fn after_cycle(&self) -> Option<usize> {
        let mut incoming = vec![0u32; self.starts.len() - 1];
        self.targets.iter().for_each(|&target| incoming[target as usize] += 1);
        self.walk((0..incoming.len()).filter(|&node| incoming[node] == 0).collect(), |node| {
            incoming[node] -= 1;
            incoming[node] == 0
        });
        incoming.iter().position(|&count| count > 0)
    }
}
