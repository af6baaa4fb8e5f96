//! The spec as a stand-alone C++14 validator, for judges that want one. It mirrors the strict walk
//! of `read`, on the helpers of validator.hpp.

use std::ops::Range;

use super::Spec;
use super::expr::{Binary, Expr, Unary};
use super::model::{Block, Ending, Field, Kind, Line, Loop, LoopKind, Model, Order, Slot, Statement};
use crate::text::cpp_string;

impl Spec {
    pub(crate) fn to_cpp(&self, valid_exit: i32, invalid_exit: i32) -> String {
        let mut writer = Writer { model: &self.model, code: String::new(), depth: 1 };
        writer.block(&self.model.body);
        let (slots, sums) = (self.model.variables.len().max(1), self.model.sums.len().max(1));
        format!(
            "const int VALID = {valid_exit}, INVALID = {invalid_exit};\n\n{}\nvoid spec::read_input() {{\n    \
             std::vector<Number> value({slots});\n    std::vector<std::vector<Number>> elements({slots});\n    \
             std::vector<Wide> total({sums});\n{}}}\n",
            include_str!("validator.hpp"),
            writer.code
        )
    }
}

struct Writer<'m> {
    model: &'m Model,
    code: String,
    depth: usize,
}

fn quoted(text: &str) -> String {
    cpp_string(text.as_bytes())
}

fn words(words: &[String]) -> String {
    format!("Words{{{}}}", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", "))
}

fn expression(expr: &Expr) -> String {
    let parts: Vec<String> = expr.operands().iter().map(expression).collect();
    let call = |name: &str| format!("{name}({})", parts.join(", "));
    let comparison = |sign: &str| format!("Wide({} {sign} 0)", call("compare"));
    match expr {
        Expr::Number(number) if number.unsigned_abs() <= i64::MAX as u128 => format!("Wide({number}LL)"),
        Expr::Number(number) => {
            format!("(Wide({}LL) * (Wide(1) << 63) + {}LL)", number >> 63, number & i128::from(i64::MAX))
        }
        Expr::Name(slot) => format!("Wide(value[{slot}])"),
        Expr::Element(slot, _) => format!("element(elements[{slot}], {})", parts[0]),
        Expr::Unary(Unary::Negate, _) => format!("(-{})", parts[0]),
        Expr::Unary(Unary::Not, _) => format!("Wide(!{})", parts[0]),
        Expr::Unary(Unary::Abs, _) => call("absolute"),
        Expr::Unary(Unary::Prime, _) => format!("Wide({})", call("prime")),
        Expr::Binary(operator, _) => match operator {
            Binary::Or => format!("Wide({})", parts.join(" || ")),
            Binary::And => format!("Wide({})", parts.join(" && ")),
            Binary::Equal => comparison("=="),
            Binary::Unequal => comparison("!="),
            Binary::Less => comparison("<"),
            Binary::AtMost => comparison("<="),
            Binary::Greater => comparison(">"),
            Binary::AtLeast => comparison(">="),
            Binary::Add => call("add"),
            Binary::Subtract => call("subtract"),
            Binary::Multiply => call("multiply"),
            Binary::Divide => call("divide"),
            Binary::Remainder => call("modulo"),
            Binary::Power => call("power"),
            Binary::Min => call("least"),
            Binary::Max => call("most"),
            Binary::Gcd => call("divisor"),
        },
        Expr::All(index, _) => format!(
            "[&] {{ for (Wide i = narrow({}), last = narrow({}); i <= last; i++) \
             if (value[{index}] = Number(i), !{}) return Wide(0); return Wide(1); }}()",
            parts[0], parts[1], parts[2]
        ),
    }
}

