//! `distinct`: no two elements of an array, or rows of a loop, are equal. A `permutation` is `1..n distinct`.

use std::collections::HashSet;

use super::keys;
use crate::error::Result;
use crate::spec::expr::{Expr, Values, narrow};
use crate::spec::model::rule::{Check, Checked, CppCheck, Key, Repair, Rule, Sentence};
use crate::spec::model::{Kind, MAX_STORED, Model};
use crate::spec::notation::tex;
use crate::spec::parse::{Domain, Parser, RuleSyntax};

pub(super) const SYNTAX: &[RuleSyntax] = &[
    RuleSyntax::AfterRange(&["distinct"], |parser, word, slot| parser.compare(slot, word, Distinct::rule)),
    RuleSyntax::Statement(&["distinct"], |parser, _, _| parser.compare_rows(Distinct::rule).map(|()| None)),
    RuleSyntax::InsteadOfRange("permutation", permutation),
];

const CPP: &str = "struct NumberSet {
    std::vector<bool> small;
    std::set<Number> others;

    bool insert(Number number) {
        if (number < 0 || number >= 1 << 20) return others.insert(number).second;
        if (size_t(number) >= small.size()) small.resize(number + 1);
        return !small[number] && (small[number] = true);
    }
};
";

fn permutation(parser: &mut Parser, length: Option<Expr>) -> Result<Domain> {
    let message = "a permutation must be an array, as in `p[n]: permutation`, or a column of a loop";
    let length = length.ok_or_else(|| parser.cursor.error(message))?;
    let domain = Domain::new(Kind::Integer, [Expr::Number(1), length.clone()]);
    let add_rule = move |parser: &mut Parser, slot: usize| {
        let variable = &parser.model.variables[slot];
        let (is_same, at) = (
            variable.length.as_ref().or(variable.row_count.as_ref()) == Some(&length),
            variable.source.start,
        );
        parser.require(is_same, at, "permutations that are declared together must have the same length")?;
        parser.compare(slot, "permutation", Distinct::rule)
    };
    Ok(Domain { add_rule: Some(Box::new(add_rule)), ..domain })
}

#[derive(Debug)]
struct Distinct(Key);

impl Distinct {
    fn rule(key: Key) -> Box<dyn Rule> {
        Box::new(Self(Key { is_distinct: true, ..key }))
    }
}

impl Rule for Distinct {
    fn check<'a>(&'a self, model: &'a Model, values: &Values, length: i64) -> Checked<Box<dyn Check + 'a>> {
        let repeated = move |values: &Values, position| {
            let (name, found) = (keys::name(&self.0, model), keys::current(&self.0, model, values, position));
            Err(format!("expected {name} to be distinct, found {found} again"))
        };
        let Some(slot) = self.0.number(model) else {
            let mut seen = HashSet::new();
            return Ok(Box::new(move |values: &Values, at| {
                if seen.insert(self.0.of(model, values)) { Ok(()) } else { repeated(values, at) }
            }));
        };
        let variable = &model.variables[slot];
        let widest = (narrow(variable.widest.low), narrow(variable.widest.high));
        let mut seen =
            NumberSet::new(variable.range(values).filter(|_| !self.0.is_rows).unwrap_or(widest), length);
        Ok(Box::new(
            move |values: &Values, at| {
                if seen.insert(values.get(slot)) { Ok(()) } else { repeated(values, at) }
            },
        ))
    }

    fn cpp(&self, model: &Model) -> CppCheck {
        if let Some(slot) = self.0.number(model) {
            let each = format!("require(state.insert(value[{slot}]), rule);");
            return CppCheck {
                definitions: CPP,
                before: "NumberSet state;".to_owned(),
                each,
                ..CppCheck::default()
            };
        }
        let each = format!("require(state.insert({}).second, rule);", keys::cpp(&self.0, model));
        CppCheck {
            definitions: keys::CPP,
            before: "std::set<Key> state;".to_owned(),
            each,
            ..CppCheck::default()
        }
    }

    fn describe(&self, model: &Model) -> Vec<Sentence> {
        let (name, variable) = (keys::tex(&self.0, model), &model.variables[self.0.slots[0]]);
        let length = if self.0.is_rows { &variable.row_count } else { &variable.length };
        let is_labels = self.0.number(model).is_some()
            && variable.kind == Kind::Integer
            && variable.low == Expr::Number(1);
        let last = tex(model, &variable.high);
        vec![match (self.0.is_rows, self.0.slots.len()) {
            _ if is_labels && length.as_ref() == Some(&variable.high) => Sentence(
                format!("The values of ${name}$ are a permutation of $1, \\ldots, {last}$"),
                format!("${name}$ 是 $1, \\ldots, {last}$ 的一个排列"),
            ),
            (false, _) => {
                Sentence(format!("The elements of ${name}$ are distinct"), format!("${name}$ 的元素互不相同"))
            }
            (true, parts) => {
                let what = ["values of", "pairs", "tuples"][parts.min(3) - 1];
                Sentence(format!("All {what} ${name}$ are distinct"), format!("各行的 ${name}$ 互不相同"))
            }
        }]
    }

    fn repair(&self) -> Option<Repair<'_>> {
        let mut seen = HashSet::new();
        Some(Box::new(move |edited, slot, _| {
            if self.0.slots == [slot] && !seen.insert(edited.number) {
                // A search that starts at the previous element takes linear time on many equal values.
                let (low, high) = edited.range;
                let from =
                    edited.previous.filter(|_| seen.len() > 64).unwrap_or(edited.number).clamp(low, high);
                edited.number = (from..=high).chain(low..from).find(|&other| seen.insert(other))?;
            }
            Some(())
        }))
    }

    fn key(&self) -> Option<&Key> {
        Some(&self.0)
    }

    fn uses_labels_once(&self) -> bool {
        true
    }
}

/// A set of numbers. It is a bit set if their range is small, and a hash set otherwise.
pub(super) enum NumberSet {
    Dense { low: i64, bits: Vec<u64> },
    Sparse(HashSet<i64>),
}

impl NumberSet {
    pub(super) fn new((low, high): (i64, i64), expected: i64) -> Self {
        let words = high.abs_diff(low) / 64;
        match words <= expected.min(MAX_STORED) as u64 * 2 {
            true => Self::Dense { low, bits: vec![0; words as usize + 1] },
            false => Self::Sparse(HashSet::new()),
        }
    }

    /// Returns whether the number is new.
    pub(super) fn insert(&mut self, number: i64) -> bool {
        match self {
            Self::Sparse(numbers) => numbers.insert(number),
            Self::Dense { low, bits } => {
                let offset = number.abs_diff(*low);
                let (word, bit) = (&mut bits[(offset / 64) as usize], 1 << (offset % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            }
        }
    }
}
