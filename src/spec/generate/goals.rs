//! Resolves presets against a spec. A preset that cannot be satisfied is an error.

use super::choices::{self, unknown_value};
use super::variants::Queries;
use crate::error::{Error, Result};
use crate::random::Random;
use crate::spec::expr::{Binary, Expr, Fold, Slot, Unary, narrow};
use crate::spec::interval::Interval;
use crate::spec::model::{Class, Kind, Model, Variable, parse_real};
use crate::spec::presets::Presets;
use crate::spec::sampler::Distribution;
use crate::spec::shapes::graphs::DENSITIES;
use crate::spec::shapes::pairs::{RELATIONS, Relation};
use crate::spec::shapes::{self, DISTRIBUTIONS, Make, ValueShape};
use crate::spec::{Spec, parse};

/// What the presets request for one variable.
#[derive(Clone, Default)]
pub(super) struct Goal {
    /// For bounds that depend on other values, this is everything, and the variable's own bounds are narrowed.
    pub(super) range: Option<Interval>,
    pub(super) end: Option<End>,
    /// The shape that chooses the values, and the one that arranges them.
    pub(super) source: Option<&'static ValueShape>,
    pub(super) pattern: Option<&'static ValueShape>,
    pub(super) relation: Option<Related>,
    /// The value, if it depends on values that come after it.
    pub(super) late: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Min,
    Max,
}

#[derive(Clone)]
pub(super) struct Related {
    pub(super) relation: &'static Relation,
    pub(super) source: Slot,
    /// What the lengths of the two must satisfy.
    pub(super) condition: Expr,
}

impl Goal {
    pub(super) fn is_any(&self) -> bool {
        !self.sets_number() && !self.has_shape()
    }

    pub(super) fn sets_number(&self) -> bool {
        self.range.is_some() || self.end.is_some() || self.late.is_some()
    }

    pub(super) fn has_shape(&self) -> bool {
        self.source.is_some() || self.is_whole()
    }

    /// Whether all elements must be generated together.
    pub(super) fn is_whole(&self) -> bool {
        self.pattern.is_some() || self.relation.is_some()
    }

    pub(super) fn distribution(&self) -> Option<Distribution> {
        if let Make::Sampled(distribution) = self.source?.make { Some(distribution) } else { None }
    }

    /// Whether its shape allows only some values, so that no other value may replace one of them.
    pub(super) fn is_strict(&self) -> bool {
        self.is_whole()
            || self.has_pool()
            || self.distribution().is_some_and(|it| it != Distribution::Uniform)
    }

    /// Whether its shape, if it has one, only reorders the values.
    pub(super) fn takes_any_values(&self) -> bool {
        self.source.is_none()
            && self.relation.is_none()
            && self.pattern.is_none_or(|shape| matches!(shape.make, Make::Order(_)))
    }

    pub(super) fn has_pool(&self) -> bool {
        self.source.is_some() && self.distribution().is_none()
    }
}

/// The goal of each slot, and the model with the bounds and alphabets that the presets have narrowed.
pub(super) struct Goals<'s> {
    spec: &'s Spec,
    narrowed: Option<Model>,
    pub(super) of: Vec<Goal>,
    pub(super) queries: Queries,
}

impl<'s> Goals<'s> {
    pub(super) fn resolve(spec: &'s Spec, presets: &Presets, random: &mut Random) -> Result<Self> {
        let of = vec![Goal::default(); spec.model.variables.len()];
        let mut goals = Self { spec, narrowed: None, of, queries: Queries::default() };
        for (key, value) in &presets.pairs {
            let slots: Vec<Slot> = match (key.as_str(), spec.model.case_count()) {
                ("size", _) => continue,
                ("cases", Some(count)) => vec![count],
                ("cases", None) if ["1", "min", "max"].contains(&value.as_str()) => continue,
                _ => spec.model.named(key).collect(),
            };
            let preset = Preset { key, value, is_first_version: presets.is_first_version() };
            // A value may have the name of a key, as the rows of a grid often do.
            let is_choice = || {
                !preset.is_first_version
                    && choices::of_key(&spec.model, key).iter().any(|choice| choice.0 == value)
            };
            if slots.is_empty() || is_choice() {
                goals.choose(preset, presets)?;
            } else {
                slots.into_iter().try_for_each(|slot| goals.add(slot, preset, random))?;
            }
        }
        goals.of.resize(goals.model().variables.len(), Goal::default());
        if !presets.is_first_version() {
            (0..goals.of.len()).try_for_each(|slot| goals.check(slot))?;
        }
        Ok(goals)
    }

