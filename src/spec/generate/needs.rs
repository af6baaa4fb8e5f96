//! What the later parts of a spec need of the earlier values, so that the generator can look ahead.

use std::ops::Range;

use super::presets::{Density, Presets};
use crate::spec::expr::{Binary, Expr};
use crate::spec::model::{
    Block, Graph, Kind, Line, Loop, LoopKind, MAX_COUNT, MAX_HELD, Model, Slot, Statement,
};

/// A sum with a limit up to this keeps an input sane by itself.
const SANE_SUM: i128 = 10_000_000;

#[derive(Clone, Debug)]
pub(super) struct Need {
    pub(super) test: Test,
    pub(super) guards: Vec<Guard>,
    /// The slots whose choice it bears on.
    pub(super) audience: Range<Slot>,
    /// Whether it asks for a large total, which says nothing about any one row.
    pub(super) is_floor: bool,
    /// The limit on a size, if that and not the spec is what asks for it.
    pub(super) limit: Option<i64>,
    pub(super) source: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    /// The variable's range is not empty.
    Exists(Slot),
    Holds(Expr),
}

/// Something that may be run through no times, and then needs nothing: a loop, an array or a variant.
#[derive(Clone, Debug)]
pub(super) struct Guard {
    pub(super) count: Expr,
    pub(super) slots: Range<Slot>,
    kind: Nest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Nest {
    Loop,
    Array,
    Variant,
}

/// How a loop or an array divides what is left of a sum among its rows.
#[derive(Clone, Debug)]
pub(super) struct Share {
    pub(super) sum: usize,
    /// The slots of the loop.
    pub(super) slots: Range<Slot>,
    pub(super) is_array: bool,
    /// What the whole loop may use, and the extra slot that holds what one row may.
    pub(super) whole: Expr,
    pub(super) budget: Slot,
    /// What a row uses, if all its own rows are alike.
    pub(super) cost: Expr,
}

pub(super) struct Needs<'m> {
    model: &'m Model,
    presets: &'m Presets,
    guards: Vec<Guard>,
    /// For each sum, how many guards stand around its block.
    sum_depths: Vec<usize>,
    pub(super) list: Vec<Need>,
    pub(super) shares: Vec<Share>,
    /// Terms that add up to about the number of values in an input.
    pub(super) volume: Vec<Expr>,
    /// Every expression that is a count or a length.
    pub(super) counts: Vec<Expr>,
}

fn at_most(left: Expr, right: Expr) -> Expr {
    left.join(Binary::AtMost, right)
}

fn times(left: Expr, right: Expr) -> Expr {
    left.join(Binary::Multiply, right)
}

impl<'m> Needs<'m> {
    pub(super) fn of(model: &'m Model, presets: &'m Presets) -> Self {
        let (guards, list, shares, volume, counts) = Default::default();
        let mut needs = Self {
            model,
            presets,
            guards,
            sum_depths: vec![0; model.sums.len()],
            list,
            shares,
            volume,
            counts,
        };
        needs.block(&model.body);
        needs
    }

    fn add(&mut self, test: Test, source: &Range<usize>) {
        self.list.push(Need {
            test,
            guards: self.guards.clone(),
            audience: 0..Slot::MAX,
            limit: None,
            is_floor: false,
            source: source.clone(),
        });
    }

    fn count(&mut self, count: &Expr, most: i64, source: &Range<usize>) {
        self.add(Test::Holds(at_most(Expr::Number(0), count.clone())), source);
        self.limit(count.clone(), most, source);
        self.counts.push(count.clone());
    }

    fn limit(&mut self, size: Expr, most: i64, source: &Range<usize>) {
        let known = self.list.len();
        self.add(Test::Holds(at_most(size, Expr::Number(most.into()))), source);
        self.list[known..].iter_mut().for_each(|need| need.limit = Some(most));
    }

    fn block(&mut self, block: &Block) {
        block.sums.iter().for_each(|&sum| self.sum_depths[sum] = self.guards.len());
        for statement in &block.statements {
            match statement {
                Statement::Line(line) => self.line(line),
                Statement::Loop(rows) => self.rows(rows),
                Statement::OneOf(lines, _) => {
                    for line in lines {
                        let slots =
                            line.slots().next().unwrap_or(0)..line.slots().last().map_or(0, |last| last + 1);
                        self.guards.push(Guard { count: Expr::Number(0), slots, kind: Nest::Variant });
                        self.line(line);
                        self.guards.pop();
                    }
                }
            }
        }
    }

