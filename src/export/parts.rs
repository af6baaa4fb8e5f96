//! A problem's scoring in the terms that judges share: subtasks with whole points.

use super::Export;
use crate::error::Result;
use crate::problem::{FULL_SCORE, Scoring};

pub(super) struct Part {
    pub(super) name: String,
    pub(super) points: u64,
    pub(super) scoring: Scoring,
    /// Indices of earlier parts.
    pub(super) requires: Vec<usize>,
    /// Each test's index, and its portion of the points.
    pub(super) tests: Vec<(usize, u64)>,
}

impl Export<'_> {
    /// The groups, and last the tests outside them, which are worth nothing. Some judges stop at a
    /// failed test that is worth nothing, so they cannot come first. A problem without groups is one part.
    pub(super) fn parts(&mut self) -> Result<Vec<Part>> {
        let problem = self.problem;
        let mut parts = Vec::new();
        for group in (0..problem.groups.len()).map(Some).chain([None]) {
            let (name, points, scoring, requires) = match group.map(|group| &problem.groups[group]) {
                Some(group) => (group.name.as_str(), group.points, group.scoring, group.requires.clone()),
                None => {
                    ("ungrouped", if parts.is_empty() { FULL_SCORE } else { 0.0 }, Scoring::All, Vec::new())
                }
            };
            if points.fract() != 0.0 || !(0.0..=1e9).contains(&points) {
                return Err(self
                    .refusal(format!("the group `{name}` has {points} points"))
                    .help("give it a whole number"));
            }
            let members: Vec<usize> =
                (0..self.tests.len()).filter(|&index| self.tests[index].group == group).collect();
            let weights: Vec<f64> = members.iter().map(|&index| problem.tests[index].weight).collect();
            let (portions, exact) = portions(points as u64, &weights);
            if scoring == Scoring::Sum && !exact {
                self.note(format!(
                    "the tests of `{name}` get whole points, so a partial score there may be off by rounding"
                ));
            }
            if !members.is_empty() || group.is_some() {
                let tests = members.into_iter().zip(portions).collect();
                parts.push(Part { name: name.to_owned(), points: points as u64, scoring, requires, tests });
            }
        }
        Ok(parts)
    }

    pub(super) fn leave_out_requirements(&mut self) {
        for group in self.problem.groups.iter().filter(|group| !group.requires.is_empty()) {
            self.note(format!("`{}` scores even if the groups that it requires fail", group.name));
        }
    }

    pub(super) fn leave_out_groups(&mut self, reason: &str) {
        if !self.problem.groups.is_empty() {
            self.note(format!(
                "the groups and their points are left out, since {reason}; verdicts stay the same"
            ));
        }
    }
}

/// Whole numbers in proportion to `weights` that add up to `points`, and whether none was rounded.
fn portions(points: u64, weights: &[f64]) -> (Vec<u64>, bool) {
    let total: f64 = weights.iter().sum();
    let (mut so_far, mut given, mut exact) = (0.0, 0, true);
    let portion = |weight: &f64| {
        so_far += if total > 0.0 { weight / total } else { 1.0 / weights.len() as f64 };
        let due = so_far * points as f64;
        exact &= (due - due.round()).abs() < 1e-6;
        let before = given;
        given = (due.round() as u64).max(before);
        given - before
    };
    (weights.iter().map(portion).collect(), exact)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn portions_add_up_and_follow_the_weights() {
        assert_eq!(portions(100, &[1.0; 3]), (vec![33, 34, 33], false));
        assert_eq!(portions(40, &[1.0, 3.0]), (vec![10, 30], true));
        assert_eq!(portions(10, &[0.0, 0.0]), (vec![5, 5], true));
    }
}
