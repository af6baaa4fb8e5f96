//! `distinct`: no two elements of an array are equal.

use std::collections::HashSet;

use crate::spec::expr::{Slot, Values};
use crate::spec::model::rule::{Check, Checked, CppCheck, Repair, Rule, Sentence};
use crate::spec::model::{MAX_STORED, Model};
use crate::spec::notation::tex_name;
use crate::spec::parse::RuleSyntax;

pub(super) const SYNTAX: &[RuleSyntax] = &[RuleSyntax::AfterRange(&["distinct"], |parser, word, slot| {
    parser.add_array_rule(slot, word, Box::new(Distinct(slot)))
})];

const CPP: &str = "void distinct(std::vector<Number> values, const char *what) {
    std::sort(values.begin(), values.end());
    require(std::adjacent_find(values.begin(), values.end()) == values.end(), what);
}
";

#[derive(Debug)]
struct Distinct(Slot);

impl Rule for Distinct {
    fn check<'a>(&'a self, model: &'a Model, values: &Values, length: i64) -> Checked<Box<dyn Check + 'a>> {
        let variable = &model.variables[self.0];
        let mut seen = NumberSet::new(variable.range(values).unwrap_or((i64::MIN, i64::MAX)), length);
        Ok(Box::new(move |values: &Values, position| {
            if seen.insert(values.get(self.0)) {
                return Ok(());
            }
            let (name, found) = (&variable.name, variable.show(values.get(self.0)));
            Err(format!("expected {name} to be distinct, found {name}[{position}] = {found} again"))
        }))
    }

    fn cpp(&self, _: &Model) -> CppCheck {
        let after = format!("distinct(elements[{}], rule);", self.0);
        CppCheck { definitions: CPP, after, ..CppCheck::default() }
    }

    fn describe(&self, model: &Model) -> Vec<Sentence> {
        let name = tex_name(&model.variables[self.0].name);
        vec![Sentence(format!("The elements of ${name}$ are distinct"), format!("${name}$ 的元素互不相同"))]
    }

    fn repair(&self) -> Option<Repair<'_>> {
        let mut seen = HashSet::new();
        Some(Box::new(move |edited, _, _| {
            if !seen.insert(edited.number) {
                // A search that starts at the previous element takes linear time on many equal values.
                let (low, high) = edited.range;
                let from =
                    edited.previous.filter(|_| seen.len() > 64).unwrap_or(edited.number).clamp(low, high);
                edited.number = (from..=high).chain(low..from).find(|&other| seen.insert(other))?;
            }
            Some(())
        }))
    }

    fn forbids_repeats(&self) -> bool {
        true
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
