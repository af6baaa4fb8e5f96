//! `tree n { … }` and `graph n m … { … }`: the rows of a loop are the edges of a graph.

mod check;
mod generate;

use crate::error::Result;
use crate::spec::cpp::expression;
use crate::spec::expr::{Expr, Slot, Values};
use crate::spec::model::rule::{Check, Checked, Columns, CppCheck, Edges, RowsRequest, Rule, Sentence};
use crate::spec::model::{Field, Line, Loop, Model};
use crate::spec::notation::tex;
use crate::spec::parse::{Parser, RuleSyntax};
use crate::spec::presets::Presets;
use crate::spec::shapes::{Choices, graphs::GraphKind};

pub(super) const SYNTAX: &[RuleSyntax] = &[RuleSyntax::Statement(&["tree", "graph"], parse)];

const PROPERTIES: [&str; 8] =
    ["simple", "connected", "directed", "acyclic", "strongly", "bipartite", "forest", "path"];

/// A tree is a simple, connected graph with `nodes - 1` edges.
#[derive(Debug)]
struct Graph {
    edges: Edges,
    count: Expr,
    kind: GraphKind,
    /// The labels of the two nodes that a path must join.
    path: Option<[Expr; 2]>,
    /// The first integer after the two nodes.
    weight: Option<Slot>,
    asserted: generate::Asserted,
}

fn parse(parser: &mut Parser, keyword: &str, start: usize) -> Result<Option<Loop>> {
    let (tree, nodes) = (keyword == "tree", parser.count()?);
    let count = if tree { nodes.clone().plus(-1) } else { parser.count()? };
    let (mut kind, path) = match tree {
        true => (GraphKind { tree, simple: true, connected: true, ..GraphKind::default() }, None),
        false => properties(parser, start)?,
    };
    let mut rows = parser.rows(start, count.clone())?;
    let found = rows.only_line().and_then(|line| Some((line, find_edges(&parser.model, line, nodes, kind)?)));
    let Some((line, edges)) = found else {
        let help = "for n nodes write `{ u v: 1..n }` or `{ u v: 0..n-1 }`; add `assert u < v` to order them";
        let error = parser.cursor.error_at(start, "an edge must be one line that starts with two nodes");
        return Err(error.help(help));
    };
    let weight = line.slots().nth(2).filter(|&slot| {
        let weight = &parser.model.variables[slot];
        weight.is_bare_integer()
            && weight.length.is_none()
            && weight.rules.is_empty()
            && weight.has_fixed_range(rows.slots.start)
    });
    kind.weighted = weight.is_some();
    let asserted = generate::Asserted::by(line, edges.ends);
    rows.rules.push(Box::new(Graph { edges, count, kind, path, weight, asserted }));
    Ok(Some(rows))
}

fn properties(parser: &mut Parser, start: usize) -> Result<(GraphKind, Option<[Expr; 2]>)> {
    let (mut found, mut path) = ([false; PROPERTIES.len()], None);
    while let word = parser.cursor.word()
        && !(word.is_empty() || word == "as")
    {
        let unknown = || parser.cursor.expected("a property or `{`").suggest(word, PROPERTIES);
        found[PROPERTIES.iter().position(|&known| known == word).ok_or_else(unknown)?] = true;
        match parser.cursor.name()? {
            "strongly" => parser.cursor.expect("connected")?,
            "path" if path.is_some() => {
                return Err(parser.cursor.error_at(start, "a graph may require only one path"));
            }
            "path" => path = Some([parser.arithmetic()?, parser.arithmetic()?]),
            _ => {}
        }
    }
    let [simple, connected, directed, acyclic, strong, bipartite, forest, has_path] = found;
    if (acyclic || strong) && !directed {
        let (word, other) =
            if acyclic { ("acyclic", "`tree` or `forest`") } else { ("strongly connected", "`connected`") };
        let error = parser.cursor.error_at(start, format!("only a directed graph can be `{word}`"));
        return Err(error.help(format!("add `directed`, or use {other}")));
    }
    parser.require(!strong || !(acyclic || forest), start, "a strongly connected graph has cycles")?;
    parser.model.is_extended |= strong || bipartite || forest || has_path;
    Ok((
        GraphKind { simple, connected, directed, acyclic, strong, bipartite, forest, ..GraphKind::default() },
        path,
    ))
}

