//! The new inputs that a surviving mutant runs on: the series of `stress`, and finds of the guided search.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::FIRST_INPUTS;
use crate::audit::probe::Probe;
use crate::audit::search::{Candidate, Discoveries, FULL_SIZE, GuidedSearch, InputSource, Series};
use crate::error::Result;
use crate::jury::Jury;

/// The guided search gets this much time for each input that it must give.
const TIME_PER_INPUT: Duration = Duration::from_millis(5);
/// One of its inputs in this many is large.
const LARGE_PERIOD: usize = 16;

pub(super) struct NewInputs<'a> {
    jury: &'a Jury<'a>,
    seed: &'a str,
    series: Series<'a>,
    /// After the first inputs, every second one is of these. They are searched for when the first is needed.
    guided: OnceLock<Option<Discoveries<'a>>>,
    wanted: usize,
}

impl<'a> NewInputs<'a> {
    pub(super) fn new(jury: &'a Jury<'a>, seed: &'a str, count: usize) -> Result<Self> {
        let series = Series::new(jury, seed, FULL_SIZE)?.without_own_tests();
        Ok(Self {
            jury,
            seed,
            series,
            guided: OnceLock::new(),
            wanted: count.saturating_sub(FIRST_INPUTS) / 2,
        })
    }

    fn search(&self) -> Result<Discoveries<'a>> {
        let probe = Probe::new(self.jury)?;
        let mut guided = GuidedSearch::new(self.jury, probe.as_ref(), self.seed)?;
        let end = Instant::now() + (TIME_PER_INPUT * self.wanted as u32).min(Duration::from_secs(20));
        guided.explorer.search_small(&|| Instant::now() >= end)?;
        guided.explorer.add_large_recipes(self.wanted / LARGE_PERIOD)?;
        guided.explorer.add_waiting();
        Ok(guided.next(false, self.wanted).mixed_with(guided.next(true, self.wanted), LARGE_PERIOD - 1))
    }
}

impl InputSource for NewInputs<'_> {
    fn len(&self) -> usize {
        self.series.len()
    }

    fn candidate(&self, number: usize) -> Candidate {
        let turn =
            number.checked_sub(FIRST_INPUTS).filter(|turn| turn % 2 == 1 && self.jury.problem.spec.is_some());
        // If the search fails because of an error in the problem, the series meets that error too.
        let guided =
            turn.and_then(|turn| Some((self.guided.get_or_init(|| self.search().ok()).as_ref()?, turn / 2)));
        match guided {
            Some((found, turn)) if turn < found.len() => found.candidate(turn),
            _ => self.series.candidate(number),
        }
    }
}
