//! The passes that delete: cases, rows, elements, characters, nodes.

use std::ops::Range;

use super::tokens::{Grammar, Token, elements_of, follows, is_counted, rows_of};
use super::{Shrinker, Step};
use crate::spec::model::{Graph, Kind, LoopKind, Slot};

/// Up to this many items, any two are tried together, which keeps a parity or a balance.
const MOST_FOR_PAIRS: usize = 12;

/// A sequence from which items can go.
enum Items {
    Tokens(Vec<Range<usize>>),
    /// The characters of the string at this token.
    Characters(usize),
}

/// What a count rules over, until its variable is read again.
struct Domain<'m> {
    /// The token of the count, and its variable; `None` for a sequence that ends by itself.
    count: Option<(usize, Slot)>,
    scope: Range<usize>,
    size: usize,
    sequences: Vec<Items>,
    /// The graph whose nodes it counts, and that graph's first token.
    graph: Option<(&'m Graph, usize)>,
}

impl Items {
    fn size(&self, tokens: &[Token]) -> usize {
        match self {
            Self::Tokens(items) => items.len(),
            Self::Characters(at) => {
                if let Token::Text(_, bytes) = &tokens[*at] {
                    bytes.len()
                } else {
                    0
                }
            }
        }
    }
}

impl<'m> Grammar<'m> {
    /// Whether anything's length depends on this variable.
    pub(super) fn is_count(&self, slot: Slot) -> bool {
        let lengths = self.model.variables.iter().flat_map(|variable| {
            variable.length.iter().chain(matches!(variable.kind, Kind::Text(_)).then_some(&variable.high))
        });
        let nodes = self.loops.iter().filter_map(|rows| {
            if let LoopKind::Graph(graph) = &rows.kind { Some(&graph.nodes) } else { None }
        });
        lengths
            .chain(nodes)
            .chain(self.loops.iter().map(|rows| &rows.count))
            .any(|length| length.slots().contains(&slot))
    }

