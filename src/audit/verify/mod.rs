//! Whether a problem is ready: a list of checks, each with its findings and their remedies.

mod bounds;
mod checker;
mod constant;
mod corrupt;
mod findings;
mod groups;
mod inputs;
mod submissions;
mod timing;
mod tolerance;
mod validator;

use std::time::Instant;

use serde::Serialize;

pub(crate) use findings::{Check, Finding, Severity, Standing};
use timing::Timing;

use crate::build::{BuiltTest, make_tests};
use crate::error::{Fault, Result};
use crate::judge::{Explained, Report};
use crate::jury::{Jury, Test};
use crate::problem::DEFAULT_SEED;
use crate::text::{counted, grouped};

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// Hold a built-in's formula to the oracle on many more positions.
    pub(crate) deep: bool,
    pub(crate) explained: Explained,
}

/// This is the JSON report, so its names are promised.
#[derive(Serialize)]
pub(crate) struct Verification {
    pub(crate) problem: String,
    pub(crate) title: String,
    /// No finding is an error.
    pub(crate) ready: bool,
    pub(crate) checks: Vec<Check>,
    pub(crate) timing: Option<Timing>,
    /// The problem's own submissions on its tests.
    pub(crate) judging: Option<Report>,
}

impl Verification {
    pub(crate) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().flat_map(|check| &check.findings)
    }
}

/// What the checks work on.
struct Audit<'a> {
    jury: &'a Jury<'a>,
    built: Vec<BuiltTest>,
    tests: Vec<Test>,
    built_at: Instant,
}

type Inspection = fn(&Audit) -> Result<Check>;

/// The checks that need only the tests, in the order of the report.
const INSPECTIONS: [(&str, Inspection); 7] = [
    ("generators", inputs::generators),
    ("duplicates", inputs::duplicates),
    ("lock", inputs::lock),
    ("bounds", bounds::check),
    ("constant", constant::check),
    ("validator", validator::check),
    ("checker", checker::check),
];
const JUDGED: [&str; 3] = ["submissions", "catches", "time"];

/// Audits the jury's problem, and tells `doing` what it is busy with. A fault of the problem is a
/// finding; only a failure of the tool is an error.
pub(crate) fn verify(jury: &Jury, options: Options, doing: &(dyn Fn(&str) + Sync)) -> Result<Verification> {
    let problem = jury.problem;
    let (mut checks, mut timing, mut judging) = (Vec::new(), None, None);
    doing("tests");
    match make_tests(jury, DEFAULT_SEED, &|| ()) {
        Ok(built) => {
            let tests = built.iter().map(|built| built.test.clone()).collect();
            let audit = Audit { jury, built, tests, built_at: Instant::now() };
            let made = Check::made(format!("{} made", counted(audit.tests.len(), "test")));
            checks.push(made.with(groups::findings(problem)).named("tests"));
            for (name, inspect) in INSPECTIONS {
                doing(name);
                checks.push(or_broken(inspect(&audit))?.named(name));
            }
            let entrants = submissions::judge(&audit, options.explained, doing)?;
            doing("time");
            let time = timing::check(&audit, &entrants).map(|(check, margins)| {
                timing = margins;
                check
            });
            let judged = [entrants.verdicts(&audit), entrants.catches(&audit), or_broken(time)?];
            checks.extend(judged.into_iter().zip(JUDGED).map(|(check, name)| check.named(name)));
            judging = Some(entrants.report).filter(|report| !report.submissions.is_empty());
        }
        Err(error) => {
            checks.push(or_broken(Err(error))?.named("tests"));
            let others = INSPECTIONS.iter().map(|&(name, _)| name).chain(JUDGED);
            checks.extend(others.map(|name| Check::skipped("there are no tests").named(name)));
        }
    }
    if let Some(game) = problem.builtin_solver() {
        doing("formula");
        checks.push(formula(game.prove(options.deep)).named("formula"));
    }
    let ready = checks.iter().all(|check| check.status != Standing::Failed);
    Ok(Verification {
        problem: problem.name.clone(),
        title: problem.title.clone(),
        ready,
        checks,
        timing,
        judging,
    })
}

/// A check that one of the problem's own programs cut short has failed.
fn or_broken(check: Result<Check>) -> Result<Check> {
    check.or_else(|error| {
        if error.fault() == Fault::Tool {
            return Err(error);
        }
        let remedy = error.remedy().unwrap_or("mend the program or the file that is named").to_owned();
        let whole = error.to_string();
        let message = whole.split("\n  help: ").next().unwrap_or_default();
        Ok(Check::made("cut short").with([Finding::broken("problem-broken", message, remedy)]))
    })
}

fn formula(proof: Result<u64, String>) -> Check {
    match proof {
        Ok(positions) => Check::made(format!("agrees with the oracle on {} positions", grouped(positions))),
        Err(position) => Check::made("differs from the oracle").with([Finding::broken(
            "formula-wrong",
            format!("the formula and a search of the game disagree on {position}"),
            "this is a fault of Cairn itself: report it, and do not use these answers",
        )]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_that_the_oracle_refutes_fails() {
        let check = formula(Err("n=4 m=3".to_owned())).named("formula");
        assert_eq!((check.status, check.findings[0].name), (Standing::Failed, "formula-wrong"));
        assert!(check.findings[0].message.ends_with("n=4 m=3"));
    }
}
