//! The statements that repeat a block: `repeat`, `cases`, `tree` and `graph`.

use super::Parser;
use crate::error::Result;
use crate::spec::expr::{Binary, Expr};
use crate::spec::model::{
    Assert, Block, Cases, Ending, Field, Graph, Kind, Line, Loop, LoopKind, Place, Statement, Variable,
};
use crate::text::parse_integer;

const MAX_NESTING: usize = 8;
const PROPERTIES: [&str; 4] = ["simple", "connected", "directed", "acyclic"];

impl Parser<'_> {
    pub(super) fn repeat(&mut self, start: usize) -> Result<Loop> {
        let count = self.count()?;
        self.rows(start, count, Place::Row)
    }

    /// All that follows a loop's count.
    fn rows(&mut self, start: usize, count: Expr, place: Place) -> Result<Loop> {
        let (outer, first_slot) = (self.visible.len(), self.model.variables.len());
        let source = start..self.cursor.taken;
        if self.nesting == MAX_NESTING {
            return Err(self.cursor.error_at(start, format!("blocks may be at most {MAX_NESTING} deep")));
        }
        let outer_place = std::mem::replace(&mut self.place, place);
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
        self.close_scope(outer);
        self.nesting -= 1;
        self.place = outer_place;
        Ok(Loop {
            kind: LoopKind::Repeat,
            count,
            index,
            body,
            slots: first_slot..self.model.variables.len(),
            source,
        })
    }

    pub(super) fn cases(&mut self, start: usize) -> Result<Loop> {
        if self.nesting > 0 {
            return Err(self
                .cursor
                .error_at(start, "`cases` cannot stand in a block")
                .help("use `repeat` here"));
        }
        let low = self.count()?;
        let high = if self.cursor.eat("..") { Some(self.arithmetic()?) } else { None };
        let ending = match (self.cursor.eat("until"), &low, &high) {
            (true, ..) if self.cursor.eat("eof") => Ending::EndOfFile,
            (true, ..) if !self.cursor.sees("\"") => {
                return Err(self.cursor.expected("`eof` or a line in quotes"));
            }
            (true, ..) => Ending::Terminator(self.cursor.words()?),
            (false, Expr::Number(_), None) => Ending::EndOfFile,
            (false, &Expr::Name(slot), None) if self.model.variables[slot].kind == Kind::Integer => {
                Ending::Counted
            }
            _ => {
                let help =
                    "write `cases T` after a line that holds T, or end with `until \"0\"` or `until eof`";
                return Err(self.cursor.error("nothing says where the cases end").help(help));
            }
        };
        let count = match (&ending, low) {
            (Ending::Counted, Expr::Name(slot)) => slot,
            (_, low) => {
                let counter = self.variable("cases", start, Kind::Counter, low.clone(), high.unwrap_or(low));
                if counter.widest.is_empty() {
                    return Err(self.cursor.error_at(start, "this range of counts is empty"));
                }
                self.model.variables.push(counter);
                self.model.variables.len() - 1
            }
        };
        let mut rows = self.rows(start, Expr::Name(count), Place::Case)?;
        if ending != Ending::Counted && !self.opens_with_token(&rows.body) {
            return Err(self
                .cursor
                .error_at(start, "cases without a count must start with a value that is never empty"));
        }
        if let (Ending::Terminator(words), Statement::Line(line)) = (&ending, &mut rows.body.statements[0])
            && let Some(condition) = self.differs(line, words)
        {
            line.asserts.push(Assert { condition, source: rows.source.clone(), implied: true });
        }
        Ok(Loop { kind: LoopKind::Cases(Cases { count, ending }), ..rows })
    }

    fn opens_with_token(&self, block: &Block) -> bool {
        match &block.statements[0] {
            Statement::OneOf(..) => true,
            Statement::Loop(rows) => self.widest(&rows.count).low > 0 && self.opens_with_token(&rows.body),
            Statement::Line(line) => {
                let Field::Value(slot) = line.fields[0] else { return true };
                let variable = &self.model.variables[slot];
                variable.length.as_ref().is_none_or(|length| self.widest(length).low > 0)
                    && (variable.widest.low > 0 || !matches!(variable.kind, Kind::Text(_)))
            }
        }
    }

    /// The condition that a line of integers is not the terminator, if it could be.
    fn differs(&self, line: &Line, terminator: &[String]) -> Option<Expr> {
        let mut condition = Expr::Number(0);
        for (slot, word) in line.slots().zip(terminator) {
            let variable = &self.model.variables[slot];
            let value = parse_integer(word.as_bytes())?;
            (variable.kind == Kind::Integer && variable.length.is_none()).then_some(())?;
            condition = condition
                .join(Binary::Or, Expr::Name(slot).join(Binary::Unequal, Expr::Number(value.into())));
        }
        let same_shape = line.fields.len() == terminator.len() && line.slots().count() == terminator.len();
        (same_shape && self.widest(&condition).may_fail()).then_some(condition)
    }

    pub(super) fn graph(&mut self, start: usize, tree: bool) -> Result<Loop> {
        let nodes = self.count()?;
        let count = if tree { nodes.clone().plus(-1) } else { self.count()? };
        let mut properties = [tree, tree, false, false];
        while let word = self.cursor.word()
            && !(tree || word.is_empty() || word == "as")
        {
            let unknown = || self.cursor.expected("a property or `{`").suggest(word, PROPERTIES);
            properties[PROPERTIES.iter().position(|&known| known == word).ok_or_else(unknown)?] = true;
            self.cursor.name()?;
        }
        let [simple, connected, directed, acyclic] = properties;
        if acyclic && !directed {
            let error = self.cursor.error_at(start, "`acyclic` is for a directed graph");
            return Err(error.help("add `directed`, or use `tree`"));
        }
        let rows = self.rows(start, count, Place::Row)?;
        let Some((ends, first_label)) = self.edge_ends(&rows.body, &nodes) else {
            let error = self.cursor.error_at(start, "an edge is one line that starts with two nodes");
            return Err(error.help(
                "for n nodes write `{ u v: 1..n }` or `{ u v: 0..n-1 }`; add `assert u < v` for an order",
            ));
        };
        let graph = Graph { nodes, first_label, ends, tree, simple, connected, directed, acyclic };
        Ok(Loop { kind: LoopKind::Graph(graph), ..rows })
    }

    /// The slots of an edge's ends and the first label, if both range over exactly the nodes.
    fn edge_ends(&self, body: &Block, nodes: &Expr) -> Option<([usize; 2], i64)> {
        let [Statement::Line(line)] = &body.statements[..] else { return None };
        let [Field::Value(from), Field::Value(to), ..] = line.fields[..] else { return None };
        let first = i64::try_from(self.model.variables[from].low.constant()?).ok()?;
        let (base, offset) = nodes.split_offset();
        let is_node = |end: &Variable| {
            end.is_plain()
                && end.length.is_none()
                && end.low.constant() == Some(first.into())
                && end.high.split_offset() == (base, offset.saturating_add(i128::from(first) - 1))
        };
        [from, to].iter().all(|&slot| is_node(&self.model.variables[slot])).then_some(([from, to], first))
    }
}
