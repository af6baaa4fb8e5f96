//! The operations that only an output spec may use, and their values.

use std::cell::{Ref, RefCell};
use std::collections::HashMap;

use super::edges::{EdgeLookup, EdgeTable};
use super::index::Index;
use super::{Binary, Expr, Fold, HUGE, Slot, Values, at, narrow, real};

/// A search among more rows than this gets no index.
const MAX_INDEXED: i128 = 50_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::spec) struct Call {
    pub(in crate::spec) function: Function,
    pub(in crate::spec) operands: Vec<Expr>,
}

/// Reals and whole strings have codes as their values. Equal strings have equal codes.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::spec) enum Function {
    /// The operands are the condition and the two values.
    If,
    /// The quotient of two integers as a real.
    Ratio,
    Real(Binary),
    RealRoot,
    /// The whole string of a variable. With an operand, that of one of its rows or elements.
    Text(Slot),
    /// The string at a position of this list, counted from 0.
    Word(Vec<String>),
    /// The length of the string or the array in one row.
    Length(Slot),
    /// The operands are the two nodes.
    Edge(EdgeLookup),
    /// The operands are the first and the last value of the index, the condition after `where`, the term, and
    /// then the two sides of each equation that can be looked up. The side with the index comes first.
    Select(Selection),
}

/// A fold over some values of an index.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::spec) struct Selection {
    pub(in crate::spec) fold: Fold,
    pub(in crate::spec) index: Slot,
    pub(in crate::spec) is_real: bool,
    /// Its position among the searches of the spec.
    pub(in crate::spec) number: usize,
    /// The variables that the bounds and the looked-up sides use. The hash index is valid until one changes.
    pub(in crate::spec) needs: Vec<Slot>,
    /// Whether it only counts the rows that satisfy the equations.
    pub(in crate::spec) only_counts: bool,
}

impl Function {
    pub(in crate::spec) fn of(self, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::Call(Box::new(Call { function: self, operands: operands.into() }))
    }

    /// Adds the variables that it uses besides its operands, and removes its own index.
    pub(super) fn adjust_slots(&self, slots: &mut Vec<Slot>) {
        match self {
            Self::Text(slot) | Self::Length(slot) => slots.push(*slot),
            Self::Edge(edge) => slots.extend(edge.ends.iter().chain(&edge.column)),
            Self::Select(selection) => slots.retain(|&slot| slot != selection.index),
            _ => {}
        }
    }
}

/// What is kept between evaluations, so that checking takes linear time.
#[derive(Debug, Default)]
pub(in crate::spec) struct Lookups {
    searches: Vec<RefCell<Option<Search>>>,
    pub(super) edges: RefCell<Option<EdgeTable>>,
    codes: RefCell<HashMap<Vec<i64>, usize>>,
    /// Whether the largest value counts where several edges join the same nodes, and not the smallest.
    pub(super) prefers_largest: bool,
}

#[derive(Debug)]
struct Search {
    /// The number and the version of each variable that it was built from.
    state: Vec<(i64, u64)>,
    /// It is `None` if some row has no key.
    index: Option<Index>,
}

impl Lookups {
    pub(in crate::spec) fn new(searches: usize, prefers_largest: bool) -> Self {
        Self {
            searches: (0..searches).map(|_| RefCell::default()).collect(),
            prefers_largest,
            ..Self::default()
        }
    }

    fn code(&self, text: &[i64]) -> i128 {
        let mut codes = self.codes.borrow_mut();
        let next = codes.len();
        codes.get(text).copied().unwrap_or_else(|| *codes.entry(text.to_vec()).or_insert(next)) as i128
    }

    /// The string that has this code. It takes linear time.
    pub(in crate::spec) fn text(&self, code: i128) -> Vec<u8> {
        let codes = self.codes.borrow();
        let found = codes.iter().filter(|(_, own)| **own as i128 == code);
        found.flat_map(|(text, _)| text).map(|&byte| byte as u8).collect()
    }
}

