//! A parsed spec. Each name is resolved to a slot, and slots are numbered in the order of reading.

pub(super) mod rule;

use std::collections::BTreeMap;
use std::ops::Range;

use rule::{Edges, Rule};

use super::expr::{Expr, Slot, Values};
use super::interval::Interval;
use crate::text::{parse_integer, push_integer};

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
}

#[derive(Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    /// The first slot with this name. Blocks that are not nested may use the same name.
    pub(super) first_slot: Slot,
    pub(super) kind: Kind,
    /// The bounds of the value's number: see [`Kind`].
    pub(super) low: Expr,
    pub(super) high: Expr,
    /// A range that contains the number in every input. It may be wider than necessary.
    pub(super) widest: Interval,
    /// The length of an array, and the name of its index.
    pub(super) length: Option<Expr>,
    pub(super) index: Option<Slot>,
    pub(super) rules: Vec<Box<dyn Rule>>,
    /// Whether its elements or characters must be stored, for example because an expression indexes it.
    pub(super) stored: bool,
    /// The sums that grow each time it is read.
    pub(super) sums: Vec<usize>,
    pub(super) level: Level,
    /// The first slot that is outside its scope.
    pub(super) scope_end: Slot,
    /// The position of its declaration in the text.
    pub(super) source: Range<usize>,
}

/// Every value is represented by a number: an integer by itself, a real by its digits without the
/// point, a word by its position in the list, and a string by its length.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Integer,
    /// It contains the number of decimals.
    Real(u32),
    Word(Vec<String>),
    Text(Class),
    /// A number that is not written in the input: an index, or the count of cases before a terminator.
    Counter,
}

/// How often a value is read: once in the file, once in each case, or once in each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
pub(super) enum Level {
    #[default]
    File,
    Case,
    Row,
}

/// The characters that a string may contain.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Class {
    /// In ascending order, so a space comes first.
    pub(super) members: Vec<u8>,
    pub(super) contains: Box<[bool; 256]>,
    pub(super) written: String,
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
}

#[derive(Debug)]
pub(super) enum Field {
    Literal(String),
    Value(Slot),
}

#[derive(Debug)]
pub(super) struct Assert {
    pub(super) condition: Expr,
    pub(super) source: Range<usize>,
    /// Whether the parser added it, to say that a case differs from the terminator.
    pub(super) implied: bool,
}

/// A block that is repeated. Each repetition is called a row.
#[derive(Debug)]
pub(super) struct Loop {
    pub(super) count: Expr,
    pub(super) index: Option<Slot>,
    pub(super) body: Block,
    /// It is set if the rows are the cases of the input.
    pub(super) cases: Option<Cases>,
    pub(super) rules: Vec<Box<dyn Rule>>,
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
    pub(super) limit: Expr,
    /// The term is added each time this variable is read.
    pub(super) trigger: Slot,
    pub(super) level: Level,
    pub(super) source: Range<usize>,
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

    pub(super) fn quote(&self, source: &Range<usize>) -> &str {
        self.text[source.clone()].trim()
    }
}

impl Variable {
    /// Whether it is an integer that needs nothing but a range check. Only these use the fast loops.
    pub(super) fn is_plain(&self) -> bool {
        self.rules.is_empty() && self.is_simple_integer()
    }

