//! Finds a language's real compiler or interpreter, even if `PATH` has only a shim for it, and the
//! folders that it needs to read.

use std::env;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::language::{Language, expand};
use super::platform::SYSTEM_PATH;
use super::tool_search::{installed_as, with_variable, without_links};
use crate::cache::{Key, Section};
use crate::error::{Error, Result};

/// The readable parts of an installation. The whole prefix may be a home folder, or contain `/usr/src`.
const INSTALLED_PARTS: [&str; 8] =
    ["bin", "lib", "lib32", "lib64", "libexec", "include", "pyvenv.cfg", "*-linux-*"];
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_FILES: [&str; 5] =
    ["/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/nix/store", "/gnu/store"];

/// A shim that has no tool behind it exits with one of these: that of a version manager, or on Windows that of the
/// Microsoft Store or the `py` launcher.
const NOT_FOUND: &[i32] = if cfg!(windows) { &[127, 9009, 103] } else { &[127] };

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Toolchain {
    /// This is empty for a language that needs no compiler or interpreter.
    pub(crate) tool: String,
    /// The parent of the folder that contains the tool.
    pub(super) home: String,
    /// The real path of the virtual machine that the tool and its programs need, if there is one.
    pub(super) runtime: String,
    pub(crate) version: String,
    /// This changes when the tool is replaced.
    pub(super) stamp: String,
    prefixes: Vec<PathBuf>,
    /// The language's flag for its standard and the older one to use instead, if the tool needs that.
    older_standard: Option<(String, String)>,
    /// The folders in which it searches for headers or modules. Some may not exist yet.
    pub(super) libraries: Vec<PathBuf>,
    /// The real paths of everything that the tool and its programs may read.
    #[serde(skip)]
    pub(super) readable: Vec<String>,
}

impl Toolchain {
    pub(super) fn find(language: &Language) -> Result<Self> {
        let mut found =
            if language.tools.is_empty() { Self::default() } else { Self::first_on_path(language)? };
        let prefixes = found.prefixes.iter().map(PathBuf::as_path).chain(SYSTEM_PREFIXES.map(Path::new));
        let parts = prefixes.flat_map(|prefix| INSTALLED_PARTS.map(|part| prefix.join(part)));
        let runtime_home = home_of(Path::new(&found.runtime)).to_string_lossy();
        let homes = [("{home}", &*found.home), ("{runtime_home}", &runtime_home)];
        let configured = expand(&language.readable, &homes, &[]).into_iter().map(PathBuf::from);
        let patterns =
            parts.chain(configured).chain(SYSTEM_FILES.into_iter().chain([&*found.tool]).map(PathBuf::from));
        let real = patterns.flat_map(matching).filter_map(|path| path.canonicalize().ok());
        found.readable = real.map(|path| path.to_string_lossy().into_owned()).collect();
        found.readable.sort();
        found.readable.dedup_by(|later, earlier| Path::new(later).starts_with(earlier));
        Ok(found)
    }

    fn first_on_path(language: &Language) -> Result<Self> {
        let mut tools = language.tools.iter().flat_map(|name| installed_as(name, &language.places));
        let found = tools.find_map(|tool| Self::cached_or_probed(language, tool).transpose());
        found.unwrap_or_else(|| Err(missing(language, &language.tools[0])))
    }

