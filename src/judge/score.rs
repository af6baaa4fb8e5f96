//! Computes scores from the fraction of the points that each test earned.

use super::{GroupScore, TestResult};
use crate::problem::{FULL_SCORE, Group, Problem, Scoring};
use crate::verdict::Verdict;

/// `results` come with their tests' indices. A group earns nothing unless it is `unlocked`, which
/// means that the groups it requires were passed.
pub(super) fn of_group<'a>(
    problem: &Problem,
    group: &Group,
    unlocked: bool,
    results: impl Iterator<Item = (usize, &'a TestResult)> + Clone,
) -> GroupScore {
    let share = match group.scoring {
        _ if !unlocked => 0.0,
        Scoring::All => lowest_share(results.clone().map(|(_, result)| result)),
        Scoring::Sum => {
            let weights = results.clone().map(|(index, result)| (problem.tests[index].weight, result.share));
            let (all, earned) = weights
                .fold((0.0, 0.0), |(all, earned), (weight, share)| (all + weight, earned + weight * share));
            if all > 0.0 { earned / all } else { lowest_share(results.clone().map(|(_, result)| result)) }
        }
    };
    let failure = results.map(|(_, result)| result.verdict).find(|&verdict| verdict != Verdict::Accepted);
    GroupScore {
        name: group.name.clone(),
        score: rounded(group.points * share),
        points: group.points,
        verdict: unlocked.then(|| failure.unwrap_or(Verdict::Accepted)),
    }
}

pub(super) fn total(groups: &[GroupScore], results: &[TestResult]) -> f64 {
    rounded(if groups.is_empty() {
        FULL_SCORE * lowest_share(results.iter())
    } else {
        groups.iter().map(|group| group.score).sum()
    })
}

fn lowest_share<'a>(results: impl Iterator<Item = &'a TestResult>) -> f64 {
    results.map(|result| result.share).fold(1.0, f64::min)
}

/// To six decimal places, so that three thirds add up to one.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}
