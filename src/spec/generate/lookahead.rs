//! The lookahead, which finds the values after which the rest of the input can still be generated.
//!
//! It uses interval arithmetic. So it may allow a value that has no valid completion, but it never
//! rejects a value that has one.

use std::cell::Cell;

use super::goals::{End, Goal, Goals};
use super::requirements::{Container, Predicate, Requirement, Requirements, SumSplit};
use crate::error::{Error, Result};
use crate::random::Random;
use crate::spec::expr::{Binary, Expr, Slot, Values};
use crate::spec::interval::{Interval, Known};
use crate::spec::model::{Kind, Level, Model, Variable};
use crate::spec::presets::Presets;
use crate::text::grouped;

/// About how many values an input may contain, in addition to those that the spec and presets require.
const DEFAULT_VOLUME: i128 = 2_000_000;
const MAX_VOLUME: i128 = 2_000_000_000;
/// How many ranges one search for a solution of the asserts may examine.
const SOLVING_STEPS: u32 = 20_000;

pub(super) struct Lookahead<'m> {
    model: &'m Model,
    goals: &'m [Goal],
    is_first_version: bool,
    /// The range that the presets allow for each variable.
    pub(super) allowed: Vec<Interval>,
    /// Whether each variable decides how large the input is.
    pub(super) is_size: Vec<bool>,
    /// Whether each variable may take any value that its sampler chooses.
    pub(super) is_free: Vec<bool>,
    pub(super) required: Requirements<'m>,
    dependents: Vec<Dependents>,
    /// The limit on the number of values, if the spec allows more than that.
    volume_limit: Option<i128>,
    ranges: Vec<Cell<Interval>>,
    /// The ranges that a search for a solution has narrowed, and how many steps it has left.
    pins: Vec<Cell<Interval>>,
    steps: Cell<u32>,
    /// The single values that an assert relates to each other.
    related: Vec<Slot>,
    /// The last result of [`Lookahead::max_size`] for each slot. It is usually also the next result.
    max_sizes: Vec<Cell<i64>>,
}

/// The requirements that depend on one variable, and the later variables that they use.
#[derive(Clone, Default)]
struct Dependents {
    requirements: Vec<usize>,
    later: Vec<Slot>,
}

impl<'m> Lookahead<'m> {
    /// Rejects presets that no input can satisfy.
    pub(super) fn new(goals: &'m Goals, presets: &'m Presets) -> Result<Self> {
        let (model, slots, is_first_version) = (goals.model(), goals.of.len(), presets.is_first_version());
        let allowed = model.variables.iter().zip(&goals.of);
        let allowed =
            allowed.map(|(variable, goal)| variable.widest.intersect(goal.range.unwrap_or(Interval::ANY)));
        let related = model
            .asserts()
            .into_iter()
            .map(|assert| assert.condition.slots())
            .filter(|slots| slots.len() > 1);
        let is_single = |variable: &Variable| {
            !variable.is_sequence() && variable.sums.is_empty() && variable.kind == Kind::Integer
        };
        let mut new = Self {
            model,
            allowed: allowed.collect(),
            goals: &goals.of,
            is_first_version,
            is_size: Vec::new(),
            is_free: Vec::new(),
            required: Requirements::of(goals, presets),
            dependents: Vec::new(),
            volume_limit: None,
            ranges: vec![Cell::new(Interval::ANY); slots],
            pins: vec![Cell::new(Interval::ANY); slots],
            steps: Cell::new(0),
            related: related
                .flatten()
                .filter(|&slot| !is_first_version && is_single(&model.variables[slot]))
                .collect(),
            max_sizes: vec![Cell::new(0); slots],
        };
        new.is_size = new.with_sources(new.required.counts.iter().flat_map(Expr::slots));
        new.apply_goals(presets)?;
        new.dependents = new.dependents();
        let is_sampled = |goal: &Goal| goal.end.is_none() && goal.late.is_none() && !goal.has_pool();
        let is_free = |slot| !new.restricts(slot) && !new.is_size[slot] && is_sampled(&new.goals[slot]);
        new.is_free = (0..slots).map(is_free).collect();
        Ok(new)
    }