    fn line(&mut self, line: &Line) {
        self.weigh(Expr::Number(line.fields.len() as i128));
        for slot in line.slots() {
            let variable = &self.model.variables[slot];
            let depth = self.guards.len();
            if let Some(length) = &variable.length {
                let is_held = variable.kept || variable.distinct || variable.order.is_some();
                self.count(length, if is_held { MAX_HELD } else { MAX_COUNT }, &variable.source);
                self.weigh(length.clone());
                self.guards.push(Guard { count: length.clone(), slots: slot..slot + 1, kind: Nest::Array });
                if variable.is_unique() {
                    let room = variable.high.clone().join(Binary::Subtract, variable.low.clone()).plus(1);
                    self.add(Test::Holds(at_most(length.clone(), room)), &variable.source);
                }
            }
            if let Kind::Text(_) = variable.kind {
                self.counts.push(Expr::Name(slot));
                self.weigh(Expr::Name(slot));
            }
            self.add(Test::Exists(slot), &variable.source);
            variable.sums.iter().for_each(|&sum| self.sum(sum));
            self.guards.truncate(depth);
        }
        for assert in &line.asserts {
            self.add(Test::Holds(assert.condition.clone()), &assert.source);
        }
    }

    /// Counts `amount` values for each time that this place is reached.
    fn weigh(&mut self, amount: Expr) {
        let mut term = amount;
        for guard in self.guards.iter().rev().filter(|guard| guard.kind != Nest::Variant) {
            let slots = term.slots();
            // A sum already limits what all the rows hold together.
            let is_summed = self.model.sums.iter().any(|sum| {
                guard.slots.contains(&sum.trigger)
                    && sum.limit.constant().is_some_and(|limit| limit <= SANE_SUM)
                    && (sum.place as u8) < self.model.variables[sum.trigger].place as u8
                    && sum.term.slots().iter().any(|slot| guard.slots.contains(slot) && slots.contains(slot))
            });
            if !is_summed {
                term = times(guard.count.clone(), term);
            }
        }
        self.volume.push(term);
    }

    /// Gives each level between a sum's block and its term a budget to stay within.
    fn sum(&mut self, number: usize) {
        let sum = &self.model.sums[number];
        let (outer, levels) = self.guards.split_at(self.sum_depths[number]);
        let cost = |from: usize| {
            levels[from..].iter().fold(sum.term.clone(), |cost, level| times(level.count.clone(), cost))
        };
        let (mut budget, mut start) = (sum.limit.clone(), 0);
        for depth in 0..=levels.len() {
            let audience = start..levels.get(depth).map_or(Slot::MAX, |level| level.slots.start);
            let guards = [outer, &levels[..depth]].concat();
            let mut need = |test, is_floor| {
                let (guards, audience, source) = (guards.clone(), audience.clone(), sum.source.clone());
                self.list.push(Need {
                    test: Test::Holds(test),
                    guards,
                    audience,
                    is_floor,
                    limit: None,
                    source,
                });
            };
            need(at_most(cost(depth), budget.clone()), false);
            if depth == 0 && self.presets.full_sums && !levels.iter().any(|level| level.kind == Nest::Variant)
            {
                need(at_most(budget.clone(), cost(0)), true);
            }
            let Some(level) = levels.get(depth) else { break };
            start = level.slots.start;
            if level.kind != Nest::Variant {
                let slot = self.model.variables.len() + self.shares.len();
                let whole = std::mem::replace(&mut budget, Expr::Name(slot));
                self.shares.push(Share {
                    sum: number,
                    slots: level.slots.clone(),
                    is_array: level.kind == Nest::Array,
                    whole,
                    budget: slot,
                    cost: cost(depth + 1),
                });
            }
        }
    }

    fn rows(&mut self, rows: &Loop) {
        self.count(&rows.count, MAX_COUNT, &rows.source);
        match &rows.kind {
            LoopKind::Cases(cases) => {
                self.add(Test::Exists(cases.count), &self.model.variables[cases.count].source)
            }
            LoopKind::Graph(graph) => self.graph(rows, graph),
            LoopKind::Repeat => {}
        }
        self.guards.push(Guard { count: rows.count.clone(), slots: rows.slots.clone(), kind: Nest::Loop });
        self.block(&rows.body);
        self.guards.pop();
    }

    fn graph(&mut self, rows: &Loop, graph: &Graph) {
        let (nodes, edges) = (|| graph.nodes.clone(), || rows.count.clone());
        self.count(&graph.nodes, MAX_HELD, &rows.source);
        if graph.tree {
            return;
        }
        self.weigh(nodes());
        let ordered = times(nodes(), nodes().plus(-1));
        let both_ways = graph.directed && !graph.acyclic;
        let pairs = || {
            if both_ways { ordered.clone() } else { ordered.clone().join(Binary::Divide, Expr::Number(2)) }
        };
        let density = self.presets.density;
        self.limit(edges(), MAX_HELD, &rows.source);
        let tests = [
            (graph.connected, at_most(nodes().plus(-1), edges())),
            (graph.simple || density == Some(Density::Complete), at_most(edges(), pairs())),
            (graph.acyclic, at_most(edges(), times(pairs(), Expr::Number(MAX_HELD.into())))),
            (density == Some(Density::Sparse), at_most(edges(), times(nodes(), Expr::Number(2)))),
            (density == Some(Density::Dense), at_most(pairs(), times(edges(), Expr::Number(2)))),
            (density == Some(Density::Complete), at_most(pairs(), edges())),
        ];
        for (_, test) in tests.into_iter().filter(|test| test.0) {
            self.add(Test::Holds(test), &rows.source);
        }
    }
}
