//! A parsed spec. Each name is resolved to a slot, and slots are numbered in the order of reading.

mod class;
pub(super) mod output;
pub(super) mod rule;
mod variable;

use std::collections::BTreeMap;
use std::ops::Range;

pub(super) use class::Class;
use output::{OutputTraits, Step};
use rule::{Edges, Key, Rule};
pub(super) use variable::{Decimals, Kind, Level, LongInteger, Variable, parse_real};

use super::expr::{Expr, Slot, Values};
use super::interval::{Interval, Known};

/// The maximum number of elements in an array, or of rows in a loop.
pub(super) const MAX_COUNT: i64 = 2_000_000_000;
/// The same maximum for an array or a loop that must be stored in memory.
pub(super) const MAX_STORED: i64 = 50_000_000;
pub(super) const MAX_SUMS: usize = 8;

/// An index into [`Model::loops`].
pub(crate) type LoopId = usize;

#[derive(Debug, Default)]
pub(super) struct Model {
    pub(super) text: String,
    pub(super) constants: BTreeMap<String, i128>,
    pub(super) overrides: BTreeMap<String, i64>,
    pub(super) variables: Vec<Variable>,
    pub(super) body: Block,
    /// All loops, in the order in which they end.
    pub(super) loops: Vec<Loop>,
    pub(super) sums: Vec<Sum>,
    /// The first word of each line of every `one of`.
    pub(super) variants: Vec<String>,
    /// Whether it uses syntax that the first version of the sampler does not have.
    pub(super) is_extended: bool,
    /// The parts of the text that probably do not mean what their author thinks, with their offsets.
    pub(super) warnings: Vec<(usize, String)>,
    /// The names in scope at the end of a case, and the columns that can be indexed there.
    pub(super) case_scope: (Vec<Slot>, Vec<Slot>),
    /// It is set if this is an output spec. Its first variables are then those of the input.
    pub(super) output: Option<OutputTraits>,
}

#[derive(Debug, Default)]
pub(super) struct Block {
    pub(super) statements: Vec<Statement>,
    /// The sums that start again from 0 here.
    pub(super) sums: Vec<usize>,
}

#[derive(Debug)]
pub(super) enum Statement {
    Line(Line),
    /// The lines, and the position of their first words in [`Model::variants`].
    OneOf(Vec<Line>, usize),
    Loop(LoopId),
}

#[derive(Debug, Default)]
pub(super) struct Line {
    pub(super) fields: Vec<Field>,
    /// Each assert belongs to the first line after which it can be evaluated.
    pub(super) asserts: Vec<Assert>,
    /// In an output spec: the statements after this line, in the order of the text.
    pub(super) steps: Vec<Step>,
}

#[derive(Debug)]
pub(super) enum Field {
    Literal(String),
    /// A literal that the next part follows with no space between them.
    Prefix(String),
    Value(Slot),
}

#[derive(Debug)]
pub(super) struct Assert {
    pub(super) condition: Expr,
    pub(super) source: Range<usize>,
    /// Whether the parser added it, to say that a case differs from the terminator.
    pub(super) implied: bool,
}

