//! The reader of `contest.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::{CONTEST_FILE, Contest, Entry, Place};
use crate::error::{Error, Fault, Result};
use crate::files::Folder;
use crate::problem::named_files::file_name;
use crate::problem::program::stored;
use crate::problem::settings::{Amount, missing, parse_with_format};
use crate::problem::{Defaults, OwnLimits, Registry, SETTINGS_FILE, Scoring, Statement};
use crate::units::{parse_memory, parse_memory_limit, parse_time_limit};

#[derive(Deserialize)]
struct Settings {
    #[expect(dead_code, reason = "it is checked before the other keys are read")]
    format: i64,
    title: Option<String>,
    titles: Option<BTreeMap<String, String>>,
    subtitle: Option<String>,
    language: Option<String>,
    problems: Option<Vec<Spanned<String>>>,
    labels: Option<Spanned<Vec<Amount>>>,
    seed: Option<Amount>,
    source: Option<String>,
    time_limit: Option<Spanned<Amount>>,
    memory_limit: Option<Spanned<Amount>>,
    output_limit: Option<Spanned<Amount>>,
    scoring: Option<Scoring>,
    named_files: Option<bool>,
    standard_streams: Option<bool>,
}

/// Whether the folder has Cairn's `contest.toml`. Other tools use that name too, but not the key `format`.
pub(super) fn is_in(folder: &Folder) -> bool {
    let text = stored_text(folder).unwrap_or_default();
    text.lines().any(|line| line.split('=').next().is_some_and(|key| key.trim() == "format"))
}

fn stored_text(folder: &Folder) -> Option<String> {
    folder.file(CONTEST_FILE).ok()??.text().ok()
}

/// Fills the contest and returns its defaults, which it has even when it lists no problem yet.
pub(super) fn read(contest: &mut Contest, registry: Registry) -> Result<Defaults> {
    let (text, file) = (stored(&contest.folder, CONTEST_FILE)?.text()?, contest.folder.shown(CONTEST_FILE));
    contest.file = Some(CONTEST_FILE.to_owned());
    contest.covers = Statement::all_in(&contest.folder, "cover")?;
    fill(contest, &text, registry).map_err(|error| error.with_fault(Fault::Problem).in_file(file))
}

fn fill(contest: &mut Contest, text: &str, registry: Registry) -> Result<Defaults> {
    let settings: Settings = parse_with_format(text)?;
    let defaults = defaults(&settings, text)?;
    let problems = settings.problems.ok_or_else(|| missing("problems", r#"["candy", "pair"]"#))?;
    for problem in &problems {
        let entry = entry(&contest.folder, problem.get_ref(), registry);
        let entry = entry.map_err(|error| error.at_offset(text, problem.span().start))?;
        contest.entries.push(Entry { defaults: defaults.clone(), ..entry });
    }
    if let Some(labels) = &settings.labels {
        let at_labels = |error: Error| error.at_offset(text, labels.span().start);
        if labels.get_ref().len() != problems.len() {
            let message = format!("expected one label for each of the {} problems", problems.len());
            return Err(at_labels(Error::problem(message)));
        }
        for (entry, label) in contest.entries.iter_mut().zip(labels.get_ref()) {
            entry.label = file_name(&label.0).map_err(at_labels)?;
        }
    }
    contest.title = settings.title.unwrap_or_else(|| contest.name.clone());
    contest.titles = settings.titles.unwrap_or_default();
    (contest.subtitle, contest.language) = (settings.subtitle, settings.language);
    Ok(defaults)
}

fn defaults(settings: &Settings, text: &str) -> Result<Defaults> {
    fn limit<T>(
        key: &Option<Spanned<Amount>>,
        text: &str,
        parse: fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let read = |it: &Spanned<Amount>| {
            parse(&it.get_ref().0).map_err(|error| error.at_offset(text, it.span().start))
        };
        key.as_ref().map(read).transpose()
    }
    Ok(Defaults {
        seed: settings.seed.as_ref().map(|seed| seed.0.clone()),
        source: settings.source.clone(),
        limits: OwnLimits::new(
            limit(&settings.time_limit, text, parse_time_limit)?,
            limit(&settings.memory_limit, text, parse_memory_limit)?,
        ),
        output_limit: limit(&settings.output_limit, text, parse_memory)?,
        scoring: settings.scoring,
        named_files: settings.named_files.unwrap_or(false),
        standard_streams: settings.standard_streams.unwrap_or(false),
    })
}

/// As on the command line, only a problem folder overrides a built-in problem of the same name.
fn entry(folder: &Folder, problem: &str, registry: Registry) -> Result<Entry> {
    let is_folder = folder.file(&Path::new(problem).join(SETTINGS_FILE).to_string_lossy())?.is_some();
    let entry = match registry.find(problem) {
        Ok(builtin) if !is_folder => Entry::new(builtin.name(), Place::Builtin(builtin)),
        _ => Entry::at(problem),
    };
    match file_name(&entry.name) {
        Ok(_) => Ok(entry),
        Err(_) => Err(Error::problem(format!("`{problem}` does not end in the name of a problem"))
            .help("write the path of its folder, starting at this file")),
    }
}
