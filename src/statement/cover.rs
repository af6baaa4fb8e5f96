//! The first page of a contest's booklet: its title, a table of its problems, and its instructions.

use super::facts::Fact;
use super::{FullStatement, Prose, in_language, one_line};
use crate::error::Result;
use crate::problem::contest::Contest;
use crate::text::Wording;

/// With up to this many problems, the table of an exam has a column for each, as on an olympiad's paper.
const MAX_COLUMNS: usize = 4;

/// Whether the booklet is an olympiad's paper. A round with one scored problem keeps its tests secret.
pub(super) fn is_exam(statements: &[FullStatement]) -> bool {
    statements.iter().all(|statement| statement.facts.is_for_exam())
}

pub(crate) struct Cover {
    pub(super) title: String,
    pub(super) subtitle: Option<String>,
    pub(super) wording: Wording,
    pub(super) instructions: Option<Prose>,
}

impl Cover {
    /// It is in the language of the first statement. `notes` gets what is omitted.
    pub(crate) fn new(contest: &Contest, first: &FullStatement, notes: &mut Vec<String>) -> Result<Self> {
        let language = first.wording.either(&*first.language, "zh");
        let mut prose = |text: &str, file: &str| Prose::new(text, &contest.folder, file, notes);
        let instructions = in_language(&contest.covers, language).or(contest.covers.first());
        Ok(Self {
            title: one_line(contest.title_in(language)),
            subtitle: contest.subtitle.as_deref().map(one_line),
            wording: first.wording,
            instructions: instructions
                .map(|it| it.text.text().map(|text| prose(&text, &it.file)))
                .transpose()?,
        })
    }

    /// The rows of the table of problems. The first is its heading.
    pub(super) fn table(&self, statements: &[FullStatement]) -> Vec<Vec<Fact>> {
        let (wording, is_exam) = (self.wording, is_exam(statements));
        let row = |statement: &FullStatement| {
            let names = [
                Fact::text(wording.either("Problem", "题号"), statement.label.clone().unwrap_or_default()),
                Fact::text(wording.either("Title", "题目名称"), statement.title.clone()),
            ];
            let facts = &statement.facts;
            let others = if is_exam { facts.for_exam(wording) } else { facts.limits(wording).into() };
            Vec::from_iter(names.into_iter().chain(others))
        };
        let mut rows = Vec::from_iter(statements.iter().map(row));
        rows.insert(0, rows[0].iter().map(|fact| Fact::text("", fact.label.to_owned())).collect());
        if !is_exam || statements.len() > MAX_COLUMNS {
            return rows;
        }
        let (count, mut cells) = (rows[0].len(), Vec::from_iter(rows.into_iter().map(Vec::into_iter)));
        (0..count).map(|_| cells.iter_mut().filter_map(Iterator::next).collect()).collect()
    }
}