/// A block that is repeated. Each repetition is called a row. An `if` is a loop with one row or none.
#[derive(Debug)]
pub(super) struct Loop {
    pub(super) count: Expr,
    pub(super) index: Option<Slot>,
    pub(super) body: Block,
    /// It is set if the rows are the cases of the input.
    pub(super) cases: Option<Cases>,
    pub(super) rules: Vec<Box<dyn Rule>>,
    pub(super) is_optional: bool,
    /// If the rows of an output go on until the end of the file: the variable that counts them.
    pub(super) counter: Option<Slot>,
    /// The asserts on its columns, which are evaluated after the last row.
    pub(super) asserts: Vec<Assert>,
    /// The slots that are declared inside the loop.
    pub(super) slots: Range<Slot>,
    pub(super) source: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Cases {
    pub(super) count: Slot,
    /// `None` if the input gives the count. Otherwise the words of the line that ends the cases, or
    /// no words if the end of the file ends them.
    pub(super) terminator: Option<Vec<String>>,
}

#[derive(Debug)]
pub(super) struct Sum {
    pub(super) term: Expr,
    /// The bounds of the total. It has at least one of them.
    pub(super) least: Option<Expr>,
    pub(super) limit: Option<Expr>,
    /// Whether a term may be negative. The limit can then be checked only after the last term.
    pub(super) may_fall: bool,
    /// If the term counts a character in the string `trigger`: that character.
    pub(super) counted: Option<u8>,
    /// The term is added each time this variable is read.
    pub(super) trigger: Slot,
    pub(super) level: Level,
    pub(super) source: Range<usize>,
    /// The statement that gives `least`. The two bounds may have separate statements.
    pub(super) least_source: Range<usize>,
}

/// One step of [`Model::visit`].
pub(super) enum Part<'m> {
    /// The start and the end of the block that a sum belongs to. It contains an index into [`Model::sums`].
    BeginSum(usize),
    EndSum(usize),
    BeginLoop(&'m Loop),
    EndLoop(&'m Loop),
    Line(&'m Line),
    /// The lines of a `one of`, and their first words.
    OneOf(&'m [Line], &'m [String]),
}

impl Model {
    /// Visits each part of `block` once, in the order of the text.
    pub(super) fn visit<'m>(&'m self, block: &'m Block, visit: &mut dyn FnMut(Part<'m>)) {
        block.sums.iter().for_each(|&sum| visit(Part::BeginSum(sum)));
        for statement in &block.statements {
            match statement {
                Statement::Line(line) => visit(Part::Line(line)),
                Statement::OneOf(lines, first) => visit(Part::OneOf(lines, &self.variants[*first..])),
                Statement::Loop(id) => {
                    visit(Part::BeginLoop(&self.loops[*id]));
                    self.visit(&self.loops[*id].body, visit);
                    visit(Part::EndLoop(&self.loops[*id]));
                }
            }
        }
        block.sums.iter().for_each(|&sum| visit(Part::EndSum(sum)));
    }

    /// The slot of the number of cases. No input follows the cases, so they are the last loop.
    pub(super) fn case_count(&self) -> Option<Slot> {
        Some(self.loops.last()?.cases.as_ref()?.count)
    }

    /// The innermost loop that declares this slot.
    pub(super) fn loop_of(&self, slot: Slot) -> Option<&Loop> {
        self.loops.iter().find(|rows| rows.slots.contains(&slot))
    }

    /// The slots of the input's values that have this name.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = Slot> {
        self.values().filter(move |(_, variable)| variable.name == name).map(|(slot, _)| slot)
    }

    /// The variables that are written in the input.
    pub(super) fn values(&self) -> impl Iterator<Item = (Slot, &Variable)> {
        self.variables.iter().enumerate().filter(|(_, variable)| variable.kind != Kind::Counter)
    }

    /// Whether the length of any array, string or loop, or any number of nodes, depends on this variable.
    pub(super) fn is_count(&self, slot: Slot) -> bool {
        let values = self
            .variables
            .iter()
            .flat_map(|value| [value.length.as_ref(), value.is_text().then_some(&value.high)]);
        let loops =
            self.loops.iter().flat_map(|rows| [Some(&rows.count), rows.edges().map(|edges| &edges.nodes)]);
        values.chain(loops).flatten().any(|count| count.slots().contains(&slot))
    }

    /// A range that contains the expression's value in every input.
    pub(super) fn widest(&self, expr: &Expr) -> Interval {
        let (name, stored) =
            (|slot: Slot| self.variables[slot].widest, |stored: &Expr, _: Known| self.widest_stored(stored));
        Known { name: &name, stored: &stored, is_exact: false }.range(expr)
    }

    /// The same for an element, a character or a long integer.
    pub(super) fn widest_stored(&self, stored: &Expr) -> Interval {
        match (stored, stored.indexed().map(|slot| &self.variables[slot])) {
            (Expr::Long(slot), _) if let Some(long) = &self.variables[*slot].long => long.widest,
            (_, Some(variable)) if variable.is_text() => Interval::new(b' ', b'~'),
            (_, variable) => variable.map_or(Interval::ANY, |variable| variable.widest),
        }
    }

