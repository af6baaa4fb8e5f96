//! Checks that some test reaches every bound, variant and sum of the spec.

use super::{Audit, Check, Finding};
use crate::error::Result;
use crate::problem::Recipe;
use crate::spec::{Coverage, Spec, Unreached};

pub(super) fn check(audit: &Audit) -> Result<Check> {
    let problem = audit.jury.problem;
    let Some(spec) = problem.spec_of(None) else { return Ok(Check::skipped("there is no input.spec")) };
    let common = Coverage::new(spec).missing();
    let (mut total, mut findings) = (common.len(), Vec::new());
    findings.extend(reached(audit, spec, None)?.missing().iter().map(|gap| finding(audit, spec, gap, None)));
    // A group must reach only the bounds that its own constants set.
    for (index, group) in problem.groups.iter().enumerate().filter(|(_, group)| !group.constants.is_empty()) {
        let Some(spec) = group.spec.as_deref() else { continue };
        let is_own = |gap: &Unreached| common.iter().all(|other| other.what != gap.what);
        total += Coverage::new(spec).missing().into_iter().filter(is_own).count();
        let gaps = reached(audit, spec, Some(index))?.missing().into_iter().filter(is_own);
        findings.extend(gaps.map(|gap| finding(audit, spec, &gap, Some(index))));
    }
    Ok(Check::new(format!("the tests reach {} of {total} bounds", total - findings.len())).with(findings))
}

/// What the tests of a group reach. `None` means all tests.
fn reached(audit: &Audit, spec: &Spec, group: Option<usize>) -> Result<Coverage> {
    let mut coverage = Coverage::new(spec);
    for test in audit.tests.iter().filter(|test| group.is_none() || test.group == group) {
        // A group may widen a constant. Its tests are then invalid for the narrower spec, and do not count.
        spec.validate(test.input.open()?, Some(&mut coverage)).ok();
    }
    Ok(coverage)
}

/// An assertion or a validator may make a bound impossible to reach. So this is an error only if
/// Cairn can generate a valid input that reaches the bound.
fn finding(audit: &Audit, spec: &Spec, gap: &Unreached, group: Option<usize>) -> Finding {
    let groups = &audit.jury.problem.groups;
    let name = group.map(|group| &groups[group].name);
    let tests = name.map_or("no test".to_owned(), |name| format!("no test of the group {name}"));
    let message = format!("{tests} has {}", gap.what);
    let reaches = |recipe: &Recipe, index, group| {
        let input = audit.jury.generate_once(recipe.draw(audit.seed, index, group)).ok()?;
        let mut coverage = Coverage::new(spec);
        spec.validate(input.open().ok()?, Some(&mut coverage)).ok()?;
        audit.jury.validate_by_programs(&input, group, &[]).ok()?;
        Some(!coverage.missing().contains(gap))
    };
    let recipe = Recipe::spec(gap.preset.clone());
    // A test that is in no group would earn no points. The last group usually has the widest limits.
    let targets: Vec<Option<usize>> = match group {
        None if !groups.is_empty() => (0..groups.len()).rev().map(Some).collect(),
        _ => vec![group],
    };
    let key = |target: Option<usize>| target.map(|target| format!("group = \"{}\"", groups[target].name));
    let mut tries = targets.iter().flat_map(|&target| (0..4).map(move |index| (target, index)));
    match tries.find(|&(target, index)| reaches(&recipe, index, target) == Some(true)) {
        Some((target, index)) => {
            let mut keys = vec![format!("generator = \"{}\"", recipe.text())];
            keys.extend((index > 0).then(|| format!("count = {}", index + 1)));
            keys.extend(key(target));
            Finding::error("bound-not-reached", message)
                .remedy(audit.remedy(&format!("add a test with {}", keys.join(", "))))
        }
        None => Finding::warning("bound-not-reached", message).remedy(format!(
            "add such a test{}; if no valid input can reach this bound, narrow it in input.spec",
            key(targets[0]).map(|key| format!(" with {key}")).unwrap_or_default()
        )),
    }
}