impl Values {
    pub(super) fn call(&self, Call { function, operands }: &Call) -> Option<i128> {
        let operand = |at: usize| self.evaluate(&operands[at]);
        let to_code = |number| real::encode(number).map(i128::from);
        match function {
            Function::If => operand(if operand(0)? != 0 { 1 } else { 2 }),
            Function::Ratio => to_code(operand(0).filter(|it| it.abs() < HUGE)? as f64 / operand(1)? as f64),
            Function::Real(operator) => real::apply(*operator, operand(0)?, operand(1)?),
            Function::RealRoot => to_code(real::decode(operand(0)?).sqrt()),
            Function::Text(slot) if operands.is_empty() => Some(self.lookups.code(&self.elements[*slot])),
            Function::Text(slot) => Some(self.lookups.code(at(&self.rows[*slot], operand(0)?)?)),
            Function::Word(words) => {
                Some(self.lookups.code(&Vec::from_iter(words[operand(0)? as usize].bytes().map(i64::from))))
            }
            Function::Length(slot) => Some(at(&self.rows[*slot], operand(0)?)?.len() as i128),
            Function::Edge(edge) => {
                let (mut result, end) = ([narrow(operand(0)?)], [narrow(operand(1)?)]);
                self.edges(edge, &mut result, &end).map(|()| result[0].into())
            }
            Function::Select(selection) => self.select(selection, operands),
        }
    }

    fn select(&self, selection: &Selection, operands: &[Expr]) -> Option<i128> {
        let ([first, last, condition, term], equations) = operands.split_first_chunk()?;
        let (first, last) = (narrow(self.evaluate(first)?), narrow(self.evaluate(last)?));
        let fold = |positions: &mut dyn Iterator<Item = i64>| {
            let (fold, mut result) = (selection.fold, selection.fold.of_nothing());
            for position in positions {
                self.visit(selection.index, position)?;
                if self.evaluate(condition)? != 0 {
                    result = Some(match (fold, self.evaluate(term)?) {
                        (Fold::Sum, term) if selection.is_real => real::apply(Binary::Add, result?, term)?,
                        (_, term) => fold.step(result, term)?,
                    });
                }
                if fold.is_decided(result) {
                    break;
                }
            }
            result
        };
        // A side that has no value may be guarded by another condition, so every row is then visited.
        let Some((index, row)) = self.look_up(selection, (first, last), equations.as_chunks().0) else {
            self.undefined.set(0);
            return fold(&mut (first..=last));
        };
        if selection.only_counts {
            return Some(row.map_or(0, |row| index.count_from(row)) as i128);
        }
        fold(&mut std::iter::successors(row, |&row| index.after(row)).map(|row| first + row as i64))
    }

    /// The hash index of a search, and its first row that satisfies the equations.
    fn look_up(
        &self,
        selection: &Selection,
        (first, last): (i64, i64),
        equations: &[[Expr; 2]],
    ) -> Option<(Ref<'_, Index>, Option<usize>)> {
        if equations.is_empty() || !(0..MAX_INDEXED).contains(&(i128::from(last) - i128::from(first))) {
            return None;
        }
        let push_key = |side: usize, keys: &mut Vec<i64>| {
            let number = |sides: &[Expr; 2]| i64::try_from(self.evaluate(&sides[side])?).ok();
            equations.iter().try_for_each(|sides| number(sides).map(|number| keys.push(number)))
        };
        let mut wanted = Vec::new();
        push_key(1, &mut wanted)?;
        let search = &self.lookups.searches[selection.number];
        let state = || selection.needs.iter().map(|&slot| (self.get(slot), self.versions[slot]));
        if !search.borrow().as_ref().is_some_and(|search| state().eq(search.state.iter().copied())) {
            let mut keys = Vec::new();
            let built = (first..=last)
                .try_for_each(|row| self.visit(selection.index, row).and_then(|()| push_key(0, &mut keys)));
            let index = built.map(|()| Index::new(equations.len(), keys));
            search.replace(Some(Search { state: state().collect(), index }));
        }
        let index = Ref::filter_map(search.borrow(), |search| search.as_ref()?.index.as_ref()).ok()?;
        let row = index.first(&wanted);
        Some((index, row))
    }
}
