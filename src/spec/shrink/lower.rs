//! The passes that keep the shape: values move towards 0, alone and together, and into rising order.

use std::collections::{BTreeMap, BTreeSet};

use super::tokens::{Token, elements_of, rows_of};
use super::{Shrinker, Step};
use crate::spec::expr::narrow;
use crate::spec::model::{Kind, LoopKind};

/// So many of the simplest values are tried one by one, since failing is seldom monotone in a value.
const SMALL_VALUES: i64 = 8;
/// With this few values left, small combinations are tried outright: no single step leads from
/// one multiple of a period to another.
const FEW_VALUES: usize = 4;
const MOST_COMBINATIONS: i64 = 256;

impl Shrinker<'_> {
    pub(super) fn lower_everything(&mut self) -> Step {
        let mut at = 0;
        for _ in 0..self.breadth.min(self.best.len()) {
            let is_count = |token: &Token| {
                token.number().and(token.slot()).is_some_and(|slot| self.grammar.is_count(slot))
            };
            let Some(offset) = self.best.iter().skip(at).position(is_count) else { break };
            self.lower_group(&[at + offset])?;
            at += offset + 1;
        }
        // From here on no token comes or goes, unless a range ties a count to a plain value.
        let counts: Vec<bool> =
            (0..self.grammar.model.variables.len()).map(|slot| self.grammar.is_count(slot)).collect();
        let plain = |token: &Token| token.number().and(token.slot()).filter(|&slot| !counts[slot]);
        let all: Vec<usize> = (0..self.best.len()).filter(|&at| plain(&self.best[at]).is_some()).collect();
        let mut by_variable = BTreeMap::<_, Vec<usize>>::new();
        all.iter().for_each(|&at| by_variable.entry(plain(&self.best[at])).or_default().push(at));
        for places in by_variable.values().chain((by_variable.len() > 1).then_some(&all)) {
            self.lower_many(places)?;
        }
        if all.len() <= self.breadth {
            all.iter().try_for_each(|&at| self.lower_group(&[at]))?;
        }
        self.lower_characters()?;
        self.sort()?;
        if self.breadth == usize::MAX && (2..=FEW_VALUES).contains(&all.len()) {
            self.try_small_combinations(&all)?;
        }
        Ok(())
    }

    fn value(&self, at: usize) -> i64 {
        self.best.get(at).and_then(Token::number).unwrap_or(0)
    }

    /// The value nearest to 0 that the variable at this token can ever have.
    fn simplest(&self, at: usize) -> i64 {
        let widest =
            self.best.get(at).and_then(Token::slot).map(|slot| self.grammar.model.variables[slot].widest);
        widest.map_or(0, |range| narrow(range.high.min(range.low.max(0))))
    }

    fn offer_values(&mut self, places: &[usize], value: impl Fn(usize, i64) -> i64) -> Step<bool> {
        self.offer(Some(with_values(&self.best, places, value)))
    }

    fn lower_many(&mut self, places: &[usize]) -> Step {
        self.sweep(|_| places.len(), |tokens, piece| Some(with_values(tokens, &places[piece], |_, _| 0)))?;
        // The same order and equalities in the smallest numbers; then the same differences; then the same low bits.
        let distinct = Vec::from_iter(BTreeSet::from_iter(places.iter().map(|&at| self.value(at))));
        let floor = self.simplest(places[0]);
        self.offer_values(places, |_, value| {
            floor.saturating_add(distinct.partition_point(|&other| other < value) as i64)
        })?;
        let excess =
            places.iter().map(|&at| self.value(at).saturating_sub(self.simplest(at))).min().unwrap_or(0);
        for bit in (0..excess.max(0).checked_ilog2().map_or(0, |top| top + 1)).rev() {
            self.offer_values(places, |_, value| value.saturating_sub(1 << bit))?;
        }
        while self.offer_values(places, |_, value| value / 2)? {}
        let bits = places.iter().fold(0, |bits, &at| bits | self.value(at).max(0));
        for bit in (0..63).rev().filter(|bit| bits >> bit & 1 == 1) {
            self.offer_values(places, |_, value| if value > 0 { value & !(1 << bit) } else { value })?;
        }
        let mut rising: Vec<i64> = places.iter().map(|&at| self.value(at)).collect();
        rising.sort_unstable();
        self.offer_values(places, |index, _| rising[index])?;
        let mut equal = BTreeMap::<_, Vec<usize>>::new();
        places.iter().for_each(|&at| equal.entry(self.value(at)).or_default().push(at));
        for group in equal.values().filter(|group| group.len() > 1).take(self.breadth) {
            self.lower_group(group)?;
            if group.len() > 2 && group.len() <= self.breadth {
                group.chunks_exact(2).try_for_each(|pair| self.lower_group(pair))?;
            }
        }
        Ok(())
    }

    /// Gives these tokens, which are equal, one value that is as simple as can be found.
    fn lower_group(&mut self, places: &[usize]) -> Step {
        let (simplest, mut failing) = (self.simplest(places[0]), self.value(places[0]));
        let step = if failing < simplest { -1 } else { 1 };
        if failing < 0 {
            self.offer_values(places, |_, value| value.saturating_neg())?;
            if self.value(places[0]) != failing {
                return Ok(());
            }
        }
        let mut passing = simplest;
        for small in (0..SMALL_VALUES).map(|distance| simplest.saturating_add(distance * step)) {
            if small == failing || self.offer_values(places, |_, _| small)? {
                return Ok(());
            }
            passing = small;
        }
        while failing.abs_diff(passing) > 1 {
            let middle = passing.midpoint(failing);
            *(if self.offer_values(places, |_, _| middle)? { &mut failing } else { &mut passing }) = middle;
        }
        // Steps that keep a remainder or the low bits.
        for bit in (1..failing.abs_diff(simplest).checked_ilog2().map_or(0, |top| top + 1).min(62)).rev() {
            self.offer_values(places, |_, value| value.saturating_sub(step << bit))?;
        }
        Ok(())
    }

    fn try_small_combinations(&mut self, places: &[usize]) -> Step {
        let count = places.len() as u32;
        let base = (1..).take_while(|base: &i64| base.pow(count) <= MOST_COMBINATIONS).last().unwrap_or(1);
        let floors: Vec<i64> = places.iter().map(|&at| self.simplest(at)).collect();
        let digits = |code: i64| (0..count).rev().map(|place| code / base.pow(place) % base).collect();
        let mut combinations: Vec<Vec<i64>> = (0..base.pow(count)).map(digits).collect();
        combinations.sort_by_key(|digits| digits.iter().sum::<i64>());
        for digits in combinations {
            if self.offer_values(places, |index, _| floors[index].saturating_add(digits[index]))? {
                break;
            }
        }
        Ok(())
    }

    fn lower_characters(&mut self) -> Step {
        let strings: Vec<usize> =
            (0..self.best.len()).filter(|&at| matches!(self.best[at], Token::Text(..))).collect();
        let mut characters = Vec::new();
        for &at in &strings {
            if let Token::Text(slot, bytes) = &self.best[at]
                && let Kind::Text(class) = &self.grammar.model.variables[*slot].kind
            {
                // A string cannot start or end with a space.
                let members = class.members.strip_prefix(b" ").unwrap_or(&class.members);
                characters.extend((0..bytes.len()).map(|place| (at, place, members)));
            }
        }
        for rank in 0..3 {
            self.sweep(
                |_| characters.len(),
                |tokens, piece| {
                    let mut edited = tokens.to_vec();
                    for &(at, place, members) in &characters[piece] {
                        let Token::Text(_, bytes) = edited.get_mut(at)? else { return None };
                        let byte = bytes.get_mut(place)?;
                        *byte = (*byte).min(*members.get(rank)?);
                    }
                    Some(edited)
                },
            )?;
        }
        Ok(())
    }

    /// Puts arrays, the two ends of edges, and rows in rising order.
    fn sort(&mut self) -> Step {
        let (mut at, mut visited) = (0, 0);
        while at < self.best.len() && visited < self.breadth {
            if self.grammar.begins_array(&self.best, at) {
                let elements = elements_of(&self.best, at);
                self.offer_edit(|tokens| tokens[elements].sort_by_key(Token::number))?;
                visited += 1;
            } else if matches!(self.best[at], Token::BeginLoop(_)) {
                self.sort_rows(at)?;
                visited += 1;
            }
            at += 1;
        }
        Ok(())
    }

    fn sort_rows(&mut self, begin: usize) -> Step {
        let Token::BeginLoop(index) = self.best[begin] else { return Ok(()) };
        if let LoopKind::Graph(graph) = &self.grammar.loops[index].kind {
            // Nodes are numbered as they appear.
            let end = rows_of(&self.best, begin).last().map_or(begin, |row| row.end);
            let is_end = |&at: &usize| self.best[at].slot().is_some_and(|slot| graph.ends.contains(&slot));
            let (places, mut labels) = (Vec::from_iter((begin..end).filter(is_end)), BTreeMap::new());
            for &at in &places {
                let next = graph.first_label + labels.len() as i64;
                labels.entry(self.value(at)).or_insert(next);
            }
            self.offer_values(&places, |_, label| labels.get(&label).copied().unwrap_or(label))?;
            let values: Vec<i64> = places.iter().map(|&at| self.value(at)).collect();
            self.offer_values(&places, |index, own| {
                if index % 2 == 0 { own.min(values[index ^ 1]) } else { own.max(values[index ^ 1]) }
            })?;
        }
        let rows = rows_of(&self.best, begin);
        let mut sorted: Vec<Vec<Token>> = rows.iter().map(|row| self.best[row.clone()].to_vec()).collect();
        sorted.sort_by_cached_key(|row| row.iter().filter_map(Token::number).collect::<Vec<_>>());
        let sorted = sorted.concat();
        self.offer_edit(|tokens| tokens[begin + 1..][..sorted.len()].clone_from_slice(&sorted)).map(drop)
    }
}

/// `value` gets the index into `places` and the value there.
fn with_values(tokens: &[Token], places: &[usize], value: impl Fn(usize, i64) -> i64) -> Vec<Token> {
    let mut edited = tokens.to_vec();
    for (index, &at) in places.iter().enumerate() {
        if let Some(Token::Number(_, number)) = edited.get_mut(at) {
            *number = value(index, *number);
        }
    }
    edited
}
