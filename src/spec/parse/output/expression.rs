//! Parses the values that only an output spec has: reals, whole strings, `if`, `edge` and more uses of `len`.

use crate::error::Result;
use crate::spec::expr::{EdgeLookup, Expr, Function, Slot};
use crate::spec::model::Kind;
use crate::spec::parse::Parser;
use crate::spec::parse::expression::strings_in_rows;

impl Parser<'_> {
    /// Parses a real, a string in quotes or an `if`, if one comes next.
    pub(in crate::spec::parse) fn output_atom(&mut self) -> Result<Option<Expr>> {
        let (start, mut ahead) = (self.cursor.at, self.cursor.clone());
        if let Some((digits, decimals)) = ahead.number()? {
            // `2.0` is a real, but `2.5e5` is an integer, as in an input spec.
            let written = &self.model.text[start..ahead.token_end];
            if decimals == 0 && (!written.contains('.') || written.contains('e')) {
                return Ok(None);
            }
            self.require(decimals <= 36, start, "a real may have at most 36 decimals")?;
            self.cursor = ahead;
            Ok(Some(Function::Ratio.of([digits, 10i128.pow(decimals)].map(Expr::Number))))
        } else if self.cursor.sees("\"") {
            Ok(Some(Function::Word(vec![self.cursor.words()?.join(" ")]).of([Expr::Number(0)])))
        } else if !self.is_declared("if") && self.cursor.eat("if") {
            self.nested(Self::choice).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Parses the rest of `if condition then a else b`.
    fn choice(&mut self) -> Result<Expr> {
        let condition = self.inner_condition()?;
        let mut after = |word| {
            self.cursor.skip_lines();
            self.cursor.expect(word).map_err(|error| error.help("write `if a < b then a else b`"))?;
            self.cursor.skip_lines();
            Ok::<_, crate::Error>((self.cursor.at, self.disjunction()?))
        };
        let ((_, taken), (at, other)) = (after("then")?, after("else")?);
        let [taken, other] = self.alike(taken, other, at)?;
        Ok(Function::If.of([condition, taken, other]))
    }

    /// A string as a whole, or a character of a string in an array, if the indices select one in an output spec.
    pub(in crate::spec::parse) fn whole_string(&mut self, slot: Slot, indices: &[Expr]) -> Option<Expr> {
        let (is_current, is_allowed) =
            (self.visible.contains(&slot), self.is_output() && self.summed.is_none());
        let variable = &mut self.model.variables[slot];
        if !is_allowed || !variable.is_text() || variable.long.is_some() {
            return None;
        }
        match (variable.length.is_some(), is_current, indices) {
            (false, true, []) => {}
            (false, false, [_]) => variable.keeps_rows = true,
            (true, true, [_, ..]) => variable.keeps_items = true,
            _ => return None,
        }
        variable.stored = true;
        Some(match indices {
            [item, position] => Expr::Cell(slot, Box::new([item.clone(), position.clone()])),
            _ => Function::Text(slot).of(indices),
        })
    }

    /// Parses the argument of `len`: a string, an array or a column, or one row of them.
    pub(in crate::spec::parse) fn length(&mut self) -> Result<Expr> {
        let (start, name) = (self.cursor.at, self.cursor.name()?);
        let slot = self.closed_column(name).map_or_else(|| self.resolve(name, start), Ok)?;
        let row = if self.cursor.eat("[") { Some(self.position()?) } else { None };
        let (is_current, variable) = (self.visible.contains(&slot), &mut self.model.variables[slot]);
        let is_list_of_strings = variable.is_text() && variable.length.is_some();
        let length = match row {
            None if !is_current => variable.row_count.clone(),
            None => variable.length.clone().or(variable.is_text().then_some(Expr::Name(slot))),
            Some(_) if is_list_of_strings && !is_current => {
                return Err(self.cursor.error_at(start, strings_in_rows(name)));
            }
            Some(row) if is_list_of_strings => {
                (variable.stored, variable.keeps_items) = (true, true);
                Some(Function::Length(slot).of([row]))
            }
            Some(row) => (variable.is_sequence() && variable.row_count.is_some()).then(|| {
                (variable.stored, variable.keeps_rows) = (true, true);
                Function::Length(slot).of([row])
            }),
        };
        length.ok_or_else(|| self.cursor.error_at(start, "`len` needs a string, an array or a column"))
    }

    /// Parses the rest of `edge(a, b)` or `edge(a, b).w`.
    pub(in crate::spec::parse) fn edge(&mut self, start: usize) -> Result<Expr> {
        let [(graph, columns)] = &self.graphs.clone()[..] else {
            let message = format!("`edge` needs an input with one graph, but it has {}", self.graphs.len());
            return Err(self.cursor.error_at(start, message).help(
                "write the edges in input.spec as `graph n m { u v: 1..n }` or as a `tree`; or search them, as in `any j in 1..m: u[j] == a and v[j] == b`",
            ));
        };
        let from = self.nested(Self::integer)?;
        self.cursor.expect(",")?;
        let nodes = [from, self.nested(Self::integer)?];
        self.cursor.expect(")")?;
        graph.ends.iter().for_each(|&end| self.store(end, true));
        if self.cursor.sees("..") || !self.cursor.eat(".") {
            return Ok(Function::Edge(graph.clone()).of(nodes));
        }
        let (at, name, variables) = (self.cursor.at, self.cursor.name()?, &self.model.variables);
        let is_value = |&slot: &Slot| {
            matches!(variables[slot].kind, Kind::Integer | Kind::Real(_) | Kind::Word(_))
                && variables[slot].length.is_none()
        };
        let known = columns.clone().filter(is_value);
        let Some(column) = known.clone().find(|&slot| variables[slot].name == name) else {
            let error = self.cursor.error_at(at, format!("an edge has no number or word `{name}`"));
            return Err(error.suggest(name, known.map(|slot| &variables[slot].name)));
        };
        self.store(column, true);
        Ok(self.typed(column, Function::Edge(EdgeLookup { column: Some(column), ..graph.clone() }).of(nodes)))
    }
}