    /// All asserts, in the order in which they are evaluated.
    pub(super) fn asserts(&self) -> Vec<&Assert> {
        let mut asserts = Vec::new();
        self.visit(&self.body, &mut |part| match part {
            Part::Line(line) => asserts.extend(&line.asserts),
            Part::OneOf(lines, _) => asserts.extend(lines.iter().flat_map(|line| &line.asserts)),
            Part::EndLoop(rows) => asserts.extend(&rows.asserts),
            _ => {}
        });
        asserts
    }

    /// Whether a word of the spec matches these bytes.
    #[inline(always)]
    pub(super) fn is_word(&self, word: &str, found: &[u8]) -> bool {
        let ignores_case = self.output.as_ref().is_some_and(|output| output.ignores_case);
        if ignores_case {
            word.as_bytes().eq_ignore_ascii_case(found)
        } else {
            word.as_bytes().iter().eq(found)
        }
    }

    pub(super) fn quote(&self, source: &Range<usize>) -> &str {
        self.text[source.clone()].trim()
    }
}

impl Sum {
    /// Whether it only has an upper limit, which no first part of the terms exceeds either.
    pub(super) fn is_budget(&self) -> bool {
        self.least.is_none() && !self.may_fall && self.counted.is_none()
    }
}

impl Line {
    /// Whether it only holds steps, so that it stands for no line of the file.
    pub(super) fn is_only_steps(&self) -> bool {
        self.fields.is_empty() && !self.steps.is_empty()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.fields.iter().filter_map(|field| if let Field::Value(slot) = field { Some(*slot) } else { None })
    }
}

impl Loop {
    /// The counter and the [terminator](Cases::terminator), if the input does not give the number of rows.
    pub(super) fn terminator(&self) -> Option<(Slot, &[String])> {
        self.cases.as_ref().and_then(|cases| Some((cases.count, cases.terminator.as_deref()?)))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.rules.iter().filter_map(|rule| rule.key())
    }

    pub(super) fn edges(&self) -> Option<&Edges> {
        self.rules.iter().find_map(|rule| rule.edges())
    }

    /// Forgets the stored rows of its columns. Call it before the first row.
    pub(super) fn clear_columns(&self, model: &Model, values: &mut Values) {
        for slot in self.slots.clone().filter(|&slot| model.variables[slot].keeps_rows) {
            values.clear_elements(slot);
            values.rows[slot].clear();
        }
    }

    pub(super) fn only_line(&self) -> Option<&Line> {
        if let [Statement::Line(line)] = &self.body.statements[..] { Some(line) } else { None }
    }

    /// The only value of the body, if it is a string or an array of integers with the same length and
    /// range in all rows.
    pub(super) fn grid_row(&self, model: &Model) -> Option<Slot> {
        let [Field::Value(slot)] = self.only_line()?.fields[..] else { return None };
        let row = &model.variables[slot];
        let has_fixed_length = match (&row.length, &row.kind) {
            (Some(length), Kind::Integer) => length.slots().iter().all(|&used| used < self.slots.start),
            (None, Kind::Text(class)) => row.low == row.high && !class.has_space(),
            _ => false,
        };
        let is_free =
            row.rules.is_empty() && row.row_count.is_some() && row.has_fixed_range(self.slots.start);
        (has_fixed_length && is_free).then_some(slot)
    }

    /// The only line of the body, if it contains only plain integers with the same ranges in every row.
    pub(super) fn plain_line(&self, model: &Model) -> Option<&Line> {
        self.line_of(model, Variable::is_plain)
    }

    /// The only line of the body, if it contains only single values of this kind with the same ranges in every row.
    pub(super) fn line_of(&self, model: &Model, is_wanted: fn(&Variable) -> bool) -> Option<&Line> {
        let is_plain = |value: &&Variable| {
            is_wanted(value) && value.length.is_none() && value.has_fixed_range(self.slots.start)
        };
        let line = self.only_line().filter(|line| line.asserts.is_empty() && line.steps.is_empty())?;
        let plain = line.slots().map(|slot| &model.variables[slot]).filter(is_plain);
        (plain.count() == line.fields.len()).then_some(line)
    }
}
