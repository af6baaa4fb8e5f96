//! One line of values: names, their ranges and their rules.

use super::Parser;
use super::cursor::Decimal;
use crate::error::Result;
use crate::spec::expr::{Binary, Expr};
use crate::spec::interval::Interval;
use crate::spec::model::{Field, Kind, Line, Order, Variable};
use crate::text::{MAX_TOKEN, grouped};

const MAX_DECIMALS: i128 = 15;
const RULES: [&str; 7] =
    ["distinct", "increasing", "nondecreasing", "decreasing", "nonincreasing", "prime", "decimals"];

/// An end of a range, before it is known whether the values are reals.
enum End {
    Integer(Expr),
    Real(Decimal),
}

impl Parser<'_> {
    pub(super) fn line(&mut self) -> Result<Line> {
        let mut line = Line::default();
        loop {
            if self.cursor.sees("\"") {
                line.fields.extend(self.cursor.words()?.into_iter().map(Field::Literal));
            } else {
                self.declaration(&mut line)?;
            }
            if !self.cursor.eat(",") {
                break;
            }
            self.cursor.skip_lines();
        }
        for (at, field) in line.fields.iter().enumerate() {
            if let Field::Value(slot) = field
                && let variable @ Variable { kind: Kind::Text(class), .. } = &self.model.variables[*slot]
                && (class.has_space() || variable.widest.low == 0)
                && (at + 1 < line.fields.len() || variable.length.is_some())
            {
                let message =
                    "a string that may be empty or hold spaces must be single, and last on its line";
                return Err(self.cursor.error_at(variable.source.start, message));
            }
        }
        Ok(line)
    }

    fn declaration(&mut self, line: &mut Line) -> Result<()> {
        let (start, outer) = (self.cursor.at, self.visible.len());
        let (mut names, mut index) = (Vec::new(), None);
        while names.is_empty() || !self.cursor.eat(":") {
            if !names.is_empty() && self.cursor.word().is_empty() {
                return Err(self.cursor.expected("`:` and a range").help(
                    "a line is like `n m: 1..100, s: [a-z]{n}`, or starts with cases, repeat, tree, graph, const, sum or assert",
                ));
            }
            let (at, name) = (self.cursor.at, self.cursor.name()?);
            let mut length = None;
            if self.cursor.eat("[") {
                let count = self.count()?;
                self.cursor.expect("]")?;
                if names.is_empty() {
                    index = self.index(&count)?;
                }
                length = Some(count);
            }
            names.push((at, name, length));
            if index.is_some() && !self.cursor.sees(":") {
                return Err(self.cursor.expected("`:`"));
            }
        }
        let mut template = self.domain(start)?;
        template.index = index;
        self.close_scope(outer);
        for (at, name, length) in names {
            let variable =
                Variable { name: name.to_owned(), length, source: at..self.cursor.taken, ..template.clone() };
            self.check_rules(&variable)?;
            line.fields.push(Field::Value(self.declare(variable)?));
        }
        Ok(())
    }

    /// What follows the colon, as a variable that has no name yet.
    fn domain(&mut self, declaration: usize) -> Result<Variable> {
        let start = self.cursor.at;
        let mut variable = if self.cursor.sees("[") {
            self.text(declaration)?
        } else if self.cursor.sees("\"") {
            self.word_list(declaration)?
        } else {
            self.numbers(declaration)?
        };
        if variable.widest.is_empty() {
            return Err(self.cursor.error_at(start, "this range is empty"));
        }
        while let rule = self.cursor.word()
            && !rule.is_empty()
        {
            match (rule, Order::ALL.into_iter().find(|order| order.name() == rule)) {
                (_, Some(order)) if variable.order.is_none() => variable.order = Some(order),
                (_, Some(_)) => return Err(self.cursor.error("an array has only one order")),
                ("distinct", _) => variable.distinct = true,
                ("prime", _) => variable.prime = true,
                ("decimals", _) => {
                    return Err(self.cursor.error("`decimals` goes right after a range of numbers"));
                }
                _ => {
                    let error = self.cursor.expected("a rule, a comma or the end of the line");
                    return Err(error.suggest(rule, RULES));
                }
            }
            self.cursor.name()?;
        }
        Ok(variable)
    }

    fn check_rules(&self, variable: &Variable) -> Result<()> {
        let compares = variable.distinct || variable.order.is_some();
        let refusal = match variable.kind {
            _ if compares && variable.length.is_none() => {
                "order and `distinct` are for arrays; for single values write `r: l..n` or `assert u != v`"
            }
            _ if compares && variable.index.is_some() => {
                "an array with an index takes no order and no `distinct`"
            }
            Kind::Text(_) if compares => "strings take no order and no `distinct`",
            Kind::Real { .. } | Kind::Word(_) | Kind::Text(_) if variable.prime => {
                "only an integer can be prime"
            }
            _ => return Ok(()),
        };
        Err(self.cursor.error_at(variable.source.start, refusal))
    }

    fn text(&mut self, declaration: usize) -> Result<Variable> {
        let class = self.cursor.class()?;
        let (mut low, mut high) = (Expr::Number(1), Expr::Number(1));
        if self.cursor.sees("+") || self.cursor.sees("*") {
            return Err(self
                .cursor
                .error("a string needs a limit")
                .help("write its lengths, as in [a-z]{1..100}"));
        }
        if self.cursor.eat("{") {
            low = self.count()?;
            let start = self.cursor.at;
            high = if self.cursor.eat("..") { self.arithmetic()? } else { low.clone() };
            if self.widest(&high).low >= MAX_TOKEN as i128 {
                let most = grouped(MAX_TOKEN as u64 - 1);
                return Err(self
                    .cursor
                    .error_at(start, format!("a string may have at most {most} characters")));
            }
            self.cursor.expect("}")?;
        }
        let mut variable = self.variable("", declaration, Kind::Text(class), low, high);
        variable.widest = variable.widest.meet(Interval::new(0, MAX_TOKEN as i128 - 1));
        Ok(variable)
    }

    fn word_list(&mut self, declaration: usize) -> Result<Variable> {
        let mut words = Vec::new();
        while words.is_empty() || self.cursor.eat("|") {
            let start = self.cursor.at;
            match &self.cursor.words()?[..] {
                [word] if !words.contains(word) => words.push(word.clone()),
                _ => return Err(self.cursor.error_at(start, "each choice is one word, listed once")),
            }
        }
        let last = Expr::Number(words.len() as i128 - 1);
        Ok(self.variable("", declaration, Kind::Word(words), Expr::Number(0), last))
    }

    fn numbers(&mut self, declaration: usize) -> Result<Variable> {
        let low = (self.cursor.at, self.end()?);
        self.cursor.expect("..").map_err(|error| error.help("a range is like 1..100, both ends included"))?;
        let high = (self.cursor.at, self.end()?);
        let mut decimals = 0;
        if self.cursor.eat("decimals") {
            let start = self.cursor.at;
            let Some(count @ 1..=MAX_DECIMALS) = self.arithmetic()?.constant() else {
                return Err(self.cursor.error_at(start, format!("a real has 1 to {MAX_DECIMALS} decimals")));
            };
            decimals = count as u32;
        }
        let [low, high] = [low, high].map(|(at, end)| {
            let (digits, written) = match end {
                End::Integer(expr) => (expr, 0),
                End::Real(number) => (Expr::Number(number.digits), number.decimals),
            };
            let Some(padding) = decimals.checked_sub(written) else {
                let error = self.cursor.error_at(at, "this end has more decimals than the values");
                return Err(error.help("say how many they have, as in `x: 0..0.5 decimals 3`"));
            };
            let end = digits.join(Binary::Multiply, Expr::Number(10i128.pow(padding)));
            match self.widest(&end).meet(Interval::INTEGER).is_empty() {
                true => Err(self
                    .cursor
                    .error_at(at, "values must fit in 64 bits, decimals included")
                    .help("take a longer number as a string, such as [0-9]{1..100}")),
                false => Ok(end),
            }
        });
        let kind = if decimals == 0 { Kind::Integer } else { Kind::Real { decimals } };
        Ok(self.variable("", declaration, kind, low?, high?))
    }

    fn end(&mut self) -> Result<End> {
        let start = self.cursor.at;
        let sign = if self.cursor.eat("-") { -1 } else { 1 };
        if let Some(number) = self.cursor.number()?.filter(|number| number.decimals > 0) {
            return Ok(End::Real(Decimal { digits: sign * number.digits, ..number }));
        }
        self.cursor.at = start;
        self.arithmetic().map(End::Integer)
    }
}
