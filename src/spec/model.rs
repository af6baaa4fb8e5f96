//! A parsed spec. Names are resolved to slots, which are numbered in the order of reading.

use std::collections::BTreeMap;
use std::ops::Range;

use super::expr::Expr;
use super::interval::Interval;
use crate::text::push_integer;

/// The index of a [`Variable`], and of its current value.
pub(super) type Slot = usize;

/// The most elements of an array, or rows of a loop.
pub(super) const MAX_COUNT: i64 = 2_000_000_000;
/// The most nodes or edges of a graph, and elements of an array that must be held in memory.
pub(super) const MAX_HELD: i64 = 50_000_000;
pub(super) const MAX_SUMS: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Model {
    pub(super) text: String,
    pub(super) constants: BTreeMap<String, i128>,
    pub(super) overrides: BTreeMap<String, i64>,
    pub(super) variables: Vec<Variable>,
    pub(super) body: Block,
    pub(super) sums: Vec<Sum>,
    /// The first word of each line of every `one of`.
    pub(super) variants: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    /// The first slot of this name. Blocks side by side may reuse one.
    pub(super) namesake: Slot,
    pub(super) kind: Kind,
    /// The ends of the number that stands for it: see [`Kind`].
    pub(super) low: Expr,
    pub(super) high: Expr,
    /// What that number can be in any input. It may be wider than the truth.
    pub(super) widest: Interval,
    /// An array's length, and the name of its index.
    pub(super) length: Option<Expr>,
    pub(super) index: Option<Slot>,
    pub(super) order: Option<Order>,
    pub(super) distinct: bool,
    pub(super) prime: bool,
    /// Whether an expression indexes it, so that its elements must be kept.
    pub(super) kept: bool,
    /// The sums that grow each time it is read.
    pub(super) sums: Vec<usize>,
    pub(super) place: Place,
    /// The first slot that cannot see it.
    pub(super) scope_end: Slot,
    /// Its declaration, in the text.
    pub(super) source: Range<usize>,
}

/// Every value has a number: an integer itself, a real times ten to its decimals, the position of
/// a word in its list, the length of a string.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Integer,
    Real {
        decimals: u32,
    },
    Word(Vec<String>),
    Text(Class),
    /// A loop's index, or the count of cases that end at a terminator: not in the input.
    Counter,
}

/// How often a value is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    File,
    Case,
    Row,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Increasing,
    Nondecreasing,
    Decreasing,
    Nonincreasing,
}

/// The characters of a string.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Class {
    /// In rising order.
    pub(super) members: Vec<u8>,
    pub(super) holds: Box<[bool; 256]>,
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
    /// The lines, and where their first words start in [`Model::variants`].
    OneOf(Vec<Line>, usize),
    Loop(Loop),
}

#[derive(Debug, Default)]
pub(super) struct Line {
    pub(super) fields: Vec<Field>,
    /// Each stands at the first line after which it can be decided.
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
    /// Not written in the spec: it says that a case differs from the terminator.
    pub(super) implied: bool,
}

#[derive(Debug)]
pub(super) struct Loop {
    pub(super) kind: LoopKind,
    pub(super) count: Expr,
    pub(super) index: Option<Slot>,
    pub(super) body: Block,
    /// The slots declared within.
    pub(super) slots: Range<Slot>,
    pub(super) source: Range<usize>,
}

#[derive(Debug)]
pub(super) enum LoopKind {
    Repeat,
    Cases(Cases),
    Graph(Graph),
}

#[derive(Debug)]
pub(super) struct Cases {
    pub(super) count: Slot,
    pub(super) ending: Ending,
}

#[derive(Debug, PartialEq)]
pub(super) enum Ending {
    Counted,
    Terminator(Vec<String>),
    EndOfFile,
}

/// A loop whose rows are edges. A tree is a simple, connected graph of `nodes - 1` edges.
#[derive(Debug)]
pub(super) struct Graph {
    pub(super) nodes: Expr,
    pub(super) first_label: i64,
    pub(super) ends: [Slot; 2],
    pub(super) tree: bool,
    pub(super) simple: bool,
    pub(super) connected: bool,
    pub(super) directed: bool,
    pub(super) acyclic: bool,
}

#[derive(Debug)]
pub(super) struct Sum {
    pub(super) term: Expr,
    pub(super) limit: Expr,
    /// The term is added each time this is read.
    pub(super) trigger: Slot,
    pub(super) place: Place,
    pub(super) source: Range<usize>,
}

