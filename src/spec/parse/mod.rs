//! Text to a [`Model`]: statements, blocks and scopes.

mod cursor;
mod expression;
mod line;
mod loops;

use std::collections::BTreeMap;

use cursor::Cursor;

use super::expr::Expr;
use super::interval::Interval;
use super::model::{
    Assert, Block, Field, Kind, Line, MAX_SUMS, Model, Place, Slot, Statement, Sum, Variable,
};
use crate::error::{Error, Result};
use crate::text::show_size;

const MAX_TEXT: usize = 64 << 10;
const MAX_NAMES: usize = 256;
const KEYWORDS: [&str; 14] = [
    "const", "cases", "repeat", "tree", "graph", "sum", "assert", "one", "as", "until", "all", "and", "or",
    "not",
];

struct Parser<'a> {
    cursor: Cursor<'a>,
    model: Model,
    /// The names in scope, outermost first.
    visible: Vec<Slot>,
    place: Place,
    /// Open blocks, and the depth and size of the expression at hand.
    nesting: usize,
    depth: usize,
    terms: usize,
    /// Within the term of a sum, which also sees into closed blocks: the first slot of its block.
    summed: Option<Slot>,
}

pub(super) fn parse(text: &str, overrides: BTreeMap<String, i64>) -> Result<Model> {
    if text.len() > MAX_TEXT {
        return Err(Error::problem(format!("a spec may be at most {} long", show_size(MAX_TEXT as u64))));
    }
    let mut parser = Parser::new(text, Model { text: text.to_owned(), overrides, ..Model::default() });
    parser.model.body = parser.statements()?;
    if parser.cursor.sees("}") {
        return Err(parser.cursor.error("this `}` closes nothing"));
    }
    Ok(parser.model)
}

