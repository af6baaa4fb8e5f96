//! Collects what the later parts of a spec require of the earlier values, for the lookahead.

use std::ops::Range;

use crate::spec::expr::{Binary, Expr, Slot};
use crate::spec::model::rule::Rule;
use crate::spec::model::{Line, Loop, MAX_COUNT, MAX_STORED, MAX_SUMS, Model, Part};
use crate::spec::presets::Presets;

/// A sum with at most this limit already keeps the input small enough.
const SMALL_SUM: i128 = 10_000_000;

pub(super) struct Requirement {
    pub(super) test: Test,
    /// The containers around it, outermost first.
    pub(super) containers: Vec<Container>,
    /// The slots whose choice it restricts.
    pub(super) affected: Range<Slot>,
    /// Whether it requires a large total. That does not restrict any single row.
    pub(super) is_minimum: bool,
    /// If it comes from one of Cairn's limits on a size and not from the spec: that limit.
    pub(super) limit: Option<i64>,
    pub(super) source: Range<usize>,
}

#[derive(PartialEq)]
pub(super) enum Test {
    /// The range of this variable is not empty.
    Exists(Slot),
    IsTrue(Expr),
}

/// A loop, an array or a line of a `one of`. If it is read zero times, its contents require nothing.
#[derive(Clone, Debug)]
pub(super) struct Container {
    pub(super) count: Expr,
    pub(super) slots: Range<Slot>,
    kind: ContainerKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ContainerKind {
    Loop,
    Array,
    Variant,
}

/// How a loop or an array divides the rest of a sum among its rows.
pub(super) struct SumSplit {
    pub(super) sum: usize,
    /// The slots of the loop.
    pub(super) slots: Range<Slot>,
    pub(super) is_array: bool,
    /// What the whole loop may use, and an extra slot that contains what one row may use.
    pub(super) whole: Expr,
    pub(super) budget: Slot,
    /// What one row uses, if all the rows inside it are equal.
    pub(super) cost: Expr,
}

pub(super) struct Requirements<'m> {
    model: &'m Model,
    presets: &'m Presets,
    containers: Vec<Container>,
    /// For each sum, the number of containers around its block.
    sum_depths: [usize; MAX_SUMS],
    pub(super) list: Vec<Requirement>,
    pub(super) splits: Vec<SumSplit>,
    /// The sum of these terms is about the number of values in an input.
    pub(super) volume: Vec<Expr>,
    /// Every expression that is a count or a length.
    pub(super) counts: Vec<Expr>,
}

impl<'m> Requirements<'m> {
    pub(super) fn of(model: &'m Model, presets: &'m Presets) -> Self {
        let (containers, sum_depths, list, splits, volume, counts) = Default::default();
        let mut all = Self { model, presets, containers, sum_depths, list, splits, volume, counts };
        model.visit(&model.body, &mut |part| match part {
            Part::BeginSum(sum) => all.sum_depths[sum] = all.containers.len(),
            Part::EndSum(_) => {}
            Part::BeginLoop(rows) => all.begin_loop(rows),
            Part::EndLoop(_) => drop(all.containers.pop()),
            Part::Line(line) => all.line(line),
            Part::OneOf(lines, _) => lines.iter().for_each(|line| all.variant(line)),
        });
        all
    }

    fn add(&mut self, test: Test, source: &Range<usize>) -> &mut Requirement {
        let (containers, affected, source) = (self.containers.clone(), 0..Slot::MAX, source.clone());
        self.list.push_mut(Requirement { test, containers, affected, limit: None, is_minimum: false, source })
    }

    fn count(&mut self, count: &Expr, most: i64, source: &Range<usize>) {
        self.add(Test::IsTrue(Expr::Number(0).at_most(count.clone())), source);
        self.limit(count, most, source);
        self.counts.push(count.clone());
    }

    fn limit(&mut self, size: &Expr, most: i64, source: &Range<usize>) {
        self.add(Test::IsTrue(size.clone().at_most(Expr::Number(most.into()))), source).limit = Some(most);
    }

    fn rules(&mut self, rules: &[Box<dyn Rule>], source: &Range<usize>) {
        for condition in rules.iter().flat_map(|rule| rule.conditions(self.presets)) {
            self.add(Test::IsTrue(condition), source);
        }
    }

