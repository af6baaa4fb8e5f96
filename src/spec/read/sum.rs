//! Adds up the terms of sums, and checks their bounds.

use super::{InputReader, Listener};
use crate::error::Result;
use crate::spec::expr::{Expr, HUGE};
use crate::spec::model::{Block, Level, Sum};

impl<L: Listener, const STRICT: bool> InputReader<'_, '_, L, STRICT> {
    /// A bound on all cases together also limits their number, so a lenient reader ignores it.
    fn ignores(&self, sum: &Sum) -> bool {
        !STRICT && sum.level == Level::File && self.is_in_cases(sum)
    }

    fn is_in_cases(&self, sum: &Sum) -> bool {
        self.model.loops.last().is_some_and(|rows| rows.cases.is_some() && rows.slots.contains(&sum.trigger))
    }

    pub(super) fn add_to_sum(&mut self, number: usize) -> Result<()> {
        let sum = &self.model.sums[number];
        if self.ignores(sum) {
            return Ok(());
        }
        let term = self.value(&sum.term, &sum.source)?;
        self.totals[number] = (self.totals[number] + term).clamp(-2 * HUGE, 2 * HUGE);
        if sum.may_fall { Ok(()) } else { self.check_bound(number, &sum.limit, true) }
    }

    /// Checks the bounds that depend on all terms.
    #[inline(always)]
    pub(super) fn finish_sums(&mut self, block: &Block) -> Result<()> {
        for &number in &block.sums {
            let sum = &self.model.sums[number];
            if !sum.is_budget() && !self.ignores(sum) {
                self.check_bound(number, &sum.limit, true)?;
                self.check_bound(number, &sum.least, false)?;
            }
        }
        Ok(())
    }

    fn check_bound(&mut self, number: usize, bound: &Option<Expr>, is_limit: bool) -> Result<()> {
        let (sum, total) = (&self.model.sums[number], self.totals[number]);
        let (Some(bound), source) = (bound, if is_limit { &sum.source } else { &sum.least_source }) else {
            return Ok(());
        };
        let bound = self.value(bound, source)?;
        let found = match is_limit {
            true if total > bound => format!("reaches {total}, which exceeds {bound}"),
            false if total < bound => format!("is {total}, which is less than {bound}"),
            _ => {
                if total == bound {
                    self.listener.sum_reached(number, is_limit);
                }
                return Ok(());
            }
        };
        Err(self.invalid(format!("expected `{}`, found that the sum {found}", self.model.quote(source))))
    }
}
