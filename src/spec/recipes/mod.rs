//! Invents the presets of `spec` recipes for a search: small inputs of every shape, and large ones.

mod large;

use super::Spec;
use super::expr::narrow;
use super::model::{Kind, Variable};
use crate::random::Random;

/// The presets of one recipe. A key may be there twice, as in `n=max n=prime`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct PresetList(Vec<(String, String)>);

impl PresetList {
    pub(crate) fn words(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(key, value)| format!("{key}={value}"))
    }

    fn with(mut self, key: &str, value: impl Into<String>) -> Self {
        let preset = (key.to_owned(), value.into());
        self.0.extend((!self.0.contains(&preset)).then_some(preset));
        self
    }

    fn without(mut self, key: &str) -> Self {
        self.0.retain(|preset| preset.0 != key);
        self
    }

    /// Keeps the shape of a key, but not its range or its length.
    fn without_range(mut self, key: &str) -> Self {
        let is_number = |first: char| first.is_ascii_digit() || first == '-';
        let is_range = |value: &str| matches!(value, "min" | "max") || value.starts_with(is_number);
        self.0.retain(|preset| preset.0 != key || !is_range(&preset.1));
        self
    }

    fn with_all<'a>(self, keys: impl IntoIterator<Item = &'a String>, value: &str) -> Self {
        keys.into_iter().fold(self, |presets, key| presets.with(key, value))
    }
}

struct Key {
    name: String,
    range: (i64, i64),
    /// It decides how large an input is. The number of a string is its length.
    is_size: bool,
    /// It is the upper bound of the elements of a list.
    is_limit: bool,
    is_single: bool,
    has_constant_range: bool,
    letters: Vec<u8>,
}

struct Shape {
    keys: Vec<String>,
    name: String,
    about: &'static str,
}

/// The presets that a spec accepts. The generator may still reject a combination of them.
pub(crate) struct Vocabulary {
    keys: Vec<Key>,
    shapes: Vec<Shape>,
    has_cases: bool,
    has_sums: bool,
}

impl Vocabulary {
    pub(crate) fn of(spec: &Spec) -> Self {
        let model = &spec.model;
        let has_range = |variable: &Variable| match variable.kind {
            Kind::Integer | Kind::Real(_) => true,
            _ => variable.is_text() && variable.long_bounds().is_none(),
        };
        let is_node =
            |slot| model.loops.iter().filter_map(|rows| rows.edges()).any(|edges| edges.ends.contains(&slot));
        let mut keys = Vec::<Key>::new();
        for (slot, variable) in model
            .values()
            .filter(|&(slot, it)| has_range(it) && model.case_count() != Some(slot) && !is_node(slot))
        {
            let unit = if let Kind::Real(decimals) = variable.kind { 10i128.pow(decimals.most) } else { 1 };
            keys.extend(keys.iter().all(|key| key.name != variable.name).then(|| Key {
                name: variable.name.clone(),
                range: (narrow(variable.widest.low / unit), narrow(variable.widest.high / unit)),
                is_size: (variable.is_text() || spec.is_size(slot)) && variable.low != variable.high,
                is_limit: variable.is_single()
                    && model.values().any(|(_, it)| !it.is_single() && it.high.slots().contains(&slot)),
                is_single: variable.is_single(),
                has_constant_range: variable.has_constant_range(),
                letters: variable.class().map(|class| class.members.clone()).unwrap_or_default(),
            }));
        }
        let count = model.case_count().map(|slot| &model.variables[slot].name);
        let shapes = spec.shapes().into_iter().map(|mut note| {
            note.keys.retain(|key| Some(key) != count && !model.named(key).any(is_node));
            Shape { keys: note.keys, name: note.name, about: note.about }
        });
        Self {
            keys,
            shapes: shapes.filter(|shape| !shape.keys.is_empty()).collect(),
            has_cases: count.is_some(),
            has_sums: model.sums.iter().any(|sum| sum.limit.is_some()),
        }
    }

    fn one_case(&self) -> PresetList {
        PresetList(Vec::from_iter(self.has_cases.then(|| ("cases".to_owned(), "min".to_owned()))))
    }

    fn names(&self, wanted: impl Fn(&Key) -> bool) -> Vec<&String> {
        self.keys.iter().filter(|key| wanted(key)).map(|key| &key.name).collect()
    }

    fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    fn is_data(key: &Key) -> bool {
        !key.is_size && key.letters.is_empty()
    }

