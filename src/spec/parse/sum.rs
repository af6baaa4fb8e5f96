//! Parses `sum`, which bounds a total over the block that contains it.

use super::Parser;
use crate::error::Result;
use crate::spec::expr::{Binary, COMPARISON, Expr, Fold, Slot};
use crate::spec::model::{Block, Kind, Level, MAX_SUMS, Sum};

impl Parser<'_> {
    pub(super) fn sum(&mut self, block: &mut Block, start: usize) -> Result<()> {
        let at = self.cursor.at;
        self.summed = Some(self.first_slot);
        let term = self.arithmetic()?;
        self.summed = None;
        let comparison = self.operator(COMPARISON).filter(|&operator| operator != Binary::Unequal);
        let comparison = comparison.ok_or_else(|| self.cursor.expected("`<=`, `>=` or `==`"))?;
        let bound = self.arithmetic()?;
        let trigger = self.trigger(&term, at)?;
        let bound_is_first = bound.slots().pop() < Some(trigger);
        self.require(bound_is_first, at, "the limit of a sum must be read before the summed values")?;
        let (least, limit) = match comparison {
            Binary::AtMost => (None, Some(bound)),
            Binary::Less => (None, Some(bound.plus(-1))),
            Binary::AtLeast => (Some(bound), None),
            Binary::Greater => (Some(bound.plus(1)), None),
            _ => (Some(bound.clone()), Some(bound)),
        };
        let (source, counted) = (start..self.cursor.token_end, counted_character(&term));
        let is_repeated = self.model.variables[trigger].length.is_some() || !self.visible.contains(&trigger);
        let message = "this value is read only once in the block; put the sum after the `}`";
        self.require(is_repeated || counted.is_some() || self.level == Level::File, at, message)?;
        let (may_fall, level, least_source) = (self.model.widest(&term).low < 0, self.level, source.clone());
        let sum = Sum { term, least, limit, may_fall, counted, trigger, level, source, least_source };
        self.model.is_extended |= !sum.is_budget();
        self.add_sum(block, sum)
    }

    /// The last value that the term needs.
    fn trigger(&self, term: &Expr, at: usize) -> Result<Slot> {
        let (mut slots, variables) = (term.slots(), &self.model.variables);
        let is_in_block = |&slot: &Slot| slot >= self.first_slot && variables[slot].kind != Kind::Counter;
        let Some(trigger) = slots.pop().filter(is_in_block) else {
            return Err(self.cursor.error_at(at, "a sum must add up values that are read in its block"));
        };
        let together =
            slots.iter().all(|&slot| variables[slot].scope_end > trigger && variables[slot].length.is_none());
        self.require(together, at, "these values are not read together, so they cannot be in one sum")?;
        Ok(trigger)
    }

    /// Two bounds of the same total become one sum, so that the generator chooses one total for both.
    fn add_sum(&mut self, block: &mut Block, sum: Sum) -> Result<()> {
        for &number in &block.sums {
            let other = &mut self.model.sums[number];
            let counts_the_same =
                sum.counted.is_some() && (other.trigger, other.counted) == (sum.trigger, sum.counted);
            match (&other.least, &other.limit, &sum.least, &sum.limit) {
                _ if other.term != sum.term && !counts_the_same => continue,
                (None, _, _, None) => (other.least, other.least_source) = (sum.least, sum.source),
                (_, None, None, _) => (other.limit, other.source) = (sum.limit, sum.source),
                _ => continue,
            }
            return Ok(());
        }
        let number = self.model.sums.len();
        self.require(
            number < MAX_SUMS,
            sum.source.start,
            &format!("a spec may have at most {MAX_SUMS} sums"),
        )?;
        self.model.variables[sum.trigger].sums.push(number);
        self.model.sums.push(sum);
        block.sums.push(number);
        Ok(())
    }
}

/// The character `c`, if the term is `count(s, c)`.
fn counted_character(term: &Expr) -> Option<u8> {
    let Expr::Over(Fold::Count, _, parts) = term else { return None };
    let Expr::Binary(Binary::Equal, sides) = &parts[2] else { return None };
    sides[0].indexed().and(sides[1].constant()?.try_into().ok())
}
