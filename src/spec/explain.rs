//! Describes the values behind a broken rule of an output spec, as in `path[4]=7, path[5]=2`.

use super::expr::{Binary, Expr, Fold, Function, HUGE, Slot, Unary, Values, real};
use super::model::output::Type;
use super::model::{Kind, Model};
use super::notation::plain;
use crate::text::quoted;

const MAX_VALUES: usize = 8;
/// A longer expression is named only by its first word.
const MAX_NAME: usize = 60;

/// The values that make a condition false, followed by `: `. It is empty if there are none.
pub(super) fn relevant_values(model: &Model, values: &Values, condition: &Expr) -> String {
    let mut explainer = Explainer { model, values, found: Vec::new() };
    explainer.collect(explainer.deciding_part(condition), false, &[]);
    if explainer.found.is_empty() { String::new() } else { explainer.found.join(", ") + ": " }
}

/// An expression as a message names it, with the values of its indices.
pub(super) fn name_of(model: &Model, values: &Values, expr: &Expr) -> String {
    let argument = |at: usize| values.value(&expr.operands()[at]).map_or("?".to_owned(), |it| it.to_string());
    let indexed = |slot: &Slot| {
        let indices = (0..expr.operands().len()).map(|at| format!("[{}]", argument(at)));
        model.variables[*slot].name.clone() + &String::from_iter(indices)
    };
    match expr {
        Expr::Element(slot, _) | Expr::Cell(slot, _) => return indexed(slot),
        Expr::Call(call) => match &call.function {
            Function::Text(slot) => return indexed(slot),
            Function::Length(slot) => return format!("len({})", indexed(slot)),
            Function::Ratio | Function::Word(_) if is_stored(&call.operands[0]) => {
                return name_of(model, values, &call.operands[0]);
            }
            Function::Edge(edge) => {
                let column = edge.column.map(|slot| format!(".{}", model.variables[slot].name));
                return format!("edge({}, {}){}", argument(0), argument(1), column.unwrap_or_default());
            }
            _ => {}
        },
        _ => {}
    }
    match (short_fold(model, values, expr).unwrap_or_else(|| plain(model, expr)), fold_of(expr)) {
        (long, Some((fold, ..))) if long.len() > MAX_NAME => format!("{}(…)", fold.name()),
        (long, None) if long.len() > MAX_NAME => format!("{}…", &long[..long.floor_char_boundary(MAX_NAME)]),
        (short, _) => short,
    }
}

/// A fold that was written without an index, such as `sum(a)` or `count(a, x)`.
fn short_fold(model: &Model, values: &Values, expr: &Expr) -> Option<String> {
    let (fold, index, term) = fold_of(expr)?;
    // Such an index has the place of the array's name in the text.
    let array = model
        .quote(&model.variables[index].source)
        .split(|it: char| !it.is_alphanumeric() && it != '_')
        .next()?;
    match term {
        _ if array == model.variables[index].name => None,
        Expr::Binary(Binary::Equal, sides) => Some(format!(
            "count({array}, {})",
            show_value(model, values, &sides[0], values.value(&sides[1])?)
        )),
        _ => Some(format!("{}({array})", fold.name())),
    }
}

/// A value that this expression has, or had.
pub(super) fn show_value(model: &Model, values: &Values, expr: &Expr, value: i128) -> String {
    match (model.type_of(expr), expr.indexed().map(|slot| &model.variables[slot])) {
        (Type::Real, _) => real::show(value),
        (Type::Text, _) => quoted(&values.lookups.text(value)),
        (_, Some(variable)) if variable.is_text() => format!("'{}'", char::from(value as u8)),
        _ if let Some(slot) =
            expr.indexed().or(if let Expr::Name(slot) = expr { Some(*slot) } else { None })
            && matches!(model.variables[slot].kind, Kind::Word(_)) =>
        {
            quoted(model.variables[slot].show(value as i64).as_bytes())
        }
        _ if value.abs() >= HUGE => "more than 37 digits".to_owned(),
        _ => value.to_string(),
    }
}