    pub(super) fn model(&self) -> &Model {
        self.narrowed.as_ref().unwrap_or(&self.spec.model)
    }

    fn model_mut(&mut self) -> Result<&mut Model> {
        let model = self.narrowed.take().map_or_else(|| self.spec.parse_again(), Ok)?;
        Ok(self.narrowed.insert(model))
    }

    /// Accepts a preset whose key is not the name of a value.
    fn choose(&mut self, preset @ Preset { key, value, .. }: Preset, presets: &Presets) -> Result<()> {
        let model = &self.spec.model;
        let choices = choices::of_key(model, key);
        if choices.is_empty() {
            let error = Error::tool(format!("the spec has no key `{key}`"));
            return Err(error.suggest(key, self.spec.keys().into_iter().map(|known| known.0)));
        } else if preset.is_first_version && !shapes::is_released(key, value) {
            return Err(preset.error("needs format 2"));
        } else if key == "queries" {
            return self.queries.add(model, value);
        } else if choices.iter().all(|choice| choice.0 != value) {
            return Err(unknown_value(key, value, &choices));
        }
        let fixes_edges = key == "graph" && DENSITIES.iter().all(|shape| shape.name != value);
        let other = match (presets.get(key), presets.get("tree")) {
            _ if preset.is_first_version => None,
            (Some(other), _) if other != value => Some((key, other)),
            (_, Some(tree)) if fixes_edges => Some(("tree", tree)),
            _ => None,
        };
        other.map_or(Ok(()), |(key, other)| Err(preset.conflict(&format!("`{key}={other}`"))))
    }

    fn add(&mut self, slot: Slot, preset @ Preset { value, .. }: Preset, random: &mut Random) -> Result<()> {
        let (model, goal) = (&self.spec.model, &mut self.of[slot]);
        let variable = &model.variables[slot];
        // In the first version, a later preset replaces an earlier one.
        if preset.is_first_version {
            *goal = Goal::default();
        }
        let shape = || shapes::values().find(|shape| shape.name == value && shape.applies_to(variable));
        let is_released =
            |shape: &&ValueShape| DISTRIBUTIONS[..4].iter().any(|released| released.name == shape.name);
        let has_bounds = variable.long_bounds().is_some();
        match (constant_range(model, variable, value).filter(|_| !has_bounds), value) {
            (Some(range), _) => {
                goal.range = Some(goal.range.map_or(range, |earlier| earlier.intersect(range)))
            }
            (_, "min" | "max") if !has_bounds => {
                let end = if value == "min" { End::Min } else { End::Max };
                if goal.end.replace(end).is_some_and(|earlier| earlier != end) {
                    return Err(preset.conflict("the other bound"));
                }
            }
            _ if let Some(shape) = shape().filter(|shape| !preset.is_first_version || is_released(shape)) => {
                let place = if shape.pattern().is_some() { &mut goal.pattern } else { &mut goal.source };
                if let Some(earlier) = place.replace(shape).filter(|earlier| earlier.name != value) {
                    return Err(preset.conflict(&format!("`{}`", earlier.name)));
                }
            }
            _ if preset.is_first_version => return Err(preset.error("needs format 2")),
            _ if let Some(class) = parse::class(value) => return self.narrow_alphabet(slot, preset, &class),
            _ if let Some((relation, source)) = relation(value) => {
                return self.relate(slot, preset, relation, source);
            }
            _ if matches!(variable.kind, Kind::Word(_)) => {
                return Err(choices::unknown_for_variable(variable, preset.key, value));
            }
            _ => return self.narrow_range(slot, preset, random),
        }
        Ok(())
    }

