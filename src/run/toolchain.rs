//! Finds a language's real compiler or interpreter, behind whatever shim is on `PATH`, and the
//! folders that it must read.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::cache;
use super::language::Language;
use crate::error::{Error, Result};
use crate::files::Digest;

const SHELF: &str = "toolchains";

/// What is granted of an installation. Its whole prefix may be a home folder, or hold `/usr/src`.
const INSTALLED_PARTS: [&str; 8] =
    ["bin", "lib", "lib32", "lib64", "libexec", "include", "pyvenv.cfg", "*-linux-*"];
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_FILES: [&str; 5] =
    ["/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/nix/store", "/gnu/store"];

/// These stand in for a compiler, and need folders and sockets of their own.
const WRAPPERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Toolchain {
    pub(super) tool: String,
    /// The folder above the tool's own.
    pub(super) home: String,
    pub(super) version: String,
    /// Changes when the tool is replaced.
    pub(super) stamp: String,
    prefixes: Vec<PathBuf>,
    /// Real paths of all that the tool and its programs may read.
    #[serde(skip)]
    pub(super) readable: Vec<String>,
}

impl Toolchain {
    pub(super) fn find(language: &Language) -> Result<Self> {
        let mut found = if language.tools.is_empty() { Self::default() } else { Self::recall(language)? };
        let prefixes = found.prefixes.iter().map(PathBuf::as_path).chain(SYSTEM_PREFIXES.map(Path::new));
        let parts = prefixes.flat_map(|prefix| INSTALLED_PARTS.map(|part| prefix.join(part)));
        let asked = language.readable.iter().map(|path| path.replace("{home}", &found.home).into());
        let patterns =
            parts.chain(asked).chain(SYSTEM_FILES.into_iter().chain([&*found.tool]).map(PathBuf::from));
        let real = patterns.flat_map(matching).filter_map(|path| path.canonicalize().ok());
        found.readable = real.map(|path| path.to_string_lossy().into_owned()).collect();
        found.readable.sort();
        found.readable.dedup_by(|later, earlier| Path::new(later).starts_with(earlier));
        Ok(found)
    }

    fn recall(language: &Language) -> Result<Self> {
        let on_path = language.tools.iter().find_map(|name| search_path(name)).ok_or_else(|| {
            let (name, tool) = (&language.name, &language.tools[0]);
            Error::tool(format!("`{tool}` is not on PATH, and {name} programs need it"))
                .help(format!("install {}", language.install.as_ref().unwrap_or(tool)))
        })?;
        let choices: Vec<String> = language.chosen_by.iter().map(|chooser| choice(chooser)).collect();
        let question = (&on_path, stamp(&on_path), &language.locate, &language.version, choices);
        let key = Digest::of(format!("{question:?}").as_bytes());
        let known = cache::load(SHELF, key).and_then(|parts| serde_json::from_slice(parts.first()?).ok());
        if let Some(known) = known.filter(|known: &Self| known.stamp == stamp(Path::new(&known.tool))) {
            return Ok(known);
        }
        let found = Self::probe(language, on_path)?;
        cache::store(SHELF, key, &[serde_json::to_vec(&found).unwrap_or_default()]);
        Ok(found)
    }

    fn probe(language: &Language, mut tool: PathBuf) -> Result<Self> {
        let mut prefixes = Vec::new();
        if !language.locate.is_empty() {
            for path in ask(&tool, &language.locate)?.lines().map(PathBuf::from) {
                if path.is_file() {
                    tool = path;
                } else if path.is_dir() {
                    let inside = path.join("bin").join(tool.file_name().unwrap_or_default());
                    if prefixes.is_empty() && inside.is_file() {
                        tool = inside;
                    }
                    prefixes.push(path);
                }
            }
        }
        // The tool keeps its own name, by which clang++ and virtual environments know themselves.
        let real = tool.canonicalize().map_err(Error::io("find", &tool))?;
        let home = real.ancestors().nth(2).unwrap_or(Path::new("/"));
        prefixes.push(home.to_owned());
        let version = ask(&tool, &language.version)?;
        Ok(Self {
            version: version.lines().next().unwrap_or_default().trim().to_owned(),
            stamp: stamp(&tool),
            tool: tool.to_string_lossy().into_owned(),
            home: home.to_string_lossy().into_owned(),
            prefixes,
            readable: vec![],
        })
    }

    /// The whole environment of the language's compiler and programs, but for their own folder.
    pub(super) fn environment(&self, language: &Language) -> Vec<String> {
        let own = Path::new(&self.tool).parent().map(|folder| format!("{}:", folder.display()));
        let path = format!("{}/usr/local/bin:/usr/bin:/bin", own.unwrap_or_default());
        let fixed = [("PATH", &*path), ("LANG", "C.UTF-8"), ("ONLINE_JUDGE", "1")];
        let fixed = fixed.into_iter().filter(|(name, _)| !language.environment.contains_key(*name));
        let asked = language.environment.iter().map(|(name, value)| (&**name, &**value));
        fixed.chain(asked).map(|(name, value)| format!("{name}={value}")).collect()
    }
}

fn search_path(name: &str) -> Option<PathBuf> {
    let is_tool = |path: &PathBuf| {
        let real = path.canonicalize().unwrap_or_default();
        real.is_file() && !WRAPPERS.iter().any(|wrapper| real.file_name() == Some(OsStr::new(wrapper)))
    };
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry would let a folder of submissions supply the compiler.
    let places =
        env::split_paths(&path).map(|folder| folder.join(format!("{name}{}", env::consts::EXE_SUFFIX)));
    places.filter(|place| place.is_absolute()).find(is_tool)
}

fn stamp(path: &Path) -> String {
    let about = fs::metadata(path).ok().map(|about| (about.len(), about.modified().ok()));
    format!("{:?} {about:?}", path.canonicalize().ok())
}

/// The state of a variable (`$NAME`) or file (`~/name`, `$NAME/name`) by which a shim picks a version.
fn choice(chooser: &str) -> String {
    let variable = |name: &str| env::var(if name == "~" { "HOME" } else { name.trim_start_matches('$') });
    match chooser.split_once('/') {
        Some((start, rest)) => stamp(Path::new(&format!("{}/{rest}", variable(start).unwrap_or_default()))),
        None => variable(chooser).unwrap_or_default(),
    }
}

/// The paths that fit a pattern, whose last part may start or end with `*`.
fn matching(pattern: PathBuf) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let (Some(folder), Some(start)) = (pattern.parent(), name.strip_suffix('*')) else {
        return vec![pattern];
    };
    let fits = |name: &str| start.strip_prefix('*').map_or(name.starts_with(start), |it| name.contains(it));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| fits(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

/// Asks from the root folder, so that no file beside a submission can pick the toolchain.
fn ask(tool: &Path, arguments: &[String]) -> Result<String> {
    let reply = Command::new(tool).args(arguments).current_dir("/").stdin(Stdio::null()).output();
    let reply = reply.map_err(Error::io("run", tool))?;
    let said = if reply.stdout.is_empty() { &reply.stderr } else { &reply.stdout };
    let said = String::from_utf8_lossy(said).into_owned();
    if !reply.status.success() {
        let message = format!("{} does not work ({})", tool.display(), reply.status);
        return Err(Error::tool(message).note(said).help("repair it, or name another in the settings file"));
    }
    Ok(said)
}
