//! What an output spec has in addition to an input spec: its steps, and the types of its expressions.

use std::ops::Range;

use super::{Kind, Model};
use crate::spec::expr::{Binary, Expr, Fold, Function, Slot, Unary};

#[derive(Debug, Default)]
pub(in crate::spec) struct OutputTraits {
    pub(in crate::spec) ignores_case: bool,
    /// The relation and the position in the text of each [`Claim`].
    pub(in crate::spec) claims: Vec<(Relation, Range<usize>)>,
    /// The number of its [selections](crate::spec::expr::Selection).
    pub(in crate::spec) searches: usize,
}

#[derive(Debug)]
pub(in crate::spec) struct Step {
    pub(in crate::spec) action: Action,
    pub(in crate::spec) source: Range<usize>,
}

#[derive(Debug)]
pub(in crate::spec) enum Action {
    /// A condition, and the author's message for when it is false.
    Assert(Expr, Option<String>),
    Let(Slot, Expr),
    Rearrange(Slot, Rearrangement),
    /// `previous(…)`: for each position, the last earlier one that has the same values of these expressions.
    Previous(Slot, Vec<Expr>),
    Either(Either),
    Compare(Claim),
}

/// `components(…)` or `swaps(…)`: an array that starts as 1, 2, 3, … and is changed by pairs of positions.
#[derive(Debug)]
pub(in crate::spec) struct Rearrangement {
    pub(in crate::spec) is_swaps: bool,
    pub(in crate::spec) index: Slot,
    /// The first and the last value of the index, and the condition after `where`.
    pub(in crate::spec) span: [Expr; 3],
    /// Each is an element of the array as it starts. So it is its own position, if that exists.
    pub(in crate::spec) pair: [Expr; 2],
}

/// It reads the words if they come next. Otherwise it sets a variable to 1, which enables the block after it.
#[derive(Debug)]
pub(in crate::spec) struct Either {
    pub(in crate::spec) words: Vec<String>,
    pub(in crate::spec) has_solution: Slot,
    /// Whether an empty line is a solution.
    pub(in crate::spec) may_be_empty: bool,
    pub(in crate::spec) claim: Claim,
}

/// A value that is compared with the jury's.
#[derive(Debug)]
pub(in crate::spec) struct Claim {
    /// An index into [`OutputTraits::claims`].
    pub(in crate::spec) number: usize,
    pub(in crate::spec) value: Expr,
    /// The absolute or relative error. It is set exactly if the value is a real.
    pub(in crate::spec) tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spec) enum Relation {
    Same,
    Minimize,
    Maximize,
    /// The value is 1 for a solution, which is better than the word of an `either`.
    Solved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spec) enum Type {
    Integer,
    Real,
    Text,
}

impl OutputTraits {
    /// Whether `edge(a, b).w` is the largest value among several edges, and not the smallest.
    pub(in crate::spec) fn prefers_largest(&self) -> bool {
        let mut objectives =
            self.claims.iter().filter(|claim| matches!(claim.0, Relation::Minimize | Relation::Maximize));
        objectives.next().is_some_and(|first| first.0 == Relation::Maximize)
    }
}

impl Model {
    pub(in crate::spec) fn type_of(&self, expr: &Expr) -> Type {
        let like_operand = |at: usize| self.type_of(&expr.operands()[at]);
        match expr {
            Expr::Name(slot) | Expr::Element(slot, _) | Expr::Cell(slot, _)
                if self.variables[*slot].kind == Kind::Float =>
            {
                Type::Real
            }
            Expr::Unary(Unary::Negate | Unary::Abs, _) | Expr::Binary(Binary::Min | Binary::Max, _) => {
                like_operand(0)
            }
            Expr::Over(Fold::Min | Fold::Max, ..) => like_operand(2),
            Expr::Call(call) => match &call.function {
                Function::If => like_operand(1),
                Function::Ratio | Function::Real(_) | Function::RealRoot => Type::Real,
                Function::Select(selection) if selection.is_real => Type::Real,
                Function::Text(_) | Function::Word(_) => Type::Text,
                _ => Type::Integer,
            },
            _ => Type::Integer,
        }
    }

    /// Whether the author of an output can influence the value.
    pub(in crate::spec) fn is_chosen(&self, expr: &Expr) -> bool {
        expr.slots().iter().any(|&slot| self.variables[slot].is_chosen)
    }

    /// Whether the author of an output is to blame if this operation has no value. That is so if they chose
    /// the index, the length or the divisor. Otherwise the spec has a mistake.
    pub(in crate::spec) fn blames_output(&self, operation: &Expr) -> bool {
        let has_chosen_size = |slot: Slot| {
            let variable = &self.variables[slot];
            let is_free_text = variable.is_chosen && variable.is_text() && variable.low != variable.high;
            let sizes = [
                variable.length.as_ref(),
                variable.row_count.as_ref(),
                variable.is_text().then_some(&variable.high),
            ];
            is_free_text || sizes.into_iter().flatten().any(|size| self.is_chosen(size))
        };
        let has_chosen_operand = || operation.operands().iter().any(|operand| self.is_chosen(operand));
        match operation {
            Expr::Element(slot, _) | Expr::Cell(slot, _) => has_chosen_operand() || has_chosen_size(*slot),
            Expr::Binary(Binary::Divide | Binary::Remainder | Binary::Power, sides) => {
                self.is_chosen(&sides[1])
            }
            Expr::Unary(Unary::Sqrt, _) => has_chosen_operand(),
            Expr::Over(Fold::Min | Fold::Max, _, parts) => {
                parts[..2].iter().any(|bound| self.is_chosen(bound))
            }
            Expr::Call(call) => match &call.function {
                Function::Text(slot) | Function::Length(slot) => {
                    has_chosen_operand() || has_chosen_size(*slot)
                }
                Function::Select(selection) => {
                    matches!(selection.fold, Fold::Min | Fold::Max)
                        && call.operands[..3].iter().any(|part| self.is_chosen(part))
                }
                Function::Real(Binary::Divide | Binary::Power) => self.is_chosen(&call.operands[1]),
                Function::RealRoot | Function::Edge(_) => has_chosen_operand(),
                _ => false,
            },
            _ => false,
        }
    }
}