    /// Marks these slots and all the slots that their ranges depend on.
    fn with_sources(&self, slots: impl IntoIterator<Item = Slot>) -> Vec<bool> {
        let mut marked = vec![false; self.allowed.len()];
        slots.into_iter().filter(|&slot| slot < self.allowed.len()).for_each(|slot| marked[slot] = true);
        for (slot, variable) in self.model.variables.iter().enumerate().rev() {
            if marked[slot] {
                let sources = [variable.low.slots(), variable.high.slots()].concat();
                sources.into_iter().for_each(|slot| marked[slot] = true);
            }
        }
        marked
    }

    /// Replaces `min` and `max` of sizes with numbers, and raises each lower bound to a possible value.
    fn apply_goals(&mut self, presets: &Presets) -> Result<()> {
        let impossible = |source: &std::ops::Range<usize>| {
            let (quote, with) = (self.model.quote(source), presets.with_clause());
            match with.is_empty() {
                true => Error::problem(format!("no input can satisfy `{quote}` and the rest of the spec")),
                false => Error::tool(format!("no input{with} can satisfy `{quote}`")),
            }
        };
        let violated = |requirement: &Requirement| match requirement.limit {
            Some(most) => impossible(&requirement.source)
                .note(format!("its size is limited to {}", grouped(most as u64))),
            None => impossible(&requirement.source),
        };
        let variables = &self.model.variables;
        let (with_goal, free): (Vec<Slot>, Vec<Slot>) =
            (0..variables.len()).partition(|&slot| !self.goals[slot].is_any());
        if let Some(&slot) = with_goal.iter().find(|&&slot| self.allowed[slot].is_empty()) {
            return Err(impossible(&variables[slot].source));
        }
        if let Some(slot) =
            (0..variables.len()).find(|&slot| self.goals[slot].late.is_some() && self.is_used(slot))
        {
            let message = format!(
                "`{}` cannot depend on a later value, because the spec uses it",
                variables[slot].name
            );
            return Err(Error::tool(message).help("give the preset for the later value instead"));
        }
        if let Some(requirement) = self.find_violated(Slot::MAX, Interval::ANY) {
            return Err(violated(requirement));
        }
        for slot in with_goal.into_iter().chain(free.into_iter().filter(|&slot| self.is_size[slot])) {
            let (variable, allowed, goal) = (&variables[slot], self.allowed[slot], &self.goals[slot]);
            self.steps.set(if goal.end.is_some() { SOLVING_STEPS } else { 0 });
            let possible = |range: Interval| {
                // The first sampler finds out later whether a rule allows the value.
                let value = range
                    .single()
                    .filter(|_| !self.is_first_version && goal.end.is_some())
                    .map(|value| value as i64);
                value.is_none_or(|value| variable.nearest_allowed(value, (value, value), None).is_some())
                    && self.has_solution(slot, &|| self.find_violated(slot, range).is_none())
            };
            let Some(low) = allowed.extreme(false, &possible) else {
                // It may be in a loop that has no rows, unless a preset requests a value in the same block.
                let is_in_block = |(other, goal): (&Variable, &Goal)| {
                    !goal.is_any() && (other.level, other.scope_end) == (variable.level, variable.scope_end)
                };
                let is_requested =
                    variable.length.is_none() && variables.iter().zip(self.goals).any(is_in_block);
                if goal.is_any() && !is_requested {
                    continue;
                }
                let requirement = self.find_violated(slot, Interval::point(allowed.low));
                return Err(requirement.map_or_else(|| impossible(&variable.source), violated));
            };
            let is_fixed = variable.has_constant_range();
            let is_stable = variable.level != Level::Row || is_fixed;
            let is_single =
                variable.level != Level::Row && variable.length.is_none() && variable.rules.is_empty();
            self.steps.set(if goal.end.is_some() { SOLVING_STEPS } else { 0 });
            self.allowed[slot] = match goal.end.filter(|_| is_stable && !goal.has_pool()) {
                _ if !(self.is_size[slot] || (is_single && is_fixed)) => allowed,
                Some(End::Min) => Interval::point(low),
                Some(End::Max) => Interval::point(allowed.extreme(true, &possible).unwrap_or(low)),
                _ => Interval::new(low, allowed.high),
            };
        }
        self.find_violated(Slot::MAX, Interval::ANY);
        let volume = self.volume(&|slot| self.ranges[slot].get());
        if volume.low > MAX_VOLUME {
            let message = format!("this input would contain more than {} values", grouped(MAX_VOLUME as u64));
            return Err(Error::tool(message).help("request smaller sizes"));
        }
        self.volume_limit = Some(volume.low + DEFAULT_VOLUME).filter(|&limit| limit < volume.high);
        Ok(())
    }

