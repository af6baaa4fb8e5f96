//! Makes sure that two tests catch each of the problem's wrong submissions.

use super::choice::{Checked, Choice};
use super::{Plan, Planner, pack};
use crate::audit::search::{run_alone, run_within};
use crate::error::Result;
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::problem::Submission;
use crate::run::{Compiled, Program};
use crate::verdict::Verdict;

const WANTED: usize = 2;

/// More tests, for the submissions that fail fewer than two of those that are checked.
pub(super) fn for_wrong_submissions(
    planner: &Planner,
    plan: &mut Plan,
    checked: &mut Checked,
    is_late: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Choice>> {
    let (jury, explorer, jobs) = (planner.jury, checked.explorer, parallel::default_jobs());
    let is_wrong = |it: &&Submission| {
        !it.expected.contains(&Verdict::Accepted) && jury.runner.has_tools_for(&it.source.name)
    };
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
    let mut counted = Vec::new();
    for (name, places, program) in parallel::try_map(jobs, &wrong, count_failures)?.into_iter().flatten() {
        checked.needed.extend(places.iter().flatten());
        counted.push((name, places.len(), program));
    }

    let mut found = Vec::new();
    if counted.iter().any(|(_, failures, _)| *failures < WANTED) {
        let pool = explorer.pool();
        let open = pool.of_size(true).filter(|number| !checked.excluded.contains(number));
        let mut large = Vec::from_iter(
            pool.ranked(open, &checked.chosen).map(|number| Choice::of(explorer, &pool, number)),
        )
        .into_iter();
        drop(pool);
        let mut small = pack::spare_tests(checked)?.into_iter();
        let mut spare = (0..).map_while(|turn| {
            if turn % 20 == 0 {
                large.next().or_else(|| small.next())
            } else {
                small.next().or_else(|| large.next())
            }
        });
        // It always tries a few, because counting the failures may have used up its time.
        for round in 0.. {
            let (batch, open) = (
                Vec::from_iter(spare.by_ref().take(40)),
                Vec::from_iter((0..counted.len()).filter(|&at| counted[at].1 < WANTED)),
            );
            if batch.is_empty() || open.is_empty() || (round >= 8 && is_late()) {
                break;
            }
            let catch = |choice: &Choice| -> Result<Vec<usize>> {
                let Some(test) = choice.test_with(explorer, planner.seed)? else { return Ok(Vec::new()) };
                let Ok(answer) = jury.forking().solve(&test.input) else { return Ok(Vec::new()) };
                let test = Test { answer, ..test };
                let failing = open.iter().map(|&at| Ok(fails(jury, &counted[at].2, &test)?.then_some(at)));
                failing.filter_map(Result::transpose).collect()
            };
            let caught = parallel::try_map(jobs, &batch, catch)?;
            for (mut choice, caught) in batch.into_iter().zip(caught) {
                if let Some(&needed) = caught.iter().find(|&&at| counted[at].1 < WANTED) {
                    choice.test.why = format!("{} fails on it", counted[needed].0);
                    caught.iter().for_each(|&at| counted[at].1 = WANTED.min(counted[at].1 + 1));
                    found.push(choice);
                }
            }
        }
    }
    plan.wrong_submissions = counted.into_iter().map(|(name, failures, _)| (name, failures)).collect();
    Ok(found)
}

/// A failure counts only if an ordinary run repeats it.
fn fails(jury: &Jury, program: &Program, test: &Test) -> Result<bool> {
    let limits = jury.problem.limits;
    let first = run_within(&jury.forking(), program, test, limits)?;
    Ok(match first.verdict {
        Verdict::Accepted => false,
        Verdict::TimeLimit if first.is_clearly_too_slow(program.time_limit(limits.time)) => true,
        Verdict::TimeLimit => run_alone(jury, program, test)?.verdict != Verdict::Accepted,
        _ => run_within(jury, program, test, limits)?.verdict != Verdict::Accepted,
    })
}
