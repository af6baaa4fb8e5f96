//! The values of one case, by name.

use std::fmt;

use super::Spec;
use super::expr::Values;
use super::model::{Kind, Place, Slot};
use super::read::Listener;
use crate::error::{Error, Result};
use crate::text::quoted;

/// How many names, and how many elements of each, a case shows.
const SHOWN_NAMES: usize = 6;
const SHOWN_ELEMENTS: usize = 10;

/// One case of an input, with the values that stand before the cases.
///
/// It displays in short: `n=3 piles=[2 1 3]`.
#[derive(Clone, Debug)]
pub struct Case {
    spec: Spec,
    number: usize,
    /// All values of a name, at its first slot.
    columns: Vec<Column>,
}

#[derive(Clone, Debug, Default)]
struct Column {
    numbers: Vec<i64>,
    texts: Vec<String>,
}

impl Case {
    /// Its place in the input, counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The integer of this name. It is an error if the case has none, or several.
    pub fn int(&self, name: &str) -> Result<i64> {
        only(name, self.ints(name)?, "ints").copied()
    }

    /// The elements of an array, or the values that an integer takes in the rows of a loop.
    pub fn ints(&self, name: &str) -> Result<&[i64]> {
        Ok(&self.column(name, "an integer", |kind| *kind == Kind::Integer)?.numbers)
    }

    /// The string, word or real of this name, as text. It is an error if the case has none, or several.
    pub fn text(&self, name: &str) -> Result<&str> {
        only(name, self.texts(name)?, "texts").map(String::as_str)
    }

    /// All strings, words or reals of this name, such as the rows of a grid.
    pub fn texts(&self, name: &str) -> Result<&[String]> {
        Ok(&self.column(name, "text", |kind| *kind != Kind::Integer)?.texts)
    }

    fn column(&self, name: &str, wanted: &str, fits: impl Fn(&Kind) -> bool) -> Result<&Column> {
        let model = &self.spec.model;
        match model.named(name).map(|slot| &model.variables[slot]).find(|variable| fits(&variable.kind)) {
            Some(variable) => Ok(&self.columns[variable.namesake]),
            None if model.named(name).next().is_some() => {
                Err(Error::problem(format!("`{name}` is not {wanted}")))
            }
            None => Err(Error::problem(format!("the spec has no `{name}`"))
                .suggest(name, model.values().map(|(_, variable)| &variable.name))),
        }
    }
}

fn only<'a, T>(name: &str, values: &'a [T], plural: &str) -> Result<&'a T> {
    match values {
        [value] => Ok(value),
        _ => Err(Error::problem(format!("`{name}` has {} values in this case", values.len()))
            .help(format!("read them with `{plural}`"))),
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = &self.spec.model;
        let count = model.cases().map(|cases| cases.count);
        let mut parts = Vec::new();
        for (slot, variable) in model.values().filter(|(slot, variable)| variable.namesake == *slot) {
            let Column { numbers, texts } = &self.columns[slot];
            let is_list = variable.length.is_some() || variable.place == Place::Row;
            let short = |text: &String| {
                if text.len() > 20 {
                    format!("{}…", &text[..text.floor_char_boundary(20)])
                } else {
                    text.clone()
                }
            };
            let tokens = numbers.iter().map(i64::to_string);
            let tokens = tokens.chain(texts.iter().map(|text| match text.is_empty() || text.contains(' ') {
                true => quoted(short(text).as_bytes()),
                false => short(text),
            }));
            let mut tokens: Vec<String> = tokens.take(SHOWN_ELEMENTS + 1).collect();
            if let Some(extra) = tokens.get_mut(SHOWN_ELEMENTS) {
                *extra = "…".to_owned();
            }
            match (&variable.name, tokens.join(" ")) {
                _ if count == Some(slot) || (tokens.is_empty() && variable.length.is_none()) => {}
                (name, tokens) if is_list => parts.push(format!("{name}=[{tokens}]")),
                (name, token) => parts.push(format!("{name}={token}")),
            }
        }
        if parts.len() > SHOWN_NAMES {
            parts.splice(SHOWN_NAMES.., ["…".to_owned()]);
        }
        out.write_str(&parts.join(" "))
    }
}

/// Fills one [`Case`] after another, and hands each to `visit`.
pub(super) struct Visitor<F, E> {
    case: Case,
    /// How much of each column stands before the cases.
    header: Vec<(usize, usize)>,
    visit: F,
    /// What `visit` ended the walk with.
    pub(super) refusal: Option<E>,
}

impl<F, E> Visitor<F, E> {
    pub(super) fn new(spec: &Spec, visit: F) -> Self {
        let columns = vec![Column::default(); spec.model.variables.len()];
        Self {
            case: Case { spec: spec.clone(), number: 0, columns },
            header: Vec::new(),
            visit,
            refusal: None,
        }
    }
}

impl<F: FnMut(&Case) -> Result<(), E>, E> Listener for Visitor<F, E> {
    const FORGIVES_TERMINATOR: bool = true;

    #[inline(always)]
    fn number(&mut self, slot: Slot, number: i64, _: (i64, i64), _: &Values) {
        let variable = &self.case.spec.model.variables[slot];
        match variable.kind {
            Kind::Integer => self.case.columns[variable.namesake].numbers.push(number),
            Kind::Real { .. } | Kind::Word(_) => {
                self.case.columns[variable.namesake].texts.push(variable.show(number))
            }
            Kind::Text(_) | Kind::Counter => {}
        }
    }

    fn text(&mut self, slot: Slot, text: &[u8]) {
        let column = self.case.spec.model.variables[slot].namesake;
        self.case.columns[column].texts.push(String::from_utf8_lossy(text).into_owned());
    }

    fn begin_case(&mut self) {
        if self.case.number == 0 {
            self.header =
                self.case.columns.iter().map(|column| (column.numbers.len(), column.texts.len())).collect();
        }
        self.case.number += 1;
        for (column, &(numbers, texts)) in self.case.columns.iter_mut().zip(&self.header) {
            column.numbers.truncate(numbers);
            column.texts.truncate(texts);
        }
    }

    fn end_case(&mut self) -> Result<()> {
        self.refusal = (self.visit)(&self.case).err();
        if self.refusal.is_some() { Err(Error::tool("the visitor stopped")) } else { Ok(()) }
    }
}
