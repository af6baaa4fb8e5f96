//! Presets resolved against a spec, and the look-ahead that keeps each choice completable.
//!
//! The look-ahead works on intervals, so it may pass a choice that leads nowhere; it never refuses
//! one that leads somewhere.

use std::cell::Cell;

use super::needs::{Guard, Need, Needs, Share, Test};
use super::presets::{Aim, Presets};
use crate::error::{Error, Result};
use crate::spec::expr::{Binary, Expr, Values};
use crate::spec::interval::Interval;
use crate::spec::model::{Kind, Model, Place, Slot, Variable};
use crate::text::grouped;

/// About how many values an input holds beyond those that the spec and the presets force.
const SANE_VOLUME: i128 = 2_000_000;
const MAX_VOLUME: i128 = 2_000_000_000;
/// How many intervals one search may look at.
const SEARCH_STEPS: u32 = 2000;

pub(super) struct Plan<'m> {
    model: &'m Model,
    pub(super) aims: Vec<Aim>,
    /// What each variable may be under the presets.
    pub(super) pins: Vec<Interval>,
    /// Whether each variable decides how large the input is.
    pub(super) is_size: Vec<bool>,
    pub(super) shares: Vec<Share>,
    needs: Vec<Need>,
    outlooks: Vec<Outlook>,
    volume: Vec<Expr>,
    /// The volume to stay within, if the spec allows more.
    sane: Option<i128>,
    ranges: Vec<Cell<Interval>>,
    /// The last answer of [`Plan::sane_high`] for each slot, which is mostly the next one too.
    sane_highs: Vec<Cell<i64>>,
}

/// The needs that depend on one variable, and the later variables that they mention.
#[derive(Clone, Default)]
struct Outlook {
    needs: Vec<usize>,
    later: Vec<Slot>,
}

impl<'m> Plan<'m> {
    /// Refuses presets that no input can meet.
    pub(super) fn new(model: &'m Model, presets: &Presets) -> Result<Self> {
        let Needs { list: needs, shares, volume, counts, .. } = Needs::of(model, presets);
        let aims = presets.aims(model)?;
        let pin = |(variable, aim): (&Variable, &Aim)| match aim {
            Aim::Within(range) => variable.widest.meet(*range),
            _ => variable.widest,
        };
        let pins = model.variables.iter().zip(&aims).map(pin).collect();
        let ranges = vec![Cell::new(Interval::ANY); model.variables.len()];
        let mut plan = Self {
            model,
            aims,
            pins,
            is_size: Vec::new(),
            shares,
            needs,
            outlooks: Vec::new(),
            volume,
            sane: None,
            sane_highs: vec![Cell::new(0); model.variables.len()],
            ranges,
        };
        plan.is_size = plan.with_sources(counts.iter().flat_map(Expr::slots));
        plan.settle(presets)?;
        plan.outlooks = plan.outlooks();
        Ok(plan)
    }

    /// Marks these slots and all that their ranges depend on.
    fn with_sources(&self, slots: impl IntoIterator<Item = Slot>) -> Vec<bool> {
        let mut marked = vec![false; self.pins.len()];
        slots.into_iter().filter(|&slot| slot < self.pins.len()).for_each(|slot| marked[slot] = true);
        for (slot, variable) in self.model.variables.iter().enumerate().rev() {
            if marked[slot] {
                [&variable.low, &variable.high]
                    .into_iter()
                    .flat_map(Expr::slots)
                    .for_each(|slot| marked[slot] = true);
            }
        }
        marked
    }

