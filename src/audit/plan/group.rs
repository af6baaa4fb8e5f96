//! Plans the tests of one group: searches, chooses, and checks the choice with the accepted solutions.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::choice::{Checked, Choice};
use super::choose::{Quotas, choose};
use super::{Plan, PlannedTest, Planner, Progress, bounds, catches};
use crate::audit::explore::{Explorer, Origin, Scope};
use crate::audit::flaws::{Flaw, Solved};
use crate::audit::search::with_input;
use crate::error::{Error, Result};
use crate::parallel;

const SHRINKING_TIME: Duration = Duration::from_secs(3);
/// The tests on which a solution fails are replaced this often, and then only left out.
const MAX_CHOICES: usize = 3;

pub(super) struct GroupBudget {
    pub(super) tests: usize,
    pub(super) time: Duration,
    /// The time of the earlier groups.
    pub(super) used: Duration,
    pub(super) is_last: bool,
}

impl Planner<'_> {
    pub(super) fn plan_group(&self, plan: &mut Plan, scope: &Scope, budget: GroupBudget) -> Result<()> {
        let (began, explorer) =
            (Instant::now(), &Explorer::new(self.jury, scope.clone(), self.probe, self.seed)?);
        let quotas = Quotas::of(budget.tests, explorer.spec);
        // Each part of the search ends at a share of the time, but gets its least share even after a slow part.
        let until = |doing: &'static str, end: f32, least: f32| {
            let deadline =
                (began + budget.time.mul_f32(end)).max(Instant::now() + budget.time.mul_f32(least));
            move || {
                (self.progress)(Progress::Doing(doing, budget.used + began.elapsed().min(budget.time)));
                Instant::now() >= deadline
            }
        };
        let has_wrong = budget.is_last && self.jury.problem.submissions.iter().any(|it| !it.is_accepted());
        let end = if has_wrong || self.examiner.has_second_opinion() { 0.85 } else { 0.95 };
        until("reading the spec", 0.0, 0.0)();
        explorer.start_from_spec(&Vec::from_iter(self.own_tests.iter().map(|test| test.input.clone())))?;
        explorer.search_small(&until("searching small inputs", 0.25, 0.2))?;
        explorer.search_large(&until("searching large inputs", 0.52, 0.0))?;
        explorer.add_large_recipes(if self.probe.is_some() {
            Quotas::needed(quotas.large)
        } else {
            quotas.large
        })?;
        explorer.search_small(&until(
            "searching small inputs",
            if self.mutants.is_empty() { end } else { 0.68 },
            0.0,
        ))?;
        explorer.run_mutants(self.mutants, &until("running mutants", end, 0.15))?;
        explorer.add_waiting();

        let own = self.own_tests.iter().filter(|test| test.group == scope.group || test.group.is_none());
        let seen = own.clone().map(|test| test.input.digest()).collect::<Result<_>>()?;
        let (tests, chosen, excluded, needed) = Default::default();
        let mut checked = Checked { explorer, tests, seen, chosen, excluded, needed };
        self.look_for_flaws(plan, &mut checked, &until("comparing the solutions", end + 0.08, 0.03))?;
        until("checking the tests", 0.0, 0.0)();
        for _ in 0..MAX_CHOICES {
            let choices = choose(&checked, &quotas, self.seed)?;
            if self.check(plan, &mut checked, choices)? == 0 {
                break;
            }
        }
        let mut needed = bounds::for_bounds(&mut checked, own, self.seed)?;
        if has_wrong && self.probe.is_some() {
            needed.extend(catches::for_wrong_submissions(
                self,
                plan,
                &mut checked,
                &until("running the wrong submissions", 1.0, 0.07),
            )?);
        }
        let ordinary = checked.tests.len();
        self.check(plan, &mut checked, needed)?;
        checked.needed.extend(ordinary..checked.tests.len());
        checked.limit_to(budget.tests);
        self.finish_group(plan, checked)
    }

    fn finish_group(
        &self,
        plan: &mut Plan,
        Checked { explorer, mut tests, chosen, .. }: Checked,
    ) -> Result<()> {
        if let (Some((flaw, _)), true) = (plan.flaws.last(), tests.is_empty()) {
            let error = Error::problem(format!("no test could be planned, because {}", flaw.summary()));
            return Err(with_input(error, &flaw.test.input)
                .help("fix the solution, or state in input.spec what it relies on"));
        }
        let pool = explorer.pool();
        for presets in
            chosen.iter().map(|&it| &pool.entries[it]).filter(|it| it.is_large).flat_map(|it| &it.presets)
        {
            let shapes = explorer.vocabulary.shapes_in(presets).map(|(name, _)| name.to_owned());
            shapes.for_each(|shape| plan.shapes.extend((!plan.shapes.contains(&shape)).then_some(shape)));
        }
        plan.inputs += pool.entries.len();
        plan.runs += explorer.runs.load(Ordering::Relaxed);
        plan.mutants = plan.mutants.max(explorer.notes().mutants);
        // A contestant learns the most from a small test, so those come first.
        tests.sort_by_key(|(planned, (test, _))| {
            (planned.name == "large", planned.name == "random", test.input.size())
        });
        for (planned, solved) in tests {
            plan.tests.push(planned);
            plan.solved.push(solved);
        }
        Ok(())
    }

    /// Examines the inputs on which the reference solution seemed to fail, and then the best of the others.
    fn look_for_flaws(
        &self,
        plan: &mut Plan,
        checked: &mut Checked,
        is_late: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let explorer = checked.explorer;
        let suspects = std::mem::take(&mut explorer.notes().suspects);
        let choice = |origin| Choice::new(explorer, "suspect", String::new(), origin);
        for suspect in suspects.into_iter().take(4) {
            self.examine(plan, checked, &[choice(suspect)])?;
        }
        if self.examiner.has_second_opinion() && self.probe.is_some() {
            for batch in super::pack::spare_tests(checked)?.chunks(8).take_while(|_| !is_late()) {
                self.examine(plan, checked, batch)?;
            }
        }
        Ok(())
    }

    /// Adds the choices that are new and that every accepted solution passes. Returns how many were not added.
    fn check(&self, plan: &mut Plan, checked: &mut Checked, choices: Vec<Choice>) -> Result<usize> {
        let (results, mut rejected) = (self.examine(plan, checked, &choices)?, 0);
        for (choice, solved) in choices.into_iter().zip(results) {
            match solved {
                Some(solved) if checked.seen.insert(solved.0.input.digest()?) => {
                    checked.chosen.extend(choice.entries);
                    checked.tests.push((choice.test, solved));
                }
                _ => {
                    checked.excluded.extend(choice.entries);
                    rejected += 1;
                }
            }
        }
        Ok(rejected)
    }

    /// Runs the accepted solutions on each choice, and reports each new kind of flaw.
    fn examine(
        &self,
        plan: &mut Plan,
        checked: &mut Checked,
        choices: &[Choice],
    ) -> Result<Vec<Option<Solved>>> {
        let (explorer, mut results) = (checked.explorer, Vec::new());
        let jobs = parallel::default_jobs().max(1);
        for batch in choices.chunks(4 * jobs) {
            let known = Vec::from_iter(plan.flaws.iter().map(|(flaw, _)| flaw.clone()));
            let examine = |choice: &Choice| -> Result<_> {
                let Some(test) = choice.test_with(explorer, self.seed)? else { return Ok(None) };
                self.examiner.examine(&test, choice.known.as_ref().map(|known| known.1), &known).map(Some)
            };
            for (choice, result) in batch.iter().zip(parallel::try_map(jobs, batch, examine)?) {
                if let Some(Err(flaw)) = &result {
                    checked.excluded.extend(&choice.entries);
                    self.report(plan, flaw, &choice.test)?;
                }
                results.push(result.and_then(Result::ok));
            }
        }
        Ok(results)
    }

    fn report(&self, plan: &mut Plan, flaw: &Flaw, planned: &PlannedTest) -> Result<()> {
        if plan.flaws.iter().any(|(known, _)| known.is_like(flaw)) {
            return Ok(());
        }
        let flaw = self.examiner.shrunk(flaw.clone(), SHRINKING_TIME)?;
        (self.progress)(Progress::Found(&flaw));
        let origin = Origin::of(&flaw.test.input.bytes()?).unwrap_or_else(|| planned.origin.clone());
        let stored = PlannedTest { name: "flaw", why: flaw.summary(), origin, scope: planned.scope.clone() };
        plan.flaws.push((flaw, stored));
        Ok(())
    }
}
