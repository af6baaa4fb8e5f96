//! The steps of an output spec in C++.

use super::{Writer, quoted, words};
use crate::spec::expr::{Expr, Slot, real};
use crate::spec::model::output::{Action, Claim, Rearrangement, Step};

impl Writer<'_> {
    pub(super) fn step(&mut self, Step { action, source }: &Step) {
        match action {
            Action::Assert(condition, message) => {
                let rule = self.model.quote(source).lines().next().unwrap_or_default();
                let rule = message.iter().fold(rule.to_owned(), |rule, message| format!("{rule}: {message}"));
                self.write(format!("require({} != 0, {});", self.expression(condition), quoted(rule)));
            }
            Action::Let(slot, value) => self.define(*slot, &self.exact(value)),
            Action::Previous(slot, key) => {
                let key = Vec::from_iter(key.iter().map(|part| self.exact(part))).join(", ");
                self.write("{\nstd::map<List, Number> last;");
                self.define(*slot, &format!("std::exchange(last[List{{{key}}}], Number(i))"));
                self.write("}");
            }
            Action::Rearrange(slot, pairs) => self.rearrange(*slot, pairs),
            Action::Either(either) => {
                let (slot, words) = (either.has_solution, words(&either.words));
                self.write(format!("value[{slot}] = !eat_words({words}, {});", either.may_be_empty));
                self.claim(&either.claim);
            }
            Action::Compare(claim) => self.claim(claim),
        }
    }

    fn exact(&self, value: &Expr) -> String {
        format!("exact({})", self.expression(value))
    }

    fn define(&mut self, slot: Slot, value: &str) {
        if let Some(length) = &self.model.variables[slot].length {
            self.write(format!("defined_count({});", self.expression(length)));
        }
        self.assign(slot, value);
    }

    fn rearrange(&mut self, slot: Slot, Rearrangement { is_swaps, index, span, pair }: &Rearrangement) {
        let length =
            String::from_iter(self.model.variables[slot].length.iter().map(|it| self.expression(it)));
        let [first, last, condition] = span.each_ref().map(|part| self.expression(part));
        let [from, to] = pair.each_ref().map(|part| self.expression(part));
        self.write(format!(
            "{{\nclear({slot}), elements[{slot}].resize(defined_count({length}));\n\
             std::iota(elements[{slot}].begin(), elements[{slot}].end(), 1);\n\
             Rearrangement array{{{is_swaps}, elements[{slot}]}};\n\
             for (Wide pair = narrow({first}), last = narrow({last}); pair <= last; pair++) {{\n\
             value[{index}] = Number(pair);\n\
             if ({condition}) array.add(Number({from}), Number({to}));\n}}"
        ));
        self.assign(slot, "array[i]");
        self.write("}");
    }

    fn claim(&mut self, Claim { number, value, tolerance }: &Claim) {
        let Some((relation, source)) = self.model.output.as_ref().map(|traits| &traits.claims[*number])
        else {
            return;
        };
        let (relation, tolerance) =
            (format!("{relation:?}").to_uppercase(), tolerance.and_then(real::encode).unwrap_or(-1));
        let (value, rule) = (self.expression(value), self.quote(source));
        self.write(format!("compare_with_jury({number}, {relation}, {value}, {tolerance}LL, {rule});"));
    }
}
