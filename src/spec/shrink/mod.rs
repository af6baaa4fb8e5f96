//! From an input that makes a program fail to a minimal valid one that still does.
//!
//! Small passes repeat to a fixed point. A candidate counts only if it is simpler in one total
//! order, which is why that ends, and it is run only if it is valid and new.

mod cut;
mod lower;
mod tokens;

use std::collections::HashSet;
use std::ops::Range;
use std::time::Instant;

use super::Spec;
use crate::error::{Error, Result};
use crate::files::Digest;
use tokens::{Grammar, Token};

/// A pass splits its work into at most so many pieces. All passes go coarsely first, so that an
/// input that must stay large still gets small values in time.
const BREADTHS: [usize; 3] = [8, 128, usize::MAX];

enum Stop {
    Deadline,
    Failed(Error),
}

type Step<T = ()> = Result<T, Stop>;

struct Shrinker<'a> {
    spec: &'a Spec,
    grammar: &'a Grammar<'a>,
    best: Vec<Token>,
    weight: Weight,
    tried: HashSet<Digest>,
    breadth: usize,
    deadline: Instant,
    still_fails: &'a mut dyn FnMut(&[u8]) -> Result<bool>,
}

/// Fewer tokens and characters, then smaller values, then the smaller ones first.
type Weight = (usize, u128, Vec<u128>);

fn weigh(tokens: &[Token]) -> Weight {
    let mut sizes = Vec::new();
    for token in tokens {
        match token {
            Token::Number(_, number) => {
                sizes.push(u128::from(number.unsigned_abs()) * 2 + u128::from(*number < 0))
            }
            Token::Text(_, bytes) => sizes.extend(bytes.iter().map(|&byte| u128::from(byte))),
            _ => {}
        }
    }
    (tokens.len() + sizes.len(), sizes.iter().sum(), sizes)
}

impl Spec {
    /// `input` must be valid and fail. `still_fails` gets only strictly valid inputs, each once,
    /// and the last that it says yes to is the smallest. Gives false if the deadline came before the fixed point.
    pub(crate) fn shrink(
        &self,
        input: &[u8],
        deadline: Instant,
        mut still_fails: impl FnMut(&[u8]) -> Result<bool>,
    ) -> Result<bool> {
        let grammar = Grammar::new(&self.model);
        let best = grammar.read(input)?;
        let mut shrinker = Shrinker {
            spec: self,
            grammar: &grammar,
            weight: weigh(&best),
            best,
            tried: HashSet::new(),
            breadth: 0,
            deadline,
            still_fails: &mut still_fails,
        };
        match shrinker.reach_fixed_point() {
            Err(Stop::Failed(error)) => Err(error),
            end => Ok(end.is_ok()),
        }
    }
}

impl Shrinker<'_> {
    fn reach_fixed_point(&mut self) -> Step {
        for breadth in BREADTHS {
            self.breadth = breadth;
            loop {
                let before = self.weight.clone();
                self.cut_everything()?;
                self.lower_everything()?;
                if self.weight == before {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Takes the edited input as the best so far, if it is simpler and still fails.
    fn offer(&mut self, edited: Option<Vec<Token>>) -> Step<bool> {
        if Instant::now() >= self.deadline {
            return Err(Stop::Deadline);
        }
        let Some(candidate) = edited.and_then(|edited| self.grammar.repair(edited)) else { return Ok(false) };
        let weight = weigh(&candidate);
        if weight >= self.weight {
            return Ok(false);
        }
        let input = self.grammar.print(&candidate);
        if !self.tried.insert(Digest::of(&input)) || self.spec.validate(&input[..], None).is_err() {
            return Ok(false);
        }
        let fails = (self.still_fails)(&input).map_err(Stop::Failed)?;
        if fails {
            (self.best, self.weight) = (candidate, weight);
        }
        Ok(fails)
    }

    fn offer_edit(&mut self, edit: impl FnOnce(&mut [Token])) -> Step<bool> {
        let mut edited = self.best.clone();
        edit(&mut edited);
        self.offer(Some(edited))
    }

    /// Offers `edit` on ever smaller pieces of `0..size`. It goes from the back, so that the
    /// pieces still to come keep their places when one is deleted.
    fn sweep(
        &mut self,
        size: impl Fn(&[Token]) -> usize,
        edit: impl Fn(&[Token], Range<usize>) -> Option<Vec<Token>>,
    ) -> Step {
        let mut piece = size(&self.best);
        while piece > 0 && size(&self.best).div_ceil(piece) <= self.breadth {
            let mut end = size(&self.best);
            while end > 0 {
                let start = end.saturating_sub(piece);
                end = if self.offer(edit(&self.best, start..end))? {
                    start.min(size(&self.best))
                } else {
                    start
                };
            }
            piece = if piece == 1 { 0 } else { piece.min(size(&self.best)).div_ceil(2) };
        }
        Ok(())
    }
}
