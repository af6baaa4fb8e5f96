//! Parses one line of values: their names, their rules, and the parts that have no space between them.

use std::collections::BTreeMap;

use super::{Domain, Parser};
use crate::error::Result;
use crate::spec::expr::{Expr, Slot};
use crate::spec::model::rule::{Key, Rule};
use crate::spec::model::{Field, Kind, Line, Variable};

/// Programmers write these before a name out of habit.
const TYPE_NAMES: [&str; 8] = ["int", "integer", "long", "string", "str", "char", "double", "float"];

/// A name of a declaration, its offset, and its length if it is an array.
type Name<'a> = (usize, &'a str, Option<Expr>);

/// The names of a declaration. An array that has an index, or the counter of an open length, is the only one.
struct Names<'a> {
    list: Vec<Name<'a>>,
    index: Option<Slot>,
    counter: Option<Slot>,
}

impl<'a> Parser<'a> {
    pub(super) fn line(&mut self) -> Result<Line> {
        let (mut line, mut joints) = (Line::default(), Vec::new());
        if self.cursor.eat("\"\"") {
            self.model.is_extended = true;
            return Ok(line);
        }
        loop {
            if self.cursor.sees("\"") {
                line.fields.extend(self.cursor.words()?.into_iter().map(Field::Literal));
            } else {
                self.declaration(&mut line)?;
            }
            let at = self.cursor.at;
            if self.cursor.eat("~") {
                joints.push((at, line.fields.len()));
            } else if !self.cursor.eat(",") {
                break;
            }
            self.cursor.skip_lines();
        }
        for (at, field) in line.fields.iter().enumerate() {
            if let Some(variable) = self.variable_of(field).filter(|variable| may_have_blanks(variable)) {
                let is_last = at + 1 == line.fields.len() && variable.length.is_none();
                let message = "a string that may be empty or contain spaces must be last on its line, and \
                               cannot be an array";
                self.require(is_last, variable.source.start, message)?;
            }
            if let Some(open) = self.variable_of(field).filter(|variable| variable.counter.is_some()) {
                let message = "an array without an exact length must be last on its line";
                self.require(at + 1 == line.fields.len(), open.source.start, message)?;
            }
        }
        joints.into_iter().try_for_each(|(at, right)| self.glue(&mut line.fields[right - 1..=right], at))?;
        Ok(line)
    }

    fn variable_of(&self, field: &Field) -> Option<&Variable> {
        if let Field::Value(slot) = field { Some(&self.model.variables[*slot]) } else { None }
    }

    /// Joins the two fields around a `~`, if a reader can always tell where the first one ends.
    fn glue(&mut self, fields: &mut [Field], at: usize) -> Result<()> {
        let mut variables = fields.iter().filter_map(|field| self.variable_of(field));
        let are_single = variables.all(|variable| variable.length.is_none() && !may_have_blanks(variable));
        self.require(
            are_single,
            at,
            "`~` cannot join an array, or a string that may be empty or contain spaces",
        )?;
        let continues = self.variable_of(&fields[0]).map_or(Vec::new(), continuations);
        let starts = match (&fields[1], self.variable_of(&fields[1])) {
            (Field::Literal(word), _) => word.as_bytes()[..1].to_vec(),
            (_, variable) => variable.map_or(Vec::new(), first_characters),
        };
        if starts.iter().any(|start| continues.contains(start)) {
            let error = self.cursor.error_at(at, "it is unclear where the value before `~` ends");
            return Err(error.help(
                "give it a fixed length, as in `h: 0..23 width 2`, or put a quoted separator between the two",
            ));
        }
        self.model.is_extended = true;
        match &mut fields[0] {
            Field::Value(slot) => self.model.variables[*slot].is_glued = true,
            Field::Literal(word) | Field::Prefix(word) => fields[0] = Field::Prefix(std::mem::take(word)),
        }
        Ok(())
    }

    fn declaration(&mut self, line: &mut Line) -> Result<()> {
        let outer = self.visible.len();
        let Names { list: names, index, counter } = self.names()?;
        let is_known = counter.is_none() || self.cursor.word() != "permutation";
        self.require(is_known, self.cursor.at, "a permutation needs an exact length")?;
        let domain = self.domain(names[0].2.clone())?;
        let new = |parser: &Self, name, at| {
            let Domain { kind, low, high, width, long, .. } = &domain;
            let variable = parser.variable(name, at, kind.clone(), low.clone(), high.clone());
            Variable { width: *width, long: long.clone(), ..variable }
        };
        self.require(!new(self, "", domain.start).widest.is_empty(), domain.start, "this range is empty")?;
        let keywords = self.rule_keywords()?;
        self.close_scope(outer);
        self.warn_about(&names, &domain);
        for (at, name, length) in names {
            let slot = self.declare(Variable { length, index, counter, ..new(self, name, at) })?;
            line.fields.push(Field::Value(slot));
            domain.add_rule.iter().try_for_each(|add_rule| add_rule(self, slot))?;
            for (&rule, keyword) in &keywords {
                (self.range_rules[rule].1)(self, keyword, slot)?;
            }
        }
        Ok(())
    }

