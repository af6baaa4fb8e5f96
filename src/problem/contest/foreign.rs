//! The contests of other tools, and folders that only contain problems.

use serde::Deserialize;

use super::{Contest, Entry, Place};
use crate::error::{Error, Result};
use crate::files::{Folder, inner_name, is_zip};
use crate::problem::foreign::{Yaml, is_lemon_file, is_settings_file, lemon_contest, names_a_part};
use crate::problem::program::stored;
use crate::problem::{Defaults, OwnLimits, Scoring, is_source};
use crate::units::parse_time;

const POLYGON: &str = "contest.xml";
const ICPC: &str = "problems.yaml";
/// DOMjudge and BAPCtools keep the title here, and CMS keeps the list of problems too.
const YAML: &str = "contest.yaml";
pub(super) const FILES: [&str; 3] = [POLYGON, ICPC, YAML];
const DATA: &str = "data";

/// Fills the contest from one of these files at its top, or else from its folders. Returns whether it is one.
pub(super) fn read(contest: &mut Contest, files: &[String]) -> Result<bool> {
    let has = |wanted: &str| files.iter().any(|file| file == wanted);
    match Vec::from_iter(files.iter().filter(|file| is_lemon_file(file)))[..] {
        [] if has(POLYGON) => polygon(contest)?,
        [] if has(ICPC) || has(YAML) => yaml(contest)?,
        [] => contest.entries = unlisted(&contest.folder),
        [file] => lemon(contest, file)?,
        _ => return Ok(false),
    }
    Ok(contest.file.is_some() || contest.entries.len() > 1)
}

fn lemon(contest: &mut Contest, file: &str) -> Result<()> {
    let (title, names) = lemon_contest(&contest.folder.shown(file), &stored(&contest.folder, file)?)?;
    contest.title = title.filter(|title| !title.trim().is_empty()).unwrap_or(contest.name.clone());
    contest.entries = names.iter().map(|name| Entry::new(name, Place::Inside)).collect();
    contest.file = Some(file.to_owned());
    Ok(())
}

/// The entry of the problem called `name`, at the first of these paths that exists.
fn listed(contest: &Contest, name: &str, label: &str, paths: &[String]) -> Result<Entry> {
    let inside = paths.iter().filter_map(|path| inner_name(path)).filter(|path| !path.is_empty());
    let exists = |path: &String| contest.folder.path().is_some_and(|root| root.join(path).exists());
    let path = inside.clone().find(exists).or(inside.clone().next()).filter(|_| !name.contains(['/', '\\']));
    let path = path.ok_or_else(|| {
        let file = contest.folder.shown(contest.file.as_deref().unwrap_or_default());
        Error::problem(format!("the problem `{name}` is not in the contest's folder")).in_file(file)
    })?;
    Ok(Entry { label: label.to_owned(), ..Entry::new(name, Place::Path(path)) })
}

