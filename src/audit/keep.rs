//! Adds an input that a search found to a problem's tests.
//!
//! The entry is appended to `problem.toml`, so the author's comments and layout do not change. The input
//! is written before the entry that refers to it, so a crash between the two leaves a valid problem.

use std::fs::{self, File};
use std::path::Path;

use encoding_rs::{GB18030, GBK, UTF_16BE, UTF_16LE};

use super::subtask::groups_for;
use crate::error::{Error, Result};
use crate::files::{Blob, write_atomically};
use crate::jury::{Jury, Test};
use crate::problem::settings::{Settings, TestTable};
use crate::problem::{Problem, SETTINGS_FILE};
use crate::text::{decode, encoding_of, typed_word};

/// The folder that tests can be added to. Call this before a long search, so that it fails early.
pub(crate) fn problem_folder<'a>(problem: &'a Problem, command: &str) -> Result<&'a Path> {
    let address = typed_word(&problem.address);
    match problem.folder.on_disk() {
        Some(folder) if folder.join(SETTINGS_FILE).is_file() => Ok(folder),
        Some(_) => {
            Err(Error::tool(format!("{command} adds tests to a {SETTINGS_FILE}, and {address} has none"))
                .help(format!("convert it first: cairn import {address}")))
        }
        None => Err(Error::tool(format!("{address} is a built-in problem, so {command} cannot add tests"))
            .help(format!("copy it first: cairn new NAME --from {address}"))),
    }
}

/// The file and the groups of a test that was added.
pub(crate) struct Kept {
    file: String,
    groups: Vec<String>,
}

impl Kept {
    /// The lines to show to the user, each with its label.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let groups = (!self.groups.is_empty()).then(|| ("group", self.groups.join(", ")));
        [("kept", self.file.clone())].into_iter().chain(groups).collect()
    }
}

/// Adds `test` under this name, unless the problem has it already.
pub(crate) fn keep(jury: &Jury, name: &str, test: &Test) -> Result<Kept> {
    let (problem, folder) = (jury.problem, problem_folder(jury.problem, "--keep")?);
    let (input, digest) = (test.input.bytes()?, test.input.digest()?.to_string());
    let places = groups_for(jury, test).into_iter();
    let mut places: Vec<_> =
        places.map(|(group, options)| (Some(&*problem.groups[group].name), options)).collect();
    if places.is_empty() {
        places.push((None, test.options.clone()));
    }

    let _lock = lock_folder(folder);
    let [short, long] = [&digest[..8], &digest].map(|digest| format!("kept/{name}-{digest}.in"));
    let file = if fs::read(folder.join(&short)).is_ok_and(|other| other != *input) { long } else { short };
    let settings = folder.join(SETTINGS_FILE);
    let (old, mut extended) = (Blob::file(&settings)?.bytes()?.into_owned(), None::<Vec<u8>>);
    for (group, options) in &places {
        extended =
            with_entry(extended.as_ref().unwrap_or(&old), &TestTable::stored(name, &file, *group, options))
                .map_err(|error| error.in_file(problem.folder.shown(SETTINGS_FILE)))?
                .or(extended);
    }
    write_atomically(&folder.join(&file), &input)?;
    extended.map(|extended| write_atomically(&settings, &extended)).transpose()?;
    let groups = places.iter().filter_map(|(group, _)| group.map(str::to_owned)).collect();
    Ok(Kept { file: problem.folder.shown(&file), groups })
}

/// Locks the folder and not its settings file, because that file is replaced.
pub(super) fn lock_folder(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

/// The file with one more test, in its own encoding and line ends. It is `None` if the file has that test.
pub(super) fn with_entry(settings: &[u8], test: &TestTable) -> Result<Option<Vec<u8>>> {
    let is_same = |other: &TestTable| {
        (&other.file, &other.plan) == (&test.file, &test.plan)
            && (test.group.is_none() || other.group == test.group)
    };
    let has_test = |read: Settings| read.tests.iter().flatten().any(|other| is_same(other.get_ref()));
    let old = decode(settings);
    if has_test(Settings::parse(&old)?) {
        return Ok(None);
    }
    let entry = test.to_toml()?;
    let mut added = format!("{}{entry}", if old.ends_with('\n') { "\n" } else { "\n\n" });
    if settings.contains(&b'\r') {
        added = added.replace('\n', "\r\n");
    }
    let added: Vec<u8> = match encoding_of(settings) {
        own if own == UTF_16LE => added.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        own if own == UTF_16BE => added.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        // GB18030 extends GBK to every character.
        own => if own == GBK { GB18030 } else { own }.encode(&added).0.into_owned(),
    };
    let extended = [settings, &added].concat();
    if !Settings::parse(&decode(&extended)).is_ok_and(has_test) {
        return Err(Error::tool("a test cannot be added at the end of this file")
            .help("write its tests as [[tests]] tables, not as `tests = [...]`"));
    }
    Ok(Some(extended))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test_in(group: Option<&str>) -> TestTable {
        TestTable::stored("n", "f", group, &Default::default())
    }

    #[test]
    fn the_entry_follows_the_old_bytes_in_their_encoding() {
        let old = "format = 1 # 题\r\n[[tests]]\r\nname = 'a' # no line end";
        let new = format!("{old}\r\n\r\n[[tests]]\r\nname = \"n\"\r\nfile = \"f\"\r\ngroup = \"易\"\r\n");
        let encodings: [fn(&str) -> Vec<u8>; 5] = [
            |text| text.into(),
            |text| format!("\u{feff}{text}").into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            |text| GB18030.encode(text).0.into_owned(),
        ];
        for encode in encodings {
            assert_eq!(with_entry(&encode(old), &test_in(Some("易"))).unwrap(), Some(encode(&new)));
            assert_eq!(with_entry(&encode(&new), &test_in(None)).unwrap(), None);
        }
    }

    #[test]
    fn an_inline_list_of_tests_is_rejected_and_not_damaged() {
        let error = with_entry(b"format = 1\ntests = [{ name = 'a' }]\n", &test_in(None)).unwrap_err();
        assert!(error.message().contains("cannot be added"));
    }
}
