//! Translates specs into stand-alone C++14, for judges that need a program. The validator does the same as the
//! strict mode of `read`, and the checker does the same as `output`. They use the functions in the headers here.

mod expression;
mod steps;

use std::collections::BTreeSet;
use std::ops::Range;

pub(super) use expression::expression;

use super::Spec;
use super::expr::{Expr, Slot};
use super::model::output::OutputTraits;
use super::model::rule::{CppCheck, Rule};
use super::model::{Assert, Field, Kind, Line, Loop, MAX_COUNT, MAX_SUMS, Model, Part};
use crate::text::cpp_string;

impl Spec {
    pub(crate) fn to_cpp(&self, valid_exit: i32, invalid_exit: i32) -> String {
        let mut definitions = BTreeSet::new();
        let read_input = function("read_input", &self.model, true, &mut definitions);
        [
            "// An input validator that Cairn generated from input.spec. It checks standard input strictly.\n",
            &format!("const int VALID = {valid_exit}, INVALID = {invalid_exit};\n"),
            &preamble(&self.model, true, definitions),
            &read_input,
            include_str!("validator.hpp"),
        ]
        .concat()
    }
}

/// The source of a checker, to be compiled after checkers/portable/checker.hpp.
pub(super) fn checker(input: &Model, output: &Model, traits: &OutputTraits) -> String {
    let (mut definitions, has_cases) = (BTreeSet::new(), input.case_count().is_some());
    let functions = [("read_input", input), ("read_output", output)]
        .map(|(name, model)| function(name, model, false, &mut definitions));
    let (ignores_case, prefers_largest) = (traits.ignores_case, traits.prefers_largest());
    [
        "// A checker that Cairn generated from input.spec and output.spec.\n",
        &format!("const bool HAS_CASES = {has_cases}, IGNORES_CASE = {ignores_case}, PREFERS_LARGEST = {prefers_largest};\n"),
        &preamble(output, false, definitions),
        include_str!("operations.hpp"),
        include_str!("checker.hpp"),
        &functions.concat(),
    ]
    .concat()
}

fn preamble(model: &Model, is_strict: bool, definitions: BTreeSet<&str>) -> String {
    format!(
        "const bool STRICT = {is_strict};\nconst int SLOTS = {}, SUMS = {MAX_SUMS};\n\n{}\n{}\nnamespace spec {{\n{}}}\n\n",
        model.variables.len(),
        include_str!("arithmetic.hpp"),
        include_str!("reader.hpp"),
        String::from_iter(definitions)
    )
}

/// A function that reads by a spec. It adds the definitions that the rules of the spec need.
fn function(name: &str, model: &Model, is_strict: bool, definitions: &mut BTreeSet<&'static str>) -> String {
    let mut writer = Writer { model, is_strict, definitions, code: String::new(), depth: 1 };
    model.visit(&model.body, &mut |part| writer.part(part));
    format!("void spec::{name}() {{\n{}}}\n\n", writer.code)
}

struct Writer<'m> {
    model: &'m Model,
    is_strict: bool,
    definitions: &'m mut BTreeSet<&'static str>,
    code: String,
    depth: usize,
}

fn quoted(text: impl AsRef<[u8]>) -> String {
    cpp_string(text.as_ref())
}

fn words(words: &[String]) -> String {
    format!("Words{{{}}}", words.iter().map(quoted).collect::<Vec<_>>().join(", "))
}

