//! A spec's limits as the list that a statement shows.

use super::Spec;
use super::expr::{Binary, Expr, narrow};
use super::model::{
    Block, Class, Ending, Graph, Kind, Line, LoopKind, Model, Order, Place, Statement, Sum, Variable,
};
use super::notation::{tex, tex_name};

impl Spec {
    /// A Markdown list with `$math$`, in Chinese for "zh" and in English otherwise.
    pub(crate) fn constraints(&self, language: &str) -> String {
        let mut list = List {
            model: &self.model,
            chinese: language.starts_with("zh"),
            prefix: String::new(),
            text: String::new(),
        };
        list.block(&self.model.body);
        list.text
    }
}

struct List<'m> {
    model: &'m Model,
    chinese: bool,
    /// What opens each item: the variant that it belongs to.
    prefix: String,
    text: String,
}

/// Any text as a Markdown code span.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|character| character != '`').map(str::len).max().unwrap_or(0) + 1);
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

impl List<'_> {
    fn either<T>(&self, english: T, chinese: T) -> T {
        if self.chinese { chinese } else { english }
    }

    fn item(&mut self, english: String, chinese: String) {
        self.text += &format!("- {}{}\n", self.prefix, self.either(english, chinese));
    }

    fn formula(&mut self, formula: &str) {
        self.item(format!("${formula}$"), format!("${formula}$"));
    }

    fn block(&mut self, block: &Block) {
        for statement in &block.statements {
            match statement {
                Statement::Line(line) => self.line(line),
                Statement::OneOf(lines, first) => {
                    for (line, word) in lines.iter().zip(&self.model.variants[*first..]) {
                        self.prefix = self
                            .either(format!("For type {}: ", code(word)), format!("类型 {}：", code(word)));
                        self.line(line);
                    }
                    self.prefix.clear();
                }
                Statement::Loop(rows) => {
                    if let LoopKind::Cases(cases) = &rows.kind
                        && cases.ending != Ending::Counted
                    {
                        let count = &self.model.variables[cases.count];
                        let (low, high) = (tex(self.model, &count.low), tex(self.model, &count.high));
                        match low == high {
                            true => self.item(
                                format!("The number of cases is ${low}$"),
                                format!("共有 ${low}$ 组数据"),
                            ),
                            false => self.item(
                                format!("There are ${low}$ to ${high}$ cases"),
                                format!("共有 ${low}$ 至 ${high}$ 组数据"),
                            ),
                        }
                    }
                    self.block(&rows.body);
                    if let LoopKind::Graph(graph) = &rows.kind {
                        self.graph(graph);
                    }
                }
            }
        }
        block.sums.iter().for_each(|&sum| self.sum(&self.model.sums[sum]));
    }

    fn line(&mut self, line: &Line) {
        let variables: Vec<&Variable> = line.slots().map(|slot| &self.model.variables[slot]).collect();
        for group in variables.chunk_by(|a, b| a.source.end == b.source.end) {
            self.group(group);
        }
        for assert in line.asserts.iter().filter(|assert| !assert.implied) {
            self.formula(&tex(self.model, &assert.condition));
        }
    }

    /// Variables that were declared together.
    fn group(&mut self, group: &[&Variable]) {
        let first = group[0];
        let index = first.index.map_or("i".to_owned(), |index| tex_name(&self.model.variables[index].name));
        let name = |variable: &&Variable| match variable.length {
            Some(_) => format!("{}_{{{index}}}", tex_name(&variable.name)),
            None => tex_name(&variable.name),
        };
        let names = group.iter().map(name).collect::<Vec<_>>().join(", ");
        let [low, high] = [&first.low, &first.high].map(|end| match (&first.kind, end) {
            (Kind::Real { .. }, Expr::Number(number)) => {
                first.show(narrow(*number)).trim_end_matches('0').trim_end_matches('.').to_owned()
            }
            (Kind::Real { .. }, Expr::Binary(Binary::Multiply, unscaled)) => tex(self.model, &unscaled[0]),
            _ => tex(self.model, end),
        });
        let within = |what: &str| {
            if low == high { format!("{what} = {low}") } else { format!("{low} \\le {what} \\le {high}") }
        };
        let range = within(&names);
        match &first.kind {
            Kind::Word(words) => {
                let words: Vec<String> = words.iter().map(|word| code(word)).collect();
                self.item(
                    format!("${names}$: one of {}", words.join(", ")),
                    format!("${names}$ 为 {} 之一", words.join("、")),
                );
            }
            Kind::Text(class) => {
                let lengths = within(
                    &group
                        .iter()
                        .map(|variable| format!("|{}|", name(variable)))
                        .collect::<Vec<_>>()
                        .join(", "),
                );
                let (characters, verb) =
                    (self.characters(class), if group.len() == 1 { "consists" } else { "consist" });
                self.item(
                    format!("${lengths}$, and ${names}$ {verb} of {characters}"),
                    format!("${lengths}$，${names}$ 仅由 {characters} 组成"),
                );
            }
            Kind::Real { decimals } => {
                let english =
                    format!("${range}$, with exactly {}", crate::text::counted(*decimals, "decimal"));
                self.item(english, format!("${range}$，恰有 {decimals} 位小数"));
            }
            _ if first.prime => self.item(format!("${range}$, prime"), format!("${range}$，且为质数")),
            _ => self.formula(&range),
        }
        for variable in group {
            let array = tex_name(&variable.name);
            let order = variable.order.map(|order| match order {
                Order::Increasing => ("strictly increasing", "严格递增"),
                Order::Nondecreasing => ("non-decreasing", "单调不减"),
                Order::Decreasing => ("strictly decreasing", "严格递减"),
                Order::Nonincreasing => ("non-increasing", "单调不增"),
            });
            if let Some((english, chinese)) = order {
                self.item(format!("${array}$ is {english}"), format!("${array}$ {chinese}"));
            }
            if variable.distinct {
                self.item(
                    format!("The elements of ${array}$ are distinct"),
                    format!("${array}$ 的元素互不相同"),
                );
            }
        }
    }

    fn characters(&self, class: &Class) -> String {
        let show = |byte: u8| {
            if byte == b' ' {
                self.either("spaces", "空格").to_owned()
            } else {
                code(&char::from(byte).to_string())
            }
        };
        let runs = class.members.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
            [first @ b'!'..=b'~', _, .., last] => vec![format!("{}–{}", show(*first), show(*last))],
            [b' ', first, _, .., last] => vec![show(b' '), format!("{}–{}", show(*first), show(*last))],
            _ => run.iter().map(|&byte| show(byte)).collect(),
        });
        runs.collect::<Vec<_>>().join(self.either(", ", "、"))
    }

    fn graph(&mut self, graph: &Graph) {
        let facts = [
            (graph.tree, "The edges form a tree", "所给的边构成一棵树"),
            (
                !graph.tree && graph.simple,
                "The graph has no loops and no repeated edges",
                "图中没有自环和重边",
            ),
            (!graph.tree && graph.connected && !graph.directed, "The graph is connected", "图是连通的"),
            (
                graph.connected && graph.directed,
                "The graph is connected if directions are ignored",
                "图是弱连通的",
            ),
            (graph.acyclic, "The graph has no directed cycle", "图中没有有向环"),
        ];
        for (_, english, chinese) in facts.into_iter().filter(|fact| fact.0) {
            self.item(english.to_owned(), chinese.to_owned());
        }
    }

    fn sum(&mut self, sum: &Sum) {
        let (term, limit) = (tex(self.model, &sum.term), tex(self.model, &sum.limit));
        let (english, chinese) = match sum.place {
            Place::File if self.model.cases().is_some() => (" over all cases", "所有数据中 "),
            Place::Case => (" in each case", "每组数据中 "),
            _ => ("", ""),
        };
        self.item(
            format!("The sum of ${term}${english} is at most ${limit}$"),
            format!("{chinese}${term}$ 之和不超过 ${limit}$"),
        );
    }
}
