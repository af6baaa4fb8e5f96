//! The table of formats, and how each puts several problems into one package.

mod dmoj;
mod fps;
mod hydro;
mod kattis;
mod luogu;
mod plain;
mod qduoj;

use std::path::Path;

use super::archive::{XML_FILE, zipped};
use super::site::{Site, Upload};
use super::{Export, Files, Package, Unpacked, short_name, yaml_text};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::problem::Problem;

pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) judge: &'static str,
    /// How to hand the package to the judge.
    pub(crate) upload: &'static str,
    pub(super) largest_zip: Option<u64>,
    layout: Layout,
    pub(super) write: fn(&mut Export) -> Result<()>,
    read: fn(&Upload) -> Result<Site>,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// One problem, at the root.
    Alone,
    /// One problem at the root, or several in a folder each.
    Folders,
    /// The same, and several are listed in problems.yaml.
    ListedFolders,
    /// One problem at the root, or several in a zip each, listed in problems.yaml.
    ListedZips,
    /// A folder each, even for one.
    Wrapped,
    /// The folders 1, 2 and so on.
    Numbered,
    /// An element each in one XML file.
    Items,
}

impl Format {
    pub(crate) const ALL: [&Self; 8] = [
        &kattis::ICPC,
        &kattis::DOMJUDGE,
        &hydro::FORMAT,
        &fps::FORMAT,
        &qduoj::FORMAT,
        &luogu::FORMAT,
        &dmoj::FORMAT,
        &plain::FORMAT,
    ];

    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        let found = Self::ALL.into_iter().find(|format| format.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let unknown = Error::tool(format!("there is no format `{name}`"));
            match name.to_ascii_lowercase().as_str() {
                "kattis" => unknown.help("Kattis takes `domjudge`"),
                "hustoj" => unknown.help("HUSTOJ takes `fps`"),
                _ => unknown.suggest(name, Self::ALL.map(|format| format.name)),
            }
        })
    }

    pub(super) fn is_xml(&self) -> bool {
        self.layout == Layout::Items
    }

    /// Whether these problems can share a package.
    pub(crate) fn admit(&self, problems: &[Problem]) -> Result<()> {
        if self.layout == Layout::Alone && problems.len() > 1 {
            return Err(Error::tool(format!("a {} package holds one problem", self.name))
                .help("export each to a file of its own"));
        }
        for (index, problem) in problems.iter().enumerate() {
            if let Some(twin) =
                problems[..index].iter().find(|other| short_name(other) == short_name(problem))
            {
                let both = format!(
                    "{} and {} would both be called {}",
                    twin.address,
                    problem.address,
                    short_name(problem)
                );
                return Err(Error::tool(both).help("rename the folder of one"));
            }
        }
        Ok(())
    }

    /// What the names of a problem's files start with, or the name of its zip.
    fn place(&self, problems: &[Problem], index: usize) -> String {
        match self.layout {
            Layout::Numbered => format!("{}/", index + 1),
            _ if problems.len() == 1 && self.layout != Layout::Wrapped => String::new(),
            Layout::ListedZips => format!("{}.zip", short_name(&problems[index])),
            _ => format!("{}/", short_name(&problems[index])),
        }
    }

    pub(crate) fn bundle(&self, problems: &[Problem], packages: &[Package]) -> Result<Files> {
        if self.is_xml() {
            return Ok(Files::from([(XML_FILE.to_owned(), fps::document(packages)?)]));
        }
        let (mut files, mut list) = (Files::new(), String::new());
        for (index, (problem, package)) in problems.iter().zip(packages).enumerate() {
            match self.place(problems, index) {
                zip if zip.ends_with(".zip") => drop(files.insert(zip, zipped(&package.files)?)),
                start => files.extend(
                    package.files.iter().map(|(name, content)| (format!("{start}{name}"), content.clone())),
                ),
            }
            let [id, label, name] =
                [&short_name(problem), &label(index), &problem.title].map(|text| yaml_text(text));
            list += &format!("- id: {id}\n  label: {label}\n  name: {name}\n");
        }
        if problems.len() > 1 && matches!(self.layout, Layout::ListedFolders | Layout::ListedZips) {
            files.insert("problems.yaml".to_owned(), Blob::new(list.into_bytes()));
        }
        Ok(files)
    }

    /// Hands `visit` what the judge makes of one problem of a finished package.
    pub(super) fn visit<T>(
        &self,
        package: &Unpacked,
        problems: &[Problem],
        index: usize,
        visit: impl FnOnce(Site) -> Result<T>,
    ) -> Result<T> {
        let whole = Upload(package.files.clone());
        let inner;
        let files = match self.place(problems, index) {
            _ if self.is_xml() => fps::item(whole.file(XML_FILE)?, index)?,
            zip if zip.ends_with(".zip") => {
                inner = Unpacked::zip(whole.file(&zip)?.path().unwrap_or(Path::new(&zip)))?;
                inner.files.clone()
            }
            start => whole
                .0
                .into_iter()
                .filter_map(|(name, content)| Some((name.strip_prefix(&start)?.to_owned(), content)))
                .collect(),
        };
        visit((self.read)(&Upload(files))?)
    }
}

/// A, B, …, Z, AA, AB, …
fn label(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.to_string() } else { format!("{}{letter}", label(index / 26 - 1)) }
}