    /// Returns nothing for a shim that has no tool behind it.
    fn cached_or_probed(language: &Language, on_path: PathBuf) -> Result<Option<Self>> {
        let runtime = language.runtime.as_ref().map(|name| {
            // One that was installed together with the tool is known to suit it.
            let beside = without_links(&on_path).with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX));
            let found = Some(beside).filter(|it| it.is_file()).or_else(|| installed_as(name, &[]).next());
            found.map(|it| without_links(&it)).ok_or_else(|| missing(language, name))
        });
        let runtime = runtime.transpose()?;
        let key = Key::new(Section::Toolchains)
            .with(format!("{:?}", (&on_path, stamp(&on_path), &language.locate, &language.version)))
            .with(format!("{:?}", (&language.wraps, runtime.as_deref().map(stamp))))
            .with_list(library_arguments(language, &language.flags))
            .with_list(language.standards.iter().chain(&language.standard_check))
            .with_list(language.chosen_by.iter().map(|chooser| choice(chooser)));
        if let Some(known) =
            key.load_value().filter(|known: &Self| known.stamp == stamp(Path::new(&known.tool)))
        {
            return Ok(Some(known));
        }
        Ok(Self::probe(language, on_path, runtime.as_deref())?.inspect(|found| key.store_value(found)))
    }

    fn probe(language: &Language, mut tool: PathBuf, runtime: Option<&Path>) -> Result<Option<Self>> {
        let mut prefixes = Vec::new();
        if !language.locate.is_empty() {
            let Some(paths) = output_of(&tool, &language.locate, runtime)? else { return Ok(None) };
            for path in paths.lines().map(PathBuf::from) {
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
        // The tool keeps its own name, because clang++ and Python virtual environments depend on it.
        let mut home = home_of(&without_links(&tool)).to_owned();
        prefixes.push(home.clone());
        if let Some(wrapped) = language.wraps.iter().map(|path| home.join(path)).find(|path| path.is_file()) {
            (home, tool) = (home_of(&wrapped).to_owned(), wrapped);
        }
        prefixes.extend(runtime.map(|runtime| home_of(runtime).to_owned()));
        let Some(version) = output_of(&tool, &language.version, runtime)? else { return Ok(None) };
        let version = version.lines().find(|line| !line.contains("warning:")).unwrap_or_default();
        let mut found = Self {
            version: version.trim_start_matches("info:").trim().to_owned(),
            runtime: runtime.map(|it| it.to_string_lossy().into_owned()).unwrap_or_default(),
            stamp: stamp(&tool),
            tool: tool.to_string_lossy().into_owned(),
            home: home.to_string_lossy().into_owned(),
            prefixes,
            older_standard: older_standard(&tool, language),
            ..Self::default()
        };
        found.libraries =
            library_folders(&tool, library_arguments(language, &found.supported(&language.flags)));
        Ok(Some(found))
    }

    /// The same flags, with a standard that this compiler has.
    pub(crate) fn supported(&self, flags: &[String]) -> Vec<String> {
        let older = |flag| self.older_standard.as_ref().filter(|(usual, _)| usual == flag).map(|it| &it.1);
        flags.iter().map(|flag| older(flag).unwrap_or(flag).clone()).collect()
    }

    /// What to add to a compile error, if the age of the compiler may have caused it.
    pub(super) fn age_hint(&self) -> Option<String> {
        let (usual, older) = self.older_standard.as_ref()?;
        Some(format!("this compiler is too old for {usual}, so the source was compiled with {older}"))
    }

    /// The environment of the language's compiler and programs. The platform adds its own variables later.
    pub(super) fn environment(&self, language: &Language) -> Vec<String> {
        let own = [&self.runtime, &self.tool].into_iter().filter_map(|tool| Path::new(tool).parent());
        let path = search_path(own);
        let fixed = [("PATH", &*path), ("LANG", "C.UTF-8"), ("ONLINE_JUDGE", "1")];
        let fixed = fixed.into_iter().filter(|(name, _)| !language.environment.contains_key(*name));
        let configured = language.environment.iter().map(|(name, value)| (&**name, &**value));
        fixed.chain(configured).map(|(name, value)| format!("{name}={value}")).collect()
    }
}

fn missing(language: &Language, tool: &String) -> Error {
    Error::tool(format!("`{tool}` is not on PATH, and {} programs need it", language.name))
        .help(format!("install {}", language.install.as_ref().unwrap_or(tool)))
}

fn home_of(tool: &Path) -> &Path {
    tool.ancestors().nth(2).unwrap_or(Path::new("/"))
}

/// The value of `PATH` for a tool in these folders.
fn search_path<'a>(folders: impl IntoIterator<Item = &'a Path>) -> String {
    let all = folders.into_iter().chain(SYSTEM_PATH.map(Path::new)).map(Path::to_string_lossy);
    Vec::from_iter(all).join(if cfg!(windows) { ";" } else { ":" })
}

