//! The passes that delete cases, rows, elements, characters and nodes.

use std::ops::Range;

use super::{Shrinker, Step};
use crate::spec::components::Components;
use crate::spec::expr::{Expr, Slot};
use crate::spec::input::Input;
use crate::spec::model::Loop;
use crate::spec::model::rule::Edges;
use crate::spec::token::Token;

/// With at most this many items, every pair is tried. That helps if a failure depends on a parity.
const MAX_ITEMS_FOR_PAIRS: usize = 12;

/// A sequence from which items can be deleted.
enum Items {
    Tokens(Vec<Range<usize>>),
    /// The token of a string, and its length.
    Characters(usize, usize),
}

impl Items {
    fn len(&self) -> usize {
        match self {
            Self::Tokens(items) => items.len(),
            Self::Characters(_, length) => *length,
        }
    }
}

/// A count and everything that it counts, until its variable is read again.
struct Counted<'a> {
    input: &'a Input,
    /// The token and the slot of the count. It is `None` for a sequence that has no count.
    count: Option<(usize, Slot)>,
    scope: Range<usize>,
    size: usize,
    sequences: Vec<Items>,
    /// If it counts nodes: their edges, the loop of those edges, and the first token of that loop.
    edges: Option<(&'a Edges, &'a Loop, usize)>,
}

/// A copy of the tokens, and which of them will be deleted.
struct Edit {
    tokens: Vec<Token>,
    deleted: Vec<bool>,
}

/// For each item, the item that replaces it when it is deleted. That may be the item itself.
type Replacement<'a> = &'a dyn Fn(usize) -> usize;

/// The variable that differs from an expression only by a constant, such as `n` for `n - 1`.
fn base(expr: &Expr) -> Option<Slot> {
    if let (Some(Expr::Name(slot)), _) = expr.split_offset() { Some(*slot) } else { None }
}

impl<'a> Counted<'a> {
    /// What the token at position `at` counts, or the sequence without a count that starts there.
    fn at(input: &'a Input, at: usize) -> Option<Self> {
        let model = input.model();
        let empty = Self { input, count: None, scope: at..at, size: 0, sequences: Vec::new(), edges: None };
        let items = match *input.get(at)? {
            Token::BeginLoop(id) if model.loops[id].terminator().is_some() => Items::Tokens(input.rows(at)),
            Token::Text(slot, ref text) if model.variables[slot].low != model.variables[slot].high => {
                Items::Characters(at, text.len())
            }
            Token::Number(slot, size) if model.variables[slot].length.is_none() && model.is_count(slot) => {
                return Self { count: Some((at, slot)), size: usize::try_from(size).ok()?, ..empty }
                    .with_items(at, slot);
            }
            _ => return None,
        };
        Some(Self { size: items.len(), sequences: vec![items], ..empty })
    }

    fn with_items(mut self, at: usize, slot: Slot) -> Option<Self> {
        let (model, input) = (self.input.model(), self.input);
        self.scope =
            at + 1..at + 1 + input[at + 1..].iter().take_while(|token| token.slot() != Some(slot)).count();
        for inner in self.scope.clone() {
            if let Token::BeginLoop(id) = input[inner] {
                let rows = &model.loops[id];
                match rows.edges().filter(|edges| base(&edges.nodes) == Some(slot)) {
                    Some(edges) if self.edges.is_none() => self.edges = Some((edges, rows, inner)),
                    _ if base(&rows.count) == Some(slot) => {
                        self.sequences.push(Items::Tokens(input.rows(inner)))
                    }
                    _ => {}
                }
            }
            let Some(variable) = input[inner].slot().map(|slot| &model.variables[slot]) else { continue };
            if variable.length.as_ref().and_then(base) == Some(slot)
                && let Some(array) = input.array(inner)
            {
                self.sequences.push(Items::Tokens(array.map(|element| element..element + 1).collect()));
            }
            if let Token::Text(_, text) = &input[inner]
                && variable.low == variable.high
                && base(&variable.high) == Some(slot)
            {
                self.sequences.push(Items::Characters(inner, text.len()));
            }
        }
        // If no length differs from the count only by a constant, the count is lowered like any value.
        (self.edges.is_some() && self.size <= input.len() * 64 || !self.sequences.is_empty()).then_some(self)
    }

