//! Arithmetic and conditions, by recursive descent.

use super::Parser;
use crate::error::Result;
use crate::spec::expr::{Binary, Expr, Unary};
use crate::spec::model::{Kind, Slot};

const MAX_DEPTH: usize = 32;
const MAX_TERMS: usize = 200;

const COMPARISONS: [(&str, Binary); 6] = [
    ("==", Binary::Equal),
    ("!=", Binary::Unequal),
    ("<=", Binary::AtMost),
    (">=", Binary::AtLeast),
    ("<", Binary::Less),
    (">", Binary::Greater),
];
const FUNCTIONS: [&str; 6] = ["min", "max", "gcd", "abs", "prime", "len"];

impl Parser<'_> {
    pub(super) fn arithmetic(&mut self) -> Result<Expr> {
        self.terms = 0;
        self.additive()
    }

    pub(super) fn condition(&mut self) -> Result<Expr> {
        self.terms = 0;
        let start = self.cursor.at;
        match self.disjunction()? {
            Expr::Number(0) => Err(self.cursor.error_at(start, "this never holds")),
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

    fn operator(&mut self, operators: &[(&str, Binary)]) -> Option<Binary> {
        operators.iter().find(|(symbol, _)| self.cursor.eat(symbol)).map(|&(_, operator)| operator)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Binary)],
        operand: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut left = operand(self)?;
        while let Some(operator) = self.operator(operators) {
            let start = self.cursor.at;
            let right = operand(self)?;
            if matches!(operator, Binary::Divide | Binary::Remainder) && right == Expr::Number(0) {
                return Err(self.cursor.error_at(start, "division by zero"));
            }
            left = left.join(operator, right);
        }
        Ok(left)
    }

    fn disjunction(&mut self) -> Result<Expr> {
        self.chain(&[("or", Binary::Or), ("||", Binary::Or)], |parser| {
            parser.chain(&[("and", Binary::And), ("&&", Binary::And)], Self::comparison)
        })
    }

    fn comparison(&mut self) -> Result<Expr> {
        if self.cursor.eat("not") || self.cursor.eat("!") {
            return Ok(self.nested(Self::comparison)?.under(Unary::Not));
        }
        if self.cursor.eat("all") {
            return self.nested(Self::all);
        }
        let (mut left, mut whole) = (self.additive()?, None::<Expr>);
        while let Some(operator) = self.operator(&COMPARISONS) {
            // `a < b < c` holds `b` twice, so its terms count twice.
            self.terms += if whole.is_some() { self.terms } else { 0 };
            let right = self.additive()?;
            let link = std::mem::replace(&mut left, right.clone()).join(operator, right);
            whole = Some(whole.into_iter().fold(link, |link, whole| whole.join(Binary::And, link)));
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
        self.chain(&[("+", Binary::Add), ("-", Binary::Subtract)], |parser| {
            parser.chain(
                &[("*", Binary::Multiply), ("/", Binary::Divide), ("%", Binary::Remainder)],
                Self::signed,
            )
        })
    }

    fn signed(&mut self) -> Result<Expr> {
        if self.cursor.eat("-") {
            return Ok(self.nested(Self::signed)?.under(Unary::Negate));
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
        if let Some(number) = self.cursor.number()? {
            return match number.decimals {
                0 => Ok(Expr::Number(number.digits)),
                _ => Err(self.cursor.error_at(start, "arithmetic is on integers only")),
            };
        }
        if let Some(code) = self.cursor.character() {
            return Ok(Expr::Number(code.into()));
        }
        if self.cursor.eat("(") {
            let inner = self.nested(Self::disjunction)?;
            return self.cursor.expect(")").map(|()| inner);
        }
        let name = self.cursor.name().map_err(|_| self.cursor.expected("a number or a name"))?;
        if self.cursor.at == self.cursor.taken && self.cursor.eat("(") {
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
        let refusal = match (&variable.kind, self.cursor.eat("[")) {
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
            _ => format!("`{name}` is not an integer, so it cannot be computed with"),
        };
        Err(self.cursor.error_at(start, refusal))
    }

    fn element(&mut self, slot: Slot) -> Result<Expr> {
        if self.summed.is_some() {
            return Err(self.cursor.error("a sum takes whole arrays, as in `sum a <= 100`"));
        }
        self.model.variables[slot].kept = true;
        let start = self.cursor.at;
        let index = self.nested(Self::additive)?;
        if index.constant().is_some_and(|index| index < 1) {
            return Err(self.cursor.error_at(start, "arrays count from 1"));
        }
        self.cursor.expect("]")?;
        Ok(Expr::Element(slot, Box::new(index)))
    }

    fn call(&mut self, function: &str, start: usize) -> Result<Expr> {
        let operator = match function {
            "min" => Binary::Min,
            "max" => Binary::Max,
            "gcd" => Binary::Gcd,
            "abs" => return Ok(self.nested(Self::additive)?.under(Unary::Abs)),
            "prime" => return Ok(self.nested(Self::additive)?.under(Unary::Prime)),
            "len" => {
                let (start, name) = (self.cursor.at, self.cursor.name()?);
                let slot = self.resolve(name, start)?;
                let variable = &self.model.variables[slot];
                return match variable.kind {
                    Kind::Text(_) if variable.length.is_none() || self.summed.is_some() => {
                        Ok(Expr::Name(slot))
                    }
                    _ => Err(self
                        .cursor
                        .error_at(start, format!("`len` takes one string, which `{name}` is not"))),
                };
            }
            _ => {
                let error = self.cursor.error_at(start, format!("unknown function `{function}`"));
                return Err(error.suggest(function, FUNCTIONS));
            }
        };
        let mut result = self.nested(Self::additive)?;
        self.cursor.expect(",")?;
        loop {
            result = result.join(operator, self.nested(Self::additive)?);
            if !self.cursor.eat(",") {
                return Ok(result);
            }
        }
    }
}