    /// Whether it is an integer that needs nothing but a range check and its rules.
    pub(super) fn is_simple_integer(&self) -> bool {
        self.kind == Kind::Integer && !self.stored && self.index.is_none() && self.sums.is_empty()
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text(_))
    }

    pub(super) fn has_constant_range(&self) -> bool {
        self.low.constant().and(self.high.constant()).is_some()
    }

    /// Whether a rule relates its elements to each other, so that they are generated together.
    pub(super) fn has_array_rule(&self) -> bool {
        self.rules.iter().any(|rule| !rule.is_per_value())
    }

    pub(super) fn max_length(&self) -> i64 {
        if self.stored || self.has_array_rule() { MAX_STORED } else { MAX_COUNT }
    }

    pub(super) fn forbids_repeats(&self) -> bool {
        self.rules.iter().any(|rule| rule.forbids_repeats())
    }

    /// A number of `range`, near `number`, that its rules allow.
    pub(super) fn nearest_allowed(&self, number: i64, range: (i64, i64)) -> Option<i64> {
        self.rules.iter().try_fold(number, |number, rule| rule.nearest_allowed(number, range))
    }

    /// Its bounds after `values` were read.
    #[inline(always)]
    pub(super) fn range(&self, values: &Values) -> Option<(i64, i64)> {
        Some((values.bound(&self.low)?, values.bound(&self.high)?))
    }

    /// Appends the token that `number` represents. For a string it appends the length.
    #[inline(always)]
    pub(super) fn print(&self, number: i64, out: &mut Vec<u8>) {
        match &self.kind {
            Kind::Word(words) => out.extend_from_slice(words[number as usize].as_bytes()),
            Kind::Real(decimals) => out.extend_from_slice(show_real(number, *decimals).as_bytes()),
            _ => push_integer(out, number),
        }
    }

    /// How a message names it, or its element at `position`.
    pub(super) fn label(&self, position: i64) -> String {
        if self.length.is_some() { format!("{}[{position}]", self.name) } else { self.name.clone() }
    }

    pub(super) fn show(&self, number: i64) -> String {
        let mut token = Vec::new();
        self.print(number, &mut token);
        String::from_utf8_lossy(&token).into_owned()
    }
}

impl Class {
    pub(super) fn has_space(&self) -> bool {
        self.contains[usize::from(b' ')]
    }
}

impl Line {
    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.fields.iter().filter_map(|field| if let Field::Value(slot) = field { Some(*slot) } else { None })
    }
}

impl Loop {
    /// The counter and the [terminator](Cases::terminator), if the input does not give the number of rows.
    pub(super) fn terminator(&self) -> Option<(Slot, &[String])> {
        self.cases.as_ref().and_then(|cases| Some((cases.count, cases.terminator.as_deref()?)))
    }

    pub(super) fn edges(&self) -> Option<&Edges> {
        self.rules.iter().find_map(|rule| rule.edges())
    }

    pub(super) fn only_line(&self) -> Option<&Line> {
        if let [Statement::Line(line)] = &self.body.statements[..] { Some(line) } else { None }
    }

    /// The only line of the body, if it contains only plain integers with the same ranges in every row.
    pub(super) fn plain_line(&self, model: &Model) -> Option<&Line> {
        let is_fixed = |bound: &Expr| bound.slots().iter().all(|slot| *slot < self.slots.start);
        let is_plain = |value: &&Variable| {
            value.is_plain() && value.length.is_none() && is_fixed(&value.low) && is_fixed(&value.high)
        };
        let line = self.only_line().filter(|line| line.asserts.is_empty())?;
        let plain = line.slots().map(|slot| &model.variables[slot]).filter(is_plain);
        (plain.count() == line.fields.len()).then_some(line)
    }
}

fn show_real(number: i64, decimals: u32) -> String {
    let (unit, size, width) = (10u64.pow(decimals), number.unsigned_abs(), decimals as usize);
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{}.{:0width$}", size / unit, size % unit)
}

/// Parses a real with at most `decimals` decimals. Returns its number, and how many decimals it has.
pub(super) fn parse_real(token: &[u8], decimals: u32) -> Option<(i64, u32)> {
    let token = str::from_utf8(token).ok()?;
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if unsigned.ends_with('.') || whole.starts_with('-') || !fraction.bytes().all(|b| b.is_ascii_digit()) {
        return None;
    }
    let written = u32::try_from(fraction.len()).ok()?;
    let padding = 10i128.pow(decimals.checked_sub(written)?);
    let whole = i128::from(parse_integer(whole.as_bytes())?);
    match (token.starts_with('-'), whole * 10i128.pow(decimals) + fraction.parse().unwrap_or(0) * padding) {
        (true, 0) => None,
        (negative, size) => Some((i64::try_from(if negative { -size } else { size }).ok()?, written)),
    }
}