    /// Whether a range, a count, a sum, a rule or an assert uses this variable.
    fn is_used(&self, slot: Slot) -> bool {
        let in_requirement = |requirement: &Requirement| match &requirement.test {
            Predicate::Exists(other) => *other != slot && self.with_sources([*other])[slot],
            Predicate::IsTrue(condition) => condition.slots().contains(&slot),
        };
        self.required.list.iter().any(in_requirement)
            || self.model.loops.iter().any(|rows| rows.count.slots().contains(&slot))
            || self.model.asserts().iter().any(|assert| assert.condition.slots().contains(&slot))
            || self
                .model
                .variables
                .iter()
                .filter_map(Variable::long_bounds)
                .flatten()
                .any(|end| end.slots().contains(&slot))
            || self
                .goals
                .iter()
                .filter_map(|goal| goal.late.as_ref())
                .any(|late| late.slots().contains(&slot))
    }

    /// Whether `is_possible` stays true while the related values other than `chosen` are narrowed to single
    /// numbers. It must compute the ranges. When no steps are left, the answer is that of one call.
    fn has_solution(&self, chosen: Slot, is_possible: &dyn Fn() -> bool) -> bool {
        if !is_possible() {
            return false;
        }
        let width = |slot: &Slot| self.ranges[*slot].get().high - self.ranges[*slot].get().low;
        let open =
            self.related.iter().copied().filter(|slot| *slot != chosen && width(slot) > 0).min_by_key(width);
        let (Some(slot), Some(steps)) = (open, self.steps.get().checked_sub(1)) else { return true };
        self.steps.set(steps);
        let (halves, outer) = (self.ranges[slot].get().halves(), self.pins[slot].get());
        let found = halves.into_iter().any(|half| {
            self.pins[slot].set(half);
            self.has_solution(chosen, is_possible)
        });
        self.pins[slot].set(outer);
        found
    }

    fn dependents(&self) -> Vec<Dependents> {
        let mut dependents = vec![Dependents::default(); self.allowed.len()];
        for (number, requirement) in self.required.list.iter().enumerate().filter(|it| self.may_fail(it.1)) {
            let (own, tested) = match &requirement.test {
                Predicate::Exists(slot) => (Some(*slot), vec![*slot]),
                Predicate::IsTrue(condition) => (None, condition.slots()),
            };
            let counts = requirement.containers.iter().flat_map(|container| container.count.slots());
            let marked = self.with_sources(tested.into_iter().chain(counts));
            let slots: Vec<Slot> = (0..marked.len()).filter(|&slot| marked[slot]).collect();
            // The choice of one element says nothing about an element with an index.
            let is_indexed = |slot: Slot| match &requirement.test {
                _ if self.is_first_version || self.model.variables[slot].length.is_none() => false,
                Predicate::Exists(_) => true,
                Predicate::IsTrue(condition) => !condition.has(&|part| *part == Expr::Name(slot)),
            };
            let is_affected =
                |slot: &Slot| requirement.affected.contains(slot) && own != Some(*slot) && !is_indexed(*slot);
            for (at, slot) in slots.iter().enumerate().filter(|(_, slot)| is_affected(slot)) {
                dependents[*slot].requirements.push(number);
                dependents[*slot].later.extend(&slots[at + 1..]);
            }
        }
        for own in &mut dependents {
            own.later.sort_unstable();
            own.later.dedup();
        }
        dependents
    }

