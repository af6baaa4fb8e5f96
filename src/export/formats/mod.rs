//! The export formats, and how several problems are put into one package. Each format is one file
//! here, with a line in [`FORMATS`].

mod cms;
mod dmoj;
mod fps;
mod hydro;
mod kattis;
mod lemon;
mod luogu;
mod plain;
mod polygon;
mod qduoj;

use std::path::Path;

use super::archive::Unpacked;
use super::content::{Bundle, Content, Join};
use super::features::Feature;
use super::upload::{Upload, UploadedProblem};
use super::{Export, Exported, short_name};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::problem::Problem;
use crate::problem::contest::{Contest, label_of};
use crate::statement::one_line;

pub(crate) const FORMATS: &[&Format] = &[
    &kattis::ICPC,
    &kattis::DOMJUDGE,
    &polygon::FORMAT,
    &cms::FORMAT,
    &lemon::FORMAT,
    &hydro::FORMAT,
    &fps::FORMAT,
    &qduoj::FORMAT,
    &luogu::FORMAT,
    &dmoj::FORMAT,
    &plain::FORMAT,
];

/// The name of the only file in a package that is one XML document.
pub(super) const XML_FILE: &str = "problems.xml";

/// It is shown instead of an empty text, which some judges reject.
const PLACEHOLDER: &str = "—";

fn or_placeholder(text: &str) -> &str {
    if text.trim().is_empty() { PLACEHOLDER } else { text }
}

type Writer = fn(&mut Export) -> Result<()>;
type Reader = fn(&Upload) -> Result<UploadedProblem>;
/// Returns the files that list the problems, with their names.
type Lister = fn(ProblemSet, &[Exported]) -> Result<Vec<(String, Blob)>>;

/// The problems of one package.
#[derive(Clone, Copy)]
pub(crate) struct ProblemSet<'a> {
    pub(crate) problems: &'a [Problem],
    /// The contest whose entries they are, if there is one.
    pub(crate) contest: Option<&'a Contest>,
}

impl<'a> ProblemSet<'a> {
    fn is_bundle(self) -> bool {
        self.problems.len() > 1 || self.contest.is_some()
    }

    fn labelled(self) -> impl Iterator<Item = (String, &'a Problem)> {
        let label = move |index: usize| {
            self.contest.map_or_else(|| label_of(index), |it| it.entries[index].label.clone())
        };
        self.problems.iter().enumerate().map(move |(index, problem)| (label(index), problem))
    }

    fn title(self) -> String {
        let of_problems = || if self.is_bundle() { "Contest" } else { &self.problems[0].title };
        one_line(self.contest.map_or_else(of_problems, |contest| &contest.title))
    }
}

fn text_file(name: &str, text: String) -> (String, Blob) {
    (name.to_owned(), Blob::new(text.into_bytes()))
}

pub(crate) struct Format {
    pub(crate) name: &'static str,
    /// Other values of `--format` that select it.
    pub(crate) aliases: &'static [&'static str],
    /// Its line in `--help`.
    pub(crate) description: &'static str,
    /// The judge's name in messages.
    pub(super) judge: &'static str,
    /// How to upload the package to the judge.
    upload: &'static str,
    /// The steps that replace `upload` for a package with several problems, if there are any.
    upload_bundle: &'static [&'static str],
    /// The names of the kinds of problem that it supports. Any other kind is rejected.
    pub(super) kinds: &'static [&'static str],
    /// The features that `write` deals with. The user is told that the others are omitted.
    pub(super) features: &'static [Feature],
    pub(super) max_zip_size: u64,
    layout: Layout,
    /// It is used only for a bundle, unless the layout is `Shared`.
    problem_list: Option<Lister>,
    pub(super) write: Writer,
    read: Reader,
}

enum Layout {
    /// One problem, at the root. Only a contest becomes a zip for each problem.
    Single,
    /// One problem at the root, or a folder for each of several problems.
    Folders,
    /// The same, with those folders in this one.
    FoldersIn(&'static str),
    /// All problems have their files at the root. `select` adds to them what `read` needs to find one problem.
    Shared { select: fn(&Upload, usize) -> Result<(String, Blob)> },
    /// One problem at the root, or a zip for each of several problems.
    Zips,
    /// A folder for each problem, even if there is only one.
    AlwaysFolders,
    /// The folders 1, 2 and so on.
    NumberedFolders,
    /// One XML document. `join` writes it, and `extract` reads the problem with an index from it.
    Xml { join: Join, extract: fn(&Blob, usize) -> Result<Unpacked> },
}

impl Format {
    /// A format that supports only the tests and the checker of a batch problem.
    const fn new(name: &'static str, description: &'static str, write: Writer, read: Reader) -> Self {
        Self {
            name,
            aliases: &[],
            description,
            judge: "the judge",
            upload: "upload the tests",
            upload_bundle: &[],
            kinds: &["batch"],
            features: &[],
            max_zip_size: u64::MAX,
            layout: Layout::Folders,
            problem_list: None,
            write,
            read,
        }
    }

