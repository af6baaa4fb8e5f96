//! Decides whether a problem is ready. Each check reports its findings and how to fix them.

mod bounds;
mod checker;
mod constant;
mod damage;
mod damaged_answers;
mod disagreement;
mod findings;
mod groups;
mod inputs;
mod mistakes;
mod mixed;
mod no_solution;
mod other_answers;
mod small_tests;
mod statement;
mod stored;
mod strength;
mod submissions;
mod timing;
mod tolerance;
mod validator;
mod worse_jury;

use std::time::Instant;

use serde::Serialize;

pub(crate) use findings::{Check, CheckStatus, Finding, Severity};
use timing::Timing;

use super::profile::Profile;
use crate::build::{BuiltTest, make_tests};
use crate::error::{Error, Fault, Result};
use crate::judge::{Explained, Report};
use crate::jury::{Jury, Test};
use crate::run::Source;
use crate::text::{counted, grouped, typed_word};

#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub(crate) seed: &'a str,
    /// Give slow submissions the whole time limit on every test, and test a built-in problem's formula on
    /// many more positions.
    pub(crate) deep: bool,
    pub(crate) explained: Explained,
}

/// This is the JSON report, so its field names must not change.
#[derive(Serialize)]
pub(crate) struct Verification {
    pub(crate) problem: String,
    pub(crate) title: String,
    /// The seed of the tests that were examined.
    pub(crate) seed: String,
    /// Whether the seed has any effect.
    #[serde(skip)]
    pub(crate) has_generated_tests: bool,
    /// No finding is an error.
    pub(crate) ready: bool,
    pub(crate) checks: Vec<Check>,
    pub(crate) timing: Option<Timing>,
    pub(crate) profile: Option<Profile>,
    /// The results of the problem's own submissions on its tests.
    pub(crate) judging: Option<Report>,
}

impl Verification {
    /// The result for a problem of a contest that cannot be opened. The other problems are still verified.
    pub(crate) fn unreadable(name: &str, error: Error) -> Result<Self> {
        let checks = vec![or_broken(Err(error.with_fault(Fault::Problem)))?.named("settings")];
        let (problem, title) = (name.to_owned(), name.to_owned());
        let (seed, has_generated_tests, ready, timing, profile, judging) = Default::default();
        Ok(Self { problem, title, seed, has_generated_tests, ready, checks, timing, profile, judging })
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().flat_map(|check| &check.findings)
    }
}

/// What the checks work on.
struct Audit<'a> {
    jury: &'a Jury<'a>,
    seed: &'a str,
    deep: bool,
    built: Vec<BuiltTest>,
    tests: Vec<Test>,
    built_at: Instant,
}

impl Audit<'_> {
    /// The remedy for weak tests, where `cairn plan` can be used. The other remedy is to do it by hand.
    fn remedy(&self, by_hand: &str) -> String {
        let problem = self.jury.problem;
        let can_plan = problem.spec.is_some() && super::keep::problem_folder(problem, "plan").is_ok();
        if can_plan { format!("run `{}`, or {by_hand}", problem.command("plan")) } else { by_hand.to_owned() }
    }

    /// Whether the author wrote the checker, as a program or as an output spec.
    fn has_own_checker(&self) -> bool {
        self.jury.problem.checker_program().is_some() || self.jury.problem.output_spec().is_some()
    }

    /// A command that runs a submission on the tests that were examined.
    fn command(&self, name: &str, source: &Source) -> String {
        let problem = self.jury.problem;
        problem.command_with(name, [source.name.clone()].into_iter().chain(problem.seed_flag(self.seed)))
    }
}

type TestCheck = fn(&Audit) -> Result<Check>;

/// The checks that need only the tests, in the order of the report.
const TEST_CHECKS: [(&str, TestCheck); 7] = [
    ("generators", inputs::generators),
    ("duplicates", inputs::duplicates),
    ("lock", inputs::lock),
    ("bounds", bounds::check),
    ("constant", constant::check),
    ("validator", validator::check),
    ("checker", checker::check),
];
/// The checks that run the submissions.
const SUBMISSION_CHECKS: [&str; 3] = ["submissions", "catches", "time"];