    fn begin_loop(&mut self, rows: &Loop) {
        self.count(&rows.count, MAX_COUNT, &rows.source);
        if let Some(cases) = &rows.cases {
            self.add(Test::Exists(cases.count), &self.model.variables[cases.count].source);
        }
        if let Some(edges) = rows.edges() {
            self.count(&edges.nodes, MAX_STORED, &rows.source);
            // The nodes of a graph cost time and memory, even if it has few edges.
            if !edges.is_tree {
                self.add_volume(edges.nodes.clone());
            }
        }
        if !rows.rules.is_empty() {
            self.limit(&rows.count, MAX_STORED, &rows.source);
        }
        self.rules(&rows.rules, &rows.source);
        let (count, slots) = (rows.count.clone(), rows.slots.clone());
        self.containers.push(Container { count, slots, kind: ContainerKind::Loop });
    }

    fn variant(&mut self, line: &Line) {
        let slots = line.slots().next().unwrap_or(0)..line.slots().last().map_or(0, |last| last + 1);
        self.containers.push(Container { count: Expr::Number(0), slots, kind: ContainerKind::Variant });
        self.line(line);
        self.containers.pop();
    }

    fn line(&mut self, line: &Line) {
        self.add_volume(Expr::Number(line.fields.len() as i128));
        for slot in line.slots() {
            let (variable, depth) = (&self.model.variables[slot], self.containers.len());
            if let Some(length) = &variable.length {
                self.count(length, variable.max_length(), &variable.source);
                self.add_volume(length.clone());
                let (count, slots) = (length.clone(), slot..slot + 1);
                self.containers.push(Container { count, slots, kind: ContainerKind::Array });
                if variable.forbids_repeats() {
                    let values = variable.high.clone().join(Binary::Subtract, variable.low.clone()).plus(1);
                    self.add(Test::IsTrue(length.clone().at_most(values)), &variable.source);
                }
            }
            if variable.is_text() {
                self.counts.push(Expr::Name(slot));
                self.add_volume(Expr::Name(slot));
            }
            self.rules(&variable.rules, &variable.source);
            self.add(Test::Exists(slot), &variable.source);
            variable.sums.iter().for_each(|&sum| self.sum(sum));
            self.containers.truncate(depth);
        }
        for assert in &line.asserts {
            self.add(Test::IsTrue(assert.condition.clone()), &assert.source);
        }
    }

    /// Counts `term` values for each time that the current part of the spec is read.
    fn add_volume(&mut self, mut term: Expr) {
        for container in self.containers.iter().rev().filter(|outer| outer.kind != ContainerKind::Variant) {
            let slots = term.slots();
            let is_shared = |slot: &Slot| container.slots.contains(slot) && slots.contains(slot);
            // A sum may already limit what all the rows contain together.
            let is_summed = self.model.sums.iter().any(|sum| {
                container.slots.contains(&sum.trigger)
                    && sum.limit.constant().is_some_and(|limit| limit <= SMALL_SUM)
                    && sum.level < self.model.variables[sum.trigger].level
                    && sum.term.slots().iter().any(is_shared)
            });
            if !is_summed {
                term = container.count.clone().times(term);
            }
        }
        self.volume.push(term);
    }

    /// Gives a budget to each container between the block of a sum and its term.
    fn sum(&mut self, number: usize) {
        let (sum, outer) = (&self.model.sums[number], self.sum_depths[number]);
        let inner = self.containers[outer..].to_vec();
        let times_count = |cost, container: &Container| container.count.clone().times(cost);
        let cost = |from: usize| inner[from..].iter().fold(sum.term.clone(), times_count);
        let is_filled = self.presets.max_sums && inner.iter().all(|it| it.kind != ContainerKind::Variant);
        let (mut budget, mut start) = (sum.limit.clone(), 0);
        for depth in 0..=inner.len() {
            let maximum = Some((cost(depth).at_most(budget.clone()), false));
            let minimum = (depth == 0 && is_filled).then(|| (budget.clone().at_most(cost(0)), true));
            for (condition, is_minimum) in maximum.into_iter().chain(minimum) {
                let requirement = self.add(Test::IsTrue(condition), &sum.source);
                requirement.containers.truncate(outer + depth);
                requirement.affected = start..inner.get(depth).map_or(Slot::MAX, |next| next.slots.start);
                requirement.is_minimum = is_minimum;
            }
            let Some(Container { slots, kind, .. }) = inner.get(depth).cloned() else { break };
            start = slots.start;
            if kind != ContainerKind::Variant {
                let slot = self.model.variables.len() + self.splits.len();
                let is_array = kind == ContainerKind::Array;
                let (whole, cost) = (std::mem::replace(&mut budget, Expr::Name(slot)), cost(depth + 1));
                self.splits.push(SumSplit { sum: number, slots, is_array, whole, budget: slot, cost });
            }
        }
    }
}