    /// Whether some allowed values may violate the requirement.
    fn may_fail(&self, requirement: &Requirement) -> bool {
        let name = |slot: Slot| self.allowed.get(slot).copied().unwrap_or(Interval::ANY);
        match &requirement.test {
            Predicate::IsTrue(condition) => self.interval(condition, &name).may_be_false(),
            Predicate::Exists(slot) => {
                let (variable, allowed) = (&self.model.variables[*slot], self.allowed[*slot]);
                let (low, high) = (self.interval(&variable.low, &name), self.interval(&variable.high, &name));
                // In `l: 1..n, r: l..n`, the range of `r` is never empty.
                let follows = matches!(variable.low, Expr::Name(other) if self.model.variables[other].high == variable.high);
                low.high > allowed.high || high.low < allowed.low || (low.high > high.low && !follows)
            }
        }
    }

    /// The range of an element, a character or a long integer whose value is not known.
    pub(super) fn stored_range(&self, stored: &Expr) -> Interval {
        match stored.indexed() {
            Some(slot) if !self.model.variables[slot].is_text() => self.allowed[slot],
            _ if self.is_first_version => Interval::ANY,
            _ => self.model.widest_stored(stored),
        }
    }

    fn interval(&self, expr: &Expr, name: &impl Fn(Slot) -> Interval) -> Interval {
        Known { name, stored: &|stored, _| self.stored_range(stored), is_exact: !self.is_first_version }
            .range(expr)
    }

    fn range_of(&self, slot: Slot, name: &impl Fn(Slot) -> Interval) -> Interval {
        let variable = &self.model.variables[slot];
        Interval::new(self.interval(&variable.low, name).low, self.interval(&variable.high, name).high)
            .intersect(self.allowed[slot].intersect(self.pins[slot].get()))
    }

    /// Computes the ranges of these slots in order. An empty range is reported by its own requirement.
    fn compute_ranges(&self, slots: impl Iterator<Item = Slot>, name: &impl Fn(Slot) -> Interval) {
        for slot in slots {
            let range = self.range_of(slot, name);
            self.ranges[slot].set(if range.is_empty() { self.allowed[slot] } else { range });
        }
    }

    fn volume(&self, name: &impl Fn(Slot) -> Interval) -> Interval {
        let terms = self.required.volume.iter().map(|term| self.interval(term, name));
        terms.fold(Interval::point(0), |total, term| total.binary(Binary::Add, term))
    }

    /// `values` contains the elements of the variables before `chosen`.
    fn may_pass(
        &self,
        requirement: &Requirement,
        chosen: Slot,
        name: &impl Fn(Slot) -> Interval,
        values: Option<&Values>,
    ) -> bool {
        let stored = |stored: &Expr, known: Known| {
            let exact = values.filter(|_| stored.indexed().is_none_or(|slot| slot < chosen));
            let exact = exact.and_then(|values| match stored {
                Expr::Long(slot) => (*slot < chosen).then(|| Interval::point(values.long(*slot))),
                _ => known.element(stored, values),
            });
            exact.unwrap_or_else(|| self.stored_range(stored))
        };
        let passes = match &requirement.test {
            Predicate::Exists(slot) => !self.range_of(*slot, name).is_empty(),
            Predicate::IsTrue(condition) => Known { name, stored: &stored, is_exact: !self.is_first_version }
                .range(condition)
                .may_be_true(),
        };
        let may_skip = |container: &Container| {
            !container.slots.contains(&chosen) && self.interval(&container.count, name).low <= 0
        };
        passes || requirement.containers.iter().any(may_skip)
    }

