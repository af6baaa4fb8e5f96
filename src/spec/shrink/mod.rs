//! Shrinks an input that makes a program fail to a minimal valid input that still makes it fail.
//!
//! Small passes repeat until none of them makes progress. This always ends, because a candidate is
//! accepted only if it is simpler in one total order. A candidate is run only if it is valid and new.

mod delete;
mod lower;

use std::collections::HashSet;
use std::ops::Range;
use std::time::Instant;

use super::model::Model;
use super::token::Token;
use super::{Input, Spec};
use crate::error::{Error, Result};
use crate::files::Digest;

/// A pass splits its work into at most this many pieces. All passes use large pieces first, so that an
/// input that must stay large still gets small values before the deadline.
const BREADTHS: [usize; 3] = [8, 128, usize::MAX];

enum Stop {
    Deadline,
    Failed(Error),
}

type Step<T = ()> = Result<T, Stop>;

struct Shrinker<'a> {
    spec: &'a Spec,
    model: &'a Model,
    best: Input,
    weight: Weight,
    tried: HashSet<Digest>,
    breadth: usize,
    deadline: Instant,
    still_fails: &'a mut dyn FnMut(&[u8]) -> Result<bool>,
}

/// An input is simpler if it has fewer tokens and characters, then smaller values, then smaller values earlier.
type Weight = (usize, u128, Vec<u128>);

fn weight_of(tokens: &[Token]) -> Weight {
    let mut sizes = Vec::new();
    for token in tokens {
        match token {
            &Token::Number(_, value) => {
                sizes.push(u128::from(value.unsigned_abs()) * 2 + u128::from(value < 0))
            }
            Token::Text(_, bytes) => sizes.extend(bytes.iter().map(|&byte| u128::from(byte))),
            _ => {}
        }
    }
    (tokens.len() + sizes.len(), sizes.iter().sum(), sizes)
}

impl Spec {
    /// `input` must be valid and must fail. `still_fails` gets only strictly valid inputs, each one once. The
    /// last input for which it returns true is the smallest. Returns false if the deadline stopped the search.
    pub(crate) fn shrink(
        &self,
        input: &[u8],
        deadline: Instant,
        mut still_fails: impl FnMut(&[u8]) -> Result<bool>,
    ) -> Result<bool> {
        let (best, model, still_fails) = (Input::read(self, input)?, &*self.model, &mut still_fails);
        let (weight, tried) = (weight_of(&best), HashSet::new());
        let mut shrinker =
            Shrinker { spec: self, model, best, weight, tried, breadth: 0, deadline, still_fails };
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
                self.delete_everything()?;
                self.lower_everything()?;
                if self.weight == before {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Makes the edited input the best one so far, if it is simpler and still fails.
    fn try_input(&mut self, edited: Option<Vec<Token>>) -> Step<bool> {
        if Instant::now() >= self.deadline {
            return Err(Stop::Deadline);
        }
        let Some(candidate) = edited.and_then(|edited| self.best.edited(edited)) else { return Ok(false) };
        let weight = weight_of(&candidate);
        if weight >= self.weight {
            return Ok(false);
        }
        let input = candidate.to_bytes();
        if !self.tried.insert(Digest::of(&input)) || self.spec.validate(&input[..], None).is_err() {
            return Ok(false);
        }
        let fails = (self.still_fails)(&input).map_err(Stop::Failed)?;
        if fails {
            (self.best, self.weight) = (candidate, weight);
        }
        Ok(fails)
    }

    fn try_edit(&mut self, edit: impl FnOnce(&mut [Token])) -> Step<bool> {
        let mut edited = self.best.to_vec();
        edit(&mut edited);
        self.try_input(Some(edited))
    }

    /// Tries `edit` on smaller and smaller pieces of `0..size`. It starts from the end, so that the
    /// remaining pieces keep their positions when one is deleted.
    fn try_pieces(
        &mut self,
        size: impl Fn(&Input) -> usize,
        edit: impl Fn(&Input, Range<usize>) -> Option<Vec<Token>>,
    ) -> Step {
        let mut piece = size(&self.best);
        while piece > 0 && size(&self.best).div_ceil(piece) <= self.breadth {
            let mut end = size(&self.best);
            while end > 0 {
                let start = end.saturating_sub(piece);
                let is_accepted = self.try_input(edit(&self.best, start..end))?;
                end = if is_accepted { start.min(size(&self.best)) } else { start };
            }
            piece = if piece == 1 { 0 } else { piece.min(size(&self.best)).div_ceil(2) };
        }
        Ok(())
    }
}
