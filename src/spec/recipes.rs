//! Invents the presets of `spec` recipes for a search: small inputs of every shape, and large ones.

use std::collections::HashSet;

use super::Spec;
use super::expr::narrow;
use super::model::{Kind, Level, Variable};
use crate::random::Random;

/// The shapes whose mistakes show only in a large input, with the most common mistakes first. The shapes of
/// graphs and grids that are not listed come after these.
#[rustfmt::skip]
const NEED_SIZE: [&str; 38] = [
    "path", "long-path", "anti-spfa", "whole", "snake", "empty", "equal", "anti-hash", "thue-morse", "star",
    "periodic", "copy", "part", "sorted", "reversed", "anti-hash-sums", "shuffle", "anti-dijkstra", "nested",
    "change", "outlier-last", "layers", "two", "checkerboard", "components", "broom", "near-max", "extremes",
    "nearly-periodic", "anti-dict", "alternating", "few", "zigzag", "palindrome", "outlier-first",
    "anti-quicksort", "progression", "fibonacci-word",
];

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
        let is_single = |variable: &Variable| !variable.is_sequence() && variable.level != Level::Row;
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
                is_limit: is_single(variable)
                    && model.values().any(|(_, it)| !is_single(it) && it.high.slots().contains(&slot)),
                is_single: is_single(variable),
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
        let mut presets = presets.clone();
        let is_range = |value: &str| value.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        presets.0.retain(|(key, value)| key != "size" && !(sizes.contains(&key) && is_range(value)));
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
                key.with_any_value(presets.without(&key.name), random)
            }
            _ => self.with_any_shape(presets, random),
        }
    }

    /// The large recipes that any problem needs, with the most important first.
    pub(crate) fn large(&self) -> Vec<PresetList> {
        let (sizes, data) =
            (self.names(|key| key.is_size), self.names(|key| Self::is_data(key) && !key.is_limit));
        let lists = self.names(|key| !key.is_single && Self::is_data(key));
        let full = self.one_case().with_all(self.names(|key| key.is_size || key.is_limit), "max");
        let mut ranked = vec![(0, full.clone().with_all(self.names(|key| !key.is_single), "uniform"))];
        ranked.extend(
            [(0, "max"), (8, "min")].map(|(rank, end)| (rank, full.clone().with_all(data.clone(), end))),
        );
        if self.has_cases {
            let many = PresetList::default().with("cases", "max");
            let filled = if self.has_sums {
                many.clone().with("sum", "max")
            } else {
                many.clone().with_all(sizes.clone(), "max")
            };
            ranked.extend([
                (0, filled),
                (5, many.clone().with("size", "25")),
                (20, many.clone()),
                (20, many.with_all(data.clone(), "max")),
            ]);
        }
        let singles = self.names(|key| key.is_single && Self::is_data(key) && !key.is_limit);
        for (rank, of_lists, of_singles) in
            [(12, "uniform", "max"), (16, "max", "min"), (24, "min", "max"), (24, "uniform", "min")]
        {
            ranked.push((
                rank,
                full.clone().with_all(lists.clone(), of_lists).with_all(singles.clone(), of_singles),
            ));
        }
        for key in self.keys.iter().filter(|key| key.is_size && sizes.len() > 1) {
            for (rank, value) in [
                (18, (key.range.1 / 2).to_string()),
                (22, "min".to_owned()),
                (30, key.range.1.max(0).isqrt().to_string()),
            ] {
                ranked.push((rank, full.clone().without(&key.name).with(&key.name, value)));
            }
        }
        for shape in &self.shapes {
            let (name, source) =
                shape.name.trim_end_matches(')').split_once('(').unwrap_or((&shape.name, ""));
            let rank = NEED_SIZE.iter().position(|known| *known == name);
            let variants = match rank {
                _ if shape.keys.iter().all(|key| self.key(key).is_none()) => self.structured(&full, shape),
                Some(_) if source.is_empty() => self.patterned(&full, shape),
                Some(_) => self.related(&full, shape, source),
                None => Vec::new(),
            };
            ranked.extend(variants.into_iter().map(|(later, presets)| (rank.unwrap_or(28) + later, presets)));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut seen = HashSet::new();
        ranked
            .into_iter()
            .map(|(_, presets)| presets)
            .filter(|presets| seen.insert(presets.clone()))
            .collect()
    }

    /// The recipes for the shape of a tree, a graph or a grid, each with how much later it is needed.
    fn structured(&self, full: &PresetList, shape: &Shape) -> Vec<(usize, PresetList)> {
        // These shapes leave room for only one of the sizes.
        let mut sizes = self.names(|key| key.is_size);
        let kept = if shape.name == "one-column" { sizes.first().copied() } else { sizes.pop() };
        let base = match &*shape.name {
            "dense" | "complete" | "one-row" | "one-column" => self.one_case().with_all(kept, "max"),
            _ => full.clone(),
        };
        let base = base.with_all(&shape.keys, &shape.name);
        let weights =
            self.keys.iter().filter(|key| Self::is_data(key) && !key.is_single && key.has_constant_range);
        let with_weights = |weight: fn(&Key) -> i64| {
            weights.clone().fold(base.clone(), |it, key| it.with(&key.name, weight(key).to_string()))
        };
        let mut recipes = vec![(0, base.clone())];
        match &*shape.name {
            "path" | "long-path" => {
                recipes.extend([
                    (1, with_weights(|key| key.range.1)),
                    (14, base.clone().with("labels", "ordered")),
                ]);
                recipes.extend(
                    weights.clone().any(|key| key.range.0 < 0).then(|| (1, with_weights(|key| key.range.0))),
                );
            }
            "whole" | "nested" => {
                let ordered = |order| base.clone().with_all(weights.clone().map(|key| &key.name), order);
                recipes.extend([(6, ordered("reversed")), (10, ordered("sorted"))]);
            }
            // With equal weights, there are very many best paths.
            "layers" => recipes[0].1 = with_weights(|key| 0.clamp(key.range.0, key.range.1.max(key.range.0))),
            _ => {}
        }
        recipes
    }

    fn patterned(&self, full: &PresetList, shape: &Shape) -> Vec<(usize, PresetList)> {
        let keys =
            Vec::from_iter(shape.keys.iter().filter_map(|name| self.key(name)).filter(|key| !key.is_single));
        let all = full.clone().with_all(keys.iter().map(|key| &key.name), &shape.name);
        let mut recipes = Vec::from_iter(
            keys.iter().filter(|_| keys.len() > 1).map(|key| (16, full.clone().with(&key.name, &shape.name))),
        );
        recipes.extend((!keys.is_empty()).then_some((0, all)));
        if let ("thue-morse", [first, second, ..]) = (&*shape.name, &keys[..]) {
            // The two collide only if their length is a multiple of a large power of 2.
            let rounded = self.keys.iter().filter(|key| key.is_size).fold(self.one_case(), |presets, key| {
                presets.with(&key.name, (1i64 << key.range.1.max(1).ilog2()).to_string())
            });
            recipes.pop();
            recipes.push((
                0,
                rounded.with(&first.name, "thue-morse").with(&second.name, "thue-morse-complement"),
            ));
        }
        // A solution may give up early unless the lists have the same elements.
        let source =
            |it: &&Shape| keys.first().is_some_and(|first| it.name == format!("shuffle({})", first.name));
        if let Some(shuffle) = self.shapes.iter().find(source).filter(|_| shape.name.starts_with("anti-")) {
            recipes.push((
                1,
                full.clone().with(&keys[0].name, &shape.name).with_all(&shuffle.keys, &shuffle.name),
            ));
        }
        recipes
    }

    fn related(&self, full: &PresetList, shape: &Shape, source: &str) -> Vec<(usize, PresetList)> {
        let Some(key) = self.key(&shape.keys[0]) else { return Vec::new() };
        let mut base = full.clone().without(&key.name).with(&key.name, &shape.name);
        if shape.name.starts_with("part") {
            // A search for a part is slowest when the part is half of the whole.
            let Some(whole) = self.key(source).filter(|_| key.is_size) else { return Vec::new() };
            base = base.with(&key.name, key.range.1.min(whole.range.1 / 2).to_string());
        }
        let sources = match &shape.name[..4] {
            "part" => &[(0, "equal"), (4, "periodic"), (12, "uniform")][..],
            "chan" => &[(0, "equal"), (10, "uniform")],
            _ => &[(0, "uniform"), (16, "two")],
        };
        sources.iter().map(|&(later, pattern)| (later, base.clone().with(source, pattern))).collect()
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