    fn narrow_alphabet(&mut self, slot: Slot, preset: Preset, wanted: &Class) -> Result<()> {
        let variable = &mut self.model_mut()?.variables[slot];
        let is_free = !variable.rules.iter().any(|rule| rule.is_per_value());
        match &mut variable.kind {
            Kind::Text(class)
                if is_free && wanted.members.iter().all(|member| class.members.contains(member)) =>
            {
                *class = wanted.clone();
                Ok(())
            }
            Kind::Text(class) if is_free => {
                Err(preset.error(&format!("has a character that is not in {}", class.written)))
            }
            _ => Err(preset.error("needs a string whose characters can be chosen freely")),
        }
    }

    fn relate(
        &mut self,
        slot: Slot,
        preset: Preset,
        relation: &'static Relation,
        source: &str,
    ) -> Result<()> {
        let model = self.model_mut()?;
        let counted = parse::expression_at(model, slot, &format!("count({source}, 0)"));
        let needs_source = || {
            preset
                .error("needs an earlier string for a string, or an earlier array or column for one of those")
        };
        let Ok(Expr::Over(_, _, parts)) = counted else { return Err(needs_source()) };
        let (source, variable) = (parts[2].slots()[0], &model.variables[slot]);
        let length = match (&variable.kind, &model.variables[source].kind, &variable.length) {
            (Kind::Text(_), Kind::Text(_), None) => Some(Expr::Name(slot)),
            (Kind::Integer, Kind::Integer, length) => length.clone().or(variable.row_count.clone()),
            _ => None,
        };
        let length = length.filter(|_| source < slot && variable.index.is_none()).ok_or_else(needs_source)?;
        let condition = length
            .join(if relation.may_be_shorter { Binary::AtMost } else { Binary::Equal }, parts[1].clone());
        match self.of[slot].relation.replace(Related { relation, source, condition }) {
            Some(earlier) => Err(preset.conflict(&format!("`{}`", earlier.relation.name))),
            None => Ok(()),
        }
    }

    /// Accepts a value or a range that depends on other values.
    fn narrow_range(&mut self, slot: Slot, preset: Preset, random: &mut Random) -> Result<()> {
        let (model, value) = (self.model_mut()?, preset.value);
        let (low, high) =
            value.split_once("..").filter(|(low, _)| !low.contains(" in ")).unwrap_or((value, value));
        let mut bounds = Vec::new();
        for text in if low == high { vec![low] } else { vec![low, high] } {
            let is_end = ["min", "max"].contains(&text);
            let parsed =
                (!is_end).then(|| parse::expression_at(model, slot, &text.replace("prefix(", "sum(")));
            let unknown = |cause: Error| {
                choices::unknown_for_variable(&model.variables[slot], preset.key, value).note(cause.message())
            };
            bounds.push(parsed.transpose().map_err(unknown)?.map(|mut bound| {
                leave_room_for_totals(model, slot, &bound);
                if text.contains("prefix(") {
                    shorten_sums(&mut bound, random.next_u64().into());
                }
                bound
            }));
        }
        let used = Vec::from_iter(bounds.iter().flatten().flat_map(Expr::slots));
        let variable = &mut model.variables[slot];
        if used.contains(&slot) {
            return Err(preset.error("depends on the value itself"));
        } else if used.iter().any(|&other| other > slot) {
            let is_single = variable.kind == Kind::Integer && variable.length.is_none() && bounds.len() == 1;
            self.of[slot].late = bounds.pop().flatten().filter(|_| is_single);
            return if is_single {
                Ok(())
            } else {
                Err(preset.error("depends on a later value, which only one exact integer can do"))
            };
        }
        let unit = Expr::Number(if let Kind::Real(decimals) = variable.kind {
            10i128.pow(decimals.most)
        } else {
            1
        });
        let long_bounds = variable.long.as_mut().and_then(|long| long.bounds.as_mut());
        let is_long = long_bounds.is_some();
        let [own_low, own_high] =
            long_bounds.map_or([&mut variable.low, &mut variable.high], |bounds| bounds.each_mut());
        let [low, high] = [(0, low), (bounds.len() - 1, high)].map(|(at, text)| match &bounds[at] {
            Some(bound) => bound.clone().times(unit.clone()),
            None => (if text == "min" { &*own_low } else { &*own_high }).clone(),
        });
        *own_low = own_low.clone().join(Binary::Max, low);
        *own_high = own_high.clone().join(Binary::Min, high);
        if !is_long {
            self.of[slot].range.get_or_insert(Interval::ANY);
        }
        Ok(())
    }

