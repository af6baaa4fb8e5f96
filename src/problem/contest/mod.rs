//! A contest: a list of problems with their labels, and the defaults that they share.
//!
//! A contest does not read its problems. Each entry has an address that opens the problem with the contest's
//! defaults, so every command that takes a PROBLEM sees it as the contest does.

mod foreign;
mod native;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::foreign::{is_lemon_file, is_settings_file};
use super::locate::{locate, parent_of};
use super::{Builtin, Defaults, Registry, Statement, is_source};
use crate::error::{Error, Result};
use crate::files::{Folder, is_zip, real_path};
use crate::text::typed_word;

pub(crate) const CONTEST_FILE: &str = "contest.toml";
/// A problem is found by its `contest.toml` if that is at most this many folders above it.
const MAX_LEVELS: usize = 3;

pub(crate) struct Contest {
    pub(crate) name: String,
    /// The argument that opens this contest again.
    pub(crate) address: String,
    pub(crate) folder: Folder,
    pub(crate) title: String,
    pub(crate) titles: BTreeMap<String, String>,
    /// A line under the title, such as the date.
    pub(crate) subtitle: Option<String>,
    /// The default language of its statements and result pages.
    pub(crate) language: Option<String>,
    /// The instructions on the cover of its booklet.
    pub(crate) covers: Vec<Statement>,
    /// There is at least one.
    pub(crate) entries: Vec<Entry>,
    /// Whether the contest states its labels. Only then may a source be named after a label.
    pub(crate) has_own_labels: bool,
    /// The settings file that lists the problems, if there is one.
    file: Option<String>,
}

pub(crate) struct Entry {
    /// The name that a contestant's source has, without the extension.
    pub(crate) name: String,
    pub(crate) label: String,
    /// The PROBLEM argument that opens it.
    pub(crate) address: String,
    pub(super) place: Place,
    pub(super) defaults: Defaults,
}

/// A contest whose folder contains a problem.
#[derive(Default)]
pub(crate) struct Around {
    pub(super) defaults: Defaults,
    /// The path to add to `problems`, if the contest does not list the problem.
    pub(crate) missing_entry: Option<String>,
}

pub(super) enum Place {
    Builtin(&'static dyn Builtin),
    /// A path that starts at the contest's folder.
    Path(String),
    /// A part of the contest's own settings file, as in Lemon.
    Inside,
}

/// A, B, …, Z, AA, AB, …
pub(crate) fn label_of(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.to_string() } else { format!("{}{letter}", label_of(index / 26 - 1)) }
}

fn is_contest_file(file: &str) -> bool {
    file == CONTEST_FILE || is_lemon_file(file) || foreign::FILES.contains(&file)
}

impl Entry {
    fn new(name: &str, place: Place) -> Self {
        let (label, address, defaults) = Default::default();
        Self { name: name.to_owned(), label, address, place, defaults }
    }

    /// The entry of a folder or a zip, which is named after it.
    fn at(path: &str) -> Self {
        let path = path.replace('\\', "/").trim_end_matches('/').to_owned();
        let file = Path::new(path.rsplit('/').next().unwrap_or_default());
        let name = if is_zip(file) { file.file_stem().unwrap_or_default() } else { file.as_os_str() };
        Self::new(&name.to_string_lossy(), Place::Path(path.clone()))
    }
}

impl Contest {
    /// The contest at this address, or `None` if that is a problem or nothing at all.
    pub(crate) fn open(address: &str, registry: Registry) -> Result<Option<Self>> {
        let path = Path::new(address);
        let named = path.file_name().and_then(|name| name.to_str()).filter(|name| is_contest_file(name));
        let named = named.filter(|_| path.is_file());
        let is_builtin = registry.find(address).is_ok() && !path.join(CONTEST_FILE).is_file();
        if is_builtin || !path.exists() || path.is_file() && is_source(address) {
            return Ok(None);
        }
        // What cannot be read gets its error when it is opened as a problem.
        let Ok((name, folder)) = locate(parent_of(path).filter(|_| named.is_some()).unwrap_or(path)) else {
            return Ok(None);
        };
        let mut files = folder.top_files()?;
        files.retain(|file| named.is_none_or(|named| named == file));
        let has_native = files.iter().any(|file| file == CONTEST_FILE);
        if files.iter().any(|file| is_settings_file(file) && !is_lemon_file(file)) {
            return Ok(None);
        }
        let mut contest = Self::empty(name, address, folder);
        if has_native {
            native::read(&mut contest, registry)?;
        } else if !foreign::read(&mut contest, &files)? {
            return Ok(None);
        }
        contest.finish().map(Some)
    }

    /// The contest in the current directory. A folder that merely contains problems does not count.
    pub(crate) fn here(registry: Registry) -> Result<Option<Self>> {
        let here = Folder::Disk(".".into());
        let is_marked = here.top_files().unwrap_or_default().iter().any(|file| is_contest_file(file));
        if is_marked || foreign::has_plain_data(&here) { Self::open(".", registry) } else { Ok(None) }
    }

    /// The `contest.toml` above this problem that lists it, or else the nearest one.
    pub(crate) fn around(problem: &Path, registry: Registry) -> Result<Option<Around>> {
        let (real, mut nearest) = (real_path(problem), None);
        for folder in real.ancestors().skip(1).take(MAX_LEVELS) {
            let mut contest = Self::empty(String::new(), "", Folder::Disk(folder.to_owned()));
            if !native::is_in(&contest.folder) {
                continue;
            }
            let defaults = native::read(&mut contest, registry)?;
            let is_it =
                |it: &Entry| matches!(&it.place, Place::Path(path) if real_path(&folder.join(path)) == real);
            if contest.entries.iter().any(is_it) {
                return Ok(Some(Around { defaults, missing_entry: None }));
            }
            let parts = real.iter().skip(folder.iter().count()).map(|part| part.to_string_lossy());
            nearest.get_or_insert(Around { defaults, missing_entry: Some(Vec::from_iter(parts).join("/")) });
        }
        Ok(nearest)
    }