/// The first of the language's standards and the first that works, if they differ.
fn older_standard(tool: &Path, language: &Language) -> Option<(String, String)> {
    let works = |flag: &&String| {
        let arguments = [std::slice::from_ref(*flag), &language.standard_check].concat();
        output_of(tool, &arguments, None).is_ok()
    };
    let (usual, found) = (language.standards.first()?, language.standards.iter().find(works)?);
    (usual != found).then(|| (usual.clone(), found.clone()))
}

fn library_arguments(language: &Language, flags: &[String]) -> Vec<String> {
    expand(&language.libraries, &[], &[("{flags}", flags)])
}

/// A folder is printed alone on its line, or in quotes. If the tool fails, so will the compilation.
fn library_folders(tool: &Path, arguments: Vec<String>) -> Vec<PathBuf> {
    let arguments = Some(arguments).filter(|arguments| !arguments.is_empty());
    let printed = arguments.and_then(|arguments| output_of(tool, &arguments, None).ok()?).unwrap_or_default();
    let paths = printed.lines().map(|line| line.split('"').nth(1).unwrap_or(line).trim());
    paths.filter(|path| !path.contains(" -")).map(PathBuf::from).filter(|path| path.is_absolute()).collect()
}

fn stamp(path: &Path) -> String {
    format!("{:?} {}", path.canonicalize().ok(), state_of(path))
}

/// This changes when a file is edited or replaced, and when a folder gains or loses an entry.
pub(super) fn state_of(path: &Path) -> String {
    let Ok(metadata) = fs::metadata(path) else { return String::new() };
    // Installers set the time of modification to an old one, but they cannot set this time.
    #[cfg(unix)]
    let changed = (MetadataExt::ctime(&metadata), MetadataExt::ctime_nsec(&metadata));
    #[cfg(not(unix))]
    let changed = metadata.created().ok();
    format!("{} {:?} {changed:?}", metadata.len(), metadata.modified().ok())
}

/// The state of a variable (`$NAME`) or file (`~/name`, `$NAME/name`) that selects a shim's version.
fn choice(chooser: &str) -> String {
    let value = with_variable(chooser).unwrap_or_default();
    if chooser.contains('/') { stamp(&value) } else { value.to_string_lossy().into_owned() }
}

/// The paths that match a pattern, whose last part may start or end with `*`.
fn matching(pattern: PathBuf) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let (Some(folder), Some(start)) = (pattern.parent(), name.strip_suffix('*')) else {
        return vec![pattern];
    };
    let matches =
        |name: &str| start.strip_prefix('*').map_or(name.starts_with(start), |it| name.contains(it));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| matches(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

/// Runs the tool in the root folder, so that no file next to a submission can select the toolchain.
/// Returns nothing for a shim that has no tool behind it.
fn output_of(tool: &Path, arguments: &[String], runtime: Option<&Path>) -> Result<Option<String>> {
    let mut command = Command::new(tool);
    if let Some(folder) = runtime.and_then(Path::parent) {
        command.env("PATH", search_path([folder]));
    } else if cfg!(windows) {
        // The parts of MinGW find their DLLs only on `PATH`, where the compiler itself may not be.
        let inherited = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        command.env("PATH", search_path(tool.parent().into_iter().chain(inherited.iter().map(|it| &**it))));
    }
    let reply = command.args(arguments).current_dir("/").stdin(Stdio::null()).output();
    let reply = reply.map_err(Error::io("run", tool))?;
    let printed = if reply.stdout.is_empty() { &reply.stderr } else { &reply.stdout };
    let printed = String::from_utf8_lossy(printed).into_owned();
    // The loader has the same exit code when a real tool lacks a library.
    if reply.status.code().is_some_and(|code| NOT_FOUND.contains(&code))
        && !printed.contains("shared libraries")
    {
        return Ok(None);
    }
    if !reply.status.success() {
        let message = format!("{} does not work ({})", tool.display(), reply.status);
        return Err(Error::tool(message)
            .note(printed)
            .help("repair it, or choose another tool in the settings file"));
    }
    Ok(Some(printed))
}
