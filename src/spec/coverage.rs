//! Records which bounds, `one of` lines and sum limits of a spec a set of inputs has reached.

use super::Spec;
use super::expr::{Binary, Expr, Slot, Values, narrow};
use super::model::{Kind, Level, Variable};
use super::notation::plain;
use super::read::Listener;

/// What the inputs validated so far have reached.
#[derive(Clone, Debug)]
pub(crate) struct Coverage {
    spec: Spec,
    /// For each slot, the values that it has not taken yet.
    missing: Vec<Vec<Target>>,
    variants: Vec<bool>,
    sums: Vec<bool>,
}

/// A value that a variable should take in some input, and the preset `min` or `max` for that end of
/// the range. A word of a list has no such preset.
type Target = (Expr, Option<&'static str>);

/// The separate limits in a bound. For example, `min(2e5, n)` has two.
fn limits(end: &Expr, function: Binary) -> Vec<Expr> {
    match end {
        Expr::Binary(operator, operands) if *operator == function => {
            operands.iter().flat_map(|operand| limits(operand, function)).collect()
        }
        _ => vec![end.clone()],
    }
}

fn targets(variable: &Variable) -> Vec<Target> {
    let with = |end| move |value| (value, end);
    match &variable.kind {
        Kind::Word(words) => (0..words.len() as i128).map(Expr::Number).map(with(None)).collect(),
        _ if variable.low == variable.high => Vec::new(),
        _ => {
            let lows = limits(&variable.low, Binary::Max).into_iter().map(with(Some("min")));
            lows.chain(limits(&variable.high, Binary::Min).into_iter().map(with(Some("max")))).collect()
        }
    }
}

impl Coverage {
    pub(crate) fn new(spec: &Spec) -> Self {
        let model = &spec.model;
        let count = model.case_count();
        let missing = model.variables.iter().enumerate().map(|(slot, variable)| {
            if variable.kind != Kind::Counter || count == Some(slot) { targets(variable) } else { Vec::new() }
        });
        let (variants, sums) = (vec![false; model.variants.len()], vec![false; model.sums.len()]);
        Self { spec: spec.clone(), missing: missing.collect(), variants, sums }
    }

    /// Adds what other inputs have reached. If their spec has other constants, only the targets that
    /// are equal in both specs count.
    pub(crate) fn merge(&mut self, other: Self) {
        let (model, other_model) = (&self.spec.model, &other.spec.model);
        for (slot, (missing, theirs)) in self.missing.iter_mut().zip(&other.missing).enumerate() {
            let shared = targets(&other_model.variables[slot]);
            missing.retain(|target| theirs.contains(target) || !shared.contains(target));
        }
        self.variants.iter_mut().zip(other.variants).for_each(|(ours, theirs)| *ours |= theirs);
        for (number, (ours, theirs)) in self.sums.iter_mut().zip(other.sums).enumerate() {
            *ours |= theirs && model.sums[number].limit == other_model.sums[number].limit;
        }
    }

    #[inline(never)]
    fn reach(&mut self, slot: Slot, number: i64, values: &Values) {
        self.missing[slot].retain(|(target, _)| values.bound(target) != Some(number));
    }
}

impl Listener for Coverage {
    #[inline(always)]
    fn number(&mut self, slot: Slot, number: i64, (low, high): (i64, i64), values: &Values) {
        let at_end = number == low || number == high;
        if self.missing[slot].first().is_some_and(|(_, end)| at_end || end.is_none()) {
            self.reach(slot, number, values);
        }
    }

    fn variant(&mut self, variant: usize) {
        self.variants[variant] = true;
    }

    fn sum_reached(&mut self, sum: usize) {
        self.sums[sum] = true;
    }
}

/// Something that no input has reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gap {
    /// Such as `n = 200000`.
    pub(crate) what: String,
    /// A preset of the spec's generator that reaches it, such as `n=max`.
    pub(crate) preset: Option<String>,
}

impl Coverage {
    /// Everything that was not reached, except the bounds that the rest of the spec clearly makes impossible.
    pub(crate) fn missing(&self) -> Vec<Gap> {
        let model = &self.spec.model;
        let mut gaps = Vec::new();
        for (slot, targets) in self.missing.iter().enumerate() {
            gaps.extend(targets.iter().filter_map(|target| self.gap(slot, target)));
        }
        for (word, _) in model.variants.iter().zip(&self.variants).filter(|(_, reached)| !**reached) {
            gaps.push(Gap { what: format!("a line that starts with \"{word}\""), preset: None });
        }
        for (sum, _) in model.sums.iter().zip(&self.sums).filter(|(_, reached)| !**reached) {
            if self.spec.may_satisfy("sum", "max") {
                let what = format!("sum {} = {}", plain(model, &sum.term), plain(model, &sum.limit));
                gaps.push(Gap { what, preset: Some("sum=max".to_owned()) });
            }
        }
        gaps
    }

    fn gap(&self, slot: Slot, (target, end): &Target) -> Option<Gap> {
        let model = &self.spec.model;
        let variable = &model.variables[slot];
        let key = &variable.name;
        let subject = match variable.kind {
            Kind::Text(_) => format!("len({key})"),
            _ if variable.length.is_some() => format!("{key}[i]"),
            _ => key.clone(),
        };
        let Some(number) = target.constant().map(narrow) else {
            let what = format!("{subject} = {}", plain(model, target));
            // For a size, `max` means the largest value in any input, not the current upper bound.
            let end = end.filter(|_| !self.spec.is_size(slot));
            return Some(Gap { what, preset: end.map(|end| format!("{key}={end}")) });
        };
        let value = variable.show(number);
        // A preset applies to all elements together, so it cannot show that one element is impossible.
        let is_single =
            variable.length.is_none() && variable.level != Level::Row && model.named(key).count() <= 1;
        if variable.nearest_allowed(number, (number, number)).is_none()
            || (is_single && !self.spec.may_satisfy(key, &value))
        {
            return None;
        }
        let end = end.filter(|_| [&variable.low, &variable.high].contains(&target));
        let preset = format!("{key}={}", end.unwrap_or(&value));
        let is_sure = is_single || variable.forbids_repeats() || self.spec.may_satisfy(key, &value);
        Some(Gap { what: format!("{subject} = {value}"), preset: is_sure.then_some(preset) })
    }
}
