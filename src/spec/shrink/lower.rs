//! The passes that keep the structure. They move values towards 0, alone and together, and sort them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Shrinker, Step};
use crate::spec::expr::narrow;
use crate::spec::model::{Kind, Loop};
use crate::spec::token::Token;

/// This many of the simplest values are tried one by one, because a binary search may miss a failing one.
const SMALL_VALUES: i64 = 8;
/// When at most this many values remain, all small combinations are tried. Some failures, such as
/// "`n` is a multiple of `m`", disappear whenever only one value changes.
const FEW_VALUES: usize = 4;
const MAX_COMBINATIONS: i64 = 256;

impl Shrinker<'_> {
    pub(super) fn lower_everything(&mut self) -> Step {
        let counts: Vec<bool> =
            (0..self.model.variables.len()).map(|slot| self.model.is_count(slot)).collect();
        let is_count = |token: &Token| matches!(token, Token::Number(slot, _) if counts[*slot]);
        let mut at = 0;
        for _ in 0..self.breadth.min(self.best.len()) {
            let Some(offset) = self.best.iter().skip(at).position(is_count) else { break };
            self.lower_group(&[at + offset])?;
            at += offset + 1;
        }
        // After this, no token is added or removed, unless the range of a count depends on a plain value.
        let plain = |token: &Token| token.number().and(token.slot()).filter(|&slot| !counts[slot]);
        let all: Vec<usize> = (0..self.best.len()).filter(|&at| plain(&self.best[at]).is_some()).collect();
        let mut by_variable = BTreeMap::<_, Vec<usize>>::new();
        all.iter().for_each(|&at| by_variable.entry(plain(&self.best[at])).or_default().push(at));
        for positions in by_variable.values().chain((by_variable.len() > 1).then_some(&all)) {
            self.lower_many(positions)?;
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
        let widest = self.best.get(at).and_then(Token::slot).map(|slot| self.model.variables[slot].widest);
        widest.map_or(0, |range| narrow(range.high.min(range.low.max(0))))
    }

    fn try_values(&mut self, positions: &[usize], value: impl Fn(usize, i64) -> i64) -> Step<bool> {
        self.try_input(Some(with_values(&self.best, positions, value)))
    }

    fn lower_many(&mut self, positions: &[usize]) -> Step {
        self.try_pieces(
            |_| positions.len(),
            |tokens, piece| Some(with_values(tokens, &positions[piece], |_, _| 0)),
        )?;
        // Try the smallest numbers that keep the order, then the differences, and then the low bits.
        let distinct = Vec::from_iter(BTreeSet::from_iter(positions.iter().map(|&at| self.value(at))));
        let floor = self.simplest(positions[0]);
        self.try_values(positions, |_, value| {
            floor.saturating_add(distinct.partition_point(|&other| other < value) as i64)
        })?;
        let excess =
            positions.iter().map(|&at| self.value(at).saturating_sub(self.simplest(at))).min().unwrap_or(0);
        for bit in (0..excess.max(0).checked_ilog2().map_or(0, |top| top + 1)).rev() {
            self.try_values(positions, |_, value| value.saturating_sub(1 << bit))?;
        }
        while self.try_values(positions, |_, value| value / 2)? {}
        let bits = positions.iter().fold(0, |bits, &at| bits | self.value(at).max(0));
        for bit in (0..63).rev().filter(|bit| bits >> bit & 1 == 1) {
            self.try_values(positions, |_, value| if value > 0 { value & !(1 << bit) } else { value })?;
        }
        let mut sorted: Vec<i64> = positions.iter().map(|&at| self.value(at)).collect();
        sorted.sort_unstable();
        self.try_values(positions, |index, _| sorted[index])?;
        let mut equal = BTreeMap::<_, Vec<usize>>::new();
        positions.iter().for_each(|&at| equal.entry(self.value(at)).or_default().push(at));
        for group in equal.values().filter(|group| group.len() > 1).take(self.breadth) {
            self.lower_group(group)?;
            if group.len() > 2 && group.len() <= self.breadth {
                group.chunks_exact(2).try_for_each(|pair| self.lower_group(pair))?;
            }
        }
        Ok(())
    }

    /// Replaces the equal values of these tokens with the simplest value that it can find.
    fn lower_group(&mut self, positions: &[usize]) -> Step {
        let (simplest, mut failing) = (self.simplest(positions[0]), self.value(positions[0]));
        let step = if failing < simplest { -1 } else { 1 };
        if failing < 0 {
            self.try_values(positions, |_, value| value.saturating_neg())?;
            if self.value(positions[0]) != failing {
                return Ok(());
            }
        }
        let mut passing = simplest;
        for small in (0..SMALL_VALUES).map(|distance| simplest.saturating_add(distance * step)) {
            if small == failing || self.try_values(positions, |_, _| small)? {
                return Ok(());
            }
            passing = small;
        }
        while failing.abs_diff(passing) > 1 {
            let middle = passing.midpoint(failing);
            let fails = self.try_values(positions, |_, _| middle)?;
            (passing, failing) = if fails { (passing, middle) } else { (middle, failing) };
        }
        // Try steps that keep a remainder or the low bits.
        for bit in (1..failing.abs_diff(simplest).checked_ilog2().map_or(0, |top| top + 1).min(62)).rev() {
            self.try_values(positions, |_, value| value.saturating_sub(step << bit))?;
        }
        Ok(())
    }

    fn try_small_combinations(&mut self, positions: &[usize]) -> Step {
        let count = positions.len() as u32;
        let base = (1..).take_while(|base: &i64| base.pow(count) <= MAX_COMBINATIONS).last().unwrap_or(1);
        let floors: Vec<i64> = positions.iter().map(|&at| self.simplest(at)).collect();
        let digits = |code: i64| (0..count).rev().map(|index| code / base.pow(index) % base).collect();
        let mut combinations: Vec<Vec<i64>> = (0..base.pow(count)).map(digits).collect();
        combinations.sort_by_key(|digits| digits.iter().sum::<i64>());
        for digits in combinations {
            if self.try_values(positions, |index, _| floors[index].saturating_add(digits[index]))? {
                break;
            }
        }
        Ok(())
    }

    fn lower_characters(&mut self) -> Step {
        let mut characters = Vec::new();
        for (at, token) in self.best.iter().enumerate() {
            if let Token::Text(slot, bytes) = token
                && let Kind::Text(class) = &self.model.variables[*slot].kind
            {
                // A string cannot start or end with a space.
                let members = class.members.strip_prefix(b" ").unwrap_or(&class.members);
                characters.extend((0..bytes.len()).map(|index| (at, index, members)));
            }
        }
        for rank in 0..3 {
            self.try_pieces(
                |_| characters.len(),
                |tokens, piece| {
                    let mut edited = tokens.to_vec();
                    for &(at, index, members) in &characters[piece] {
                        let Token::Text(_, bytes) = edited.get_mut(at)? else { return None };
                        let byte = bytes.get_mut(index)?;
                        *byte = (*byte).min(*members.get(rank)?);
                    }
                    Some(edited)
                },
            )?;
        }
        Ok(())
    }

    /// Puts arrays, the two ends of edges, and rows in ascending order.
    fn sort(&mut self) -> Step {
        let (mut at, mut visited) = (0, 0);
        while at < self.best.len() && visited < self.breadth {
            if let Some(elements) = self.best.array(at) {
                self.try_edit(|tokens| tokens[elements].sort_by_key(Token::number))?;
                visited += 1;
            } else if let Token::BeginLoop(id) = self.best[at] {
                self.sort_rows(at, &self.model.loops[id])?;
                visited += 1;
            }
            at += 1;
        }
        Ok(())
    }

    fn sort_rows(&mut self, begin: usize, rows: &Loop) -> Step {
        if let Some(edges) = rows.edges() {
            // Number the nodes in the order in which they appear.
            let end = self.best.rows(begin).last().map_or(begin, |row| row.end);
            let is_end = |&at: &usize| self.best[at].slot().is_some_and(|slot| edges.ends.contains(&slot));
            let (positions, mut labels) = (Vec::from_iter((begin..end).filter(is_end)), BTreeMap::new());
            for &at in &positions {
                let next = edges.first_label + labels.len() as i64;
                labels.entry(self.value(at)).or_insert(next);
            }
            self.try_values(&positions, |_, label| labels.get(&label).copied().unwrap_or(label))?;
            let values: Vec<i64> = positions.iter().map(|&at| self.value(at)).collect();
            self.try_values(&positions, |index, own| {
                if index % 2 == 0 { own.min(values[index ^ 1]) } else { own.max(values[index ^ 1]) }
            })?;
        }
        let rows = self.best.rows(begin);
        let mut sorted: Vec<Vec<Token>> = rows.iter().map(|row| self.best[row.clone()].to_vec()).collect();
        sorted.sort_by_cached_key(|row| row.iter().filter_map(Token::number).collect::<Vec<_>>());
        let sorted = sorted.concat();
        self.try_edit(|tokens| tokens[begin + 1..][..sorted.len()].clone_from_slice(&sorted)).map(drop)
    }
}

/// `value` gets the index into `positions` and the value at that position.
fn with_values(tokens: &[Token], positions: &[usize], value: impl Fn(usize, i64) -> i64) -> Vec<Token> {
    let mut edited = tokens.to_vec();
    for (index, &at) in positions.iter().enumerate() {
        if let Some(Token::Number(_, number)) = edited.get_mut(at) {
            *number = value(index, *number);
        }
    }
    edited
}
