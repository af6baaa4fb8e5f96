//! The standard headers that a source starts with, precompiled. They are most of the time that a
//! contest program takes to compile.
//!
//! The compiler takes a precompiled file in place of a source's first header. Ours holds the whole
//! run of headers, whose guards then make the other directives of the run do nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::compile::{LIMITS, SHELF, build_key};
use super::pool::Shelf;
use super::staging::{Staged, stage};
use super::{Entry, Limits, Runner, Source, cache};
use crate::error::Result;
use crate::files::Blob;

/// It holds every other, so sources that start with it share one file.
const EVERYTHING: &str = "bits/stdc++.h";

/// Precompiling costs about as much as it saves on this many sources.
const WORTHWHILE: usize = 5;

/// The names of the headers that a source starts with. There is at least one.
type Prelude = Vec<String>;

/// By language and prelude, a folder to put first on the include path.
#[derive(Default)]
pub(super) struct Headers(Mutex<BTreeMap<(String, Prelude), Shelf>>);

impl Headers {
    pub(super) fn for_source(&self, entry: &Entry, staged: &Staged) -> Option<PathBuf> {
        let key = (entry.language.name.clone(), prelude(staged)?);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&key).map(|shelf| shelf.path.clone())
    }
}

impl Runner {
    /// A hint that all these sources are about to be compiled. It changes no result, only the time.
    pub(crate) fn expect_many(&self, sources: &[&Source]) {
        for entry in self.languages.iter().filter(|entry| !entry.language.precompile.is_empty()) {
            let would_gain = |source: &&Source| {
                self.entry_for(source).ok().filter(|own| std::ptr::eq(*own, entry))?;
                let staged = stage(source, &entry.language, &self.include_path).ok()?;
                let key = build_key(entry, &staged).ok().filter(|&key| !cache::holds(SHELF, key))?;
                Some((prelude(&staged)?, key))
            };
            let mut builds = BTreeMap::<_, BTreeSet<_>>::new();
            for (prelude, key) in sources.iter().filter_map(would_gain) {
                builds.entry(prelude).or_default().insert(key);
            }
            for (prelude, _) in builds.into_iter().filter(|(_, builds)| builds.len() >= WORTHWHILE) {
                let key = (entry.language.name.clone(), prelude);
                let shelves = || self.precompiled.0.lock().unwrap_or_else(PoisonError::into_inner);
                // Whatever goes wrong here is reported by the plain build that follows.
                if !shelves().contains_key(&key)
                    && let Ok(Some(shelf)) = self.precompile(entry, &key.1)
                {
                    shelves().entry(key).or_insert(shelf);
                }
            }
        }
    }

    fn precompile(&self, entry: &Entry, prelude: &Prelude) -> Result<Option<Shelf>> {
        let text: String = prelude.iter().map(|header| format!("#include <{header}>\n")).collect();
        let staged = stage(&Source::in_memory("", Blob::new(text.into_bytes())), &entry.language, &[])?;
        let shelf = self.pool.shelf()?;
        let limits = Limits { output: 512 << 20, ..LIMITS };
        let made = self.run_compiler(entry, &entry.language.precompile, &staged, None, limits, |out| {
            fs::create_dir(shelf.path.join("bits"))?;
            Ok(fs::rename(out.join("program"), shelf.path.join(format!("{}.gch", prelude[0])))?)
        })?;
        Ok(made.ok().map(|()| shelf))
    }
}

/// Only where nothing but comments comes before the headers can nothing change their meaning.
fn prelude(staged: &Staged) -> Option<Prelude> {
    let text = staged.files[&staged.main].text().ok().filter(|_| staged.files.len() == 1)?;
    let mut rest = text.trim_start();
    while let Some(closing) = [("//", "\n"), ("/*", "*/")].iter().find(|it| rest.starts_with(it.0)) {
        rest = rest[2..].split_once(closing.1).unwrap_or_default().1.trim_start();
    }
    let mut lines = rest.lines().map(|line| line.split_whitespace().collect::<String>()).peekable();
    if lines.peek()?.starts_with(&format!("#include<{EVERYTHING}>")) {
        return Some(vec![EVERYTHING.to_owned()]);
    }
    let header = |line: String| {
        let name = line.strip_prefix("#include<")?.strip_suffix('>')?;
        name.bytes().all(|byte| byte.is_ascii_lowercase() || b"_.".contains(&byte)).then(|| name.to_owned())
    };
    Some(lines.map_while(header).collect::<Prelude>()).filter(|headers| !headers.is_empty())
}
