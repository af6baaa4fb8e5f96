//! Parses arithmetic and conditions by recursive descent.

use super::Parser;
use crate::error::Result;
use crate::spec::expr::{Binary, COMPARISON, Expr, FUNCTION, Fold, Function, OPERATORS, Slot, Unary};
use crate::spec::model::Kind;
use crate::spec::model::output::Type;

const MAX_DEPTH: usize = 32;
const MAX_TERMS: usize = 200;
const FUNCTIONS: [&str; 9] = ["min", "max", "gcd", "abs", "sqrt", "prime", "len", "sum", "count"];

pub(super) fn strings_in_rows(name: &str) -> String {
    format!(
        "`{name}` is an array of strings in each row, so it can be used only in its own row, as in `{name}[1]`"
    )
}

impl Parser<'_> {
    pub(crate) fn arithmetic(&mut self) -> Result<Expr> {
        self.terms = 0;
        self.integer()
    }

    /// Like [`Parser::arithmetic`], but in an output spec it may also be a real or a string.
    pub(super) fn value(&mut self) -> Result<Expr> {
        self.terms = 0;
        self.shifted()
    }

    pub(super) fn integer(&mut self) -> Result<Expr> {
        let (start, value) = (self.cursor.at, self.shifted()?);
        self.as_integer(value, start)
    }

    pub(super) fn condition(&mut self) -> Result<Expr> {
        let (start, condition) = (self.cursor.at, self.comparisons()?);
        self.require(condition != Expr::Number(0), start, "this condition is never true").map(|()| condition)
    }

    /// Parses a condition, which may be false for these values of the constants.
    pub(super) fn comparisons(&mut self) -> Result<Expr> {
        self.terms = 0;
        self.inner_condition()
    }

    pub(super) fn inner_condition(&mut self) -> Result<Expr> {
        let condition = self.disjunction()?;
        if self.is_condition(&condition) {
            Ok(condition)
        } else {
            Err(self.cursor.expected("a comparison: == != < <= > >="))
        }
    }

    fn is_condition(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Number(0 | 1) | Expr::Unary(Unary::Not | Unary::Prime, _) => true,
            Expr::Over(fold, ..) => fold.is_condition(),
            Expr::Binary(operator, _) => operator.is_condition(),
            Expr::Name(slot) | Expr::Element(slot, _) | Expr::Cell(slot, _) => {
                self.model.variables[*slot].is_defined
            }
            Expr::Call(call) => match &call.function {
                Function::If => call.operands[1..].iter().all(|value| self.is_condition(value)),
                Function::Edge(edge) => edge.column.is_none(),
                Function::Select(selection) => selection.fold.is_condition(),
                _ => false,
            },
            _ => false,
        }
    }

    pub(super) fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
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
        let found = found?.0;
        self.cursor.skip_lines();
        Some(found)
    }

    fn chain(&mut self, precedence: u8, operand: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let mut left = operand(self)?;
        while let Some(operator) = self.operator(precedence) {
            let (start, right) = (self.cursor.at, operand(self)?);
            let divides = matches!(operator, Binary::Divide | Binary::Remainder);
            self.require(!divides || right != Expr::Number(0), start, "division by zero")?;
            left = self.combine(left, operator, right, start)?;
        }
        Ok(left)
    }

    pub(super) fn disjunction(&mut self) -> Result<Expr> {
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
            let (start, right) = (self.cursor.at, self.shifted()?);
            let link = self.combine(std::mem::replace(&mut left, right.clone()), operator, right, start)?;
            whole = Some(if let Some(earlier) = whole { earlier.join(Binary::And, link) } else { link });
        }
        Ok(whole.unwrap_or(left))
    }

    /// Parses `i in 1..n where condition:`, and declares the index. Returns it with its bounds and the condition.
    pub(super) fn span(&mut self) -> Result<(Slot, [Expr; 3])> {
        let (start, name) = (self.cursor.at, self.cursor.name()?);
        self.cursor.expect("in")?;
        let first = self.integer()?;
        self.cursor.expect("..")?;
        let last = self.integer()?;
        let index = self.declare(self.variable(name, start, Kind::Counter, first.clone(), last.clone()))?;
        let has_filter = self.is_output() && self.cursor.eat("where");
        let condition = if has_filter { self.inner_condition()? } else { Expr::Number(1) };
        self.cursor.expect(":")?;
        self.cursor.skip_lines();
        Ok((index, [first, last, condition]))
    }

    /// Parses `i in 1..n: term`.
    fn over(&mut self, fold: Fold) -> Result<Expr> {
        let outer = self.visible.len();
        let (index, span) = self.span()?;
        let (start, term) = (self.cursor.at, self.disjunction()?);
        self.close_scope(outer);
        self.model.is_extended |= fold != Fold::All;
        self.fold(fold, index, span, term, start)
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
            (Kind::Text(_), None, None) if fold == Fold::Count => Some(Expr::Name(slot)),
            (kind, ..) if *kind != Kind::Integer && !self.is_output() => None,
            (_, None, Some(_)) => variable.row_count.clone(),
            (_, length, None) => length.clone(),
            _ => None,
        };
        let has_strings = variable.is_text() && (variable.length.is_some() || column.is_some());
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
        self.model.is_extended = true;
        let element = if has_strings {
            self.element(slot, vec![Expr::Name(index)], start)?
        } else {
            self.store(slot, column.is_some());
            self.typed(slot, Expr::Element(slot, Box::new(Expr::Name(index))))
        };
        let term = wanted
            .into_iter()
            .try_fold(element, |it, wanted| self.combine(it, Binary::Equal, wanted, start))?;
        self.fold(fold, index, [Expr::Number(1), length, Expr::Number(1)], term, start).map(Some)
    }

    /// As in C, `<<` has a lower precedence than `+`.
    pub(super) fn shifted(&mut self) -> Result<Expr> {
        let (start, mut left) = (self.cursor.at, self.additive()?);
        while self.cursor.eat("<<") {
            let bits = self.additive()?;
            left = self
                .as_integer(left, start)?
                .times(Expr::Number(2).join(Binary::Power, self.as_integer(bits, start)?));
        }
        Ok(left)
    }

    fn additive(&mut self) -> Result<Expr> {
        self.chain(4, |parser| parser.chain(5, Self::signed))
    }

    fn signed(&mut self) -> Result<Expr> {
        if self.cursor.eat("-") {
            return Ok(self.nested(|parser| parser.number(Self::signed))?.unary(Unary::Negate));
        }
        let base = self.atom()?;
        if !self.cursor.eat("^") {
            return Ok(base);
        }
        let (start, exponent) = (self.cursor.at, self.nested(Self::signed)?);
        self.combine(base, Binary::Power, exponent, start)
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.cursor.at;
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(self.cursor.error(format!("an expression may have at most {MAX_TERMS} terms")));
        }
        if self.is_output()
            && let Some(value) = self.output_atom()?
        {
            return Ok(value);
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
            if self.is_output() && name == "edge" {
                return self.edge(start);
            }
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
        let value = self.element(slot, indices, start)?;
        self.as_word(slot, value, start)
    }

    /// The number of a variable, or of the element that these indices select.
    pub(super) fn element(&mut self, slot: Slot, indices: Vec<Expr>, start: usize) -> Result<Expr> {
        if let Some(text) = self.whole_string(slot, &indices) {
            return Ok(text);
        }
        let variable = &self.model.variables[slot];
        let (name, is_array, is_column) =
            (&variable.name, variable.length.is_some(), variable.row_count.is_some());
        let is_current = self.visible.contains(&slot);
        let needed = usize::from(is_array || variable.class().is_some_and(|_| variable.long.is_none()));
        let message = match (&variable.kind, indices.len()) {
            (Kind::Real(_), _) if !self.is_output() => {
                format!("`{name}` is not an integer, so it cannot be used in an expression")
            }
            (Kind::Text(_), 0) if variable.long.is_some() && (!is_array || self.summed.is_some()) => {
                return Ok(Expr::Long(slot));
            }
            (Kind::Text(_), _) if is_array && is_column && self.is_output() => strings_in_rows(name),
            (Kind::Text(_), _) if is_array || variable.long.is_some() => {
                format!("the elements of `{name}` cannot be used in an expression")
            }
            (Kind::Text(_), 0) => format!("`{name}` is a string; write `len({name})`"),
            (_, 0) if !is_array || self.summed.is_some() => return Ok(Expr::Name(slot)),
            (_, 0) => format!("`{name}` is an array; write `{name}[1]`, or `all i in 1..n: {name}[i] > 0`"),
            (_, given) if (given == needed && is_current) || (given == needed + 1 && is_column) => {
                self.store(slot, given > needed);
                return Ok(match <[Expr; 2]>::try_from(indices) {
                    Ok(both) => Expr::Cell(slot, Box::new(both)),
                    Err(mut one) => Expr::Element(slot, Box::new(one.remove(0))),
                });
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
    pub(super) fn store(&mut self, slot: Slot, rows: bool) {
        self.model.variables[slot].stored = true;
        self.model.variables[slot].keeps_rows |= rows;
        self.model.is_extended |= rows;
    }

    /// In an input spec, a word can only be compared with a quoted word.
    fn as_word(&mut self, slot: Slot, value: Expr, start: usize) -> Result<Expr> {
        let mut ahead = self.cursor.clone();
        let is_compared = !self.is_output() || (ahead.eat("==") || ahead.eat("!=")) && ahead.sees("\"");
        let (Kind::Word(words), true) = (self.model.variables[slot].kind.clone(), is_compared) else {
            return Ok(self.typed(slot, value));
        };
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
    pub(super) fn position(&mut self) -> Result<Expr> {
        let start = self.cursor.at;
        self.require(self.summed.is_none(), start, "a sum must use the whole array, as in `sum a <= 100`")?;
        let index = self.nested(Self::integer)?;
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
            ("sqrt", _) => Ok(match self.nested(|parser| parser.number(Self::shifted))? {
                real if self.model.type_of(&real) == Type::Real => Function::RealRoot.of([real]),
                integer => integer.unary(Unary::Sqrt),
            }),
            ("abs", _) => Ok(self.nested(|parser| parser.number(Self::shifted))?.unary(Unary::Abs)),
            ("prime", _) => Ok(self.nested(Self::integer)?.unary(Unary::Prime)),
            ("len", _) if self.is_output() && self.summed.is_none() => self.length(),
            ("len", _) => {
                let (start, name) = (self.cursor.at, self.cursor.name()?);
                let slot = self.resolve(name, start)?;
                let variable = &self.model.variables[slot];
                if self.is_output() && variable.length.is_some() {
                    let error =
                        self.cursor.error_at(start, "in a sum, `len` of an array could mean two things");
                    return Err(error.help(format!(
                        "name the number first, as in `let k = len({name})`, and add up `k`"
                    )));
                }
                let is_string = variable.is_text() && (variable.length.is_none() || self.summed.is_some());
                let message = format!("`len` needs a single string, but `{name}` is not one");
                self.require(is_string, start, &message).map(|()| Expr::Name(slot))
            }
            (_, Some(&(operator, ..))) => {
                let mut result = self.nested(Self::shifted)?;
                self.cursor.expect(",")?;
                loop {
                    let (start, next) = (self.cursor.at, self.nested(Self::shifted)?);
                    result = self.combine(result, operator, next, start)?;
                    if !self.cursor.eat(",") {
                        return Ok(result);
                    }
                }
            }
            _ => {
                let error = self.cursor.error_at(start, format!("unknown function `{function}`"));
                Err(error.suggest(function, FUNCTIONS.into_iter().chain(self.is_output().then_some("edge"))))
            }
        }
    }
}