    /// Deletes the items at these ascending positions. With a `replacement`, the values that refer to
    /// items are renumbered. A reference to a deleted item goes to its replacement, or else to a neighbour.
    fn delete(&self, positions: &[usize], replacement: Option<Replacement>) -> Option<Vec<Token>> {
        let mut edit = Edit { tokens: self.input.to_vec(), deleted: vec![false; self.input.len()] };
        let (&first, &last) = positions.first().zip(positions.last())?;
        for items in &self.sequences {
            // The lengths may differ. For example, `parent[n-1]` has no element for the first node.
            let size = items.len() as isize;
            let shift = (size - self.size as isize).min(size - 1 - last as isize).max(-(first as isize));
            let shifted: Vec<usize> = positions.iter().map(|&at| at.saturating_add_signed(shift)).collect();
            match items {
                Items::Tokens(items) => {
                    for &at in &shifted {
                        edit.deleted[items.get(at)?.clone()].fill(true);
                    }
                }
                Items::Characters(at, _) => {
                    let (Token::Text(_, bytes), mut index) = (&mut edit.tokens[*at], 0..) else { continue };
                    bytes.retain(|_| index.next().is_some_and(|at| shifted.binary_search(&at).is_err()));
                }
            }
        }
        if let Some((at, slot)) = self.count {
            edit.tokens[at].set((self.size - positions.len()) as i64);
            if self.edges.is_some() {
                self.delete_edges(&mut edit, positions, replacement?)?;
            }
            replacement.inspect(|replacement| self.renumber(&mut edit, slot, positions, replacement));
        }
        let kept = edit.tokens.into_iter().zip(edit.deleted).filter(|(_, deleted)| !deleted);
        Some(kept.map(|(token, _)| token).collect())
    }

    /// Deletes an edge if one of its nodes is deleted without a replacement, or if its nodes are merged.
    fn delete_edges(&self, edit: &mut Edit, nodes: &[usize], replacement: Replacement) -> Option<()> {
        let ((edges, rows, begin), mut removed) = (self.edges?, 0);
        for row in self.input.rows(begin) {
            let [from, to] = ends(&edit.tokens[row.clone()], edges)?;
            let is_deleted = |node| nodes.binary_search(&replacement(node)).is_ok();
            if from != to && replacement(from) == replacement(to) || is_deleted(from) || is_deleted(to) {
                edit.deleted[row].fill(true);
                removed += 1;
            }
        }
        if let Some(slot) = base(&rows.count).filter(|&slot| Some(slot) != base(&edges.nodes)) {
            let count = edit.tokens[..begin].iter_mut().rfind(|token| token.slot() == Some(slot))?;
            count.set(count.number()? - removed);
        }
        Some(())
    }

    fn renumber(&self, edit: &mut Edit, count: Slot, positions: &[usize], replacement: Replacement) {
        let model = self.input.model();
        let labels = model.values().filter(|(_, variable)| base(&variable.high) == Some(count));
        for (slot, variable) in labels.filter(|&(slot, _)| !model.is_count(slot)) {
            let first = variable.widest.low.clamp(0, 1) as i64;
            let label = |token: &Token| match *token {
                Token::Number(own, label) if own == slot && label >= first => Some((label - first) as usize),
                _ => None,
            };
            // A permutation loses the labels that were at the deleted positions.
            let used_once = variable.rules.iter().any(|rule| rule.uses_labels_once());
            let deleted = self.scope.clone().filter(|&at| edit.deleted[at]);
            let mut lost: Vec<usize> = deleted.filter_map(|at| label(&edit.tokens[at])).collect();
            lost.sort_unstable();
            for token in &mut edit.tokens[self.scope.clone()] {
                let Some(label) = label(token) else { continue };
                let (label, lost) =
                    if used_once { (label, &lost[..]) } else { (replacement(label), positions) };
                token.set(first + (label - lost.partition_point(|&other| other < label).min(label)) as i64);
            }
        }
    }

