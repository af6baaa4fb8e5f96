//! The table of languages, and the user's settings file that extends or overrides it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, de};
use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::files::Blob;
use crate::syntax::Syntax;
use crate::units::parse_memory;

/// The language of programs that are run as they are.
pub(super) const EXECUTABLE: &str = "executable";

/// A settings file may have its own row with one of these names, written before the language was built in.
const ADDED_LATER: [&str; 7] = ["delphi", "go", "javascript", "kotlin", "pascal", "pypy", "python2"];

const PLACEHOLDERS: [&str; 11] =
    ["tool", "home", "runtime", "flags", "includes", "sources", "main", "class", "folder", "memory", "heap"];

/// The values of omitted keys that do not default to an empty value.
const DEFAULTS: &str = "version = ['--version']\ntime_factor = 1.0\nlimit_address_space = true";

const LARGE_STACK: &str = include_str!("large_stack.py");

/// One row of the table. docs/running.md explains each key.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub(crate) name: String,
    like: Option<String>,
    pub(crate) extensions: Vec<String>,
    pub(super) first_line: Vec<String>,
    pub(super) tools: Vec<String>,
    pub(super) places: Vec<String>,
    pub(super) standards: Vec<String>,
    pub(super) standard_check: Vec<String>,
    pub(super) wraps: Vec<String>,
    pub(super) runtime: Option<String>,
    pub(super) install: Option<String>,
    pub(super) version: Vec<String>,
    pub(super) locate: Vec<String>,
    pub(super) libraries: Vec<String>,
    pub(super) chosen_by: Vec<String>,
    pub(crate) flags: Vec<String>,
    pub(super) compile: Vec<String>,
    pub(super) precompile: Vec<String>,
    pub(super) run: Vec<String>,
    pub(super) imports: Option<Syntax>,
    errors: Option<Syntax>,
    pub(super) environment: BTreeMap<String, String>,
    pub(super) readable: Vec<String>,
    #[serde(deserialize_with = "time_factor")]
    pub(crate) time_factor: f64,
    #[serde(deserialize_with = "memory")]
    pub(super) memory_allowance: u64,
    pub(super) limit_address_space: bool,
    #[serde(deserialize_with = "one_or_more")]
    pub(super) out_of_memory: Vec<String>,
    pub(super) too_old: Vec<String>,
    pub(super) warm_up: Option<String>,
    pub(super) least_program: Option<String>,
}

fn time_factor<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let factor = Some(f64::deserialize(from)?).filter(|factor| (0.01..=100.0).contains(factor));
    factor.ok_or_else(|| de::Error::custom("the time factor must be between 0.01 and 100"))
}

fn memory<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    parse_memory(&String::deserialize(from)?).map_err(|error| de::Error::custom(error.message()))
}

fn one_or_more<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let list = match Value::deserialize(from)? {
        text @ Value::String(_) => Value::Array(vec![text]),
        other => other,
    };
    list.try_into().map_err(|_| de::Error::custom("expected a string or a list of strings"))
}

impl Language {
    pub(super) fn is_executable(&self) -> bool {
        self.name == EXECUTABLE
    }

    /// Python 2 has the imports of Python 3, but Cairn's own Python code does not run in it.
    pub(super) fn is_python2(&self) -> bool {
        self.like.as_ref().unwrap_or(&self.name) == "python2"
    }

    /// Whether it is Python 3, and the user has not chosen the interpreter.
    pub(super) fn uses_any_cpython(&self) -> bool {
        self.tools.first().is_some_and(|tool| tool == "python3")
    }

    /// The language whose way of reporting a crash it shares.
    pub(super) fn errors(&self) -> Option<Syntax> {
        self.errors.or(self.imports)
    }

    pub(super) fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|own| own.trim_start_matches('.') == extension)
    }

    /// Whether the sources are needed at run time.
    pub(super) fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{main}"))
    }

    fn check(&self) -> Result<()> {
        let name = &self.name;
        if self.run.is_empty() {
            return Err(Error::tool(format!("the language `{name}` has no `run` command"))
                .help("add a `run` command, or start from another language with `like = \"cpp\"`"));
        }
        let words = self.compile.iter().chain(&self.run);
        let braced = words.flat_map(|word| word.split('{').skip(1)).filter_map(|rest| rest.split_once('}'));
        let is_word = |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase());
        match braced.map(|(inside, _)| inside).filter(is_word).find(|word| !PLACEHOLDERS.contains(word)) {
            Some(word) => {
                Err(Error::tool(format!("the language `{name}` uses the unknown placeholder `{{{word}}}`"))
                    .suggest(word, PLACEHOLDERS))
            }
            None => Ok(()),
        }
    }
}

/// Replaces the placeholders of a command. A placeholder for a list must be a whole argument.
pub(super) fn expand(command: &[String], words: &[(&str, &str)], lists: &[(&str, &[String])]) -> Vec<String> {
    let fill = |word: &String| match lists.iter().find(|(placeholder, _)| placeholder == word) {
        Some((_, list)) => list.to_vec(),
        None => vec![words.iter().fold(word.clone(), |word, (from, to)| word.replace(from, to))],
    };
    command.iter().flat_map(fill).collect()
}

