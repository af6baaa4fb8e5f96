//! The pages of a marked contest. The coach's has the ranking. A contestant's has nothing of anyone else.

use std::collections::HashSet;

use askama::Template;

use super::statistics::{FailedTest, Spread, most_failed};
use super::{chinese, points, remark};
use crate::error::Result;
use crate::judge::{Judged, TestResult};
use crate::marking::{Absence, Cell, Mark, MarkedProblem, Ranking, Row};
use crate::report::{failure_facts, show_milliseconds};
use crate::text::{Wording, show_size};
use crate::verdict::Verdict;

/// Every page contains this, so that Cairn can tell its own pages from other files.
pub(crate) const MARKER: &str = r#"<meta name="generator" content="cairn judge">"#;
pub(crate) const CONTESTANTS_FOLDER: &str = "contestants";
/// A contestant's page shows the input and the outputs of this many failures of each problem.
const DETAILED: usize = 3;

#[derive(Template)]
#[template(path = "report/ranking/coach.html")]
struct CoachPage<'a> {
    ranking: &'a Ranking,
    wording: Wording,
    /// The file of each row's own page, if there are such pages.
    links: &'a [String],
    totals: Spread,
    problems: Vec<(&'a MarkedProblem, Spread, Vec<FailedTest>)>,
}

#[derive(Template)]
#[template(path = "report/ranking/contestant.html")]
struct ContestantPage<'a> {
    ranking: &'a Ranking,
    wording: Wording,
    row: &'a Row,
    problems: Vec<(&'a MarkedProblem, &'a Cell, Option<Judged>)>,
}

pub(crate) fn coach(ranking: &Ranking, wording: Wording, links: &[String]) -> Result<String> {
    let rows = || ranking.ranking.iter();
    let mut problems = Vec::new();
    for problem in &ranking.problems {
        let scores = rows().map(|row| row.problems[&problem.report.problem].score);
        problems.push((
            problem,
            Spread::of(scores, problem.report.full_score),
            most_failed(ranking, problem)?,
        ));
    }
    let totals = Spread::of(rows().map(|row| row.total), ranking.full_score());
    Ok(format!("{}\n", CoachPage { ranking, wording, links, totals, problems }))
}

pub(crate) fn contestant(ranking: &Ranking, wording: Wording, row: &Row) -> Result<String> {
    let problems = ranking.problems.iter().zip(row.problems.values());
    let problems =
        problems.map(|(problem, cell)| Ok((problem, cell, cell.submission()?))).collect::<Result<_>>()?;
    Ok(format!("{}\n", ContestantPage { ranking, wording, row, problems }))
}

/// The name of each row's page. It is safe in a URL and on any disk, and does not depend on the ranks.
pub(crate) fn file_names(ranking: &Ranking) -> Vec<String> {
    let (mut order, mut used) = (Vec::from_iter(ranking.ranking.iter().enumerate()), HashSet::new());
    order.sort_by_key(|(_, row)| &row.contestant);
    let mut names = vec![String::new(); order.len()];
    for (index, row) in order {
        let safe = |it: char| if it.is_alphanumeric() || it == '-' { it } else { '_' };
        let stem: String = row.contestant.chars().take(50).map(safe).collect();
        let mut candidates =
            (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") });
        names[index] = candidates.find(|name| used.insert(name.to_lowercase())).unwrap_or_default() + ".html";
    }
    names
}

fn class_of(cell: &Cell) -> &'static str {
    if let Mark::Judged(verdict) = cell.verdict { verdict.code() } else { "CE" }
}

/// A test's place among those of its problem, from 1.
fn number_of(problem: &MarkedProblem, test: &TestResult) -> usize {
    1 + problem.report.test_names.iter().take_while(|name| **name != test.name).count()
}

fn out_of(score: f64, full: Option<f64>) -> String {
    full.map_or(points(score), |full| format!("{} / {}", points(score), points(full)))
}

impl ContestantPage<'_> {
    fn words(&self, verdict: Verdict) -> &'static str {
        self.wording.either(verdict.words(), chinese::verdict(verdict))
    }

    fn message(&self, english: &str) -> String {
        self.wording.either(english.to_owned(), chinese::message(english))
    }

    /// What the contestant should have handed in.
    fn absence(&self, absence: Absence, name: &str, cell: &Cell) -> String {
        let found = cell.near_miss.as_deref().unwrap_or_default();
        let (english, chinese) = match absence {
            Absence::Missing => ("No source was found.".to_owned(), "没有找到源程序。".to_owned()),
            Absence::Misnamed => (
                format!("{found} was not judged, because its name is wrong."),
                format!("找到了 {found}，但文件名不对，所以没有评测。"),
            ),
            Absence::Misplaced => (
                format!("{found} was not judged, because it is in the wrong place."),
                format!("找到了 {found}，但位置不对，所以没有评测。"),
            ),
        };
        self.wording.either(
            format!("{english} It must be called like {name}.cpp, and be in your own folder or in {name}/ there."),
            format!("{chinese}源程序应命名为 {name}.cpp 这样的形式，直接放在你的文件夹里，或放在其中的 {name}/ 里。"),
        )
    }

    /// The failed tests, each with the lines of its report if it is among those that are shown in full.
    fn failures<'j>(&self, judged: &'j Judged) -> Vec<(&'j TestResult, Vec<(String, String)>)> {
        let (mut seen, mut detailed) = (HashSet::new(), 0);
        let failure = |test: &'j TestResult| {
            // A second failure is worth its space only if it has an output to compare, or is of another kind.
            let is_compared = test.failure.as_ref().is_some_and(|failure| failure.printed.is_some());
            let is_shown = seen.insert(test.verdict) || is_compared && detailed < DETAILED;
            detailed += usize::from(is_shown);
            let facts = if is_shown && test.verdict != Verdict::JudgeError {
                failure_facts(test)
            } else {
                Vec::new()
            };
            let translate = |(label, text): (&str, String)| {
                let is_data = ["input", "expected", "printed", "dialogue", "stderr"].contains(&label);
                (self.message(label), if is_data && text != "(nothing)" { text } else { self.message(&text) })
            };
            (test, facts.into_iter().map(translate).collect())
        };
        judged.tests.iter().filter(|test| test.verdict != Verdict::Accepted).map(failure).collect()
    }
}
