//! Parses the text of a spec into a [`Model`]. This file handles statements, blocks and scopes.

mod cursor;
mod expression;
mod line;
mod loops;

use std::collections::BTreeMap;

use cursor::Cursor;

use super::expr::{Expr, Slot};
use super::interval::Interval;
use super::model::rule::Rule;
use super::model::{
    Assert, Block, Field, Kind, Level, Line, Loop, MAX_SUMS, Model, Statement, Sum, Variable,
};
use crate::error::{Error, Result};
use crate::text::{MAX_TOKEN, show_size};

const MAX_TEXT: usize = 64 << 10;
const MAX_NAMES: usize = 256;
/// These words cannot be names. Do not add the keyword of a new rule, because old specs may use it as a name.
const KEYWORDS: &str = "const cases repeat tree graph sum assert one as until all and or not";

/// How a rule is written in a spec. Its function gets the keyword that was found.
pub(super) enum RuleSyntax {
    /// One of these keywords follows a range. The function is called for each variable of the declaration.
    AfterRange(&'static [&'static str], ParseRule<()>),
    /// One of these keywords starts a statement at the given offset. The function parses the rest of it.
    /// It returns a new loop, or it adds a rule to [`Parser::loop_rules`].
    Statement(&'static [&'static str], ParseRule<Option<Loop>>),
}

/// It gets the keyword, and a slot or an offset: see [`RuleSyntax`].
type ParseRule<T> = fn(&mut Parser, &str, usize) -> Result<T>;
pub(super) type Registry = &'static [&'static [RuleSyntax]];

#[derive(Default)]
pub(super) struct Parser<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) model: Model,
    /// The rules of the innermost loop that is open.
    pub(super) loop_rules: Vec<Box<dyn Rule>>,
    /// The keywords that may follow a range, grouped by rule, and the keywords that start a statement.
    range_rules: Vec<(&'static [&'static str], ParseRule<()>)>,
    statement_rules: Vec<(&'static str, ParseRule<Option<Loop>>)>,
    /// The names in scope, outermost first.
    visible: Vec<Slot>,
    level: Level,
    /// The number of open blocks, and the depth and size of the current expression.
    nesting: usize,
    depth: usize,
    terms: usize,
    /// Inside the term of a sum, which may use names from closed blocks: the first slot of its block.
    summed: Option<Slot>,
}

pub(super) fn parse(text: &str, overrides: BTreeMap<String, i64>, rules: Registry) -> Result<Model> {
    if text.len() > MAX_TEXT {
        return Err(Error::problem(format!("a spec may be at most {} long", show_size(MAX_TEXT as u64))));
    }
    let model = Model { text: text.to_owned(), overrides, ..Model::default() };
    let mut parser = Parser { cursor: Cursor::new(text), model, ..Parser::default() };
    for syntax in rules.iter().copied().flatten() {
        match *syntax {
            RuleSyntax::AfterRange(words, parse) => parser.range_rules.push((words, parse)),
            RuleSyntax::Statement(words, parse) => {
                parser.statement_rules.extend(words.iter().map(|&word| (word, parse)))
            }
        }
    }
    parser.model.body = parser.statements()?;
    parser.require(!parser.cursor.sees("}"), parser.cursor.at, "this `}` has no matching `{`")?;
    Ok(parser.model)
}

/// Evaluates an expression of numbers and these constants, such as `2e5` or `MAX_N-1`.
pub(super) fn constant(text: &str, constants: &BTreeMap<String, i128>) -> Option<i128> {
    let model = Model { constants: constants.clone(), ..Model::default() };
    let mut parser = Parser { cursor: Cursor::new(text), model, ..Parser::default() };
    parser.arithmetic().ok()?.constant().filter(|_| parser.cursor.rest().is_empty())
}

