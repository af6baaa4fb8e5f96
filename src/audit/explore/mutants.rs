//! Runs mutants of the reference solution on the best small inputs. An input that tells a subtle mutant apart
//! from the solution is likely to show other subtle mistakes too.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::feature::{Feature, FeatureFamily};
use super::{Explorer, PoolEntry};
use crate::audit::probe::{Ending, Observation, Probe, ProbeBudget, Subject};
use crate::check::{Files, Standard, Status};
use crate::error::Result;
use crate::parallel;

/// Each mutant runs on the inputs up to each of these numbers in turn, and all do one round before the next.
const ROUNDS: [usize; 8] = [16, 64, 200, 500, 1200, 3000, 8000, 20_000];
/// A mutant that has failed on this many inputs, and on one of this many, needs no more: any tests catch it.
const EASY: (usize, usize) = (6, 4);
/// A mutant that has failed on this many inputs leaves enough of a choice.
const ENOUGH: usize = 40;

struct Mutant<'a> {
    subject: &'a Subject,
    next: usize,
    /// The places of the inputs that it fails on.
    failed: Vec<usize>,
    stopped: usize,
}

impl Mutant<'_> {
    fn is_easy(&self) -> bool {
        self.failed.len() >= EASY.0 && self.failed.len() * EASY.1 >= self.next
    }

    fn is_done(&self) -> bool {
        self.is_easy() || self.failed.len() >= ENOUGH || self.stopped >= 3
    }
}

impl Explorer<'_> {
    /// Gives each small entry a feature for each mutant that fails on it.
    pub(crate) fn run_mutants(&self, mutants: &[Subject], is_late: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let Some(probe) = self.probe.filter(|_| !mutants.is_empty()) else { return Ok(()) };
        let pool = self.pool();
        let observed = pool.of_size(false).filter(|&number| pool.entries[number].run.is_some());
        let mut order = Vec::from_iter(pool.ranked(observed.clone(), &[]).take(ROUNDS[4]));
        let mut rest = Vec::from_iter(observed.filter(|number| !order.contains(number)));
        let random = &mut self.random();
        random.shuffle(&mut rest);
        order.append(&mut rest);
        let entries = Vec::from_iter(order.iter().map(|&number| Arc::clone(&pool.entries[number])));
        drop(pool);

        let mut mutants = Vec::from_iter(mutants.iter().map(|subject| Mutant {
            subject,
            next: 0,
            failed: vec![],
            stopped: 0,
        }));
        for end in ROUNDS {
            // A mutant that has never failed may be correct, so the others come first.
            mutants.sort_by_key(|mutant| mutant.failed.is_empty());
            let advance = |mutant| self.advance(probe, mutant, &entries[..end.min(entries.len())], is_late);
            mutants = parallel::try_map(parallel::default_jobs(), &mutants, advance)?;
        }
        let mut features = vec![Vec::new(); order.len()];
        for (number, mutant) in mutants.iter().enumerate().filter(|(_, mutant)| !mutant.is_easy()) {
            mutant
                .failed
                .iter()
                .for_each(|&place| features[place].push(Feature::new(FeatureFamily::Mutant, number)));
        }
        let mut pool = self.pool();
        order.iter().zip(&features).for_each(|(&entry, features)| pool.give(entry, features, random));
        self.notes().mutants = mutants.iter().filter(|mutant| !mutant.failed.is_empty()).count();
        Ok(())
    }

    fn advance<'m>(
        &self,
        probe: &Probe,
        old: &Mutant<'m>,
        entries: &[Arc<PoolEntry>],
        is_late: &(dyn Fn() -> bool + Sync),
    ) -> Result<Mutant<'m>> {
        let mut mutant = Mutant { failed: old.failed.clone(), ..*old };
        let budget = ProbeBudget {
            max_stopped: 2,
            all: Duration::from_millis(200),
            ..ProbeBudget::of(self.time_for_one_run())
        };
        while mutant.next < entries.len() && !mutant.is_done() && !is_late() {
            let next = &entries[mutant.next..entries.len().min(mutant.next + 2000)];
            let inputs = Vec::from_iter(next.iter().map(|entry| entry.text().unwrap_or_default()));
            let seen = probe.observe(mutant.subject, &inputs, budget)?;
            self.runs.fetch_add(seen.len(), Ordering::Relaxed);
            for (entry, observation) in next.iter().zip(seen) {
                mutant.stopped += usize::from(observation.ending == Ending::Stopped);
                mutant.failed.extend(self.differs(entry, &observation).then_some(mutant.next));
                mutant.next += 1;
            }
        }
        Ok(mutant)
    }

    /// A checker program is too slow here, so only the first line counts then. That usually has the verdict or the value.
    fn differs(&self, entry: &PoolEntry, mutant: &Observation) -> bool {
        let Some(run) = entry.run.as_ref().filter(|_| mutant.ending == Ending::Finished) else {
            return mutant.ending == Ending::Crashed;
        };
        if let (Some(spec), Some(input)) = (self.jury.problem.output_spec(), entry.text()) {
            let check = || spec.check(Files::new(input, &mutant.output[..], &run.output[..]), true);
            return mutant.output != run.output
                && matches!(check().status(), Status::WrongAnswer | Status::PresentationError);
        }
        let comparison =
            self.jury.problem.comparison().filter(|_| self.jury.problem.checker_program().is_none());
        let [output, answer] = [&mutant.output, &run.output].map(|text| match comparison {
            Some(_) => &text[..],
            None => text.split(|&byte| byte == b'\n').next().unwrap_or_default(),
        });
        let check =
            || comparison.unwrap_or(Standard::Tokens).check(Files::new(std::io::empty(), output, answer));
        output != answer && check().status() != Status::Accepted
    }
}
