//! Every bound, variant and sum of the spec is reached by some test.

use super::{Audit, Check, Finding};
use crate::error::Result;
use crate::problem::{DEFAULT_SEED, Recipe};
use crate::spec::{Coverage, Gap, Spec};

pub(super) fn check(audit: &Audit) -> Result<Check> {
    let problem = audit.jury.problem;
    let Some(spec) = problem.spec_of(None) else { return Ok(Check::skipped("there is no input.spec")) };
    let common = Coverage::new(spec).missing();
    let (mut total, mut findings) = (common.len(), Vec::new());
    findings.extend(reached(audit, spec, None)?.missing().iter().map(|gap| finding(audit, spec, gap, None)));
    // A group answers only for the bounds that its own constants set.
    for (index, group) in problem.groups.iter().enumerate().filter(|(_, group)| !group.constants.is_empty()) {
        let Some(spec) = group.spec.as_deref() else { continue };
        let is_own = |gap: &Gap| common.iter().all(|other| other.what != gap.what);
        total += Coverage::new(spec).missing().into_iter().filter(is_own).count();
        let gaps = reached(audit, spec, Some(index))?.missing().into_iter().filter(is_own);
        findings.extend(gaps.map(|gap| finding(audit, spec, &gap, Some(index))));
    }
    Ok(Check::made(format!("{} of {total} reached", total - findings.len())).with(findings))
}

/// What the tests of a group reach, or with `None` all tests.
fn reached(audit: &Audit, spec: &Spec, group: Option<usize>) -> Result<Coverage> {
    let mut coverage = Coverage::new(spec);
    for test in audit.tests.iter().filter(|test| group.is_none() || test.group == group) {
        // A group may widen a constant. Its tests then reach nothing of the narrower spec.
        spec.validate(test.input.open()?, Some(&mut coverage)).ok();
    }
    Ok(coverage)
}

/// An assertion or a validator may keep a bound out of reach, so it is an error only with a valid
/// input in hand that reaches it.
fn finding(audit: &Audit, spec: &Spec, gap: &Gap, group: Option<usize>) -> Finding {
    let groups = &audit.jury.problem.groups;
    let name = group.map(|group| &groups[group].name);
    let tests = name.map_or("no test".to_owned(), |name| format!("no test of the group {name}"));
    let message = format!("{tests} has {}", gap.what);
    let reaches = |recipe: &Recipe, index, group| {
        let input = audit.jury.generate(recipe, recipe.seed(DEFAULT_SEED, index), group).ok()?;
        let mut coverage = Coverage::new(spec);
        spec.validate(input.open().ok()?, Some(&mut coverage)).ok()?;
        audit.jury.validate_by_programs(&input, group, &[]).ok()?;
        Some(!coverage.missing().contains(gap))
    };
    let recipe = Recipe::spec(gap.preset.clone());
    // Outside all groups a test would count for no score. The last group is usually the widest.
    let homes: Vec<Option<usize>> = match group {
        None if !groups.is_empty() => (0..groups.len()).rev().map(Some).collect(),
        _ => vec![group],
    };
    let key = |home: Option<usize>| home.map(|home| format!("group = \"{}\"", groups[home].name));
    let mut tries = homes.iter().flat_map(|&home| (0..4).map(move |index| (home, index)));
    match tries.find(|&(home, index)| reaches(&recipe, index, home) == Some(true)) {
        Some((home, index)) => {
            let mut keys = vec![format!("generator = \"{}\"", recipe.text())];
            keys.extend((index > 0).then(|| format!("count = {}", index + 1)));
            keys.extend(key(home));
            Finding::error("bound-not-reached", message, format!("add a test with {}", keys.join(", ")))
        }
        None => Finding::warning(
            "bound-not-reached",
            message,
            format!(
                "add a test that has it{}, or narrow input.spec if no valid input can",
                key(homes[0]).map(|key| format!(", with {key}")).unwrap_or_default()
            ),
        ),
    }
}
