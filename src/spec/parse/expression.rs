//! Parses arithmetic and conditions by recursive descent.

use super::Parser;
use crate::error::Result;
use crate::spec::expr::{Binary, COMPARISON, Expr, FUNCTION, Fold, OPERATORS, Slot, Unary};
use crate::spec::model::Kind;

const MAX_DEPTH: usize = 32;
const MAX_TERMS: usize = 200;
const FUNCTIONS: [&str; 9] = ["min", "max", "gcd", "abs", "sqrt", "prime", "len", "sum", "count"];

impl Parser<'_> {
    pub(crate) fn arithmetic(&mut self) -> Result<Expr> {
        self.terms = 0;
        self.shifted()
    }

    pub(super) fn condition(&mut self) -> Result<Expr> {
        let (start, condition) = (self.cursor.at, self.comparisons()?);
        self.require(condition != Expr::Number(0), start, "this condition is never true").map(|()| condition)
    }

    /// Parses a condition, which may be false for these values of the constants.
    pub(super) fn comparisons(&mut self) -> Result<Expr> {
        self.terms = 0;
        match self.disjunction()? {
            condition @ (Expr::Number(0 | 1) | Expr::Unary(Unary::Not | Unary::Prime, _)) => Ok(condition),
            condition @ Expr::Over(fold, ..) if fold.is_condition() => Ok(condition),
            condition @ Expr::Binary(operator, _) if operator.is_condition() => Ok(condition),
            _ => Err(self.cursor.expected("a comparison: == != < <= > >=")),
        }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.cursor.error(format!("an expression may be at most {MAX_DEPTH} levels deep")));
        }
        let inner = parse(self);
        self.depth -= 1;
        inner
    }

    /// Consumes an operator of this precedence. `||` and `&&` may be written as in C++.
    pub(super) fn operator(&mut self, precedence: u8) -> Option<Binary> {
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
            return self.nested(|parser| parser.over(Fold::All));
        } else if !self.is_declared("any") && self.cursor.eat("any") {
            return self.nested(|parser| parser.over(Fold::Any));
        }
        let (mut left, mut whole) = (self.shifted()?, None::<Expr>);
        while let Some(operator) = self.operator(COMPARISON) {
            // `a < b < c` contains `b` twice, so its terms count twice.
            self.terms += if whole.is_some() { self.terms } else { 0 };
            let right = self.shifted()?;
            let link = std::mem::replace(&mut left, right.clone()).join(operator, right);
            whole = Some(if let Some(earlier) = whole { earlier.join(Binary::And, link) } else { link });
        }
        Ok(whole.unwrap_or(left))
    }

    /// Parses `i in 1..n: term`.
    fn over(&mut self, fold: Fold) -> Result<Expr> {
        let (start, outer) = (self.cursor.at, self.visible.len());
        let name = self.cursor.name()?;
        self.cursor.expect("in")?;
        let first = self.shifted()?;
        self.cursor.expect("..")?;
        let last = self.shifted()?;
        self.cursor.expect(":")?;
        let index = self.declare(self.variable(name, start, Kind::Counter, first.clone(), last.clone()))?;
        let term = self.disjunction()?;
        self.close_scope(outer);
        self.model.is_extended |= fold != Fold::All;
        Ok(Expr::Over(fold, index, Box::new([first, last, term])))
    }

    /// Parses the arguments of `sum(a)`, `min(a)`, `max(a)` or `count(a, x)`, if `a` has elements.
    fn over_elements(&mut self, fold: Fold) -> Result<Option<Expr>> {
        let (start, name) = (self.cursor.at, self.cursor.word());
        let after = self.cursor.rest()[name.len()..].trim_start();
        let column = self.closed_column(name).filter(|_| self.summed.is_none());
        let Some(slot) = column.or_else(|| self.resolve(name, start).ok()) else { return Ok(None) };
        let variable = &self.model.variables[slot];
        let length = match (&variable.kind, &variable.length, column) {
            _ if !after.starts_with(if fold == Fold::Count { ',' } else { ')' }) => return Ok(None),
            (Kind::Integer, None, Some(_)) => variable.row_count.clone(),
            (Kind::Integer, length, None) => length.clone(),
            (Kind::Text(_), None, None) if fold == Fold::Count => Some(Expr::Name(slot)),
            _ => None,
        };
        // In a sum, the name of an array or column stands for each element in turn.
        let is_element = self.summed.is_some() && variable.kind == Kind::Integer && fold == Fold::Count;
        let Some(length) = length.or(is_element.then_some(Expr::Number(1))) else { return Ok(None) };
        self.cursor.name()?;
        let wanted = if self.cursor.eat(",") { Some(self.nested(Self::shifted)?) } else { None };
        if let (Some(wanted), true) = (&wanted, is_element) {
            return Ok(Some(Expr::Name(slot).equals(wanted.clone())));
        }
        let message = "a sum must use the whole array, as in `sum a <= 100`";
        self.require(self.summed.is_none() || fold == Fold::Count, start, message)?;
        let (outer, name) = (self.visible.len(), if self.is_declared("i") { "i'" } else { "i" });
        let index =
            self.declare(self.variable(name, start, Kind::Counter, Expr::Number(1), length.clone()))?;
        self.close_scope(outer);
        self.store(slot, column.is_some());
        self.model.is_extended = true;
        let element = Expr::Element(slot, Box::new(Expr::Name(index)));
        let term = wanted.into_iter().fold(element, Expr::equals);
        Ok(Some(Expr::Over(fold, index, Box::new([Expr::Number(1), length, term]))))
    }

    /// As in C, `<<` has a lower precedence than `+`.
    fn shifted(&mut self) -> Result<Expr> {
        let mut left = self.additive()?;
        while self.cursor.eat("<<") {
            left = left.times(Expr::Number(2).join(Binary::Power, self.additive()?));
        }
        Ok(left)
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
            None if let Some(slot) = self.closed_column(name).filter(|_| self.cursor.sees("[")) => {
                self.reference(slot, start)
            }
            None => self.resolve(name, start).and_then(|slot| self.reference(slot, start)),
        }
    }

    fn reference(&mut self, slot: Slot, start: usize) -> Result<Expr> {
        let mut indices = Vec::new();
        while indices.len() < 2 && self.cursor.eat("[") {
            indices.push(self.position()?);
        }
        let variable = &self.model.variables[slot];
        let (name, is_array, is_column) =
            (&variable.name, variable.length.is_some(), variable.row_count.is_some());
        let is_current = self.visible.contains(&slot);
        let needed = usize::from(is_array || variable.class().is_some_and(|_| variable.long.is_none()));
        let message = match (&variable.kind, indices.len()) {
            (Kind::Real(_), _) => {
                format!("`{name}` is not an integer, so it cannot be used in an expression")
            }
            (Kind::Text(_), 0) if variable.long.is_some() && (!is_array || self.summed.is_some()) => {
                return Ok(Expr::Long(slot));
            }
            (Kind::Text(_), _) if is_array || variable.long.is_some() => {
                format!("the elements of `{name}` cannot be used in an expression")
            }
            (Kind::Text(_), 0) => format!("`{name}` is a string; write `len({name})`"),
            (_, 0) if !is_array || self.summed.is_some() => {
                return self.as_word(slot, Expr::Name(slot), start);
            }
            (_, 0) => format!("`{name}` is an array; write `{name}[1]`, or `all i in 1..n: {name}[i] > 0`"),
            (_, given) if (given == needed && is_current) || (given == needed + 1 && is_column) => {
                self.store(slot, given > needed);
                let element = match <[Expr; 2]>::try_from(indices) {
                    Ok(both) => Expr::Cell(slot, Box::new(both)),
                    Err(mut one) => Expr::Element(slot, Box::new(one.remove(0))),
                };
                return self.as_word(slot, element, start);
            }
            (_, given) if given == needed => {
                format!("`{name}` needs a row and a position, as in `{name}[i][j]`")
            }
            _ if needed == 0 && !is_column => format!("`{name}` is not an array"),
            _ => format!("`{name}` has only one index"),
        };
        Err(self.cursor.error_at(start, message))
    }

    /// Makes the reader store the elements of a variable, and also its earlier rows if `rows` is true.
    fn store(&mut self, slot: Slot, rows: bool) {
        self.model.variables[slot].stored = true;
        self.model.variables[slot].keeps_rows |= rows;
        self.model.is_extended |= rows;
    }

    /// A word can only be compared with a quoted word. Any other value is returned as it is.
    fn as_word(&mut self, slot: Slot, value: Expr, start: usize) -> Result<Expr> {
        let Kind::Word(words) = self.model.variables[slot].kind.clone() else { return Ok(value) };
        let Some(operator @ (Binary::Equal | Binary::Unequal)) = self.operator(COMPARISON) else {
            let name = &self.model.variables[slot].name;
            let error = self.cursor.error_at(
                start,
                format!("`{name}` is not an integer, so it can only be compared with a word"),
            );
            return Err(error.help(format!("write `{name} == \"{}\"`", words[0])));
        };
        let (at, word) = (self.cursor.at, self.cursor.words()?.join(" "));
        let unknown =
            || self.cursor.error_at(at, "this word is not one of the choices").suggest(&word, &words);
        let number = words.iter().position(|known| *known == word).ok_or_else(unknown)?;
        self.model.is_extended = true;
        Ok(value.join(operator, Expr::Number(number as i128)))
    }

    /// Parses an index and its `]`.
    fn position(&mut self) -> Result<Expr> {
        let start = self.cursor.at;
        self.require(self.summed.is_none(), start, "a sum must use the whole array, as in `sum a <= 100`")?;
        let index = self.nested(Self::shifted)?;
        self.require(index.constant().is_none_or(|index| index >= 1), start, "array indices count from 1")?;
        self.cursor.expect("]").map(|()| index)
    }

    fn call(&mut self, function: &str, start: usize) -> Result<Expr> {
        let binary = OPERATORS.iter().find(|spelling| spelling.1 == FUNCTION && spelling.2 == function);
        if let Some(&(_, fold)) =
            Fold::NAMED.iter().find(|named| named.0 == function && !named.1.is_condition())
        {
            if self.cursor.sees_index() {
                return self.nested(|parser| parser.over(fold));
            } else if let Some(folded) = self.over_elements(fold)? {
                return Ok(folded);
            }
        }
        match (function, binary) {
            ("sum", _) => Err(self.cursor.expected("an array of integers, or `i in 1..n:` and a term")),
            ("count", _) => Err(self.cursor.expected("a string or an array, and then what to count in it")),
            ("sqrt", _) => Ok(self.nested(Self::shifted)?.unary(Unary::Sqrt)),
            ("abs", _) => Ok(self.nested(Self::shifted)?.unary(Unary::Abs)),
            ("prime", _) => Ok(self.nested(Self::shifted)?.unary(Unary::Prime)),
            ("len", _) => {
                let (start, name) = (self.cursor.at, self.cursor.name()?);
                let slot = self.resolve(name, start)?;
                let variable = &self.model.variables[slot];
                let is_string = variable.is_text() && (variable.length.is_none() || self.summed.is_some());
                let message = format!("`len` needs a single string, but `{name}` is not one");
                self.require(is_string, start, &message).map(|()| Expr::Name(slot))
            }
            (_, Some(&(operator, ..))) => {
                let first = self.nested(Self::shifted)?;
                self.cursor.expect(",")?;
                let mut result = first.join(operator, self.nested(Self::shifted)?);
                while self.cursor.eat(",") {
                    result = result.join(operator, self.nested(Self::shifted)?);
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