impl Writer<'_> {
    fn say(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.depth -= usize::from(line.starts_with('}'));
        self.code += &format!("{}{line}\n", "    ".repeat(self.depth));
        self.depth += usize::from(line.ends_with('{'));
    }

    fn rule(&self, source: &Range<usize>) -> String {
        quoted(self.model.quote(source).lines().next().unwrap_or_default())
    }

    fn block(&mut self, block: &Block) {
        block.sums.iter().for_each(|sum| self.say(format!("total[{sum}] = 0;")));
        for statement in &block.statements {
            match statement {
                Statement::Line(line) => self.line(line),
                Statement::OneOf(lines, first) => {
                    for (choice, line) in lines.iter().enumerate() {
                        let word = quoted(&self.model.variants[first + choice]);
                        self.say(format!(
                            "{}if (sees({word}, at)) {{",
                            if choice == 0 { "" } else { "} else " }
                        ));
                        self.line(line);
                    }
                    self.say("} else refuse(\"a known kind of line\");");
                }
                Statement::Loop(rows) => self.rows(rows),
            }
        }
    }

    fn line(&mut self, line: &Line) {
        for field in &line.fields {
            match field {
                Field::Literal(word) => self.say(format!("literal({});", quoted(word))),
                Field::Value(slot) => self.variable(*slot),
            }
        }
        for assert in &line.asserts {
            self.say(format!("need({} != 0, {});", expression(&assert.condition), self.rule(&assert.source)));
        }
        self.say("end_line();");
    }

    fn variable(&mut self, slot: Slot) {
        let variable = &self.model.variables[slot];
        let (rule, range) = (
            self.rule(&variable.source),
            format!("{}, {}", expression(&variable.low), expression(&variable.high)),
        );
        if let Some(length) = &variable.length {
            self.say(format!("elements[{slot}].clear();"));
            self.say(format!(
                "for (Number i = 1, length = count({}); i <= length; i++) {{",
                expression(length)
            ));
            variable.index.inspect(|index| self.say(format!("value[{index}] = i;")));
        }
        let read = match &variable.kind {
            Kind::Word(list) => format!("word({}, {rule})", words(list)),
            Kind::Text(class) => format!(
                "string({}, {range}, elements[{slot}], {rule})",
                quoted(&String::from_utf8_lossy(&class.members))
            ),
            Kind::Real { decimals } => format!("number({decimals}, {range}, {rule})"),
            Kind::Integer | Kind::Counter => format!("number(0, {range}, {rule})"),
        };
        self.say(format!("value[{slot}] = {read};"));
        if variable.prime {
            self.say(format!("need(prime(value[{slot}]), {rule});"));
        }
        if let Some(order) = variable.order {
            let sign = match order {
                Order::Increasing => "<",
                Order::Nondecreasing => "<=",
                Order::Decreasing => ">",
                Order::Nonincreasing => ">=",
            };
            self.say(format!("need(i == 1 || elements[{slot}].back() {sign} value[{slot}], {rule});"));
        }
        if variable.length.is_some() && !matches!(variable.kind, Kind::Text(_)) {
            self.say(format!("elements[{slot}].push_back(value[{slot}]);"));
        }
        for &number in &variable.sums {
            let sum = &self.model.sums[number];
            self.say(format!(
                "need((total[{number}] += {}) <= {}, {});",
                expression(&sum.term),
                expression(&sum.limit),
                self.rule(&sum.source)
            ));
        }
        if variable.length.is_some() {
            self.say("}");
        }
        if variable.distinct {
            self.say(format!("distinct(elements[{slot}], {rule});"));
        }
    }

    fn rows(&mut self, rows: &Loop) {
        let (rule, ending) = (
            self.rule(&rows.source),
            if let LoopKind::Cases(cases) = &rows.kind { Some(cases) } else { None },
        );
        let open_ended = ending.filter(|cases| cases.ending != Ending::Counted);
        self.say("{");
        self.say("Number row = 0;");
        if let LoopKind::Graph(graph) = &rows.kind {
            let flags = [graph.simple, graph.connected, graph.directed, graph.acyclic]
                .map(|flag| flag.to_string())
                .join(", ");
            self.say(format!("Graph graph{{count({}), {flags}, {rule}, {{}} }};", expression(&graph.nodes)));
        }
        self.say(match open_ended.map(|cases| &cases.ending) {
            Some(Ending::Terminator(last)) => {
                format!("while (!sees_line({}) && !sees_line({{}})) {{", words(last))
            }
            Some(_) => "while (!sees_line({})) {".to_owned(),
            None => format!("for (const Number rows = count({}); row < rows;) {{", expression(&rows.count)),
        });
        self.say(rows.index.map_or("++row;".to_owned(), |index| format!("value[{index}] = ++row;")));
        self.block(&rows.body);
        if let LoopKind::Graph(graph) = &rows.kind {
            let [from, to] = graph.ends.map(|slot| format!("value[{slot}] - {}", graph.first_label));
            self.say(format!("graph.edges.emplace_back({from}, {to});"));
        }
        self.say("}");
        if matches!(rows.kind, LoopKind::Graph(_)) {
            self.say("graph.finish();");
        }
        if let Some(cases) = open_ended {
            let count = &self.model.variables[cases.count];
            self.say(format!(
                "need({} <= row && row <= {}, {rule});",
                expression(&count.low),
                expression(&count.high)
            ));
            if let Ending::Terminator(last) = &cases.ending {
                last.iter().for_each(|word| self.say(format!("literal({});", quoted(word))));
                self.say("end_line();");
            }
        }
        self.say("}");
    }
}
