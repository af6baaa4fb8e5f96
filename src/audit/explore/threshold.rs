//! Finds the value at which the answer changes, by bisecting one number of an input.

use super::Explorer;
use super::feature::{Feature, FeatureFamily};
use crate::audit::answer::Answer;
use crate::audit::probe::{Ending, Observation, Probe};
use crate::error::Result;
use crate::random::Random;
use crate::spec::sketch::{Place, Sketch};

/// If the answer changes with nearly every value, no threshold is special.
const MAX_STEPS_WITHOUT_PLATEAU: u32 = 14;

pub(super) struct Bisection {
    sketch: Sketch,
    place: Place,
    /// Two values of the number, with their different answers.
    ends: [(i64, Vec<u8>); 2],
    /// Whether the answers differ in kind. Otherwise it looks for any change of the answer.
    follows_kind: bool,
    steps_without_plateau: u32,
}

impl Bisection {
    pub(super) fn between(
        (sketch, answer): (Sketch, &[u8]),
        (other, other_answer): (&Sketch, &[u8]),
        follows_kind: bool,
        random: &mut Random,
    ) -> Option<Self> {
        let place = sketch.only_difference(other).filter(|_| follows_kind || random.chance(1, 4))?;
        let ends =
            [(sketch.number_at(place), answer.to_vec()), (other.number_at(place), other_answer.to_vec())];
        (ends[0].0.abs_diff(ends[1].0) > 2).then_some(Self {
            sketch,
            place,
            ends,
            follows_kind,
            steps_without_plateau: 0,
        })
    }

    /// Between numbers of very different sizes, the middle is the geometric one.
    fn middle_value(&self) -> i64 {
        let (low, high) = (self.ends[0].0.min(self.ends[1].0), self.ends[0].0.max(self.ends[1].0));
        if low >= 0 && high / 16 > low + 1 { (low + 1).isqrt() * high.isqrt() } else { low.midpoint(high) }
    }

    fn input_with(&self, value: i64) -> Option<Vec<u8>> {
        self.sketch.with_number(self.place, value).write(super::MAX_SMALL)
    }

    /// The next input to run. It satisfies the spec, and the validator programs see it only if it is kept.
    pub(super) fn middle(&self, explorer: &Explorer) -> Option<Vec<u8>> {
        self.input_with(self.middle_value()).filter(|input| explorer.outline.read(input).is_ok())
    }

    /// Continues with one half. At the end it puts the inputs on both sides of the threshold in the pool.
    pub(super) fn narrow(
        mut self,
        explorer: &Explorer,
        probe: &Probe,
        middle: &Observation,
        random: &mut Random,
    ) -> Result<Option<Self>> {
        let kind = |output: &[u8]| Answer::of(output, probe.text()).kind;
        let is_like = |end: &(_, Vec<u8>)| {
            if self.follows_kind { kind(&end.1) == kind(&middle.output) } else { end.1 == middle.output }
        };
        let like = self.ends.iter().position(is_like);
        self.steps_without_plateau = if like.is_some() { 0 } else { self.steps_without_plateau + 1 };
        if middle.ending != Ending::Finished || self.steps_without_plateau > MAX_STEPS_WITHOUT_PLATEAU {
            return Ok(None);
        }
        self.ends[like.unwrap_or_else(|| random.index(2))] = (self.middle_value(), middle.output.clone());
        if self.ends[0].0.abs_diff(self.ends[1].0) > 1 {
            return Ok(Some(self));
        }
        for (side, (value, _)) in
            self.ends.iter().enumerate().filter(|_| self.follows_kind || self.steps_without_plateau < 2)
        {
            let Some(input) = self.input_with(*value) else { continue };
            let Some(candidate) = explorer.candidate(input, "a value at which the answer changes")? else {
                continue;
            };
            // Between two plateaus, each threshold is a feature of its own.
            let size =
                if self.follows_kind { i64::from(value.unsigned_abs().max(1).ilog2() / 10) } else { *value };
            let what = (
                self.sketch.name_at(self.place),
                *value > self.ends[1 - side].0,
                size,
                kind(&self.ends[side].1),
            );
            let observation = explorer.observe(probe, &[&candidate.input])?.remove(0);
            explorer.record(
                probe,
                candidate,
                &observation,
                &[Feature::new(FeatureFamily::Boundary, what)],
                random,
            );
        }
        Ok(None)
    }
}
