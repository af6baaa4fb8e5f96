//! The results of judging. These types are the JSON report, so their field names must not change.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Failure;
use crate::error::{Error, Fault, Result};
use crate::jury::{Attempt, Test};
use crate::problem::grading::Objective;
use crate::problem::{OwnLimits, Problem};
use crate::run::Source;
use crate::text::natural_order;
use crate::verdict::Verdict;

#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) problem: String,
    pub(crate) title: String,
    pub(crate) seed: String,
    pub(crate) time_limit_ms: u64,
    pub(crate) memory_limit_bytes: u64,
    /// `None` if the package does not state one.
    #[serde(serialize_with = "optional_number")]
    pub(crate) full_score: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lower_is_better: bool,
    /// What the kernel could not confine, if anything.
    pub(crate) confinement_warning: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Shard>,
    /// The digest of all inputs and answers, so that reports on different tests are not merged.
    pub(crate) tests_sha256: String,
    pub(crate) test_names: Vec<String>,
    pub(crate) submissions: Vec<Judged>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Judged {
    pub(crate) path: String,
    pub(crate) language: Option<String>,
    pub(crate) verdict: Verdict,
    #[serde(serialize_with = "plain_number")]
    pub(crate) score: f64,
    /// The compiler's messages, or the reason why it could not be judged, as printable lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<String>,
    /// The limit after the language's time factor was applied.
    pub(crate) time_limit_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) groups: Vec<GroupScore>,
    /// The tests that were run, in the problem's order.
    pub(crate) tests: Vec<TestResult>,
    /// What caused a judge error: the problem or the tool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<Fault>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TestResult {
    pub(crate) name: String,
    pub(crate) verdict: Verdict,
    /// The fraction of the test's points that it earned, from 0 to 1.
    #[serde(serialize_with = "plain_number")]
    pub(crate) share: f64,
    /// The checker's points as it gave them, if they do not decide the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "optional_number")]
    pub(crate) points: Option<f64>,
    pub(crate) cpu_ms: u64,
    pub(crate) wall_ms: u64,
    pub(crate) memory_kib: u64,
    /// The test's limits, where they differ from the problem's.
    #[serde(flatten)]
    pub(crate) limits: OwnLimits,
    pub(crate) message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) failure: Option<Failure>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct GroupScore {
    pub(crate) name: String,
    #[serde(serialize_with = "plain_number")]
    pub(crate) score: f64,
    /// Its full score, unless the package does not state one.
    #[serde(serialize_with = "optional_number")]
    pub(crate) points: Option<f64>,
    /// `None` when a group that it requires was not passed.
    pub(crate) verdict: Option<Verdict>,
}

/// One of several equal parts of a list of submissions, counted from 1.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) number: usize,
    pub(crate) of: usize,
}

/// To six decimal places, so that three thirds add up to one.
pub(crate) fn rounded(points: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    if points.abs() < 1e9 { (points * 1e6).round() / 1e6 + 0.0 } else { points }
}

/// `100`, not `100.0`, for programs that treat the two differently.
pub(crate) fn plain_number<S: serde::Serializer>(number: &f64, out: S) -> Result<S::Ok, S::Error> {
    let integer = *number as i64;
    if integer as f64 == *number { out.serialize_i64(integer) } else { out.serialize_f64(*number) }
}

fn optional_number<S: serde::Serializer>(number: &Option<f64>, out: S) -> Result<S::Ok, S::Error> {
    match number {
        Some(number) => plain_number(number, out),
        None => out.serialize_none(),
    }
}

impl Report {
    /// A report with no submissions yet.
    pub(crate) fn new(problem: &Problem, seed: &str, tests: &[Test]) -> Result<Self> {
        let digests = tests.iter().flat_map(|test| [test.input.digest(), test.answer.digest()]);
        let grading = problem.grading.as_ref().filter(|grading| grading.objective != Objective::PassFail);
        Ok(Self {
            problem: problem.name.clone(),
            title: problem.title.clone(),
            seed: seed.to_owned(),
            time_limit_ms: problem.limits.time.as_millis() as u64,
            memory_limit_bytes: problem.limits.memory,
            full_score: grading.map_or(Some(problem.full_score()), |it| it.root.full_score.map(rounded)),
            lower_is_better: grading.is_some_and(|grading| grading.objective == Objective::LowestScore),
            confinement_warning: None,
            shard: None,
            tests_sha256: crate::files::Digest::of_parts(digests.collect::<Result<Vec<_>>>()?).to_string(),
            test_names: tests.iter().map(|test| test.name.clone()).collect(),
            submissions: Vec::new(),
        })
    }

