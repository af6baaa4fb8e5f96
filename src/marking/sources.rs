//! Finds a contestant's source for a problem, or else the file that was probably meant to be it.

use std::path::Path;

use super::contestants::{Contestant, OwnFile};
use super::ranking::Absence;
use crate::error::{Error, Result};
use crate::files::{Blob, is_zip};
use crate::judge::Judged;
use crate::problem::{Problem, is_source, outputs};
use crate::run::{Class, Runner, Source};
use crate::verdict::Verdict;

/// Contestants leave these in their folders. They are never meant as a source.
const DATA_EXTENSIONS: [&str; 6] = ["in", "out", "ans", "pdf", "md", "html"];

/// A problem, and the names that its source may have.
pub(crate) struct Wanted<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) runner: &'a Runner,
    /// The problem's label, and whether a source may be named after it.
    pub(crate) label: (&'a str, bool),
}

pub(crate) enum Found {
    Source {
        source: Box<Source>,
        /// Another source for the same problem, which is not judged.
        ignored: Option<String>,
    },
    /// The contestant's folder or zip cannot be read.
    Failed(Box<Judged>),
    Absent(Absence, Option<String>),
}

impl Found {
    pub(crate) fn source(&self) -> Option<&Source> {
        if let Self::Source { source, .. } = self { Some(source) } else { None }
    }

    /// What one contestant has for each of these problems. `class` is that contestant's place in the class.
    pub(crate) fn all(contestant: &Contestant, class: Option<Class>, problems: &[Wanted]) -> Vec<Self> {
        let files = contestant.files();
        let find = |wanted: &Wanted| {
            let found = wanted.find(contestant, files.as_ref().map_err(Error::clone)?, problems)?;
            let Self::Source { mut source, ignored } = found else { return Ok(found) };
            (source.class, source.package) = (class.clone(), contestant.folder.canonicalize().ok());
            Ok(Self::Source { source, ignored })
        };
        let failed = |error: Error| {
            let source = Source::in_memory(contestant.folder.display().to_string(), Blob::new(&[][..]));
            Self::Failed(Box::new(Judged::not_run(
                &source,
                Verdict::JudgeError,
                error.to_string(),
                Some(error.fault()),
            )))
        };
        problems.iter().map(|wanted| find(wanted).unwrap_or_else(failed)).collect()
    }
}

/// The folder, the stem and the extension of a file.
fn split(name: &str) -> (&str, &str, &str) {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    (folder, stem, extension)
}

/// Only the letters and digits before the first dot, in lower case.
fn simplified(name: &str) -> String {
    name.split('.').next().unwrap_or_default().to_lowercase().matches(char::is_alphanumeric).collect()
}

impl Wanted<'_> {
    fn is_program(&self, name: &str) -> bool {
        self.runner.is_known_source(name) || is_source(name)
    }

    fn is_called(&self, stem: &str) -> bool {
        stem == self.problem.name || self.label == (stem, true)
    }

    fn find(&self, contestant: &Contestant, files: &[OwnFile], all: &[Wanted]) -> Result<Found> {
        // A link could lead to a classmate's source, or to the jury's.
        let root = contestant.folder.canonicalize().map_err(Error::io("read", &contestant.folder))?;
        let is_own =
            |path: &Path| path.canonicalize().is_ok_and(|real| real.starts_with(&root) && real.is_file());
        let is_in_place = |file: &&OwnFile| {
            let (folder, stem, _) = split(&file.name);
            self.is_called(stem) && (folder.is_empty() || folder == stem) && is_own(&file.path)
        };
        if self.problem.is_output_only() {
            let zip = files.iter().filter(is_in_place).find(|file| is_zip(&file.path));
            if let Some(source) = self.outputs(contestant, files, zip)? {
                return Ok(Found::Source { source: Box::new(source), ignored: None });
            }
        }
        let is_wanted = |file: &&OwnFile| self.is_program(&file.name) && !self.problem.is_output_only();
        let mut sources = Vec::from_iter(files.iter().filter(is_wanted).filter(is_in_place));
        let is_empty = |file: &OwnFile| file.path.metadata().is_ok_and(|it| it.len() == 0);
        sources.sort_by_key(|it| (is_empty(it), !it.name.contains('/'), split(&it.name).2 != "cpp"));
        if let Some(file) = sources.first() {
            let ignored = sources.get(1).filter(|other| !is_empty(other)).map(|other| other.name.clone());
            return Ok(Found::Source { source: Box::new(Source::file(&file.path)?), ignored });
        }
        let of_others = Vec::from_iter(all.iter().map(|it| simplified(&it.problem.name)));
        let misses = files.iter().filter_map(|file| Some((self.distance(&file.name, &of_others)?, file)));
        Ok(match misses.min_by_key(|&(distance, _)| distance) {
            None => Found::Absent(Absence::Missing, None),
            Some((0, file)) if file.path.is_symlink() && !is_own(&file.path) => {
                Found::Absent(Absence::Misplaced, Some(format!("{} -> …", file.name)))
            }
            Some((0, file)) => Found::Absent(Absence::Misplaced, Some(file.name.clone())),
            Some((_, file)) => Found::Absent(Absence::Misnamed, Some(file.name.clone())),
        })
    }

    /// How unlike the wanted source a file is, if it is like it at all. At 0 only its place is wrong.
    fn distance(&self, name: &str, problems: &[String]) -> Option<usize> {
        let (folder, stem, extension) = split(name);
        let (wanted, own, is_program) =
            (simplified(&self.problem.name), simplified(stem), self.is_program(name));
        let is_its_name = own == wanted;
        if !is_its_name && problems.contains(&own) || DATA_EXTENSIONS.contains(&extension) {
            return None;
        }
        let is_long = wanted.chars().count() >= 3;
        let is_built = ["exe", "o", "class", ""].contains(&extension);
        let rules = [
            is_program && self.is_called(stem) && !self.problem.is_output_only(),
            is_its_name && !is_built,
            is_program && is_long && own.contains(&wanted),
            is_program && is_long && strsim::damerau_levenshtein(&own, &wanted) <= 1 + wanted.len() / 6,
            is_program && folder.split('/').any(|part| simplified(part) == wanted),
            is_program && own == simplified(self.label.0),
            is_its_name,
        ];
        rules.into_iter().position(|applies| applies)
    }

    /// The outputs are in the problem's folder or zip, or directly in the contestant's folder, as for Lemon.
    fn outputs(
        &self,
        contestant: &Contestant,
        files: &[OwnFile],
        zip: Option<&OwnFile>,
    ) -> Result<Option<Source>> {
        let folder = contestant.folder.join(&self.problem.name);
        if let Some(path) =
            zip.map(|zip| &zip.path).or(Some(&folder).filter(|it| it.is_dir() && !it.is_symlink()))
        {
            return outputs::read(path).map(Some);
        }
        let names =
            Vec::from_iter(self.problem.tests.iter().map(|it| outputs::output_name(&it.name, &it.options)));
        let own = files.iter().filter(|file| names.contains(&file.name) && !file.path.is_symlink());
        let own =
            Vec::from_iter(own.filter_map(|file| Some((file.name.clone(), Blob::file(&file.path).ok()?))));
        Ok((!own.is_empty()).then(|| Source::outputs(contestant.folder.to_string_lossy(), own)))
    }
}
