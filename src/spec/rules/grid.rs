//! `grid n m connected '.' { row: [.#]{m} }`: the cells with these characters form one region. Two cells
//! are neighbours if they share a side.

use crate::error::Result;
use crate::spec::components::Components;
use crate::spec::expr::{Slot, Values};
use crate::spec::model::rule::{Check, Checked, CppCheck, Rule, Sentence};
use crate::spec::model::{Class, Loop, MAX_STORED, Model};
use crate::spec::notation::code;
use crate::spec::parse::{Parser, RuleSyntax};
use crate::text::{cpp_string, grouped};

pub(super) const SYNTAX: &[RuleSyntax] = &[RuleSyntax::Statement(&["grid"], parse)];

const CPP: &str = "bool one_region(std::vector<std::vector<Number>> rows, const char *members) {
    int regions = 0;
    std::vector<std::pair<size_t, size_t>> pending;
    const auto visit = [&](size_t row, size_t column) {
        if (row >= rows.size() || column >= rows[row].size() || !rows[row][column]) return false;
        if (!std::strchr(members, int(rows[row][column]))) return false;
        return rows[row][column] = 0, pending.emplace_back(row, column), true;
    };
    for (size_t row = 0; row < rows.size(); row++)
        for (size_t column = 0; column < rows[row].size(); column++)
            for (regions += visit(row, column); !pending.empty();) {
                const size_t y = pending.back().first, x = pending.back().second;
                pending.pop_back();
                visit(y - 1, x), visit(y + 1, x), visit(y, x - 1), visit(y, x + 1);
            }
    return regions <= 1;
}
";

fn parse(parser: &mut Parser, _: &str, start: usize) -> Result<Option<Loop>> {
    let (height, width) = (parser.count()?, parser.count()?);
    let (is_connected, at) = (parser.cursor.eat("connected"), parser.cursor.at);
    let cells = match is_connected.then(|| parser.cursor.character()) {
        Some(Some(character)) => Some(Class::of(&[character], &format!("'{}'", char::from(character)))),
        Some(None) if parser.cursor.sees("[") => Some(parser.cursor.class()?),
        Some(None) => return Err(parser.cursor.expected("the connected cells, such as '.' or [.ST]")),
        None => None,
    };
    let mut rows = parser.rows(start, height)?;
    let row = rows.grid_row(&parser.model).map(|slot| (slot, &parser.model.variables[slot]));
    let Some((slot, class)) =
        row.and_then(|(slot, row)| Some((slot, row.class().filter(|_| row.low == width)?)))
    else {
        let error = parser.cursor.error_at(
            start,
            "a row of a grid must be one string without spaces that is as long as the grid is wide",
        );
        return Err(error.help("write `grid n m { row: [.#]{m} }`"));
    };
    if let Some(cells) = cells {
        let are_known = cells.members.iter().all(|member| class.members.contains(member));
        parser.require(are_known, at, "the rows cannot contain this character")?;
        parser.model.variables[slot].stored = true;
        rows.rules.push(Box::new(Connected { slot, cells }));
    }
    Ok(Some(rows))
}

#[derive(Debug)]
struct Connected {
    slot: Slot,
    cells: Class,
}

impl Rule for Connected {
    fn check<'a>(&'a self, model: &'a Model, values: &Values, height: i64) -> Checked<Box<dyn Check + 'a>> {
        let width = model.variables[self.slot].range(values).map_or(0, |(width, _)| width.max(0));
        match height.saturating_mul(width) {
            size @ ..=MAX_STORED => {
                let components = Components::new(size as usize);
                Ok(Box::new(Regions { rule: self, width: width as usize, inside: Vec::new(), components }))
            }
            size => Err(format!("expected at most {} cells, found {size}", grouped(MAX_STORED as u64))),
        }
    }

    fn cpp(&self, _: &Model) -> CppCheck {
        CppCheck {
            definitions: CPP,
            before: "std::vector<std::vector<Number>> state;".to_owned(),
            each: format!("state.push_back(elements[{}]);", self.slot),
            after: format!("require(one_region(state, {}), rule);", cpp_string(&self.cells.members)),
        }
    }

    fn describe(&self, _: &Model) -> Vec<Sentence> {
        let cells =
            Vec::from_iter(self.cells.members.iter().map(|&cell| code(&char::from(cell).to_string())));
        vec![Sentence(
            format!("The cells with {} are connected through their sides", cells.join(", ")),
            format!("所有为 {} 的格子四连通", cells.join("、")),
        )]
    }

    fn connected_cells(&self) -> Option<&Class> {
        Some(&self.cells)
    }
}

struct Regions<'r> {
    rule: &'r Connected,
    width: usize,
    /// Whether each cell so far is one of those that must be connected.
    inside: Vec<bool>,
    components: Components,
}

impl Check for Regions<'_> {
    fn next(&mut self, values: &Values, _: i64) -> Checked {
        for (column, &character) in values.elements[self.rule.slot].iter().enumerate() {
            let (cell, is_inside) = (self.inside.len(), self.rule.cells.contains[character as usize]);
            self.inside.push(is_inside);
            let neighbours = [(column > 0).then(|| cell - 1), cell.checked_sub(self.width)];
            for other in neighbours.into_iter().flatten().filter(|&other| is_inside && self.inside[other]) {
                self.components.join(cell, other);
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Checked {
        let mut roots =
            (0..self.inside.len()).filter(|&cell| self.inside[cell] && self.components.root(cell) == cell);
        let (Some(first), Some(second)) = (roots.next(), roots.next()) else { return Ok(()) };
        let [from, to] = [first, second]
            .map(|cell| format!("row {}, column {}", cell / self.width + 1, cell % self.width + 1));
        Err(format!(
            "expected the cells {} to be connected, found no path from {from} to {to}",
            self.rule.cells.written
        ))
    }
}
