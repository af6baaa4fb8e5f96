//! Lists the presets and the shapes that a spec supports.

use super::layouts::Layout;
use super::variants;
use crate::error::Error;
use crate::spec::Spec;
use crate::spec::expr::narrow;
use crate::spec::model::{Kind, Level, Model, Variable};
use crate::spec::notation::plain;
use crate::spec::shapes::pairs::{RELATIONS, TOTALS};
use crate::spec::shapes::{self, Choices, Make, ValueShape};

/// The keys that are not the names of values, and what they choose.
const KEYS: [(&str, &str); 9] = [
    ("tree", "the shape of the tree"),
    ("graph", "the shape of the graph"),
    ("labels", "how the nodes are numbered"),
    ("grid", "the shape of the grid"),
    ("marks", "where the counted cells are"),
    ("intervals", "how the intervals lie"),
    ("points", "how the points lie"),
    ("queries", "the kinds of lines, as in A, A,B or A:9,B:1"),
    ("sum", "the totals"),
];

/// A shape, the keys that accept it, and the mistake that it is for.
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
pub(crate) struct ShapeNote {
    pub(crate) keys: Vec<String>,
    pub(crate) name: String,
    pub(crate) about: &'static str,
}

/// The choices of a key that is not the name of a value.
pub(super) fn of_key(model: &Model, key: &str) -> Choices {
    let mut all = match key {
        "sum" => {
            let max = model
                .sums
                .iter()
                .any(|sum| sum.limit.is_some())
                .then_some(("max", "being slow when each sum reaches its limit"));
            let min = model
                .sums
                .iter()
                .any(|sum| sum.least.is_some())
                .then_some(("min", "failing when each sum is as small as it may be"));
            max.into_iter().chain(min).collect()
        }
        "queries" if !model.variants.is_empty() => variants::SHAPES.into(),
        _ => Choices::new(),
    };
    for rows in &model.loops {
        let layouts =
            Layout::all_of(model, rows).into_iter().flat_map(|layout| layout.choices(model, rows, key));
        for choice in rows.rules.iter().flat_map(|rule| rule.shapes(key)).chain(layouts) {
            all.extend((!all.contains(&choice)).then_some(choice));
        }
    }
    all
}

pub(super) fn unknown_value(key: &str, value: &str, choices: &Choices) -> Error {
    let lines: String = choices.iter().map(|(name, about)| format!("`{key}={name}`: {about}\n")).collect();
    let error = Error::tool(format!("`{key}` cannot be `{value}`")).note(lines);
    error.suggest(value, choices.iter().map(|choice| choice.0))
}

pub(super) fn unknown_for_variable(variable: &Variable, key: &str, value: &str) -> Error {
    let error = Error::tool(format!("`{key}` cannot be `{value}`"));
    let names = shapes::values().filter(|shape| shape.applies_to(variable)).map(|shape| shape.name);
    match &variable.kind {
        Kind::Word(words) => error.suggest(value, words),
        _ => error
            .help("give a number, an expression, a range such as 1..5, min, max, or a shape")
            .suggest(value, names),
    }
}

/// A distribution is not useful for a value that the file contains only once.
fn useful_shapes(variable: &Variable) -> impl Iterator<Item = &'static ValueShape> {
    let is_single = variable.level == Level::File && !variable.is_sequence();
    shapes::values().filter(move |shape| {
        shape.applies_to(variable) && !(is_single && matches!(shape.make, Make::Sampled(_)))
    })
}

impl Spec {
    /// The keys that presets may use, each with a description.
    pub(crate) fn keys(&self) -> Vec<(String, String)> {
        let model = &self.model;
        let range = |variable: &Variable| {
            let long = variable.long_bounds();
            let [low, high] =
                long.map_or([&variable.low, &variable.high], |bounds| bounds.each_ref()).map(|bound| {
                    match bound.constant() {
                        Some(number) if long.is_none() => variable.show(narrow(number)),
                        _ => plain(model, bound),
                    }
                });
            format!("{low}..{high}: a number, an expression, a range, min, max or a shape")
        };
        let mut keys =
            vec![("size", "0 to 100: a lower size narrows every range that has no preset".to_owned())];
        let case_count = model.case_count().map(|slot| &model.variables[slot]);
        keys.extend(case_count.map(|count| ("cases", format!("how many cases, {}", range(count)))));
        for (_, variable) in model.values() {
            let about = match (&variable.kind, &variable.long) {
                (Kind::Word(words), _) => words.join(", "),
                (_, Some(long)) if long.bounds.is_none() => {
                    format!("its number of digits, {}", range(variable))
                }
                (Kind::Text(class), None) => {
                    format!("its length, {}; or a part of {}", range(variable), class.written)
                }
                _ if variable.length.is_some() => format!("each element, {}", range(variable)),
                _ => range(variable),
            };
            keys.extend(
                keys.iter().all(|key| key.0 != variable.name).then_some((variable.name.as_str(), about)),
            );
        }
        for (key, about) in KEYS {
            let names = Vec::from_iter(of_key(model, key).into_iter().map(|choice| choice.0));
            keys.extend((!names.is_empty()).then(|| (key, format!("{about}: {}", names.join(", ")))));
        }
        keys.into_iter().map(|(key, about)| (key.to_owned(), about)).collect()
    }

    /// The shapes that the spec does not clearly make impossible.
    pub(crate) fn shapes(&self) -> Vec<ShapeNote> {
        let (model, mut notes) = (&self.model, Vec::<ShapeNote>::new());
        let mut add = |key: &str, name: String, about| match notes
            .iter_mut()
            .find(|note| (&note.name, note.about) == (&name, about))
        {
            Some(note) => {
                note.keys.extend(note.keys.iter().all(|known| known != key).then(|| key.to_owned()))
            }
            None => notes.push(ShapeNote { keys: vec![key.to_owned()], name, about }),
        };
        for shape in shapes::values() {
            let has_shape = |(_, variable): &(_, &Variable)| {
                useful_shapes(variable).any(|useful| useful.name == shape.name)
            };
            model
                .values()
                .filter(has_shape)
                .for_each(|(_, variable)| add(&variable.name, shape.name.to_owned(), shape.about));
        }
        let is_list = |variable: &Variable| {
            variable.kind == Kind::Integer && variable.length.is_some() && variable.index.is_none()
        };
        let is_string = |variable: &Variable| variable.is_text() && variable.length.is_none();
        for (slot, source) in model.values() {
            for (other_slot, other) in model.values().filter(|(_, other)| other.scope_end == source.scope_end)
            {
                if slot < other_slot
                    && (is_list(source) && is_list(other) || is_string(source) && is_string(other))
                {
                    RELATIONS
                        .iter()
                        .for_each(|it| add(&other.name, format!("{}({})", it.name, source.name), it.about));
                } else if is_list(source)
                    && other.kind == Kind::Integer
                    && other.length.is_none()
                    && !model.is_count(other_slot)
                {
                    TOTALS.iter().for_each(|(name, about)| {
                        add(&other.name, format!("{name}({})", source.name), about)
                    });
                }
            }
        }
        for (key, _) in KEYS {
            of_key(model, key).into_iter().for_each(|(name, about)| add(key, name.to_owned(), about));
        }
        for note in &mut notes {
            note.keys.retain(|key| self.may_satisfy(key, &note.name));
        }
        notes.retain(|note| !note.keys.is_empty());
        notes
    }
}