/// The path of the user's settings file, which may not exist.
pub(crate) fn settings_file() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let users = || match std::env::consts::OS {
        "windows" => variable("APPDATA"),
        "macos" => Some(variable("HOME")?.join("Library/Application Support")),
        _ => variable("XDG_CONFIG_HOME").or_else(|| Some(variable("HOME")?.join(".config"))),
    };
    variable("CAIRN_CONFIG").or_else(|| Some(users()?.join("cairn/settings.toml")))
}

/// The folder beside the settings file that is always on the include path.
fn include_folder() -> Option<PathBuf> {
    Some(settings_file()?.with_file_name("include"))
}

/// How to provide the header that some judges supply, and that their packages therefore lack.
pub(crate) fn testlib_help() -> String {
    match include_folder() {
        Some(folder) => format!(
            "save testlib.h once as {}, and every problem finds it",
            folder.join("testlib.h").display()
        ),
        None => "put testlib.h in a folder, and name that folder with --include".to_owned(),
    }
}

pub(super) struct Settings {
    /// The first language with an extension is the usual one for it. So the user's languages come first,
    /// and those that need a first line come last.
    pub(super) languages: Vec<Language>,
    pub(super) include_path: Vec<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File<L> {
    include_path: Vec<PathBuf>,
    languages: BTreeMap<String, L>,
}

/// The order of the rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Users,
    BuiltIn,
    UsersByFirstLine,
    BuiltInByFirstLine,
}

impl Rank {
    fn of(built_in: &Table) -> Self {
        if built_in.contains_key("first_line") { Self::BuiltInByFirstLine } else { Self::BuiltIn }
    }
}

impl Settings {
    pub(super) fn load() -> Result<Self> {
        let mut settings = match settings_file().filter(|path| path.is_file()) {
            Some(path) => Self::parse(&Blob::file(&path)?.text()?, path.parent().unwrap_or(&path))
                .map_err(|error| error.in_file(path.display()))?,
            None => Self::parse("", Path::new(""))?,
        };
        let variable = std::env::var_os("CAIRN_INCLUDE").unwrap_or_default();
        let folders = std::env::split_paths(&variable).filter(|folder| !folder.as_os_str().is_empty());
        settings.include_path.splice(..0, folders);
        settings.include_path.extend(include_folder().filter(|folder| folder.is_dir()));
        Ok(settings)
    }

    fn parse(text: &str, folder: &Path) -> Result<Self> {
        let invalid = |cause: toml::de::Error| match (Error::tool(cause.message()), cause.span()) {
            (error, Some(span)) => error.at_offset(text, span.start),
            (error, None) => error,
        };
        // The file is first parsed into its final types, so that each error has a position in the file.
        toml::from_str::<File<Language>>(text).map_err(invalid)?;
        let users: File<Table> = toml::from_str(text).map_err(invalid)?;
        let mut built_in: File<Table> = toml::from_str(include_str!("languages.toml")).map_err(invalid)?;
        if cfg!(windows) {
            let text = include_str!("languages-windows.toml").replace("{large_stack}", LARGE_STACK);
            for (name, changes) in toml::from_str::<File<Table>>(&text).map_err(invalid)?.languages {
                built_in.languages.entry(name).or_default().extend(changes);
            }
        }

        let mut rows = Vec::new();
        for (name, changes) in &users.languages {
            let has = |key| changes.contains_key(key);
            let is_complete =
                ADDED_LATER.contains(&&**name) && has("run") && (has("extensions") || has("tools"));
            let mut row = match changes.get("like").and_then(Value::as_str) {
                Some(like) => {
                    let unknown = Error::tool(format!("there is no built-in language `{like}`"));
                    let row = built_in.languages.get(like).cloned();
                    let mut row = row.ok_or_else(|| unknown.suggest(like, built_in.languages.keys()))?;
                    row.remove("extensions");
                    row.remove("first_line");
                    row
                }
                None if is_complete => Table::new(),
                None => built_in.languages.get(name).cloned().unwrap_or_default(),
            };
            if has("tools") {
                row.remove("install");
            }
            if has("flags") {
                row.remove("standards");
            }
            row.extend(changes.clone());
            let rank = match (has("first_line"), has("extensions")) {
                (true, _) => Rank::UsersByFirstLine,
                (false, true) => Rank::Users,
                (false, false) => Rank::of(&row),
            };
            rows.push((rank, name.clone(), row));
        }
        let unchanged = built_in.languages.into_iter().filter(|row| !users.languages.contains_key(&row.0));
        rows.extend(unchanged.map(|(name, row)| (Rank::of(&row), name, row)));
        rows.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));

        let language = |(_, name, row): (Rank, String, Table)| {
            let mut values: Table = DEFAULTS.parse().map_err(invalid)?;
            values.extend(row);
            let language = Language { name, ..values.try_into().map_err(invalid)? };
            language.check().map(|()| language)
        };
        let resolve = |path: &PathBuf| match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => folder.join(path),
        };
        Ok(Self {
            languages: rows.into_iter().map(language).collect::<Result<_>>()?,
            include_path: users.include_path.iter().map(resolve).collect(),
        })
    }
}
