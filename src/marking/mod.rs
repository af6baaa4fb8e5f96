//! Marks a contest: finds each contestant's sources, judges them, and ranks the contestants.

mod contestants;
mod ranking;
mod sources;

pub(crate) use contestants::{Contestant, find_contestants};
pub(crate) use ranking::{Absence, Cell, Mark, MarkedProblem, Ranking, Row};
pub(crate) use sources::{Found, Wanted};

use crate::error::Result;
use crate::files::Keeper;
use crate::judge::{EarlierResults, Explained, Options, judge_each};
use crate::jury::{Jury, Test};
use crate::run::Source;

#[derive(Clone, Copy)]
pub(crate) struct Marking<'a> {
    pub(crate) all_tests: bool,
    /// Run every submission, even if its result is cached.
    pub(crate) rejudge: bool,
    /// The language for the sources that can be in it.
    pub(crate) language: Option<&'a str>,
}

/// One cell for each contestant, and how many submissions had to run. `tick` is called for each contestant.
///
/// Problems are judged one after the other, because a time that is measured again needs the whole machine.
pub(crate) fn mark_problem(
    jury: &Jury,
    tests: &[Test],
    found: Vec<Found>,
    marking: Marking,
    tick: &(dyn Fn() + Sync),
) -> Result<(Vec<Cell>, usize)> {
    let mut sources: Vec<Source> = found.iter().filter_map(Found::source).cloned().collect();
    if let Some(name) = marking.language.filter(|_| !jury.problem.is_output_only()) {
        jury.runner.prefer_language(name, &mut sources)?;
    }
    // Every failure is explained, so that one cached result serves every report.
    let options = Options { all_tests: marking.all_tests, explained: Explained::All, ..Options::default() };
    let (earlier, keeper) = (EarlierResults::new(jury, tests, options, !marking.rejudge)?, Keeper::on_disk());
    let judged = judge_each(jury, tests, &sources, options, Some(&earlier), &|_, judged| {
        tick();
        Cell::of(&judged, &keeper)
    });
    let mut judged = judged.into_iter();
    let cell = |found| match found {
        Found::Source { ignored, .. } => Some(judged.next()?.map(|cell| Cell { ignored, ..cell })),
        Found::Failed(judged) => Some(Cell::of(&judged, &keeper)),
        Found::Absent(absence, near_miss) => Some(Ok(Cell::absent(absence, near_miss))),
    };
    Ok((found.into_iter().filter_map(cell).collect::<Result<_>>()?, earlier.runs()))
}