    pub(super) fn is_xml(&self) -> bool {
        matches!(self.layout, Layout::Xml { .. })
    }

    /// How to upload a package with these problems.
    pub(crate) fn upload_steps(&self, set: ProblemSet) -> impl Iterator<Item = String> {
        let is_special = set.is_bundle() && !self.upload_bundle.is_empty();
        let steps = if is_special { self.upload_bundle } else { std::slice::from_ref(&self.upload) };
        steps.iter().map(|&step| step.to_owned())
    }

    /// Fails if these problems cannot be in one package.
    pub(crate) fn check_bundle(&self, ProblemSet { problems, contest }: ProblemSet) -> Result<()> {
        if matches!(self.layout, Layout::Single) && problems.len() > 1 && contest.is_none() {
            let error = Error::tool(format!("a {} package can contain only one problem", self.name));
            return Err(error.help("export each problem to its own file"));
        }
        for (index, problem) in problems.iter().enumerate() {
            let name = short_name(problem);
            if let Some(other) = problems[..index].iter().find(|other| short_name(other) == name) {
                let message =
                    format!("{} and {} would both be called {name}", other.address, problem.address);
                return Err(Error::tool(message).help("rename the folder of one of them"));
            }
        }
        Ok(())
    }

    /// The prefix of the names of a problem's files, or the name of its zip.
    fn location(&self, set: ProblemSet, index: usize) -> String {
        let name = short_name(&set.problems[index]);
        match self.layout {
            Layout::NumberedFolders => format!("{}/", index + 1),
            Layout::AlwaysFolders | Layout::Xml { .. } => format!("{name}/"),
            Layout::Shared { .. } => String::new(),
            _ if !set.is_bundle() => String::new(),
            Layout::Single | Layout::Zips => format!("{name}.zip"),
            Layout::Folders => format!("{name}/"),
            Layout::FoldersIn(folder) => format!("{folder}/{name}/"),
        }
    }

    pub(crate) fn bundle(&self, set: ProblemSet, packages: &[Exported]) -> Result<Bundle> {
        if let Layout::Xml { join, .. } = self.layout {
            let items = packages.iter().map(|package| package.files.clone()).collect();
            return Ok([(XML_FILE.to_owned(), Content::Xml(join, items))].into());
        }
        let mut bundle = Bundle::new();
        for (index, Exported { files, .. }) in packages.iter().enumerate() {
            let under = |prefix: &str| -> Bundle {
                files
                    .iter()
                    .map(|(name, file)| (format!("{prefix}{name}"), Content::Stored(file.clone())))
                    .collect()
            };
            match self.location(set, index) {
                zip if zip.ends_with(".zip") => drop(bundle.insert(zip, Content::Zip(under("")))),
                prefix => bundle.extend(under(&prefix)),
            }
        }
        if let Some(list) =
            self.problem_list.filter(|_| set.is_bundle() || matches!(self.layout, Layout::Shared { .. }))
        {
            bundle.extend(
                list(set, packages)?.into_iter().map(|(name, content)| (name, Content::Stored(content))),
            );
        }
        Ok(bundle)
    }

    /// Reads one problem of a finished package as the judge would, and calls `visit` while its files exist.
    pub(super) fn visit<T>(
        &self,
        package: &Unpacked,
        (set, index): (ProblemSet, usize),
        visit: impl FnOnce(UploadedProblem) -> Result<T>,
    ) -> Result<T> {
        let bundle = Upload(package.files.clone());
        let inner;
        let files = match (&self.layout, self.location(set, index)) {
            (Layout::Xml { extract, .. }, _) => {
                inner = extract(bundle.file(XML_FILE)?, index)?;
                inner.files.clone()
            }
            (Layout::Shared { select }, _) => {
                bundle.0.clone().into_iter().chain([select(&bundle, index)?]).collect()
            }
            (_, zip) if zip.ends_with(".zip") => {
                inner = Unpacked::zip(bundle.file(&zip)?.path().unwrap_or(Path::new(&zip)))?;
                inner.files.clone()
            }
            (_, prefix) => bundle
                .under(&prefix)
                .map(|name| (name[prefix.len()..].into(), bundle.0[name].clone()))
                .collect(),
        };
        visit((self.read)(&Upload(files))?)
    }
}
