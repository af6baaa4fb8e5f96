//! A precompiled `bits/stdc++.h`, which is most of the time that a contest program takes to compile.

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

const DIRECTIVE: &str = "#include<bits/stdc++.h>";

/// Precompiling costs about as much as it saves on this many sources.
const WORTHWHILE: usize = 5;

/// By language, a folder to put first on the include path.
#[derive(Default)]
pub(super) struct Headers(Mutex<BTreeMap<String, Shelf>>);

impl Headers {
    pub(super) fn for_source(&self, entry: &Entry, staged: &Staged) -> Option<PathBuf> {
        let shelves = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        shelves.get(&entry.language.name).filter(|_| can_use_header(staged)).map(|shelf| shelf.path.clone())
    }
}

impl Runner {
    /// A hint that all these sources are about to be compiled. It changes no result, only the time.
    pub(crate) fn expect_many(&self, sources: &[&Source]) {
        for entry in self.languages.iter().filter(|entry| !entry.language.precompile.is_empty()) {
            let would_gain = |source: &&Source| {
                self.entry_for(source).ok().filter(|own| std::ptr::eq(*own, entry))?;
                let staged =
                    stage(source, &entry.language, &self.include_path).ok().filter(can_use_header)?;
                build_key(entry, &staged).ok().filter(|&key| !cache::holds(SHELF, key))
            };
            let mut builds = BTreeSet::new();
            let pays = sources
                .iter()
                .filter_map(would_gain)
                .any(|key| builds.insert(key) && builds.len() >= WORTHWHILE);
            let shelves = || self.precompiled.0.lock().unwrap_or_else(PoisonError::into_inner);
            if pays && !shelves().contains_key(&entry.language.name) {
                // Whatever goes wrong here is reported by the plain build that follows.
                if let Ok(Some(shelf)) = self.precompile(entry) {
                    shelves().entry(entry.language.name.clone()).or_insert(shelf);
                }
            }
        }
    }

    fn precompile(&self, entry: &Entry) -> Result<Option<Shelf>> {
        let staged = stage(&Source::in_memory("", Blob::new(DIRECTIVE.as_bytes())), &entry.language, &[])?;
        let shelf = self.pool.shelf()?;
        let limits = Limits { output: 512 << 20, ..LIMITS };
        let made = self.run_compiler(entry, &entry.language.precompile, &staged, None, limits, |out| {
            fs::create_dir(shelf.path.join("bits"))?;
            Ok(fs::rename(out.join("program"), shelf.path.join("bits/stdc++.h.gch"))?)
        })?;
        Ok(made.ok().map(|()| shelf))
    }
}

/// Only where nothing but comments comes before the header can nothing change its meaning.
fn can_use_header(staged: &Staged) -> bool {
    let text = staged.files[&staged.main].text().unwrap_or_default();
    let mut rest = text.trim_start();
    while let Some(closing) = [("//", "\n"), ("/*", "*/")].iter().find(|it| rest.starts_with(it.0)) {
        rest = rest[2..].split_once(closing.1).unwrap_or_default().1.trim_start();
    }
    let first_line: String = rest.lines().next().unwrap_or_default().split_whitespace().collect();
    staged.files.len() == 1 && first_line.starts_with(DIRECTIVE)
}
