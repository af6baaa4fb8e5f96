//! Makes sure that two tests catch each of the problem's wrong submissions.

use super::choice::{Checked, Choice};
use super::{Plan, PlannedTest, Planner, pack};
use crate::audit::explore::Origin;
use crate::audit::search::{run_alone, run_within};
use crate::error::Result;
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::problem::Submission;
use crate::run::{Compiled, Program};
use crate::verdict::Verdict;

const WANTED: usize = 2;
/// The number of recipes that are tried after one that catches a submission.
const SIMILAR: usize = 8;
const BATCH: usize = 40;
const MIN_ROUNDS: usize = 8;

/// A wrong submission, and the number of tests that it fails, up to [`WANTED`].
struct Target {
    name: String,
    failures: usize,
    program: Program,
}

/// More tests, for the submissions that fail fewer than two of those that are checked.
pub(super) fn for_wrong_submissions(
    planner: &Planner,
    plan: &mut Plan,
    checked: &mut Checked,
    is_late: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Choice>> {
    let (jury, jobs) = (planner.jury, parallel::default_jobs());
    let is_wrong =
        |it: &&Submission| !it.expected.contains(&Verdict::Accepted) && jury.runner.has_tools_for(&it.source);
    let wrong = Vec::from_iter(jury.problem.submissions.iter().filter(is_wrong));
    jury.runner.precompile_headers_for(&Vec::from_iter(wrong.iter().map(|it| &it.source)));
    let own = planner.own_tests.iter().map(|test| (None, test));
    let tests = Vec::from_iter(checked.lasting().map(|(place, test)| (Some(place), test)).chain(own));
    let count_failures = |submission: &&Submission| -> Result<_> {
        let Compiled::Ready(program) = jury.compile(&submission.source)? else { return Ok(None) };
        let mut tests = tests.clone();
        let is_slow = submission.expected.contains(&Verdict::TimeLimit);
        tests.sort_by_key(|(_, test)| if is_slow { !test.input.size() } else { test.input.size() });
        let failing = tests.iter().map(|&(place, test)| Ok(fails(jury, &program, test)?.then_some(place)));
        let places = failing.filter_map(Result::transpose).take(WANTED).collect::<Result<Vec<_>>>()?;
        Ok(Some((submission.name.clone(), places, program)))
    };
    let (mut targets, mut similar) = (Vec::new(), Vec::new());
    for (name, places, program) in parallel::try_map(jobs, &wrong, count_failures)?.into_iter().flatten() {
        if let [Some(only)] = places[..] {
            similar.extend(similar_to(checked, &checked.tests[only].0));
        }
        checked.needed.extend(places.iter().flatten());
        targets.push(Target { name, failures: places.len(), program });
    }
    let is_done = targets.iter().all(|target| target.failures == WANTED);
    let found = if is_done { Vec::new() } else { search(planner, checked, &mut targets, similar, is_late)? };
    plan.wrong_submissions = targets.into_iter().map(|target| (target.name, target.failures)).collect();
    Ok(found)
}

/// A mistake that one recipe shows is most likely to show again in a similar recipe.
fn similar_to(checked: &Checked, test: &PlannedTest) -> Vec<Choice> {
    let Origin::Recipe(recipe) = &test.origin else { return Vec::new() };
    let choice = |origin| Choice::new(checked.explorer, test.name, String::new(), origin);
    checked.explorer.similar_to(recipe, SIMILAR).into_iter().map(choice).collect()
}

/// The inputs of the pool that are not tests yet, from the best on. A few large ones are among many small ones.
fn spare_tests(checked: &Checked) -> Result<impl Iterator<Item = Choice> + use<>> {
    let mut small = pack::spare_tests(checked)?.into_iter();
    let pool = checked.explorer.pool();
    let open = pool.of_size(true).filter(|number| !checked.excluded.contains(number));
    let large = pool.ranked(open, &checked.chosen).map(|number| Choice::of(checked.explorer, &pool, number));
    let mut large = Vec::from_iter(large).into_iter();
    Ok((0..).map_while(move |turn| match turn % 20 {
        0 => large.next().or_else(|| small.next()),
        _ => small.next().or_else(|| large.next()),
    }))
}

/// Tries the `similar` tests and then the spare ones, until enough of them catch each target.
fn search(
    planner: &Planner,
    checked: &Checked,
    targets: &mut [Target],
    mut similar: Vec<Choice>,
    is_late: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Choice>> {
    let (jury, jobs) = (planner.jury, parallel::default_jobs().max(1));
    let (mut spare, mut seen, mut found, mut rounds) =
        (spare_tests(checked)?, checked.seen.clone(), vec![], 0);
    // It always tries a few, because counting the failures may have used up its time.
    while rounds < MIN_ROUNDS || !similar.is_empty() || !is_late() {
        rounds += usize::from(similar.is_empty());
        let batch = match similar.len() {
            0 => Vec::from_iter(spare.by_ref().take(BATCH)),
            count => Vec::from_iter(similar.drain(..count.min(jobs))),
        };
        let open = Vec::from_iter((0..targets.len()).filter(|&at| targets[at].failures < WANTED));
        if batch.is_empty() || open.is_empty() {
            break;
        }
        let catch = |choice: &Choice| -> Result<_> {
            let Some(test) = choice.test_with(checked.explorer, planner.seed)? else { return Ok(None) };
            let digest = test.input.digest()?;
            let answer = (!seen.contains(&digest)).then(|| jury.forking().solve(&test.input));
            let Some(Ok(answer)) = answer else { return Ok(None) };
            let test = Test { answer, ..test };
            let failing = open.iter().map(|&at| Ok(fails(jury, &targets[at].program, &test)?.then_some(at)));
            Ok(Some((digest, failing.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?)))
        };
        let results = parallel::try_map(jobs, &batch, catch)?;
        for (mut choice, result) in batch.into_iter().zip(results) {
            let Some((_, mut caught)) = result.filter(|(digest, _)| seen.insert(*digest)) else { continue };
            caught.retain(|&at| targets[at].failures < WANTED);
            let Some(&first) = caught.first() else { continue };
            caught.iter().for_each(|&at| targets[at].failures += 1);
            if caught.iter().any(|&at| targets[at].failures < WANTED) {
                similar.extend(similar_to(checked, &choice.test));
            }
            choice.test.why = format!("{} fails on it", targets[first].name);
            found.push(choice);
        }
    }
    Ok(found)
}

/// A failure counts only if an ordinary run repeats it.
fn fails(jury: &Jury, program: &Program, test: &Test) -> Result<bool> {
    let limits = jury.limits_of(test);
    let first = run_within(&jury.forking(), program, test, limits)?;
    Ok(match first.verdict {
        Verdict::Accepted => false,
        Verdict::TimeLimit if first.is_clearly_too_slow(program.time_limit(limits.time)) => true,
        Verdict::TimeLimit => run_alone(jury, program, test)?.verdict != Verdict::Accepted,
        _ => run_within(jury, program, test, limits)?.verdict != Verdict::Accepted,
    })
}
