//! Parses arithmetic and conditions by recursive descent.

use super::Parser;
use crate::error::Result;
use crate::spec::expr::{Binary, COMPARISON, Expr, FUNCTION, OPERATORS, Slot, Unary};
use crate::spec::model::Kind;

const MAX_DEPTH: usize = 32;
const MAX_TERMS: usize = 200;
const FUNCTIONS: [&str; 6] = ["min", "max", "gcd", "abs", "prime", "len"];

impl Parser<'_> {
    pub(crate) fn arithmetic(&mut self) -> Result<Expr> {
        self.terms = 0;
        self.additive()
    }

    pub(super) fn condition(&mut self) -> Result<Expr> {
        self.terms = 0;
        let start = self.cursor.at;
        match self.disjunction()? {
            Expr::Number(0) => Err(self.cursor.error_at(start, "this condition is never true")),
            condition @ (Expr::Number(1) | Expr::All(..) | Expr::Unary(Unary::Not | Unary::Prime, _)) => {
                Ok(condition)
            }
            condition @ Expr::Binary(operator, _) if operator.is_condition() => Ok(condition),
            _ => Err(self.cursor.expected("a comparison: == != < <= > >=")),
        }
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.cursor.error(format!("an expression may be at most {MAX_DEPTH} levels deep")));
        }
        let inner = parse(self);
        self.depth -= 1;
        inner
    }

    /// Consumes an operator of this precedence. `||` and `&&` may be written as in C++.
    fn operator(&mut self, precedence: u8) -> Option<Binary> {
        let mut operators = OPERATORS.iter().filter(|spelling| spelling.1 == precedence);
        let found = operators.find(|(operator, _, symbol, _, cpp)| {
            self.cursor.eat(symbol) || (operator.is_condition() && self.cursor.eat(cpp))
        });
        found.map(|spelling| spelling.0)
    }

    fn chain(&mut self, precedence: u8, operand: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let mut left = operand(self)?;
        while let Some(operator) = self.operator(precedence) {
            let (start, right) = (self.cursor.at, operand(self)?);
            let divides = matches!(operator, Binary::Divide | Binary::Remainder);
            self.require(!divides || right != Expr::Number(0), start, "division by zero")?;
            left = left.join(operator, right);
        }
        Ok(left)
    }

    fn disjunction(&mut self) -> Result<Expr> {
        self.chain(1, |parser| parser.chain(2, Self::comparison))
    }

    fn comparison(&mut self) -> Result<Expr> {
        if self.cursor.eat("not") || self.cursor.eat("!") {
            return Ok(self.nested(Self::comparison)?.unary(Unary::Not));
        }
        if self.cursor.eat("all") {
            return self.nested(Self::all);
        }
        let (mut left, mut whole) = (self.additive()?, None::<Expr>);
        while let Some(operator) = self.operator(COMPARISON) {
            // `a < b < c` contains `b` twice, so its terms count twice.
            self.terms += if whole.is_some() { self.terms } else { 0 };
            let right = self.additive()?;
            let link = std::mem::replace(&mut left, right.clone()).join(operator, right);
            whole = Some(if let Some(earlier) = whole { earlier.join(Binary::And, link) } else { link });
        }
        Ok(whole.unwrap_or(left))
    }

    fn all(&mut self) -> Result<Expr> {
        let (start, outer) = (self.cursor.at, self.visible.len());
        let name = self.cursor.name()?;
        self.cursor.expect("in")?;
        let first = self.additive()?;
        self.cursor.expect("..")?;
        let last = self.additive()?;
        self.cursor.expect(":")?;
        let index = self.declare(self.variable(name, start, Kind::Counter, first.clone(), last.clone()))?;
        let condition = self.disjunction()?;
        self.close_scope(outer);
        Ok(Expr::All(index, Box::new([first, last, condition])))
    }

    fn additive(&mut self) -> Result<Expr> {
        self.chain(4, |parser| parser.chain(5, Self::signed))
    }

    fn signed(&mut self) -> Result<Expr> {
        if self.cursor.eat("-") {
            return Ok(self.nested(Self::signed)?.unary(Unary::Negate));
        }
        let base = self.atom()?;
        Ok(if self.cursor.eat("^") { base.join(Binary::Power, self.nested(Self::signed)?) } else { base })
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.cursor.at;
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(self.cursor.error(format!("an expression may have at most {MAX_TERMS} terms")));
        }
        if let Some((digits, decimals)) = self.cursor.number()? {
            self.require(decimals == 0, start, "an expression may use only integers")?;
            return Ok(Expr::Number(digits));
        }
        if let Some(code) = self.cursor.character() {
            return Ok(Expr::Number(code.into()));
        }
        if self.cursor.eat("(") {
            let inner = self.nested(Self::disjunction)?;
            return self.cursor.expect(")").map(|()| inner);
        }
        let name = self.cursor.name().map_err(|_| self.cursor.expected("a number or a name"))?;
        if self.cursor.at == self.cursor.token_end && self.cursor.eat("(") {
            let call = self.call(name, start)?;
            return self.cursor.expect(")").map(|()| call);
        }
        match self.model.constants.get(name) {
            Some(&value) => Ok(Expr::Number(value)),
            None => self.resolve(name, start).and_then(|slot| self.reference(slot, start)),
        }
    }

    fn reference(&mut self, slot: Slot, start: usize) -> Result<Expr> {
        let variable = &self.model.variables[slot];
        let (name, is_array) = (&variable.name, variable.length.is_some());
        let message = match (&variable.kind, self.cursor.eat("[")) {
            (Kind::Integer, true) if is_array => return self.element(slot),
            (Kind::Text(_), true) if !is_array => return self.element(slot),
            (Kind::Integer | Kind::Counter, false) if !is_array || self.summed.is_some() => {
                return Ok(Expr::Name(slot));
            }
            (Kind::Integer, false) => {
                format!("`{name}` is an array; write `{name}[1]`, or `all i in 1..n: {name}[i] > 0`")
            }
            (Kind::Integer | Kind::Counter, true) => format!("`{name}` is not an array"),
            (Kind::Text(_), false) => format!("`{name}` is a string; write `len({name})`"),
            _ => format!("`{name}` is not an integer, so it cannot be used in an expression"),
        };
        Err(self.cursor.error_at(start, message))
    }

    fn element(&mut self, slot: Slot) -> Result<Expr> {
        let start = self.cursor.at;
        self.require(self.summed.is_none(), start, "a sum must use the whole array, as in `sum a <= 100`")?;
        self.model.variables[slot].stored = true;
        let index = self.nested(Self::additive)?;
        self.require(index.constant().is_none_or(|index| index >= 1), start, "array indices count from 1")?;
        self.cursor.expect("]")?;
        Ok(Expr::Element(slot, Box::new(index)))
    }

    fn call(&mut self, function: &str, start: usize) -> Result<Expr> {
        let binary = OPERATORS.iter().find(|spelling| spelling.1 == FUNCTION && spelling.2 == function);
        match (function, binary) {
            ("abs", _) => Ok(self.nested(Self::additive)?.unary(Unary::Abs)),
            ("prime", _) => Ok(self.nested(Self::additive)?.unary(Unary::Prime)),
            ("len", _) => {
                let (start, name) = (self.cursor.at, self.cursor.name()?);
                let slot = self.resolve(name, start)?;
                let variable = &self.model.variables[slot];
                let is_string = variable.is_text() && (variable.length.is_none() || self.summed.is_some());
                let message = format!("`len` needs a single string, but `{name}` is not one");
                self.require(is_string, start, &message).map(|()| Expr::Name(slot))
            }
            (_, Some(&(operator, ..))) => {
                let first = self.nested(Self::additive)?;
                self.cursor.expect(",")?;
                let mut result = first.join(operator, self.nested(Self::additive)?);
                while self.cursor.eat(",") {
                    result = result.join(operator, self.nested(Self::additive)?);
                }
                Ok(result)
            }
            _ => {
                let error = self.cursor.error_at(start, format!("unknown function `{function}`"));
                Err(error.suggest(function, FUNCTIONS))
            }
        }
    }
}