impl Writer<'_> {
    /// Writes lines of code, and indents them by their braces.
    fn write(&mut self, code: impl AsRef<str>) {
        for line in code.as_ref().lines() {
            self.depth -= usize::from(line.starts_with('}'));
            self.code += &format!("{}{line}\n", "    ".repeat(self.depth));
            self.depth += usize::from(line.ends_with('{'));
        }
    }

    fn quote(&self, source: &Range<usize>) -> String {
        quoted(self.model.quote(source).lines().next().unwrap_or_default())
    }

    fn expression(&self, expr: &Expr) -> String {
        expression(self.model, expr)
    }

    fn require(&mut self, condition: String, source: &Range<usize>) {
        self.write(format!("require({condition}, {});", self.quote(source)));
    }

    /// Writes one part of the check of each rule.
    fn rules(&mut self, rules: &[Box<dyn Rule>], part: fn(CppCheck) -> String) {
        for (number, check) in rules.iter().map(|rule| rule.cpp(self.model)).enumerate() {
            self.definitions.insert(check.definitions);
            self.write(part(check).replace("state", &format!("state{number}")));
        }
    }

    fn part(&mut self, part: Part) {
        match part {
            Part::BeginSum(sum) => self.write(format!("total[{sum}] = 0;")),
            Part::EndSum(number) => {
                let sum = &self.model.sums[number];
                let least = sum.least.iter().map(|least| (">=", least, &sum.least_source));
                for (sign, bound, source) in least.chain(
                    sum.limit.iter().filter(|_| !sum.is_budget()).map(|limit| ("<=", limit, &sum.source)),
                ) {
                    self.require(format!("total[{number}] {sign} {}", self.expression(bound)), source);
                }
            }
            Part::BeginLoop(rows) => self.begin_loop(rows),
            Part::EndLoop(rows) => self.end_loop(rows),
            Part::Line(line) => self.line(line),
            Part::OneOf(lines, words) => {
                self.write("skip_blanks_if_lenient();");
                for (choice, (line, word)) in lines.iter().zip(words).enumerate() {
                    let before = if choice == 0 { "" } else { "} else " };
                    self.write(format!("{before}if (sees({}, at)) {{", quoted(word)));
                    self.line(line);
                }
                self.write("} else unexpected(\"a known kind of line\");");
            }
        }
    }

    fn line(&mut self, line: &Line) {
        for field in &line.fields {
            match field {
                Field::Literal(word) => self.write(format!("literal({});", quoted(word))),
                Field::Prefix(word) => self.write(format!("prefix({});", quoted(word))),
                Field::Value(slot) => self.variable(*slot),
            }
        }
        self.asserts(&line.asserts);
        line.steps.iter().for_each(|step| self.step(step));
        self.write(if line.is_only_steps() { "" } else { "end_line();" });
    }

    fn asserts(&mut self, asserts: &[Assert]) {
        for assert in asserts {
            self.require(format!("{} != 0", self.expression(&assert.condition)), &assert.source);
        }
    }

    /// The start of a loop over `position`. With a counter, it also ends where `goes_on` is false.
    fn counting(&self, position: &str, count: &Expr, counter: Option<Slot>, goes_on: &str) -> String {
        let Some(slot) = counter else {
            return format!(
                "for (Number {position} = 1, size = count({}); {position} <= size; {position}++) {{",
                self.expression(count)
            );
        };
        let counter = &self.model.variables[slot];
        let (least, most) = (self.expression(&counter.low), self.expression(&counter.high));
        format!(
            "value[{slot}] = 0;\nfor (Number {position} = 1, least = count({least}), most = narrow({most}); \
             {position} <= most && ({position} <= least || {goes_on}()); {position}++) {{\nvalue[{slot}] = {position};"
        )
    }

    fn variable(&mut self, slot: Slot) {
        let variable = &self.model.variables[slot];
        let (range, glued) = (
            format!("{}, {}", self.expression(&variable.low), self.expression(&variable.high)),
            variable.is_glued,
        );
        let read = match &variable.kind {
            Kind::Word(list) => format!("word({}, {glued}, rule)", words(list)),
            Kind::Text(class) => {
                let bad_length = if variable.long_bounds().is_some() { "MALFORMED" } else { "WRONG" };
                format!(
                    "string({slot}, {}, {}, {range}, {glued}, {bad_length}, rule)",
                    quoted(&class.members),
                    class.is_signed
                )
            }
            Kind::Real(decimals) => {
                format!("number({}, {}, {range}, {glued}, rule)", decimals.least, decimals.most)
            }
            Kind::Float => format!("real({range}, {glued}, rule)"),
            _ if variable.width > 0 => format!("padded({}, {range}, {glued}, rule)", variable.width),
            _ if !self.is_strict && self.model.case_count() == Some(slot) => {
                format!("number(0, 0, 0, {MAX_COUNT}, {glued}, rule)")
            }
            Kind::Integer | Kind::Counter => format!("number(0, 0, {range}, {glued}, rule)"),
        };
        self.assign(slot, &read);
    }

    /// Gives a variable, or each of its elements, the value of this code. It may use the position `i`.
    fn assign(&mut self, slot: Slot, code: &str) {
        let variable = &self.model.variables[slot];
        self.write(format!("{{\nconst char *const rule = {};\n(void)rule;", self.quote(&variable.source)));
        self.rules(&variable.rules, |check| check.before);
        if let Some(length) = &variable.length {
            self.write(format!("clear({slot});"));
            self.write(if variable.keeps_items {
                format!("columns[{slot}].clear();")
            } else {
                String::new()
            });
            self.write(self.counting("i", length, variable.counter, "line_has_token"));
            variable.index.inspect(|index| self.write(format!("value[{index}] = i;")));
        }
        self.write(format!("value[{slot}] = {code};"));
        self.rules(&variable.rules, |check| check.each);
        let store_row = format!("columns[{slot}].push_back(elements[{slot}]);");
        if variable.keeps_items {
            self.write(&store_row);
        } else if variable.stored && !variable.is_text() {
            self.write(format!("elements[{slot}].push_back(value[{slot}]);"));
        }
        for &number in &variable.sums {
            let sum = &self.model.sums[number];
            self.write(format!("add_term(total[{number}], {});", self.expression(&sum.term)));
            for limit in sum.limit.iter().filter(|_| !sum.may_fall) {
                self.require(format!("total[{number}] <= {}", self.expression(limit)), &sum.source);
            }
        }
        self.write(if variable.length.is_some() { "}" } else { "" });
        self.rules(&variable.rules, |check| check.after);
        self.write(if variable.keeps_rows && variable.is_sequence() { &store_row } else { "" });
        self.write(if variable.is_glued { "line_start = true;" } else { "" });
        self.write("}");
    }

    fn begin_loop(&mut self, rows: &Loop) {
        self.write("{");
        if !rows.rules.is_empty() {
            self.write(format!("const char *const rule = {};", self.quote(&rows.source)));
        }
        self.rules(&rows.rules, |check| check.before);
        for slot in rows.slots.clone().filter(|&slot| self.model.variables[slot].keeps_rows) {
            self.write(format!("clear({slot}), columns[{slot}].clear();"));
        }
        self.write(match rows.terminator() {
            Some((_, [])) => "Number row = 1;\nfor (; !sees_line({}); row++) {".to_owned(),
            Some((_, last)) => {
                format!("Number row = 1;\nfor (; !sees_line({}) && !sees_line({{}}); row++) {{", words(last))
            }
            None => self.counting("row", &rows.count, rows.counter, "has_token"),
        });
        rows.index.inspect(|index| self.write(format!("value[{index}] = row;")));
    }

    fn end_loop(&mut self, rows: &Loop) {
        self.rules(&rows.rules, |check| check.each);
        self.write(if rows.cases.is_some() && !self.is_strict { "end_case();\n}" } else { "}" });
        self.rules(&rows.rules, |check| check.after);
        self.asserts(&rows.asserts);
        if let Some((counter, last)) = rows.terminator() {
            if self.is_strict {
                let counter = &self.model.variables[counter];
                let (low, high) = (self.expression(&counter.low), self.expression(&counter.high));
                self.require(format!("{low} <= row - 1 && row - 1 <= {high}"), &rows.source);
            }
            if !last.is_empty() {
                self.write("if (STRICT || has_token()) {");
                last.iter().for_each(|word| self.write(format!("literal({});", quoted(word))));
                self.write("end_line();\n}");
            }
        }
        self.write("}");
    }
}