    /// Whether the two have the same tests and limits.
    pub(crate) fn has_tests_of(&self, other: &Self) -> bool {
        let basis =
            |it: &Self| (it.tests_sha256.clone(), it.time_limit_ms, it.memory_limit_bytes, it.full_score);
        basis(self) == basis(other)
    }

    /// One report from several on the same tests, each given with its file's name. Every shard must be there exactly once.
    pub(crate) fn merge(parts: Vec<(String, Self)>) -> Result<Self> {
        Shard::require_all(&Vec::from_iter(parts.iter().filter_map(|(_, part)| part.shard)))?;
        let mut parts = parts.into_iter();
        let (first, mut merged) = parts.next().ok_or_else(|| Error::tool("there is nothing to merge"))?;
        for (name, part) in parts {
            if !part.has_tests_of(&merged) {
                return Err(Error::tool(format!(
                    "{name} and {first} were judged on different tests or limits"
                ))
                .help("judge every part with the same problem and --seed"));
            }
            merged.confinement_warning = merged.confinement_warning.or(part.confinement_warning);
            merged.submissions.extend(part.submissions);
        }
        merged.submissions.sort_by(|a, b| natural_order(&a.path, &b.path));
        Ok(Self { shard: None, ..merged })
    }
}

impl Judged {
    pub(crate) fn not_run(source: &Source, verdict: Verdict, message: String, fault: Option<Fault>) -> Self {
        Self {
            path: source.name.clone(),
            language: None,
            verdict,
            score: 0.0,
            message: Some(message),
            time_limit_ms: None,
            groups: Vec::new(),
            tests: Vec::new(),
            fault,
        }
    }

    /// The test that gave the submission its verdict, unless it passed them all.
    pub(crate) fn decisive_test(&self) -> Option<&TestResult> {
        self.tests.iter().find(|test| test.verdict == self.verdict && test.verdict != Verdict::Accepted)
    }

    pub(crate) fn most_cpu_ms(&self) -> Option<u64> {
        self.tests.iter().map(|test| test.cpu_ms).max()
    }

    pub(crate) fn most_memory_kib(&self) -> Option<u64> {
        self.tests.iter().map(|test| test.memory_kib).max()
    }

    /// Its result on each of `names`, the problem's tests; `None` where it was not run.
    pub(crate) fn row<'a>(&'a self, names: &'a [String]) -> impl Iterator<Item = Option<&'a TestResult>> {
        let mut results = self.tests.iter().peekable();
        names.iter().map(move |name| results.next_if(|result| result.name == *name))
    }
}

impl TestResult {
    pub(crate) fn new(test: &Test, attempt: &Attempt) -> Self {
        Self {
            name: test.name.clone(),
            verdict: attempt.verdict,
            share: attempt.share,
            points: attempt.points(),
            cpu_ms: attempt.outcome.cpu.as_millis() as u64,
            wall_ms: attempt.outcome.wall.as_millis() as u64,
            memory_kib: attempt.outcome.memory >> 10,
            limits: OwnLimits::default(),
            message: attempt.message.clone(),
            failure: None,
        }
    }
}

impl Shard {
    /// This shard's part of a list.
    pub(crate) fn part_of<T>(self, all: Vec<T>) -> Vec<T> {
        all.into_iter().skip(self.number - 1).step_by(self.of).collect()
    }

    /// Fails unless there are no shards, or every shard is there exactly once.
    pub(crate) fn require_all(shards: &[Self]) -> Result<()> {
        if let Some(&Shard { of, .. }) = shards.first() {
            let times = |number| shards.iter().filter(|&&shard| shard == Shard { number, of }).count();
            if let Some(number) = (1..=of).find(|&number| times(number) != 1) {
                let trouble = if times(number) == 0 { "is missing" } else { "is given twice" };
                return Err(Error::tool(format!("shard {number}/{of} {trouble}"))
                    .help("give the JSON report of every shard once"));
            }
            if shards.len() != of {
                return Err(Error::tool(
                    "the reports divide the submissions into different numbers of shards",
                ));
            }
        }
        Ok(())
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text
            .split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? }));
        parsed
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or("expected i/n with i from 1 to n, such as 2/4".to_owned())
    }
}
