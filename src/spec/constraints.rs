//! Writes the limits of a spec as the list of constraints in a problem statement.

use super::Spec;
use super::expr::{Binary, Expr, narrow};
use super::model::rule::{Rule, Sentence};
use super::model::{Class, Kind, Level, Line, Model, Part, Sum, Variable};
use super::notation::{tex, tex_name};
use crate::text::counted;

impl Spec {
    /// A Markdown list with `$math$`, in Chinese for "zh" and in English otherwise.
    pub(crate) fn constraints(&self, language: &str) -> String {
        let (prefix, text) = Default::default();
        let mut list = List { model: &self.model, chinese: language.starts_with("zh"), prefix, text };
        self.model.visit(&self.model.body, &mut |part| list.part(part));
        list.text
    }
}

struct List<'m> {
    model: &'m Model,
    chinese: bool,
    /// The text before each item, which names the line of a `one of` that the item belongs to.
    prefix: String,
    text: String,
}

/// Formats any text as a Markdown code span.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|character| character != '`').map(str::len).max().unwrap_or(0) + 1);
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

impl List<'_> {
    fn either<T>(&self, english: T, chinese: T) -> T {
        if self.chinese { chinese } else { english }
    }

    fn item(&mut self, text: String) {
        self.text += &format!("- {}{text}\n", self.prefix);
    }

    fn rules<'r>(&mut self, rules: impl IntoIterator<Item = &'r Box<dyn Rule>>) {
        let sentences = rules.into_iter().flat_map(|rule| rule.describe(self.model));
        sentences.for_each(|Sentence(english, chinese)| self.item(self.either(english, chinese)));
    }

    fn part(&mut self, part: Part) {
        match part {
            Part::BeginSum(_) => {}
            Part::EndSum(sum) => self.sum(&self.model.sums[sum]),
            Part::BeginLoop(rows) => {
                let Some((counter, _)) = rows.terminator() else { return };
                let count = &self.model.variables[counter];
                let (low, high) = (tex(self.model, &count.low), tex(self.model, &count.high));
                let exactly = (format!("The number of cases is ${low}$"), format!("共有 ${low}$ 组数据"));
                let range = (
                    format!("There are ${low}$ to ${high}$ cases"),
                    format!("共有 ${low}$ 至 ${high}$ 组数据"),
                );
                let (english, chinese) = if low == high { exactly } else { range };
                self.item(self.either(english, chinese));
            }
            Part::EndLoop(rows) => self.rules(&rows.rules),
            Part::Line(line) => self.line(line),
            Part::OneOf(lines, words) => {
                for (line, word) in lines.iter().zip(words.iter().map(|word| code(word))) {
                    self.prefix = self.either(format!("For type {word}: "), format!("类型 {word}："));
                    self.line(line);
                }
                self.prefix.clear();
            }
        }
    }

    fn line(&mut self, line: &Line) {
        let variables: Vec<&Variable> = line.slots().map(|slot| &self.model.variables[slot]).collect();
        variables.chunk_by(|a, b| a.source.end == b.source.end).for_each(|group| self.group(group));
        for assert in line.asserts.iter().filter(|assert| !assert.implied) {
            self.item(format!("${}$", tex(self.model, &assert.condition)));
        }
    }

    /// Describes variables that were declared together.
    fn group(&mut self, group: &[&Variable]) {
        let first = group[0];
        let index = first.index.map_or("i".to_owned(), |index| tex_name(&self.model.variables[index].name));
        let name = |variable: &&Variable| match variable.length {
            Some(_) => format!("{}_{{{index}}}", tex_name(&variable.name)),
            None => tex_name(&variable.name),
        };
        let names = group.iter().map(name).collect::<Vec<_>>().join(", ");
        let [low, high] = [&first.low, &first.high].map(|end| match (&first.kind, end) {
            (Kind::Real(_), Expr::Number(number)) => {
                first.show(narrow(*number)).trim_end_matches('0').trim_end_matches('.').to_owned()
            }
            (Kind::Real(_), Expr::Binary(Binary::Multiply, unscaled)) => tex(self.model, &unscaled[0]),
            _ => tex(self.model, end),
        });
        let within = |what: &str| {
            if low == high { format!("{what} = {low}") } else { format!("{low} \\le {what} \\le {high}") }
        };
        let range = within(&names);
        let mut item = match &first.kind {
            Kind::Word(words) => {
                let words =
                    words.iter().map(|word| code(word)).collect::<Vec<_>>().join(self.either(", ", "、"));
                self.either(format!("${names}$: one of {words}"), format!("${names}$ 为 {words} 之一"))
            }
            Kind::Text(class) => {
                let lengths: Vec<String> =
                    group.iter().map(|variable| format!("|{}|", name(variable))).collect();
                let (lengths, characters) = (within(&lengths.join(", ")), self.characters(class));
                let verb = if group.len() == 1 { "consists" } else { "consist" };
                let english = format!("${lengths}$, and ${names}$ {verb} of {characters}");
                self.either(english, format!("${lengths}$，${names}$ 仅由 {characters} 组成"))
            }
            Kind::Real(decimals) => {
                let english = format!("${range}$, with exactly {}", counted(*decimals, "decimal"));
                self.either(english, format!("${range}$，恰有 {decimals} 位小数"))
            }
            _ => format!("${range}$"),
        };
        let per_value = first.rules.iter().filter(|rule| rule.is_per_value());
        item.extend(
            per_value.flat_map(|rule| rule.describe(self.model)).map(|text| self.either(text.0, text.1)),
        );
        self.item(item);
        self.rules(group.iter().flat_map(|variable| &variable.rules).filter(|rule| !rule.is_per_value()));
    }

    fn characters(&self, class: &Class) -> String {
        let show = |byte: u8| match byte {
            b' ' => self.either("spaces", "空格").to_owned(),
            _ => code(&char::from(byte).to_string()),
        };
        let runs = class.members.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
            [first @ b'!'..=b'~', _, .., last] => vec![format!("{}–{}", show(*first), show(*last))],
            [b' ', first, _, .., last] => vec![show(b' '), format!("{}–{}", show(*first), show(*last))],
            _ => run.iter().map(|&byte| show(byte)).collect(),
        });
        runs.collect::<Vec<_>>().join(self.either(", ", "、"))
    }

    fn sum(&mut self, sum: &Sum) {
        let (term, limit) = (tex(self.model, &sum.term), tex(self.model, &sum.limit));
        let (english, chinese) = match sum.level {
            Level::File if self.model.case_count().is_some() => (" over all cases", "所有数据中 "),
            Level::Case => (" in each case", "每组数据中 "),
            _ => ("", ""),
        };
        let english = format!("The sum of ${term}${english} is at most ${limit}$");
        self.item(self.either(english, format!("{chinese}${term}$ 之和不超过 ${limit}$")));
    }
}
