//! Prints expressions for people to read, in the notation of the spec or as TeX.

use super::expr::{Binary, COMPARISON, Expr, FUNCTION, Slot, Unary};
use super::model::Model;

pub(super) fn plain(model: &Model, expr: &Expr) -> String {
    Notation { model, tex: false }.show(expr, 0)
}

pub(super) fn tex(model: &Model, expr: &Expr) -> String {
    Notation { model, tex: true }.show(expr, 0)
}

pub(super) fn tex_name(name: &str) -> String {
    if name.len() == 1 && name != "_" {
        name.to_owned()
    } else {
        format!("\\mathit{{{}}}", name.replace('_', "\\_"))
    }
}

/// A number as a problem statement would show it, and the precedence of that form.
fn tex_number(size: u128) -> (String, u8) {
    let digits = size.to_string();
    let leading = digits.trim_end_matches('0');
    match (leading, digits.len() - leading.len()) {
        ("1", zeros @ 4..) => (format!("10^{{{zeros}}}"), 7),
        (_, zeros @ 4..) if leading.len() == 1 => (format!("{leading} \\cdot 10^{{{zeros}}}"), 5),
        _ if size >= 1 << 20 && size.is_power_of_two() => (format!("2^{{{}}}", size.ilog2()), 7),
        _ if size >= 1 << 20 && (size + 1).is_power_of_two() => {
            (format!("2^{{{}}} - 1", size.ilog2() + 1), 4)
        }
        _ => (digits, 8),
    }
}

struct Notation<'m> {
    model: &'m Model,
    tex: bool,
}

impl Notation<'_> {
    fn either<'s>(&self, plain: &'s str, tex: &'s str) -> &'s str {
        if self.tex { tex } else { plain }
    }

    fn name(&self, slot: Slot) -> String {
        let name = &self.model.variables[slot].name;
        if self.tex { tex_name(name) } else { name.clone() }
    }

    /// Adds parentheses if the precedence of the expression is lower than `context`.
    fn show(&self, expr: &Expr, context: u8) -> String {
        let (text, precedence) = match expr {
            Expr::Number(number @ ..0) => (format!("-{}", self.show(&Expr::Number(-number), 5)), 4),
            Expr::Number(number) if self.tex => tex_number(number.unsigned_abs()),
            Expr::Number(number) => (number.to_string(), 8),
            Expr::Name(slot) => match (&self.model.variables[*slot], self.name(*slot)) {
                (variable, name) if variable.is_text() && self.tex => (format!("|{name}|"), 8),
                (variable, name) if variable.is_text() => (format!("len({name})"), 8),
                (variable, name) if variable.length.is_some() && self.tex => (format!("{name}_i"), 8),
                (_, name) => (name, 8),
            },
            Expr::Element(slot, index) => {
                let (open, close) = (self.either("[", "_{"), self.either("]", "}"));
                (format!("{}{open}{}{close}", self.name(*slot), self.show(index, 0)), 8)
            }
            Expr::Unary(operator, operand) => {
                let (open, close, inner, precedence) = match operator {
                    Unary::Negate => ("-", "", 6, 4),
                    Unary::Not => (self.either("not ", "\\lnot "), "", 8, 3),
                    Unary::Abs => (self.either("abs(", "|"), self.either(")", "|"), 0, 8),
                    Unary::Prime => (self.either("prime(", "\\operatorname{prime}("), ")", 0, 8),
                };
                (format!("{open}{}{close}", self.show(operand, inner)), precedence)
            }
            Expr::Binary(operator, operands) => self.binary(*operator, &operands[0], &operands[1]),
            Expr::All(index, parts) => {
                let (index, [first, last, condition]) =
                    (self.name(*index), parts.each_ref().map(|part| self.show(part, 0)));
                match self.tex {
                    true => (format!("\\forall {index} \\in [{first}, {last}]: {condition}"), 0),
                    false => (format!("all {index} in {first}..{last}: {condition}"), 0),
                }
            }
        };
        if precedence < context { format!("({text})") } else { text }
    }

    fn binary(&self, operator: Binary, left: &Expr, right: &Expr) -> (String, u8) {
        let &(_, precedence, plain, tex, _) = operator.spelling();
        let is_character = |side: &Expr| matches!(side, Expr::Element(slot, _) if self.model.variables[*slot].length.is_none());
        let first = self.show(left, precedence + u8::from(precedence == COMPARISON || precedence == 7));
        let second = match right.constant().and_then(|code| u8::try_from(code).ok()) {
            Some(code) if self.tex && is_character(left) && code.is_ascii_alphanumeric() => {
                format!("\\mathtt{{{}}}", char::from(code))
            }
            _ => self.show(right, precedence + 1),
        };
        match operator {
            _ if precedence == FUNCTION => {
                (format!("{}({}, {})", self.either(plain, tex), self.show(left, 0), self.show(right, 0)), 8)
            }
            _ if !self.tex && operator.is_condition() => (format!("{first} {plain} {second}"), precedence),
            _ if !self.tex => (format!("{first}{plain}{second}"), precedence),
            Binary::Power => (format!("{first}^{{{}}}", self.show(right, 0)), precedence),
            Binary::Divide => (format!("\\lfloor {first} / {second} \\rfloor"), 8),
            _ => (format!("{first} {tex} {second}"), precedence),
        }
    }
}
