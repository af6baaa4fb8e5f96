//! Chooses a source's language: by its extension, and among those that share one, by what the source says.

use super::language::EXECUTABLE;
use super::source::{extension, source_text};
use super::{Entry, Runner, Source};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::syntax::{Syntax, python2};

/// A first line with one of these may mean Python 2 or Python 3.
const WITHOUT_VERSION: [&str; 2] = ["python", "pypy"];

/// The words of a first line that starts with `#!`, without their folders.
struct FirstLine<'a>(Vec<&'a str>);

impl<'a> FirstLine<'a> {
    fn of(text: &'a str) -> Self {
        let line = text.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
        Self(line.split_whitespace().filter_map(|word| word.rsplit('/').next()).collect())
    }

    /// `python2.7` counts as `python2`, but `python2` does not count as `python`.
    fn names(&self, name: &str) -> bool {
        let mut rests = self.0.iter().filter_map(|word| word.strip_prefix(name));
        rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

impl Runner {
    /// Whether a file with this name is a source in a known language.
    pub(crate) fn is_known_source(&self, file_name: &str) -> bool {
        !self.entries_for_file(file_name).is_empty()
    }

    /// Whether this machine can run the source.
    pub(crate) fn has_tools_for(&self, source: &Source) -> bool {
        self.entry_for(source).is_ok_and(|entry| !entry.language.is_executable() && entry.toolchain().is_ok())
    }

    /// Gives a language to those sources of a class that can be in it. A source keeps its own language if
    /// it has another extension, or if its text asks for a language, as a Python 2 program does.
    pub(crate) fn prefer_language(&self, name: &str, sources: &mut [Source]) -> Result<()> {
        let named = Source { language: Some(name.to_owned()), ..Source::in_memory("", Blob::new(vec![])) };
        let preferred = self.entry_for(&named)?;
        for source in sources {
            let entries = self.entries_for_file(&source.name);
            let can_be = entries.iter().any(|&entry| std::ptr::eq(entry, preferred));
            if entries.is_empty() || (can_be && asked_for(source, &entries).is_none()) {
                source.language = Some(name.to_owned());
            }
        }
        Ok(())
    }

    pub(super) fn entry_for(&self, source: &Source) -> Result<&Entry> {
        let choose = |file_name: &str| {
            let entries = self.entries_for_file(file_name);
            asked_for(source, &entries).or_else(|| Some(self.or_pypy(entries.first()?)))
        };
        if let Some(name) = source.language.as_deref().or(source.is_script.then_some("script")) {
            let names = self.languages.iter().map(|entry| &entry.language.name);
            let unknown = || Error::tool(format!("there is no language `{name}`")).suggest(name, names);
            return self.named(name).or_else(|| choose(&format!("_.{name}"))).ok_or_else(unknown);
        }
        let executable = || self.named(EXECUTABLE).filter(|_| source.is_executable());
        choose(&source.name).or_else(executable).ok_or_else(|| {
            let extensions = self.languages.iter().flat_map(|entry| &entry.language.extensions);
            let mut extensions: Vec<String> = extensions.map(|extension| format!(".{extension}")).collect();
            extensions.sort();
            extensions.dedup();
            Error::tool("this file is not a source in a known language, and is not an executable")
                .in_file(&source.name)
                .note(format!("known extensions: {}", extensions.join(" ")))
                .help("rename it, or add its language to the settings file that `cairn doctor` shows")
        })
    }

    /// The source as Python 2, if Python 3 rejected it with these messages and its first line allows both.
    pub(super) fn as_python2(&self, source: &Source, messages: &str) -> Option<Source> {
        let entry = self.entries_for_file(&source.name).into_iter().find(|it| it.language.is_python2())?;
        let text = source_text(&source.content, Some(Syntax::Python)).ok()?;
        let allows_both = WITHOUT_VERSION.iter().any(|name| FirstLine::of(&text).names(name));
        // Python 2 lets tabs and spaces be mixed, so without it nobody can tell whether that is a mistake.
        let is_worth_trying = || messages.contains("TabError") || entry.toolchain().is_ok();
        (source.language.is_none() && allows_both && !python2::is_ruled_out(&text) && is_worth_trying())
            .then(|| Source { language: Some(entry.language.name.clone()), ..source.clone() })
    }

    /// Whether the source runs with CPython, although PyPy is installed.
    pub(crate) fn could_use_pypy(&self, source: &Source) -> bool {
        self.entry_for(source).is_ok_and(|entry| entry.language.uses_any_cpython())
            && self.named("pypy").is_some_and(|pypy| pypy.toolchain().is_ok())
    }

    fn named(&self, name: &str) -> Option<&Entry> {
        self.languages.iter().find(|entry| entry.language.name == name)
    }

    /// The usual language is the first. A case-sensitive match is tried first, because `.C` is C++ and `.c` is C.
    pub(super) fn entries_for_file(&self, file_name: &str) -> Vec<&Entry> {
        let Some(extension) = extension(file_name) else { return Vec::new() };
        let all =
            |own: &str| Vec::from_iter(self.languages.iter().filter(|it| it.language.has_extension(own)));
        Some(all(extension)).filter(|all| !all.is_empty()).unwrap_or_else(|| all(&extension.to_lowercase()))
    }

    /// PyPy stands in for a missing `python3`, but not for an interpreter that the user chose.
    fn or_pypy<'a>(&'a self, entry: &'a Entry) -> &'a Entry {
        let is_missing = entry.language.uses_any_cpython() && entry.toolchain().is_err();
        self.named("pypy").filter(|pypy| is_missing && pypy.toolchain().is_ok()).unwrap_or(entry)
    }
}

/// The one of these languages that the text of the source asks for.
fn asked_for<'a>(source: &Source, entries: &[&'a Entry]) -> Option<&'a Entry> {
    let [usual, _, ..] = entries else { return None };
    let text = source_text(&source.content, usual.language.imports).ok()?;
    let line = FirstLine::of(&text);
    let says_3 = line.names("python3") || line.names("pypy3");
    let python2 = entries.iter().find(|it| it.language.is_python2() && !says_3 && python2::is_needed(&text));
    let named = || entries.iter().find(|it| it.language.first_line.iter().any(|name| line.names(name)));
    python2.or_else(named).copied()
}
