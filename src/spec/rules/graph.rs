//! `tree n { … }` and `graph n m … { … }`: the rows of a loop are the edges of a graph.

use super::distinct::NumberSet;
use crate::error::Result;
use crate::spec::components::Components;
use crate::spec::cpp::expression;
use crate::spec::expr::{Binary, Expr, Slot, Values};
use crate::spec::model::rule::{Check, Checked, Columns, CppCheck, Edges, RowsRequest, Rule, Sentence};
use crate::spec::model::{Field, Line, Loop, MAX_STORED, Model};
use crate::spec::parse::{Parser, RuleSyntax};
use crate::spec::presets::Presets;
use crate::spec::shapes::{GenerateEdges, GraphKind, GraphRequest, GraphShape, trees};
use crate::text::grouped;

pub(super) const SYNTAX: &[RuleSyntax] = &[RuleSyntax::Statement(&["tree", "graph"], parse)];

const PROPERTIES: [&str; 4] = ["simple", "connected", "directed", "acyclic"];

/// A tree is a simple, connected graph with `nodes - 1` edges.
#[derive(Debug)]
struct Graph {
    edges: Edges,
    count: Expr,
    kind: GraphKind,
    /// Whether an `assert` mentions an end of the edge.
    has_assert: bool,
}

fn parse(parser: &mut Parser, keyword: &str, start: usize) -> Result<Option<Loop>> {
    let (tree, nodes) = (keyword == "tree", parser.count()?);
    let count = if tree { nodes.clone().plus(-1) } else { parser.count()? };
    let mut properties = [tree, tree, false, false];
    while let word = parser.cursor.word()
        && !(tree || word.is_empty() || word == "as")
    {
        let unknown = || parser.cursor.expected("a property or `{`").suggest(word, PROPERTIES);
        properties[PROPERTIES.iter().position(|&known| known == word).ok_or_else(unknown)?] = true;
        parser.cursor.name()?;
    }
    let [simple, connected, directed, acyclic] = properties;
    if acyclic && !directed {
        let error = parser.cursor.error_at(start, "only a directed graph can be `acyclic`");
        return Err(error.help("add `directed`, or use `tree`"));
    }
    let mut rows = parser.rows(start, count.clone())?;
    let found = rows.only_line().and_then(|line| Some((line, find_edges(&parser.model, line, nodes, tree)?)));
    let Some((line, edges)) = found else {
        let help = "for n nodes write `{ u v: 1..n }` or `{ u v: 0..n-1 }`; add `assert u < v` to order them";
        let error = parser.cursor.error_at(start, "an edge must be one line that starts with two nodes");
        return Err(error.help(help));
    };
    let mut asserted = line.asserts.iter().flat_map(|assert| assert.condition.slots());
    let has_assert = asserted.any(|slot| edges.ends.contains(&slot));
    let kind = GraphKind { tree, simple, connected, directed, acyclic };
    rows.rules.push(Box::new(Graph { edges, count, kind, has_assert }));
    Ok(Some(rows))
}

/// Succeeds if the line starts with two integers whose range is exactly the labels of the nodes.
fn find_edges(model: &Model, line: &Line, nodes: Expr, is_tree: bool) -> Option<Edges> {
    let [Field::Value(from), Field::Value(to), ..] = line.fields[..] else { return None };
    let first_label = i64::try_from(model.variables[from].low.constant()?).ok()?;
    let (base, offset) = nodes.split_offset();
    let is_node = |slot: Slot| {
        let end = &model.variables[slot];
        end.is_plain()
            && end.length.is_none()
            && end.low.constant() == Some(first_label.into())
            && end.high.split_offset() == (base, offset.saturating_add(i128::from(first_label) - 1))
    };
    (is_node(from) && is_node(to)).then_some(Edges { nodes, first_label, ends: [from, to], is_tree })
}