    /// Parses everything up to the `:`.
    fn names(&mut self) -> Result<Names<'a>> {
        let (mut names, mut index, mut counter) = (Vec::new(), None, None);
        while names.is_empty() || !self.cursor.eat(":") {
            if !names.is_empty() && self.cursor.word().is_empty() {
                return Err(self.cursor.expected("`:` and a range").help(
                    "a line looks like `n m: 1..100, s: [a-z]{n}`, or starts with a keyword such as cases, repeat, tree or assert",
                ));
            }
            let (at, name) = (self.cursor.at, self.cursor.name()?);
            let mut length = None;
            if self.cursor.eat("[") {
                let count;
                (count, counter) = self.open_count(&format!("len({name})"))?;
                let length = length.insert(count);
                self.cursor.expect("]")?;
                if self.cursor.sees("[") {
                    let help =
                        format!("describe a matrix row by row, as in `repeat n {{ {name}[m]: 0..9 }}`");
                    return Err(self.cursor.error("an array has only one length").help(help));
                }
                index = if names.is_empty() { self.index(length)? } else { None };
            }
            names.push((at, name, length));
            if index.is_some() && !self.cursor.sees(":") {
                return Err(self.cursor.expected("`:`"));
            }
            let is_alone = counter.is_none() || names.len() == 1 && self.cursor.sees(":");
            self.require(is_alone, at, "an array without an exact length needs a range of its own")?;
        }
        Ok(Names { list: names, index, counter })
    }

    fn warn_about(&mut self, names: &[Name], domain: &Domain) {
        let message = match (names, &domain.kind) {
            ([(_, first, None), (_, second, _), ..], _) if TYPE_NAMES.contains(first) => {
                format!(
                    "`{first} {second}` declares two values, and the first is named `{first}`; a spec has no types, so remove `{first}`"
                )
            }
            ([(_, name, Some(_))], Kind::Text(class))
                if domain.low == domain.high && domain.low.constant().is_none() =>
            {
                let grid = format!("repeat n {{ {name}: {}{{m}} }}", class.written);
                format!(
                    "`{name}` is a list of strings on one line; for one string on each line, write `{grid}`"
                )
            }
            _ => return,
        };
        self.model.warnings.push((names[0].0, message));
    }

    /// Parses the keywords after a range. They are ordered by the position of their rule in the registry.
    fn rule_keywords(&mut self) -> Result<BTreeMap<usize, &'a str>> {
        let mut found = BTreeMap::new();
        while let (at, word) = (self.cursor.at, self.cursor.word())
            && !word.is_empty()
        {
            let (is_early, early) = (["decimals", "width"].contains(&word), &["decimals", "width"]);
            self.require(!is_early, at, &format!("`{word}` must come directly after a range of numbers"))?;
            let Some(rule) = self.range_rules.iter().position(|rule| rule.0.contains(&word)) else {
                let known = self.range_rules.iter().flat_map(|rule| rule.0).chain(early);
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

    /// Adds a rule that compares the elements of an array, or else the rows of a column.
    pub(crate) fn compare(
        &mut self,
        slot: Slot,
        keyword: &str,
        rule: impl FnOnce(Key) -> Box<dyn Rule>,
    ) -> Result<()> {
        let variable = &mut self.model.variables[slot];
        let key = Key {
            slots: vec![slot],
            is_rows: variable.length.is_none(),
            is_distinct: false,
            ascending: None,
        };
        let reason = match (key.is_rows, &variable.row_count, variable.index) {
            (true, None, _) => {
                "is for arrays and for the columns of a loop; for single values write `r: l..n` or `assert u != v`"
            }
            (.., Some(_)) => "is not supported for an array with an index",
            _ => {
                variable.stored |= variable.is_text();
                self.model.is_extended |= key.is_rows || variable.is_text();
                (if key.is_rows { &mut self.loop_rules } else { &mut variable.rules }).push(rule(key));
                return Ok(());
            }
        };
        Err(self.cursor.error_at(variable.source.start, format!("`{keyword}` {reason}")))
    }

    /// Parses the names of some columns of the current loop, and adds a rule that compares the rows by them.
    pub(crate) fn compare_rows(&mut self, rule: impl FnOnce(Key) -> Box<dyn Rule>) -> Result<()> {
        let mut slots = Vec::new();
        while slots.is_empty() || !self.cursor.at_statement_end() {
            let (at, name) = (self.cursor.at, self.cursor.name()?);
            let slot = self.resolve(name, at)?;
            let is_own = self.model.variables[slot].row_count.is_some() && slot >= self.first_slot;
            self.require(is_own, at, &format!("`{name}` is not a column of this block"))?;
            let variable = &mut self.model.variables[slot];
            variable.stored |= variable.is_sequence();
            let is_supported = !variable.is_text() || variable.length.is_none();
            self.require(is_supported, at, "rows cannot be compared by an array of strings")?;
            slots.push(slot);
            self.cursor.eat(",");
        }
        self.loop_rules.push(rule(Key { slots, is_rows: true, is_distinct: false, ascending: None }));
        Ok(())
    }
}

fn may_have_blanks(variable: &Variable) -> bool {
    variable.class().is_some_and(|class| class.has_space() || variable.widest.low == 0)
}

fn first_characters(variable: &Variable) -> Vec<u8> {
    match &variable.kind {
        Kind::Word(words) => words.iter().map(|word| word.as_bytes()[0]).collect(),
        Kind::Text(class) => class.members.iter().copied().chain(class.is_signed.then_some(b'-')).collect(),
        _ => (b'0'..=b'9').chain((variable.widest.low < 0).then_some(b'-')).collect(),
    }
}

/// The characters that could be read as more of a value that is already complete.
fn continuations(variable: &Variable) -> Vec<u8> {
    match &variable.kind {
        Kind::Word(words) => {
            let after = |short: &String| {
                words.iter().filter_map(|long| long.strip_prefix(short)?.bytes().next()).collect::<Vec<_>>()
            };
            words.iter().flat_map(after).collect()
        }
        Kind::Text(class) if variable.low != variable.high => class.members.clone(),
        Kind::Real(_) | Kind::Float => b".0123456789".to_vec(),
        Kind::Integer if variable.width == 0 => b"0123456789".to_vec(),
        _ => Vec::new(),
    }
}
