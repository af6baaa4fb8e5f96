//! Adding a found input to a problem's tests.
//!
//! `problem.toml` only ever grows at its end, so every byte that its author wrote stays. The input
//! is in place before the entry that names it, so a crash between the two leaves a sound problem.

use std::fs::{self, File};
use std::path::Path;

use encoding_rs::{Encoding, GB18030, UTF_16BE, UTF_16LE};

use super::subtask::groups_for;
use crate::error::{Error, Result};
use crate::files::{Blob, write_atomically};
use crate::jury::{Jury, Test};
use crate::problem::settings::{Settings, TestTable};
use crate::problem::{Problem, SETTINGS_FILE};
use crate::text::{decode, shell_word};

/// The folder that tests can be added to. Ask before a long search, not after it.
pub(crate) fn home(problem: &Problem) -> Result<&Path> {
    let address = shell_word(&problem.address);
    match problem.folder.on_disk() {
        Some(folder) if folder.join(SETTINGS_FILE).is_file() => Ok(folder),
        Some(_) => {
            Err(Error::tool(format!("--keep adds tests to a {SETTINGS_FILE}, and {address} has none"))
                .help(format!("convert it first: cairn import {address}")))
        }
        None => Err(Error::tool(format!("{address} is built in, so --keep cannot add to its tests"))
            .help(format!("copy it first: cairn new NAME --from {address}"))),
    }
}

/// Where a test went.
pub(crate) struct Kept {
    file: String,
    groups: Vec<String>,
}

impl Kept {
    /// What to tell the user, by label.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let groups = (!self.groups.is_empty()).then(|| ("group", self.groups.join(", ")));
        [("kept", self.file.clone())].into_iter().chain(groups).collect()
    }
}

/// Adds `test` under this name, unless it has been kept before.
pub(crate) fn keep(jury: &Jury, name: &str, test: &Test) -> Result<Kept> {
    let (problem, folder) = (jury.problem, home(jury.problem)?);
    let (input, digest) = (test.input.bytes()?, test.input.digest()?.to_string());
    let places = groups_for(jury, test).into_iter();
    let mut places: Vec<_> =
        places.map(|(group, options)| (Some(&*problem.groups[group].name), options)).collect();
    if places.is_empty() {
        places.push((None, test.options.clone()));
    }

    // The folder is locked, not the file, which is replaced.
    let _turn = File::open(folder).ok().filter(|folder| folder.lock().is_ok());
    let [short, long] = [&digest[..8], &digest].map(|digest| format!("kept/{name}-{digest}.in"));
    let file = if fs::read(folder.join(&short)).is_ok_and(|other| other != *input) { long } else { short };
    let settings = folder.join(SETTINGS_FILE);
    let (old, mut grown) = (Blob::file(&settings)?.bytes()?.into_owned(), None::<Vec<u8>>);
    for (group, options) in &places {
        grown = with_entry(grown.as_ref().unwrap_or(&old), &TestTable::stored(name, &file, *group, options))
            .map_err(|error| error.in_file(problem.folder.shown(SETTINGS_FILE)))?
            .or(grown);
    }
    write_atomically(&folder.join(&file), &input)?;
    grown.map(|grown| write_atomically(&settings, &grown)).transpose()?;
    let groups = places.iter().filter_map(|(group, _)| group.map(str::to_owned)).collect();
    Ok(Kept { file: problem.folder.shown(&file), groups })
}

/// The settings with one more test, in their own encoding and line ends; `None` if they have it.
fn with_entry(settings: &[u8], test: &TestTable) -> Result<Option<Vec<u8>>> {
    let is_same =
        |other: &TestTable| other.file == test.file && (test.group.is_none() || other.group == test.group);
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
    let added: Vec<u8> = match Encoding::for_bom(settings) {
        Some((marked, _)) if marked == UTF_16LE => added.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some((marked, _)) if marked == UTF_16BE => added.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        None if str::from_utf8(settings).is_err() => GB18030.encode(&added).0.into_owned(),
        _ => added.into_bytes(),
    };
    let grown = [settings, &added].concat();
    if !Settings::parse(&decode(&grown)).is_ok_and(has_test) {
        return Err(Error::tool("a test cannot be added at the end of this file")
            .help("write its tests as [[tests]] tables, not as `tests = [...]`"));
    }
    Ok(Some(grown))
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
    fn an_inline_list_of_tests_is_refused_and_not_broken() {
        let error = with_entry(b"format = 1\ntests = [{ name = 'a' }]\n", &test_in(None)).unwrap_err();
        assert!(error.message().contains("cannot be added"));
    }
}
