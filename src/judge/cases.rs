//! The cases of one test, and which lines of its answer belong to which case.
//!
//! Most problems do not describe their output. But cases are independent, so the reference solution's
//! answer to the first k cases shows where the answer to case k ends.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use crate::error::Result;
use crate::files::Blob;
use crate::jury::{Jury, Test};
use crate::spec::Document;

/// Larger inputs are not split into cases, because that would need several times their size in memory.
const MAX_INPUT: u64 = 32 << 20;

pub(crate) struct Cases<'a> {
    jury: &'a Jury<'a>,
    test: &'a Test,
    pub(crate) document: Document,
    /// The numbers of the answer's lines that are not blank. Only those are counted.
    answer_lines: Vec<u64>,
    /// For a number of cases from the start, how many of those lines they have.
    ends: RefCell<HashMap<usize, Option<usize>>>,
}

/// The lines that are not blank, with their numbers.
pub(super) fn non_blank_lines(text: &[u8]) -> impl Iterator<Item = (u64, &[u8])> {
    (1..).zip(text.split(|&byte| byte == b'\n')).filter(|(_, line)| !line.trim_ascii().is_empty())
}

impl<'a> Cases<'a> {
    /// `None` unless the problem has a spec that can read the input.
    pub(crate) fn of(jury: &'a Jury<'a>, test: &'a Test) -> Result<Option<Self>> {
        let Some(spec) = jury
            .problem
            .spec_of(test.group)
            .filter(|_| test.input.size().max(test.answer.size()) <= MAX_INPUT)
        else {
            return Ok(None);
        };
        let Ok(document) = spec.document(&test.input.bytes()?) else { return Ok(None) };
        let answer_lines = non_blank_lines(&test.answer.bytes()?).map(|(number, _)| number).collect();
        Ok(Some(Self { jury, test, document, answer_lines, ends: RefCell::default() }))
    }

    pub(crate) fn count(&self) -> usize {
        self.document.cases()
    }

    /// A test of only these cases, counted from 0, if that is a valid input that can be solved.
    pub(crate) fn only(&self, cases: Range<usize>) -> Option<Test> {
        let input = Blob::new(self.document.with_cases(&cases.collect::<Vec<_>>()));
        self.jury.validate(&input, self.test.group).ok()?;
        Some(Test { answer: self.jury.solve(&input).ok()?, input, ..self.test.clone() })
    }

    fn end_of(&self, cases: usize) -> Option<usize> {
        if cases == 0 || cases == self.count() {
            return Some(if cases == 0 { 0 } else { self.answer_lines.len() });
        }
        // A built-in solver prints one line for each case.
        if self.jury.problem.builtin_solver().is_some() {
            return Some(cases);
        }
        let find = || Some(non_blank_lines(&self.only(0..cases)?.answer.bytes().ok()?).count());
        *self.ends.borrow_mut().entry(cases).or_insert_with(find)
    }

    /// A case's place among the answer's lines that are not blank.
    pub(super) fn lines_of(&self, case: usize) -> Option<Range<usize>> {
        Some(self.end_of(case)?..self.end_of(case + 1)?)
    }

    /// The case, from 0, that a line of the answer belongs to. After the last line there is none.
    pub(crate) fn at_line(&self, line: u64) -> Option<usize> {
        let place = self.answer_lines.partition_point(|&number| number < line);
        if place == self.answer_lines.len() || self.count() == 0 {
            return None;
        }
        // Most often every case has equally many lines, and the first guess is right.
        let guess = place * self.count() / self.answer_lines.len();
        if self.lines_of(guess)?.contains(&place) {
            return Some(guess);
        }
        first_prefix(self.count(), |cases| Some(self.end_of(cases)? > place))
    }
}

/// The last case, from 0, of a prefix for which `is_true` is true while it is false for one case
/// fewer. It is assumed to be true for all `count` cases.
pub(super) fn first_prefix(count: usize, mut is_true: impl FnMut(usize) -> Option<bool>) -> Option<usize> {
    let (mut without, mut with) = (0, count);
    while with - without > 1 {
        let middle = without.midpoint(with);
        *(if is_true(middle)? { &mut with } else { &mut without }) = middle;
    }
    Some(without)
}
