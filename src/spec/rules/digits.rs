//! Integers beyond 64 bits: `a: 0..2^64-1` has bounds, and `a: digits 1..2e6 signed` has a number of digits.
//! Both are stored as strings.

use crate::error::Result;
use crate::random::Random;
use crate::spec::cpp::expression;
use crate::spec::expr::{Expr, HUGE, Slot, Values, power};
use crate::spec::interval::Interval;
use crate::spec::model::rule::{Check, Checked, CppCheck, Rule, Sentence, TextDraft};
use crate::spec::model::{Class, Kind, LongInteger, Model};
use crate::spec::parse::{Domain, Parser, RuleSyntax};
use crate::spec::sampler::Distribution;
use crate::text::quoted;

pub(super) const SYNTAX: &[RuleSyntax] =
    &[RuleSyntax::InsteadOfRange("digits", by_length), RuleSyntax::Range(by_bounds)];

fn by_length(parser: &mut Parser, _: Option<Expr>) -> Result<Domain> {
    let (start, lengths) = (parser.cursor.at, parser.lengths()?);
    parser.require(parser.model.widest(&lengths[0]).low > 0, start, "an integer has at least one digit")?;
    let largest = power(10, parser.model.widest(&lengths[1]).high.max(0));
    let widest = Interval::new(if parser.cursor.eat("signed") { -largest } else { 0 }, largest);
    Ok(domain(lengths, LongInteger { bounds: None, widest }))
}

/// A bound such as `2^n` that may or may not fit in 64 bits is clamped to 64 bits instead.
fn by_bounds(parser: &mut Parser, numbers: &mut Domain, parts: &[[Expr; 2]]) -> Result<()> {
    let is_long = |bound: &Expr| match parser.model.widest(bound) {
        range if bound.has(&|part| matches!(part, Expr::Long(_))) => !Interval::INTEGER.contains(range),
        range => range.intersect(Interval::INTEGER).is_empty(),
    };
    let ([bounds @ [low, high]], Kind::Integer) = (parts, &numbers.kind) else { return Ok(()) };
    if bounds.iter().any(is_long) {
        let widest = Interval::new(parser.model.widest(low).low, parser.model.widest(high).high);
        parser.require(!widest.is_empty(), numbers.start, "this range is empty")?;
        let largest = widest.low.abs().max(widest.high.abs());
        let message =
            "a bound must be at most 4e37; give the number of digits instead, as in `a: digits 1..100`";
        parser.require(largest < HUGE, numbers.start, message)?;
        let lengths = [1, largest.max(1).ilog10() + 1].map(|length| Expr::Number(length.into()));
        *numbers = domain(lengths, LongInteger { bounds: Some(bounds.clone()), widest });
    }
    Ok(())
}

fn domain(lengths: [Expr; 2], long: LongInteger) -> Domain {
    let class = Class { is_signed: long.widest.low < 0, ..Class::of(b"0123456789", "[0-9]") };
    let add_rule = |parser: &mut Parser, slot: Slot| {
        parser.model.variables[slot].stored = true;
        parser.model.variables[slot].rules.push(Box::new(Digits(slot)));
        Ok(())
    };
    Domain { long: Some(long), add_rule: Some(Box::new(add_rule)), ..Domain::new(Kind::Text(class), lengths) }
}

#[derive(Debug)]
struct Digits(Slot);

impl Digits {
    fn bounds<'m>(&self, model: &'m Model) -> Option<&'m [Expr; 2]> {
        model.variables[self.0].long_bounds()
    }

    fn range(&self, model: &Model, values: &Values) -> Option<(i128, i128)> {
        let [low, high] = self.bounds(model)?;
        Some((values.value(low)?, values.value(high)?))
    }
}

