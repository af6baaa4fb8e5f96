//! Makes a match as small as possible. Each smaller input is validated and solved, like a test.

use std::time::Instant;

use super::{InputSource, Match, Objective, Search};
use crate::error::{Error, Result};

/// A larger input is not shrunk, because parsing it would take many times its size in memory.
const MAX_SHRUNK_BYTES: u64 = 64 << 20;

pub(crate) struct Shrunk {
    pub(crate) runs: usize,
    /// No step of the shrinker can make the input smaller.
    pub(crate) is_minimal: bool,
}

impl<S: InputSource> Search<'_, S> {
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
            let noted = |error: Error| error.note("while shrinking that input");
            let test = self.variant(found.number, &found.test, input.to_vec()).map_err(noted)?;
            let Some(test) = test else { return Ok(false) };
            let evidence = objective.evaluate(&test).map_err(noted)?;
            let same = evidence.filter(|evidence| objective.is_same(&found.evidence, evidence));
            Ok(same.map(|evidence| smallest = Some((test, evidence))).is_some())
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
            match self.confirm(objective, test, evidence)? {
                Some(confirmed) => (found.test, found.evidence) = confirmed,
                None => is_minimal = false,
            }
        }
        Ok(Some(Shrunk { runs, is_minimal }))
    }
}
