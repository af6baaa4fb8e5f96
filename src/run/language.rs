//! The table of languages, and the user's settings file that extends or overrides it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, de};
use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::files::Blob;
use crate::units::parse_memory;

/// The language of programs that are run as they are.
pub(super) const EXECUTABLE: &str = "executable";

const PLACEHOLDERS: [&str; 9] =
    ["tool", "home", "flags", "includes", "sources", "main", "class", "folder", "memory"];

/// One row of the table. docs/running.md explains each key.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Language {
    #[serde(skip)]
    pub(super) name: String,
    like: Option<String>,
    pub(super) extensions: Vec<String>,
    pub(super) tools: Vec<String>,
    pub(super) install: Option<String>,
    pub(super) version: Vec<String>,
    pub(super) locate: Vec<String>,
    pub(super) chosen_by: Vec<String>,
    pub(super) flags: Vec<String>,
    pub(super) compile: Vec<String>,
    pub(super) precompile: Vec<String>,
    pub(super) run: Vec<String>,
    pub(super) imports: Option<Imports>,
    pub(super) environment: BTreeMap<String, String>,
    pub(super) readable: Vec<String>,
    #[serde(deserialize_with = "time_factor")]
    pub(super) time_factor: f64,
    #[serde(deserialize_with = "memory")]
    pub(super) memory_allowance: u64,
    pub(super) limit_address_space: bool,
    pub(super) out_of_memory: Option<String>,
    pub(super) least_program: Option<String>,
}

/// How a source names the other files that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Imports {
    C,
    Rust,
    Python,
    Java,
}

impl Default for Language {
    fn default() -> Self {
        Self {
            name: String::new(),
            like: None,
            extensions: vec![],
            tools: vec![],
            install: None,
            version: vec!["--version".into()],
            locate: vec![],
            chosen_by: vec![],
            flags: vec![],
            compile: vec![],
            precompile: vec![],
            run: vec![],
            imports: None,
            environment: BTreeMap::new(),
            readable: vec![],
            time_factor: 1.0,
            memory_allowance: 0,
            limit_address_space: true,
            out_of_memory: None,
            least_program: None,
        }
    }
}

fn time_factor<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let factor = Some(f64::deserialize(from)?).filter(|factor| (0.01..=100.0).contains(factor));
    factor.ok_or_else(|| de::Error::custom("a time factor lies between 0.01 and 100"))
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
                .help("give it one, or start from another language with `like = \"cpp\"`"));
        }
        let words = self.compile.iter().chain(&self.run);
        let braced = words.flat_map(|word| word.split('{').skip(1)).filter_map(|rest| rest.split_once('}'));
        let is_word = |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase());
        match braced.map(|(inside, _)| inside).filter(is_word).find(|word| !PLACEHOLDERS.contains(word)) {
            Some(word) => Err(Error::tool(format!("the language `{name}` uses the unknown `{{{word}}}`"))
                .suggest(word, PLACEHOLDERS)),
            None => Ok(()),
        }
    }
}

/// Fills the placeholders of a command. One that stands for a list must be a word by itself.
pub(super) fn expand(command: &[String], words: &[(&str, &str)], lists: &[(&str, &[String])]) -> Vec<String> {
    let fill = |word: &String| match lists.iter().find(|(placeholder, _)| placeholder == word) {
        Some((_, list)) => list.to_vec(),
        None => vec![words.iter().fold(word.clone(), |word, (from, to)| word.replace(from, to))],
    };
    command.iter().flat_map(fill).collect()
}

/// Where the user's settings are. The file need not exist.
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
    /// The user's come first, so that they take an extension from a built-in one.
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
        let refused = |cause: toml::de::Error| match (Error::tool(cause.message()), cause.span()) {
            (error, Some(span)) => error.at_offset(text, span.start),
            (error, None) => error,
        };
        // Reading it in its final types first gives each mistake its place in the file.
        toml::from_str::<File<Language>>(text).map_err(refused)?;
        let users: File<Table> = toml::from_str(text).map_err(refused)?;
        let built_in: File<Table> = toml::from_str(include_str!("languages.toml")).map_err(refused)?;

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
        let untouched = built_in.languages.into_iter().filter(|row| !users.languages.contains_key(&row.0));
        rows.extend(untouched.map(|(name, row)| (true, name, row)));
        rows.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));

        let language = |(_, name, row): (bool, String, Table)| {
            let language = Language { name, ..row.try_into().map_err(refused)? };
            language.check().map(|()| language)
        };
        let place = |path: &PathBuf| match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => folder.join(path),
        };
        Ok(Self {
            languages: rows.into_iter().map(language).collect::<Result<_>>()?,
            include_path: users.include_path.iter().map(place).collect(),
        })
    }
}
