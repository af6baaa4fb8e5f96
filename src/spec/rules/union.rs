//! `x: -1 | 1..9`: a number is in one of several ranges.

use crate::error::Result;
use crate::spec::cpp::expression;
use crate::spec::expr::{Expr, Slot, Values, narrow};
use crate::spec::model::Model;
use crate::spec::model::rule::{ArrayDraft, Check, Checked, CppCheck, Rule, Sentence};
use crate::spec::parse::{Domain, Parser, RuleSyntax};

pub(super) const SYNTAX: &[RuleSyntax] = &[RuleSyntax::Range(parse)];

fn parse(parser: &mut Parser, domain: &mut Domain, parts: &[[Expr; 2]]) -> Result<()> {
    if parts.len() > 1 {
        let is_empty =
            |[low, high]: &[Expr; 2]| parser.model.widest(low).low > parser.model.widest(high).high;
        parser.require(!parts.iter().any(is_empty), domain.start, "one of these ranges is empty")?;
        let parts = parts.to_vec();
        domain.add_rule = Some(Box::new(move |parser, slot| {
            parser.model.variables[slot].rules.push(Box::new(Union { slot, parts: parts.clone() }));
            Ok(())
        }));
    }
    Ok(())
}

#[derive(Debug)]
struct Union {
    slot: Slot,
    parts: Vec<[Expr; 2]>,
}

impl Union {
    /// What remains of each part within `range`. A bound that is unknown does not restrict anything.
    fn within(&self, (low, high): (i64, i64), values: Option<&Values>) -> impl Iterator<Item = (i64, i64)> {
        let bound = move |end: &Expr| values.map_or(end.constant().map(narrow), |values| values.bound(end));
        let parts = self.parts.iter().map(move |[first, last]| {
            (
                bound(first).map_or(low, |first| first.max(low)),
                bound(last).map_or(high, |last| last.min(high)),
            )
        });
        parts.filter(|(low, high)| low <= high)
    }
}

impl Rule for Union {
    fn check<'a>(&'a self, model: &'a Model, _: &Values, _: i64) -> Checked<Box<dyn Check + 'a>> {
        let variable = &model.variables[self.slot];
        Ok(Box::new(move |values: &Values, position| {
            let number = values.get(self.slot);
            if self.within((number, number), Some(values)).next().is_some() {
                return Ok(());
            }
            let parts =
                self.within((i64::MIN, i64::MAX), Some(values)).map(|(low, high)| match low == high {
                    true => variable.show(low),
                    false => format!("{}..{}", variable.show(low), variable.show(high)),
                });
            let (label, parts) = (variable.label(position), Vec::from_iter(parts).join(" | "));
            Err(format!("expected {label} in {parts}, found {}", variable.show(number)))
        }))
    }

    fn cpp(&self, model: &Model) -> CppCheck {
        let part = |[low, high]: &[Expr; 2]| {
            format!(
                "({} <= value[{slot}] && value[{slot}] <= {})",
                expression(model, low),
                expression(model, high),
                slot = self.slot
            )
        };
        let each = format!("require({}, rule);", Vec::from_iter(self.parts.iter().map(part)).join(" || "));
        CppCheck { each, ..CppCheck::default() }
    }

    /// The constraints show its parts in place of the range.
    fn describe(&self, _: &Model) -> Vec<Sentence> {
        Vec::new()
    }

    fn generate_array(&self, array: &mut ArrayDraft) -> Option<()> {
        let mut parts = Vec::from_iter(self.within(array.range, Some(array.values)));
        parts.sort_unstable();
        // The allowed numbers are counted from 0. Each part starts at the number of those before it.
        let (mut starts, mut size, mut next) = (Vec::new(), 0i128, i128::MIN);
        for (low, high) in parts.iter().map(|&(low, high)| (i128::from(low), i128::from(high))) {
            if high >= next {
                starts.push((size, low.max(next)));
                (size, next) = (size + high - low.max(next) + 1, high + 1);
            }
        }
        let last = (size > 0).then(|| narrow(size - 1))?;
        array.numbers = match array.different {
            true => array.random.distinct(array.length, 0..=last).ok()?,
            false => (0..array.length).map(|_| array.sampler.sample(array.random, (0, last), 0)).collect(),
        };
        for number in &mut array.numbers {
            let (rank, first) = starts[starts.partition_point(|start| start.0 <= i128::from(*number)) - 1];
            *number = (first + i128::from(*number) - rank) as i64;
        }
        Some(())
    }

    fn is_per_value(&self) -> bool {
        true
    }

    fn nearest_allowed(&self, number: i64, range: (i64, i64), values: Option<&Values>) -> Option<i64> {
        let nearest = self.within(range, values).map(|(low, high)| number.clamp(low, high));
        nearest.min_by_key(|allowed| allowed.abs_diff(number))
    }

    fn ranges(&self) -> &[[Expr; 2]] {
        &self.parts
    }
}
