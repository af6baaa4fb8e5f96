//! Searches for a command on `PATH`, and then in the folders where installers put it.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// These compiler wrappers are skipped, because they need their own folders and sockets.
const WRAPPERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

/// Each file that is the command `name`, which may also be an absolute path. The best is the first.
pub(super) fn installed_as(name: &str, places: &[String]) -> impl Iterator<Item = PathBuf> + use<> {
    let has_suffix = [".exe", ".bat", ".cmd"].iter().any(|suffix| name.to_lowercase().ends_with(suffix));
    let file = format!("{name}{}", if has_suffix { "" } else { env::consts::EXE_SUFFIX });
    let path = env::var_os("PATH").unwrap_or_default();
    let folders =
        Vec::from_iter(env::split_paths(&path).chain(places.iter().filter_map(|it| with_variable(it))));
    let is_tool = |path: &PathBuf| {
        let real = without_links(path);
        real.is_file() && !WRAPPERS.iter().any(|wrapper| real.file_stem() == Some(OsStr::new(wrapper)))
    };
    // A relative entry would let a folder of submissions supply the compiler.
    folders.into_iter().map(move |folder| folder.join(&file)).filter(|it| it.is_absolute()).filter(is_tool)
}

/// A path that may start with `~` or `$NAME`. Returns nothing if that variable is not set.
pub(super) fn with_variable(path: &str) -> Option<PathBuf> {
    let mut parts = path.split('/');
    let start = match parts.next()? {
        "~" => env::home_dir()?,
        first if first.starts_with('$') => env::var_os(&first[1..])?.into(),
        _ => return Some(path.into()),
    };
    Some(parts.fold(start, |path, part| path.join(part)))
}

/// The path without links, in a form that other programs accept. An alias of the Microsoft Store stays as it is.
pub(super) fn without_links(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
