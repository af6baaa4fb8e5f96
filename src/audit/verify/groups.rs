//! Where there are groups, every secret test counts for one, and their points are the usual total.

use super::Finding;
use super::findings::listed;
use crate::problem::{FULL_SCORE, Problem};

pub(super) fn findings(problem: &Problem) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(last) = problem.groups.last() else { return findings };
    let outside = problem.tests.iter().filter(|plan| !plan.sample && plan.group.is_none());
    let outside: Vec<String> = outside.map(|plan| plan.name.clone()).collect();
    if !outside.is_empty() {
        findings.push(Finding::warning(
            "test-in-no-group",
            listed("these secret tests are in no group, so failing them costs no points", &outside),
            format!("give each a group, as in group = \"{}\"", last.name),
        ));
    }
    // Thirds, written to two decimals, are near enough.
    let total = (problem.full_score() * 100.0).round() / 100.0;
    if (total - FULL_SCORE).abs() > 0.015 {
        findings.push(Finding::warning(
            "points-not-100",
            format!("the groups' points add up to {total}, not {FULL_SCORE}"),
            "change the groups' `points`, unless that total is meant",
        ));
    }
    findings
}