    fn domain(&self, tokens: &[Token], at: usize) -> Option<Domain<'m>> {
        let alone = |items: Items| Domain {
            count: None,
            scope: at..at,
            size: items.size(tokens),
            sequences: vec![items],
            graph: None,
        };
        let (slot, size) = match *tokens.get(at)? {
            Token::BeginLoop(rows) if !is_counted(self.loops[rows]) => {
                return Some(alone(Items::Tokens(rows_of(tokens, at))));
            }
            Token::Text(slot, _) if self.model.variables[slot].low != self.model.variables[slot].high => {
                return Some(alone(Items::Characters(at)));
            }
            Token::Number(slot, size)
                if self.model.variables[slot].length.is_none() && self.is_count(slot) =>
            {
                (slot, usize::try_from(size).ok()?)
            }
            _ => return None,
        };
        let scope =
            at + 1..at + 1 + tokens[at + 1..].iter().take_while(|token| token.slot() != Some(slot)).count();
        let (mut sequences, mut found) = (Vec::new(), None);
        for inner in scope.clone() {
            if let Token::BeginLoop(rows) = tokens[inner] {
                match &self.loops[rows].kind {
                    LoopKind::Graph(graph) if found.is_none() && follows(&graph.nodes) == Some(slot) => {
                        found = Some((graph, inner))
                    }
                    _ if follows(&self.loops[rows].count) == Some(slot) => {
                        sequences.push(Items::Tokens(rows_of(tokens, inner)))
                    }
                    _ => {}
                }
            }
            let Some(variable) = tokens[inner].slot().map(|slot| &self.model.variables[slot]) else {
                continue;
            };
            if variable.length.as_ref().and_then(follows) == Some(slot) && self.begins_array(tokens, inner) {
                sequences.push(Items::Tokens(
                    elements_of(tokens, inner).map(|element| element..element + 1).collect(),
                ));
            }
            if matches!(tokens[inner], Token::Text(..))
                && variable.low == variable.high
                && follows(&variable.high) == Some(slot)
            {
                sequences.push(Items::Characters(inner));
            }
        }
        // A count that nothing follows one for one is lowered like any value.
        (found.is_some() && size <= tokens.len() * 64 || !sequences.is_empty()).then_some(Domain {
            count: Some((at, slot)),
            scope,
            size,
            sequences,
            graph: found,
        })
    }

    /// Deletes the items at these rising places. With `relabel`, values that point at items are
    /// renumbered: those that point at a deleted one get its heir, or else its neighbour.
    fn without(
        &self,
        tokens: &[Token],
        domain: &Domain,
        places: &[usize],
        relabel: Option<&dyn Fn(usize) -> usize>,
    ) -> Option<Vec<Token>> {
        let (mut edited, mut gone) = (tokens.to_vec(), vec![false; tokens.len()]);
        let (&first, &last) = places.first().zip(places.last())?;
        for items in &domain.sequences {
            // `parent[n-1]` has no place for the first node.
            let size = items.size(tokens) as isize;
            let shift = (size - domain.size as isize).min(size - 1 - last as isize).max(-(first as isize));
            let doomed: Vec<usize> = places.iter().map(|&place| place.saturating_add_signed(shift)).collect();
            match items {
                Items::Tokens(items) => doomed.iter().try_for_each(|&place| {
                    gone.get_mut(items.get(place)?.clone()).map(|item| item.fill(true))
                })?,
                Items::Characters(at) => {
                    let (Token::Text(_, bytes), mut place) = (&mut edited[*at], 0..) else { continue };
                    bytes.retain(|_| place.next().is_some_and(|place| doomed.binary_search(&place).is_err()));
                }
            }
        }
        if let Some((at, count)) = domain.count {
            edited[at].set((domain.size - places.len()) as i64);
            if let Some((graph, begin)) = domain.graph {
                self.drop_edges(&mut edited, &mut gone, graph, begin, places, relabel?)?;
            }
            relabel.inspect(|heir| {
                self.renumber(
                    &mut edited[domain.scope.clone()],
                    &gone[domain.scope.clone()],
                    count,
                    places,
                    heir,
                )
            });
        }
        Some(edited.into_iter().zip(gone).filter_map(|(token, gone)| (!gone).then_some(token)).collect())
    }

    /// An edge goes with a node that has no heir, and when both its ends have the same one.
    fn drop_edges(
        &self,
        tokens: &mut [Token],
        gone: &mut [bool],
        graph: &Graph,
        begin: usize,
        places: &[usize],
        heir: &dyn Fn(usize) -> usize,
    ) -> Option<()> {
        let mut dropped = 0;
        for row in rows_of(tokens, begin) {
            let [from, to] = ends(&tokens[row.clone()], graph)?;
            if from != to && heir(from) == heir(to)
                || [from, to].iter().any(|&node| places.binary_search(&heir(node)).is_ok())
            {
                gone[row].fill(true);
                dropped += 1;
            }
        }
        let Token::BeginLoop(rows) = tokens[begin] else { return None };
        if let Some(edges) =
            follows(&self.loops[rows].count).filter(|&edges| Some(edges) != follows(&graph.nodes))
        {
            let count = tokens[..begin].iter_mut().rfind(|token| token.slot() == Some(edges))?;
            count.set(count.number()? - dropped);
        }
        Some(())
    }

    fn renumber(
        &self,
        tokens: &mut [Token],
        gone: &[bool],
        count: Slot,
        places: &[usize],
        heir: &dyn Fn(usize) -> usize,
    ) {
        for (slot, variable) in self
            .model
            .values()
            .filter(|(slot, variable)| follows(&variable.high) == Some(count) && !self.is_count(*slot))
        {
            let first = variable.widest.low.clamp(0, 1) as i64;
            let own = |token: &Token| {
                token
                    .number()
                    .filter(|&label| label >= first && token.slot() == Some(slot))
                    .map(|label| (label - first) as usize)
            };
            // A permutation loses the values that stood at the deleted places.
            let mut lost: Vec<usize> = tokens
                .iter()
                .zip(gone)
                .filter(|(_, gone)| **gone)
                .filter_map(|(token, _)| own(token))
                .collect();
            lost.sort_unstable();
            for token in tokens.iter_mut() {
                let Some(label) = own(token) else { continue };
                let (label, lost) =
                    if variable.distinct { (label, &lost[..]) } else { (heir(label), places) };
                token.set(first + (label - lost.partition_point(|&other| other < label).min(label)) as i64);
            }
        }
    }
}

