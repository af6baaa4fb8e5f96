//! Finds the submissions that the arguments of `judge` name. One student's folder never stops the others.

use std::path::{Path, PathBuf};

use super::terminal;
use crate::error::{Error, Result};
use crate::files::{Blob, Folder, is_zip};
use crate::problem::{Problem, outputs};
use crate::run::{Class, Runner, Source};
use crate::text::{counted, natural_order};

pub(super) fn find_sources(paths: &[PathBuf], runner: &Runner) -> Result<Vec<Source>> {
    // Each source is listed with its contestant's file or folder.
    let (mut sources, mut skipped) = (Vec::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            sources.push((path.clone(), Source::file(path)?));
            continue;
        }
        let (known, others): (Vec<_>, Vec<_>) =
            files_of(path, runner, &mut skipped).into_iter().partition(|file| is_known(runner, file));
        if let Some(first) = others.first() {
            let count = counted(others.len(), "file");
            terminal::warn(&format!("skipped {count} in an unknown language, such as {}", first.display()));
        }
        let top =
            |file: &Path| file.ancestors().find(|it| it.parent() == Some(path)).unwrap_or(file).to_owned();
        sources.extend(known.iter().map(|file| (top(file), source_even_if_unreadable(file))));
    }
    if sources.is_empty() {
        let none = Error::tool("there is no submission to judge")
            .help("name a source file or a folder, as in: cairn judge public-sale sol.cpp");
        return Err(skipped.pop().unwrap_or(none));
    }
    skipped.iter().for_each(|error| terminal::warn(&format!("{}, so it was not judged", error.message())));
    let (contestants, sources): (Vec<_>, Vec<_>) = sources.into_iter().unzip();
    let class = Class::of(&contestants);
    Ok(contestants.iter().zip(sources).map(|(own, source)| Source { class: class(own), ..source }).collect())
}

/// The submissions to an output-only problem, and whether a path was a whole class. A folder is one
/// submission if an output is directly in it. Otherwise each folder and zip in it is one.
pub(super) fn find_outputs(
    paths: &[PathBuf],
    problem: &Problem,
    runner: &Runner,
) -> Result<(Vec<Source>, bool)> {
    let (mut sources, mut is_class) = (Vec::new(), false);
    for path in paths {
        let folder = Folder::Disk(path.clone());
        let files = if path.is_dir() { folder.top_files()? } else { Vec::new() };
        let has_output = problem.tests.iter().any(|test| {
            outputs::find(&outputs::output_name(&test.name, &test.options), files.iter().map(String::as_str))
                .is_some()
        });
        // The problem's own solutions are programs.
        if path.is_dir() && has_only_sources(&folder.list("")?, runner) {
            sources.extend(find_sources(std::slice::from_ref(path), runner)?);
            is_class = true;
            continue;
        }
        let mut inner = if path.is_dir() && !has_output { folder.top_folders()? } else { Vec::new() };
        inner.extend(files.into_iter().filter(|file| !has_output && is_zip(Path::new(file))));
        inner.sort_by(|a, b| natural_order(a, b));
        is_class |= !inner.is_empty();
        for own in inner.iter().map(|name| path.join(name)) {
            match outputs::read(&own) {
                Ok(source) => sources.push(source),
                Err(error) => terminal::warn(&format!("{}, so it was not judged", error.headline())),
            }
        }
        if inner.is_empty() {
            sources.push(if is_known(runner, path) { Source::file(path)? } else { outputs::read(path)? });
        }
    }
    if sources.is_empty() {
        return Err(Error::tool("there is no submission to judge").help("name a folder or a zip of outputs"));
    }
    Ok((sources, is_class))
}

fn has_only_sources(files: &[String], runner: &Runner) -> bool {
    !files.is_empty() && files.iter().all(|file| runner.is_known_source(file))
}

fn is_known(runner: &Runner, file: &Path) -> bool {
    runner.is_known_source(&file.to_string_lossy())
}

/// The files at any depth, in natural order. `skipped` gets the reason why this folder, or a folder directly
/// in it, gives no source.
fn files_of(path: &Path, runner: &Runner, skipped: &mut Vec<Error>) -> Vec<PathBuf> {
    let folder = Folder::Disk(path.to_owned());
    let listed = folder.top_files().and_then(|names| Ok((names, folder.top_folders()?)));
    let Ok((mut names, students)) = listed.map_err(|error| skipped.push(error)) else { return Vec::new() };
    let has_source = |names: &[String]| names.iter().any(|name| is_known(runner, Path::new(name)));
    let no_source = |path: &Path| {
        Error::tool(format!("{} contains no source files", path.display()))
            .help("`cairn doctor` shows the languages")
    };
    for student in students {
        match folder.list(&student) {
            Ok(own) => {
                skipped.extend((!has_source(&own)).then(|| no_source(&path.join(student))));
                names.extend(own);
            }
            Err(error) => skipped.push(error),
        }
    }
    skipped.extend((!has_source(&names)).then(|| no_source(path)));
    names.sort_by(|a, b| natural_order(a, b));
    names.iter().map(|name| path.join(name)).collect()
}

/// A file in a class that cannot be read gets its own judge error when it is judged.
fn source_even_if_unreadable(path: &Path) -> Source {
    Source::file(path)
        .unwrap_or_else(|_| Source::in_memory(path.display().to_string(), Blob::unreadable(path)))
}
