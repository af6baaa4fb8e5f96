//! Generates the edges of a graph: chooses its shape, and then gives labels to its nodes.

use super::Graph;
use crate::random::Random;
use crate::spec::expr::{Binary, Expr, Slot};
use crate::spec::model::rule::{Columns, RowsRequest};
use crate::spec::model::{Line, MAX_STORED};
use crate::spec::presets::Presets;
use crate::spec::shapes::graphs::{GraphDraft, GraphKind, GraphRequest, GraphShape, Sizes};
use crate::spec::shapes::trees::{self, TreeShape};

/// What the asserts of an edge say about its two nodes.
#[derive(Debug, Default)]
pub(super) struct Asserted {
    mentions_nodes: bool,
    /// Whether they say something other than the two facts below.
    is_unusual: bool,
    forbids_loops: bool,
    /// It is set if the labels are in order.
    ascending: Option<bool>,
}

impl Asserted {
    pub(super) fn by(line: &Line, ends: [Slot; 2]) -> Self {
        let mut asserted = Self::default();
        let conditions = line.asserts.iter().flat_map(|assert| assert.condition.conjuncts());
        for condition in
            conditions.filter(|condition| condition.slots().iter().any(|slot| ends.contains(slot)))
        {
            asserted.mentions_nodes = true;
            let comparison = match condition {
                Expr::Binary(operator, sides) if **sides == ends.map(Expr::Name) => Some((*operator, true)),
                Expr::Binary(operator, sides) if **sides == [ends[1], ends[0]].map(Expr::Name) => {
                    Some((*operator, false))
                }
                _ => None,
            };
            asserted.forbids_loops |=
                matches!(comparison, Some((Binary::Unequal | Binary::Less | Binary::Greater, _)));
            match comparison {
                Some((Binary::Unequal, _)) => {}
                Some((Binary::Less | Binary::AtMost, in_order)) => asserted.ascending = Some(in_order),
                Some((Binary::Greater | Binary::AtLeast, in_order)) => asserted.ascending = Some(!in_order),
                _ => asserted.is_unusual = true,
            }
        }
        asserted
    }
}

impl Graph {
    /// Its kind, with what the asserts add.
    pub(super) fn generated_kind(&self) -> GraphKind {
        let (no_loops, ordered) =
            (self.asserted.forbids_loops, self.kind.directed && self.asserted.ascending.is_some());
        GraphKind { no_loops, ordered, has_path: self.path.is_some(), ..self.kind }
    }

    fn chosen(&self, presets: &Presets) -> (Option<&'static TreeShape>, Option<&'static GraphShape>) {
        let kind = self.generated_kind();
        let tree =
            trees::TREES.iter().find(|shape| presets.get("tree") == Some(shape.name) && kind.has_tree());
        (tree, kind.shapes().find(|shape| presets.get("graph") == Some(shape.name)))
    }

    pub(super) fn size_conditions(&self, presets: &Presets) -> Vec<Expr> {
        // The first sampler ignores the asserts here.
        let kind = if presets.is_first_version() { self.kind } else { self.generated_kind() };
        let sizes = Sizes::new(kind, &self.edges.nodes, &self.count);
        let mut conditions = if kind.tree { Vec::new() } else { sizes.of_kind(kind) };
        if let Some([from, to]) = self.path.clone() {
            let (first, needs_edge) =
                (Expr::Number(self.edges.first_label.into()), Expr::Number(1).at_most(self.count.clone()));
            let last = self.edges.nodes.clone().plus(i128::from(self.edges.first_label) - 1);
            conditions.extend(
                [&from, &to]
                    .into_iter()
                    .flat_map(|end| [first.clone().at_most(end.clone()), end.clone().at_most(last.clone())]),
            );
            let in_order =
                if self.asserted.ascending == Some(false) { Binary::AtLeast } else { Binary::AtMost };
            conditions.extend(kind.ordered.then(|| from.clone().join(in_order, to.clone())));
            conditions.push(from.equals(to).or(needs_edge));
        }
        conditions
            .extend(self.chosen(presets).1.into_iter().flat_map(|shape| (shape.conditions)(&sizes, kind)));
        conditions
    }

