//! A program with all the files that it needs, so that it still compiles in another folder.

use std::path::Path;

use crate::error::Result;
use crate::files::{Blob, inner_name};
use crate::problem::{Checker, Problem, SPEC_FILE};
use crate::run::{Runner, Source};

pub(crate) struct Bundle {
    /// What names the program: its file, or its folder if it is one of several files.
    pub(crate) path: String,
    pub(crate) files: Vec<(String, Blob)>,
}

impl Bundle {
    /// Lays the program out in `folder`, and deeper where it includes files from above its own.
    pub(crate) fn new(runner: &Runner, source: &Source, folder: &str) -> Result<Self> {
        let companions = runner.companions(source)?;
        let depth = companions.iter().map(|(name, _)| name.matches("../").count()).max().unwrap_or(0);
        let folder = format!("{folder}{}", "/src".repeat(depth));
        let main = format!("{folder}/{}", Path::new(&source.name).file_name().unwrap_or_default().display());
        let placed = companions
            .into_iter()
            .filter_map(|(name, content)| Some((inner_name(&format!("{folder}/{name}"))?, content)));
        let mut files: Vec<_> = placed.filter(|(name, _)| *name != main).collect();
        files.push((main.clone(), source.content.clone()));
        Ok(Self { path: if source.extra.is_empty() { main } else { folder }, files })
    }
}

/// The spec by which the problem's checker reads inputs, if that is a built-in one.
pub(crate) fn checker_spec(problem: &Problem) -> Result<Option<Blob>> {
    match &problem.checker {
        Some(Checker::Builtin { game, .. }) => {
            let spec = problem.folder.file(SPEC_FILE)?.or(game.folder().file(SPEC_FILE)?);
            // A package's bytes must not depend on the editor that saved the spec.
            let tidy = |text: String| {
                text.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect::<String>()
            };
            spec.map(|spec| Ok(Blob::new(tidy(spec.text()?).into_bytes()))).transpose()
        }
        _ => Ok(None),
    }
}
