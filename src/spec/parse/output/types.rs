//! Gives each operation the version for the types of its operands. An input spec has only integers.

use crate::error::Result;
use crate::spec::expr::{Binary, COMPARISON, Expr, Function, Slot};
use crate::spec::model::Kind;
use crate::spec::model::output::Type;
use crate::spec::parse::Parser;

impl Parser<'_> {
    pub(in crate::spec::parse) fn as_integer(&self, value: Expr, at: usize) -> Result<Expr> {
        match self.model.type_of(&value) {
            Type::Real => Err(self.cursor.error_at(at, "expected an integer, found a real")),
            _ => self.as_number(value, at),
        }
    }

    pub(super) fn as_number(&self, value: Expr, at: usize) -> Result<Expr> {
        if self.model.type_of(&value) != Type::Text {
            return Ok(value);
        }
        let error =
            self.cursor.error_at(at, "a string can only be compared with another string, by `==` or `!=`");
        Err(error.help("write `len(s)` for its length, `s[i]` for one character, or `s == \"yes\"`"))
    }

    /// Parses an integer or a real.
    pub(in crate::spec::parse) fn number(&mut self, parse: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let (start, value) = (self.cursor.at, parse(self)?);
        self.as_number(value, start)
    }

    pub(in crate::spec::parse) fn to_real(&self, value: Expr, at: usize) -> Result<Expr> {
        Ok(match self.model.type_of(&value) {
            Type::Real => value,
            _ => Function::Ratio.of([self.as_number(value, at)?, Expr::Number(1)]),
        })
    }

    /// Converts two values to the same type. An integer beside a real becomes a real.
    pub(super) fn alike(&self, left: Expr, right: Expr, at: usize) -> Result<[Expr; 2]> {
        if self.model.type_of(&left) == self.model.type_of(&right) {
            return Ok([left, right]);
        }
        Ok([self.to_real(left, at)?, self.to_real(right, at)?])
    }

    pub(in crate::spec::parse) fn combine(
        &self,
        left: Expr,
        operator: Binary,
        right: Expr,
        at: usize,
    ) -> Result<Expr> {
        let is_real = |value: &Expr| self.model.type_of(value) == Type::Real;
        let [left, right] = match operator {
            Binary::Equal | Binary::Unequal => self.alike(left, right, at)?,
            Binary::Power => [self.as_number(left, at)?, self.as_integer(right, at)?],
            Binary::Or | Binary::And | Binary::Remainder | Binary::Gcd => {
                [self.as_integer(left, at)?, self.as_integer(right, at)?]
            }
            _ => self.alike(self.as_number(left, at)?, self.as_number(right, at)?, at)?,
        };
        let only_compares =
            operator.spelling().1 == COMPARISON || matches!(operator, Binary::Min | Binary::Max);
        Ok(if is_real(&left) && !only_compares {
            Function::Real(operator).of([left, right])
        } else {
            left.join(operator, right)
        })
    }

    /// The value that a stored number of this variable stands for.
    pub(in crate::spec::parse) fn typed(&self, slot: Slot, number: Expr) -> Expr {
        match &self.model.variables[slot].kind {
            Kind::Real(decimals) => Function::Ratio.of([number, Expr::Number(10i128.pow(decimals.most))]),
            Kind::Word(words) => Function::Word(words.clone()).of([number]),
            _ => number,
        }
    }
}