/// Succeeds if the line starts with two integers whose range is exactly the labels of the nodes.
fn find_edges(model: &Model, line: &Line, nodes: Expr, kind: GraphKind) -> Option<Edges> {
    let [Field::Value(from), Field::Value(to), ..] = line.fields[..] else { return None };
    let first_label = i64::try_from(model.variables[from].low.constant()?).ok()?;
    let (base, offset) = nodes.split_offset();
    let is_node = |slot: Slot| {
        let end = &model.variables[slot];
        end.is_bare_integer()
            && end.rules.is_empty()
            && end.length.is_none()
            && end.low.constant() == Some(first_label.into())
            && end.high.split_offset() == (base, offset.saturating_add(i128::from(first_label) - 1))
    };
    (is_node(from) && is_node(to)).then_some(Edges {
        nodes,
        first_label,
        ends: [from, to],
        is_tree: kind.tree,
        is_directed: kind.directed,
    })
}

impl Graph {
    /// The two nodes of the required path, counted from 0.
    fn path_ends(&self, values: &Values, nodes: i64) -> Option<[usize; 2]> {
        let node = |label: &Expr| {
            values.bound(label)?.checked_sub(self.edges.first_label).filter(|node| (0..nodes).contains(node))
        };
        self.path.as_ref().and_then(|[from, to]| Some([node(from)? as usize, node(to)? as usize]))
    }
}

impl Rule for Graph {
    fn check<'a>(&'a self, _: &'a Model, values: &Values, length: i64) -> Checked<Box<dyn Check + 'a>> {
        Ok(Box::new(check::GraphCheck::new(self, values, length)?))
    }

    fn cpp(&self, model: &Model) -> CppCheck {
        let GraphKind { simple, connected, directed, acyclic, strong, bipartite, forest, .. } = self.kind;
        let (nodes, first) = (expression(model, &self.edges.nodes), self.edges.first_label);
        let [from, to] = self.edges.ends.map(|slot| format!("value[{slot}] - {first}"));
        let path = self.path.iter().map(|ends| ends.each_ref().map(|end| expression(model, end)));
        let path: String = path
            .map(|[from, to]| format!("\nrequire(state.has_path({from} - {first}, {to} - {first}), rule);"))
            .collect();
        CppCheck {
            definitions: include_str!("graph.hpp"),
            before: format!(
                "Graph state{{count({nodes}), {simple}, {connected}, {directed}, {acyclic}, {strong}, {bipartite}, {forest}, rule, {{}} }};"
            ),
            each: format!("state.edges.emplace_back({from}, {to});"),
            after: format!("state.finish();{path}"),
        }
    }

    fn describe(&self, model: &Model) -> Vec<Sentence> {
        let GraphKind { tree, simple, connected, directed, acyclic, strong, bipartite, forest, .. } =
            self.kind;
        let facts = [
            (tree, "The edges form a tree", "所给的边构成一棵树"),
            (forest, "The edges form a forest", "所给的边构成一个森林"),
            (!tree && simple, "The graph has no loops and no repeated edges", "图中没有自环和重边"),
            (!tree && connected && !directed, "The graph is connected", "图是连通的"),
            (connected && directed, "The graph is connected if directions are ignored", "图是弱连通的"),
            (strong, "Every node can be reached from every other node", "图是强连通的"),
            (acyclic, "The graph has no directed cycle", "图中没有有向环"),
            (bipartite, "The graph is bipartite", "图是二分图"),
        ];
        let facts = facts.iter().filter(|fact| fact.0).map(|fact| Sentence(fact.1.into(), fact.2.into()));
        let path =
            self.path.iter().map(|ends| ends.each_ref().map(|end| tex(model, end))).map(|[from, to]| {
                Sentence(
                    format!("There is a path from node ${from}$ to node ${to}$"),
                    format!("存在从点 ${from}$ 到点 ${to}$ 的路径"),
                )
            });
        facts.chain(path).collect()
    }

    fn generate_rows(&self, request: RowsRequest) -> Option<Columns> {
        self.generate(request)
    }

    fn generated_slots(&self) -> &[Slot] {
        &self.edges.ends
    }

    fn conditions(&self, _: &Model, presets: &Presets) -> Vec<Expr> {
        self.size_conditions(presets)
    }

    fn shapes(&self, key: &str) -> Choices {
        self.generated_kind().choices(key)
    }

    fn edges(&self) -> Option<&Edges> {
        Some(&self.edges)
    }
}
