//! The large recipes that any problem needs, whatever its solution does.

use std::collections::HashSet;

use super::{Key, PresetList, Shape, Vocabulary};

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

impl Vocabulary {
    /// The most important recipe comes first.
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
