//! Translates a spec into a stand-alone C++14 validator, for judges that need one. The validator
//! does the same as the strict mode of `read`, and uses the functions in validator.hpp.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Spec;
use super::expr::{Binary, Expr, Fold, Slot, Unary};
use super::model::rule::{CppCheck, Rule};
use super::model::{Assert, Field, Kind, Line, Loop, Model, Part};
use crate::text::cpp_string;

impl Spec {
    pub(crate) fn to_cpp(&self, valid_exit: i32, invalid_exit: i32) -> String {
        let mut writer =
            Writer { model: &self.model, definitions: BTreeSet::new(), code: String::new(), depth: 1 };
        self.model.visit(&self.model.body, &mut |part| writer.part(part));
        let (slots, sums) = (self.model.variables.len().max(1), self.model.sums.len().max(1));
        format!(
            "const int VALID = {valid_exit}, INVALID = {invalid_exit};\n\n{}\nnamespace spec {{\n{}}}\n\n\
             void spec::read_input() {{\n    std::vector<Number> value({slots});\n    \
             std::vector<std::vector<Number>> elements({slots});\n    \
             std::vector<std::vector<std::vector<Number>>> columns({slots});\n    std::vector<Wide> total({sums});\n{}}}\n",
            include_str!("validator.hpp"),
            String::from_iter(writer.definitions),
            writer.code
        )
    }
}

struct Writer<'m> {
    model: &'m Model,
    /// The definitions that the rules need.
    definitions: BTreeSet<&'static str>,
    code: String,
    depth: usize,
}

fn quoted(text: impl AsRef<[u8]>) -> String {
    cpp_string(text.as_ref())
}

fn words(words: &[String]) -> String {
    format!("Words{{{}}}", words.iter().map(quoted).collect::<Vec<_>>().join(", "))
}

