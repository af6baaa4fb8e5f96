//! Evaluates the terms of a long fold in batches.
//!
//! A term such as `place[u[i]]` spends its time waiting for memory. In a batch, the processor fetches many elements
//! at once. A batch gives up on anything unusual, and its terms are then evaluated one by one.

use std::ops::RangeInclusive;

use super::{Binary, Expr, Fold, Function, Slot, Values};

/// A fold evaluates this many terms one by one first. It is also the size of the first batch.
pub(super) const FIRST_BATCH: i64 = 32;
/// The batches double up to this size, so that a fold that is decided early wastes little.
const MAX_BATCH: usize = 256;

impl Values {
    /// Continues a fold that has this `result` so far.
    #[inline(never)]
    pub(super) fn fold_in_batches(
        &self,
        fold: Fold,
        index: Slot,
        term: &Expr,
        positions: RangeInclusive<i64>,
        mut result: Option<i128>,
    ) -> Option<i128> {
        let ((mut first, last), mut size) = (positions.into_inner(), FIRST_BATCH as usize);
        let mut buffer = [0; MAX_BATCH];
        loop {
            let end = first.saturating_add(size as i64 - 1).min(last);
            let terms = &mut buffer[..=(end - first) as usize];
            let whole = self.batch(term, index, first, terms).and_then(|()| fold.step_over(result?, terms));
            result = match whole {
                Some(next) if self.visit_many(index, end, terms.len() as u32) => Some(next),
                _ => self.fold_each(fold, index, term, first..=end, result)?,
            };
            if end == last || fold.is_decided(result) {
                return result;
            }
            (first, size) = (end + 1, MAX_BATCH.min(2 * size));
        }
    }

    /// Fills `out` with the values for the index `first` and the following ones, if all of them fit in 64 bits.
    fn batch(&self, expr: &Expr, index: Slot, first: i64, out: &mut [i64]) -> Option<()> {
        let both = |operands: &[Expr], left: &mut [i64]| {
            let mut right = [0; MAX_BATCH];
            self.batch(&operands[0], index, first, left)?;
            self.batch(&operands[1], index, first, &mut right[..left.len()]).map(|()| right)
        };
        match expr {
            Expr::Number(number) => out.fill(i64::try_from(*number).ok()?),
            Expr::Name(slot) if *slot == index => {
                out.iter_mut().zip(0..).for_each(|(it, at)| *it = first + at)
            }
            Expr::Name(slot) => out.fill(self.get(*slot)),
            Expr::Element(slot, position) => {
                self.batch(position, index, first, out)?;
                let elements = &self.elements[*slot][..];
                for it in out {
                    *it = *elements.get(usize::try_from(it.wrapping_sub(1) as u64).ok()?)?;
                }
            }
            Expr::Unary(operator, operand) => {
                self.batch(operand, index, first, out)?;
                for it in out {
                    *it = operator.apply((*it).into())?.try_into().ok()?;
                }
            }
            Expr::Binary(operator, operands) => {
                let right = both(&operands[..], out)?;
                operator.apply_each(out, &right)?;
            }
            Expr::Call(call) if let Function::Edge(edge) = &call.function => {
                let ends = both(&call.operands, out)?;
                self.edges(edge, out, &ends)?;
            }
            _ => return None,
        }
        Some(())
    }
}

impl Fold {
    /// The result with these terms. It is `None` if one of them decides the fold, or if the result is huge.
    fn step_over(self, so_far: i128, terms: &[i64]) -> Option<i128> {
        let (terms, is_true) = (terms.iter().map(|&term| i128::from(term)), |term: &i128| *term != 0);
        match self {
            Self::All => (terms.filter(|term| !is_true(term)).count() == 0).then_some(so_far),
            Self::Any => (terms.filter(is_true).count() == 0).then_some(so_far),
            Self::Sum => (so_far.abs() < 1 << 120).then(|| so_far + terms.sum::<i128>()),
            Self::Count => Some(so_far + terms.filter(is_true).count() as i128),
            Self::Min => terms.chain([so_far]).min(),
            Self::Max => terms.chain([so_far]).max(),
        }
    }
}

impl Binary {
    /// Replaces each left operand by its result.
    fn apply_each(self, left: &mut [i64], right: &[i64]) -> Option<()> {
        // Each common operator gets a loop of its own, without a choice inside it.
        macro_rules! loops {
            ($($operator:pat),*) => {
                match self {
                    $($operator => for (left, &right) in left.iter_mut().zip(right) {
                        *left = self.apply((*left).into(), right.into())?.try_into().ok()?;
                    })*
                }
            };
        }
        loops!(Self::Add, Self::Subtract, Self::Equal, Self::Unequal, Self::Less, Self::AtMost, _);
        Some(())
    }
}
