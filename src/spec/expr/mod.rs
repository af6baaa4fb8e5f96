//! Expressions and their exact values. A condition is 1 if it is true, and 0 otherwise.

mod batch;
mod call;
mod edges;
mod index;
pub(super) mod real;

use std::cell::Cell;
use std::ops::RangeInclusive;

pub(super) use call::{Call, Function, Lookups, Selection};
pub(super) use edges::EdgeLookup;

use super::primality::is_prime;

/// The index of a variable, and of its current value.
pub(crate) type Slot = usize;

/// Represents every value that is at least this far from 0, so that `min(1e9, 2^n)` is correct for
/// every `n`. An expression that would depend on the lost digits has no value.
pub(super) const HUGE: i128 = 1 << 125;
/// The maximum number of elements that the evaluation of one expression may visit.
pub(super) const MAX_STEPS: u32 = 200_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Number(i128),
    /// The number of a variable: for a string, its length.
    Name(Slot),
    /// An element of an array, a character of a string or a row of a column, counted from 1.
    Element(Slot, Box<Expr>),
    /// An element or a character in one row of a column: first the row, then the position.
    Cell(Slot, Box<[Expr; 2]>),
    /// The value of an integer that is stored as its digits.
    Long(Slot),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// The index, then its first value, its last value and the term.
    Over(Fold, Slot, Box<[Expr; 3]>),
    /// Anything that only an output spec may use.
    Call(Box<Call>),
}

/// How the terms for all values of an index are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fold {
    All,
    Any,
    Sum,
    Count,
    Min,
    Max,
}

impl Fold {
    pub(super) const NAMED: [(&str, Self); 6] = [
        ("all", Self::All),
        ("any", Self::Any),
        ("sum", Self::Sum),
        ("count", Self::Count),
        ("min", Self::Min),
        ("max", Self::Max),
    ];

    pub(super) fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    pub(super) fn is_condition(self) -> bool {
        matches!(self, Self::All | Self::Any)
    }

    /// The result for no terms. The minimum and the maximum have none.
    fn of_nothing(self) -> Option<i128> {
        (!matches!(self, Self::Min | Self::Max)).then_some(i128::from(self == Self::All))
    }

    /// The result with one more term.
    #[inline(always)]
    fn step(self, so_far: Option<i128>, term: i128) -> Option<i128> {
        let so_far = so_far.unwrap_or(term);
        Some(match self {
            Self::All | Self::Any => i128::from(term != 0),
            Self::Sum => Binary::Add.apply(so_far, term)?,
            Self::Count => so_far + i128::from(term != 0),
            Self::Min => so_far.min(term),
            Self::Max => so_far.max(term),
        })
    }

