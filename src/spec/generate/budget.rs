//! Divides the bounds of a `sum` among the rows of a loop or the elements of an array.

use std::ops::Range;

use super::{Attempt, Failure, Generator};
use crate::spec::expr::{Expr, HUGE, Slot, narrow};
use crate::spec::interval::Interval;
use crate::spec::model::{Block, Sum};

/// How a total is divided among the rows.
#[derive(Clone, Copy)]
pub(super) enum Division {
    Even,
    Uneven,
    OneHuge,
    /// A few random rows get random parts of what is left.
    SomeHuge,
}

/// What one run of a loop, or one array, may add to a sum.
pub(super) struct SumBudget {
    /// An index into the splits of the lookahead.
    split: usize,
    /// The totals that the sum may have after the last row.
    totals: Interval,
    /// The total that it should have, if it has a lower bound that matters.
    target: Option<i128>,
    /// What one row can add.
    cost: Interval,
    huge_row: i64,
}

impl Generator<'_> {
    /// The least and the most that the loop or array with these slots may add to a sum.
    pub(super) fn whole_window(
        &self,
        sum: usize,
        slots: &Range<Slot>,
        is_array: bool,
    ) -> Option<(i128, i128)> {
        let mut splits = self.lookahead.required.splits.iter();
        splits
            .find(|split| (split.sum, &split.slots, split.is_array) == (sum, slots, is_array))
            .map(|split| self.window(&split.whole))
    }

    /// The least and the most that the next term of a sum may be.
    pub(super) fn term_window(&self, sum: usize) -> (i128, i128) {
        self.window(&self.lookahead.required.term_windows[sum])
    }

    fn window(&self, [least, most]: &[Option<Expr>; 2]) -> (i128, i128) {
        let value = |bound: &Option<Expr>, none| {
            bound.as_ref().map_or(none, |bound| self.values.value(bound).unwrap_or(0))
        };
        (value(least, -HUGE), value(most, HUGE))
    }

    /// The budgets of the loop or array that declares these slots.
    pub(super) fn sum_budgets(&mut self, slots: &Range<Slot>, rows: i64, is_array: bool) -> Vec<SumBudget> {
        let splits = self.lookahead.required.splits.iter().enumerate();
        let own = splits.filter(|(_, split)| split.slots == *slots && split.is_array == is_array);
        let budgets = own.map(|(number, split)| {
            let ((least, most), sum) = (self.window(&split.whole), &self.model.sums[split.sum]);
            let (cost, total) = (self.lookahead.cost(split, &self.values), self.totals[split.sum]);
            let possible =
                Interval::new(cost.low.saturating_mul(rows.into()), cost.high.saturating_mul(rows.into()));
            let target =
                (!sum.is_budget()).then(|| self.target(sum, Interval::new(least, most), possible)).flatten();
            SumBudget {
                split: number,
                totals: Interval { low: total + least, high: total + most },
                target: target.map(|target| total + target),
                cost,
                huge_row: self.random.int(1..=rows.max(1)),
            }
        });
        budgets.collect()
    }

    /// Chooses a total, unless values that are chosen freely will probably give an allowed one.
    pub(super) fn target(&mut self, sum: &Sum, allowed: Interval, possible: Interval) -> Option<i128> {
        let (totals, goal) = (
            Some(allowed.intersect(possible)).filter(|totals| !totals.is_empty())?,
            &self.goals.of[sum.trigger],
        );
        let is_easy =
            totals.high == possible.high && totals.low - possible.low <= (possible.high - possible.low) / 8;
        let random = totals.low + i128::from(self.random.int(0..=narrow(totals.high - totals.low)));
        match (self.presets.get("sum"), self.random.index(8)) {
            (Some("min"), _) if sum.least.is_some() => Some(totals.low),
            (Some("max"), _) if sum.limit.is_some() => Some(totals.high),
            _ if goal.has_shape() && is_easy => None,
            (_, 0) => Some(totals.low),
            (_, 1) if sum.limit.is_some() => Some(totals.high),
            _ => (!is_easy).then_some(random),
        }
    }

    /// Sets what one row may add to each sum, so that the later rows can still reach an allowed total.
    /// Unless it `is_retry`, a sum with a target gives the row one exact amount.
    #[inline]
    pub(super) fn set_row_budgets(&mut self, budgets: &[SumBudget], row: i64, rows: i64, is_retry: bool) {
        for budget in budgets {
            let (split, left) = (&self.lookahead.required.splits[budget.split], i128::from(rows - row + 1));
            let (total, cost) = (self.totals[split.sum], budget.cost);
            let rest = budget.totals.high - total;
            if self.model.sums[split.sum].is_budget() {
                let spare = narrow(rest.saturating_sub(cost.low.saturating_mul(left))).max(0);
                let extra = self.share(
                    spare,
                    narrow((i128::from(spare) + left - 1) / left),
                    budget.huge_row - row,
                    left,
                );
                self.values.set(split.budget, narrow((cost.low + i128::from(extra)).min(rest)));
                continue;
            }
            let window = |low: i128, high: i128| {
                let later = |each: i128| each.saturating_mul(left - 1);
                cost.intersect(Interval::new(
                    (low - total).saturating_sub(later(cost.high)),
                    (high - total).saturating_sub(later(cost.low)),
                ))
            };
            let mut amounts = window(budget.totals.low, budget.totals.high);
            if let Some(target) =
                budget.target.filter(|&target| !is_retry && !window(target, target).is_empty())
            {
                let spare = narrow((target - total).saturating_sub(cost.low.saturating_mul(left))).max(0);
                // Rounding at random spreads a small total over all rows.
                let even =
                    narrow((i128::from(spare) + i128::from(self.random.int(0..=narrow(left - 1)))) / left);
                let (amount, exact) = (
                    cost.low + i128::from(self.share(spare, even, budget.huge_row - row, left)),
                    window(target, target),
                );
                amounts = Interval::point(amount.clamp(exact.low, exact.high));
            }
            self.values.set(split.budget, narrow(amounts.high));
            self.values.set(split.budget + 1, narrow(amounts.low));
        }
    }

    /// The part of `spare` for a row that has `left - 1` rows after it. The huge row is `until_huge` rows later.
    fn share(&mut self, spare: i64, even: i64, until_huge: i64, left: i128) -> i64 {
        match self.division {
            _ if left == 1 => spare,
            Division::Uneven => self.random.int(0..=even.saturating_mul(2).min(spare)),
            Division::OneHuge if until_huge > 0 => 0,
            Division::OneHuge if until_huge == 0 => spare,
            Division::SomeHuge if self.random.int(1..=narrow(left)) <= 2 => self.random.int(0..=spare),
            Division::SomeHuge => self.random.int(0..=even.min(3)),
            _ => even,
        }
    }

    /// Checks after a row that the later rows can still reach an allowed total.
    pub(super) fn check_budgets(&self, budgets: &[SumBudget], left: i64) -> Attempt {
        for budget in budgets {
            let sum = self.lookahead.required.splits[budget.split].sum;
            let [least, most] = [budget.cost.low, budget.cost.high]
                .map(|each| self.totals[sum].saturating_add(each.saturating_mul(left.into())));
            if !self.model.sums[sum].is_budget() && (most < budget.totals.low || least > budget.totals.high) {
                return Err(Failure::Stuck(self.model.sums[sum].least_source.clone()));
            }
        }
        Ok(())
    }

    /// Adds the term of a value that was just chosen to its sums.
    #[inline(always)]
    pub(super) fn add_to_sums(&mut self, slot: Slot) -> Attempt {
        for &index in &self.model.variables[slot].sums {
            let (sum, before) = (&self.model.sums[index], self.totals[index]);
            let stuck = || Failure::Stuck(sum.source.clone());
            let term = self.values.value(&sum.term).ok_or_else(stuck)?;
            self.totals[index] = (before + term).clamp(-2 * HUGE, 2 * HUGE);
            let limit = sum
                .limit
                .as_ref()
                .map_or(Some(i128::MAX), |limit| self.values.value(limit))
                .ok_or_else(stuck)?;
            // The first sampler keeps a total within 64 bits.
            let overflows =
                self.presets.is_first_version() && narrow(before).checked_add(narrow(term)).is_none();
            if overflows || (self.totals[index] > limit && !sum.may_fall) {
                return Err(stuck());
            }
        }
        Ok(())
    }

    /// Checks the bounds that depend on all terms of a block.
    #[inline(always)]
    pub(super) fn finish_sums(&self, block: &Block) -> Attempt {
        for (sum, total) in block
            .sums
            .iter()
            .map(|&sum| (&self.model.sums[sum], self.totals[sum]))
            .filter(|(sum, _)| !sum.is_budget())
        {
            let holds = |bound: &Option<Expr>, sign: i128| {
                bound.as_ref().is_none_or(|bound| {
                    self.values.value(bound).is_some_and(|bound| sign * (total - bound) >= 0)
                })
            };
            if !holds(&sum.least, 1) || !holds(&sum.limit, -1) {
                return Err(Failure::Stuck(sum.least_source.clone()));
            }
        }
        Ok(())
    }
}

