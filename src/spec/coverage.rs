//! Records which bounds, `one of` lines, `if` blocks and sum bounds of a spec a set of inputs has reached.

use super::Spec;
use super::expr::{Binary, Expr, Slot, Values, narrow};
use super::model::{Kind, Level, LoopId, Model, Variable};
use super::notation::plain;
use super::read::Listener;
use crate::text::counted;

/// What the inputs validated so far have reached.
#[derive(Clone, Debug)]
pub(crate) struct Coverage {
    spec: Spec,
    /// For each slot, the values that it has not taken yet.
    missing: Vec<Vec<Target>>,
    variants: Vec<bool>,
    /// For each sum, whether a total was its lower bound, and whether one was its limit.
    sums: Vec<[bool; 2]>,
    /// For each loop, whether it was skipped, and whether it was read. Only an `if` counts.
    branches: Vec<[bool; 2]>,
    /// For each real, whether it had its fewest decimals, and its most. For each long integer, whether it
    /// was its lower bound or negative, and whether it was its upper bound or not negative.
    forms: Vec<[bool; 2]>,
}

fn add_reached(ours: &mut [bool], theirs: impl IntoIterator<Item = bool>) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours |= theirs);
}

/// A value that a variable should take in some input, and the preset `min` or `max` for that end of
/// the range. A word of a list and a bound in a union have no such preset.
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
        _ if variable.low == variable.high || variable.long_bounds().is_some() => Vec::new(),
        _ if !variable.ranges().is_empty() => {
            let mut ends = Vec::from_iter(variable.ranges().iter().flatten().cloned().map(with(None)));
            ends.dedup();
            ends
        }
        _ => {
            let lows = limits(&variable.low, Binary::Max).into_iter().map(with(Some("min")));
            lows.chain(limits(&variable.high, Binary::Min).into_iter().map(with(Some("max")))).collect()
        }
    }
}

/// The two extreme forms of a real whose decimals vary, or of a long integer.
fn forms(variable: &Variable, model: &Model) -> Vec<Unreached> {
    let name = &variable.name;
    let bound = |(end, preset): (&Expr, _)| Unreached {
        what: format!("{name} = {}", plain(model, end)),
        preset: Some(format!("{name}={preset}")),
    };
    let described = match (&variable.kind, variable.long_bounds()) {
        (_, Some(bounds)) => {
            return bounds.iter().zip(["min", "max"]).map(bound).collect();
        }
        (Kind::Text(class), _) if class.is_signed => [format!("{name} < 0"), format!("{name} >= 0")],
        (Kind::Real(decimals), _) if decimals.least < decimals.most => {
            [decimals.least, decimals.most].map(|count| format!("{name} with {}", counted(count, "decimal")))
        }
        _ => return Vec::new(),
    };
    described.map(|what| Unreached { what, preset: None }).into()
}

impl Coverage {
    pub(crate) fn new(spec: &Spec) -> Self {
        let model = &spec.model;
        let count = model.case_count();
        let missing = model.variables.iter().enumerate().map(|(slot, variable)| {
            if variable.kind != Kind::Counter || count == Some(slot) { targets(variable) } else { Vec::new() }
        });
        let [sums, branches, forms] =
            [model.sums.len(), model.loops.len(), model.variables.len()].map(|count| vec![[false; 2]; count]);
        Self {
            spec: spec.clone(),
            missing: missing.collect(),
            variants: vec![false; model.variants.len()],
            sums,
            branches,
            forms,
        }
    }