    /// Whether no later term can change this result.
    #[inline(always)]
    fn is_decided(self, result: Option<i128>) -> bool {
        matches!((self, result), (Self::All, Some(0)) | (Self::Any, Some(1)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Negate,
    Not,
    Abs,
    Sqrt,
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
#[derive(Debug, Default)]
pub(super) struct Values {
    numbers: Vec<Cell<i64>>,
    pub(super) elements: Vec<Vec<i64>>,
    /// The elements of each row so far, for a column of arrays or strings.
    pub(super) rows: Vec<Vec<Vec<i64>>>,
    /// How many times the elements or the rows of each variable were replaced.
    versions: Vec<u64>,
    pub(super) lookups: Lookups,
    steps: Cell<u32>,
    earlier_steps: Cell<u64>,
    /// The address of the innermost expression that had no value in the last evaluation, or 0.
    undefined: Cell<usize>,
}

impl Values {
    pub(super) fn new(slots: usize) -> Self {
        let (elements, rows) = (vec![Vec::new(); slots], vec![Vec::new(); slots]);
        Self {
            numbers: vec![Cell::new(0); slots],
            elements,
            rows,
            versions: vec![0; slots],
            ..Self::default()
        }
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

    pub(super) fn clear_elements(&mut self, slot: Slot) {
        self.elements[slot].clear();
        self.versions[slot] += 1;
    }

    pub(super) fn store_text(&mut self, slot: Slot, text: &[u8]) {
        self.clear_elements(slot);
        self.elements[slot].extend(text.iter().map(|&byte| i64::from(byte)));
    }

    pub(super) fn text(&self, slot: Slot) -> String {
        self.elements[slot].iter().map(|&code| char::from(code as u8)).collect()
    }

    /// The element at a position that counts from 1.
    pub(super) fn element(&self, slot: Slot, position: i128) -> Option<i64> {
        at(&self.elements[slot], position).copied()
    }

    pub(super) fn cell(&self, slot: Slot, row: i128, position: i128) -> Option<i64> {
        at(at(&self.rows[slot], row)?, position).copied()
    }

    /// The value of the digits of a long integer.
    pub(super) fn long(&self, slot: Slot) -> i128 {
        let is_negative = self.elements[slot].first() == Some(&b'-'.into());
        let digits = self.elements[slot].iter().skip(is_negative.into()).take(40);
        let add = |size: i128, &digit| (size.min(HUGE / 8) * 10 + i128::from(digit) - 48).min(HUGE);
        digits.fold(0, add) * if is_negative { -1 } else { 1 }
    }

    /// How many elements the last evaluation visited.
    pub(super) fn steps(&self) -> u32 {
        self.steps.get()
    }

    /// How many elements all evaluations have visited.
    pub(super) fn all_steps(&self) -> u64 {
        self.earlier_steps.get() + u64::from(self.steps.get())
    }

    /// Returns `None` for a division by zero, an index outside its array, or too many steps.
    pub(super) fn value(&self, expr: &Expr) -> Option<i128> {
        self.earlier_steps.set(self.all_steps());
        self.steps.set(0);
        self.undefined.set(0);
        self.evaluate(expr)
    }

    /// The innermost part of `expr` that has no value. Every index keeps the value at which that happened.
    pub(super) fn undefined_part<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        self.value(expr);
        expr.find(&|part| std::ptr::from_ref(part).addr() == self.undefined.get())
    }

    #[inline(always)]
    fn evaluate(&self, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Number(number) => Some(*number),
            Expr::Name(slot) => Some(self.get(*slot).into()),
            _ => self.evaluate_operation(expr),
        }
    }

    fn evaluate_operation(&self, expr: &Expr) -> Option<i128> {
        let value = self.operation(expr);
        if value.is_none() && self.undefined.get() == 0 {
            self.undefined.set(std::ptr::from_ref(expr).addr());
        }
        value
    }

    #[inline(always)]
    fn operation(&self, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Number(number) => Some(*number),
            Expr::Name(slot) => Some(self.get(*slot).into()),
            Expr::Element(slot, index) => self.element(*slot, self.evaluate(index)?).map(i128::from),
            Expr::Cell(slot, at) => {
                self.cell(*slot, self.evaluate(&at[0])?, self.evaluate(&at[1])?).map(i128::from)
            }
            Expr::Long(slot) => Some(self.long(*slot)),
            Expr::Unary(operator, operand) => operator.apply(self.evaluate(operand)?),
            Expr::Binary(operator, operands) => match (operator, self.evaluate(&operands[0])?) {
                (Binary::And, 0) => Some(0),
                (Binary::Or, left) if left != 0 => Some(1),
                (_, left) => operator.apply(left, self.evaluate(&operands[1])?),
            },
            Expr::Over(fold, index, parts) => self.fold(*fold, *index, parts),
            Expr::Call(call) => self.call(call),
        }
    }

    /// Gives an index its next value, unless the evaluation has taken too many steps.
    #[inline(always)]
    fn visit(&self, index: Slot, position: i64) -> Option<()> {
        (self.steps.replace(self.steps.get() + 1) < MAX_STEPS).then(|| self.set(index, position))
    }

    /// Like [`Values::visit`] for several values that end with `last`. If they are too many, it does nothing.
    fn visit_many(&self, index: Slot, last: i64, count: u32) -> bool {
        let steps = self.steps.get() + count;
        if steps > MAX_STEPS {
            return false;
        }
        self.steps.set(steps);
        self.set(index, last);
        true
    }

    fn fold(&self, fold: Fold, index: Slot, [first, last, term]: &[Expr; 3]) -> Option<i128> {
        let (first, last) = (narrow(self.evaluate(first)?), narrow(self.evaluate(last)?));
        let end = last.min(first.saturating_add(batch::FIRST_BATCH - 1));
        let result = self.fold_each(fold, index, term, first..=end, fold.of_nothing())?;
        if end == last || fold.is_decided(result) {
            return result;
        }
        self.fold_in_batches(fold, index, term, end + 1..=last, result)
    }

    /// Adds terms to the `result` so far, until it is decided. The outer `None` means that a term has no value.
    #[inline(always)]
    fn fold_each(
        &self,
        fold: Fold,
        index: Slot,
        term: &Expr,
        positions: RangeInclusive<i64>,
        mut result: Option<i128>,
    ) -> Option<Option<i128>> {
        for position in positions {
            self.visit(index, position)?;
            result = Some(fold.step(result, self.evaluate(term)?)?);
            if fold.is_decided(result) {
                break;
            }
        }
        Some(result)
    }
}

fn at<T>(items: &[T], position: i128) -> Option<&T> {
    items.get(usize::try_from(position - 1).ok()?)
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
            Self::Sqrt => operand.checked_isqrt().filter(|_| operand < HUGE)?,
            Self::Prime => is_prime(i64::try_from(operand).ok()?).into(),
        })
    }
}

