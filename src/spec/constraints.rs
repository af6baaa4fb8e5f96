//! Writes the limits of a spec as the list of constraints in a problem statement.

use super::Spec;
use super::expr::{Binary, Expr, narrow};
use super::interval::{Interval, Known};
use super::model::rule::{Rule, Sentence};
use super::model::{Assert, Class, Decimals, Kind, Level, Line, Loop, Model, Part, Sum, Variable};
use super::notation::{code, tex, tex_name};
use crate::text::counted;

impl Spec {
    /// A Markdown list with `$math$`, in Chinese for "zh" and in English otherwise.
    pub(crate) fn constraints(&self, language: &str) -> String {
        let (conditions, items) = Default::default();
        let mut list = List { model: &self.model, chinese: language.starts_with("zh"), conditions, items };
        self.model.visit(&self.model.body, &mut |part| list.part(part));
        list.items.iter().map(|item| format!("- {item}\n")).collect()
    }
}

struct List<'m> {
    model: &'m Model,
    chinese: bool,
    /// The conditions of the open `if` blocks.
    conditions: Vec<&'m Expr>,
    items: Vec<String>,
}

impl<'m> List<'m> {
    fn either<T>(&self, english: T, chinese: T) -> T {
        if self.chinese { chinese } else { english }
    }

    /// Adds items, unless they are in a block that this version of the spec never has.
    fn add(&mut self, items: Vec<String>) {
        let open = Vec::from_iter(
            self.conditions
                .iter()
                .filter(|it| it.constant().is_none())
                .map(|it| format!("${}$", tex(self.model, it))),
        );
        let prefix =
            self.either(format!("If {}: ", open.join(" and ")), format!("若 {}：", open.join(" 且 ")));
        if !self.conditions.contains(&&Expr::Number(0)) {
            self.items.extend(
                items.into_iter().map(|item| if open.is_empty() { item } else { format!("{prefix}{item}") }),
            );
        }
    }

