//! The state of the installed headers, modules and libraries that a program may use. It is part of the
//! key of a build, so that installing or editing one of them has the same effect as with an empty cache.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::toolchain::{Toolchain, state_of};
use crate::cache::{Key, Section};
use crate::files::Digest;
use crate::syntax::Syntax;
use crate::syntax::imports::possible_headers;

/// What one command has found out about the files of one toolchain.
#[derive(Default)]
pub(super) struct Installed(Mutex<Known>);

#[derive(Default)]
struct Known {
    states: BTreeMap<BTreeSet<String>, Digest>,
    /// The names in each header that was read.
    headers: BTreeMap<PathBuf, Vec<String>>,
}

impl Installed {
    /// `names` are the files that the program's own files name.
    pub(super) fn state(
        &self,
        toolchain: &Toolchain,
        syntax: Option<Syntax>,
        names: &BTreeSet<String>,
    ) -> Digest {
        let names = if toolchain.libraries.is_empty() { &BTreeSet::new() } else { names };
        let known = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&state) = known.states.get(names) {
            return state;
        }
        let state_of_all = |paths: &BTreeSet<PathBuf>| {
            Digest::of_parts(paths.iter().map(|path| format!("{path:?} {}", state_of(path))))
        };
        // Reading the headers is slow, so the list is cached for as long as nothing in it changes.
        let key = Key::new(Section::Toolchains)
            .with(format!("{:?} {syntax:?}", (&toolchain.libraries, &toolchain.readable)))
            .with_list(names);
        let cached = key.load_value().and_then(|(paths, state): (_, String)| {
            Some(state_of_all(&paths)).filter(|now| now.to_string() == state)
        });
        let state = cached.unwrap_or_else(|| {
            let paths = known.watched(toolchain, syntax == Some(Syntax::C), names);
            let state = state_of_all(&paths);
            key.store_value(&(paths, state.to_string()));
            state
        });
        *known.states.entry(names.clone()).or_insert(state)
    }
}

impl Known {
    /// Every file that the names can refer to, and the folders in which such a file could appear. The
    /// readable folders stand for the libraries that are linked.
    fn watched(
        &mut self,
        toolchain: &Toolchain,
        reads_headers: bool,
        names: &BTreeSet<String>,
    ) -> BTreeSet<PathBuf> {
        let everywhere = |name: &str| toolchain.libraries.iter().map(|it| it.join(name)).collect::<Vec<_>>();
        let mut watched: BTreeSet<_> = toolchain.readable.iter().map(PathBuf::from).collect();
        let mut unseen: Vec<_> = names.iter().flat_map(|name| everywhere(name)).collect();
        let mut seen = BTreeSet::new();
        while let Some(path) = unseen.pop() {
            if !seen.insert(path.clone()) {
                continue;
            }
            let is_readable = |real: &PathBuf| toolchain.readable.iter().any(|it| real.starts_with(it));
            let Some(existing) = path.ancestors().find(|path| path.exists()) else { continue };
            // A name such as `../../tmp/x` must not make the build depend on a folder that always changes.
            let Some(real) = existing.canonicalize().ok().filter(is_readable) else { continue };
            watched.insert(existing.to_owned());
            if reads_headers && real.is_file() {
                let names = self.headers.entry(real.clone()).or_insert_with(|| {
                    let text = fs::read(&real).unwrap_or_default();
                    possible_headers(&String::from_utf8_lossy(&text)).map(str::to_owned).collect()
                });
                for name in names {
                    unseen.extend(everywhere(name).into_iter().chain([real.with_file_name(name)]));
                }
            }
        }
        watched
    }
}