impl Binary {
    #[inline(always)]
    pub(super) fn apply(self, left: i128, right: i128) -> Option<i128> {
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

    pub(super) fn minus(self, right: Self) -> Self {
        self.join(Binary::Subtract, right)
    }

    pub(super) fn divided_by(self, divisor: i128) -> Self {
        self.join(Binary::Divide, Self::Number(divisor))
    }

    pub(super) fn equals(self, right: Self) -> Self {
        self.join(Binary::Equal, right)
    }

    pub(super) fn or(self, right: Self) -> Self {
        self.join(Binary::Or, right)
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
            Self::Number(_) | Self::Name(_) | Self::Long(_) => &[],
            Self::Element(_, operand) | Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) | Self::Cell(_, operands) => &operands[..],
            Self::Over(.., parts) => &parts[..],
            Self::Call(call) => &call.operands,
        }
    }

    /// Whether `test` is true for the expression or for any part of it.
    pub(super) fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        self.find(test).is_some()
    }

    fn find(&self, test: &impl Fn(&Self) -> bool) -> Option<&Self> {
        if test(self) { Some(self) } else { self.operands().iter().find_map(|operand| operand.find(test)) }
    }

    /// The variables that it uses, in ascending order, without its own indices.
    pub(super) fn slots(&self) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self.operands().iter().flat_map(Self::slots).collect();
        match self {
            Self::Name(slot) | Self::Element(slot, _) | Self::Cell(slot, _) | Self::Long(slot) => {
                slots.push(*slot)
            }
            Self::Over(_, index, _) => slots.retain(|slot| slot != index),
            Self::Call(call) => call.function.adjust_slots(&mut slots),
            _ => {}
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// The variable whose element it is.
    pub(super) fn indexed(&self) -> Option<Slot> {
        if let Self::Element(slot, _) | Self::Cell(slot, _) = self { Some(*slot) } else { None }
    }

    /// The conditions that are joined by `and`.
    pub(super) fn conjuncts(&self) -> Vec<&Self> {
        self.joined_by(Binary::And)
    }

    pub(super) fn joined_by(&self, operator: Binary) -> Vec<&Self> {
        match self {
            Self::Binary(own, both) if *own == operator => {
                both.iter().flat_map(|it| it.joined_by(operator)).collect()
            }
            _ => vec![self],
        }
    }
}
