//! `increasing`, `nondecreasing`, `decreasing` and `nonincreasing`: the elements of an array, or the rows
//! of a loop, are sorted. Strings and tuples are compared as in a dictionary.

use super::keys;
use crate::spec::expr::Values;
use crate::spec::model::Model;
use crate::spec::model::rule::{ArrayDraft, Check, Checked, CppCheck, Key, Repair, Rule, Sentence};
use crate::spec::parse::RuleSyntax;

const KEYWORDS: &[&str] = &["increasing", "nondecreasing", "decreasing", "nonincreasing"];

pub(super) const SYNTAX: &[RuleSyntax] = &[
    RuleSyntax::AfterRange(KEYWORDS, |parser, keyword, slot| {
        parser.compare(slot, keyword, |key| Order::rule(keyword, key))
    }),
    RuleSyntax::Statement(KEYWORDS, |parser, keyword, _| {
        parser.compare_rows(|key| Order::rule(keyword, key)).map(|()| None)
    }),
];

#[derive(Debug)]
struct Order {
    key: Key,
    keyword: String,
    ascending: bool,
}

impl Order {
    fn rule(keyword: &str, key: Key) -> Box<dyn Rule> {
        let ascending = matches!(keyword, "increasing" | "nondecreasing");
        let key = Key { ascending: Some(ascending), is_distinct: !keyword.starts_with("non"), ..key };
        Box::new(Self { key, keyword: keyword.to_owned(), ascending })
    }
}

impl Rule for Order {
    fn check<'a>(&'a self, model: &'a Model, _: &Values, _: i64) -> Checked<Box<dyn Check + 'a>> {
        let error = move |values: &Values, position, previous: &str| {
            let (name, found) =
                (keys::name(&self.key, model), keys::current(&self.key, model, values, position));
            Err(format!("expected {name} to be {}, found {found} after {previous}", self.keyword))
        };
        if let Some(slot) = self.key.number(model) {
            let mut last = 0;
            return Ok(Box::new(move |values: &Values, position| {
                let previous = std::mem::replace(&mut last, values.get(slot));
                let follows = position == 1 || self.key.may_follow(&previous, &last);
                if follows { Ok(()) } else { error(values, position, &model.variables[slot].show(previous)) }
            }));
        }
        let mut last = Box::default();
        Ok(Box::new(move |values: &Values, position| {
            let previous = std::mem::replace(&mut last, self.key.of(model, values));
            match (position == 1 || self.key.may_follow(&previous, &last), previous.cmp(&last)) {
                (true, _) => Ok(()),
                (_, std::cmp::Ordering::Less) => error(values, position, "a smaller one"),
                (_, std::cmp::Ordering::Equal) => error(values, position, "an equal one"),
                (_, std::cmp::Ordering::Greater) => error(values, position, "a larger one"),
            }
        }))
    }

    fn cpp(&self, model: &Model) -> CppCheck {
        let (sign, equal) =
            (if self.ascending { "<" } else { ">" }, if self.key.is_distinct { "" } else { "=" });
        let key = keys::cpp(&self.key, model);
        let each = format!("require(state.empty() || state {sign}{equal} {key}, rule);\nstate = {key};");
        CppCheck { definitions: keys::CPP, before: "Key state;".to_owned(), each, ..CppCheck::default() }
    }

    fn describe(&self, model: &Model) -> Vec<Sentence> {
        let (english, chinese) = match (self.ascending, self.key.is_distinct) {
            (true, true) => ("strictly increasing", "严格递增"),
            (true, false) => ("non-decreasing", "单调不减"),
            (false, true) => ("strictly decreasing", "严格递减"),
            (false, false) => ("non-increasing", "单调不增"),
        };
        let name = keys::tex(&self.key, model);
        let is_number =
            |&slot: &usize| self.key.number(model).is_some() || model.variables[slot].long.is_some();
        vec![match (self.key.slots.iter().all(is_number), self.key.is_rows) {
            (true, false) => Sentence(format!("${name}$ is {english}"), format!("${name}$ {chinese}")),
            (true, true) => Sentence(
                format!("The values of ${name}$ are {english}"),
                format!("各行的 ${name}$ {chinese}"),
            ),
            (false, _) => Sentence(
                format!("The values of ${name}$ are in {english} lexicographic order"),
                format!("${name}$ 按字典序{chinese}"),
            ),
        }]
    }

    fn generate_array(&self, array: &mut ArrayDraft) -> Option<()> {
        array.sort(self.ascending);
        Some(())
    }

    fn repair(&self) -> Option<Repair<'_>> {
        let (mut last, step) = (None::<i64>, self.key.is_distinct.into());
        Some(Box::new(move |edited, slot, _| {
            match last {
                _ if self.key.slots != [slot] => return Some(()),
                Some(last) if self.ascending => edited.restrict((last.checked_add(step)?, i64::MAX))?,
                Some(last) => edited.restrict((i64::MIN, last.checked_sub(step)?))?,
                None => {}
            }
            last = Some(edited.number);
            Some(())
        }))
    }

    fn key(&self) -> Option<&Key> {
        Some(&self.key)
    }
}
