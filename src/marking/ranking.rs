//! The results of a contest. These types are the JSON report, so their field names must not change.
//!
//! The details of each submission are kept on disk, so the memory hardly grows with the contestants.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Keeper};
use crate::judge::{Judged, Report, Shard, plain_number, rounded};
use crate::text::natural_order;
use crate::verdict::Verdict;

#[derive(Serialize, Deserialize)]
pub(crate) struct Ranking {
    pub(crate) contest: String,
    pub(crate) title: String,
    /// The language of its pages, unless `merge` is given another.
    pub(crate) language: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Shard>,
    pub(crate) confinement_warning: Option<String>,
    /// How many submissions were run on tests. The others had cached results, or did not compile.
    pub(crate) submissions_run: usize,
    pub(crate) problems: Vec<MarkedProblem>,
    /// The best total is first.
    pub(crate) ranking: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MarkedProblem {
    pub(crate) label: String,
    /// It has no submissions.
    #[serde(flatten)]
    pub(crate) report: Report,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) rank: usize,
    pub(crate) contestant: String,
    #[serde(serialize_with = "plain_number")]
    pub(crate) total: f64,
    /// By the names of the problems, in their order.
    pub(crate) problems: IndexMap<String, Cell>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Cell {
    pub(crate) verdict: Mark,
    #[serde(serialize_with = "plain_number")]
    pub(crate) score: f64,
    /// The file that was probably meant to be the source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) near_miss: Option<String>,
    /// A second source for the same problem, which was not judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ignored: Option<String>,
    /// What caused a judge error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<Fault>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) submission: Option<Stored>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Mark {
    Judged(Verdict),
    Absent(Absence),
}

/// Why nothing was judged.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Absence {
    Missing,
    Misnamed,
    Misplaced,
}

/// A [`Judged`] as JSON.
pub(super) struct Stored(Blob);

impl Stored {
    fn of(judged: &Judged) -> Result<Self> {
        Ok(Self(Blob::new(serde_json::to_vec(judged).map_err(std::io::Error::from)?)))
    }

    fn load(&self) -> Result<Judged> {
        Ok(serde_json::from_slice(&self.0.bytes()?).map_err(std::io::Error::from)?)
    }
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.load().map_err(serde::ser::Error::custom)?.serialize(out)
    }
}

impl<'a> Deserialize<'a> for Stored {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        Self::of(&Judged::deserialize(from)?).map_err(serde::de::Error::custom)
    }
}

impl Cell {
    pub(super) fn of(judged: &Judged, keeper: &Keeper) -> Result<Self> {
        let (verdict, submission) =
            (Mark::Judged(judged.verdict), Some(Stored(Stored::of(judged)?.0.kept_by(keeper))));
        Ok(Self {
            verdict,
            score: judged.score,
            near_miss: None,
            ignored: None,
            fault: judged.fault,
            submission,
        })
    }

    pub(super) fn absent(absence: Absence, near_miss: Option<String>) -> Self {
        Self {
            verdict: Mark::Absent(absence),
            score: 0.0,
            near_miss,
            ignored: None,
            fault: None,
            submission: None,
        }
    }

    /// Its results on the tests, if it has a source.
    pub(crate) fn submission(&self) -> Result<Option<Judged>> {
        self.submission.as_ref().map(Stored::load).transpose()
    }
}

impl Row {
    pub(crate) fn new(contestant: &str) -> Self {
        Self { rank: 0, contestant: contestant.to_owned(), total: 0.0, problems: IndexMap::new() }
    }

    /// Whether a judge error may have lowered its total.
    pub(crate) fn is_provisional(&self) -> bool {
        self.problems.values().any(|cell| cell.verdict == Mark::Judged(Verdict::JudgeError))
    }
}

impl Ranking {
    /// Adds up the totals, and sorts by them. Equal totals share a rank, and the next rank is skipped.
    pub(crate) fn rank(&mut self) {
        for row in &mut self.ranking {
            row.total = rounded(row.problems.values().map(|cell| cell.score).sum());
        }
        self.ranking.sort_by(|a, b| {
            b.total.total_cmp(&a.total).then_with(|| natural_order(&a.contestant, &b.contestant))
        });
        let mut rank = 1;
        // Each score was rounded, so 1/3 + 2/3 and 1/2 + 1/2 may differ in the last place.
        for equal in self.ranking.chunk_by_mut(|a, b| a.total - b.total < 1e-5) {
            let total = equal.iter().map(|row| row.total).min_by_key(|total| total.to_string().len());
            equal.iter_mut().for_each(|row| (row.rank, row.total) = (rank, total.unwrap_or(row.total)));
            equal.sort_by(|a, b| natural_order(&a.contestant, &b.contestant));
            rank += equal.len();
        }
    }

    /// The highest possible total, if every problem states its own.
    pub(crate) fn full_score(&self) -> Option<f64> {
        self.problems.iter().map(|problem| problem.report.full_score).sum()
    }

    /// One ranking from several of the same contest, each with its file's name. They are read one at a time.
    pub(crate) fn merge(parts: impl Iterator<Item = Result<(String, Self)>>) -> Result<Self> {
        let (mut merged, mut shards, keeper) = (None::<(String, Self)>, Vec::new(), Keeper::on_disk());
        for part in parts {
            let (name, mut part) = part?;
            let names = || part.problems.iter().map(|problem| &problem.report.problem);
            if part.problems.is_empty() || part.ranking.iter().any(|row| !row.problems.keys().eq(names())) {
                return Err(
                    Error::tool("this report does not have one result for each problem").in_file(name)
                );
            }
            for cell in part.ranking.iter_mut().flat_map(|row| row.problems.values_mut()) {
                cell.submission = cell.submission.take().map(|stored| Stored(stored.0.kept_by(&keeper)));
            }
            shards.extend(part.shard);
            let Some((first, merged)) = &mut merged else {
                merged = Some((name, part));
                continue;
            };
            let is_same = |(a, b): (&MarkedProblem, &MarkedProblem)| {
                a.report.problem == b.report.problem && a.report.has_tests_of(&b.report)
            };
            if merged.problems.len() != part.problems.len()
                || !merged.problems.iter().zip(&part.problems).all(is_same)
            {
                return Err(Error::tool(format!(
                    "{name} and {first} were judged on different tests or limits"
                ))
                .help("judge every part with the same contest and --seed"));
            }
            merged.confinement_warning = merged.confinement_warning.take().or(part.confinement_warning);
            merged.submissions_run += part.submissions_run;
            merged.ranking.extend(part.ranking);
        }
        Shard::require_all(&shards)?;
        let (_, mut merged) = merged.ok_or_else(|| Error::tool("there is nothing to merge"))?;
        merged.ranking.sort_by(|a, b| a.contestant.cmp(&b.contestant));
        if let Some([row, _]) = merged.ranking.array_windows().find(|[a, b]| a.contestant == b.contestant) {
            return Err(Error::tool(format!("the contestant {} is in two reports", row.contestant))
                .help("give every shard the same folder of sources, and give each report once"));
        }
        merged.rank();
        Ok(Self { shard: None, ..merged })
    }
}