    /// The shapes that a recipe names, and the mistakes that they are for.
    pub(crate) fn shapes_in<'a>(
        &'a self,
        presets: &'a PresetList,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let is_used = |shape: &&Shape| {
            presets.0.iter().any(|(key, name)| *name == shape.name && shape.keys.contains(key))
        };
        self.shapes.iter().filter(is_used).map(|shape| (&*shape.name, shape.about))
    }

    /// A recipe for one small case.
    pub(crate) fn small(&self, random: &mut Random) -> PresetList {
        let mut presets = self.one_case();
        let most = *random.pick(&[2, 3, 4, 5, 6, 8, 8, 12, 12, 20, 40, 100]);
        for key in self.keys.iter().filter(|key| key.is_size) {
            let (low, high) = (key.range.0, key.range.1.min(key.range.0.saturating_add(most)));
            let low = if key.has_constant_range { low + (high - low) / 3 } else { low };
            presets = presets.with(&key.name, format!("{low}..{high}"));
        }
        let (style, width) = (random.index(8), *random.pick(&[1, 2, 3, 5, 9, 20, 100, 1000]));
        for key in &self.keys {
            let style = if random.chance(1, 6) { random.index(8) } else { style };
            presets = match style {
                0..4 if !key.letters.is_empty() => key.with_few_letters(presets, width),
                0..4 if Self::is_data(key) => key.with_small_values(presets, width),
                4 if Self::is_data(key) => key.with_any_value(presets, random),
                _ => presets,
            };
        }
        (0..*random.pick(&[0, 0, 1, 1, 2])).fold(presets, |presets, _| self.with_any_shape(presets, random))
    }

    fn with_any_shape(&self, presets: PresetList, random: &mut Random) -> PresetList {
        let Some(shape) = self.shapes.get(random.index(self.shapes.len().max(1))) else { return presets };
        let keys = if random.chance(1, 2) {
            &shape.keys[..]
        } else {
            std::slice::from_ref(random.pick(&shape.keys))
        };
        let keys = keys
            .iter()
            .filter(|name| self.key(name).is_none_or(|key| !key.is_size || !key.letters.is_empty()));
        let offset =
            if shape.about.contains("a number equals") { *random.pick(&["", "+1", "-1"]) } else { "" };
        let is_data = |name: &&String| self.key(name).is_some_and(|key| Self::is_data(key) && key.is_single);
        let presets = keys.clone().filter(is_data).fold(presets, |presets, key| presets.without(key));
        presets.with_all(keys, &format!("{}{offset}", shape.name))
    }

    /// The same recipe with every size at its largest.
    pub(crate) fn scaled_up(&self, presets: &PresetList) -> PresetList {
        let sizes = self.names(|key| key.is_size || key.is_limit);
        let presets = sizes.iter().fold(presets.clone().without("size"), |it, key| it.without_range(key));
        presets.with_all(sizes, "max")
    }

    /// The same large recipe with one preset changed.
    pub(crate) fn varied(&self, presets: &PresetList, random: &mut Random) -> PresetList {
        let (presets, key) = (presets.clone(), self.keys.get(random.index(self.keys.len().max(1))));
        match key.filter(|_| random.chance(3, 4)) {
            Some(key) if !key.letters.is_empty() && random.chance(1, 2) => {
                key.with_few_letters(presets, random.int(0..=2))
            }
            Some(key) if key.is_size && key.is_single && self.names(|key| key.is_size).len() == 1 => {
                let size = (key.range.1 - random.int(0..=3)).max(key.range.0);
                presets.without(&key.name).with(&key.name, size.to_string())
            }
            Some(key) if key.is_size || Self::is_data(key) => {
                let rest =
                    if key.is_single { presets.without(&key.name) } else { presets.without_range(&key.name) };
                key.with_any_value(rest, random)
            }
            _ => self.with_any_shape(presets, random),
        }
    }
}

impl Key {
    fn with_few_letters(&self, presets: PresetList, width: i64) -> PresetList {
        let plain = self.letters.iter().filter(|letter| letter.is_ascii_alphanumeric());
        let signs = self.letters.iter().filter(|letter| b"?*.#_".contains(letter));
        let count = 1 + width.min(3) as usize;
        let letters = String::from_iter(plain.take(count).chain(signs).map(|&letter| char::from(letter)));
        let mut presets = presets;
        presets.0.retain(|(key, value)| *key != self.name || !value.starts_with('['));
        if self.letters.len() > 4 && !letters.is_empty() {
            presets.with(&self.name, format!("[{letters}]"))
        } else {
            presets
        }
    }

    fn with_small_values(&self, presets: PresetList, width: i64) -> PresetList {
        let (low, high) =
            super::sampler::window(self.range, width as u64 * (1 + u64::from(self.range.0 < 0)));
        if (low, high) == self.range { presets } else { presets.with(&self.name, format!("{low}..{high}")) }
    }

    /// An end of the range, a narrow part of it, or values of some magnitude.
    fn with_any_value(&self, presets: PresetList, random: &mut Random) -> PresetList {
        let (low, high) = self.range;
        let (any, scaled) =
            (random.int(low..=high.max(low)), super::sampler::log_uniform(random, (low, high.max(low))));
        let value = match random.index(8) {
            0 => "min".to_owned(),
            1 | 2 => "max".to_owned(),
            3 => format!("{}..{high}", high.saturating_sub(random.int(1..=9)).max(low)),
            4 => format!("{}..{high}", any.max(high / 2)),
            5 if self.is_single || self.is_size => any.to_string(),
            _ if self.is_single || self.is_size => scaled.to_string(),
            _ => format!(
                "{}..{}",
                scaled.saturating_abs().saturating_neg().max(low),
                scaled.saturating_abs().min(high)
            ),
        };
        presets.with(&self.name, value)
    }
}