    /// Rejects the presets of one variable that contradict each other or its rules.
    fn check(&self, slot: Slot) -> Result<()> {
        let (model, goal) = (self.model(), &self.of[slot]);
        let variable = &model.variables[slot];
        let own_loop = model.loop_of(slot);
        let is_column = !variable.is_sequence() && variable.row_count.is_some();
        let column_keys =
            own_loop.iter().flat_map(|rows| rows.keys()).filter(|key| is_column && key.slots == [slot]);
        let keys = Vec::from_iter(variable.keys().filter(|_| !variable.is_text()).chain(column_keys));
        let (is_distinct, is_sorted) =
            (keys.iter().any(|key| key.is_distinct), keys.iter().any(|key| key.ascending.is_some()));
        let rules = own_loop.iter().flat_map(|rows| &rows.rules);
        let is_generated = rules.clone().any(|rule| {
            let is_ranged = rule.edges().is_none() && !goal.has_shape() && goal.end.is_none();
            (rule.generated_slots().contains(&slot) && !is_ranged)
                || rule.connected_cells().is_some_and(|_| goal.has_shape())
        });
        let first_slot = if is_column { own_loop.map_or(0, |rows| rows.slots.start) } else { slot };
        let pattern = goal.pattern.map(|shape| shape.make);
        let numbers = variable.widest.intersect(goal.range.unwrap_or(Interval::ANY));
        let range = variable
            .class()
            .map_or((narrow(numbers.low), narrow(numbers.high)), |class| (0, class.members.len() as i64 - 1));
        let mut shapes = goal.source.into_iter().chain(goal.pattern).filter(|_| range.0 <= range.1);
        if let Some(shape) = shapes.find(|shape| {
            !shape.fits(range, variable.is_text(), is_distinct && range.1.abs_diff(range.0) > 1)
        }) {
            let distinct = if is_distinct { "distinct " } else { "" };
            let values = variable
                .class()
                .map_or(format!("{}..{}", variable.show(range.0), variable.show(range.1)), |class| {
                    class.written.clone()
                });
            return Err(Error::tool(format!(
                "`{}={}` is impossible with the {distinct}values {values}",
                variable.name, shape.name
            )));
        }
        let reason = match (pattern, goal.distribution()) {
            _ if goal.is_any() => return Ok(()),
            _ if is_generated => {
                "the rule of its block chooses it; use the presets for the shape of that block"
            }
            _ if goal.late.is_some() && (goal.has_shape() || goal.range.is_some() || goal.end.is_some()) => {
                "one of them already gives its exact value"
            }
            _ if goal.late.is_some() && (rules.count() > 0 || variable.keeps_rows) => {
                "a rule of its block depends on it"
            }
            _ if goal.relation.is_some() && (goal.source.is_some() || pattern.is_some()) => {
                "a value that is derived from another one has no shape of its own"
            }
            (Some(Make::Set(_) | Make::Sequence(_)), _) if goal.source.is_some() => {
                "one of the two shapes already chooses all values"
            }
            _ if goal.is_whole() && is_column && !variable.has_fixed_range(first_slot) => {
                "its range changes from row to row"
            }
            _ if goal.end.is_some()
                && !variable.is_text()
                && (goal.is_whole() || goal.distribution().is_some()) =>
            {
                "a bound leaves only one value for the shape"
            }
            (Some(Make::Order(_) | Make::Changed(_) | Make::Sequence(_)), _) if is_sorted => {
                "the spec already gives the order of its values"
            }
            (Some(Make::Changed(_)), _) if is_distinct => "its values must be distinct",
            (_, Some(distribution)) if is_distinct && distribution != Distribution::Uniform => {
                "its values must be distinct"
            }
            _ => return Ok(()),
        };
        Err(Error::tool(format!("the presets for `{}` cannot be used: {reason}", variable.name)))
    }
}

