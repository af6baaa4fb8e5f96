//! Precompiles the standard headers that a source starts with. They take most of the time that is
//! needed to compile a contest program.
//!
//! The compiler uses a precompiled file instead of a source's first header. Our file contains all
//! the leading headers, so their include guards make the other `#include` lines do nothing.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::compile::{LIMITS, build_key};
use super::pool::ScratchDir;
use super::staging::{Staged, stage};
use super::{Entry, Limits, Runner, Source};
use crate::error::Result;
use crate::files::{Blob, rename};
use crate::syntax::{self, Syntax, imports::up_to_last};

/// This header includes all the others, so the sources that start with it share one file.
const EVERYTHING: &str = "bits/stdc++.h";

/// Precompiling costs about as much as it saves on this many sources.
const MIN_SOURCES: usize = 5;

/// The names of the headers that a source starts with. There is at least one.
type Prelude = Vec<String>;

/// For each language and prelude, the folder to put first on the include path.
#[derive(Default)]
pub(super) struct Headers(Mutex<BTreeMap<(String, Prelude), ScratchDir>>);

impl Headers {
    pub(super) fn for_source(&self, entry: &Entry, staged: &Staged) -> Option<PathBuf> {
        let key = (entry.language.name.clone(), prelude(staged)?);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&key).map(|scratch| scratch.path.clone())
    }
}

impl Runner {
    /// A hint that all these sources will be compiled soon. It affects only the time, never a result.
    pub(crate) fn precompile_headers_for(&self, sources: &[&Source]) {
        for entry in self.languages.iter().filter(|entry| !entry.language.precompile.is_empty()) {
            let would_benefit = |source: &&Source| {
                self.entry_for(source).ok().filter(|own| std::ptr::eq(*own, entry))?;
                let staged = stage(source, &entry.language, &self.folders).ok()?;
                let key = build_key(entry, &staged).ok().filter(|key| !key.exists())?;
                Some((prelude(&staged)?, key))
            };
            let mut builds = BTreeMap::<_, HashSet<_>>::new();
            for (prelude, key) in sources.iter().filter_map(would_benefit) {
                builds.entry(prelude).or_default().insert(key);
            }
            for (prelude, _) in builds.into_iter().filter(|(_, builds)| builds.len() >= MIN_SOURCES) {
                let key = (entry.language.name.clone(), prelude);
                let headers = || self.precompiled.0.lock().unwrap_or_else(PoisonError::into_inner);
                // Any error here is reported by the ordinary build that follows.
                if !headers().contains_key(&key)
                    && let Ok(Some(scratch)) = self.precompile(entry, &key.1)
                {
                    headers().entry(key).or_insert(scratch);
                }
            }
        }
    }

    fn precompile(&self, entry: &Entry, prelude: &Prelude) -> Result<Option<ScratchDir>> {
        let text: String = prelude.iter().map(|header| format!("#include <{header}>\n")).collect();
        let staged = stage(
            &Source::in_memory("", Blob::new(text.into_bytes())),
            &entry.language,
            &Default::default(),
        )?;
        let scratch = self.pool.scratch_dir()?;
        let limits = Limits { output: 512 << 20, ..LIMITS };
        let result = self.run_compiler(entry, &entry.language.precompile, &staged, None, limits, |out| {
            fs::create_dir(scratch.path.join("bits"))?;
            Ok(rename(&out.join("program"), &scratch.path.join(format!("{}.gch", prelude[0])))?)
        })?;
        Ok(result.ok().map(|()| scratch))
    }
}

/// Only comments may come before the headers, because any code could change their meaning.
fn prelude(staged: &Staged) -> Option<Prelude> {
    let text = staged.files[&staged.main].text().ok().filter(|_| staged.files.len() == 1)?;
    let rest = &text[syntax::tokens(up_to_last("include", &text), Syntax::C).first()?.start..];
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