impl Graph {
    /// The shape that the preset `key` chooses, if it applies to this graph.
    fn shape(&self, key: &str, presets: &Presets) -> Option<&'static GraphShape> {
        presets.get(key).and_then(|name| self.kind.shapes(key).find(|shape| shape.name == name))
    }
}

impl Rule for Graph {
    fn check<'a>(&'a self, _: &'a Model, values: &Values, length: i64) -> Checked<Box<dyn Check + 'a>> {
        let (kind, nodes) = (self.kind, values.bound(&self.edges.nodes).unwrap_or(0));
        if (kind.connected || kind.acyclic) && nodes > MAX_STORED {
            return Err(format!("expected at most {} nodes, found {nodes}", grouped(MAX_STORED as u64)));
        }
        let components = Components::new(if kind.connected { nodes as usize } else { 0 });
        let pairs = (kind.simple && !kind.tree).then(|| NumberSet::new((0, nodes * nodes), length));
        Ok(Box::new(GraphCheck { graph: self, nodes, components, pairs, arcs: Vec::new() }))
    }

    fn cpp(&self, _: &Model) -> CppCheck {
        let GraphKind { simple, connected, directed, acyclic, .. } = self.kind;
        let nodes = expression(&self.edges.nodes);
        let [from, to] = self.edges.ends.map(|slot| format!("value[{slot}] - {}", self.edges.first_label));
        CppCheck {
            definitions: include_str!("graph.hpp"),
            before: format!(
                "Graph graph{{count({nodes}), {simple}, {connected}, {directed}, {acyclic}, rule, {{}} }};"
            ),
            each: format!("graph.edges.emplace_back({from}, {to});"),
            after: "graph.finish();".to_owned(),
        }
    }

    fn describe(&self, _: &Model) -> Vec<Sentence> {
        let GraphKind { tree, simple, connected, directed, acyclic } = self.kind;
        let facts = [
            (tree, "The edges form a tree", "所给的边构成一棵树"),
            (!tree && simple, "The graph has no loops and no repeated edges", "图中没有自环和重边"),
            (!tree && connected && !directed, "The graph is connected", "图是连通的"),
            (connected && directed, "The graph is connected if directions are ignored", "图是弱连通的"),
            (acyclic, "The graph has no directed cycle", "图中没有有向环"),
        ];
        facts.iter().filter(|fact| fact.0).map(|fact| Sentence(fact.1.into(), fact.2.into())).collect()
    }

    fn generate_rows(&self, request: RowsRequest) -> Option<Columns<'_>> {
        let RowsRequest { random, version, presets, values, count } = request;
        let nodes =
            values.bound(&self.edges.nodes).filter(|nodes| (0..=MAX_STORED).contains(nodes))? as usize;
        // An assert on the two nodes usually forbids self-loops or orders the nodes. Each edge of an
        // acyclic graph satisfies such an assert, either as it is or reversed.
        let kind = GraphKind { acyclic: self.kind.acyclic || self.has_assert, ..self.kind };
        let tree =
            self.shape("tree", presets).or_else(|| kind.connected.then(|| trees::any(version, random)));
        let generate = self
            .shape("graph", presets)
            .map_or(GraphRequest::generate as GenerateEdges, |shape| shape.generate);
        let edges = generate(GraphRequest { kind, nodes, edges: count, tree }, random)?;
        let sort_ends = self.kind.acyclic && self.has_assert;
        let labels = edges.into_iter().map(|(from, to)| {
            let ends = if sort_ends && from > to { [to, from] } else { [from, to] };
            ends.map(|node| node as i64 - 1 + self.edges.first_label)
        });
        let numbers = labels.collect::<Vec<_>>().into_flattened();
        Some(Columns { slots: &self.edges.ends, numbers, width: 2, reversible: !self.kind.acyclic })
    }

    fn conditions(&self, presets: &Presets) -> Vec<Expr> {
        let (kind, nodes, edges) = (self.kind, &self.edges.nodes, &self.count);
        let ordered = nodes.clone().times(nodes.clone().plus(-1));
        let both_ways = kind.directed && !kind.acyclic;
        let pairs = if both_ways { ordered } else { ordered.join(Binary::Divide, Expr::Number(2)) };
        let own = [
            (kind.connected, nodes.clone().plus(-1).at_most(edges.clone())),
            (kind.simple, edges.clone().at_most(pairs.clone())),
            (kind.acyclic, edges.clone().at_most(pairs.clone().times(Expr::Number(MAX_STORED.into())))),
        ];
        // The number of edges of a tree is always right.
        let own = own.into_iter().filter(|condition| condition.0 && !kind.tree).map(|condition| condition.1);
        let shapes = ["tree", "graph"].into_iter().filter_map(|key| self.shape(key, presets));
        own.chain(shapes.flat_map(|shape| (shape.conditions)(nodes.clone(), edges.clone(), pairs.clone())))
            .collect()
    }

    fn shapes(&self, key: &str) -> Vec<(&'static str, &'static str)> {
        self.kind.shapes(key).map(|shape| (shape.name, shape.about)).collect()
    }

    fn edges(&self) -> Option<&Edges> {
        Some(&self.edges)
    }
}

