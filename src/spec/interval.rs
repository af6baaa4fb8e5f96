//! Interval arithmetic: the possible values of an expression when only the ranges of its names are
//! known. The result may be wider than the true range, but it is never narrower.

use super::expr::{Binary, Expr, HUGE, Slot, Unary, power};
use super::primality::is_prime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub(super) low: i128,
    pub(super) high: i128,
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

    pub(super) fn may_be_true(self) -> bool {
        self != Self::point(0)
    }

    pub(super) fn may_be_false(self) -> bool {
        self.low <= 0 && 0 <= self.high
    }

    fn truth(may_be_true: bool, may_be_false: bool) -> Self {
        Self::new(!may_be_false, may_be_true)
    }

    fn single(self) -> Option<i128> {
        (self.low == self.high && self.low.abs() < HUGE).then_some(self.low)
    }

    fn max_abs(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let [a, b] = [self.low, self.high].map(|left| (apply(left, other.low), apply(left, other.high)));
        Self::new(a.0.min(a.1).min(b.0).min(b.1), a.0.max(a.1).max(b.0).max(b.1))
    }

    /// `name` gives the range of a variable's number, and `element` gives the range of its elements.
    pub(super) fn of(expr: &Expr, name: &impl Fn(Slot) -> Self, element: &impl Fn(Slot) -> Self) -> Self {
        let of = |expr| Self::of(expr, name, element);
        match expr {
            Expr::Number(number) => Self::point(*number),
            Expr::Name(slot) => name(*slot),
            Expr::Element(slot, _) => element(*slot),
            Expr::Unary(operator, operand) => of(operand).unary(*operator),
            Expr::Binary(operator, operands) => of(&operands[0]).binary(*operator, of(&operands[1])),
            Expr::All(..) => Self::truth(true, true),
        }
    }

    fn unary(self, operator: Unary) -> Self {
        match operator {
            Unary::Negate => Self::new(-self.high, -self.low),
            Unary::Not => Self::truth(self.may_be_false(), self.may_be_true()),
            Unary::Abs => Self::new(self.low.max(-self.high).max(0), self.max_abs()),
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