/// Changes the numbers so that their sum is `total`, within the range. If they are `different`, they stay so.
/// They end up sorted.
pub(super) fn scale_to(
    numbers: &mut [i64],
    total: i128,
    (low, high): (i64, i64),
    different: bool,
) -> Option<()> {
    let is_raised = numbers.iter().map(|&number| i128::from(number)).sum::<i128>() < total;
    let (sign, end) = if is_raised { (-1, i128::from(high)) } else { (1, i128::from(low)) };
    numbers.sort_unstable_by_key(|&number| sign * i128::from(number));
    // Each number keeps the same fraction of its distance from the last value that it could have.
    let last = |rank: usize| end + sign * (rank * usize::from(different)) as i128;
    let distances = Vec::from_iter(
        numbers.iter().enumerate().map(|(rank, &number)| sign * (i128::from(number) - last(rank))),
    );
    let wanted =
        Some(sign * (total - (0..numbers.len()).map(last).sum::<i128>())).filter(|&wanted| wanted >= 0)?;
    let present = distances.iter().sum::<i128>().max(1);
    let scaled: Vec<i128> = distances
        .iter()
        .map(|distance| Some(distance.checked_mul(wanted)? / present))
        .collect::<Option<_>>()?;
    let rounded_up = numbers.len() - (wanted - scaled.iter().sum::<i128>()) as usize;
    for (rank, number) in numbers.iter_mut().enumerate() {
        *number = (last(rank) + sign * (scaled[rank] + i128::from(rank >= rounded_up))) as i64;
    }
    Some(())
}
