//! Interval arithmetic: the possible values of an expression when only the ranges of its names are
//! known. The result may be wider than the true range, but it is never narrower.

use super::expr::{Binary, Expr, Fold, HUGE, Slot, Unary, Values, power};
use super::primality::is_prime;
use crate::random::Random;

/// How many intervals one search may examine.
const SEARCH_STEPS: u32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub(super) low: i128,
    pub(super) high: i128,
}

/// What is known about the names in an expression.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    /// The range of a variable's number.
    pub(super) name: &'a dyn Fn(Slot) -> Interval,
    /// The range of an element, a character or a long integer.
    pub(super) stored: &'a dyn Fn(&Expr, Known) -> Interval,
    /// Whether `gcd` is exact on single values. It is not in the first version of the sampler.
    pub(super) is_exact: bool,
}

impl Known<'_> {
    pub(super) fn range(self, expr: &Expr) -> Interval {
        match expr {
            Expr::Number(number) => Interval::point(*number),
            Expr::Name(slot) => (self.name)(*slot),
            Expr::Element(..) | Expr::Cell(..) | Expr::Long(_) => (self.stored)(expr, self),
            Expr::Unary(operator, operand) => self.range(operand).unary(*operator),
            Expr::Binary(operator, operands) => {
                let (left, right) = (self.range(&operands[0]), self.range(&operands[1]));
                let exact = || operator.apply(left.single()?, right.single()?).map(Interval::point);
                (self.is_exact && *operator == Binary::Gcd)
                    .then(exact)
                    .flatten()
                    .unwrap_or_else(|| left.binary(*operator, right))
            }
            Expr::Call(_) => Interval::ANY,
            Expr::Over(Fold::All | Fold::Any, ..) => Interval::truth(true, true),
            Expr::Over(fold, index, parts) => {
                let (first, last) = (self.range(&parts[0]), self.range(&parts[1]));
                let terms =
                    Interval::new((last.low - first.high + 1).max(0), (last.high - first.low + 1).max(0));
                let indices = Interval::new(first.low, last.high.max(first.low));
                let term = self.with(*index, indices, |known| known.range(&parts[2]));
                match fold {
                    Fold::Sum => terms.binary(Binary::Multiply, term),
                    Fold::Count => terms
                        .binary(Binary::Multiply, Interval::truth(term.may_be_true(), term.may_be_false())),
                    _ => term,
                }
            }
        }
    }

    /// Calls `look` with one more name known.
    pub(super) fn with<T>(self, slot: Slot, range: Interval, look: impl FnOnce(Known) -> T) -> T {
        look(Known { name: &|other| if other == slot { range } else { (self.name)(other) }, ..self })
    }

    /// The value of an element, if its position is certain and `values` contains it.
    pub(super) fn element(self, expr: &Expr, values: &Values) -> Option<Interval> {
        let position = |index: &Expr| self.range(index).single();
        match expr {
            Expr::Element(slot, index) => values.element(*slot, position(index)?).map(Interval::point),
            Expr::Cell(slot, at) => {
                values.cell(*slot, position(&at[0])?, position(&at[1])?).map(Interval::point)
            }
            _ => None,
        }
    }
}

