//! Parses the statements that repeat a block.

use super::Parser;
use crate::error::Result;
use crate::spec::expr::{Binary, Expr, Unary};
use crate::spec::model::{Assert, Block, Cases, Field, Kind, Level, Line, Loop, Statement};
use crate::text::parse_integer;

const MAX_NESTING: usize = 8;

impl Parser<'_> {
    /// Parses everything that follows the count of a loop. The loop's statement begins at `start`.
    pub(crate) fn rows(&mut self, start: usize, count: Expr) -> Result<Loop> {
        self.loop_body(start, count, Some(Level::Row))
    }

    /// Parses everything after `repeat`.
    pub(super) fn repeat(&mut self, start: usize) -> Result<Loop> {
        let (count, counter) = self.open_count("rows")?;
        if counter.is_some() {
            let help = "give the exact number of rows, or add `until eof`";
            ["until", "eof"]
                .iter()
                .try_for_each(|word| self.cursor.expect(word).map_err(|it| it.help(help)))?;
        }
        Ok(Loop { counter, ..self.rows(start, count)? })
    }

    /// Parses everything after `if`, with its `else`.
    pub(super) fn branches(&mut self, block: &mut Block, start: usize) -> Result<()> {
        self.model.is_extended = true;
        let condition = self.comparisons()?;
        let taken = self.loop_body(start, condition.clone(), None)?;
        self.add_loop(block, taken);
        let start = self.cursor.at;
        if self.cursor.eat("else") {
            let other = self.loop_body(start, condition.unary(Unary::Not), None)?;
            self.add_loop(block, other);
        }
        Ok(())
    }

    /// The block of an `if` has no level of its own.
    pub(super) fn loop_body(&mut self, start: usize, count: Expr, level: Option<Level>) -> Result<Loop> {
        let (outer, first_slot) = (self.visible.len(), self.model.variables.len());
        let source = start..self.cursor.token_end;
        let message = format!("blocks may be nested at most {MAX_NESTING} deep");
        self.require(self.nesting < MAX_NESTING, start, &message)?;
        let (outer_level, outer_columns) = (self.level, self.columns.len());
        self.level = level.unwrap_or(outer_level);
        let row_count = (level == Some(Level::Row)).then(|| count.clone());
        let outer_count = std::mem::replace(&mut self.row_count, row_count);
        let outer_rules = std::mem::take(&mut self.loop_rules);
        self.nesting += 1;
        let index = self.index(&count)?;
        let body = if self.cursor.word() == "one" {
            Block { statements: vec![self.one_of()?], sums: Vec::new() }
        } else {
            let opening = self.cursor.at;
            self.cursor.expect("{")?;
            let body = self.statements()?;
            self.cursor.expect("}").map_err(|_| self.cursor.error_at(opening, "this `{` is never closed"))?;
            body
        };
        self.columns.truncate(outer_columns);
        let variables = &self.model.variables;
        self.columns
            .extend(self.visible[outer..].iter().filter(|&&slot| variables[slot].row_count.is_some()));
        self.close_scope(outer);
        self.nesting -= 1;
        (self.level, self.row_count) = (outer_level, outer_count);
        let rules = std::mem::replace(&mut self.loop_rules, outer_rules);
        let slots = first_slot..self.model.variables.len();
        let (is_optional, asserts) = (level.is_none(), Vec::new());
        Ok(Loop {
            count,
            index,
            body,
            cases: None,
            rules,
            is_optional,
            counter: None,
            asserts,
            slots,
            source,
        })
    }

    pub(super) fn cases(&mut self, start: usize) -> Result<Loop> {
        let is_outside = self.require(self.nesting == 0, start, "`cases` cannot be inside a block");
        is_outside.map_err(|error| error.help("use `repeat` here"))?;
        let low = self.count()?;
        let high = if self.cursor.eat("..") { Some(self.arithmetic()?) } else { None };
        let terminator = match (self.cursor.eat("until"), &low, &high) {
            (true, ..) if self.cursor.eat("eof") => Some(Vec::new()),
            (true, ..) if self.cursor.sees("\"") => Some(self.cursor.words()?),
            (true, ..) => return Err(self.cursor.expected("`eof` or a line in quotes")),
            (false, Expr::Number(_), None) => Some(Vec::new()),
            (false, &Expr::Name(slot), None) if self.model.variables[slot].kind == Kind::Integer => None,
            _ => {
                let help =
                    "write `cases T` after a line that contains T, or add `until \"0\"` or `until eof`";
                return Err(self.cursor.error("the spec does not say where the cases end").help(help));
            }
        };
        let count = match (&terminator, low) {
            (None, Expr::Name(slot)) => slot,
            (_, low) => {
                let counter = self.variable("cases", start, Kind::Counter, low.clone(), high.unwrap_or(low));
                self.require(!counter.widest.is_empty(), start, "this range of counts is empty")?;
                self.model.variables.push(counter);
                self.model.variables.len() - 1
            }
        };
        let mut rows = self.loop_body(start, Expr::Name(count), Some(Level::Case))?;
        let message = "cases without a count must start with a value that is never empty";
        self.require(terminator.is_none() || self.starts_with_token(&rows.body), start, message)?;
        if let (Some(words), Statement::Line(line)) = (&terminator, &mut rows.body.statements[0])
            && let Some(condition) = self.differs(line, words)
        {
            line.asserts.push(Assert { condition, source: rows.source.clone(), implied: true });
        }
        Ok(Loop { cases: Some(Cases { count, terminator }), ..rows })
    }

    fn starts_with_token(&self, block: &Block) -> bool {
        let is_positive = |count: &Expr| self.model.widest(count).low > 0;
        match &block.statements[0] {
            Statement::OneOf(..) => true,
            &Statement::Loop(id) => {
                is_positive(&self.model.loops[id].count) && self.starts_with_token(&self.model.loops[id].body)
            }
            Statement::Line(line) => {
                let Some(&Field::Value(slot)) = line.fields.first() else { return !line.fields.is_empty() };
                let variable = &self.model.variables[slot];
                variable.length.as_ref().is_none_or(is_positive)
                    && (variable.widest.low > 0 || !variable.is_text())
            }
        }
    }

    /// The condition that a line of integers differs from the terminator, if they could be equal.
    fn differs(&self, line: &Line, terminator: &[String]) -> Option<Expr> {
        let mut condition = Expr::Number(0);
        for (slot, word) in line.slots().zip(terminator) {
            let (variable, value) = (&self.model.variables[slot], parse_integer(word.as_bytes())?);
            (variable.is_bare_integer() && variable.length.is_none()).then_some(())?;
            let differs = Expr::Name(slot).join(Binary::Unequal, Expr::Number(value.into()));
            condition = condition.join(Binary::Or, differs);
        }
        let same_length = line.fields.len() == terminator.len() && line.slots().count() == terminator.len();
        (same_length && self.model.widest(&condition).may_be_false()).then_some(condition)
    }
}