fn yaml(contest: &mut Contest) -> Result<()> {
    let read = |name: &str| match contest.folder.file(name)? {
        Some(content) => Yaml::parse(contest.folder.shown(name), &content.text()?),
        None => Ok(Yaml::default()),
    };
    let (settings, list) = (read(YAML)?, read(ICPC)?);
    let title = ["title", "formal_name", "description", "name"].map(|key| settings.get(key));
    if let Some(title) = title.iter().find_map(|title| title.text().ok().flatten()) {
        contest.title = title;
    }
    contest.subtitle = settings.get("subtitle").text()?;
    contest.file = Some(if list.is_present() { ICPC } else { YAML }.to_owned());
    let problems = if list.is_map() { list.get("problems") } else { list };
    let problems = problems.or(|| settings.get("tasks")).or(|| settings.get("problemi"));
    for problem in problems.items() {
        let id = if problem.is_map() {
            problem.get("id").or(|| problem.get("short-name"))
        } else {
            problem.clone()
        };
        let (id, label) = (id.required_text()?, problem.get("label").or(|| problem.get("letter")).text()?);
        let mut entry = listed(contest, &id, &label.unwrap_or_default(), &[id.clone(), format!("{id}.zip")])?;
        entry.defaults.limits = OwnLimits::new(problem.get("time_limit").parsed(parse_time)?, None);
        contest.entries.push(entry);
    }
    if contest.entries.is_empty() {
        contest.entries = unlisted(&contest.folder);
    }
    // A folder of one problem may have such a file too.
    contest.file.take_if(|_| contest.entries.is_empty());
    Ok(())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PolygonContest {
    names: PolygonList,
    problems: PolygonList,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PolygonList {
    #[serde(alias = "name")]
    problem: Vec<PolygonElement>,
}

/// A name or a problem. Polygon gives a problem's `url`, and other tools give its `path`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct PolygonElement {
    #[serde(rename = "@value")]
    value: String,
    #[serde(rename = "@index")]
    index: String,
    #[serde(rename = "@url")]
    url: String,
    #[serde(rename = "@path")]
    path: String,
}

fn polygon(contest: &mut Contest) -> Result<()> {
    let text = stored(&contest.folder, POLYGON)?.text()?;
    let xml: PolygonContest = quick_xml::de::from_str(&text).map_err(|cause| {
        Error::problem(format!("this is not a description of a Polygon contest: {cause}"))
            .in_file(contest.folder.shown(POLYGON))
    })?;
    contest.file = Some(POLYGON.to_owned());
    if let Some(name) = xml.names.problem.first() {
        contest.title.clone_from(&name.value);
    }
    let zips = Vec::from_iter(contest.folder.top_files()?.into_iter().filter(|it| is_zip(it.as_ref())));
    for PolygonElement { index, url, path, .. } in &xml.problems.problem {
        let name = if url.is_empty() { path } else { url }.rsplit('/').next().unwrap_or_default();
        let mut paths =
            vec![path.clone(), format!("problems/{name}"), name.to_owned(), format!("problems/{index}")];
        // Polygon calls a package `NAME-REVISION$linux.zip`. The newest revision is the last.
        let is_package = |zip: &&String| {
            let revision =
                zip.strip_prefix(name).and_then(|rest| rest.strip_prefix('-')?.split(['$', '.']).next());
            revision.is_some_and(|revision| revision.parse::<u32>().is_ok())
        };
        paths.extend(zips.iter().rev().filter(is_package).cloned());
        contest.entries.push(listed(contest, name, &index.to_uppercase(), &paths)?);
    }
    Ok(())
}

/// Whether `data/` has the plain tests of several problems.
pub(super) fn has_plain_data(folder: &Folder) -> bool {
    let data = folder.inner(DATA);
    with_settings(&data).is_empty() && plain(&data, "").len() > 1
}

/// The problems of a folder that has no list of them, in the order of their names.
fn unlisted(folder: &Folder) -> Vec<Entry> {
    match with_settings(folder) {
        entries if !entries.is_empty() => entries,
        _ if has_plain_data(folder) => plain(&folder.inner(DATA), "data/"),
        _ => plain(folder, ""),
    }
}

fn with_settings(folder: &Folder) -> Vec<Entry> {
    let has_settings = |name: &String| {
        folder.inner(name).top_files().is_ok_and(|files| files.iter().any(|file| is_settings_file(file)))
    };
    folder
        .top_folders()
        .unwrap_or_default()
        .into_iter()
        .filter(has_settings)
        .map(|it| Entry::at(&it))
        .collect()
}

/// Folders of plain tests are an exam. Nothing says whether it uses files, so solutions may do either.
fn plain(folder: &Folder, prefix: &str) -> Vec<Entry> {
    let is_file_of = |file: &str, extension: &str, word: &str| {
        file.ends_with(extension) || file.to_lowercase().contains(word) && !is_source(file)
    };
    let is_test = |file: &String| is_file_of(file, ".in", "input");
    let is_answer = |file: &String| is_file_of(file, ".out", "output") || is_file_of(file, ".ans", "answer");
    let has_tests = |name: &String| {
        folder.list(name).is_ok_and(|files| files.iter().any(is_test) && files.iter().any(is_answer))
    };
    let names = Vec::from_iter(folder.top_folders().unwrap_or_default().into_iter().filter(has_tests));
    let has_loose_tests = folder.top_files().unwrap_or_default().iter().any(is_test);
    // Folders such as `sample` and `subtask1` are parts of one problem.
    let problems = Vec::from_iter(names.iter().filter(|name| !names_a_part(name)));
    let defaults = Defaults {
        scoring: Some(Scoring::Sum),
        named_files: true,
        standard_streams: true,
        ..Defaults::default()
    };
    let entry = |name| Entry { defaults: defaults.clone(), ..Entry::at(&format!("{prefix}{name}")) };
    if has_loose_tests || problems.len() < 2 { Vec::new() } else { names.iter().map(entry).collect() }
}