    fn sentences<'r>(&self, rules: impl IntoIterator<Item = &'r Box<dyn Rule>>) -> Vec<String> {
        let sentences = rules.into_iter().flat_map(|rule| rule.describe(self.model));
        sentences.map(|Sentence(english, chinese)| self.either(english, chinese)).collect()
    }

    fn part(&mut self, part: Part<'m>) {
        let items = match part {
            Part::BeginSum(_) => return,
            Part::EndSum(sum) => vec![self.sum(&self.model.sums[sum])],
            Part::BeginLoop(rows) if rows.is_optional => return self.conditions.push(&rows.count),
            Part::EndLoop(rows) if rows.is_optional => {
                return self.conditions.truncate(self.conditions.len() - 1);
            }
            Part::BeginLoop(rows) => Vec::from_iter(self.case_count(rows)),
            Part::EndLoop(rows) => [self.sentences(&rows.rules), self.asserts(rows.asserts.iter())].concat(),
            Part::Line(line) => self.line(line),
            Part::OneOf(lines, words) => self.one_of(lines, words),
        };
        self.add(items);
    }

    fn case_count(&self, rows: &Loop) -> Option<String> {
        let count = &self.model.variables[rows.terminator()?.0];
        let (low, high) = (tex(self.model, &count.low), tex(self.model, &count.high));
        Some(match low == high {
            true => self.either(format!("The number of cases is ${low}$"), format!("共有 ${low}$ 组数据")),
            false => self.either(
                format!("There are ${low}$ to ${high}$ cases"),
                format!("共有 ${low}$ 至 ${high}$ 组数据"),
            ),
        })
    }

    /// An item is listed once. It names its kinds of line only if its values mean something else in others.
    fn one_of(&self, lines: &[Line], words: &[String]) -> Vec<String> {
        let own = Vec::from_iter(lines.iter().map(|line| self.line(line)));
        let names = |line: &Line| Vec::from_iter(line.slots().map(|slot| &self.model.variables[slot].name));
        let mut items = Vec::new();
        for item in own.iter().flatten() {
            let (with, without): (Vec<usize>, Vec<usize>) =
                (0..lines.len()).partition(|&line| own[line].contains(item));
            let mentions = |name: &&String| {
                item.split(|it: char| !it.is_alphanumeric())
                    .any(|word| name.split('_').any(|part| part == word))
            };
            let is_ambiguous = without.iter().any(|&line| names(&lines[line]).iter().any(mentions));
            let types = Vec::from_iter(with.iter().map(|&line| code(&words[line])));
            let plural = if types.len() > 1 { "s" } else { "" };
            let prefix = self.either(
                format!("For type{plural} {}: ", types.join(", ")),
                format!("类型 {}：", types.join("、")),
            );
            let item = if is_ambiguous { prefix + item } else { item.clone() };
            items.extend((!items.contains(&item)).then_some(item));
        }
        items
    }

    fn line(&self, line: &Line) -> Vec<String> {
        let (slots, mut items, mut shown) = (Vec::from_iter(line.slots()), Vec::new(), Vec::new());
        let variable = |slot: usize| &self.model.variables[slot];
        let mut rest = &slots[..];
        while let Some(&first) = rest.first() {
            let (mut chain, mut length) = (self.name(variable(first)), 1);
            while let Some((sign, assert)) =
                rest.get(length).and_then(|&next| self.link(line, rest[length - 1], next))
            {
                chain += &format!(" {sign} {}", self.name(variable(rest[length])));
                shown.extend(assert.map(std::ptr::from_ref));
                length += 1;
            }
            if length > 1 {
                let ends =
                    [&variable(first).low, &variable(rest[length - 1]).high].map(|end| tex(self.model, end));
                items.push(format!("${} \\le {chain} \\le {}$", ends[0], ends[1]));
            } else {
                length = rest
                    .iter()
                    .take_while(|&&slot| variable(slot).source.end == variable(first).source.end)
                    .count();
                items.extend(self.group(&Vec::from_iter(rest[..length].iter().map(|&slot| variable(slot)))));
            }
            rest = &rest[length..];
        }
        items.extend(
            self.asserts(line.asserts.iter().filter(|&assert| !shown.contains(&std::ptr::from_ref(assert)))),
        );
        items
    }

    /// The sign between two integers that can be shown as `1 <= l <= r <= n`, and the assert that says so.
    fn link<'l>(
        &self,
        line: &'l Line,
        first: usize,
        second: usize,
    ) -> Option<(&'static str, Option<&'l Assert>)> {
        let [left, right] = [first, second].map(|slot| &self.model.variables[slot]);
        [left, right]
            .iter()
            .all(|it| it.is_bare_integer() && it.length.is_none() && it.rules.is_empty())
            .then_some(())?;
        let asserted = |operator| {
            line.asserts
                .iter()
                .find(|assert| assert.condition == Expr::Name(first).join(operator, Expr::Name(second)))
        };
        let is_same = left.low == right.low && left.high == right.high;
        match (right.low.split_offset(), asserted(Binary::AtMost), asserted(Binary::Less)) {
            ((Some(&Expr::Name(slot)), 0), ..) if slot == first && left.high == right.high => {
                Some(("\\le", None))
            }
            ((Some(&Expr::Name(slot)), 1), ..) if slot == first => {
                let (top, end) = (left.high.split_offset(), right.high.split_offset());
                (top.0 == end.0 && top.1 + 1 >= end.1).then_some(("<", None))
            }
            (_, assert @ Some(_), _) if is_same => Some(("\\le", assert)),
            (.., assert @ Some(_)) if is_same => Some(("<", assert)),
            _ => None,
        }
    }

    /// An assert that a constant makes true says nothing.
    fn asserts<'a>(&self, asserts: impl Iterator<Item = &'a Assert>) -> Vec<String> {
        let is_settled = |condition: &Expr| {
            let unknown = Known { name: &|_| Interval::ANY, stored: &|_, _| Interval::ANY, is_exact: false };
            !unknown.range(condition).may_be_false()
        };
        let shown = asserts.filter(|assert| !assert.implied && !is_settled(&assert.condition));
        shown.map(|assert| format!("${}$", tex(self.model, &assert.condition))).collect()
    }

    fn name(&self, variable: &Variable) -> String {
        let index =
            variable.index.map_or("i".to_owned(), |index| tex_name(&self.model.variables[index].name));
        tex_name(&variable.name)
            + &variable.length.as_ref().map_or(String::new(), |_| format!("_{{{index}}}"))
    }

    /// `low <= what <= high`, for the values of `variable`.
    fn within(&self, variable: &Variable, what: &str, bounds: [&Expr; 2]) -> String {
        let [low, high] = bounds.map(|end| match (&variable.kind, end) {
            (&Kind::Real(decimals), Expr::Number(number)) => {
                let mut shortest = Vec::new();
                decimals.print(narrow(*number), 0, &mut shortest);
                let whole = str::from_utf8(&shortest).ok().and_then(|text| text.parse().ok());
                whole.map_or(String::from_utf8_lossy(&shortest).into_owned(), |whole| {
                    tex(self.model, &Expr::Number(whole))
                })
            }
            (Kind::Real(_), Expr::Binary(Binary::Multiply, unscaled)) => tex(self.model, &unscaled[0]),
            _ => tex(self.model, end),
        });
        if low == high { format!("${what} = {low}$") } else { format!("${low} \\le {what} \\le {high}$") }
    }

    /// Describes variables that were declared together.
    fn group(&self, group: &[&Variable]) -> Vec<String> {
        let (first, each) = (group[0], Vec::from_iter(group.iter().map(|variable| self.name(variable))));
        let (names, own) = (each.join(", "), [&first.low, &first.high]);
        let parts =
            Vec::from_iter(first.ranges().iter().map(|part| self.within(first, &names, part.each_ref())));
        let range = if parts.is_empty() {
            self.within(first, &names, own)
        } else {
            parts.join(self.either(" or ", " 或 "))
        };
        let mut item = match (&first.kind, &first.long) {
            (Kind::Word(words), _) => {
                let words =
                    words.iter().map(|word| code(word)).collect::<Vec<_>>().join(self.either(", ", "、"));
                self.either(format!("${names}$: one of {words}"), format!("${names}$ 为 {words} 之一"))
            }
            _ if let Some(bounds) = first.long_bounds() => self.within(first, &names, bounds.each_ref()),
            (Kind::Text(class), Some(_)) => self.digits(first, class, &names, group.len()),
            (Kind::Text(class), _) => {
                let lengths = self.within(
                    first,
                    &Vec::from_iter(each.iter().map(|name| format!("|{name}|"))).join(", "),
                    own,
                );
                let (characters, verb) =
                    (self.characters(class), if group.len() == 1 { "consists" } else { "consist" });
                let english = format!("{lengths}, and ${names}$ {verb} of {characters}");
                let is_implied = first.rules.iter().any(|rule| rule.is_per_value());
                if is_implied {
                    lengths
                } else {
                    self.either(english, format!("{lengths}，${names}$ 仅由 {characters} 组成"))
                }
            }
            (&Kind::Real(Decimals { least, most }), _) => {
                let (english, chinese) = match least {
                    _ if least == most => ("exactly ".to_owned(), "恰有 ".to_owned()),
                    0 => ("at most ".to_owned(), "至多有 ".to_owned()),
                    _ => (format!("{least} to "), format!("有 {least} 至 ")),
                };
                self.either(
                    format!("{range}, with {english}{}", counted(most, "decimal")),
                    format!("{range}，{chinese}{most} 位小数"),
                )
            }
            _ if first.width > 0 => {
                let english =
                    format!("{range}, written with {} and leading zeros", counted(first.width, "digit"));
                self.either(english, format!("{range}，用前导零补足 {} 位", first.width))
            }
            _ => range,
        };
        item.extend(self.sentences(first.rules.iter().filter(|rule| rule.is_per_value())));
        let array_rules =
            group.iter().flat_map(|variable| &variable.rules).filter(|rule| !rule.is_per_value());
        [vec![item], self.sentences(array_rules)].concat()
    }

    fn digits(&self, variable: &Variable, class: &Class, names: &str, count: usize) -> String {
        let (low, high) = (tex(self.model, &variable.low), tex(self.model, &variable.high));
        let (english, chinese) = match variable.low.constant() {
            _ if low == high => (format!("exactly ${high}$"), format!("恰有 ${high}$")),
            Some(1) => (format!("at most ${high}$"), format!("至多 ${high}$")),
            _ => (format!("${low}$ to ${high}$"), format!("${low}$ 至 ${high}$")),
        };
        let kind = match (class.is_signed, count) {
            (true, 1) => "is an integer",
            (false, 1) => "is a non-negative integer",
            (true, _) => "are integers",
            (false, _) => "are non-negative integers",
        };
        let english = format!("${names}$ {kind} with {english} digits and no leading zeros");
        self.either(
            english,
            format!(
                "${names}$ 是{chinese} 位的{}整数，没有前导零",
                if class.is_signed { "" } else { "非负" }
            ),
        )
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

    fn sum(&self, sum: &Sum) -> String {
        let (english_scope, chinese_scope) = match sum.level {
            Level::File if self.model.case_count().is_some() => (" over all cases", "所有数据中 "),
            Level::Case => (" in each case", "每组数据中 "),
            _ => ("", ""),
        };
        let [least, limit] =
            [&sum.least, &sum.limit].map(|bound| bound.as_ref().map(|bound| tex(self.model, bound)));
        let (english, chinese) = match (least, limit) {
            (Some(least), Some(limit)) if least == limit => {
                (format!("exactly ${limit}$"), format!("恰为 ${limit}$"))
            }
            (Some(least), Some(limit)) => {
                (format!("from ${least}$ to ${limit}$"), format!("在 ${least}$ 至 ${limit}$ 之间"))
            }
            (Some(least), None) => (format!("at least ${least}$"), format!("至少为 ${least}$")),
            (_, limit) => limit.map_or(Default::default(), |limit| {
                (format!("at most ${limit}$"), format!("不超过 ${limit}$"))
            }),
        };
        let (term, name) = (tex(self.model, &sum.term), tex_name(&self.model.variables[sum.trigger].name));
        let (english_subject, chinese_subject) =
            match (sum.counted.map(|character| code(&char::from(character).to_string())), &sum.term) {
                (Some(character), _) if self.model.variables[sum.trigger].row_count.is_some() => {
                    (format!("The number of {character} in all rows"), format!("所有行中 {character} 的个数"))
                }
                (Some(character), _) => (
                    format!("The number of {character} in ${name}$"),
                    format!("${name}$ 中 {character} 的个数"),
                ),
                (_, Expr::Binary(operator, _)) if operator.is_condition() => {
                    (format!("The number of times that ${term}$"), format!("满足 ${term}$ 的次数"))
                }
                _ => (format!("The sum of ${term}$"), format!("${term}$ 之和")),
            };
        self.either(
            format!("{english_subject}{english_scope} is {english}"),
            format!("{chinese_scope}{chinese_subject}{chinese}"),
        )
    }
}
