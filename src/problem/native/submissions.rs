//! The solutions under submissions/. Each is expected to get the verdict that its folder is named after.

use super::{Reader, program};
use crate::error::{Error, Result};
use crate::files::is_zip;
use crate::problem::Submission;
use crate::problem::outputs::{self, OUTPUT_ONLY};
use crate::run::Source;
use crate::verdict::Verdict;

const FOLDERS: [(&str, &[Verdict]); 6] = [
    ("accepted", &[Verdict::Accepted]),
    // Most judges have no presentation error, and call it a wrong answer.
    ("wrong_answer", &[Verdict::WrongAnswer, Verdict::PresentationError]),
    ("time_limit_exceeded", &[Verdict::TimeLimit]),
    ("memory_limit_exceeded", &[Verdict::MemoryLimit]),
    ("run_time_error", &[Verdict::RuntimeError]),
    ("rejected", Verdict::REJECTIONS),
];

/// The folder for a submission with these verdicts, and whether the folder expects exactly those.
pub(crate) fn submission_folder(expected: &[Verdict]) -> (&'static str, bool) {
    let failure =
        expected.iter().find(|&&verdict| verdict != Verdict::Accepted).unwrap_or(&Verdict::Accepted);
    let exact = FOLDERS.iter().find(|(_, verdicts)| *verdicts == expected);
    let failure = if expected.contains(&Verdict::RuntimeError) && expected.len() <= 3 {
        &Verdict::RuntimeError
    } else {
        failure
    };
    let near = FOLDERS.iter().find(|(_, verdicts)| verdicts.contains(failure) && expected.len() <= 3);
    (exact.or(near).map_or("rejected", |(folder, _)| folder), exact.is_some())
}

impl Reader<'_> {
    pub(super) fn submissions(&self, warnings: &mut Vec<String>) -> Result<Vec<Submission>> {
        let mut submissions: Vec<Submission> = Vec::new();
        let files = self.folder.list("submissions")?;
        let takes_outputs = self.settings.kind.as_ref().is_some_and(|kind| kind.get_ref() == OUTPUT_ONLY);
        let programs = program::submissions(files.iter().map(String::as_str), false);
        for file in program::submissions(files.iter().map(String::as_str), takes_outputs) {
            let name = &file["submissions/".len()..];
            match FOLDERS.iter().find(|(folder, _)| name.split('/').next() == Some(folder)) {
                Some((_, expected)) => submissions.push(Submission {
                    name: name.to_owned(),
                    source: match self.folder.path().map(|folder| folder.join(file)) {
                        Some(path) if takes_outputs && (is_zip(&path) || !programs.contains(&file)) => {
                            Source { name: self.folder.shown(file), ..outputs::read(&path)? }
                        }
                        _ => program::read(self.folder, file)?,
                    },
                    expected: expected.to_vec(),
                    tolerated: &[],
                    score: None,
                }),
                None => warnings.push(format!(
                    "{} is skipped; move it into one of these folders: {}",
                    self.folder.shown(file),
                    FOLDERS.map(|(folder, _)| folder).join(", ")
                )),
            }
        }
        for (name, table) in self.settings.submissions.iter().flatten() {
            let Some(submission) = submissions.iter_mut().find(|submission| submission.name == *name) else {
                let error = self.at(table, Error::problem(format!("there is no file submissions/{name}")));
                return Err(error.suggest(name, submissions.iter().map(|submission| &submission.name)));
            };
            let parse = |codes: &Vec<String>| codes.iter().map(|code| code.parse()).collect();
            if let Some(expected) = self.optional(&table.get_ref().verdicts, parse)? {
                submission.expected = expected;
            }
            submission.score = table.get_ref().score.map(|score| score.0);
        }
        Ok(submissions)
    }
}
