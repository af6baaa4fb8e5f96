//! Divides the limit of a `sum` among the rows of a loop or the elements of an array.

use std::ops::Range;

use super::{Division, Generator};
use crate::spec::expr::{Slot, narrow};

/// What one run of a loop, or one array, may add to a sum.
pub(super) struct SumBudget {
    /// An index into the splits of the lookahead.
    split: usize,
    /// The total that the sum may have after the last row, and the least that one row adds to it.
    max_total: i128,
    min_cost: i128,
    huge_row: i64,
}

impl Generator<'_> {
    /// The budgets of the loop or array that declares these slots.
    pub(super) fn sum_budgets(&mut self, slots: &Range<Slot>, rows: i64, is_array: bool) -> Vec<SumBudget> {
        let splits = self.lookahead.required.splits.iter().enumerate();
        let own = splits.filter(|(_, split)| split.slots == *slots && split.is_array == is_array);
        let budgets = own.map(|(number, split)| SumBudget {
            split: number,
            max_total: i128::from(self.totals[split.sum]) + self.values.value(&split.whole).unwrap_or(0),
            min_cost: self.lookahead.min_cost(split, &self.values),
            huge_row: self.random.int(1..=rows.max(1)),
        });
        budgets.collect()
    }

    /// Sets what one row may add to each sum, so that enough remains for the later rows.
    #[inline]
    pub(super) fn set_row_budgets(&mut self, budgets: &[SumBudget], row: i64, rows: i64) {
        for budget in budgets {
            let (split, left) = (&self.lookahead.required.splits[budget.split], i128::from(rows - row + 1));
            let rest = budget.max_total - i128::from(self.totals[split.sum]);
            let spare = narrow(rest.saturating_sub(budget.min_cost.saturating_mul(left))).max(0);
            let even = narrow((i128::from(spare) + left - 1) / left);
            let extra = match self.division {
                _ if left == 1 => spare,
                Division::Uneven => self.random.int(0..=even.saturating_mul(2).min(spare)),
                Division::OneHuge if row < budget.huge_row => 0,
                Division::OneHuge if row == budget.huge_row => spare,
                _ => even,
            };
            self.values.set(split.budget, narrow((budget.min_cost + i128::from(extra)).min(rest)));
        }
    }
}
