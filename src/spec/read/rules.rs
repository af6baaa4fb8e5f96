//! The rules that need a memory: distinct elements, trees and graphs. A fault is a message.

use std::collections::HashSet;

use crate::spec::expr::Values;
use crate::spec::model::{Graph, MAX_HELD};
use crate::text::grouped;

/// The numbers met so far: a bit for each where they lie close, a hash set otherwise.
pub(super) enum Seen {
    Close { low: i64, bits: Vec<u64> },
    Scattered(HashSet<i64>),
}

impl Seen {
    pub(super) fn new((low, high): (i64, i64), expected: i64) -> Self {
        match high.abs_diff(low) / 64 {
            words if words <= expected.min(MAX_HELD) as u64 * 2 => {
                Self::Close { low, bits: vec![0; words as usize + 1] }
            }
            _ => Self::Scattered(HashSet::new()),
        }
    }

    /// Whether the number is new.
    pub(super) fn insert(&mut self, number: i64) -> bool {
        match self {
            Self::Scattered(numbers) => numbers.insert(number),
            Self::Close { low, bits } => {
                let offset = number.abs_diff(*low);
                let (word, bit) = (&mut bits[(offset / 64) as usize], 1 << (offset % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            }
        }
    }
}

/// The edges of a graph, as far as its properties need them.
pub(super) struct Edges<'g> {
    graph: &'g Graph,
    nodes: i64,
    /// Union-find: one more than each node's parent, or 0 for a root.
    parents: Vec<u32>,
    pairs: Option<Seen>,
    arcs: Vec<(u32, u32)>,
}

impl<'g> Edges<'g> {
    pub(super) fn new(graph: &'g Graph, nodes: i64, edges: i64) -> Result<Self, String> {
        if (graph.connected || graph.acyclic) && nodes > MAX_HELD {
            return Err(format!("expected at most {} nodes, found {nodes}", grouped(MAX_HELD as u64)));
        }
        let parents = vec![0; if graph.connected { nodes as usize } else { 0 }];
        let pairs = (graph.simple && !graph.tree).then(|| Seen::new((0, nodes * nodes), edges));
        Ok(Self { graph, nodes, parents, pairs, arcs: Vec::new() })
    }

    fn root(&mut self, mut node: u32) -> u32 {
        while let Some(parent) = self.parents[node as usize].checked_sub(1) {
            let Some(grandparent) = self.parents[parent as usize].checked_sub(1) else { return parent };
            self.parents[node as usize] = grandparent + 1;
            node = grandparent;
        }
        node
    }

    /// Takes the edge that was just read.
    pub(super) fn add(&mut self, values: &Values) -> Result<(), String> {
        let graph = self.graph;
        let labels = graph.ends.map(|slot| values.get(slot));
        let [from, to] = labels.map(|label| label - graph.first_label);
        let fault = |what: &str| {
            let kind = if graph.tree {
                "a tree"
            } else if graph.simple {
                "a simple graph"
            } else {
                "an acyclic graph"
            };
            Err(format!("expected {kind}, found that the edge {} {} {what}", labels[0], labels[1]))
        };
        if from == to && (graph.simple || graph.acyclic) {
            return fault("is a loop");
        }
        let pair = if graph.directed || from < to { from * self.nodes + to } else { to * self.nodes + from };
        if self.pairs.as_mut().is_some_and(|pairs| !pairs.insert(pair)) {
            return fault("is there twice");
        }
        if graph.connected {
            let (from, to) = (self.root(from as u32), self.root(to as u32));
            if from != to {
                self.parents[from.max(to) as usize] = from.min(to) + 1;
            } else if graph.tree {
                return fault("closes a cycle");
            }
        }
        if graph.acyclic {
            self.arcs.push((from as u32, to as u32));
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<(), String> {
        let first = self.graph.first_label;
        // A root is the least node of its part, so a second root is cut off from the first node.
        if let Some(apart) = self.parents.iter().skip(1).position(|&parent| parent == 0) {
            let apart = first + apart as i64 + 1;
            return Err(format!("expected a connected graph, found no path between {first} and {apart}"));
        }
        if self.arcs.is_empty() {
            return Ok(());
        }
        self.arcs.sort_unstable();
        let mut waiting = vec![0u32; self.nodes as usize];
        self.arcs.iter().for_each(|&(_, to)| waiting[to as usize] += 1);
        let mut free: Vec<u32> = (0..self.nodes as u32).filter(|&node| waiting[node as usize] == 0).collect();
        while let Some(node) = free.pop() {
            let leaving = &self.arcs[self.arcs.partition_point(|arc| arc.0 < node)..];
            for &(_, to) in leaving.iter().take_while(|arc| arc.0 == node) {
                waiting[to as usize] -= 1;
                free.extend((waiting[to as usize] == 0).then_some(to));
            }
        }
        waiting.iter().position(|&count| count > 0).map_or(Ok(()), |node| {
            Err(format!("expected an acyclic graph, found a cycle that leads to {}", first + node as i64))
        })
    }
}