pub(super) fn expression(expr: &Expr) -> String {
    let parts: Vec<String> = expr.operands().iter().map(expression).collect();
    let call = |name: &str| format!("{name}({})", parts.join(", "));
    match expr {
        Expr::Number(number) if number.unsigned_abs() <= i64::MAX as u128 => format!("Wide({number}LL)"),
        Expr::Number(number) => {
            format!("(Wide({}LL) * (Wide(1) << 63) + {}LL)", number >> 63, number & i128::from(i64::MAX))
        }
        Expr::Name(slot) => format!("Wide(value[{slot}])"),
        Expr::Element(slot, _) => format!("element(elements[{slot}], {})", parts[0]),
        Expr::Cell(slot, _) => format!("cell(columns[{slot}], {}, {})", parts[0], parts[1]),
        Expr::Long(slot) => format!("long_value(elements[{slot}])"),
        Expr::Unary(Unary::Sqrt, _) => call("square_root"),
        Expr::Unary(Unary::Negate, _) => format!("(-{})", parts[0]),
        Expr::Unary(Unary::Not, _) => format!("Wide(!{})", parts[0]),
        Expr::Unary(Unary::Abs, _) => call("absolute"),
        Expr::Unary(Unary::Prime, _) => format!("Wide({})", call("prime")),
        Expr::Binary(operator, _) => match operator.spelling() {
            (Binary::Or | Binary::And, .., sign) => format!("Wide({} {sign} {})", parts[0], parts[1]),
            (.., sign) if operator.is_condition() => format!("Wide({} {sign} 0)", call("compare")),
            (.., function) => call(function),
        },
        Expr::Over(fold, index, _) => {
            let (step, end) = match fold {
                Fold::All => ("if (!term) return Wide(0);", "result = 1;"),
                Fold::Any => ("if (term) return Wide(1);", ""),
                Fold::Sum => ("result = add(result, term);", ""),
                Fold::Count => ("result += term != 0;", ""),
                Fold::Min => {
                    ("result = i == first ? term : minimum(result, term);", "computable(first <= last);")
                }
                Fold::Max => {
                    ("result = i == first ? term : maximum(result, term);", "computable(first <= last);")
                }
            };
            format!(
                "[&] {{ const Wide first = narrow({}), last = narrow({}); Wide result = 0; for (Wide i = first; i <= last; i++) \
                 {{ value[{index}] = Number(i); const Wide term = {}; {step} }} {end} return result; }}()",
                parts[0], parts[1], parts[2]
            )
        }
    }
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
                    self.require(format!("total[{number}] {sign} {}", expression(bound)), source);
                }
            }
            Part::BeginLoop(rows) => self.begin_loop(rows),
            Part::EndLoop(rows) => self.end_loop(rows),
            Part::Line(line) => self.line(line),
            Part::OneOf(lines, words) => {
                for (choice, (line, word)) in lines.iter().zip(words).enumerate() {
                    let before = if choice == 0 { "" } else { "} else " };
                    self.write(format!("{before}if (sees({}, at)) {{", quoted(word)));
                    self.line(line);
                }
                self.write("} else reject(\"a known kind of line\");");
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
        self.write("end_line();");
    }

    fn asserts(&mut self, asserts: &[Assert]) {
        for assert in asserts {
            self.require(format!("{} != 0", expression(&assert.condition)), &assert.source);
        }
    }

    fn variable(&mut self, slot: Slot) {
        let variable = &self.model.variables[slot];
        self.write(format!("{{\nconst char *const rule = {};", self.quote(&variable.source)));
        self.rules(&variable.rules, |check| check.before);
        if let Some(length) = variable.length.as_ref().map(expression) {
            self.write(format!("elements[{slot}].clear();"));
            self.write(format!("for (Number i = 1, length = count({length}); i <= length; i++) {{"));
            variable.index.inspect(|index| self.write(format!("value[{index}] = i;")));
        }
        let range = format!("{}, {}", expression(&variable.low), expression(&variable.high));
        let glued = variable.is_glued;
        let read = match &variable.kind {
            Kind::Word(list) => format!("word({}, {glued}, rule)", words(list)),
            Kind::Text(class) => {
                format!(
                    "string({}, {}, {range}, {glued}, elements[{slot}], rule)",
                    quoted(&class.members),
                    class.is_signed
                )
            }
            Kind::Real(decimals) => {
                format!("number({}, {}, {range}, {glued}, rule)", decimals.least, decimals.most)
            }
            _ if variable.width > 0 => format!("padded({}, {range}, {glued}, rule)", variable.width),
            Kind::Integer | Kind::Counter => format!("number(0, 0, {range}, {glued}, rule)"),
        };
        self.write(format!("value[{slot}] = {read};"));
        self.rules(&variable.rules, |check| check.each);
        if (variable.length.is_some() || variable.keeps_rows) && !variable.is_text() {
            self.write(format!("elements[{slot}].push_back(value[{slot}]);"));
        }
        for &number in &variable.sums {
            let sum = &self.model.sums[number];
            self.write(format!("add_term(total[{number}], {});", expression(&sum.term)));
            for limit in sum.limit.iter().filter(|_| !sum.may_fall) {
                self.require(format!("total[{number}] <= {}", expression(limit)), &sum.source);
            }
        }
        self.write(if variable.length.is_some() { "}" } else { "" });
        self.rules(&variable.rules, |check| check.after);
        if variable.keeps_rows && variable.is_sequence() {
            self.write(format!("columns[{slot}].push_back(elements[{slot}]);"));
        }
        self.write(if glued { "line_start = true;" } else { "" });
        self.write("}");
    }

    fn begin_loop(&mut self, rows: &Loop) {
        self.write("{\nNumber row = 0;");
        if !rows.rules.is_empty() {
            self.write(format!("const char *const rule = {};", self.quote(&rows.source)));
        }
        self.rules(&rows.rules, |check| check.before);
        for slot in rows.slots.clone().filter(|&slot| self.model.variables[slot].keeps_rows) {
            self.write(format!("elements[{slot}].clear(), columns[{slot}].clear();"));
        }
        self.write(match rows.terminator() {
            Some((_, [])) => "while (!sees_line({})) {".to_owned(),
            Some((_, last)) => format!("while (!sees_line({}) && !sees_line({{}})) {{", words(last)),
            None => format!("for (const Number rows = count({}); row < rows;) {{", expression(&rows.count)),
        });
        self.write(rows.index.map_or("++row;".to_owned(), |index| format!("value[{index}] = ++row;")));
    }

    fn end_loop(&mut self, rows: &Loop) {
        self.rules(&rows.rules, |check| check.each);
        self.write("}");
        self.rules(&rows.rules, |check| check.after);
        self.asserts(&rows.asserts);
        if let Some((counter, last)) = rows.terminator() {
            let counter = &self.model.variables[counter];
            let (low, high) = (expression(&counter.low), expression(&counter.high));
            self.require(format!("{low} <= row && row <= {high}"), &rows.source);
            last.iter().for_each(|word| self.write(format!("literal({});", quoted(word))));
            self.write(if last.is_empty() { "" } else { "end_line();" });
        }
        self.write("}");
    }
}