/// Why an operation has no value although its operands have. It is `None` if a limit of Cairn is the reason.
pub(super) fn why_undefined(model: &Model, values: &Values, operation: &Expr) -> Option<String> {
    let operand = |at: usize| values.value(&operation.operands()[at]);
    let function = if let Expr::Call(call) = operation { Some(&call.function) } else { None };
    let reason = match (operation, function) {
        (Expr::Element(..) | Expr::Cell(..), _) | (_, Some(Function::Text(_) | Function::Length(_))) => {
            format!("there is no {}", name_of(model, values, operation))
        }
        (_, Some(Function::Edge(_))) => format!("there is no edge from {} to {}", operand(0)?, operand(1)?),
        (Expr::Binary(Binary::Divide | Binary::Remainder, _), _)
        | (_, Some(Function::Real(Binary::Divide)))
            if operand(1)? == 0 =>
        {
            "a divisor is 0".to_owned()
        }
        (Expr::Binary(Binary::Power, _), _) | (_, Some(Function::Real(Binary::Power))) if operand(1)? < 0 => {
            "an exponent is negative".to_owned()
        }
        (Expr::Unary(Unary::Sqrt, _), _) | (_, Some(Function::RealRoot)) if operand(0)? < 0 => {
            "`sqrt` gets a negative number".to_owned()
        }
        _ if let Some((fold @ (Fold::Min | Fold::Max), ..)) = fold_of(operation) => {
            return Some(format!("`{}` has no terms", fold.name()));
        }
        _ => return None,
    };
    let mut explainer = Explainer { model, values, found: Vec::new() };
    operation.operands().iter().for_each(|operand| explainer.collect(operand, true, &[]));
    Some(if explainer.found.is_empty() {
        reason
    } else {
        format!("{}: {reason}", explainer.found.join(", "))
    })
}

fn is_stored(expr: &Expr) -> bool {
    match expr {
        Expr::Name(_) | Expr::Long(_) | Expr::Element(..) | Expr::Cell(..) => true,
        Expr::Call(call) => match &call.function {
            Function::Text(_) | Function::Length(_) => true,
            Function::Edge(edge) => edge.column.is_some(),
            Function::Ratio | Function::Word(_) => is_stored(&call.operands[0]),
            _ => false,
        },
        _ => false,
    }
}

/// The kind, the index and the term of a fold.
fn fold_of(expr: &Expr) -> Option<(Fold, Slot, &Expr)> {
    match expr {
        Expr::Over(fold, index, parts) => Some((*fold, *index, &parts[2])),
        Expr::Call(call) if let Function::Select(selection) = &call.function => {
            Some((selection.fold, selection.index, &call.operands[3]))
        }
        _ => None,
    }
}

struct Explainer<'a> {
    model: &'a Model,
    values: &'a Values,
    found: Vec<String>,
}

impl Explainer<'_> {
    /// The smallest part that decides the value of a condition. The indices around it get the deciding values.
    fn deciding_part<'e>(&self, condition: &'e Expr) -> &'e Expr {
        let is_true = |part: &Expr| self.values.value(part).is_some_and(|value| value != 0);
        let inner = match (condition, is_true(condition), fold_of(condition)) {
            (Expr::Binary(Binary::And, both), false, _) => &both[usize::from(is_true(&both[0]))],
            (Expr::Unary(Unary::Not, inner), ..) => inner,
            (_, false, Some((Fold::All, _, term))) | (_, true, Some((Fold::Any, _, term))) => term,
            (Expr::Call(call), ..) if call.function == Function::If => {
                &call.operands[if is_true(&call.operands[0]) { 1 } else { 2 }]
            }
            _ => return condition,
        };
        self.deciding_part(inner)
    }

    /// Adds the values in an expression, except those that depend on one of the `open` indices. A counter
    /// inside an index is omitted, because the name of the element shows it.
    fn collect(&mut self, expr: &Expr, is_index: bool, open: &[Slot]) {
        let fold = fold_of(expr);
        let inner = Vec::from_iter(open.iter().copied().chain(fold.map(|fold| fold.1)));
        let is_wrapper =
            matches!(expr, Expr::Call(call) if matches!(call.function, Function::Ratio | Function::Word(_)));
        let has_indices = is_stored(expr)
            && !matches!(expr, Expr::Call(call) if matches!(call.function, Function::Edge(_)));
        let operands = match (expr.operands(), fold) {
            ([stored, ..], _) if is_wrapper && is_stored(stored) => stored.operands(),
            // The bounds of an index say little.
            (parts, Some(_)) => &parts[2..],
            (operands, None) => operands,
        };
        operands.iter().for_each(|operand| self.collect(operand, is_index || has_indices, &inner));
        let is_counter =
            matches!(expr, Expr::Name(slot) if self.model.variables[*slot].kind == Kind::Counter);
        let is_shown =
            is_stored(expr) && !(is_counter && is_index) || fold.is_some_and(|fold| !fold.0.is_condition());
        if is_shown
            && self.found.len() < MAX_VALUES
            && !expr.slots().iter().any(|slot| open.contains(slot))
            && let Some(value) = self.values.value(expr)
            && let text = format!(
                "{}={}",
                name_of(self.model, self.values, expr),
                show_value(self.model, self.values, expr, value)
            )
            && !self.found.contains(&text)
        {
            self.found.push(text);
        }
    }
}