impl Rule for Digits {
    fn check<'a>(&'a self, model: &'a Model, _: &Values, _: i64) -> Checked<Box<dyn Check + 'a>> {
        Ok(Box::new(move |values: &Values, position| {
            let (minus, zero) = (b'-'.into(), b'0'.into());
            let expected = match (&values.elements[self.0][..], self.range(model, values)) {
                (&[first, second, ..], _) if first == zero || (first, second) == (minus, zero) => {
                    "without a leading zero or -0".to_owned()
                }
                (_, Some((low, high))) if !(low..=high).contains(&values.long(self.0)) => {
                    format!("in {low}..{high}")
                }
                (_, None) if self.bounds(model).is_some() => "in a range that can be evaluated".to_owned(),
                _ => return Ok(()),
            };
            let label = model.variables[self.0].label(position);
            Err(format!("expected {label} {expected}, found {}", quoted(values.text(self.0).as_bytes())))
        }))
    }

    fn cpp(&self, model: &Model) -> CppCheck {
        let digits = format!("elements[{}]", self.0);
        let mut each = format!("require({digits}.size() == 1 || {digits}[{digits}[0] == '-'] != '0', rule);");
        if let Some([low, high]) =
            self.bounds(model).map(|bounds| bounds.each_ref().map(|end| expression(model, end)))
        {
            each +=
                &format!("\nrequire({low} <= long_value({digits}) && long_value({digits}) <= {high}, rule);");
        }
        CppCheck { each, ..CppCheck::default() }
    }

    /// The constraints show its bounds or its number of digits in place of a length.
    fn describe(&self, _: &Model) -> Vec<Sentence> {
        Vec::new()
    }

    fn generate_text(&self, text: &mut TextDraft) -> Option<()> {
        if self.bounds(text.model).is_some() {
            let range = self.range(text.model, text.values).filter(|(low, high)| low <= high)?;
            text.bytes = choose(text, range).to_string().into_bytes();
            return Some(());
        }
        if let [first @ b'0', _, ..] = &mut text.bytes[..] {
            *first = b'1';
        }
        if text.model.variables[self.0].class()?.is_signed && text.bytes != b"0" && text.random.chance(1, 2) {
            text.bytes.insert(0, b'-');
        }
        Some(())
    }

    fn repair_text(&self, text: &mut Vec<u8>) {
        match &mut text[..] {
            [b'-'] | [b'-', b'0'] => *text = b"0".to_vec(),
            [first @ b'0', _, ..] | [b'-', first @ b'0', ..] => *first = b'1',
            _ => {}
        }
    }

    fn is_per_value(&self) -> bool {
        true
    }
}

fn uniform(random: &mut Random, (low, high): (i128, i128)) -> i128 {
    let bits = u128::from(random.next_u64()) << 64 | u128::from(random.next_u64());
    low + (bits % (high.abs_diff(low) + 1)) as i128
}

/// Besides uniform values, it chooses those near the bounds, near the powers of 2, and with few digits.
fn choose(text: &mut TextDraft, range @ (low, high): (i128, i128)) -> i128 {
    let (random, width) = (&mut *text.random, high.abs_diff(low).max(1).ilog2() + 1);
    let small = |bits: u32| ((-(1i128 << bits)).clamp(low, high), (1i128 << bits).clamp(low, high));
    let power = |bits: u32, offset: i64| {
        (if offset % 2 == 0 { 1i128 << bits } else { -(1i128 << bits) }) + i128::from(offset / 2)
    };
    let bits = random.index(width.min(125) as usize + 1) as u32;
    let number = match (text.distribution, random.index(8)) {
        (Some(Distribution::Extremes), _) => *random.pick(&[low, high]),
        (Some(_), _) => return uniform(random, range),
        _ if text.size < 100 => return uniform(random, small(width.min(125) * text.size as u32 / 100)),
        (_, 0) => *random.pick(&[low, high, high, low + 1, high - 1]),
        (_, 1) => power(*random.pick(&[bits, 32, 63, 64]), random.int(-3..=3)),
        (_, 2) => uniform(random, small(bits)),
        _ => uniform(random, range),
    };
    if (low..=high).contains(&number) { number } else { uniform(random, range) }
}