/// An edge's nodes, counted from 0.
fn ends(row: &[Token], graph: &Graph) -> Option<[usize; 2]> {
    let node = |slot| {
        usize::try_from(row.iter().find(|token| token.slot() == Some(slot))?.number()? - graph.first_label)
            .ok()
    };
    Some([node(graph.ends[0])?, node(graph.ends[1])?])
}

/// For each node, the least one that these edges join it to.
fn merged(tokens: &[Token], graph: &Graph, edges: &[Range<usize>], nodes: usize) -> Option<Vec<usize>> {
    let mut heirs: Vec<usize> = (0..nodes).collect();
    for edge in edges {
        let [mut from, mut to] =
            ends(&tokens[edge.clone()], graph).filter(|ends| ends.iter().all(|&node| node < nodes))?;
        for node in [&mut from, &mut to] {
            while heirs[*node] != *node {
                heirs[*node] = heirs[heirs[*node]];
                *node = heirs[*node];
            }
        }
        heirs[from.max(to)] = from.min(to);
    }
    (0..nodes).for_each(|node| heirs[node] = heirs[heirs[node]]);
    Some(heirs)
}

impl Shrinker<'_> {
    /// In reading order, so cases go before what is in them. Nothing before a count moves when its items go.
    pub(super) fn cut_everything(&mut self) -> Step {
        let (grammar, mut at, mut visited) = (self.grammar, 0, 0);
        while at < self.best.len() && visited < self.breadth {
            if let Some(has_graph) = grammar.domain(&self.best, at).map(|domain| domain.graph.is_some()) {
                visited += 1;
                if has_graph {
                    self.contract_edges(at)?;
                }
                let size = |tokens: &[Token]| grammar.domain(tokens, at).map_or(0, |domain| domain.size);
                for relabel in [Some(&std::convert::identity as &dyn Fn(usize) -> usize), None] {
                    self.sweep(size, |tokens, piece| {
                        grammar.without(tokens, &grammar.domain(tokens, at)?, &Vec::from_iter(piece), relabel)
                    })?;
                }
                while !has_graph && self.cut_together(at)? {}
            }
            at += 1;
        }
        Ok(())
    }

    /// Joining an edge's ends keeps a tree a tree. On a leaf's edge it removes the leaf.
    fn contract_edges(&mut self, at: usize) -> Step {
        let grammar = self.grammar;
        let edges = |tokens: &[Token]| {
            grammar
                .domain(tokens, at)
                .and_then(|domain| domain.graph)
                .map_or(0, |(_, begin)| rows_of(tokens, begin).len())
        };
        self.sweep(edges, |tokens, piece| {
            let domain = grammar.domain(tokens, at)?;
            let (graph, begin) = domain.graph?;
            let heirs = merged(tokens, graph, rows_of(tokens, begin).get(piece)?, domain.size)?;
            let places: Vec<usize> = (0..domain.size).filter(|&node| heirs[node] != node).collect();
            grammar.without(tokens, &domain, &places, Some(&|node| heirs.get(node).copied().unwrap_or(node)))
        })
    }

    /// Deletes two items at once, equal ones above all, or folds one into another. Says whether that worked.
    fn cut_together(&mut self, at: usize) -> Step<bool> {
        let (grammar, tokens) = (self.grammar, self.best.clone());
        let Some(domain) = grammar
            .domain(&tokens, at)
            .filter(|domain| domain.size <= self.breadth.clamp(MOST_FOR_PAIRS, 1000))
        else {
            return Ok(false);
        };
        let Some(Items::Tokens(items)) =
            domain.sequences.first().filter(|items| items.size(&tokens) == domain.size)
        else {
            return Ok(false);
        };
        for second in (1..items.len()).rev() {
            let item = |place: usize| &tokens[items[place].clone()];
            let twin = (0..second).rfind(|&first| item(first) == item(second));
            for first in twin.into_iter().chain(0..if items.len() <= MOST_FOR_PAIRS { second } else { 0 }) {
                if self.offer(grammar.without(&tokens, &domain, &[first, second], None))? {
                    return Ok(true);
                }
            }
            let ([Token::Number(_, a)], [Token::Number(_, b)]) = (item(second - 1), item(second)) else {
                continue;
            };
            for folded in [a ^ b, a.saturating_add(*b)] {
                let mut edited = tokens.clone();
                edited[items[second - 1].start].set(folded);
                if self.offer(grammar.without(&edited, &domain, &[second], None))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
