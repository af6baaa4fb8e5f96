//! How the scores of a contest are spread, and which tests were failed most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::points;
use crate::error::Result;
use crate::marking::{MarkedProblem, Ranking};
use crate::verdict::Verdict;

const BARS: usize = 10;
const MOST_FAILED: usize = 5;

pub(super) struct Spread {
    pub(super) mean: f64,
    pub(super) median: f64,
    pub(super) highest: f64,
    pub(super) bars: Vec<Bar>,
}

pub(super) struct Bar {
    /// The lowest score that it counts. The last bar counts only the full score.
    pub(super) from: String,
    pub(super) count: usize,
    /// Its height, in percent of the highest bar.
    pub(super) height: usize,
}

impl Spread {
    pub(super) fn of(scores: impl Iterator<Item = f64>, full: Option<f64>) -> Self {
        let mut scores = Vec::from_iter(scores);
        scores.sort_by(f64::total_cmp);
        let at = |index: usize| scores.get(index).copied().unwrap_or(0.0);
        let (count, highest) = (scores.len(), scores.last().copied().unwrap_or(0.0));
        let (full, mut counts) = (full.unwrap_or(highest).max(highest), [0; BARS + 1]);
        for score in &scores {
            counts[((score / full * BARS as f64 + 1e-9) as usize).min(BARS)] += 1;
        }
        let most = counts.into_iter().max().unwrap_or(0).max(1);
        let bar = |(index, count)| Bar {
            from: points(full * index as f64 / BARS as f64),
            count,
            height: count * 100 / most,
        };
        Self {
            mean: scores.iter().sum::<f64>() / count.max(1) as f64,
            median: at(count.saturating_sub(1) / 2).midpoint(at(count / 2)),
            highest,
            bars: counts.into_iter().enumerate().map(bar).collect(),
        }
    }
}

#[derive(Default)]
pub(super) struct FailedTest {
    pub(super) name: String,
    /// How many submissions ran on it. Judging skips a test that cannot change a score.
    pub(super) ran: usize,
    pub(super) failed: usize,
    pub(super) verdicts: BTreeMap<Verdict, usize>,
}

/// The tests of a problem that most submissions failed.
pub(super) fn most_failed(ranking: &Ranking, problem: &MarkedProblem) -> Result<Vec<FailedTest>> {
    let names = &problem.report.test_names;
    let mut tests =
        Vec::from_iter(names.iter().map(|name| FailedTest { name: name.clone(), ..FailedTest::default() }));
    for row in &ranking.ranking {
        let Some(judged) = row.problems[&problem.report.problem].submission()? else { continue };
        for (test, result) in tests.iter_mut().zip(judged.row(names)) {
            test.ran += usize::from(result.is_some());
            let verdict = result.map(|result| result.verdict);
            if let Some(verdict) = verdict.filter(|verdict| Verdict::REJECTIONS.contains(verdict)) {
                test.failed += 1;
                *test.verdicts.entry(verdict).or_default() += 1;
            }
        }
    }
    tests.sort_by_key(|test| Reverse(test.failed));
    Ok(tests.into_iter().take(MOST_FAILED).filter(|test| test.failed > 0).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_on_a_boundary_counts_for_the_bar_that_starts_there() {
        let spread = Spread::of([0.0, 29.9, 30.0, 90.0, 299.0, 300.0].into_iter(), Some(300.0));
        assert_eq!(
            Vec::from_iter(spread.bars.iter().map(|bar| bar.count)),
            [2, 1, 0, 1, 0, 0, 0, 0, 0, 1, 1]
        );
        assert_eq!((spread.median, spread.highest, &*spread.bars[3].from), (60.0, 300.0, "90"));
    }
}
