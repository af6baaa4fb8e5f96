//! Compares the values that an output must share with the jury's answer, or must optimise.
//!
//! The k-th time that a statement is reached in the output is compared with the k-th time in the answer. A worse
//! value is wrong at once. A better one counts only if the rest of the case is valid too, and then it decides,
//! so that later objectives only break ties.

use crate::spec::explain::{name_of, show_value};
use crate::spec::expr::{Values, real};
use crate::spec::model::Model;
use crate::spec::model::output::{Claim, OutputTraits, Relation};
use crate::spec::model::rule::Checked;
use crate::spec::read::Listener;

pub(super) struct Claims<'a> {
    model: &'a Model,
    traits: &'a OutputTraits,
    /// For each statement, the jury's values in this case, and how many of them have been compared.
    jury: Vec<(Vec<i128>, usize)>,
    is_reading_jury: bool,
    /// Why the jury is to blame if the output turns out to be valid, and the relation that showed it.
    doubt: Option<(Relation, String)>,
}

/// How the comparison of a valid output ended.
pub(super) enum Comparison {
    Equal,
    Wrong(String),
    JuryFailure(String),
}

impl<'a> Claims<'a> {
    pub(super) fn new(model: &'a Model, traits: &'a OutputTraits) -> Self {
        Self {
            model,
            traits,
            jury: vec![(Vec::new(), 0); traits.claims.len()],
            is_reading_jury: true,
            doubt: None,
        }
    }

    pub(super) fn start_answer(&mut self) {
        self.jury.iter_mut().for_each(|(values, compared)| (_, *compared) = (values.clear(), 0));
        (self.is_reading_jury, self.doubt) = (true, None);
    }

    pub(super) fn start_output(&mut self) {
        self.is_reading_jury = false;
    }

    pub(super) fn finish(&mut self) -> Comparison {
        if let Some((_, doubt)) = self.doubt.take() {
            return Comparison::JuryFailure(doubt);
        }
        let Some(number) = self.jury.iter().position(|(values, compared)| *compared < values.len()) else {
            return Comparison::Equal;
        };
        let message = self.unmatched(number, "fewer");
        match self.traits.claims[number].0 {
            Relation::Same | Relation::Solved => Comparison::Wrong(message),
            Relation::Minimize | Relation::Maximize => Comparison::JuryFailure(message),
        }
    }

    fn statement(&self, number: usize) -> &str {
        self.model.quote(&self.traits.claims[number].1)
    }

    fn unmatched(&self, number: usize, amount: &str) -> String {
        format!("the output has {amount} values for `{}` than the jury's answer", self.statement(number))
    }

    fn compare(&mut self, claim: &Claim, value: i128, values: &Values) -> Checked {
        let (relation, (jury, compared)) = (self.traits.claims[claim.number].0, &mut self.jury[claim.number]);
        let expected = jury.get(*compared).copied();
        *compared += 1;
        // Without the jury's value, nothing shows that a solution with `same` is valid.
        let is_decided = self
            .doubt
            .as_ref()
            .is_some_and(|doubt| doubt.0 != Relation::Solved || relation != Relation::Same);
        if is_decided || expected.is_some_and(|expected| is_near(value, expected, claim.tolerance)) {
            return Ok(());
        }
        let word = || self.statement(claim.number).split('"').nth(1).unwrap_or_default();
        let show = |value| show_value(self.model, values, &claim.value, value);
        let both = |how: &str, expected| {
            format!(
                "{}={}: {how} the jury's {}",
                name_of(self.model, values, &claim.value),
                show(value),
                show(expected)
            )
        };
        let doubt = match (relation, expected) {
            (Relation::Solved, _) if value == 0 => {
                return Err(format!("found \"{}\", but the jury has a solution", word()));
            }
            (Relation::Solved, None) => return Ok(()),
            (Relation::Solved, _) => {
                format!("the jury's answer is \"{}\", but the output is a valid solution", word())
            }
            (Relation::Same, None) if self.doubt.is_some() => {
                return Err("found a solution, but the jury has none".to_owned());
            }
            (Relation::Same, None) => return Err(self.unmatched(claim.number, "more")),
            (Relation::Same, Some(expected)) => return Err(both("it differs from", expected)),
            (_, None) => self.unmatched(claim.number, "more"),
            (_, Some(expected)) if (value < expected) == (relation == Relation::Minimize) => {
                both("the output is valid, and better than", expected)
            }
            (_, Some(expected)) => return Err(both("it is worse than", expected)),
        };
        self.doubt = Some((relation, doubt));
        Ok(())
    }
}

/// The tolerance is absolute or relative, as for the checker `float`.
fn is_near(value: i128, expected: i128, tolerance: Option<f64>) -> bool {
    tolerance.map_or(value == expected, |tolerance| {
        let [value, expected] = [value, expected].map(real::decode);
        (value - expected).abs() <= tolerance * expected.abs().max(1.0)
    })
}

impl Listener for Claims<'_> {
    fn claim(&mut self, claim: &Claim, value: i128, values: &Values) -> Checked {
        if !self.is_reading_jury {
            return self.compare(claim, value, values);
        }
        self.jury[claim.number].0.push(value);
        Ok(())
    }
}
