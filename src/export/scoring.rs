//! A problem's scoring in the form that most judges use: subtasks with integer points.

use super::Export;
use crate::error::Result;
use crate::problem::{FULL_SCORE, Scoring};

pub(super) struct ScoredGroup {
    pub(super) name: String,
    pub(super) points: u64,
    pub(super) scoring: Scoring,
    /// The indices of earlier groups.
    pub(super) requires: Vec<usize>,
    /// Each test's index, and its share of the points.
    pub(super) tests: Vec<(usize, u64)>,
    is_exact: bool,
}

impl Export<'_> {
    /// The groups, and then the tests outside them, which have no points. Those must be last, because some
    /// judges stop at a failed test without points. If there are no groups, all tests form one group.
    pub(super) fn groups(&self) -> Result<Vec<ScoredGroup>> {
        let (problem, mut groups) = (self.problem, Vec::new());
        // Without groups, `sum` scoring acts as one group of all tests other than the samples.
        let is_summed = problem.groups.is_empty() && problem.scoring == Scoring::Sum;
        let has_secret = problem.tests.iter().any(|test| !test.sample);
        let group_of = |test: usize| {
            self.tests[test].group.or((is_summed && !(has_secret && self.is_sample(test))).then_some(0))
        };
        for index in (0..problem.groups.len() + usize::from(is_summed)).map(Some).chain([None]) {
            let (name, points, scoring, requires) = match index.map(|index| problem.groups.get(index)) {
                Some(Some(group)) => {
                    (group.name.clone(), group.points, group.scoring, group.requires.clone())
                }
                Some(None) => ("tests".into(), FULL_SCORE, Scoring::Sum, Vec::new()),
                None if groups.is_empty() => ("ungrouped".into(), FULL_SCORE, Scoring::All, Vec::new()),
                None => ("ungrouped".into(), 0.0, Scoring::All, Vec::new()),
            };
            if points.fract() != 0.0 || !(0.0..=1e9).contains(&points) {
                let reason = format!("the group `{name}` has {points} points");
                return Err(self.error(reason).help("give it a whole number of points"));
            }
            let members = Vec::from_iter((0..self.tests.len()).filter(|&test| group_of(test) == index));
            let weights: Vec<f64> = members.iter().map(|&test| problem.tests[test].weight).collect();
            let (shares, is_exact) = shares(points as u64, &weights);
            if !members.is_empty() || index.is_some() {
                let tests = members.into_iter().zip(shares).collect();
                groups.push(ScoredGroup { name, points: points as u64, scoring, requires, tests, is_exact });
            }
        }
        Ok(groups)
    }

    /// Removes the samples from the groups, for a problem whose contestants hand in no outputs for them.
    pub(super) fn omit_samples(&mut self, groups: &mut Vec<ScoredGroup>) {
        let samples = Vec::from_iter((0..self.tests.len()).filter(|&test| self.is_sample(test)));
        groups.iter_mut().for_each(|group| group.tests.retain(|(test, _)| !samples.contains(test)));
        groups.pop_if(|group| group.tests.is_empty());
        self.package.unjudged.extend(samples);
    }

    /// [`Export::groups`] for a judge that needs the points of each test.
    pub(super) fn scored_groups(&mut self) -> Result<Vec<ScoredGroup>> {
        let groups = self.groups()?;
        for ScoredGroup { name, .. } in groups.iter().filter(|it| it.scoring == Scoring::Sum && !it.is_exact)
        {
            self.note(format!(
                "the points of the tests of `{name}` are rounded, so a partial score may differ"
            ));
        }
        Ok(groups)
    }
}

/// Integers that are proportional to `weights` and add up to `points`, and whether none was rounded.
fn shares(points: u64, weights: &[f64]) -> (Vec<u64>, bool) {
    let total: f64 = weights.iter().sum();
    let (mut fraction, mut given, mut is_exact) = (0.0, 0, true);
    let share = |weight: &f64| {
        fraction += if total > 0.0 { weight / total } else { 1.0 / weights.len() as f64 };
        let (target, before) = (fraction * points as f64, given);
        is_exact &= (target - target.round()).abs() < 1e-6;
        given = (target.round() as u64).max(before);
        given - before
    };
    (weights.iter().map(share).collect(), is_exact)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_add_up_and_follow_the_weights() {
        assert_eq!(shares(100, &[1.0; 3]), (vec![33, 34, 33], false));
        assert_eq!(shares(40, &[1.0, 3.0]), (vec![10, 30], true));
        assert_eq!(shares(10, &[0.0, 0.0]), (vec![5, 5], true));
    }
}