    /// Merges the two nodes of each of these edges.
    fn contract(&self, piece: Range<usize>) -> Option<Vec<Token>> {
        let ((edges, _, begin), mut components) = (self.edges?, Components::new(self.size));
        for row in self.input.rows(begin).get(piece)? {
            let [from, to] = ends(&self.input[row.clone()], edges)
                .filter(|ends| ends.iter().all(|&node| node < self.size))?;
            components.join(from, to);
        }
        let roots: Vec<usize> = (0..self.size).map(|node| components.root(node)).collect();
        let merged: Vec<usize> = (0..self.size).filter(|&node| roots[node] != node).collect();
        self.delete(&merged, Some(&|node| roots.get(node).copied().unwrap_or(node)))
    }
}

/// The nodes of an edge, counted from 0.
fn ends(row: &[Token], edges: &Edges) -> Option<[usize; 2]> {
    let label = |slot| row.iter().find(|token| token.slot() == Some(slot))?.number();
    let node = |slot| usize::try_from(label(slot)? - edges.first_label).ok();
    Some([node(edges.ends[0])?, node(edges.ends[1])?])
}

impl Shrinker<'_> {
    /// Works in reading order, so cases are deleted before their contents. Deleting the items of a
    /// count does not move any token before that count.
    pub(super) fn delete_everything(&mut self) -> Step {
        let (mut at, mut visited) = (0, 0);
        while at < self.best.len() && visited < self.breadth {
            if let Some(has_edges) = Counted::at(&self.best, at).map(|counted| counted.edges.is_some()) {
                visited += 1;
                // A tree is still a tree after an edge is contracted. At a leaf, that deletes the leaf.
                if has_edges {
                    let begin = |input: &Input| Counted::at(input, at)?.edges.map(|(.., begin)| begin);
                    let edges = |input: &Input| begin(input).map_or(0, |begin| input.rows(begin).len());
                    self.try_pieces(edges, |input, piece| Counted::at(input, at)?.contract(piece))?;
                }
                let size = |input: &Input| Counted::at(input, at).map_or(0, |counted| counted.size);
                for replacement in [Some(&std::convert::identity as Replacement), None] {
                    self.try_pieces(size, |input, piece| {
                        Counted::at(input, at)?.delete(&Vec::from_iter(piece), replacement)
                    })?;
                }
                while !has_edges && self.delete_pair(at)? {}
            }
            at += 1;
        }
        Ok(())
    }

    /// Deletes two items, preferably equal ones, or combines two into one. Returns whether that worked.
    fn delete_pair(&mut self, at: usize) -> Step<bool> {
        let (input, max_size) = (self.best.clone(), self.breadth.clamp(MAX_ITEMS_FOR_PAIRS, 1000));
        let Some(counted) = Counted::at(&input, at) else { return Ok(false) };
        let items = match counted.sequences.first() {
            Some(Items::Tokens(items)) if items.len() == counted.size && counted.size <= max_size => items,
            _ => return Ok(false),
        };
        let item = |position: usize| &input[items[position].clone()];
        for second in (1..items.len()).rev() {
            let equal = (0..second).rfind(|&first| item(first) == item(second));
            let others = 0..if items.len() <= MAX_ITEMS_FOR_PAIRS { second } else { 0 };
            for first in equal.into_iter().chain(others) {
                if self.try_input(counted.delete(&[first, second], None))? {
                    return Ok(true);
                }
            }
            let ([Token::Number(_, a)], [Token::Number(_, b)]) = (item(second - 1), item(second)) else {
                continue;
            };
            for combined in [a ^ b, a.saturating_add(*b)] {
                // No token before these two is deleted, so the first one keeps its position.
                let mut edited = counted.delete(&[second], None);
                edited.iter_mut().for_each(|tokens| tokens[items[second - 1].start].set(combined));
                if self.try_input(edited)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