    /// Turns `min` and `max` of sizes into numbers, and raises each size's least value to a possible one.
    fn settle(&mut self, presets: &Presets) -> Result<()> {
        let refusal = |source: &std::ops::Range<usize>| {
            let (rule, asked) = (self.model.quote(source), presets.shown());
            match asked.is_empty() {
                true => Error::problem(format!("no input can meet `{rule}` and the rest of the spec")),
                false => Error::tool(format!("no input with {asked} can meet `{rule}`")),
            }
        };
        let unmet = |need: &Need| match need.limit {
            Some(most) => {
                refusal(&need.source).note(format!("the limit on its size is {}", grouped(most as u64)))
            }
            None => refusal(&need.source),
        };
        let variables = &self.model.variables;
        if let Some(slot) =
            (0..variables.len()).find(|&slot| self.pins[slot].is_empty() && self.aims[slot] != Aim::Free)
        {
            return Err(refusal(&variables[slot].source));
        }
        if let Some(need) = self.unmet_in_file(Slot::MAX, Interval::ANY) {
            return Err(unmet(need));
        }
        let (aimed, free): (Vec<Slot>, Vec<Slot>) =
            (0..variables.len()).partition(|&slot| self.aims[slot] != Aim::Free);
        for slot in aimed.into_iter().chain(free.into_iter().filter(|&slot| self.is_size[slot])) {
            let (variable, pin, aim) = (&variables[slot], self.pins[slot], self.aims[slot]);
            let possible = |range| self.unmet_in_file(slot, range).is_none();
            let Some(low) = outermost(pin, false, &possible) else {
                // It may stand in a loop that has no rows, unless a preset asks for a value beside it.
                let is_beside = |(other, aim): (&Variable, &Aim)| {
                    *aim != Aim::Free
                        && (other.place, other.scope_end) == (variable.place, variable.scope_end)
                };
                if aim == Aim::Free
                    && (variable.length.is_some() || !variables.iter().zip(&self.aims).any(is_beside))
                {
                    continue;
                }
                let need = self.unmet_in_file(slot, Interval::point(pin.low));
                return Err(need.map_or_else(|| refusal(&variable.source), unmet));
            };
            let is_fixed = variable.low.constant().and(variable.high.constant()).is_some();
            let is_steady = variable.place != Place::Row || is_fixed;
            let is_single = variable.place != Place::Row && variable.length.is_none() && !variable.prime;
            self.pins[slot] = match aim {
                _ if !(self.is_size[slot] || (is_single && is_fixed)) => pin,
                Aim::Min if is_steady => Interval::point(low),
                Aim::Max if is_steady => Interval::point(outermost(pin, true, &possible).unwrap_or(low)),
                _ => Interval::new(low, pin.high),
            };
        }
        self.unmet_in_file(Slot::MAX, Interval::ANY);
        let volume = self.volume(&|slot| self.ranges[slot].get());
        if volume.low > MAX_VOLUME {
            let error =
                Error::tool(format!("this input would hold over {} values", grouped(MAX_VOLUME as u64)));
            return Err(error.help("ask for smaller sizes"));
        }
        self.sane = Some(volume.low + SANE_VOLUME).filter(|&sane| sane < volume.high);
        Ok(())
    }

    fn outlooks(&self) -> Vec<Outlook> {
        let mut outlooks = vec![Outlook::default(); self.pins.len()];
        for (number, need) in self.needs.iter().enumerate().filter(|(_, need)| self.may_bite(need)) {
            let (own, tested) = match &need.test {
                Test::Exists(slot) => (Some(*slot), vec![*slot]),
                Test::Holds(condition) => (None, condition.slots()),
            };
            let marked = self.with_sources(
                tested.into_iter().chain(need.guards.iter().flat_map(|guard| guard.count.slots())),
            );
            let slots: Vec<Slot> = (0..marked.len()).filter(|&slot| marked[slot]).collect();
            for (at, slot) in slots
                .iter()
                .enumerate()
                .filter(|&(_, slot)| need.audience.contains(slot) && own != Some(*slot))
            {
                outlooks[*slot].needs.push(number);
                outlooks[*slot].later.extend(&slots[at + 1..]);
            }
        }
        for outlook in &mut outlooks {
            outlook.later.sort_unstable();
            outlook.later.dedup();
        }
        outlooks
    }

    fn may_bite(&self, need: &Need) -> bool {
        let pinned = |slot: Slot| self.pins.get(slot).copied().unwrap_or(Interval::ANY);
        match &need.test {
            Test::Holds(condition) => self.interval(condition, &pinned).may_fail(),
            Test::Exists(slot) => {
                let (variable, pin) = (&self.model.variables[*slot], self.pins[*slot]);
                let (low, high) =
                    (self.interval(&variable.low, &pinned), self.interval(&variable.high, &pinned));
                // As in `l: 1..n, r: l..n`.
                let follows = matches!(variable.low, Expr::Name(other) if self.model.variables[other].high == variable.high);
                low.high > pin.high || high.low < pin.low || (low.high > high.low && !follows)
            }
        }
    }

    fn interval(&self, expr: &Expr, name: &impl Fn(Slot) -> Interval) -> Interval {
        Interval::of(expr, name, &|slot| match self.model.variables[slot].kind {
            Kind::Text(_) => Interval::ANY,
            _ => self.pins[slot],
        })
    }

    fn range_of(&self, slot: Slot, name: &impl Fn(Slot) -> Interval) -> Interval {
        let variable = &self.model.variables[slot];
        Interval::new(self.interval(&variable.low, name).low, self.interval(&variable.high, name).high)
            .meet(self.pins[slot])
    }

    /// Works out the ranges of these slots in turn. One that is empty is left to its own need.
    fn project(&self, slots: impl Iterator<Item = Slot>, name: &impl Fn(Slot) -> Interval) {
        for slot in slots {
            let range = self.range_of(slot, name);
            self.ranges[slot].set(if range.is_empty() { self.pins[slot] } else { range });
        }
    }

    fn volume(&self, name: &impl Fn(Slot) -> Interval) -> Interval {
        self.volume
            .iter()
            .fold(Interval::point(0), |total, term| total.binary(Binary::Add, self.interval(term, name)))
    }

