//! `polygon n convex { x y: … }` and `polygon n simple { … }`: the rows are the vertices of a polygon.
//!
//! A convex polygon is strictly convex and counter-clockwise. The boundary of a simple polygon never
//! touches itself; it may go round in either direction, and may have straight angles.

mod generate;
mod geometry;

use geometry::Point;

use crate::error::Result;
use crate::spec::expr::{Binary, Expr, Slot, Values};
use crate::spec::interval::Interval;
use crate::spec::model::rule::{Check, Checked, Columns, CppCheck, RowsRequest, Rule, Sentence};
use crate::spec::model::{Field, Kind, Loop, Model};
use crate::spec::parse::{Parser, RuleSyntax};
use crate::spec::presets::Presets;

pub(super) const SYNTAX: &[RuleSyntax] = &[RuleSyntax::Statement(&["polygon"], parse)];

/// The difference of two coordinates must fit in 64 bits.
const COORDINATES: Interval = Interval { low: -4_000_000_000_000_000_000, high: 4_000_000_000_000_000_000 };

fn parse(parser: &mut Parser, _: &str, start: usize) -> Result<Option<Loop>> {
    let (count, is_convex) = (parser.count()?, parser.cursor.eat("convex"));
    if !is_convex && !parser.cursor.eat("simple") {
        return Err(parser.cursor.expected("`convex` or `simple`"));
    }
    parser.require(parser.model.widest(&count).high >= 3, start, "a polygon has at least 3 vertices")?;
    let mut rows = parser.rows(start, count.clone())?;
    let is_coordinate = |slot: Slot| {
        let value = &parser.model.variables[slot];
        matches!(value.kind, Kind::Integer | Kind::Real(_))
            && value.length.is_none()
            && value.rules.is_empty()
            && value.has_fixed_range(rows.slots.start)
            && COORDINATES.contains(value.widest)
    };
    match rows.only_line().map(|line| &line.fields[..]) {
        Some(&[Field::Value(x), Field::Value(y), ..]) if is_coordinate(x) && is_coordinate(y) => {
            rows.rules.push(Box::new(Polygon { slots: [x, y], count, is_convex }));
            Ok(Some(rows))
        }
        _ => Err(parser
            .cursor
            .error_at(start, "a vertex must be one line that starts with two coordinates, each with a fixed range within 4e18")
            .help("write `{ x y: -1e9..1e9 }`")),
    }
}

#[derive(Debug)]
struct Polygon {
    slots: [Slot; 2],
    count: Expr,
    is_convex: bool,
}

impl Rule for Polygon {
    fn check<'a>(&'a self, _: &'a Model, _: &Values, length: i64) -> Checked<Box<dyn Check + 'a>> {
        if length < 3 {
            return Err(format!("expected a polygon with at least 3 vertices, found {length}"));
        }
        Ok(Box::new(Vertices(self, Vec::new())))
    }

    fn cpp(&self, _: &Model) -> CppCheck {
        CppCheck {
            definitions: include_str!("polygon.hpp"),
            before: "Polygon state;".to_owned(),
            each: format!("state.points.emplace_back(value[{}], value[{}]);", self.slots[0], self.slots[1]),
            after: format!("require(state.is_{}(), rule);", if self.is_convex { "convex" } else { "simple" }),
        }
    }

    fn describe(&self, _: &Model) -> Vec<Sentence> {
        let (english, chinese) = match self.is_convex {
            true => (
                "The points are the vertices of a convex polygon in counter-clockwise order, and no three of them are collinear",
                "各点按逆时针顺序构成凸多边形，且任意三点不共线",
            ),
            false => (
                "The points, in this order, are the vertices of a polygon that does not cross or touch itself",
                "各点依次构成简单多边形",
            ),
        };
        vec![Sentence(english.into(), chinese.into())]
    }

    fn generate_rows(&self, request: RowsRequest) -> Option<Columns> {
        let area = [(request.range)(self.slots[0])?, (request.range)(self.slots[1])?];
        let generate = if self.is_convex { generate::convex } else { generate::simple };
        let mut points = generate(request.random, Some(request.count).filter(|&count| count >= 3)?, area)?;
        points.rotate_left(request.random.index(request.count));
        Some(Columns::of_pairs(self.slots, points))
    }

    fn generated_slots(&self) -> &[Slot] {
        &self.slots
    }

    fn conditions(&self, model: &Model, _: &Presets) -> Vec<Expr> {
        let [width, height] = self
            .slots
            .map(|slot| model.variables[slot].high.clone().minus(model.variables[slot].low.clone()));
        let (count, side) = (self.count.clone(), width.clone().join(Binary::Min, height.clone()));
        let fits = match side.constant() {
            _ if !self.is_convex => count.at_most(width.plus(1).times(height.plus(1))),
            Some(side) => count
                .at_most(Expr::Number(generate::most_convex_vertices(side, model.widest(&self.count).high))),
            // A square with side w has room for about 3.5 * w^(2/3) vertices.
            None => {
                let cube = count.clone().join(Binary::Power, Expr::Number(3));
                count
                    .at_most(Expr::Number(4))
                    .or(cube.at_most(side.clone().times(side.clone()).times(Expr::Number(27))))
            }
        };
        vec![Expr::Number(3).at_most(self.count.clone()), Expr::Number(1).at_most(side), fits]
    }
}

struct Vertices<'p>(&'p Polygon, Vec<Point>);

impl Check for Vertices<'_> {
    fn next(&mut self, values: &Values, _: i64) -> Checked {
        self.1.push(self.0.slots.map(|slot| values.get(slot)));
        Ok(())
    }

    fn finish(&mut self) -> Checked {
        let (kind, flaw) = match self.0.is_convex {
            true => ("strictly convex polygon in counter-clockwise order", geometry::why_not_convex(&self.1)),
            false => ("simple polygon", geometry::why_not_simple(&self.1)),
        };
        flaw.map_or(Ok(()), |flaw| Err(format!("expected a {kind}, found that {flaw}")))
    }
}