/// The value of arithmetic on numbers and these constants, such as `2e5` or `MAX_N-1`.
pub(super) fn constant(text: &str, constants: &BTreeMap<String, i128>) -> Option<i128> {
    let mut parser = Parser::new(text, Model { constants: constants.clone(), ..Model::default() });
    parser.arithmetic().ok()?.constant().filter(|_| parser.cursor.rest().is_empty())
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, model: Model) -> Self {
        let (cursor, visible) = (Cursor::new(text), Vec::new());
        Self { cursor, model, visible, place: Place::File, nesting: 0, depth: 0, terms: 0, summed: None }
    }

    /// The statements up to a `}` or the end of the text.
    fn statements(&mut self) -> Result<Block> {
        let (mut block, first_slot) = (Block::default(), self.model.variables.len());
        let mut closed = false;
        while self.another_statement() {
            let start = self.cursor.at;
            if self.cursor.eat("const") {
                self.constant()?;
            } else if self.cursor.eat("sum") {
                block.sums.push(self.sum(start, first_slot)?);
            } else if self.cursor.eat("assert") {
                let assert = self.assert(start)?;
                self.deciding_line(&mut block, &assert)?.asserts.push(assert);
            } else if closed {
                return Err(self.cursor.error("only `sum`, `assert` and `const` may follow the cases"));
            } else {
                closed = self.cursor.word() == "cases";
                block.statements.push(self.statement()?);
            }
            self.end_statement()?;
        }
        if block.statements.is_empty() {
            return Err(self.cursor.expected("a line of input").help("describe one, as in `n: 1..100`"));
        }
        Ok(block)
    }

    fn another_statement(&mut self) -> bool {
        self.cursor.skip_lines();
        !self.cursor.at_statement_end()
    }

    fn end_statement(&self) -> Result<()> {
        if self.cursor.at_statement_end() { Ok(()) } else { Err(self.cursor.expected("the end of the line")) }
    }

    fn statement(&mut self) -> Result<Statement> {
        let start = self.cursor.at;
        let word = self.cursor.word();
        if self.cursor.rest()[word.len()..].starts_with([':', '[']) {
            return self.line().map(Statement::Line);
        }
        if self.cursor.eat("cases") {
            self.cases(start).map(Statement::Loop)
        } else if self.cursor.eat("repeat") {
            self.repeat(start).map(Statement::Loop)
        } else if self.cursor.eat("tree") || self.cursor.eat("graph") {
            self.graph(start, word == "tree").map(Statement::Loop)
        } else if word == "one" {
            self.one_of()
        } else {
            self.line().map(Statement::Line)
        }
    }

    fn one_of(&mut self) -> Result<Statement> {
        for word in ["one", "of", "{"] {
            self.cursor.expect(word)?;
        }
        let (first, outer) = (self.model.variants.len(), self.visible.len());
        let mut lines: Vec<Line> = Vec::new();
        while self.another_statement() || lines.is_empty() {
            let start = self.cursor.at;
            if let Some(line) = lines.last_mut()
                && self.cursor.eat("assert")
            {
                line.asserts.push(self.assert(start)?);
            } else {
                self.close_scope(outer);
                let line = self.line()?;
                match &line.fields[0] {
                    Field::Literal(word) if !self.model.variants[first..].contains(word) => {
                        self.model.variants.push(word.clone());
                    }
                    _ => {
                        return Err(self
                            .cursor
                            .error_at(start, "each choice starts with a quoted word of its own"));
                    }
                }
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
        let start = self.cursor.at;
        let value = self.arithmetic()?.constant();
        let value = value
            .ok_or_else(|| self.cursor.error_at(start, "a constant is made of numbers and constants"))?;
        let value = self.model.overrides.get(name).map_or(value, |&value| value.into());
        self.model.constants.insert(name.to_owned(), value);
        Ok(())
    }

    fn assert(&mut self, start: usize) -> Result<Assert> {
        Ok(Assert { condition: self.condition()?, source: start..self.cursor.taken, implied: false })
    }

    /// The first line of the block after which the assert can be decided.
    fn deciding_line<'b>(&self, block: &'b mut Block, assert: &Assert) -> Result<&'b mut Line> {
        let latest = assert.condition.slots().pop();
        let mut lines = block.statements.iter_mut().filter_map(|statement| match statement {
            Statement::Line(line) => Some(line),
            _ => None,
        });
        let line = lines.find(|line| line.slots().last() >= latest);
        line.ok_or_else(|| {
            self.cursor.error_at(assert.source.start, "an assert follows the line that it speaks of")
        })
    }

    fn sum(&mut self, start: usize, first_slot: Slot) -> Result<usize> {
        let term_start = self.cursor.at;
        self.summed = Some(first_slot);
        let term = self.arithmetic()?;
        self.summed = None;
        self.cursor.expect("<=")?;
        let limit = self.arithmetic()?;
        let refuse = |message: &str| Err(self.cursor.error_at(term_start, message));
        let slots = term.slots();
        let variables = &self.model.variables;
        let Some(&trigger) =
            slots.last().filter(|&&slot| slot >= first_slot && variables[slot].kind != Kind::Counter)
        else {
            return refuse("a sum adds up values that are read in its block");
        };
        let apart = |&slot: &Slot| variables[slot].scope_end <= trigger || variables[slot].length.is_some();
        if slots[..slots.len() - 1].iter().any(apart) {
            return refuse("these values are not read together, so they cannot be summed together");
        } else if limit.slots().pop() >= Some(trigger) {
            return refuse("the limit of a sum must be read before what is summed");
        } else if self.widest(&term).low < 0 {
            return refuse("what is summed must never be negative");
        } else if self.model.sums.len() == MAX_SUMS {
            return refuse(&format!("a spec may have at most {MAX_SUMS} sums"));
        } else if self.place != Place::File
            && variables[trigger].length.is_none()
            && self.visible.contains(&trigger)
        {
            return refuse("this is read only once in the block; put the sum after the `}`");
        }
        let number = self.model.sums.len();
        self.model.variables[trigger].sums.push(number);
        self.model.sums.push(Sum {
            term,
            limit,
            trigger,
            place: self.place,
            source: start..self.cursor.taken,
        });
        Ok(number)
    }

    /// A number of rows or elements.
    fn count(&mut self) -> Result<Expr> {
        let start = self.cursor.at;
        let count = self.arithmetic()?;
        if self.widest(&count).high < 0 {
            Err(self.cursor.error_at(start, "this count is negative"))
        } else {
            Ok(count)
        }
    }

    /// An optional `as i`.
    fn index(&mut self, count: &Expr) -> Result<Option<Slot>> {
        if !self.cursor.eat("as") {
            return Ok(None);
        }
        let (start, name) = (self.cursor.at, self.cursor.name()?);
        self.declare(self.variable(name, start, Kind::Counter, Expr::Number(1), count.clone())).map(Some)
    }

    fn widest(&self, expr: &Expr) -> Interval {
        let variables = &self.model.variables;
        let element = |slot: Slot| match variables[slot].kind {
            Kind::Text(_) => Interval::new(b' ', b'~'),
            _ => variables[slot].widest,
        };
        Interval::of(expr, &|slot| variables[slot].widest, &element)
    }

    fn variable(&self, name: &str, start: usize, kind: Kind, low: Expr, high: Expr) -> Variable {
        Variable {
            name: name.to_owned(),
            namesake: 0,
            kind,
            widest: Interval::new(self.widest(&low).low, self.widest(&high).high).meet(Interval::INTEGER),
            low,
            high,
            length: None,
            index: None,
            order: None,
            distinct: false,
            prime: false,
            kept: false,
            sums: Vec::new(),
            place: self.place,
            scope_end: Slot::MAX,
            source: start..self.cursor.taken,
        }
    }

    fn declare(&mut self, mut variable: Variable) -> Result<Slot> {
        self.check_unused(&variable.name, variable.source.start)?;
        let slot = self.model.variables.len();
        if slot >= MAX_NAMES {
            return Err(self.cursor.error(format!("a spec may have at most {MAX_NAMES} names")));
        }
        variable.namesake = self.model.named(&variable.name).next().unwrap_or(slot);
        self.model.variables.push(variable);
        self.visible.push(slot);
        Ok(slot)
    }

    fn check_unused(&self, name: &str, start: usize) -> Result<()> {
        let taken = self.visible.iter().any(|&slot| self.model.variables[slot].name == name);
        let reason = match taken || self.model.constants.contains_key(name) {
            true => "is declared already",
            false if KEYWORDS.contains(&name) => "is a keyword",
            false => return Ok(()),
        };
        Err(self.cursor.error_at(start, format!("`{name}` {reason}")).help("choose another name"))
    }

    /// Ends the scope of all names but the first `outer`.
    fn close_scope(&mut self, outer: usize) {
        let end = self.model.variables.len();
        for slot in self.visible.drain(outer..) {
            self.model.variables[slot].scope_end = end;
        }
    }

    fn resolve(&self, name: &str, start: usize) -> Result<Slot> {
        let name_of = |slot: &Slot| self.model.variables[*slot].name.as_str();
        if let Some(&slot) = self.visible.iter().find(|slot| name_of(slot) == name) {
            return Ok(slot);
        }
        let closed: Vec<Slot> =
            self.model.named(name).filter(|&slot| slot >= self.summed.unwrap_or(0)).collect();
        let refuse = |message: String| self.cursor.error_at(start, message);
        match (&closed[..], self.summed) {
            ([slot], Some(_)) => Ok(*slot),
            ([], _) => {
                let known =
                    self.visible.iter().map(name_of).chain(self.model.constants.keys().map(String::as_str));
                Err(refuse(format!("`{name}` is not declared before this point")).suggest(name, known))
            }
            (_, Some(_)) => {
                Err(refuse(format!("several values are named `{name}`")).help("rename all but one"))
            }
            (_, None) => Err(refuse(format!("`{name}` is known only inside its block"))),
        }
    }
}
