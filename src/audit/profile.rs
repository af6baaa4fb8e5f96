//! What a set of tests exercises: the kinds of their answers, the branches of the reference solution, and its
//! longest run. `plan` and `verify` show the same profile.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::answer::Answer;
use super::probe::{Block, Ending, Probe, ProbeBudget};
use crate::error::Result;
use crate::jury::{Jury, Test};
use crate::text::printable;

/// A test is large if it has this many bytes, and at least this part of the largest test.
const LARGE: (u64, u64) = (4096, 10);
/// The rarer kinds of answer are counted together.
const MAX_KINDS: usize = 8;

/// The names are keys of the JSON reports.
#[derive(Default, Serialize)]
pub(crate) struct Profile {
    /// The most common kind comes first.
    pub(crate) answers: Vec<AnswerCount>,
    /// It is not set if Cairn cannot see inside the reference solution.
    pub(crate) branches: Option<Branches>,
    pub(crate) slowest: Option<Slowest>,
    pub(crate) large_tests: usize,
    /// For each short answer, how many tests have it.
    #[serde(skip)]
    pub(crate) shares: BTreeMap<String, Share>,
}

/// The cases of a test together count as 1.
#[derive(Default)]
pub(crate) struct Share {
    pub(crate) all: f64,
    pub(crate) large: f64,
}

/// A test with one line of output for each case counts once for each case.
#[derive(Serialize)]
pub(crate) struct AnswerCount {
    pub(crate) kind: String,
    pub(crate) small: usize,
    pub(crate) large: usize,
}

#[derive(Serialize)]
pub(crate) struct Branches {
    /// The blocks whose `if` or loop some test gets to. Code that is never called does not count.
    pub(crate) total: usize,
    pub(crate) never_taken: Vec<NeverTaken>,
    /// The tests that were too slow to follow. They may take those branches.
    pub(crate) untraced_tests: usize,
}

#[derive(Serialize)]
pub(crate) struct NeverTaken {
    pub(crate) line: usize,
    pub(crate) block: Block,
    pub(crate) code: String,
}

#[derive(Serialize)]
pub(crate) struct Slowest {
    pub(crate) test: String,
    pub(crate) cpu_ms: u64,
}

impl AnswerCount {
    pub(crate) fn total(&self) -> usize {
        self.small + self.large
    }
}

impl fmt::Display for NeverTaken {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.block {
            Block::If => "is never true",
            Block::Else => "is never reached",
            Block::Loop => "never runs its body",
        };
        write!(out, "line {} {what}: {}", self.line, self.code)
    }
}

impl Profile {
    /// Following the branches stops after `time`.
    pub(super) fn of(jury: &Jury, probe: Option<&Probe>, tests: &[Test], time: Duration) -> Result<Self> {
        let mut profile = Self::default();
        let largest = tests.iter().map(|test| test.input.size()).max().unwrap_or(0);
        for test in tests.iter().filter(|_| jury.kind.has_output()) {
            let is_large = test.input.size() > LARGE.0.max(largest / LARGE.1);
            let (answer, cases) =
                (test.answer.bytes()?, jury.validate_by_spec(&test.input, test.group).ok().flatten());
            let lines = Vec::from_iter(answer.trim_ascii().split(|&byte| byte == b'\n'));
            let parts = if cases == Some(lines.len()) { lines } else { vec![answer.trim_ascii()] };
            let mut counts = HashMap::<_, usize>::new();
            parts.iter().for_each(|part| *counts.entry(part.trim_ascii()).or_default() += 1);
            for (part, count) in counts {
                profile.count(Answer::of(part, probe.and_then(Probe::text)).kind, count, is_large);
                if part.len() <= 20 && (count * 100 >= parts.len() || part.len() <= 3) {
                    let (share, part) = (
                        profile.shares.entry(printable(part)).or_default(),
                        count as f64 / parts.len() as f64,
                    );
                    share.all += part;
                    share.large += if is_large { part } else { 0.0 };
                }
            }
            profile.large_tests += usize::from(is_large);
        }
        profile.answers.sort_by(|a, b| (b.total(), &a.kind).cmp(&(a.total(), &b.kind)));
        if profile.answers.len() > MAX_KINDS {
            let rest = profile.answers.split_off(MAX_KINDS - 1);
            let [small, large] = [|it: &AnswerCount| it.small, |it: &AnswerCount| it.large]
                .map(|part| rest.iter().map(part).sum());
            profile.answers.push(AnswerCount { kind: "others".to_owned(), small, large });
        }
        let probe = probe.filter(|probe| !probe.branches.is_empty());
        Ok(Self { branches: probe.map(|probe| branches(jury, probe, tests, time)).transpose()?, ..profile })
    }

    fn count(&mut self, kind: String, count: usize, is_large: bool) {
        let at = self.answers.iter().take(1000).position(|count| count.kind == kind).unwrap_or_else(|| {
            self.answers.push(AnswerCount { kind, small: 0, large: 0 });
            self.answers.len() - 1
        });
        *(if is_large { &mut self.answers[at].large } else { &mut self.answers[at].small }) += count;
    }
}

/// Follows the tests from the smallest on, until every branch has been taken.
fn branches(jury: &Jury, probe: &Probe, tests: &[Test], time: Duration) -> Result<Branches> {
    let (mut tests, deadline) = (Vec::from_iter(tests), Instant::now() + time);
    tests.sort_by_key(|test| test.input.size());
    let (mut taken, mut untraced_tests, mut rest) = (HashMap::<u32, [bool; 5]>::new(), 0, &tests[..]);
    let never_taken = |taken: &HashMap<u32, [bool; 5]>| {
        Vec::from_iter(
            probe.branches.iter().filter(|it| taken.get(&it.site).is_some_and(|arms| !arms[it.arm])),
        )
    };
    while let Some(first) = rest
        .first()
        .filter(|it| it.input.size() <= LARGE.0 || taken.is_empty() || !never_taken(&taken).is_empty())
    {
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            untraced_tests += rest.len();
            break;
        }
        let batch = rest.iter().take_while(|test| test.input.size() <= LARGE.0.max(first.input.size()));
        let inputs = batch.map(|test| test.input.bytes()).collect::<Result<Vec<_>>>()?;
        let budget = ProbeBudget::of(left.min(jury.problem.limits.time * 5));
        let seen =
            probe.observe(&probe.reference, &Vec::from_iter(inputs.iter().map(|input| &**input)), budget)?;
        untraced_tests += seen.iter().filter(|observation| observation.ending != Ending::Finished).count();
        for site in seen.iter().flat_map(|observation| &observation.sites) {
            taken
                .entry(site.id)
                .or_default()
                .iter_mut()
                .zip(site.counts)
                .for_each(|(arm, count)| *arm |= count > 0);
        }
        rest = &rest[seen.len()..];
    }
    let lines = Vec::from_iter(probe.text().unwrap_or_default().lines());
    let code = |line: usize| lines.get(line.wrapping_sub(1)).map_or("", |code| code.trim());
    let mut never_taken = Vec::from_iter(never_taken(&taken).into_iter().map(|branch| {
        let code = code(branch.line);
        NeverTaken {
            line: branch.line,
            block: branch.what,
            code: printable(&code.as_bytes()[..code.floor_char_boundary(70)]),
        }
    }));
    never_taken.sort_by_key(|branch| branch.line);
    let total = probe.branches.iter().filter(|branch| taken.contains_key(&branch.site)).count();
    Ok(Branches { total, never_taken, untraced_tests })
}
