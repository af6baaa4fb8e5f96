//! The ranking of a contest: in a terminal, as CSV, and as pages for the coach and for each contestant.

mod chinese;
pub(crate) mod pages;
mod statistics;

use std::collections::BTreeSet;

use super::terminal::{columns, paint};
use super::{csv, reason};
use crate::error::Result;
use crate::marking::{Absence, Cell, Mark, Ranking};
use crate::text::{Paint, Wording, counted, printable, printable_lines};
use crate::verdict::Verdict;

/// A score with at most two decimal places. The JSON and CSV reports have all of them.
fn points(score: f64) -> String {
    ((score * 100.0).round() / 100.0).to_string()
}

/// The verdict or why there is none, with the file that matters for it.
fn remark(cell: &Cell, wording: Wording) -> String {
    let word = match cell.verdict {
        Mark::Judged(verdict) => verdict.code(),
        Mark::Absent(Absence::Missing) => wording.either("missing", "未提交"),
        Mark::Absent(Absence::Misnamed) => wording.either("misnamed", "文件名有误"),
        Mark::Absent(Absence::Misplaced) => wording.either("misplaced", "位置有误"),
    };
    match (&cell.near_miss, &cell.ignored) {
        (Some(file), _) => format!("{word}{}{file}", wording.either(": ", "：")),
        (_, Some(file)) => {
            wording.either(format!("{word} (ignored {file})"), format!("{word}（未评测 {file}）"))
        }
        _ => word.to_owned(),
    }
}

pub(crate) fn terminal(ranking: &Ranking) -> Result<String> {
    let names = ranking.problems.iter().map(|problem| &*problem.report.problem);
    let headings = Vec::from_iter(["rank", "contestant", "total"].into_iter().chain(names));
    let width =
        |scores: &mut dyn Iterator<Item = f64>| scores.map(|score| points(score).len()).max().unwrap_or(0);
    let of_totals = width(&mut ranking.ranking.iter().map(|row| row.total)).max(headings[2].len());
    let of_cells =
        width(&mut ranking.ranking.iter().flat_map(|row| row.problems.values()).map(|cell| cell.score));
    let (mut rows, mut errors) = (Vec::new(), BTreeSet::new());
    for row in &ranking.ranking {
        let total =
            format!("{:>of_totals$}{}", points(row.total), if row.is_provisional() { "?" } else { "" });
        let mut cells = vec![
            (None, format!("{:>4}", row.rank)),
            (None, row.contestant.clone()),
            (Some(Paint::Strong), total),
        ];
        for (name, cell) in &row.problems {
            let colour =
                if let Mark::Judged(verdict) = cell.verdict { paint(verdict) } else { Paint::Caution };
            cells.push((
                Some(colour),
                format!("{:>of_cells$} {}", points(cell.score), remark(cell, Wording::English)),
            ));
            if cell.verdict == Mark::Judged(Verdict::JudgeError) {
                let message =
                    |judged: crate::judge::Judged| judged.message.clone().unwrap_or_else(|| reason(&judged));
                errors.extend(cell.submission()?.map(|judged| format!("{name}: {}", message(judged))));
            }
        }
        rows.push(cells);
    }
    let counts =
        format!("{}, {}", counted(rows.len(), "contestant"), counted(ranking.problems.len(), "problem"));
    let full = ranking.full_score().map(|full| format!(", {} points", points(full))).unwrap_or_default();
    let mut text = format!("{}: {counts}{full}\n", Paint::Strong.on(printable(ranking.title.as_bytes())));
    text += &columns(&headings, rows);
    for error in errors.iter().take(10) {
        text += &format!("{} {}\n", Paint::Caution.on("JE"), printable_lines(error.as_bytes()));
    }
    if !errors.is_empty() {
        text += "A total with `?` is not final: JE is an error in the problem or on this machine, not in the source.\n";
    }
    Ok(text)
}

/// The scores come first, so that they can be copied as one block.
pub(crate) fn csv(ranking: &Ranking) -> String {
    let names = || ranking.problems.iter().map(|problem| problem.report.problem.clone());
    let headings = ["rank", "contestant", "total"].map(String::from).into_iter().chain(names());
    let mut text = csv::line(headings.chain(names().map(|name| format!("{name} verdict"))));
    for row in &ranking.ranking {
        let own = [row.rank.to_string(), row.contestant.clone(), row.total.to_string()].into_iter();
        let scores = row.problems.values().map(|cell| cell.score.to_string());
        text += &csv::line(
            own.chain(scores).chain(row.problems.values().map(|cell| remark(cell, Wording::English))),
        );
    }
    csv::for_excel(text)
}