    fn is_met(&self, need: &Need, chosen: Slot, name: &impl Fn(Slot) -> Interval) -> bool {
        let passes = match &need.test {
            Test::Exists(slot) => !self.range_of(*slot, name).is_empty(),
            Test::Holds(condition) => self.interval(condition, name).may_hold(),
        };
        let may_skip =
            |guard: &Guard| !guard.slots.contains(&chosen) && self.interval(&guard.count, name).low <= 0;
        passes || need.guards.iter().any(may_skip)
    }

    /// A need that fails wherever `chosen` keeps to `range`, with nothing generated yet.
    fn unmet_in_file(&self, chosen: Slot, range: Interval) -> Option<&Need> {
        let name = |slot: Slot| self.ranges.get(slot).map_or(Interval::ANY, Cell::get);
        for slot in 0..self.pins.len() {
            self.project(slot..slot + 1, &name);
            if slot == chosen {
                let common = self.ranges[slot].get().meet(range);
                if common.is_empty() {
                    return self
                        .needs
                        .iter()
                        .find(|need| matches!(need.test, Test::Exists(own) if own == slot));
                }
                self.ranges[slot].set(common);
            }
        }
        let applies = |need: &&Need| !need.is_floor || chosen == Slot::MAX || need.audience.contains(&chosen);
        self.needs.iter().filter(applies).find(|need| !self.is_met(need, chosen, &name))
    }

    /// Ranges when `chosen` keeps to `range`, and earlier slots and budgets have their values.
    fn names<'a>(
        &'a self,
        chosen: Slot,
        range: Interval,
        values: &'a Values,
    ) -> impl Fn(Slot) -> Interval + 'a {
        move |slot| match self.ranges.get(slot) {
            _ if slot == chosen => range,
            Some(projected) if slot > chosen => projected.get(),
            _ => Interval::point(values.get(slot)),
        }
    }

    #[inline(always)]
    pub(super) fn looks_ahead(&self, slot: Slot) -> bool {
        !self.outlooks[slot].needs.is_empty()
    }

    /// Whether the input might be completed with the variable in this range.
    pub(super) fn allows(&self, slot: Slot, range: Interval, values: &Values) -> bool {
        let (outlook, name) = (&self.outlooks[slot], self.names(slot, range, values));
        self.project(outlook.later.iter().copied(), &name);
        outlook.needs.iter().all(|&need| self.is_met(&self.needs[need], slot, &name))
    }

    /// The range without the ends that lead nowhere.
    pub(super) fn trim(&self, slot: Slot, (low, high): (i64, i64), values: &Values) -> Option<(i64, i64)> {
        let possible = |range| self.allows(slot, range, values);
        let low = outermost(Interval::new(low, high), false, &possible)?;
        Some((low as i64, outermost(Interval::new(low, high), true, &possible)? as i64))
    }

    /// The most that a size may be if the input is to stay sane.
    pub(super) fn sane_high(&self, slot: Slot, (low, high): (i64, i64), values: &Values) -> i64 {
        let Some(sane) = self.sane else { return high };
        let is_sane = |range| {
            let name = self.names(slot, range, values);
            self.project(slot + 1..self.pins.len(), &name);
            self.volume(&name).low <= sane
        };
        let last = self.sane_highs[slot].get();
        let still_holds = (low..high).contains(&last)
            && !is_sane(Interval::new(last + 1, high))
            && (last == low || is_sane(Interval::point(last)));
        if !still_holds {
            self.sane_highs[slot]
                .set(outermost(Interval::new(low, high), true, &is_sane).map_or(low, |high| high as i64));
        }
        self.sane_highs[slot].get()
    }

    /// The least that a row of this loop adds to its sum.
    pub(super) fn least_cost(&self, share: &Share, values: &Values) -> i128 {
        let name = |slot: Slot| match share.slots.contains(&slot) {
            true => self.ranges[slot].get(),
            false => Interval::point(values.get(slot)),
        };
        self.project(share.slots.clone(), &name);
        self.interval(&share.cost, &name).low.max(0)
    }
}

/// The highest or lowest value that is `possible`, which must hold of any range around such a value.
fn outermost(range: Interval, highest: bool, possible: &impl Fn(Interval) -> bool) -> Option<i128> {
    let end = if highest { range.high } else { range.low };
    if range.is_empty() || possible(Interval::point(end)) {
        return (!range.is_empty()).then_some(end);
    }
    let mut pending = vec![range];
    for _ in 0..SEARCH_STEPS {
        let part = pending.pop()?;
        if !possible(part) {
            continue;
        } else if part.low == part.high {
            return Some(part.low);
        }
        let middle = part.low + (part.high - part.low) / 2;
        let (lower, upper) = (Interval::new(part.low, middle), Interval::new(middle + 1, part.high));
        pending.extend(if highest { [lower, upper] } else { [upper, lower] });
    }
    pending.pop().map(|part| if highest { part.high } else { part.low })
}
