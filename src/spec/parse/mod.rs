//! Parses the text of a spec into a [`Model`]. This file handles statements, blocks and scopes.

mod cursor;
mod expression;
mod line;
mod loops;
mod output;
mod range;
mod sum;

use std::collections::BTreeMap;
use std::ops::Range;

use cursor::Cursor;
pub(super) use output::parse_output;
pub(super) use range::Domain;

use super::expr::{EdgeLookup, Expr, Slot};
use super::interval::Interval;
use super::model::rule::Rule;
use super::model::{Assert, Block, Class, Field, Kind, Level, Line, Loop, Model, Statement, Variable};
use crate::error::{Error, Result};
use crate::text::{MAX_TOKEN, show_size};

const MAX_TEXT: usize = 64 << 10;
const MAX_NAMES: usize = 256;
/// These words cannot be names. Do not add the keyword of a new rule, because old specs may use it as a name.
const KEYWORDS: &str = "const cases repeat tree graph sum assert one as until all and or not";

fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// How a rule is written in a spec. Its function gets the keyword that was found.
pub(super) enum RuleSyntax {
    /// One of these keywords follows a range. The function is called for each variable of the declaration.
    AfterRange(&'static [&'static str], ParseRule<()>),
    /// One of these keywords starts a statement at the given offset. The function parses the rest of it.
    /// It returns a new loop, or it adds a rule to [`Parser::loop_rules`].
    Statement(&'static [&'static str], ParseRule<Option<Loop>>),
    /// This keyword replaces a range. The function gets the length of the array or column.
    InsteadOfRange(&'static str, ParseDomain),
    /// The function gets the parts of every range of numbers, and may change what they mean.
    Range(fn(&mut Parser, &mut Domain, &[[Expr; 2]]) -> Result<()>),
}

type ParseDomain = fn(&mut Parser, Option<Expr>) -> Result<Domain>;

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
    registry: Registry,
    /// The names in scope, outermost first.
    visible: Vec<Slot>,
    /// The columns of the loops that have ended in the open blocks. They can be used only with an index.
    columns: Vec<Slot>,
    /// The first slot of the innermost open block.
    first_slot: Slot,
    /// The number of rows, if the innermost open block is a loop of rows.
    row_count: Option<Expr>,
    level: Level,
    /// The number of open blocks, and the depth and size of the current expression.
    nesting: usize,
    depth: usize,
    terms: usize,
    /// Inside the term of a sum, which may use names from closed blocks: the first slot of its block.
    summed: Option<Slot>,
    /// In an output spec: the graphs of the input, each with the slots of its columns.
    graphs: Vec<(EdgeLookup, Range<Slot>)>,
    /// The reals whose ranges already include a tolerance.
    widened: Vec<Slot>,
}

pub(super) fn parse(text: &str, overrides: BTreeMap<String, i64>, rules: Registry) -> Result<Model> {
    Parser::new(text, Model { overrides, ..Model::default() }, rules)?.finish()
}

/// Evaluates an expression of numbers and these constants, such as `2e5` or `MAX_N-1`.
pub(super) fn constant(text: &str, constants: &BTreeMap<String, i128>) -> Option<i128> {
    let model = Model { constants: constants.clone(), ..Model::default() };
    let mut parser = Parser { cursor: Cursor::new(text), model, ..Parser::default() };
    parser.arithmetic().ok()?.constant().filter(|_| parser.cursor.rest().is_empty())
}

/// Parses an expression of a preset for the variable at `slot`. It may use the names that are in scope
/// there, and also those that come later in the same block.
pub(super) fn expression_at(model: &mut Model, slot: Slot, text: &str) -> Result<Expr> {
    let (own, variables) = (&model.variables[slot], &model.variables);
    let depth = |other| {
        model.loops.iter().filter(|rows| rows.slots.contains(&other) && !rows.slots.contains(&slot)).count()
    };
    let candidates = 0..own.scope_end.min(variables.len());
    let is_visible = |&other: &Slot| {
        own.index == Some(other) || (depth(other) == 0 && variables[other].scope_end >= own.scope_end)
    };
    let visible = candidates.clone().filter(is_visible).collect();
    let columns =
        candidates.filter(|&other| depth(other) == 1 && variables[other].row_count.is_some()).collect();
    let mut parser = Parser {
        cursor: Cursor::new(text),
        model: std::mem::take(model),
        visible,
        columns,
        ..Parser::default()
    };
    let parsed = parser.arithmetic().and_then(|expr| parser.end_statement().map(|()| expr));
    *model = parser.model;
    parsed
}