#[derive(Clone, Copy)]
struct Preset<'p> {
    key: &'p str,
    value: &'p str,
    is_first_version: bool,
}

impl Preset<'_> {
    fn error(self, reason: &str) -> Error {
        Error::tool(format!("`{}={}` {reason}", self.key, self.value))
    }

    fn conflict(self, other: &str) -> Error {
        self.error(&format!("cannot be combined with {other}")).help("remove one of the two")
    }
}

/// A number, or a range whose ends are numbers, `min` or `max`.
fn constant_range(model: &Model, variable: &Variable, value: &str) -> Option<Interval> {
    let number = |text: &str| match &variable.kind {
        Kind::Word(words) => words.iter().position(|word| word == text).map(|at| at as i128),
        Kind::Real(decimals) => parse_real(text.as_bytes(), decimals.most).map(|real| real.0.into()),
        _ => parse::constant(text, &model.constants),
    };
    let bound = |text| match text {
        "min" => Some(variable.widest.low),
        "max" => Some(variable.widest.high),
        _ => number(text),
    };
    let range =
        || value.split_once("..").and_then(|(low, high)| Some(Interval::new(bound(low)?, bound(high)?)));
    number(value).map(Interval::point).or_else(range)
}

/// The relation and the source in a preset such as `reverse(s)`.
fn relation(value: &str) -> Option<(&'static Relation, &str)> {
    let (name, source) = value.strip_suffix(')')?.split_once('(')?;
    Some((RELATIONS.iter().find(|relation| relation.name == name)?, source))
}

/// If the value at `slot` is to be the sum or the maximum of a list, keeps the elements small enough for that.
fn leave_room_for_totals(model: &mut Model, slot: Slot, value: &Expr) {
    let (Some(Expr::Over(fold @ (Fold::Sum | Fold::Max), _, parts)), offset) = value.split_offset() else {
        return;
    };
    let (Some(source), Kind::Integer) = (parts[2].indexed(), &model.variables[slot].kind) else { return };
    let terms = if *fold == Fold::Sum {
        parts[1].clone().join(Binary::Max, Expr::Number(1))
    } else {
        Expr::Number(1)
    };
    let widest = model.variables[slot].widest;
    let [least, most] = [widest.low, widest.high]
        .map(|total| Expr::Number(total.saturating_sub(offset)).join(Binary::Divide, terms.clone()));
    let Variable { low, high, .. } = &mut model.variables[source];
    *high = high.clone().join(Binary::Min, most.join(Binary::Max, low.clone()));
    *low = low.clone().join(Binary::Max, least.join(Binary::Min, high.clone()));
}

/// Makes each sum end at a position that `choice` selects.
fn shorten_sums(expr: &mut Expr, choice: i128) {
    match expr {
        Expr::Over(Fold::Sum, _, parts) => {
            let length = parts[1].clone();
            let position = Expr::Number(choice)
                .join(Binary::Remainder, length.clone().join(Binary::Max, Expr::Number(1)));
            parts[1] = position.plus(1).join(Binary::Min, length);
        }
        Expr::Binary(_, operands) => operands.iter_mut().for_each(|operand| shorten_sums(operand, choice)),
        Expr::Unary(Unary::Negate | Unary::Abs, operand) => shorten_sums(operand, choice),
        _ => {}
    }
}