    pub(super) fn generate(&self, request: RowsRequest) -> Option<Columns> {
        let nodes =
            request.values.bound(&self.edges.nodes).filter(|nodes| (0..=MAX_STORED).contains(nodes))?;
        if request.presets.is_first_version() {
            return self.generate_as_released(request, nodes as usize);
        }
        let RowsRequest { random, presets, values, count, range, must_differ, is_retry } = request;
        let ((tree, shape), mut kind) = (self.chosen(presets), self.generated_kind());
        kind.simple |= must_differ(&self.edges.ends);
        // Each edge of an acyclic graph satisfies most asserts, either as it is or reversed.
        let is_forced = self.asserted.is_unusual && is_retry && random.chance(1, 2) && !kind.strong;
        kind.acyclic |= is_forced;
        let path = if kind.has_path { Some(self.path_ends(values, nodes)?) } else { None };
        let last = (nodes as usize).saturating_sub(1);
        let ranked = |node: usize| if self.asserted.ascending == Some(false) { last - node } else { node };
        let fixed_path = path.filter(|_| kind.ordered).map(|ends| ends.map(ranked));
        let needs_path = path.is_some_and(|[from, to]| from != to);
        let weights = self.weight.and_then(range).unwrap_or((0, 0));
        let request =
            GraphRequest { kind, nodes: nodes as usize, edges: count, tree, weights, needs_path, fixed_path };
        let may_vary = shape.is_none() && tree.is_none() && !is_retry && !self.asserted.is_unusual;
        let varied = may_vary.then(|| request.sometimes_shaped(random)).flatten();
        let mut draft = varied.or_else(|| request.generate(shape, random))?;
        let has_preset = shape.is_some() || tree.is_some();
        let in_order =
            presets.get("labels").map_or(!has_preset && random.chance(1, 8), |labels| labels == "ordered");
        let pins_ends = presets.get("labels").is_none() && (has_preset || random.chance(1, 2));
        let labels = match kind.ordered {
            true => (0..nodes as usize).map(ranked).collect(),
            false => labels(
                random,
                &draft,
                nodes as usize,
                in_order,
                path.filter(|_| needs_path).or(pins_ends.then_some([0, last])),
            ),
        };
        let (mut order, has_weights) = (Vec::from_iter(0..draft.edges.len()), !draft.weights.is_empty());
        if !in_order {
            random.shuffle(&mut order);
            draft
                .edges
                .iter_mut()
                .filter(|_| !kind.directed && random.chance(1, 2))
                .for_each(|edge| edge.reverse());
        }
        let mut numbers = Vec::with_capacity(order.len() * (2 + usize::from(has_weights)));
        for edge in order {
            numbers.extend(draft.edges[edge].map(|node| labels[node] as i64 + self.edges.first_label));
            numbers.extend(draft.weights.get(edge));
        }
        let slots = Vec::from_iter(self.edges.ends.into_iter().chain(self.weight.filter(|_| has_weights)));
        let directions_matter =
            self.kind.acyclic || kind.strong || kind.has_path || (kind.simple && !is_forced);
        Some(Columns {
            width: slots.len(),
            slots,
            numbers,
            reversible: !(kind.directed && directions_matter),
        })
    }

    /// The graph of the first sampler. It has no directed cycle if an assert mentions the nodes.
    fn generate_as_released(&self, request: RowsRequest, nodes: usize) -> Option<Columns> {
        let (RowsRequest { random, presets, count, .. }, kind) = (request, self.kind);
        let (tree, shape) = self.chosen(presets);
        let tree = tree
            .and_then(TreeShape::released)
            .or_else(|| kind.connected.then(|| trees::any_released(random)));
        let mut graph = tree
            .into_iter()
            .fold(crate::random::Graph::new(nodes, count), |graph, tree| graph.connected(tree));
        graph = if kind.simple || shape.is_some_and(|shape| shape.name == "complete") {
            graph.simple()
        } else {
            graph
        };
        graph = if kind.directed { graph.directed() } else { graph };
        graph = if kind.acyclic || self.asserted.mentions_nodes { graph.acyclic() } else { graph };
        let sort_ends = kind.acyclic && self.asserted.mentions_nodes;
        let labels = random.graph(graph).ok()?.into_iter().map(|(from, to)| {
            let ends = if sort_ends && from > to { [to, from] } else { [from, to] };
            ends.map(|node| node as i64 - 1 + self.edges.first_label)
        });
        Some(Columns { reversible: !kind.acyclic, ..Columns::of_pairs(self.edges.ends, labels.collect()) })
    }
}

/// The label of each node, counted from 0. The source and the sink get the labels `ends`.
fn labels(
    random: &mut Random,
    draft: &GraphDraft,
    nodes: usize,
    in_order: bool,
    ends: Option<[usize; 2]>,
) -> Vec<usize> {
    let mut labels = Vec::from_iter(0..nodes);
    if !in_order {
        random.shuffle(&mut labels);
    }
    // The source comes last, in case the two are the same node or have the same label.
    for (node, label) in
        ends.into_iter().flat_map(|[first, last]| [(draft.sink, last), (draft.source, first)])
    {
        labels.iter().position(|&own| own == label).into_iter().for_each(|owner| labels.swap(node, owner));
    }
    labels
}