/// Parses a character class of a preset, such as `[ab]`.
pub(super) fn class(text: &str) -> Option<Class> {
    let mut cursor = Cursor::new(text);
    cursor.sees("[").then(|| cursor.class().ok())?.filter(|_| cursor.rest().is_empty())
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, model: Model, rules: Registry) -> Result<Self> {
        if text.len() > MAX_TEXT {
            return Err(Error::problem(format!("a spec may be at most {} long", show_size(MAX_TEXT as u64))));
        }
        let model = Model { text: text.to_owned(), ..model };
        let mut parser = Parser { cursor: Cursor::new(text), model, registry: rules, ..Parser::default() };
        for syntax in rules.iter().copied().flatten() {
            match *syntax {
                RuleSyntax::AfterRange(words, parse) => parser.range_rules.push((words, parse)),
                RuleSyntax::Statement(words, parse) => {
                    parser.statement_rules.extend(words.iter().map(|&word| (word, parse)))
                }
                _ => {}
            }
        }
        Ok(parser)
    }

    fn finish(mut self) -> Result<Model> {
        self.model.body = self.statements()?;
        self.require(!self.cursor.sees("}"), self.cursor.at, "this `}` has no matching `{`")?;
        Ok(self.model)
    }

    fn is_output(&self) -> bool {
        self.model.output.is_some()
    }

    /// Returns an error that points at the offset `at`, unless `condition` is true.
    pub(super) fn require(&self, condition: bool, at: usize, message: &str) -> Result<()> {
        if condition { Ok(()) } else { Err(self.cursor.error_at(at, message)) }
    }

    /// Parses statements until a `}` or the end of the text.
    fn statements(&mut self) -> Result<Block> {
        let (mut block, first_slot) = (Block::default(), self.model.variables.len());
        while self.has_statement() {
            self.first_slot = first_slot;
            let start = self.cursor.at;
            if self.cursor.eat("const") {
                self.constant()?;
            } else if self.cursor.eat("sum") {
                self.sum(&mut block, start)?;
            } else if self.is_output() && self.output_statement(&mut block, start)? {
            } else if self.cursor.eat("assert") {
                let assert = self.assert(start)?;
                self.attach_assert(&mut block, assert)?;
            } else {
                let message = "only `sum`, `assert` and `const` may follow the cases";
                self.require(self.model.case_count().is_none(), start, message)?;
                self.statement(&mut block, start)?;
            }
            let has_loop = self.loop_rules.is_empty() || self.row_count.is_some();
            self.require(
                has_loop,
                start,
                "this rule must be directly inside a block of rows, such as `repeat`",
            )?;
            self.end_statement()?;
        }
        if block.statements.is_empty() {
            let line = if self.is_output() { "a line of output" } else { "a line of input" };
            return Err(self.cursor.expected(line).help("describe one, as in `n: 1..100`"));
        }
        // The block of the cases, or else the whole file, is the last one that ends at this level.
        if self.level != Level::Row && self.model.case_count().is_none() {
            self.model.case_scope = (self.visible.clone(), self.columns.clone());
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

    fn statement(&mut self, block: &mut Block, start: usize) -> Result<()> {
        let word = self.cursor.word();
        let rule = self.statement_rules.iter().copied().find(|rule| rule.0 == word);
        let is_name = match is_keyword(word) {
            true => self.cursor.rest()[word.len()..].starts_with([':', '[']),
            false => self.cursor.sees_declaration(),
        };
        let loops = match (if is_name { "" } else { word }, rule) {
            ("one", _) => return self.one_of().map(|lines| block.statements.push(lines)),
            ("if", _) if self.cursor.eat(word) => return self.branches(block, start),
            ("cases", _) if self.is_output() => {
                let error = self
                    .cursor
                    .error("an output spec describes the output of one case, so it has no `cases`");
                return Err(error.help(
                    "keep only what is inside this block; Cairn repeats it for each case of the input",
                ));
            }
            ("cases", _) if self.cursor.eat(word) => Some(self.cases(start)?),
            ("repeat", _) if self.cursor.eat(word) => Some(self.repeat(start)?),
            (_, Some((keyword, parse))) if !is_name && self.cursor.eat(word) => {
                self.model.is_extended |= !is_keyword(word);
                parse(self, keyword, start)?
            }
            _ => return self.line().map(|line| block.statements.push(Statement::Line(line))),
        };
        loops.into_iter().for_each(|rows| self.add_loop(block, rows));
        Ok(())
    }

    fn add_loop(&mut self, block: &mut Block, rows: Loop) {
        block.statements.push(Statement::Loop(self.model.loops.len()));
        self.model.loops.push(rows);
    }

    fn one_of(&mut self) -> Result<Statement> {
        ["one", "of", "{"].into_iter().try_for_each(|word| self.cursor.expect(word))?;
        let (first, outer, row_count) =
            (self.model.variants.len(), self.visible.len(), self.row_count.take());
        let mut lines: Vec<Line> = Vec::new();
        while self.has_statement() || lines.is_empty() {
            let start = self.cursor.at;
            if let Some(line) = lines.last_mut()
                && self.cursor.eat("assert")
            {
                match self.is_output() {
                    true => line.steps.push(self.output_assert(start)?),
                    false => line.asserts.push(self.assert(start)?),
                }
            } else {
                self.close_scope(outer);
                let line = self.line()?;
                let word =
                    if let Some(Field::Literal(word)) = line.fields.first() { Some(word) } else { None };
                let is_new = word.is_some_and(|word| !self.model.variants[first..].contains(word));
                self.require(
                    is_new,
                    start,
                    "each choice must start with a different quoted word, without `~`",
                )?;
                self.model.variants.extend(word.cloned());
                lines.push(line);
            }
            self.end_statement()?;
        }
        self.close_scope(outer);
        self.row_count = row_count;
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

    /// Adds an assert to the first line or loop of the block after which it can be evaluated.
    fn attach_assert(&mut self, block: &mut Block, assert: Assert) -> Result<()> {
        let latest = assert.condition.slots().pop();
        for statement in &mut block.statements {
            let asserts = match statement {
                Statement::Line(line) if line.slots().last() >= latest => &mut line.asserts,
                Statement::Loop(id)
                    if latest.is_some_and(|slot| self.model.loops[*id].slots.contains(&slot)) =>
                {
                    &mut self.model.loops[*id].asserts
                }
                _ => continue,
            };
            asserts.push(assert);
            return Ok(());
        }
        Err(self.cursor.error_at(assert.source.start, "an assert must follow the line that it refers to"))
    }

    /// Parses a number of rows or elements.
    pub(super) fn count(&mut self) -> Result<Expr> {
        let (start, count) = (self.cursor.at, self.arithmetic()?);
        self.require(self.model.widest(&count).high >= 0, start, "this count is negative")?;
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

    fn variable(&self, name: &str, start: usize, kind: Kind, low: Expr, high: Expr) -> Variable {
        let lengths = Interval::new(0, MAX_TOKEN as i128 - 1);
        let possible = if matches!(kind, Kind::Text(_)) { lengths } else { Interval::INTEGER };
        let is_written = kind != Kind::Counter;
        let is_chosen =
            self.is_output() && (is_written || self.model.is_chosen(&low) || self.model.is_chosen(&high));
        Variable {
            name: name.to_owned(),
            first_slot: self.model.named(name).next().unwrap_or(self.model.variables.len()),
            kind,
            widest: Interval::new(self.model.widest(&low).low, self.model.widest(&high).high)
                .intersect(possible),
            low,
            high,
            length: None,
            index: None,
            rules: Vec::new(),
            stored: false,
            row_count: self.row_count.clone().filter(|_| is_written),
            keeps_rows: false,
            keeps_items: false,
            counter: None,
            is_chosen,
            is_defined: false,
            width: 0,
            is_glued: false,
            long: None,
            sums: Vec::new(),
            level: self.level,
            scope_end: Slot::MAX,
            source: start..self.cursor.token_end,
        }
    }

    fn declare(&mut self, variable: Variable) -> Result<Slot> {
        self.check_unused(&variable.name, variable.source.start)?;
        self.add_variable(variable).inspect(|&slot| self.visible.push(slot))
    }

    /// Adds a variable that no expression can name.
    fn add_variable(&mut self, variable: Variable) -> Result<Slot> {
        let slot = self.model.variables.len();
        let message = format!("a spec may have at most {MAX_NAMES} names");
        self.require(slot < MAX_NAMES, self.cursor.at, &message)?;
        self.model.variables.push(variable);
        Ok(slot)
    }

    fn is_declared(&self, name: &str) -> bool {
        self.model.constants.contains_key(name)
            || self.visible.iter().any(|&slot| self.model.variables[slot].name == name)
    }

    fn check_unused(&self, name: &str, start: usize) -> Result<()> {
        let reason = match self.is_declared(name) {
            true => "is already declared",
            false if is_keyword(name) => "is a keyword",
            false => return Ok(()),
        };
        Err(self.cursor.error_at(start, format!("`{name}` {reason}")).help("choose another name"))
    }

    /// Ends the scope of all names except the first `outer` ones.
    fn close_scope(&mut self, outer: usize) {
        let end = self.model.variables.len();
        self.visible.drain(outer..).for_each(|slot| self.model.variables[slot].scope_end = end);
    }

    /// The column of an earlier loop that has this name, unless a name in scope hides it.
    fn closed_column(&self, name: &str) -> Option<Slot> {
        let found = self.columns.iter().rfind(|&&slot| self.model.variables[slot].name == name);
        found.copied().filter(|_| !self.is_declared(name))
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
            (_, None) if self.closed_column(name).is_some() => Err(error("is a column of an earlier block")
                .help(format!("write `{name}[i]` for its value in row i"))),
            (_, None) => Err(error("can be used only inside its block")),
        }
    }
}
