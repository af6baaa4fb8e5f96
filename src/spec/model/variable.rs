//! A named value of the input: its kind, its range, and how it is written.

use std::ops::Range;

use super::class::Class;
use super::rule::{Key, Rule};
use super::{MAX_COUNT, MAX_STORED};
use crate::spec::expr::{Expr, Slot, Values, real};
use crate::spec::interval::Interval;
use crate::text::{parse_integer, push_integer};

#[derive(Debug)]
pub(in crate::spec) struct Variable {
    pub(in crate::spec) name: String,
    /// The first slot with this name. Blocks that are not nested may use the same name.
    pub(in crate::spec) first_slot: Slot,
    pub(in crate::spec) kind: Kind,
    /// The bounds of the value's number: see [`Kind`].
    pub(in crate::spec) low: Expr,
    pub(in crate::spec) high: Expr,
    /// A range that contains the number in every input. It may be wider than necessary.
    pub(in crate::spec) widest: Interval,
    /// The length of an array, and the name of its index.
    pub(in crate::spec) length: Option<Expr>,
    pub(in crate::spec) index: Option<Slot>,
    pub(in crate::spec) rules: Vec<Box<dyn Rule>>,
    /// Whether its elements or characters must be stored, for example because an expression indexes it.
    pub(in crate::spec) stored: bool,
    /// If each row of a loop contains it exactly once, it is a column. This is then the number of rows.
    pub(in crate::spec) row_count: Option<Expr>,
    /// Whether its earlier rows must be stored.
    pub(in crate::spec) keeps_rows: bool,
    /// Whether it is an array of strings that are all stored, like the rows of a column.
    pub(in crate::spec) keeps_items: bool,
    /// If it is an array of an output that goes on until the end of its line: the variable that counts it.
    pub(in crate::spec) counter: Option<Slot>,
    /// Whether the author of an output can influence its value.
    pub(in crate::spec) is_chosen: bool,
    /// Whether `let` defines it.
    pub(in crate::spec) is_defined: bool,
    /// The number of digits of an integer that is written with leading zeros, or 0.
    pub(in crate::spec) width: usize,
    /// Whether the next part of its line follows with no space between them.
    pub(in crate::spec) is_glued: bool,
    /// It is set for an integer that may exceed 64 bits. Such an integer is stored as a string.
    pub(in crate::spec) long: Option<LongInteger>,
    /// The sums that grow each time it is read.
    pub(in crate::spec) sums: Vec<usize>,
    pub(in crate::spec) level: Level,
    /// The first slot that is outside its scope.
    pub(in crate::spec) scope_end: Slot,
    /// The position of its declaration in the text.
    pub(in crate::spec) source: Range<usize>,
}

#[derive(Clone, Debug)]
pub(in crate::spec) struct LongInteger {
    /// The bounds of its value, unless only its number of digits is limited.
    pub(in crate::spec) bounds: Option<[Expr; 2]>,
    pub(in crate::spec) widest: Interval,
}

/// Every value is represented by a number: an integer by itself, a real by its digits without the
/// point, a word by its position in the list, and a string by its length.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::spec) enum Kind {
    Integer,
    Real(Decimals),
    /// A real in an output, which may be written in any way. Its number is its [code](real).
    Float,
    Word(Vec<String>),
    Text(Class),
    /// A number that is not written in the input: an index, or the count of cases before a terminator.
    Counter,
}

/// How many decimals a real may have. Its number always has the most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::spec) struct Decimals {
    pub(in crate::spec) least: u32,
    pub(in crate::spec) most: u32,
}

/// How often a value is read: once in the file, once in each case, or once in each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
pub(in crate::spec) enum Level {
    #[default]
    File,
    Case,
    Row,
}

impl Variable {
    /// Whether it is an integer that needs nothing but a range check.
    pub(in crate::spec) fn is_plain(&self) -> bool {
        self.rules.is_empty() && self.is_simple_integer()
    }

    /// Whether it is an integer that needs nothing but a range check and its rules.
    pub(in crate::spec) fn is_simple_integer(&self) -> bool {
        self.is_listed_integer() && !self.stored
    }

    /// The same, but it may have to be stored. Only these use the fast loops of the reader.
    pub(in crate::spec) fn is_listed_integer(&self) -> bool {
        self.is_bare_integer() && self.index.is_none() && self.sums.is_empty() && self.counter.is_none()
    }

    /// Whether it is an integer that is a whole token, without leading zeros.
    #[inline(always)]
    pub(in crate::spec) fn is_bare_integer(&self) -> bool {
        matches!(self.kind, Kind::Integer) && self.width == 0 && !self.is_glued
    }

    /// Whether it is an array or a string.
    pub(in crate::spec) fn is_sequence(&self) -> bool {
        self.length.is_some() || self.is_text()
    }