impl Model {
    pub(super) fn cases(&self) -> Option<&Cases> {
        self.body.statements.iter().find_map(|statement| match statement {
            Statement::Loop(Loop { kind: LoopKind::Cases(cases), .. }) => Some(cases),
            _ => None,
        })
    }

    /// The slots of the input's values that bear this name.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = Slot> {
        self.values().filter(move |(_, variable)| variable.name == name).map(|(slot, _)| slot)
    }

    /// The variables that stand in the input.
    pub(super) fn values(&self) -> impl Iterator<Item = (Slot, &Variable)> {
        self.variables.iter().enumerate().filter(|(_, variable)| variable.kind != Kind::Counter)
    }

    pub(super) fn quote(&self, source: &Range<usize>) -> &str {
        self.text[source.clone()].trim()
    }
}

impl Variable {
    /// An integer with no rule but its range, which the tight loops can take.
    pub(super) fn is_plain(&self) -> bool {
        self.kind == Kind::Integer
            && !(self.distinct || self.prime || self.kept)
            && self.order.is_none()
            && self.index.is_none()
            && self.sums.is_empty()
    }

    /// Whether no two elements are equal.
    pub(super) fn is_unique(&self) -> bool {
        self.distinct || matches!(self.order, Some(Order::Increasing | Order::Decreasing))
    }

    /// Appends the token that `number` stands for. A string's number is shown as it is.
    #[inline]
    pub(super) fn print(&self, number: i64, out: &mut Vec<u8>) {
        match &self.kind {
            Kind::Word(words) => out.extend_from_slice(words[number as usize].as_bytes()),
            Kind::Real { decimals } => {
                let (unit, size, width) = (10u64.pow(*decimals), number.unsigned_abs(), *decimals as usize);
                let sign = if number < 0 { "-" } else { "" };
                out.extend_from_slice(format!("{sign}{}.{:0width$}", size / unit, size % unit).as_bytes());
            }
            _ => push_integer(out, number),
        }
    }

    pub(super) fn show(&self, number: i64) -> String {
        let mut token = Vec::new();
        self.print(number, &mut token);
        String::from_utf8_lossy(&token).into_owned()
    }
}

impl Order {
    pub(super) const ALL: [Self; 4] =
        [Self::Increasing, Self::Nondecreasing, Self::Decreasing, Self::Nonincreasing];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Increasing => "increasing",
            Self::Nondecreasing => "nondecreasing",
            Self::Decreasing => "decreasing",
            Self::Nonincreasing => "nonincreasing",
        }
    }

    pub(super) fn allows(self, previous: i64, next: i64) -> bool {
        match self {
            Self::Increasing => previous < next,
            Self::Nondecreasing => previous <= next,
            Self::Decreasing => previous > next,
            Self::Nonincreasing => previous >= next,
        }
    }
}

impl Class {
    pub(super) fn has_space(&self) -> bool {
        self.holds[usize::from(b' ')]
    }
}

impl Line {
    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.fields.iter().filter_map(|field| match field {
            Field::Value(slot) => Some(*slot),
            Field::Literal(_) => None,
        })
    }
}

impl Loop {
    /// The only line of the body, if it holds nothing but plain integers whose ranges are the
    /// same in every row.
    pub(super) fn plain_line(&self, model: &Model) -> Option<&Line> {
        let [Statement::Line(line)] = &self.body.statements[..] else { return None };
        let steady = |end: &Expr| end.slots().iter().all(|slot| *slot < self.slots.start);
        let plain = |field: &Field| match field {
            Field::Literal(_) => false,
            Field::Value(slot) => {
                let variable = &model.variables[*slot];
                variable.is_plain()
                    && variable.length.is_none()
                    && steady(&variable.low)
                    && steady(&variable.high)
            }
        };
        (line.asserts.is_empty() && line.fields.iter().all(plain)).then_some(line)
    }
}

/// The number that a real with at most `decimals` decimals stands for, and how many it has.
pub(super) fn parse_real(token: &[u8], decimals: u32) -> Option<(i64, u32)> {
    let token = str::from_utf8(token).ok()?;
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if unsigned.ends_with('.')
        || whole.starts_with('-')
        || !fraction.bytes().all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    let written = u32::try_from(fraction.len()).ok()?;
    let padding = 10i128.pow(decimals.checked_sub(written)?);
    let size = i128::from(crate::text::parse_integer(whole.as_bytes())?) * 10i128.pow(decimals)
        + fraction.parse().unwrap_or(0) * padding;
    match (unsigned.len() < token.len(), size) {
        (true, 0) => None,
        (negative, _) => Some((i64::try_from(if negative { -size } else { size }).ok()?, written)),
    }
}