    /// The defaults that a `contest.toml` above this problem gives to it.
    pub(super) fn defaults_around(problem: &Path, registry: Registry) -> Result<Defaults> {
        let listing = Self::around(problem, registry)?.filter(|around| around.missing_entry.is_none());
        Ok(listing.map(|around| around.defaults).unwrap_or_default())
    }

    fn empty(name: String, address: &str, folder: Folder) -> Self {
        let (titles, subtitle, language, covers, entries, has_own_labels, file) = Default::default();
        let (title, address) = (name.clone(), address.to_owned());
        Self {
            name,
            address,
            folder,
            title,
            titles,
            subtitle,
            language,
            covers,
            entries,
            has_own_labels,
            file,
        }
    }

    /// Checks the entries, and gives them their addresses and any missing labels.
    fn finish(mut self) -> Result<Self> {
        let file = self.file.as_ref().map_or(self.address.clone(), |file| self.folder.shown(file));
        if self.entries.is_empty() {
            return Err(Error::problem("the contest has no problems")
                .in_file(file)
                .help("list at least one"));
        }
        self.has_own_labels = self.entries.iter().all(|entry| !entry.label.is_empty());
        for index in 0..self.entries.len() {
            if !self.has_own_labels {
                self.entries[index].label = label_of(index);
            }
            let (entry, earlier) = (&self.entries[index], &self.entries[..index]);
            let repeated = match () {
                _ if earlier.iter().any(|it| it.name == entry.name) => Some(("name", &entry.name)),
                _ if earlier.iter().any(|it| it.label == entry.label) => Some(("label", &entry.label)),
                _ => None,
            };
            if let Some((what, text)) = repeated {
                let error = Error::problem(format!("two problems have the {what} `{text}`")).in_file(file);
                return Err(error.help(format!("give each problem its own {what}")));
            }
            self.entries[index].address = self.address_of(entry);
        }
        Ok(self)
    }

    /// The problem's own path if that opens it with its defaults. Otherwise it is `CONTEST/NAME`, which must
    /// not be a file.
    fn address_of(&self, entry: &Entry) -> String {
        if let (Place::Path(path), Some(folder)) = (&entry.place, self.folder.on_disk()) {
            let (real, between) = (real_path(folder), Path::new(path).ancestors().skip(1));
            let mut between = between.filter(|inner| !inner.as_os_str().is_empty());
            let is_found = self.file.as_deref() == Some(CONTEST_FILE)
                && real_path(&folder.join(path)) == real.join(path)
                && path.matches('/').count() < MAX_LEVELS
                && !Path::new(path).is_absolute()
                && !between.any(|inner| folder.join(inner).join(CONTEST_FILE).exists());
            // Opened alone, a zip or a folder around another folder could get another name.
            let has_name = path.rsplit('/').next() == Some(&entry.name)
                && self.folder.inner(path).only_subfolder().is_ok_and(|inner| inner.is_none());
            if has_name && (is_found || self.file.is_some() && entry.defaults == Defaults::default()) {
                // Without `./`, the name of a built-in problem would open that problem.
                return folder.join(path).display().to_string();
            }
        }
        let names = [entry.name.clone(), entry.label.clone()].into_iter();
        let mut free = names.map(|name| Path::new(&self.address).join(name)).filter(|path| !path.exists());
        let marked = || Path::new(&self.address).join(format!("@{}", entry.name));
        free.next().unwrap_or_else(marked).display().to_string()
    }

    /// The entry with this name or label.
    pub(crate) fn entry(&self, name: &str) -> Option<&Entry> {
        let named =
            self.entries.iter().find(|it| it.name == name || name.strip_prefix('@') == Some(&it.name));
        named.or_else(|| self.entries.iter().find(|entry| entry.label == name))
    }

    pub(crate) fn title_in(&self, language: &str) -> &str {
        self.titles.get(language).unwrap_or(&self.title)
    }

    /// Whether it is only folders of tests, so that nothing says which files its solutions use.
    pub(crate) fn is_plain(&self) -> bool {
        self.file.is_none() && self.entries[0].defaults != Defaults::default()
    }

    /// The error for a command that needs one problem.
    pub(crate) fn needs_one_problem(&self) -> Error {
        let names = Vec::from_iter(self.entries.iter().map(|entry| &*entry.name)).join(", ");
        let error = Error::tool(format!("{} is a contest with several problems: {names}", self.address));
        let other =
            if self.is_plain() { "; if the tests are all of one problem, add --one-problem" } else { "" };
        let Entry { name, address, .. } = &self.entries[0];
        let meaning = if address.ends_with(name) { String::new() } else { format!(" for {name}") };
        error.help(format!("name one of them, as in {}{meaning}{other}", typed_word(address)))
    }

    /// The contest itself and its own files, which no output may replace.
    pub(crate) fn own_files(&self) -> Vec<PathBuf> {
        let covers = self.covers.iter().filter_map(|cover| cover.text.path().map(Path::to_owned));
        let settings = self.folder.on_disk().zip(self.file.as_ref()).map(|(folder, file)| folder.join(file));
        covers.chain(settings).chain([PathBuf::from(&self.address)]).collect()
    }
}
