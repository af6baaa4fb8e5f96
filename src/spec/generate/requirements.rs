//! Collects what the later parts of a spec require of the earlier values, for the lookahead.

use std::ops::Range;

use super::goals::Goals;
use super::layouts::Layout;
use crate::spec::expr::{Binary, Expr, Slot};
use crate::spec::model::rule::{Key, Rule};
use crate::spec::model::{Line, Loop, MAX_COUNT, MAX_STORED, MAX_SUMS, Model, Part};
use crate::spec::presets::Presets;

/// A sum with at most this limit already keeps the input small enough.
const SMALL_SUM: i128 = 10_000_000;

pub(super) struct Requirement {
    pub(super) test: Predicate,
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
pub(super) enum Predicate {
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
    /// The least and the most that the whole loop may add.
    pub(super) whole: Window,
    /// An extra slot that contains the most that one row may add. The next slot contains the least.
    pub(super) budget: Slot,
    /// What one row adds at least and at most, if all the rows inside it are equal.
    pub(super) cost: [Expr; 2],
}

/// A lower and an upper bound.
type Window = [Option<Expr>; 2];

pub(super) struct Requirements<'m> {
    model: &'m Model,
    goals: &'m Goals<'m>,
    presets: &'m Presets,
    containers: Vec<Container>,
    /// For each sum, the number of containers around its block.
    sum_depths: [usize; MAX_SUMS],
    pub(super) list: Vec<Requirement>,
    pub(super) splits: Vec<SumSplit>,
    /// The bounds of each single term of each sum.
    pub(super) term_windows: [Window; MAX_SUMS],
    /// The sum of these terms is about the number of values in an input.
    pub(super) volume: Vec<Expr>,
    /// Every expression that is a count or a length.
    pub(super) counts: Vec<Expr>,
}

