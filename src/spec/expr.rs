//! Expressions and their exact values. A condition is 1 if it is true, and 0 otherwise.

use std::cell::Cell;

use super::primality::is_prime;

/// The index of a variable, and of its current value.
pub(crate) type Slot = usize;

/// Represents every value that is at least this far from 0, so that `min(1e9, 2^n)` is correct for
/// every `n`. An expression that would depend on the lost digits has no value.
pub(super) const HUGE: i128 = 1 << 125;
/// The maximum number of elements that all the `all` conditions of one assert may visit.
pub(super) const MAX_STEPS: u32 = 200_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Number(i128),
    /// The number of a variable: for a string, its length.
    Name(Slot),
    /// An element of an array or a character of a string, counted from 1.
    Element(Slot, Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// The index, then its first value, its last value and the condition.
    All(Slot, Box<[Expr; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Negate,
    Not,
    Abs,
    Prime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
}

/// An operator, its precedence, and how it is written in a spec, in TeX and in the C++ validator.
pub(super) type Spelling = (Binary, u8, &'static str, &'static str, &'static str);

/// The precedences of the comparisons and of the functions.
pub(super) const COMPARISON: u8 = 3;
pub(super) const FUNCTION: u8 = 8;

/// The parser tries the operators in this order, so `<=` must come before `<`.
pub(super) const OPERATORS: [Spelling; 17] = [
    (Binary::Or, 1, "or", "\\lor", "||"),
    (Binary::And, 2, "and", "\\land", "&&"),
    (Binary::Equal, COMPARISON, "==", "=", "=="),
    (Binary::Unequal, COMPARISON, "!=", "\\ne", "!="),
    (Binary::AtMost, COMPARISON, "<=", "\\le", "<="),
    (Binary::AtLeast, COMPARISON, ">=", "\\ge", ">="),
    (Binary::Less, COMPARISON, "<", "<", "<"),
    (Binary::Greater, COMPARISON, ">", ">", ">"),
    (Binary::Add, 4, "+", "+", "add"),
    (Binary::Subtract, 4, "-", "-", "subtract"),
    (Binary::Multiply, 5, "*", "\\cdot", "multiply"),
    (Binary::Divide, 5, "/", "/", "divide"),
    (Binary::Remainder, 5, "%", "\\bmod", "modulo"),
    (Binary::Power, 7, "^", "^", "power"),
    (Binary::Min, FUNCTION, "min", "\\min", "minimum"),
    (Binary::Max, FUNCTION, "max", "\\max", "maximum"),
    (Binary::Gcd, FUNCTION, "gcd", "\\gcd", "divisor"),
];

/// The values that were read so far. Only what expressions need is stored.
#[derive(Debug)]
pub(super) struct Values {
    numbers: Vec<Cell<i64>>,
    pub(super) elements: Vec<Vec<i64>>,
    steps: Cell<u32>,
}

impl Values {
    pub(super) fn new(slots: usize) -> Self {
        Self { numbers: vec![Cell::new(0); slots], elements: vec![Vec::new(); slots], steps: Cell::new(0) }
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: Slot) -> i64 {
        self.numbers[slot].get()
    }

    #[inline(always)]
    pub(super) fn set(&self, slot: Slot, number: i64) {
        self.numbers[slot].set(number);
    }

    /// The value, clamped to the range of 64 bits.
    #[inline(always)]
    pub(super) fn bound(&self, expr: &Expr) -> Option<i64> {
        match expr {
            Expr::Number(number) => Some(narrow(*number)),
            Expr::Name(slot) => Some(self.get(*slot)),
            _ => self.value(expr).map(narrow),
        }
    }

    /// Sets the index of an array or loop, if it has one.
    #[inline(always)]
    pub(super) fn set_index(&self, index: Option<Slot>, position: i64) {
        index.into_iter().for_each(|index| self.set(index, position));
    }

    pub(super) fn store_text(&mut self, slot: Slot, text: &[u8]) {
        self.elements[slot] = text.iter().map(|&byte| byte.into()).collect();
    }

    /// Returns `None` for a division by zero, an index outside its array, or too many steps.
    pub(super) fn value(&self, expr: &Expr) -> Option<i128> {
        self.steps.set(0);
        self.evaluate(expr)
    }

    fn evaluate(&self, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Number(number) => Some(*number),
            Expr::Name(slot) => Some(self.get(*slot).into()),
            Expr::Element(slot, index) => {
                let index = usize::try_from(self.evaluate(index)? - 1).ok()?;
                self.elements[*slot].get(index).map(|&element| element.into())
            }
            Expr::Unary(operator, operand) => operator.apply(self.evaluate(operand)?),
            Expr::Binary(operator, operands) => match (operator, self.evaluate(&operands[0])?) {
                (Binary::And, 0) => Some(0),
                (Binary::Or, left) if left != 0 => Some(1),
                (_, left) => operator.apply(left, self.evaluate(&operands[1])?),
            },
            Expr::All(index, parts) => {
                for at in narrow(self.evaluate(&parts[0])?)..=narrow(self.evaluate(&parts[1])?) {
                    if self.steps.replace(self.steps.get() + 1) >= MAX_STEPS {
                        return None;
                    }
                    self.set(*index, at);
                    if self.evaluate(&parts[2])? == 0 {
                        return Some(0);
                    }
                }
                Some(1)
            }
        }
    }
}

#[inline(always)]
pub(super) fn narrow(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

pub(super) fn power(base: i128, exponent: i128) -> i128 {
    // If the exponent exceeds 128, only its parity matters.
    base.saturating_pow(exponent.min(128 + exponent % 2) as u32).clamp(-HUGE, HUGE)
}

impl Unary {
    fn apply(self, operand: i128) -> Option<i128> {
        Some(match self {
            Self::Negate => -operand,
            Self::Not => (operand == 0).into(),
            Self::Abs => operand.abs(),
            Self::Prime => is_prime(i64::try_from(operand).ok()?).into(),
        })
    }
}

impl Binary {
    fn apply(self, left: i128, right: i128) -> Option<i128> {
        let (huge_left, huge_right) = (left.abs() >= HUGE, right.abs() >= HUGE);
        let value = match self {
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Multiply => left.saturating_mul(right),
            Self::Or => (left != 0 || right != 0).into(),
            Self::And => (left != 0 && right != 0).into(),
            _ if huge_left && huge_right => return None,
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::Add | Self::Subtract if huge_left => left,
            Self::Add if huge_right => right,
            Self::Subtract if huge_right => -right,
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Power if right >= 0 && !huge_right => power(left, right),
            Self::Power => return None,
            _ if huge_left => return None,
            Self::Divide => left.checked_div(right)?,
            Self::Remainder => left.checked_rem(right)?,
            Self::Gcd if huge_right => return None,
            Self::Gcd => {
                let (mut left, mut right) = (left.abs(), right.abs());
                while right != 0 {
                    (left, right) = (right, left % right);
                }
                left
            }
        };
        Some(value.clamp(-HUGE, HUGE))
    }

    pub(super) fn spelling(self) -> &'static Spelling {
        OPERATORS.iter().find(|spelling| spelling.0 == self).expect("every operator is in the table")
    }

    pub(super) fn is_condition(self) -> bool {
        self.spelling().1 <= COMPARISON
    }
}

impl Expr {
    /// Joins two expressions, and evaluates the result if it is constant.
    pub(super) fn join(self, operator: Binary, right: Self) -> Self {
        match (&self, operator, &right) {
            (Self::Number(a), _, Self::Number(b)) if let Some(value) = operator.apply(*a, *b) => {
                Self::Number(value)
            }
            (_, Binary::Add | Binary::Subtract, Self::Number(0)) => self,
            (_, Binary::Multiply, Self::Number(1)) => self,
            (Self::Number(0), Binary::Add, _) | (Self::Number(1), Binary::Multiply, _) => right,
            _ => Self::Binary(operator, Box::new([self, right])),
        }
    }

    pub(super) fn unary(self, operator: Unary) -> Self {
        match self.constant().and_then(|operand| operator.apply(operand)) {
            Some(value) => Self::Number(value),
            None => Self::Unary(operator, Box::new(self)),
        }
    }

    pub(super) fn plus(self, amount: i128) -> Self {
        self.join(if amount < 0 { Binary::Subtract } else { Binary::Add }, Self::Number(amount.abs()))
    }

    pub(super) fn times(self, right: Self) -> Self {
        self.join(Binary::Multiply, right)
    }

    pub(super) fn at_most(self, right: Self) -> Self {
        self.join(Binary::AtMost, right)
    }

    pub(super) fn constant(&self) -> Option<i128> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Splits the expression into a base and a constant that is added to it.
    pub(super) fn split_offset(&self) -> (Option<&Self>, i128) {
        match self {
            Self::Number(number) => (None, *number),
            Self::Binary(operator @ (Binary::Add | Binary::Subtract), operands)
                if let Some(amount) = operands[1].constant() =>
            {
                let (base, offset) = operands[0].split_offset();
                (base, offset.saturating_add(if *operator == Binary::Add { amount } else { -amount }))
            }
            _ => (Some(self), 0),
        }
    }

    pub(super) fn operands(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Name(_) => &[],
            Self::Element(_, operand) | Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => &operands[..],
            Self::All(_, parts) => &parts[..],
        }
    }

    /// The variables that it uses, in ascending order, without the indices of its own `all` conditions.
    pub(super) fn slots(&self) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self.operands().iter().flat_map(Self::slots).collect();
        match self {
            Self::Name(slot) | Self::Element(slot, _) => slots.push(*slot),
            Self::All(index, _) => slots.retain(|slot| slot != index),
            _ => {}
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}
