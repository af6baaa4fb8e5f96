//! Parses one line of values: their names, their ranges and their rules.

use std::collections::BTreeMap;

use super::Parser;
use crate::error::Result;
use crate::spec::expr::{Expr, Slot};
use crate::spec::interval::Interval;
use crate::spec::model::rule::Rule;
use crate::spec::model::{Field, Kind, Line, Variable};
use crate::text::{MAX_TOKEN, grouped};

const MAX_DECIMALS: i128 = 15;

/// The kind of a value, and the bounds of its number.
type Domain = (Kind, Expr, Expr);

impl<'a> Parser<'a> {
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
            {
                let is_last = at + 1 == line.fields.len() && variable.length.is_none();
                let message = "a string that may be empty or contain spaces must be last on its line, and \
                               cannot be an array";
                self.require(is_last, variable.source.start, message)?;
            }
        }
        Ok(line)
    }

    fn declaration(&mut self, line: &mut Line) -> Result<()> {
        let (outer, mut names, mut index) = (self.visible.len(), Vec::new(), None);
        while names.is_empty() || !self.cursor.eat(":") {
            if !names.is_empty() && self.cursor.word().is_empty() {
                let statements: String =
                    self.statement_rules.iter().map(|rule| format!("{}, ", rule.0)).collect();
                return Err(self.cursor.expected("`:` and a range").help(format!(
                    "a line looks like `n m: 1..100, s: [a-z]{{n}}`, or starts with cases, repeat, {statements}const, sum or assert",
                )));
            }
            let (at, name) = (self.cursor.at, self.cursor.name()?);
            let length = if self.cursor.eat("[") { Some(self.count()?) } else { None };
            if let Some(length) = &length {
                self.cursor.expect("]")?;
                index = if names.is_empty() { self.index(length)? } else { None };
            }
            names.push((at, name, length));
            if index.is_some() && !self.cursor.sees(":") {
                return Err(self.cursor.expected("`:`"));
            }
        }
        let start = self.cursor.at;
        let (kind, low, high) = match self.cursor.rest().chars().next() {
            Some('[') => self.text()?,
            Some('"') => self.word_list()?,
            _ => self.numbers()?,
        };
        let new =
            |parser: &Self, name, at| parser.variable(name, at, kind.clone(), low.clone(), high.clone());
        self.require(!new(self, "", start).widest.is_empty(), start, "this range is empty")?;
        let keywords = self.rule_keywords()?;
        self.close_scope(outer);
        for (at, name, length) in names {
            let slot = self.declare(Variable { length, index, ..new(self, name, at) })?;
            line.fields.push(Field::Value(slot));
            for (&rule, keyword) in &keywords {
                (self.range_rules[rule].1)(self, keyword, slot)?;
            }
        }
        Ok(())
    }

    /// Parses the keywords after a range. They are ordered by the position of their rule in the registry.
    fn rule_keywords(&mut self) -> Result<BTreeMap<usize, &'a str>> {
        let mut found = BTreeMap::new();
        while let (at, word) = (self.cursor.at, self.cursor.word())
            && !word.is_empty()
        {
            self.require(word != "decimals", at, "`decimals` must come directly after a range of numbers")?;
            let Some(rule) = self.range_rules.iter().position(|rule| rule.0.contains(&word)) else {
                let known = self.range_rules.iter().flat_map(|rule| rule.0).chain(&["decimals"]);
                return Err(self
                    .cursor
                    .expected("a rule, a comma or the end of the line")
                    .suggest(word, known));
            };
            let keywords = self.range_rules[rule].0;
            if let Some(other) = found.insert(rule, word) {
                self.require(keywords.len() == 1, at, &format!("`{word}` cannot follow `{other}`"))?;
            }
            self.cursor.name()?;
        }
        Ok(found)
    }

    /// Adds a rule that compares the elements of an array, if the variable can have such a rule.
    pub(crate) fn add_array_rule(&mut self, slot: Slot, keyword: &str, rule: Box<dyn Rule>) -> Result<()> {
        let variable = &mut self.model.variables[slot];
        let reason = match (&variable.length, variable.index) {
            (None, _) => "is for arrays; for single values write `r: l..n` or `assert u != v`",
            (_, Some(_)) => "is not supported for an array with an index",
            _ if variable.is_text() => "is not supported for strings",
            _ => {
                variable.rules.push(rule);
                return Ok(());
            }
        };
        Err(self.cursor.error_at(variable.source.start, format!("`{keyword}` {reason}")))
    }

    fn text(&mut self) -> Result<Domain> {
        let kind = Kind::Text(self.cursor.class()?);
        if self.cursor.sees("+") || self.cursor.sees("*") {
            let error = self.cursor.error("a string needs a limit on its length");
            return Err(error.help("write the range of lengths, as in [a-z]{1..100}"));
        } else if !self.cursor.eat("{") {
            return Ok((kind, Expr::Number(1), Expr::Number(1)));
        }
        let (low, start) = (self.count()?, self.cursor.at);
        let high = if self.cursor.eat("..") { self.arithmetic()? } else { low.clone() };
        let message = format!("a string may have at most {} characters", grouped(MAX_TOKEN as u64 - 1));
        self.require(self.widest(&high).low < MAX_TOKEN as i128, start, &message)?;
        self.cursor.expect("}").map(|()| (kind, low, high))
    }

    fn word_list(&mut self) -> Result<Domain> {
        let mut words = Vec::new();
        while words.is_empty() || self.cursor.eat("|") {
            let (start, choice) = (self.cursor.at, self.cursor.words()?);
            let is_new_word = choice.len() == 1 && !words.contains(&choice[0]);
            self.require(is_new_word, start, "each choice must be one word, and must be listed only once")?;
            words.extend(choice);
        }
        let last = Expr::Number(words.len() as i128 - 1);
        Ok((Kind::Word(words), Expr::Number(0), last))
    }

    fn numbers(&mut self) -> Result<Domain> {
        let low = (self.cursor.at, self.bound()?);
        self.cursor.expect("..").map_err(|error| error.help("a range such as 1..100 includes both ends"))?;
        let high = (self.cursor.at, self.bound()?);
        let mut decimals = 0;
        if self.cursor.eat("decimals") {
            let (start, count) = (self.cursor.at, self.arithmetic()?.constant().unwrap_or(0));
            let message = format!("a real must have 1 to {MAX_DECIMALS} decimals");
            self.require((1..=MAX_DECIMALS).contains(&count), start, &message)?;
            decimals = count as u32;
        }
        let [low, high] = [low, high].map(|(at, (digits, written))| {
            let Some(padding) = decimals.checked_sub(written) else {
                let error = self.cursor.error_at(at, "this bound has more decimals than the values");
                return Err(error.help("give the number of decimals, as in `x: 0..0.5 decimals 3`"));
            };
            let bound = digits.times(Expr::Number(10i128.pow(padding)));
            if self.widest(&bound).intersect(Interval::INTEGER).is_empty() {
                let error = self.cursor.error_at(at, "values must fit in 64 bits, including their decimals");
                return Err(error.help("read a longer number as a string, such as [0-9]{1..100}"));
            }
            Ok(bound)
        });
        Ok((if decimals == 0 { Kind::Integer } else { Kind::Real(decimals) }, low?, high?))
    }

    /// Parses one end of a range. Returns its value without the decimal point, and its number of decimals.
    fn bound(&mut self) -> Result<(Expr, u32)> {
        let start = self.cursor.at;
        let sign = if self.cursor.eat("-") { -1 } else { 1 };
        if let Some((digits, decimals @ 1..)) = self.cursor.number()? {
            return Ok((Expr::Number(sign * digits), decimals));
        }
        self.cursor.at = start;
        Ok((self.arithmetic()?, 0))
    }
}
