//! The values of one case, by name.

use std::fmt;

use super::Spec;
use super::expr::{Slot, Values};
use super::model::{Kind, Level};
use super::read::{Listener, read_input};
use crate::error::{Error, Result};
use crate::text::{Scanner, quoted};

/// How many names a displayed case shows, and how many elements of each.
const SHOWN_NAMES: usize = 6;
const SHOWN_ELEMENTS: usize = 10;

/// One case of an input, with the values that come before the cases.
///
/// It is displayed as a summary: `n=3 piles=[2 1 3]`.
#[derive(Clone, Debug)]
pub struct Case {
    spec: Spec,
    number: usize,
    /// All values with the same name are stored at the first slot of that name.
    columns: Vec<Column>,
}

#[derive(Clone, Debug, Default)]
struct Column {
    numbers: Vec<i64>,
    texts: Vec<String>,
}

impl Case {
    /// Its position in the input, counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The integer with this name. It is an error if the case has none, or several.
    pub fn int(&self, name: &str) -> Result<i64> {
        only(name, self.ints(name)?, "ints").copied()
    }

    /// The elements of an array, or the values that an integer takes in the rows of a loop.
    pub fn ints(&self, name: &str) -> Result<&[i64]> {
        Ok(&self.column(name, "an integer", |kind| *kind == Kind::Integer)?.numbers)
    }

    /// The string, word or real with this name, as text. It is an error if the case has none, or several.
    pub fn text(&self, name: &str) -> Result<&str> {
        only(name, self.texts(name)?, "texts").map(String::as_str)
    }

    /// All strings, words or reals with this name, such as the rows of a grid.
    pub fn texts(&self, name: &str) -> Result<&[String]> {
        Ok(&self.column(name, "text", |kind| *kind != Kind::Integer)?.texts)
    }

    fn column(&self, name: &str, wanted: &str, fits: impl Fn(&Kind) -> bool) -> Result<&Column> {
        let model = &self.spec.model;
        match model.named(name).map(|slot| &model.variables[slot]).find(|variable| fits(&variable.kind)) {
            Some(variable) => Ok(&self.columns[variable.first_slot]),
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
        let count = model.case_count();
        let mut parts = Vec::new();
        for (slot, variable) in model.values().filter(|(slot, variable)| variable.first_slot == *slot) {
            let Column { numbers, texts } = &self.columns[slot];
            let is_list = variable.length.is_some() || variable.level == Level::Row;
            let short = |text: &String| match text.len() > 20 {
                true => format!("{}…", &text[..text.floor_char_boundary(20)]),
                false => text.clone(),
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

/// Reads `input` leniently and passes each case to `visit`. Returns the error with which `visit` stopped it.
pub(super) fn visit_cases<E>(
    spec: &Spec,
    input: &mut Scanner,
    mut visit: impl FnMut(&Case) -> Result<(), E>,
) -> Result<Option<E>> {
    let mut error = None;
    let outcome = read_cases(spec, input, &mut |case| {
        error = visit(case).err();
        if error.is_some() { Err(Error::tool("the visitor stopped")) } else { Ok(()) }
    });
    if error.is_some() { Ok(error) } else { outcome.map(|_| None) }
}

/// It is not generic, because the whole reader is compiled again for each type of listener.
fn read_cases(spec: &Spec, input: &mut Scanner, visit: &mut dyn FnMut(&Case) -> Result<()>) -> Result<usize> {
    let columns = vec![Column::default(); spec.model.variables.len()];
    let case = Case { spec: spec.clone(), number: 0, columns };
    read_input::<_, false>(&spec.model, input, &mut CaseVisitor { case, header: Vec::new(), visit })
}

struct CaseVisitor<'v> {
    case: Case,
    /// How many values of each column come before the cases.
    header: Vec<(usize, usize)>,
    visit: &'v mut dyn FnMut(&Case) -> Result<()>,
}

impl Listener for CaseVisitor<'_> {
    const ALLOWS_MISSING_TERMINATOR: bool = true;

    #[inline(always)]
    fn number(&mut self, slot: Slot, number: i64, _: (i64, i64), _: &Values) {
        let variable = &self.case.spec.model.variables[slot];
        let column = &mut self.case.columns[variable.first_slot];
        match variable.kind {
            Kind::Integer => column.numbers.push(number),
            Kind::Real(_) | Kind::Float | Kind::Word(_) => column.texts.push(variable.show(number)),
            Kind::Text(_) | Kind::Counter => {}
        }
    }

    fn text(&mut self, slot: Slot, text: &[u8]) {
        let column = self.case.spec.model.variables[slot].first_slot;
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

    fn end_case(&mut self, _: &mut Values) -> Result<()> {
        (self.visit)(&self.case)
    }
}
