//! `increasing`, `nondecreasing`, `decreasing` and `nonincreasing`: the elements of an array are sorted.

use crate::spec::expr::{Slot, Values};
use crate::spec::model::Model;
use crate::spec::model::rule::{ArrayDraft, Check, Checked, CppCheck, Repair, Rule, Sentence};
use crate::spec::notation::tex_name;
use crate::spec::parse::RuleSyntax;

const KEYWORDS: &[&str] = &["increasing", "nondecreasing", "decreasing", "nonincreasing"];

pub(super) const SYNTAX: &[RuleSyntax] = &[RuleSyntax::AfterRange(KEYWORDS, |parser, keyword, slot| {
    let ascending = matches!(keyword, "increasing" | "nondecreasing");
    let strict = matches!(keyword, "increasing" | "decreasing");
    let order = Order { slot, keyword: keyword.to_owned(), ascending, strict };
    parser.add_array_rule(slot, keyword, Box::new(order))
})];

#[derive(Debug)]
struct Order {
    slot: Slot,
    keyword: String,
    ascending: bool,
    strict: bool,
}

impl Rule for Order {
    fn check<'a>(&'a self, model: &'a Model, _: &Values, _: i64) -> Checked<Box<dyn Check + 'a>> {
        let (variable, mut last) = (&model.variables[self.slot], 0);
        Ok(Box::new(move |values: &Values, position| {
            let number = values.get(self.slot);
            let previous = std::mem::replace(&mut last, number);
            let follows = if self.ascending { previous < number } else { previous > number };
            if follows || position == 1 || (previous == number && !self.strict) {
                return Ok(());
            }
            let (name, found, previous) = (&variable.name, variable.show(number), variable.show(previous));
            let order = &self.keyword;
            Err(format!("expected {name} to be {order}, found {name}[{position}] = {found} after {previous}"))
        }))
    }

    fn cpp(&self, _: &Model) -> CppCheck {
        let (sign, equal) = (if self.ascending { "<" } else { ">" }, if self.strict { "" } else { "=" });
        let each =
            format!("require(i == 1 || elements[{0}].back() {sign}{equal} value[{0}], rule);", self.slot);
        CppCheck { each, ..CppCheck::default() }
    }

    fn describe(&self, model: &Model) -> Vec<Sentence> {
        let (english, chinese) = match (self.ascending, self.strict) {
            (true, true) => ("strictly increasing", "严格递增"),
            (true, false) => ("non-decreasing", "单调不减"),
            (false, true) => ("strictly decreasing", "严格递减"),
            (false, false) => ("non-increasing", "单调不增"),
        };
        let array = tex_name(&model.variables[self.slot].name);
        vec![Sentence(format!("${array}$ is {english}"), format!("${array}$ {chinese}"))]
    }

    fn generate_array(&self, array: &mut ArrayDraft) -> Option<()> {
        array.sort(self.ascending);
        Some(())
    }

    fn repair(&self) -> Option<Repair<'_>> {
        Some(Box::new(|edited, _, _| match edited.previous {
            Some(previous) if self.ascending => {
                edited.restrict((previous.checked_add(self.strict.into())?, i64::MAX))
            }
            Some(previous) => edited.restrict((i64::MIN, previous.checked_sub(self.strict.into())?)),
            None => Some(()),
        }))
    }

    fn forbids_repeats(&self) -> bool {
        self.strict
    }
}