/// Runs all checks, and reports the current step to `doing`. An error in the problem becomes a
/// finding. Only a failure of Cairn itself is returned as an error.
pub(crate) fn verify(jury: &Jury, options: Options, doing: &(dyn Fn(&str) + Sync)) -> Result<Verification> {
    let (problem, seed) = (jury.problem, options.seed);
    let has_generated_tests = problem.recipes().next().is_some();
    let (mut checks, mut timing, mut judging, mut profile) = (Vec::new(), None, None, None);
    doing("tests");
    match make_tests(jury, seed, &|| ()) {
        Ok(built) => {
            let tests = built.iter().map(|built| built.test.clone()).collect();
            let audit = Audit { jury, seed, deep: options.deep, built, tests, built_at: Instant::now() };
            let mut check = Check::new(format!("built {}", counted(audit.tests.len(), "test")));
            if has_generated_tests && seed != problem.seed {
                let own = typed_word(&problem.seed);
                check.notes.push(format!(
                    "without --seed, `build` and `export` use other tests, with the seed {own}"
                ));
            }
            checks.push(check.with(groups::findings(problem)).named("tests"));
            for (name, check) in TEST_CHECKS {
                doing(name);
                checks.push(or_broken(check(&audit))?.named(name));
            }
            doing("strength");
            let strength = strength::check(&audit).map(|(check, found)| {
                profile = Some(found);
                check
            });
            checks.push(or_broken(strength)?.named("strength"));
            let submissions = submissions::judge(&audit, true, options.explained, doing)?;
            doing("time");
            let time = timing::check(&audit, &submissions).map(|(check, margins)| {
                timing = margins;
                check
            });
            let differing = other_answers::finding(&audit, &Vec::from_iter(submissions.each()));
            let verdicts = or_broken(differing.map(|finding| submissions.verdicts().with(finding)))?;
            let judged = [verdicts, submissions.catches(&audit), or_broken(time)?];
            checks.extend(judged.into_iter().zip(SUBMISSION_CHECKS).map(|(check, name)| check.named(name)));
            judging = Some(submissions.report).filter(|report| !report.submissions.is_empty());
        }
        Err(error) => {
            checks.push(or_broken(Err(error))?.named("tests"));
            let others =
                TEST_CHECKS.iter().map(|&(name, _)| name).chain(["strength"]).chain(SUBMISSION_CHECKS);
            checks.extend(others.map(|name| Check::skipped("the tests could not be built").named(name)));
        }
    }
    if !problem.statements.is_empty() {
        checks.push(or_broken(statement::check(problem))?.named("statement"));
    }
    if let Some(builtin) = problem.builtin_solver() {
        doing("formula");
        checks.push(formula(builtin.test_formula(options.deep)).named("formula"));
    }
    if let Some((profile, timing)) = profile.as_mut().zip(timing.as_ref()) {
        profile.slowest = Some(timing.slowest());
    }
    let ready = checks.iter().all(|check| check.status != CheckStatus::Failed);
    let (problem, title) = (problem.name.clone(), problem.title.clone());
    Ok(Verification {
        problem,
        title,
        seed: seed.to_owned(),
        has_generated_tests,
        ready,
        checks,
        timing,
        profile,
        judging,
    })
}

/// Only the check that each submission gets its expected result, on tests that were built with `seed`.
/// A submission is run only until its verdict and its score are known.
pub(crate) fn verify_submissions(
    jury: &Jury,
    seed: &str,
    tests: Vec<Test>,
    doing: &(dyn Fn(&str) + Sync),
) -> Result<Check> {
    jury.prepare()?;
    let built = tests.iter().map(|test| BuiltTest { test: test.clone(), cases: None }).collect();
    let audit = Audit { jury, seed, deep: false, built, tests, built_at: Instant::now() };
    Ok(submissions::judge(&audit, false, Explained::None, doing)?.verdicts())
}

/// If one of the problem's own programs fails during a check, that check has failed.
fn or_broken(check: Result<Check>) -> Result<Check> {
    let error = match check {
        Err(error) if error.fault() != Fault::Tool => error,
        other => return other,
    };
    let text = error.to_string();
    let finding = Finding::broken("problem-broken", text.split("\n  help: ").next().unwrap_or_default())
        .remedy(error.remedy().unwrap_or("fix the program or the file that the message names"));
    Ok(Check::new("the check stopped because of an error in the problem").with([finding]))
}

fn formula(comparison: Result<u64, String>) -> Check {
    match comparison {
        Ok(count) => {
            Check::new(format!("the formula agrees with brute force on {} positions", grouped(count)))
        }
        Err(position) => {
            let finding = Finding::broken("formula-wrong", format!("the formula is wrong on {position}"))
                .remedy("this is a bug in Cairn: please report it, and do not use these answers");
            Check::new("the formula disagrees with brute force").with([finding])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_that_disagrees_with_brute_force_fails() {
        let check = formula(Err("n=4 m=3".to_owned())).named("formula");
        assert_eq!((check.status, check.findings[0].name), (CheckStatus::Failed, "formula-wrong"));
        assert!(check.findings[0].message.ends_with("n=4 m=3"));
    }
}
