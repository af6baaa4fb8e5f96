//! `s: brackets {2*n}`: a balanced sequence of `(` and `)`.

use crate::error::Result;
use crate::spec::expr::{Binary, Expr, Slot, Values};
use crate::spec::model::rule::{Check, Checked, CppCheck, Rule, Sentence, TextDraft};
use crate::spec::model::{Class, Kind, Model};
use crate::spec::notation::tex_name;
use crate::spec::parse::{Domain, Parser, RuleSyntax};
use crate::spec::presets::Presets;

pub(super) const SYNTAX: &[RuleSyntax] = &[RuleSyntax::InsteadOfRange("brackets", parse)];

const CPP: &str = "bool balanced(const std::vector<Number> &text) {
    Number depth = 0;
    for (const Number bracket : text)
        if ((depth += bracket == '(' ? 1 : -1) < 0) return false;
    return depth == 0;
}
";

fn parse(parser: &mut Parser, _: Option<Expr>) -> Result<Domain> {
    let add_rule = |parser: &mut Parser, slot: Slot| {
        parser.model.variables[slot].stored = true;
        parser.model.variables[slot].rules.push(Box::new(Brackets(slot)));
        Ok(())
    };
    let domain = Domain::new(Kind::Text(Class::of(b"()", "[()]")), parser.lengths_in_braces()?);
    Ok(Domain { add_rule: Some(Box::new(add_rule)), ..domain })
}

#[derive(Debug)]
struct Brackets(Slot);

/// The depth after each bracket.
fn depths<T: Copy + Into<i64>>(text: &[T]) -> impl Iterator<Item = i64> {
    text.iter().scan(0, |depth, &bracket| {
        *depth += if bracket.into() == i64::from(b'(') { 1 } else { -1 };
        Some(*depth)
    })
}

impl Rule for Brackets {
    fn check<'a>(&'a self, model: &'a Model, _: &Values, _: i64) -> Checked<Box<dyn Check + 'a>> {
        Ok(Box::new(move |values: &Values, position| {
            let text = &values.elements[self.0];
            let found = match (depths(text).position(|depth| depth < 0), depths(text).last()) {
                (Some(at), _) => format!("that the `)` at position {} closes nothing", at + 1),
                (_, Some(open @ 1..)) => format!("{open} more `(` than `)`"),
                _ => return Ok(()),
            };
            Err(format!(
                "expected balanced brackets in {}, found {found}",
                model.variables[self.0].label(position)
            ))
        }))
    }

    fn cpp(&self, _: &Model) -> CppCheck {
        let each = format!("require(balanced(elements[{}]), rule);", self.0);
        CppCheck { definitions: CPP, each, ..CppCheck::default() }
    }

    fn describe(&self, model: &Model) -> Vec<Sentence> {
        let name = tex_name(&model.variables[self.0].name);
        vec![Sentence(format!("; ${name}$ is a balanced bracket sequence"), "，且为合法括号序列".to_owned())]
    }

    /// By the cycle lemma, every balanced sequence is equally likely. Otherwise the random characters
    /// are repaired, which keeps their long runs and periods.
    fn generate_text(&self, text: &mut TextDraft) -> Option<()> {
        if text.is_shaped || (text.distribution.is_none() && text.random.chance(1, 2)) {
            self.repair_text(&mut text.bytes);
            return Some(());
        }
        let pairs = text.bytes.len() / 2;
        text.bytes = [b"(".repeat(pairs), b")".repeat(pairs + 1)].concat();
        text.random.shuffle(&mut text.bytes);
        let (lowest, _) = depths(&text.bytes).enumerate().min_by_key(|&(_, depth)| depth)?;
        text.bytes.rotate_left(lowest + 1);
        text.bytes.pop().map(drop)
    }

    fn repair_text(&self, text: &mut Vec<u8>) {
        text.truncate(text.len() / 2 * 2);
        let (length, mut depth) = (text.len(), 0);
        for (at, bracket) in text.iter_mut().enumerate() {
            let opens = depth == 0 || (*bracket == b'(' && depth < length - at);
            (*bracket, depth) = if opens { (b'(', depth + 1) } else { (b')', depth - 1) };
        }
    }

    fn is_per_value(&self) -> bool {
        true
    }

    fn nearest_allowed(&self, length: i64, (low, high): (i64, i64), _: Option<&Values>) -> Option<i64> {
        [length / 2 * 2, length + 1].into_iter().find(|even| even % 2 == 0 && (low..=high).contains(even))
    }

    fn conditions(&self, _: &Model, _: &Presets) -> Vec<Expr> {
        vec![Expr::Name(self.0).join(Binary::Remainder, Expr::Number(2)).equals(Expr::Number(0))]
    }
}