/// The edges that were read so far. Only what the graph's properties need is stored.
struct GraphCheck<'g> {
    graph: &'g Graph,
    nodes: i64,
    components: Components,
    pairs: Option<NumberSet>,
    arcs: Vec<(u32, u32)>,
}

impl Check for GraphCheck<'_> {
    fn next(&mut self, values: &Values, _: i64) -> Checked {
        let Graph { kind, edges, .. } = self.graph;
        let labels = edges.ends.map(|slot| values.get(slot));
        let [from, to] = labels.map(|label| label - edges.first_label);
        let pair = if kind.directed || from < to { from * self.nodes + to } else { to * self.nodes + from };
        let found = if from == to && (kind.simple || kind.acyclic) {
            "is a loop"
        } else if self.pairs.as_mut().is_some_and(|pairs| !pairs.insert(pair)) {
            "appears twice"
        } else if kind.connected && !self.components.join(from as usize, to as usize) && kind.tree {
            "closes a cycle"
        } else {
            self.arcs.extend(kind.acyclic.then_some((from as u32, to as u32)));
            return Ok(());
        };
        let graph = if kind.simple { "a simple graph" } else { "an acyclic graph" };
        let expected = if kind.tree { "a tree" } else { graph };
        Err(format!("expected {expected}, found that the edge {} {} {found}", labels[0], labels[1]))
    }

    fn finish(&mut self) -> Checked {
        let first = self.graph.edges.first_label;
        if let Some(other) = self.components.second_root().map(|node| first + node as i64) {
            return Err(format!("expected a connected graph, found no path between {first} and {other}"));
        }
        if self.arcs.is_empty() {
            return Ok(());
        }
        // A topological sort removes every node, unless there is a cycle.
        self.arcs.sort_unstable();
        let mut incoming = vec![0u32; self.nodes as usize];
        self.arcs.iter().for_each(|&(_, to)| incoming[to as usize] += 1);
        let mut ready: Vec<u32> =
            (0..self.nodes as u32).filter(|&node| incoming[node as usize] == 0).collect();
        while let Some(node) = ready.pop() {
            let outgoing = &self.arcs[self.arcs.partition_point(|arc| arc.0 < node)..];
            for &(_, to) in outgoing.iter().take_while(|arc| arc.0 == node) {
                incoming[to as usize] -= 1;
                ready.extend((incoming[to as usize] == 0).then_some(to));
            }
        }
        incoming.iter().position(|&count| count > 0).map_or(Ok(()), |node| {
            Err(format!("expected an acyclic graph, found a cycle that leads to {}", first + node as i64))
        })
    }
}