    /// A requirement that fails for every value of `chosen` in `range`, before anything is generated.
    fn find_violated(&self, chosen: Slot, range: Interval) -> Option<&Requirement> {
        let name = |slot: Slot| self.ranges.get(slot).map_or(Interval::ANY, Cell::get);
        for slot in 0..self.allowed.len() {
            self.compute_ranges(slot..slot + 1, &name);
            if slot == chosen {
                let common = self.ranges[slot].get().intersect(range);
                if common.is_empty() {
                    let is_own_range =
                        |requirement: &&Requirement| requirement.test == Predicate::Exists(slot);
                    return self.required.list.iter().find(is_own_range);
                }
                self.ranges[slot].set(common);
            }
        }
        self.required.list.iter().find(|requirement| {
            let applies =
                !requirement.is_minimum || chosen == Slot::MAX || requirement.affected.contains(&chosen);
            applies && !self.may_pass(requirement, chosen, &name, None)
        })
    }

    /// The range of each slot when `chosen` is in `range`, and earlier slots and budgets have their values.
    fn names(&self, chosen: Slot, range: Interval, values: &Values) -> impl Fn(Slot) -> Interval {
        move |slot| match self.ranges.get(slot) {
            _ if slot == chosen => range,
            Some(computed) if slot > chosen => computed.get(),
            _ => Interval::point(values.get(slot)),
        }
    }

    #[inline(always)]
    pub(super) fn restricts(&self, slot: Slot) -> bool {
        !self.dependents[slot].requirements.is_empty()
    }

    /// Whether the input might be completed with the variable in this range.
    pub(super) fn allows(&self, slot: Slot, range: Interval, values: &Values) -> bool {
        let (own, name) = (&self.dependents[slot], self.names(slot, range, values));
        self.compute_ranges(own.later.iter().copied(), &name);
        let values = Some(values).filter(|_| !self.is_first_version);
        own.requirements.iter().all(|&number| self.may_pass(&self.required.list[number], slot, &name, values))
    }

    /// A random number of the range for which the later values of the asserts can be found too. It is slow.
    pub(super) fn solve(
        &self,
        slot: Slot,
        (low, high): (i64, i64),
        values: &Values,
        random: &mut Random,
    ) -> Option<i64> {
        // Only the later values that depend on this one are open.
        self.related.iter().for_each(|&other| self.ranges[other].set(Interval::point(0)));
        self.steps.set(SOLVING_STEPS / 4);
        Interval::new(low, high)
            .random_possible(random, &|range| self.has_solution(slot, &|| self.allows(slot, range, values)))
    }

    pub(super) fn is_related(&self, slot: Slot) -> bool {
        self.related.contains(&slot)
    }

    /// Removes the values at both ends of the range that have no valid completion.
    pub(super) fn trim(&self, slot: Slot, (low, high): (i64, i64), values: &Values) -> Option<(i64, i64)> {
        let possible = |range| self.allows(slot, range, values);
        let low = Interval::new(low, high).extreme(false, &possible)?;
        Some((low as i64, Interval::new(low, high).extreme(true, &possible)? as i64))
    }

    /// The largest value of a size that keeps the input within the volume limit.
    pub(super) fn max_size(&self, slot: Slot, (low, high): (i64, i64), values: &Values) -> i64 {
        let Some(limit) = self.volume_limit else { return high };
        let fits = |range| {
            let name = self.names(slot, range, values);
            self.compute_ranges(slot + 1..self.allowed.len(), &name);
            self.volume(&name).low <= limit
        };
        let last = self.max_sizes[slot].get();
        let is_current = (low..high).contains(&last)
            && !fits(Interval::new(last + 1, high))
            && (last == low || fits(Interval::point(last)));
        if !is_current {
            let largest = Interval::new(low, high).extreme(true, &fits);
            self.max_sizes[slot].set(largest.map_or(low, |high| high as i64));
        }
        self.max_sizes[slot].get()
    }

    /// What a row of this loop can add to its sum.
    pub(super) fn cost(&self, split: &SumSplit, values: &Values) -> Interval {
        let name = |slot: Slot| match split.slots.contains(&slot) {
            true => self.ranges[slot].get(),
            false => Interval::point(values.get(slot)),
        };
        self.compute_ranges(split.slots.clone(), &name);
        let [least, most] = split.cost.each_ref().map(|cost| self.interval(cost, &name));
        Interval::new(
            if self.model.sums[split.sum].may_fall { least.low } else { least.low.max(0) },
            most.high,
        )
    }
}
