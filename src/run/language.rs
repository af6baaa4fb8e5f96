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

const PLACEHOLDERS: [&str; 10] =
    ["tool", "home", "flags", "includes", "sources", "main", "class", "folder", "memory", "heap"];

/// The values of omitted keys that do not default to an empty value.
const DEFAULTS: &str = "version = ['--version']\ntime_factor = 1.0\nlimit_address_space = true";

/// One row of the table. docs/running.md explains each key.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub(crate) name: String,
    like: Option<String>,
    pub(crate) extensions: Vec<String>,
    pub(super) tools: Vec<String>,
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
    pub(super) environment: BTreeMap<String, String>,
    pub(super) readable: Vec<String>,
    #[serde(deserialize_with = "time_factor")]
    pub(crate) time_factor: f64,
    #[serde(deserialize_with = "memory")]
    pub(super) memory_allowance: u64,
    pub(super) limit_address_space: bool,
    pub(super) out_of_memory: Option<String>,
    pub(super) least_program: Option<String>,
}

fn time_factor<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let factor = Some(f64::deserialize(from)?).filter(|factor| (0.01..=100.0).contains(factor));
    factor.ok_or_else(|| de::Error::custom("the time factor must be between 0.01 and 100"))
}

fn memory<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    parse_memory(&String::deserialize(from)?).map_err(|error| de::Error::custom(error.message()))
}

impl Language {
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

pub(super) struct Settings {
    /// The user's languages come first, so that they can take an extension from a built-in language.
    pub(super) languages: Vec<Language>,
    pub(super) include_path: Vec<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File<L> {
    include_path: Vec<PathBuf>,
    languages: BTreeMap<String, L>,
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
        let built_in: File<Table> = toml::from_str(include_str!("languages.toml")).map_err(invalid)?;

        let mut rows = Vec::new();
        for (name, changes) in &users.languages {
            let mut row = match changes.get("like").and_then(Value::as_str) {
                Some(like) => {
                    let unknown = Error::tool(format!("there is no built-in language `{like}`"));
                    let row = built_in.languages.get(like).cloned();
                    let mut row = row.ok_or_else(|| unknown.suggest(like, built_in.languages.keys()))?;
                    row.remove("extensions");
                    row
                }
                None => built_in.languages.get(name).cloned().unwrap_or_default(),
            };
            if changes.contains_key("tools") {
                row.remove("install");
            }
            row.extend(changes.clone());
            rows.push((!changes.contains_key("extensions"), name.clone(), row));
        }
        let unchanged = built_in.languages.into_iter().filter(|row| !users.languages.contains_key(&row.0));
        rows.extend(unchanged.map(|(name, row)| (true, name, row)));
        rows.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));

        let language = |(_, name, row): (bool, String, Table)| {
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
