//! `prime`: an integer, or each element of an array, is a prime number.

use crate::spec::expr::{Slot, Values};
use crate::spec::model::rule::{ArrayDraft, Check, Checked, CppCheck, Rule, Sentence};
use crate::spec::model::{Kind, MAX_STORED, Model};
use crate::spec::parse::RuleSyntax;
use crate::spec::primality::is_prime;

/// No two consecutive primes of 64 bits are further apart than this.
const MAX_GAP: usize = 1600;

pub(super) const SYNTAX: &[RuleSyntax] = &[RuleSyntax::AfterRange(&["prime"], |parser, _, slot| {
    let variable = &mut parser.model.variables[slot];
    variable.rules.push(Box::new(Prime(slot)));
    let (is_integer, start) = (variable.kind == Kind::Integer, variable.source.start);
    parser.require(is_integer, start, "only an integer of at most 64 bits can be `prime`")
})];

#[derive(Debug)]
struct Prime(Slot);

impl Rule for Prime {
    fn check<'a>(&'a self, model: &'a Model, _: &Values, _: i64) -> Checked<Box<dyn Check + 'a>> {
        let variable = &model.variables[self.0];
        Ok(Box::new(move |values: &Values, position| match values.get(self.0) {
            number if is_prime(number) => Ok(()),
            number => Err(format!("expected {} as a prime, found {number}", variable.label(position))),
        }))
    }

    fn cpp(&self, _: &Model) -> CppCheck {
        CppCheck { each: format!("require(prime(value[{}]), rule);", self.0), ..CppCheck::default() }
    }

    fn describe(&self, _: &Model) -> Vec<Sentence> {
        vec![Sentence(", prime".into(), "，且为质数".into())]
    }

    fn generate_array(&self, array: &mut ArrayDraft) -> Option<()> {
        if !array.different {
            let mut next = || array.sampler.sample(array.random, array.range, 0);
            let primes = (0..array.length).map(|_| self.nearest_allowed(next(), array.range, None));
            array.numbers = primes.collect::<Option<_>>()?;
            return Some(());
        }
        // This many candidates contain enough primes, unless they are the whole range.
        let (low, high) = (array.range.0.max(2), array.range.1);
        let count = (array.length as i64 * 64 + MAX_GAP as i64).min(high.saturating_sub(low).max(-1) + 1);
        let count = usize::try_from(count).ok().filter(|_| count <= MAX_STORED)?;
        let candidates = array.random.distinct(count, low..=high).ok()?.into_iter();
        array.numbers = candidates.filter(|&number| is_prime(number)).take(array.length).collect();
        (array.numbers.len() == array.length).then_some(())
    }

    fn is_per_value(&self) -> bool {
        true
    }

    /// The first prime from `number` upwards, or else the first one downwards.
    fn nearest_allowed(&self, number: i64, (low, high): (i64, i64), _: Option<&Values>) -> Option<i64> {
        let start = number.max(2);
        let downwards = (low.max(2)..start.min(high.saturating_add(1))).rev();
        (start..=high).take(MAX_GAP).chain(downwards).find(|&number| is_prime(number))
    }
}
