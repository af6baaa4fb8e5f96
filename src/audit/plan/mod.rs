//! Chooses a strong set of tests from a problem's spec and its solutions.

mod bounds;
mod catches;
mod choice;
mod choose;
pub(crate) mod file;
mod group;
mod pack;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::explore::{Origin, Scope};
use super::flaws::{Examiner, Flaw};
use super::probe::Probe;
use super::profile::{Profile, Slowest};
use super::subtask::{has_own_limits, options_of};
use crate::error::{Error, Result};
use crate::jury::{Jury, Test};
use crate::problem::{Problem, SPEC_FILE};
use crate::spec::Coverage;

/// The most bytes that the inputs of a plan have together, unless two tests already have more.
pub(crate) const MAX_TOTAL_BYTES: usize = 200 << 20;
/// The report follows the branches of the reference solution for this long.
const TRACING_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Options<'a> {
    pub(crate) seed: &'a str,
    /// With no time, the tests come from the spec alone.
    pub(crate) time: Duration,
    pub(crate) tests: usize,
}

pub(crate) enum Progress<'a> {
    /// What is going on, and how much of the search's time is used.
    Doing(&'static str, Duration),
    Found(&'a Flaw),
}

type Reporter<'a> = &'a (dyn Fn(Progress) + Sync);

#[derive(Clone)]
pub(crate) struct PlannedTest {
    /// One word for the kind of test.
    name: &'static str,
    /// Why it is in the plan, as a phrase.
    why: String,
    origin: Origin,
    scope: Scope,
}

/// The names are keys of the JSON report.
#[derive(Default, Serialize)]
pub(crate) struct Plan {
    #[serde(skip)]
    tests: Vec<PlannedTest>,
    /// The same tests with their answers, and the times of the reference solution.
    #[serde(skip)]
    solved: Vec<(Test, Duration)>,
    /// The flaws of the accepted solutions, each with a form of its input that the plan can store.
    #[serde(skip)]
    pub(crate) flaws: Vec<(Flaw, PlannedTest)>,
    /// The number of tests of each kind.
    pub(crate) kinds: BTreeMap<&'static str, usize>,
    pub(crate) bytes: u64,
    /// The different inputs that were considered, and the runs of the reference solution and its mutants.
    pub(crate) inputs: usize,
    pub(crate) runs: usize,
    /// The mutants of the reference solution that fail on some input.
    pub(crate) mutants: usize,
    /// The shapes of the large tests.
    pub(crate) shapes: Vec<String>,
    pub(crate) bounds: usize,
    pub(crate) bounds_missed: Vec<String>,
    /// For each wrong submission, how many tests it fails. They are counted up to two.
    pub(crate) wrong_submissions: BTreeMap<String, usize>,
    pub(crate) notes: Vec<String>,
    pub(crate) profile: Profile,
}

impl Plan {
    pub(crate) fn len(&self) -> usize {
        self.tests.len()
    }
}

/// What all groups share.
struct Planner<'a> {
    jury: &'a Jury<'a>,
    probe: Option<&'a Probe<'a>>,
    mutants: &'a [super::probe::Subject],
    examiner: &'a Examiner<'a>,
    /// The tests that the problem has apart from its plan.
    own_tests: &'a [Test],
    seed: &'a str,
    progress: Reporter<'a>,
}

pub(crate) fn plan(jury: &Jury, options: &Options, progress: Reporter) -> Result<Plan> {
    let (problem, mut plan) = (jury.problem, Plan::default());
    let spec = problem.spec_of(None).ok_or_else(|| {
        Error::tool(format!("{} has no {SPEC_FILE}, and tests are planned from that", problem.name))
            .help("describe the input there; a validator program can check the rest")
    })?;
    if !jury.can_solve() {
        return Err(Error::problem(format!(
            "{} has no reference solution to write the answers",
            problem.name
        ))
        .help("add a line such as: reference = \"submissions/accepted/solution.cpp\""));
    }
    let scopes = scopes(jury, &mut plan.notes);
    if scopes.len() > options.tests {
        return Err(Error::tool(format!("--tests {} is too few for {} groups", options.tests, scopes.len())));
    }
    progress(Progress::Doing("compiling", Duration::ZERO));
    jury.prepare()?;
    let own_tests = &crate::build::tests_of(jury, options.seed, &|| ())?;
    let (examiner, probed) = std::thread::scope(|scope| {
        let examiner = scope.spawn(|| Examiner::new(jury));
        let probe = || -> Result<_> {
            let probe = if options.time.is_zero() { None } else { Probe::new(jury)? };
            Ok((probe.as_ref().map_or(Ok(Vec::new()), Probe::mutants)?, probe))
        };
        let probed = probe();
        (examiner.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), probed)
    });
    let (examiner, (mutants, probe)) = (&examiner?, &probed?);
    plan.notes
        .extend(examiner.unsanitized().map(|name| format!("{name} could not be built with the sanitizers")));
    let planner =
        Planner { jury, probe: probe.as_ref(), mutants, examiner, own_tests, seed: options.seed, progress };

    // The last group has the widest limits, and gets a double share.
    let (shares, mut used) = (scopes.len() + 1, Duration::ZERO);
    for (at, scope) in scopes.iter().enumerate() {
        let is_last = at + 1 == scopes.len();
        let tests = if is_last { options.tests - plan.len() } else { (options.tests / shares).max(1) };
        let time = if is_last { options.time - used } else { options.time / shares as u32 };
        planner.plan_group(&mut plan, scope, group::GroupBudget { tests, time, used, is_last })?;
        used += time;
    }

    progress(Progress::Doing("writing the report", options.time));
    let tests = Vec::from_iter(plan.solved.iter().map(|(test, _)| test.clone()));
    let mut coverage = Coverage::new(spec);
    plan.bounds = coverage.missing().len();
    for test in tests.iter().chain(own_tests) {
        spec.validate(test.input.open()?, Some(&mut coverage)).ok();
    }
    plan.bounds_missed = coverage.missing().into_iter().map(|gap| gap.what).collect();
    plan.bytes = tests.iter().map(|test| test.input.size()).sum();
    plan.tests.iter().for_each(|test| *plan.kinds.entry(test.name).or_default() += 1);
    plan.profile = Profile::of(jury, probe.as_ref(), &tests, TRACING_TIME)?;
    let slowest = plan.solved.iter().zip(&plan.tests).max_by_key(|((_, time), _)| *time);
    plan.profile.slowest =
        slowest.filter(|((_, time), _)| !time.is_zero()).map(|((_, time), test)| Slowest {
            test: if let Origin::Recipe(recipe) = &test.origin { recipe.text() } else { test.why.clone() },
            cpu_ms: time.as_millis() as u64,
        });
    Ok(plan)
}

/// The groups that get tests, or the whole problem if it has none.
fn scopes(jury: &Jury, notes: &mut Vec<String>) -> Vec<Scope> {
    let Problem { groups, tests, .. } = jury.problem;
    let has_tests = |group: usize| tests.iter().any(|test| test.group == Some(group));
    let mut scopes = Vec::new();
    for (number, group) in groups.iter().enumerate() {
        let is_last = number + 1 == groups.len();
        if has_tests(number) && group.points == 0.0 && !is_last {
            continue;
        } else if has_tests(number) && !has_own_limits(jury, number) {
            notes.push(format!(
                "the group {} keeps only its own tests, because no constant or validator states its limits",
                group.name
            ));
        } else {
            scopes.push(Scope { group: Some(number), options: options_of(jury, number) });
        }
    }
    if scopes.is_empty() { vec![Scope::of_problem(jury.problem)] } else { scopes }
}