impl Interval {
    pub(super) const ANY: Self = Self { low: -HUGE, high: HUGE };
    pub(super) const INTEGER: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };

    pub(super) fn new(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        Self { low: low.into().clamp(-HUGE, HUGE), high: high.into().clamp(-HUGE, HUGE) }
    }

    pub(super) fn point(value: impl Into<i128> + Copy) -> Self {
        Self::new(value, value)
    }

    pub(super) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(super) fn intersect(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.intersect(other) == other
    }

    pub(super) fn may_be_true(self) -> bool {
        self != Self::point(0)
    }

    pub(super) fn may_be_false(self) -> bool {
        self.low <= 0 && 0 <= self.high
    }

    fn truth(may_be_true: bool, may_be_false: bool) -> Self {
        Self::new(!may_be_false, may_be_true)
    }

    pub(super) fn single(self) -> Option<i128> {
        (self.low == self.high && self.low.abs() < HUGE).then_some(self.low)
    }

    fn max_abs(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let [a, b] = [self.low, self.high].map(|left| (apply(left, other.low), apply(left, other.high)));
        Self::new(a.0.min(a.1).min(b.0).min(b.1), a.0.max(a.1).max(b.0).max(b.1))
    }

    /// The highest or lowest value that is `possible`. Every range that contains it must be `possible` too.
    pub(super) fn extreme(self, highest: bool, possible: &impl Fn(Self) -> bool) -> Option<i128> {
        let end = if highest { self.high } else { self.low };
        if self.is_empty() || possible(Self::point(end)) {
            return (!self.is_empty()).then_some(end);
        }
        let (Ok(part) | Err(part)) = self.search(possible, || highest)?;
        Some(if highest { part.high } else { part.low })
    }

    /// A random value that is `possible`, if the search finds one.
    pub(super) fn random_possible(
        self,
        random: &mut Random,
        possible: &impl Fn(Self) -> bool,
    ) -> Option<i64> {
        Some(self.search(possible, || random.chance(1, 2))?.ok()?.low as i64)
    }

    /// Halves the range until one value remains. The error is the part at which the search gave up.
    fn search(
        self,
        possible: &impl Fn(Self) -> bool,
        mut upper_first: impl FnMut() -> bool,
    ) -> Option<Result<Self, Self>> {
        let mut pending = vec![self];
        for _ in 0..SEARCH_STEPS {
            let part = pending.pop()?;
            if !possible(part) {
                continue;
            } else if part.low == part.high {
                return Some(Ok(part));
            }
            let [lower, upper] = part.halves();
            pending.extend(if upper_first() { [lower, upper] } else { [upper, lower] });
        }
        pending.pop().map(Err)
    }

    pub(super) fn halves(self) -> [Self; 2] {
        let middle = self.low + (self.high - self.low) / 2;
        [Self::new(self.low, middle), Self::new(middle + 1, self.high)]
    }

    fn unary(self, operator: Unary) -> Self {
        match operator {
            Unary::Negate => Self::new(-self.high, -self.low),
            Unary::Not => Self::truth(self.may_be_false(), self.may_be_true()),
            Unary::Abs => Self::new(self.low.max(-self.high).max(0), self.max_abs()),
            Unary::Sqrt if self.high >= HUGE => Self::new(self.low.max(0).isqrt(), HUGE),
            Unary::Sqrt => Self::new(self.low.max(0).isqrt(), self.high.max(0).isqrt()),
            Unary::Prime => match self.single().and_then(|value| i64::try_from(value).ok()) {
                Some(value) => Self::point(is_prime(value)),
                None => Self::truth(self.high >= 2, true),
            },
        }
    }

    pub(super) fn binary(self, operator: Binary, right: Self) -> Self {
        match operator {
            Binary::Or => Self::truth(
                self.may_be_true() || right.may_be_true(),
                self.may_be_false() && right.may_be_false(),
            ),
            Binary::And => Self::truth(
                self.may_be_true() && right.may_be_true(),
                self.may_be_false() || right.may_be_false(),
            ),
            Binary::Equal => {
                Self::truth(!self.intersect(right).is_empty(), self.single().is_none() || self != right)
            }
            Binary::Unequal => self.binary(Binary::Equal, right).unary(Unary::Not),
            Binary::AtMost => Self::truth(self.low <= right.high, self.high > right.low),
            Binary::Less => Self::truth(self.low < right.high, self.high >= right.low),
            Binary::Greater => right.binary(Binary::Less, self),
            Binary::AtLeast => right.binary(Binary::AtMost, self),
            Binary::Add => Self::new(self.low + right.low, self.high + right.high),
            Binary::Subtract => Self::new(self.low - right.high, self.high - right.low),
            Binary::Multiply => self.corners(right, i128::saturating_mul),
            Binary::Min => self.corners(right, i128::min),
            Binary::Max => self.corners(right, i128::max),
            Binary::Divide if right.may_be_false() => Self::new(-self.max_abs(), self.max_abs()),
            Binary::Divide => self.corners(right, |a, b| a / b),
            Binary::Remainder => match (self.single(), right.single()) {
                (Some(a), Some(b)) if b != 0 => Self::point(a % b),
                _ => {
                    let limit = (right.max_abs() - 1).max(0);
                    Self::new(self.low.clamp(-limit, 0), self.high.clamp(0, limit))
                }
            },
            Binary::Power if right.high < 0 => Self::ANY,
            Binary::Power if self.low >= 0 => self.corners(Self::new(right.low.max(0), right.high), power),
            Binary::Power => match (self.single(), right.single()) {
                (Some(base), Some(exponent)) => Self::point(power(base, exponent)),
                _ => {
                    let limit = power(self.max_abs(), right.high);
                    Self::new(-limit, limit)
                }
            },
            Binary::Gcd => Self::new(0, self.max_abs().max(right.max_abs())),
        }
    }
}
