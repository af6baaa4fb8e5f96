//! What a recipe such as `n=max tree=path` asks of the generator.

use super::mood::Style;
use crate::error::{Error, Result};
use crate::random::Shape;
use crate::spec::Spec;
use crate::spec::interval::Interval;
use crate::spec::model::{Block, Graph, Kind, LoopKind, Model, Slot, Statement, Variable, parse_real};
use crate::spec::notation::plain;

const DENSITIES: [(&str, Density); 3] =
    [("sparse", Density::Sparse), ("dense", Density::Dense), ("complete", Density::Complete)];

/// Requests to the generator. Names are checked when they meet a spec.
#[derive(Clone, Debug, Default)]
pub(crate) struct Presets {
    /// The range that the dial is drawn from.
    pub(super) size: Option<(i64, i64)>,
    pub(super) shape: Option<Shape>,
    pub(super) density: Option<Density>,
    pub(super) full_sums: bool,
    pub(super) pairs: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Density {
    Sparse,
    Dense,
    Complete,
}

/// What is asked of one variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    Free,
    Min,
    Max,
    Within(Interval),
    Styled(Style),
}

fn choose<T: Copy>(key: &str, value: &str, choices: &[(&str, T)]) -> Result<T> {
    let unknown =
        || Error::tool(format!("`{key}` cannot be `{value}`")).suggest(value, choices.iter().map(|c| c.0));
    choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1).ok_or_else(unknown)
}

impl Presets {
    /// Where a key comes twice, the later value counts.
    pub(crate) fn parse(pairs: &[(String, String)]) -> Result<Self> {
        let mut presets = Self { pairs: pairs.to_vec(), ..Self::default() };
        for (key, value) in pairs {
            match key.as_str() {
                "size" => {
                    let (low, high) = value.split_once("..").unwrap_or((value, value));
                    presets.size = match (low.parse(), high.parse()) {
                        _ if value == "min" => Some((0, 0)),
                        _ if value == "max" => Some((100, 100)),
                        (Ok(low @ 0..), Ok(high @ ..=100)) if low <= high => Some((low, high)),
                        _ => return Err(Error::tool(format!("`size` is from 0 to 100, not `{value}`"))),
                    };
                }
                "tree" => presets.shape = Some(choose(key, value, Shape::NAMED)?),
                "graph" => presets.density = Some(choose(key, value, &DENSITIES)?),
                "sum" => presets.full_sums = choose(key, value, &[("max", true)])?,
                _ => {}
            }
        }
        Ok(presets)
    }

    /// The aim of each slot.
    pub(super) fn aims(&self, model: &Model) -> Result<Vec<Aim>> {
        let mut aims = vec![Aim::Free; model.variables.len()];
        for (key, value) in &self.pairs {
            let slots: Vec<Slot> = match (key.as_str(), model.cases()) {
                ("size", _) => continue,
                ("cases", Some(cases)) => vec![cases.count],
                ("cases", None) if ["1", "min", "max"].contains(&value.as_str()) => continue,
                _ => model.named(key).collect(),
            };
            if slots.is_empty() && !keys(model).iter().any(|known| known.0 == *key) {
                let error = Error::tool(format!("the spec has no key `{key}`"));
                return Err(error.suggest(key, keys(model).into_iter().map(|known| known.0)));
            }
            for slot in slots {
                aims[slot] = aim(model, &model.variables[slot], key, value)?;
            }
        }
        Ok(aims)
    }

    pub(super) fn shown(&self) -> String {
        self.pairs.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
    }
}

fn aim(model: &Model, variable: &Variable, key: &str, value: &str) -> Result<Aim> {
    let number = |text: &str| match &variable.kind {
        Kind::Word(words) => words.iter().position(|word| word == text).map(|at| at as i128),
        Kind::Real { decimals } => parse_real(text.as_bytes(), *decimals).map(|real| real.0.into()),
        _ => crate::spec::parse::constant(text, &model.constants),
    };
    let (low, high) = value.split_once("..").unwrap_or((value, value));
    let end = |text| match text {
        "min" => Some(variable.widest.low),
        "max" => Some(variable.widest.high),
        _ => number(text),
    };
    match (value, number(value), end(low), end(high)) {
        (_, Some(exact), ..) => Ok(Aim::Within(Interval::point(exact))),
        ("min", ..) => Ok(Aim::Min),
        ("max", ..) => Ok(Aim::Max),
        (.., Some(low), Some(high)) => Ok(Aim::Within(Interval::new(low, high))),
        _ => choose(key, value, &Style::NAMED).map(Aim::Styled).map_err(|error| match &variable.kind {
            Kind::Word(words) => error.suggest(value, words),
            _ => error.help("give a number, a range such as 1..5, min, max, uniform, equal, few or extremes"),
        }),
    }
}

fn graphs(block: &Block) -> Vec<&Graph> {
    let loops = block.statements.iter().filter_map(|statement| match statement {
        Statement::Loop(rows) => Some(rows),
        _ => None,
    });
    loops
        .flat_map(
            |rows| if let LoopKind::Graph(graph) = &rows.kind { vec![graph] } else { graphs(&rows.body) },
        )
        .collect()
}

fn keys(model: &Model) -> Vec<(String, String)> {
    let mut keys =
        vec![("size".to_owned(), "the dial, 0 to 100: it narrows every range that has no preset".to_owned())];
    let mut add = |key: &str, text: String| {
        if keys.iter().all(|known| known.0 != key) {
            keys.push((key.to_owned(), text));
        }
    };
    let range = |variable: &Variable| {
        let [low, high] = [&variable.low, &variable.high].map(|end| match end.constant() {
            Some(number) => variable.show(crate::spec::expr::narrow(number)),
            None => plain(model, end),
        });
        format!("{low}..{high}: a number, a range, min or max")
    };
    if let Some(cases) = model.cases() {
        add("cases", format!("how many cases, {}", range(&model.variables[cases.count])));
    }
    for (_, variable) in model.values() {
        add(
            &variable.name,
            match &variable.kind {
                Kind::Word(words) => words.join(", "),
                Kind::Text(_) => format!("its length, {}", range(variable)),
                _ if variable.length.is_some() => {
                    format!("each {}; or uniform, equal, few, extremes", range(variable))
                }
                _ => range(variable),
            },
        );
    }
    let graphs = graphs(&model.body);
    if graphs.iter().any(|graph| graph.connected) {
        add(
            "tree",
            format!("the shape: {}", Shape::NAMED.iter().map(|shape| shape.0).collect::<Vec<_>>().join(", ")),
        );
    }
    if graphs.iter().any(|graph| !graph.tree) {
        add("graph", "the density: sparse, dense, complete".to_owned());
    }
    if !model.sums.is_empty() {
        add("sum", "max: use up the limit of each sum".to_owned());
    }
    keys
}

impl Spec {
    /// The keys that presets may use, each with a line about it.
    pub(crate) fn keys(&self) -> Vec<(String, String)> {
        keys(&self.model)
    }
}
