//! Makes a match as small as possible. Each smaller input is validated and solved, like a test.

use std::time::Instant;

use super::{Match, Objective, Search, with_input};
use crate::error::{Fault, Result};
use crate::files::Blob;
use crate::jury::Test;

/// A larger input is not shrunk, because parsing it would take many times its size in memory.
const MAX_SHRUNK_BYTES: u64 = 64 << 20;

pub(crate) struct Shrunk {
    pub(crate) runs: usize,
    /// No step of the shrinker can make the input smaller.
    pub(crate) is_minimal: bool,
}

impl<S> Search<'_, S> {
    /// Replaces `found` with a smaller confirmed match, if there is one. Returns `None` without a spec.
    pub(crate) fn shrink<O: Objective>(
        &self,
        objective: &mut O,
        found: &mut Match<O::Evidence>,
        deadline: Instant,
    ) -> Result<Option<Shrunk>> {
        let Some(spec) = self.jury.problem.spec_of(found.test.group) else { return Ok(None) };
        if found.test.input.size() > MAX_SHRUNK_BYTES {
            return Ok(Some(Shrunk { runs: 0, is_minimal: false }));
        }
        let (mut smallest, mut runs) = (None, 0);
        let mut still_matches = |input: &[u8]| {
            runs += 1;
            let smaller = self.same_match(objective, found, Blob::new(input.to_vec()));
            let smaller = smaller.map_err(|error| error.note("while shrinking a failing input"))?;
            Ok(smaller.map(|smaller| smallest = Some(smaller)).is_some())
        };
        let mut input = found.test.input.bytes()?.into_owned();
        // If the case is known, first try that case alone, and then that case with the one before it.
        if let Some(case) = objective.case_of(&found.evidence) {
            let document = spec.document(&input)?;
            let is_possible = |&kept: &usize| kept <= case && kept.max(case - 1) < document.cases();
            for kept in [1, 2].into_iter().filter(is_possible) {
                let guess = document.with_cases(&Vec::from_iter(case - kept..case));
                if still_matches(&guess)? {
                    input = guess;
                    break;
                }
            }
        }
        let mut is_minimal = spec.shrink(&input, deadline, &mut still_matches)?;
        if let Some((test, evidence)) = smallest {
            match objective.confirm(&test, evidence)? {
                Some(evidence) => (found.test, found.evidence) = (test, evidence),
                None => is_minimal = false,
            }
        }
        Ok(Some(Shrunk { runs, is_minimal }))
    }

    /// Evaluates `input`, and returns it if it is valid and matches for the same reason as `found`.
    fn same_match<O: Objective>(
        &self,
        objective: &O,
        found: &Match<O::Evidence>,
        input: Blob,
    ) -> Result<Option<(Test, O::Evidence)>> {
        match self.jury.validate_with(&input, found.test.group, &found.test.options) {
            Err(error) if error.fault() == Fault::Invalid => return Ok(None),
            valid => valid.map_err(|error| with_input(error, &input))?,
        };
        let answer = self.jury.solve(&input).map_err(|error| with_input(error, &input))?;
        let test = Test { input, answer, ..found.test.clone() };
        let evidence = objective.evaluate(&test)?.filter(|it| objective.is_same(&found.evidence, it));
        Ok(evidence.map(|evidence| (test, evidence)))
    }
}