    /// Adds what other inputs have reached. If their spec has other constants, only the targets that
    /// are equal in both specs count.
    pub(crate) fn merge(&mut self, other: Self) {
        let (model, other_model) = (&self.spec.model, &other.spec.model);
        for (slot, (missing, theirs)) in self.missing.iter_mut().zip(&other.missing).enumerate() {
            let shared = targets(&other_model.variables[slot]);
            missing.retain(|target| theirs.contains(target) || !shared.contains(target));
        }
        add_reached(&mut self.variants, other.variants);
        add_reached(self.branches.as_flattened_mut(), other.branches.into_flattened());
        for ((ours, [least, limit]), (sum, theirs)) in
            self.sums.iter_mut().zip(other.sums).zip(model.sums.iter().zip(&other_model.sums))
        {
            add_reached(ours, [least && sum.least == theirs.least, limit && sum.limit == theirs.limit]);
        }
        for (slot, (ours, theirs)) in self.forms.iter_mut().zip(other.forms).enumerate() {
            let (own, other) =
                (forms(&model.variables[slot], model), forms(&other_model.variables[slot], other_model));
            add_reached(ours, [0, 1].map(|end| theirs[end] && own.get(end) == other.get(end)));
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

    fn real(&mut self, slot: Slot, _: &[u8], decimals: u32) {
        if let Kind::Real(allowed) = self.spec.model.variables[slot].kind {
            add_reached(&mut self.forms[slot], [decimals == allowed.least, decimals == allowed.most]);
        }
    }

    fn long(&mut self, slot: Slot, values: &Values) {
        let (value, bounds) = (values.long(slot), self.spec.model.variables[slot].long_bounds());
        let reached = bounds.map_or([value < 0, value >= 0], |ends| {
            ends.each_ref().map(|end| values.value(end) == Some(value))
        });
        add_reached(&mut self.forms[slot], reached);
    }

    fn branch(&mut self, id: LoopId, is_taken: bool) {
        self.branches[id][usize::from(is_taken)] = true;
    }

    fn variant(&mut self, variant: usize) {
        self.variants[variant] = true;
    }

    fn sum_reached(&mut self, sum: usize, is_limit: bool) {
        self.sums[sum][usize::from(is_limit)] = true;
    }
}

/// Something that no input has reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unreached {
    /// Such as `n = 200000`.
    pub(crate) what: String,
    /// A preset of the spec's generator that reaches it, such as `n=max`.
    pub(crate) preset: Option<String>,
}

impl Coverage {
    /// Everything that was not reached, except the bounds that the rest of the spec clearly makes impossible.
    pub(crate) fn missing(&self) -> Vec<Unreached> {
        let model = &self.spec.model;
        let mut gaps = Vec::new();
        for (slot, targets) in self.missing.iter().enumerate() {
            gaps.extend(targets.iter().filter_map(|target| self.gap(slot, target)));
        }
        for (word, _) in model.variants.iter().zip(&self.variants).filter(|(_, reached)| !**reached) {
            gaps.push(Unreached { what: format!("a line that starts with \"{word}\""), preset: None });
        }
        for (variable, reached) in model.variables.iter().zip(&self.forms) {
            gaps.extend(
                forms(variable, model)
                    .into_iter()
                    .zip(reached)
                    .filter(|(_, reached)| !**reached)
                    .map(|(gap, _)| gap),
            );
        }
        for (rows, reached) in model.loops.iter().zip(&self.branches).filter(|(rows, _)| rows.is_optional) {
            // The `if` before an `else` already has both cases.
            let (widest, is_else) = (model.widest(&rows.count), model.quote(&rows.source) == "else");
            let missing =
                [("false", widest.may_be_false()), ("true", widest.may_be_true())].into_iter().zip(reached);
            for ((truth, _), _) in
                missing.filter(|((_, is_possible), reached)| *is_possible && !**reached && !is_else)
            {
                gaps.push(Unreached {
                    what: format!("a place where {} is {truth}", plain(model, &rows.count)),
                    preset: None,
                });
            }
        }
        for (sum, reached) in model.sums.iter().zip(&self.sums).filter(|(sum, _)| sum.least != sum.limit) {
            let name = &model.variables[sum.trigger].name;
            let term = sum.counted.map_or(plain(model, &sum.term), |character| {
                format!("count({name}, '{}')", char::from(character))
            });
            for ((bound, end), _) in [(&sum.least, "min"), (&sum.limit, "max")]
                .into_iter()
                .zip(reached)
                .filter(|(_, reached)| !**reached)
            {
                let gap = |bound| Unreached {
                    what: format!("sum {term} = {}", plain(model, bound)),
                    preset: Some(format!("sum={end}")),
                };
                gaps.extend(bound.as_ref().filter(|_| self.spec.may_satisfy("sum", end)).map(gap));
            }
        }
        gaps
    }

    fn gap(&self, slot: Slot, (target, end): &Target) -> Option<Unreached> {
        let model = &self.spec.model;
        let variable = &model.variables[slot];
        let key = &variable.name;
        let subject = match variable.kind {
            Kind::Text(_) if variable.long.is_some() => format!("the number of digits of {key}"),
            Kind::Text(_) => format!("len({key})"),
            _ if variable.length.is_some() => format!("{key}[i]"),
            _ => key.clone(),
        };
        let Some(number) = target.constant().map(narrow) else {
            let what = format!("{subject} = {}", plain(model, target));
            // For a size, `max` means the largest value in any input, not the current upper bound.
            let value = match end {
                None => Some(plain(model, target)),
                _ => end.filter(|_| !self.spec.is_size(slot)).map(str::to_owned),
            };
            let value = value.filter(|value| self.spec.may_satisfy(key, value));
            return Some(Unreached { what, preset: value.map(|value| format!("{key}={value}")) });
        };
        let value = variable.show(number);
        // A preset applies to all elements together, so it cannot show that one element is impossible.
        let is_single =
            variable.length.is_none() && variable.level != Level::Row && model.named(key).count() <= 1;
        if variable.nearest_allowed(number, (number, number), None).is_none()
            || (is_single && !self.spec.may_satisfy(key, &value))
        {
            return None;
        }
        let end = end.filter(|_| [&variable.low, &variable.high].contains(&target));
        let preset = format!("{key}={}", end.unwrap_or(&value));
        let is_sure = is_single || variable.forbids_repeats() || self.spec.may_satisfy(key, &value);
        Some(Unreached { what: format!("{subject} = {value}"), preset: is_sure.then_some(preset) })
    }
}
