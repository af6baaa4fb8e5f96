//! Which groups a found input belongs in.
//!
//! A group may promise what neither the spec nor a validator checks, and a test that breaks the
//! promise would fail right programs. So an input moves only to a group that has limits of its own.

use crate::error::Fault;
use crate::files::Blob;
use crate::jury::{Jury, Test};
use crate::problem::TestOptions;
use crate::spec::Coverage;

/// The earliest group whose limits the test meets. Its recipe's group, or else the last, follows
/// unless failing the earliest already loses it. Each comes with the options of a test there.
pub(super) fn groups_for(jury: &Jury, test: &Test) -> Vec<(usize, TestOptions)> {
    let groups = &jury.problem.groups;
    let fitting = |group: usize| {
        let options = options_of(jury, group);
        jury.validate_with(&test.input, Some(group), &options).is_ok().then_some((group, options))
    };
    let usual = match test.group {
        Some(group) => Some((group, test.options.clone())),
        None => groups.len().checked_sub(1).and_then(fitting),
    };
    let earlier = 0..usual.as_ref().map_or(groups.len(), |(group, _)| *group);
    let mut fit = earlier.filter(|&group| groups[group].points > 0.0).filter_map(fitting);
    let earliest = fit.find(|&(group, _)| (group + 1..groups.len()).all(|later| differs(jury, group, later)));
    let is_lost =
        |group: usize| earliest.as_ref().is_some_and(|(first, _)| groups[group].requires.contains(first));
    let usual = usual.filter(|&(group, _)| !is_lost(group));
    earliest.into_iter().chain(usual).collect()
}

fn options_of(jury: &Jury, group: usize) -> TestOptions {
    let plan = jury.problem.tests.iter().rfind(|plan| plan.group == Some(group));
    plan.map(|plan| plan.options.clone()).unwrap_or_default()
}

/// Whether `group` has other bounds than `later`, or refuses one of its tests.
fn differs(jury: &Jury, group: usize, later: usize) -> bool {
    let (problem, options) = (jury.problem, options_of(jury, group));
    let bounds = |group| problem.spec_of(Some(group)).map(|spec| Coverage::new(spec).missing());
    let refuses = |input: Blob| {
        jury.validate_with(&input, Some(group), &options).is_err_and(|error| error.fault() == Fault::Invalid)
    };
    let mut plans = problem.tests.iter().rev().filter(|plan| plan.group == Some(later));
    bounds(group) != bounds(later) || plans.any(|plan| jury.input_of(plan).is_ok_and(refuses))
}