impl Parser<'_> {
    /// Returns an error that points at the offset `at`, unless `condition` is true.
    pub(super) fn require(&self, condition: bool, at: usize, message: &str) -> Result<()> {
        if condition { Ok(()) } else { Err(self.cursor.error_at(at, message)) }
    }

    /// Parses statements until a `}` or the end of the text.
    fn statements(&mut self) -> Result<Block> {
        let (mut block, first_slot) = (Block::default(), self.model.variables.len());
        while self.has_statement() {
            let start = self.cursor.at;
            if self.cursor.eat("const") {
                self.constant()?;
            } else if self.cursor.eat("sum") {
                block.sums.push(self.sum(start, first_slot)?);
            } else if self.cursor.eat("assert") {
                let assert = self.assert(start)?;
                self.attach_assert(&mut block, assert)?;
            } else {
                let message = "only `sum`, `assert` and `const` may follow the cases";
                self.require(self.model.case_count().is_none(), start, message)?;
                block.statements.extend(self.statement(start)?);
            }
            let has_loop = self.loop_rules.is_empty() || self.level == Level::Row;
            self.require(has_loop, start, "this rule must be inside a block of rows, such as `repeat`")?;
            self.end_statement()?;
        }
        if block.statements.is_empty() {
            return Err(self.cursor.expected("a line of input").help("describe one, as in `n: 1..100`"));
        }
        Ok(block)
    }

    fn has_statement(&mut self) -> bool {
        self.cursor.skip_lines();
        !self.cursor.at_statement_end()
    }

    fn end_statement(&self) -> Result<()> {
        if self.cursor.at_statement_end() { Ok(()) } else { Err(self.cursor.expected("the end of the line")) }
    }

    fn statement(&mut self, start: usize) -> Result<Option<Statement>> {
        let word = self.cursor.word();
        let rule = self.statement_rules.iter().copied().find(|rule| rule.0 == word);
        let is_name = self.cursor.rest()[word.len()..].starts_with([':', '[']);
        let rows = match (if is_name { "" } else { word }, rule) {
            ("one", _) => return self.one_of().map(Some),
            ("cases", _) if self.cursor.eat(word) => Some(self.cases(start)?),
            ("repeat", _) if self.cursor.eat(word) => {
                Some(self.count().and_then(|count| self.rows(start, count))?)
            }
            (_, Some((keyword, parse))) if !is_name && self.cursor.eat(word) => parse(self, keyword, start)?,
            _ => return self.line().map(|line| Some(Statement::Line(line))),
        };
        let statement = rows.is_some().then_some(Statement::Loop(self.model.loops.len()));
        self.model.loops.extend(rows);
        Ok(statement)
    }

    fn one_of(&mut self) -> Result<Statement> {
        ["one", "of", "{"].into_iter().try_for_each(|word| self.cursor.expect(word))?;
        let (first, outer) = (self.model.variants.len(), self.visible.len());
        let mut lines: Vec<Line> = Vec::new();
        while self.has_statement() || lines.is_empty() {
            let start = self.cursor.at;
            if let Some(line) = lines.last_mut()
                && self.cursor.eat("assert")
            {
                line.asserts.push(self.assert(start)?);
            } else {
                self.close_scope(outer);
                let line = self.line()?;
                let word = if let Field::Literal(word) = &line.fields[0] { Some(word) } else { None };
                let is_new = word.is_some_and(|word| !self.model.variants[first..].contains(word));
                self.require(is_new, start, "each choice must start with a different quoted word")?;
                self.model.variants.extend(word.cloned());
                lines.push(line);
            }
            self.end_statement()?;
        }
        self.close_scope(outer);
        self.cursor.expect("}")?;
        Ok(Statement::OneOf(lines, first))
    }

    fn constant(&mut self) -> Result<()> {
        let (start, name) = (self.cursor.at, self.cursor.name()?);
        self.check_unused(name, start)?;
        self.cursor.expect("=")?;
        let (start, message) = (self.cursor.at, "a constant may use only numbers and other constants");
        let value = self.arithmetic()?.constant().ok_or_else(|| self.cursor.error_at(start, message))?;
        let value = self.model.overrides.get(name).map_or(value, |&value| value.into());
        self.model.constants.insert(name.to_owned(), value);
        Ok(())
    }

    fn assert(&mut self, start: usize) -> Result<Assert> {
        Ok(Assert { condition: self.condition()?, source: start..self.cursor.token_end, implied: false })
    }

    /// Adds an assert to the first line of the block after which it can be evaluated.
    fn attach_assert(&self, block: &mut Block, assert: Assert) -> Result<()> {
        let latest = assert.condition.slots().pop();
        for statement in &mut block.statements {
            if let Statement::Line(line) = statement
                && line.slots().last() >= latest
            {
                line.asserts.push(assert);
                return Ok(());
            }
        }
        Err(self.cursor.error_at(assert.source.start, "an assert must follow the line that it refers to"))
    }

    fn sum(&mut self, start: usize, first_slot: Slot) -> Result<usize> {
        let at = self.cursor.at;
        self.summed = Some(first_slot);
        let term = self.arithmetic()?;
        self.summed = None;
        self.cursor.expect("<=")?;
        let limit = self.arithmetic()?;
        let (mut slots, variables, number) = (term.slots(), &self.model.variables, self.model.sums.len());
        let is_in_block = |&slot: &Slot| slot >= first_slot && variables[slot].kind != Kind::Counter;
        let Some(trigger) = slots.pop().filter(is_in_block) else {
            return Err(self.cursor.error_at(at, "a sum must add up values that are read in its block"));
        };
        let together =
            slots.iter().all(|&slot| variables[slot].scope_end > trigger && variables[slot].length.is_none());
        let is_repeated = variables[trigger].length.is_some() || !self.visible.contains(&trigger);
        self.require(together, at, "these values are not read together, so they cannot be in one sum")?;
        let limit_is_first = limit.slots().pop() < Some(trigger);
        self.require(limit_is_first, at, "the limit of a sum must be read before the summed values")?;
        self.require(self.widest(&term).low >= 0, at, "the summed values must never be negative")?;
        self.require(number < MAX_SUMS, at, &format!("a spec may have at most {MAX_SUMS} sums"))?;
        let message = "this value is read only once in the block; put the sum after the `}`";
        self.require(is_repeated || self.level == Level::File, at, message)?;
        self.model.variables[trigger].sums.push(number);
        let source = start..self.cursor.token_end;
        self.model.sums.push(Sum { term, limit, trigger, level: self.level, source });
        Ok(number)
    }

    /// Parses a number of rows or elements.
    pub(super) fn count(&mut self) -> Result<Expr> {
        let (start, count) = (self.cursor.at, self.arithmetic()?);
        self.require(self.widest(&count).high >= 0, start, "this count is negative")?;
        Ok(count)
    }

    /// Parses an optional `as i`.
    fn index(&mut self, count: &Expr) -> Result<Option<Slot>> {
        if !self.cursor.eat("as") {
            return Ok(None);
        }
        let (start, name) = (self.cursor.at, self.cursor.name()?);
        self.declare(self.variable(name, start, Kind::Counter, Expr::Number(1), count.clone())).map(Some)
    }

    fn widest(&self, expr: &Expr) -> Interval {
        let widest = |slot: Slot| self.model.variables[slot].widest;
        let is_text = |slot: Slot| self.model.variables[slot].is_text();
        Interval::of(expr, &widest, &|slot| {
            if is_text(slot) { Interval::new(b' ', b'~') } else { widest(slot) }
        })
    }

    fn variable(&self, name: &str, start: usize, kind: Kind, low: Expr, high: Expr) -> Variable {
        let lengths = Interval::new(0, MAX_TOKEN as i128 - 1);
        let possible = if matches!(kind, Kind::Text(_)) { lengths } else { Interval::INTEGER };
        Variable {
            name: name.to_owned(),
            first_slot: self.model.named(name).next().unwrap_or(self.model.variables.len()),
            kind,
            widest: Interval::new(self.widest(&low).low, self.widest(&high).high).intersect(possible),
            low,
            high,
            length: None,
            index: None,
            rules: Vec::new(),
            stored: false,
            sums: Vec::new(),
            level: self.level,
            scope_end: Slot::MAX,
            source: start..self.cursor.token_end,
        }
    }

    fn declare(&mut self, variable: Variable) -> Result<Slot> {
        self.check_unused(&variable.name, variable.source.start)?;
        let slot = self.model.variables.len();
        let message = format!("a spec may have at most {MAX_NAMES} names");
        self.require(slot < MAX_NAMES, self.cursor.at, &message)?;
        self.model.variables.push(variable);
        self.visible.push(slot);
        Ok(slot)
    }

    fn check_unused(&self, name: &str, start: usize) -> Result<()> {
        let is_visible = self.visible.iter().any(|&slot| self.model.variables[slot].name == name);
        let reason = match is_visible || self.model.constants.contains_key(name) {
            true => "is already declared",
            false if KEYWORDS.split(' ').any(|keyword| keyword == name) => "is a keyword",
            false => return Ok(()),
        };
        Err(self.cursor.error_at(start, format!("`{name}` {reason}")).help("choose another name"))
    }

    /// Ends the scope of all names except the first `outer` ones.
    fn close_scope(&mut self, outer: usize) {
        let end = self.model.variables.len();
        self.visible.drain(outer..).for_each(|slot| self.model.variables[slot].scope_end = end);
    }

    pub(super) fn resolve(&self, name: &str, start: usize) -> Result<Slot> {
        let name_of = |slot: &Slot| self.model.variables[*slot].name.as_str();
        if let Some(&slot) = self.visible.iter().find(|slot| name_of(slot) == name) {
            return Ok(slot);
        }
        let closed = Vec::from_iter(self.model.named(name).filter(|&slot| slot >= self.summed.unwrap_or(0)));
        let known = self.visible.iter().map(name_of).chain(self.model.constants.keys().map(String::as_str));
        let error = |text: &str| self.cursor.error_at(start, format!("`{name}` {text}"));
        match (&closed[..], self.summed) {
            ([slot], Some(_)) => Ok(*slot),
            ([], _) => Err(error("is not declared before this point").suggest(name, known)),
            (_, Some(_)) => Err(error("is the name of several values").help("give them different names")),
            (_, None) => Err(error("can be used only inside its block")),
        }
    }
}