impl<'m> Requirements<'m> {
    pub(super) fn of(goals: &'m Goals, presets: &'m Presets) -> Self {
        let (model, (containers, sum_depths, list, splits, term_windows, volume, counts)) =
            (goals.model(), Default::default());
        let mut all = Self {
            model,
            goals,
            presets,
            containers,
            sum_depths,
            list,
            splits,
            term_windows,
            volume,
            counts,
        };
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

    fn add(&mut self, test: Predicate, source: &Range<usize>) -> &mut Requirement {
        let (containers, affected, source) = (self.containers.clone(), 0..Slot::MAX, source.clone());
        self.list.push_mut(Requirement { test, containers, affected, limit: None, is_minimum: false, source })
    }

    fn count(&mut self, count: &Expr, most: i64, source: &Range<usize>) {
        self.add(Predicate::IsTrue(Expr::Number(0).at_most(count.clone())), source);
        self.limit(count, most, source);
        self.counts.push(count.clone());
    }

    fn limit(&mut self, size: &Expr, most: i64, source: &Range<usize>) {
        self.add(Predicate::IsTrue(size.clone().at_most(Expr::Number(most.into()))), source).limit =
            Some(most);
    }

    fn rules(&mut self, rules: &[Box<dyn Rule>], source: &Range<usize>) {
        for condition in rules.iter().flat_map(|rule| rule.conditions(self.model, self.presets)) {
            self.add(Predicate::IsTrue(condition), source);
        }
    }

    fn begin_loop(&mut self, rows: &Loop) {
        if !rows.is_optional {
            self.count(&rows.count, MAX_COUNT, &rows.source);
        }
        if let Some(cases) = &rows.cases {
            self.add(Predicate::Exists(cases.count), &self.model.variables[cases.count].source);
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
        if !self.presets.is_first_version() {
            let distinct = rows.keys().filter(|key| key.is_distinct).filter_map(|key| self.capacity(key));
            let layouts = Layout::all_of(self.model, rows).into_iter();
            let shaped = layouts.filter_map(|layout| {
                layout.condition(self.model, rows, self.presets, |slot| self.width(slot))
            });
            let related = rows
                .slots
                .clone()
                .filter(|&slot| !self.model.variables[slot].is_sequence() && self.is_directly_in(rows, slot));
            let related =
                related.filter_map(|slot| Some(self.goals.of[slot].relation.as_ref()?.condition.clone()));
            for condition in Vec::from_iter(
                distinct.map(|most| rows.count.clone().at_most(most)).chain(shaped).chain(related),
            ) {
                self.add(Predicate::IsTrue(condition), &rows.source).affected = 0..rows.slots.start;
            }
        }
        let (count, slots) = (rows.count.clone(), rows.slots.clone());
        self.containers.push(Container { count, slots, kind: ContainerKind::Loop });
    }

    fn is_directly_in(&self, rows: &Loop, slot: Slot) -> bool {
        self.model.loop_of(slot).is_some_and(|own| std::ptr::eq(own, rows))
    }

    /// The difference between the bounds of a variable, within its preset.
    fn width(&self, slot: Slot) -> Expr {
        let (mut low, mut high) =
            (self.model.variables[slot].low.clone(), self.model.variables[slot].high.clone());
        if let Some(range) = self.goals.of[slot].range.filter(|_| !self.presets.is_first_version()) {
            (low, high) = (
                low.join(Binary::Max, Expr::Number(range.low)),
                high.join(Binary::Min, Expr::Number(range.high)),
            );
        }
        high.minus(low)
    }

    /// A bound on the number of different keys.
    fn capacity(&self, key: &Key) -> Option<Expr> {
        let values = |slot: Slot| {
            let variable = &self.model.variables[slot];
            let parts = variable.ranges().iter().map(|[low, high]| high.clone().minus(low.clone()).plus(1));
            let numbers = parts
                .reduce(|a, b| a.join(Binary::Add, b))
                .into_iter()
                .fold(self.width(slot).plus(1), |a, b| a.join(Binary::Min, b));
            match variable.class().map(|class| class.members.len() as i128) {
                _ if variable.long.is_some() || (key.is_rows && variable.length.is_some()) => None,
                None | Some(1) => Some(numbers),
                Some(letters) => {
                    // Longer strings alone are more than any count.
                    let longest = Expr::Number((40 / letters.ilog2()).into());
                    let strings = |length: &Expr| {
                        Expr::Number(letters)
                            .join(Binary::Power, length.clone().join(Binary::Min, longest.clone()))
                    };
                    Some(
                        strings(&variable.high)
                            .times(Expr::Number(letters))
                            .minus(strings(&variable.low))
                            .divided_by(letters - 1),
                    )
                }
            }
        };
        // In `l: 1..n, r: l..n`, about half of the pairs are possible.
        if let [first, second] = key.slots[..]
            && let [left, right] = [first, second].map(|slot| &self.model.variables[slot])
            && let (Some(&Expr::Name(base)), gap) = right.low.split_offset()
            && base == first
        {
            let starts = right.high.clone().plus(1 - gap).minus(left.low.clone());
            return Some(starts.clone().times(starts.plus(1)).divided_by(2));
        }
        key.slots.iter().try_fold(Expr::Number(1), |product, &slot| Some(product.times(values(slot)?)))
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
            if let Some(related) = self.goals.of[slot].relation.as_ref().filter(|_| variable.is_sequence()) {
                self.add(Predicate::IsTrue(related.condition.clone()), &variable.source);
            }
            if let Some(length) = &variable.length {
                self.count(length, variable.max_length(), &variable.source);
                self.add_volume(length.clone());
                let (count, slots) = (length.clone(), slot..slot + 1);
                self.containers.push(Container { count, slots, kind: ContainerKind::Array });
                if let Some(values) =
                    variable.keys().find(|key| key.is_distinct).and_then(|key| self.capacity(key))
                {
                    self.add(Predicate::IsTrue(length.clone().at_most(values)), &variable.source);
                }
            }
            if variable.is_text() {
                self.counts.push(Expr::Name(slot));
                self.add_volume(Expr::Name(slot));
            }
            self.rules(&variable.rules, &variable.source);
            self.add(Predicate::Exists(slot), &variable.source);
            variable.sums.iter().for_each(|&sum| self.sum(sum));
            self.containers.truncate(depth);
        }
        for assert in &line.asserts {
            self.add(Predicate::IsTrue(assert.condition.clone()), &assert.source);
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
                    && sum.limit.as_ref().and_then(Expr::constant).is_some_and(|limit| limit <= SMALL_SUM)
                    && sum.counted.is_none()
                    && !sum.may_fall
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
        let variable = &self.model.variables[sum.trigger];
        let is_distinct = variable.forbids_repeats()
            && sum.term == Expr::Name(sum.trigger)
            && !self.presets.is_first_version();
        let costs = |from: usize| {
            [Binary::Min, Binary::Max].map(|end| {
                inner[from..].iter().rev().fold(sum.term.clone(), |cost, Container { count, kind, .. }| {
                    match kind {
                        ContainerKind::Variant if !sum.is_budget() => cost.join(end, Expr::Number(0)),
                        // Different values cannot all be at one end of their range.
                        ContainerKind::Array if is_distinct => {
                            let steps = count.clone().times(count.clone().plus(-1)).divided_by(2);
                            count
                                .clone()
                                .times(cost)
                                .join(if end == Binary::Min { Binary::Add } else { Binary::Subtract }, steps)
                        }
                        _ => count.clone().times(cost),
                    }
                })
            })
        };
        let is_filled = self.presets.max_sums && inner.iter().all(|it| it.kind != ContainerKind::Variant);
        // The characters that other sums count need room too.
        let others =
            variable.sums.iter().filter(|&&other| other != number && self.sum_depths[other] == outer);
        let others = others.filter_map(|&other| {
            self.model.sums[other].counted.and(sum.counted).and(self.model.sums[other].least.clone())
        });
        let needed = others
            .fold(sum.limit.clone().filter(|_| is_filled).or(sum.least.clone()), |all, other| {
                Some(all?.join(Binary::Add, other))
            });
        let (mut window, mut start) = ([sum.least.clone(), sum.limit.clone()], 0);
        for depth in 0..=inner.len() {
            let [least_cost, most_cost] = costs(depth);
            let maximum = window[1].clone().map(|budget| (least_cost.at_most(budget), false, &sum.source));
            let minimum = (if depth == 0 { &needed } else { &window[0] })
                .clone()
                .map(|least| (least.at_most(most_cost), true, &sum.least_source));
            for (condition, is_minimum, source) in maximum.into_iter().chain(minimum) {
                let requirement = self.add(Predicate::IsTrue(condition), source);
                requirement.containers.truncate(outer + depth);
                requirement.affected = start..inner.get(depth).map_or(Slot::MAX, |next| next.slots.start);
                requirement.is_minimum = is_minimum;
            }
            let Some(Container { slots, kind, .. }) = inner.get(depth).cloned() else { break };
            start = slots.start;
            if kind != ContainerKind::Variant {
                let budget = self.model.variables.len() + 2 * self.splits.len();
                let own = [(!sum.is_budget()).then_some(budget + 1), Some(budget)];
                let whole = std::mem::replace(&mut window, own.map(|slot| slot.map(Expr::Name)));
                self.splits.push(SumSplit {
                    sum: number,
                    slots,
                    is_array: kind == ContainerKind::Array,
                    whole,
                    budget,
                    cost: costs(depth + 1),
                });
            }
        }
        self.term_windows[number] = window;
    }
}
