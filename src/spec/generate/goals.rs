//! Resolves presets against a spec, and lists the presets that a spec supports.

use crate::error::{Error, Result};
use crate::spec::expr::{Slot, narrow};
use crate::spec::interval::Interval;
use crate::spec::model::{Kind, Level, Model, Variable, parse_real};
use crate::spec::notation::plain;
use crate::spec::presets::Presets;
use crate::spec::shapes::{GenerateValues, ROW_KEYS, VALUES, ValueShape};
use crate::spec::{Spec, parse};

/// What the presets request for one variable.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    Any,
    Min,
    Max,
    Range(Interval),
    Shape(&'static ValueShape),
}

impl Goal {
    pub(super) fn is_any(self) -> bool {
        matches!(self, Self::Any)
    }

    pub(super) fn generator(self) -> Option<GenerateValues> {
        if let Self::Shape(shape) = self { shape.generate } else { None }
    }
}

/// The names that a key accepts, each with its description.
type Choices = Vec<(&'static str, &'static str)>;

/// The goal of each slot. It is an error if the spec does not support a preset.
pub(super) fn resolve(model: &Model, presets: &Presets) -> Result<Vec<Goal>> {
    let mut goals = vec![Goal::Any; model.variables.len()];
    for (key, value) in &presets.pairs {
        let slots: Vec<Slot> = match (key.as_str(), model.case_count()) {
            ("size", _) => continue,
            ("cases", Some(count)) => vec![count],
            ("cases", None) if ["1", "min", "max"].contains(&value.as_str()) => continue,
            _ => model.named(key).collect(),
        };
        for &slot in &slots {
            goals[slot] = goal(model, &model.variables[slot], key, value)?;
        }
        let choices = choices(model, key);
        if slots.is_empty() && choices.is_empty() {
            let error = Error::tool(format!("the spec has no key `{key}`"));
            return Err(error.suggest(key, keys(model).into_iter().map(|known| known.0)));
        } else if slots.is_empty() && choices.iter().all(|choice| choice.0 != value) {
            return Err(unknown_value(key, value, &choices));
        }
    }
    Ok(goals)
}

/// The choices of a key that is not the name of a value.
fn choices(model: &Model, key: &str) -> Choices {
    if key == "sum" && !model.sums.is_empty() {
        return vec![("max", "make each sum reach its limit")];
    }
    let mut choices = Choices::new();
    for shape in model.loops.iter().flat_map(|rows| &rows.rules).flat_map(|rule| rule.shapes(key)) {
        choices.extend((!choices.contains(&shape)).then_some(shape));
    }
    choices
}

fn shapes(variable: &Variable) -> impl Iterator<Item = &'static ValueShape> {
    VALUES.iter().filter(|shape| (shape.applies)(variable))
}

fn unknown_value(key: &str, value: &str, choices: &Choices) -> Error {
    let lines: String = choices.iter().map(|(name, about)| format!("`{key}={name}`: {about}\n")).collect();
    let error = Error::tool(format!("`{key}` cannot be `{value}`")).note(lines);
    error.suggest(value, choices.iter().map(|choice| choice.0))
}

fn goal(model: &Model, variable: &Variable, key: &str, value: &str) -> Result<Goal> {
    let number = |text: &str| match &variable.kind {
        Kind::Word(words) => words.iter().position(|word| word == text).map(|at| at as i128),
        Kind::Real(decimals) => parse_real(text.as_bytes(), *decimals).map(|real| real.0.into()),
        _ => parse::constant(text, &model.constants),
    };
    let (low, high) = value.split_once("..").unwrap_or((value, value));
    let bound = |text| match text {
        "min" => Some(variable.widest.low),
        "max" => Some(variable.widest.high),
        _ => number(text),
    };
    match (value, number(value), bound(low), bound(high)) {
        (_, Some(exact), ..) => Ok(Goal::Range(Interval::point(exact))),
        ("min", ..) => Ok(Goal::Min),
        ("max", ..) => Ok(Goal::Max),
        (.., Some(low), Some(high)) => Ok(Goal::Range(Interval::new(low, high))),
        _ => shapes(variable).find(|shape| shape.name == value).map(Goal::Shape).ok_or_else(|| {
            let choices = shapes(variable).map(|shape| (shape.name, shape.about)).collect();
            let error = unknown_value(key, value, &choices);
            match &variable.kind {
                Kind::Word(words) => error.suggest(value, words),
                _ => error.help("give a number, a range such as 1..5, min, max, or one of these shapes"),
            }
        }),
    }
}

fn keys(model: &Model) -> Vec<(String, String)> {
    let range = |variable: &Variable| {
        let [low, high] = [&variable.low, &variable.high].map(|bound| match bound.constant() {
            Some(number) => variable.show(narrow(number)),
            None => plain(model, bound),
        });
        // A distribution is not useful for a value that the file contains only once.
        let is_single = variable.level == Level::File && variable.length.is_none() && !variable.is_text();
        let useful = shapes(variable).filter(|shape| !is_single || shape.generate.is_some());
        let names: String = useful.map(|shape| format!(", {}", shape.name)).collect();
        format!("{low}..{high}: a number, a range, min, max{names}")
    };
    let mut keys = vec![("size", "0 to 100: a lower size narrows every range that has no preset".to_owned())];
    let case_count = model.case_count().map(|slot| &model.variables[slot]);
    keys.extend(case_count.map(|count| ("cases", format!("how many cases, {}", range(count)))));
    for (_, variable) in model.values() {
        let about = match &variable.kind {
            Kind::Word(words) => words.join(", "),
            Kind::Text(_) => format!("its length, {}", range(variable)),
            _ if variable.length.is_some() => format!("each element, {}", range(variable)),
            _ => range(variable),
        };
        keys.extend(keys.iter().all(|key| key.0 != variable.name).then_some((variable.name.as_str(), about)));
    }
    for key in ROW_KEYS.iter().map(|table| table.0).chain(["sum"]) {
        let (names, about): (Vec<_>, Vec<_>) = choices(model, key).into_iter().unzip();
        let about = if let [only] = about[..] { only } else { "the shape" };
        keys.extend((!names.is_empty()).then(|| (key, format!("{about}: {}", names.join(", ")))));
    }
    keys.into_iter().map(|(key, about)| (key.to_owned(), about)).collect()
}

impl Spec {
    /// The keys that presets may use, each with a description.
    pub(crate) fn keys(&self) -> Vec<(String, String)> {
        keys(&self.model)
    }
}