    /// Whether a case has it only once, and it is not an array or a string.
    pub(in crate::spec) fn is_single(&self) -> bool {
        !self.is_sequence() && self.level != Level::Row && self.kind != Kind::Counter
    }

    pub(in crate::spec) fn class(&self) -> Option<&Class> {
        if let Kind::Text(class) = &self.kind { Some(class) } else { None }
    }

    /// The bounds of its value, if it is a long integer that has them.
    pub(in crate::spec) fn long_bounds(&self) -> Option<&[Expr; 2]> {
        self.long.as_ref()?.bounds.as_ref()
    }

    /// Whether its range is the same for all its elements, and in all rows of a loop that starts at `first_slot`.
    pub(in crate::spec) fn has_fixed_range(&self, first_slot: Slot) -> bool {
        [&self.low, &self.high].iter().all(|bound| bound.slots().iter().all(|&slot| slot < first_slot))
    }

    /// The parts of a union of ranges, or nothing.
    pub(in crate::spec) fn ranges(&self) -> &[[Expr; 2]] {
        self.rules.iter().map(|rule| rule.ranges()).find(|ranges| !ranges.is_empty()).unwrap_or_default()
    }

    pub(in crate::spec) fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text(_))
    }

    pub(in crate::spec) fn has_constant_range(&self) -> bool {
        self.low.constant().and(self.high.constant()).is_some()
    }

    /// Whether a rule relates its elements to each other, so that they are generated together.
    pub(in crate::spec) fn has_array_rule(&self) -> bool {
        self.rules.iter().any(|rule| !rule.is_per_value())
    }

    pub(in crate::spec) fn max_length(&self) -> i64 {
        if self.stored || self.has_array_rule() { MAX_STORED } else { MAX_COUNT }
    }

    pub(in crate::spec) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.rules.iter().filter_map(|rule| rule.key())
    }

    pub(in crate::spec) fn forbids_repeats(&self) -> bool {
        self.keys().any(|key| key.is_distinct)
    }

    /// A number of `range`, near `number`, that its rules allow. Without `values`, it may allow too much.
    pub(in crate::spec) fn nearest_allowed(
        &self,
        number: i64,
        range: (i64, i64),
        values: Option<&Values>,
    ) -> Option<i64> {
        let nearest = |number, range| {
            self.rules.iter().try_fold(number, |number, rule| rule.nearest_allowed(number, range, values))
        };
        // A later rule may choose a number that an earlier one does not allow.
        nearest(number, range)
            .filter(|&found| self.rules.len() < 2 || nearest(found, (found, found)).is_some())
    }

    /// Its bounds after `values` were read.
    #[inline(always)]
    pub(in crate::spec) fn range(&self, values: &Values) -> Option<(i64, i64)> {
        Some((values.bound(&self.low)?, values.bound(&self.high)?))
    }

    /// Appends the token that `number` represents. For a string it appends the length.
    #[inline(always)]
    pub(in crate::spec) fn print(&self, number: i64, out: &mut Vec<u8>) {
        match &self.kind {
            Kind::Word(words) => out.extend_from_slice(words[number as usize].as_bytes()),
            Kind::Real(decimals) => decimals.print(number, decimals.least, out),
            Kind::Float => out.extend(real::show(number.into()).bytes()),
            _ if self.width > 0 => out.extend(format!("{number:0width$}", width = self.width).bytes()),
            _ => push_integer(out, number),
        }
    }

    /// How a message names it, or its element at `position`.
    pub(in crate::spec) fn label(&self, position: i64) -> String {
        if self.length.is_some() { format!("{}[{position}]", self.name) } else { self.name.clone() }
    }

    pub(in crate::spec) fn show(&self, number: i64) -> String {
        let mut token = Vec::new();
        self.print(number, &mut token);
        String::from_utf8_lossy(&token).into_owned()
    }
}

impl Decimals {
    /// Appends a real without its trailing zeros, but with at least `least` decimals.
    pub(in crate::spec) fn print(self, number: i64, least: u32, out: &mut Vec<u8>) {
        let (unit, size, width) = (10u64.pow(self.most), number.unsigned_abs(), self.most as usize);
        let (sign, fraction) = (if number < 0 { "-" } else { "" }, format!("{:0width$}", size % unit));
        let fraction = &fraction[..fraction.trim_end_matches('0').len().max(least as usize)];
        let point = if fraction.is_empty() { "" } else { "." };
        out.extend(format!("{sign}{}{point}{fraction}", size / unit).bytes());
    }
}

/// Parses a real with at most `decimals` decimals. Returns its number, and how many decimals it has.
pub(in crate::spec) fn parse_real(token: &[u8], decimals: u32) -> Option<(i64, u32)> {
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
